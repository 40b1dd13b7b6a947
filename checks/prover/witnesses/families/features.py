"""What a problem mentions, which decides what shapes of model are worth trying."""

from functools import lru_cache

from .....theory.terms.binders import BINDERS, EXTREMA, value_at
from .....theory.terms.sorts import NUMBER, OUTCOME, Sort, dimensions, is_random, sequence
from .....theory.terms.tree import Expr, num, var
from ....kernel.models.values import entries
from ....kernel.problem import Problem


class Features:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.entries = problem, entries(problem)
        terms = (problem.claim, *problem.hypotheses, *problem.definitions.values())
        nodes = list({node: None for term in terms for node in term.nodes(under_binders=True)})
        self.is_explicit = all(sort == NUMBER for sort in self.entries.values())
        """Whether only numbers are unknown."""
        self.ops = {node.op for node in nodes}

        sorts = {*self.entries.values(), *(node.sort for node in nodes)}
        named = {node.name for node in nodes if node.op == "dimension"}
        self.dimensions = sorted(named.union(*map(dimensions, sorts)))
        coordinates = (int(node.args[0].number) for node in nodes if node.op == "basis" and not node.loose)
        self.least_dimension = max([1, *coordinates])
        self.is_spectral = any(map(_is_spectral, nodes))
        """Whether it takes eigenvalues, which the kernel finds only of small or diagonal matrices."""

        self.grids = max(map(_grids, terms))
        """How deeply the extrema and quantifiers over continuous sets are nested."""

        self.has_dependence = bool(
            self.ops & {"independent", "mutually_independent", "conditional", "coarser"}
        )
        self.random_variables = sum(OUTCOME in sort.parts for sort in self.entries.values()) - 1
        self.has_process = any(sort.name == "sequence" and is_random(sort) for sort in self.entries.values())

        indices = [x.args[1] for x in nodes if x.op == "apply" and x.args[0].sort.name == "sequence"]
        starts = [x.args[0] for x in nodes if x.op == "range"] + [
            problem.over[n].lo for n in problem.integers
        ]
        self.counts_from_zero = num(0) in indices + starts or any(index.op == "sub" for index in indices)
        summed = (
            x
            for x in nodes
            if x.op in BINDERS and "var" in (x.args[0].op, *(y.op for y in x.args[0].args if y.sort.parts))
        )
        self.has_index_sets = any(_is_indexed(x.args[1]) for x in summed)
        """Whether the members of an unknown set number the terms of a sequence."""
        self.has_series = any(
            x.op == "counting" and x.args[0].op == "range" and x.args[0].args[1].op == "oo" for x in nodes
        )
        endless = [x for x in problem.given if x.op == "forall" and x.args[0].op == "range"]
        self.has_endless_hypothesis = any(x.args[1].args[1].op != "eq" for x in endless)
        """Whether an inequality holds at every index, for which sequences may have to settle."""

    def points(self, sort: Sort) -> list[Expr]:
        """The unknowns of a sort, other than integers, and where it helps, a late term of each sequence."""
        over = {name: self.entries[name] for name in self.problem.over if name not in self.problem.integers}
        sequences = [var(name, each) for name, each in over.items() if each == sequence(sort)]
        late = [value_at(each, 20) for each in sequences] * self.has_endless_hypothesis
        return [var(name, sort) for name, each in over.items() if each == sort] + late


@lru_cache(maxsize=1 << 10)
def _grids(node: Expr) -> int:
    is_grid = node.op in (*EXTREMA, "forall", "exists") and node.args[0].op == "lambda"
    return max(map(_grids, node.args), default=0) + (is_grid and node.args[0].sort.parts[0] != OUTCOME)


def _is_indexed(function: Expr) -> bool:
    terms = (x for x in function.nodes(under_binders=True) if x.op == "apply")
    return any(x.args[0].sort.name == "sequence" and x.args[1].op == "bound" for x in terms)


def _is_spectral(node: Expr) -> bool:
    if node.op not in ("norm", "pow", "eigmin", "eigmax") or node.args[0].sort.name != "matrix":
        return False
    return node.op != "pow" or any(each.op == "div" or each.number % 1 for each in node.args[1].nodes())
