"""The mood of each statement of a main group, which its form and its symbols may change."""

from __future__ import annotations

from typing import NamedTuple

from ..document import Display, Inline, Tokens
from ..symbols.names import names_in
from .assertions import Declaration, Mood, Paraphrase, Statement
from .clauses import Group
from .context import Context
from .markers import INTRODUCING
from .phrases import either
from .shapes import is_symbol, latex, outline

_UPDATING = either(r"""
    iterat\w+|recursion|recurrence|updat\w+|scheme|method|algorithm|rule|descent|generated|sets|moves|uses
    picks|computes|start(?:s|ed|ing)?|initiali[sz]\w+
""")
_YIELDING = r"ha(?:s|ve)|(?:is|are)(?! (?:run|used|applied))|admits|exists?|returns?|outputs?|produces?|finds"
_OPEN_TEXT = ("section", "document")


class Stance(NamedTuple):
    """A mood, and the symbols that the statement introduces."""

    mood: Mood
    symbols: tuple[Tokens, ...] = ()


def stance_of(statement: Statement, group: Group, context: Context) -> Stance:
    if group.mood is Mood.GOAL and (stance := _of_goal(statement, group)):
        return stance
    if statement.is_noun and group.mood is not Mood.MENTIONED:
        return _of_noun(statement, group, context)
    if group.mood in INTRODUCING and _is_calculation(statement, group, context):
        return Stance(Mood.CLAIMED)
    if group.mood is Mood.CHOSEN:
        return _of_choice(statement, group, context)
    if group.mood in INTRODUCING:
        return _of_introduction(statement, group, context)
    if group.mood is Mood.CLAIMED and not group.role:
        return _of_unmarked(statement, group, context)
    return Stance(group.mood)


def _of_goal(statement: Statement, group: Group) -> Stance | None:
    """A name is given all the same, and a chain of several rows after "we show" is the showing itself."""
    content, relations = statement.content, _relations(statement)
    if statement.name and relations == (":=",):
        return Stance(Mood.DEFINED, statement.symbols)
    is_chain = isinstance(content, Display) and len(content.rows) > 1 and len(relations) > 1
    is_wanted = group.words.search(r"suffic\w+|enough|needs?|wants?|remains")
    return Stance(Mood.CLAIMED) if is_chain and not is_wanted else None


def _of_choice(statement: Statement, group: Group, context: Context) -> Stance:
    if context.place == "result" and len(_relations(statement)) > 1:
        return Stance(Mood.SUPPOSED, statement.symbols)
    is_own = statement.name or context.are_new(statement.symbols)
    return Stance(Mood.CHOSEN, statement.symbols if is_own else group.statements[0].symbols)


def _of_unmarked(statement: Statement, group: Group, context: Context) -> Stance:
    """Outside results and proofs, a plain sentence may set the scene."""
    content, words = statement.content, group.words
    if statement.name and _is_rule(statement, group, context):
        return Stance(Mood.DEFINED, statement.symbols)
    is_described = type(content) not in (Inline, Display) or words.search(_UPDATING)
    is_new = context.are_new(statement.symbols or group.statements[0].symbols)
    if is_described and is_new and context.place in _OPEN_TEXT and not words.search("D"):
        return Stance(Mood.SUPPOSED, statement.symbols)
    is_reported = statement.symbols and type(content) is Inline and words.search("(?:that|is|are) F$")
    is_reported = is_reported and not words.search(
        "(?:parameters?|stepsizes?|rates?|factor|radius) (?:is|are) F$"
    )
    if is_reported and not (statement.name and context.place == "proof"):
        return Stance(Mood.MENTIONED)
    return Stance(Mood.CLAIMED)


def _is_calculation(statement: Statement, group: Group, context: Context) -> bool:
    """Whether a display after "let", "consider" or "write" is claimed, since it introduces nothing."""
    if not isinstance(statement.content, Display) or context.place != "proof":
        return False
    if group.words.search(r"suppose|assume|st|satisf\w+|case|so that|for which|defin(?:e|ed|ing)|hypothesis"):
        return False
    is_named = (statement.name and group.role != "suppose") or ":=" in _relations(statement)
    return not is_named and not context.are_new(statement.symbols)


def _relations(statement: Statement) -> tuple[str, ...]:
    return outline(statement.content).relations if isinstance(statement.content, Inline | Display) else ()


def _value(statement: Statement) -> Tokens:
    """The last side of an equation."""
    sides = outline(statement.content).sides if isinstance(statement.content, Inline | Display) else ((),)
    return sides[-1][0] if sides[-1] else ()


def is_special_value(statement: Statement) -> bool:
    """Whether it gives a numeral to a symbol that is no term of a sequence."""
    return not names_in(_value(statement)) and "_" not in latex(statement.name)


def _of_introduction(statement: Statement, group: Group, context: Context) -> Stance:
    content, name, relations = statement.content, statement.name, _relations(statement)
    is_new = context.are_new([name])
    if group.role == "write" and name and not is_new and relations[0] == "=":
        parts = names_in(_value(statement)) - context.seen
        if parts and is_symbol(name):  # "write $n = 2k + 1$" chooses k
            letters = {token.text.lstrip("\\"): (token,) for token in _value(statement)}
            return Stance(Mood.CHOSEN, tuple(letters[stem] for stem in sorted(parts & letters.keys())))
        if context.place == "proof" and not isinstance(content, Paraphrase):
            return Stance(Mood.CLAIMED)
    if group.role == "case":
        return Stance(Mood.SUPPOSED)
    introduces = group.role in ("let", "define", "write") or group.words.search(
        "fix|given|take|pick|choose|consider"
    )
    if name and (
        group.mood is Mood.DEFINED or group.role == "let" or (is_new and (introduces or not group.role))
    ):
        is_bounded = (
            relations[-1] not in ("=", ":=", "=:") and group.role == "let" and context.place != "proof"
        )
        return Stance(Mood.SUPPOSED if is_bounded else Mood.DEFINED, (name,))
    if group.mood is Mood.DEFINED and type(content) in (Inline, Display):
        if relations[:1] == ("=",):
            return Stance(Mood.DEFINED)
        if not group.role:
            return Stance(Mood.MENTIONED)
    return Stance(Mood.SUPPOSED, statement.symbols if introduces else ())


def _is_rule(statement: Statement, group: Group, context: Context) -> bool:
    """Whether an equation that no verb of defining leads is a definition all the same."""
    words = group.words
    if group.role or words.search(r"satisf\w+|obeys?"):
        return False
    is_indexed = not {"_", "^"}.isdisjoint(latex(statement.name))
    if is_indexed and context.place in (*_OPEN_TEXT, "algorithm") and words.search(_UPDATING):
        return not words.search("error|R")
    if is_special_value(statement):
        return False
    is_named = context.place in _OPEN_TEXT or (context.place != "result" and words.search("is|are|as|by"))
    return bool(is_named) and context.are_new([statement.name])


def _of_noun(statement: Statement, group: Group, context: Context) -> Stance:
    """A formula that stands as a noun may introduce a new symbol."""
    if context.place == "result" and group.words.search("with") and not context.are_new([statement.name]):
        is_hypothesis = isinstance(statement.content, Inline) and not group.words.search(
            f"(?:{_YIELDING}) .*with"
        )
        return Stance(Mood.SUPPOSED if is_hypothesis else group.mood)
    content, name, is_new = statement.content, statement.name, context.are_new(statement.symbols)
    if name and (is_new or _relations(statement)[0] == ":=" or _is_rule(statement, group, context)):
        is_passing = is_special_value(statement) and context.place != "result"
        return Stance(Mood.MENTIONED) if is_passing else Stance(Mood.DEFINED, (name,))
    if not name and context.place in _OPEN_TEXT and group.words.search(r"an? (?:\w+ )+T with F$"):
        return Stance(group.mood)
    is_setting = context.place in (*_OPEN_TEXT, "assumption", "definition", "algorithm")
    if not name and (group.is_introducing or (is_setting and (is_new or isinstance(content, Declaration)))):
        return Stance(Mood.SUPPOSED, statement.symbols * is_new)
    return Stance(
        group.mood if isinstance(content, Display) and group.mood is Mood.CLAIMED else Mood.MENTIONED
    )


def is_instance(group: Group, context: Context, *, is_followed: bool) -> bool:
    """Whether values are put into a formula, as in "taking $x = 0$ in (2)", and not chosen for good.

    ``is_followed`` says that its sentence goes on to a claim.
    """
    formulas = [each for each in group.statements if type(each.content) is Inline]
    names = [each.name for each in formulas]
    if group.mood is not Mood.CHOSEN or not names or not all(names) or context.place == "result":
        return False
    is_participle = bool(group.words.match(r"\w+ing"))
    if not (is_participle or is_followed):
        return False
    if context.place in _OPEN_TEXT and is_participle:
        return True
    is_simple = all(len(value) < 3 or is_symbol(value) for value in map(_value, formulas))
    is_parameter = not is_simple and all(latex(name).startswith("\\") for name in names)
    is_applied = group.role == "substitute" or group.words.search("F in(?:to)?")
    is_passing = is_applied or (is_simple and is_participle)
    return bool(is_passing) and not is_parameter and not context.are_new(names)
