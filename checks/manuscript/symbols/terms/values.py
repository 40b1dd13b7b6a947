"""Symbols, products, powers, norms and relations."""

from .....theory.notation import functions
from .....theory.notation.elaboration.linear import multiplied, transposed
from .....theory.notation.elaboration.reader import RULES
from .....theory.notation.elaboration.sets import membership
from .....theory.notation.shapes import frobenius_norm, p_norm
from .....theory.notation.syntax.nodes import Node
from .....theory.terms.binders import fresh, indicator, over
from .....theory.terms.sorts import NUMBER, set_of
from .....theory.terms.tree import COMPARISONS, Expr, call, joined, num
from ..resolution.resolver import Form, Symbol
from ..shapes import slot_of
from .reader import LenientReader, rule

EUCLIDEAN = "an unmarked norm is Euclidean"
OPERATOR_NORM = "an unmarked norm of a matrix is the operator norm"


@rule("symbol")
def _symbol(reader: LenientReader, node: Node) -> Expr:
    assert isinstance(node, Symbol)
    if node.form.stem == "zero_bf":
        return num(0)
    is_lump = node.is_lump and node not in reader.shapes.settled
    return reader.symbol(
        node, reader.unknown_sort(node, node) if is_lump else reader.variables.sort(slot_of(node))
    )


@rule("derivative", "like", "entry", "order of")
def _wrapped(reader: LenientReader, node: Node) -> Expr:
    return reader.term(node.parts[0])


@rule("multiplied")
def _multiplied(reader: LenientReader, node: Node) -> Expr:
    signs = [None, *(part if part.kind == "times" else None for part in node.parts)]
    run = [
        (sign, part, reader.term(part))
        for sign, part in zip(signs, node.parts, strict=False)
        if part.kind != "times"
    ]
    if all(term.sort is NUMBER for _, _, term in run):
        return joined("mul", [term for _, _, term in run])
    return multiplied(reader, run)


@rule("power")
def _power(reader: LenientReader, node: Node) -> Expr:
    base, exponent = reader.value(node.parts[0]), reader.number(node.parts[1])
    if base.sort.name == "vector" or (
        base.sort.shape
        and exponent.op in ("num", "div")
        and exponent.number.denominator + (exponent.op == "div") > 1
    ):
        return reader.applied(Form("opaque_power", arity=2), "{#1}^{#2}", [base, exponent], base.sort)
    return functions.power(base, exponent)


@rule("transposed")
def _transposed(reader: LenientReader, node: Node) -> Expr:
    x = reader.value(node.parts[0])
    return x if x.sort == NUMBER and node.parts[0].kind == "multiplied" else transposed(x)


@rule("complement")
def _complement(reader: LenientReader, node: Node) -> Expr:
    return Expr("not", reader.formula(node.parts[0]))


@rule("elementary")
def _elementary(reader: LenientReader, node: Node) -> Expr:
    values = [reader.value(part) for part in node.parts]
    if len(values) == 1 and values[0].sort.shape:  # coordinate by coordinate, or of a matrix
        form = Form(f"opaque_{node.text}", arity=1)
        return reader.applied(form, rf"\operatorname{{{node.text}}}(#1)", values, values[0].sort)
    return functions.apply(node.text, values)


@rule("size")
def _size(reader: LenientReader, node: Node) -> Expr:
    """Single bars: the number of members of a set, a length, or an absolute value."""
    content = node.parts[0]
    is_set = isinstance(content, Symbol) and (
        (content.is_lump and content.latex.startswith("\\{"))
        or (reader.usage.is_set(content.text) and not content.form.arity)
    )
    if is_set:
        assert isinstance(content, Symbol)
        member = reader.variables.sort((content.form, "member"))
        where = reader.set_of(content, member)
        return over("integral", fresh("x", where.variables, member), call("counting", where), num(1))
    if content.kind == "sets":
        raise node.error("the size of a union or an intersection is not read")
    x = reader.value(content)
    if any(isinstance(each, Symbol) and reader.usage.is_complex(each.text) for each in content.walk()):
        return abs(reader.applied(Form("opaque_modulus", arity=1), "|#1|", [x], NUMBER))
    if x.sort.name == "vector":
        reader.guess("single bars around a vector are its Euclidean norm")
        return call("norm", x)
    return (
        Expr("abs", x)
        if x.sort == NUMBER
        else reader.applied(Form("opaque_bars", arity=1), "|#1|", [x], NUMBER)
    )


@rule("norm")
def _norm(reader: LenientReader, node: Node) -> Expr:
    which = node.text
    if which == "unknown":
        return abs(reader.number(node.parts[0]))
    x, by = reader.value(node.parts[0]), reader.value(node.parts[1]) if which == "by" else None
    if x.sort.shape and (which in ("", "2") or (which == "op" and x.sort.name == "matrix")):
        if not which:
            reader.guess(EUCLIDEAN if x.sort.name == "vector" else OPERATOR_NORM)
        return call("norm", x)
    if x.sort.name == "matrix" and which == "F":
        return frobenius_norm(x)
    if x.sort.name == "vector" and by and by.sort.name == "matrix":
        return call("sqrt", call("inner", x, by * x))
    if x.sort.name == "vector" and which in ("1", "infty"):
        return p_norm(x, num(1) if which == "1" else None)
    mark = {"by": "_{#2}", "": "", "infty": r"_{\infty}"}.get(which, f"_{{{which}}}")
    parts = [x, by] if by else [x]
    reader.is_ambiguous = reader.is_ambiguous or x.sort == NUMBER
    return abs(reader.applied(Form(f"opaque_norm{which}", arity=len(parts)), rf"\|#1\|{mark}", parts, NUMBER))


@rule("pairing")
def _pairing(reader: LenientReader, node: Node) -> Expr:
    x, y = reader.alike(node.parts, [reader.value(part) for part in node.parts])
    if x.sort == NUMBER:
        reader.is_ambiguous = True
        return reader.applied(Form("opaque_pairing", arity=2), r"\langle #1, #2\rangle", [x, y], NUMBER)
    return call("inner", x, y) if x.sort.name == "vector" else call("trace", call("transpose", x) * y)


@rule("of matrix")
def _of_matrix(reader: LenientReader, node: Node) -> Expr:
    x = reader.value(node.parts[0])
    is_scalar = x.sort == NUMBER and node.text == "trace" and any(each.op == "inner" for each in x.nodes())
    return x if is_scalar else call(node.text, x)


@rule("indicator")
def _indicator(reader: LenientReader, node: Node) -> Expr:
    return indicator(reader.formula(node.parts[0]))


@rule("event")
def _event(reader: LenientReader, node: Node) -> Expr:
    return reader.formula(node.parts[0])


@rule("comparison")
def _comparison(reader: LenientReader, node: Node) -> Expr:
    (left, sign, right), relation = node.parts, node.text
    if relation in ("in", "notin"):
        formula = membership(reader, left, reader.value(left), right)
        return formula if relation == "in" else Expr("not", formula)
    if relation in ("subset", "supset", "eq") and any(_is_event(reader, side) for side in (left, right)):
        first, second = (
            reader.formula(side) for side in ((right, left) if relation == "supset" else (left, right))
        )
        return (functions.equivalence if relation == "eq" else functions.implication)(first, second)
    if relation in ("subset", "supset") and isinstance(left, Symbol) and isinstance(right, Symbol):
        member = reader.variables.sort((left.form, "member"))
        small, large = (
            reader.expect(side, num(0), set_of(member))
            for side in ((right, left) if relation == "supset" else (left, right))
        )
        x = fresh("x", small.variables | large.variables, member)
        return over("forall", x, small, call("apply", large, x))
    if relation == "lt" and (right.kind, right.text) == ("constant", "oo"):
        return Expr("finite", reader.value(left))
    if relation in COMPARISONS:
        return Expr(relation, *reader.alike((left, right), [reader.value(left), reader.value(right)]))
    if relation in ("preceq", "succeq", "prec", "succ", "lesssim", "gtrsim", "asymp"):
        return RULES[f"relation {relation}"](reader, node)
    raise sign.error("this relation is not read")


def _is_event(reader: LenientReader, node: Node) -> bool:
    if isinstance(node, Symbol):
        return reader.usage.is_event(node.text) and not node.form.arity
    return (
        node.kind in ("comparison", "logic", "complement")
        or node.text in ("forall", "exists")
        or (
            (node.kind == "sets" or node.text in ("bigcup", "bigcap"))
            and any(
                _is_event(reader, part)
                for part in node.parts[:: 2 if node.kind == "sets" else len(node.parts)]
            )
        )
    )
