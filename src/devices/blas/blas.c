#include "devices/blas/blas.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/text.h"

struct blas_state {
    module *blas;
    module *lapack; /* where that is a file of its own; else NULL */
};

const blas_known blas_known_libraries[] = {
    {"openblas",
     "libopenblas0-pthread",
     {"openblas-pthread/libopenblas.so.0", "openblas-openmp/libopenblas.so.0", "libopenblasp.so.0",
      "libopenblas.so.0"},
     true},
    {"mkl",
     "libmkl-rt",
     {"libmkl_rt.so.3", "libmkl_rt.so.2", "libmkl_rt.so.1", "libmkl_rt.so"},
     true},
    {"blis",
     "libblis4-openmp",
     {"blis-openmp/libblis.so.4", "blis-pthread/libblis.so.4", "libblis-mt.so.4", "libblis.so.4"},
     true},
    {"atlas", "libatlas3-base", {"atlas/libblas.so.3", "atlas/libtatlas.so.3"}, false},
    {"reference", "libblas3", {"blas/libblas.so.3"}, false},
    {0},
};

static bool locate_in(const blas_known *known, const char *folder, int length,
                      char path[PATH_MAX]) {
    for (const char *const *file = known->files; folder[0] == '/' && *file; file++) {
        text_format(path, PATH_MAX, "%.*s/%s", length, folder, *file);
        if (access(path, R_OK) == 0)
            return true;
    }
    return false;
}

bool blas_locate(const blas_known *known, char path[PATH_MAX]) {
    const char *const lists[] = {getenv("LD_LIBRARY_PATH"),
                                 "/usr/local/lib:/usr/lib/" LIBRARY_ARCHITECTURE
                                 ":/usr/lib64:/usr/lib:/opt/intel/oneapi/mkl/latest/lib"};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const char *folder = lists[i]; folder && *folder;) {
            const int length = (int)strcspn(folder, ":");
            if (locate_in(known, folder, length, path))
                return true;
            folder += length + (folder[length] != '\0');
        }
    return false;
}

/* Debian keeps ATLAS's LAPACK beside its BLAS, and the reference one in ../lapack. Both ask for
 * "libblas.so.3" by name, and get the one that is loaded already. */
static module *open_companion(const char *path) {
    const char *file = strrchr(path, '/');
    if (!file || strncmp(file, "/libblas.so.3", strlen("/libblas.so.3")) != 0)
        return NULL;
    const char *const places[] = {"liblapack.so.3", "../lapack/liblapack.so.3"};
    module *lapack = NULL;
    for (size_t i = 0; i < COUNT_OF(places) && !lapack; i++) {
        char companion[PATH_MAX];
        be_error only_getrf_is_lost;
        TEXT_SET(companion, "%.*s/%s", (int)(file - path), path, places[i]);
        module_open(companion, &lapack, &only_getrf_is_lost);
    }
    return lapack;
}

/* MKL loads its layers in its first call. Left alone it takes Intel's OpenMP runtime, which beside
 * GNU's gives wrong answers, and whatever integers the environment names. */
static void choose_mkl_layers(module *blas) {
    enum { INTERFACE_LP64 = 0, THREADING_GNU = 3 };
#ifdef KMP_VERSION_MAJOR
    const bool on_gnu_runtime = false;
#else
    const bool on_gnu_runtime = true;
#endif
    int (*set_interface)(int) = (int (*)(int))module_function(blas, "MKL_Set_Interface_Layer");
    int (*set_threading)(int) = (int (*)(int))module_function(blas, "MKL_Set_Threading_Layer");
    if (set_interface)
        set_interface(INTERFACE_LP64);
    if (set_threading && on_gnu_runtime && !getenv("MKL_THREADING_LAYER"))
        set_threading(THREADING_GNU);
}

static void set_threads(module *blas, int threads) {
    const char *const setters[] = {"openblas_set_num_threads", "MKL_Set_Num_Threads"};
    for (size_t i = 0; i < COUNT_OF(setters); i++) {
        void (*set)(int) = (void (*)(int))module_function(blas, setters[i]);
        if (set)
            set(threads);
    }
    void (*set_blis)(int64_t) =
        (void (*)(int64_t))module_function(blas, "bli_thread_set_num_threads");
    if (set_blis)
        set_blis(threads);
}

be_status blas_open(be_device *device, const char *path, be_error *error) {
    device->blas = calloc(1, sizeof *device->blas);
    if (!device->blas)
        return BE_FAIL(error, BE_NO_MEMORY, "out of memory");
    TRY(module_open(path, &device->blas->blas, error));
    if (!module_function(device->blas->blas, "dgetrf_"))
        device->blas->lapack = open_companion(module_path(device->blas->blas));
    choose_mkl_layers(device->blas->blas);
    set_threads(device->blas->blas, device->threads);
    return BE_OK;
}

void blas_close(be_device *device) {
    free(device->blas);
}

be_status blas_routine(const be_device *device, const char *name, any_function **routine,
                       be_error *error) {
    *routine = module_function(device->blas->blas, name);
    if (!*routine && device->blas->lapack)
        *routine = module_function(device->blas->lapack, name);
    return *routine ? BE_OK : BE_FAIL(error, BE_UNAVAILABLE, "the library has no %s", name);
}

static void add_answer(module *blas, const char *function, const char *name, be_facts *facts) {
    const char *(*ask)(void) = (const char *(*)(void))module_function(blas, function);
    if (ask)
        be_add_fact(facts, name, "%s", ask());
}

void blas_identify(const be_device *device, be_facts *facts) {
    module *blas = device->blas->blas;
    add_answer(blas, "openblas_get_config", "version", facts);
    add_answer(blas, "openblas_get_corename", "kernel", facts);
    add_answer(blas, "bli_info_get_version_str", "version", facts);
    int (*blis_id)(void) = (int (*)(void))module_function(blas, "bli_arch_query_id");
    const char *(*blis_name)(int) = (const char *(*)(int))module_function(blas, "bli_arch_string");
    if (blis_id && blis_name)
        be_add_fact(facts, "kernel", "%s", blis_name(blis_id()));
    void (*mkl_version)(char *, int) =
        (void (*)(char *, int))module_function(blas, "MKL_Get_Version_String");
    if (mkl_version) {
        char version[200] = "";
        mkl_version(version, sizeof version - 1);
        be_add_fact(facts, "version", "%s", version);
    }
}
