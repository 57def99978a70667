/* The answer on one screen, and a study's tables and figures. */
#include "analysis/analyse.h"
#include "core/text.h"
#include "support/program.h"
#include "support/records.h"

static const char *shown(record *r, const char *flag) {
    record_analyse(r);
    write_record("run.json", r);
    record_free(r);
    return BREAKEVEN_OK("show", "run.json", flag).out;
}

static void expect_one_screen(const char *text) {
    int lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    assert_in_range(lines, 10, 43);
}

static void a_gpus_run_has_a_row_for_each_job(void **state) {
    const char *run = repository_path("examples/gpu-run.json");
    const char *text = BREAKEVEN_OK("show", run).out;
    expect_one_screen(text);
    assert_contains(text, "matrix product, f32  n 176–448");
    assert_contains(text, "a single call wins in none");
    assert_null(strstr(text, "opencl"));
    const char *verbose = BREAKEVEN_OK("show", run, "--verbose").out;
    assert_contains(verbose, "under OpenCL");
    assert_null(strstr(verbose, "never wins"));
    const char *page = BREAKEVEN_OK("report", run, "-o", "-").out;
    assert_true(strstr(page, "n 176–448") < strstr(page, "Speed-ups of the H200"));
    assert_true(strstr(page, "Speed-ups of the H200") < strstr(page, "<h2>"));
}

/* The CPU takes n^3 ns, the GPU a tenth of that after a start-up of 3 s. */
static void add_job(record *r, const char *name, bool on_gpu) {
    for (int64_t n = 125; n <= 1000; n *= 2)
        for (int gpu = 0; gpu <= on_gpu; gpu++) {
            const double seconds = pow((double)n, 3) * (gpu ? 1e-10 : 1e-9);
            result *x =
                made_up_result(r, gpu ? BE_CUDA : BE_OPENMP, "tuned", n, seconds, seconds, 0.01);
            x->startup = (startup){gpu ? 3 : 0, 0, 0};
            x->work = x->flops = 2 * pow((double)n, 3);
            TEXT_SET(x->workload, "%s", name);
        }
}

static void start_up_is_repaid_by_calls_or_by_size(void **state) {
    record r = made_up_record();
    add_job(&r, "gemm", true);
    add_job(&r, "solve", false);
    const char *text = shown(&r, NULL);
    assert_contains(text, "is 10× as fast as");
    assert_contains(text, "4 calls, or 1500*");
    assert_contains(text, "CPU alone: 1.00 s at n = 1000");
}

static void many_jobs_and_faults_still_fit(void **state) {
    record r = made_up_record();
    for (int i = 0; i < 60; i++) {
        char name[NAME_BYTES];
        TEXT_SET(name, "job%d", i);
        add_job(&r, name, true);
        spoil_result(&r.results.items[r.results.count - 1], RESULT_WRONG);
    }
    const char *text = shown(&r, NULL);
    expect_one_screen(text);
    assert_contains(text, "WRONG: job0 cuda/tuned");
    assert_contains(text, "more jobs");
    assert_contains(text, "partial, since cuda/tuned was wrong");
}

static void a_run_without_a_gpu_ends_with_predictions(void **state) {
    record r = made_up_record();
    r.system.devices.count = 1;
    r.run.swept = true;
    add_job(&r, "gemm", false);
    add_job(&r, "det", false);
    const char *text = shown(&r, NULL);
    expect_one_screen(text);
    assert_contains(text, "predicted");
    assert_contains(text, "RTX 4090");
    assert_contains(text, "--on CARD");
    assert_null(strstr(text, "wins"));
    assert_contains(BREAKEVEN_OK("report", "run.json", "-o", "-").out,
                    "Predicted speed-ups of the RTX 4090");
}

static void a_study_draws_and_exports_what_it_compares(void **state) {
    static const char *const libraries[] = {"scalapack-reference", "scalapack-atlas",
                                            "scalapack-openblas"};
    record r = made_up_record();
    TEXT_SET(r.run.preset, "blas-vs-cuda");
    r.run.swept = false;
    TEXT_SET(r.system.devices.items[1].name, "a_b & \\input{x} | <i>100%%");
    for (int64_t n = 1000; n <= 2000; n *= 2) {
        for (int i = 0; i < 6; i++) {
            const double seconds = (double)n / 1000 / (i % 2 ? 4 : 1) / (1 + (i >> 1));
            result *x = made_up_result(&r, BE_MPI, libraries[i / 2], n, seconds, seconds, 0.01);
            x->ranks = i % 2 ? 4 : 1;
        }
        made_up_result(&r, BE_CUDA, "tuned", n, 0.001, 0.002, 0.01);
    }
    const char *text = shown(&r, NULL);
    assert_contains(text, "ATLAS, 4 ranks");
    const char *figure =
        strstr(BREAKEVEN_OK("report", "run.json", "-o", "-").out, "time against size");
    static const char *const lines[] = {"reference BLAS, 1 rank<", "OpenBLAS, 4 ranks<",
                                        "GPU, tuned<"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_true(strstr(figure, lines[i]) &&
                    strstr(figure, lines[i]) < strstr(figure, "</svg>"));

    BREAKEVEN_OK("export", "run.json", "-o", "tables.md");
    assert_contains(read_text("tables.md"),
                    "| ATLAS, 4 ranks | 125 ms | 250 ms |\n| gain | 4.00× | 4.00× |\n");
    assert_contains(read_text("tables.md"), "a\\_b &amp; \\\\input{x} \\| &lt;i&gt;100%");
    BREAKEVEN_OK("export", "run.json", "-o", "tables.tex");
    assert_contains(read_text("tables.tex"), "\\quad gain & 4.00$\\times$ & 4.00$\\times$ \\\\\n");
    assert_contains(read_text("tables.tex"),
                    "a\\_b \\& \\textbackslash{}input\\{x\\} $|$ $<$i$>$100\\%");
}

static void torus_has_one_compact_table(void **state) {
    const char *text = BREAKEVEN_OK("run", "--preset", "torus", "--size", "400,1600", "--backend",
                                    "serial,openmp", "--precision", "f64", "--timeout", "5")
                           .out;
    expect_one_screen(text);
    assert_contains(text, "speed-ups over serial/plain");
    assert_contains(strstr(text, "openmp/tuned"), "×");
}

int main(void) {
    const struct CMUnitTest tests[] = {program_test(a_gpus_run_has_a_row_for_each_job),
                                       program_test(start_up_is_repaid_by_calls_or_by_size),
                                       program_test(many_jobs_and_faults_still_fit),
                                       program_test(a_run_without_a_gpu_ends_with_predictions),
                                       program_test(a_study_draws_and_exports_what_it_compares),
                                       program_test(torus_has_one_compact_table)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
