"""Sizes, norms and inner products."""

from .....theory.notation.shapes import frobenius_norm, p_norm
from .....theory.notation.syntax.nodes import Node
from .....theory.terms.binders import fresh, over
from .....theory.terms.sorts import DIMENSION, NUMBER
from .....theory.terms.tree import Expr, call, num
from ..evidence import Use
from ..resolution.nodes import Symbol
from ..spelling import as_name, letter_of
from ..trees import text_of
from .reader import LenientReader, rule
from .symbols import as_set

EUCLIDEAN = "an unmarked norm is Euclidean"
_MARKS = {"by": "_{#2}", "infty": r"_{\infty}", **{which: f"_{{{which}}}" for which in ("1", "2", "F", "op")}}
OPERATOR_NORM = "an unmarked norm of a matrix is the operator norm"


@rule("size")
def _size(reader: LenientReader, node: Node) -> Expr:
    """Single bars: the number of members of a set, a length, a modulus, or an absolute value."""
    content, usage = node.parts[0], reader.usage
    if isinstance(content, Symbol) and not content.form.arity and usage.is_set(*content.form.key):
        operand, member = usage.tally(content.form.key, Use.OPERAND, Use.SET)
        reader.doubt(operand and not member)  # then it may be a number after all
        member = reader.variables.sort((content.form, "member"))
        where = as_set(reader, content, member)
        return over("integral", fresh("x", where.variables, member), call("counting", where), num(1))
    terms = content.parts if content.kind == "sum" else ()
    sets = [
        each
        for each in terms
        if isinstance(each, Symbol) and not each.form.arity and usage.is_set(*each.form.key)
    ]
    if len({letter_of(each.text) for each in sets}) > 1:
        raise node.error("the size of a sum or a difference of sets is not read")
    x = reader.value(content)
    if any(isinstance(each, Symbol) and usage.is_complex(each.form.stem) for each in content.walk()):
        return abs(reader.unknown("modulus", "|#1|", [x], NUMBER))
    if x.sort.name == "vector":
        reader.guesses.append("single bars around a vector are its Euclidean norm")
        return call("norm", x)
    return abs(x) if x.sort == NUMBER else reader.unknown("bars", "|#1|", [x], NUMBER)


@rule("norm")
def _norm(reader: LenientReader, node: Node) -> Expr:
    which, (x, *by) = node.text, map(reader.value, node.parts)
    match x.sort.name, which:
        case (("vector" | "matrix"), "") if not reader.usage.has_other_norm:
            reader.guesses.append(EUCLIDEAN if x.sort.name == "vector" else OPERATOR_NORM)
            return call("norm", x)
        case ("vector" | "matrix", "2") | ("matrix", "op"):
            return call("norm", x)
        case "matrix", "F":
            return frobenius_norm(x)
        case "vector", "by" if by[0].sort.name == "matrix":
            if not any(map(reader.usage.sorts, _stems(reader, node.parts[1]))):
                reader.guesses.append(f"${text_of(node.parts[1])}$ is a matrix")
            return call("sqrt", call("inner", x, by[0] * x))
        case "vector", ("1" | "infty") if _has_coordinates(reader, node.parts[0]):
            size = reader.variables.dimension
            if size != DIMENSION and not any(map(reader.shapes.is_placed, _stems(reader, node.parts[0]))):
                reader.guesses.append(f"the vectors have ${size}$ coordinates")
            return p_norm(x, num(1) if which == "1" else None)
    mark = _MARKS.get(which, which)
    reader.doubt(x.sort == NUMBER)
    return abs(reader.unknown(f"norm{as_name(which)}", rf"\|#1\|{mark}", [x, *by], NUMBER))


def _stems(reader: LenientReader, node: Node) -> list[str]:
    """Those of the vectors and matrices in a node."""
    return [
        each.form.stem for each in node.walk() if isinstance(each, Symbol) and reader.shapes.known(each.form)
    ]


def _has_coordinates(reader: LenientReader, content: Node) -> bool:
    """The p-norms of a function or of a random number are ordered the other way."""
    usage = reader.usage
    for each in content.walk():
        if isinstance(each, Symbol) and not each.form.arity and reader.shapes.known(each.form):
            stem, sorts = each.form.stem, usage.sorts(each.form.stem)
            is_function = usage.has(Use.CALLED, *each.form.key) or usage.is_declared_function(stem)
            if not (sorts and sorts[-1].shape) and (is_function or sorts or letter_of(stem) in "fXYZ"):
                return False
    return True


@rule("pairing")
def _pairing(reader: LenientReader, node: Node) -> Expr:
    x, y = reader.alike(node.parts, [reader.value(part) for part in node.parts])
    if x.sort == NUMBER:
        reader.doubt()
        return reader.unknown("pairing", r"\langle #1, #2\rangle", [x, y], NUMBER)
    return call("inner", x, y) if x.sort.name == "vector" else call("trace", call("transpose", x) * y)
