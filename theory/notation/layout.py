"""What the layout of a display means: rows, columns, wide gaps, punctuation and commas."""

from ..terms.tree import TRUE
from .bars import pair_bars
from .faults import NotationError
from .pieces import BEGINS, ENDS, Piece, across

_LAYOUT = frozenset({"GAP", "ROW", "COLUMN", "STOP", "COMMA", "IF", "OTHERWISE"})
_CONTEXTUAL = _LAYOUT | {"BAR"}
_MARKS = frozenset({"ROW", "COLUMN", "RELATION", "AND", "OR"})
_TAKE_LISTS = frozenset({"max", "min", "binomial", "root", "pow", "mod", "sum", "prod", "piecewise"})
_CONDITION = "a condition on a claim is not read; declare it in a domain, or give it as a hypothesis"


def arrange(tokens: list[Piece], text: str) -> list[Piece]:
    """The tokens with nothing left that the grammar does not know."""
    kinds = {token.type for token in tokens}
    if kinds.isdisjoint(_CONTEXTUAL):
        return tokens
    if "COMMA" in kinds:
        _refuse_decimal_commas(tokens, text)
    tokens = _resolve_breaks(tokens)
    if "BAR" in kinds:
        pair_bars(tokens)
    return tokens


def _refuse_decimal_commas(tokens: list[Piece], text: str) -> None:
    """``0,5`` is two numbers only in a list, and there only if no other comma of the list has a space."""
    commas: list[list[int]] = [[]]
    lists = [False]
    for i, token in enumerate([*tokens, Piece("CLOSE", "", 0, 0)]):
        if token.type == "OPEN":
            head = tokens[i - 1] if i else token
            takes_list = head.type == "FUNCTION" and head.value in _TAKE_LISTS
            lists.append(takes_list or head.type in ("IN", "COMMA") or (head.type == "OPEN" and lists[-1]))
            commas.append([])
        elif token.type == "COMMA":
            commas[-1].append(i)
        elif token.type == "CLOSE" and commas:
            places, is_list = [tokens[k].start for k in commas.pop()], lists.pop()
            spaced = any(text[p + 1 : p + 2] == " " or text[p] == ";" for p in places)
            for p in places:
                braced = text[p - 1 : p + 2] == "{,}"
                before, after = text[max(p - 30, 0) : p - braced], text[p + 1 + braced : p + 30]
                between_digits = text[p] == "," and before[-1:].isdigit() and after[:1].isdigit()
                if between_digits and (braced or spaced or not is_list):
                    raise _decimal_comma(before, after, p)
            if not commas:
                return


def _decimal_comma(before: str, after: str, place: int) -> NotationError:
    """The error for a comma between two digits."""
    whole = before[len(before.rstrip("0123456789")) :]
    rest = after[: len(after) - len(after.lstrip("0123456789"))]
    readings = [f"{whole}.{rest}"] + [whole + rest] * (len(rest) == 3)
    reason = "this may be a decimal comma; a comma that separates takes a space, and a numeral takes none"
    return NotationError(reason, place, place + 1, readings)


def _resolve_breaks(tokens: list[Piece]) -> list[Piece]:
    """Replace each run of layout tokens by what it means between its neighbours."""
    kept: list[Piece] = []
    run: list[Piece] = []
    open_cases = 0
    stated = False  # whether the statement so far has a relation
    marks = [""]
    for token in reversed(tokens):
        marks.append(token.type if token.type in _MARKS else marks[-1])
    for token, mark in zip(tokens, reversed(marks), strict=False):
        if token.type in _LAYOUT:
            run.append(token)
            continue
        if run:
            if open_cases and kept:
                kept.extend(_in_cases(run, kept[-1], token))
            elif separator := _in_display(run, kept[-1] if kept else None, token, mark if stated else ""):
                kept.append(separator)
                stated = stated and separator.type != "AND"
            run = []
        open_cases = max(open_cases + (token.type == "CASES") - (token.type == "END"), 0)
        stated = stated or token.type == "RELATION"
        kept.append(token)
    _refuse_words(run)
    return kept


def _refuse_words(run: list[Piece]) -> None:
    for token in run:
        if token.type in ("IF", "OTHERWISE"):
            raise token.error(_CONDITION)


def _in_cases(run: list[Piece], before: Piece, after: Piece) -> list[Piece]:
    kinds = {token.type for token in run}
    place = run[0].start, run[-1].end
    if "OTHERWISE" in kinds:
        last = [Piece("COLUMN", "&", *place), Piece("NAME", TRUE, *place)]
        return last if after.type == "END" else [*last, Piece("ROW", "", *place)]
    if after.type == "END" or before.type == "CASES":
        return []
    for kind, meaning in (("ROW", "ROW"), ("COLUMN", "COLUMN"), ("IF", "COLUMN"), ("COMMA", "COMMA")):
        if kind in kinds:
            return [Piece(meaning, "", *place)]
    _refuse_gap(run, before, after)
    return []


def _in_display(run: list[Piece], before: Piece | None, after: Piece, mark: str) -> Piece | None:
    """``mark`` is the next of ``_MARKS`` to come, or "" if the statement so far has no relation."""
    _refuse_words(run)
    kinds = [token.type for token in run]
    punctuation = next((token for token in run if token.type in ("COMMA", "STOP")), None)
    if before is None:
        return punctuation
    if after.type in ("AND", "OR", "IMPLIES") or (after.type == "RELATION" and "ROW" in kinds):
        return None
    complete = before.type in ENDS or before.type == "BAR"
    indented = "ROW" in kinds and kinds[-2:] == ["COLUMN", "GAP"]
    if "ROW" in kinds and complete and not indented:
        stands_alone = after.type == "SIGN" and (punctuation or mark == "COLUMN")
        if after.type in BEGINS or after.type == "BAR" or stands_alone:
            return Piece("AND", "and", run[0].start, run[-1].end)
    if punctuation:
        return punctuation
    _refuse_gap(run, before, after)
    if after.type == "SIGN" and complete and mark in ("RELATION", "COLUMN") and not indented:
        raise after.error("this may go on with the last statement or begin another; join them, or add 'and'")
    return None


def _refuse_gap(run: list[Piece], before: Piece, after: Piece) -> None:
    if (before.type in ENDS or before.type == "BAR") and (after.type in BEGINS or after.type == "BAR"):
        raise across(run[0], run[-1]).error(
            "this gap may be a product or the start of a remark; write * or 'and', or leave the remark out"
        )
