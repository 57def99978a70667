/* Timed spans on a device's own clock: phases of a run and, on request, each launch and copy. */
#ifndef DEVICES_TRACE_H
#define DEVICES_TRACE_H

#include "core/status.h"

C_BEGIN

typedef union marker {
    double seconds;
    struct CUevent_st *cuda;
    struct _cl_event *opencl;
} marker;

typedef enum span_kind { SPAN_PHASE, SPAN_LAUNCH, SPAN_COPY } span_kind;

typedef struct trace_span {
    span_kind kind;
    char name[48];
    double start, seconds; /* set by trace_finish; the first span starts at 0 */
    unsigned grid[3], block[3];
    int registers;    /* a thread's; 0 if unknown */
    double occupancy; /* the share of a multiprocessor's threads that can be resident */
    size_t bytes;
    marker marks[2];
    int mark_count;
} trace_span;

typedef enum trace_level { TRACE_OFF, TRACE_PHASES, TRACE_ALL } trace_level;

typedef struct trace {
    trace_level level;
    trace_span *spans; /* in the order in which they opened */
    size_t count, capacity;
    size_t phase; /* the open span of the variant's current phase */
    bool in_phase;
    be_status status; /* the first failure, which trace_finish reports */
    be_error error;
} trace;

/* Drops the spans so far and records from here. */
void trace_start(be_device *device, trace_level level);
/* Stops recording, waits for the device and fills in the times. */
be_status trace_finish(be_device *device, be_error *error);
void trace_free(be_device *device);

/* Each `open` returns what to give to trace_close, also when it records nothing. `stream` is the
 * CUDA stream that the work is on, or NULL for the device's own. */
size_t trace_open(be_device *device, const trace_span *described, struct CUstream_st *stream);
size_t trace_open_copy(be_device *device, const char *name, size_t bytes,
                       struct CUstream_st *stream);
/* For a call into a library, whose launches cannot be seen. */
size_t trace_open_call(be_device *device, const char *name);
void trace_close(be_device *device, size_t open, struct CUstream_st *stream);

/* A phase that may hold others. It is an NVTX range too, recorded or not. */
size_t trace_enter(be_device *device, const char *name);
void trace_leave(be_device *device, size_t open);

/* Ends the variant's current phase and, unless `name` is NULL, starts the next. */
void trace_phase(be_device *device, const char *name);

C_END

#endif
