/* Shared libraries that are loaded at run time. They stay loaded: unloading one that has started
 * threads is not safe. */
#ifndef CORE_MODULE_H
#define CORE_MODULE_H

#include "core/status.h"

C_BEGIN

typedef struct module module;

/* Loads the first of `names` (ending with NULL) that the system's search finds, or that is in
 * CUDA's folders. Never looks in the working directory. BE_UNAVAILABLE gives the reason. */
be_status module_find(const char *const *names, module **loaded, be_error *error);

/* Loads the file at a path, which may be relative. */
be_status module_open(const char *path, module **loaded, be_error *error);

/* Cast the result to the function's real type. NULL if there is no such function. */
typedef void any_function(void);
any_function *module_function(module *loaded, const char *name);

/* The file that a module came from. */
const char *module_path(module *loaded);

/* Where a table of function pointers keeps one function. */
typedef struct module_binding {
    const char *name;
    size_t offset;
} module_binding;

/* For a table whose members have the names of the functions. */
#define MODULE_BINDING(table_type, function)                                                       \
    { #function, offsetof(table_type, function) }

/* Fills the table, or names the function that is missing. */
be_status module_bind(module *loaded, const module_binding *bindings, size_t count, void *table,
                      be_error *error);

C_END

#endif
