/* Whether elimination leaves the range in which its result can be checked. */
#ifndef WORKLOADS_CHECKS_GROWTH_H
#define WORKLOADS_CHECKS_GROWTH_H

#include "workloads/checks/factors.h"

/* Fills the problem's first array from a square matrix in a file. BE_UNAVAILABLE, with the place,
 * for an element so large that elimination may overflow, and for a matrix that is all but
 * subnormal. */
be_status copy_modest_matrix(const be_file *file, const be_problem *problem, be_error *error);

/* Repeats a variant's elimination, in cubic time, if its factors are very large or not finite.
 * BE_UNAVAILABLE if the elements then grow too large. */
be_status require_modest_growth(const factorisation *f, be_error *error);

#endif
