"""Proposition 4: the average risk never exceeds the risk."""

from ....numerics.regions.rigorous import Problem, point
from ... import Relation, at_most, less_than
from . import paper
from .cases import SMOOTH_CASES, each, lone_point, mixed
from .spaces import FUNCTIONS, NONNEGATIVE, Combination, line_problems

RISKS = {
    "n": "integers [1, oo)",
    "i": "integers [1, n]",
    "X": "sequence of random vectors",  # uniform on each region, so E[...] integrates against its indicator
    "y": "sequence",
    "w": "nonnegative function on vectors",
    "f": "function on vectors",
    **dict.fromkeys("VD", "function of two variables"),  # the loss and its slope
    "m": "reals",
}
CONVEX = "for all a in reals, s in reals, t in reals: V(a, s) + D(a, s)*(t - s) <= V(a, t)"
MASS_1 = "for all k in integers [1, n]: E[w(X(k))] == 1"
MEAN, MEAN_LOSS = "E[w(X({0}))*f(X({0}))]", "E[w(X({0}))*V(y({0}), f(X({0})))]"

tangent = paper.claim(
    "proposition-4/tangent",
    f"E[w(X(i))*(V(y(i), m) + D(y(i), m)*(f(X(i)) - m))] <= {MEAN_LOSS.format('i')}",
    over=RISKS,
    given=[CONVEX],
    text="A convex loss lies above its tangent at $m$, and so does its integral over a region.",
    ref="proof of Proposition 4",
)

jensen = paper.claim(
    "proposition-4/jensen",
    f"V(y(i), {MEAN.format('i')}) <= {MEAN_LOSS.format('i')}",
    over=RISKS,
    given=[CONVEX, MASS_1],
    text="Jensen's inequality on one region: the loss of the mean is at most the mean of the loss.",
    ref="proof of Proposition 4",
    by=[tangent.at(m=MEAN.format("i"))],
)

paper.claim(
    "proposition-4",
    f"sum(V(y(k), {MEAN.format('k')}), k, 1, n) + lambda/2*norm^2 "
    f"<= sum({MEAN_LOSS.format('k')}, k, 1, n) + lambda/2*norm^2",
    over=RISKS,
    given=[CONVEX, MASS_1],
    text=r"If each $w \hat 1$ has mass 1, then $R_m(f) \le R(f)$ for every $f$ and every convex loss.",
    ref="Proposition 4",
    by=[jensen],
)


@paper.claim(
    "proposition-4/computed",
    text=r"The computed risks have $R_m(f) \le R(f)$, on the line with $w = 1$.",
    ref="Proposition 4",
    over={"problem": line_problems(NONNEGATIVE), "f": FUNCTIONS},
    examples=each([*SMOOTH_CASES, mixed(1, 1, "hinge")], f=Combination((9, point(-1)), (-5, point(1)))),
)
def computed(problem: Problem, f: Combination) -> Relation:
    curve = f.on(problem)
    return at_most(curve.average_risk, curve.risk)


@paper.claim(
    "proposition-4/mass-is-needed",
    text="The hypothesis cannot be dropped: for one point with $w = 1/2$ and the quadratic loss, "
    "$R(0) < R_m(0)$.",
    ref="Proposition 4",
)
def mass_is_needed() -> Relation:
    zero = Combination((0, point(0))).on(lone_point("1/2", 1))
    return less_than(zero.risk, zero.average_risk)
