"""What each rule of the grammar builds. A function takes the pieces that its rule matched."""

from collections.abc import Callable
from typing import Any

from ..terms.tree import COMPARISONS, TRUE, Expr, joined, num
from . import functions, products
from .faults import FUNCTION_FORM
from .pieces import Piece, across
from .products import base_operand, operand, phrase
from .series import series
from .vocabulary import REFUSED

_LIST = Expr("list")  # the value of brackets that hold several items


def first(matched: list[Any]) -> Any:
    return matched[0]


def begin(matched: list[Any]) -> list[Any]:
    return matched


def extend(matched: list[Any]) -> list[Any]:
    matched[0] += matched[1:]
    return matched[0]


def product(matched: list[Any]) -> Piece:
    return products.product(matched[0])


def signed(matched: list[Piece]) -> Piece:
    return products.signed(*matched)


def total(terms: list[Piece]) -> Piece:
    """Terms with signs between them. A long sum stays flat, so that its length is not depth."""
    if len(terms) == 1:
        return terms[0]
    if len(terms) == 3 and terms[1].value == "-":
        return phrase("sum", Expr("sub", terms[0].number(), operand(terms[2])), terms[0], terms[2])
    args = [terms[0].number()]
    for sign, term in zip(terms[1::2], terms[2::2], strict=True):
        args.append(functions.negative(operand(term)) if sign.value == "-" else term.number())
    return phrase("sum", Expr("add", *args), terms[0], terms[-1])


def raised(matched: list[Piece]) -> Piece:
    base, caret, exponent = matched
    place = across(base, exponent)
    if exponent.type == "NAME" and exponent.value == TRUE:
        raise place.error(f"a transpose {FUNCTION_FORM}")
    x, y = base_operand(base), exponent.number()
    if exponent.type == "power" and caret.value == "tex":
        inner, outer = exponent.parts[0].value, exponent.parts[2].value
        raise place.error("LaTeX has no double superscript", x**y, (x**inner) ** outer)
    if exponent.type == "factorial":
        whole = Expr("factorial", x ** y.args[0])
        raise place.error("the factorial may be of the exponent or of the power", f"{x}^({y})", whole)
    if exponent.type == "label" and caret.value == "tex" and base.type == "NAME" and x.op == "var":
        raise place.error("a superscript in brackets is often a label or a derivative", x**y)
    _check_reach(base, place, lambda z: z**y, caret.value == "tex")
    return phrase("power", functions.power(x, y), base, exponent, matched)


def _check_reach(base: Piece, place: Piece, operation: Callable[[Expr], Expr], in_latex: bool) -> None:
    r"""In LaTeX, the power in ``\log(1 + x)^2`` or ``\sin{x}^2`` belongs to the argument as often as not."""
    if base.type != "call":
        return
    head, argument = base.parts
    if len(argument.parts) != 1:
        return
    inner = argument.parts[0]
    hidden = argument.type == "braces" and inner.type != "brackets"
    if hidden or (
        argument.type == "brackets" and inner.value.args and head.value in ("log", "ln") and in_latex
    ):
        inside = products.applied(head, [phrase("power", operation(inner.value), inner, inner)], argument)
        raise place.error(
            f"this may act on {head.value} or on its argument", operation(base.value), inside.value
        )


def factorial(matched: list[Piece]) -> Piece:
    base, bang = matched
    x, place = base_operand(base), across(base, bang)
    if base.type == "factorial":
        raise place.error("a double factorial is not read; a factorial's factorial is (n!)!")
    _check_reach(base, place, lambda z: Expr("factorial", z), True)
    return phrase("factorial", Expr("factorial", x), base, bang)


def positive_part(matched: list[Piece]) -> Piece:
    return phrase("fenced", Expr("max", base_operand(matched[0]), num(0)), matched[0], matched[1])


def function(matched: list[Piece]) -> Piece:
    return Piece("head", matched[0].value, matched[0].start, matched[0].end)


def scripted(matched: list[Piece]) -> Piece:
    head, mark, script = matched[0], matched[1], matched[-1]
    if mark.type in products.scripts(head):
        raise mark.error("a function has one superscript and one subscript at most")
    return Piece("head", head.value, head.start, script.end, (*head.parts, mark, script))


def called(matched: list[Piece]) -> Piece:
    head, group = matched
    arguments = _items(group)
    if head.value in ("sum", "prod"):
        return _series_call(head, group, arguments)
    if head.value in COMPARISONS and len(arguments) == 2 and not head.parts:
        return phrase("statement", Expr(head.value, *[item.number() for item in arguments]), head, group)
    if head.value == "piecewise" and arguments[0].value is _LIST:
        pairs = [_items(argument) for argument in arguments]
        if any(len(pair) != 2 for pair in pairs):
            raise group.error("each case is a pair, (value, condition)")
        return phrase(
            "call", functions.cases([(v.number(), c.formula()) for v, c in pairs]), head, group, matched
        )
    return products.applied(head, arguments, group)


def _items(group: Piece) -> list[Piece]:
    if group.value is not _LIST:
        return [group]
    if group.fences[0] != group.fences[1]:
        raise group.error("these brackets do not match")
    return list(group.parts)


def _series_call(head: Piece, group: Piece, arguments: list[Piece]) -> Piece:
    body, *limits = arguments
    if len(limits) == 1:
        limits = _items(limits[0])
    if len(limits) != 3 or limits[0].value.op != "var":
        raise across(head, group).error("a sum or product names its index and limits", "sum(k^2, k, 1, 5)")
    value = series(head.value, body.number(), *[limit.number() for limit in limits])
    return phrase("series", value, head, group)


def bracketed(matched: list[Any]) -> Piece:
    return listed([matched[0], [total(matched[1])], matched[2]])


def listed(matched: list[Any]) -> Piece:
    opening, items, closing = matched[0], matched[1][::2], matched[2]
    fences, inner = (opening.value, closing.value), items[0]
    if opening.value != closing.value and not (len(items) == 2 and set(fences) == {"(", "["}):
        raise across(opening, closing).error("these brackets do not match")
    if len(items) > 1:
        group = Piece("list", _LIST, opening.start, closing.end, items)
        group.fences = fences
        return group
    if inner.value is _LIST:
        return inner
    shape = "braces" if opening.value == "{" else "brackets"
    if shape == "braces" and inner.type == "brackets" and inner.parts[0].type in ("NAME", "NUMBER"):
        shape = "label"
    return Piece(shape, inner.value, opening.start, closing.end, items)


def fenced(matched: list[Any]) -> Piece:
    left, terms, right = matched
    if left.value != right.value:
        raise across(left, right).error("these brackets do not match")
    return phrase("fenced", Expr(left.value, total(terms).number()), left, right)


def _stack(op: str, top: Piece, bottom: Piece) -> Expr:
    x, y = top.number(), bottom.number()
    return functions.quotient(x, y) if op == "div" else Expr(op, x, y)


def stacked(matched: list[Piece]) -> Piece:
    command, top, bottom = matched
    if top.value.name == "d" and bottom.value.op == "mul" and bottom.value.args[0] == top.value:
        raise across(command, bottom).error(REFUSED["∂"])
    return phrase("fraction", _stack(command.value, top, bottom), command, bottom)


def infix_stacked(matched: list[Any]) -> Piece:
    opening, top, command, bottom, closing = matched
    if opening.value != "{" or closing.value != "{":
        raise command.error("this command takes all that its braces hold, and there are none", "{a \\over b}")
    return phrase("fraction", _stack(command.value, total(top), total(bottom)), opening, closing)


def radical(matched: list[Any]) -> Piece:
    degree = num(2)
    if len(matched) > 2:
        degree = bracketed(matched[1:4]).number()
    return phrase("fenced", functions.root(matched[-1].number(), degree), matched[0], matched[-1])


def by_cases(matched: list[Any]) -> Piece:
    opening, rows, closing = matched
    pairs = zip(rows[::4], rows[2::4], strict=True)
    branches = [(total(value).number(), condition.formula()) for value, condition in pairs]
    return phrase("fenced", functions.cases(branches), opening, closing)


def chain(matched: list[Any]) -> Piece:
    sides = [total(terms) for terms in matched[0][::2]]
    if len(sides) == 1:
        return sides[0]
    links = [
        Expr(relation.value, left.number(), right.number())
        for left, relation, right in zip(sides, matched[0][1::2], sides[1:], strict=False)
    ]
    return phrase("chain", joined("and", links), sides[0], sides[-1])


def membership(matched: list[Any]) -> Piece:
    element, group = total(matched[0]), matched[2]
    x = element.number()
    if group.value is not _LIST or (group.fences[0] in "([" and len(group.parts) != 2):
        raise group.error("an interval or a list of values is needed here", "[a, b]", "{a, b}")
    opening, closing = group.fences
    if opening not in "([":
        value = Expr("or", *[Expr("eq", x, item.number()) for item in group.parts])
        return phrase("statement", value, element, group)
    lo, hi = group.parts
    ends = [] if lo.type == "-oo" else [Expr("lt" if opening == "(" else "le", lo.number(), x)]
    if hi.value.op != "oo" or hi.type == "-oo":
        ends.append(Expr("lt" if closing == "(" else "le", x, hi.number()))
    return phrase("statement", joined("and", ends or [Expr("eq", x, x)]), element, group)


def denial(matched: list[Piece]) -> Piece:
    return phrase("statement", Expr("not", matched[1].formula()), matched[0], matched[1])


def _check_lattice(before: Piece, connective: Piece, after: Piece) -> None:
    """``0 <= a ∧ b <= a`` is as likely one chain about a minimum as two statements."""
    if connective.value not in ("min", "max") or not before.type == after.type == "chain":
        return
    left = before.value.args[-1] if before.value.op == "and" else before.value
    right = after.value.args[0] if after.value.op == "and" else after.value
    x, y = left.args[1], right.args[0]
    one_way = {left.op[0], right.op[0]} - {"e"} in ({"l"}, {"g"})
    if one_way and ((x.variables and y.variables) or not (left.variables and right.variables)):
        reason = "this may join two statements or two numbers"
        raise connective.error(reason, connective.type.lower(), Expr(connective.value, x, y))


def statement(matched: list[Any]) -> Piece:
    """Clauses and connectives: "and" binds before "or", and an implication last."""
    pieces: list[Piece] = matched[0]
    if len(pieces) == 1:
        return pieces[0]
    if pieces[1].type != "IMPLIES" and not (pieces[0].value.is_formula and pieces[2].value.is_formula):
        raise pieces[1].error("this joins two statements; for two numbers write max(a, b) or min(a, b)")
    sides: list[list[list[Expr]]] = [[[pieces[0].formula()]]]
    arrows: list[Piece] = []
    for before, connective, clause in zip(pieces[::2], pieces[1::2], pieces[2::2], strict=False):
        _check_lattice(before, connective, clause)
        if connective.type == "IMPLIES":
            arrows.append(connective)
            sides.append([[]])
        elif connective.type == "OR":
            sides[-1].append([])
        sides[-1][-1].append(clause.formula())
    if len(arrows) > 1:
        raise arrows[1].error("a row of implications can be read in two ways; add brackets")
    value, *others = (joined("or", [joined("and", c) for c in side]) for side in sides)
    if arrows:
        build = functions.implication if arrows[0].value == "implies" else functions.equivalence
        value = build(value, others[0])
    return phrase("statement", value, pieces[0], pieces[-1])
