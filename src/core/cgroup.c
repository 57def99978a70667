#include "core/cgroup.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"

/* What one group's folder allows; infinite if it sets no limit. */
typedef double limit_reader(const char *folder);

/* The number after `key` in a group's file; NaN if there is none, as for "max". */
static double read_number(const char *folder, const char *file, const char *key) {
    char path[PATH_MAX];
    char text[64];
    TEXT_SET(path, "%s/%s", folder, file);
    if (!text_read_field(path, key, text, sizeof text))
        return NAN;
    char *end = NULL;
    const long long number = strtoll(text, &end, 10);
    return end == text || number < 0 ? NAN : (double)number;
}

static double cpu_limit(const char *folder) {
    char line[64];
    if (text_read_line(line, sizeof line, "%s/cpu.max", folder)) {
        const char *period = strchr(line, ' ');
        return read_number(folder, "cpu.max", "") / (period ? strtod(period, NULL) : 1e5);
    }
    return read_number(folder, "cpu.cfs_quota_us", "") /
           read_number(folder, "cpu.cfs_period_us", "");
}

/* Cached files count as use, but give way. */
static double memory_limit(const char *folder) {
    const double limit = fmin(read_number(folder, "memory.max", ""),
                              read_number(folder, "memory.limit_in_bytes", ""));
    const double used = fmax(read_number(folder, "memory.current", ""),
                             read_number(folder, "memory.usage_in_bytes", ""));
    const double cached = read_number(folder, "memory.stat", "inactive_file") +
                          read_number(folder, "memory.stat", "active_file");
    return limit - fmax(used - fmax(cached, 0), 0);
}

/* A limit can sit on the process's own group or on any above it. */
static double tightest_above(const char *mount, const char *group, limit_reader *read) {
    char folder[PATH_MAX];
    TEXT_SET(folder, "%s%s", mount, group);
    double tightest = INFINITY;
    while (strlen(folder) >= strlen(mount)) {
        tightest = fmin(tightest, read(folder));
        *strrchr(folder, '/') = '\0';
    }
    return tightest;
}

/* Lines of /proc/self/cgroup are "ID:CONTROLLERS:PATH", with no controllers in version 2. */
static double tightest(const char *controller, limit_reader *read) {
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups)
        return INFINITY;
    double limit = INFINITY;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, groups)) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        if (!rest)
            continue;
        rest[strcspn(rest, "\n")] = '\0';
        char mount[64] = "/sys/fs/cgroup";
        bool applies = controllers[0] == '\0';
        while (!applies && controllers)
            if ((applies = strcmp(strsep(&controllers, ","), controller) == 0))
                TEXT_APPEND(mount, "/%s", controller);
        if (applies)
            limit = fmin(limit, tightest_above(mount, rest, read));
    }
    fclose(groups);
    return limit;
}

double cgroup_cpu_quota(void) {
    const double cores = tightest("cpu", cpu_limit);
    return isfinite(cores) ? cores : 0;
}

size_t cgroup_memory_left(void) {
    const double bytes = tightest("memory", memory_limit);
    return bytes < 0x1p62 ? (size_t)fmax(bytes, 0) : SIZE_MAX;
}
