#include "workloads/det/determinant.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "workloads/det/condition.h"
#include "workloads/det/scaling.h"
#include "workloads/det/solves.h"

static be_status factorise(const det_method *method, const be_problem *problem, be_error *error) {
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

/* A change E in the matrix changes the determinant by the fraction trace(M^-1 E). So rounding
 * costs about condition * epsilon, and more where elimination made the elements grow unusually.
 * The product of the pivots adds up to n roundings. */
static be_status judge(const det_call *factors, int threads, double norm, det_result *result,
                       be_error *error) {
    double inverse_norm = 0;
    TRY(det_inverse_norm(factors, threads, &inverse_norm, error));
    const double n = (double)factors->n;
    const double epsilon = 2 * precision_roundoff(factors->precision);
    const double largest = det_solves_for(factors->precision)->largest_in_u(factors, threads);
    const double growth = fmax(1, largest / n);
    result->condition = fmax(1, norm * inverse_norm);
    result->singular = result->condition * epsilon > 1;
    result->digits = (int)fmax(0, -log10((result->condition * growth + n) * epsilon));
    return BE_OK;
}

static be_status compute(const det_method *method, const det_matrix *matrix,
                         const be_problem *problem, det_result *result, be_error *error) {
    const det_call factors = det_outputs_of(problem);
    const int threads = method->host->threads;
    det_scaling scaling;
    TRY(ISA_SELECT(det_scale)(matrix, &factors, threads, &scaling, error));
    TRY(factorise(method, problem, error));
    *result = (det_result){det_value_of(&factors), .condition = INFINITY, .singular = true};
    if (!isfinite(result->value.fraction))
        return BE_FAIL(error, BE_BAD_INPUT,
                       "elimination makes this matrix's elements grow until they overflow %s",
                       precision_names[method->precision]);
    if (result->value.fraction == 0)
        return BE_OK;
    result->value.exponent += scaling.exponent;
    return judge(&factors, threads, scaling.norm, result, error);
}

be_status det_compute(const det_method *method, const det_matrix *matrix, det_result *result,
                      be_error *error) {
    be_problem problem = {.precision = method->precision};
    det_shape shape = {.n = matrix->n};
    det_define(&problem, &shape);
    be_array *working = &problem.arrays[DET_MATRIX];
    be_array *answer = &problem.arrays[DET_ANSWER];
    be_status status =
        device_allocate(method->host, working->bytes, &problem, &working->output, error);
    working->input = working->output;
    if (status == BE_OK)
        status = device_allocate(method->host, answer->bytes, &problem, &answer->output, error);
    if (status == BE_OK)
        status = compute(method, matrix, &problem, result, error);
    device_release_owned(method->host, &problem);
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
