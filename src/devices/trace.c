#include "devices/trace.h"

#include <stdlib.h>

#include "core/memory.h"
#include "core/text.h"
#include "devices/device.h"

#if HAVE_NVTX
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name) ((void)(name))
#define nvtxRangePop() ((void)0)
#endif

#define NOT_RECORDED SIZE_MAX

static void drop_marks(be_device *device) {
    for (size_t i = 0; i < device->trace.count; i++)
        for (trace_span *s = &device->trace.spans[i]; s->mark_count > 0;)
            device->ops->unmark(device, s->marks[--s->mark_count]);
}

void trace_start(be_device *device, trace_level level) {
    drop_marks(device);
    device->trace.count = 0;
    device->trace.level = level;
    device->trace.status = BE_OK;
}

static be_status resolve_times(be_device *device, be_error *error) {
    const trace *t = &device->trace;
    TRY(device_wait(device, error));
    if (t->status != BE_OK)
        return BE_FAIL(error, t->status, "%s", t->error.message);
    for (size_t i = 0; i < t->count; i++) {
        trace_span *s = &t->spans[i];
        TRY(device->ops->elapsed(device, t->spans[0].marks[0], s->marks[0], &s->start, error));
        if (s->mark_count == 2)
            TRY(device->ops->elapsed(device, s->marks[0], s->marks[1], &s->seconds, error));
    }
    return BE_OK;
}

be_status trace_finish(be_device *device, be_error *error) {
    device->trace.level = TRACE_OFF;
    const be_status status = resolve_times(device, error);
    drop_marks(device);
    return status;
}

void trace_free(be_device *device) {
    drop_marks(device);
    free(device->trace.spans);
}

static void add_mark(be_device *device, trace_span *s, struct CUstream_st *stream) {
    trace *t = &device->trace;
    if (t->status == BE_OK)
        t->status = device->ops->mark(device, stream, &s->marks[s->mark_count], &t->error);
    s->mark_count += t->status == BE_OK;
}

size_t trace_open(be_device *device, const trace_span *described, struct CUstream_st *stream) {
    trace *t = &device->trace;
    if (t->level < (described->kind == SPAN_PHASE ? TRACE_PHASES : TRACE_ALL))
        return NOT_RECORDED;
    trace_span *grown = memory_grow(t->spans, &t->capacity, t->count + 1, sizeof *grown);
    if (!grown) {
        t->status = BE_FAIL(&t->error, BE_NO_MEMORY, "out of memory for the trace");
        return NOT_RECORDED;
    }
    t->spans = grown;
    grown[t->count] = *described;
    add_mark(device, &grown[t->count], stream);
    return t->count++;
}

static size_t open_named(be_device *device, span_kind kind, const char *name, size_t bytes,
                         struct CUstream_st *stream) {
    if (device->trace.level == TRACE_OFF)
        return NOT_RECORDED;
    trace_span described = {.kind = kind, .bytes = bytes};
    TEXT_SET(described.name, "%s", name);
    return trace_open(device, &described, stream);
}

size_t trace_open_copy(be_device *device, const char *name, size_t bytes,
                       struct CUstream_st *stream) {
    return open_named(device, SPAN_COPY, name, bytes, stream);
}

size_t trace_open_call(be_device *device, const char *name) {
    return open_named(device, SPAN_LAUNCH, name, 0, NULL);
}

void trace_close(be_device *device, size_t open, struct CUstream_st *stream) {
    if (open != NOT_RECORDED)
        add_mark(device, &device->trace.spans[open], stream);
}

size_t trace_enter(be_device *device, const char *name) {
    nvtxRangePushA(name);
    return open_named(device, SPAN_PHASE, name, 0, NULL);
}

void trace_leave(be_device *device, size_t open) {
    trace_close(device, open, NULL);
    nvtxRangePop();
}

void trace_phase(be_device *device, const char *name) {
    trace *t = &device->trace;
    if (t->in_phase)
        trace_leave(device, t->phase);
    t->in_phase = name != NULL;
    if (name)
        t->phase = trace_enter(device, name);
}
