/* Chooses who holds a panel: one block, one cluster, or blocks all over the device. */
#include "devices/cuda/launch.cuh"
#include "linalg/lu/cuda/panel.cuh"

/* The cluster's pivot search needs st.async, which came with CUDA 12.1. */
#define HAVE_REMOTE_STORES (CUDART_VERSION >= 12010)

template <typename real, int ROWS>
static __global__ void __launch_bounds__(most_panel_threads, 1)
    lu_panel_block(lu_args call, int first, int width, void *mailbox) {
    factorise_panel<real, one_block<real>, ROWS>(call, first, width, mailbox);
}

template <typename real, int ROWS>
static __global__ void __launch_bounds__(most_panel_threads, 1)
    lu_panel_cluster(lu_args call, int first, int width, void *mailbox) {
#if __CUDA_ARCH__ >= 900 && HAVE_REMOTE_STORES
    factorise_panel<real, one_cluster<real>, ROWS>(call, first, width, mailbox);
#endif
}

template <typename real, int ROWS>
static __global__ void __launch_bounds__(most_panel_threads, 1)
    lu_panel_grid(lu_args call, int first, int width, void *mailbox) {
    factorise_panel<real, whole_grid<real>, ROWS>(call, first, width, mailbox);
}

template <typename real> static size_t shared_bytes(const lu_panel_limits &limits) {
    return pivot_rows<real>::place_of_u(limits.width) * sizeof(real);
}

template <typename real>
static be_status find_limits(const be_device *device, lu_panel_limits *limits, be_error *error) {
    const int capability = cuda_capability(device);
    int cooperative = 0;
    CUDA_TRY(cudaDeviceGetAttribute(&cooperative, cudaDevAttrCooperativeLaunch, device->index));
    *limits = {.width = sizeof(real) == 4 || capability >= 80 ? LU_PANEL_WIDTH : LU_PANEL_WIDTH / 2,
               .grid_blocks = cooperative && capability >= 60 ? device->info.units : 0};
    limits->mailbox_bytes = whole_grid<real>::mailbox_bytes(device->info.units);
    if (capability < 90 || !HAVE_REMOTE_STORES)
        return BE_OK;
    const auto kernel = lu_panel_cluster<real, 2>;
    const cudaLaunchConfig_t config = {most_cluster_blocks, most_panel_threads,
                                       shared_bytes<real>(*limits)};
    CUDA_TRY(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  static_cast<int>(config.dynamicSmemBytes)));
    CUDA_TRY(cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    CUDA_TRY(cudaOccupancyMaxPotentialClusterSize(&limits->cluster_blocks, kernel, &config));
    limits->cluster_blocks = MIN(limits->cluster_blocks, most_cluster_blocks);
    return BE_OK;
}

be_status lu_cuda_panel_limits(const be_device *device, be_precision precision,
                               lu_panel_limits *limits, be_error *error) {
    return precision == BE_F32 ? find_limits<float>(device, limits, error)
                               : find_limits<double>(device, limits, error);
}

/* Spreads the threads over `blocks` blocks at most, of `least` or more. */
static void spread(int64_t threads, int64_t blocks, int64_t least, cuda_shape *shape) {
    shape->block =
        static_cast<unsigned>(ROUND_UP(MAX(least, CEIL_DIV(threads, blocks)), warp_lanes));
    shape->grid = static_cast<unsigned>(CEIL_DIV(threads, shape->block.x));
}

/* More blocks share the updates within the panel, but take longer to agree on each pivot. */
template <typename real>
static be_status factorise(const lu_panel &panel, cudaStream_t stream,
                           const lu_panel_limits &limits, be_error *error) {
    const int64_t rows = panel.call.n - panel.first, pairs = CEIL_DIV(rows, 2);
    const int64_t fewest_blocks = CEIL_DIV(rows, most_block_rows);
    cuda_shape shape = {
        .name = "lu_panel", .shared_bytes = shared_bytes<real>(limits), .stream = stream};
    auto kernel = lu_panel_block<real, 1>;
    if (rows <= most_panel_threads) {
        spread(rows, 1, LU_PANEL_WIDTH, &shape);
    } else if (fewest_blocks == 1 && limits.cluster_blocks <= 1) {
        kernel = lu_panel_block<real, 2>;
        spread(pairs, 1, LU_PANEL_WIDTH, &shape);
    } else if (fewest_blocks <= limits.cluster_blocks) {
        const bool paired = rows > limits.cluster_blocks * most_panel_threads;
        const int64_t threads = paired ? pairs : rows;
        kernel = paired ? lu_panel_cluster<real, 2> : lu_panel_cluster<real, 1>;
        spread(threads, limits.cluster_blocks, LU_PANEL_WIDTH, &shape);
        shape.cluster = shape.grid.x;
    } else if (fewest_blocks <= limits.grid_blocks) {
        kernel = lu_panel_grid<real, 2>;
        /* A lane reads one block's key. Half of the device is left for the update, if it can be. */
        spread(pairs, MAX(fewest_blocks, MIN(limits.grid_blocks / 2, warp_lanes)), LU_PANEL_WIDTH,
               &shape);
        shape.cooperative = true;
        CUDA_TRY(cudaMemsetAsync(limits.mailbox, 0, limits.mailbox_bytes, stream));
    } else {
        return lu_cuda_eliminate(&panel, stream, {}, error);
    }
    shape.starts_early = !shape.cooperative;
    return cuda_launch(panel.device, shape, error, kernel, panel.call,
                       static_cast<int>(panel.first), static_cast<int>(panel.width),
                       limits.mailbox);
}

be_status lu_cuda_factorise(const lu_panel *panel, cudaStream_t stream,
                            const lu_panel_limits *limits, be_error *error) {
    return panel->call.precision == BE_F32 ? factorise<float>(*panel, stream, *limits, error)
                                           : factorise<double>(*panel, stream, *limits, error);
}
