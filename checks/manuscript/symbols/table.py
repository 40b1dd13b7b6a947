"""One table of symbols for a region of a manuscript, against which its formulas are read."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from ....theory.notation.faults import TOO_DEEP, NotationError
from ....theory.notation.syntax.nodes import Node
from ....theory.notation.syntax.vocabulary import SYMBOLS
from ....theory.terms.domains import Domain
from ....theory.terms.kinds import Kind
from ....theory.terms.sorts import DIMENSION
from ....theory.terms.tree import Expr
from ..document import Tokens
from .declarations import kinds_of
from .presumptions import presumptions
from .resolution.nodes import Symbol
from .resolution.resolver import Resolver
from .resolution.statements import comparison
from .shapes.survey import Shapes
from .terms.reader import Chance, LenientReader
from .terms.relations import order_of_growth
from .trees import tree_of
from .usage import Usage
from .variables import Variables

Text = Node | tuple[Node, str, Node]
"""A formula, or a relation between two sides."""


class Reading(NamedTuple):
    """A term, in which ``OMEGA`` is free if it depends on the outcome."""

    term: Expr
    guesses: tuple[str, ...] = ()
    """What it takes for granted."""
    opaque: frozenset[str] = frozenset()
    """The variables that stand for what was not understood."""
    is_ambiguous: bool = False
    """Whether another reading is about as likely."""
    presumed: tuple[tuple[str, Expr], ...] = ()
    """Guesses that a proof can use only as hypotheses, each in words and as a formula."""


class Symbols:
    r"""The sorts of a region's symbols, as its formulas use them and as ``declared`` gives them for stems.

    A domain there shows that a number is not random, and ``fixed`` shows it of any stems without indices.
    ``log_base`` is that of ``\log``, if it is not e, and ``has_other_norm`` says that an unmarked norm
    need not be Euclidean. ``outer`` decides what the region leaves open.
    ``spellings``, ``stems`` and ``kinds`` are by variable, and grow as formulas are read.

    >>> from lemmata.theory.notation.tex.tokens import tokenise
    >>> step = tuple(tokenise(r"\|x_k - \eta g_k\|^2 \le a(b + 1) + a"))
    >>> Symbols([step]).read(step, random=False).term
    norm(x_sub_k - eta*g_sub_k)^2 <= a*(b + 1) + a
    """

    def __init__(
        self,
        formulas: Iterable[Tokens],
        declared: Mapping[str, Domain | Kind] | None = None,
        outer: Symbols | None = None,
        fixed: Collection[str] = (),
        log_base: int | None = None,
        has_other_norm: bool = False,
    ) -> None:
        trees: list[Node] = []
        for tokens in formulas:
            with suppress(NotationError):
                trees.append(tree_of(tuple(tokens)))
        self._usage = Usage(trees, declared or {}, outer and outer._usage, fixed)
        self._usage.log_base = log_base or (outer._usage.log_base if outer else None)
        self._usage.has_other_norm = has_other_norm or bool(outer and outer._usage.has_other_norm)
        self._shapes = Shapes(self._usage, outer and outer._shapes)
        self._resolved: dict[Text, tuple[Resolver, Node]] = {}
        self._readings: dict[tuple[Text, bool, Chance], Reading] = {}
        resolved: list[Node] = []
        for tree in trees:
            with suppress(RecursionError):  # which reading it will report
                resolved.append(self._resolve(tree)[1])
        self._shapes.settle(resolved)
        spaces = self._shapes.all_spaces
        names = [name for name in spaces if len(spaces) == len(name) == 1 and name.isalpha()]
        self._variables = variables = Variables(self._usage, self._shapes, names[0] if names else DIMENSION)
        self.spellings, self.stems, self.kinds = variables.spellings, variables.stems, variables.kinds

    def is_random(self, stem: str) -> bool:
        """Whether a symbol is taken to depend on the outcome, as it is or with its indices."""
        usage = self._usage
        return usage.is_random((stem, False)) or (usage.is_indexed(stem) and usage.is_random((stem, True)))

    def read(
        self, tokens: Tokens, formula: bool = True, random: bool = True, bound: frozenset[str] = frozenset()
    ) -> Reading:
        """A statement, or else a value. Without ``random``, only what is under E or P has an outcome.

        The stems in ``bound`` will be quantified over, so without indices they are not random.
        """
        return self._reading(tree_of(tuple(tokens)), formula, Chance(random, bound))

    def link(
        self,
        left: Tokens,
        relation: str,
        right: Tokens,
        random: bool = True,
        bound: frozenset[str] = frozenset(),
    ) -> Reading:
        r"""The relation between two sides, such as ``\le``. Neither may be one lump."""
        return self._reading(
            (tree_of(tuple(left)), relation, tree_of(tuple(right))), True, Chance(random, bound)
        )

    def declare(self, tokens: Tokens, kind: Domain | Kind, random: bool = True) -> dict[str, Domain | Kind]:
        """What the prose says of a symbol, such as ``f_t``, as the kind of its variable, where that fits."""
        with suppress(NotationError):
            reader = LenientReader(Resolver(self._usage), self._variables, Chance(random))
            return kinds_of(reader, tree_of(tuple(tokens)), kind)
        return {}

    def _resolve(self, text: Text) -> tuple[Resolver, Node]:
        if text not in self._resolved:
            resolver = Resolver(self._usage)
            if isinstance(text, Node):
                self._resolved[text] = resolver, resolver.resolve(text)
            else:
                left, relation, right = text
                sign = right.turned(*SYMBOLS.get(relation.replace("=:", "="), ("relation", relation)))
                self._resolved[text] = resolver, comparison(resolver, left, sign, right)
        return self._resolved[text]

    def _reading(self, text: Text, formula: bool, chance: Chance) -> Reading:
        if (text, formula, chance) not in self._readings:
            try:
                self._readings[text, formula, chance] = self._best(*self._resolve(text), formula, chance)
            except RecursionError:
                raise NotationError(TOO_DEEP) from None
        return self._readings[text, formula, chance]

    def _best(self, resolver: Resolver, tree: Node, formula: bool, chance: Chance) -> Reading:
        """Where the region's shapes do not fit a formula, its own may: a letter can have two meanings."""
        self._shapes.settle([tree])
        reader = LenientReader(resolver, self._variables, chance)
        found = _attempt(reader, tree, formula)
        for has_priors in (True, False) if isinstance(found, NotationError) or reader.lumps else ():
            own = Shapes(self._usage, self._shapes, has_priors=has_priors)
            own.settle([tree])
            other = LenientReader(resolver, self._variables.with_shapes(own), chance)
            again = None if own.lets_commute() else _attempt(other, tree, formula)
            is_better = isinstance(found, NotationError) or len(other.lumps) < len(reader.lumps)
            if isinstance(again, Reading) and is_better:
                return again._replace(is_ambiguous=True)
        if isinstance(found, NotationError):
            raise found
        return found


def _attempt(reader: LenientReader, tree: Node, formula: bool) -> Reading | NotationError:
    resolver = reader.resolver
    try:
        term = order_of_growth(reader, tree) or (reader.formula(tree) if formula else reader.value(tree))
    except NotationError as error:
        return error
    links = [each for each in (tree.parts if tree.kind == "logic" else [tree]) if each.kind == "comparison"]
    sides = [side for link in links for side in link.parts[: 1 if link.text in ("in", "notin") else 3 : 2]]
    for node in (tree, *sides):
        if node in reader.lumps:
            return reader.lumps[node][1]
        if isinstance(node, Symbol) and node in resolver.reasons:
            return resolver.reasons[node]
    guesses = tuple(dict.fromkeys((*resolver.guesses, *reader.guesses)))
    opaque = term.variables & reader.variables.opaque
    is_ambiguous = resolver.is_ambiguous or reader.is_ambiguous
    return Reading(term, guesses, opaque, is_ambiguous, presumptions(term, reader.variables))
