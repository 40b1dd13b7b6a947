"""Where a condition or a supposition ends, when only a comma or an "and" marks the place."""

from __future__ import annotations

import re
from itertools import takewhile

from .clauses import Clause, Group
from .context import Context, stems_of
from .descriptions import describe
from .phrases import Phrase
from .shapes import defined_by, latex, outline, subjects_of


def is_range(body: Phrase, ahead: list[Clause], context: Context) -> bool:
    """Whether what follows a bare "for" restricts a statement, unlike "for the second term"."""
    if body.search("F|large|small|sufficiently|(?:in|between) T"):
        return True
    is_qualified = any(each.role in ("with", "such") and each.body.search("F") for each in ahead[:1])
    if body.search("T$") and (is_qualified or body.search("fixed|given|arbitrary")) and not body.match("the"):
        return True
    found = body.fullmatch("(?P<noun>.+) T")
    said = describe(found.group("noun") if found else body, context.properties)
    is_described = said.traits or said.properties or (found and said.noun)
    return bool(is_described) and not body.match("the|this|these|our|both")


def is_index_range(clause: Clause, before: Group) -> bool:
    """Whether a bare formula gives the range of an index, as the second of "$a_k < 1$, $k > 0$" does."""
    if clause.role or clause.joint != "," or before.kind != "main" or not clause.body.fullmatch("F"):
        return False
    formula, previous = clause.body.formulas[0], before.words[-1:].terms
    letters = [latex(symbol) for symbol in subjects_of(formula)]
    is_value = bool(defined_by(formula)) and len(outline(formula).sides[1]) == 1
    is_index = len(letters) == 1 and letters[0] in "ijkmnt" and not is_value
    is_index = is_index and not any(each.is_noun for each in before.statements[-1:])
    return is_index and any(re.search(rf"_\{{?{letters[0]}\b", latex(each)) for each in previous)


def ends_supposition(clause: Clause, group: Group, context: Context) -> bool:
    """Whether the main clause begins, as it does after the comma of "taking $t = 1$, ..."."""
    body, words = clause.body, group.words
    if not group.statements or "that" in clause.joint:
        return False
    if body.search("D") and context.place == "proof" and "and" not in clause.joint:
        return not words.search(r"(?:following(?: \w+)*|by|as|be|satisf\w+|st|that)$")
    takes_infinitives = group.role != "such" and not words.search("suppose|assume|that|st|case")
    is_hypothesis = context.place in ("result", "assumption") and (
        "and" in clause.joint or not body.search("[FD]")
    )
    if (
        takes_infinitives
        and not is_hypothesis
        and body.search("is|are|becomes|reads|satisfies|holds|equals|follows")
    ):
        return True
    if clause.joint == "and" or (clause.joint == "," and _subjects(body) and not words.search("D")):
        return False
    is_participle = words.match(r"\w+ing|given|with|for|by|(?:\w+ )?case") and group.role != "such"
    is_display = body.search("D") and words.search("[FD]") and "and" not in clause.joint
    return bool(is_participle or is_display or body.match(r"we|this|it follows|(?:\w+ )?R"))


def _subjects(body: Phrase) -> set[str]:
    """The stems to which a short clause, such as "all $y > 0$", gives a range or a value."""
    if len(body) > 5 or not body.search("[FT]$"):
        return set()
    return stems_of(subjects_of(body.formulas[-1]) if body.search("F$") else body.terms[:1])


def continues(clause: Clause, ahead: list[Clause], group: Group, *, is_pending: bool) -> bool:
    """Whether a clause that no marker leads goes on with a condition, a gloss or a reason.

    ``is_pending`` says that the main statement is yet to come.
    """
    body, joint = clause.body, clause.joint
    if not joint or ":" in joint or group.role in ("event", "chance", "otherwise"):
        return not group.statements and group.role in ("if", "where", "since") and not body.search("D")
    ranged = _subjects(body)
    is_more = bool(ranged) and ranged.isdisjoint(
        stems_of(s for each in group.statements for s in each.symbols)
    )
    is_value = (
        is_more and bool(defined_by(body.formulas[-1])) and len(outline(body.formulas[-1]).sides[1]) == 1
    )
    match group.kind:
        case "where":
            return not (is_pending and joint == "," and (body.search("D") or not body.search("[FT]")))
        case "instance":
            return is_value and (joint != "," or bool(ahead))
        case "trailing":
            has_own = any(
                each.role in ("if", "otherwise", "for", "all") and not each.joint for each in ahead[:1]
            )
            is_conjunct = joint == "and" and (group.role == "if" or bool(body.search("large|small")))
            is_range = bool(ranged) and not is_value
            return joint in (",", "and") and not has_own and (is_range or is_conjunct)
        case "reason" if joint != "and" and not is_pending:
            return False
    if joint in ("and", "and that"):
        return not (body.search("D") and group.kind == "reason")
    if group.role == "some" and ranged and any(each.role in ("such", "with") for each in ahead[:1]):
        return True
    rest = list(takewhile(lambda each: each.role in ("", "with", "such", "for", "all", "some"), ahead))
    closers = ahead[len(rest) : len(rest) + 1]
    is_closed = any("and" not in each.joint and each.marker.match("then|we|one|it holds") for each in closers)
    is_followed = any("," in each.joint or each.body.search("D") for each in rest if not each.role)
    has_content = bool(body.search("F|T (?:is|are)")) and not body.search("D")
    return (
        (is_closed and has_content)
        or (is_more and is_followed)
        or ("and" in joint and (is_closed or is_followed))
    )
