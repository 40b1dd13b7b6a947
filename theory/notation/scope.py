"""Which variable, constant or function a word means, given the declared names."""

import re
from collections.abc import Collection, Iterator

from ..caching import cached_property
from .faults import NotationError, shorten
from .functions import CONSTANTS, FUNCTION_NAMES
from .names import GREEK, canonical_name, families, family
from .vocabulary import REFUSED


class Scope:
    """The names of one text. With ``declared=None`` any name is a variable."""

    def __init__(self, declared: Collection[str] | None, *, as_format_1: bool = False) -> None:
        self.as_format_1 = as_format_1 or (isinstance(declared, Scope) and declared.as_format_1)
        self.open = declared is None
        self.declared = frozenset(
            name if isinstance(name, str) and name.isascii() and name.isidentifier() else canonical_name(name)
            for name in declared or ()
        )
        self.has_series = False
        self.indices: set[str] = set()  # of the sums met so far
        self.places: dict[str, tuple[int, int]] = {}
        self._spellings: dict[str, str] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self.declared)

    def __len__(self) -> int:
        return len(self.declared)

    def __contains__(self, name: object) -> bool:
        return name in self.declared

    @cached_property
    def _families(self) -> dict[str, list[str]]:
        return families(self.declared)

    def matches(self, name: str) -> list[str]:
        """The variables that a spelling could mean: itself, or else its declared relatives."""
        if name in self.declared or name in self.indices:
            return [name]
        if self.indices and not self.indices.isdisjoint(re.split("[-+_{}']", name)[1:]):
            return [name]  # x_i under a sum over i: settled when the sum is written out
        return self._families.get(family(name), [])

    def variable(self, name: str, start: int, end: int) -> str | None:
        """The variable that a spelling means, if any. Two spellings never merge into one variable."""
        found = self.matches(name)
        if not found:
            return None
        if len(found) > 1:
            raise NotationError(f"{name} could mean more than one declared variable", start, end, found)
        return self.record(found[0], name, start, end)

    def record(self, variable: str, spelling: str, start: int, end: int) -> str:
        """Note a use of a variable."""
        earlier = self._spellings.setdefault(variable, spelling)
        if earlier != spelling:
            reason = f"{earlier} and {spelling} may be two variables; declare both, or use one spelling"
            raise NotationError(reason, start, end)
        self.places.setdefault(variable, (start, end))
        return variable

    def splits(self, word: str, ending: str, *, euler: bool) -> list[list[str]]:
        """Up to two ways to read a word as names side by side. ``ending`` decorates the last of them."""
        if len(word) > 16 or family(word) in GREEK:
            return []
        ways: dict[int, list[list[str]]] = {len(word): [[]]}
        for start in reversed(range(len(word))):
            ways[start] = [
                [word[start:stop], *rest]
                for stop in range(len(word), start, -1)
                if ways[stop] and self._is_factor(word, start, stop, ending, euler)
                for rest in ways[stop]
            ][:2]
        return [way for way in ways[0] if len(way) > 1]

    def _is_factor(self, word: str, start: int, stop: int, ending: str, euler: bool) -> bool:
        part = word[start:stop]
        if part.isdigit():
            whole = not word[start - 1].isdigit() and not word[stop : stop + 1].isdigit()
            return whole and (euler or word[:start] in FUNCTION_NAMES)
        if part in FUNCTION_NAMES or part == "pi" or (part == "e" and euler):
            return True
        return bool(self.matches(part + ending * (stop == len(word))))

    def undeclared(self, name: str, start: int, end: int, *, called: bool = False) -> NotationError:
        """The error for a name that means nothing."""
        from difflib import get_close_matches

        if name in REFUSED and (called or (len(name) > 1 and name not in GREEK)):
            return NotationError(REFUSED[name], start, end)
        if called and name.partition("_")[0] in ("E", "P", "Pr"):
            return NotationError(REFUSED["E"], start, end)
        kind = "neither a known function nor a declared variable" if called else "not a declared variable"
        declared = shorten(", ".join(sorted(self.declared))) or "none"
        known = [*self.declared, *(FUNCTION_NAMES if called else CONSTANTS)]
        readings = [other for other in known if other.lower() == name.lower()][:1]
        stem = name.rstrip("0123456789")
        if stem != name and stem in self.declared:
            readings = [f"{stem}*{name[len(stem) :]}", f"{stem}^{name[len(stem) :]}"]
        readings = readings or get_close_matches(name[:40], sorted(known), n=2, cutoff=0.7)
        return NotationError(f"{shorten(name)} is {kind} (declared: {declared})", start, end, readings)
