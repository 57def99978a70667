#include "core/names.h"

#include <string.h>

const char *const backend_names[BACKEND_COUNT + 1] = {
    [BE_SERIAL] = "serial", [BE_OPENMP] = "openmp", [BE_OPENCL] = "opencl",
    [BE_CUDA] = "cuda",     [BE_BLAS] = "blas",     [BE_MPI] = "mpi",
};

const char *const precision_names[PRECISION_COUNT + 1] = {[BE_F32] = "f32", [BE_F64] = "f64"};

int name_index(const char *const *names, const char *name) {
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    return -1;
}
