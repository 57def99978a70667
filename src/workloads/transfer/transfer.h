/* The transfer probe: bytes between the host and a device, by each route. */
#ifndef WORKLOADS_TRANSFER_TRANSFER_H
#define WORKLOADS_TRANSFER_TRANSFER_H

#include "devices/link.h"
#include "workloads/probe.h"

typedef enum transfer_route { ROUTE_PAGEABLE, ROUTE_PINNED, ROUTE_STAGED } transfer_route;

typedef struct transfer_state {
    transfer_route route;
    device_copy copies[2];   /* by direction; one that is not measured has no bytes */
    pinned_memory pinned[2]; /* their host sides, on ROUTE_PINNED */
    pinned_memory window;    /* through which the device's side is written and read, untimed */
    size_t window_bytes;
} transfer_state;

/* Fills the sources and poisons the targets. */
be_status transfer_fill(const be_job *job, be_error *error);

be_status transfer_check(const be_job *job, be_check *check, be_error *error);

#endif
