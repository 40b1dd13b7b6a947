"""Facts, and what is evident from them: the ranges and signs of normal forms.

This is a fixed procedure. It propagates bounds, factors, and takes away multiples of one fact at a time.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce

from ....theory.terms.binders import BINDERS
from ....theory.terms.definedness import Requirement, Rule, evaluated, requirement, requirements
from ....theory.terms.functions import is_whole
from ....theory.terms.logic import (
    ANY,
    NEGATIVE,
    NOUGHT,
    POSITIVE,
    SIGNS,
    conjuncts,
    consequences,
    gap,
    lift_piecewise,
    negation,
)
from ....theory.terms.rationals import Rational
from ....theory.terms.tree import COMPARISONS, TRUE, Expr, call, var
from ..budget import tally
from .laws import PI, RISING, Normaliser
from .polynomials import HALF, Atom, FormTooLarge, Monomial, Poly, factored, plain
from .ranges import NOT_NEGATIVE, Range, image
from .structure import Linear, range_of_leaf


class Context(Normaliser):
    """The points at which all the facts are defined and true. It does not change once it is built."""

    def __init__(self, integers: frozenset[str] = frozenset()) -> None:
        super().__init__()
        self.integers = integers
        self.facts: tuple[Expr, ...] = ()
        self._facts: frozenset[Expr] = frozenset()
        self.absurd = False
        """Whether it is evident that there is no such point."""
        self._defined: set[Expr] = set()
        self._true: set[Expr] = set()  # the facts that are not comparisons, in normal form
        self._to_revisit: list[Expr] = []  # facts that may say more once more signs are known
        # The forms that were settled when it was built. An extension starts from these alone, so that what
        # is evident there does not depend on the questions that were asked here.
        self._inherited_forms: dict[Expr, Poly] = {}
        self._known: dict[Poly, Range] = {}  # of primitive forms with no constant term
        self._nonzero: set[Poly] = set()
        self._ranges: dict[Monomial, Range] = {}
        self._signs: dict[Poly, int] = {}
        self._extensions: dict[tuple[Expr, ...], Context] = {}

    def assume(self, *formulas: Expr) -> Context:
        """The context with further facts."""
        if formulas not in self._extensions:
            new = [fact for formula in formulas for fact in conjuncts(formula) if fact not in self._facts]
            self._extensions[formulas] = self._extended([*dict.fromkeys(new)], self.integers) if new else self
        return self._extensions[formulas]

    def naming(self, name: Expr, term: Expr) -> Context:
        """The context in which a new variable stands for a term."""
        integers = self.integers - {name.name}
        with suppress(ArithmeticError):
            integers |= {name.name} if self.is_whole(self.form(term)) else set()
        return self._extended(conjuncts(Expr("eq", name, term)), integers)

    @property
    def variables(self) -> frozenset[str]:
        return self.integers.union(*(fact.variables for fact in self.facts))

    def _extended(self, new: list[Expr], integers: frozenset[str]) -> Context:
        whole = {x for fact in new for x in fact.variables if fact.size == 4 and fact == is_whole(var(x))}
        child = Context(integers | whole)
        child.symmetric = self.symmetric | Linear(self).symmetric_by(new)
        child.facts, child.absurd = (*self.facts, *new), self.absurd
        child._facts = self._facts.union(new)
        child.settled, child._known = dict(self._inherited_forms), dict(self._known)
        child._defined, child._true, child._nonzero = set(self._defined), set(self._true), set(self._nonzero)
        pinned = child._pinned()
        child._learn_all([*new, *self._to_revisit])
        if child._pinned() > pinned or child.symmetric != self.symmetric:
            child.settled.clear()
            child._learn_all(child.facts)
        elif len(new) > 1 and child._to_revisit:
            child._learn_all(child._to_revisit)
        child.provisional.clear()
        child._inherited_forms = dict(child.settled)
        return child

    def _pinned(self) -> int:
        return sum(known.lo == known.hi for known in self._known.values())

    def _learn_all(self, facts: Iterable[Expr]) -> None:
        self._to_revisit = []
        self.provisional.clear()
        for fact in facts:
            before = self.open_signs
            if not self.absurd:
                with suppress(ArithmeticError):
                    self._learn(fact)
            if self.open_signs > before:
                self._to_revisit.append(fact)
        for key in [key for key in self._known if len(key.terms) > 1]:
            self._propagate(key)

    def _learn(self, fact: Expr) -> None:
        if fact.op == "or":  # a disjunction with one possibility left is that one
            possible = [arg for arg in fact.args if self.truth(arg) is not False]
            self.absurd |= not possible
            self.open_signs += 1
            for part in conjuncts(possible[0]) if len(possible) == 1 else ():
                self._learn(part)
            return
        self._learn_defined(fact.args[0] if fact.op in ("finite", "defined") else fact)
        if fact.op not in COMPARISONS:
            self._true.add(Linear(self).atom(fact))
            return
        if fact.op == "eq" and fact.args[0] == var(fact.args[0].name):
            name, value = map(self.form, fact.args)
            self._restrict(name, self.signs(value))
            if name.constant is None and not self.absurd:
                self._narrow(name, self.range(value))
        for each in (fact, *consequences(fact)):
            self._restrict(self.form(gap(each)), SIGNS[each.op])

    def _learn_defined(self, tree: Expr) -> None:
        """The parts of a tree that has a value have theirs, and so meet their requirements."""
        if tree in self._defined:
            return
        for node in evaluated(tree):
            if node in self._defined:
                continue
            self._defined.add(node)
            needs = conjuncts(requirement(node) or TRUE)
            if node.op == "norm":
                needs.append(call("ge", node**2, 0))
            elif node.op in BINDERS or node.op == "apply":
                self._defined.update(evaluated(Linear(self).atom(node)))
            for needed in needs:
                if needed.op in COMPARISONS:
                    self._restrict(self.form(gap(needed)), SIGNS[needed.op])

    def _restrict(self, poly: Poly, signs: int, reach: int = 3) -> None:
        signs &= self.signs(poly)
        self.absurd |= not signs
        if self.absurd or poly.constant is not None:
            return
        if not signs & NOUGHT:
            self._nonzero.add(poly.primitive[1])
        self._narrow(poly, Range.of_signs(signs))
        if reach and (same_sign := self.same_sign_form(poly)) is not None:
            self._restrict(same_sign, signs, reach - 1)
        if not reach or _is_linear(poly):
            return
        coefficient, factors = factored(poly)
        each = [self._signs_of_power(factor, exponent) for factor, exponent in factors]
        for index, (factor, exponent) in enumerate(factors):
            rest = _product([_sign(coefficient), *each[:index], *each[index + 1 :]])
            possible = [
                s for s in (NEGATIVE, NOUGHT, POSITIVE) if _product([_raised(s, exponent), rest]) & signs
            ]
            if factor not in (poly, -poly):
                self._restrict(factor, sum(possible), reach - 1)

    def _narrow(self, poly: Poly, allowed: Range) -> None:
        content, key, shift = _split(poly)
        before = self._known.get(key, Range())
        allowed = allowed.plus(Range.point(-shift)) if shift else allowed
        after = before.meet(allowed.scaled(content if content in (1, -1) else plain(1 / Fraction(content))))
        after = after.whole() if self.is_whole(key) else after
        self.absurd |= after.empty
        if after != before and not self.absurd:
            self._known[key] = after
            self._ranges.clear()
        self._signs.clear()

    def _propagate(self, key: Poly) -> None:
        """Bound each term of a known sum by the others."""
        if len(key.terms) > 6 or self.absurd:
            return
        terms = [(m, c, self._range_of_monomial(m).scaled(c)) for m, c in key.ordered]
        for monomial, c, own in terms:
            allowed = self._known[key]
            for other in (each for m, _, each in terms if m != monomial):
                allowed = allowed.plus(other.scaled(-1))
            if own.meet(allowed) != own:
                self.absurd |= own.meet(allowed).empty
                self._narrow(Poly([(monomial, c)]), allowed.shortened())

    def is_whole(self, poly: Poly) -> bool:
        """Whether it is evidently an integer."""
        return all(
            c.denominator == 1
            and all(e.denominator == 1 and e > 0 and self._is_whole(a) for a, e in monomial)
            for monomial, c in poly.terms.items()
        )

    def _is_whole(self, atom: Atom) -> bool:
        if atom.op in ("abs", "max"):
            return all(map(self.is_whole, atom.args))
        return (
            atom.op == "floor"
            or atom.expr.op == "dimension"
            or (atom.op == "var" and atom.expr.name in self.integers)
        )

    def range(self, poly: Poly) -> Range:
        """A range that holds the value, wherever there is one."""
        terms = [self._range_of_monomial(m).scaled(c) if m else Range.point(c) for m, c in poly.terms.items()]
        result = reduce(Range.plus, terms) if terms else Range.point(0)
        if len(poly.terms) > 1:
            content, key, shift = _split(poly)
            if key in self._known:
                result = result.meet(self._known[key].scaled(content).plus(Range.point(shift)))
        return result

    def _range_of_monomial(self, monomial: Monomial) -> Range:
        if (result := self._ranges.get(monomial)) is not None:
            return result
        if not monomial:
            return Range.point(1)
        (atom, exponent), *rest = monomial
        if rest:
            result = self._range_of_monomial(monomial[:1]).times(self._range_of_monomial(monomial[1:]))
        elif exponent != 1:
            result = self._range_of_monomial(((atom, 1),)).power(exponent)
        else:
            is_leaf = atom.op in ("var", "term")
            result = range_of_leaf(atom.expr) if is_leaf else image(atom.op, *map(self.range, atom.args))
            result = result.meet(Range.of_signs(self._signs_of_atom(atom)))
        if (known := self._known.get(_alone(monomial))) is not None:
            result = result.meet(known)
        # An empty range means that there is no value, and then every range is right.
        self._ranges[monomial] = result = Range() if result.empty else result
        return result

    def _signs_of_atom(self, atom: Atom) -> int:
        if atom.op in RISING and (point := RISING[atom.op].rational_point) and point[1] == 0:
            return self.signs(atom.args[0] - point[0])
        match atom.op:
            case "base":
                return self.signs(atom.args[0])
            case "abs":
                return _raised(self.signs(atom.args[0]), 2)
            case "sin" | "cos":  # positive on (0, pi), negative on (-pi, 0)
                angle = atom.args[0] + PI * (HALF if atom.op == "cos" else 0)
                for turned, sign in ((angle, POSITIVE), (-angle, NEGATIVE), (angle - PI, NEGATIVE)):
                    if not (room := self.signs(turned) | self.signs(PI - turned)) & NEGATIVE:
                        return sign | room & NOUGHT
        return ANY

    def signs(self, poly: Poly) -> int:
        """A set of signs that holds that of the value."""
        if poly.constant is not None:
            return _sign(poly.constant)
        if (signs := self._signs.get(poly)) is not None:
            return signs
        tally(0.03 + 0.025 * len(poly.terms))
        signs = self.range(poly).signs
        if signs & NOUGHT and poly.primitive[1] in self._nonzero:
            signs ^= NOUGHT
        self._signs[poly] = signs  # also ends any circle of questions
        if signs.bit_count() > 1 and not _is_linear(poly):
            with suppress(FormTooLarge):
                coefficient, factors = factored(poly)
                signs &= _product([_sign(coefficient), *(self._signs_of_power(f, k) for f, k in factors)])
        if signs.bit_count() > 1 and len(poly.terms) > 1:
            signs &= self._signs_by_a_fact(poly)
        self._signs[poly] = signs
        if signs.bit_count() > 1 and (same_sign := self.same_sign_form(poly)) is not None:
            self._signs[poly] = signs = signs & self.signs(same_sign)
        return signs

    def same_sign_form(self, poly: Poly) -> Poly | None:
        """A form of the same sign, from an increasing function applied to both sides of poly > 0."""
        moving = [atom for atom in poly.atoms if atom.expr.variables]
        if not moving or not 1 < len(poly.terms) <= 8:
            return None
        (poly, gains, losses), ops = _sides(poly), {atom.op for atom in moving}
        if ops == {"log"} and _is_linear(poly) and all(abs(c) <= 12 for m, c in poly.terms.items() if m):
            return self.exp(gains) - self.exp(losses)
        if not len(gains.terms) == len(losses.terms) == 1:
            return None
        if gains.atom and losses.atom and gains.atom.op == losses.atom.op in RISING:
            return gains.atom.args[0] - losses.atom.args[0]
        rooted = any(a in moving and e.denominator > 1 for monomial in poly.terms for a, e in monomial)
        if ("exp" in ops or rooted) and self.signs(gains) == self.signs(losses) == POSITIVE:
            return self.log(gains) - self.log(losses)
        return None

    def _signs_of_power(self, factor: Poly, exponent: Rational) -> int:
        return _raised(self.signs(factor), exponent)

    def _signs_by_a_fact(self, poly: Poly) -> int:
        """Take away a multiple of one known sum, and bound what is left."""
        signs, sums = ANY, list(self._known.items())
        for atom in poly.atoms:
            if atom.op == "floor":
                sums.append((Poly.power(atom) - atom.args[0], Range(-1, 0, True, False)))
            elif atom.op in ("abs", "max"):
                options = atom.args if atom.op == "max" else (atom.args[0], -atom.args[0])
                sums += [(Poly.power(atom) - option, NOT_NEGATIVE) for option in options]
        for key, known in sums:
            if 1 < len(key.terms) <= len(poly.terms) + 2:
                for multiple, rest in _remainders(poly, key):
                    signs &= self.range(rest).plus(known.scaled(multiple)).signs
        return signs

    def truth(self, formula: Expr) -> bool | None:
        """Its truth at the points where it is defined, if that is evident."""
        written, formula = formula, lift_piecewise(formula)
        if written.op in COMPARISONS and formula.op == "or":  # a piecewise: both branches would cost too much
            (test, then), (_, otherwise) = (branch.args for branch in formula.args)
            return None if (taken := self.truth(test)) is None else self.truth(then if taken else otherwise)
        if formula.op in ("and", "or"):
            decisive, result = formula.op == "or", formula.op != "or"
            for arg in formula.args:
                if (value := self.truth(arg)) is decisive:
                    return decisive
                result = None if value is None else result
            return result
        if formula in self._facts or negation(formula) in self._facts:
            return formula in self._facts
        if formula.op in ("finite", "defined") and formula.args[0] in self._defined:
            return True
        if formula.op == "finite" and formula.args[0].op in (*BINDERS, "apply"):  # only its own step can fail
            return True if Linear(self).atom(formula.args[0]) in self._defined else None
        if formula.op not in COMPARISONS:
            return True if Linear(self).atom(formula) in self._true else None
        try:
            signs = self.signs(self.form(gap(formula)))
        except ArithmeticError:
            return None
        return True if not signs & ~SIGNS[formula.op] else None if signs & SIGNS[formula.op] else False

    def requirements(self, tree: Expr, known: Expr | None, rule: Rule = requirement) -> Iterator[Requirement]:
        """Those of a tree, other than of the parts of the facts, and of ``known``."""
        parts = _parts(known) if known is not None else frozenset()
        taken = known.variables if known is not None else frozenset()
        return requirements(
            tree, lambda x: x in self._defined or x in parts, lambda: self.variables | taken, rule
        )

    def unmet(self, tree: Expr, known: Expr | None = None, rule: Rule = requirement) -> list[Requirement]:
        """Those of a tree's requirements that are not evident. ``known`` is defined throughout."""
        return [
            (guards, node, needed)
            for guards, node, needed in self.requirements(tree, known, rule)
            if not self.truth(needed)
            and (needed.variables <= tree.variables or not self.assume(*guards).truth(needed))
        ]


@lru_cache(maxsize=1 << 10)
def _parts(tree: Expr) -> frozenset[Expr]:
    return frozenset(evaluated(tree))


@lru_cache(maxsize=1 << 13)
def _split(poly: Poly) -> tuple[Rational, Poly, Rational]:
    """Write it as content * key + shift."""
    shift = poly.terms.get((), 0)
    return *(poly - shift).primitive, shift


@lru_cache(maxsize=1 << 12)
def _sides(poly: Poly) -> tuple[Poly, Poly, Poly]:
    """A positive multiple with coprime coefficients, and that as gains - losses."""
    poly = poly * abs(1 / Fraction(poly.primitive[0]))
    gains = Poly(term for term in poly.terms.items() if term[1] > 0)
    return poly, gains, gains - poly


@lru_cache(maxsize=1 << 13)
def _remainders(poly: Poly, key: Poly) -> list[tuple[Rational, Poly]]:
    """A few multiples of a sum that each cancel a term, with what they leave."""
    shared = {plain(Fraction(poly.terms[m]) / c) for m, c in key.terms.items() if m and m in poly.terms}
    return [(multiple, poly - key * multiple) for multiple in sorted(shared)[:3]]


@lru_cache(maxsize=1 << 12)
def _alone(monomial: Monomial) -> Poly:
    return Poly([(monomial, 1)])


def _is_linear(poly: Poly) -> bool:
    return all(len(m) <= 1 and all(e == 1 and a.op != "base" for a, e in m) for m in poly.terms)


def _sign(value: Rational) -> int:
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else NOUGHT


def _raised(signs: int, exponent: Rational) -> int:
    signs &= ~(NOUGHT if exponent < 0 else 0) & ~(NEGATIVE if exponent.denominator > 1 else 0)
    return signs ^ NEGATIVE | POSITIVE if signs & NEGATIVE and exponent % 2 == 0 else signs


def _product(factors: Iterable[int]) -> int:
    result = POSITIVE
    for signs in factors:
        flipped = (
            signs & NOUGHT | (POSITIVE if signs & NEGATIVE else 0) | (NEGATIVE if signs & POSITIVE else 0)
        )
        result = (signs if result & POSITIVE else 0) | (flipped if result & NEGATIVE else 0) | result & NOUGHT
    return result
