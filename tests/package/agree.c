/* Through the public header alone: each function gives on the back end named by the argument what
 * it gives on serial/plain. It needs no test library, so it can be cross-compiled. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <breakeven/breakeven.h>

enum { SIDE = 157, CELLS = SIDE * SIDE, TRIANGLES = 2 * (SIDE - 1) * (SIDE - 1) };

typedef union reals {
    float f32[3 * CELLS];
    double f64[3 * CELLS];
} reals;

typedef struct answers {
    reals product, defects, areas;
    be_determinant determinant;
    int32_t counts[CELLS];
    uint8_t sight[CELLS], shed[CELLS];
} answers;

static reals heights, positions;
static float profiles[CELLS];
static uint32_t triangles[TRIANGLES][3];
static be_error error;

static void require(int holds, const char *what) {
    if (holds)
        return;
    printf("%s: %s\n", what, error.message);
    exit(1);
}

static void set(reals *r, be_precision precision, int i, double value) {
    if (precision == BE_F32)
        r->f32[i] = (float)value;
    else
        r->f64[i] = value;
}

static void make_input(be_precision precision) {
    uint64_t random = 1;
    for (int i = 0, t = 0; i < CELLS; i++) {
        const int row = i / SIDE;
        random = random * 6364136223846793005U + 1;
        profiles[i] = (float)(random >> 40) * 0x1p-23F - 1;
        set(&heights, precision, i, profiles[i]);
        set(&positions, precision, 3 * i, i % SIDE);
        set(&positions, precision, 3 * i + 1, row);
        set(&positions, precision, 3 * i + 2, profiles[i]);
        if (i % SIDE == SIDE - 1 || row == SIDE - 1)
            continue;
        const uint32_t v = (uint32_t)i;
        memcpy(triangles[t++], (uint32_t[]){v, v + 1, v + SIDE}, sizeof triangles[0]);
        memcpy(triangles[t++], (uint32_t[]){v + 1, v + SIDE + 1, v + SIDE}, sizeof triangles[0]);
    }
}

static void compute(const char *backend, const char *variant, be_precision p, answers *a) {
    const be_options options = {sizeof options, backend, .variant = variant};
    const be_julia_options julia = {sizeof julia, -0.8, 0.156, .iterations = 300};
    const be_viewshed_options eye = {sizeof eye, 40, 90, .eye_height = 12};
    be_context *c = NULL;
    be_mesh *mesh = NULL;
    require(be_open(&options, &c, &error) == BE_OK, "open");
    require(be_gemm(c, p, SIDE - 8, SIDE, SIDE - 3, &heights, &heights, &a->product, &error) ==
                BE_OK,
            "gemm");
    require(be_det(c, p, SIDE, &heights, &a->determinant, &error) == BE_OK, "det");
    require(be_mesh_create(c, p, CELLS, TRIANGLES, triangles[0], &mesh, &error) == BE_OK, "mesh");
    require(be_curvature(mesh, &positions, &a->defects, &a->areas, &error) == BE_OK, "curvature");
    require(be_julia(c, p, SIDE, SIDE, &julia, a->counts, &error) == BE_OK, "julia");
    require(be_los(c, SIDE, SIDE, profiles, 3, a->sight, &error) == BE_OK, "los");
    require(be_viewshed(c, p, SIDE, SIDE, &heights, &eye, a->shed, &error) == BE_OK, "viewshed");
    be_mesh_free(mesh);
    be_close(c);
}

static int near(const reals *a, const reals *b, be_precision p, int count) {
    for (int i = 0; i < count; i++)
        if (!(p == BE_F32 ? fabsf(a->f32[i] - b->f32[i]) < 1e-4
                          : fabs(a->f64[i] - b->f64[i]) < 1e-12))
            return 0;
    return 1;
}

int main(int argc, char **argv) {
    static answers plain, tried;
    require(argc == 2, "usage: agree BACKEND");
    for (be_precision p = BE_F32; p <= BE_F64; p++) {
        make_input(p);
        memset(&tried, 0x7F, sizeof tried);
        compute("serial", "plain", p, &plain);
        compute(argv[1], NULL, p, &tried);
        require(near(&plain.product, &tried.product, p, (SIDE - 8) * SIDE), "the products differ");
        require(plain.determinant.sign == tried.determinant.sign &&
                    fabs(plain.determinant.log_abs - tried.determinant.log_abs) <
                        (p == BE_F32 ? 1e-2 : 1e-10),
                "the determinants differ");
        require(near(&plain.defects, &tried.defects, p, CELLS) &&
                    near(&plain.areas, &tried.areas, p, CELLS),
                "the curvatures differ");
        require(!memcmp(plain.counts, tried.counts, sizeof plain.counts), "the Julia sets differ");
        require(!memcmp(plain.sight, tried.sight, CELLS) && !memcmp(plain.shed, tried.shed, CELLS),
                "the masks differ");
    }
    puts("all agree");
    return 0;
}
