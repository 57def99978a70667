#include <float.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/reals.h"
#include "formats/common/tasks.h"
#include "formats/terrain/readers.h"

#define NEARLY_FLOAT_MAX 3.4e38

enum { RUN_CELLS = 1 << 19 };
enum { SEEN_INFINITE = 1, SEEN_SENTINEL = 2, SEEN_WIDE = 4 };

#define REAL_TEMPLATE "formats/terrain/heights.inc.h"
#include "core/each_real.h"

typedef struct decoding {
    const terrain *ground;
    height_coding coding;
    atomic_uint seen;
} decoding;

static be_status decode_cells(void *context, int64_t first, int64_t last, be_error *error) {
    (void)error;
    decoding *work = context;
    void *heights = work->ground->heights;
    work->seen |= work->ground->precision == BE_F32
                      ? decode_f32((float *)heights + first, last - first, &work->coding)
                      : decode_f64((double *)heights + first, last - first, &work->coding);
    return BE_OK;
}

static be_status change_precision(terrain *ground, be_precision precision, be_error *error) {
    if (ground->precision == precision)
        return BE_OK;
    const size_t count = (size_t)(ground->rows * ground->columns);
    void *heights = memory_allocate(count * precision_bytes(precision), "the terrain", error);
    if (!heights)
        return BE_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        reals_set(heights, precision, i, reals_get(ground->heights, ground->precision, i));
    free(ground->heights);
    ground->heights = heights;
    ground->precision = precision;
    return BE_OK;
}

be_status terrain_widen(terrain *ground, be_error *error) {
    return change_precision(ground, BE_F64, error);
}

be_status heights_decode(const source *file, height_coding coding, terrain *ground,
                         be_error *error) {
    decoding work = {.ground = ground, .coding = coding};
    const int64_t count = ground->rows * ground->columns;
    TRY(tasks_run(count, RUN_CELLS, decode_cells, &work, error));
    const unsigned seen = work.seen;
    for (int64_t i = 0; seen & SEEN_INFINITE && i < count; i++)
        if (isinf(reals_get(ground->heights, ground->precision, (size_t)i)))
            return SOURCE_FAIL(file, NULL, error,
                               "the height at column %" PRId64 ", row %" PRId64
                               " is not finite; write NaN for nodata",
                               i % ground->columns, i / ground->columns);
    if (seen & SEEN_SENTINEL && isnan(coding.nodata))
        notice_add(ground->notice, "heights of -9999, or -32767 and below, count as ground "
                                   "because the file names no nodata value");
    return seen & SEEN_WIDE ? BE_OK : change_precision(ground, BE_F32, error);
}
