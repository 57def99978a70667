#include "formats/terrain/companions.h"

#include <sys/stat.h>

#include "core/text.h"
#include "formats/common/encoding.h"
#include "formats/output.h"
#include "formats/terrain/place.h"

bool companion_find(const source *file, const char *ending, bool replaces, char path[PATH_MAX]) {
    size_t length = strlen(file->path) - (path_has_ending(file->path, ".gz") ? 3 : 0);
    const char *dot = memrchr(file->path, '.', length);
    if (replaces && dot && !strchr(dot, '/'))
        length = (size_t)(dot - file->path);
    text_format(path, PATH_MAX, "%.*s%s", (int)length, file->path, ending);
    struct stat facts;
    return strcmp(file->path, "-") != 0 && stat(path, &facts) == 0 && S_ISREG(facts.st_mode) &&
           facts.st_size > 0;
}

/* What a companion may complete. */
typedef struct description {
    terrain *ground;
    height_coding *coding;
} description;

typedef be_status companion_function(const source *companion, description grid, be_error *error);

static be_status read_text(const char *path, companion_function *read, description grid,
                           be_error *error) {
    source companion;
    TRY(source_open(path, &companion, error));
    bool is_text = false;
    be_status status = encoding_normalise(&companion, &is_text, error);
    if (status == BE_OK && is_text)
        status = read(&companion, grid, error);
    source_close(&companion);
    return status;
}

static be_status read_first(const source *file, const char *const *endings,
                            companion_function *read, terrain *ground, be_error *error) {
    char path[PATH_MAX];
    for (; *endings; endings++)
        if (companion_find(file, *endings, true, path))
            return read_text(path, read, (description){.ground = ground}, error);
    return BE_OK;
}

static be_status take_system(span wkt, terrain *ground, be_error *error) {
    place_from_wkt(wkt, ground);
    if (ground->coordinates == TERRAIN_UNPLACED)
        return BE_OK;
    return keys_set_wkt(&ground->keys, wkt, error);
}

static be_status read_prj(const source *companion, description grid, be_error *error) {
    return take_system(companion->bytes, grid.ground, error);
}

be_status place_from_prj(const source *file, terrain *ground, be_error *error) {
    static const char *const endings[] = {".prj", ".PRJ", NULL};
    return read_first(file, endings, read_prj, ground, error);
}

/* Six numbers, of which the last two place the first cell's centre. */
static be_status read_world_file(const source *companion, description grid, be_error *error) {
    static const int order[] = {1, 4, 2, 5, 0, 3};
    span text = companion->bytes;
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (!next_real(&text, &grid.ground->transform[order[i]]))
            return SOURCE_EXPECTED(companion, text, "a number", error);
    transform_shift(grid.ground->transform, -0.5);
    return BE_OK;
}

be_status place_from_world_file(const source *file, terrain *ground, be_error *error) {
    static const char *const endings[] = {".tfw", ".TFW", ".tifw", ".wld", NULL};
    return read_first(file, endings, read_world_file, ground, error);
}

/* What lies between the first tag that starts with `opening` and the next `closing`. */
static bool find_element(span xml, const char *opening, const char *closing, span *content) {
    span rest;
    if (!span_after(xml, opening, content) || !span_after(*content, ">", content) ||
        !span_after(*content, closing, &rest))
        return false;
    content->end = rest.start - strlen(closing);
    return true;
}

static be_status read_numbers(const source *companion, span xml, const char *opening, int count,
                              double *values, be_error *error) {
    span text;
    if (!find_element(xml, opening, "<", &text))
        return BE_OK;
    for (int i = 0; i < count; i++) {
        cell item;
        const span before = text;
        if (!next_cell(&text, count > 1 ? ',' : ' ', &item) || item.kind != CELL_NUMBER)
            return SOURCE_EXPECTED(companion, before, "a number", error);
        values[i] = item.value;
    }
    return BE_OK;
}

static be_status read_xml(const source *companion, description grid, be_error *error) {
    const span xml = companion->bytes;
    span text;
    TRY(read_numbers(companion, xml, "<GeoTransform", 6, grid.ground->transform, error));
    if (!grid.ground->keys.directory && find_element(xml, "<SRS", "<", &text))
        TRY(take_system(text, grid.ground, error));
    span band;
    if (!find_element(xml, "<PAMRasterBand band=\"1\"", "</PAMRasterBand", &band))
        return BE_OK;
    if (find_element(band, "<UnitType", "<", &text))
        grid.ground->metres_per_height = height_unit(text);
    TRY(read_numbers(companion, band, "<NoDataValue", 1, &grid.coding->nodata, error));
    TRY(read_numbers(companion, band, "<Scale", 1, &grid.coding->scale, error));
    return read_numbers(companion, band, "<Offset", 1, &grid.coding->offset, error);
}

be_status read_auxiliary(const source *file, terrain *ground, height_coding *coding,
                         be_error *error) {
    char path[PATH_MAX];
    if (!companion_find(file, ".aux.xml", false, path))
        return BE_OK;
    return read_text(path, read_xml, (description){ground, coding}, error);
}
