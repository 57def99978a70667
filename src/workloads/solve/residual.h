#ifndef WORKLOADS_SOLVE_RESIDUAL_H
#define WORKLOADS_SOLVE_RESIDUAL_H

#include "workloads/linear_system.h"

/* Whether X fits every equation, against the size of that equation's own terms. It tries one random
 * sum of the columns, so it reads A once. */
be_status solve_fits_equations(be_device *host, const linear_system *system, bool *fits,
                               be_error *error);

#endif
