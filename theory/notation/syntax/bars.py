"""Which of the bars in ``||x| - 2|y||`` open, which close, and which one says "given"."""

from collections.abc import Callable
from itertools import groupby

from .nodes import ATOMS, ENDS, Node, Unread, across

_DEEPEST = 6  # past this, nobody can pair plain bars by eye
_MOST_CONDITIONED = 15  # bars, among which one is sought that has no partner
_SEPARATORS = frozenset({"relation", "comma", "and", "or", "implies", "over", "given", "quantifier", "maps"})
_Path = tuple[bool, "_Path"] | None  # whether each bar opens, the last one first
Group = Callable[[list[Node], Node], Node]


def without_bars(items: list[Node], group: Group) -> list[Node]:
    """The items with each pair of bars made a group, if there is just one sensible way."""
    found: list[Node] = []
    for _, run in groupby(items, lambda item: item.kind in _SEPARATORS):
        found += _paired(list(run), group)
    return found


def _paired(items: list[Node], group: Group) -> list[Node]:
    bars = [i for i, item in enumerate(items) if item.kind == "bar"]
    if not bars:
        return items
    ways, place = _pairings(items), across(items[bars[0]], items[bars[-1]])
    if len(bars) % 2 and len(bars) <= _MOST_CONDITIONED:
        inner = [i for i in bars if 0 < i < len(items) - 1 and items[i - 1].kind in (*ENDS, "bar")]
        if len(lone := [i for i in inner if _pairings(items[:i]) and _pairings(items[i + 1 :])]) == 1:
            bar = items[lone[0]]
            return [
                *_paired(items[: lone[0]], group),
                bar.turned("given", bar.text),
                *_paired(items[lone[0] + 1 :], group),
            ]
    if not ways:
        return [
            Unread(
                across(*items), place.error(f"these bars do not pair up, or nest more than {_DEEPEST} deep")
            )
        ]
    if len(ways) > 1 and items[0].line.document:  # where bars side by side, as in |a||b|, are the usual case
        ways = _in_turn(items, bars) or ways
    if len(ways) > 1:
        reason = "these bars pair up in more than one way"
        return [Unread(across(*items), place.error(reason, "abs(...)", r"\lvert ... \rvert"))]
    opens, path = [], ways[0]
    while path is not None:
        step, path = path[0], path[1]
        opens.append(step)
    rows: list[list[Node]] = [[]]
    for item in items:
        if item.kind != "bar":
            rows[-1].append(item)
        elif opens.pop():
            rows.append([item])
        else:
            opening, *inside = rows.pop()
            rows[-1].append(group(inside, across(opening, item).turned("group", item.text * 2)))
    return rows[0]


def _in_turn(items: list[Node], bars: list[int]) -> list[_Path]:
    """The pairing in which each bar closes the one before, if that leaves an operand between them."""
    path: _Path = None
    for opening, closing in zip(bars[::2], bars[1::2], strict=True):
        if (
            closing == opening + 1
            or items[closing - 1].kind not in ENDS
            or items[opening].text != items[closing].text
        ):
            return []
        path = False, (True, path)
    return [path]


def _pairings(items: list[Node], *, by_habit: bool = True) -> list[_Path]:
    """Up to two pairings. By habit, a bar hugs what it encloses, and closes before a sign or a function.

    A double bar, by habit, closes whenever it can.
    """
    states: dict[tuple[str, bool], list[_Path]] = {("", False): [None]}  # by the bars that are open
    edge = items[0].turned("")
    for before, bar, after in zip([edge, *items], items, [*items[1:], edge], strict=False):
        if bar.kind != "bar":
            continue
        may_close = before.kind in ENDS or before.kind == "bar"
        may_open = after.kind in ATOMS or after.kind in ("sign", "bar")
        if by_habit and may_open and may_close and bar.text == "|":
            space_before, space_after = before.end < bar.start, bar.end < after.start
            if space_before != space_after:
                may_open, may_close = space_before, space_after
            elif before.kind != "bar" and after.kind in ("sign", "function"):
                may_open = False
        following: dict[tuple[str, bool], list[_Path]] = {}
        for (opened, just_opened), paths in states.items():
            closes = may_close and opened[-1:] == bar.text and not (just_opened and before.kind == "bar")
            nests = may_open and len(opened) < _DEEPEST and not (by_habit and closes and bar.text == "‖")
            for opens, allowed in ((True, nests), (False, closes)):
                if allowed:
                    found = following.setdefault((opened + bar.text if opens else opened[:-1], opens), [])
                    found.extend((opens, path) for path in paths[: 2 - len(found)])
        states = following
    return states.get(("", False)) or (_pairings(items, by_habit=False) if by_habit else [])
