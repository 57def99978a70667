"""Dense linear algebra and little else: a Lyapunov equation by the matrix sign function.

breakeven offload -- python control.py [STATES]
"""

import sys

import numpy as np
from scipy.linalg import lu_factor, lu_solve

n = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
random = np.random.default_rng(1)
system = random.standard_normal((n, n))
system *= 0.5 / np.sqrt(n)
system[np.diag_indices(n)] -= 1
inputs = random.standard_normal((n, n))
noise = inputs @ inputs.T

# Newton's iteration takes A to -I, and Q to twice the X of A X + X A' + Q = 0.
a, q = system.copy(), noise.copy()
for _ in range(5):
    inverse = lu_solve(lu_factor(a, check_finite=False), np.eye(n), check_finite=False)
    q += inverse @ q @ inverse.T
    q /= 2
    a += inverse
    a /= 2

drift = system @ q / 2
residual = np.linalg.norm(drift + drift.T + noise) / np.linalg.norm(noise)
print(f"mean variance {np.trace(q) / (2 * n):.4f}, residual {residual:.0e}")
