/* Every variant of julia against the definition, which is written out once more here. */
#include "support/variants.h"
#include "workloads/julia/variants.h"

#define DEFINITION(name, real, fma)                                                                \
    static int32_t name(const julia_shape *s, int64_t i, int64_t j) {                              \
        const real dx = (real)((s->x_max - s->x_min) / (double)s->width);                          \
        const real dy = (real)((s->y_max - s->y_min) / (double)s->height);                         \
        real x = fma(dx, (real)((double)i + 0.5), (real)s->x_min);                                 \
        real y = fma(-dy, (real)((double)j + 0.5), (real)s->y_max);                                \
        int32_t count = 0;                                                                         \
        for (; count < s->iterations && fma(x, x, y * y) <= 4; count++) {                          \
            const real next_x = fma(x, x, fma(-y, y, (real)s->c_real));                            \
            y = fma(x + x, y, (real)s->c_imaginary);                                               \
            x = next_x;                                                                            \
        }                                                                                          \
        return count;                                                                              \
    }
DEFINITION(count_f32, float, fmaf)
DEFINITION(count_f64, double, fma)

#define WHOLE -2.4, 2.4, -1.5, 1.5

static void require_definition(const variant_case *tested, julia_shape shape) {
    be_problem problem = {.precision = tested->precision};
    assert_ok(julia_define(&problem, &shape, &error));
    int32_t *counts = malloc(problem.arrays[JULIA_COUNTS].bytes);
    REQUIRE(counts, "out of memory");
    problem.arrays[JULIA_COUNTS].output = counts;
    variant_compute(tested, &problem);
    for (int64_t j = 0; j < shape.height; j++)
        for (int64_t i = 0; i < shape.width; i++) {
            const int32_t got = counts[j * shape.width + i];
            const int32_t want =
                (tested->precision == BE_F32 ? count_f32 : count_f64)(&shape, i, j);
            REQUIRE(got == want, "c = %g%+gi, limit %ld: pixel %ld,%ld is %d, not %d", shape.c_real,
                    shape.c_imaginary, shape.iterations, i, j, got, want);
        }
    free(counts);
}

static void any_constant(const variant_case *tested) {
    const julia_shape shapes[] = {
        {67, 41, 700, 0.3, 0.5, WHOLE},
        {67, 41, 700, 0.285, 0.01, WHOLE},
        {67, 41, 700, -0.8, 0.156, WHOLE},
        {41, 5, 700, -1.89, 0, -2, 2, -0.01, 0.01}, /* barely final, with orbits on the axis */
        {33, 33, 300, 0, 0, -1.5, 1.5, -1.5, 1.5},  /* through zero and the subnormal numbers */
        {65, 3, 300, -2, 0, -2.5, 2.5, -0.1, 0.1},
        {5, 5, 300, 0.3, 0.5, -1e30, 1e30, -1e30, 1e30},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        require_definition(tested, shapes[i]);
}

/* With c = -3, orbits near the axis leave the disc and come back; 1 -> -2 -> 1 never leaves. */
static void escape_that_is_not_final(const variant_case *tested) {
    require_definition(tested, (julia_shape){63, 1, 300, -3, 0, -3.9375, 3.9375, -1, 1});
    require_definition(tested, (julia_shape){999, 1, 300, -2.000001, 0, -2, 2, -1, 1});
}

/* Around each step at which a tuned variant changes its way of counting. */
static void any_limit(const variant_case *tested) {
    const int64_t limits[] = {1, 7, 8, 9, 24, 25, 56, 57, 87, 88, 89, 135, 136, 137, 264, 265};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        require_definition(tested, (julia_shape){23, 13, limits[i], -0.8, 0.156, -1, 1, -.5, .5});
}

static void any_size(const variant_case *tested) {
    const int64_t sizes[][2] = {{1, 1}, {1, 70}, {129, 1}, {64, 4}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        require_definition(tested, (julia_shape){sizes[i][0], sizes[i][1], 300, 0.3, 0.5, WHOLE});
    if (tested->device->info.kind == DEVICE_GPU) /* higher than a CUDA grid */
        require_definition(tested, (julia_shape){1, 70000, 20, 0.3, 0.5, WHOLE});
}

/* Every number of vectors in flight, with orbits that end at many times. Then an image for each
 * way of sharing rows among threads. */
static void any_filling(const variant_case *tested) {
    if (!backend_on_host(tested->variant->backend))
        return;
    for (int64_t width = 1; width <= 180; width++)
        require_definition(tested, (julia_shape){width, 1, 400, -0.8, 0.156, -.2, .2, -.1, .1});
    require_definition(tested, (julia_shape){31, 37, 400, -0.8, 0.156, WHOLE});
    require_definition(tested, (julia_shape){401, 331, 100, -0.8, 0.156, WHOLE});
}

/* Rows so long that a band of one has a second pass. */
static void two_passes_in_bands(const variant_case *tested) {
    const device_info actual = tested->device->info;
    tested->device->info.watchdog = true;
    tested->device->info.clock_hz = 1;
    require_definition(tested, (julia_shape){100001, 3, 520, -0.8, 0.156, -9, 9, -0.3, 0.6});
    tested->device->info = actual;
}

/* Images large enough for the second pass. In the close-up, the list overflows. A CPU device
 * passes for a GPU, so that these kernels are tested everywhere. */
static void two_passes(const variant_case *tested) {
    const device_kind kind = tested->device->info.kind;
    tested->device->info.kind = DEVICE_GPU;
    be_request request = workload_request(&julia_workload, tested->precision, 333);
    request.options[JULIA_ITERATIONS] = "601";
    variant_require_right(tested, &request);
    request.options[JULIA_C] = "-0.8+0.156i";
    request.options[JULIA_WINDOW] = "-0.3,0.3,-0.2,0.2";
    variant_require_right(tested, &request);
    two_passes_in_bands(tested);
    any_constant(tested);
    any_limit(tested);
    escape_that_is_not_final(tested);
    tested->device->info.kind = kind;
}

static void passes_its_check(const variant_case *tested) {
    const be_request request = workload_request(&julia_workload, tested->precision, 37);
    variant_require_right(tested, &request);
    variant_require_bands(tested, &request);
    if (!backend_on_host(tested->variant->backend) && tested->variant->flags & BE_CONTENDER)
        two_passes(tested);
}

int main(void) {
    const variant_test tests[] = {
        {"constants", any_constant}, {"returns", escape_that_is_not_final},
        {"limits", any_limit},       {"sizes", any_size},
        {"fillings", any_filling},   {"check", passes_its_check}};
    return run_on_variants(&julia_workload, tests, COUNT_OF(tests));
}
