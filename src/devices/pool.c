/* A device's buffers, kept between uses. */
#include "core/memory.h"
#include "devices/device.h"

/* The smallest idle buffer that holds `bytes` without wasting more than half of itself. */
static device_buffer *best_fit(const be_device *device, size_t bytes) {
    device_buffer *best = NULL;
    for (size_t i = 0; i < device->buffer_count; i++) {
        device_buffer *buffer = &device->buffers[i];
        if (!buffer->owner && buffer->bytes >= bytes && buffer->bytes / 2 <= bytes &&
            (!best || buffer->bytes < best->bytes))
            best = buffer;
    }
    return best;
}

static bool pool_is_crowded(const be_device *device) {
    enum { MOST_IDLE_BUFFERS = 32, MEMORY_SHARE = 8 };
    size_t count = 0;
    size_t bytes = 0;
    for (size_t i = 0; i < device->buffer_count; i++)
        if (!device->buffers[i].owner) {
            count++;
            bytes += device->buffers[i].bytes;
        }
    return count > MOST_IDLE_BUFFERS || bytes > (size_t)device->info.memory_bytes / MEMORY_SHARE;
}

/* A driver that takes the host's memory would rather swap, or have us killed, than refuse. */
static be_status allocate_new(be_device *device, size_t bytes, void **memory, be_error *error) {
    if (device->info.shares_host_memory)
        TRY(memory_require(bytes, "an array", error));
    return device->ops->allocate(device, bytes, memory, error);
}

be_status device_allocate(be_device *device, size_t bytes, const void *owner, void **memory,
                          be_error *error) {
    bytes = MAX(bytes, 256);
    device_buffer *idle = best_fit(device, bytes);
    if (idle) {
        idle->owner = owner;
        *memory = idle->memory;
        return BE_OK;
    }
    if (pool_is_crowded(device))
        device_trim(device);
    device_buffer *grown = memory_grow(device->buffers, &device->buffer_capacity,
                                       device->buffer_count + 1, sizeof *grown);
    if (!grown)
        return BE_FAIL(error, BE_NO_MEMORY, "out of memory");
    device->buffers = grown;
    be_status status = allocate_new(device, bytes, memory, error);
    if (status == BE_NO_MEMORY) {
        device_trim(device);
        status = allocate_new(device, bytes, memory, error);
    }
    if (status == BE_OK)
        grown[device->buffer_count++] = (device_buffer){*memory, bytes, owner};
    return status;
}

void device_release_owned(be_device *device, const void *owner) {
    for (size_t i = 0; i < device->buffer_count; i++)
        if (device->buffers[i].owner == owner)
            device->buffers[i].owner = NULL;
}

void device_trim(be_device *device) {
    size_t kept = 0;
    for (size_t i = 0; i < device->buffer_count; i++)
        if (device->buffers[i].owner)
            device->buffers[kept++] = device->buffers[i];
        else
            device->ops->release(device, device->buffers[i].memory);
    device->buffer_count = kept;
}
