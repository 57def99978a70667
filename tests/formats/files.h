/* Small files for the readers, in the scratch folder. */
#ifndef TESTS_FORMATS_FILES_H
#define TESTS_FORMATS_FILES_H

#include <stdio.h>
#include <unistd.h>

#include "core/text.h"
#include "support/program.h"

static inline FILE *create(const char *path) {
    FILE *file = fopen(path, "w");
    REQUIRE(file, "cannot create %s", path);
    return file;
}

/* Both return the path. */
static inline const char *save_bytes(const char *path, const void *bytes, size_t count) {
    FILE *file = create(path);
    assert_int_equal(fwrite(bytes, 1, count, file), count);
    assert_int_equal(fclose(file), 0);
    return path;
}

static inline const char *save(const char *path, const char *text) {
    return save_bytes(path, text, strlen(text));
}

/* The start of a file, and a zero byte. */
typedef struct content {
    char bytes[4096];
    size_t size;
} content;

static inline content load(const char *path) {
    content loaded = {0};
    FILE *file = fopen(path, "r");
    REQUIRE(file, "cannot open %s", path);
    loaded.size = fread(loaded.bytes, 1, sizeof loaded.bytes - 1, file);
    fclose(file);
    return loaded;
}

/* A file's text, and a part of the message or notice that it must give. */
typedef struct example {
    const char *text, *says;
} example;

static inline void assert_notice(const char *notice, example expected) {
    REQUIRE(expected.says[0] ? strstr(notice, expected.says) != NULL : !notice[0],
            "the notice is \"%s\" for: %s", notice, expected.text);
}

static inline bool same_double(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

#endif
