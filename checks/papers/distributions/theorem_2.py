"""Theorem 2: a network of type (2, 3) approximates f(integral of g(Q(x))) for a polynomial Q."""

from typing import Any

from ....theory.distributions import counts
from ... import Claim
from . import paper
from .approximation_steps import error, hypotheses, network, output_vector, small_output_vector
from .closed_forms import free
from .lemma_2 import lemma_2
from .splines import define_spline

define_spline("power", "{}^l", "l, B")
OVER_TERMS = "sum(sum({}, l, 1, q), k, 1, n_q)".format
EACH_TERM = "for all k in integers [1, n_q]: for all l in integers [1, q]: {}".format
GAMMA = f"{OVER_TERMS('abs(gamma(k, l))')} <= gamma_l1"
UNITS = "for all k in integers [1, n_q]: norm(xi_k) == 1"
POLYNOMIAL = ["norm(X) <= 1", UNITS, GAMMA]
ANY = {
    **free("n_q"),
    **dict.fromkeys("abz", "function of two variables"),
    **dict.fromkeys("YZ", "random variable"),
    **dict.fromkeys("uv", "[-B, B]"),
    "l": "integers [1, oo)",
    "e": "[0, oo)",
    **dict.fromkeys("wy", "function"),
    "x": "vector in R^d",
    "bound": "reals",
}


def combination(term: str) -> str:
    """The right side of (2.11), with this in the place of the power l of the ridge k."""
    return f"(Q_0 + {OVER_TERMS(f'gamma(k, l)*{term}')})"


Q, Q_TILDE = combination("inner(xi_k, X)^l"), combination("L_power(l, 1, inner(xi_k, X))")


def _step(name: str, statement: str, **fields: Any) -> Claim:
    over = ANY | fields.pop("over", {})
    return paper.claim(f"theorem-2/{name}", statement, over=over, **{"ref": "Section 4.2", **fields})


GROWS_SLOWLY = "for all k in integers [1, oo): w(k + 1) <= w(k) + e"
product = _step(
    "product",
    "abs(a - b) <= abs(s - t) + abs(u - v)",
    over=dict.fromkeys("uvst", "[-1, 1]") | dict.fromkeys("ab", "reals"),
    given=["a == u*s", "b == v*t"],
    text="On $[-1, 1]$, a product moves by no more than its factors together.",
)
next_power = _step(
    "next-power",
    "abs(u^(k + 1) - v^(k + 1)) <= abs(u^k - v^k) + abs(u - v)",
    over=dict.fromkeys("uv", "[-1, 1]") | {"k": "integers [1, oo)"},
    by=[product.at(a="u^(k + 1)", b="v^(k + 1)", s="u^k", t="v^k")],
    text="So each power moves by at most $|u - v|$ more than the one before.",
)
increments = _step(
    "increments",
    "sum(w(k + 1) - w(k), k, 1, l - 1) <= (l - 1)*e",
    given=GROWS_SLOWLY,
    text="Such increments add up.",
)
linear_growth = _step(
    "linear-growth",
    "w(l) <= l*e",
    given=["w(1) <= e", GROWS_SLOWLY],
    by=[increments.at()],
    text="Their sum telescopes.",
)
lipschitz = _step(
    "lipschitz",
    "abs(u^l - v^l) <= l*abs(u - v)^1",
    over={"B": "(0, 1]"},
    by=[next_power.at(), linear_growth.at(w="k -> abs(u^k - v^k)", e="abs(u - v)")],
    text=r"On $[-1, 1]$, $u^\ell$ has the Lipschitz constant $\ell$.",
)
power = _step(
    "power",
    "abs(L_power(l, 1, s) - s^l) <= power_bound",
    over={"s": "[-1, 1]"},
    by=[lipschitz.at(B=1), lemma_2.at(g="u -> u^l", B=1, u="s", alpha=1, g_seminorm="l")],
    text=r"The spline of $u^\ell$ is within $2\ell / N$ of it on $[-1, 1]$.",
    ref="(4.8)",
)
POWERS = "for all l in integers [1, oo): for all s in [-1, 1]: abs(z(l, s) - s^l) <= 2*l/N"
projections = _step(
    "projections",
    "for all k in integers [1, n_q]: abs(inner(xi_k, x)) <= 1",
    given=["norm(x) <= 1", UNITS],
    text=r"On the unit ball, $|\xi_k \cdot x| \le 1$.",
)
terms = _step(
    "terms",
    EACH_TERM("abs(z(l, w(k)) - w(k)^l) <= 2*q/N"),
    given=["for all k in integers [1, n_q]: abs(w(k)) <= 1", POWERS],
    text="So (4.8) bounds the error of each term of (2.11) by $2q/N$.",
)
one_ridge = _step(
    "one-ridge",
    "abs(sum(w(l)*y(l), l, 1, q)) <= e*sum(abs(w(l)), l, 1, q)",
    given="for all l in integers [1, q]: abs(y(l)) <= e",
    text="The terms of one ridge are at most the norm of their coefficients times the largest.",
)
each_ridge = _step(
    "each-ridge",
    "abs(sum(gamma(k, l)*a(k, l), l, 1, q)) <= e*sum(abs(gamma(k, l)), l, 1, q)",
    over={"k": "integers [1, n_q]"},
    given=EACH_TERM("abs(a(k, l)) <= e"),
    by=[one_ridge.at(w="l -> gamma(k, l)", y="l -> a(k, l)")],
    text="That holds for each ridge.",
)
all_ridges = _step(
    "all-ridges",
    "abs(sum(w(k), k, 1, n_q)) <= e*sum(y(k), k, 1, n_q)",
    given="for all k in integers [1, n_q]: abs(w(k)) <= e*y(k)",
    text="The bounds on the ridges add up.",
)
triangle = _step(
    "triangle",
    f"abs({OVER_TERMS('gamma(k, l)*a(k, l)')}) <= e*{OVER_TERMS('abs(gamma(k, l))')}",
    given=EACH_TERM("abs(a(k, l)) <= e"),
    by=[
        each_ridge.at(),
        all_ridges.at(w="k -> sum(gamma(k, l)*a(k, l), l, 1, q)", y="k -> sum(abs(gamma(k, l)), l, 1, q)"),
    ],
    text=r"A combination is at most $\|\gamma\|_1$ times its largest term.",
)
combinations = _step(
    "combinations",
    f"abs({combination('a(k, l)')} - {combination('b(k, l)')}) <= e*gamma_l1",
    given=[EACH_TERM("abs(a(k, l) - b(k, l)) <= e"), GAMMA],
    by=[triangle.at(a="k, l -> a(k, l) - b(k, l)")],
    text="The same holds for the difference of two.",
)
ridges = _step(
    "ridges",
    f"abs({combination('z(l, inner(xi_k, x))')} - {combination('inner(xi_k, x)^l')}) <= polynomial_bound",
    given=["norm(x) <= 1", UNITS, GAMMA, POWERS],
    by=[
        projections.at(),
        terms.at(w="k -> inner(xi_k, x)"),
        combinations.at(a="k, l -> z(l, inner(xi_k, x))", b="k, l -> inner(xi_k, x)^l", e="2*q/N"),
    ],
    text=r"Hence errors as in (4.8) add up to at most $2q \|\gamma\|_1 / N$.",
    ref="(4.9)",
)
polynomial = _step(
    "polynomial",
    f"abs({Q_TILDE} - {Q}) <= polynomial_bound",
    given=POLYNOMIAL,
    by=[power.at(), ridges.at(z="l, s -> L_power(l, 1, s)", x="X")],
    text=r"The network $\widetilde Q$ is within $2q \|\gamma\|_1 / N$ of $Q$ on $\Omega$.",
    ref="(4.9)",
)
any_feature = _step(
    "any-feature",
    f"{error('B_Q', 'B_G', 'Y', 'Z')} <= bound",
    given=[
        "abs(Y) <= B_hat_Q",
        "abs(Z - Y) <= polynomial_bound",
        *hypotheses("B_Q", "B_G"),
        "composite_error_bound <= bound",
    ],
    by=[
        network.at(
            B="B_Q",
            C="B_G",
            delta="polynomial_bound",
            e="composite_inner_bound",
            bound="composite_error_bound",
        )
    ],
    text=r"Any network $Z$ that is so near to a feature $Y$ stays within $[-B_Q, B_Q]$, leaves an inner "
    "error of at most $3B_Q |g|_1 / N$, and so gives the theorem's bound.",
    ref="(4.11) to (4.14)",
)
count = paper.claim(
    "theorem-2/count",
    f"{counts.composite_layer_counts('n_q', 'q')} == free_parameters",
    over=free("n_q"),
    text="The layers' free parameters add up to $(2q + 10)N + (d + q) n_q + 3q + 15$.",
    ref="(4.15)",
)
paper.claim(
    "theorem-2",
    f"{error('B_Q', 'B_G', Q, Q_TILDE)} <= composite_error_bound and {small_output_vector('B_G')}",
    over=free("n_q"),
    given=[*POLYNOMIAL, f"abs({Q}) <= B_hat_Q", *hypotheses("B_Q", "B_G")],
    by=[polynomial.at(), any_feature.at(Y=Q, Z=Q_TILDE, bound="composite_error_bound"), output_vector("B_G")],
    uses=["lemma-1", count],
    rests_on="Lemma 1, by which every polynomial has the form (2.11)",
    text=r"For $Q$ in the form (2.11), a network of type (2, 3) and widths $n_q(2N + 3)$, $2N + 3$, $2N + "
    r"3$, with $\|c\|_\infty \le 4\|f\|_\infty N / B_G$, is within $(2B_G^\beta + (3B_Q |g|_1)^\beta) "
    r"|f|_\beta / N^\beta$ of $f(\int g(Q(x))\,d\mu)$ for every $\mu$, which is the law of $X$. The "
    "construction divides by $B_Q$ and $B_G$; if either is 0, the functional is constant.",
    ref="Theorem 2, (2.16)",
)
