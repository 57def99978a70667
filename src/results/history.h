/* The history: every run's JSON document in one SQLite file, a row for each result.
 * Each change is one transaction, so a kill or a full disk leaves what was stored before. */
#ifndef RESULTS_HISTORY_H
#define RESULTS_HISTORY_H

#include "results/json.h"
#include "results/record.h"

enum { HISTORY_VERSION = 1 };

typedef struct history history;

typedef enum history_mode {
    HISTORY_EXISTING, /* a history that does not exist is empty, and is not made */
    HISTORY_CREATE
} history_mode;

/* Refuses, and leaves as it is, a file that is not a history or is from a newer version. */
be_status history_open(history_mode mode, history **opened, be_error *error);
void history_close(history *h);

/* Stores a run in progress, and the results from number `first_new` on. The first call gives the
 * run its id. Verdicts and findings are stored only when it is `finished`. */
be_status history_save(history *h, record *r, size_t first_new, bool finished, be_error *error);

/* Adds a document that record_from_json accepts. A run that is there already gets no second row,
 * and is replaced only by a longer account of itself. */
be_status history_import(history *h, json_t *document, int64_t *id, bool *added, be_error *error);

/* `name` is an id, "latest", or a label, which means the last run that has it. */
be_status history_find(history *h, const char *name, int64_t *id, be_error *error);

/* As it was stored, with the id and the label that it has now. */
be_status history_load(history *h, int64_t id, json_t **document, be_error *error);

typedef struct run_summary {
    int64_t id, results;
    char label[LABEL_BYTES], started[32], host[128], workloads[256];
    bool complete, imported;
} run_summary;

typedef LIST(run_summary) run_summaries;

/* Oldest first. */
be_status history_list(history *h, run_summaries *runs, be_error *error);

be_status history_relabel(history *h, int64_t id, const char *label, be_error *error);
be_status history_delete(history *h, int64_t id, be_error *error);

#endif
