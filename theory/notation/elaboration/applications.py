"""Which factors of a product are functions, and how far the argument of each reaches."""

from collections.abc import Sequence

from ...terms.sorts import NUMBER, function
from ...terms.tree import Expr
from ..faults import NotationError, shorten
from ..syntax.nodes import Node, Unread, across, scripted, spanning
from ..syntax.vocabulary import BRACKETS
from .built_in import REFUSED
from .reader import Reader
from .words import Undeclared, resolved

_UNREADABLE = frozenset({"unknown", "unread", "prose", "dots", "array"})
_NAMELIKE = frozenset({"word", "name", "accent"})
_CONSTANT_CALLS = frozenset({"identity", "zero", "dim", "basis", "indicator"})  # these need no bracket


def refusal(node: Node) -> NotationError:
    """Why a node means nothing, whatever is declared."""
    if isinstance(node, Unread):
        return node.refusal
    if node.kind == "prose":
        return node.error(f"the words {shorten(node.text)!r} are not read; give a condition as a hypothesis")
    spelling = "..." if node.kind == "dots" else node.text if node.kind == "unknown" else node.spelling
    if spelling in REFUSED:
        return node.error(REFUSED[spelling])
    if node.kind == "unknown" and spelling[0] != "\\":
        import unicodedata

        return node.error(
            f"the character {spelling!r} ({unicodedata.name(spelling[0], 'unnamed').lower()}) is not read"
        )
    hint = "; if it is a macro, expand it" * (node.kind == "unknown")
    return node.error(f"{shorten(spelling)} is not read{hint}")


def enclosed(node: Node) -> Node | None:
    """What a pair of visible brackets holds, through any further brackets and braces."""
    visible = False
    while node.kind == "group" and (node.text in BRACKETS or node.text == "{}"):
        visible, node = visible or node.text != "{}", node.parts[0]
    return node if visible else None


def arguments(node: Node) -> Sequence[Node]:
    """What a call's bracket holds, or the factor that stands in its place."""
    if len(node.parts) < 2:
        return ()
    inner = node.parts[1]
    held = enclosed(inner) or inner.unbraced
    return held.items if held.kind == "list" else (inner,)


def power_of(node: Node) -> tuple[Node, Node] | None:
    """The base and the mark of a power."""
    if node.kind == "scripted" and node.parts[-1].kind == "^":
        return scripted(node.base, node.marks[:-1]), node.parts[-1]
    return None


def leading(node: Node) -> Node:
    """The node, or its base if it is a power."""
    return found[0] if (found := power_of(node)) else node


def factors(reader: Reader, node: Node) -> list[Node]:
    """The factors of a product and the signs between them, with names resolved and functions applied."""
    items = node.parts if node.kind == "product" else (node,)
    named: list[Node] = []
    for i, item in enumerate(items):
        base = item.base
        if base.kind in _UNREADABLE or item.text in ("∘", "±"):
            raise refusal(base)
        if base.kind in _NAMELIKE or (
            base.text == "{}" and not (named and named[-1].base.kind == "function")
        ):
            called = enclosed(items[i + 1].base) if i + 1 < len(items) else None
            named += resolved(reader, item, called)
        else:
            named.append(item)
    return _without_brackets(reader, _with_brackets(reader, named))


def _with_brackets(reader: Reader, items: list[Node]) -> list[Node]:
    """Each function that a bracket follows, applied to it."""
    found: list[Node] = []
    pending = items[::-1]
    while pending:
        head = pending.pop()
        base = head.base
        if base.kind == "times":
            found.append(head)
            continue
        if base.text == "1" and base.kind == "number" and _is_indicator(head, pending):
            head = scripted(base := base.turned("function", "indicator"), head.marks)
        if base.kind == "function" and base.text == "gradient" and pending and pending[-1].kind != "times":
            head = base = spanning("gradient", (head, pending.pop()))
        bracket = (
            pending[-1] if pending and (pending[-1].base.text == "{}" or enclosed(pending[-1].base)) else None
        )
        if base.kind == "function":
            if bracket and _takes_bracket(reader, head, bracket):
                head = scripted(spanning("call", (head, pending.pop().base), base.text), bracket.marks)
            elif base.text in _CONSTANT_CALLS:
                own = [mark for mark in head.marks if mark.kind == "_"]
                head = scripted(
                    head.turned("call", base.text, [scripted(base, own)]),
                    [m for m in head.marks if m not in own],
                )
        elif base.kind in ("variable", "gradient") and not reader.scope.closed_form:
            if bracket and enclosed(bracket.base) and _is_function(reader, head, bracket):
                head = scripted(spanning("application", (head, pending.pop().base)), bracket.marks)
            elif reader.argument and base.kind == "variable" and _is_function(reader, base, None):
                head = scripted(base.turned("application", "", [base]), head.marks)
        found.append(head)
    return found


def _is_indicator(one: Node, pending: list[Node]) -> bool:
    r"""``1_A`` or ``1\{x > 0\}``."""
    held = enclosed(pending[-1].base) if pending and not one.marks else None
    return one.script("_") is not None or (held is not None and held.kind == "chain")


def _is_function(reader: Reader, head: Node, bracket: Node | None) -> bool:
    base = head.base
    bound = reader.bound.get(base.text) if not base.parts else None
    if base.kind == "gradient":
        return True
    if not (
        bound
        or isinstance(base, Undeclared)
        or base.text in reader.scope.kinds
        or base.text in reader.scope.definitions
    ):
        return False
    term = reader.term(base)
    if term.sort == NUMBER and bracket and not head.marks:
        held = enclosed(bracket.base)
        needed = held is not None and held.kind in ("sum", "signed", "operator")
        if (isinstance(base, Undeclared) and not needed and not bracket.marks) or (
            bound and not bound.whole and base.text[0] in "fgh" and base.text[1:2] in ("", "_", "'")
        ):
            reader.revise(term, function(NUMBER, NUMBER))
    return term.sort.is_function and (bracket is not None or term.sort.name == "function")


def _takes_bracket(reader: Reader, head: Node, bracket: Node) -> bool:
    name, held = head.base.text, bracket.base.parts[0]
    if name == "indicator" and (script := head.script("_")):  # of a set, at a point
        interval = (
            script.unbraced.kind == "group"
            and script.unbraced.parts[0].kind == "list"
            and script.unbraced.text != "\\{\\}"
        )
        return interval or (script.unbraced.kind in _NAMELIKE and reader.term(script).sort.is_function)
    if name in ("identity", "zero", "basis"):
        return name in head.base.spelling  # and not I(x + y)
    if name == "dim":
        return held.kind not in ("sum", "signed")
    if name != "expectation" or held.kind == "given":
        return True
    if bracket.base.text == "()" and not bracket.marks:
        reader.keep_habit("E", "E(X)", bracket, _ROUND)
    if any(mark.kind == "part" for mark in bracket.marks):
        if bracket.base.text != "()" or held.kind != "sum":
            raise across(head, bracket).error(
                "this positive part may be inside the expectation or outside", "E[max(X, 0)]", "max(E[X], 0)"
            )
        reader.keep_habit("E", "E(X + Y)^2", bracket, _ROUND)
        return False
    if not power_of(bracket) or (
        held.base.kind in ("word", "name")
        and len(held.base.text) == 1
        and not held.script("^")
        and bracket.base.text != "{}"
    ):
        return True
    loose = held.kind in ("sum", "operator") or (held.kind == "product" and held.parts[-1].kind == "operator")
    if bracket.base.text == "()" and (loose or held.kind == "fraction"):
        reader.keep_habit("E", "E(X + Y)^2", bracket, _ROUND)
        return False
    if bracket.base.text in ("()", "{}") or loose:
        raise across(head, bracket).error(
            "this power may be inside the expectation or outside", "E[(X)^2]", "(E[X])^2"
        )
    return True


_ROUND = "beside {0}, the bracket of {1} may be that of the expectation; write E[...] for each"


def _without_brackets(reader: Reader, items: list[Node]) -> list[Node]:
    """The functions that still wait for their arguments, and signs, from the right."""
    if not any(item.kind == "sign" or item.base.kind == "function" for item in items):
        return items
    rest: list[Node] = []  # what follows, the nearest last
    for item in reversed(items):
        if item.kind == "sign" or item.base.kind == "function":
            if not rest or rest[-1].kind == "times":
                raise item.error(f"{item.base.text} needs an argument")
            if item.kind == "sign":
                item = spanning("signed", (item, rest.pop()))
            elif item.base.text == "expectation":
                body = [rest.pop()]
                while (
                    rest
                    and rest[-1].kind != "times"
                    and rest[-1].base.text not in ("expectation", "probability")
                ):
                    body.append(rest.pop())
                item = spanning("call", (item, spanning("factors", body)), "expectation")
            else:
                item = _bare_call(reader, item, rest)
        rest.append(item)
    return rest[::-1]


def _bare_call(reader: Reader, head: Node, rest: list[Node]) -> Node:
    r"""``\sin x``, ``\sin 2x`` and ``\log\log n``. The argument ends at an operator or the next function."""
    name, argument = head.base.text, rest.pop()
    coefficient = argument.kind == "number" and name not in ("sqrt", "cbrt")
    if (
        coefficient
        and rest
        and rest[-1].kind in ("variable", "constant", "numbered")
        and rest[-1].start == argument.end
    ):
        argument = spanning("factors", (argument, rest.pop()))
    result = spanning("call", (head, argument), name)
    if not rest or leading(rest[-1]).kind == "call":
        return result
    following = [rest[-1]] if rest[-1].kind != "times" else rest[:-3:-1]
    if len(following) == 1 or (
        following[0].text == "/" and not _plainly_divides(reader, result, following[1])
    ):
        longer = spanning("call", (head, spanning("factors", (argument, *following))), name)
        raise unclear_argument(reader, longer, result, following)
    return result


def unclear_argument(reader: Reader, longer: Node, shorter: Node, following: list[Node]) -> NotationError:
    """The error that offers both readings of a function before a further factor."""
    x, y, head = reader.value(shorter.parts[1]), reader.value(following[-1]), shorter.parts[0]
    inside, outside = (
        (x / y, reader.term(shorter) / y) if len(following) > 1 else (x * y, reader.term(shorter) * y)
    )
    whole = reader.term(longer.turned("call", shorter.text, (head, Known(longer.parts[1], inside))))
    return longer.error(f"it is not clear where the argument of {shorter.text} ends", whole, outside)


class Known(Node):
    """A node whose term is already known."""

    __slots__ = ("term",)

    def __init__(self, place: Node, term: Expr) -> None:
        super().__init__("known", "", (), place.line, place.start, place.end)
        self.term = term


def _plainly_divides(reader: Reader, call: Node, divisor: Node) -> bool:
    r"""Nobody who writes ``\log n / n`` or ``\log n / \log 2`` means the logarithm of a quotient."""
    if divisor.kind == "call" or call.text == "sqrt":
        return True
    x, y = reader.term(call.parts[1]), reader.term(divisor)
    return y == x or (y.op in ("pow", "sqrt") and y.args[0] == x)
