"""A closed-form claim with its variables, hypotheses and definitions, as it was read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..numerics.enclosure.values import as_expression
from ..theory import notation
from ..theory.caching import cached_property
from ..theory.errors import InputError
from ..theory.notation import Domain, Source
from ..theory.notation.numerals import rational_value
from ..theory.notation.tree import Expr, num

Point = dict[str, Expr]
"""A constant for each variable."""


@dataclass(frozen=True)
class Problem:
    claim: Expr
    over: Mapping[str, Domain]
    given: tuple[Expr, ...]
    definitions: Mapping[str, Expr]
    text: Mapping[str, Any]
    """The text from which all of the above was read, and from which a certificate reads it again."""

    @staticmethod
    def read(
        claim: Source,
        over: Mapping[Any, Any] | None = None,
        given: Iterable[Source] | Source = (),
        definitions: Mapping[str, Source] | None = None,
    ) -> Problem:
        """Read what a user gave. Trees pass through their text, so that a replay meets the very same ones."""
        domains = notation.read_over(over, exact=True)
        names = list(domains)
        if definitions is not None and not isinstance(definitions, Mapping):
            raise InputError('the definitions come as a mapping from names, like {"A": "2*x"}')
        named = [(notation.canonical_name(name), source) for name, source in (definitions or {}).items()]
        everything = [*names, *(name for name, _ in named)]

        def reading(source: Source, *, formula: bool) -> tuple[str, Expr]:
            read = notation.read_formula if formula else notation.read_expression
            notation.check_assumptions(source, domains)
            text = (
                source if isinstance(source, str) else notation.to_text(read(source, everything), everything)
            )
            tree = read(text, everything)
            if later := tree.variables.difference(names):
                raise InputError(f"{min(later)} is used before it is defined")
            return text, tree

        defined = {}
        for name, source in named:
            if name in names:
                raise InputError(f"{name} is declared twice")
            defined[name] = reading(source, formula=False)
            names.append(name)
        several = isinstance(given, Iterable) and not isinstance(given, str)
        hypotheses = [reading(each, formula=True) for each in (given if several else [given])]  # pyright: ignore
        text, tree = reading(claim, formula=True)
        written = {name: domain.text(domains) for name, domain in domains.items()}
        sources = {
            "statement": text,
            "over": written,
            "given": [text for text, _ in hypotheses],
            "definitions": {name: text for name, (text, _) in defined.items()},
        }
        trees = {name: tree for name, (_, tree) in defined.items()}
        return Problem(tree, notation.read_over(written), tuple(h for _, h in hypotheses), trees, sources)

    def about(self, claim: Expr, *given: Expr) -> Problem:
        """Another claim under the same hypotheses, and perhaps more."""
        given_text = [*self.text["given"], *map(self.show, given)]
        return Problem.read(self.show(claim), self.text["over"], given_text, self.text["definitions"])

    def read_point(self, values: Mapping[Any, Any]) -> Point:
        """Exact values for the variables, from numbers, text or SymPy."""
        if not isinstance(values, Mapping):
            raise InputError('a witness is a mapping from the variables to their values, like {"x": "1/2"}')
        point = {notation.canonical_name(name): as_expression(value, ()) for name, value in values.items()}
        if missing := self.over.keys() - point.keys():
            raise InputError(f"the witness gives no value for {', '.join(sorted(missing))}")
        return {name: point[name] for name in self.over}

    @cached_property
    def integers(self) -> frozenset[str]:
        return frozenset(name for name, domain in self.over.items() if domain.integer)

    @cached_property
    def hypotheses(self) -> tuple[Expr, ...]:
        """The ends of the domains, and then what is given. Each guards those after it, and the claim."""
        return (*(end for name, domain in self.over.items() for end in domain.conditions(name)), *self.given)

    def corners(self) -> Iterator[Point]:
        """Exact points with each variable at its lower end, and at its upper end, where it has one."""
        for turn in (1, -1):
            point: Point = {}
            for name, domain in self.over.items():
                ends = [(domain.lo, domain.lo_open, 1), (domain.hi, domain.hi_open, -1)][::turn]
                end, is_open, inward = next(
                    (each for each in ends if each[0] is not None), (num(0), False, 0)
                )
                value = (end or num(0)).substitute(point) + inward * is_open
                point[name] = value if (number := rational_value(value)) is None else num(number)
            yield point

    def needs(self, tree: Expr) -> list[str]:
        """The definitions that a tree uses, directly or not, in order."""
        used = set(tree.variables)
        for name, value in reversed(list(self.definitions.items())):
            used |= value.variables if name in used else set()
        return [name for name in self.definitions if name in used]

    def at(self, tree: Expr, point: Point) -> Expr:
        """The tree with its definitions written out, and values in the place of variables."""
        values = dict(point)
        for name in self.needs(tree):
            values[name] = self.definitions[name].substitute(values)
        return tree.substitute(values)

    def show(self, tree: Expr) -> str:
        return notation.to_text(tree, [*self.over, *self.definitions])

    @property
    def conditions(self) -> tuple[str, ...]:
        """The domains, hypotheses and definitions in use, for a verdict."""
        used = self.needs(Expr("and", *self.given, self.claim))
        return (
            *(f"{name} in {domain}" for name, domain in self.text["over"].items()),
            *map(self.show, self.given),
            *(f"{name} = {self.show(self.definitions[name])}" for name in used),
        )
