#include "cli/advice/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/mpi/supervisor.h"
#include "bench/workers/strings.h"
#include "core/clock.h"
#include "core/text.h"

/* Beside the program in a build, and in a folder of their own once installed. */
static be_status find_library(const char *name, char path[PATH_MAX], be_error *error) {
    static const char *const folders[] = {".", OWN_LIBRARY_FOLDER};
    char own[PATH_MAX];
    const char *slash = realpath("/proc/self/exe", own) ? strrchr(own, '/') : NULL;
    for (size_t i = 0; slash && i < COUNT_OF(folders); i++) {
        char tried[PATH_MAX];
        TEXT_SET(tried, "%.*s/%s/%s", (int)(slash - own), own, folders[i], name);
        if (realpath(tried, path))
            return BE_OK;
    }
    return BE_FAIL(error, BE_UNAVAILABLE, "%s is not installed with this program", name);
}

/* A private folder for the log, and for a link to a library whose path LD_PRELOAD cannot hold. */
typedef struct scratch {
    char folder[PATH_MAX], log[PATH_MAX], link[PATH_MAX];
    call_log *mapped;
} scratch;

static be_status make_log(scratch *s, const offload_settings *settings, be_error *error) {
    const char *base = getenv("TMPDIR");
    TEXT_SET(s->folder, "%s/breakeven-XXXXXX", base && base[0] == '/' ? base : "/tmp");
    if (!mkdtemp(s->folder))
        return BE_FAIL(error, BE_UNAVAILABLE, "cannot make %s: %s", s->folder, strerror(errno));
    TEXT_SET(s->log, "%s/calls", s->folder);
    const int file = open(s->log, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    /* With its room set aside, a full disk cannot fault the program. */
    const int failure = file < 0 ? errno : posix_fallocate(file, 0, sizeof(call_log));
    void *memory = failure
                       ? MAP_FAILED
                       : mmap(NULL, sizeof(call_log), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED)
        be_set_message(error, "cannot make %s: %s", s->log, strerror(failure ? failure : errno));
    if (file >= 0)
        close(file);
    if (memory == MAP_FAILED)
        return BE_UNAVAILABLE;
    s->mapped = memory;
    TEXT_SET(s->mapped->magic, "%s", CALL_LOG_MAGIC);
    s->mapped->settings = *settings;
    return BE_OK;
}

static void put_first(string_array *variables, const char *name, const char *value) {
    const char *rest = getenv(name);
    char *joined = allocate_or_exit(strlen(value) + (rest ? strlen(rest) : 0) + 2);
    sprintf(joined, "%s%s%s", value, rest && rest[0] ? ":" : "", rest ? rest : "");
    environment_set(variables, name, joined);
    free(joined);
}

/* The terminal's own signals reach the program by themselves. */
static int wait_and_pass_signals(pid_t program, const sigset_t *watched) {
    int status = 0;
    while (waitpid(program, &status, WNOHANG) == 0) {
        siginfo_t info;
        const int received = sigwaitinfo(watched, &info);
        if (received > 0 && received != SIGCHLD && info.si_code <= 0 && info.si_pid != program)
            kill(program, received);
    }
    return mpi_exit_status(status);
}

static cpu_set_t given_cpus;

static void note_given_cpus(void) {
    sched_getaffinity(0, sizeof given_cpus, &given_cpus);
}

/* Under OMP_PROC_BIND, the OpenMP runtime's constructor binds us to one core. This runs before it.
 */
__attribute__((section(".preinit_array"),
               used)) static void (*const before_libraries)(void) = note_given_cpus;

/* In the child. The program gets what we were given, and ends with us. */
static int become_program(pid_t parent, char *const *words, char *const *variables,
                          const sigset_t *mask) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        return ESRCH;
    sched_setaffinity(0, sizeof given_cpus, &given_cpus);
    sigprocmask(SIG_SETMASK, mask, NULL);
    execvpe(words[0], words, variables);
    return errno;
}

/* Gives 0, or the reason why it did not start. */
static int start_program(char *const *words, char *const *variables, const sigset_t *mask,
                         pid_t *program) {
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return errno;
    const pid_t parent = getpid();
    *program = fork();
    int failure = *program < 0 ? errno : 0;
    if (*program == 0) {
        failure = become_program(parent, words, variables, mask);
        _exit(write(report[1], &failure, sizeof failure) < 0);
    }
    close(report[1]);
    if (*program > 0 && read(report[0], &failure, sizeof failure) > 0)
        waitpid(*program, NULL, 0);
    close(report[0]);
    return failure;
}

static be_status spawn_and_wait(const text_list *command, char *const *variables, recording *r,
                                be_error *error) {
    static const int signals[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT,
                                  SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
    string_array words = {0};
    LIST_EACH (const char *, each, *command)
        strings_add(&words, *each, strlen(*each));
    sigset_t watched;
    sigset_t before;
    sigemptyset(&watched);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaddset(&watched, signals[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &watched, &before);
    pid_t program = 0;
    const double start = clock_now();
    const int failure = start_program(words.items, variables, &before, &program);
    r->exit_status = !failure            ? wait_and_pass_signals(program, &watched)
                     : failure == ENOENT ? 127
                                         : 126;
    r->seconds = clock_now() - start;
    /* What ended the program may also wait for us, and the summary is still to come. */
    while (sigtimedwait(&watched, NULL, &(struct timespec){0}) > 0)
        continue;
    sigprocmask(SIG_SETMASK, &before, NULL);
    strings_free(&words);
    return failure ? BE_FAIL(error, BE_BAD_INPUT, "cannot run %s: %s", command->items[0],
                             strerror(failure))
                   : BE_OK;
}

static be_status launch_in(scratch *s, const text_list *command, offload_settings *settings,
                           recording *r, be_error *error) {
    char preload[PATH_MAX];
    TRY(find_library("libbreakeven-preload.so", preload, error));
    TRY(find_library("libbreakeven-engine.so", settings->engine, error));
    TRY(make_log(s, settings, error));
    if (strpbrk(preload, " :$")) {
        TEXT_SET(s->link, "%s/libbreakeven-preload.so", s->folder);
        if (strpbrk(s->link, " :$") || symlink(preload, s->link) != 0)
            return BE_FAIL(error, BE_UNAVAILABLE, "LD_PRELOAD can hold neither %s nor %s", preload,
                           s->link);
    }
    string_array variables = environment_copy();
    environment_set(&variables, CALL_LOG_VARIABLE, s->log);
    put_first(&variables, "LD_PRELOAD", s->link[0] ? s->link : preload);
    /* A program that was built with AddressSanitizer would refuse to start behind our library. */
    put_first(&variables, "ASAN_OPTIONS", "verify_asan_link_order=0");
    const be_status status = spawn_and_wait(command, variables.items, r, error);
    strings_free(&variables);
    recording_read_log(r, s->mapped);
    return status;
}

be_status launch_program(const text_list *command, offload_settings settings, recording *r,
                         be_error *error) {
    if (getenv(CALL_LOG_VARIABLE))
        return BE_FAIL(error, BE_BAD_INPUT,
                       "this already runs under `breakeven advise` or `offload`");
    *r = (recording){.format = RECORDING_FORMAT};
    scratch *s = allocate_or_exit(sizeof *s);
    const be_status status = launch_in(s, command, &settings, r, error);
    if (s->mapped)
        munmap(s->mapped, sizeof *s->mapped);
    unlink(s->link);
    unlink(s->log);
    rmdir(s->folder);
    free(s);
    return status;
}
