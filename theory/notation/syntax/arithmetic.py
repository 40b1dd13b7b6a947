"""One side of a relation: scripts on their bases, products, big operators and sums."""

from ..faults import MAX_DEPTH, TOO_DEEP, NotationError, shorten
from .nodes import ATOMS, MARKS, Node, across, product_of, scripted, spanning
from .vocabulary import OPERATORS

ARITHMETIC = ATOMS | MARKS | {"sign", "times"}
_FACTORS = ATOMS | {"scripted", "integral"}


def unexpected(item: Node, *, last: bool = False) -> NotationError:
    """The error for an item that is out of place, or after which more is needed."""
    if item.kind == "over":
        return item.error("this command takes all that its braces hold, and there are none", "{a \\over b}")
    shown = repr(shorten(item.spelling))
    return item.error(f"more is needed after {shown}" if last else f"{shown} is not expected here")


def arithmetic(items: list[Node]) -> Node:
    """The tree of items among which there is no relation, connective or comma."""
    pending, factors, has_integral = items[::-1], [], False
    while pending:
        item = pending.pop()
        if item.kind in ATOMS:
            if item.text == "{}" and item.end == item.start + 2:
                continue  # {}+x, which only makes the sign binary
            has_integral = has_integral or item.text == "int"
            if pending and pending[-1].kind in MARKS:
                item = _with_marks(item, pending, 0)
        elif item.kind not in ("sign", "times"):
            raise unexpected(item)
        factors.append(item)
    if not factors:
        raise unexpected(items[0])
    return _sum(_with_integrals(factors) if has_integral else factors)


def _with_marks(base: Node, pending: list[Node], depth: int) -> Node:
    """In plain text an exponent takes the marks that follow it, and ``depth`` counts such exponents."""
    marks: list[Node] = []
    while pending and (mark := pending[-1]).kind in MARKS:
        if depth and (mark.kind == "!" or (mark.kind == "_" and base.kind == "number")):
            break
        pending.pop()
        if mark.kind in ("^", "_"):
            script = _script(mark, pending, depth, greedy=mark.kind == "^" and base.kind != "function")
            mark = Node(mark.kind, mark.text, (script,), mark.line, mark.start, script.end)
        marks.append(mark)
    return scripted(base, marks)


def _script(mark: Node, pending: list[Node], depth: int, *, greedy: bool) -> Node:
    if depth > MAX_DEPTH:
        raise mark.error(TOO_DEEP)
    if not pending:
        raise unexpected(mark, last=True)
    item = pending.pop()
    if item.kind == "sign":
        return spanning("signed", (item, _script(mark, pending, depth + 1, greedy=greedy)))
    if item.kind not in ATOMS:
        raise unexpected(item)
    if greedy and item.kind == "function":  # 2^sin(x)
        item = _with_marks(item, pending, depth + 1)
        if pending and pending[-1].kind == "group":
            return spanning("product", (item, _with_marks(pending.pop(), pending, depth + 1)))
    return _with_marks(item, pending, depth + 1) if greedy and mark.text == "plain" else item


def _sum(items: list[Node]) -> Node:
    if len(items) == 1 and items[0].kind in _FACTORS:
        return items[0]
    parts: list[Node] = []
    start = 0
    for i in range(1, len(items)):
        if items[i].kind == "sign" and items[i - 1].kind in _FACTORS and not _is_operator(items[i - 1], None):
            parts += [_term(items[start:i]), items[i]]
            start = i + 1
    if start == len(items):
        raise unexpected(items[-1], last=True)
    last = _term(items[start:])
    return spanning("sum", [*parts, last]) if parts else last


def _term(items: list[Node], depth: int = 0) -> Node:
    """A product. A big operator's body is the rest of it. A sign after ``*`` is of one factor."""
    if depth > MAX_DEPTH:
        raise items[0].error(TOO_DEEP)
    if items[-1].kind not in _FACTORS:
        raise unexpected(items[-1], last=True)
    if items[0].kind == "sign":
        return spanning("signed", (items[0], _term(items[1:], depth + 1)))
    for i, item in enumerate(items):
        if item.kind == "times" and not (i and items[i - 1].kind in _FACTORS):
            raise unexpected(item)
        if item.kind == "sign" and items[i - 1].kind != "times":
            raise unexpected(item)
        if item.kind in ("function", "scripted") and i + 1 < len(items) and _is_operator(item, items[i + 1]):
            operator = spanning("operator", (item, _term(items[i + 1 :], depth + 1)), item.base.text)
            return product_of([*items[:i], operator])
    return product_of(items)


def _is_operator(head: Node, following: Node | None) -> bool:
    r"""``\max_i a_i`` and ``\sum a_i`` are, and ``\max(a, b)`` and ``sum(k, k, 1, 5)`` are calls."""
    name = head.base.text
    if name not in OPERATORS or head.base.kind != "function":
        return False
    if name in ("max", "min", "sup", "inf"):
        return head.script("_") is not None
    return bool(head.marks) or not (
        following and following.base.kind == "group" and following.base.parts[0].kind in ("list", "given")
    )


def _with_integrals(items: list[Node]) -> list[Node]:
    """Each integral, the innermost first, takes all up to the next differential."""
    heads = [i for i, item in enumerate(items) if item.base.kind == "function" and item.base.text == "int"]
    for start in reversed(heads):
        for i in range(start + 1, len(items)):
            if found := _differential(items, i):
                body, differential, end = [*items[start + 1 : i], *found[0]], *found[1:]
                if body and body[-1].text in ("*", "·"):
                    body.pop()
                parts = items[start], _sum(body) if body else differential.turned("number", "1"), differential
                items[start:end] = [across(items[start], items[end - 1]).turned("integral", "", parts)]
                break
    return items


def _differential(items: list[Node], i: int) -> tuple[list[Node], Node, int] | None:
    r"""``dx``, ``d\mu(x)``, ``\mu(dx)`` or ``\frac{dx}{x}``: what it leaves of the body, itself, and its end.

    The parts of a differential are what follows the d, and perhaps the variable of that measure.
    """
    item, ahead = items[i], items[i + 1 : i + 4]
    if _is_d(item) and ahead and _is_letter(ahead[0]):
        held = ahead[1].parts[:1] if len(ahead) > 1 and ahead[1].text == "()" else ()
        parts = [ahead[0], *filter(_is_letter, held)]
        following = ahead[len(parts) :]
        if not (following and _is_letter(following[0]) and not _is_d(following[0])):
            return (
                [],
                across(item, ahead[len(parts) - 1]).turned("differential", "", parts),
                i + 1 + len(parts),
            )
    if (
        _is_letter(item)
        and ahead
        and ahead[0].text == "()"
        and _ends_in_differential(ahead[0].parts[0]) == []
    ):
        return (
            [],
            across(item, ahead[0]).turned("differential", "", [item, ahead[0].parts[0].parts[1]]),
            i + 2,
        )
    if item.kind == "fraction" and (rest := _ends_in_differential(top := item.parts[0].unbraced)) is not None:
        fraction = item.turned(
            item.kind, item.text, [product_of(rest or [top.turned("number", "1")]), item.parts[1]]
        )
        return [fraction], top.turned("differential", "", top.parts[-1:]), i + 1
    return None


def _ends_in_differential(node: Node) -> list[Node] | None:
    """The factors before it."""
    found = node.kind == "product" and _is_d(node.parts[-2]) and _is_letter(node.parts[-1])
    return list(node.parts[:-2]) if found else None


def _is_d(node: Node) -> bool:
    return node.unbraced.text == "d" and node.unbraced.kind in ("word", "name")


def _is_letter(node: Node) -> bool:
    return node.base.unbraced.base.kind in ("word", "name", "accent") and node.script("^") is None
