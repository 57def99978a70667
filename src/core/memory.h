/* Host memory, with size arithmetic that cannot overflow. */
#ifndef CORE_MEMORY_H
#define CORE_MEMORY_H

#include "core/status.h"

C_BEGIN

enum { HUGE_PAGE = 2 << 20 };

/* rows * columns * element, or SIZE_MAX, which no allocation grants, if that does not fit. */
size_t memory_bytes(int64_t rows, int64_t columns, size_t element);

/* BE_NO_MEMORY and a message about `what` unless this process can still take that much without
 * swapping or passing its cgroup's limit. */
be_status memory_require(size_t bytes, const char *what, be_error *error);

/* Uninitialised, aligned to a cache line, on huge pages where it is large; for free(). NULL
 * and a message about `what` if the memory is not there. */
void *memory_allocate(size_t bytes, const char *what, be_error *error);

/* Makes room for `count` items in a growing list and returns it; NULL leaves it as it was. */
void *memory_grow(void *items, size_t *capacity, size_t count, size_t item_bytes);

C_END

#endif
