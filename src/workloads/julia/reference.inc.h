/* The counts that the variants are checked against. The definition is written out a second time,
 * escape is tested at every step, and a small patch of pixels goes in step so that the compiler
 * can use vectors. */
#define PATCH_WIDTH 8
#define PATCH_PIXELS (4 * LANES)
#define PATCH_HEIGHT (PATCH_PIXELS / PATCH_WIDTH)

static void TYPED(reference_patch)(const VIEW *view, int32_t left, int32_t top, int32_t *counts) {
    typedef PASTE(PASTE(int, REAL_BITS), _t) whole; /* as wide as a real, to share its vectors */
    real x[PATCH_PIXELS], y[PATCH_PIXELS];
    whole count[PATCH_PIXELS], going[PATCH_PIXELS];
    for (int p = 0; p < PATCH_PIXELS; p++) {
        const int32_t i = left + p % PATCH_WIDTH, j = top + p / PATCH_WIDTH;
        x[p] = MATH(fma)(view->dx, (real)(i + 0.5), view->x_min);
        y[p] = MATH(fma)(-view->dy, (real)(j + 0.5), view->y_max);
        count[p] = 0;
        going[p] = i < view->width && j < view->height;
    }
    whole any_going = 1;
    for (int32_t step = 0; step < view->limit && any_going; step++) {
        any_going = 0;
#pragma omp simd reduction(| : any_going)
        for (int p = 0; p < PATCH_PIXELS; p++) {
            const real old_x = x[p], old_y = y[p];
            going[p] &= MATH(fma)(old_x, old_x, old_y * old_y) <= 4;
            count[p] += going[p];
            any_going |= going[p];
            x[p] = MATH(fma)(old_x, old_x, MATH(fma)(-old_y, old_y, view->c_real));
            y[p] = MATH(fma)(old_x + old_x, old_y, view->c_imaginary);
        }
    }
    for (int j = 0; j < MIN(PATCH_HEIGHT, view->height - top); j++)
        for (int i = 0; i < MIN(PATCH_WIDTH, view->width - left); i++)
            counts[(top + j) * view->width + left + i] = (int32_t)count[j * PATCH_WIDTH + i];
}

void ISA_NAME(TYPED(julia_reference))(julia_canvas *canvas) {
    const VIEW view = TYPED(julia_view_of)(canvas->shape);
    for (int32_t top = julia_take_rows(canvas, PATCH_HEIGHT); top < view.height;
         top = julia_take_rows(canvas, PATCH_HEIGHT))
        for (int32_t left = 0; left < view.width; left += PATCH_WIDTH)
            TYPED(reference_patch)(&view, left, top, canvas->counts);
}
