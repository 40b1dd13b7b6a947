"""The variables that the paper's constants are built from, as SymPy symbols."""

from sympy import Symbol

N = Symbol("N")
"""The mesh has $2N$ cells on $[-1, 1]$."""
d = Symbol("d")
r"""The dimension of $\Omega$."""
q = Symbol("q")
"""The degree of $Q$."""
beta = Symbol("beta")
"""The Hölder exponent of $f$."""
B_xi = Symbol("B_xi")
r"""The largest $|\xi \cdot x|$ on $\Omega$."""
B_hat_Q = Symbol("B_hat_Q")
r"""The largest $|Q|$ on $\Omega$."""
gamma_l1 = Symbol("gamma_l1")
r"""The $\ell^1$ norm of Lemma 1's coefficients."""
gamma_curvature = Symbol("gamma_curvature")
r"""The sum of $l (l - 1) |\gamma_{kl}|$, which bounds the second derivatives of $Q$'s ridge terms."""
B_g = Symbol("B_g")
r"""The largest $|g|$ on $[-B_\xi, B_\xi]$ or $[-B_Q, B_Q]$."""
g_lipschitz = Symbol("g_lipschitz")
"""The Lipschitz seminorm of $g$ on the same interval."""
f_sup = Symbol("f_sup")
"""The largest $|f|$ on $[-B_G, B_G]$."""
f_seminorm = Symbol("f_seminorm")
"""The Hölder seminorm of $f$ on the same interval."""
B = Symbol("B")
"""The half-length of Lemma 2's interval."""
alpha = Symbol("alpha")
"""The Hölder exponent in Lemma 2."""
g_seminorm = Symbol("g_seminorm")
"""The Hölder seminorm of $g$ in Lemma 2."""
l = Symbol("l")
"""The degree of one ridge term."""
