/* From the user's words to a shape, and from a shape to the numbers that the kernels use. */
#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

#include "core/memory.h"
#include "workloads/julia/julia.h"

enum { MOST_ITERATIONS = 1000000000, LONGEST_SIDE = 1000000 };

/* Reads a finite number and moves past it. */
static bool take_number(const char **text, double *value) {
    char *end = NULL;
    *value = strtod(*text, &end);
    const bool found = end != *text && isfinite(*value);
    *text = end;
    return found;
}

static bool take_letter(const char **text, char letter) {
    while (isspace((unsigned char)**text))
        ++*text;
    if (**text != letter)
        return false;
    *text += letter != '\0';
    return true;
}

static bool take_imaginary_unit(const char **text) {
    return take_letter(text, 'i') || take_letter(text, 'j');
}

/* A signed term such as "-0.8", "+ 0.156i" or "i". */
static bool take_term(const char **text, bool needs_sign, double *value, bool *imaginary) {
    const bool negative = take_letter(text, '-');
    if (!negative && !take_letter(text, '+') && needs_sign)
        return false;
    *value = 1;
    *imaginary = take_imaginary_unit(text);
    if (!*imaginary) {
        if (!(isdigit((unsigned char)**text) || **text == '.') || !take_number(text, value))
            return false;
        *imaginary = take_imaginary_unit(text);
    }
    *value = negative ? -*value : *value;
    return true;
}

static bool parse_constant(const char *text, julia_shape *shape) {
    double first = 0;
    bool imaginary = false;
    if (!take_term(&text, false, &first, &imaginary))
        return false;
    shape->c_real = imaginary ? 0 : first;
    shape->c_imaginary = imaginary ? first : 0;
    if (take_letter(&text, '\0'))
        return true;
    return !imaginary && take_term(&text, true, &shape->c_imaginary, &imaginary) && imaginary &&
           take_letter(&text, '\0');
}

static bool parse_window(const char *text, julia_shape *shape) {
    return take_number(&text, &shape->x_min) && take_letter(&text, ',') &&
           take_number(&text, &shape->x_max) && take_letter(&text, ',') &&
           take_number(&text, &shape->y_min) && take_letter(&text, ',') &&
           take_number(&text, &shape->y_max) && take_letter(&text, '\0');
}

static bool parse_iterations(const char *text, julia_shape *shape) {
    double value = 0;
    if (!take_number(&text, &value) || !take_letter(&text, '\0') || value != floor(value) ||
        value < 1 || value > MOST_ITERATIONS)
        return false;
    shape->iterations = (int64_t)value;
    return true;
}

be_status julia_parse_options(const char *const *options, julia_shape *shape, be_error *error) {
    if (!parse_constant(options[JULIA_C], shape))
        return BE_FAIL(error, BE_BAD_INPUT,
                       "--c takes a complex number such as -0.8+0.156i, not '%s'",
                       options[JULIA_C]);
    if (!parse_iterations(options[JULIA_ITERATIONS], shape))
        return BE_FAIL(error, BE_BAD_INPUT,
                       "--iterations takes a whole number from 1 to %d, not '%s'", MOST_ITERATIONS,
                       options[JULIA_ITERATIONS]);
    if (!parse_window(options[JULIA_WINDOW], shape))
        return BE_FAIL(error, BE_BAD_INPUT,
                       "--window takes four numbers, XMIN,XMAX,YMIN,YMAX, not '%s'",
                       options[JULIA_WINDOW]);
    if (shape->x_min >= shape->x_max || shape->y_min >= shape->y_max)
        return BE_FAIL(error, BE_BAD_INPUT,
                       "--window %s is empty: in XMIN,XMAX,YMIN,YMAX each minimum comes first",
                       options[JULIA_WINDOW]);
    return BE_OK;
}

/* A step is four instructions on the FMA units, and the ceiling counts two operations for each. */
void julia_set_work(be_problem *problem, double steps) {
    problem->work = steps;
    problem->flops = 8 * steps;
}

be_status julia_define(be_problem *problem, julia_shape *shape, be_error *error) {
    if (shape->iterations < 1 || shape->iterations > MOST_ITERATIONS)
        return BE_FAIL(error, BE_BAD_INPUT, "the iterations must number from 1 to %d",
                       MOST_ITERATIONS);
    if (shape->x_min >= shape->x_max || shape->y_min >= shape->y_max)
        return BE_FAIL(error, BE_BAD_INPUT, "the window is empty: each minimum comes first");
    if (MIN(shape->width, shape->height) < 1 || MAX(shape->width, shape->height) > LONGEST_SIDE ||
        shape->width * shape->height > INT32_MAX)
        return BE_FAIL(error, BE_BAD_INPUT,
                       "an image of %" PRId64 "x%" PRId64
                       " is out of range: sides go from 1 to %d, with under 2^31 pixels in all",
                       shape->width, shape->height, LONGEST_SIDE);
    const double largest = problem->precision == BE_F32 ? (double)FLT_MAX : DBL_MAX;
    const double numbers[] = {
        shape->c_real, shape->c_imaginary,          shape->x_min,
        shape->y_max,  shape->x_max - shape->x_min, shape->y_max - shape->y_min};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (!(fabs(numbers[i]) <= largest))
            return BE_FAIL(error, BE_BAD_INPUT, "%s is too large for %s",
                           i < 2 ? "--c" : "--window", precision_names[problem->precision]);
    const double pixels = (double)(shape->width * shape->height);
    const double share_inside = 0.082; /* of the default image */
    problem->shape = shape;
    problem->size = llround(sqrt(pixels));
    julia_set_work(problem, share_inside * pixels * (double)shape->iterations);
    problem->arrays[JULIA_COUNTS] =
        (be_array){BE_OUTPUT, .bytes = memory_bytes(shape->height, shape->width, sizeof(int32_t))};
    return BE_OK;
}

/* With |z| > 2 and |c| <= 1.9, |z^2 + c| > 2.1, which leaves ample room for rounding. */
julia_view_f64 julia_view_of_f64(const julia_shape *shape) {
    return (julia_view_f64){.x_min = shape->x_min,
                            .y_max = shape->y_max,
                            .dx = (shape->x_max - shape->x_min) / (double)shape->width,
                            .dy = (shape->y_max - shape->y_min) / (double)shape->height,
                            .c_real = shape->c_real,
                            .c_imaginary = shape->c_imaginary,
                            .width = (int32_t)shape->width,
                            .height = (int32_t)shape->height,
                            .limit = (int32_t)shape->iterations,
                            .escape_is_final = hypot(shape->c_real, shape->c_imaginary) <= 1.9};
}

julia_view_f32 julia_view_of_f32(const julia_shape *shape) {
    const julia_view_f64 wide = julia_view_of_f64(shape);
    return (julia_view_f32){(float)wide.x_min,   (float)wide.y_max,  (float)wide.dx,
                            (float)wide.dy,      (float)wide.c_real, (float)wide.c_imaginary,
                            wide.width,          wide.height,        wide.limit,
                            wide.escape_is_final};
}
