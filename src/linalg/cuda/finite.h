/* Whether the results that calls from host memory bring back are finite. The device finds that out
 * in a small part of the time that the host would take. */
#ifndef LINALG_CUDA_FINITE_H
#define LINALG_CUDA_FINITE_H

#include "linalg/kernel.h"

C_BEGIN

/* Between the two, each result that is downloaded is looked at. Call the second in any case. */
be_status finite_watch_begin(be_device *device, be_error *error);
be_status finite_watch_end(be_device *device, bool *all_finite, be_error *error);

/* For a result that the stream's work so far completes. Without a watch, it does nothing. */
be_status finite_watch_add(const linalg_context *context, be_precision precision,
                           matrix_view result, matrix_triangle triangle, be_error *error);

C_END

#endif
