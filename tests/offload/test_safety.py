"""A program does under breakeven what it does alone."""

import os
import signal
import subprocess
import sys

import pytest
from conftest import ALWAYS, BUILD, GUEST, LIBRARIES, needed, under

pytestmark = pytest.mark.usefixtures("reference_blas")


@pytest.mark.parametrize(
    ("scenario", "rounds"),
    [("calls", 1), ("threads", 6), ("forks", 11), ("signals", 1), ("errors", 1)],
)
def test_every_call_is_moved_and_counted(scenario, rounds):
    run = under(ALWAYS, needed(GUEST), scenario)
    assert run.status == 0, run.err
    assert run.count(ran_on="cpu") == {"dgemm": 2 * rounds, "dgesv": 2 * rounds}


def test_calls_inside_lapack_are_not_counted_again():
    run = under(["advise"], needed(GUEST), "threads", "errors")
    assert run.status == 0, run.err
    assert run.count(ran_on="original", reason="only recording") == {"dgemm": 14, "dgesv": 14}
    assert len(run.count()) == 2


def test_directed_rounding_is_left_to_the_library():
    run = under(ALWAYS, needed(GUEST), "rounding")
    assert (run.status, run.count(ran_on="original")) == (0, {"dgemm": 1})


def test_an_overflow_raises_its_flag():
    run = under(ALWAYS[:2], needed(GUEST), "overflow")
    assert (run.status, run.count(ran_on="cpu")) == (0, {"dgemm": 2})


def test_a_small_stack_keeps_its_calls():
    run = under(ALWAYS, needed(GUEST), "small-stacks")
    assert (run.status, run.count(reason="its stack is too small")) == (0, dict(dgemm=12, dgesv=12))


def test_an_interrupted_program_stops_its_shell():
    run = under(["advise"], "sh", "-c", "kill -INT $$")
    assert (run.status, run.document["exit_status"]) == (-signal.SIGINT, 130)


def test_tiny_calls_stay():
    run = under(["offload"], needed(GUEST), "threads")
    assert run.status == 0, run.err
    assert run.count(m=9, ran_on="original", reason="too small to gain") == {"dgemm": 6, "dgesv": 6}


def test_many_shapes_are_counted_in_bounded_room():
    run = under(["advise"], needed(GUEST), "shapes")
    assert run.count() == {"dgemm": 27001}
    assert run.count(m=420, n=420, k=420) == {"dgemm": 1}
    assert len(run.document["calls"]) < 2000


def test_a_killed_program_keeps_its_calls():
    run = under(["offload"], needed(GUEST), "killed")
    assert (run.status, run.document["exit_status"], run.count()) == (137, 137, {"dgemm": 1000})


def test_two_libraries_with_the_same_names_and_different_integers():
    modules = [needed(BUILD / f"tests/offload/guest{bits}.so") for bits in (32, 64)]
    script = "import ctypes, sys\nfor m in sys.argv[1:]: ctypes.CDLL(m).run_scenario(b'calls')"
    for words, place in ((ALWAYS, "cpu"), (["advise"], "original")):
        run = under(words, sys.executable, "-c", script, *modules, *modules)
        assert run.status == 0, run.err
        assert run.count(ran_on=place) == {"dgemm": 8, "dgesv": 8}


@pytest.mark.parametrize("library", ["openblas-pthread", "blis-openmp", "atlas"])
def test_other_libraries(library, monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{needed(LIBRARIES / library)}:{LIBRARIES}/lapack")
    under(ALWAYS, needed(GUEST), "calls").assert_moved("dgemm dgesv")
    assert under(["offload"], GUEST, "calls", "calls", "calls").status == 0


def test_a_full_gpu_leaves_that_call_to_the_cpu(monkeypatch):
    monkeypatch.setenv("POCL_MEMORY_LIMIT", "1")  # no array may then be over 256 MiB
    run = under(["offload", "--always", "--verify", "--backend", "opencl"], needed(GUEST), "wide")
    if "opencl cannot run here" in run.err or run.count(m=6000, ran_on="opencl:0"):
        pytest.skip("the first OpenCL device is not PoCL")
    assert run.status == 0, run.err
    assert run.count(ran_on="cpu", reason="GPU failed or was full") == {"dgemm": 1}
    assert run.count(ran_on="opencl:0") == {"dgemm": 2, "dgesv": 2}


UNUSUAL_MATRICES = """
import numpy as np
from scipy.linalg import blas, lapack
good = np.random.default_rng(0).standard_normal((90, 90))
good = good @ good.T + np.eye(90)
for kind in np.float32, np.float64:
    for row, value in ((5, np.nan), (70, np.inf), (slice(None), 0), (40, -1e9), (0, 1)):
        a = good.astype(kind)
        a[row, 40] = a[40, row] = value
        b = np.ones((90, 2), kind)
        f = dict(zip(NAMES, lapack.get_lapack_funcs(NAMES, [a])))
        results = [f[name](a) for name in NAMES[:2]] + [f[name](a, b) for name in NAMES[2:]]
        product = blas.get_blas_funcs("gemm", [a])(1, a, a, 0, np.full_like(a, np.nan))
        print([(r[-1], np.isnan(r[-2]).sum(), np.isnan(r[0]).sum()) for r in results])
        print(results[0][1], np.isnan(product).sum(), np.isinf(product).sum())
""".replace("NAMES", "('getrf', 'potrf', 'gesv', 'posv', 'trtrs')")


def test_info_pivots_and_nans_are_the_librarys_own(always):
    command = [sys.executable, "-c", UNUSUAL_MATRICES]
    run = under(always, *command)
    run.assert_moved("dgetrf sgetrf dgesv dtrtrs dgemm")
    assert run.out == subprocess.check_output(command, text=True)


def test_a_permutation_is_exact(always):
    script = (
        "import numpy as np\n"
        "a = np.random.default_rng(0).random((1200, 1200), np.float32)\n"
        "assert (np.eye(1200, dtype=np.float32)[::-1].copy() @ a == a[::-1]).all()"
    )
    under(always, sys.executable, "-c", script).assert_moved("sgemm")


def test_calls_for_nvidias_libraries_stay_without_a_gpu(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    script = (
        "import numpy as np\n"
        "a = np.diag(np.arange(700.0))\n"
        "assert (np.linalg.eigvalsh(a) == np.diag(a)).all()\n"
        "assert ((1j * a) @ (a + 0j) == 1j * a * a).all()"
    )
    run = under(["offload"], sys.executable, "-c", script)
    assert run.status == 0, run.err
    assert run.count(reason="needs a GPU that gains") == {"dsyevd": 1, "zgemm": 1}


def test_workers_of_a_pool_are_recorded():
    script = (
        "import multiprocessing, numpy as np\n"
        "a = np.eye(400)\n"
        "np.linalg.inv(a)\n"
        "with multiprocessing.get_context('fork').Pool(2) as pool:\n"
        "    assert all((x == a).all() for x in pool.map(np.linalg.inv, [a] * 5))"
    )
    run = under(ALWAYS, sys.executable, "-c", script)
    assert (run.status, run.count(ran_on="cpu")) == (0, {"dgesv": 6})


@pytest.mark.parametrize("command", ["advise", "offload"])
def test_streams_arguments_and_status_are_the_programs(command):
    script = 'cat; printf "%s|" "$@"; echo own >&2; exit 7'
    run = under([command], "sh", "-c", script, "sh", "--json", "a b", "--", stdin="in\n")
    assert (run.status, run.out) == (7, "in\n--json|a b|--|")
    assert run.err.startswith("own\n")
    assert "no call" in run.err and "statically" in run.err


def test_a_script_without_a_first_line_runs_as_from_a_shell(tmp_path):
    script = tmp_path / "job"
    script.write_text('echo "$1"; exit 5\n')
    script.chmod(0o700)
    run = under(["offload"], script, "a b")
    assert (run.status, run.out) == (5, "a b\n")


def test_no_signal_or_file_is_inherited():
    masks = "grep -E 'Sig(Blk|Ign)' /proc/self/status | cut -c18-"  # the C library owns the rest
    probe = ["sh", "-c", f"{masks}; ls /proc/self/fd"]
    assert under(["offload"], *probe).out == subprocess.check_output(probe, text=True)


def test_a_signal_to_breakeven_reaches_the_program():
    script = "trap 'exit 9' TERM; echo ready; while :; do sleep 0.05; done"
    command = [BUILD / "breakeven", "offload", "--", "sh", "-c", script]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGTERM)
        assert process.wait(30) == 9


@pytest.mark.parametrize("setting", ["OMP_PROC_BIND=true", "OMP_PLACES={0}", "GOMP_CPU_AFFINITY=0"])
def test_binding_threads_leaves_the_program_its_cores(setting, monkeypatch):
    monkeypatch.setenv(*setting.split("="))
    run = under(["offload"], sys.executable, "-c", "import os; print(os.sched_getaffinity(0))")
    assert run.out.strip() == str(os.sched_getaffinity(0))


def test_killing_breakeven_ends_the_program(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = [BUILD / "breakeven", "offload", "--", "sh", "-c", "echo; read line; echo alive"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.kill()
        process.wait()
        process.stdin.close()
        assert process.stdout.read() == b""


LIMITED_TO_ONE_THREAD = """
import ctypes, time
import numpy as np
from numpy._core import _multiarray_umath
ctypes.CDLL(_multiarray_umath.__file__).scipy_openblas_set_num_threads64_(1)
a = np.ones((1500, 1500))
time.sleep(0.5)
start, own = time.process_time(), time.perf_counter()
a @ (a + 1)
print((time.process_time() - start) / (time.perf_counter() - own))
"""


def test_a_thread_limit_that_is_set_later_holds():
    run = under(ALWAYS, sys.executable, "-c", LIMITED_TO_ONE_THREAD)
    run.assert_moved("dgemm")
    assert float(run.out) < 1.1


def test_an_overflow_is_no_failure_of_verify(always):
    script = "import numpy as np; a = np.full((90, 90), 1e30, 'f4'); print((a @ (a * 2)).min())"
    run = under(always, sys.executable, "-c", script)
    assert (run.out, run.count(reason="failed --verify")) == ("inf\n", {})


def test_an_indefinite_matrix_is_not_blamed_on_its_values(always):
    script = "import numpy as np, scipy.linalg as la; la.lapack.dpotrf(-np.eye(90))"
    run = under(always, sys.executable, "-c", script)
    assert run.count(reason="singular, or nearly") == {"dpotrf": 1}
