"""From the groups of a sentence to its assertions, each with the conditions that reach it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ..document import Display, Inline
from .assertions import (
    Assertion,
    Binding,
    Condition,
    Mood,
    Statement,
    Unmodelled,
)
from .clauses import Group
from .conditions import conditions_of, denial_of
from .context import Context, bound_by, stems_in, stems_of
from .drafts import Draft, condition_of, finished, in_order_of_use
from .markers import INTRODUCING, MARKERS
from .moods import Stance, is_instance, is_special_value, stance_of
from .statements import unmodelled


def assertions_of(groups: list[Group], context: Context, *, is_adding: bool) -> list[Assertion]:
    """``is_adding`` says that a second "if" adds to the first, and does not take its place."""
    builder = _Builder(context, is_adding)
    for place, group in enumerate(groups):
        is_followed = any(each.mood is Mood.CLAIMED and each.statements for each in groups[place:])
        kind = "instance" if is_instance(group, context, is_followed=is_followed) else group.kind
        getattr(builder, kind)(group)
    if not builder.drafts and all(each.binding is Binding.SOME for each in builder.open):
        return [
            Assertion(Mood.CHOSEN, each.content, (), each.symbols) for each in builder.open if each.content
        ]
    return finished(builder.drafts, builder.values)


@dataclass
class _Builder:
    context: Context
    is_adding: bool
    drafts: list[Draft] = field(default_factory=list)
    open: list[Condition] = field(default_factory=list)
    """The leading conditions that reach what comes next."""
    unused: list[Condition] = field(default_factory=list)
    """Those of them that no main statement has followed yet."""
    run: list[Draft] = field(default_factory=list)
    """What a trailing condition may reach."""
    aside: list[Draft] = field(default_factory=list)
    """The same, in a gloss or a reason."""
    values: list[Statement] = field(default_factory=list)
    """Those at which a result is applied."""
    last_if: list[Condition] = field(default_factory=list)

    def _add(self, statement: Statement, stance: Stance, kind: str = "main") -> Draft:
        self.drafts.append(Draft(statement, stance, self.open, kind))
        self.unused = [] if kind == "main" and not statement.is_noun else self.unused
        return self.drafts[-1]

    def _close_ifs(self) -> None:
        self.open = [each for each in self.open if each.binding is not Binding.IF]

    def main(self, group: Group) -> None:
        is_conjunct = group.joint in ("and", "and that") and group.role not in (
            "so",
            "then",
            "gives",
            "implies",
        )
        self.run, self.aside = self.run if is_conjunct or group.role in ("", "same") else [], []
        if group.words.match(";|but|while|whereas|however") and not self.unused:
            self._close_ifs()
        if group.words.match(MARKERS["so"]):  # as after "if $x = 0$ the claim is trivial"
            self.open = [
                each for each in self.open if each not in self.unused or each.binding is not Binding.IF
            ]
        if group.is_void:
            self._trace(group)
            return
        is_loose = not group.role and bool(group.words.without("F")) and self.context.place != "result"
        for statement in group.statements:
            draft = self._add(statement, stance_of(statement, group, self.context))
            draft.is_ambiguous = statement.is_noun or (is_loose and isinstance(statement.content, Inline))
            self.run += [draft] * (not statement.is_noun or draft.stance.mood is Mood.CLAIMED)

    def _trace(self, group: Group) -> None:
        """Nothing of a void group is used, but a supposition leaves a trace."""
        if group.mood in INTRODUCING and group.words.formulas:
            self.run.append(self._add(Statement(unmodelled(group.words)), Stance(Mood.SUPPOSED)))

    def leading(self, group: Group) -> None:
        conditions = self._conditions(group)
        if not self.unused:
            if group.binding is Binding.IF and not self.is_adding:
                self._close_ifs()
            self.open = [each for each in self.open if bound_by(conditions).isdisjoint(bound_by([each]))]
        self.open, self.unused = [*self.open, *conditions], [*self.unused, *conditions]
        self.run, self.aside = [], []

    def trailing(self, group: Group) -> None:
        conditions = self._conditions(group)
        is_wide = group.joint or group.binding is Binding.EVENT
        reach = [*self.aside, *self.run] if is_wide else self.aside or self.run
        if bound := bound_by(conditions):
            free = [each for each in reach if bound.isdisjoint(bound_by(each.trailing))]
            mentioning = ([each for each in drafts if bound & each.stems] for drafts in (free, self.run))
            targets = next(filter(None, mentioning), free)
        else:
            bare = [each for each in reach if all(c.binding is not group.binding for c in each.trailing)]
            targets = bare if bare and group.joint != "and" else reach
        for draft in targets:
            place = len(draft.trailing) if "and" in group.joint else 0
            draft.trailing[place:place] = conditions
        if group.also_leads or not targets:
            self.open = [*self.open, *conditions]

    def _conditions(self, group: Group) -> list[Condition]:
        if group.role == "otherwise":
            return denial_of(self.last_if, group)
        conditions = conditions_of(group, self.context, is_supposing=self._is_supposing(group))
        self.last_if = conditions if group.role == "if" else self.last_if
        return conditions

    def _is_supposing(self, group: Group) -> bool:
        return group.mood in INTRODUCING or any(draft.stance.mood in INTRODUCING for draft in self.run)

    def where(self, group: Group) -> None:
        self.aside, conditions = [], []
        if group.is_void and group.mood is not Mood.MENTIONED:
            self._trace(replace(group, mood=Mood.SUPPOSED))
        for statement in group.usable:
            if isinstance(found := self._gloss(statement, group), Condition):
                conditions.append(found)
            else:
                self.aside.append(self._add(statement, found, "where"))
        for draft in self.run:
            draft.trailing[:0] = conditions
        self._move_up(self.aside)

    def _gloss(self, statement: Statement, group: Group) -> Stance | Condition:
        """After a claim, a range is a condition of it, or says that there is some such symbol."""
        is_new, is_in_proof = self.context.are_new(statement.symbols), self.context.place == "proof"
        supposed = Stance(Mood.SUPPOSED, statement.symbols if is_new else ())
        if isinstance(statement.content, Display) and is_in_proof and not (is_new or statement.name):
            return Stance(Mood.CLAIMED)
        if statement.name:
            has_formula = any(not isinstance(each.statement.content, Unmodelled) for each in self.run)
            is_passing = is_special_value(statement) and not has_formula and self.context.place == "section"
            return Stance(Mood.MENTIONED) if is_passing else Stance(Mood.DEFINED, statement.symbols)
        if (
            self.run
            and stems_in(statement.content) & bound_by(self.open)
            and group.words.search(r"depend\w+")
        ):
            return condition_of(Binding.SOME, statement, statement.symbols)
        if self._is_supposing(group) or (self.run and self._is_about_gloss(statement)):
            return supposed
        if not self.run:
            return Stance(Mood.CLAIMED) if is_in_proof and not is_new else supposed
        if group.words.search("constants?|some|suitable"):
            return condition_of(Binding.SOME, statement, statement.symbols)
        if type(statement.content) is Inline:
            is_chosen = is_new and is_in_proof
            return condition_of(
                Binding.SOME if is_chosen else Binding.IF, statement, statement.symbols * is_chosen
            )
        is_claimed = isinstance(statement.content, Display) or (
            is_in_proof and statement.symbols and not is_new
        )
        return Stance(Mood.CLAIMED) if is_claimed else supposed

    def _is_about_gloss(self, statement: Statement) -> bool:
        """Whether it goes on about a symbol that its own gloss has described."""
        described = (each for each in self.aside if each.stance.mood is Mood.SUPPOSED)
        is_about = any(stems_of(each.stance.symbols) & stems_in(statement.content) for each in described)
        return is_about and not isinstance(statement.content, Display)

    def reason(self, group: Group) -> None:
        self.aside = []
        for statement in group.usable:
            if isinstance(statement.content, Display):
                stance = Stance(Mood.GOAL if group.mood is Mood.GOAL else Mood.CLAIMED)
                self.aside.append(self._add(statement, stance, "display"))
            elif statement.is_noun:
                self.values += [statement] * bool(statement.name and group.role == "by")
            else:
                self.aside.append(self._add(statement, Stance(Mood.CLAIMED), "reason"))
                self.aside[-1].is_ambiguous = not stems_in(statement.content) <= self.context.seen
        self._move_up([each for each in self.aside if each.kind == "reason"])
        self.run = self.run or [each for each in self.aside if each.kind == "display"]

    def _move_up(self, drafts: list[Draft]) -> None:
        """A reason goes before what it serves, and a gloss before the reasons and the glosses that use it."""
        if not self.run or not drafts:
            return
        rest = [each for each in self.drafts if each not in drafts]
        first, is_gloss = rest.index(self.run[0]), drafts[0].kind == "where"
        while first and is_gloss and rest[first - 1].kind in ("where", "reason"):
            first -= 1
        self.drafts = [*rest[:first], *(in_order_of_use(drafts) if is_gloss else drafts), *rest[first:]]

    def instance(self, group: Group) -> None:
        for statement in group.usable:
            if isinstance(statement.content, Display) and statement.name:
                self._add(statement, Stance(Mood.DEFINED, statement.symbols))
            elif group.role != "given":
                self.values += [statement] * bool(statement.name)
            elif statement.name and self.context.place == "proof":
                self._add(statement, Stance(Mood.CHOSEN, statement.symbols))
            else:
                self.open = [*self.open, condition_of(Binding.IF, statement)]
