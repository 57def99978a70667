#include "analysis/findings.h"

#include "core/text.h"

static void find_noise(record *r) {
    size_t right = 0;
    size_t noisy = 0;
    LIST_EACH (const result, measured, r->results) {
        right += measured->status == RESULT_OK;
        noisy += measured->noisy;
    }
    if (noisy < 3 || 4 * noisy < right)
        return;
    finding *f = LIST_ADD(r->findings);
    *f = (finding){.id = "noise",
                   .severity = SEVERITY_INFO,
                   .message = "Timings on this machine are noisy.",
                   .advice = "Close other programs, or use --preset full for more samples."};
    TEXT_SET(f->evidence, "%zu of %zu results have a wide interval.", noisy, right);
}

void findings_derive(record *r) {
    r->findings.count = 0;
    find_noise(r);
}
