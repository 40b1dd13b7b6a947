"""The losses V(y, f), with their derivatives and conjugates, as trees in the label y and the value f."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from ..errors import InputError
from ..terms.tree import TRUE, Expr, call, num, var

if TYPE_CHECKING:
    from ..notation import Source

y, f, s = var("y"), var("f"), var("s")


@dataclass(frozen=True)
class Loss:
    """A loss that is convex in f. A user's own has only a name and a value: numerics derives the rest."""

    name: str
    value: Expr
    """V(y, f)."""
    slope: Expr | None = None
    """The derivative in f; at a kink, a subgradient."""
    curvature: Expr | None = None
    """The derivative of the slope in f, wherever it has one."""
    conjugate: Expr | None = None
    """The supremum over f of s f - V(y, f), in y and s, where ``feasible`` holds; elsewhere infinite."""
    slopes: tuple[Expr | None, Expr | None] = (None, None)
    """The ends of the range of s / y on which the conjugate is finite. None is no limit."""
    max_curvature: Expr | None = None
    """A Lipschitz constant M of the slope, in y. None if it has none or none is known."""
    max_third: Expr | None = None
    """A Lipschitz constant T of the curvature, in y. None if it has none or none is known."""
    margin: bool = False
    """Whether V depends on y f alone, and so expects the labels -1 and 1."""

    def __str__(self) -> str:
        return self.name

    @property
    def feasible(self) -> Expr:
        """The formula in y and s that says where the conjugate is finite."""
        lo, hi = self.slopes
        sides = [call("le", a, b) for a, b in ((lo, s / y), (s / y, hi)) if a is not None and b is not None]
        return Expr("and", *sides) if sides else TRUE


def _inside_margin(then: Expr) -> Expr:
    return call("piecewise", call("lt", y * f, 1), then, 0)


def _x_log_x(x: Expr) -> Expr:
    return call("piecewise", call("gt", x, 0), x * call("log", x), 0)


QUADRATIC = Loss(
    "quadratic",
    value=(y - f) ** 2 / 2,
    slope=f - y,
    curvature=num(1),
    conjugate=s * y + s**2 / 2,
    max_curvature=num(1),
    max_third=num(0),
)
HINGE = Loss(
    "hinge",
    value=call("max", 0, 1 - y * f),
    slope=_inside_margin(-y),
    curvature=num(0),
    conjugate=s / y,
    slopes=(num(-1), num(0)),
    margin=True,
)
SQUARED_HINGE = Loss(
    "squared_hinge",
    value=HINGE.value**2,
    slope=-2 * y * HINGE.value,
    curvature=_inside_margin(2 * y**2),
    conjugate=s / y + (s / y) ** 2 / 4,
    slopes=(None, num(0)),
    max_curvature=2 * y**2,
    margin=True,
)
LOGISTIC = Loss(
    "logistic",
    value=call("log", 1 + call("exp", -y * f)),
    slope=-y / (1 + call("exp", y * f)),
    curvature=y**2 / (2 + 2 * call("cosh", y * f)),
    conjugate=_x_log_x(-s / y) + _x_log_x(1 + s / y),
    slopes=(num(-1), num(0)),
    max_curvature=y**2 * Fraction(1, 4),
    max_third=abs(y) ** 3 / (6 * call("sqrt", 3)),
    margin=True,
)
LINEAR = Loss(
    "linear",
    value=-y * f,
    slope=-y,
    curvature=num(0),
    conjugate=num(0),
    slopes=(num(-1), num(-1)),
    max_curvature=num(0),
    max_third=num(0),
    margin=True,
)
LOSSES = {loss.name: loss for loss in (QUADRATIC, HINGE, SQUARED_HINGE, LOGISTIC, LINEAR)}


def read_loss(source: Loss | Source) -> Loss:
    """A loss by its name, or a user's own as an expression in y and f, which must be convex in f.

    >>> read_loss("Squared hinge") is SQUARED_HINGE
    True
    >>> sorted(read_loss("log(cosh(y - f))").value.variables)
    ['f', 'y']
    """
    if isinstance(source, Loss):
        return source
    if isinstance(source, str):
        name = "_".join(source.lower().replace("-", " ").split())
        if name in LOSSES:
            return LOSSES[name]
    from ..notation import read_expression

    advice = f"a loss is one of {', '.join(LOSSES)}, or a convex expression in the label y and the value f"
    try:
        value = read_expression(source, ("y", "f"))
    except InputError as error:
        raise InputError(f"{advice}: {error}") from error
    if "f" not in value.variables:
        raise InputError(f"{advice}: {value} does not depend on f")
    return Loss(str(value), value)
