"""The names that a text may use, and what each of them is."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from ..caching import cached_property
from ..terms.domains import Domain
from ..terms.kinds import Kind
from ..terms.sorts import DIMENSION, NUMBER, Sort, dimensions, is_random
from ..terms.tree import Expr
from .faults import NotationError, shorten
from .functions import CONSTANTS, FUNCTION_NAMES
from .guesses import Guesses, extends
from .names import canonical_name, families, family, without_font
from .printing.kinds import kind_text

T = TypeVar("T")


class Definition(NamedTuple):
    """A name that stands for a term, which is read when the name is first met."""

    read: Callable[[], Expr]
    parameters: tuple[Hashable, ...] = ()
    """The key under which the sort of each is guessed."""
    subscripts: int = 0
    """How many of the parameters are written as subscripts."""


class Scope:
    """Declared names, as a collection or as a mapping to domains and kinds. With None, any name is a number.

    ``closed_form`` refuses all but numbers and elementary formulas. ``as_format_1`` also takes the readings
    of release 0.1 where they are now refused.
    """

    def __init__(
        self, declared: Collection[str] | None, *, closed_form: bool = False, as_format_1: bool = False
    ) -> None:
        self.open, self.as_format_1 = declared is None, as_format_1
        self.closed_form = closed_form or as_format_1 or self.open
        self.declared = {
            name if isinstance(name, str) and name.isascii() and name.isidentifier() else canonical_name(name)
            for name in declared or ()
        }
        self.ranges: dict[str, Any] = {}  # a domain, a kind, or a function that reads a domain
        if not self.closed_form and isinstance(declared, Mapping):
            self.ranges = {canonical_name(name): where for name, where in declared.items() if where}
        self.kinds = {name: kind for name, kind in self.ranges.items() if isinstance(kind, Kind)}
        self.definitions: dict[str, Definition] = {}
        self.values: dict[str, Expr | None] = {}  # of the definitions that have been read, or are being read
        self.missing: dict[str, NotationError] = {}  # the undeclared names met so far
        self.terms: list[Expr] = []  # those read with a name missing
        self.guesses = Guesses()

    def __iter__(self) -> Iterator[str]:
        return iter(self.declared)

    def __len__(self) -> int:
        return len(self.declared)

    def __contains__(self, name: object) -> bool:
        return name in self.declared

    @cached_property
    def _families(self) -> dict[str, list[str]]:
        return families(self.declared)

    @cached_property
    def dimensions(self) -> list[str]:
        """The names of the dimensions of the declared vectors and matrices."""
        return sorted({label for kind in self.kinds.values() for label in dimensions(kind.sort)})

    @property
    def dimension(self) -> str:
        """That of a vector which names none."""
        return self.dimensions[0] if len(self.dimensions) == 1 else DIMENSION

    @property
    def has_outcomes(self) -> bool:
        """Whether anything is random."""
        return any(is_random(self.sort(name)) for name in (*self.kinds, *self.missing))

    def matches(self, name: str) -> list[str]:
        """The variables that a spelling could mean. A font does not tell apart what is not a number."""
        if name in self.declared:
            return [name]
        found = self._families.get(family(name))
        if found or not (self.kinds or self.definitions):
            return found or []
        plain = family(without_font(name))
        alike = [each for each in (*self.kinds, *self.definitions) if family(without_font(each)) == plain]
        return [
            each
            for each in alike
            if (without_font(each) == each) != (without_font(name) == name) and self.sort(each) != NUMBER
        ]

    def range_of(self, name: str) -> Domain | Kind | None:
        """What a name is declared to range over."""
        found = self.ranges.get(name)
        found = found() if callable(found) else found
        return found if isinstance(found, Domain | Kind) else None

    def sort(self, name: str) -> Sort:
        if name in self.definitions:
            return self.value(name).sort
        return self.guesses.sorts.get(name) or (self.kinds[name].sort if name in self.kinds else NUMBER)

    def value(self, name: str) -> Expr:
        """What a defined name stands for."""
        if name not in self.values:
            self.values[name] = None
            try:
                value = self.definitions[name].read()
            finally:
                del self.values[name]
            self.values[name] = value
        if (value := self.values[name]) is None:
            raise NotationError(f"{name} is used before it is defined")
        return value

    def depends_on(self, name: str) -> set[str]:
        """The names that a definition mentions, directly or not."""
        found, pending = set(), [name]
        while pending:
            if (each := pending.pop()) in self.definitions:
                pending += self.value(each).variables - found
                found |= self.value(each).variables
        return found

    def revise(self, name: str, sort: Sort) -> None:
        """Give a name the sort that its use calls for, if its declaration leaves that open."""
        if name in self.definitions:
            for key in self.definitions[name].parameters:
                if key and sort.is_function and self.guesses.sorts.get(key, NUMBER) == NUMBER:
                    self.guesses.revise(key, sort.parts[0])
                sort = sort.parts[-1] if sort.is_function else sort
        elif name in self.missing:
            self.guesses.revise(name, sort)
        elif (kind := self.kinds.get(name)) and kind.on is None and extends(sort, self.sort(name)):
            words = {word for word, _ in kind.adjectives} - {"finite", "nonempty", "probability", "bounded"}
            # Any other adjective is of a function of one argument, and a monotone one of a number.
            if not words or (
                _arity(sort) == _arity(kind.sort) and words.isdisjoint(("increasing", "decreasing"))
            ):
                self.guesses.revise(name, sort)

    def over(self) -> dict[str, Any]:
        """The declarations, with what their use has shown."""
        return self.ranges | {name: replace(kind, sort=self.sort(name)) for name, kind in self.kinds.items()}

    def settle(self, read: Callable[[], T]) -> T:
        """Read texts together, so that a use in one settles a sort in all. Undeclared names are listed."""

        def attempt() -> T:
            self.missing.clear()
            self.terms.clear()
            if self.guesses.tried:
                self.values.clear()
            try:
                result = read()
            except NotationError:
                if not self.missing:
                    raise
                raise self._all_missing() from None
            if self.missing:
                raise self._all_missing()
            return result

        return read() if self.guesses.reading else self.guesses.settle(attempt)

    def _all_missing(self) -> NotationError:
        name, error = next(iter(self.missing.items()))
        called = self.sort(name).name == "function" and not is_random(self.sort(name))
        refusal = self.undeclared(name, called=called)
        error.reason, error.readings = refusal.reason, refusal.readings
        if len(self.missing) > 1:
            error.reason += f", and nor is {shorten(', '.join(list(self.missing)[1:]))}"
        if not self.closed_form:
            counts = {name for term in self.terms for name in _counts(term)}
            error.declarations = {
                each: "integers [1, oo)" if each in counts else kind_text(Kind(self.sort(each)))
                for each in list(self.missing)[:30]
            }
        self.values.clear()
        return error

    def undeclared(self, name: str, *, called: bool = False) -> NotationError:
        """The error for a name that means nothing."""
        from difflib import get_close_matches

        kind = "neither a known function nor a declared variable" if called else "not a declared variable"
        declared = shorten(", ".join(sorted(self.declared))) or "none"
        known = [*self.declared, *(FUNCTION_NAMES if called else CONSTANTS)]
        readings = [other for other in known if other.lower() == name.lower()][:1]
        stem = name.rstrip("0123456789")
        if stem != name and stem in self.declared:
            readings = [f"{stem}*{name[len(stem) :]}", f"{stem}^{name[len(stem) :]}"]
        readings = readings or get_close_matches(name[:40], sorted(known), n=2, cutoff=0.7)
        return NotationError(f"{shorten(name)} is {kind} (declared: {declared})", readings=readings)


def _counts(term: Expr) -> Iterator[str]:
    """The names in the limits of its sums, and in its indices."""
    for node in term.nodes(under_binders=True):
        is_index = node.op == "apply" and node.args[0].sort.name == "sequence"
        for part in node.args[is_index:] if is_index or node.op == "range" else ():
            yield from (x.name for x in part.nodes() if x.op == "var" and x.sort == NUMBER)


def _arity(sort: Sort) -> int:
    return 1 + _arity(sort.parts[1]) if sort.is_function else 0
