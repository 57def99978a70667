#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <png.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "core/random.h"
#include "files.h"
#include "formats/image.h"
#include "formats/output.h"

static int count_files(void) {
    DIR *folder = opendir(".");
    REQUIRE(folder, "cannot list the folder");
    int count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static void assert_holds(const char *path, const char *text) {
    const content loaded = load(path);
    assert_string_equal(loaded.bytes, text);
}

static void the_old_file_stays_until_the_commit(void **state) {
    (void)state;
    assert_int_equal(chmod(save("a", "old"), 0640), 0);
    const int files = count_files();
    for (int commit = 0; commit < 2; commit++) {
        output file;
        assert_ok(output_open("a", &file, &error));
        fputs("new", file.stream);
        fflush(file.stream);
        assert_holds("a", "old");
        if (commit)
            assert_ok(output_commit(&file, &error));
        else
            output_discard(&file);
        assert_holds("a", commit ? "new" : "old");
        assert_int_equal(count_files(), files);
    }
    struct stat facts;
    assert_int_equal(stat("a", &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0640);
}

static be_status write_whole(const char *path, const void *data, size_t bytes, be_error *error) {
    output file;
    TRY(output_open(path, &file, error));
    fwrite(data, 1, bytes, file.stream);
    return output_commit(&file, error);
}

static void a_failed_write_is_an_error_and_leaves_nothing(void **state) {
    (void)state;
    static const char bytes[100000];
    save("b", "old");
    const int files = count_files();
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max}), 0);
    be_error error;
    const be_status status = write_whole("b", bytes, sizeof bytes, &error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(status, BE_FAILED);
    assert_string_equal(error.message, "cannot write b: File too large");
    assert_holds("b", "old");
    assert_int_equal(count_files(), files);
}

static void the_cause_of_a_failed_write_is_kept(void **state) {
    (void)state;
    static const char bytes[1 << 16];
    output file;
    assert_ok(output_open("/dev/full", &file, &error));
    fwrite(bytes, 1, sizeof bytes, file.stream);
    assert_true(ferror(file.stream));
    errno = ENOENT;
    assert_fails(output_commit(&file, &error), BE_FAILED, "No space left");
}

static void links_and_pipes_stay_what_they_are(void **state) {
    (void)state;
    assert_int_equal(mkdir("inner", 0700), 0);
    assert_int_equal(symlink("target", "inner/link"), 0);
    assert_ok(write_whole("inner/link", "first", 5, &error));
    assert_ok(write_whole("inner/link", "second", 6, &error));
    assert_holds("inner/target", "second");

    assert_int_equal(mkfifo("pipe", 0600), 0);
    const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    assert_ok(write_whole("pipe", "abc", 3, &error));
    char got[8];
    assert_int_equal(read(reader, got, sizeof got), 3);
    close(reader);
}

static void bad_paths_are_refused_early(void **state) {
    (void)state;
    const char *const inputs[] = {"absent", save("input", "1")};
    assert_int_equal(link("input", "hard"), 0);
    assert_int_equal(symlink("input", "soft"), 0);
    assert_int_equal(symlink("loop", "loop"), 0);
    static const example paths[] = {{"./input", "overwrite the input"},
                                    {"hard", "overwrite the input"},
                                    {"soft", "overwrite the input"},
                                    {"no/out.csv", "the folder no does not exist"},
                                    {".", "is a folder"},
                                    {"input/x", "Not a directory"},
                                    {"loop", "cannot write"},
                                    {"", "cannot write"}};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_fails(output_check_path(paths[i].text, inputs, 2, &error), BE_BAD_INPUT,
                     paths[i].says);
    assert_ok(output_check_path("fresh", inputs, 2, &error));
    assert_int_equal(access("fresh", F_OK), -1);
    assert_non_null(freopen("input", "r", stdin));
    assert_fails(output_check_path("input", (const char *[]){"-"}, 1, &error), BE_BAD_INPUT,
                 "overwrite");
}

static void pictures_read_back(void **state) {
    (void)state;
    enum { WIDTH = 371, HEIGHT = 511 }; /* several parts, with seams inside rows */
    static uint8_t pixels[3 * WIDTH * HEIGHT];
    static uint8_t back[sizeof pixels];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)random_bits(1, i);
    assert_ok(image_write_png("p.png", pixels, WIDTH, HEIGHT, &error));
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, "p.png"));
    assert_true(image.width == WIDTH && image.height == HEIGHT && image.format == PNG_FORMAT_RGB);
    assert_true(png_image_finish_read(&image, NULL, back, 0, NULL));
    assert_memory_equal(back, pixels, sizeof pixels);
    assert_fails(image_write_png("p.png", pixels, 0, 1, &error), BE_BAD_INPUT, "0 x 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {program_test(the_old_file_stays_until_the_commit),
                                       program_test(a_failed_write_is_an_error_and_leaves_nothing),
                                       program_test(the_cause_of_a_failed_write_is_kept),
                                       program_test(links_and_pipes_stay_what_they_are),
                                       program_test(bad_paths_are_refused_early),
                                       program_test(pictures_read_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
