/* The answers of `advise`, on stdout. */
#ifndef REPORT_ADVICE_VIEW_H
#define REPORT_ADVICE_VIEW_H

#include "analysis/advice.h"

/* There is at least one forecast. */
void print_forecasts(const record *r, const forecasts *best, int64_t size, int64_t calls);
void print_forecasts_json(const record *r, const forecasts *best, int64_t size, int64_t calls);

void print_bounds(const record *r, const unported *job);
void print_bounds_json(const record *r, const unported *job);

#endif
