"""Which of the bars in ``||x| - 2|y||`` open, and which close."""

from itertools import pairwise

from .pieces import BEGINS, ENDS, Piece, across
from .vocabulary import REFUSED

_DEEPEST = 6  # past this, nobody can pair plain bars by eye
_OPENERS = frozenset({"OPEN", "LEFT", "DEGREE", "CASES"})
_CLOSERS = frozenset({"CLOSE", "RIGHT", "END"})
_SEPARATORS = frozenset({"RELATION", "COMMA", "AND", "OR", "IMPLIES", "IN", "ROW", "COLUMN", "OVER"})
_Path = tuple[bool, "_Path"] | None  # whether each bar opens, the last one first


def pair_bars(tokens: list[Piece]) -> None:
    """Make each BAR a LEFT or a RIGHT, if there is just one sensible way."""
    edge = Piece("", None, -1, -1)
    padded = [edge, *tokens, edge]
    levels: list[list[int]] = [[]]
    groups: list[list[int]] = []
    for i, token in enumerate(padded):
        if token.type == "BAR":
            levels[-1].append(i)
        elif token.type in _OPENERS:
            levels.append([])
        elif token.type in _CLOSERS and len(levels) > 1:
            groups.append(levels.pop())
        elif token.type in _SEPARATORS:
            groups.append(levels[-1])
            levels[-1] = []
    for group in filter(None, groups + levels):
        _pair(padded, group)


def _pair(tokens: list[Piece], bars: list[int]) -> None:
    ways = _pairings(tokens, bars, by_habit=True) or _pairings(tokens, bars, by_habit=False)
    place = across(tokens[bars[0]], tokens[bars[-1]])
    if not ways:
        raise place.error(f"these bars do not pair up, or nest more than {_DEEPEST} deep")
    if len(ways) > 1:
        raise place.error("these bars pair up in more than one way", "abs(...)", r"\lvert ... \rvert")
    path = ways[0]
    for i in reversed(bars):
        assert path is not None
        opens, path = path
        tokens[i].type = "LEFT" if opens else "RIGHT"
    opened: list[int] = []
    pairs: list[tuple[int, int]] = []
    for i in bars:
        if tokens[i].type == "LEFT":
            opened.append(i)
        else:
            pairs.append((opened.pop(), i))
    for (left, right), outer in pairwise(pairs):
        if outer == (left - 1, right + 1):
            raise across(tokens[left - 1], tokens[right + 1]).error(REFUSED["‖"])


def _pairings(tokens: list[Piece], bars: list[int], *, by_habit: bool) -> list[_Path]:
    """Up to two pairings. By habit, a bar hugs what it encloses, and closes before a sign or a function."""
    states: dict[tuple[int, bool], list[_Path]] = {(0, False): [None]}
    for i in bars:
        before, bar, after = tokens[i - 1 : i + 2]
        may_close = before.type in ENDS or before.type == "BAR"
        may_open = after.type in BEGINS or after.type in ("SIGN", "BAR")
        if by_habit and may_open and may_close:
            space_before, space_after = before.end < bar.start, bar.end < after.start
            if space_before != space_after:
                may_open, may_close = space_before, space_after
            elif before.type != "BAR" and after.type in ("SIGN", "FUNCTION"):
                may_open = False
        following: dict[tuple[int, bool], list[_Path]] = {}
        for (depth, just_opened), paths in states.items():
            closable = may_close and depth > 0 and not (just_opened and before.type == "BAR")
            for opens, allowed in ((True, may_open and depth < _DEEPEST), (False, closable)):
                if allowed:
                    found = following.setdefault((depth + 1 if opens else depth - 1, opens), [])
                    found.extend((opens, path) for path in paths[: 2 - len(found)])
        states = following
    return states.get((0, False), [])
