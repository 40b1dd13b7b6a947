"""Earlier claims as lemmas: each becomes a hypothesis, for all values of the variables that are its own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from ...theory.errors import InputError
from ...theory.terms.binders import BINDERS, OMEGA, as_set, over, reduced, value_at
from ...theory.terms.definedness import requirements
from ...theory.terms.functions import is_whole
from ...theory.terms.logic import negation
from ...theory.terms.sorts import DIMENSION, NUMBER, OUTCOME
from ...theory.terms.tree import TRUE, Expr, call, joined, var
from ..kernel.goals import definedness
from ..kernel.growth import ORDERS, links
from ..kernel.normal_form.context import Context
from ..prover.reduction.shapes import has_structure
from ..verdict import Status, Verdict
from .claim import Claim
from .scope import Scope, scope_of

Standing = Mapping[str, Sequence[str]]
"""For the id of each lemma that does not fail, the ids of what it leaves unproved, itself included."""


def decide_by_lemmas(
    claim: Claim, scope: Scope, standing: Standing, decide: Callable[..., Verdict]
) -> Verdict:
    """Try the lemmas that are proved, then none, and then all. Only a proof may rest on a lemma.

    ``decide`` takes more hypotheses, and perhaps a formula and a scope in the place of the claim's.
    """
    if len({lemma.id for lemma in claim.lemmas}) < len(set(claim.lemmas)):
        raise InputError(f"{claim.id} is by two lemmas with one id; give each its own")
    statements = _statements(claim, scope, standing, decide)
    alone = cache(lambda: decide(()))

    def by(names: list[str]) -> Verdict | None:
        verdict = decide([formula for name in names for formula in statements[name]])
        if verdict.status is not Status.PROVED:
            return None
        assumes = tuple(dict.fromkeys(each for name in names for each in standing[name]))
        if doubtful := [name for name in names if not _has_values(statements[name], scope, decide)]:
            if (verdict_alone := alone()).status is not Status.UNDECIDED:
                return verdict_alone
            assumes += tuple(f"{name}'s terms exist" for name in doubtful)
        status = Status.CONDITIONAL if assumes else Status.PROVED
        parts = tuple(
            replace(link, status=status) if link.status is Status.PROVED else link for link in verdict.links
        )
        evidence = (f"by {', '.join(names)}", *verdict.evidence)
        return replace(
            verdict,
            status=status,
            hypotheses=scope.hypotheses,
            evidence=evidence,
            links=parts,
            assumes=assumes,
        )

    proved = [name for name in statements if not standing[name]]
    if proved and (verdict := by(proved)) is not None:
        return verdict
    if alone().status is Status.UNDECIDED and len(proved) < len(statements):
        return verdict if (verdict := by([*statements])) is not None else alone()
    return alone()


def _statements(
    claim: Claim, scope: Scope, standing: Standing, decide: Callable[..., Verdict]
) -> dict[str, list[Expr]]:
    """What each standing lemma gives the claim."""
    statements: dict[str, list[Expr]] = {}
    known, follows = set(_hypotheses(scope)), _consequences(scope, decide)
    for instance, arguments in zip(claim.instances, scope.arguments, strict=True):
        if (name := instance.lemma.id) not in standing:
            continue
        lemma = _scope(claim, instance.lemma)
        if instance.values is None:
            formulas = as_hypotheses(lemma, scope)
        else:
            formula = _instance(lemma, scope, arguments, lambda need: need in known or follows(need))
            formulas = [_with_names(formula, scope)]
            # A proved lemma is in every attempt, so it may meet the hypotheses of those after it.
            known.update(() if standing[name] else [formula])
        statements.setdefault(name, []).extend(formulas)
    return statements


def _consequences(scope: Scope, decide: Callable[..., Verdict]) -> Callable[[Expr], bool]:
    """A test of whether the claim's hypotheses prove a formula. A scalar one is given the scalar ones."""

    def is_scalar(formula: Expr) -> bool:
        return formula.variables <= scope.domains.keys() and not has_structure(formula)

    given = tuple(filter(is_scalar, map(_writer(scope), scope.given)))
    numbers = replace(scope, kinds={}, definitions={}, given=given)

    @cache
    def follows(formula: Expr) -> bool:
        if not is_scalar(formula):
            return not _limits([formula]) and decide((), formula).status is Status.PROVED
        context = Context().assume(*_hypotheses(numbers))
        if not any(each.unmet for each in definedness(context, formula)) and context.truth(formula):
            return True
        return decide((), formula, numbers).status is Status.PROVED

    return follows


def _instance(
    lemma: Scope, claim: Scope, arguments: Mapping[str, Expr], holds: Callable[[Expr], bool]
) -> Expr:
    """What a lemma says of these terms, and otherwise of the claim's variables of the same names."""
    values = {name: _writer(claim)(term) for name, term in arguments.items()}
    for name, term in values.items():
        wanted = _variable(lemma, name).sort
        if term.sort.parts == (OUTCOME, wanted):
            values[name] = value_at(term, OMEGA)
        if name not in lemma.domains | lemma.kinds or values[name].sort != wanted:
            raise InputError(f"the lemma has no variable {name} for which {arguments[name]!r} could stand")

    def put(formula: Expr) -> Expr:
        formula = reduced(formula.substitute(values))
        return over("forall", OMEGA, None, formula) if OMEGA.name in formula.variables else formula

    return put(_closure(lemma, _shared(lemma, claim) | values.keys(), lambda need: holds(put(need))))


def _with_names(formula: Expr, scope: Scope) -> Expr:
    """With the claim's constants by name again, as its own statement has them."""
    for name in reversed(scope.definitions):
        if scope.definitions[name].sort == NUMBER:
            formula = formula.replace({_writer(scope)(var(name)): var(name)})
    return formula


def _has_values(lemma: Sequence[Expr], scope: Scope, decide: Callable[..., Verdict]) -> bool:
    """Whether the limits that a lemma takes to exist are those that the claim does, or are shown to exist."""
    own = _limits(
        _writer(scope)(side) for each in (*scope.given, scope.statement or TRUE) for side in _sides(each)
    )
    if _limits(lemma) <= own:
        return True
    declared = {*scope.domains, *scope.kinds, DIMENSION}
    known = sorted((call("finite", node) for node in own if node.variables <= declared), key=repr)
    return decide(known, joined("and", [call("defined", each) for each in lemma])).status is Status.PROVED


def _sides(formula: Expr) -> list[Expr]:
    """The formula, or the two sides of each of its orders of growth."""
    return [side for link in links(formula) for side in (link.args if link.op in ORDERS else [link])]


def _limits(formulas: Iterable[Expr]) -> set[Expr]:
    """Their series, integrals and extrema of unknowns, which may fail to exist even on a finite space."""
    return {
        node
        for formula in formulas
        for _, node, needed in requirements(formula)
        if node.op in BINDERS and needed.op == "finite" and node.args[0].sort.parts[0] != OUTCOME
        if any(part.op == "var" and part.sort.parts for part in node.nodes(under_binders=True))
    }


def _scope(claim: Claim, lemma: Claim) -> Scope:
    if lemma.statement is None:
        raise InputError(
            f"{claim.id} is by {lemma.id}, which has no statement in closed form; name it in uses="
        )
    return scope_of(lemma)


def as_hypotheses(lemma: Scope, claim: Scope) -> list[Expr]:
    """What a lemma says of a claim's own variables, and what it says of any others."""
    theirs, shared = lemma.domains | lemma.kinds, _shared(lemma, claim)
    known = set(_hypotheses(claim))
    # Functions keep their meaning, and so does all that a hypothesis of both says something about.
    tied = {name for name in shared if _variable(lemma, name).sort.parts}
    common = [each for name in tied for each in theirs[name].conditions(name)] + [*lemma.given]
    tied |= shared & {
        name for each in map(_writer(lemma), common) if each in known for name in each.variables
    }
    return list(dict.fromkeys(_closure(lemma, fixed, known.__contains__) for fixed in (shared, tied)))


def _shared(lemma: Scope, claim: Scope) -> set[str]:
    ours, theirs = claim.domains | claim.kinds, lemma.domains | lemma.kinds
    return {name for name in theirs if name in ours and _variable(lemma, name) == _variable(claim, name)}


def _variable(scope: Scope, name: str) -> Expr:
    return var(name, scope.kinds[name].sort if name in scope.kinds else NUMBER)


def _writer(scope: Scope) -> Callable[[Expr], Expr]:
    return lambda term: reduced(scope.written_out(term))


def _hypotheses(scope: Scope) -> list[Expr]:
    declared = (
        each for name, where in (scope.domains | scope.kinds).items() for each in where.conditions(name)
    )
    whole = [is_whole(var(name)) for name, domain in scope.domains.items() if domain.integer]
    return [*map(_writer(scope), (*whole, *declared, *scope.given))]


def _closure(lemma: Scope, fixed: set[str], holds: Callable[[Expr], bool]) -> Expr:
    """The lemma for all values of its other variables, less the hypotheses that the claim has as well."""
    assert lemma.statement is not None
    bound = [name for name in lemma.domains | lemma.kinds if name not in fixed]
    ranges = {name: lemma.domains[name] for name in bound if name in lemma.domains}
    stated = {each for name, domain in ranges.items() for each in domain.conditions(name)}
    stated |= {is_whole(var(name)) for name in ranges}
    needs = [
        each
        for each in _hypotheses(lemma)
        if each not in stated and not (each.variables <= fixed | {DIMENSION} and holds(each))
    ]
    formula = joined("or", [*map(negation, needs), _writer(lemma)(lemma.statement)])
    for name in reversed(bound):
        formula = over(
            "forall", _variable(lemma, name), as_set(ranges[name]) if name in ranges else None, formula
        )
    return formula
