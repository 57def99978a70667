#ifndef BENCH_LEARN_H
#define BENCH_LEARN_H

#include "results/record.h"

/* Keeps in the machine's profile the times by which `auto` chooses: those of our own contenders
 * and of GPU libraries, on generated input with the usual options and threads. A variant
 * that was wrong is forgotten. */
be_status profile_learn(const record *r, be_error *error);

#endif
