/* Made-up runs, for the code that only reads results. */
#ifndef TESTS_SUPPORT_RECORDS_H
#define TESTS_SUPPORT_RECORDS_H

#include "results/record.h"
#include "support/test.h"

/* A complete run without results, on a machine with "cpu" and "cuda:0". */
record made_up_record(void);

/* A right f32 gemm result of a contender, on "cpu" or "cuda:0" by its back end. Its 9 samples,
 * in 3 blocks, spread evenly by `noise`, a share, to either side. */
result *made_up_result(record *r, be_backend backend, const char *variant, int64_t size,
                       double resident, double total, double noise);

/* Turns it into one without timings. */
void spoil_result(result *x, result_status status);

void write_record(const char *path, const record *r);

#endif
