/* The ranks, as a grid of rows and columns, and the hosts that they run on. Every function here
 * is collective: all ranks call it. MPI's own errors end the job, as they do by default. */
#ifndef MPI_GRID_H
#define MPI_GRID_H

#include <mpi.h>

#include "core/status.h"

/* One direction of the grid: how many ranks lie along it, and which of them this is. */
typedef struct grid_axis {
    int count, place;
} grid_axis;

typedef struct grid {
    int rank, ranks;
    int context; /* of BLACS */
    grid_axis rows, columns;
    MPI_Comm host; /* the ranks that share this one's memory */
    int hosts;
    int host_cores, cores; /* that the ranks may use: on this host, and on all */
} grid;

/* As square as the number of ranks allows. Pins the ranks, unless their launcher has. */
grid grid_open(void);
void grid_close(grid *g);

/* Gives every rank the status and message of the first one that failed. */
be_status grid_agree(be_status status, be_error *error);

/* BE_NO_MEMORY unless each host has room for the bytes of all its ranks. */
be_status grid_require_memory(const grid *g, size_t bytes, be_error *error);

#endif
