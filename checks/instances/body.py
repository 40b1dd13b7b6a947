"""The body of a claim in function form, run on one choice of its variables."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ...numerics.enclosure import enclose
from ...theory.caching import cached_property
from ...theory.errors import InputError
from ...theory.floats import listening, refusing_rounded
from ...theory.notation import Expr, canonical_name, read_number
from ...theory.printable import printable
from ...theory.terms.tree import COMPARISONS
from ..prover.decide import prove
from ..verdict import Status
from .exact_int import ExactInt
from .relations import Relation, Rounded, approximate, require_relation
from .rounding import BodyFloats
from .variables import Variables

Values = dict[str, Any]


@dataclass(frozen=True)
class Instances:
    """A body, with the scope that says which values it may be given."""

    body: Callable[..., Relation]
    scope: Variables

    @cached_property
    def _floats(self) -> BodyFloats:
        return BodyFloats.of(self.body)

    @refusing_rounded
    def read(self, example: Mapping[str, Any]) -> Values:
        """The exact values of an example as written, which must meet the hypotheses."""
        example = printable(dict(example))
        written = {canonical_name(name): value for name, value in example.items()}
        if missing := (self.scope.spaces.keys() | self.scope.domains.keys()) - written.keys():
            raise InputError(f"the example {example} gives no value for {', '.join(sorted(missing))}")
        values = {name: space.read(written[name]) for name, space in self.scope.spaces.items()}
        for name, domain in self.scope.domains.items():
            number = read_number(written[name])
            if domain.integer and number.denominator != 1:
                raise InputError(f"the example has {name} = {printable(number)}, which is not an integer")
            values[name] = int(number) if domain.integer else number
        if (unmet := self.unmet(values)) is not None:
            raise InputError(f"the example {example} does not meet the hypothesis {unmet!r}")
        return values

    def unmet(self, values: Values) -> Expr | None:
        """The first hypothesis in closed form that these values are not proved to meet."""
        domains = self.scope.domains
        conditions = [condition for name in domains for condition in domains[name].conditions(name)]
        return next(
            (each for each in (*conditions, *self.scope.given) if not _met(self._at(each, values))), None
        )

    def exact(self, values: Values) -> Relation:
        """The relation on exact values. It decides nothing if rounding took part."""
        domains = self.scope.domains
        integers = {name: ExactInt(values[name]) for name in domains if domains[name].integer}
        heard: list[Any] = []
        relation = listening(heard.append, self._run)(values | integers | self.constants(values))
        why = next(filter(None, map(self._floats.fault, heard)), self._floats.rounds)
        return relation if why is None else Rounded(relation, why)

    def rough(self, values: Values) -> Relation:
        """The relation on the nearest floats."""
        floats = {name: space.rough(_copied(values[name])) for name, space in self.scope.spaces.items()}
        for name, domain in self.scope.domains.items():
            floats[name] = values[name] if domain.integer else float(values[name])
        return self._run(
            floats | {name: approximate(value) for name, value in self.constants(values).items()}
        )

    def constants(self, values: Values) -> Values:
        """The value of each named constant: a Fraction, or else an Enclosure."""
        enclosed = {name: enclose(self._at(tree, values)) for name, tree in self.scope.definitions.items()}
        return {name: value.lo if value.exact else value for name, value in enclosed.items()}

    def _run(self, values: Values) -> Relation:
        arguments = {parameter: _copied(values[name]) for parameter, name in self.scope.parameters.items()}
        return require_relation(self.body(**arguments))

    def _at(self, tree: Expr, values: Values) -> Expr:
        tree = self.scope.written_out(tree)
        return tree.substitute({name: Fraction(values[name]) for name in tree.variables})


def _copied(value: Any) -> Any:
    """A copy of lists and arrays, which a body may change in place: the next run needs the member itself."""
    if type(value) in (list, tuple, set):
        return type(value)(map(_copied, value))
    if type(value) is dict:
        return {key: _copied(each) for key, each in value.items()}
    return value.copy() if hasattr(value, "setflags") else value


def _met(formula: Expr) -> bool:
    """Whether a formula without variables is proved. Two rationals are compared without the prover."""
    if formula.op in COMPARISONS and all(arg.op == "num" for arg in formula.args):
        return getattr(operator, formula.op)(*(arg.number for arg in formula.args))
    return prove(formula).status is Status.PROVED
