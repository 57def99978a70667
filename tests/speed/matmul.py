"""Times breakeven.matmul against CuPy, on NumPy's arrays and on CuPy's."""

import statistics
import time

import breakeven as be
import cupy as cp
import numpy as np


def through_cupy(a, b):
    return (cp.asarray(a) @ cp.asarray(b)).get()


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    cp.cuda.get_current_stream().synchronize()
    return time.perf_counter() - start


def compare(what, theirs, a, b):
    """The first calls let `auto` start the GPU."""
    start = time.perf_counter()
    while time.perf_counter() - start < 1:
        seconds(be.matmul, a, b)
    pairs = [(seconds(be.matmul, a, b), seconds(theirs, a, b)) for _ in range(6)]
    ours, cupy = (1e3 * statistics.median(times) for times in zip(*pairs[1:], strict=True))
    print(f"{what} {a.dtype} n = {len(a)}: {ours:.2f} ms, CuPy {cupy:.2f} ms, {cupy / ours:.2f}x")


random = np.random.default_rng(1)
for n in (2048, 4096, 8192):
    for dtype in (np.float64, np.float32):
        a, b = random.random((2, n, n), dtype) - 0.5
        compare("NumPy", through_cupy, a, b)
        compare("CuPy", cp.matmul, cp.asarray(a), cp.asarray(b))
