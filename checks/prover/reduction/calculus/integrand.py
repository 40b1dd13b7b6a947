"""The body of a sum or an integral on the line, as a function of its variable."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache, wraps
from typing import TypeVar

from .....theory.caching import cached_property
from .....theory.terms.binders import bind, fresh, is_infinite, parameter_of, region, value_at
from .....theory.terms.functions import is_whole
from .....theory.terms.logic import ANY, NOUGHT
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import TRUE, Expr, call, joined, num
from ....kernel.goals import Goal
from ....kernel.normal_form.context import Context
from ....kernel.normal_form.polynomials import ONE, ZERO, Atom, Poly, factored, product
from ....kernel.theorems.forms import limits
from ...attempt import SearchState
from ...solving import collect
from ..shapes import as_poly, has_structure, is_plain, is_structured

Result = TypeVar("Result")


def has_limits(node: Expr) -> bool:
    """Whether it is a sum of numbers over a range, or an integral on the line."""
    return (
        node.op == "integral"
        and node.sort == NUMBER
        and (node.args[0].op == "lebesgue" or region(node).op == "range")
    )


@lru_cache(maxsize=1 << 12)
def is_explicit(node: Expr) -> bool:
    """Whether it has limits, and its variable occurs only in formulas and in other such terms."""
    if not has_limits(node):
        return False
    x = parameter_of(node.args[1], node.variables)
    return is_formula_in(x, value_at(node.args[1], x))


def is_formula_in(x: Expr, term: Expr) -> bool:
    if x.name not in term.variables or is_explicit(term):
        return True
    return not is_structured(term) and all(is_formula_in(x, arg) for arg in term.args)


def seen_signs(state: SearchState, context: Context, term: Expr) -> int:
    """The signs that a term evidently has, or else that it has on samples."""
    if has_structure(term):
        return context.signs(context.form(term))
    facts = tuple(fact for fact in context.facts if is_plain(fact))
    cloud = state.survey(Goal(context, TRUE), facts, term.variables)[1]
    state.spend(0.1 + term.size / 40)
    return cloud.sign(term) if len(cloud) else ANY


class Integrand:
    """A sum or an integral in a context."""

    def __init__(self, state: SearchState, context: Context, node: Expr) -> None:
        self.state, self.context, self.node = state, context, node
        self.x = parameter_of(node.args[1], context.variables | node.variables)
        self.body = value_at(node.args[1], self.x)
        self.lo, self.hi = limits(node)
        self.is_sum = node.args[0].op == "counting"
        self.is_bounded = not is_infinite(self.lo) and not is_infinite(self.hi)

    def of(self, node: Expr) -> Integrand:
        return Integrand(self.state, self.context, node)

    def with_body(self, body: Expr) -> Integrand:
        return self.of(Expr("integral", self.node.args[0], bind(self.x, body)))

    def between(self, lo: Expr, hi: Expr, *, is_sum: bool | None = None) -> Integrand:
        is_sum = self.is_sum if is_sum is None else is_sum
        measure = call("counting", call("range", lo, hi)) if is_sum else call("lebesgue", lo, hi)
        return self.of(Expr("integral", measure, self.node.args[1]))

    def at(self, point: Expr, term: Expr | None = None) -> Expr:
        """The body, or another term, at a point."""
        return (term or self.body).replace({self.x: point})

    def moves(self, atom: Atom) -> bool:
        return self.x.name in atom.expr.variables

    def moving_nodes(self) -> Iterator[Expr]:
        return (node for node in self.body.nodes() if self.x.name in node.variables)

    @cached_property
    def inside(self) -> Context:
        """The context in which the variable lies between the limits."""
        ends = zip(("ge", "le") if self.is_sum else ("gt", "lt"), (self.lo, self.hi), strict=True)
        bounds = [call(op, self.x, end) for op, end in ends if not is_infinite(end)]
        return self.context.assume(*[is_whole(self.x)] * self.is_sum, *bounds)

    def seen(self, term: Expr) -> int:
        """The signs that a term seems to have between the limits."""
        return seen_signs(self.state, self.inside if self.x.name in term.variables else self.context, term)

    @property
    def trend(self) -> int:
        """The signs that the slope of the body seems to have, other than 0."""
        return self.seen(self.at(self.x + Fraction(1, 64)) - self.body) & ~NOUGHT

    @cached_property
    def _stand_ins(self) -> dict[Expr, Expr]:
        """A positive variable for each base that may not be. Then q^(k + 1) is q q^k in normal form."""
        bases = dict.fromkeys(node.args[0] for node in self._powers)
        doubtful = [base for base in bases if not self.context.truth(call("gt", base, 0))]
        return {
            base: fresh(f"w{i}", self.inside.variables | self.body.variables)
            for i, base in enumerate(doubtful)
        }

    @property
    def _powers(self) -> list[Expr]:
        powers = (node for node in self.moving_nodes() if node.op == "pow" and self.is_sum)
        return [node for node in powers if self.x.name not in node.args[0].variables]

    @cached_property
    def algebra(self) -> Context:
        """The context of the normal forms, in which the stand-ins are positive."""
        return self.inside.assume(*(call("gt", w, 0) for w in self._stand_ins.values()))

    @cached_property
    def form(self) -> Poly:
        return self.normal(self.body)

    def normal(self, term: Expr) -> Poly:
        """The normal form of a term, with the stand-ins."""
        if any(map(is_explicit, (node for node in term.nodes() if self.x.name in node.variables))):
            raise ArithmeticError("it holds another sum or integral")
        return self.algebra.form(self._with_stand_ins(term) if self._stand_ins else term)

    def _with_stand_ins(self, term: Expr) -> Expr:
        powers = [node for node in term.nodes() if node.op == "pow" and self.x.name in node.args[1].variables]
        return term.replace({p: p.args[0].replace(self._stand_ins) ** p.args[1] for p in powers})

    def written(self, poly: Poly) -> Expr:
        """The term of a normal form, with one power of each base in the place of its stand-in."""
        if not self._stand_ins:
            return poly.expr
        parts = []
        for row, c in collect(poly, lambda atom: atom.op == "exp").items():
            coefficient, factors = factored(c)
            rest, exponent, powers = dict(factors), self.algebra.log(as_poly(row)), []
            for base, w in self._stand_ins.items():
                (log,) = self.algebra.form(call("log", w)).atoms
                own = collect(exponent, log.__eq__).get(((log, 1),), ZERO)
                exponent -= own * Poly.power(log)
                if (own := own + rest.pop(self.algebra.form(w), 0)) != ZERO:
                    powers.append(base if own == ONE else base**own.expr)
            scale = product(f**k for f, k in rest.items()) * self.algebra.exp(exponent) * coefficient
            parts.append(joined("mul", [scale.expr] * (scale != ONE) + powers, num(1)))
        return joined("add", parts, num(0)).replace({w: base for base, w in self._stand_ins.items()})


def remembered(find: Callable[[Integrand], Result]) -> Callable[[Integrand], Result]:
    """One search works it out once for each term and each set of scalar facts."""

    @wraps(find)
    def lookup(integrand: Integrand) -> Result:
        names = integrand.node.variables
        facts = tuple(fact for fact in integrand.context.facts if is_plain(fact) and fact.variables & names)
        key, notes = (find, integrand.node, facts), integrand.state.notes
        if key not in notes:
            notes[key] = find(integrand)
        return notes[key]

    return lookup
