/* The methods `packed` and `direct`: the copying of B, and the loops around the micro-kernel. */

/* Packs the columns from `first` on. It goes along the rows of B, as memory likes to be read. */
SHARED_FUNCTION void TYPED(pack_from)(const gemm_call *block, int64_t first, real *panels) {
    enum { ROWS_AHEAD = 4 };
    const int64_t k = block->k;
    const int64_t ldb = block->ldb;
    const int64_t whole = (block->n - first) / TILE_COLUMNS * TILE_COLUMNS;
    const int rest = (int)(block->n - first - whole);
    const int rest_width = ROUND_UP(rest, LANES);
    for (int64_t p = 0; p < k; p++) {
        const real *row = (const real *)block->b + p * ldb + first;
        for (int64_t j = 0; j < whole; j += TILE_COLUMNS) {
            UNROLL_FULLY
            for (int v = 0; v < TILE_COLUMNS; v += LANES) {
                __builtin_prefetch(row + ROWS_AHEAD * ldb + j + v);
                TYPED(vec_store)
                (panels + j * k + p * TILE_COLUMNS + v, TYPED(vec_load)(row + j + v));
            }
        }
        real *last = panels + whole * k + p * rest_width;
        for (int v = 0; v < rest; v += LANES)
            TYPED(vec_store)(last + v, TYPED(vec_load_part)(row + whole + v, MIN(rest - v, LANES)));
    }
}

/* The columns before `first_packed` are read in place. A few rows of A meet every panel in turn,
 * so C is walked along its rows, and each tile fetches one of the next rows of A. */
SHARED_FUNCTION void TYPED(multiply_from)(const gemm_call *block, int64_t first_packed,
                                          const real *panels, bool streaming) {
    TYPED(tile)
    tile = {.k = block->k,
            .lda = block->lda,
            .ldc = block->ldc,
            .alpha = (real)block->alpha,
            .beta = (real)block->beta};
    for (int64_t i = 0; i < block->m; i += GEMM_TILE_ROWS) {
        const int64_t rows = MIN(block->m - i, GEMM_TILE_ROWS);
        real *c = (real *)block->c + i * tile.ldc;
        tile.a = (const real *)block->a + i * tile.lda;
        for (int64_t j = 0; j < block->n; j += TILE_COLUMNS) {
            const int columns = (int)MIN(block->n - j, TILE_COLUMNS);
            const int vectors = CEIL_DIV(columns, LANES);
            const bool packed = j >= first_packed;
            tile.b = packed ? panels + (j - first_packed) * tile.k : (const real *)block->b + j;
            tile.ldb = packed ? vectors * LANES : block->ldb;
            tile.c = c + j;
            tile.last_lanes = columns - (vectors - 1) * LANES;
            if (streaming && rows == GEMM_TILE_ROWS && vectors == TILE_VECTORS) {
                tile.a_ahead = tile.a + (rows + MIN(j / TILE_COLUMNS, rows - 1)) * tile.lda;
                tile.c_ahead = j + columns < block->n ? tile.c + columns : c + rows * tile.ldc;
                TYPED(tile_streaming)(&tile);
            } else {
                TYPED(tiles)[rows - 1][vectors - 1](&tile);
            }
        }
    }
}

static void TYPED(pack_all)(const gemm_call *block, void *scratch) {
    TYPED(pack_from)(block, 0, scratch);
}

static void TYPED(multiply_packed)(const gemm_call *block, const void *scratch) {
    TYPED(multiply_from)(block, 0, scratch, true);
}

/* Where the panel that ends in part of a vector starts; n if there is none. */
static int64_t TYPED(ragged_start)(int64_t n) {
    return n % LANES == 0 ? n : n - n % TILE_COLUMNS;
}

static void TYPED(pack_ragged)(const gemm_call *block, void *scratch) {
    if (block->n % LANES != 0)
        TYPED(pack_from)(block, TYPED(ragged_start)(block->n), scratch);
}

static void TYPED(multiply_direct)(const gemm_call *block, const void *scratch) {
    TYPED(multiply_from)(block, TYPED(ragged_start)(block->n), scratch, false);
}

const gemm_kernels ISA_NAME(TYPED(gemm_kernels)) = {
    .lanes = LANES,
    .tile_columns = TILE_COLUMNS,
    .packed = {TYPED(pack_all), TYPED(multiply_packed)},
    .direct = {TYPED(pack_ragged), TYPED(multiply_direct)},
    .dots = {TYPED(pack_dots), TYPED(multiply_dots)},
};
