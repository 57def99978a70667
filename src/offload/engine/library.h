/* What is found out about the program's own library, by calling it on data of our own. */
#ifndef OFFLOAD_ENGINE_LIBRARY_H
#define OFFLOAD_ENGINE_LIBRARY_H

#include "devices/blas/integer_width.h"
#include "devices/device.h"
#include "offload/engine.h"

integer_width library_integer_width(const intercepted_call *call);

/* Tells how many threads OpenBLAS may use at present, which threadpoolctl and others change. NULL
 * for other libraries, and for a build without threads. */
typedef int thread_query(void);
thread_query *library_thread_query(const intercepted_call *call);

/* FLOP/s of a small product in f64; 0 where it cannot be timed. */
typedef struct product_rates {
    double original, one_core; /* of the library, and of our kernel on one thread */
} product_rates;

product_rates library_time_products(const intercepted_call *call, be_device *serial);

#endif
