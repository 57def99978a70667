/* Finding a mesh's topology while its adjacency is built. */
#ifndef WORKLOADS_CURVATURE_SURVEY_H
#define WORKLOADS_CURVATURE_SURVEY_H

#include "workloads/curvature/fans.h"

/* fans_visit for a variant's `prepare`. It also fills in the problem's CURVATURE_TOPOLOGY if that
 * is wanted, which saves tracing the fans a second time. */
be_status survey_fans(const be_problem *problem, const incidence *mesh, fan_visitor *visit,
                      void *context, be_error *error);

#endif
