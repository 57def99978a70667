#include "mpi/sampling.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "core/clock.h"
#include "core/memory.h"

enum { MOST_SAMPLES = 30, VECTORS = 4 };

/* Takes an array from `memory`, or with NULL only counts its bytes. */
static void *carve(char *memory, size_t *used, size_t bytes) {
    enum { CACHE_LINE = 64 };
    void *array = memory ? memory + *used : NULL;
    *used += ROUND_UP(bytes, CACHE_LINE);
    return array;
}

/* Returns the bytes that the arrays take. */
static size_t lay_out(share *s, int matrices, char *memory) {
    const layout *l = &s->layout;
    const size_t n = (size_t)l->n;
    size_t used = 0;
    for (int i = 0; i < matrices; i++)
        s->matrices[i] = carve(memory, &used, layout_elements(l) * precision_bytes(l->precision));
    probe_element **const vectors[VECTORS] = {&s->y, &s->middle, &s->wanted, &s->got};
    for (int i = 0; i < VECTORS; i++)
        *vectors[i] = carve(memory, &used, n * sizeof(probe_element));
    s->local_pivots = carve(memory, &used, ((size_t)l->rows + MATRIX_BLOCK) * sizeof(int));
    s->pivots = carve(memory, &used, n * sizeof *s->pivots);
    s->diagonal = carve(memory, &used, n * sizeof *s->diagonal);
    return used;
}

/* From a common start until the last rank is done. */
static double time_one_run(const operation *o, const share *s) {
    o->reset(s);
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = clock_now();
    o->run(s);
    double seconds = clock_now() - start;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
}

static be_status check_output(const operation *o, const share *s, result *x, be_error *error) {
    be_check check = {0};
    const be_status status = o->check(s, &check, error);
    x->error = fmax(x->error, check.error);
    x->metrics = check.metrics;
    return grid_agree(status, error);
}

static be_status check_and_sample(const operation *o, const share *s, double seconds, result *x,
                                  be_error *error) {
    o->generate(s);
    double samples[MOST_SAMPLES] = {time_one_run(o, s)};
    int count = 1;
    TRY(check_output(o, s, x, error));
    if (samples[0] <= seconds) {
        count = 0;
        for (double spent = 0; count < MOST_SAMPLES && spent <= seconds; count++) {
            samples[count] = time_one_run(o, s);
            spent += samples[count];
        }
        TRY(check_output(o, s, x, error));
    }
    timing_add_block(&x->kernel, samples, count);
    timing_add_block(&x->resident, samples, count);
    timing_add_block(&x->total, samples, count);
    x->starts = 1;
    return BE_OK;
}

static be_status require_indexable(const layout *l, be_error *error) {
    if (layout_elements(l) <= INT_MAX)
        return BE_OK;
    return BE_FAIL(error, BE_UNAVAILABLE,
                   "a rank would hold %.2g elements of a matrix, and ScaLAPACK counts to 2^31; "
                   "use more ranks",
                   (double)layout_elements(l));
}

be_status sampling_measure(const grid *g, const operation *o, double seconds, result *x,
                           be_error *error) {
    share s = {.layout = layout_of(g, x->precision, (int)x->size)};
    TRY(grid_agree(require_indexable(&s.layout, error), error));
    const size_t bytes = lay_out(&s, o->matrices, NULL);
    TRY(grid_require_memory(g, bytes, error));
    char *memory = memory_allocate(bytes, "a rank's share of the matrices", error);
    be_status status = grid_agree(memory ? BE_OK : BE_NO_MEMORY, error);
    if (status == BE_OK) {
        lay_out(&s, o->matrices, memory);
        status = check_and_sample(o, &s, seconds, x, error);
    }
    free(memory);
    return status;
}
