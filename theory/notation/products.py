"""Products as they are written: factors side by side, and functions without brackets."""

from collections.abc import Collection, Sequence
from contextvars import ContextVar

from ..terms.tree import Expr, joined, num
from . import functions
from .faults import FUNCTION_FORM, within_limits
from .pieces import Piece, across
from .series import NO_LIMITS, series

_INVERTIBLE = frozenset({"sin", "cos", "tan", "sinh", "cosh", "tanh", "sec", "csc"})
_OF_ANGLES = _INVERTIBLE | {"cot", "coth"}
_LOOSE = ("sum", "signed", "series")
AS_FORMAT_1 = ContextVar("as_format_1", default=False)


def phrase(shape: str, expr: Expr, first: Piece, last: Piece, parts: Sequence[Piece] = ()) -> Piece:
    """The phrase that runs from one piece to another."""
    return Piece(shape, within_limits(expr, first.start, last.end), first.start, last.end, parts)


def operand(piece: Piece, loose: Collection[str] = ("sum",)) -> Expr:
    """The tree of a factor or a base. LaTeX prints no braces, so they cannot hold a ``loose`` shape."""
    inner = piece
    while inner.type == "braces":
        inner = inner.parts[0]
    if inner is not piece and inner.type in loose:
        raise piece.error("LaTeX prints no braces, so this is not grouped on the page", f"({piece.value})")
    return piece.number()


def base_operand(piece: Piece) -> Expr:
    """The tree under a power, a factorial or a positive part."""
    return operand(piece, ("sum", "signed", "product"))


def product(factors: list[Piece]) -> Piece:
    """Factors, the operators between them, and functions that still wait for their arguments."""
    if len(factors) == 1 and factors[0].type != "head":
        return factors[0]
    rest: list[Piece] = []  # what follows, the nearest last
    for i in reversed(range(len(factors))):
        piece = factors[i]
        if piece.type in ("head", "SIGN"):
            if not rest or rest[-1].type == "TIMES":
                raise piece.error(f"{piece.value} needs an argument")
            if piece.type == "SIGN":
                piece = signed(piece, rest.pop())
            elif piece.value in ("sum", "prod"):
                divides = i > 0 and factors[i - 1].type == "TIMES" and factors[i - 1].value == "/"
                piece, rest = _big_operator(piece, rest[::-1], divides), []
            else:
                piece = _without_brackets(piece, rest)
        rest.append(piece)
    return _fold(rest[::-1])


def signed(sign: Piece, piece: Piece) -> Piece:
    """A phrase with a sign before it."""
    if piece.value.op == "oo":
        return Piece(sign.value + "oo", piece.value, sign.start, piece.end)
    value = functions.negative(operand(piece)) if sign.value == "-" else piece.number()
    return phrase("signed", value, sign, piece)


def _fold(pieces: list[Piece]) -> Piece:
    if len(pieces) == 1:
        return pieces[0]
    first = previous = pieces[0]
    factors, divisor = [operand(first)], None
    for before, slash, after in zip(pieces, pieces[1:], pieces[2:], strict=False):
        _check_root(before, slash, after)
    for piece in pieces[1:]:
        if piece.type == "TIMES":
            divisor = None
        elif previous.type != "TIMES":
            _check_side_by_side(previous, piece, divisor)
            factors.append(operand(piece, ("sum", "signed")))
        elif previous.value == "*":
            factors.append(operand(piece))
        else:
            dividend = joined("mul", factors)
            divisor = dividend, piece.number()
            factors = [within_limits(functions.quotient(*divisor), first.start, piece.end)]
        previous = piece
    return phrase("product", joined("mul", factors), first, previous)


def _check_root(power: Piece, slash: Piece, divisor: Piece) -> None:
    """Whoever types ``x^1/2`` or ``n^-1/2`` hardly means a first power."""
    if power.type == "power" and slash.type == "TIMES" and slash.value == "/" and power.end == slash.start:
        base, _, exponent = power.parts
        if exponent.type in ("NUMBER", "signed") and abs(exponent.value.number) == 1:
            x, y = base.value, divisor.number()
            readings = x ** functions.quotient(exponent.value, y), f"({power.value})/{_wrapped(y)}"
            raise across(power, divisor).error("the exponent may or may not go on", *readings)


def _check_side_by_side(left: Piece, right: Piece, division: tuple[Expr, Expr] | None) -> None:
    if not AS_FORMAT_1.get():
        _check_application(left, right)
        _check_angle(left, right)
    x, y, place = left.number(), right.number(), across(left, right)
    if division:
        top, bottom = division
        reason = "a product after / may or may not be part of the divisor"
        raise place.error(reason, top / (bottom * y), f"({top / bottom})*{_wrapped(y)}")
    leading = _leading(right)
    if left.type == "NUMBER" and leading.type == "NUMBER":
        raise place.error("two numerals stand side by side", x * y, "one numeral without spaces")
    if right.type == "NUMBER" and left.type != "fraction":  # copying from a PDF flattens superscripts
        raise place.error("a numeral after a factor may be a lost exponent", x * y, x**y)
    if left.type == "NUMBER" and right.type == "fraction" and y.op == "num" and 0 < y.number < 1:
        raise place.error("this may be a mixed number or a product", x + y, f"{x}*({y})")
    if right.type == "brackets" and right.parts[0].type == "NUMBER" and right.start > left.end:
        raise right.error("this may be an equation's number; leave it out, or write * before it")
    if left.type == "NAME" and right.type == "brackets" and right.parts[0].type == "NUMBER":
        raise place.error(f"{x} is a number, but this looks like a function's value", x * y)
    if left.type == "power" and left.end == right.start:
        base, caret, exponent = left.parts
        of_constant = exponent.type in ("NUMBER", "NAME") and not base.value.variables
        loose = caret.value != "tex" and (of_constant or exponent.type == leading.type == "NAME")
        if loose or exponent.type == "signed":
            longer = functions.power(base.value, exponent.value * y)
            raise place.error("the exponent may or may not go on", longer, x * y)


def _enclosed(piece: Piece) -> Piece | None:
    """What a pair of visible brackets holds."""
    visible = False
    while piece.type in ("brackets", "braces", "label"):
        visible, piece = visible or piece.type == "brackets", piece.parts[0]
    return piece if visible else None


def _check_application(left: Piece, right: Piece) -> None:
    """A bracket that a product would not need, as in ``h(p)``, is likelier to hold an argument."""
    name = left.parts[0] if left.type == "power" and left.parts[2].value.op == "num" else left
    inner = _enclosed(_leading(right))
    if name.type != "NAME" or (inner is None and right.type != "list"):
        return
    if inner and inner.type not in ("NAME", "NUMBER") and (inner.type in _LOOSE or right.type == "power"):
        return
    reason = f"{name.value} is a number, but this looks like a function's value"
    product = [left.number() * right.number()] if inner else []
    raise across(left, right).error(f"{reason}; declare it as a function if it is one", *product)


def _check_angle(left: Piece, right: Piece) -> None:
    r"""``\sin(n + 1)x`` is as often the sine of the product."""
    if left.type != "call" or left.parts[0].value not in _OF_ANGLES:
        return
    head, argument = left.parts
    inner, follower = _enclosed(argument), _leading(right)
    if inner is None or inner.type not in ("sum", "fraction") or follower.type in ("call", "fenced"):
        return
    if right.value.op != "exp":
        whole = applied(head, [phrase("product", inner.number() * right.number(), inner, right)], right)
        reason = f"it is not clear where the argument of {head.value} ends"
        raise whole.error(reason, whole.value, left.value * right.value)


def _leading(piece: Piece) -> Piece:
    return piece.parts[0] if piece.type == "power" else piece


def _wrapped(expr: Expr) -> str:
    return f"({expr})" if expr.op in ("add", "sub", "neg") else str(expr)


def _without_brackets(head: Piece, rest: list[Piece]) -> Piece:
    r"""``\sin x``, ``\sin 2x`` and ``\log\log n``. The argument ends at an operator or the next function."""
    argument = rest.pop()
    coefficient = argument.type == "NUMBER" and head.value not in ("sqrt", "cbrt")
    if coefficient and rest and rest[-1].type == "NAME" and rest[-1].start == argument.end:
        argument = _fold([argument, rest.pop()])
    result = applied(head, [argument], argument)
    if not rest or _leading(rest[-1]).type == "call":
        return result
    x, following = argument.value, rest[-1]
    if following.type != "TIMES":
        longer, shorter = x * following.number(), result.value * following.value
    elif following.value == "/" and not _plainly_divides(head, x, following := rest[-2]):
        longer, shorter = x / following.number(), result.value / following.value
    else:
        return result
    whole = applied(head, [phrase("product", longer, argument, following)], following)
    raise whole.error(f"it is not clear where the argument of {head.value} ends", whole.value, shorter)


def _plainly_divides(head: Piece, argument: Expr, divisor: Piece) -> bool:
    r"""Nobody who writes ``\log n / n`` or ``\log n / \log 2`` means the logarithm of a quotient."""
    y = divisor.value
    own_power = y == argument or (y.op in ("pow", "sqrt") and y.args[0] == argument)
    return own_power or divisor.type == "call" or head.value == "sqrt"


def scripts(head: Piece) -> dict[str, Piece]:
    """What is written above and below a function, by the terminal that introduces it."""
    return {mark.type: script for mark, script in zip(head.parts[::2], head.parts[1::2], strict=True)}


def applied(head: Piece, arguments: Sequence[Piece], last: Piece) -> Piece:
    """A function, with its base, power and positive part if it has them, of its arguments."""
    name, place = head.value, across(head, last)
    args = [
        piece.formula() if name == "piecewise" and i == 0 else piece.number()
        for i, piece in enumerate(arguments)
    ]
    marks = scripts(head) if head.parts else {}
    if "UNDER" in marks:
        if name not in ("log", "ln") or len(args) != 1:
            raise place.error(f"{name} with a subscript {FUNCTION_FORM}")
        args.append(marks["UNDER"].number())
    value = functions.apply(name, args, place.start, place.end)
    if "PART" in marks:
        if not name.startswith(("log", "ln")):
            raise head.error("only a logarithm takes a raised or lowered +")
        value = Expr("max", value, num(0))
    if "POWER" in marks:
        exponent = marks["POWER"].number()
        if exponent == num(-1):
            inverse = [functions.apply("a" + name, args)] if name in _INVERTIBLE else []
            raise head.error("the power -1 of a function may be its inverse", *inverse, 1 / value)
        if marks["POWER"].type == "label":
            raise head.error("this may be a power, a derivative or an iterate", value**exponent)
        value = value**exponent
    return phrase("call", value, head, last, (head, last))


def _big_operator(head: Piece, body: list[Piece], divides: bool) -> Piece:
    """A sum or a product over an index. Its body runs to the next + or -."""
    marks, term = scripts(head), _fold(body)
    start = marks.get("UNDER")
    end = marks.get("POWER")
    if start is None or end is None or end.value.op == "oo" or start.value.op != "eq":
        raise head.error(NO_LIMITS)
    index, lower = start.value.args
    if index.op != "var":
        raise start.error("an index is a variable")
    if head.value == "prod" or divides:
        for piece in body[1:]:
            if piece.type == "series" or (piece.type != "TIMES" and index.name not in piece.value.variables):
                raise piece.error("it is not clear whether this factor is under the operator; add brackets")
    return phrase("series", series(head.value, term.number(), index, lower, end.number()), head, term)
