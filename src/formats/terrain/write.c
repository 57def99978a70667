/* A mask as a GeoTIFF: the header, the directory, the values too long for it, then the strips.
 * PackBits suits a mask's long runs, costs next to no time, and every reader knows it. */
#include <inttypes.h>
#include <stdlib.h>

#include "core/memory.h"
#include "formats/common/tasks.h"
#include "formats/output.h"
#include "formats/terrain/place.h"

enum { STRIP_CELLS = 1 << 16, RUN_STRIPS = 16, LONGEST_RUN = 128 };

typedef enum field_type {
    AS_TEXT = 2,
    AS_U16 = 3,
    AS_U32 = 4,
    AS_F64 = 12,
    AS_U64 = 16
} field_type;

typedef struct field {
    uint16_t tag;
    field_type type;
    uint64_t count;
    const void *values;
} field;

typedef struct mask_file {
    const terrain *ground;
    const uint8_t *mask;
    int64_t strip_rows, strip_count;
    size_t strip_room;
    uint8_t *packed;             /* strip_room for each strip, of which few pages are touched */
    uint64_t *lengths, *offsets; /* of the strips */
    size_t word;                 /* the bytes of an offset: 4, or 8 in a BigTIFF */
} mask_file;

static int64_t run_length(const uint8_t *cells, int64_t limit) {
    const uint64_t repeated = cells[0] * UINT64_C(0x0101010101010101);
    int64_t length = 1;
    while (length + 8 <= limit && memcmp(cells + length, &repeated, 8) == 0)
        length += 8;
    while (length < limit && cells[length] == cells[0])
        length++;
    return length;
}

/* A byte n up to 127 precedes n + 1 literal bytes; one from 129, a byte to repeat 257 - n times. */
static uint8_t *pack_row(const uint8_t *cells, int64_t count, uint8_t *at) {
    uint8_t *literal = NULL;
    for (int64_t done = 0; done < count;) {
        const int64_t length = run_length(cells + done, MIN(count - done, LONGEST_RUN));
        if (length >= 3) {
            *at++ = (uint8_t)(257 - length);
            literal = NULL;
        } else if (literal && *literal < LONGEST_RUN - 1) {
            ++*literal;
        } else {
            literal = at;
            *at++ = 0;
        }
        *at++ = cells[done];
        done += length >= 3 ? length : 1;
    }
    return at;
}

static be_status pack_strips(void *context, int64_t first, int64_t last, be_error *error) {
    (void)error;
    const mask_file *file = context;
    const int64_t columns = file->ground->columns;
    uint8_t *at = file->packed + (size_t)first * file->strip_room;
    for (int64_t strip = first; strip < last; strip++) {
        const uint8_t *start = at;
        const int64_t end = MIN((strip + 1) * file->strip_rows, file->ground->rows);
        for (int64_t row = strip * file->strip_rows; row < end; row++)
            at = pack_row(file->mask + row * columns, columns, at);
        file->lengths[strip] = (uint64_t)(at - start);
    }
    return BE_OK;
}

static size_t item_bytes(field_type type) {
    return type == AS_TEXT ? 1 : type == AS_U16 ? 2 : type == AS_U32 ? 4 : 8;
}

static void put_number(FILE *stream, uint64_t value, size_t bytes) {
    fwrite(&value, bytes, 1, stream);
}

/* AS_U32 values are held as 64 bits, so that one array serves both kinds of file. */
static void put_values(FILE *stream, const field *item, size_t padded_bytes) {
    const size_t bytes = item_bytes(item->type);
    for (size_t i = 0; i < item->count; i++)
        fwrite((const char *)item->values + i * (item->type == AS_U32 ? 8 : bytes), bytes, 1,
               stream);
    for (size_t done = item->count * bytes; done < padded_bytes; done++)
        fputc(0, stream);
}

/* The room that a field needs after the directory. */
static size_t outside_bytes(const field *item, size_t word) {
    const size_t bytes = item->count * item_bytes(item->type);
    return bytes > word ? ROUND_UP(bytes, 2) : 0;
}

static void write_directory(FILE *stream, const mask_file *file, const field *fields,
                            size_t count) {
    const size_t word = file->word;
    const size_t count_bytes = word == 4 ? 2 : 8;
    uint64_t outside = 2 * word + count_bytes + count * (4 + 2 * word) + word;
    uint64_t strip_offset = outside;
    for (size_t i = 0; i < count; i++)
        strip_offset += outside_bytes(&fields[i], word);
    for (int64_t strip = 0; strip < file->strip_count; strip++) {
        file->offsets[strip] = strip_offset;
        strip_offset += file->lengths[strip];
    }
    fwrite(word == 4 ? "II*\0" : "II+\0\10\0\0\0", word, 1, stream);
    put_number(stream, 2 * word, word);
    put_number(stream, count, count_bytes);
    for (const field *item = fields; item < fields + count; item++) {
        put_number(stream, item->tag, 2);
        put_number(stream, item->type, 2);
        put_number(stream, item->count, word);
        if (outside_bytes(item, word))
            put_number(stream, outside, word);
        else
            put_values(stream, item, word);
        outside += outside_bytes(item, word);
    }
    put_number(stream, 0, word); /* no further directory */
    for (const field *item = fields; item < fields + count; item++)
        if (outside_bytes(item, word))
            put_values(stream, item, outside_bytes(item, word));
}

static void write_header(FILE *stream, const mask_file *file) {
    const terrain *ground = file->ground;
    const geotiff_keys *keys = &ground->keys;
    double t[6];
    memcpy(t, ground->transform, sizeof t);
    if (keys_count_from_centre(keys))
        transform_shift(t, 0.5);
    const bool placed = ground->coordinates != TERRAIN_UNPLACED;
    const bool north_up = t[2] == 0 && t[4] == 0 && t[1] > 0 && t[5] < 0;
    const field_type offset_type = file->word == 4 ? AS_U32 : AS_U64;
    const field all[] = {
        {256, AS_U32, 1, &ground->columns},
        {257, AS_U32, 1, &ground->rows},
        {258, AS_U16, 1, &(uint16_t){8}},     /* bits per sample */
        {259, AS_U16, 1, &(uint16_t){32773}}, /* PackBits */
        {262, AS_U16, 1, &(uint16_t){1}},     /* 0 is black */
        {273, offset_type, (uint64_t)file->strip_count, file->offsets},
        {277, AS_U16, 1, &(uint16_t){1}}, /* samples per pixel */
        {278, AS_U32, 1, &file->strip_rows},
        {279, offset_type, (uint64_t)file->strip_count, file->lengths},
        {TAG_PIXEL_SCALE, AS_F64, placed && north_up ? 3 : 0, (double[]){t[1], -t[5], 0}},
        {TAG_TIE_POINTS, AS_F64, placed && north_up ? 6 : 0, (double[]){0, 0, 0, t[0], t[3], 0}},
        {TAG_TRANSFORMATION, AS_F64, placed && !north_up ? 16 : 0,
         (double[16]){t[1], t[2], 0, t[0], t[4], t[5], 0, t[3], [15] = 1}},
        {TAG_KEY_DIRECTORY, AS_U16, keys->directory_count, keys->directory},
        {TAG_KEY_REALS, AS_F64, keys->real_count, keys->reals},
        {TAG_KEY_TEXT, AS_TEXT, keys->text && keys->text[0] ? strlen(keys->text) + 1 : 0,
         keys->text},
        {TAG_GDAL_NODATA, AS_TEXT, sizeof "255", "255"}};
    field fields[COUNT_OF(all)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i].count > 0)
            fields[count++] = all[i];
    write_directory(stream, file, fields, count);
}

static be_status write_mask(const char *path, mask_file *file, be_error *error) {
    TRY(tasks_run(file->strip_count, RUN_STRIPS, pack_strips, file, error));
    uint64_t total = 0;
    for (int64_t strip = 0; strip < file->strip_count; strip++)
        total += file->lengths[strip];
    file->word = total < INT32_MAX ? 4 : 8;
    output written;
    TRY(output_open(path, &written, error));
    write_header(written.stream, file);
    const uint8_t *at = file->packed;
    for (int64_t strip = 0; strip < file->strip_count; at += file->lengths[strip++]) {
        if (strip % RUN_STRIPS == 0)
            at = file->packed + (size_t)strip * file->strip_room;
        fwrite(at, 1, file->lengths[strip], written.stream);
    }
    return output_commit(&written, error);
}

be_status terrain_write_mask(const char *path, const terrain *ground, const uint8_t *mask,
                             be_error *error) {
    if (MAX(ground->rows, ground->columns) > INT32_MAX)
        return BE_FAIL(error, BE_BAD_INPUT, "a TIFF file cannot be %" PRId64 " x %" PRId64 " cells",
                       ground->columns, ground->rows);
    mask_file file = {.ground = ground, .mask = mask};
    file.strip_rows = MIN(CEIL_DIV(STRIP_CELLS, ground->columns), ground->rows);
    file.strip_count = CEIL_DIV(ground->rows, file.strip_rows);
    file.strip_room =
        (size_t)(file.strip_rows * (ground->columns + ground->columns / LONGEST_RUN + 1));
    file.packed = malloc(memory_bytes(file.strip_count, 1, file.strip_room));
    file.lengths = calloc(2 * (size_t)file.strip_count, sizeof(uint64_t));
    be_status status;
    if (file.packed && file.lengths) {
        file.offsets = file.lengths + file.strip_count;
        status = write_mask(path, &file, error);
    } else {
        status = BE_FAIL(error, BE_NO_MEMORY, "out of memory while writing %s", path);
    }
    free(file.packed);
    free(file.lengths);
    return status;
}
