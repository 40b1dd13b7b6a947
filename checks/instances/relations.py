"""What the body of a claim returns: a comparison that is not yet decided, or several joined together."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from numbers import Rational
from typing import Any, Literal

from ...numerics.elementary import exp as exp
from ...numerics.elementary import log as log
from ...numerics.elementary import norm as norm
from ...numerics.elementary import sqrt as sqrt
from ...numerics.enclosure import Enclosure
from ...numerics.enclosure.number import DEFAULT_BITS
from ...theory.caching import cached_property
from ...theory.errors import InputError
from ...theory.floats import is_float
from ...theory.notation import Expr, read_expression, to_text
from ...theory.notation.reading import is_sympy
from ...theory.printable import make_printable
from ...theory.scalars import read_count
from ..prover.decide import prove
from ..verdict import Status
from .rounding import ADVICE

Side = Any
"""An integer, a Fraction, an Enclosure, a constant expression, or a float, which never decides."""

Truth = bool | None
"""True or False if exact or ball arithmetic says so, and None if it cannot tell."""

ROUNDING = 1e-9  # a float margin within this share of the two sides may be a tie
MOST_DIGITS = 10**4
SIGNS = {"le": "<=", "lt": "<", "eq": "=="}


class Relation:
    """A statement about numbers, which only the engine may decide."""

    def truth(self) -> Truth:
        """Whether it holds, in exact or ball arithmetic."""
        raise NotImplementedError

    def looks_true(self) -> bool:
        """Whether it holds in floats, give or take their rounding."""
        raise NotImplementedError

    def tests(self) -> Iterator[Comparison]:
        """The comparisons in it whose hypotheses seem met, and that could have failed."""
        raise NotImplementedError

    def culprit(self) -> Comparison:
        """A comparison that makes this relation false, given that it is."""
        raise NotImplementedError

    def certifies(self) -> bool:
        """Whether some comparison that could have failed is rigorously reached and holds."""
        raise NotImplementedError

    def doubts(self) -> Iterator[str]:
        """Why it is not known whether it holds, given that it is not."""
        raise NotImplementedError

    def __bool__(self) -> bool:
        raise InputError("a relation has no truth value: join relations with all_of, any_of or assuming")


@dataclass(frozen=True, eq=False)
class Comparison(Relation):
    """``left <= right``, ``left < right`` or ``left == right``."""

    op: Literal["le", "lt", "eq"]
    left: Side
    right: Side
    values: Mapping[str, Any] = field(default_factory=dict)
    trivial: Side | None = None

    def __post_init__(self) -> None:
        for side in (self.left, self.right):
            if isinstance(side, bool | Relation | str) or getattr(side, "shape", ()) != ():
                raise InputError(f"each side of a relation must be one number, not {type(side).__name__}")
        make_printable(self, "left", "right", "values", "trivial")

    @cached_property
    def floats(self) -> tuple[float, float]:
        """The two sides, approximately."""
        return approximate(self.left), approximate(self.right)

    @property
    def relative_margin(self) -> float:
        """Right minus left as a share of their size, in [-1, 1]. An equality has none to spare."""
        left, right = self.floats
        if self.overlapping:
            share = 0.0
        elif math.isinf(left) != math.isinf(right):
            share = math.copysign(1, right - left)
        else:
            share = (right - left) / (abs(left) + abs(right) or 1)
        return -abs(share) if self.op == "eq" else share

    @property
    def rigorous(self) -> bool:
        """Whether neither side is a float."""
        return not (_is_float(self.left) or _is_float(self.right))

    @property
    def overlapping(self) -> bool:
        """Whether the sides are rigorous, and yet too near to tell apart."""
        return self.rigorous and self.truth() is None

    def truth(self) -> Truth:
        return self._truth if self.rigorous else None

    @cached_property
    def _truth(self) -> Truth:
        left, right = Enclosure.of(self.left), Enclosure.of(self.right)
        if left.hi < right.lo:
            return self.op != "eq"
        if left.lo > right.hi:
            return False
        if self.op == "le" and left.hi == right.lo:
            return True
        if self.op == "lt" and left.lo == right.hi:
            return False
        if left.exact and right.exact:
            return self.op == "eq"
        return self._tie()

    def _tie(self) -> Truth:
        """Overlapping sides are told apart only where both are known in closed form."""
        sides = (self.left, self.right)
        if any(isinstance(side, Enclosure) and not side.exact for side in sides):
            return None
        trees = [read_expression(side.lo if isinstance(side, Enclosure) else side, ()) for side in sides]
        return {Status.PROVED: True, Status.REFUTED: False}.get(prove(Expr(self.op, *trees)).status)

    def looks_true(self) -> bool:
        if (truth := self.truth()) is not None:
            return truth
        return self.relative_margin > (ROUNDING if self.op == "lt" else -ROUNDING)

    def tests(self) -> Iterator[Comparison]:
        informative = self.trivial is None or self.floats[1] < approximate(self.trivial)
        if informative and (self.op == "eq" or not self.overlapping):
            yield self

    def culprit(self) -> Comparison:
        return self

    def certifies(self) -> bool:
        return any(True for _ in self.tests()) and self.truth() is True

    def doubts(self) -> Iterator[str]:
        yield "the sides overlap" if self.rigorous else f"a side is a float: {ADVICE}"

    def __str__(self) -> str:
        return f"{decimal(self.left)} {SIGNS[self.op]} {decimal(self.right)}"


@dataclass(frozen=True, eq=False)
class Agreement(Comparison):
    """``left == right`` to a number of significant digits, which is all that enclosures can confirm."""

    digits: int = 12
    scale: Side = 0

    @property
    def rigorous(self) -> bool:
        return super().rigorous and not _is_float(self.scale)

    @cached_property
    def _truth(self) -> Truth:
        bits = DEFAULT_BITS + 4 * self.digits
        left, right, scale = (Enclosure.of(side, bits) for side in (self.left, self.right, self.scale))
        allowed = Enclosure.max(abs(left), abs(right), abs(scale)) / 10**self.digits
        truth = at_most(abs(left - right), allowed).truth()
        return self._tie() or None if truth is None else truth

    def looks_true(self) -> bool:
        if self.rigorous:
            return self.truth() is not False
        left, right = self.floats
        size = max(abs(left), abs(right), abs(approximate(self.scale)))
        return abs(left - right) <= size * max(ROUNDING, 10.0**-self.digits) < math.inf

    def tests(self) -> Iterator[Comparison]:
        if not self.overlapping:
            yield self

    def doubts(self) -> Iterator[str]:
        if not self.rigorous:
            yield from super().doubts()
        elif all(0 in Enclosure.of(side) for side in (self.left, self.right, self.scale)):
            yield "both sides may be 0, which has no significant digits: give agree a scale"
        else:
            yield f"the sides are not known to {self.digits} digits"


@dataclass(frozen=True, eq=False)
class Junction(Relation):
    """All of the parts, or at least one of them."""

    every: bool
    parts: tuple[Relation, ...]

    def __post_init__(self) -> None:
        for part in self.parts:
            require_relation(part)

    def truth(self) -> Truth:
        known = True
        for part in self.parts:
            truth = part.truth()
            if truth is (not self.every):
                return truth
            known &= truth is not None
        return self.every if known else None

    def looks_true(self) -> bool:
        return (all if self.every else any)(part.looks_true() for part in self.parts)

    def tests(self) -> Iterator[Comparison]:
        for part in self.parts:
            if self.every or part.looks_true() or not self.looks_true():
                yield from part.tests()

    def culprit(self) -> Comparison:
        return next(part for part in self.parts if part.truth() is False).culprit()

    def certifies(self) -> bool:
        return any(part.certifies() for part in self.parts)

    def doubts(self) -> Iterator[str]:
        return _doubts(self.parts)


@dataclass(frozen=True, eq=False)
class Implication(Relation):
    """The conclusion, wherever the hypothesis holds."""

    hypothesis: Relation
    conclusion: Relation

    def truth(self) -> Truth:
        met = self.hypothesis.truth()
        if met is False:
            return True
        concluded = self.conclusion.truth()
        return concluded if met or concluded else None

    def _reached(self) -> bool:
        met = self.hypothesis.truth()
        return self.hypothesis.looks_true() if met is None else met

    def looks_true(self) -> bool:
        return not self._reached() or self.conclusion.looks_true()

    def tests(self) -> Iterator[Comparison]:
        if self._reached():
            yield from self.conclusion.tests()

    def culprit(self) -> Comparison:
        return self.conclusion.culprit()

    def certifies(self) -> bool:
        return self.hypothesis.truth() is True and self.conclusion.certifies()

    def doubts(self) -> Iterator[str]:
        return _doubts([self.hypothesis, self.conclusion])


@dataclass(frozen=True, eq=False)
class Rounded(Relation):
    """A relation that was reached through rounding. However exact its sides look, it only suggests."""

    relation: Relation
    why: str

    def truth(self) -> Truth:
        return None

    def looks_true(self) -> bool:
        return self.relation.looks_true()

    def tests(self) -> Iterator[Comparison]:
        return self.relation.tests()

    def certifies(self) -> bool:
        return False

    def doubts(self) -> Iterator[str]:
        yield f"{self.why}: {ADVICE}"


def _doubts(parts: Iterable[Relation]) -> Iterator[str]:
    return (doubt for part in parts if part.truth() is None for doubt in part.doubts())


def at_most(
    left: Side, right: Side, *, values: Mapping[str, Any] | None = None, trivial: Side | None = None
) -> Relation:
    """``left <= right``.

    ``values`` are shown with a witness. An example on which ``right >= trivial`` could not have failed, and
    is not counted as a test: a probability bound passes ``trivial=1``.
    """
    return Comparison("le", left, right, values or {}, trivial)


def less_than(left: Side, right: Side, *, values: Mapping[str, Any] | None = None) -> Relation:
    """``left < right``."""
    return Comparison("lt", left, right, values or {})


def equal(left: Side, right: Side, *, values: Mapping[str, Any] | None = None) -> Relation:
    """``left == right``, exactly. Enclosures of positive width can refute it, and never confirm it."""
    return Comparison("eq", left, right, values or {})


def agree(left: Side, right: Side, *, digits: int = 12, scale: Side = 0) -> Relation:
    """``|left - right| <= 10^-digits max(|left|, |right|, |scale|)``: an identity, checked in enclosures.

    An enclosure of 0 has no significant digits. Where the sides may cancel to 0, ``scale`` is the size of
    their terms.
    """
    return Agreement("eq", left, right, digits=read_count(digits, "digits", MOST_DIGITS), scale=scale)


def all_of(*relations: Relation) -> Relation:
    """Every one of the relations."""
    return Junction(True, relations)


def any_of(*relations: Relation) -> Relation:
    """At least one of the relations."""
    if not relations:
        raise InputError("any_of needs at least one relation")
    return Junction(False, relations)


def assuming(hypothesis: Relation, conclusion: Relation) -> Relation:
    """The conclusion under a hypothesis. An example that fails the hypothesis is no test and no witness."""
    return Implication(require_relation(hypothesis), require_relation(conclusion))


def require_relation(value: object) -> Relation:
    """The value, if it is a relation."""
    if not isinstance(value, Relation):
        raise InputError(f"expected a relation such as at_most(left, right), not {type(value).__name__}")
    return value


def approximate(side: Side) -> float:
    """The nearest float, or an infinity beyond their range."""
    return float(side if _is_float(side) else Enclosure.of(side))


def decimal(value: Any) -> str:
    """A number to ten digits, or anything else as it prints."""
    if _is_float(value):
        return f"{float(value):.10g}"
    if isinstance(value, int | Fraction) and max(abs(value.numerator), value.denominator) < 10**10:
        return str(value)
    if isinstance(value, Rational | Enclosure) or getattr(value, "is_number", False):
        return Enclosure.of(value).decimal(10)
    return to_text(value) if isinstance(value, Expr) else str(value)


def _is_float(side: Side) -> bool:
    """Whether it is a float, or a SymPy expression with one in it."""
    if is_sympy(side):
        return any(atom.is_Float for atom in side.atoms())
    return is_float(side)
