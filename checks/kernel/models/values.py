"""How a model writes its values, as terms.

* Each dimension is an entry of the model, under its own name. Vectors and matrices are combinations of
  ``basis`` vectors.
* A function, a sequence or a set is a lambda. A sequence may use earlier terms of itself and of others.
* The outcomes are numbered from 1 to the entry :data:`OUTCOMES`, and a random variable is a lambda in that
  number. So is the entry :data:`WEIGHTS`, which gives their probabilities.
* The entry :data:`COPIES` may be left out. copies.py has its meaning.
"""

from ....theory.terms import sorts
from ....theory.terms.sorts import NUMBER, OUTCOME, Sort, is_random
from ....theory.terms.tree import Expr, var
from ..problem import Problem

OUTCOMES, WEIGHTS, COPIES = "|Ω|", "P(ω)", "|i.i.d.|"
NUMBERING = var("#ω", sorts.function(OUTCOME, NUMBER))
"""The number of an outcome."""


def entries(problem: Problem) -> dict[str, Sort]:
    """The sort of each entry that a model of a problem has."""
    found = {name: getattr(where, "sort", NUMBER) for name, where in problem.over.items()}
    terms = Expr("and", problem.claim, *problem.hypotheses), *problem.definitions.values()
    nodes = [node for term in terms for node in term.nodes(under_binders=True)]
    used = {*found.values(), *(node.sort for node in nodes)}
    labels = {node.name for node in nodes if node.op == "dimension"}.union(*map(sorts.dimensions, used))
    space = {OUTCOMES: NUMBER, WEIGHTS: NUMBERING.sort} if any(map(is_random, used)) else {}
    return dict.fromkeys(sorted(labels - found.keys()), NUMBER) | space | found


def written_sort(sort: Sort) -> Sort:
    """The sort of a value's term, in which a sequence is a function like any other."""
    return sorts.function(*map(written_sort, sort.parts)) if sort.is_function else sort
