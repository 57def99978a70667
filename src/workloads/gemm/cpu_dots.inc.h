/* The method `dots`: each element of C is a dot product whose vectors run along k. */
#define vec TYPED(vec)
#define DOT_ROWS 4

SHARED_FUNCTION void TYPED(transpose)(const gemm_call *block, int64_t ldb, real *transposed) {
    const int64_t k = block->k;
    for (int64_t j = 0; j < block->n; j++) {
        const real *restrict b = (const real *)block->b + j;
        real *restrict column = transposed + j * ROUND_UP(k, LANES);
        for (int64_t p = 0; p < k; p++)
            column[p] = b[p * ldb];
    }
}

/* A B whose rows are one element apart is a single column, and serves as it is. Other short strides
 * are spelt out, so that the compiler can pick the columns out of whole vectors. */
static void TYPED(pack_dots)(const gemm_call *block, void *scratch) {
    if (block->ldb == 2)
        TYPED(transpose)(block, 2, scratch);
    else if (block->ldb == 3)
        TYPED(transpose)(block, 3, scratch);
    else if (block->ldb == 4)
        TYPED(transpose)(block, 4, scratch);
    else if (block->ldb > 1)
        TYPED(transpose)(block, block->ldb, scratch);
}

/* Adds 16 bytes at a time first, so that few additions are scalar. */
SHARED_FUNCTION real TYPED(sum_of_lanes)(vec terms) {
    typedef real piece __attribute__((vector_size(16)));
    enum { PIECES = VECTOR_BYTES / sizeof(piece) };
    piece pieces[PIECES];
    memcpy(pieces, &terms, sizeof terms);
    piece sum = pieces[0];
    for (int i = 1; i < PIECES; i++)
        sum += pieces[i];
#if REAL_BITS == 32
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
#else
    return sum[0] + sum[1];
#endif
}

SHARED_FUNCTION void TYPED(dot_step)(vec sums[DOT_ROWS][TILE_VECTORS], const real *const *a,
                                     const real *b, int64_t length, int64_t p, int lanes,
                                     int columns) {
    UNROLL_FULLY
    for (int r = 0; r < DOT_ROWS; r++) {
        const vec part = TYPED(vec_load_part)(a[r] + p, lanes);
        UNROLL_FULLY
        for (int j = 0; j < columns; j++)
            sums[r][j] = TYPED(vec_mul_add)(part, TYPED(vec_load_part)(b + j * length + p, lanes),
                                            sums[r][j]);
    }
}

/* Past the last row of A, that row is summed again and not stored. */
SHARED_FUNCTION void TYPED(dot_tile)(const gemm_call *block, const real *transposed, int64_t row,
                                     int64_t column, int columns) {
    const int64_t length = ROUND_UP(block->k, LANES);
    const real *b = transposed + column * length;
    const real *a[DOT_ROWS];
    vec sums[DOT_ROWS][TILE_VECTORS] = {0};
    for (int r = 0; r < DOT_ROWS; r++)
        a[r] = (const real *)block->a + MIN(row + r, block->m - 1) * block->lda;
    int64_t p = 0;
    for (; p + LANES <= block->k; p += LANES)
        TYPED(dot_step)(sums, a, b, length, p, LANES, columns);
    if (p < block->k)
        TYPED(dot_step)(sums, a, b, length, p, (int)(block->k - p), columns);

    const real alpha = (real)block->alpha;
    const real beta = (real)block->beta;
    UNROLL_FULLY
    for (int r = 0; r < DOT_ROWS; r++) {
        if (row + r >= block->m)
            break;
        real *c = (real *)block->c + (row + r) * block->ldc + column;
        UNROLL_FULLY
        for (int j = 0; j < columns; j++) {
            const real value = alpha * TYPED(sum_of_lanes)(sums[r][j]);
            c[j] = beta == 0 ? value : MUL_ADD(beta, c[j], value);
        }
    }
}

static void TYPED(multiply_dots)(const gemm_call *block, const void *scratch) {
    const real *transposed = block->ldb > 1 ? scratch : block->b;
    for (int64_t i = 0; i < block->m; i += DOT_ROWS) {
        int64_t j = 0;
        for (; j + TILE_VECTORS <= block->n; j += TILE_VECTORS)
            TYPED(dot_tile)(block, transposed, i, j, TILE_VECTORS);
        for (; j < block->n; j++)
            TYPED(dot_tile)(block, transposed, i, j, 1);
    }
}

#undef DOT_ROWS
#undef vec
