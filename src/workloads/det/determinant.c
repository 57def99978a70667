#include "workloads/det/determinant.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "workloads/det/from_host.h"

/* A change E in the matrix changes the determinant by the fraction trace(M^-1 E). So rounding
 * costs about condition * epsilon, and more where elimination made the elements grow unusually.
 * The product of the pivots adds up to n roundings. */
static be_status judge(const be_problem *problem, det_result *result, be_error *error) {
    *result = (det_result){det_answer_of(problem), .condition = INFINITY, .singular = true};
    if (!isfinite(result->value.fraction))
        return BE_FAIL(error, BE_BAD_INPUT,
                       "elimination makes this matrix's elements grow until they overflow %s",
                       precision_names[problem->precision]);
    if (result->value.fraction == 0)
        return BE_OK;
    const det_summary *summary = problem->arrays[DET_SUMMARY].output;
    const double n = (double)problem->size;
    const double epsilon = 2 * precision_roundoff(problem->precision);
    const double growth = fmax(1, summary->largest_in_u / n);
    result->condition = fmax(1, summary->norm * summary->inverse_norm);
    result->singular = result->condition * epsilon > 1;
    if (result->singular && growth * sqrt(epsilon) > 1)
        return BE_FAIL(error, BE_BAD_INPUT,
                       "elimination makes this matrix's elements grow %.2g times, which leaves no "
                       "digit of %s",
                       summary->largest_in_u, precision_names[problem->precision]);
    result->digits = (int)fmax(0, -log10((result->condition * growth + n) * epsilon));
    return BE_OK;
}

static be_status run_and_fetch(const det_method *method, const be_problem *problem,
                               be_error *error) {
    be_job job;
    be_status status =
        job_open(&job, method->device, method->variant, problem, method->block, error);
    if (status == BE_OK)
        status = job_run_from_host(&job, error);
    if (status == BE_OK)
        status = job_download_working(&job, error);
    job_close(&job);
    return status;
}

static be_status compute(const det_method *method, const det_matrix *matrix, bool wants_factors,
                         det_factors *kept, be_error *error) {
    be_problem *problem = &kept->problem;
    *problem = (be_problem){.precision = method->precision};
    kept->shape = (det_shape){.n = matrix->n, .from_doubles = matrix->precision == BE_F64};
    det_define(problem, &kept->shape);
    problem->arrays[DET_MATRIX].input = as_input(matrix->values);
    const bool on_host = det_needs_host_matrix(method->device, problem);
    for (int i = on_host || wants_factors ? DET_MATRIX : DET_ANSWER; i <= DET_SUMMARY; i++)
        TRY(device_allocate(method->host, problem->arrays[i].bytes, kept,
                            &problem->arrays[i].output, error));
    TRY(wants_factors
            ? run_and_fetch(method, problem, error)
            : job_compute(method->device, method->variant, problem, method->block, error));
    return judge(problem, &kept->result, error);
}

be_status det_factorise(const det_method *method, const det_matrix *matrix, det_factors *kept,
                        be_error *error) {
    return compute(method, matrix, true, kept, error);
}

void det_factors_release(const det_method *method, det_factors *kept) {
    device_release_owned(method->host, kept);
}

be_status det_compute(const det_method *method, const det_matrix *matrix, det_result *result,
                      be_error *error) {
    det_factors kept;
    const be_status status = compute(method, matrix, false, &kept, error);
    if (status == BE_OK)
        *result = kept.result;
    det_factors_release(method, &kept);
    return status;
}

short_text det_decimal(det_value value, int digits) {
    short_text result;
    if (value.exponent >= DBL_MIN_EXP && value.exponent < DBL_MAX_EXP) {
        TEXT_SET(result.text, "%.*g", digits, ldexp(value.fraction, (int)value.exponent));
        return result;
    }
    /* log10(2) in two parts, the first so short that its product with the exponent is exact. */
    const double coarse = (double)value.exponent * 0x1.34413p-2;
    const double fine = (double)value.exponent * 0x1.427de7fbcc47cp-24;
    const double whole = round(coarse + fine);
    const double scaled = value.fraction * pow(10, coarse - whole + fine);

    char text[sizeof result.text];
    TEXT_SET(text, "%.*e", digits - 1, scaled);
    const char *end = text + strcspn(text, "e");
    const int64_t power = (int64_t)whole + strtol(end + 1, NULL, 10);
    while (end[-1] < '1' || end[-1] > '9') /* trailing zeros, and then the point */
        end--;
    TEXT_SET(result.text, "%.*se%+" PRId64, (int)(end - text), text, power);
    return result;
}
