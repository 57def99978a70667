#include "workloads/curvature/plain.h"

#include <stdlib.h>

#include "core/memory.h"
#include "workloads/curvature/survey.h"

static void note_half_turns(const fan *found, void *context) {
    uint8_t *half_turns = context;
    half_turns[found->vertex] = (uint8_t)found->half_turns;
}

static be_status upload(be_job *job, const incidence *mesh, const uint8_t *half_turns,
                        plain_tables *tables, be_error *error) {
    const size_t corners = mesh->corner_count;
    const size_t element = precision_bytes(job->problem->precision);
    void *copies[4] = {NULL};
    TRY(job_allocate(job, sizeof(uint32_t) * corners, mesh->triangles, &copies[0], error));
    TRY(job_allocate(job, sizeof(uint32_t) * (mesh->vertex_count + 1), mesh->first, &copies[1],
                     error));
    TRY(job_allocate(job, sizeof(uint32_t) * corners, mesh->corners, &copies[2], error));
    TRY(job_allocate(job, mesh->vertex_count, half_turns, &copies[3], error));
    *tables = (plain_tables){.vertex_count = mesh->vertex_count,
                             .triangle_count = mesh->corner_count / 3,
                             .triangles = copies[0],
                             .first = copies[1],
                             .corners = copies[2],
                             .half_turns = copies[3]};
    TRY(job_allocate(job, element * corners, NULL, &tables->angles, error));
    return job_allocate(job, element * tables->triangle_count, NULL, &tables->thirds, error);
}

be_status plain_build(be_job *job, plain_tables *tables, be_error *error) {
    incidence mesh;
    uint8_t *half_turns = NULL;
    be_status status = incidence_build(job->problem, incidence_threads(job), &mesh, error);
    if (status == BE_OK) {
        half_turns = memory_allocate(mesh.vertex_count, "adjacency", error);
        status = half_turns ? survey_fans(job->problem, &mesh, note_half_turns, half_turns, error)
                            : BE_NO_MEMORY;
    }
    if (status == BE_OK)
        status = upload(job, &mesh, half_turns, tables, error);
    free(half_turns);
    incidence_free(&mesh);
    return status;
}

be_status plain_prepare(be_job *job, be_error *error) {
    TRY(job_new_state(job, sizeof(plain_tables), error));
    return plain_build(job, job->state, error);
}
