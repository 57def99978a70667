/* A and C are cut into panels of rows. The calling thread copies, on a stream of its own: first
 * all inputs, then each panel of C as it is finished. Each multiplication is queued as soon as its
 * inputs are on their way.
 *
 * Every panel needs all of B. So that the GPU has work meanwhile, the top panels go first, and are
 * multiplied with one slab of B's rows after another. */
#include "workloads/gemm/cuda_overlap.h"

#include <stdlib.h>

#include "devices/cuda/cuda.h"

enum {
    MOST_PANELS = 8,
    SLABS = 4,
    GRAIN = 256,                /* rows; whole tiles of every kernel */
    LEAST_PANEL_BYTES = 8 << 20 /* of A and C together; smaller copies are slow */
};

typedef struct copy_lane {
    cudaStream_t stream;
    cudaEvent_t handover, finished[MOST_PANELS];
} copy_lane;

typedef struct pipeline {
    be_job *job;
    gemm_overlap method;
    const copy_lane *lane;
    gemm_call whole;
    int64_t panel_rows;
} pipeline;

static void destroy_lane(void *object) {
    copy_lane *lane = object;
    for (int i = 0; i < MOST_PANELS; i++)
        if (lane->finished[i])
            cudaEventDestroy(lane->finished[i]);
    if (lane->handover)
        cudaEventDestroy(lane->handover);
    if (lane->stream)
        cudaStreamDestroy(lane->stream);
    free(lane);
}

/* The stream is made last, so a lane that has it is complete. */
static be_status open_lane(be_device *device, const copy_lane **opened, be_error *error) {
    static const char key;
    copy_lane *lane = device_attached(device, &key);
    if (!lane) {
        lane = calloc(1, sizeof *lane);
        if (!lane)
            return BE_FAIL(error, BE_NO_MEMORY, "out of memory");
        TRY(device_attach(device, (device_attachment){&key, lane, destroy_lane}, error));
    }
    for (int i = 0; i < MOST_PANELS; i++)
        if (!lane->finished[i])
            CUDA_TRY(cudaEventCreateWithFlags(&lane->finished[i], cudaEventDisableTiming));
    if (!lane->handover)
        CUDA_TRY(cudaEventCreateWithFlags(&lane->handover, cudaEventDisableTiming));
    if (!lane->stream)
        CUDA_TRY(cudaStreamCreateWithFlags(&lane->stream, cudaStreamNonBlocking));
    *opened = lane;
    return BE_OK;
}

/* What is queued on `later` from now on waits for what is on `earlier`. */
static be_status order(const copy_lane *lane, cudaStream_t earlier, cudaStream_t later,
                       be_error *error) {
    CUDA_TRY(cudaEventRecord(lane->handover, earlier));
    CUDA_TRY(cudaStreamWaitEvent(later, lane->handover, 0));
    return BE_OK;
}

/* Uploads rows of A or B, or downloads rows of C. */
static be_status copy_rows(const pipeline *line, int index, int64_t first, int64_t count,
                           be_error *error) {
    be_device *device = line->job->device;
    cudaStream_t stream = line->lane->stream;
    const be_array *array = &line->job->problem->arrays[index];
    const size_t row_bytes =
        array->bytes / (size_t)(index == GEMM_B ? line->whole.k : line->whole.m);
    const size_t offset = (size_t)first * row_bytes;
    const size_t bytes = (size_t)count * row_bytes;
    char *there = (char *)line->job->arrays[index] + offset;
    const bool up = index != GEMM_C;
    const size_t open = trace_open_copy(device, up ? "upload" : "download", bytes, stream);
    const be_status status =
        up ? cuda_upload(device, stream, there, (const char *)array->input + offset, bytes, error)
           : cuda_download(device, stream, (char *)array->output + offset, there, bytes, error);
    trace_close(device, open, stream);
    return status;
}

/* Multiplies, for some rows and values of k, what has been uploaded so far. */
static be_status multiply(const pipeline *line, int64_t top, int64_t rows, int64_t start,
                          int64_t depth, be_error *error) {
    gemm_call part = gemm_rows(&line->whole, top, rows);
    const int64_t element = (int64_t)precision_bytes(part.precision);
    part.k = depth;
    part.beta = start > 0;
    part.a = (const char *)part.a + start * element;
    part.b = (const char *)part.b + start * part.ldb * element;
    TRY(order(line->lane, line->lane->stream, line->job->stream, error));
    return line->method.multiply(line->job, &part, error);
}

static be_status start_top(const pipeline *line, int64_t rows, be_error *error) {
    const int64_t k = line->whole.k;
    const bool in_slabs = line->method.accumulates && k >= (int64_t)2 * SLABS * GRAIN;
    const int64_t slab = in_slabs ? ROUND_UP(CEIL_DIV(k, SLABS), GRAIN) : k;
    TRY(copy_rows(line, GEMM_A, 0, rows, error));
    for (int64_t start = 0; start < k; start += slab) {
        TRY(copy_rows(line, GEMM_B, start, MIN(slab, k - start), error));
        TRY(multiply(line, 0, rows, start, MIN(slab, k - start), error));
    }
    return BE_OK;
}

static be_status run_pipeline(const pipeline *line, be_error *error) {
    const copy_lane *lane = line->lane;
    const int64_t m = line->whole.m;
    const int64_t rows = line->panel_rows;
    const int64_t panels = CEIL_DIV(m, rows);
    const int64_t top_panels = line->method.accumulates ? MAX(panels / 4, 1) : 1;
    TRY(order(lane, line->job->stream, lane->stream, error));
    TRY(start_top(line, top_panels * rows, error));
    for (int64_t i = 0; i < panels; i++) {
        if (i >= top_panels) {
            TRY(copy_rows(line, GEMM_A, i * rows, MIN(rows, m - i * rows), error));
            TRY(multiply(line, i * rows, MIN(rows, m - i * rows), 0, line->whole.k, error));
        }
        CUDA_TRY(cudaEventRecord(lane->finished[i], line->job->stream));
    }
    for (int64_t i = 0; i < panels; i++) {
        CUDA_TRY(cudaStreamWaitEvent(lane->stream, lane->finished[i], 0));
        TRY(copy_rows(line, GEMM_C, i * rows, MIN(rows, m - i * rows), error));
    }
    return BE_OK;
}

be_status gemm_cuda_overlap(be_job *job, gemm_overlap method, be_error *error) {
    const be_array *arrays = job->problem->arrays;
    pipeline line = {.job = job, .method = method, .whole = gemm_call_of(job)};
    const int64_t worthwhile =
        (int64_t)((arrays[GEMM_A].bytes + arrays[GEMM_C].bytes) / LEAST_PANEL_BYTES);
    const int64_t panels = MIN(MIN(worthwhile, MOST_PANELS), line.whole.m / GRAIN);
    if (panels < 2) {
        TRY(job_upload(job, error));
        TRY(job_launch(job, error));
        return job_download(job, error);
    }
    line.panel_rows = ROUND_UP(CEIL_DIV(line.whole.m, panels), GRAIN);
    TRY(open_lane(job->device, &line.lane, error));
    const be_status status = run_pipeline(&line, error);
    if (status != BE_OK) /* no copy may outlive the job's arrays */
        cudaStreamSynchronize(line.lane->stream);
    return status;
}
