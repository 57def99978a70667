/* Each item runs CHAINS independent chains of FMAs, on numbers (a GPU) or vectors (a CPU). */
__kernel void peak_fma(int rounds, float sign, float first, float second,
                       __global const PACKET *starts, __global PACKET *results) {
    const PACKET signs = sign;
    const PACKET firsts = first;
    const PACKET seconds = second;
    PACKET chains[CHAINS];
#pragma unroll
    for (int c = 0; c < CHAINS; c++)
        chains[c] = starts[c * get_global_size(0) + get_global_id(0)];
    for (int round = 0; round < rounds; round += UNROLLED) {
#pragma unroll
        for (int step = 0; step < 2 * UNROLLED; step++)
#pragma unroll
            for (int c = 0; c < CHAINS; c++)
                chains[c] = chains[c] * signs + (step % 2 == 0 ? firsts : seconds);
    }
#pragma unroll
    for (int c = 0; c < CHAINS; c++)
        results[c * get_global_size(0) + get_global_id(0)] = chains[c];
}
