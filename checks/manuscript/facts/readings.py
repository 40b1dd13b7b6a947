"""Statements as terms. Each is read once for each table of symbols, and each region has one table."""

from __future__ import annotations

from collections.abc import Mapping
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
from ..document import Tokens
from ..prose.assertions import Binding, Declaration, Mood, Unmodelled
from ..symbols.names import name_of, names_in
from ..symbols.table import Reading, Symbols
from .conditions import unlisted
from .quantifiers import for_all, from_the_start, parts_of, shifted, spine, subscripts, variables_in
from .statements import NAMING, SUPPOSING, Harvest, Statement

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
    _meanings: dict[Statement, Meaning | None] = field(default_factory=dict)
    _symbols: dict[Statement, list[Expr]] = field(default_factory=dict)
    _names: dict[Statement, frozenset[str]] = field(default_factory=dict)
    _introduced: dict[Statement, frozenset[str]] = field(default_factory=dict)

    def meaning(self, statement: Statement) -> Meaning | None:
        """None if it is not modelled."""
        if statement not in self._meanings:
            self._meanings[statement] = None
            with suppress(*UNREADABLE):
                self._meanings[statement] = self._meaning(statement)
        return self._meanings[statement]

    def symbols(self, statement: Statement) -> list[Expr]:
        """The terms that it introduces, such as ``x`` or ``x_{k+1}``."""
        if statement not in self._symbols:
            self._symbols[statement] = found = []
            for symbol in statement.symbols:
                with suppress(*UNREADABLE):
                    found.append(self.table.read(symbol, False, self.random, _bound_in(statement)).term)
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
            self._names[statement] = frozenset().union(
                *map(self._about, (*statement.formulas, *statement.symbols))
            )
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

    def is_integer(self, name: str) -> bool:
        return getattr(self.table.kinds.get(name), "integer", False)

    def first_index(self, formula: Expr) -> int:
        """1 if the manuscript has the first term of one of its sequences, and the zeroth of none."""
        starts = [self.harvest.first_terms.get(self.stem(each.name)) for each, _, _ in subscripts(formula)]
        return min((start for start in starts if start is not None), default=0)

    def _meaning(self, statement: Statement, outer: frozenset[str] = frozenset()) -> Meaning | None:
        """``outer`` are the stems that will be quantified over, so that they are not random."""
        content, bound = statement.content, outer | _bound_in(statement)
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
            meaning = self._with_parameters(statement, meaning)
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
        symbol = declaration.symbol
        if (
            isinstance(where, Kind)
            and where.sort.name == "sequence"
            and all(token.text not in "_^" for token in symbol)
        ):
            symbol += tuple(declaration.token._replace(text=text) for text in "_i")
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
        if condition.binding is not Binding.SOME:
            formula = for_all(bound, tests, formula)
        else:
            formula = joined("and", [*tests, formula])
            for x in () if is_outermost else bound:
                formula = over("exists", x, None, formula)
        return Meaning(formula, {}, (*body.guesses, *test.guesses), body.is_ambiguous or test.is_ambiguous)

    def _with_parameters(self, statement: Statement, meaning: Meaning) -> Meaning:
        """A definition is for all values of the letters on its left, and a hypothesis on ``a_t`` for all t."""
        formula, place = meaning.formula, statement.place
        head, arguments = spine(formula.args[0]) if formula.op == "eq" else (formula, [])
        value = formula.args[1] if arguments else TRUE
        is_recurrence = head.op == "var" and head.name in value.variables and head.sort.name == "sequence"
        is_definition = bool(arguments) and (
            statement.mood is Mood.DEFINED or (is_recurrence and not place.proof)
        )
        if is_definition:
            letters = [found[0] for found in map(shifted, arguments) if found]
        elif applied := [term for term in self.symbols(statement) if term.op == "apply" and not place.proof]:
            is_definition, value = True, formula  # it says what the new function is like
            letters = [
                x for term in applied for x in spine(term)[1] if x.op == "var" and x.name in formula.variables
            ]
        elif place.proof or place.is_in_case or (formula.op == "eq" and not arguments):
            return meaning
        else:
            letters = [index for _, index, _ in subscripts(formula)]
        free = [
            x for x in dict.fromkeys(letters) if self._is_parameter(x, statement, head, value, is_definition)
        ]
        free = [x for x in free if self.stands_alone(x.name, formula)]
        if not free:
            return meaning
        is_explicit = is_definition and not is_recurrence and all(x in arguments for x in free)
        indices = [x for x in free if any(x == index for _, index, _ in subscripts(formula))]
        tests = [*map(is_whole, indices)]
        tests += (
            () if is_explicit else [from_the_start(x, formula, self.first_index(formula)) for x in indices]
        )
        every = " and ".join(f"${self.table.spellings.get(x.name, x.name)}$" for x in free)
        guesses = () if is_definition else (f"that {statement.quote} holds for every {every}",)
        return replace(
            meaning,
            formula=for_all(free, tests, formula),
            guesses=(*meaning.guesses, *guesses),
            is_widened=bool(guesses),
        )

    def _is_parameter(
        self, x: Expr, statement: Statement, head: Expr, value: Expr, is_definition: bool
    ) -> bool:
        """Whether a letter stands for any value, rather than for one that the argument has fixed."""
        stem = self.stem(x.name)
        is_capital = stem[0].isupper() and (not is_definition or head.name in value.variables)
        if stem != x.name or "_" in stem or is_capital or x.sort.is_function:
            return False
        earlier = [
            each for each in statement.place.local if stem in each.stems and x.name in self.names(each)
        ]
        standing = self.harvest.introductions.before(stem, statement.position)[:1]
        earlier += [
            each
            for each in standing
            if each.place.region is statement.place.region and x.name in self.names(each)
        ]
        if any(each.mood in NAMING and stem in each.introduced for each in earlier):
            return False
        if not is_definition:
            beside = self.harvest.by_target[statement.place.results[0]] if statement.place.results else ()
            return not any(stem in each.introduced for each in (statement, *earlier)) and not any(
                each.is_conclusion and x.name in self.names(each) and not _binds(each, stem)
                for each in beside
            )
        is_tied = any(each.mood in NAMING and self.introduced(each) & value.variables for each in earlier)
        is_given = head.sort.name != "sequence" and any(
            each.mood is Mood.SUPPOSED
            and self.stem(head.name) in each.stems
            and each.sentence is not statement.sentence
            for each in statement.place.local
        )
        is_fixed = bool(earlier) or stem in statement.introduced
        return not is_tied and not (is_fixed and (is_given or x.name not in variables_in(value)))


def _bound_in(statement: Statement) -> frozenset[str]:
    """The small letters that its own quantifiers bind, or that are arguments of what it introduces."""
    stems = {stem for each in statement.conditions if each.binding is Binding.ALL for stem in each.introduced}
    for symbol in statement.symbols if statement.binding is None else ():
        stems |= names_in(symbol) - {name_of(symbol)} if any(token.text == "(" for token in symbol) else set()
    return frozenset(
        stem for stem in stems if stem[0].islower() and not {"hat", "tilde"} & {*stem.split("_")}
    )


def _binds(claim: Statement, stem: str) -> bool:
    return any(each.binding is Binding.ALL and stem in each.introduced for each in claim.place.local)


@cache
def range_of(words: str) -> Domain | Kind | None:
    """The kind or the domain in a declaration."""
    try:
        return read_kind(words, Scope(None)) if is_kind(words) else read_domain(words, Scope(None))
    except (*UNREADABLE, ValueError):
        return None
