/* Filling and judging one element; see element.h. An array that the operation lacks is NULL. */
SHARED_FUNCTION void TYPED(memory_fill_element)(int64_t i, GLOBAL real *a, GLOBAL real *b,
                                                GLOBAL real *c) {
    if (a)
        a[i] = (real)memory_input(0, i, REAL_BITS);
    if (b)
        b[i] = (real)memory_input(1, i, REAL_BITS);
    if (c)
        c[i] = (real)NAN;
}

/* Judges c[i] in integers, without reading a or b, and poisons it for the next run. */
SHARED_FUNCTION bool TYPED(memory_take_element)(int operation, int64_t i, GLOBAL real *c) {
    const int64_t a = operation == MEMORY_SCALE ? 0 : memory_input(0, i, REAL_BITS);
    const int64_t b = operation == MEMORY_COPY ? 0 : memory_input(1, i, REAL_BITS);
    const bool right = c[i] == (real)(a + (operation == MEMORY_ADD ? b : b + b + b));
    c[i] = (real)NAN;
    return right;
}
