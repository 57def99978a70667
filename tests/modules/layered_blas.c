/* Takes its settings as MKL does, and only until its first other call. It tells them as its
 * version. */
#include <stdbool.h>
#include <stdio.h>

#define EXPORTED __attribute__((visibility("default")))

static int interface = 1, threading = 0;
static bool started;

/* NOLINTBEGIN(readability-identifier-naming) */
EXPORTED int MKL_Set_Interface_Layer(int code) {
    return interface = started ? interface : code;
}

EXPORTED int MKL_Set_Threading_Layer(int code) {
    return threading = started ? threading : code;
}

EXPORTED void MKL_Set_Num_Threads(int threads) {
    (void)threads;
    started = true;
}

EXPORTED void MKL_Get_Version_String(char *text, int capacity) {
    snprintf(text, (size_t)capacity, "interface %d, threading %d", interface, threading);
}
/* NOLINTEND(readability-identifier-naming) */
