"""What a conditional expectation is taken to hold fixed, which authors say only in words, if at all."""

from collections.abc import Iterator

from ....theory.terms.binders import OMEGA, fresh, over
from ....theory.terms.sorts import NUMBER, OUTCOME
from ....theory.terms.tree import INFINITY, Expr, call
from .evidence import Use
from .names import letter_of
from .printing import latex
from .variables import Variables

_ITERATES = frozenset([*"wxyz", "theta"])
_NOISE = frozenset([*"g", "xi", "zeta", "epsilon", "varepsilon"])


def presumptions(term: Expr, variables: Variables) -> tuple[tuple[str, Expr], ...]:
    """In words and as formulas: that an iterate is known at its time, as is what stands outside the mean."""
    nodes = list(term.nodes(under_binders=True))
    algebras = dict.fromkeys(node.args[0] for node in nodes if node.op == "conditional")
    found = {
        formula: f"${latex(call('apply', known, OMEGA), variables.spellings)}$ is known to the condition"
        for algebra in algebras
        if algebra.op != "generated"
        for known, formula in _known(nodes, algebra, variables, is_alone=len(algebras) == 1)
    }
    return tuple((words, formula) for formula, words in found.items())


def _known(
    nodes: list[Expr], algebra: Expr, variables: Variables, *, is_alone: bool
) -> Iterator[tuple[Expr, Expr]]:
    is_timed = algebra.op == "apply" and algebra.args[0].op == "var" and algebra.args[1].sort == NUMBER
    for node in nodes:
        if node.op != "apply" or node.args[0].sort.name != "sequence" or node.sort.parts[:1] != (OUTCOME,):
            continue
        stem = variables.stems.get(node.args[0].name, "")
        if is_timed and letter_of(stem) in _ITERATES and variables.usage.has(Use.DEFINED, stem, True):
            time = fresh("t", algebra.variables | node.variables) if algebra.loose else algebra.args[1]
            iterate = call("apply", node.args[0], time)
            formula = call("coarser", call("generated", iterate), call("apply", algebra.args[0], time))
            integers = call("range", -INFINITY, INFINITY)
            yield iterate, over("forall", time, integers, formula) if algebra.loose else formula
        is_outside = not (node.loose or algebra.loose) and call("apply", node, OMEGA) in nodes
        if is_alone and is_outside and stem and letter_of(stem) not in _NOISE:
            yield node, call("coarser", call("generated", node), algebra)
