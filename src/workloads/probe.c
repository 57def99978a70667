#include "workloads/probe.h"

#include "devices/cpu/isa.h"

be_status probe_generate(const be_request *request, be_problem *problem, be_error *error) {
    (void)request, (void)problem, (void)error;
    return BE_OK;
}

int probe_vector_bytes(const be_job *job, int otherwise) {
    if (job->device->info.kind != DEVICE_CPU)
        return otherwise;
    return isa_best() == ISA_AVX512 ? 64 : isa_best() == ISA_AVX2 ? 32 : 16;
}

int probe_group_width(const be_job *job) {
    return device_fit_width(&job->device->info, 256);
}
