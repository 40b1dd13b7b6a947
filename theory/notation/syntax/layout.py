"""What the layout of a display means: rows, columns, wide gaps and punctuation."""

from .nodes import ATOMS, ENDS, Node, across, unread

LAYOUT = frozenset({"gap", "row", "column", "stop", "comma", "if", "otherwise"})
_LANDMARKS = frozenset({"row", "column", "relation", "and", "or"})
_JOINING = frozenset({"and", "or", "implies", "quantifier", "predicate", "given"})


def without_layout(items: list[Node], *, in_cases: bool = False) -> list[Node]:
    """Each run of layout replaced by what it means between its neighbours: nothing, a comma or an "and"."""
    kept: list[Node] = []
    run: list[Node] = []
    stated = False  # whether the statement so far has a relation
    landmarks = [""]
    for item in reversed(items):
        landmarks.append(item.kind if item.kind in _LANDMARKS else landmarks[-1])
    for item, landmark in zip([*items, None], reversed(landmarks), strict=True):
        if item and item.kind in LAYOUT:
            run.append(item)
            continue
        if run:
            before = kept[-1] if kept else None
            found = (
                _in_cases(run, before, item)
                if in_cases
                else _in_display(run, before, item, landmark * stated)
            )
            stated = stated and not (found and found[0].kind == "and")
            kept += found
            run = []
        if item:
            stated = stated or item.kind == "relation"
            kept.append(item)
    return kept


def _in_cases(run: list[Node], before: Node | None, after: Node | None) -> list[Node]:
    kinds, place = {item.kind for item in run}, across(*run)
    if "otherwise" in kinds:
        return [place.turned("column"), place.turned("constant", "true"), place.turned("row")][
            : 2 + bool(after)
        ]
    if before is None or after is None:
        return []
    for kind, meaning in (("row", "row"), ("column", "column"), ("if", "column"), ("comma", "comma")):
        if kind in kinds:
            return [place.turned(meaning)]
    return _gap(run, before, after)


def _in_display(run: list[Node], before: Node | None, after: Node | None, landmark: str) -> list[Node]:
    """``landmark`` is the next of ``_LANDMARKS`` to come, or "" if the statement so far has no relation."""
    kinds = [item.kind for item in run]
    punctuation = [item for item in run if item.kind in ("comma", "stop")][:1]
    if ("if" in kinds or "otherwise" in kinds) and not (after and after.kind == "quantifier"):
        return [across(*run).turned("comma", "if")]
    if after is None or (before and before.kind == "given"):
        return []
    if before is None:
        return punctuation
    if after.kind in _JOINING or (after.kind == "relation" and "row" in kinds):
        return []
    complete = before.kind in ENDS or before.kind == "bar"
    indented = "row" in kinds and kinds[-2:] == ["column", "gap"]
    if "row" in kinds and complete and not indented:
        stands_alone = after.kind == "sign" and (punctuation or landmark == "column")
        if after.kind in ATOMS or after.kind == "bar" or stands_alone:
            return [across(*run).turned("and", "and")]
    if kinds == ["stop"] and run[0].line.document and complete and after.kind in (*ATOMS, "bar"):
        return [run[0].turned("times", "·")]
    if punctuation:
        return punctuation
    if after.kind == "sign" and complete and landmark in ("relation", "column") and not indented:
        return [
            unread(after, "this may go on with the last statement or begin another; join them, or add 'and'")
        ]
    return _gap(run, before, after)


def _gap(run: list[Node], before: Node, after: Node) -> list[Node]:
    between_operands = before.kind in (*ENDS, "bar") and after.kind in (*ATOMS, "bar")
    return [across(*run).turned("comma", "gap")] if between_operands else []


def decimal_comma(comma: Node) -> Node | None:
    """The refusal of a comma between two digits, if that is where it stands."""
    characters = comma.line.characters
    before, after = characters[max(comma.start - 30, 0) : comma.start], characters[comma.end : comma.end + 30]
    whole, rest = (
        before[len(before.rstrip("0123456789")) :],
        after[: len(after) - len(after.lstrip("0123456789"))],
    )
    if comma.text != "," or not (whole and rest):
        return None
    place = characters.index(",", comma.start)
    reason = "this may be a decimal comma; a comma that separates takes a space, and a numeral takes none"
    readings = [f"{whole}.{rest}"] + [whole + rest] * (len(rest) == 3)
    return unread(Node("", "", (), comma.line, place, place + 1), reason, *readings)


def doubtful_comma(items: list[Node]) -> Node | None:
    """``0,5`` is two items only if no other comma of the list has a space, or if dots follow."""
    commas = [item for item in items if item.kind == "comma" and item.text in (",", ";")]
    spaced = any(
        comma.text == ";" or comma.line.characters[comma.end : comma.end + 1] == " " for comma in commas
    )
    spaced = spaced and not any(item.kind == "dots" for item in items)
    doubtful = (decimal_comma(comma) for comma in commas if spaced or comma.end > comma.start + 1)
    return next(filter(None, doubtful), None)
