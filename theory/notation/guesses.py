"""Sorts that follow from use. Each starts as the plainest, and a reading that disproves one starts again."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from ..terms.sorts import NUMBER, Sort
from .faults import MAX_SIZE, NotationError

T = TypeVar("T")
MOST_WORK = 5 * MAX_SIZE  # nodes read, over all the attempts


class Revised(Exception):
    """A guess has changed, so that all that was read with it is out of date."""


class Guesses:
    """The sorts of bound variables, of functions' arguments, and of names that nobody has declared."""

    def __init__(self) -> None:
        self.sorts: dict[Hashable, Sort] = {}
        self.tried: set[tuple[Hashable, Sort]] = set()
        self.work = 0
        self.reading = False

    def revise(self, key: Hashable, sort: Sort) -> None:
        """Raise ``Revised`` with a new guess, unless that one has failed before."""
        if sort != NUMBER and (key, sort) not in self.tried:
            self.tried.add((key, sort))
            self.sorts[key] = sort
            raise Revised

    def settle(self, read: Callable[[], T]) -> T:
        """Read until no guess changes."""
        self.reading, self.work = True, 0
        try:
            while True:
                try:
                    return read()
                except Revised:
                    self.work += 100
                    if self.work > MOST_WORK:
                        raise NotationError(
                            "inferring the sorts is past the limit; declare more of them"
                        ) from None
        finally:
            self.reading = False


def extends(new: Sort, old: Sort) -> bool:
    """Whether a function's sort only adds that an argument is no number, or that more arguments follow."""
    if old.name == new.name == "measure":
        return old.parts == (NUMBER,)
    if new == old or not old.is_function or new.name != old.name:
        return new == old
    (argument, result), (old_argument, old_result) = new.parts, old.parts
    if argument != old_argument and old_argument != NUMBER:
        return False
    while not extends(result, old_result):
        if result.name != old.name or old_result.name == "truth":
            return False
        result = result.parts[1]
    return True
