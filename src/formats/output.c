#include "formats/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/random.h"
#include "core/text.h"
#include "formats/common/tokens.h"

enum { MAX_LINKS = 40, MAX_NAME_TRIES = 100, NEW_FILE_MODE = 0666 };

typedef struct path_text {
    char text[OUTPUT_PATH_BYTES];
} path_text;

static be_status refuse(const char *path, be_status status, int cause, be_error *error) {
    return BE_FAIL(error, status, "cannot write %s: %s", path, strerror(cause));
}

static path_text folder_of(const char *path) {
    path_text folder = {"."};
    const char *slash = strrchr(path, '/');
    if (slash)
        TEXT_SET(folder.text, "%.*s", (int)MAX(slash - path, 1), path);
    return folder;
}

static bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* /dev/stdout may be a file that the shell opened, which must not be swapped for another. */
static bool is_standard_output(const char *path) {
    struct stat named;
    struct stat standard;
    return strcmp(path, "-") == 0 ||
           (stat(path, &named) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
            same_file(&named, &standard));
}

/* The file to replace, at the end of any links, whether or not it exists; empty if the path is to
 * be written directly. */
static be_status find_target(const char *path, path_text *target, be_error *error) {
    target->text[0] = '\0';
    if (is_standard_output(path))
        return BE_OK;
    struct stat facts;
    if (stat(path, &facts) == 0) {
        if (S_ISDIR(facts.st_mode))
            return BE_FAIL(error, BE_BAD_INPUT, "cannot write %s: it is a folder", path);
        if (access(path, W_OK) != 0)
            return refuse(path, BE_BAD_INPUT, errno, error);
        if (!S_ISREG(facts.st_mode))
            return BE_OK;
    } else if (errno != ENOENT || !path[0]) {
        return refuse(path, BE_BAD_INPUT, errno, error);
    }
    TEXT_SET(target->text, "%s", path);
    for (int links = 0; links < MAX_LINKS; links++) {
        path_text link = {""};
        if (readlink(target->text, link.text, sizeof link.text - 1) < 0)
            break;
        const path_text folder = folder_of(target->text);
        const bool absolute = link.text[0] == '/';
        if (strlen(folder.text) + strlen(link.text) + 2 > sizeof target->text)
            return refuse(path, BE_BAD_INPUT, ENAMETOOLONG, error);
        TEXT_SET(target->text, "%s%s%s", absolute ? "" : folder.text, absolute ? "" : "/",
                 link.text);
    }
    const path_text folder = folder_of(target->text);
    if (access(folder.text, W_OK | X_OK) == 0)
        return BE_OK;
    return BE_FAIL(error, BE_BAD_INPUT, "cannot write %s: the folder %s %s", path, folder.text,
                   errno == ENOENT ? "does not exist" : "is not writable");
}

static short_text descriptor_path(int descriptor) {
    short_text path;
    TEXT_SET(path.text, "/proc/self/fd/%d", descriptor);
    return path;
}

/* Gives an unused name beside the target to the nameless file `descriptor`, or for -1 to a new
 * file. Returns the file's descriptor, or -1 with errno set. */
static int take_temporary_name(output *file, int descriptor) {
    const uint64_t seed = (uint64_t)(clock_now() * 1e9) ^ (uint64_t)getpid() << 40;
    for (uint64_t attempt = 0; attempt < MAX_NAME_TRIES; attempt++) {
        TEXT_SET(file->temporary, "%s/.breakeven-%08x", folder_of(file->target).text,
                 (unsigned)random_bits(seed, attempt));
        const int outcome =
            descriptor < 0
                ? open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE)
                : linkat(AT_FDCWD, descriptor_path(descriptor).text, AT_FDCWD, file->temporary,
                         AT_SYMLINK_FOLLOW);
        if (outcome >= 0)
            return descriptor < 0 ? outcome : descriptor;
        if (errno != EEXIST)
            break;
    }
    file->temporary[0] = '\0';
    return -1;
}

/* A nameless file vanishes even if the process is killed; not every file system has them. */
static int open_unfinished(output *file) {
    int descriptor =
        open(folder_of(file->target).text, O_TMPFILE | O_WRONLY | O_CLOEXEC, NEW_FILE_MODE);
    if (descriptor >= 0 && access(descriptor_path(descriptor).text, F_OK) != 0) {
        close(descriptor);
        descriptor = -1;
    }
    if (descriptor < 0)
        descriptor = take_temporary_name(file, -1);
    struct stat old;
    if (descriptor >= 0 && stat(file->target, &old) == 0)
        fchmod(descriptor, old.st_mode & 0777); /* refused where a file system has no modes */
    return descriptor;
}

/* A plain stream remembers that a write failed, but not why. */
static ssize_t write_all(void *cookie, const char *bytes, size_t count) {
    output *file = cookie;
    for (size_t done = 0; done < count && !file->cause;) {
        const ssize_t written = write(file->descriptor, bytes + done, count - done);
        if (written > 0)
            done += (size_t)written;
        else if (written == 0 || errno != EINTR)
            file->cause = written == 0 ? EIO : errno;
    }
    return file->cause ? 0 : (ssize_t)count;
}

static int close_descriptor(void *cookie) {
    return close(((const output *)cookie)->descriptor);
}

be_status output_open(const char *path, output *file, be_error *error) {
    *file = (output){.path = path};
    path_text target;
    TRY(find_target(path, &target, error));
    TEXT_SET(file->target, "%s", target.text);
    int descriptor = -1;
    if (file->target[0])
        descriptor = open_unfinished(file);
    else if (!is_standard_output(path))
        descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    else if (fflush(stdout) == 0)
        descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    file->descriptor = descriptor;
    const cookie_io_functions_t functions = {.write = write_all, .close = close_descriptor};
    file->stream = descriptor < 0 ? NULL : fopencookie(file, "w", functions);
    if (file->stream)
        return BE_OK;
    const int cause = errno;
    if (descriptor >= 0)
        close(descriptor);
    output_discard(file);
    return refuse(path, BE_FAILED, cause, error);
}

static bool finish(output *file) {
    if (fflush(file->stream) != 0 || file->cause)
        return false;
    if (file->target[0] && !file->temporary[0] && take_temporary_name(file, file->descriptor) < 0)
        return false;
    const bool closed = fclose(file->stream) == 0;
    file->stream = NULL;
    return closed && (!file->target[0] || rename(file->temporary, file->target) == 0);
}

be_status output_commit(output *file, be_error *error) {
    if (finish(file))
        return BE_OK;
    const int cause = file->cause ? file->cause : errno;
    output_discard(file);
    return refuse(file->path, BE_FAILED, cause, error);
}

void output_discard(output *file) {
    if (file->stream)
        fclose(file->stream);
    if (file->temporary[0])
        unlink(file->temporary);
    file->stream = NULL;
    file->temporary[0] = '\0';
}

be_status output_close(output *file, be_status status, be_error *error) {
    if (status == BE_OK)
        return output_commit(file, error);
    output_discard(file);
    return status;
}

be_status output_check_path(const char *path, const char *const *inputs, int input_count,
                            be_error *error) {
    struct stat written;
    const bool exists =
        strcmp(path, "-") != 0 && stat(path, &written) == 0 && S_ISREG(written.st_mode);
    for (int i = 0; exists && i < input_count; i++) {
        struct stat input;
        const int missing =
            strcmp(inputs[i], "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(inputs[i], &input);
        if (!missing && same_file(&written, &input))
            return BE_FAIL(error, BE_BAD_INPUT,
                           "the output %s would overwrite the input %s; choose another name", path,
                           inputs[i]);
    }
    path_text target;
    return find_target(path, &target, error);
}

bool path_has_ending(const char *path, const char *ending) {
    const char *end = path + strlen(path);
    return strlen(path) >= strlen(ending) && span_is((span){end - strlen(ending), end}, ending);
}

be_status output_find_ending(const char *path, const char *const *endings, int *index,
                             be_error *error) {
    char list[256] = "";
    for (int i = 0; endings[i]; i++) {
        if (path_has_ending(path, endings[i])) {
            if (index)
                *index = i;
            return BE_OK;
        }
        TEXT_APPEND(list, "%s%s", i == 0 ? "" : endings[i + 1] ? ", " : " or ", endings[i]);
    }
    return BE_FAIL(error, BE_BAD_INPUT, "cannot tell a format from the name %s: end it with %s",
                   path, list);
}
