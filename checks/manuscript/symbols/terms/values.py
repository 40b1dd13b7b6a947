"""Products, powers, sizes and norms."""

from .....theory.notation import functions
from .....theory.notation.elaboration.linear import multiplied, transposed
from .....theory.notation.shapes import frobenius_norm, p_norm
from .....theory.notation.syntax.nodes import Node
from .....theory.terms.binders import fresh, over
from .....theory.terms.rationals import rational_value
from .....theory.terms.sorts import DIMENSION, NUMBER
from .....theory.terms.tree import Expr, call, joined, num
from ..evidence import Use
from ..names import as_name, letter_of
from ..resolution.nodes import Symbol
from ..shapes.looks import Shape, look_of
from ..trees import text_of
from .reader import LenientReader, rule
from .symbols import as_set, stem_of

EUCLIDEAN = "an unmarked norm is Euclidean"
OPERATOR_NORM = "an unmarked norm of a matrix is the operator norm"


@rule("like", "order of")
def _wrapped(reader: LenientReader, node: Node) -> Expr:
    return reader.term(node.parts[0])


@rule("multiplied")
def _multiplied(reader: LenientReader, node: Node) -> Expr:
    signs = [None, *(part if part.kind == "times" else None for part in node.parts)]
    pairs = [(sign, part) for sign, part in zip(signs, node.parts, strict=False) if part.kind != "times"]
    run = [(sign, part, reader.term(part)) for sign, part in pairs]
    _guess_commuting(reader, node)
    if all(term.sort is NUMBER for _, _, term in run):
        return joined("mul", [term for _, _, term in run])
    return multiplied(reader, run)


def _guess_commuting(reader: LenientReader, node: Node) -> None:
    """Two capitals that nothing shows to be numbers may be matrices."""
    pending, names = list(node.parts), set()
    while pending:
        part = pending.pop()
        pending += part.parts if part.kind in ("sum", "signed", "power", "multiplied") else ()
        if (
            isinstance(part, Symbol)
            and part.form in reader.shapes.unsettled
            and look_of(part) == Shape.MATRIX
        ):
            names.add(stem_of(part))
    if len(names) > 1:
        reader.guesses.append(" and ".join(f"${name}$" for name in sorted(names)) + " commute")


@rule("power")
def _power(reader: LenientReader, node: Node) -> Expr:
    base, exponent = reader.value(node.parts[0]), reader.number(node.parts[1])
    value = rational_value(exponent) if base.sort.shape else None
    if base.sort.name == "vector" or (value is not None and value.denominator > 1):
        reader.doubt()  # its laws are left out
        return reader.unknown("power", "{#1}^{#2}", [base, exponent], base.sort)
    _guess_commuting(reader, node)
    return functions.power(base, exponent)


@rule("transposed")
def _transposed(reader: LenientReader, node: Node) -> Expr:
    x = reader.value(node.parts[0])
    return x if x.op == "inner" else transposed(x)


@rule("elementary")
def _elementary(reader: LenientReader, node: Node) -> Expr:
    values = [reader.value(part) for part in node.parts]
    if len(values) == 1 and values[0].sort.shape:  # coordinate by coordinate, or of a matrix
        reader.doubt()
        return reader.unknown(node.text, rf"\operatorname{{{node.text}}}(#1)", values, values[0].sort)
    return functions.apply(node.text, values)


@rule("size")
def _size(reader: LenientReader, node: Node) -> Expr:
    """Single bars: the number of members of a set, a length, a modulus, or an absolute value."""
    content, usage = node.parts[0], reader.usage
    if isinstance(content, Symbol) and not content.form.arity and usage.is_set(*content.form.key):
        member = reader.variables.sort((content.form, "member"))
        where = as_set(reader, content, member)
        return over("integral", fresh("x", where.variables, member), call("counting", where), num(1))
    terms = content.parts if content.kind == "sum" else ()
    if any(
        isinstance(each, Symbol) and not each.form.arity and usage.is_set(*each.form.key) for each in terms
    ):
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
            is_declared = all(
                reader.usage.sorts(reader.variables.stems.get(name, ""))
                for name in by[0].variables
                if not reader.usage.is_integer(name)
            )
            reader.guesses += [] if is_declared else [f"${text_of(node.parts[1])}$ is a matrix"]
            return call("sqrt", call("inner", x, by[0] * x))
        case "vector", ("1" | "infty") if _has_coordinates(reader, node.parts[0]):
            stems = [
                each.form.stem
                for each in node.parts[0].walk()
                if isinstance(each, Symbol) and reader.shapes.known(each.form)
            ]
            size = reader.variables.dimension
            if size != DIMENSION and not any(map(reader.shapes.is_placed, stems)):
                reader.guesses.append(f"the vectors have ${size}$ coordinates")
            return p_norm(x, num(1) if which == "1" else None)
    mark = {"by": "_{#2}", "": "", "infty": r"_{\infty}"}.get(
        which, which if "_" in which else f"_{{{which}}}"
    )
    reader.doubt(x.sort == NUMBER)
    return abs(reader.unknown(f"norm{as_name(which)}", rf"\|#1\|{mark}", [x, *by], NUMBER))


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


@rule("of matrix")
def _of_matrix(reader: LenientReader, node: Node) -> Expr:
    x = reader.value(node.parts[0])
    spaces = reader.shapes.all_spaces() | {
        part.spelling for each in node.walk() if each.text == "I" for part in each.parts
    }
    sized = {"trace": "identity", "det": "transpose", "eigmin": "transpose"}.get(node.text)
    if spaces - {reader.variables.dimension} and any(each.op == sized for each in x.nodes()):
        raise node.error("this depends on a size, and all matrices are taken to be of one")
    return x if x.op == "inner" and node.text == "trace" else call(node.text, x)
