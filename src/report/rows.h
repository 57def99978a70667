/* Picking and ordering results for the views. */
#ifndef REPORT_ROWS_H
#define REPORT_ROWS_H

#include "results/record.h"

typedef LIST(const result *) result_rows;

/* Whether two results belong together: same_series, same_problem, ... */
typedef bool result_relation(const result *a, const result *b);

bool same_workload(const result *a, const result *b);
/* The same workload and params, in any precision. */
bool same_subject(const result *a, const result *b);

/* Whether no earlier result of the record is related to `x`; so each kind is visited once. */
bool first_of_its_kind(const record *r, const result *x, result_relation *related);

/* The results related to `x`: by precision, size, back end and device, then from slow to fast. */
result_rows rows_like(const record *r, const result *x, result_relation *related);

/* Of the same problem: serial/plain or else the slowest serial one; the CPU's fastest. Or NULL. */
const result *serial_baseline(const record *r, const result *x);
const result *cpu_baseline(const record *r, const result *x);

/* The share of `total` that is not computing; NaN on the CPU. */
double copy_share(const result *x);

/* Of the series of `x`: the size at which the most variants ran. */
int64_t ladder_size(const record *r, const result *x);

#endif
