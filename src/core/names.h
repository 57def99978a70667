/* The spellings of the public enums. */
#ifndef CORE_NAMES_H
#define CORE_NAMES_H

#include "core/status.h"

C_BEGIN

/* The variant that a workload declares if it runs on the back end mpi. */
#define MPI_VARIANT "scalapack"

enum { BACKEND_COUNT = BE_MPI + 1, PRECISION_COUNT = BE_F64 + 1 };

/* Both end with NULL. */
extern const char *const backend_names[BACKEND_COUNT + 1];
extern const char *const precision_names[PRECISION_COUNT + 1];

/* The place of `name` in a list that ends with NULL, or -1. */
int name_index(const char *const *names, const char *name);

/* What a device's id says: "cpu", "cuda:1" or "opencl:0". */
typedef struct device_id {
    bool valid;
    be_backend backend; /* the one that uses all of the device: BE_OPENMP on the CPU */
    int index;          /* among that back end's devices */
} device_id;
device_id device_id_read(const char *text);

static inline size_t precision_bytes(be_precision precision) {
    return precision == BE_F32 ? sizeof(float) : sizeof(double);
}

/* The unit roundoff u: half the gap between 1 and the next number. */
static inline double precision_roundoff(be_precision precision) {
    return precision == BE_F32 ? 0x1p-24 : 0x1p-53;
}

/* The least positive number, which is subnormal. */
static inline double precision_least(be_precision precision) {
    return precision == BE_F32 ? 0x1p-149 : 0x1p-1074;
}

/* Whether the back end computes in the caller's own memory. */
static inline bool backend_on_host(be_backend backend) {
    return backend != BE_CUDA && backend != BE_OPENCL;
}

C_END

#endif
