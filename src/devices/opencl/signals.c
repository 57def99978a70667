#include "devices/opencl/signals.h"

#include <pthread.h>
#include <stddef.h>

/* Or one thread would save, and later restore, the handlers that another's driver has just set. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

void signals_save(signal_handlers *saved) {
    pthread_mutex_lock(&turn);
    for (int number = 1; number <= SIGSYS; number++)
        sigaction(number, NULL, &saved->by_number[number]);
}

void signals_restore(const signal_handlers *saved) {
    for (int number = 1; number <= SIGSYS; number++) {
        struct sigaction now;
        if (sigaction(number, NULL, &now) == 0 &&
            now.sa_handler != saved->by_number[number].sa_handler)
            sigaction(number, &saved->by_number[number], NULL);
    }
    pthread_mutex_unlock(&turn);
}
