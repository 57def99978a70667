/* Results as a table for spreadsheets. */
#ifndef RESULTS_CSV_H
#define RESULTS_CSV_H

#include "results/record.h"

/* One field. Text that a spreadsheet would take for a formula gets an apostrophe before it. */
void csv_write_text(FILE *file, const char *text);

/* A header, and a row for each result. */
void csv_write_record(FILE *file, const record *r);

#endif
