"""The sum of costs V(y, K alpha) plus lambda alpha'K alpha / 2: a near minimiser, and a bound from below.

The iterations are not trusted: any feasible alpha gives true bounds. Everything here runs inside the caller's
``precision`` block.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from flint import arb, arb_mat

from ....theory.notation import Expr, num
from ....theory.regions.losses import HINGE, Loss
from ...deadline import checkpoint
from ...enclosure import Enclosure, Evaluator, enclose
from ...enclosure.arithmetic import intervals as iv
from ...enclosure.arithmetic.balls import current_bits, fraction
from ...enclosure.number import ball

STEPS = 200
HALVINGS = 60


def in_balls(formula: Expr | None, label: Fraction) -> Callable[[arb], arb]:
    """One of a loss's formulas, at this label, as a function of its other variable."""
    evaluator = _compiled(formula, label)

    def value(x: arb) -> arb:
        values = evaluator.range([iv.around(x)])
        return arb.nan() if values[2] & (iv.PARTIAL | iv.EMPTY) else iv.as_ball(values)

    return value


@lru_cache(256)
def _compiled(formula: Expr, label: Fraction) -> Evaluator:
    return Evaluator(formula.substitute({"y": label}), sorted(formula.variables - {"y"}) or ["f"])


@dataclass(frozen=True)
class BallProblem:
    """The problem in the coefficients."""

    gram: arb_mat
    labels: Sequence[Fraction]
    costs: Sequence[Fraction]
    lam: Fraction
    loss: Loss

    def means(self, alpha: Sequence[arb]) -> list[arb]:
        return (self.gram * _column(alpha)).entries()

    def primal(self, alpha: Sequence[arb]) -> arb:
        means = self.means(alpha)
        return sum(self._each(self.loss.value, means), ball(self.lam) * dot(alpha, means) / 2)

    def dual(self, alpha: Sequence[Fraction]) -> arb:
        """Below the minimum, if ``alpha`` is feasible."""
        balls = list(map(ball, alpha))
        slopes = [ball(-self.lam * a / cost) for a, cost in zip(alpha, self.costs, strict=True)]
        return -sum(
            self._each(self.loss.conjugate, slopes), ball(self.lam) * dot(balls, self.means(balls)) / 2
        )

    def solve(self) -> list[Fraction]:
        """Rational coefficients that are feasible for the dual, and nearly optimal."""
        slopes = self._active_set() if self.loss == HINGE else self._newton()
        lo, hi = (None if end is None else enclose(end).lo for end in self.loss.slopes)
        alpha = []
        for slope, y, cost in zip(slopes, self.labels, self.costs, strict=True):
            s = fraction(slope.mid(), 1)
            s = y * lo if lo is not None and s / y < lo else y * hi if hi is not None and s / y > hi else s
            alpha.append(-cost * s / self.lam)
        return alpha

    def _each(self, formula: Expr | None, values: Sequence[arb]) -> list[arb]:
        items = zip(self.costs, self.labels, values, strict=True)
        return [ball(cost) * in_balls(formula, y)(value) for cost, y, value in items]

    def _newton(self) -> list[arb]:
        """The slopes at the minimiser, by damped steps on lambda alpha + costs V'(K alpha) = 0."""
        n, lam, small = len(self.labels), ball(self.lam), arb(2) ** (-2 * current_bits() // 5)
        alpha = [arb(0)] * n
        for _ in range(STEPS):
            checkpoint()
            means = [each.mid() for each in self.means(alpha)]
            slopes, curvatures = self._each(self.loss.slope, means), self._each(self.loss.curvature, means)
            jacobian = [
                [curvatures[i] * self.gram[i, j] + lam * (i == j) for j in range(n)] for i in range(n)
            ]
            step = _solved(jacobian, [lam * a + force for a, force in zip(alpha, slopes, strict=True)])
            before, trial = self.primal(alpha), alpha
            for halvings in range(HALVINGS):
                trial = [(a - change / 2**halvings).mid() for a, change in zip(alpha, step, strict=True)]
                if not self.primal(trial) > before:
                    break
            alpha = trial
            if self.loss.max_third == num(0) or not dot(step, step).sqrt() > small * dot(alpha, alpha).sqrt():
                break
        return [-lam * a / ball(cost) for a, cost in zip(alpha, self.costs, strict=True)]

    def _active_set(self) -> list[arb]:
        """The hinge's dual: the least u'Qu / 2 - c'u on the unit cube. A tiny ridge makes Q regular."""
        n, tiny = len(self.labels), arb(2) ** -(current_bits() // 2)
        signed = [ball(cost * y) for cost, y in zip(self.costs, self.labels, strict=True)]
        ridge = [[1 + tiny * (i == j) for j in range(n)] for i in range(n)]
        q = arb_mat(
            [[signed[i] * signed[j] * self.gram[i, j] * ridge[i][j] for j in range(n)] for i in range(n)]
        )
        c, u = [ball(cost * self.lam) for cost in self.costs], [arb(0)] * n
        free: list[int] = []
        for _ in range(STEPS * n):
            checkpoint()
            descent = [(b - a).mid() for a, b in zip((q * _column(u)).entries(), c, strict=True)]
            violation = {i: descent[i] * (1 - 2 * u[i]) / c[i] for i in range(n) if i not in free}
            if all(abs(descent[i]) < tiny * c[i] for i in free):
                worst = max(violation, key=lambda i: violation[i].mid(), default=None)
                if worst is None or not violation[worst] > tiny:
                    break
                free.append(worst)
            step = _solved([[q[i, j] for j in free] for i in free], [descent[i] for i in free])
            moves = {i: change for i, change in zip(free, step, strict=True) if not change.is_zero()}
            room = {i: ((int(change > 0) - u[i]) / change).mid() for i, change in moves.items()}
            length = min([arb(1), *room.values()])
            for i, change in moves.items():
                u[i] = (u[i] + length * change).mid()
                if room[i] <= length:
                    u[i] = arb(int(change > 0))
                    free.remove(i)
        return [-ball(y) * share for y, share in zip(self.labels, u, strict=True)]


def dot(a: Sequence[arb], b: Sequence[arb]) -> arb:
    return sum((x * y for x, y in zip(a, b, strict=True)), arb(0))


def root(square: arb) -> arb:
    """The square root of a number that is known not to be negative."""
    return square.nonnegative_part().sqrt()


def as_matrix(entries: Sequence[Sequence[Enclosure]]) -> arb_mat:
    return arb_mat([list(map(ball, row)) for row in entries])


def _column(values: Sequence[arb]) -> arb_mat:
    return arb_mat(len(values), 1, list(values))


def _solved(matrix: list[list[arb]], right: Sequence[arb]) -> list[arb]:
    return [each.mid() for each in arb_mat(matrix).solve(_column(right), algorithm="approx").entries()]
