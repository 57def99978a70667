/* Blocked LU with look-ahead. Nearly all the arithmetic becomes matrix products. What is left runs
 * beside them, on streams whose blocks start first: the chain of panels, which waits on latency,
 * and the row exchanges, which wait on memory.
 *
 *   ahead:   update panel k + 1 | factorise panel k + 1
 *   aside:   exchange and solve near columns, for k | the same in the far ones | exchange left
 *   behind:  far product, for k - 1                 | near product, for k
 *
 * A product is the faster the deeper it is, so panels are wide while much of the matrix is left.
 * With narrow ones, and in f32, the chain sets the pace. All columns are then near, and wait for
 * the next panel's update, so that its factorisation finds free multiprocessors. */
#include "linalg/cuda/panel_width.h"
#include "linalg/lu/cuda/lane.h"

typedef enum lane_name { AHEAD, ASIDE, BEHIND, LANES } lane_name;

/* By precision. */
static const attachment_type limits_type = {.bytes = PRECISION_COUNT * sizeof(lu_panel_limits)};

static index_range panel_from(const lu_call *call, int64_t first) {
    static const int64_t least_left[PRECISION_COUNT][3] = {
        [BE_F32] = {3584, 4608, 6144}, [BE_F64] = {4096, 6144, 12288}};
    _Static_assert(LU_PANEL_WIDTH << 3 <= LU_MOST_EXCHANGES, "the widest panel");
    return tapered_panel((index_range){first, lu_steps(call)}, LU_PANEL_WIDTH,
                         least_left[call->precision], COUNT_OF(least_left[0]));
}

/* Where each lane's part of the workspace starts, with its exchanges, and then the mailbox. */
static be_status lay_out(be_device *device, const lu_call *call, size_t places[LANES + 1],
                         be_error *error) {
    const index_range panel = panel_from(call, 0);
    const index_range right = {panel.end, call->matrix.columns};
    places[0] = 0;
    for (lane_name name = AHEAD; name < LANES; name++) {
        size_t bytes = 0;
        TRY(lu_lane_bytes(device, call, panel, name == AHEAD ? panel_from(call, panel.end) : right,
                          name != ASIDE, &bytes, error));
        places[name + 1] = places[name] + LU_EXCHANGE_BYTES + bytes;
    }
    return BE_OK;
}

static be_status prepare(be_device *device, const lu_call *call, size_t *workspace_bytes,
                         be_error *error) {
    TRY(lu_require_by_columns(call, error));
    TRY(side_streams_of(device, &(const side_streams *){NULL}, error));
    TRY(device_attach(device, &limits_type, error));
    lu_panel_limits *limits =
        (lu_panel_limits *)device_attached(device, &limits_type) + call->precision;
    if (limits->mailbox_bytes == 0) {
        lu_panel_limits found;
        TRY(lu_cuda_panel_limits(device, call->precision, &found, error));
        *limits = found;
    }
    size_t places[LANES + 1];
    TRY(lay_out(device, call, places, error));
    *workspace_bytes = places[LANES] + limits->mailbox_bytes;
    return BE_OK;
}

typedef struct schedule {
    const lu_call *call;
    const side_streams *streams;
    lu_panel_limits limits;
    result_parts rows;
    lu_lane lanes[LANES];
    int64_t settled; /* the columns before this one have had no exchange from that step on */
    int64_t far;     /* the first of the far columns */
} schedule;

static be_status wait_for(const schedule *s, lane_name waiter, lane_name other, be_error *error) {
    return stream_wait_for(s->streams, s->lanes[waiter].products.stream,
                           s->lanes[other].products.stream, error);
}

/* The exchanges of settled columns are saved up, but not near the end, where nothing is left to
 * hide them. Top rows are final once those are made. */
static be_status exchange_left(schedule *s, lane_name name, index_range panel, be_error *error) {
    const lu_lane *on = &s->lanes[name];
    const index_range saved = {s->settled, panel.end};
    TRY(lu_lane_finish_rows(on, panel, (index_range){saved.first, panel.first}, error));
    if (saved.end - saved.first < LU_MOST_EXCHANGES &&
        lu_steps(s->call) - saved.end >= LU_MOST_EXCHANGES)
        return BE_OK;
    TRY(lu_lane_finish_rows(on, saved, (index_range){0, saved.first}, error));
    s->settled = saved.end;
    return result_parts_mark(s->rows, saved, s->streams, on->products.stream, error);
}

/* The border stays put for several panels, since columns that become near must wait for the far
 * product. */
static int64_t far_columns(const schedule *s, index_range panel, index_range next) {
    const int64_t n = s->call->matrix.columns;
    const int64_t rest = n - next.end;
    if (panel.end - panel.first <= LU_PANEL_WIDTH || s->call->precision == BE_F32)
        return n;
    const bool stays = s->far < n && s->far - next.end >= rest / 4;
    return stays ? s->far : next.end + rest * 3 / 5 / LU_PANEL_WIDTH * LU_PANEL_WIDTH;
}

/* Queues the far product and the left exchanges of the last panel. Ahead and aside wait for that
 * product only if the border has moved. */
static be_status finish_last(schedule *s, index_range last, int64_t far, be_error *error) {
    const index_range owed = {s->far, s->call->matrix.columns};
    const bool moves = far != s->far;
    s->far = far;
    if (!moves)
        TRY(wait_for(s, AHEAD, BEHIND, error));
    TRY(wait_for(s, BEHIND, ASIDE, error));
    TRY(exchange_left(s, ASIDE, last, error));
    if (!moves)
        TRY(wait_for(s, ASIDE, BEHIND, error));
    TRY(lu_lane_subtract(&s->lanes[BEHIND], last, owed, error));
    s->lanes[ASIDE].beside_product = !moves && owed.first < owed.end;
    return moves ? wait_for(s, AHEAD, BEHIND, error) : BE_OK;
}

/* All but what finish_last does for `panel`, and the factorisation of `next`. */
static be_status apply(schedule *s, index_range panel, index_range next, be_error *error) {
    const index_range near = {next.end, s->far}, far = {s->far, s->call->matrix.columns};
    const bool has_far = far.first < far.end;
    if (has_far)
        TRY(wait_for(s, ASIDE, AHEAD, error));
    TRY(lu_lane_finish_rows(&s->lanes[AHEAD], panel, next, error));
    if (has_far) /* and aside waits for behind below, before it calls those rows final */
        TRY(wait_for(s, BEHIND, AHEAD, error));
    TRY(lu_lane_subtract(&s->lanes[AHEAD], panel, next, error));
    if (!has_far)
        TRY(wait_for(s, ASIDE, AHEAD, error));
    TRY(lu_lane_factorise(&s->lanes[AHEAD], next, &s->limits, error));

    TRY(lu_lane_finish_rows(&s->lanes[ASIDE], panel, near, error));
    TRY(wait_for(s, BEHIND, ASIDE, error));
    if (has_far)
        TRY(wait_for(s, ASIDE, BEHIND, error));
    TRY(lu_lane_subtract(&s->lanes[BEHIND], panel, near, error));
    s->lanes[ASIDE].beside_product = has_far;
    return lu_lane_finish_rows(&s->lanes[ASIDE], panel, far, error);
}

static be_status set_up_lanes(schedule *s, const linalg_context *context, be_error *error) {
    char *workspace = context->workspace;
    size_t places[LANES + 1];
    TRY(lay_out(context->device, s->call, places, error));
    s->limits.mailbox = workspace + places[LANES];
    const bool looks_ahead = lu_steps(s->call) > (int64_t)2 * LU_PANEL_WIDTH;
    const bool is_wide = panel_from(s->call, 0).end > LU_PANEL_WIDTH;
    const cudaStream_t streams[LANES] = {
        [AHEAD] = looks_ahead ? s->streams->urgent : context->stream,
        [ASIDE] = is_wide && s->call->precision == BE_F64 ? s->streams->pressing : context->stream,
        [BEHIND] = context->stream};
    for (lane_name name = AHEAD; name < LANES; name++) {
        const size_t products = places[name] + LU_EXCHANGE_BYTES;
        s->lanes[name] =
            (lu_lane){s->call,
                      {context->device, streams[name], .workspace = workspace + places[name]},
                      {context->device, streams[name],
                       .workspace = products < places[name + 1] ? workspace + products : NULL},
                      false};
    }
    return BE_OK;
}

static be_status factorise(schedule *s, const linalg_context *context, be_error *error) {
    const index_range beyond = {lu_steps(s->call), s->call->matrix.columns};
    TRY(set_up_lanes(s, context, error));
    index_range last = {0, 0};
    index_range panel = panel_from(s->call, 0);
    TRY(lu_lane_factorise(&s->lanes[BEHIND], panel, &s->limits, error));
    while (panel.end < beyond.first) {
        const index_range next = panel_from(s->call, panel.end);
        TRY(finish_last(s, last, far_columns(s, panel, next), error));
        TRY(apply(s, panel, next, error));
        last = panel;
        panel = next;
    }
    /* The last panels are narrow, and so leave no far product. */
    TRY(wait_for(s, BEHIND, ASIDE, error));
    TRY(exchange_left(s, BEHIND, last, error));
    TRY(wait_for(s, BEHIND, AHEAD, error));
    TRY(lu_lane_finish_rows(&s->lanes[BEHIND], panel, beyond, error));
    return exchange_left(s, BEHIND, panel, error);
}

be_status lu_cuda_run_within(const linalg_context *context, const lu_call *call, result_parts rows,
                             const lu_panel_limits *limits, be_error *error) {
    schedule s = {call, .limits = *limits, .rows = rows, .far = call->matrix.columns};
    if (lu_steps(call) == 0)
        return BE_OK;
    TRY(side_streams_of(context->device, &s.streams, error));
    return side_streams_end(s.streams, factorise(&s, context, error));
}

be_status lu_cuda_run_in_parts(const linalg_context *context, const lu_call *call,
                               result_parts rows, be_error *error) {
    const lu_panel_limits *kept = device_attached(context->device, &limits_type);
    return lu_cuda_run_within(context, call, rows, &kept[call->precision], error);
}

static be_status run(const linalg_context *context, const lu_call *call, be_error *error) {
    return lu_cuda_run_in_parts(context, call, (result_parts){0}, error);
}

const lu_kernel lu_cuda_kernel = {prepare, run};
