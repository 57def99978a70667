/* The curvature problem: a torus, or the user's mesh. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/random.h"
#include "core/reals.h"
#include "core/text.h"
#include "workloads/curvature/check.h"
#include "workloads/curvature/torus.h"
#include "workloads/curvature/variants.h"

enum { ORDER_OPTION };
enum { ORDER_GIVEN, ORDER_SHUFFLED };
static const char *const order_names[] = {"given", "shuffled", NULL};

static const be_option options[] = {
    [ORDER_OPTION] = {"vertex-order", "given", "given, or shuffled to scatter a ring in memory"},
    {NULL, NULL, NULL},
};

void curvature_define(be_problem *problem, curvature_shape *shape) {
    const size_t element = precision_bytes(problem->precision);
    const size_t column = memory_bytes(shape->vertices, 1, element);
    be_array *arrays = problem->arrays;
    problem->shape = shape;
    arrays[CURVATURE_POSITIONS] =
        (be_array){BE_INPUT, .bytes = memory_bytes(shape->vertices, 3, element)};
    arrays[CURVATURE_TRIANGLES] =
        (be_array){BE_ON_HOST, .bytes = memory_bytes(shape->triangles, 3, sizeof(uint32_t))};
    arrays[CURVATURE_DEFECTS] = (be_array){BE_OUTPUT, .bytes = column};
    arrays[CURVATURE_AREAS] = (be_array){BE_OUTPUT, .bytes = column};
    problem->size = shape->triangles;
    problem->work = (double)shape->triangles;
    /* A neighbour for each corner, and for each vertex an offset, a position and two results. On
     * a closed mesh that is 28 bytes and five reals a vertex. */
    problem->traffic =
        12 * (double)shape->triangles + (4 + 5 * (double)element) * (double)shape->vertices;
}

be_status curvature_check_positions(const double *positions, int64_t vertices,
                                    be_precision precision, be_error *error) {
    const double largest = (precision == BE_F32 ? (double)FLT_MAX : DBL_MAX) / 8;
    for (int64_t i = 0; i < 3 * vertices; i++)
        if (!(fabs(positions[i]) <= largest))
            return BE_FAIL(error, BE_BAD_INPUT, "vertex %" PRId64 ": the coordinate %g is %s%s",
                           i / 3, positions[i],
                           isfinite(positions[i]) ? "too large for " : "not finite in ",
                           precision_names[precision]);
    return BE_OK;
}

static int vertex_order(const be_request *request) {
    const char *name = request->options[ORDER_OPTION];
    return name ? name_index(order_names, name) : ORDER_GIVEN;
}

static be_status describe(const be_request *request, be_problem *problem, be_error *error) {
    if (vertex_order(request) < 0)
        return BE_FAIL(error, BE_BAD_INPUT, "--vertex-order is given or shuffled, not '%s'",
                       request->options[ORDER_OPTION]);
    if (request->size > CURVATURE_MAX_COUNT)
        return BE_FAIL(error, BE_BAD_INPUT, "a mesh may have %d triangles, not %" PRId64,
                       CURVATURE_MAX_COUNT, request->size);
    curvature_shape *shape = problem->shape;
    if (request->file_count > 0) {
        *shape = (curvature_shape){.vertices = request->files[0].rows,
                                   .triangles = request->files[0].triangle_count};
    } else {
        const torus_grid grid = torus_nearest(request->size);
        *shape = (curvature_shape){.vertices = grid.rings * grid.segments,
                                   .triangles = 2 * grid.rings * grid.segments};
    }
    curvature_define(problem, shape);
    problem->arrays[CURVATURE_REFERENCE] =
        (be_array){BE_ON_HOST, .bytes = curvature_reference_bytes(shape)};
    return BE_OK;
}

static be_status copy_file(const be_file *file, const be_problem *problem, be_error *error) {
    const be_array *triangles = &problem->arrays[CURVATURE_TRIANGLES];
    const be_status status =
        curvature_check_positions(file->values, file->rows, problem->precision, error);
    if (status != BE_OK) {
        error_prefix(error, "%s", file->name);
        return status;
    }
    reals_from_doubles(problem->arrays[CURVATURE_POSITIONS].input, problem->precision, file->values,
                       3 * (size_t)file->rows);
    memcpy(triangles->input, file->triangles, triangles->bytes);
    return BE_OK;
}

/* Renumbers the vertices at random. The triangles stay in their order. */
static be_status shuffle_vertices(const be_problem *problem, uint64_t seed, be_error *error) {
    const curvature_shape *shape = problem->shape;
    const size_t count = (size_t)shape->vertices;
    const size_t point_bytes = 3 * precision_bytes(problem->precision);
    uint32_t *numbers = memory_allocate(count * (sizeof *numbers + point_bytes), "a copy", error);
    if (!numbers)
        return BE_NO_MEMORY;
    for (size_t v = 0; v < count; v++) {
        const size_t other = random_bits(seed, v) % (v + 1);
        numbers[v] = other < v ? numbers[other] : 0;
        numbers[other] = (uint32_t)v;
    }
    char *positions = problem->arrays[CURVATURE_POSITIONS].input;
    const char *before = memcpy(numbers + count, positions, count * point_bytes);
    for (size_t v = 0; v < count; v++)
        memcpy(positions + numbers[v] * point_bytes, before + v * point_bytes, point_bytes);
    uint32_t *corners = problem->arrays[CURVATURE_TRIANGLES].input;
    for (int64_t i = 0; i < 3 * shape->triangles; i++)
        corners[i] = corners[i] < count ? numbers[corners[i]] : corners[i];
    free(numbers);
    return BE_OK;
}

static be_status generate(const be_request *request, be_problem *problem, be_error *error) {
    if (request->file_count > 0)
        TRY(copy_file(&request->files[0], problem, error));
    else
        torus_fill(torus_nearest(request->size), 2 * request->seed, problem);
    if (vertex_order(request) == ORDER_SHUFFLED)
        TRY(shuffle_vertices(problem, 2 * request->seed + 1, error));
    return curvature_make_reference(problem, error);
}

/* clang-format off */
static const be_variant *const variants[] = {
    &curvature_serial_plain,
    &curvature_openmp_plain,
    &curvature_openmp_tuned,

    &curvature_opencl_plain,
    &curvature_opencl_tuned,

#if HAVE_CUDA
    &curvature_cuda_plain,
    &curvature_cuda_tuned,
#endif
    NULL,
};
/* clang-format on */

const be_workload curvature_workload = {
    .version = BE_PLUGIN_VERSION,
    .name = "curvature",
    .revision = 1,
    .summary = "the Gaussian curvature at each vertex of a triangle mesh",
    .size_name = "triangles",
    .unit = "triangles/s",
    .sizes = {.smallest = 400, .largest = 6553600, .growth = 4, .ladder = 409600},
    .file_kind = BE_MESH_FILE,
    .max_files = 1,
    .options = options,
    .shape_bytes = sizeof(curvature_shape),
    .describe = describe,
    .generate = generate,
    .check = curvature_check,
    .variants = variants,
};
