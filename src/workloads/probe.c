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
    be_error too_large;
    int width = 256;
    while (width > 1 &&
           device_check_block(&job->device->info, (be_block){width, 1}, &too_large) != BE_OK)
        width /= 2;
    return width;
}
