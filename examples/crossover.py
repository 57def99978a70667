"""From which size a GPU wins at an FFT, a sort and an SVD, with one of three libraries.

python crossover.py cupy|torch|jax
"""

import sys
from importlib import import_module
from typing import Any

import breakeven as be
import numpy as np

on: Any = sys.argv[1]
xp = import_module("jax.numpy" if on == "jax" else on)
if on == "jax":
    import_module("jax").config.update("jax_enable_x64", True)
random = np.random.default_rng(1)

jobs: dict[str, tuple[Any, Any, int, tuple[int, int]]] = {
    "fft": (np.fft.fft2, xp.fft.fft2, 2, (16, 2048)),
    "sort": (np.sort, xp.msort if on == "torch" else xp.sort, 1, (256, 1 << 22)),
    "svd": (
        np.linalg.svdvals,
        (lambda a: xp.linalg.svd(a, compute_uv=False)) if on == "cupy" else xp.linalg.svdvals,
        2,
        (32, 1024),
    ),
}
for name, (cpu, gpu, dimensions, sizes) in jobs.items():

    def make(n: int, dimensions: int = dimensions) -> tuple[object]:
        return (random.random((n,) * dimensions),)

    print(be.crossover(make, cpu, gpu, sizes=sizes, on=on, name=name, seconds=0.1))
