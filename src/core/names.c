#include "core/names.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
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

device_id device_id_read(const char *text) {
    const be_backend backend = text[0] == 'c' ? BE_CUDA : BE_OPENCL;
    const size_t length = strlen(backend_names[backend]);
    if (strncmp(text, backend_names[backend], length) != 0 || text[length] != ':' ||
        !isdigit((unsigned char)text[length + 1]))
        return (device_id){.valid = strcmp(text, "cpu") == 0, .backend = BE_OPENMP};
    char *end = NULL;
    const unsigned long index = strtoul(text + length + 1, &end, 10);
    return (device_id){*end == '\0', backend, (int)MIN(index, INT_MAX)};
}
