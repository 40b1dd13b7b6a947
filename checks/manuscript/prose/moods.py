"""From the groups of a sentence to its assertions: the mood of each, and the conditions that reach it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from ..document import Display, Inline, Tokens
from ..symbols.names import names_in
from .assertions import (
    Assertion,
    Binding,
    Condition,
    Content,
    Declaration,
    Mood,
    Paraphrase,
    Statement,
    Unmodelled,
)
from .context import Context, stems_of
from .groups import INTRODUCING, Group
from .shapes import defined_by, is_symbol, latex, outline, tokens_of
from .statements import unmodelled

_UPDATING = (
    r"iterat\w+|recursion|recurrence|updat\w+|scheme|method|algorithm|rule|descent|generated|sets|moves|uses|picks"
    r"|computes|starts?|start(?:ed|ing)|initiali[sz]\w+"
)


def assertions_of(groups: list[Group], context: Context, *, is_adding: bool) -> list[Assertion]:
    """``is_adding`` says that a second "if" adds to the first, and does not take its place."""
    builder = _Builder(context, is_adding)
    for group in groups:
        getattr(builder, group.kind)(group)
    return builder.finished()


def stems_in(content: Content | None) -> set[str]:
    match content:
        case Declaration():
            return stems_of([content.symbol])
        case Unmodelled():
            return stems_of(content.about)
    return set(names_in(tokens_of(content))) if content else set()


@dataclass(eq=False)
class _Draft:
    statement: Statement
    mood: Mood
    leading: list[Condition]
    trailing: list[list[Condition]] = field(default_factory=list)
    symbols: tuple[Tokens, ...] = ()
    is_reason: bool = False
    is_ambiguous: bool = False
    is_gloss: bool = False

    @property
    def stems(self) -> set[str]:
        conditions = (condition for each in self.trailing for condition in each)
        bound = stems_of(symbol for each in self.statement.conditions for symbol in each.symbols)
        return (
            stems_in(self.statement.content).union(*(stems_in(each.content) for each in conditions)) - bound
        )


@dataclass
class _Builder:
    context: Context
    is_adding: bool
    drafts: list[_Draft] = field(default_factory=list)
    open: list[Condition] = field(default_factory=list)
    """The leading conditions that reach what comes next."""
    unused: list[Condition] = field(default_factory=list)
    run: list[_Draft] = field(default_factory=list)
    """What a trailing condition may reach."""
    aside: list[_Draft] = field(default_factory=list)
    """The same, in a gloss or a reason."""
    values: list[Condition] = field(default_factory=list)
    """Those at which a result is applied."""
    idle: list[Condition] = field(default_factory=list)
    """Those that a clause without a formula has used up, as in "if $x = 0$ the claim is trivial"."""
    last_if: list[Condition] = field(default_factory=list)

    def main(self, group: Group) -> None:
        if group.role and (group.joint != "and" or group.role in ("so", "then", "gives", "implies", "same")):
            self.run = [] if group.role != "same" else self.run
        self.aside = []
        if group.role == "so" and group.words.match(r";|but|while|whereas|however") and not self.unused:
            self.open = [each for each in self.open if each.binding is not Binding.IF]
        if group.role in ("so", "suppose"):
            self.open = [each for each in self.open if each not in self.idle]
        self.idle = (
            []
            if group.statements or not group.words[1:]
            else [each for each in self.unused if each.binding is Binding.IF]
        )
        if group.is_void:
            self._void(group)
            return
        if group.mood is Mood.CHOSEN and self._is_instance(group):
            self.instance(group)
            return
        for statement in group.names:
            self._name(statement, group)
        subjects = tuple(symbol for each in group.statements[:1] for symbol in each.symbols)
        for statement in group.statements:
            mood, symbols = self._mood(statement, group, subjects)
            draft = self._add(statement, mood, symbols=symbols)
            draft.is_ambiguous = (
                mood is Mood.CLAIMED
                and not group.role
                and bool(group.words.without("F"))
                and isinstance(statement.content, Inline)
                and self.context.place != "result"
            )
            self.run.append(draft)

    def _mood(
        self, statement: Statement, group: Group, subjects: tuple[Tokens, ...]
    ) -> tuple[Mood, tuple[Tokens, ...]]:
        """With the symbols that the statement introduces."""
        content, mood, context = statement.content, group.mood, self.context
        name = defined_by(content) if isinstance(content, Inline | Display) else ()
        is_formula = isinstance(content, Inline | Display)
        if (
            name
            and isinstance(content, Inline)
            and outline(content).relations == (":=",)
            and mood is Mood.GOAL
        ):
            return Mood.DEFINED, (name,)
        if mood is Mood.CLAIMED and name and self._is_rule(group, name):
            return Mood.DEFINED, (name,)
        is_described = not is_formula or bool(group.words.search(_UPDATING) and not group.words.search("D"))
        if (
            mood is Mood.CLAIMED
            and not group.role
            and context.place in ("section", "document")
            and is_described
        ):
            is_new = context.are_new(statement.symbols or subjects)
            return (Mood.SUPPOSED, statement.symbols) if is_new else (mood, ())
        if mood not in INTRODUCING:
            return mood, ()
        if group.role == "write" and is_formula and name and not context.are_new([name]):
            parts = names_in(tokens_of(content)) - context.seen
            if parts and outline(content).relations == ("=",) and not name_is_applied(name):
                return Mood.CHOSEN, _symbols_among(content, parts)
            if context.place == "proof" and outline(content).relations[:1] != (":=",):
                return Mood.CLAIMED, ()
        if mood is Mood.CHOSEN:
            return mood, (name,) if name else statement.symbols if context.are_new(
                statement.symbols
            ) else subjects
        is_introduced = group.role in ("let", "define", "write") or bool(
            group.words.search("fix|given|take|pick|choose|consider")
        )
        if name and (
            mood is Mood.DEFINED or group.role == "let" or (is_introduced and context.are_new([name]))
        ):
            is_chain = outline(content).relations[-1] not in ("=", ":=", "=:") and context.place != "proof"
            if is_chain and group.role == "let":
                return Mood.SUPPOSED, (name,)
            is_constraint = group.words.search("st|satisf\\w+|for which") and not context.are_new([name])
            return (
                (Mood.SUPPOSED, ())
                if is_constraint or self._is_constraint(content, name, group)
                else (Mood.DEFINED, (name,))
            )
        if mood is Mood.DEFINED and is_formula and outline(content).relations[:1] == ("=",) and not name:
            return mood, ()
        if mood is Mood.DEFINED and not group.role:
            return (Mood.MENTIONED, ()) if is_formula else (Mood.SUPPOSED, ())
        return Mood.SUPPOSED, statement.symbols if is_introduced else ()

    def _is_constraint(self, content: Content, name: Tokens, group: Group) -> bool:
        """Whether an equation such as "$f(x) = 0$" is about symbols that its own sentence has just introduced."""
        earlier = stems_of(symbol for draft in self.run for symbol in draft.symbols)
        return (
            group.role == "let"
            and not earlier.isdisjoint(stems_of([name]))
            and bool(group.words.search("with|st|satisf\\w+"))
        )

    def _is_rule(self, group: Group, name: Tokens) -> bool:
        """Whether an equation that no verb of defining leads is a definition all the same."""
        place = self.context.place
        if group.role:
            return False
        if (
            place in ("section", "document", "algorithm")
            and group.words.search(_UPDATING)
            and "_" in latex(name) + "_" * ("^" in latex(name))
        ):
            return not group.words.search(r"satisf\w+|obeys?|error|R")
        return (
            self.context.are_new([name])
            and not group.words.search(r"satisf\w+|obeys?")
            and (
                place != "result"
                and bool(group.words.search("is|are|given by|as|by"))
                or place in ("section", "document")
            )
        )

    def _is_instance(self, group: Group) -> bool:
        """Whether values are put into a formula, as in "taking $x = 0$ in (2)", and not chosen for good."""
        names = [defined_by(each.content) for each in group.statements if isinstance(each.content, Inline)]
        if not names or not all(names) or self.context.place == "result":
            return False
        values = [
            outline(each.content).sides[1] for each in group.statements if isinstance(each.content, Inline)
        ]
        is_simple = all(value and (len(value[0]) < 3 or is_symbol(value[0])) for value in values)
        is_parameter = all(latex(name).startswith("\\") for name in names) and not is_simple
        is_applied = group.role == "substitute" or bool(group.words.search(r"F in(?:to)?"))
        is_known = not self.context.are_new(names)
        return (
            is_known
            and not is_parameter
            and (is_applied or (is_simple and bool(group.words.match(r"\w+ing"))))
        )

    def _name(self, statement: Statement, group: Group) -> None:
        """A formula that stands as a noun may introduce a new symbol."""
        content, context = statement.content, self.context
        name = defined_by(content) if isinstance(content, Inline | Display) else ()
        is_setting = context.place in ("section", "document", "assumption", "definition", "algorithm")
        is_new, is_said = context.are_new(statement.symbols), group.mood is not Mood.MENTIONED
        if (
            name
            and is_said
            and (is_new or outline(content).relations[0] == ":=" or self._is_rule(group, name))
        ):
            is_number = not names_in(outline(content).sides[-1][0]) if outline(content).sides[-1] else True
            if not is_number or "_" in latex(name):
                self._add(statement, Mood.DEFINED, symbols=(name,))
                return
        if (
            is_said
            and not name
            and (is_new or isinstance(content, Declaration))
            and is_setting
            and not self.open
        ):
            self._add(statement, Mood.SUPPOSED, symbols=statement.symbols if is_new else ())
        elif is_said and isinstance(content, Display) and group.mood is Mood.CLAIMED:
            self._add(statement, Mood.CLAIMED).is_ambiguous = True

    def _void(self, group: Group) -> None:
        """Nothing of it is used, but a supposition leaves a trace."""
        if group.mood in INTRODUCING and group.words.formulas:
            self.run.append(self._add(Statement(unmodelled(group.words)), Mood.SUPPOSED))

    def _add(self, statement: Statement, mood: Mood, **marks: object) -> _Draft:
        draft = replace(_Draft(statement, mood, [*self.open]), **marks)
        self.drafts.append(draft)
        self.unused = self.unused if draft.is_reason or draft.is_gloss else []
        return draft

    def leading(self, group: Group) -> None:
        conditions = self._conditions(group)
        if group.binding is Binding.IF and not self.unused and not self.is_adding:
            self.open = [each for each in self.open if each.binding is not Binding.IF]
        bound = stems_of(symbol for each in conditions for symbol in each.symbols)
        if not self.unused:
            self.open = [each for each in self.open if bound.isdisjoint(stems_of(each.symbols))]
        self.open = [*self.open, *conditions]
        self.unused += conditions
        self.run, self.aside = [], []

    def trailing(self, group: Group) -> None:
        conditions = self._conditions(group)
        bound = stems_of(symbol for each in conditions for symbol in each.symbols)
        reach = (
            [*self.aside, *self.run]
            if self.aside and (group.joint or group.binding is Binding.EVENT)
            else self.aside or self.run
        )
        if group.binding in (Binding.IF, Binding.EVENT):
            bare = [
                each
                for each in reach
                if not any(c.binding is group.binding for part in each.trailing for c in part)
            ]
            targets = bare if bare and group.joint != "and" else reach
        else:
            free = [
                each
                for each in reach
                if bound.isdisjoint(stems_of(s for part in each.trailing for c in part for s in c.symbols))
            ]
            targets = (
                [each for each in free if bound & each.stems]
                or [each for each in self.run if bound & each.stems]
                or free
            )
        for draft in targets:
            is_inner = "and" in group.joint and bool(draft.trailing)
            draft.trailing = (
                [[*draft.trailing[0], *conditions], *draft.trailing[1:]]
                if is_inner
                else [conditions, *draft.trailing]
            )
        if group.also_leads or not targets:
            self.open = [*self.open, *conditions]

    def _conditions(self, group: Group) -> list[Condition]:
        binding, statements = group.binding, group.statements + group.names
        if group.role in ("otherwise", "unless"):
            denied = (
                self.last_if
                if group.role == "otherwise"
                else [Condition(binding, s.content) for s in statements]
            )
            is_plain = len(denied) == 1 and isinstance(denied[0].content, Inline) and not group.is_void
            return [
                denied[0]._replace(is_negated=True)
                if is_plain
                else Condition(binding, unmodelled(group.words))
            ]
        symbols = tuple(dict.fromkeys(symbol for each in statements for symbol in each.symbols))
        if group.is_void or not statements:
            is_idle = binding is Binding.ALL and not group.is_void and not statements
            return (
                []
                if is_idle
                else [Condition(binding, unmodelled(group.words), symbols * (binding is not Binding.IF))]
            )
        conditions, bound = [], set[str]()
        for statement in statements:
            own = tuple(each for each in statement.symbols if self._binds(each, statement, group, bound))
            bound |= stems_of(own)
            kind = Binding.IF if binding is Binding.ALL and not bound else binding
            conditions.append(Condition(kind, _range(statement), own, inner=statement.conditions))
        self.last_if = conditions if binding is Binding.IF else self.last_if
        return [each for each in conditions if each.content or each.symbols]

    def _binds(self, symbol: Tokens, statement: Statement, group: Group, bound: set[str]) -> bool:
        """A bare "for" before a symbol that is already there, as in "for $\\eta \\le 1$", only restricts it."""
        content = statement.content
        if group.binding not in (Binding.ALL, Binding.SOME) or stems_of([symbol]) & bound:
            return False
        if group.role != "for":
            return True
        if (
            isinstance(content, Inline)
            and outline(content).relations == ("=",)
            and len(outline(content).sides[1]) == 1
        ):
            return False
        if isinstance(content, Declaration) or group.words.search("fixed|arbitrary|given"):
            return True
        is_variable = len(symbol) == 1 and symbol[0].text.islower() and len(symbol[0].text) == 1
        return self.context.are_new([symbol]) or (
            is_variable and (group.mood in INTRODUCING or self._defines)
        )

    @property
    def _defines(self) -> bool:
        return any(draft.mood in INTRODUCING for draft in self.run)

    def where(self, group: Group) -> None:
        self.aside, context = [], self.context
        if group.is_void or group.mood is Mood.MENTIONED:
            self._void(replace(group, mood=Mood.SUPPOSED) if group.mood is not Mood.MENTIONED else group)
            return
        conditions = []
        for statement in group.statements + group.names:
            content = statement.content
            name = defined_by(content) if isinstance(content, Inline | Display) else ()
            is_new = context.are_new(statement.symbols)
            is_constant = bool(group.words.search(r"constants?|some|suitable|certain"))
            if name:
                draft = self._add(statement, Mood.DEFINED, symbols=(name,), is_gloss=True)
            elif group.mood in INTRODUCING or self._defines or not self.run:
                draft = self._add(statement, Mood.SUPPOSED, symbols=statement.symbols * is_new, is_gloss=True)
            elif (
                isinstance(content, Inline)
                and not statement.conditions
                and type(content) is Inline
                or is_constant
            ):
                is_chosen = is_constant or (is_new and context.place == "proof")
                conditions.append(
                    Condition(
                        Binding.SOME if is_chosen else Binding.IF,
                        _range(statement),
                        statement.symbols * is_chosen,
                    )
                )
                continue
            else:
                mood = Mood.SUPPOSED if is_new or context.place != "proof" else Mood.CLAIMED
                draft = self._add(statement, mood, symbols=statement.symbols * is_new, is_gloss=True)
            self.aside.append(draft)
        for draft in self.run * bool(conditions):
            draft.trailing.insert(0, conditions)
        self._move_up(self.aside)

    def reason(self, group: Group) -> None:
        self.aside = []
        if group.is_void or group.mood is Mood.MENTIONED:
            return
        for statement in group.names:
            if isinstance(statement.content, Inline) and defined_by(statement.content) and group.role == "by":
                self._put(statement)
            elif isinstance(statement.content, Display):
                group.statements.append(statement)
        for statement in group.statements:
            is_display = isinstance(statement.content, Display)
            mood = Mood.GOAL if group.mood is Mood.GOAL and is_display else Mood.CLAIMED
            is_general = not stems_in(statement.content) <= self.context.seen and not is_display
            self.aside.append(self._add(statement, mood, is_reason=not is_display, is_ambiguous=is_general))
        self._move_up([each for each in self.aside if each.is_reason])
        self.run = self.run or [each for each in self.aside if not each.is_reason]

    def _move_up(self, drafts: list[_Draft]) -> None:
        """A gloss or a reason goes before what it serves."""
        if self.run and drafts:
            rest = [each for each in self.drafts if each not in drafts]
            first = rest.index(self.run[0])
            while first and drafts[0].is_gloss and (rest[first - 1].is_gloss or rest[first - 1].is_reason):
                first -= 1
            self.drafts = (
                [*rest[:first], *reversed(drafts), *rest[first:]]
                if drafts[0].is_gloss
                else [*rest[:first], *drafts, *rest[first:]]
            )

    def instance(self, group: Group) -> None:
        for statement in (group.statements + group.names) * (not group.is_void):
            name = defined_by(statement.content) if isinstance(statement.content, Inline) else ()
            if group.role != "given":
                self._put(statement)
            elif name and self.context.place == "proof":
                self._add(statement, Mood.CHOSEN, symbols=(name,))
            else:
                self.open = [*self.open, Condition(Binding.IF, _range(statement))]

    def _put(self, statement: Statement) -> None:
        if isinstance(statement.content, Inline) and (name := defined_by(statement.content)):
            self.values.append(Condition(Binding.IF, statement.content, (name,)))

    def finished(self) -> list[Assertion]:
        names = stems_of(symbol for value in self.values for symbol in value.symbols)
        right = (
            side
            for each in self.values
            if isinstance(each.content, Inline)
            for side in outline(each.content).sides[1]
        )
        is_simultaneous = any(names & names_in(side) for side in right)
        assertions = [
            Assertion(Mood.CHOSEN, each.content, (), each.symbols)
            for each in self.unused
            if each.content and not self.drafts and all(other.binding is Binding.SOME for other in self.open)
        ]
        introduced = set[str]()
        for draft in self.drafts:
            if draft.mood is not Mood.DEFINED:
                draft.symbols = tuple(
                    each for each in draft.symbols if introduced.isdisjoint(stems_of([each]))
                )
            introduced |= stems_of(draft.symbols)
            conditions = [*draft.leading, *(condition for each in draft.trailing for condition in each)]
            if draft.is_gloss:
                conditions = _needed(conditions, draft)
            if draft.mood is Mood.CLAIMED and not draft.is_reason and not is_simultaneous:
                conditions += [
                    each._replace(symbols=()) for each in self.values if stems_of(each.symbols) <= draft.stems
                ]
            statement = draft.statement
            if _range(statement) is None and not draft.symbols:
                continue
            assertions.append(
                Assertion(
                    draft.mood,
                    statement.content,
                    (*conditions, *statement.conditions),
                    draft.symbols,
                    is_reason=draft.is_reason,
                    guesses=statement.guesses,
                    is_ambiguous=draft.is_ambiguous
                    or (draft.mood is Mood.CLAIMED and isinstance(statement.content, Paraphrase)),
                )
            )
        return list(_with_witnesses(assertions))


def name_is_applied(name: Tokens) -> bool:
    return any(token.text == "(" for token in name)


def _range(statement: Statement) -> Content | None:
    """None for a bare symbol."""
    content = statement.content
    return None if isinstance(content, Unmodelled) and not content.words else content


def _needed(conditions: list[Condition], draft: _Draft) -> list[Condition]:
    """Of a gloss, the quantifiers that bind one of its symbols, and the conditions of its own."""
    own = [condition for each in draft.trailing for condition in each]
    stems = draft.stems
    return [
        each
        for each in conditions
        if each in own or (each.binding is Binding.ALL and stems & stems_of(each.symbols))
    ]


def _symbols_among(formula: Inline | Display, stems: Iterable[str]) -> tuple[Tokens, ...]:
    letters = {token.text.lstrip("\\"): (token,) for token in tokens_of(formula)}
    return tuple(letters[stem] for stem in sorted(stems) if stem in letters)


def _with_witnesses(assertions: list[Assertion]) -> Iterator[Assertion]:
    """ "Suppose that there is $c$ such that" supposes something of a new symbol."""
    done: list[Condition] = []
    for assertion in assertions:
        conditions = assertion.conditions
        while assertion.mood in INTRODUCING and conditions and conditions[0].binding is Binding.SOME:
            first, conditions = conditions[0], conditions[1:]
            if first not in done and first.content:
                done.append(first)
                yield Assertion(Mood.SUPPOSED, first.content, (), first.symbols)
        yield replace(assertion, conditions=conditions)
