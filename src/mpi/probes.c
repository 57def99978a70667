#include "mpi/probes.h"

#include <math.h>
#include <string.h>

#include "core/random.h"
#include "core/reals.h"

static const double LARGEST_MULTIPLIER = 1.001;
enum { PROBE_SEED = 0x5CA1A, DOUBLES_IN_ELEMENT = sizeof(probe_element) / sizeof(double) };

void probes_draw(probe_element *y, int n) {
    uint64_t drawn = 0;
    for (int i = 0; i < n; i++) {
        y[i] = (probe_element){.squares = 1.5 * 1.5};
        for (int p = 0; p < PROBE_VECTORS; p++) {
            const double draw = random_signed(PROBE_SEED, drawn++);
            y[i].value[p] = draw + copysign(1, draw);
        }
    }
}

/* This rank's share of one column's sum. Knuth's two-sum keeps what each addition rounds off. */
static probe_element multiply_column(const probe_element *y, const layout *l, const void *matrix,
                                     matrix_part part, int column) {
    const int j = global_index(l->grid->columns, column);
    probe_element sum = {0};
    double lost[PROBE_VECTORS] = {0};
    for (int row = 0; row < l->rows; row++) {
        const int i = global_index(l->grid->rows, row);
        if ((part == PART_UNIT_LOWER && i < j) || (part == PART_UPPER && i > j))
            continue;
        const double factor = part == PART_UNIT_LOWER && i == j
                                  ? 1
                                  : reals_get(matrix, l->precision, layout_index(l, row, column));
        for (int p = 0; p < PROBE_VECTORS; p++) {
            const double before = sum.value[p];
            const double term = factor * y[i].value[p];
            sum.value[p] += term;
            const double taken = sum.value[p] - before;
            lost[p] += (before - (sum.value[p] - taken)) + (term - taken);
        }
        sum.squares += factor * factor * y[i].squares;
        sum.oversized += fabs(factor) > LARGEST_MULTIPLIER;
    }
    for (int p = 0; p < PROBE_VECTORS; p++)
        sum.value[p] += lost[p];
    return sum;
}

void probes_multiply(const probe_element *y, const layout *l, const void *matrix, matrix_part part,
                     probe_element *image) {
    memset(image, 0, (size_t)l->n * sizeof *image);
    for (int column = 0; column < l->columns; column++)
        image[global_index(l->grid->columns, column)] = multiply_column(y, l, matrix, part, column);
    MPI_Allreduce(MPI_IN_PLACE, image, l->n * DOUBLES_IN_ELEMENT, MPI_DOUBLE, MPI_SUM,
                  MPI_COMM_WORLD);
}

be_status probes_compare(const probe_element *sizes, const probe_element *others, int n,
                         double tolerance, const char *what, double *worst, be_error *error) {
    int first_wrong = n;
    *worst = 0;
    for (int j = 0; j < n; j++)
        for (int p = 0; p < PROBE_VECTORS; p++) {
            const double residual = fabs(sizes[j].value[p] - others[j].value[p]);
            const double quotient = isfinite(residual) && isfinite(sizes[j].squares)
                                        ? residual / sqrt(sizes[j].squares)
                                        : (double)INFINITY;
            *worst = fmax(*worst, quotient);
            if (quotient > tolerance)
                first_wrong = MIN(first_wrong, j);
        }
    if (first_wrong == n)
        return BE_OK;
    if (isinf(*worst))
        return BE_FAIL(error, BE_WRONG, "%s is not finite or not written, from column %d", what,
                       first_wrong + 1);
    return BE_FAIL(error, BE_WRONG, "column %d of %s is wrong (error %.2g)", first_wrong + 1, what,
                   *worst);
}
