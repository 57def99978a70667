#include "dispatch/predictions.h"

#include <math.h>

#include "core/names.h"
#include "devices/cpu/topology.h"
#include "devices/nvidia.h"
#include "workloads/list.h"

static const double CONTEXT_SECONDS = 0.5;
/* Assumed, over a card's f64 units. It errs on the side of the CPU. */
static const double EMULATION_GAIN = 3;

/* The driver's list is read once, and not for a call that no card could win. */
static bool has_large_card(const speed_table *table, double flops) {
    static _Atomic enum { NOT_READ, SMALL, LARGE } listed;
    if (listed == NOT_READ && flops > 1e7)
        listed = nvidia_lists_large_cards("") ? LARGE : SMALL;
    return table->card_is_large || listed == LARGE;
}

static assumed_speeds card_speeds(const speed_table *table, double flops) {
    assumed_speeds speeds =
        has_large_card(table, flops) ? cost_assume_large_gpu() : cost_assume_gpu(table->precision);
    speeds.flops = fmin(speeds.flops, table->card_flops);
    return speeds;
}

static call_cost assumed_cost(const speed_table *table, const dispatch_key *key, bool on_cpu) {
    const int cores = cpu_topology_get()->info.usable_cores;
    return cost_from_speeds(on_cpu ? cost_assume_cpu(table->precision, cores)
                                   : card_speeds(table, key->flops),
                            key->flops, key->bytes);
}

/* Far beyond a curve of small sizes, scaling its fixed costs says less than assumed speeds do. */
static prediction predict(const speed_table *table, const speed_curve *c, const dispatch_key *key) {
    const double far = 100;
    const bool on_cpu = backend_on_host(c->backend);
    call_cost cost = cost_predict(&c->costs, on_cpu, fmax(key->work, 1), fmax(key->bytes, 1));
    const call_cost assumed = assumed_cost(table, key, on_cpu);
    if (key->flops > 0 && key->work > far * c->costs.points[c->costs.count - 1].work &&
        assumed.total < cost.total)
        cost = assumed;
    return (prediction){c->backend, c->index, c->variant, c->gpu, c->context, c->first_use, cost};
}

bool predictions_limit_card(speed_table *table, const device_info *card) {
    const double share_of_peak = 0.7;
    const int lanes = table->precision == BE_F32 ? card->fma_lanes_f32 : card->fma_lanes_f64;
    const bool emulates = table->precision == BE_F64 && nvidia_emulates_f64(card);
    const double flops =
        share_of_peak * 2 * lanes * card->units * card->clock_hz * (emulates ? EMULATION_GAIN : 1);
    const bool large = nvidia_is_large_card(card->name);
    const bool news = (emulates && !table->card_emulates) || (large && !table->card_is_large);
    table->card_is_large |= large;
    table->card_emulates |= emulates;
    const bool slower = flops > 0 && flops < card_speeds(table, 0).flops;
    if (slower)
        table->card_flops = flops;
    return slower || news;
}

static bool cuda_was_measured(const speed_table *table) {
    for (int i = 0; i < table->count; i++)
        if (table->curves[i].backend == BE_CUDA)
            return true;
    return false;
}

/* Whether the table has any curve on that side. */
static bool add_measured(const speed_table *table, const dispatch_key *key, bool on_cpu,
                         predictions *all) {
    const int before = all->count;
    for (const speed_curve *c = table->curves; c < table->curves + table->count; c++)
        if (c->costs.count > 0 && backend_on_host(c->backend) == on_cpu)
            all->items[all->count++] = predict(table, c, key);
    return all->count > before;
}

/* The CPU's times are for all cores, and for inputs that are already in its memory. */
static void adjust_cpu(call_cost *cost, const dispatch_key *key, int threads) {
    const int cores = cpu_topology_get()->info.usable_cores;
    const double slower = threads > 0 && threads < cores ? (double)cores / threads : 1;
    cost->total *= slower;
    cost->resident *= slower;
    if (key->bytes_on_gpu > 0)
        cost->resident +=
            cost_from_speeds(cost_assume_gpu(key->precision), 0, key->bytes_on_gpu).total;
}

predictions predictions_for(const speed_table *table, const dispatch_key *key, int threads) {
    predictions all = {0};
    all.measured = add_measured(table, key, true, &all);
    if (!all.measured)
        all.items[all.count++] =
            (prediction){BE_OPENMP, 0, workload_variant(key->workload, BE_OPENMP, "tuned"),
                         .at = assumed_cost(table, key, true)};
    for (int i = 0; i < all.count; i++)
        adjust_cpu(&all.items[i].at, key, threads);
    /* Assumed speeds cover only arithmetic. Other work is bound by memory, where the copies alone
     * cost more than the CPU takes. */
    const bool arithmetic = key->flops > 0;
    const be_variant *emulated =
        table->card_emulates ? workload_variant(key->workload, BE_CUDA, "emulated") : NULL;
    const be_variant *tuned =
        emulated ? emulated : workload_variant(key->workload, BE_CUDA, "tuned");
    if ((all.measured || arithmetic) && !add_measured(table, key, false, &all) && tuned &&
        arithmetic && !cuda_was_measured(table))
        all.items[all.count++] = (prediction){
            BE_CUDA, 0, tuned, NULL, CONTEXT_SECONDS, .at = assumed_cost(table, key, false)};
    return all;
}
