"""An expression compiled once, for its ranges, slopes and Taylor coefficients on many boxes."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, TypeVar, cast

from flint import arb

from ...theory.terms.tree import Expr
from .algebra.folding import FoldingGraph
from .arithmetic import box_bounds
from .arithmetic import intervals as iv
from .arithmetic.balls import current_bits
from .arithmetic.intervals import PARTIAL, ROUGH, Interval
from .evaluation import as_expression, as_term
from .extrema.squares import quadratic
from .extrema.steering import slopes_on
from .objective import Family, Objective

Method = TypeVar("Method", bound=Callable[..., Any])


def _recompiling(method: Method) -> Method:
    """An evaluator is kept for long, and compiles in steps. So an interrupt discards what it has compiled."""

    @wraps(method)
    def guarded(self: "Evaluator", *args: Any, **kwargs: Any) -> Any:
        try:
            return method(self, *args, **kwargs)
        except BaseException:
            self._stale = True
            raise

    return cast(Method, guarded)


class Evaluator:
    """An expression or formula in the variables ``names``. Call its methods inside ``precision``.

    A box is a sequence of intervals, one for each name, as :func:`.intervals.span` makes them.

    >>> from lemmata.numerics.enclosure import precision
    >>> from lemmata.numerics.enclosure.intervals import span
    >>> with precision(64):
    ...     [float(end) for end in Evaluator("x^2", ["x"]).range([span(-1, 3)])[:2]]
    [0.0, 9.0]
    """

    def __init__(self, source: Any, names: Sequence[str]) -> None:
        self.names = tuple(names)
        self._expr = as_expression(source, self.names)
        self._compile()

    def _compile(self) -> None:
        self._node = FoldingGraph(self.names).read(self._expr)
        self._families: dict[int, Family] = {}
        self._stale = False

    def _objective(self) -> Objective:
        if self._stale:
            self._compile()
        bits = current_bits()
        if bits not in self._families:
            self._families[bits] = Family()
        return self._families[bits][self._node]

    @_recompiling
    def range(self, box: Sequence[Interval]) -> Interval:
        """The values where there are any, by plain interval arithmetic. The flags tell of the rest."""
        return self._objective().evaluate(box)[0]

    @_recompiling
    def at(self, point: Sequence[arb]) -> arb | None:
        """The value on some narrow balls. None unless it is certainly defined, and finite."""
        objective = self._objective()
        if jet := objective.jet(list(point), 0):
            return jet[0]
        value = objective.evaluate([iv.around(x) for x in point])[0]
        return None if value[2] & PARTIAL or not iv.is_bounded(value) else iv.as_ball(value)

    @_recompiling
    def gradient(self, box: Sequence[Interval]) -> list[Interval] | None:
        """Intervals G with f(x) - f(y) in G . (x - y) on the box, kinks and cusps included.

        None unless the function is certainly continuous there.
        """
        return slopes_on(_on_branch(self._objective(), box), box)

    @_recompiling
    def curvature(self, box: Sequence[Interval], name: str) -> Interval | None:
        """The second derivative in one variable. None unless the function is smooth on the box."""
        objective, whole, values = self._objective().on_branch(box)
        if whole[2] & ROUGH:
            return None
        if self.names.index(name) not in objective.axes:
            return iv.AT_ZERO
        objective.gradient(values)
        hessian = objective.hessian(values)
        return hessian[objective.axes.index(self.names.index(name))][-1] if hessian else None

    @_recompiling
    def taylor(self, box: Sequence[Interval], name: str, count: int) -> list[arb] | None:
        """Balls that hold f, f', f''/2, ... in one variable, at each point of the box.

        None unless the function is smooth on the box. If the box ends at a kink, they are those of its
        own side; so for a box that is a single point, None at a kink.
        """
        axis, objective = self.names.index(name), self._objective()
        if objective.choices:
            lo, hi, _ = box[axis]
            wider = list(box)
            if hi - lo <= (abs(hi) + 1) * arb(2) ** (8 - current_bits()):
                wider[axis] = iv.add(
                    box[axis], iv.around(arb(0, 1) * (abs(hi) + 1) * arb(2) ** -current_bits())
                )
            objective = objective.on_branch(wider)[0]
        return objective.taylor([iv.as_ball(x) for x in box], axis, count)

    @_recompiling
    def upper_bound(self, box: Sequence[Interval]) -> arb:
        """A bound on the values, by monotonicity and Taylor's theorem too. It may be infinite."""
        return _highest(self._objective(), box)

    @_recompiling
    def lower_bound(self, box: Sequence[Interval]) -> arb:
        """The like of :meth:`upper_bound`."""
        return (-_highest(self._objective().family[-self._node], box)).lower()


def _on_branch(objective: Objective, box: Sequence[Interval]) -> Objective:
    return objective.restricted(objective.evaluate(box)[1]) if objective.choices else objective


def _highest(objective: Objective, box: Sequence[Interval]) -> arb:
    return box_bounds.highest(_on_branch(objective, box), list(box), lambda *args: quadratic(*args)[0])


def derivative(expr: Expr, name: str) -> Expr:
    """The derivative by the chain rule. It is right wherever the expression is smooth.

    At a kink it is the slope of one side, and it takes no notice of jumps.

    >>> from lemmata.theory.notation import read_expression
    >>> derivative(read_expression("sin(x)", ["x"]), "x")
    cos(x)
    """
    graph = FoldingGraph([name, *sorted(expr.variables - {name})])
    return as_term(graph.derivative(graph.read(expr), 0))
