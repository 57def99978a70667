/* The SQLite file under the history: its schema, its version, and running statements on it. */
#ifndef RESULTS_DATABASE_H
#define RESULTS_DATABASE_H

#include <limits.h>
#include <sqlite3.h>

#include "results/history.h"

struct history {
    sqlite3 *db;
    char path[PATH_MAX];
};

/* A statement's parameter: text if `is_text`, where NULL is SQL's NULL. */
typedef struct sql_value {
    bool is_text;
    const char *text;
    int64_t number;
} sql_value;

#define SQL_TEXT(value)                                                                            \
    { .is_text = true, .text = (value) }
#define SQL_NUMBER(value)                                                                          \
    { .number = (int64_t)(value) }

/* `values` has one for each parameter. The statement needs sqlite3_finalize in any case. */
be_status sql_prepare(history *h, const char *sql, const sql_value *values,
                      sqlite3_stmt **statement, be_error *error);

/* Whether there is another row. On a failure it sets *status. */
bool sql_next(history *h, sqlite3_stmt *statement, be_status *status, be_error *error);

/* Runs a statement. If `number` is not NULL, it gets the first row's first column, or 0. */
be_status sql_run(history *h, const char *sql, const sql_value *values, int64_t *number,
                  be_error *error);

/* Takes the write lock, waiting for another process's turn to end. */
be_status sql_begin(history *h, be_error *error);
/* Commits if `status` is BE_OK, and else rolls back. */
be_status sql_end(history *h, be_status status, be_error *error);

#endif
