/* Structs to and from JSON, by a table of their members. */
#ifndef RESULTS_FIELDS_H
#define RESULTS_FIELDS_H

#include "results/json.h"

typedef enum field_type {
    FIELD_TEXT,   /* char[N]; "" is null */
    FIELD_DIGITS, /* char[N] that spells a count, which may be 0; "" is null */
    FIELD_INT,    /* int or int64_t */
    FIELD_REAL,   /* double; NaN is null */
    FIELD_BOOL,
    FIELD_ENUM,   /* spelled by `names` */
    FIELD_FACTS,  /* be_facts, as an object */
    FIELD_PAIR,   /* a struct of two ints or two int64_ts, as a list; zeros are null */
    FIELD_STRUCT, /* with the table `members` */
    FIELD_LIST    /* a LIST, whose item is the one field `members` */
} field_type;

typedef struct field {
    const char *name; /* NULL ends a table */
    size_t offset, bytes;
    field_type type;
    bool required;
    bool zero_is_null; /* FIELD_INT and FIELD_REAL */
    const char *const *names;
    const struct field *members;
} field;

/* The JSON name is the member's: FIELD(result, size, FIELD_INT, .required = true). */
#define FIELD(owner, member, ...)                                                                  \
    { #member, offsetof(owner, member), sizeof(((owner *)0)->member), .type = __VA_ARGS__ }

/* The item of a FIELD_LIST. */
#define ITEM(item_type, ...) (&(const field){"", 0, sizeof(item_type), .type = __VA_ARGS__})

json_t *fields_to_json(const field *fields, const void *object);

/* Into a zeroed object, which needs fields_free even after a failure. Members that the JSON lacks
 * are unknown, and those that the table lacks are passed over. */
be_status fields_from_json(const field *fields, const json_t *json, void *object, be_error *error);

/* Makes every real of a zeroed object unknown. */
void fields_blank(const field *fields, void *object);

/* Frees the object's lists and leaves them empty. */
void fields_free(const field *fields, void *object);

#endif
