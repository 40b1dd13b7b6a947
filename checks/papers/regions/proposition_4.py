"""Proposition 4: the average risk never exceeds the risk."""

from ....numerics.regions.rigorous import Problem, point
from ....theory.notation import Expr, call, var
from ....theory.regions.losses import HINGE, QUADRATIC, Loss
from ... import Relation, at_most, less_than
from . import paper
from .cases import SMOOTH_CASES, each, lone_point, mixed
from .spaces import FUNCTIONS, NONNEGATIVE, Combination, line_problems


@paper.claim(
    "proposition-4",
    text=r"If each $w \hat 1$ has mass 1, then $R_m(f) \le R(f)$ for every $f$.",
    ref="Proposition 4",
    over={"problem": line_problems(NONNEGATIVE), "f": FUNCTIONS},
    examples=each([*SMOOTH_CASES, mixed(1, 1, "hinge")], f=Combination((9, point(-1)), (-5, point(1)))),
    uses=["proposition-4/jensen"],
)
def proposition_4(problem: Problem, f: Combination) -> Relation:
    curve = f.on(problem)
    return at_most(curve.average_risk, curve.risk)


def _convex(loss: Loss) -> Expr:
    p, s, t = map(var, "pst")
    between, at_s, at_t = (loss.value.substitute({"y": 1, "f": f}) for f in (p * s + (1 - p) * t, s, t))
    return call("le", between, p * at_s + (1 - p) * at_t)


paper.claim(
    "proposition-4/jensen",
    call("and", _convex(QUADRATIC), _convex(HINGE)),
    over={"p": "[0, 1]", "s": "reals", "t": "reals"},
    text="Jensen's inequality for two values, under the quadratic loss and under the hinge.",
    ref="proof of Proposition 4",
)


@paper.claim(
    "proposition-4/mass-is-needed",
    text="The hypothesis cannot be dropped: for one point with $w = 1/2$ and the quadratic loss, "
    "$R(0) < R_m(0)$.",
    ref="Proposition 4",
)
def mass_is_needed() -> Relation:
    zero = Combination((0, point(0))).on(lone_point("1/2", 1))
    return less_than(zero.risk, zero.average_risk)
