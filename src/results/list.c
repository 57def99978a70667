#include "results/list.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

void *list_extend(void *items, size_t *count, size_t *capacity, size_t item_bytes) {
    char *grown = memory_grow(items, capacity, *count + 1, item_bytes);
    if (!grown) {
        fputs("breakeven: out of memory\n", stderr);
        exit(1);
    }
    memset(grown + (*count)++ * item_bytes, 0, item_bytes);
    return grown;
}
