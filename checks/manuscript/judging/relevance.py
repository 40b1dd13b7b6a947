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
from ....theory.terms.tree import COMPARISONS, Expr
from ...kernel.normal_form.context import Context
from ...kernel.normal_form.polynomials import GIVES_UP
from ...prover.reduction.remainder import remainder
from ...prover.reduction.shapes import has_structure, head_of
from ..steps import Role
from .cases import Case, Premise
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
    definitions: dict[str, Premise] = {}
    for each in case.premises:
        if each.role is not Role.STEP and (found := definition_in(each.formula)):
            definitions.setdefault(found.head.name, each)
    stated = Frame(frame.claim, tuple(each for each in frame.premises if each.is_stated))
    for _ in range(_MOST_DEFINITIONS):
        new = (
            each for name, each in definitions.items() if name in stated.names and each not in stated.premises
        )
        if (premise := next(new, None)) is None:
            break
        stated = stated.adding([premise])
    return with_bounds(case, stated)


def with_facts(case: Case, facts: Iterable[Premise]) -> Frame:
    return with_definitions(case, Frame(case.claim, tuple(facts)))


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
    wanted = _features(crux(case.claim)) + _features(crux(frame.written.claim))
    around = _features(case.claim) | _features(frame.written.claim)
    scores = {}
    for place, premise in enumerate(each for each in case.premises if each not in frame.premises):
        own = _features(premise.formula)
        if is_bound(premise) and (premise.where or not premise.is_cited) and not own.keys() <= around.keys():
            continue
        shared = sum(wanted[key] + 0.3 * around[key] for key in own)
        if premise.where is not None:  # an adjective has no terms of its own to match
            shared *= 0.7 * (premise.name in around)
        if shared:
            closeness = shared / (len(own) * max(len(wanted), 1)) ** 0.5
            is_equation = premise.formula.op == "eq" or premise.formula.op not in COMPARISONS
            fits = 0.6 if crux(case.claim).op == "eq" and not is_equation else 1
            scores[premise] = closeness * fits + 0.8 * premise.is_cited - 0.01 * place
            scores[premise] *= 0.4 if premise.is_intermediate else 1
    return sorted(scores, key=lambda premise: -scores[premise])
