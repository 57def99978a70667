/* The optional libraries of the GPU back ends, and the files that each may be in. */
#ifndef DEVICES_LIBRARIES_H
#define DEVICES_LIBRARIES_H

#include "core/module.h"

typedef struct gpu_library {
    const char *name;
    be_backend backend;
    const char *files[3]; /* the usual one first; ends with NULL */
    const char *advice;   /* how to get it */
} gpu_library;

/* Ends with a NULL name. */
extern const gpu_library gpu_libraries[];

/* BE_UNAVAILABLE gives the reason. */
be_status gpu_library_load(const char *name, module **loaded, be_error *error);

#endif
