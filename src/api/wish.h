/* What a caller says about where to compute, as the flags and the library's options spell it. */
#ifndef API_WISH_H
#define API_WISH_H

#include <limits.h>

#include <breakeven/breakeven.h>

#include "devices/device.h"

typedef struct wish {
    bool automatic;   /* nothing was named */
    bool has_backend; /* else a variant was named alone, or only the device "cpu" */
    bool on_cpu;      /* the device "cpu" was named */
    be_backend backend;
    int index, threads;
    char variant[48]; /* may be "" */
} wish;

be_status wish_read(const be_options *options, wish *w, be_error *error);

/* A variant, and the device to open for it. */
typedef struct pick {
    const be_variant *variant;
    const char *name; /* a library's own on BE_BLAS */
    device_address address;
    char library[PATH_MAX];
} pick;

/* A back end alone means its tuned variant, or else its plain one; a variant alone means the
 * first back end that has it. An automatic wish gets the CPU's. */
be_status wish_pick(const wish *w, const be_workload *workload, be_precision precision, pick *p,
                    be_error *error);

#endif
