#include "analysis/analyse.h"

#include "analysis/ceiling.h"
#include "analysis/findings.h"
#include "analysis/verdict.h"

void record_analyse(record *r) {
    LIST_EACH (result, measured, r->results)
        ceiling_apply(r, measured);
    verdicts_derive(r);
    findings_derive(r);
}
