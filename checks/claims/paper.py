"""A paper: its variables, its named constants and its claims."""

from __future__ import annotations

import difflib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...theory.errors import InputError
from .claim import Claim


@dataclass(frozen=True)
class Definition:
    """A named constant of a paper, in terms of its variables and earlier constants."""

    name: str
    formula: Any
    ref: str = ""


class Paper:
    """The claims of one paper, which the command line, pytest and Sphinx all collect from its module.

    ``outline`` lists the numbered results in the paper's order, where that is not the order of declaration.

    >>> from lemmata.checks import Paper, check
    >>> paper = Paper("mine", over={"x": "(0, oo)"})
    >>> step = paper.claim("eq-1", "log(x) <= x - 1")
    >>> print(check(paper)["eq-1"].status)
    proved
    """

    def __init__(
        self,
        key: str,
        *,
        over: Mapping[str, Any] | None = None,
        title: str = "",
        authors: str = "",
        version: str = "",
        outline: Sequence[str] = (),
    ) -> None:
        if not isinstance(key, str) or key.split() != [key] or "/" in key:
            raise InputError(f"a paper's key is one word without '/', not {key!r}")
        self.key, self.title, self.authors, self.version = key, title, authors, version
        self.over = dict(over or {})
        self.outline = tuple(outline)
        self.constants: dict[str, Definition] = {}
        self._claims: dict[str, Claim] = {}

    def constant(
        self, name: str, formula: Any, *, ref: str = "", over: Mapping[str, Any] | None = None
    ) -> Definition:
        """Define a constant that claims may use by name. ``over`` declares more of the paper's variables."""
        if name in self.constants or name in self.over:
            raise InputError(f"{name!r} is declared twice in {self.key}")
        for variable, domain in (over or {}).items():
            if self.over.setdefault(variable, domain) != domain:
                raise InputError(f"{variable!r} is declared twice in {self.key}, with different domains")
        self.constants[name] = Definition(name, formula, ref)
        return self.constants[name]

    def claim(self, name: str, statement: Any = None, **fields: Any) -> Claim:
        """Declare a claim. The keywords are the fields of :class:`Claim`."""
        return self.add(Claim(name, statement, paper=self, **fields))

    def add(self, claim: Claim) -> Claim:
        """List a claim that was made on its own."""
        if claim.name in self._claims:
            raise InputError(f"the id {self.key}/{claim.name} is declared twice")
        claim.paper = self
        self._claims[claim.name] = claim
        return claim

    def _local(self, name: str) -> str:
        return name if name in self._claims else name.removeprefix(f"{self.key}/")

    def __contains__(self, name: str) -> bool:
        return self._local(name) in self._claims

    def __getitem__(self, name: str) -> Claim:
        if name not in self:
            near = difflib.get_close_matches(self._local(name), self._claims)
            hint = f"; did you mean {' or '.join(f'{self.key}/{other}' for other in near)}?" if near else ""
            raise InputError(f"{self.key} has no claim {self._local(name)!r}{hint}")
        return self._claims[self._local(name)]

    def __iter__(self) -> Iterator[Claim]:
        """The claims, each numbered result followed by its steps."""
        groups: dict[str, list[Claim]] = {name: [] for name in self.outline}
        for name, claim in self._claims.items():
            groups.setdefault(name.partition("/")[0], []).append(claim)
        for group in groups.values():
            yield from sorted(group, key=lambda claim: "/" in claim.name)

    def __len__(self) -> int:
        return len(self._claims)

    def __repr__(self) -> str:
        return f"<Paper {self.key}: {len(self)} claims>"
