/* Each item moves one vector of LANES numbers; the item after the last whole one does the rest. */
#include "workloads/memory/element.h"
#include "workloads/memory/element.inc.h"

typedef PASTE(real, LANES) packet;

#define PACKET(array, i) (((__global const packet *)(array))[i])

#define MAP_KERNEL(name, operation)                                                                \
    __kernel void name(long count, __global const real *restrict a,                                \
                       __global const real *restrict b, __global real *restrict c) {               \
        const long item = get_global_id(0);                                                        \
        if (item < count / LANES)                                                                  \
            ((__global packet *)c)[item] =                                                         \
                MEMORY_APPLY(operation, PACKET(a, item), PACKET(b, item));                         \
        else                                                                                       \
            for (long i = item * LANES; i < count; i++)                                            \
                c[i] = MEMORY_APPLY(operation, a[i], b[i]);                                        \
    }

MAP_KERNEL(memory_copy, MEMORY_COPY)
MAP_KERNEL(memory_scale, MEMORY_SCALE)
MAP_KERNEL(memory_add, MEMORY_ADD)
MAP_KERNEL(memory_triad, MEMORY_TRIAD)

/* A group sums one stretch. Its DOT_ITEMS items take turns, so their reads are side by side. */
__kernel void memory_dot(long count, __global const real *restrict a,
                         __global const real *restrict b, __global real *restrict sums) {
    const int item = get_local_id(0);
    const long packets = count / LANES;
    const long stretch = (packets / DOT_ITEMS / get_num_groups(0) + 1) * DOT_ITEMS;
    const long start = get_group_id(0) * stretch;
    const long end = min(start + stretch, packets);
    union {
        packet whole;
        real lane[LANES];
    } sum = {(packet)0};
    for (long i = start + item; i < end; i += DOT_ITEMS)
        sum.whole += PACKET(a, i) * PACKET(b, i);
    real own = 0;
    for (int l = 0; l < LANES; l++)
        own += sum.lane[l];
    if (get_global_id(0) == 0)
        for (long i = packets * LANES; i < count; i++)
            own += a[i] * b[i];

    __local real parts[DOT_ITEMS];
    parts[item] = own;
    for (int span = DOT_ITEMS / 2; span > 0; span /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < span)
            parts[item] += parts[item + span];
    }
    if (item == 0)
        sums[get_group_id(0)] = parts[0];
}

__kernel void memory_fill(long count, __global real *a, __global real *b, __global real *c) {
    if (get_global_id(0) < count)
        memory_fill_element(get_global_id(0), a, b, c);
}

__kernel void memory_take(int operation, long count, __global real *c, __global long *wrong) {
    if (get_global_id(0) < count && !memory_take_element(operation, get_global_id(0), c))
        *wrong = get_global_id(0);
}
