"""The terms that a goal is about, and the facts that may bear on them."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from ....theory.terms.binders import (
    BINDERS,
    EXTREMA,
    PROBABILITY,
    contains,
    is_finite_range,
    parameter_of,
    region,
    value_at,
)
from ....theory.terms.logic import NOUGHT, POSITIVE, conjuncts, negation
from ....theory.terms.sorts import NUMBER, OUTCOME
from ....theory.terms.tree import COMPARISONS, Expr, call, num
from ...kernel.normal_form.context import Context
from ...kernel.normal_form.polynomials import GIVES_UP, ZERO, Atom, Poly
from ...kernel.normal_form.structure import Linear
from ...kernel.theorems.forms import mass, with_body
from ..attempt import SearchState
from ..solving import collect
from .declarations import ranges_of
from .derivation import Candidate
from .shapes import (
    as_poly,
    distinct,
    form_with_cases,
    has_expectation,
    has_structure,
    is_expectation,
    is_holder,
    is_indicator,
    is_sign,
    is_unknown,
    key_of,
    margin,
    only_option,
    outermost,
    structured_nodes,
    unknowns_in,
    written,
)

_MOST_CANDIDATES = 160
_DEEPEST = 2  # averages within averages


class Scene:
    """It starts from some terms, and grows by rounds: each source adds candidates, and they add terms."""

    def __init__(
        self,
        context: Context,
        seeds: Iterable[Expr],
        state: SearchState,
        sources: Sequence[Source],
        outer: Scene | None = None,
        *,
        has_averages: bool = True,
    ) -> None:
        self.context, self.state, self.sources, self.outer = context, state, sources, outer
        self.nesting: int = outer.nesting + 1 if outer else 0
        self.has_averages = has_averages and self.nesting <= _DEEPEST
        taken = outer.taken if outer else frozenset()
        self.seeds = list(seeds)
        self.taken = taken.union(context.variables, *(seed.variables for seed in self.seeds))
        """The names that a new variable must avoid."""
        self.terms: dict[Expr, int] = {}
        """The nodes that are not scalar, each with the round that brought it."""
        self.atoms: set[Atom] = set()
        self.comparisons: list[Candidate] = []
        self.others: list[Candidate] = []
        """Quantified facts, adjectives, alternatives, and equations of vectors."""
        self.unproved: set[Candidate | None] = set()
        self.given: tuple[Expr, ...] = ()
        """The sigma-algebra, if this is the scene within a conditional expectation."""
        self.round = 0
        self._averages: dict[object, Average] = {}
        self._seen: set[object] = set()
        self._atoms_of: dict[Expr, list[Atom]] = {}
        self._unrelated: list[Candidate] = []
        for seed in self.seeds:
            self.mention(seed)
        # At one outcome, expectations have nothing to say.
        nodes = [node for seed in self.seeds for node in seed.nodes(under_binders=True)]
        is_local = (
            any(node.op == "var" and node.sort == OUTCOME for node in nodes) and PROBABILITY not in nodes
        )
        for fact in context.facts:
            if fact.op != "defined" and has_structure(fact) and not (is_local and has_expectation(fact)):
                self.add(Candidate(fact, cost=0.3))

    def mention(self, term: Expr) -> None:
        for node in structured_nodes(term):
            if node not in self.terms:
                self.terms[node] = self.round
                self.atoms.update(self.atoms_of(node))
                if node.op in EXTREMA:
                    self._mention_constants(node)
        for node in outermost(term, is_indicator):
            self.atoms.update(self.atoms_of(node))

    def _mention_constants(self, binder: Expr) -> None:
        for part in binder.args[1].nodes(under_binders=True):
            if part.op == "integral" and not part.loose:
                self.mention(part)

    def atoms_of(self, term: Expr) -> list[Atom]:
        """The unknown numbers in a term or a formula."""
        if term not in self._atoms_of:
            self._atoms_of[term] = self._find_atoms(term)
        return self._atoms_of[term]

    def _find_atoms(self, term: Expr) -> list[Atom]:
        with suppress(*GIVES_UP):
            if term.sort == NUMBER:
                return unknowns_in(form_with_cases(self.context, term))
            if term.op in (*COMPARISONS, "and", "or", "not"):
                return [atom for arg in term.args for atom in self.atoms_of(arg)]
        return []

    def as_written(self, poly: Poly) -> Expr:
        """The term of a form, with each binder as it was written and not in normal form."""
        binders = (node for node in reversed(self.terms) if node.op in BINDERS)
        sources = {Linear(self.context).atom(node): node for node in binders}
        return written(poly).replace(sources, under_binders=False)

    def nodes(self, *ops: str) -> list[Expr]:
        """The terms with these operations, one for each normal form."""
        return distinct(self.context, (node for node in self.terms if node.op in ops))

    def facts(self, *ops: str) -> list[Candidate]:
        return [each for each in self.others if each.formula.op in ops]

    def is_new(self, *key: object) -> bool:
        """Whether this is the first time that a source asks, so that it offers nothing twice."""
        fresh = key not in self._seen
        self._seen.add(key)
        return fresh

    def add(self, candidate: Candidate) -> None:
        """Take the parts of a candidate. A comparison waits until it bears on the scene."""
        for formula in self._parts(candidate.formula):
            if not self.is_new(formula):
                continue
            part = candidate if formula == candidate.formula else candidate.giving(formula, 0)
            if formula.op not in COMPARISONS or formula.args[0].sort != NUMBER:
                self.others.append(part)
                if formula.op in ("eq", "apply", "not") and not part.steps:
                    self.mention(formula)
            elif not self._is_related(part):
                self._unrelated.append(part)
            else:
                self._take(part)

    def _take(self, candidate: Candidate) -> None:
        if len(self.comparisons) < _MOST_CANDIDATES:
            self.state.spend(0.15)
            self.comparisons.append(candidate)
            self.mention(candidate.formula)

    def _parts(self, formula: Expr) -> Iterator[Expr]:
        """Its conjuncts, without the alternatives that are evidently false, and with abs taken apart."""
        for part in [formula] if formula.op in COMPARISONS else conjuncts(formula):
            options = [x for x in part.args if self.context.truth(x) is not False] if part.op == "or" else []
            if len(options) == 1:
                yield from self._parts(options[0])
                continue
            yield part
            if len(options) > 1 and sum(map(has_structure, options)) == 1:  # the others may be refuted later
                yield from self._parts(next(filter(has_structure, options)))
            elif part.op in ("le", "lt", "ge", "gt"):
                small, large = part.args if part.op[0] == "l" else part.args[::-1]
                if small.op == "abs":
                    yield from (
                        call("l" + part.op[1], side, large) for side in (small.args[0], -small.args[0])
                    )

    def grow(self) -> bool:
        """One round. False if it added nothing."""
        count = len(self.comparisons) + len(self.others)
        self.round += 1
        for source in self.sources:
            self._relate()
            with suppress(*GIVES_UP):
                for candidate in source(self):
                    self.state.spend(0.1)
                    self.add(candidate)
        self._relate()
        self.averages()
        return len(self.comparisons) + len(self.others) > count

    def _relate(self) -> None:
        if not self.is_new("related", len(self.terms), len(self.atoms)):
            return
        waiting, self._unrelated = self._unrelated, []
        for candidate in waiting:
            if self._is_related(candidate):
                self._take(candidate)
            else:
                self._unrelated.append(candidate)

    def _is_related(self, candidate: Candidate) -> bool:
        """It shares an unknown. Outside every average, a given fact need only share a variable."""
        formula = candidate.formula
        if not self.atoms.isdisjoint(self.atoms_of(formula)):
            return True
        if candidate.steps and not has_structure(formula):  # an instance of a scalar lemma
            return candidate.steps[-1].text == "instance" and any(
                formula.variables & seed.variables for seed in self.seeds
            )
        has_binder = any(node.op == "lambda" for node in formula.nodes())
        is_given = not candidate.steps or (has_binder and candidate.steps[-1].text == "instance")
        if self.outer is not None:  # an expectation of the same random variable, at this point
            if any(node.op == "conditional" and node.args[0] in self.given for node in formula.nodes()):
                return False
            is_local = not formula.variables <= self.outer.taken and any(map(is_expectation, formula.nodes()))
            random = {
                term.name for seed in self.seeds for term in seed.nodes(under_binders=True) if term.sort.parts
            }
            return is_given and is_local and not formula.variables.isdisjoint(random)
        return is_given and any(formula.variables & term.variables for term in self.terms)

    def new_variable(self, function: Expr) -> Expr:
        return parameter_of(function, self.taken)

    def averages(self) -> list[Average]:
        """The integrals, by their measures. Within an average, only those that depend on its variable."""
        if not self.has_averages:
            return []
        for node in list(self.terms):
            is_own = self.outer is None or node not in self.outer.terms
            if node.op == "integral" and is_own and self.is_new("integral", node):
                key = key_of(self.context, node.args[0])
                if key not in self._averages:
                    self._averages[key] = Average(self, node, len(self._averages))
                self._averages[key].include(node)
        for average in self._averages.values():
            while average.scene.round < self.round:
                average.scene.grow()
        return list(self._averages.values())

    @property
    def signed(self) -> Context:
        """The context, with the signs that its integrals seem to have taken as true."""
        return self.context.assume(*(each.formula for each in self.comparisons if is_sign(each.formula)))

    def is_possible(self, formula: Expr) -> bool:
        return self.context.truth(formula) is not False and self.context.truth(negation(formula)) is not True


class Average:
    """The integrals of a scene against one measure, and the scene of their bodies at one variable."""

    def __init__(self, outer: Scene, first: Expr, number: int) -> None:
        self.outer, self.measure, self.number = outer, first.args[0], number
        self.x = outer.new_variable(first.args[1])
        self.integrals: list[Expr] = []
        self.mass = outer.context.form(mass(first)[1])
        context = outer.context.assume(only_option(outer.context, contains(region(first), self.x)))
        bodies = (
            self.body(node) for node in outer.terms if node.op == "integral" and node.args[0] == self.measure
        )
        context = context.assume(*(each.formula for body in bodies for each in ranges_of(context, body)))
        self.scene = Scene(context, [self.x], outer.state, outer.sources, outer)
        self.scene.given = self.measure.args[:1] if self.measure.op == "conditional" else ()
        for node in [
            node for node, when in outer.terms.items() if not when and node.op in ("apply", *EXTREMA)
        ]:
            self.scene.terms.setdefault(node, 0)

        for term in self._potentials(first):
            self.scene.seeds.append(term)
            self.scene.mention(term)

    def _potentials(self, total: Expr) -> Iterator[Expr]:
        """The terms outside a sum that are at its first index, at x and x + 1: they may telescope."""
        if not is_finite_range(where := region(total)):
            return
        context = self.outer.context
        for node in dict.fromkeys(node for seed in self.outer.seeds for node in outermost(seed, is_holder)):
            terms = [x for x in node.nodes() if x.op == "apply" and x.args[0].sort.name == "sequence"]
            first = [x for x in terms if context.form(x.args[1] - where.args[0]) == ZERO]
            if first and node.op != "integral":
                yield from (
                    node.replace({x: value_at(x.args[0], k) for x in first}) for k in (self.x, self.x + 1)
                )

    def include(self, integral: Expr) -> None:
        integral = integral.with_args([self.measure, integral.args[1]])
        self.outer.terms.setdefault(integral, self.outer.round)
        if integral not in self.integrals:
            self.integrals.append(integral)
            self.scene.seeds.append(self.body(integral))
            self.scene.taken |= integral.variables
            self.scene.mention(self.body(integral))
            for node in structured_nodes(self.body(integral)):
                if node.op == "integral" and self.x.name not in node.variables:
                    self.outer.mention(node)

    def mention_weights(self) -> None:
        """Where a weight multiplies an unknown that is bounded, its own sum joins the outer scene."""
        context, outer = self.scene.context, self.outer
        known = [margin(context, each.formula) for each in self.scene.comparisons if each.cost < 1.5]
        rows = [collect(poly, self.moves) for poly in known]
        bounded = {atom for each in rows if len(each) == 2 and () in each for row in each for atom, _ in row}
        bodies = (self.body(each) for each in self.integrals if each.sort == NUMBER and not outer.terms[each])
        for row in (row for body in bodies for row in collect(form_with_cases(context, body), self.moves)):
            explicit = tuple(pair for pair in row if not is_unknown(pair[0]))
            if explicit and any(atom in bounded and is_unknown(atom) for atom, _ in row):
                outer.mention(with_body(self.integrals[0], self.x, as_poly(explicit).expr))

    def moves(self, atom: Atom) -> bool:
        """Whether an atom depends on the variable."""
        return self.x.name in atom.expr.variables

    def body(self, integral: Expr) -> Expr:
        return value_at(integral.args[1], self.x)

    @property
    def informed(self) -> Context:
        """The context at a point, with the cheapest candidates and the signs of integrals taken as true."""
        known = (each for each in self.scene.comparisons if each.cost < 1.5 or each.formula.args[1] == num(0))
        short = (each.formula for each in known if len(self.scene.atoms_of(each.formula)) < 3)
        context = self.scene.context
        for formula in itertools.islice(short, 16):  # one by one, so that a later call shares the work
            context = context.assume(formula)
        return context

    def signs(self, integral: Expr) -> int:
        """The signs that the body of an integral evidently has."""
        body, context = self.body(integral), self.informed
        if is_indicator(body):
            return NOUGHT | POSITIVE
        return context.assume(call("defined", body)).signs(form_with_cases(context, body))

    def functionals(self, polys: Iterable[Poly]) -> Iterator[tuple[Expr, Expr]]:
        """Each atom of some forms that is linear in one of the integrals: a coefficient, and that integral.

        An inner product of two of them comes twice.
        """
        linear = Linear(self.outer.context)
        sources = {linear.atom(integral): integral for integral in reversed(self.integrals)}
        for atom in dict.fromkeys(atom for poly in polys for atom in poly.atoms):
            if atom.expr in sources:
                yield num(1), sources[atom.expr]
            elif atom.expr.op == "inner" and self.x.name not in atom.expr.variables:
                yield from (
                    (u, sources[v]) for u, v in (atom.expr.args, atom.expr.args[::-1]) if v in sources
                )
            elif atom.expr.op == "inner":
                for u, v in (atom.expr.args, atom.expr.args[::-1]):
                    if self.x.name not in u.variables:
                        yield from (
                            (u, each)
                            for each in self.integrals
                            if each.sort == v.sort and v in self.body(each).nodes()
                        )


Source = Callable[[Scene], Iterable[Candidate]]
