static void TYPED(run)(const peak_state *state, int part, double sign, double first,
                       double second) {
    const int64_t start = (int64_t)part * CHAINS * LANES;
    const TYPED(vec) signs = TYPED(vec_splat)((real)sign);
    const TYPED(vec) firsts = TYPED(vec_splat)((real)first);
    const TYPED(vec) seconds = TYPED(vec_splat)((real)second);
    TYPED(vec) chains[CHAINS];
    UNROLL_FULLY
    for (int c = 0; c < CHAINS; c++)
        chains[c] = TYPED(vec_load)((const real *)state->input + start + c * LANES);
    for (int round = state->rounds; round > 0; round--) {
        UNROLL_FULLY
        for (int step = 0; step < 2 * CHAINS; step++) {
            TYPED(vec) *chain = &chains[step % CHAINS];
#ifdef SIMD_NEON /* its FMA overwrites the addend; the round comes to the same */
            *chain = TYPED(vec_mul_add)(signs, step < CHAINS ? firsts : -seconds, *chain);
#else
            *chain = TYPED(vec_mul_add)(*chain, signs, step < CHAINS ? firsts : seconds);
#endif
        }
    }
    UNROLL_FULLY
    for (int c = 0; c < CHAINS; c++)
        TYPED(vec_store)((real *)state->results + start + c * LANES, chains[c]);
}

const peak_loop ISA_NAME(TYPED(peak_loop)) = {CHAINS * LANES, TYPED(run)};
