#include "fuzz.h"

#include <ftw.h>

#include "core/text.h"

static char folder[] = "/dev/shm/breakeven-fuzz-XXXXXX";

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

scratch_path scratch_name(const char *name) {
    static bool made;
    if (!made)
        MUST(mkdtemp(folder) && atexit(remove_folder) == 0);
    made = true;
    scratch_path path;
    TEXT_SET(path.text, "%s/%s", folder, name);
    return path;
}

scratch_path scratch_save(const char *name, const void *data, size_t size) {
    const scratch_path path = scratch_name(name);
    FILE *file = fopen(path.text, "w");
    MUST(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    return path;
}
