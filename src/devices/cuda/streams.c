#include "devices/cuda/streams.h"

static be_status create(be_device *device, void *object, be_error *error) {
    (void)device;
    side_streams *streams = object;
    int least = 0;
    int greatest = 0;
    CUDA_TRY(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    CUDA_TRY(cudaStreamCreateWithPriority(&streams->urgent, cudaStreamNonBlocking, greatest));
    CUDA_TRY(cudaStreamCreateWithPriority(&streams->pressing, cudaStreamNonBlocking,
                                          MIN(greatest + 1, least)));
    CUDA_TRY(cudaStreamCreateWithFlags(&streams->copies, cudaStreamNonBlocking));
    CUDA_TRY(cudaEventCreateWithFlags(&streams->handover, cudaEventDisableTiming));
    for (int i = 0; i < MOST_MILESTONES; i++)
        CUDA_TRY(cudaEventCreateWithFlags(&streams->milestones[i], cudaEventDisableTiming));
    return BE_OK;
}

static void destroy(void *object) {
    const side_streams *streams = object;
    for (int i = 0; i < MOST_MILESTONES; i++)
        if (streams->milestones[i])
            cudaEventDestroy(streams->milestones[i]);
    if (streams->handover)
        cudaEventDestroy(streams->handover);
    if (streams->copies)
        cudaStreamDestroy(streams->copies);
    if (streams->pressing)
        cudaStreamDestroy(streams->pressing);
    if (streams->urgent)
        cudaStreamDestroy(streams->urgent);
}

be_status side_streams_of(be_device *device, const side_streams **streams, be_error *error) {
    static const attachment_type type = {sizeof(side_streams), create, destroy};
    TRY(device_attach(device, &type, error));
    *streams = device_attached(device, &type);
    return BE_OK;
}

be_status stream_wait_for(const side_streams *streams, cudaStream_t waiter, cudaStream_t other,
                          be_error *error) {
    if (waiter == other)
        return BE_OK;
    CUDA_TRY(cudaEventRecord(streams->handover, other));
    CUDA_TRY(cudaStreamWaitEvent(waiter, streams->handover, 0));
    return BE_OK;
}

be_status side_streams_end(const side_streams *streams, be_status status) {
    if (status != BE_OK) {
        cudaStreamSynchronize(streams->urgent);
        cudaStreamSynchronize(streams->pressing);
        cudaStreamSynchronize(streams->copies);
    }
    return status;
}
