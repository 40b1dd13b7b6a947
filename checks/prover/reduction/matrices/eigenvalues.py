"""Diagonalising, which turns a claim about matrices into one about sums over their eigenvalues."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from .....theory.terms.binders import fresh, value_at
from .....theory.terms.logic import INEQUALITIES, conjuncts, negation
from .....theory.terms.tree import COMPARISONS, PI, Expr, call, joined
from ....kernel.goals import Step
from ....kernel.normal_form.context import Context
from ....kernel.normal_form.polynomials import GIVES_UP
from ....kernel.theorems.matrices import POSITIVE
from ..derivation import Attempt, Derivation, Proof, conclusion_of, theorem
from ..scene import Scene
from ..shapes import distinct, has_structure, structured_nodes
from ..tactics.vectors import squaring
from .words import is_symmetric, positivity_of

_MOST_MATRICES, _MOST_CHOICES = 12, 30
Choice = tuple[Expr, ...]
"""A symmetric matrix, perhaps after a definite one."""


def diagonalisations(context: Context, claim: Expr) -> Iterator[Attempt]:
    """By matrices of which all those in the claim are functions, if there are such."""
    nodes = [node for node in structured_nodes(claim) if node.sort.name == "matrix"]
    letters = [node for node in nodes if node.op in ("var", "apply", "integral", "outer")]
    nodes = [node for node in nodes if any(part in letters for part in node.nodes())]
    if (
        claim.op in COMPARISONS
        and any(m.op in ("integral", "outer") for m in letters)
        and not _is_curved(claim)
    ):
        return
    symmetric = [m for m in distinct(context, nodes)[:_MOST_MATRICES] if is_symmetric(context, m)]
    definite = [m for m in symmetric if positivity_of(context, m) == "definite"]
    choices = [*((m,) for m in symmetric), *((a, b) for a in definite for b in symmetric if a != b)]
    foreign: dict[Choice, int] = {}  # how many matrices are no functions of them, and only go with a vector
    for choice in choices[:_MOST_CHOICES]:
        with suppress(*GIVES_UP):
            if _is_diagonal(claim, choice):
                outer = (m for m in nodes if all(m not in each.nodes() for each in choice))
                foreign[choice] = sum(not _is_diagonal(call("eq", m, m), choice) for m in outer)
                if not foreign[choice]:
                    break
    if foreign:
        yield partial(_diagonalising, min(foreign, key=foreign.__getitem__))


def _is_curved(claim: Expr) -> bool:
    """Whether it takes more than linear functions of its matrices."""
    nodes = (node for node in claim.nodes() if node.args and node.args[0].sort.name == "matrix")
    return any(node.op in ("pow", "det", "eigmin", "eigmax", "norm") for node in nodes)


def _is_diagonal(formula: Expr, choice: Choice) -> bool:
    """Whether no matrix is left in its translation, other than in the determinant of the definite one."""
    translated = conclusion_of(theorem("spectral_theorem", formula, *choice))
    nodes = translated.replace({call("det", each): PI for each in choice[:-1]}).nodes(under_binders=True)
    return translated != formula and not any(node.sort.name == "matrix" for node in nodes)


def _is_symmetry(fact: Expr) -> bool:
    return fact.op == "eq" and fact.args[0].op == "transpose" and fact.args[0].args[0] == fact.args[1]


def _name_bounds(derivation: Derivation) -> None:
    """Where an extreme eigenvalue only serves as a bound on the others, put a variable for it."""
    claim = derivation.goal.claim
    formulas = [fact for fact in (claim, *derivation.context.facts) if fact.op in INEQUALITIES]
    nodes = [node for each in formulas for node in structured_nodes(each) if node.op in ("eigmin", "eigmax")]
    for node in dict.fromkeys(nodes if claim.op != "eq" else ()):
        if claim.op in INEQUALITIES and node == claim.args[(claim.op[0] == "l") == (node.op == "eigmin")]:
            continue
        if op := positivity_of(derivation.context, node.args[0]):
            derivation.theorem("positive_spectrum", call(op, node.args[0]))
        name = fresh("m" if node.op == "eigmin" else "M", derivation.goal.variables)
        derivation.theorem("rayleigh", node).apply(Step("let", (name, node))).apply(
            Step("rewrite", (node, name))
        )


def _diagonalising(choice: Choice, derivation: Derivation) -> Proof:
    """Deny the claim, translate that with the facts, and take the translated claim up again."""
    _name_bounds(derivation)
    claim = derivation.goal.claim
    for m in choice:
        if op := positivity_of(derivation.context, m):
            derivation.have(call(op, m))
    if len(choice) > 1:
        derivation.theorem("positive_spectrum", call("definite", choice[0]))
    facts = [fact for fact in derivation.context.facts if fact.op in (*COMPARISONS, *POSITIVE)]
    given = [f for f in facts if has_structure(f) and not _is_symmetry(f) and _is_diagonal(f, choice)]
    step = theorem("spectral_theorem", joined("and", [*given, negation(claim)]), *choice)
    derivation.apply(Step("cases", (claim,))).apply(step)
    formula = conclusion_of(step)
    while formula.op == "exists" and formula.args[1].sort.parts[0].is_function:
        formula = value_at(formula.args[1], derivation.choose(formula))
    formula = formula if formula == conclusion_of(step) else formula.args[1]  # after "it has a value"
    *translated, denial = formula.args if given else (formula,)
    scalars = {call("det", m) for m in choice[:-1]}
    kept = [fact for fact in derivation.context.facts if not has_structure(fact) or fact.args[0] in scalars]
    kept += [fact for fact in facts if fact.op == "eq" and fact.args[1].op == "dimension"]
    kept += [part for each in translated for part in conjuncts(each)]
    derivation.apply(Step("contrapose", (conjuncts(denial)[0],)))
    derivation.apply(
        Step("keep", tuple(fact for fact in dict.fromkeys(kept) if fact in derivation.context.facts))
    )
    for fact in (fact for fact in kept if fact.op == "eq" and fact.args[1].op == "dimension"):
        derivation.apply(Step("rewrite", fact.args[::-1]))
    return derivation.steps + _termwise(
        Derivation(derivation.prover, derivation.goal, max(derivation.depth, 1))
    )


def _termwise(derivation: Derivation) -> Proof:
    """Norms are best compared by their squares."""
    prover, goal = derivation.prover, derivation.goal
    for attempt in squaring(Scene(goal.context, [], prover.state, []), goal.claim):
        trial = Derivation(prover, goal, derivation.depth)
        if proof := prover.within((prover.state.limit - prover.state.work) * 0.7, partial(attempt, trial)):
            return proof
    return derivation.finish()
