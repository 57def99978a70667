/* A public function is a guest on its caller's thread. It sets what the kernels count on, and puts
 * back what it found. */
#ifndef API_PUBLIC_VISIT_H
#define API_PUBLIC_VISIT_H

#include "api/context.h"

typedef struct visit {
    uint64_t arithmetic; /* the caller's mode */
    int reset_team;      /* the size of a team whose modes were changed too, or 0 */
    int active_levels;   /* OpenMP's limit, if the call was kept to one thread; else 0 */
} visit;

/* Rounds to nearest, keeps subnormal numbers and traps nothing, until the function returns. */
#define BEGIN_VISIT(name) __attribute__((cleanup(visit_end), unused)) visit name = visit_begin()

visit visit_begin(void);
void visit_end(const visit *v);

/* Once, before anything that may start an OpenMP team. The call stays on one thread if `work`, in
 * any workload's unit, is tiny, or if no team can be had. */
void visit_gather_team(visit *v, const be_context *context, double work);

#endif
