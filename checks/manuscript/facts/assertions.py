"""From what a sentence asserts to statements and steps, chain by chain and link by link."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ..chains.groups import spelled
from ..chains.links import NO_COMPARISONS, Chain, chains_of, joined
from ..document import Display, Inline, Tokens
from ..prose.assertions import (
    Assertion,
    Binding,
    Condition,
    Cue,
    Declaration,
    Mood,
    Paraphrase,
    Sentence,
    Unmodelled,
)
from ..steps import Link
from ..symbols.names import name_of, names_in
from .conditions import conditions_in
from .scopes import Scope
from .statements import SUPPOSING, Statement, Task

_NAMING_SIGNS = (":=", "=:")
_EQUALITIES = ("=", r"\equiv", r"\gets", *_NAMING_SIGNS)
_ORDERS = ((r"\le", "<"), (r"\ge", ">"), (r"\preceq", r"\prec"), (r"\succeq", r"\succ"))
_CAPTION = re.compile(r"(?:=:|:=|=|\\triangleq|\\eqqcolon|\\coloneqq)?\s*")


@dataclass
class Asserting:
    """One assertion, while it is entered in a scope."""

    scope: Scope
    sentence: Sentence
    assertion: Assertion
    is_given: bool = False
    _entered: list[Statement] = field(default_factory=list)

    def enter(self) -> list[Statement]:
        content, assertion = self.assertion.content, self.assertion
        conditions = self._opened(assertion.conditions)
        if isinstance(content, Inline | Display):
            self._formula(content, conditions)
        elif assertion.mood in (*SUPPOSING, Mood.CLAIMED):
            self._add(assertion.mood, _said(content), conditions, symbols=assertion.symbols)
        return self._entered

    def _opened(self, conditions: tuple[Condition, ...] | list[Condition]) -> tuple[Statement, ...]:
        opened: list[Statement] = []
        for condition in conditions:
            content, is_negated = condition.content, condition.is_negated
            if isinstance(content, Inline | Display):
                chains = chains_of(content)
                is_plain = all(chain.joint in ("", "and") and not chain.conditions for chain in chains)
                is_plain = is_plain and not (is_negated and len(chains) > 1)
                about = tuple(chain.tokens for chain in chains)
                contents = about if is_plain else [Unmodelled("", about, content.token)]
                if isinstance(content, Display):
                    self._list(chains)
            else:
                contents = [_said(content) if content else ()]
            mood = Mood.CHOSEN if condition.binding is Binding.SOME else Mood.SUPPOSED
            for each in contents:
                statement = self._statement(
                    mood, each, self._opened(condition.inner), symbols=condition.symbols
                )
                marks = {"is_negated": is_negated, "is_doubtful": condition.is_guessed}
                opened.append(replace(statement, binding=condition.binding, **marks))
        return tuple(opened)

    def _list(self, chains: list[Chain]) -> None:
        """A displayed condition is listed, as a supposition is."""
        listed = {task.link.formula for task in self.scope.harvest.tasks[-40:]}
        for link in (link for chain in chains for link in chain.links if link.formula not in listed):
            self._task(link, self._statement(Mood.MENTIONED, joined((link,)), ()), "definition")

    def _formula(self, formula: Inline | Display, outer: tuple[Statement, ...]) -> None:
        tasks = self.scope.harvest.tasks
        start = len(tasks)
        chains = chains_of(formula, self.scope.last_side if isinstance(formula, Display) else ())
        chains = [chain for chain in chains if chain.tokens]
        joints = [*(chain.joint for chain in chains), ""]
        for chain in chains:
            self._captions(chain)
        clauses = [place for place, chain in enumerate(chains) if chain.joint == "where"]
        for place in [*clauses, *(place for place in range(len(chains)) if place not in clauses)]:
            chain, mood = chains[place], self.assertion.mood
            conditions = (*outer, *self._opened(conditions_in(chain.conditions)))
            if joints[place] in ("implies", "iff") and place:
                premise = self._statement(Mood.SUPPOSED, chains[place - 1].tokens, (), binding=Binding.IF)
                conditions += (premise,)
            is_premise = joints[place + 1] in ("implies", "iff") and joints[place] not in ("implies", "iff")
            if is_premise or chain.joint == "constraint":
                self._list([chain])
            elif "or" in joints[place : place + 2]:
                self._alternative(chain, conditions)
            elif chain.joint == "where" and mood is not Mood.MENTIONED:
                self._chain(chain, Mood.DEFINED if _named(chain) else Mood.SUPPOSED, conditions[len(outer) :])
            else:
                self._chain(chain, mood, conditions)
        order = {link: place for place, link in enumerate(link for chain in chains for link in chain.links)}
        tasks[start:] = sorted(tasks[start:], key=lambda task: order.get(task.link, -1))
        if isinstance(formula, Display) and order:
            self.scope.last_side = [*order][-1].right

    def _alternative(self, chain: Chain, conditions: tuple[Statement, ...]) -> None:
        """One side of an "or" asserts nothing."""
        if self.assertion.mood in SUPPOSING:
            self._list([chain])
            self._add(Mood.SUPPOSED, Unmodelled("or", (chain.tokens,), chain.tokens[0]), conditions)
        else:
            self._chain(chain, Mood.MENTIONED, conditions)

    def _captions(self, chain: Chain) -> None:
        """A brace may give its term a name that is new."""
        for term, caption in chain.captions:
            starts = range(min(len(caption), 4), -1, -1)
            name = next(caption[i:] for i in starts if _CAPTION.fullmatch(spelled(caption[:i])))
            if name and term and name_of(name) and names_in(name).isdisjoint(names_in(chain.tokens)):
                link = Link(name, name[:1], "=", term, Inline(name, name[0]))
                is_marked = len(name) < len(caption) and spelled(caption[: -len(name)]) != "="
                if is_marked or len(name) == len(caption):
                    self._add(Mood.DEFINED, joined((link,)), (), symbols=(name,), is_doubtful=not is_marked)

    def _chain(self, chain: Chain, mood: Mood, conditions: tuple[Statement, ...]) -> None:
        symbols = tuple(each for each in self.assertion.symbols if name_of(each) in names_in(chain.tokens))
        if not chain.links:
            if mood in (*SUPPOSING, Mood.CLAIMED):
                self._add(mood, Unmodelled("", (chain.tokens,), chain.tokens[0]), conditions, symbols=symbols)
            return
        is_named = mood is Mood.DEFINED and chain.links[0].relation in _EQUALITIES
        is_named |= (
            mood is Mood.CHOSEN and _named(chain) and name_of(chain.links[0].left) in map(name_of, symbols)
        )
        is_named = is_named or (mood in SUPPOSING and chain.links[0].relation in _NAMING_SIGNS)
        if mood in SUPPOSING and not is_named:
            mood = Mood.SUPPOSED if mood is Mood.DEFINED else mood
            statement = self._add(mood, chain.tokens, conditions, symbols=symbols, links=chain.links)
            for link in chain.links:
                self._task(link, statement, "definition")
            return
        mood = Mood.CLAIMED if is_named else mood
        is_new = mood is Mood.CLAIMED and self._is_new(chain.links[0])
        naming = [link for link in chain.links if link.relation in _NAMING_SIGNS]
        naming += chain.links[:1] if (is_named or is_new) and chain.links[0] not in naming else ()
        for link in naming:
            self._define(link, conditions, mood, is_doubtful=is_new and not is_named and link.relation == "=")
        if mood is Mood.CLAIMED:
            conditions = self._with_witnesses(chain, conditions)
        for before, link in pairwise((None, *chain.links)):
            if link not in naming:
                self._claim(link, before, mood, conditions, is_equivalence=chain.joint == "iff")
        if mood is Mood.CLAIMED and chain.joint != "iff":
            self._consequences(chain.links, conditions)

    def _is_new(self, link: Link) -> bool:
        """Whether an equation is the first that the manuscript says of the name on its left."""
        is_equation = link.relation == "=" and isinstance(link.formula, Display)
        stem = name_of(link.left) if is_equation and _is_name(link.left) else None
        is_unknown = stem is not None and stem not in self.scope.harvest.seen | names_in(link.right)
        return is_unknown and not self._concludes and bool(self.scope.harvest.seen & names_in(link.right))

    def _define(
        self, link: Link, conditions: tuple[Statement, ...], mood: Mood, *, is_doubtful: bool
    ) -> None:
        is_reversed = _is_name(link.right) and (link.relation == "=:" or not _is_name(link.left))
        is_reversed = is_reversed and link.relation != r"\gets"
        name, value = (link.right, link.left) if is_reversed else (link.left, link.right)
        equation = joined((replace(link, left=name, relation="=", right=value),))
        if mood is not Mood.CLAIMED and mood is not Mood.GOAL:
            statement = self._statement(mood, equation, conditions)
        else:
            is_name = _is_name(name)
            is_update = is_name and name_of(name) in names_in(value) and not _has_index(name)
            content = Unmodelled("", (equation,), link.token) if is_update else equation
            is_doubtful = is_doubtful or self.scope.block.kind == "algorithm"
            marks = {"symbols": (name,) * is_name, "links": (link,), "is_doubtful": is_doubtful}
            own = tuple(each for each in conditions if each.binding in (Binding.ALL, Binding.IF))
            statement = self._add(Mood.DEFINED, content, own, **marks)
        self._task(link, statement, "definition")

    def _with_witnesses(self, chain: Chain, conditions: tuple[Statement, ...]) -> tuple[Statement, ...]:
        """What is said to exist depends on all that is open. It lasts if no condition comes before it."""
        kept: list[Statement] = []
        for condition in conditions:
            found = [condition]
            if condition.binding is Binding.SOME:
                said = Unmodelled("there exists", (chain.tokens,), condition.token)
                found.insert(0, replace(condition, content=said))
            is_lasting = condition.binding is Binding.SOME and not kept and not self._concludes
            if not is_lasting:
                kept += found
            elif condition not in self.scope.local:
                for each in found:
                    self.scope.add(each)
        return tuple(kept)

    def _claim(
        self,
        link: Link,
        before: Link | None,
        mood: Mood,
        conditions: tuple[Statement, ...],
        *,
        is_equivalence: bool,
    ) -> None:
        block = self.scope.block
        is_checked = isinstance(link.formula, Display) or (
            mood is Mood.CLAIMED
            and (self._concludes or any(each.kind == "proof" for each in block.lineage()))
        )
        is_checked = (
            is_checked and link.relation not in NO_COMPARISONS and not isinstance(link.formula, Paraphrase)
        )
        equivalent = conditions[-1] if is_equivalence and conditions else None
        conditions = conditions[:-1] if equivalent else conditions
        marks = {"links": (link,) * is_checked, "equivalent": equivalent}
        statement = self._add(mood, joined((link,)), conditions, **marks)
        if is_checked:
            is_property = mood is Mood.MENTIONED and (
                Cue.PROPERTY in self.sentence.cues or block.kind == "definition"
            )
            purpose = (
                "definition" if is_property else "conclusion" if statement.is_conclusion else "calculation"
            )
            self._task(link, statement, purpose, before)

    def _consequences(self, links: tuple[Link, ...], conditions: tuple[Statement, ...]) -> None:
        """From the first side to the last, and to each that has a label."""
        is_checked = bool(self.scope.harvest.tasks) and self.scope.harvest.tasks[-1].link in links
        for count, link in enumerate(links[1:], 2):
            is_end = link is links[-1] or bool(link.row and link.row.labels)
            if is_end and (relation := _composed(links[:count])):
                for each in self._entered:
                    each.is_inner |= (
                        len(each.links) == 1 and each.links[0] in links[:count] and each.mood is Mood.CLAIMED
                    )
                whole = joined((replace(link, left=links[0].left, relation=relation),))
                self._add(Mood.CLAIMED, whole, conditions, links=links[:count] * is_checked)

    @property
    def _concludes(self) -> bool:
        return next((each.kind for each in self.scope.block.lineage() if each.kind != "item"), "") == "result"

    def _statement(
        self,
        mood: Mood,
        content: Tokens | Declaration | Unmodelled,
        conditions: tuple[Statement, ...],
        **marks,
    ) -> Statement:
        own, opened = (conditions, ()) if mood in SUPPOSING else ((), conditions)
        links = marks.get("links", ())
        token = links[-1].token if links else content[0] if isinstance(content, tuple) and content else None
        said = self.assertion
        return Statement(
            mood,
            content,
            token or said.content.token,
            self.scope.place(*opened),
            self.sentence,
            conditions=own,
            is_given=self.is_given,
            reasons=said.reasons,
            guesses=said.guesses,
            is_ambiguous=said.is_ambiguous or mood in (Mood.GOAL, Mood.MENTIONED),
            is_conclusion=mood is Mood.CLAIMED and self._concludes,
            **marks,
        )

    def _add(
        self,
        mood: Mood,
        content: Tokens | Declaration | Unmodelled,
        conditions: tuple[Statement, ...],
        **marks,
    ) -> Statement:
        statement = self._statement(mood, content, conditions, **marks)
        self.scope.add(statement)
        self._entered.append(statement)
        return statement

    def _task(self, link: Link, statement: Statement, purpose: str, before: Link | None = None) -> None:
        is_listed = isinstance(link.formula, Display) or purpose != "definition"
        if is_listed and link.relation not in NO_COMPARISONS:
            self.scope.harvest.tasks.append(Task(link, statement, purpose, before))


def _said(content: Declaration | Unmodelled) -> Declaration | Unmodelled | Tokens:
    """A bare "fix x" says nothing."""
    return () if isinstance(content, Unmodelled) and not content.words else content


def _named(chain: Chain) -> bool:
    return bool(chain.links) and chain.links[0].relation in _EQUALITIES and _is_name(chain.links[0].left)


def _is_name(tokens: Tokens) -> bool:
    """Unlike ``P(A)``, whose letter is no symbol of the author's."""
    return name_of(tokens) in names_in(tokens)


def _has_index(name: Tokens) -> bool:
    return any(token.text in ("_", "^", "(") for token in name)


def _composed(links: tuple[Link, ...]) -> str | None:
    """The relation between the ends of a chain, if it runs one way."""
    relations = {link.relation for link in links} - {"=", *_NAMING_SIGNS}
    for weak, strict in _ORDERS:
        if relations and relations <= {weak, strict}:
            return strict if strict in relations else weak
    return None if relations else "="
