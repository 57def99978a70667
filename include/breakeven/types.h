/* Types shared by the library (breakeven.h) and by plug-ins (plugin.h). */
#ifndef BREAKEVEN_TYPES_H
#define BREAKEVEN_TYPES_H

typedef enum be_status {
    BE_OK = 0,
    BE_BAD_INPUT = 1,   /* an argument or a file is at fault */
    BE_NO_MEMORY = 2,   /* on the host or on the device */
    BE_UNAVAILABLE = 3, /* a device, library or feature is not on this machine */
    BE_FAILED = 4,      /* a driver, a library or the system reported an error */
    BE_WRONG = 5        /* a result did not pass its check */
} be_status;

/* Receives one line that names the cause whenever a function returns anything but BE_OK. */
typedef struct be_error {
    char message[1024];
} be_error;

typedef enum be_precision { BE_F32 = 0, BE_F64 = 1 } be_precision;

typedef enum be_backend {
    BE_SERIAL = 0,
    BE_OPENMP = 1,
    BE_OPENCL = 2,
    BE_CUDA = 3,
    BE_BLAS = 4,
    BE_MPI = 5
} be_backend;

#endif
