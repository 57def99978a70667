#include "devices/libraries.h"

#include <string.h>

#if HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

/* The release that goes with this build's toolkit comes first, but either works. */
#if defined(CUDART_VERSION) && CUDART_VERSION < 13000
#define BY_TOOLKIT(with_12, with_13) with_12, with_13
#else
#define BY_TOOLKIT(with_12, with_13) with_13, with_12
#endif

const gpu_library gpu_libraries[] = {
    {"nvml",
     BE_CUDA,
     {"libnvidia-ml.so.1"},
     "it comes with the driver (libnvidia-ml1); a container needs the 'utility' capability"},
    {"cublas",
     BE_CUDA,
     {BY_TOOLKIT("libcublas.so.12", "libcublas.so.13")},
     "install the CUDA toolkit's libraries, and set CUDA_HOME if they are not in /usr/local/cuda"},
    {"cusolver",
     BE_CUDA,
     {BY_TOOLKIT("libcusolver.so.11", "libcusolver.so.12")},
     "install the CUDA toolkit's libraries, and set CUDA_HOME if they are not in /usr/local/cuda"},
    {"clblast", BE_OPENCL, {"libclblast.so.1", "libclblast.so"}, "install libclblast1"},
    {0},
};

be_status gpu_library_load(const char *name, module **loaded, be_error *error) {
    for (const gpu_library *library = gpu_libraries; library->name; library++)
        if (strcmp(library->name, name) == 0)
            return module_find(library->files, loaded, error);
    return BE_FAIL(error, BE_UNAVAILABLE, "there is no library named %s", name);
}
