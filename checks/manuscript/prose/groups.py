"""The clauses of a sentence in groups: its main statements, and the conditions and reasons around them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ..document import Inline, Tokens
from .assertions import Binding, Mood, Statement
from .boundaries import continues, ends_supposition, is_index_range, is_range
from .clauses import Clause, Group
from .context import Context, stems_of
from .markers import BINDINGS, INTRODUCING, MOODS
from .phrases import Phrase
from .reasons import POINTER
from .shapes import outline
from .statements import Reading, unmodelled
from .vocabulary import ADJECTIVE

_DOUBTING = ("deny", "example", "iff", "hedge", "refuted")
_OTHERS = r"(?:authors|they|people|works?|papers?|others|etc|R|who|analyses)(?: \w+)?$"
_QUALIFYING = "st|with|satisfying|for which|so that"
_LOOK_AHEAD = 8


def groups_of(clauses: list[Clause], mood: Mood, context: Context) -> list[Group]:
    """``mood`` is that of a sentence which no marker leads."""
    reader = _Reader(context, mood, [Group("main", "", mood)])
    for place, clause in enumerate(clauses, 1):
        reader.read(clause, clauses[place : place + _LOOK_AHEAD])
    for place, group in enumerate(reader.groups):  # outside a proof, "given" supposes for one claim only
        is_followed = any(each.role in ("then", "have", "gives") for each in reader.groups[place:])
        if group.words.match("given") and is_followed and context.place not in ("proof", "result"):
            group.kind, group.role = "leading", "all"
    return reader.groups


@dataclass
class _Reader:
    context: Context
    usual: Mood
    groups: list[Group]
    subjects: tuple[Tokens, ...] = ()
    is_pending: bool = True
    """Whether the last main marker still waits for its statement, as after "suppose that for all $x$"."""
    outside: list[tuple[Group, tuple[Tokens, ...]]] = field(default_factory=list)
    """Inside brackets, the group and the subjects that they interrupt."""

    @property
    def last(self) -> Group:
        return self.groups[-1]

    @property
    def main(self) -> Group:
        return next(group for group in reversed(self.groups) if group.kind == "main")

    @property
    def _is_complete(self) -> bool:
        """Whether the last words end a statement, so that a "for" can only restrict it."""
        return bool(self.last.statements and self.last.words.search(rf"(?:[FD]|holds?|{ADJECTIVE})$"))

    def read(self, clause: Clause, ahead: list[Clause]) -> None:
        if self._leaves_goal(clause) or self._leaves_denial(clause):
            self._begin("", Mood.CLAIMED, clause.joint)
            self.is_pending = True
        if is_index_range(clause, self.last):
            clause = clause._replace(role="for")
        match clause.role:
            case "or":
                return self._alternative(clause)
            case "open":
                self.outside.append((self.last, self.subjects))
                if clause.body.fullmatch("F"):
                    self._side("where", clause)
            case "close":
                self._resume()
            case "since" if clause.marker.text == "as" and _is_limit(clause):
                self._condition(clause._replace(role="if"))
            case "since" | "by":
                self._side("reason", clause)
            case "at":
                self._side("instance", clause)
            case "where":
                self._gloss(clause)
            case "such" | "with":
                self._qualification(clause)
            case "sothat" if self._is_purpose(clause):
                self._qualification(clause)
            case "":
                self._unmarked(clause, ahead)
            case "for" if not (
                (self._is_complete and "and" not in clause.joint)
                or is_range(clause.body, ahead, self.context)
            ):
                clause = clause._replace(marker=Phrase(), body=clause.marker + clause.body)
            case role if role in BINDINGS:
                self._condition(clause)
            case _:
                self._main(clause._replace(role="deny") if self._is_reported(clause) else clause)
        return self._say(clause)

    def _leaves_goal(self, clause: Clause) -> bool:
        """Whether the main clause begins after "to prove ..."."""
        is_own = clause.role in ("by", "since") or not (
            clause.role or (self.is_pending and clause.body.match("[FD]"))
        )
        return (
            is_own
            and "," in clause.joint
            and self.main.role == "goal"
            and bool(self.main.words.match("(?:in order )?to"))
        )

    def _leaves_denial(self, clause: Clause) -> bool:
        """Whether a claim follows the denial of something else, as in "it does not vanish: ..."."""
        last, joint = self.last, clause.joint
        if last.kind != "main" or last.role not in ("deny", "example") or len(self.groups) < 2:
            return False
        words = self.groups[-2].words + last.words
        if words.search("that|following|eg$") or (":" in joint and last.words):
            return False
        return ("," in joint or ":" in joint) and (
            clause.role in ("have", "gives") or bool(clause.body.search("D|we"))
        )

    def _say(self, clause: Clause) -> None:
        group = self.last
        group.words += clause.marker + clause.body
        introduces = group.kind in ("leading", "trailing", "where") or group.is_introducing
        cites = group.kind == "reason" or (bool(group.role) and not group.words.search("consider"))
        body = Phrase() if group.role == "event" and not clause.body.search("F") else clause.body
        statements, subjects, is_open = Reading(self.context, self.subjects, introduces, cites).of(body)
        if clause.role != "with" or not self.subjects:
            self.subjects = subjects
        if clause.role == "with" and group.kind == "main" and not introduces and group.role != "such":
            statements = [replace(each, is_noun=type(each.content) is Inline) for each in statements]
        if introduces and group.kind != "where" and group.words.search(_QUALIFYING):
            statements = list(map(self._as_constraint, statements))
        group.statements += statements
        if is_open and group.kind in ("where", "reason"):
            self.groups.append(Group(group.kind, group.role, Mood.MENTIONED))
        elif group.kind != "main":
            group.is_void |= is_open
        elif is_open:
            self._begin("deny", Mood.MENTIONED)
            self.is_pending = bool(clause.body.search("that$"))
        elif any(not each.is_noun for each in statements):
            self.is_pending = False
        elif group.mood is Mood.CLAIMED and "and" in clause.joint and not clause.role and not self.is_pending:
            self._begin("remark", Mood.CLAIMED)  # as in "..., and the bound is sharp if"
            self.is_pending = True

    def _as_constraint(self, statement: Statement) -> Statement:
        """After "such that", a symbol that is already there is neither introduced nor defined again."""
        return (
            statement if self.context.are_new(statement.symbols) else replace(statement, symbols=(), name=())
        )

    def _begin(self, role: str, mood: Mood, joint: str = "") -> None:
        self.groups.append(Group("main", role, mood, joint))

    def _side(self, kind: str, clause: Clause) -> None:
        self.groups.append(Group(kind, clause.role, self.main.mood, clause.joint))

    def _resume(self) -> None:
        if self.outside:
            group, self.subjects = self.outside.pop()
            if group is not self.last:
                self.groups.append(Group(group.kind, group.role, group.mood, "and", is_void=group.is_void))

    def _is_reported(self, clause: Clause) -> bool:
        """Whether someone else supposes it, as in "some authors assume"."""
        if MOODS.get(clause.role) not in INTRODUCING:
            return False
        if clause.marker.search("assumed|supposed"):
            return bool(self.last.words.references)
        is_own = clause.marker.search(r"we|let|us|\w+ing|defined|choice|notation|case|given|hypothesis")
        return not is_own and not clause.joint and bool(self.last.words.search(_OTHERS))

    def _main(self, clause: Clause) -> None:
        role, last, main = clause.role, self.last, self.main
        if role in _DOUBTING and self._doubts_side(clause):
            last.is_void = True
            return
        if role == "same" and last.kind in ("leading", "trailing", "where") and not last.words.search("[FD]"):
            return
        if _retracts(clause, last):
            self._retract()
        if role == "deny" and main.is_introducing:
            main.statements.append(Statement(unmodelled(clause.marker + clause.body)))
        mood = self._mood(clause)
        if role == "implies" and last is main and main.words.search("F$") and _is_bare(clause):
            main.kind, main.role = "leading", "if"
        last.also_leads = last.kind == "trailing" and role in ("then", "have") and "and" not in clause.joint
        is_inside = mood is Mood.MENTIONED and main.role in ("hedge", "example") and role not in _DOUBTING
        self._begin(main.role if is_inside else role, mood, clause.joint)
        self.is_pending = role != "case"

    def _doubts_side(self, clause: Clause) -> bool:
        """Whether a denial or a doubt is about the condition or the reason in which it stands."""
        last, is_after = self.last, clause.role in ("refuted", "iff", "hedge")
        if last.kind == "main" or (last.kind == "trailing" and is_after):
            return False
        if last.kind == "leading" and last.statements:
            return clause.role == "refuted" and not clause.joint
        return not clause.joint or last.kind == "where"

    def _mood(self, clause: Clause) -> Mood:
        role, main = clause.role, self.main
        if role == "suppose" and main.role == "note" and self.is_pending and clause.marker.match("we"):
            return Mood.CLAIMED
        if role == "same":
            is_in_words = main.mood in INTRODUCING and not main.words.search("[FD]")
            return main.mood if is_in_words or main.mood in (Mood.GOAL, Mood.MENTIONED) else Mood.CLAIMED
        is_consequent = self.last.kind == "leading" and role in ("then", "have") and self.is_pending
        is_object = role == "have" and (self.is_pending or "that" in clause.joint)
        if is_consequent or is_object or (role == "implies" and _is_bare(clause)):
            return main.mood
        is_doubted = main.role == "hedge" and not clause.marker.match("but|however")
        return Mood.MENTIONED if is_doubted or (main.role == "example" and role != "so") else MOODS[role]

    def _retract(self) -> None:
        """What was just said turns out to be denied, or to be one side of an equivalence."""
        for group in (group for group in reversed(self.groups) if group.kind == "main"):
            group.is_void = True
            if group.statements or group.role:
                return

    def _alternative(self, clause: Clause) -> None:
        group = self.last
        group.words += clause.marker + clause.body
        has_formula = bool(clause.body.search("[FD]"))
        group.is_void |= has_formula or (bool(group.statements) and not group.words.search("D"))

    def _condition(self, clause: Clause) -> None:
        last, role, joint = self.last, clause.role, clause.joint
        if role == "for" and last.role == "by" and not joint and last.words.search(r"(?:appl|us)\w+ .*R$"):
            return self._side("instance", clause)
        follows = not self.is_pending
        if last.kind in ("reason", "where") and not (self.is_pending and "," in joint):
            follows |= bool(last.statements)
        is_trailing = follows and last.kind != "leading" and "and" not in joint and ":" not in joint
        if last.kind == "trailing":
            is_trailing = not (role == "if" and "and" in joint and "," in joint)
        if clause.marker.match("there|we|one") or (role == "otherwise" and (joint or last.kind != "main")):
            is_trailing = False
        self.is_pending |= not is_trailing
        return self._side("trailing" if is_trailing else "leading", clause)

    def _gloss(self, clause: Clause) -> None:
        """A "where" in a leading condition, or about a quantified symbol, adds to that condition."""
        bound = stems_of(symbol for each in self.last.statements for symbol in each.symbols)
        is_about_bound = self.last.kind == "trailing" and not bound.isdisjoint(stems_of(clause.body.terms))
        is_inside = (self.last.kind == "leading" or is_about_bound) and self.last.binding is not Binding.EVENT
        if not is_inside or clause.gives_name:
            is_reason = clause.body.match(rf"(?:in |for )?(?:{POINTER})|(?:\w+ )?R")
            self._side("reason" if is_reason else "where", clause)

    def _is_purpose(self, clause: Clause) -> bool:
        """Whether "so that" says how something is chosen, and not what follows."""
        last = self.last
        is_open = last.binding is Binding.SOME or last.is_introducing
        return is_open and not clause.joint and not any(each.name for each in last.statements)

    def _qualification(self, clause: Clause) -> None:
        last, main, is_with = self.last, self.main, clause.role == "with"
        if (
            last.kind == "leading"
            and last.binding is Binding.SOME
            and (not is_with or clause.body.search("[FD]"))
        ):
            self._begin("such", main.mood)
            self.is_pending = True
        elif is_with and (
            last.kind in ("reason", "instance") or (last.words.references and not last.statements)
        ):
            self._side("instance", clause)
        elif last.kind != "main" or (main.role == "such" and not clause.gives_name):
            return
        elif main.is_introducing:
            if not is_with and any(each.name for each in last.statements):
                self._begin("sothat", Mood.CLAIMED)
            self.is_pending = not clause.body
        elif not is_with:
            is_claimed = main.mood is Mood.CLAIMED and (clause.marker + clause.body).match("satisfying D")
            self._begin("gives" if is_claimed else "deny", Mood.CLAIMED if is_claimed else Mood.MENTIONED)
        elif not main.words.without("we|then|so|hence|thus|therefore"):
            self._side("instance", clause._replace(role="given"))
        elif main.words.search("[FD]") and not main.words.search("(?:has|have|admits) an? \\w+$"):
            self._side("where", clause)

    def _unmarked(self, clause: Clause, ahead: list[Clause]) -> None:
        last, main = self.last, self.main
        if last.kind == "main":
            if last.is_introducing and ends_supposition(clause, last, self.context):
                self._begin("", Mood.CLAIMED if self.usual is Mood.GOAL else self.usual, clause.joint)
                self.is_pending = True
        elif clause.body.match(POINTER) and last.kind in ("where", "reason"):
            self._side("reason", clause._replace(role="by"))
        elif not continues(clause, ahead, last, is_pending=self.is_pending):
            last.also_leads = last.kind == "trailing" and "and" not in clause.joint and "," in last.joint
            is_over = main.is_introducing and not self.is_pending and "and" not in clause.joint
            is_over = is_over and "that" not in clause.joint
            self._begin(*(("", self.usual) if is_over else (main.role, main.mood)), clause.joint or ",")


def _retracts(clause: Clause, before: Group) -> bool:
    """Whether a marker has what stands before it for its subject, and denies or doubts that."""
    is_doubting = clause.role == "hedge" and not before.words.search("which$")
    is_denying = clause.marker.search("not (?:imply|mean|give)")
    return clause.role in ("refuted", "iff") or (not clause.joint and bool(is_doubting or is_denying))


def _is_limit(clause: Clause) -> bool:
    return any(outline(formula).relations == (r"\to",) for formula in clause.body.formulas[:1])


def _is_bare(clause: Clause) -> bool:
    """Whether "implies" has the formula before it for its subject."""
    return not clause.joint and clause.marker.text.startswith("impl")
