"""A claim under some premises, as a problem for the prover."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ....theory.caching import cached_property
from ....theory.terms.domains import Domain
from ....theory.terms.kinds import Kind
from ....theory.terms.logic import conjuncts
from ....theory.terms.sorts import DIMENSION, NUMBER, dimensions
from ....theory.terms.tree import TRUE, Expr, joined, num
from ...kernel.normal_form.context import Context
from ...kernel.problem import Problem
from ...prover.reduction.shapes import has_structure
from .cases import Premise, sorts_in
from .definitions import definition_in

_LARGEST = 500  # nodes of a claim, once definitions are written out


class Written(NamedTuple):
    """A frame with its definitions written out."""

    claim: Expr
    formulas: dict[Premise, Expr]
    """Of the premises that are still needed."""
    values: dict[str, Expr]
    """Of the names that no longer appear."""


@dataclass(frozen=True)
class Frame:
    claim: Expr
    premises: tuple[Premise, ...] = ()
    unfolds: bool = True
    """Whether to write out the names that its equations define."""

    def adding(self, premises: Iterable[Premise]) -> Frame:
        return replace(self, premises=tuple(dict.fromkeys((*self.premises, *premises))))

    def without(self, *premises: Premise) -> Frame:
        return replace(self, premises=tuple(each for each in self.premises if each not in premises))

    @cached_property
    def names(self) -> frozenset[str]:
        return self.claim.variables.union(*(each.formula.variables for each in self.premises))

    @cached_property
    def integers(self) -> frozenset[str]:
        """Those that are declared, and those that the notation uses as indices."""
        declared = {each.name for each in self.premises if getattr(each.where, "integer", False)}
        formulas = (self.claim, *(each.formula for each in self.premises))
        return frozenset(declared.union(*map(indices_in, formulas)))

    @cached_property
    def written(self) -> Written:
        claim, formulas, values = self.claim, {each: each.formula for each in self.premises}, {}
        for premise in self.premises if self.unfolds else ():
            if premise.where is not None or (definition := definition_in(formulas[premise])) is None:
                continue
            bounds = self._bounds if definition.tested else Context()
            if (longer := definition.written_out(claim, bounds)).size > _LARGEST:
                continue
            others = {key: definition.written_out(x, bounds) for key, x in formulas.items() if key != premise}
            if any(definition.head.name in each.variables for each in (longer, *others.values())):
                others[premise] = formulas[premise]
            else:
                values[definition.head.name] = definition.value
            claim, formulas = longer, others
        guarded = {key: each for key, each in formulas.items() if each.op == "or"}
        if guarded:
            context = Context(self.integers).assume(*(x for x in formulas.values() if _is_plain(x)))
            formulas |= {key: _unguarded(each, context) for key, each in guarded.items()}
        return Written(claim, formulas, values)

    @cached_property
    def _bounds(self) -> Context:
        scalar = (each.formula for each in self.premises if not has_structure(each.formula))
        return Context(self.integers).assume(*(each for each in scalar if each.variables <= self.integers))

    @cached_property
    def problem(self) -> Problem:
        claim, formulas, _ = self.written
        terms = (claim, *formulas.values())
        sorts = {name: sort for term in terms for name, sort in sorts_in(term).items()}
        over: dict[str, Domain | Kind] = {
            name: Domain(integer=name in self.integers) if sort == NUMBER else Kind(sort)
            for name, sort in sorted(sorts.items())
        }
        labels = {
            label for term in terms for node in term.nodes(under_binders=True) for label in _labels(node)
        }
        over = {label: Domain(num(1), integer=True) for label in sorted(labels - {DIMENSION})} | {
            name: where for name, where in over.items() if name not in labels
        }
        given: list[Expr] = []
        for premise, formula in formulas.items():
            is_declaration = premise.where is not None and formula == premise.formula
            if is_declaration and premise.name not in over:
                continue
            if is_declaration and (merged := _merged(over[premise.name], premise.where)) is not None:
                over[premise.name] = merged
            else:
                given += [part for part in conjuncts(formula) if part != TRUE] if premise.where else [formula]
        return Problem(claim, over, tuple(given))


def _is_plain(formula: Expr) -> bool:
    return formula.op != "or" and not has_structure(formula)


def _unguarded(alternatives: Expr, context: Context) -> Expr:
    """Without those that are evidently false, so that what a guard protects can be used."""
    return joined("or", [each for each in alternatives.args if context.truth(each) is not False])


def _labels(node: Expr) -> list[str]:
    return [node.name] if node.op == "dimension" else dimensions(node.sort)


def _merged(old: Domain | Kind, new: Domain | Kind | None) -> Domain | Kind | None:
    """One declaration that says what two do, if there is one."""
    if isinstance(old, Domain) and isinstance(new, Domain):
        if (old.lo and new.lo) or (old.hi and new.hi):
            return None
        lower, upper = (old if old.lo else new), (old if old.hi else new)
        return Domain(lower.lo, upper.hi, lower.lo_open, upper.hi_open, old.integer or new.integer)
    if isinstance(old, Kind) and isinstance(new, Kind):
        is_bare = not old.adjectives and old.values is None
        if (old.values and new.values) or (old.on != new.on and not (is_bare and old.on is None)):
            return None
        adjectives = tuple(dict.fromkeys((*old.adjectives, *new.adjectives)))
        return Kind(old.sort, adjectives, old.values or new.values, new.on)
    return None


def indices_in(formula: Expr) -> Iterator[str]:
    """The symbols that index a sequence or end a range, and so can only be integers."""
    for node in formula.nodes(under_binders=True):
        is_term = node.op == "apply" and node.args[0].sort.name == "sequence"
        pending = [*node.args[is_term:]] if is_term or node.op in ("range", "basis") else []
        while pending:
            if (index := pending.pop()).op == "var":
                yield index.name
            pending += index.args if index.op in ("add", "sub", "neg") else ()
