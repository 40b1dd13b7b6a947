"""How a region uses each symbol: as a function, an integer, a set, or a random variable."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from ....theory.notation.syntax.nodes import Node
from ....theory.notation.tex.symbols import GREEK
from ....theory.terms.domains import Domain
from ....theory.terms.kinds import Kind
from ....theory.terms.sorts import OUTCOME, TRUTH, Sort
from .evidence import INTEGER_LETTERS, Key, Use, Vote, evidence_of
from .names import MEANS
from .spelling import is_calligraphic, letter_of
from .trees import text_of

_PARAMETERS = GREEK - {"xi", "zeta", "omega", "tau", "theta", "chi"}
_CONSTANTS = _PARAMETERS | set("abcdeijklmnpqrstBCDGKLNRT")
_SCHEDULES = _PARAMETERS - {"epsilon", "varepsilon", "sigma", "delta", "Delta", "ell", "pi"}
_COEFFICIENTS = frozenset([*"abcpnL", "epsilon", "varepsilon", "sigma", "Delta"])


class Usage:
    """The uses in some formulas. Where they show nothing, those of the region around them count."""

    def __init__(
        self,
        trees: Iterable[Node],
        declared: Mapping[str, Domain | Kind],
        outer: Usage | None,
        fixed: Collection[str] = (),
    ) -> None:
        self.declared, self.outer, self._fixed = declared, outer, frozenset(fixed)
        self.log_base: int | None = None
        self.has_other_norm = False
        self._suspected: set[Key] = set()
        self.limits: dict[str, tuple[dict[str, Node], dict[str, Node]]] = {}
        """For each index, the lower and the upper limits that sums give it, by their text."""
        self._counts: Counter[Vote] = Counter()
        self._indices: dict[tuple[str, int], set[str]] = {}
        evidence = [evidence_of(tree) for tree in trees]
        for each in evidence:
            self._counts.update(each.votes)
            for stem, position, index in each.indices:
                self._indices.setdefault((stem, position), set()).add(index)
            for index, *ends in each.limits:
                for found, end in zip(self.limits.setdefault(index, ({}, {})), ends, strict=True):
                    found[text_of(end)] = end
        self._subscripts = {index for each in self._indices.values() for index in each}
        self._averaged = {key for each in evidence for keys in each.averaged for key in keys}
        # Nobody takes the mean of a constant, so something under each one is random.
        idle = [keys for each in evidence for keys in each.averaged if not any(map(self.is_random, keys))]
        self._suspected = {key for keys in idle for key in self._likeliest_random(keys)}

    def tally(self, key: Key, *uses: Use) -> list[int]:
        """The counts of some uses, in the innermost region that has any of them."""
        counts = [self._counts[use, key] for use in uses]
        return counts if any(counts) or not self.outer else self.outer.tally(key, *uses)

    def has(self, use: Use, stem: str, indexed: bool = False) -> bool:
        return any(self.tally((stem, indexed), use))

    def ever(self, use: Use, stem: str) -> bool:
        """With indices or without."""
        return self.has(use, stem) or self.has(use, stem, True)

    def kind(self, stem: str) -> Domain | Kind | None:
        """What the prose says of a symbol."""
        return self.declared.get(stem) or (self.outer.kind(stem) if self.outer else None)

    def sorts(self, stem: str) -> list[Sort]:
        """The declared sort, then that of its values, and so on."""
        kind = self.kind(stem)
        found = [kind.sort] if isinstance(kind, Kind) else []
        while found and found[-1].is_function:
            found.append(found[-1].parts[1])
        return found

    def _declared_functions(self, stem: str) -> list[Sort]:
        return [sort for sort in self.sorts(stem) if sort.name == "function" and sort.parts[0] != OUTCOME]

    def is_declared_function(self, stem: str) -> bool:
        return any(sort.parts[1] != TRUTH for sort in self._declared_functions(stem))

    def is_set(self, stem: str, indexed: bool = False) -> bool:
        is_declared = any(sort.parts[1] == TRUTH for sort in self._declared_functions(stem))
        return is_declared or self.has(Use.SET, stem, indexed) or is_calligraphic(stem)

    def is_event(self, stem: str, indexed: bool = False) -> bool:
        is_declared = any(sort.parts == (OUTCOME, TRUTH) for sort in self.sorts(stem))
        return is_declared or self.has(Use.EVENT, stem, indexed)

    def is_number(self, stem: str) -> bool:
        return (
            self.has(Use.OPERAND, stem) or self.has(Use.COUNTER, stem) or isinstance(self.kind(stem), Domain)
        )

    def is_integer(self, stem: str) -> bool:
        kind = self.kind(stem)
        if isinstance(kind, Domain) and kind.integer:
            return True
        counter, continuous = self.tally((stem, False), Use.COUNTER, Use.CONTINUOUS)
        return counter > continuous or (letter_of(stem) in INTEGER_LETTERS and not continuous)

    def is_shown_integer(self, stem: str) -> bool:
        """An index such as t may be a real time, unless it is declared, summed over, or shifted by 1."""
        is_shown = getattr(self.kind(stem), "integer", False) or self.has(Use.COUNTER, stem)
        return self.is_integer(stem) and (is_shown or letter_of(stem) not in ("s", "t", "tau"))

    def is_indexed(self, stem: str) -> bool:
        """Whether it ever has an index that is no numeral."""
        return any(self.tally((stem, True), Use.INDEXED, Use.RAISED_INDEX))

    def are_labels(self, stem: str, indices: Iterable[str]) -> bool:
        """Whether these indices of a symbol, and all its others, are numerals or letters of no other use."""
        own = self._indices_of(stem)
        far = self.outer._indices_of(stem) if self.outer else set()
        uses = (Use.OPERAND, Use.PASSED, Use.RESTRICTED, Use.DEFINED, Use.COUNTER, Use.DRAWN)
        letters = [index for index in (*indices, *own) if not index[0].isdigit()]
        varies = any(self.kind(index) or any(self.tally((index, False), *uses)) for index in letters)
        return not (
            varies or any(map(self.is_integer, (*letters, *far))) or self.has(Use.RAISED_INDEX, stem, True)
        )

    def _indices_of(self, stem: str) -> set[str]:
        return {index for position in range(3) for index in self._indices.get((stem, position), ())}

    def is_counted(self, stem: str, position: int) -> bool:
        """Whether an index of a symbol is always an integer."""
        if (stem, position) not in self._indices and self.outer:
            return self.outer.is_counted(stem, position)
        return all(map(self.is_shown_integer, self._indices.get((stem, position), ())))

    def is_object(self, stem: str, indexed: bool) -> bool:
        """Whether a function or a set is itself a variable, as h is in ``L(h) = \\sum_i h(x_i)``."""
        kind = self.kind(stem)
        if self.has(Use.DIFFERENTIATED, stem, indexed) or (isinstance(kind, Kind) and kind.adjectives):
            return False
        return self.has(Use.OBJECT, stem, indexed) or (not indexed and self.has(Use.OBJECT, letter_of(stem)))

    def is_complex(self, stem: str) -> bool:
        """An i in arithmetic that never numbers anything is the imaginary unit."""
        is_index = stem in self._subscripts or self.has(Use.PASSED, stem) or self.kind(stem) is not None
        return self.ever(Use.COMPLEX, stem) or (stem == "i" and self.has(Use.OPERAND, stem) and not is_index)

    def is_shown_fixed(self, key: Key) -> bool:
        stem, indexed = key
        is_declared = stem in self._fixed or isinstance(self.kind(stem), Domain)
        is_declared = is_declared and not (indexed and self.is_indexed(stem))
        # A capital limit of a sum may be random, as in Wald's identity.
        is_counter = len(stem) == 1 and stem.islower() and self.has(Use.COUNTER, *key)
        is_counter = is_counter and not self._counts[Use.CALLED, key]
        return (is_declared or is_counter) and not self.is_shown_random(key)

    def is_shown_random(self, key: Key) -> bool:
        if any(sort.parts[:1] == (OUTCOME,) for sort in self.sorts(key[0])):
            return True
        is_local = self._counts[Use.DRAWN, key] or key in self._averaged or key[1] or key[0] not in _CONSTANTS
        return bool(is_local) and self.has(Use.DRAWN, *key)

    def is_random(self, key: Key) -> bool:
        """A symbol is random unless it is shown fixed, or is written as constants and fixed functions are."""
        if self.is_shown_random(key) or key in self._suspected:
            return True
        stem, indexed = key
        letter, *parts = stem.split("_")
        if self.is_shown_fixed(key) or stem in MEANS or {"star", "max", "min"} & {*parts}:
            return False
        if {"hat", "tilde", "bar"} & {*parts}:
            return True
        if self.has(Use.COUNTER, *key) and letter != "tau" and not self._counts[Use.CALLED, key]:
            return False
        if (indexed and self.is_indexed(stem)) or (self._counts[Use.TIMED, key] and letter not in "fgh"):
            return letter not in _SCHEDULES and not (
                letter in _COEFFICIENTS and self._counts[Use.OUTSIDE, key]
            )
        return not (letter in _CONSTANTS or self.has(Use.CALLED, *key) or self.is_set(*key))

    def _likeliest_random(self, keys: Iterable[Key]) -> list[Key]:
        open_keys = [key for key in keys if not self.is_shown_fixed(key) and key[0] not in (*"ijkne", *MEANS)]
        inner = [key for key in open_keys if not self._counts[Use.OUTSIDE, key]] or open_keys
        return [key for key in inner if not self.has(Use.COUNTER, *key)] or inner
