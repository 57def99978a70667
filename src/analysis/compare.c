/* All sums are on logarithms of times. A ratio's variance has three parts: each side's own, from
 * its blocks, and the run-to-run part, which no single run can show. That one is read from a
 * device's cases together: from how their ratios scatter around their median, which a real change
 * of a few cases or of all alike does not widen, and from how unsteady they were within the runs.
 * The intervals hold for all cases at once (Bonferroni).
 *
 * Neighbours on a shared host can slow a case for most of a run, but seldom for all of it. So an
 * interval also covers the ratio of the fastest samples. */
#include "analysis/compare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const change_names[] = {"same", "unclear", "faster", "slower", "broken", NULL};

static const double FALSE_ALARMS = 0.01; /* for normal noise; real noise has heavier tails */
static const double LEAST_SCATTER = 0.02, MOST_SCATTER = 0.14, ASSUMED_SCATTER = 0.08;
static const double HEAVY_TAILS = 1.5;
static const double LONE_SAMPLE_DEVIATION = 0.08;
static const double MAD_TO_DEVIATION = 1.4826;
/* The blocks of several worker starts already hold most of what differs between runs. */
static const double RESTARTED_SCATTER = 0.03;
enum { CASES_FOR_SCATTER = 8, STARTS_FOR_SCATTER = 3 };

static const timing *timing_of(const result *x, bool total) {
    return total ? &x->total : &x->kernel;
}

/* Samples of one block share its luck, so blocks count as the independent observations. */
static double variance_of_blocks(const timing *t) {
    LIST(double) block = {0};
    double sum = 0;
    double squares = 0;
    double count = 0;
    size_t next = 0;
    LIST_EACH (const int, length, t->blocks) {
        block.count = 0;
        for (int i = 0; i < *length && next < t->samples.count; i++)
            LIST_PUSH(block, t->samples.items[next++]);
        if (block.count == 0)
            continue;
        const double centre = log(median_of(block.items, block.count) / t->median);
        sum += centre;
        squares += centre * centre;
        count++;
    }
    free(block.items);
    return count > 1 ? (squares - sum * sum / count) / (count - 1) / count : 0;
}

static double variance_of(const timing *t) {
    const interval bounds = timing_bounds(t);
    const bool lone = t->samples.count <= 1 && isnan(t->low);
    const double deviation = lone ? LONE_SAMPLE_DEVIATION : log(bounds.high / bounds.low) / 4;
    return fmax(deviation * deviation, variance_of_blocks(t));
}

static double own_variance(const compared_case *x) {
    return variance_of(timing_of(x->before, x->total)) + variance_of(timing_of(x->after, x->total));
}

/* Where many cases changed, the spread is theirs and not the machine's; hence the upper limit. */
static double scatter_of(const comparison *c, const compared_case *judged) {
    LIST(double) logs = {0};
    double variances = 0;
    LIST_EACH (const compared_case, x, c->cases)
        if (x->change != CHANGE_BROKEN && strcmp(x->after->device, judged->after->device) == 0) {
            LIST_PUSH(logs, log(x->ratio));
            variances += x->variance;
        }
    const double centre = median_of(logs.items, logs.count);
    LIST_EACH (double, value, logs)
        *value = fabs(*value - centre);
    const bool restarted = MIN(judged->before->starts, judged->after->starts) >= STARTS_FOR_SCATTER;
    const double between = logs.count >= CASES_FOR_SCATTER
                               ? MAD_TO_DEVIATION * median_of(logs.items, logs.count)
                           : restarted ? RESTARTED_SCATTER
                                       : ASSUMED_SCATTER;
    const double within = HEAVY_TAILS * sqrt(variances / (double)logs.count);
    free(logs.items);
    return fmin(fmax(fmax(between, within), LEAST_SCATTER), MOST_SCATTER);
}

/* The z that a normal variable exceeds with that probability. */
static double normal_quantile(double tail) {
    double low = 0;
    double high = 10;
    for (int i = 0; i < 50; i++) {
        const double z = (low + high) / 2;
        *(erfc(z / M_SQRT2) / 2 > tail ? &low : &high) = z;
    }
    return high;
}

static void judge(compared_case *x, double scatter, double z, double threshold) {
    const double factor = exp(z * sqrt(x->variance + scatter * scatter));
    const double fastest = timing_fastest(timing_of(x->after, x->total)) /
                           timing_fastest(timing_of(x->before, x->total));
    const double least = 1 + threshold;
    x->bounds = (interval){fmin(x->ratio, fastest) / factor, fmax(x->ratio, fastest) * factor};
    if (x->bounds.low > least)
        x->change = CHANGE_SLOWER;
    else if (x->bounds.high < 1 / least)
        x->change = CHANGE_FASTER;
    else if (x->ratio == 1 || fabs(log(x->ratio)) + 2 * sqrt(x->variance) <= log(least))
        x->change = CHANGE_SAME;
    else
        x->change = CHANGE_UNCLEAR;
}

/* A case that failed early does not know its launch shape. */
static bool same_case(const result *before, const result *after) {
    if (!same_problem(before, after))
        return false;
    result like = *after;
    if (after->status != RESULT_OK && after->block.width == 0)
        like.block = before->block;
    return same_entrant(before, &like);
}

static bool match(const record *before, const result *after, comparison *c) {
    LIST_EACH (const result, earlier, before->results) {
        if (earlier->status != RESULT_OK || !same_case(earlier, after))
            continue;
        compared_case x = {earlier, after, .ratio = NAN, .bounds = {NAN, NAN},
                           .change = CHANGE_BROKEN};
        const bool right = after->status == RESULT_OK;
        const bool copies = right && !backend_on_host(after->backend) && !after->probe;
        for (int total = 0; total <= copies; total++) {
            x.total = total;
            if (right) {
                x.ratio = timing_of(after, total)->median / timing_of(earlier, total)->median;
                x.variance = own_variance(&x);
                x.change = CHANGE_UNCLEAR;
            }
            LIST_PUSH(c->cases, x);
        }
        return true;
    }
    return false;
}

comparison compare_records(const record *before, const record *after, double threshold) {
    comparison c = {0};
    LIST_EACH (const result, x, before->results) {
        c.only_before += x->status == RESULT_OK;
        if (x->status == RESULT_OK && strcmp(before->system.host, after->system.host) == 0 &&
            system_device(&before->system, x->device) && after->system.devices.count > 0 &&
            !system_device(&after->system, x->device))
            c.lost_device = x->device;
    }
    LIST_EACH (const result, x, after->results) {
        const bool matched = x->status != RESULT_SKIPPED && match(before, x, &c);
        c.only_before -= matched && c.only_before > 0;
        c.only_after += !matched && x->status == RESULT_OK;
    }
    const double z = normal_quantile(FALSE_ALARMS / (double)MAX(c.cases.count, 1));
    double logs = 0;
    LIST_EACH (compared_case, x, c.cases) {
        if (x->change != CHANGE_BROKEN) {
            judge(x, scatter_of(&c, x), z, threshold);
            logs += log(x->ratio);
        }
        c.counts[x->change]++;
    }
    c.geometric_mean = exp(logs / (double)(c.cases.count - c.counts[CHANGE_BROKEN]));
    compare_systems(before, after, &c);
    return c;
}

void comparison_free(comparison *c) {
    free(c->cases.items);
    free(c->differences.items);
}
