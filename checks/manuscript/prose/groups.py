"""The clauses of a sentence in groups: its main statements, and the conditions, reasons and glosses around them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from itertools import takewhile

from ..document import Display, Inline, Tokens
from .assertions import Binding, Mood, Statement
from .clauses import Clause
from .context import Context, stems_of
from .descriptions import describe
from .paraphrases import implied_by
from .phrases import Phrase
from .reasons import POINTER
from .shapes import defined_by, outline, subjects_of
from .statements import said_by, unmodelled

_MOODS = {
    **dict.fromkeys(("suppose", "let", "case"), Mood.SUPPOSED),
    **dict.fromkeys(("define", "write"), Mood.DEFINED),
    **dict.fromkeys(("choose", "substitute"), Mood.CHOSEN),
    **dict.fromkeys(("easy", "note", "so", "gives", "implies", "then", "have", "sothat"), Mood.CLAIMED),
    **dict.fromkeys(("deny", "hedge", "example", "iff", "refuted"), Mood.MENTIONED),
    "goal": Mood.GOAL,
}
_BINDINGS = {
    **dict.fromkeys(("if", "unless", "otherwise"), Binding.IF),
    **dict.fromkeys(("all", "for"), Binding.ALL),
    "some": Binding.SOME,
    "event": Binding.EVENT,
}
INTRODUCING = (Mood.SUPPOSED, Mood.DEFINED, Mood.CHOSEN)


@dataclass(eq=False)
class Group:
    """Consecutive clauses that do one thing."""

    kind: str
    """main, leading, trailing, where, reason, or instance for the values at which a result is applied."""
    role: str
    """That of its first clause."""
    mood: Mood
    """Its own if it is main, and else that of the main group around it."""
    joint: str = ""
    words: Phrase = field(default_factory=Phrase)
    statements: list[Statement] = field(default_factory=list)
    names: list[Statement] = field(default_factory=list)
    is_void: bool = False
    """Whether its statements are denied, or are alternatives, so that none can be used."""
    also_leads: bool = False
    """Of a trailing condition, whether it may belong to what follows it."""

    @property
    def binding(self) -> Binding:
        return _BINDINGS.get(self.role, Binding.IF)


def groups_of(clauses: list[Clause], mood: Mood, context: Context) -> list[Group]:
    """``mood`` is that of a sentence which no marker leads."""
    reader = _Reader(context, mood, [Group("main", "", mood)])
    for place, clause in enumerate(clauses):
        reader.read(clause, clauses[place + 1 : place + 9])
    for place, group in enumerate(reader.groups):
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
    outside: tuple[Group, tuple[Tokens, ...]] | None = None
    """Inside brackets, the group and the subjects that they interrupt."""

    @property
    def main(self) -> Group:
        return next(group for group in reversed(self.groups) if group.kind == "main")

    def read(self, clause: Clause, ahead: list[Clause]) -> None:
        role = clause.role
        if _MOODS.get(role) in INTRODUCING and self._is_reported(clause):
            clause = clause._replace(role="deny")
        if role == "open":
            self.outside = self.groups[-1], self.subjects
            if clause.body.fullmatch("F"):
                self._side("where", clause._replace(role="where"))
        elif role == "close":
            self._resume(clause)
        elif role == "or":
            self._alternative(clause)
            return
        elif role in _BINDINGS:
            self._condition(clause)
        elif role in ("since", "by"):
            self._side("reason", clause)
        elif role == "where":
            self._gloss(clause)
        elif role in ("such", "with") or (role == "sothat" and self._is_purpose(clause)):
            self._qualification(clause)
        elif role:
            self._main(clause)
        else:
            self._unmarked(clause, ahead)
        self._say(clause)

    def _is_reported(self, clause: Clause) -> bool:
        """Whether someone else supposes it, as in "some authors assume"."""
        is_own = clause.marker.search(r"we|let|us|\w+ing|defined|choice|notation|case|given|hypothesis")
        before = self.groups[-1].words
        if clause.marker.search("assumed|supposed"):
            return bool(before.references)
        return (
            not is_own
            and not clause.joint
            and bool(
                before.search(r"(?:authors|they|people|works?|papers?|others|etc|R|who|analyses)(?: \w+)?$")
            )
        )

    def _say(self, clause: Clause) -> None:
        group = self.groups[-1]
        introduces = group.kind in ("leading", "trailing", "where") or (
            group.kind == "main" and group.mood in INTRODUCING
        )
        cites = group.kind == "reason" or (
            bool(group.role) and not group.words.search("consider") and not clause.marker.search("consider")
        )
        body = clause.body
        if group.role == "event" and not body.search("F"):
            body = Phrase()
        said = said_by(body, self.subjects, self.context, introduces=introduces, cites=cites)
        group.words += clause.marker + clause.body
        if group.words.search("st|with|satisfying|for which|so that") and group.kind != "where":
            said.statements = [
                each if self.context.are_new(each.symbols) else replace(each, symbols=())
                for each in said.statements
            ]
        for statements in (said.statements, said.names):
            formulas = [each.content for each in statements if type(each.content) in (Inline, Display)]
            statements += [more for each in formulas for more in implied_by(each, clause.body, self.context)]
        group.statements += said.statements
        group.names += said.names
        self.subjects = said.subjects
        if group.kind == "main" and said.statements:
            self.is_pending = False
        if said.is_open and group.kind == "main":
            self._begin("deny", Mood.MENTIONED)
            self.is_pending = not clause.body.search("[FD]") and bool(clause.body.search("that$"))
        elif said.is_open:
            group.is_void = True

    def _begin(self, role: str, mood: Mood, joint: str = "") -> None:
        self.groups.append(Group("main", role, mood, joint))

    def _side(self, kind: str, clause: Clause) -> None:
        self.groups.append(Group(kind, clause.role, self.main.mood, clause.joint))

    def _main(self, clause: Clause) -> None:
        role, last, main = clause.role, self.groups[-1], self.main
        mood = _MOODS.get(role, main.mood)
        if role in ("deny", "example", "iff", "hedge", "refuted") and last.kind != "main":
            is_whole = last.kind == "trailing" and role in ("refuted", "iff", "hedge")
            if not (
                is_whole
                or (clause.joint and last.kind != "where")
                or (last.kind == "leading" and last.statements)
            ) or (role == "refuted" and not is_whole and not clause.joint):
                last.is_void = True
                return
        is_subject = role == "deny" and clause.marker.search("imply|mean|give") and not clause.joint
        if is_subject or role in ("refuted", "iff") or (role == "hedge" and not clause.joint):
            self._retract()
        if role == "deny" and main.mood in INTRODUCING and main.role:
            main.statements.append(Statement(unmodelled(clause.marker + clause.body)))
        is_fresh = self.is_pending and bool(main.role or main.mood != Mood.CLAIMED)
        is_conditional = last.kind == "leading" and role in ("then", "have") and self.is_pending
        if role == "same":
            is_in_words = main.mood in INTRODUCING and not main.words.search("[FD]")
            is_kept = is_in_words or main.mood in (Mood.GOAL, Mood.MENTIONED)
            if last.kind in ("leading", "trailing", "where") and not last.words.search("[FD]"):
                return
            mood = main.mood if is_kept else Mood.CLAIMED
        elif (is_conditional or (role == "have" and (is_fresh or "that" in clause.joint))) or (
            role == "implies"
            and main.mood != Mood.CLAIMED
            and not clause.joint
            and clause.marker.text.startswith("impl")
        ):
            mood = main.mood
        elif main.role == "hedge" and not clause.marker.match("but|however"):
            mood = Mood.MENTIONED
        elif main.mood == Mood.MENTIONED and main.role == "example" and role != "so":
            role, mood = "example", Mood.MENTIONED
        if (
            role == "implies"
            and last is main
            and main.words.search("F$")
            and clause.marker.text.startswith("impl")
            and not clause.joint
        ):
            main.kind, main.role = "leading", "if"
            main.statements += main.names
            main.names = []
        if last.kind == "trailing" and role in ("then", "have") and "and" not in clause.joint:
            last.also_leads = True
        self._begin(role, mood, clause.joint)
        self.is_pending = role != "case"

    def _retract(self) -> None:
        """What was just said turns out to be denied, or to be one side of an equivalence."""
        for group in reversed(self.groups):
            if group.kind == "main":
                group.is_void = True
                if group.statements or group.names or group.role:
                    return

    def _alternative(self, clause: Clause) -> None:
        group = self.groups[-1]
        group.words += clause.marker + clause.body
        if clause.body.search("[FD]") or (group.statements and not group.words.search("D")):
            group.is_void = True
            group.statements += said_by(
                clause.body, (), self.context, introduces=False, cites=True
            ).statements

    def _condition(self, clause: Clause) -> None:
        last = self.groups[-1]
        if clause.role == "for" and not _is_range(clause.body, self.context):
            self._side("reason", clause._replace(role="by"))
            return
        if (
            clause.role == "for"
            and last.kind in ("reason", "instance")
            and last.role == "by"
            and not clause.joint
            and last.words.references
        ):
            self._side("instance", clause)
            return
        has_statement = (
            bool(last.statements or last.names) if last.kind in ("reason", "where") else not self.is_pending
        )
        is_chained = (
            last.kind == "trailing"
            and (clause.role != "if" or "," not in clause.joint)
            and clause.role != "otherwise"
        )
        is_trailing = is_chained or (
            has_statement and last.kind != "leading" and "and" not in clause.joint and ":" not in clause.joint
        )
        if last.kind == "reason" and self.is_pending and "," in clause.joint:
            is_trailing = False
        if clause.role == "some" and clause.marker.match("there"):
            is_trailing = False
        self._side("trailing" if is_trailing else "leading", clause)
        self.is_pending |= not is_trailing

    def _gloss(self, clause: Clause) -> None:
        if (
            self.groups[-1].kind in ("leading", "trailing")
            and self.groups[-1].binding != Binding.EVENT
            and not any(map(defined_by, clause.body.formulas[:1]))
            and self.groups[-1].kind == "leading"
        ):
            return
        self._side(
            "reason" if clause.body.match(rf"(?:in |for )?(?:{POINTER})|(?:\w+ )?R") else "where", clause
        )

    def _is_purpose(self, clause: Clause) -> bool:
        """Whether "so that" says how something is chosen, and not what follows."""
        last = self.groups[-1]
        is_defined = any(map(defined_by, last.words.formulas)) or last.words.search("D")
        is_open = last.binding == Binding.SOME or (last.kind == "main" and last.mood in INTRODUCING)
        return is_open and not clause.joint and not is_defined

    def _qualification(self, clause: Clause) -> None:
        last, main = self.groups[-1], self.main
        if (
            last.kind == "leading"
            and last.binding == Binding.SOME
            and (clause.role != "with" or clause.body.search("[FD]"))
        ):
            self._begin("such", main.mood)
            self.is_pending = True
        elif clause.role == "with" and (
            last.kind in ("reason", "instance") or (last.words.references and not last.statements)
        ):
            self._side("instance", clause)
        elif last.kind != "main":
            return
        elif main.mood in INTRODUCING and main.role:
            if clause.role != "with" and any(defined_by(each) for each in last.words.formulas):
                self._begin("sothat", Mood.CLAIMED)
            self.is_pending = not clause.body
        elif clause.role == "with" and not main.words.without("we|then|so|hence|thus|therefore"):
            self._side("instance", clause._replace(role="given"))
        elif clause.role == "with" and main.words.search("[FD]"):
            self._side("where", clause)
        elif clause.role != "with":
            self._begin("deny", Mood.MENTIONED)

    def _resume(self, clause: Clause) -> None:
        if self.outside:
            group, self.subjects = self.outside
            if group is not self.groups[-1]:
                self.groups.append(Group(group.kind, group.role, group.mood, "and", is_void=group.is_void))
            self.outside = None

    def _unmarked(self, clause: Clause, ahead: list[Clause]) -> None:
        last = self.groups[-1]
        if last.kind == "main":
            if last.mood in INTRODUCING and last.role and self._ends_supposition(clause, last):
                self._begin("", self.usual if self.usual != Mood.GOAL else Mood.CLAIMED, clause.joint)
                self.is_pending = True
            elif last.role == "deny" and ":" in clause.joint and not self.is_pending:
                self._begin("", Mood.MENTIONED)
        elif clause.body.match(POINTER) and last.kind in ("where", "reason"):
            self._side("reason", clause._replace(role="by"))
        elif not self._continues(clause, ahead, last):
            last.also_leads = last.kind == "trailing" and "and" not in clause.joint and "," in last.joint
            main = self.main
            is_over = main.mood in INTRODUCING and not self.is_pending and "and" not in clause.joint
            self._begin(
                "" if is_over else main.role, self.usual if is_over else main.mood, clause.joint or ","
            )

    def _ends_supposition(self, clause: Clause, group: Group) -> bool:
        """Whether the main clause begins, as it does after the comma of "taking $t = 1$, ..."."""
        if not group.statements:
            return False
        if clause.body.search("D") and self.context.place == "proof" and clause.joint not in ("and", ", and"):
            return not group.words.search(r"(?:following(?: \w+)*|by|as|be|satisf\w+|st|that)$")
        is_finite = clause.body.search(r"is|are|becomes|reads|satisfies|holds|equals|follows")
        if is_finite and group.role != "such" and not group.words.search("suppose|assume|that|st|case"):
            return True
        is_participle = group.words.match(r"\w+ing|given|with|for|by|(?:\w+ )?case") and group.role != "such"
        is_range = bool(clause.body.fullmatch("F") and subjects_of(clause.body.formulas[0]))
        if clause.joint == "and" or (clause.joint == "," and is_range and not group.words.search("D")):
            return False
        is_display = (
            bool(clause.body.search("D")) and bool(group.words.search("[FD]")) and clause.joint != ", and"
        )
        return bool(is_participle) or is_display or bool(clause.body.match(r"we|this|it follows|(?:\w+ )?R"))

    def _continues(self, clause: Clause, ahead: list[Clause], group: Group) -> bool:
        """Whether a clause that no marker leads goes on with a condition, a gloss or a reason."""
        body, joint = clause.body, clause.joint
        if not group.words[1:] and not joint:
            return True
        if not joint or ":" in joint or group.role in ("event", "otherwise"):
            return not group.statements and group.role in ("if", "where", "since") and not body.search("D")
        formula = body.formulas[-1] if body.search("[FT]$") and len(body) < 6 else None
        ranged = stems_of(
            subjects_of(formula) if formula and body.search("F$") else body.terms[:1] if formula else ()
        )
        is_range = bool(ranged) and ranged.isdisjoint(
            stems_of(s for each in group.statements for s in each.symbols)
        )
        if group.kind == "where":
            return not (self.is_pending and joint == "," and (body.search("D") or not body.search("[FT]")))
        if group.kind == "trailing":
            is_next_case = any(
                each.role in ("if", "otherwise", "for", "all") and not each.joint for each in ahead[:1]
            )
            is_range = is_range and not (
                formula and defined_by(formula) and len(outline(formula).sides[1]) == 1
            )
            return (
                joint != ", and"
                and "that" not in joint
                and not is_next_case
                and (is_range or (group.role == "if" and joint == "and"))
            )
        if group.kind == "instance":
            return is_range and bool(formula and defined_by(formula)) and (joint != "," or bool(ahead))
        if joint == "and":
            return not (body.search("D") and group.kind == "reason")
        if group.kind == "reason" and not self.is_pending:
            return False
        rest = list(takewhile(lambda each: each.role in ("", "with", "such", "for", "all", "some"), ahead))
        closer = ahead[len(rest)] if len(rest) < len(ahead) else None
        is_closed = (
            closer is not None
            and "and" not in closer.joint
            and bool(closer.marker.match("then|we|one|it holds"))
        )
        is_followed = any("," in each.joint or each.body.search("D") for each in rest if not each.role)
        has_content = bool(body.search("F|T (?:is|are)")) and not body.search("D")
        return (
            (is_closed and has_content)
            or (is_range and is_followed)
            or (joint == ", and" and (is_closed or is_followed))
        )


def _is_range(body: Phrase, context: Context) -> bool:
    """Whether what follows a bare "for" restricts a statement, unlike "for the second term"."""
    if body.search(r"F|large|small|sufficiently|(?:in|between) T"):
        return True
    found = body.fullmatch(r"(?!the|this|these|our|both)(?P<noun>.+) T")
    said = describe(found.group("noun") if found else body, context.properties)
    return bool(said.traits or said.properties or (found and said.noun)) and not body.match("the|this")
