"""The symbols that the paper's constants are built from."""

from typing import Any

import sympy


def _input(name: str) -> Any:
    return sympy.Symbol(name)


N = _input("N")
"""The mesh has $2N$ cells on $[-1, 1]$."""
d = _input("d")
r"""The dimension of $\Omega$."""
q = _input("q")
"""The degree of $Q$."""
beta = _input("beta")
"""The Hölder exponent of $f$."""
B_xi = _input("B_xi")
r"""The largest $|\xi \cdot x|$ on $\Omega$."""
B_hat_Q = _input("B_hat_Q")
r"""The largest $|Q|$ on $\Omega$."""
gamma_l1 = _input("gamma_l1")
r"""The $\ell^1$ norm of Lemma 1's coefficients."""
gamma_curvature = _input("gamma_curvature")
r"""The sum of $l (l - 1) |\gamma_{kl}|$, which bounds the second derivatives of $Q$'s ridge terms."""
B_g = _input("B_g")
r"""The largest $|g|$ on $[-B_\xi, B_\xi]$ or $[-B_Q, B_Q]$."""
g_lipschitz = _input("g_lipschitz")
"""The Lipschitz seminorm of $g$ on the same interval."""
f_sup = _input("f_sup")
"""The largest $|f|$ on $[-B_G, B_G]$."""
f_seminorm = _input("f_seminorm")
"""The Hölder seminorm of $f$ on the same interval."""
B = _input("B")
"""The half-length of Lemma 2's interval."""
alpha = _input("alpha")
"""The Hölder exponent in Lemma 2."""
g_seminorm = _input("g_seminorm")
"""The Hölder seminorm of $g$ in Lemma 2."""
l = _input("l")
"""The degree of one ridge term."""
