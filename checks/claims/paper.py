"""A paper: its variables, its named constants and its claims."""

from __future__ import annotations

import difflib
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from ...theory.constant import Constant
from ...theory.errors import InputError
from ...theory.notation import canonical_name
from ...theory.notation.definitions import read_head
from .claim import Claim
from .scope import read_constant


class Paper:
    """The claims of one paper, which the command line, pytest and Sphinx all collect from its module.

    ``outline`` lists the numbered results in the paper's order, where that is not the order of declaration.
    ``search`` is for the claims that do not give their own.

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
        search: int = Claim.search,
    ) -> None:
        if not isinstance(key, str) or key.split() != [key] or "/" in key:
            raise InputError(f"a paper's key is one word without '/', not {key!r}")
        self.key, self.title, self.authors, self.version = key, title, authors, version
        self.over = dict(over or {})
        self.outline, self.search = tuple(outline), search
        self.constants: dict[str, Constant] = {}
        self._claims: dict[str, Claim] = {}

    def constant(
        self,
        name: str | Constant,
        formula: Any = None,
        *,
        repaired: Any = None,
        ref: str = "",
        over: Mapping[str, Any] | None = None,
    ) -> Constant:
        """Define a constant that claims may use by name, or take a ready one with all that it is built from.

        ``over`` declares more of the paper's variables.
        """
        if isinstance(name, Constant) and formula is None and repaired is None and not ref:
            constant, parts = name, name.ancestors()
        elif isinstance(name, Constant) or formula is None:
            raise InputError("a constant is a name with its formula, or else a Constant alone")
        else:
            key, parts = read_head(name, None, ()).name, ()
            earlier, read = self.constants.values(), partial(read_constant, self, key)
            constant = Constant(key, "", ref, "", formula, repaired, built_from=earlier, head=name, read=read)
        for each in (*parts, constant):
            key = canonical_name(each.name)
            if key in self.over or self.constants.setdefault(key, each) is not each:
                raise InputError(f"{key!r} is declared twice in {self.key}")
        for variable, domain in (over or {}).items():
            if self.over.setdefault(variable, domain) != domain:
                raise InputError(f"{variable!r} is declared twice in {self.key}, with different domains")
        return constant

    def claim(self, name: str, statement: Any = None, **fields: Any) -> Claim:
        """Declare a claim. The keywords are the fields of :class:`Claim`."""
        return self.add(Claim(name, statement, paper=self, **{"search": self.search, **fields}))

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
