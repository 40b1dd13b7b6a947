"""Products and quotients, and the ways in which factors side by side can be misread."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from ...terms.binders import OMEGA
from ...terms.sorts import NUMBER
from ...terms.tree import Expr, joined
from .. import functions
from ..faults import within_limits
from ..syntax.nodes import Node, across, spanning
from .applications import enclosed, factors, leading, power_of, unclear_argument
from .linear import multiplied
from .reader import RULES, Reader, rule
from .words import is_plain_variable

_NAMES = ("variable", "constant", "numbered")
_OF_ANGLES = frozenset({"sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "coth"})


@rule("product", "word", "name", "function", "scripted", "accent")
def _product(reader: Reader, node: Node) -> Expr:
    if is_plain_variable(reader, node):
        return RULES["variable"](reader, node)
    if node.kind == "scripted" and node.base.kind not in (
        "word",
        "name",
        "function",
        "accent",
        "group",
        "number",
    ):
        return RULES["marked"](reader, node)
    found = factors(reader, node)
    if len(found) > 1:
        return _fold(reader, found)
    if found[0].kind in ("scripted", "accent"):
        return RULES["marked"](reader, found[0])
    return RULES[found[0].kind](reader, found[0])


@rule("factors")
def _factors(reader: Reader, node: Node) -> Expr:
    """A product whose names and functions are resolved."""
    return _fold(reader, node.parts) if len(node.parts) > 1 else reader.term(node.parts[0])


def operand(reader: Reader, node: Node, loose: Collection[str] = ("sum",)) -> Expr:
    """The term of a factor or a base. LaTeX prints no braces, so they cannot hold a ``loose`` kind."""
    term = reader.term(node)
    if node.text == "{}" and node.kind == "group":
        inner = node.unbraced
        several = (
            "product" in loose and inner.base.kind in ("product", "word") and len(factors(reader, inner)) > 1
        )
        if several or inner.kind in set(loose) - {"product"}:
            raise node.error("LaTeX prints no braces, so this is not grouped on the page", f"({term})")
    return term


def _fold(reader: Reader, pieces: Sequence[Node]) -> Expr:
    previous = pieces[0]
    run: Run = [
        (None, previous, operand(reader, previous))
    ]  # since the last division: a sign, a factor, its term
    division = None
    for i, piece in enumerate(pieces[1:], 1):
        if piece.kind == "times":
            division = None
        elif previous.kind != "times":
            run.append((None, piece, _side_by_side(reader, previous, run[-1][2], piece, division)))
        elif previous.text != "/":
            run.append((previous, piece, operand(reader, piece)))
        else:
            _check_root(reader, pieces[i - 2], previous, piece)
            divisor = (
                piece.turned(piece.kind, piece.text, (*piece.parts, previous))
                if piece.kind == "operator"
                else piece
            )
            division = _times(reader, run), reader.number(divisor)
            _check_expectations([*run, (previous, piece, division[1])])
            run = [(None, across(pieces[0], piece), within_limits(functions.quotient(*division)))]
        previous = piece
    return _times(reader, run)


Run = list[tuple[Node | None, Node, Expr]]


def _times(reader: Reader, run: Run) -> Expr:
    if reader.scope.kinds:
        _check_expectations(run)
    if all(term.sort is NUMBER for _, _, term in run):
        return joined("mul", [term for _, _, term in run])
    return multiplied(reader, run)


def _check_expectations(run: Run) -> None:
    r"""In ``E X \cdot Y`` and ``E(X - a)(Y - b)``, the last factor may be under the expectation."""
    for (_, node, _), (sign, following, term) in pairwise(run):
        is_random = node.kind == "call" and node.text == "expectation" and OMEGA.name in term.variables
        if is_random and (node.parts[1].kind != "group" or (node.parts[1].text == "()" and not sign)):
            raise following.error("it is not clear whether this is under the expectation; write E[...]")


def _check_root(reader: Reader, power: Node, slash: Node, divisor: Node) -> None:
    """Whoever types ``x^1/2`` or ``n^-1/2`` hardly means a first power."""
    if (found := power_of(power)) and power.end == slash.start:
        base, exponent = found[0], found[1].parts[0]
        if exponent.kind in ("number", "signed") and abs((k := reader.term(exponent)).number) == 1:
            x, y = reader.term(base), reader.term(divisor)
            readings = x ** functions.quotient(k, y), f"({reader.term(power)})/{_wrapped(y)}"
            raise across(power, divisor).error("the exponent may or may not go on", *readings)


def _side_by_side(
    reader: Reader, left: Node, x: Expr, right: Node, division: tuple[Expr, Expr] | None
) -> Expr:
    """The term of a factor that follows another with no sign between them."""
    held, place = enclosed(leading(right)), across(left, right)
    if held and not reader.scope.as_format_1:
        _check_application(reader, left, right, held)
    y = operand(reader, right, ("sum", "signed"))
    if division:
        top, bottom = division
        reason = "a product after / may or may not be part of the divisor"
        raise place.error(
            reason, *([top / (bottom * y)] if y.sort is NUMBER else []), f"({top / bottom})*{_wrapped(y)}"
        )
    if left.kind == "number" and leading(right).kind == "number":
        raise place.error("two numerals stand side by side", x * y, "one numeral without spaces")
    if right.kind == "number" and left.kind != "fraction":  # copying from a PDF flattens superscripts
        raise place.error("a numeral after a factor may be a lost exponent", x * y, x**y)
    if left.kind == "number" and right.kind == "fraction" and y.op == "num" and 0 < y.number < 1:
        raise place.error("this may be a mixed number or a product", x + y, f"{x}*({y})")
    if held and right.kind == "group" and right.text != "{}" and right.parts[0].kind == "number":
        if right.start > left.end:
            raise right.error("this may be an equation's number; leave it out, or write * before it")
        if left.kind in _NAMES:
            raise place.error(f"{x} is a number, but this looks like a function's value", x * y)
    if (found := power_of(left)) and left.end == right.start and x.sort is NUMBER:
        base, exponent = found[0], found[1].parts[0]
        is_name = exponent.base.kind in ("word", "name") and not exponent.script("^")
        of_constant = (is_name or exponent.kind == "number") and not reader.term(base).variables
        loose = found[1].text != "tex" and (of_constant or (is_name and leading(right).kind in _NAMES))
        if loose or exponent.kind == "signed":
            raise place.error(
                "the exponent may or may not go on",
                functions.power(reader.term(base), reader.term(exponent) * y),
                x * y,
            )
    if left.kind == "call" and left.text in _OF_ANGLES and not reader.scope.as_format_1:
        _check_angle(reader, left, right, y)
    return y


def _check_application(reader: Reader, left: Node, right: Node, held: Node) -> None:
    """A bracket that a product would not need, as in ``h(p)``, is likelier to hold an argument."""
    found = power_of(left)
    name = found[0] if found and found[1].parts[0].unbraced.kind in ("number", "signed") else left
    has_operator = (held.parts[-1] if held.kind == "product" else held).kind in ("operator", "integral")
    if name.kind not in _NAMES or has_operator or held.kind in ("sum", "signed", "cases"):
        return
    x = reader.term(name)
    if found and reader.term(found[1].parts[0]).op != "num":
        return
    if held.kind != "list" and (right.marks or x.sort.name == "matrix"):
        inner = factors(reader, held) if held.base.kind in ("word", "name", "accent") else [held]
        if len(inner) > 1 or inner[0].kind not in (*_NAMES, "number"):
            return
    product = [reader.term(left) * reader.term(right)] if held.kind not in ("list", "given", "chain") else []
    reason = (
        f"{x} is a {x.sort}, but this looks like a function's value; declare it as a function if it is one"
    )
    raise across(left, right).error(reason, *product)


def _check_angle(reader: Reader, left: Node, right: Node, y: Expr) -> None:
    r"""``\sin(n + 1)x`` is as often the sine of the product."""
    held, follower = enclosed(left.parts[1]), leading(right)
    is_fenced = follower.kind in ("call", "application", "root", "cases", "operator", "integral")
    is_fenced = is_fenced or (follower.kind == "group" and follower.text in ("||", "‖‖", "⌊⌋", "⌈⌉"))
    if held and held.kind in ("sum", "fraction") and not is_fenced and y.op != "exp" and y.sort is NUMBER:
        longer = spanning("call", (left.parts[0], across(left.parts[1], right)), left.text)
        raise unclear_argument(reader, longer, left, [right])


def _wrapped(expr: Expr) -> str:
    return f"({expr})" if expr.op in ("add", "sub", "neg") else str(expr)
