/* A driver that compiles with LLVM takes over the process's signal handlers as it starts. The
 * caller's are put back, since they are not the library's to change. */
#ifndef DEVICES_OPENCL_SIGNALS_H
#define DEVICES_OPENCL_SIGNALS_H

#include <signal.h>

typedef struct signal_handlers {
    struct sigaction by_number[SIGSYS + 1];
} signal_handlers;

void signals_save(signal_handlers *saved);
void signals_restore(const signal_handlers *saved);

#endif
