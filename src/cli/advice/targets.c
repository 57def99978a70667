#include "cli/advice/targets.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/device_card.h"
#include "analysis/disturbance.h"
#include "core/text.h"
#include "devices/device.h"
#include "formats/output.h"
#include "report/terminal/style.h"
#include "results/cards.h"

static be_status add_run(const char *name, target_list *found, be_error *error) {
    stored_run *run = allocate_or_exit(sizeof *run);
    LIST_PUSH(found->runs, run);
    TRY(stored_load(name, run, error));
    target on = target_of_run(&run->record);
    TEXT_SET(on.run_name, "%s", name);
    const finding *cause = device_disturbance(&run->record, on.device);
    if (cause)
        print_warning("other programs disturbed %s (%s), so its device is faster than this says",
                      name, cause->id);
    const size_t faults = target_count_faults(&on, NULL);
    if (faults > 0)
        print_warning("%zu of the results on %s in %s are wrong or failed", faults, on.device,
                      name);
    LIST_PUSH(found->targets, on);
    return BE_OK;
}

static bool is_in_history(const char *name) {
    history *h = NULL;
    int64_t id = 0;
    be_error absent;
    const bool found = history_open(HISTORY_EXISTING, &h, &absent) == BE_OK &&
                       history_find(h, name, &id, &absent) == BE_OK;
    history_close(h);
    return found;
}

/* The user's own id or label comes before a card of that name, and a card before a file. */
static be_status add_item(const char *name, const card_list *cards, target_list *found,
                          be_error *error) {
    if (!name[0])
        return BE_FAIL(error, BE_BAD_INPUT, "--on has an empty item");
    if (strchr(name, '/') || path_has_ending(name, ".json") || is_in_history(name))
        return add_run(name, found, error);
    const card *named = NULL;
    if (cards_find(cards, name, &named, error) == BE_OK) {
        LIST_PUSH(found->targets, target_of_card(named));
        return BE_OK;
    }
    const bool like_a_run = !strcmp(name, "latest") || !strcmp(name, "-") ||
                            (strlen(name) < 3 && !name[strspn(name, "0123456789")]);
    return like_a_run || access(name, F_OK) == 0 ? add_run(name, found, error) : BE_BAD_INPUT;
}

/* Unless two runs would then have one name. */
static void drop_folders(target_list *found) {
    LIST_EACH (const target, a, found->targets)
        for (const target *b = found->targets.items; b < a; b++)
            if (a->run && !strcmp(basename(a->run_name), basename(b->run_name)))
                return;
    LIST_EACH (target, on, found->targets)
        memmove(on->run_name, basename(on->run_name), strlen(basename(on->run_name)) + 1);
}

be_status targets_read(const char *list, target_list *found, be_error *error) {
    *found = (target_list){0};
    card_list cards = {0};
    be_status status = list ? cards_load(&cards, error) : BE_OK;
    for (const char *at = list; at && status == BE_OK;
         at = strchr(at, ',') ? strchr(at, ',') + 1 : NULL) {
        char name[PATH_MAX];
        at += strspn(at, " ");
        TEXT_SET(name, "%.*s", (int)strcspn(at, ","), at);
        status = add_item(name, &cards, found, error);
    }
    drop_folders(found);
    free(cards.items);
    return status;
}

static bool add_if_measured(const device_info *gpu, target_list *found) {
    be_error absent;
    stored_run *run = allocate_or_exit(sizeof *run);
    LIST_PUSH(found->runs, run);
    if (stored_load("latest", run, &absent) != BE_OK)
        return false;
    target on = target_of_run(&run->record);
    const device_info *then = system_device(&run->record.system, on.device);
    if (!then || !gpu->uuid[0] || strcmp(then->uuid, gpu->uuid) != 0 || !(on.card.link_gb_s > 0) ||
        !card_can_predict(&on.card, BE_F64) || device_disturbance(&run->record, on.device))
        return false;
    on.source = FROM_MEASUREMENT;
    LIST_PUSH(found->targets, on);
    return true;
}

void targets_add_own_gpu(target_list *found) {
    int count = 0;
    device_info gpu;
    be_error absent;
    if (device_count(BE_CUDA, &count, &absent) != BE_OK ||
        device_survey(BE_CUDA, 0, &gpu, &absent) != BE_OK || add_if_measured(&gpu, found))
        return;
    card_list cards = {0};
    const card *listed = NULL;
    cards_load(&cards, &absent);
    card c = card_of_device(&(record){0}, &gpu);
    if (!gpu.partitioned && cards_find(&cards, gpu.name, &listed, &absent) == BE_OK) {
        c.tensor_f16_tflops = listed->tensor_f16_tflops;
        c.tensor_f64_tflops = listed->tensor_f64_tflops;
    }
    free(cards.items);
    if (card_can_predict(&c, BE_F64))
        LIST_PUSH(found->targets, target_of_card(&c));
}

void targets_free(target_list *found) {
    LIST_EACH (stored_run *, run, found->runs) {
        stored_free(*run);
        free(*run);
    }
    free(found->runs.items);
    free(found->targets.items);
}
