/* A plug-in whose times are known: the CPU waits 10 us for each unit of size, and the OpenCL
 * variant 3 ms whatever the size. So the break-even size is 300. */
#include <time.h>

#include <breakeven/plugin.h>

static be_status describe(const be_request *request, be_problem *problem, be_error *error) {
    problem->work = (double)request->size;
    return BE_OK;
}

static be_status generate(const be_request *request, be_problem *problem, be_error *error) {
    return BE_OK;
}

static be_status check(const be_job *job, be_check *result, be_error *error) {
    result->error = 0;
    return BE_OK;
}

static be_status wait(be_job *job, be_error *error) {
    const long microseconds = job->queue ? 3000 : 10 * (long)job->problem->size;
    nanosleep(&(struct timespec){0, 1000 * microseconds}, NULL);
    return BE_OK;
}

static const be_variant on_cpu = {BE_SERIAL, "waiting", .flags = BE_CONTENDER, .run = wait};
static const be_variant on_device = {BE_OPENCL, "waiting", .flags = BE_CONTENDER | BE_HOST_TIMED,
                                     .run = wait};

const be_workload *be_plugin_workload(void) {
    static const be_variant *const variants[] = {&on_cpu, &on_device, NULL};
    static const be_workload workload = {
        .version = BE_PLUGIN_VERSION,
        .name = "sleeper",
        .size_name = "n",
        .unit = "waits/s",
        .flags = BE_ONLY_F32,
        .sizes = {.smallest = 16, .largest = 4096, .growth = 256, .ladder = 16},
        .describe = describe,
        .generate = generate,
        .check = check,
        .variants = variants,
    };
    return &workload;
}
