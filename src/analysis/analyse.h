#ifndef ANALYSIS_ANALYSE_H
#define ANALYSIS_ANALYSE_H

#include "results/record.h"

/* Derives all that follows from a record's results: ceilings, verdicts and findings. */
void record_analyse(record *r);

#endif
