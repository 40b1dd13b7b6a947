"""Which of a step's facts to try, and in what order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from ....theory.terms.binders import BINDERS, parameter_of, value_at
from ....theory.terms.domains import Domain
from ....theory.terms.kinds import Kind
from ....theory.terms.logic import INEQUALITIES
from ....theory.terms.sorts import DIMENSION, NUMBER
from ....theory.terms.tree import Expr
from ...kernel.normal_form.context import Context
from ...kernel.normal_form.polynomials import GIVES_UP
from ...prover.reduction.remainder import remainder
from ...prover.reduction.shapes import has_structure, head_of
from ..steps import Role
from .cases import Case, Premise, sorts_in
from .conditions import signs
from .definitions import definition_in
from .frames import Frame

_MOST_DEFINITIONS, _SMALL_BOUND = 8, 12


def is_bound(premise: Premise) -> bool:
    """Whether it only says where numbers lie, which costs the search next to nothing."""
    if isinstance(premise.where, Kind):
        return premise.where.adjectives in ((), (("differentiable", None),))
    formula = premise.formula
    is_small = formula.op in (*INEQUALITIES, "ne") and formula.size <= _SMALL_BOUND
    return isinstance(premise.where, Domain) or (is_small and not has_structure(formula))


def with_bounds(case: Case, frame: Frame, *, widely: bool = True) -> Frame:
    """With the bounds on its symbols, and plain conditions. ``widely`` admits bounds by further symbols."""
    bounds = [each for each in case.premises if is_bound(each)]
    for _ in range(1 + widely):
        names = frame.names | {DIMENSION}
        frame = frame.adding(
            each
            for each in bounds
            if (each.name in names if each.where else each.formula.variables <= names)
            or (widely and each.role is Role.HYPOTHESIS and not each.where and each.formula.variables & names)
        )
        widely = False
    return frame.adding(signs(case, frame))


def with_definitions(case: Case, frame: Frame) -> Frame:
    """With the definitions of its symbols, and of theirs. The nearest definition of a name counts."""
    definitions: dict[str, Premise | None] = {}
    for each in case.premises:
        if each.role is not Role.STEP and (found := definition_in(each.formula)):
            is_idle = head_of(_body(found.value)).name in case.setting.opaque - frame.names
            definitions.setdefault(found.head.name, None if is_idle else each)
    stated = Frame(frame.claim, tuple(each for each in frame.premises if each.is_stated))
    for _ in range(_MOST_DEFINITIONS):
        new = (
            each for name, each in definitions.items() if name in stated.names and each not in stated.premises
        )
        if (premise := next(filter(None, new), None)) is None:
            break
        stated = stated.adding([premise])
    return with_bounds(case, stated)


def _body(function: Expr) -> Expr:
    return _body(function.args[1]) if function.op == "lambda" else function


def with_facts(case: Case, facts: Iterable[Premise], *, unfolds: bool = True) -> Frame:
    frame = Frame(case.claim, tuple(facts))
    return with_definitions(case, frame) if unfolds else with_bounds(case, frame)


def crux(claim: Expr) -> Expr:
    """What is left of a claim once the parts that its sides share are cancelled."""
    while claim.op == "forall":
        claim = value_at(claim.args[1], parameter_of(claim.args[1]))
    with suppress(*GIVES_UP):
        return remainder(Context(), claim)
    return claim


@lru_cache(maxsize=1 << 12)
def _features(formula: Expr) -> Counter[object]:
    """Its names, and the shapes of its terms that are not scalar, whatever their indices."""
    features: Counter[object] = Counter(dict.fromkeys(formula.variables - {DIMENSION}, 1))
    for node in formula.nodes(under_binders=True):
        if node.op in ("apply", "norm", "inner", "exp", "log", *BINDERS) and not node.is_formula:
            heads = (head_of(x) for x in node.nodes(under_binders=True) if x.op in ("apply", "var"))
            features[node.op, frozenset(x.name for x in heads if x.op == "var" and x.sort != NUMBER)] = 1
            features[node] = not node.loose
    return +features


def ranked(case: Case, frame: Frame) -> list[Premise]:
    """The premises that the frame lacks and that bear on its claim, the likeliest first."""
    core = crux(case.claim)
    wanted = _features(core) + _features(crux(frame.written.claim))
    around = _features(case.claim) | _features(frame.written.claim)
    unknowns = {
        name for each in (case.claim, frame.written.claim) for name in _unknowns(each)
    } & wanted.keys()
    scores = {}
    for place, premise in enumerate(each for each in case.premises if each not in frame.premises):
        own, names = _features(premise.formula), premise.formula.variables - {DIMENSION}
        is_within = 2 * len(names & around.keys()) > len(names) and not names.isdisjoint(wanted)
        if premise.where is not None:  # an adjective has no terms of its own to match
            score = 0.9 * (premise.name in wanted) + 0.1 * (premise.name in around)
        elif is_within or names & unknowns or (premise.is_cited and names & around.keys()):
            score = (
                sum(wanted[key] + 0.3 * around[key] for key in own) / (len(own) * max(len(wanted), 1)) ** 0.5
            )
            score *= 0.6 if core.op == "eq" and premise.formula.op in INEQUALITIES else 1
        else:
            continue
        if score:
            scores[premise] = (score + 0.6 * premise.is_cited) * (
                0.4 if premise.is_intermediate else 1
            ) - place / 100
    return sorted(scores, key=lambda premise: -scores[premise])


def _unknowns(term: Expr) -> Iterable[str]:
    """Its symbols that are not numbers. Facts that share only a number with a step seldom bear on it."""
    return (name for name, sort in sorts_in(term).items() if sort != NUMBER)
