/* What heat.c and heat.cu share. */
#include <breakeven/plugin.h>

typedef struct plate {
    int side, steps;
} plate;

enum { BEFORE, AFTER, REFERENCE };

#define WARMED(t, i, n)                                                                            \
    (0.2F * ((t)[i] + (t)[(i)-1] + (t)[(i) + 1] + (t)[(i) - (n)] + (t)[(i) + (n)]))

/* The output and the scratch grid, job->state, take turns so that the last step fills the output.
 */
static inline void *grid_after(const be_job *job, int steps) {
    const int left = ((const plate *)job->problem->shape)->steps - steps;
    return steps == 0 ? job->arrays[BEFORE] : left % 2 ? job->state : job->arrays[AFTER];
}

#ifdef __cplusplus
extern "C"
#endif
    be_status
    run_on_cuda(be_job *job, be_error *error);
