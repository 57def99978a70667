#include "core/module.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/text.h"

/* An empty or relative entry in LD_LIBRARY_PATH makes the loader search the working directory. */
static bool shadowed_by_working_directory(const char *name) {
    for (const char *entry = getenv("LD_LIBRARY_PATH"); entry && *entry;) {
        const int length = (int)strcspn(entry, ":;");
        const bool empty_follows = entry[length] && !entry[length + 1];
        char path[PATH_MAX];
        TEXT_SET(path, "./%.*s/%s", length, entry, name);
        if ((entry[0] != '/' && access(path, F_OK) == 0) ||
            (empty_follows && access(name, F_OK) == 0))
            return true;
        entry += length + (entry[length] != '\0');
    }
    return false;
}

static module *load(const char *name, be_error *error) {
    module *loaded = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!loaded)
        be_set_message(error, "%s", dlerror());
    return loaded;
}

static module *load_from_cuda_folders(const char *name, be_error *error) {
    const char *const homes[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), "/usr/local/cuda"};
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        if (!homes[i] || homes[i][0] != '/')
            continue;
        char path[PATH_MAX];
        TEXT_SET(path, "%s/lib64/%s", homes[i], name);
        if (access(path, F_OK) == 0)
            return load(path, error);
    }
    return NULL;
}

be_status module_find(const char *const *names, module **loaded, be_error *error) {
    for (size_t i = 0; names[i]; i++) {
        be_error later;
        be_error *reason = i == 0 ? error : &later; /* the first name is the usual one */
        *loaded = NULL;
        if (shadowed_by_working_directory(names[i]))
            be_set_message(reason, "LD_LIBRARY_PATH would load %s from the working directory",
                           names[i]);
        else
            *loaded = load(names[i], reason);
        if (*loaded || (*loaded = load_from_cuda_folders(names[i], reason)))
            return BE_OK;
    }
    return BE_UNAVAILABLE;
}

be_status module_open(const char *path, module **loaded, be_error *error) {
    char absolute[PATH_MAX];
    if (!realpath(path, absolute))
        return BE_FAIL(error, BE_UNAVAILABLE, "%s: %s", path, strerror(errno));
    *loaded = load(absolute, error);
    return *loaded ? BE_OK : BE_UNAVAILABLE;
}

any_function *module_function(module *loaded, const char *name) {
    /* POSIX promises what ISO C has no cast for. */
    const union {
        void *object;
        any_function *function;
    } symbol = {.object = dlsym(loaded, name)};
    return symbol.function;
}

const char *module_path(module *loaded) {
    struct link_map *map = NULL;
    return dlinfo(loaded, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : "";
}

be_status module_bind(module *loaded, const module_binding *bindings, size_t count, void *table,
                      be_error *error) {
    for (size_t i = 0; i < count; i++) {
        any_function *function = module_function(loaded, bindings[i].name);
        if (!function)
            return BE_FAIL(error, BE_UNAVAILABLE, "%s has no %s", module_path(loaded),
                           bindings[i].name);
        memcpy((char *)table + bindings[i].offset, &function, sizeof function);
    }
    return BE_OK;
}
