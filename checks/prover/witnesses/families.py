"""Families of models: a shape for each unknown, drawn at random, with parameters for the numbers in it."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import reduce

from ....theory.terms.binders import OMEGA, bind
from ....theory.terms.domains import Domain
from ....theory.terms.kinds import Kind
from ....theory.terms.sorts import NUMBER, OUTCOME, SIGMA_ALGEBRA, TRUTH, Sort, dimensions
from ....theory.terms.tree import FALSE, TRUE, Expr, call, joined, num, var
from ...kernel.models.arithmetic import ONE, ZERO, mul, sub
from ...kernel.models.values import OUTCOMES, THIS_OUTCOME, WEIGHTS, array, entries, random_variable, table
from ...kernel.problem import Problem
from . import formulas

REALS, CHANCES = Domain(), Domain(ZERO, ONE, True, True)
_SPECTRAL = ("eigmin", "eigmax")
_DEPENDENCE = ("independent", "mutually_independent", "conditional", "coarser")


@dataclass
class Family:
    """A model in terms of parameters. An entry, or the end of a parameter's domain, may mention entries."""

    point: dict[str, Expr] = field(default_factory=dict)
    parameters: dict[str, Domain] = field(default_factory=dict)
    """Those that are free, each after those on which its domain depends."""
    solved: dict[str, Expr] = field(default_factory=dict)
    """The other parameters, which the hypotheses fix."""
    limits: list[Expr] = field(default_factory=list)
    """What is left of their domains."""
    recurrences: list[str] = field(default_factory=list)
    """The sequences that a hypothesis continues from a first term."""
    longest: int = 4
    """How far an integer goes beyond its least value."""

    def parameter(self, domain: Domain = REALS) -> Expr:
        name = f"θ{len(self.parameters) + len(self.solved)}"
        self.parameters[name] = domain
        return var(name)

    def solve(self, name: str, value: Expr) -> None:
        self.limits += self.parameters.pop(name).conditions(name)
        self.solved[name] = value


class Features:
    """What a problem mentions, which decides what shapes are worth drawing."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.entries = problem, entries(problem)
        whole = Expr("and", problem.claim, *problem.hypotheses)
        nodes = [
            node for term in (whole, *problem.definitions.values()) for node in term.nodes(under_binders=True)
        ]
        self.ops = {node.op for node in nodes}
        self.labels = sorted(
            {label for node in nodes for label in dimensions(node.sort)}
            | {x.name for x in nodes if x.op == "dimension"}
            | {label for sort in self.entries.values() for label in dimensions(sort)}
        )
        self.least_dimension = max(
            (int(x.args[0].number) for x in nodes if x.op == "basis" and x.args[0].op == "num"), default=1
        )
        on_matrices = (x for x in nodes if x.op in ("norm", "pow") and x.args[0].sort.name == "matrix")
        self.is_spectral = bool(self.ops & {*_SPECTRAL}) or any(
            x.op == "norm" or x.args[1].op in ("div", "var") for x in on_matrices
        )
        self.has_dependence = bool(self.ops & {*_DEPENDENCE})
        indices = [x.args[1] for x in nodes if x.op == "apply" and x.args[0].sort.name == "sequence"]
        starts = [x.args[0] for x in nodes if x.op == "range"] + [
            getattr(each, "lo", None) for each in problem.over.values() if getattr(each, "integer", False)
        ]
        self.counts_from_zero = ZERO in indices + starts or any(index.op == "sub" for index in indices)
        self.has_long_sums = bool(problem.integers) and any(node.op == "range" for node in nodes)


class Draw:
    """One random choice of shapes. They grow with the level."""

    def __init__(self, features: Features, rng: random.Random, level: int) -> None:
        self.features, self.rng, self.level, self.family = features, rng, level, Family()
        is_long = features.has_long_sums and level > 0 and rng.random() < 0.45
        self.length = rng.choice((2, 2, 3, 3, 4, 6, 10)[: 2 + 2 * level])
        """Of a sequence that is listed."""
        self.family.longest = rng.choice((15, 50, 50, 300)[: 1 + level]) if is_long else self.length
        self.by_formula = 0.9 if is_long else 0.25 * (level > 0)
        self.start = 0 if features.counts_from_zero and rng.random() < 0.7 else 1
        self.sides: list[int] = []
        """The outcomes are the throws of some independent dice, with so many sides."""
        self._dice = itertools.count()

    def drawn(self) -> Family:
        features, rng, point = self.features, self.rng, self.family.point
        for label in features.labels:
            size = rng.choice((1, 2, 1, 2, 2, 3, 2, 3, 4, 4, 9)[: (2, 6, 9, 11)[min(self.level, 3)]])
            least = getattr(features.problem.over.get(label), "lo", None) or ONE
            size = max(
                min(size, 2 if features.is_spectral or ("det" in features.ops and size > 3) else 9),
                features.least_dimension,
                int(least.number),
            )
            point[label] = num(size)
        if WEIGHTS in features.entries:
            self._space()
        for name, where in features.problem.over.items():
            if name not in point:
                point[name] = (
                    self.family.parameter(where) if isinstance(where, Domain) else self._value(where)
                )
        return self.family

    def _space(self) -> None:
        rng, kinds = self.rng, self.features.problem.over.values()
        if self.features.has_dependence and rng.random() < 0.85:
            count = sum(isinstance(kind, Kind) and OUTCOME in kind.sort.parts for kind in kinds)
            is_sequence = any(isinstance(kind, Kind) and kind.sort.name == "sequence" for kind in kinds)
            self.sides = [2] * min(
                max(count, 2, self.length * is_sequence), 3 + (self.level > 1 and rng.random() < 0.3)
            )
            self.sides[0] += self.level > 1 and rng.random() < 0.3
        else:
            self.sides = [rng.choice((2, 2, 3, 3, 4, 6)[: 2 + 2 * self.level])]
        dice = []
        for sides in self.sides:
            shares = [self.family.parameter(CHANCES) for _ in range(sides - 1)] + [ONE]
            dice.append([mul([share, *(sub(ONE, x) for x in shares[:i])]) for i, share in enumerate(shares)])
        weights = [mul(throw) for throw in itertools.product(*dice)]
        self.family.point |= {OUTCOMES: num(len(weights)), WEIGHTS: random_variable(weights)}

    def _value(self, kind: Kind) -> Expr:
        variables, sort = [], kind.sort
        if sort.name == "measure":
            return self._measure(kind)
        while sort.is_function:
            variables.append(
                OMEGA
                if sort.parts[0] == OUTCOME
                else var(
                    "xyzw"[len(variables) % 4] + "'" * (len(variables) // 4)
                    if sort.name == "function"
                    else "kjil"[len(variables) % 4],
                    sort.parts[0],
                )
            )
            sort = sort.parts[1]
        taken = self.features.entries
        variables = [
            x if x == OMEGA or x.name not in taken else var(x.name + "''", x.sort) for x in variables
        ]
        body = self._body(kind, kind.sort, variables, [], None)
        return reduce(lambda inner, x: bind(x, inner), reversed(variables), body)

    def _body(
        self, kind: Kind, sort: Sort, variables: list[Expr], reals: list[Expr], dice: list[int] | None
    ) -> Expr:
        """The value at some variables. ``reals`` are the arguments so far, and ``dice`` all that it may depend on."""
        if sort == SIGMA_ALGEBRA:
            labels = itertools.count()
            return call(
                "generated",
                bind(
                    OMEGA,
                    self._random(lambda: num(next(labels)), self._some_dice() if dice is None else dice),
                ),
            )
        if not sort.is_function:
            return self._entry(kind, sort, reals)
        (x, *rest), result = variables, sort.parts[1]
        if x == OMEGA:
            return self._random(
                lambda: self._body(kind, result, rest, reals, dice),
                self._some_dice() if dice is None else dice,
            )
        if sort.name == "function":
            return self._body(kind, result, rest, [*reals, x], dice)
        if (
            not result.is_function
            and result != SIGMA_ALGEBRA
            and self.rng.random() < self.by_formula
            and result.name != "matrix"
        ):
            shape = self.rng.choice(formulas.SEQUENCES)
            return self._array(result, lambda: shape(self.family, x, kind.values or REALS))
        return self._listed(kind, x, result, lambda dice: self._body(kind, result, rest, reals, dice))

    def _listed(self, kind: Kind, k: Expr, result: Sort, term: Callable[[list[int] | None], Expr]) -> Expr:
        """A sequence that is constant before and after some terms."""
        words, count = dict(kind.adjectives), len(self.sides)
        if result == SIGMA_ALGEBRA:
            lag = self.rng.choice((0, 0, 0, 1))
            labels = [term(list(range(i))).args[0].args[1] for i in range(count + 1)]
            known = [
                Expr("lambda", Expr("parameter", name=OMEGA.name, sort=OUTCOME), each) for each in labels
            ]
            return call(
                "generated", bind(OMEGA, _from(k, lag, [call("apply", each, OMEGA) for each in known]))
            )
        if OUTCOME in result.parts and self.features.has_dependence:
            own = "independent" in words or self.rng.random() < 0.4
            lead = 0 if "independent" in words else self.rng.choice((0, 0, 1))
            terms = [
                term([i - lead] if own and i >= lead else list(range(i + 1 - lead)))
                for i in range(count + lead)
            ]
            return _from(k, 0, [term([]), *terms, term([])])
        terms = [term(None) for _ in range(self.length + (self.start == 0))]
        if self.rng.random() < (0.8 if "oo" in self.features.ops and self.features.problem.given else 0.3):
            terms.append(
                FALSE
                if terms[0].is_formula
                else 0 * terms[0]
                if terms[0].sort != NUMBER
                else ZERO
                if formulas.admits_zero(kind.values)
                else term([])
            )
        return _from(k, self.start, terms)

    def _some_dice(self) -> list[int]:
        count = len(self.sides)
        if count == 1 or self.rng.random() < (0.8 if "independent" in self.features.ops else 0.35):
            return [next(self._dice) % count]
        return sorted(self.rng.sample(range(count), self.rng.randint(1, count)))

    def _random(self, value: Callable[[], Expr], dice: list[int]) -> Expr:
        throws = [tuple(throw[i] for i in dice) for throw in itertools.product(*map(range, self.sides))]
        values = {throw: value() for throw in dict.fromkeys(throws)}
        return table(THIS_OUTCOME, enumerate((values[throw] for throw in throws), 1), values[throws[-1]])

    def _array(self, sort: Sort, entry: Callable[[], Expr]) -> Expr:
        if sort == NUMBER:
            return entry()
        rows, columns, *_ = *(int(self.family.point[label].number) for label in sort.shape), 1
        return array([[entry() for _ in range(columns)] for _ in range(rows)], sort)

    def _entry(self, kind: Kind, sort: Sort, reals: list[Expr]) -> Expr:
        family, values, words = self.family, kind.values or REALS, dict(kind.adjectives)
        if sort == TRUTH:
            return self._set(kind, reals[0]) if reals else self.rng.choice((TRUE, FALSE))
        if reals:
            alike = [
                var(name, each)
                for name, each in self.features.entries.items()
                if each == reals[0].sort
                and name not in self.features.labels
                and name not in self.features.problem.integers
                and name != OUTCOMES
            ]
            centre = self.rng.choice(alike) if alike and len(reals) == 1 and self.rng.random() < 0.4 else None
            needs_gradient = "gradient" in self.features.ops
            shape = formulas.Function(family, self.rng, kind, self.level, smooth=needs_gradient)
            coordinates = [each for x in reals for each in self._coordinates(x)]
            return self._array(
                sort,
                lambda: shape.of(
                    coordinates, centre and self._coordinates(centre), mixed=len(reals) > 1 or sort != NUMBER
                ),
            )
        if sort.name == "matrix" and words.keys() & {
            "symmetric",
            "positive definite",
            "positive semidefinite",
        }:
            return self._symmetric(sort, words)
        return self._array(sort, lambda: family.parameter(values))

    def _coordinates(self, x: Expr) -> list[Expr]:
        if x.sort == NUMBER:
            return [x]
        if x.sort.name != "vector":
            raise ArithmeticError(f"there is no family of functions of a {x.sort}")
        return [
            call("inner", x, Expr("basis", num(i + 1), sort=x.sort))
            for i in range(int(self.family.point[x.sort.shape[0]].number))
        ]

    def _symmetric(self, sort: Sort, words: dict[str, Expr | None]) -> Expr:
        size, strict = int(self.family.point[sort.shape[0]].number), "positive definite" in words
        is_positive = strict or "positive semidefinite" in words
        rows = [[ZERO] * size for _ in range(size)]
        for i in range(size):
            rows[i][i] = self.family.parameter(Domain(ZERO, None, strict) if is_positive else REALS)
        for i, j in itertools.combinations(range(size), 2):
            most = call("sqrt", rows[i][i] * rows[j][j])
            rows[i][j] = rows[j][i] = self.family.parameter(
                Domain(-most, most, strict, strict) if is_positive else REALS
            )
        return array(rows, sort)

    def _set(self, kind: Kind, x: Expr) -> Expr:
        members = [
            self._array(x.sort, lambda: self.family.parameter(kind.values or REALS))
            for _ in range(self.rng.randint(1, self.length))
        ]
        return Expr("or", *(call("eq", x, member) for member in members))

    def _measure(self, kind: Kind) -> Expr:
        if kind.sort.parts[0] != NUMBER or self.rng.random() < 0.3:
            x = var("x'''", kind.sort.parts[0])
            return call("counting", bind(x, self._set(Kind(kind.sort, values=kind.on), x)))
        start = self.family.parameter(kind.on or REALS)
        is_probability = "probability" in dict(kind.adjectives)
        return call(
            "lebesgue",
            start,
            start + (ONE if is_probability else self.family.parameter(Domain(ZERO, None, True))),
        )


def _from(k: Expr, start: int, terms: list[Expr]) -> Expr:
    """The terms from an index on. The first also serves before that, and the last after."""
    rest = table(k, enumerate(terms[1:], start + 1), terms[-1])
    if terms[0].is_formula:
        return joined(
            "or", [call("and", call("le", k, start), terms[0]), call("and", call("gt", k, start), rest)]
        )
    return call("piecewise", call("le", k, start), terms[0], rest)
