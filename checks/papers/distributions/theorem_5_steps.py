"""The chain from the repaired Theorem 4 to the repaired Theorem 5, for the tied class and the dense one.

Each step is proved for all values of its variables. It takes its formulas from the theory, so that one step
ends on the very expression with which the next begins.
"""

from collections.abc import Callable, Sequence
from typing import Any

import sympy

from ....theory.constant import Form
from ....theory.distributions import rates
from ....theory.distributions.covering import log_covering
from ....theory.distributions.inputs import N, beta
from ....theory.distributions.learning_inputs import ORDER, M, epsilon, h_risk, h_sup, m, n
from ....theory.distributions.oracle import (
    FIRST_STAGE_RADIUS,
    I2_EXPONENT,
    ORACLE_THRESHOLD,
    SECOND_STAGE_EXPONENT,
    SECOND_STAGE_RADIUS,
)
from ....theory.distributions.rates import A1, A2, A3, A4, A5, A6, A7, C1, LEAST_EPSILON
from ....theory.notation import Expr
from ... import Claim
from .steps import CLASSES, REPAIRS, ascending, identical, increasing, put, step, together

FROM_THREE = {"N": "integers [3, oo)", "m": "integers [3, oo)"}
REF = "Section 4.6"
SHARE = 3 * m * epsilon / (8192 * M**2)
"""The proof measures each part of an exponent in multiples of this."""
SQUARED_ERROR = C1.symbol**2 * N ** (-2 * beta)
SECOND_STAGE = n * epsilon**2 / (A3.symbol * N**16)
LARGEST_H = {h_sup: C1.symbol + M, h_risk: SQUARED_ERROR}
t: Any = sympy.Symbol("t")


def large_epsilon() -> Expr:
    """The restriction on epsilon under which the whole proof runs."""
    return ascending(LEAST_EPSILON, epsilon)


def small_network(form: Form) -> Expr:
    """All that the tail bound needs of the choice of N."""
    return ascending(N, rates.resolution.form(form))


def lowered(radius: Any) -> Any:
    """A covering radius with epsilon lowered to twice the squared approximation error."""
    return radius.xreplace({epsilon: 2 * SQUARED_ERROR})


def absorbs(form: Form, radius: Any, weight: Any) -> Expr:
    """At the lowered radius, the covering bound is at most the weight times N log N, or N^2 log N."""
    return ascending(log_covering(form, lowered(radius)), weight * N ** ORDER[form] * sympy.log(N))


def _link(name: str, statement: Callable[[], Expr], text: str, **fields: Any) -> Claim:
    over = FROM_THREE | fields.pop("over", {})
    return step(f"theorem-5/{name}", statement, over, text=text, **{"ref": REF, **fields})


comparison = _link(
    "comparison",
    lambda: together(
        ascending(ORACLE_THRESHOLD, ORACLE_THRESHOLD.xreplace(LARGEST_H)),
        ascending(I2_EXPONENT, I2_EXPONENT.xreplace(LARGEST_H)),
        ascending(SECOND_STAGE_EXPONENT, put(-SECOND_STAGE, A3=A3.printed)),
    ),
    "Theorem 4 only weakens when the size and the risk of $h^*$ give way to their bounds, which brings in "
    "$A_3$.",
    given=lambda: [ascending(h_sup, LARGEST_H[h_sup]), ascending(h_risk, rates.APPROXIMATION_ERROR**2)],
)
threshold = _link(
    "threshold/repaired",
    lambda: ascending(ORACLE_THRESHOLD.xreplace(LARGEST_H), 9 * epsilon),
    r"For $N \ge 3$, the threshold of Theorem 4 is at most $9\epsilon$.",
    given=large_epsilon,
)
second_exponent = _link(
    "second-exponent/repaired",
    lambda: ascending(I2_EXPONENT.xreplace(LARGEST_H), rates.absorbed_exponents("repaired")[1]),
    r"For $N \ge 3$, the exponent of the second term is linear in $\epsilon$, with the factor 3/8.",
    given=large_epsilon,
)
radii = _link(
    "radii",
    lambda: together(*(ascending(lowered(each), each) for each in (FIRST_STAGE_RADIUS, SECOND_STAGE_RADIUS))),
    r"For $N \ge 3$, both covering radii shrink when $\epsilon$ is lowered to $2 C_1^2 N^{-2\beta}$.",
    given=large_epsilon,
)
larger_bags = _link(
    "larger-bags",
    lambda: ascending(put(SECOND_STAGE, n="least", N="largest"), SECOND_STAGE),
    "The second stage's part of the third exponent grows with $n$, and shrinks with $N$.",
    over={"least": "(0, n]", "largest": "[N, oo)"},
)
common_exponent = _link(
    "common-exponent",
    lambda: together(
        ascending(-2 * SHARE, rates.COMMON_EXPONENT),
        ascending(rates.absorbed_exponents("repaired")[1], rates.COMMON_EXPONENT),
    ),
    "One exponent, with the denominator 256, is above all three.",
)
three_terms = _link(
    "three-terms",
    lambda: ascending("exp(a) + exp(b) + exp(c)", 3 * sympy.exp(rates.COMMON_EXPONENT)),
    "The three terms add up to at most three times the exponential of their common exponent.",
    over=dict.fromkeys("abc", "reals"),
    given=lambda: [ascending(exponent, rates.COMMON_EXPONENT) for exponent in "abc"],
)
branch = _link(
    "minimum",
    lambda: identical(A4.printed, A4.repaired),
    r"Where $0 < A_1 \le A_2$, the minimum in $A_4$ is its branch with $A_2$.",
    over={"A2": "[A1, oo)"},
)
integer_part = _link(
    "integer-part",
    lambda: together("3 <= floor(x)", "x/2 <= floor(x) <= x"),
    "From 3 on, the integer part of a number is at least 3, and at least half of the number.",
    over={"x": "[3, oo)"},
)


def _steps(form: Form) -> dict[str, Claim]:
    size = N ** ORDER[form] * sympy.log(N)
    resolution, logarithm = rates.resolution.form(form), rates.log_factor(form) * sympy.log(m)
    decay = m ** -rates.rate.form(form)
    steps: dict[str, Claim] = {}

    def link(
        name: str,
        statement: Callable[[], Expr],
        text: str,
        after: Sequence[str] = (),
        given: Callable[[], list[Expr]] = list,
        **fields: Any,
    ) -> None:
        """A step whose hypotheses include the conclusions of the steps that it comes after."""
        earlier = [steps[other] for other in after]
        steps[name] = _link(
            f"{name}{REPAIRS[form]}",
            statement,
            f"For {CLASSES[form]}: {text}",
            given=lambda: [*(other.statement() for other in earlier), *given()],
            uses=earlier,
            **fields,
        )

    link(
        "weights",
        lambda: increasing(0, A1.form(form), A2.form(form)),
        "$0 < A_1 < A_2$, so $A_4$ is real and positive.",
    )
    link(
        "three-cells",
        lambda: together("3 <= m", ascending(3, resolution)),
        r"the added bound on $m$ gives $m \ge 3$ and $N \ge 3$.",
        over={"m": "integers [1, oo)"},
        given=lambda: [ascending(rates.sample_floor.form(form), m)],
    )
    link(
        "smaller-radius",
        lambda: ascending(log_covering(form, epsilon), log_covering(form, t)),
        "the covering bound grows as the radius shrinks.",
        over={"t": "(0, epsilon]"},
    )
    link(
        "first-weight",
        lambda: absorbs(form, FIRST_STAGE_RADIUS, A1.form(form)),
        "$A_1$ absorbs the covering bound of the first term.",
    )
    link(
        "second-weight",
        lambda: absorbs(form, SECOND_STAGE_RADIUS, A2.form(form)),
        "$A_2$ absorbs the covering bound of the third term.",
    )
    link(
        "choice-of-N",
        lambda: ascending(A2.symbol * size, SHARE),
        r"the choice of $N$ holds the part with $A_2$ to $3m\epsilon/(8192 M^2)$.",
        given=lambda: [large_epsilon(), put(small_network(form), A4=A4.form(form))],
    )
    link(
        "epsilon-in-m",
        lambda: ascending(2 * C1.symbol**2 * A4.symbol ** (-2 * beta) * decay, epsilon),
        r"the choice of $N$ turns the restriction on $\epsilon$ into one in terms of $m$.",
        given=lambda: [large_epsilon(), small_network(form)],
    )
    link(
        "choice-of-m",
        lambda: ascending(sympy.log(4 * m), put(A6.symbol * m * decay, A6=A6.form(form)), SHARE),
        r"the restriction on $m$ holds $\log 4m$ to $3m\epsilon/(8192 M^2)$.",
        ref="(4.29)",
        after=["epsilon-in-m"],
        given=lambda: [ascending(0, put(rates.restriction.form(form), A6=A6.form(form)))],
    )
    link(
        "choice-of-n",
        lambda: ascending(
            4 * SHARE, put(SECOND_STAGE, n=put(rates.bag_size.form(form), A5=A5.form(form)), N=resolution)
        ),
        r"at the least $n$ and the largest $N$, the second stage's part is at least $3m\epsilon/(2048 M^2)$.",
        after=["epsilon-in-m"],
    )
    link(
        "halved-exponents",
        lambda: together(*(ascending(rates.absorbed_exponents(form)[k], -2 * SHARE) for k in (0, 2))),
        "with the choices of $N$, $m$ and $n$, the first and third exponents are at most "
        r"$-3m\epsilon/(4096 M^2)$.",
        given=lambda: [
            ascending(A1.symbol, A2.symbol),
            ascending(sympy.log(4 * m), SHARE),
            ascending(4 * SHARE, SECOND_STAGE),
        ],
        after=["choice-of-N"],
    )
    link(
        "tail",
        lambda: ascending(3 * sympy.exp(rates.COMMON_EXPONENT), rates.tail_bound(form, 9 * epsilon)),
        r"three terms with the common exponent are within the tail bound at $t = 9\epsilon$.",
        ref="(4.30)",
    )
    link(
        "tail-integral",
        lambda: identical(
            (rates.tail_integral(form) * rates.tail_bound(form, t) / 3).diff(t), -rates.tail_bound(form, t)
        ),
        "the tail bound is minus the derivative of a multiple of itself, so its integral has the factor "
        "2304.",
        over={"t": "[0, oo)"},
    )
    link(
        "log-of-N",
        lambda: ascending(sympy.log(N), logarithm),
        r"$\log N$ is at most a multiple of $\log m$, with $\log^+ A_4$ in the factor.",
        given=lambda: [small_network(form)],
    )
    power = 2 ** (2 * beta) * A4.symbol ** (-2 * beta) * decay
    halfway = (9 * LEAST_EPSILON).xreplace({N ** (-2 * beta): power})
    start = halfway.xreplace({sympy.log(N): logarithm})
    link(
        "power-of-N",
        lambda: ascending(N ** (-2 * beta), power),
        r"$N^{-2\beta}$ falls at the theorem's rate in $m$.",
        given=lambda: [ascending(resolution / 2, N)],
    )
    link(
        "start-of-tail",
        lambda: ascending(9 * LEAST_EPSILON, halfway, start),
        "the bounds on $N$ bound the point from which the tail bound holds.",
        after=["log-of-N", "power-of-N"],
    )
    link(
        "expectation",
        lambda: ascending(
            start + rates.tail_integral(form), put(rates.risk_bound.form(form), A7=A7.form(form))
        ),
        "the start of the tail and its integral add up to no more than the theorem's bound.",
    )
    steps["halved-exponents"].uses = [steps["weights"], *(steps[f"choice-of-{size}"] for size in "Nmn")]
    return steps


SHARED = (
    comparison,
    threshold,
    second_exponent,
    radii,
    larger_bags,
    common_exponent,
    three_terms,
    branch,
    integer_part,
)
STEPS = {form: _steps(form) for form in REPAIRS}
