/* cuSOLVER, loaded at run time. Its header is not needed to build. */
#ifndef DEVICES_CUDA_CUSOLVER_H
#define DEVICES_CUDA_CUSOLVER_H

#include "devices/cuda/cuda.h"

C_BEGIN

typedef struct cusolver cusolver;

/* The device's handle, made once, which works on the device's stream. BE_UNAVAILABLE says why the
 * library does not load. */
be_status cusolver_open(be_device *device, const cusolver **library, be_error *error);

/* Adds the library's "version". */
void cusolver_identify(const cusolver *library, be_facts *facts);

/* A square matrix to factorise in place. All but `host_scratch` are on the device. */
typedef struct cusolver_lu {
    be_precision precision;
    int64_t n;
    void *matrix;
    int64_t *pivots;
    int *info;
    void *scratch, *host_scratch;
    size_t scratch_bytes, host_scratch_bytes;
} cusolver_lu;

/* Sets the two sizes of scratch memory, from the precision and n. */
be_status cusolver_getrf_sizes(const cusolver *library, cusolver_lu *lu, be_error *error);

be_status cusolver_getrf(const cusolver *library, const cusolver_lu *lu, be_error *error);

C_END

#endif
