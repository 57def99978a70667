#include "mpi/grid.h"

#include <sched.h>

#include "core/memory.h"
#include "devices/cpu/topology.h"
#include "mpi/scalapack.h"

/* Returns the host's cores. Ranks that all have the same CPUs were not bound, so each takes one
 * of them; a refusal only adds noise. */
static int share_cores(MPI_Comm host, int place) {
    const cpu_topology *topology = cpu_topology_get();
    cpu_set_t any;
    CPU_ZERO(&any);
    for (int i = 0; i < topology->allowed; i++)
        CPU_SET((size_t)topology->order[i], &any);
    cpu_set_t all = any;
    MPI_Allreduce(MPI_IN_PLACE, &any, sizeof any, MPI_BYTE, MPI_BOR, host);
    MPI_Allreduce(MPI_IN_PLACE, &all, sizeof all, MPI_BYTE, MPI_BAND, host);
    if (!CPU_EQUAL(&any, &all))
        return CPU_COUNT(&any);
    cpu_set_t own;
    CPU_ZERO(&own);
    CPU_SET((size_t)topology->order[place % topology->allowed], &own);
    sched_setaffinity(0, sizeof own, &own);
    return topology->info.usable_cores;
}

grid grid_open(void) {
    grid g = {0};
    MPI_Comm_rank(MPI_COMM_WORLD, &g.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &g.ranks);
    /* The search for a pivot goes down a column, so the grid is wide rather than tall. */
    int rows = 1;
    for (int tried = 2; tried * tried <= g.ranks; tried++)
        if (g.ranks % tried == 0)
            rows = tried;
    Cblacs_get(-1, 0, &g.context);
    Cblacs_gridinit(&g.context, "Row", rows, g.ranks / rows);
    Cblacs_gridinfo(g.context, &g.rows.count, &g.columns.count, &g.rows.place, &g.columns.place);

    int place = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, g.rank, MPI_INFO_NULL, &g.host);
    MPI_Comm_rank(g.host, &place);
    g.host_cores = share_cores(g.host, place);
    g.hosts = place == 0;
    g.cores = place == 0 ? g.host_cores : 0;
    MPI_Allreduce(MPI_IN_PLACE, &g.hosts, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &g.cores, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    return g;
}

void grid_close(grid *g) {
    MPI_Comm_free(&g->host);
    Cblacs_gridexit(g->context);
}

be_status grid_agree(be_status status, be_error *error) {
    int first = 0;
    int ranks = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &first);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    first = status == BE_OK ? ranks : first;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (first == ranks)
        return status;
    int agreed = (int)status;
    MPI_Bcast(&agreed, 1, MPI_INT, first, MPI_COMM_WORLD);
    MPI_Bcast(error->message, sizeof error->message, MPI_CHAR, first, MPI_COMM_WORLD);
    return (be_status)agreed;
}

be_status grid_require_memory(const grid *g, size_t bytes, be_error *error) {
    uint64_t on_host = bytes;
    MPI_Allreduce(MPI_IN_PLACE, &on_host, 1, MPI_UINT64_T, MPI_SUM, g->host);
    return grid_agree(memory_require(on_host, "one host's share of the matrices", error), error);
}
