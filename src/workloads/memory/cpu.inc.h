/* Inlined with a constant operation and kind of store, so that the loop tests neither. */
SHARED_FUNCTION void TYPED(map)(const memory_state *state, memory_operation operation,
                                bool streaming, int64_t start, int64_t end) {
    const real *a = state->a;
    const real *b = state->b;
    real *c = state->c;
    int64_t i = start;
#pragma GCC unroll 4
    for (; i + LANES <= end; i += LANES) {
        const TYPED(vec) value =
            MEMORY_APPLY(operation, TYPED(vec_load)(a + i), TYPED(vec_load)(b + i));
        if (streaming)
            TYPED(vec_stream)(c + i, value);
        else
            TYPED(vec_store)(c + i, value);
        __asm__ volatile("" ::: "memory"); /* or the copy becomes a call of memcpy */
    }
    for (; i < end; i++)
        c[i] = MEMORY_APPLY(operation, a[i], b[i]);
}

SHARED_FUNCTION void TYPED(map_with_stores)(const memory_state *state, memory_operation operation,
                                            int64_t start, int64_t end) {
    if (state->streaming) {
        TYPED(map)(state, operation, true, start, end);
        vec_finish_streaming();
    } else {
        TYPED(map)(state, operation, false, start, end);
    }
}

/* Several sums hide the latency of an addition; short blocks keep the rounding small. */
static double TYPED(dot)(const real *a, const real *b, int64_t start, int64_t end) {
    enum { SUMS = 4, STEP = SUMS * LANES, BLOCK = 256 * STEP };
    double total = 0;
    int64_t i = start;
    while (i + STEP <= end) {
        TYPED(vec) sums[SUMS] = {{0}};
        for (const int64_t stop = MIN(i + BLOCK, end); i + STEP <= stop; i += STEP)
            for (int s = 0; s < SUMS; s++)
                sums[s] = TYPED(vec_mul_add)(TYPED(vec_load)(a + i + s * LANES),
                                             TYPED(vec_load)(b + i + s * LANES), sums[s]);
        const TYPED(vec) sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        for (int lane = 0; lane < LANES; lane++)
            total += (double)sum[lane];
    }
    for (; i < end; i++)
        total += (double)(a[i] * b[i]);
    return total;
}

static double TYPED(run)(const memory_state *state, int64_t start, int64_t end) {
    if (state->operation == MEMORY_DOT)
        return TYPED(dot)(state->a, state->b, start, end);
    if (state->operation == MEMORY_COPY)
        TYPED(map_with_stores)(state, MEMORY_COPY, start, end);
    else if (state->operation == MEMORY_SCALE)
        TYPED(map_with_stores)(state, MEMORY_SCALE, start, end);
    else if (state->operation == MEMORY_ADD)
        TYPED(map_with_stores)(state, MEMORY_ADD, start, end);
    else
        TYPED(map_with_stores)(state, MEMORY_TRIAD, start, end);
    return 0;
}

static void TYPED(fill)(const memory_state *state, int64_t start, int64_t end) {
    const memory_state arrays = *state;
    for (int64_t i = start; i < end; i++)
        TYPED(memory_fill_element)(i, arrays.a, arrays.b, arrays.c);
}

static int64_t TYPED(take)(const memory_state *state, int64_t start, int64_t end) {
    const memory_state arrays = *state;
    int64_t wrong = -1;
    for (int64_t i = start; i < end; i++) {
        const int64_t found =
            TYPED(memory_take_element)((int)arrays.operation, i, arrays.c) ? -1 : i;
        wrong = MAX(wrong, found);
    }
    return wrong;
}

const memory_loops ISA_NAME(TYPED(memory_loops)) = {TYPED(fill), TYPED(run), TYPED(take)};
