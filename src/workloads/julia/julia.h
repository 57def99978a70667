/* Julia sets: for each pixel, the number of steps z <- z^2 + c until |z| > 2. The arithmetic is
 * fixed (orbit.inc.h), so all variants give identical counts. */
#ifndef WORKLOADS_JULIA_JULIA_H
#define WORKLOADS_JULIA_JULIA_H

#include "workloads/job.h"

#define REAL_TEMPLATE "workloads/julia/orbit.inc.h"
#include "core/each_real.h"

C_BEGIN

typedef struct julia_shape {
    int64_t width, height;
    int64_t iterations;
    double c_real, c_imaginary;
    double x_min, x_max, y_min, y_max;
} julia_shape;

/* Both hold int32 counts, row 0 on top. */
enum { JULIA_COUNTS, JULIA_REFERENCE };

/* The places of the options in julia_workload.options. */
enum { JULIA_C, JULIA_ITERATIONS, JULIA_WINDOW };

/* Reads the texts of the options into all of the shape but its width and height. */
be_status julia_parse_options(const char *const *options, julia_shape *shape, be_error *error);

/* The work is the sum of the counts. */
void julia_set_work(be_problem *problem, double steps);

/* Sets the shape, the bytes of JULIA_COUNTS and an estimate of the work. BE_BAD_INPUT if the image
 * is too large, or if the problem's precision cannot hold the numbers. */
be_status julia_define(be_problem *problem, julia_shape *shape, be_error *error);

/* The shape, rounded to a precision. */
julia_view_f32 julia_view_of_f32(const julia_shape *shape);
julia_view_f64 julia_view_of_f64(const julia_shape *shape);

extern const be_workload julia_workload;

C_END

#endif
