"""The chain from the repaired Theorem 4 to the repaired Theorem 5, for the tied class and the dense one.

Each step is proved for all values of its variables. It takes its formulas from the theory, so that one step
ends on the very expression with which the next begins.
"""

from collections.abc import Sequence
from typing import Any

from .....numerics.enclosure import derivative
from .....theory.distributions import rates
from .....theory.distributions.covering import T1, T2, covering_bound, size
from .....theory.distributions.oracle import (
    FIRST_STAGE_RADIUS,
    I2_EXPONENT,
    ORACLE_THRESHOLD,
    SECOND_STAGE_EXPONENT,
    SECOND_STAGE_RADIUS,
)
from .....theory.distributions.rates import COMMON_EXPONENT, LEAST_EPSILON
from .....theory.notation import Expr, read_expression, var
from .... import Claim
from .. import paper
from ..closed_forms import CLASSES, REPAIRS, free

FREE = free("R", "R_hat", "T1", "T2", "C1")
FROM_THREE = {"N": "integers [3, oo)", "m": "integers [3, oo)"}
REF = "Section 4.6"
SHARE = read_expression("3*m*epsilon/(8192*M^2)")
"""The proof measures each part of an exponent in multiples of this."""
SQUARED_ERROR = read_expression("C1^2*N^(-2*beta)")
SECOND_STAGE = read_expression("n*epsilon^2/(A3*N^16)")
LARGEST_H = {"h_sup": read_expression("C1 + M"), "h_risk": SQUARED_ERROR}
LARGE_EPSILON = f"{LEAST_EPSILON} <= epsilon"
"""The restriction on epsilon under which the whole proof runs."""
RADII = (FIRST_STAGE_RADIUS, SECOND_STAGE_RADIUS)


def small_network(form: str) -> str:
    """All that the tail bound needs of the choice of N."""
    return f"N <= {rates.resolution.term(form)}"


def lowered(radius: Expr) -> Expr:
    """A covering radius with epsilon lowered to twice the squared approximation error."""
    return radius.substitute({"epsilon": 2 * SQUARED_ERROR})


def absorbs(form: str, radius: Expr, weight: str) -> str:
    """At the lowered radius, the covering bound is at most the weight times N log N, or N^2 log N."""
    return f"{covering_bound.term(form, epsilon=lowered(radius))} <= {weight}*{size(form)}*log(N)"


def _link(name: str, statement: str, text: str, **fields: Any) -> Claim:
    over = FREE | FROM_THREE | fields.pop("over", {})
    return paper.claim(f"theorem-5/{name}", statement, over=over, text=text, **{"ref": REF, **fields})


comparison = _link(
    "comparison",
    f"{ORACLE_THRESHOLD} <= {ORACLE_THRESHOLD.substitute(LARGEST_H)}"
    f" and {I2_EXPONENT} <= {I2_EXPONENT.substitute(LARGEST_H)}"
    f" and {SECOND_STAGE_EXPONENT} <= {-SECOND_STAGE}",
    "Theorem 4 only weakens when the size and the risk of $h^*$ give way to their bounds, which brings in "
    "$A_3$.",
    given=[f"h_sup <= {LARGEST_H['h_sup']}", f"h_risk <= {rates.APPROXIMATION_ERROR**2}"],
)
threshold = _link(
    "threshold",
    f"{ORACLE_THRESHOLD.substitute(LARGEST_H)} <= 9*epsilon",
    r"For $N \ge 3$, the threshold of Theorem 4 is at most $9\epsilon$.",
    given=LARGE_EPSILON,
)
second_exponent = _link(
    "second-exponent",
    f"{I2_EXPONENT.substitute(LARGEST_H)} <= {rates.absorbed_exponents('repaired')[1]}",
    r"For $N \ge 3$, the exponent of the second term is linear in $\epsilon$, with the factor 3/8.",
    given=LARGE_EPSILON,
)
radii = _link(
    "radii",
    " and ".join(f"{lowered(radius)} <= {radius}" for radius in RADII),
    r"For $N \ge 3$, both covering radii shrink when $\epsilon$ is lowered to $2 C_1^2 N^{-2\beta}$.",
    given=LARGE_EPSILON,
)
larger_bags = _link(
    "larger-bags",
    f"{SECOND_STAGE.substitute({'n': var('least'), 'N': var('largest')})} <= {SECOND_STAGE}",
    "The second stage's part of the third exponent grows with $n$, and shrinks with $N$.",
    over={**free("A3"), "least": "(0, n]", "largest": "[N, oo)"},
)
common_exponent = _link(
    "common-exponent",
    f"{-2 * SHARE} <= {COMMON_EXPONENT} and {rates.absorbed_exponents('repaired')[1]} <= {COMMON_EXPONENT}",
    "One exponent, with the denominator 256, is above all three.",
)
three_terms = _link(
    "three-terms",
    f"exp(a) + exp(b) + exp(c) <= 3*exp({COMMON_EXPONENT})",
    "The three terms add up to at most three times the exponential of their common exponent.",
    over=dict.fromkeys("abc", "reals"),
    given=[f"{exponent} <= {COMMON_EXPONENT}" for exponent in "abc"],
)
branch = _link(
    "minimum",
    f"{rates.A4.term('printed')} == {rates.A4.term('repaired')}",
    r"Where $0 < A_1 \le A_2$, the minimum in $A_4$ is its branch with $A_2$.",
    over={**free("A1"), "A2": "[A1, oo)"},
)
integer_part = _link(
    "integer-part",
    "3 <= floor(x) and x/2 <= floor(x) and floor(x) <= x",
    "From 3 on, the integer part of a number is at least 3, and at least half of the number.",
    over={"x": "[3, oo)"},
)
mean_from_tail = _link(
    "mean-from-tail",
    "E[risk] <= start + 3/c",
    "A mean is at most the point from which a tail bound holds, plus the integral of that bound.",
    over={"risk": "random variable in [0, oo)", "start": "[0, oo)", "c": "(0, oo)"},
    given="for all t in [start, oo): P(risk > t) <= 3*exp(-c*t)",
)
positive_constants = paper.claim(
    "theorem-5/positive-constants",
    f"0 < C1 and 1 <= R_hat and 1 <= T1 and 1 <= {T1.term('dense')} and 1 <= T2 and 1 <= {T2.term('dense')}",
    over={**free("n_q", "R", "B_Q", "B_G"), "f_seminorm": "(0, oo)"},
    form="repaired",
    text=r"$C_1$, by which the proof divides, is positive unless $f$ is constant. So are the repaired "
    r"$\widehat R$, $T_1$ and $T_2$.",
    ref=REF,
)


def _steps(form: str) -> dict[str, Claim]:
    logarithm, decay = f"{rates.log_factor(form)}*log(m)", f"m^(-{rates.rate.term(form)})"
    resolution, bag_size = rates.resolution.term(form), rates.bag_size.term(form)
    steps: dict[str, Claim] = {}

    def link(
        name: str,
        statement: str,
        text: str,
        after: Sequence[str] = (),
        given: Sequence[str] = (),
        **fields: Any,
    ) -> None:
        """A step whose hypotheses include the conclusions of the steps that it comes after."""
        earlier = [steps[other] for other in after]
        steps[name] = _link(
            f"{name}{REPAIRS[form]}",
            statement,
            f"For {CLASSES[form]}: {text}",
            given=[*(other.statement for other in earlier), *given],
            form=form,
            uses=earlier,
            **fields,
        )

    link("weights", "0 < A1 < A2", "$0 < A_1 < A_2$, so $A_4$ is real and positive.")
    link(
        "three-cells",
        f"3 <= m and 3 <= {resolution}",
        r"the added bound on $m$ gives $m \ge 3$ and $N \ge 3$.",
        over={"m": "integers [1, oo)", **free("A4")},
        given=[f"{rates.sample_floor.term(form)} <= m"],
    )
    link(
        "smaller-radius",
        f"covering_bound <= {covering_bound.term(form, epsilon='t')}",
        "the covering bound grows as the radius shrinks.",
        over={"t": "(0, epsilon]"},
    )
    link(
        "first-weight",
        absorbs(form, FIRST_STAGE_RADIUS, "A1"),
        "$A_1$ absorbs the covering bound of the first term.",
    )
    link(
        "second-weight",
        absorbs(form, SECOND_STAGE_RADIUS, "A2"),
        "$A_2$ absorbs the covering bound of the third term.",
    )
    link(
        "choice-of-N",
        f"A2*{size(form)}*log(N) <= {SHARE}",
        r"the choice of $N$ holds the part with $A_2$ to $3m\epsilon/(8192 M^2)$.",
        over=free("A2"),
        given=[LARGE_EPSILON, f"N <= {rates.resolution.written_out(form, keep=['C1', 'A2'])}"],
    )
    link(
        "epsilon-in-m",
        f"2*C1^2*A4^(-2*beta)*{decay} <= epsilon",
        r"the choice of $N$ turns the restriction on $\epsilon$ into one in terms of $m$.",
        over=free("A4"),
        given=[LARGE_EPSILON, small_network(form)],
    )
    link(
        "choice-of-m",
        f"log(4*m) <= {rates.A6.term()}*m*{decay} <= {SHARE}",
        r"the restriction on $m$ holds $\log 4m$ to $3m\epsilon/(8192 M^2)$.",
        ref="(4.29)",
        after=["epsilon-in-m"],
        over=free("A4"),
        given=[f"0 <= {rates.restriction.written_out(form, keep=['C1', 'A4'])}"],
    )
    link(
        "choice-of-n",
        f"{4 * SHARE} <= {SECOND_STAGE.substitute({'n': bag_size, 'N': resolution})}",
        r"at the least $n$ and the largest $N$, the second stage's part is at least $3m\epsilon/(2048 M^2)$.",
        after=["epsilon-in-m"],
        over=free("A3", "A4"),
    )
    link(
        "halved-exponents",
        " and ".join(f"{rates.absorbed_exponents(form)[k]} <= {-2 * SHARE}" for k in (0, 2)),
        "with the choices of $N$, $m$ and $n$, the first and third exponents are at most "
        r"$-3m\epsilon/(4096 M^2)$.",
        after=["choice-of-N"],
        over=free("A1", "A2", "A3"),
        given=["A1 <= A2", f"log(4*m) <= {SHARE}", f"{4 * SHARE} <= {SECOND_STAGE}"],
    )
    link(
        "tail",
        f"3*exp({COMMON_EXPONENT}) <= {rates.tail_bound(form, '9*epsilon')}",
        r"three terms with the common exponent are within the tail bound at $t = 9\epsilon$.",
        ref="(4.30)",
    )
    tail = rates.tail_bound(form, "t")
    link(
        "tail-integral",
        f"{rates.tail_integral(form) * derivative(tail, 't') / 3} == {-tail}",
        "the tail bound is minus the derivative of a multiple of itself, so its integral has the factor "
        "2304.",
        over={"t": "[0, oo)"},
    )
    link(
        "log-of-N",
        f"log(N) <= {logarithm}",
        r"$\log N$ is at most a multiple of $\log m$, with $\log^+ A_4$ in the factor.",
        over=free("A4"),
        given=[small_network(form)],
    )
    power = f"2^(2*beta)*A4^(-2*beta)*{decay}"
    halfway = 9 * LEAST_EPSILON.replace({read_expression("N^(-2*beta)"): read_expression(power)})
    start = halfway.replace({read_expression("log(N)"): read_expression(logarithm)})
    link(
        "power-of-N",
        f"N^(-2*beta) <= {power}",
        r"$N^{-2\beta}$ falls at the theorem's rate in $m$.",
        over=free("A4"),
        given=[f"{resolution / 2} <= N"],
    )
    link(
        "start-of-tail",
        f"{9 * LEAST_EPSILON} <= {halfway} <= {start}",
        "the bounds on $N$ bound the point from which the tail bound holds.",
        after=["log-of-N", "power-of-N"],
        over=free("A4"),
    )
    link(
        "expectation",
        f"{start + rates.tail_integral(form)} <= {rates.risk_bound.term(form)}",
        "the start of the tail and its integral add up to no more than the theorem's bound.",
        over=free("A4"),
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
    mean_from_tail,
    positive_constants,
)
STEPS = {form: _steps(form) for form in REPAIRS}
