/* Findings on the PCIe link. An idle card slows its link, so only readings under load count. */
#include "analysis/findings_rules.h"
#include "core/text.h"
#include "devices/pci.h"

/* Smaller copies show the latency of a call more than the speed of the link. */
static const double LEAST_TELLING_BYTES = 16 << 20;
/* Packet headers and acknowledgements leave a sound link 70 to 90% of its raw speed. */
static const double LEAST_SOUND_SHARE = 0.5;

static void write_evidence(finding *f, const device_info *card, const card_conditions *seen,
                           const result *copy) {
    TEXT_SET(f->evidence, "Under load the link was PCIe %d x%d at best, which carries %.1f GB/s.",
             seen->pcie_generation, seen->pcie_width,
             1e-9 * pcie_bandwidth(seen->pcie_generation, seen->pcie_width));
    if (card->pcie_max_generation > 0)
        TEXT_APPEND(f->evidence, " The card can do PCIe %d x%d, %.1f GB/s.",
                    card->pcie_max_generation, card->pcie_max_width,
                    1e-9 * pcie_bandwidth(card->pcie_max_generation, card->pcie_max_width));
    if (copy)
        TEXT_APPEND(f->evidence, " Pinned copies reached %.1f GB/s.", 1e-9 * copy->rate);
}

static finding *find_narrow(record *r, const device_info *card, const card_conditions *seen) {
    if (seen->pcie_width >= card->pcie_max_width)
        return NULL;
    finding *f = findings_add(r, "pcie-link-narrow", SEVERITY_WARNING, card);
    TEXT_SET(f->message, "The link runs at x%d; the card supports x%d.", seen->pcie_width,
             card->pcie_max_width);
    TEXT_SET(f->advice, "Reseat the card, or move it to a slot with all its lanes. Check risers, "
                        "and whether another card or an M.2 drive shares the slot's lanes.");
    return f;
}

/* A card in an older machine is slower than it could be, but nothing is broken. */
static finding *find_slow(record *r, const device_info *card, const card_conditions *seen) {
    if (seen->pcie_generation >= card->pcie_max_generation)
        return NULL;
    const bool fault = seen->pcie_generation < card->pcie_slot_generation ||
                       (card->pcie_slot_generation == 0 && seen->pcie_generation < 3);
    finding *f = findings_add(r, "pcie-link-slow", fault ? SEVERITY_WARNING : SEVERITY_INFO, card);
    TEXT_SET(f->message, "The link runs at PCIe %d; the card supports PCIe %d.",
             seen->pcie_generation, card->pcie_max_generation);
    TEXT_SET(f->advice, "%s",
             fault ? "Check the slot's speed and power saving (ASPM) in the firmware's settings, "
                     "and any riser: a link with errors falls back to a lower speed."
                   : "The slot or the CPU is of an older generation than the card. Only copies "
                     "are slower for it; keep data on the card between calls.");
    return f;
}

static finding *find_slow_copies(record *r, const device_info *card, const result *copy,
                                 double carried) {
    if (!copy || copy->rate >= LEAST_SOUND_SHARE * carried)
        return NULL;
    finding *f = findings_add(r, "transfer-slow", SEVERITY_WARNING, card);
    TEXT_SET(f->message, "Copies reach %.0f%% of what the link carries.",
             100 * copy->rate / carried);
    TEXT_SET(f->advice, "Look for a narrower link nearer the CPU (lspci -tv), or another card "
                        "busy on the same switch. With several sockets, run on the card's NUMA "
                        "node (numactl).");
    return f;
}

void findings_of_link(record *r, const device_info *card, const card_conditions *seen) {
    const double carried = pcie_bandwidth(seen->pcie_generation, seen->pcie_width);
    const result *copy = findings_best_probe(r, card, "transfer", "-pinned", LEAST_TELLING_BYTES);
    /* Copies that outrun the link show that a hypervisor made it up, or that they go another way.
     */
    if (carried <= 0 || card->shares_host_memory || (copy && copy->rate > carried))
        return;
    finding *f = find_narrow(r, card, seen);
    if (f)
        write_evidence(f, card, seen, copy);
    f = find_slow(r, card, seen);
    if (f)
        write_evidence(f, card, seen, copy);
    f = find_slow_copies(r, card, copy, carried);
    if (f)
        write_evidence(f, card, seen, copy);
}
