"""Statements as terms. Each is read once for each table of symbols, and each region has one table."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache

from ....theory.caching import cached_property
from ....theory.notation.domains import read_domain
from ....theory.notation.faults import NotationError
from ....theory.notation.kinds import is_kind, read_kind
from ....theory.notation.scope import Scope
from ....theory.terms.binders import OMEGA, over, value_at
from ....theory.terms.domains import Domain
from ....theory.terms.functions import is_whole
from ....theory.terms.kinds import Kind
from ....theory.terms.logic import negation
from ....theory.terms.sorts import NUMBER, SortError, dimensions, sequence
from ....theory.terms.tree import TRUE, Expr, call, joined, var
from ...prover.reduction.shapes import spine
from ..document import Tokens
from ..prose.assertions import Binding, Declaration, Mood, Unmodelled
from ..symbols.names import name_of, names_in
from ..symbols.table import Reading, Symbols
from .lists import unlisted
from .parameters import Parameters, from_the_start
from .quantifiers import for_all, has_start, is_partial_in, parts_of, subscripts, variables_in
from .statements import SUPPOSING, Harvest, Statement, declared_term

Key = tuple[str, bool]
"""A variable's stem and whether it has indices, which are the same in every region."""
UNREADABLE = (NotationError, SortError)
_ORDERS = ("dominated", "eventually_dominated")


@dataclass(frozen=True)
class Meaning:
    """What a statement says. A supposition's own conditions are part of it."""

    formula: Expr = TRUE
    declares: Mapping[str, Domain | Kind] = field(default_factory=dict)
    guesses: tuple[str, ...] = ()
    is_ambiguous: bool = False
    is_widened: bool = False
    """Whether it is guessed to hold at every index."""

    @cached_property
    def parts(self) -> list[Expr]:
        """All of it, as formulas."""
        parts = parts_of(self.formula)
        for name, where in self.declares.items():
            parts += [is_whole(var(name))] if isinstance(where, Domain) and where.integer else []
            parts += [part for each in where.conditions(name) for part in parts_of(each)]
        return [part for part in parts if not (part.op == "eq" and part.args[1].op == "dimension")]

    @cached_property
    def names(self) -> frozenset[str]:
        names = frozenset(self.declares).union(*(part.variables for part in self.parts))
        return names - {
            OMEGA.name,
            *(label for x in variables_in(*self.parts).values() for label in dimensions(x.sort)),
        }


@dataclass(eq=False)
class Reader:
    harvest: Harvest
    table: Symbols
    random: bool
    """Whether random variables are functions of the outcome outside expectations too."""
    home: Callable[[Statement], Reader | None] = lambda _: None
    """The reader of a statement's own place, if that is another."""
    _meanings: dict[Statement, Meaning | None] = field(default_factory=dict)
    _symbols: dict[Statement, list[Expr]] = field(default_factory=dict)
    _names: dict[Statement, frozenset[str]] = field(default_factory=dict)
    _introduced: dict[Statement, frozenset[str]] = field(default_factory=dict)

    def meaning(self, statement: Statement) -> Meaning | None:
        """None if it is not modelled."""
        if statement not in self._meanings:
            self._meanings[statement] = None
            with suppress(*UNREADABLE):
                meaning = self._meaning(statement)
                self._meanings[statement] = (
                    meaning if meaning and self._is_faithful(statement, meaning) else None
                )
        return self._meanings[statement]

    def _is_faithful(self, statement: Statement, meaning: Meaning) -> bool:
        """Whether ``y(0)`` is a value here too, and not a product, and the other way round."""
        home = self.home(statement)
        if home is None or not isinstance(statement.content, tuple) or not (own := home.meaning(statement)):
            return True
        return home._called(own) == self._called(meaning)

    def _called(self, meaning: Meaning) -> set[str]:
        return {self.stem(name) for name in meaning.names & self.table.stems.keys() if "_of" in name}

    def parts(self, statement: Statement) -> list[Expr]:
        return meaning.parts if (meaning := self.meaning(statement)) else []

    def symbols(self, statement: Statement) -> list[Expr]:
        """The terms that it introduces, such as ``x`` or ``x_{k+1}``."""
        if statement not in self._symbols:
            self._symbols[statement] = found = []
            for symbol in statement.symbols:
                with suppress(*UNREADABLE):
                    found.append(self.table.read(symbol, False, self.random, bound_in(statement)).term)
        return self._symbols[statement]

    def introduced(self, statement: Statement) -> frozenset[str]:
        """The variables that it introduces. A bare letter also stands for the sequence that it names."""
        if statement not in self._introduced:
            names = self.names(statement)
            keys = {self.key(spine(term)[0].name) for term in self.symbols(statement)}
            exact = {name for name in names if self.key(name) in keys}
            rest = statement.introduced - {self.stem(name) for name in exact}
            self._introduced[statement] = frozenset(exact).union(x for x in names if self.stem(x) in rest)
        return self._introduced[statement]

    def names(self, statement: Statement) -> frozenset[str]:
        """Its free variables, or all that it could be about."""
        if (meaning := self.meaning(statement)) is not None and meaning.names:
            return meaning.names
        if statement not in self._names:
            about = frozenset().union(*map(self._about, (*statement.formulas, *statement.symbols)))
            self._names[statement] = about | statement.stems - set(map(self.stem, about))
        return self._names[statement]

    def _about(self, tokens: Tokens) -> frozenset[str]:
        """The bare ``f`` of a sentence is the ``f(x)`` of the formulas, or else their ``f_t``."""
        stems, read = names_in(tokens), set[str]()
        for is_formula in (False, True):
            with suppress(*UNREADABLE):
                read = read or self.table.read(tokens, formula=is_formula, random=self.random).term.variables
        alike = {name for name, stem in self.table.stems.items() if stem in stems}
        keys = {self.key(name) for name in read}
        return frozenset({name for name in alike if self.key(name) in keys} or alike or stems)

    def key(self, name: str) -> Key:
        stem = self.stem(name)
        return stem, name.removeprefix(stem).startswith(("_sub", "_sup"))

    def stem(self, name: str) -> str:
        return self.table.stems.get(name, name)

    def stands_alone(self, name: str, formula: Expr) -> bool:
        """Whether no other variable of the formula is the same symbol, as a random one under E would be."""
        return all(other == name or self.key(other) != self.key(name) for other in formula.variables)

    def hidden_dependence(self, statement: Statement, formula: Expr) -> str | None:
        """A name under a binder of a letter in its definition, as in a sum over t after ``c = a_t``."""
        place = statement.place
        for binder in (node for node in formula.nodes(under_binders=True) if node.op == "lambda"):
            letter = binder.args[0].name
            for name in binder.variables - {letter}:
                earlier = (
                    *reversed(place.local),
                    *self.harvest.introductions.before(name, place.position)[:1],
                )
                latest = next((each for each in earlier if name in each.introduced), None)
                is_defined = latest is not None and latest.mood is Mood.DEFINED and letter in latest.stems
                if latest and is_defined and {name, letter} <= self.names(latest):
                    return name
        return None

    def is_integer(self, name: str) -> bool:
        return getattr(self.table.kinds.get(name), "integer", False)

    def _meaning(self, statement: Statement, outer: frozenset[str] = frozenset()) -> Meaning | None:
        """``outer`` are the stems that will be quantified over, so that they are not random."""
        content, bound = statement.content, outer | bound_in(statement)
        if isinstance(content, Unmodelled) or statement.binding is Binding.EVENT:
            return None
        if statement.equivalent or not statement.stems.isdisjoint(self.harvest.changing):
            return None
        meaning = (
            self._declared(content, bound)
            if isinstance(content, Declaration)
            else self._stated(content, bound)
        )
        if meaning is None or any(node.op in _ORDERS for node in meaning.formula.nodes(under_binders=True)):
            return None
        if self.hidden_dependence(statement, meaning.formula):
            return None
        if statement.is_negated:
            meaning = replace(meaning, formula=negation(joined("and", meaning.parts)), declares={})
        for place, condition in reversed([*enumerate(statement.conditions)]):
            is_outermost = all(each.binding is Binding.SOME for each in statement.conditions[:place])
            if (meaning := self._under(condition, meaning, bound, is_outermost)) is None:
                return None
        if statement.instance:
            letter, index = (self.table.read(each, formula=False).term for each in statement.instance)
            meaning = replace(meaning, formula=meaning.formula.replace({letter: index}))
        elif statement.mood in SUPPOSING and statement.binding is None:
            meaning = self._widened(statement, meaning)
        guesses = tuple(dict.fromkeys((*meaning.guesses, *statement.guesses)))
        return replace(meaning, guesses=guesses, is_ambiguous=meaning.is_ambiguous or statement.is_ambiguous)

    def _stated(self, tokens: Tokens, bound: frozenset[str]) -> Meaning:
        readings: list[Reading] = [
            self.table.read(each, random=self.random, bound=bound) for each in unlisted(tokens) if each
        ]
        guesses = tuple(guess for reading in readings for guess in reading.guesses)
        parts = (part for reading in readings for part in parts_of(reading.term))  # "x in R" is read as x = x
        formula = joined("and", [part for part in parts if part.op != "eq" or part.args[0] != part.args[1]])
        return Meaning(formula, {}, guesses, any(reading.is_ambiguous for reading in readings))

    def _declared(self, declaration: Declaration, bound: frozenset[str]) -> Meaning | None:
        if (where := range_of(declaration.kind)) is None:
            return None
        symbol = declared_term(declaration)
        if name_of(symbol) in bound and where in (Domain(), Kind(getattr(where, "sort", NUMBER))):
            return Meaning()
        declares = self.table.declare(symbol, where, random=self.random)
        for name, kind in declares.items() if declaration.span else ():
            if isinstance(kind, Kind) and kind.sort == sequence(NUMBER) and kind.values and declaration.span:
                ends = [self.table.read(end, formula=False).term for end in declaration.span]
                term = value_at(var(name, kind.sort), index := var("i'"))
                test = Expr("and", *kind.values.conditions(term), *[is_whole(term)] * kind.values.integer)
                return Meaning(
                    over("forall", index, call("range", *ends), test), {name: replace(kind, values=None)}
                )
        is_sort_only = isinstance(where, Kind) and where == Kind(where.sort)
        return Meaning(TRUE, declares) if declares or is_sort_only else None

    def _under(
        self, condition: Statement, body: Meaning, stems: frozenset[str], is_outermost: bool
    ) -> Meaning | None:
        """A supposition with one more of its own conditions."""
        if (test := self._meaning(condition, stems)) is None:
            return None
        terms = (self.table.read(each, False, self.random, stems).term for each in condition.symbols)
        bound = [term for term in terms if term.op == "var"]
        if (
            condition.binding is Binding.ALL
            and body.declares
            and body.names.isdisjoint(x.name for x in bound)
        ):
            return body if all(self.is_integer(x.name) for x in bound) else None  # as in "each f_t is convex"
        formula = joined("and", body.parts)
        if len(bound) < len(condition.symbols) or not all(self.stands_alone(x.name, formula) for x in bound):
            return None
        tests = [*test.parts, *(is_whole(x) for x in bound if self.is_integer(x.name))]
        for x in (x for x in bound if self.is_integer(x.name) and not has_start(x, tests)):
            shifts = {shift for _, index, shift in subscripts(formula) if index == x}
            if len(shifts) > 1 or is_partial_in(x, formula):  # it would say too much of the negative integers
                tests.append(from_the_start(x, formula, self.harvest, self))
        if condition.binding is not Binding.SOME:
            formula = for_all(bound, tests, formula)
        else:
            formula = joined("and", [*tests, formula])
            for x in () if is_outermost else bound:
                formula = over("exists", x, None, formula)
        return Meaning(formula, {}, (*body.guesses, *test.guesses), body.is_ambiguous or test.is_ambiguous)

    def _widened(self, statement: Statement, meaning: Meaning) -> Meaning:
        parameters = Parameters(self.harvest, self, statement)
        parts, guessed = [], dict[str, None]()
        for part in parts_of(meaning.formula):
            letters, is_guess = parameters.of(part)
            parts.append(for_all(letters, parameters.ranges(letters, part), part))
            guessed |= dict.fromkeys(self.table.spellings.get(x.name, x.name) for x in letters if is_guess)
        guesses = [f"that {statement.quote} holds for every ${', '.join(guessed)}$"] * bool(guessed)
        return replace(
            meaning,
            formula=joined("and", parts),
            guesses=(*meaning.guesses, *guesses),
            is_widened=bool(guessed),
        )


def bound_in(statement: Statement) -> frozenset[str]:
    """Those of its parameters that are not random: the small letters without a hat."""
    stems = statement.parameters
    return frozenset(
        stem for stem in stems if stem[0].islower() and not {"hat", "tilde"} & {*stem.split("_")}
    )


@cache
def range_of(words: str) -> Domain | Kind | None:
    """The kind or the domain in a declaration."""
    try:
        return read_kind(words, Scope(None)) if is_kind(words) else read_domain(words, Scope(None))
    except (*UNREADABLE, ValueError):
        return None
