/* The one cost model: how long a call will take, predicted from calls that were measured. `auto`
 * and `advise` both ask here, so they cannot disagree. */
#ifndef DISPATCH_COST_MODEL_H
#define DISPATCH_COST_MODEL_H

#include "core/status.h"

/* The times of one call of one variant, in seconds. */
typedef struct call_cost {
    double work, bytes; /* as the workload's `describe` gives them */
    double total, resident, setup;
} call_cost;

enum { MOST_COST_POINTS = 48 };

/* Measured calls, by ascending work. */
typedef struct cost_curve {
    int count;
    call_cost points[MOST_COST_POINTS];
} cost_curve;

/* A new point replaces one for the same work. A full curve takes no others. */
void cost_curve_add(cost_curve *curve, call_cost point);

/* From a curve that has at least one point. */
call_cost cost_predict(const cost_curve *curve, bool on_cpu, double work, double bytes);

/* For hardware that has not been measured. */
typedef struct assumed_speeds {
    double flops;
    double link_bytes; /* a second; infinite on the CPU */
    double call_seconds;
} assumed_speeds;

/* Cores with AVX2, and a mid-range card with its link. They err on the side of the CPU. */
assumed_speeds cost_assume_cpu(be_precision precision, int cores);
assumed_speeds cost_assume_gpu(be_precision precision);
/* An A100 on PCIe 4, for it and for the larger cards since. */
assumed_speeds cost_assume_large_gpu(void);

call_cost cost_from_speeds(assumed_speeds speeds, double flops, double bytes);

/* A program's call on our CPU kernels, from their FLOP/s on one core: with starting the threads,
 * and with screening and copying its operands. */
double cost_of_moved_call(double core_flops, int threads, double flops, double bytes);
/* Up to this time on one core, such a call gets no threads. */
#define MOVED_CALL_SERIAL_SECONDS 1e-3

/* The bytes of the arrays that a device has to hold. */
double problem_device_bytes(const be_problem *problem);
/* The bytes that a call copies to the device and back. */
double problem_copied_bytes(const be_problem *problem);

#endif
