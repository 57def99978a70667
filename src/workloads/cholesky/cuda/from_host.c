/* Only the triangle crosses the link. The CPU writes the zeros while the GPU works. */
#include "linalg/cholesky/cuda/steps.h"
#include "workloads/cholesky/variants.h"

static twin twin_of(const cholesky_call *call, void *on_host) {
    twin l = {cholesky_lower(call), cholesky_lower(call)};
    l.host.memory = on_host;
    return l;
}

/* Only `tuned` tells when columns are final, and so lets their download start early. */
static be_status launch(be_job *job, host_call *on, result_parts *parts, be_error *error) {
    const cholesky_call call = cholesky_call_of(job);
    if (job->variant != &cholesky_cuda_tuned) {
        *parts = (result_parts){1, call.matrix.rows, call.matrix.rows};
        TRY(job_launch_as_kernel(job, error));
        return host_call_mark(on, 0, error);
    }
    *parts = cholesky_cuda_parts(&call);
    on->context.workspace = job->state;
    job_phase(job, "kernel");
    TRY(cholesky_cuda_run_in_parts(&on->context, &call, *parts, error));
    job_phase(job, NULL);
    return BE_OK;
}

static be_status factorise(be_job *job, host_call *on, be_error *error) {
    const be_array *arrays = job->problem->arrays;
    const cholesky_call call = cholesky_call_of(job);
    TRY(twin_upload(on, twin_of(&call, arrays[CHOLESKY_MATRIX].input), LOWER_TRIANGLE, error));
    result_parts parts = {0};
    be_status launched = BE_OK;
#pragma omp parallel num_threads(cholesky_output_threads(job))
    {
#pragma omp master
        launched = launch(job, on, &parts, error);
        cholesky_start_output(job, false);
    }
    TRY(launched);
    TRY(cholesky_cuda_download(on, twin_of(&call, arrays[CHOLESKY_MATRIX].output), parts, error));
    return device_download(job->device, arrays[CHOLESKY_INFO].output, call.info, 0,
                           sizeof *call.info, error);
}

be_status cholesky_cuda_run_from_host(be_job *job, be_error *error) {
    host_call on;
    be_status status = host_call_begin(&on, job->device, job->problem->precision, error);
    if (status == BE_OK)
        status = factorise(job, &on, error);
    return host_call_end(&on, status);
}
