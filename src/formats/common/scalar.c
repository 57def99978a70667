#include "formats/common/scalar.h"

#include "core/reals.h"

/* The usual types of large grids get loops that the compiler can vectorise. */
#define CONVERT_PACKED(stored_type)                                                                \
    for (int64_t i = 0; i < count; i++) {                                                          \
        stored_type value;                                                                         \
        memcpy(&value, from + (size_t)i * sizeof value, sizeof value);                             \
        ((float *)to)[i] = (float)value;                                                           \
    }

void scalars_convert(const char *from, size_t stride, scalar_type type, int64_t count, void *to,
                     be_precision precision) {
    const bool packed = stride == type.bytes && !type.big_endian;
    const bool short_to_float = packed && type.bytes == 2 && precision == BE_F32;
    if (packed && type.kind == SCALAR_REAL && type.bytes == precision_bytes(precision)) {
        memcpy(to, from, (size_t)count * type.bytes);
    } else if (short_to_float && type.kind == SCALAR_SIGNED) {
        CONVERT_PACKED(int16_t)
    } else if (short_to_float && type.kind == SCALAR_UNSIGNED) {
        CONVERT_PACKED(uint16_t)
    } else {
        for (size_t i = 0; i < (size_t)count; i++)
            reals_set(to, precision, i, scalar_get(from + i * stride, type));
    }
}
