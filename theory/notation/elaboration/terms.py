"""Numbers, variables, sums, brackets, marks, fractions, and the functions of numbers."""

import re
from collections.abc import Callable, Sequence

from ...terms.sorts import NUMBER, TRUTH, sequence
from ...terms.tree import COMPARISONS, FALSE, PI, TRUE, Expr, call, num, var
from .. import functions
from ..faults import FUNCTION_FORM
from ..names import subscript
from ..numerals import numeral
from ..series import BLANK
from ..syntax.layout import decimal_comma
from ..syntax.nodes import Node, across, scripted, spanning
from .applications import Known, arguments, enclosed, factors, refusal
from .binders import with_whole_bodies
from .built_in import REFUSED
from .indices import applied, split_indices, subscripted
from .linear import absolute, superscripted
from .products import operand
from .reader import RULES, Reader, at_outcome, rule
from .words import Undeclared, indices_in, is_bound

_CONSTANTS = {"e": functions.E, "pi": PI, "true": TRUE, "false": FALSE}
_INVERTIBLE = frozenset({"sin", "cos", "tan", "sinh", "cosh", "tanh", "sec", "csc"})
_TAKE_LISTS = frozenset({"max", "min", "binomial", "root", "pow", "mod", "piecewise"})
_BASE = ("sum", "signed", "product")


@rule("unknown", "unread", "prose", "dots", "array")
def _refuse(_: Reader, node: Node) -> Expr:
    raise refusal(node)


@rule("known")
def _known(_: Reader, node: Node) -> Expr:
    assert isinstance(node, Known)
    return node.term


@rule("number")
def _number(reader: Reader, node: Node) -> Expr:
    if not node.text.isdigit():
        mantissa, e, exponent = re.split("([eE])", node.text + "e")[:3]
        is_factor = e in reader.scope or (node.line.latex and mantissa.isdigit() and e == "e")
        if exponent[:1] in ("+", "-") and mantissa != "1" and is_factor:
            readings = f"{mantissa}*10^({exponent})", f"{mantissa}*{e} {exponent[0]} {exponent[1:]}"
            raise node.error(f"{e} may start an exponent or be a factor", *readings)
    return num(numeral(node.text))


@rule("constant")
def _constant(_: Reader, node: Node) -> Expr:
    if node.text not in _CONSTANTS:
        raise node.error("infinity is not a real number; it can only be the end of an interval")
    return _CONSTANTS[node.text]


@rule("variable")
def _variable(reader: Reader, node: Node) -> Expr:
    name, scope = node.text, reader.scope
    if isinstance(node, Undeclared):
        term = reader.undeclared(name, node, node.sort)
    elif reader.bound and is_bound(reader, name, bool(node.parts)):
        term = reader.bound[name].variable
    else:
        term = var(name, scope.sort(name))
        if reader.bound and name in scope.definitions:
            for each in scope.depends_on(name):
                if each in reader.bound and not reader.bound[each].numeric:
                    raise node.error(
                        f"{name} depends on the declared {each}, which is bound here; define {name}({each})"
                    )
    return (
        term if term.sort is NUMBER and not node.parts else at_outcome(subscripted(reader, term, node.parts))
    )


@rule("numbered")
def _numbered(reader: Reader, node: Node) -> Expr:
    """``x_i`` in a sum that will be written out, where x_1, x_2, ... are separate numbers."""
    stem, sort, indices = node.text.rstrip("'"), NUMBER, []
    for index in (each for script in node.parts for each in split_indices(script, both=True)):
        varies = indices_in(reader, index)
        stem += "_" + (BLANK if varies else subscript(index))
        if varies:
            sort, indices = sequence(sort), [*indices, reader.number(index)]
    term = var(stem + node.text[len(node.text.rstrip("'")) :], sort)
    for index in indices:
        term = call("apply", term, index)
    return term


@rule("signed")
def _signed(reader: Reader, node: Node) -> Expr:
    return _with_sign(reader, *node.parts)


def _with_sign(reader: Reader, sign: Node, node: Node) -> Expr:
    if sign.text == "+":
        return reader.value(node)
    if sign.text != "-":
        raise refusal(sign)
    term = operand(reader, node)
    return functions.negative(term if term.sort.shape else reader.expect(node, term, NUMBER))


@rule("sum")
def _sum(reader: Reader, node: Node) -> Expr:
    """A long sum stays flat, so that its length is not depth."""
    parts = node.parts if reader.scope.closed_form else with_whole_bodies(reader, node.parts)
    if len(parts) == 3 and parts[1].text == "-":
        terms = [reader.value(parts[0]), operand(reader, parts[2])]
        return Expr("sub", *reader.alike(parts[::2], terms))
    terms = [_with_sign(reader, sign, term) for sign, term in zip(parts[1::2], parts[2::2], strict=True)]
    first = reader.value(parts[0])
    return Expr("add", *reader.alike(parts[::2], [first, *terms])) if terms else first


@rule("group")
def _group(reader: Reader, node: Node) -> Expr:
    content = node.parts[0]
    if node.text in ("‖‖", "⟨⟩"):
        return RULES[node.text](reader, node)
    if node.text == "||":
        return absolute(reader, node)
    if node.text in ("⌊⌋", "⌈⌉"):
        return Expr("floor" if node.text == "⌊⌋" else "ceil", reader.number(content))
    if node.text.endswith("}") and content.kind == "given":
        return RULES["set"](reader, node)
    return reader.term(content)


@rule("marked")
def _marked(reader: Reader, node: Node) -> Expr:
    """A factor, whose names are resolved, under its last mark."""
    if node.kind == "accent":
        if node.text == "bar" and (event := reader.term(node.parts[0])).sort == TRUTH:
            return Expr("not", event)
        raise node.error("only a variable takes an accent or a font")
    *others, mark = node.marks
    base = scripted(node.base, others)
    if others and others[-1].kind == "^" and mark.kind != "^":
        return _after_power(reader, node, scripted(node.base, others[:-1]), others[-1], mark)
    if mark.kind == "^":
        return _power(reader, node, base, mark)
    if mark.kind == "_":
        return RULES["subscript"](reader, node)
    x = operand(reader, base, _BASE)
    if mark.kind == "'" and x.sort.is_function:
        if x.sort.parts != (NUMBER, NUMBER):
            raise node.error("a prime is the derivative of a function of one number", r"\nabla f")
        return call("gradient", x)
    if mark.kind not in ("part", "!"):
        raise mark.error(f"{mark.spelling!r} is not expected here")
    x = reader.expect(base, x, NUMBER)
    if mark.kind == "part":
        return Expr("max", x, num(0))
    if others and others[-1].kind == "!":
        raise node.error("a double factorial is not read; a factorial's factorial is (n!)!")
    _check_reach(reader, base, node, lambda z: Expr("factorial", z), True)
    return Expr("factorial", x)


def _after_power(reader: Reader, node: Node, base: Node, power: Node, mark: Node) -> Expr:
    """A mark after a superscript is the base's if that can take it, and else the exponent's."""
    exponent = power.parts[0]
    if mark.kind == "!":
        x, y = reader.number(base), reader.number(exponent)
        reason = "the factorial may be of the exponent or of the power"
        raise node.error(reason, f"{x}^({Expr('factorial', y)})", Expr("factorial", x**y))
    own = mark.kind == "part" and not reader.scope.as_format_1
    if own or (mark.kind == "_" and (base.base.text in ("‖‖", "||", "norm") or reader.term(base).sort.shape)):
        return reader.term(node.turned("scripted", "", (base.base, *base.marks, mark, power)))
    inner = exponent.parts[1] if exponent.kind == "signed" else exponent
    inner = scripted(inner.base, [*inner.marks, mark])
    exponent = spanning("signed", (exponent.parts[0], inner)) if exponent.kind == "signed" else inner
    return reader.term(
        scripted(base.base, [*base.marks, across(power, mark).turned("^", power.text, [exponent])])
    )


def _power(reader: Reader, node: Node, base: Node, mark: Node) -> Expr:
    exponent = mark.parts[0]
    if base.marks and base.marks[-1].kind == "^":
        x, y, z = (
            reader.number(scripted(base.base, base.marks[:-1])),
            reader.number(base.marks[-1].parts[0]),
            reader.number(exponent),
        )
        if base.marks[-1].text != "tex":
            return functions.power(x, functions.power(y, z))
        raise node.error("LaTeX has no double superscript", x ** (y**z), (x**y) ** z)
    x = operand(reader, base, _BASE)
    if (special := superscripted(reader, node, x, exponent)) is not None:
        return special
    bare = exponent.parts[1] if exponent.kind == "signed" else exponent
    if bare.base.kind == "word" and bare.end > bare.start + 1 and len(parts := factors(reader, bare)) > 1:
        first, whole = (
            reader.number(parts[0]) if bare is exponent else -reader.number(parts[0]),
            reader.number(exponent),
        )
        shorter = functions.power(x, first) * reader.term(spanning("factors", parts[1:]))
        raise node.error("the exponent may or may not go on", functions.power(x, whole), shorter)
    y = reader.number(exponent)
    if mark.text == "tex" and base.kind == "variable" and is_label(exponent, y):
        raise node.error("a superscript in brackets is often a label or a derivative", x**y)
    _check_reach(reader, base, node, lambda z: z**y, mark.text == "tex")
    return functions.power(x, y)


def is_label(script: Node, term: Expr) -> bool:
    """Whether a superscript is like the one in ``x^{(2)}``."""
    held = (
        script.parts[0].parts[0]
        if script.text == "{}" and script.parts[0].text in ("()", "[]", "\\{\\}")
        else None
    )
    return held is not None and (
        held.kind == "number"
        or (held.base.kind in ("word", "name", "accent") and (not term.args or term == functions.E))
    )


def _check_reach(
    reader: Reader, base: Node, place: Node, operation: Callable[[Expr], Expr], in_latex: bool
) -> None:
    r"""In LaTeX, the power in ``\log(1 + x)^2`` or ``\sin{x}^2`` belongs to the argument as often as not."""
    if base.kind != "call" or base.text not in functions.FUNCTION_NAMES or base.parts[1].kind != "group":
        return
    head, argument = base.parts
    inner = argument.parts[0]
    hidden = argument.text == "{}" and not (inner.kind == "group" and inner.text != "{}" and enclosed(inner))
    is_logarithm = argument.text != "{}" and base.text in ("log", "ln") and in_latex
    if inner.unbraced.kind != "list" and (hidden or is_logarithm):
        x = reader.term(inner)
        if hidden or (x.args and not (x.op == "apply" and inner.base.kind in ("word", "name"))):
            inside = reader.term(base.turned("call", base.text, (head, Known(argument, operation(x)))))
            raise place.error(
                f"this may act on {base.text} or on its argument", operation(reader.term(base)), inside
            )


@rule("fraction")
def _fraction(reader: Reader, node: Node) -> Expr:
    top, bottom = node.parts
    if (
        top.unbraced.text == "d"
        and re.fullmatch(r"(d|\\mathrm\{d\})\s*\S.*", bottom.unbraced.spelling)
        and bottom.unbraced.kind in ("word", "product")
    ) and ("d" not in reader.scope or reader.term(bottom).op == "mul"):
        raise node.error(f"a derivative is written f'(x); any other {FUNCTION_FORM}")
    if node.text == "binomial":
        return Expr("binomial", reader.number(top), reader.number(bottom))
    return functions.quotient(reader.value(top), reader.number(bottom))


@rule("root")
def _root(reader: Reader, node: Node) -> Expr:
    return functions.root(
        reader.number(node.parts[0]), reader.number(node.parts[1]) if node.parts[1:] else num(2)
    )


@rule("cases")
def _cases(reader: Reader, node: Node) -> Expr:
    return _by_cases(reader, node.parts[::2], node.parts[1::2])


def _by_cases(reader: Reader, values: Sequence[Node], conditions: Sequence[Node]) -> Expr:
    terms = reader.alike(values, [reader.value(value) for value in values])
    return functions.cases(
        [(term, reader.formula(test)) for term, test in zip(terms, conditions, strict=True)]
    )


@rule("call")
def _call(reader: Reader, node: Node) -> Expr:
    name, items = node.text, arguments(node)
    if special := RULES.get(f"call {name}"):
        return special(reader, node)
    if name in REFUSED:
        raise node.error(REFUSED[name])
    if name in ("max", "min") and items and (enclosed(items[-1]) or items[-1]).kind in ("chain", "given"):
        return RULES["call sup"](reader, node)
    if len(items) > 1 and name not in _TAKE_LISTS:
        for comma in (enclosed(node.parts[1]) or node.parts[1].unbraced).parts[1::2]:
            if doubtful := decimal_comma(comma):
                raise refusal(doubtful)
    if name in COMPARISONS and len(items) == 2 and not node.parts[0].marks:
        return Expr(name, *map(reader.number, items))
    if name == "piecewise" and (enclosed(items[0]) or items[0]).kind == "list":
        pairs = [(enclosed(item) or item).items for item in items]
        if any(len(pair) != 2 for pair in pairs):
            raise node.parts[1].error("each case is a pair, (value, condition)")
        return _by_cases(reader, [pair[0] for pair in pairs], [pair[1] for pair in pairs])
    if name == "piecewise" and len(items) == 3:
        args = [
            reader.formula(items[0]),
            *reader.alike(items[1:], [reader.value(item) for item in items[1:]]),
        ]
    elif name == "abs" and len(items) == 1 and not node.parts[0].marks:
        return absolute(reader, node.turned("group", "||", items))
    else:
        args = [reader.number(item) for item in items]
    return _with_scripts(reader, node, args)


def _with_scripts(reader: Reader, node: Node, args: list[Expr]) -> Expr:
    """A function, with its base, power and positive part if it has them, of its arguments."""
    name, head = node.text, node.parts[0]
    if not head.marks:
        return functions.apply(name, args)
    marks = {mark.kind: mark for mark in head.marks}
    if len(marks) < len(head.marks) or not marks.keys() <= {"^", "_", "part"}:
        raise head.error("a function has one superscript and one subscript at most")
    if "_" in marks:
        if name not in ("log", "ln") or len(args) != 1:
            raise node.error(f"{name} with a subscript {FUNCTION_FORM}")
        args.append(reader.number(marks["_"].parts[0]))
    value = functions.apply(name, args)
    if "part" in marks:
        if not name.startswith(("log", "ln")):
            raise head.error("only a logarithm takes a raised or lowered +")
        value = Expr("max", value, num(0))
    if "^" in marks:
        exponent = reader.number(script := marks["^"].parts[0])
        if exponent == num(-1):
            inverse = [functions.apply("a" + name, args)] if name in _INVERTIBLE else []
            raise head.error("the power -1 of a function may be its inverse", *inverse, 1 / value)
        if is_label(script, exponent):
            raise head.error("this may be a power, a derivative or an iterate", value**exponent)
        value = value**exponent
    return value


@rule("application")
def _application(reader: Reader, node: Node) -> Expr:
    head = node.parts[0]
    if head.kind == "gradient":
        return RULES["gradient at"](reader, node)
    if head.script("^"):
        raise head.error(
            "this may be a power, an iterate, a derivative or an inverse", "f(x)^2", "f(f(x))", "f''(x)"
        )
    term, items = reader.term(head), arguments(node)
    for item in items:
        term = applied(reader, term, item, reader.term(item))
    return at_outcome(term if items or not reader.argument else applied(reader, term, node, reader.argument))
