"""Products, powers, and functions of numbers and of matrices."""

from .....theory.notation import functions
from .....theory.notation.elaboration.linear import multiplied, transposed
from .....theory.notation.syntax.nodes import Node
from .....theory.terms.rationals import rational_value
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, call, joined
from ..resolution.nodes import Symbol
from ..shapes.looks import Shape, look_of
from .reader import LenientReader, rule
from .symbols import stem_of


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


@rule("of matrix")
def _of_matrix(reader: LenientReader, node: Node) -> Expr:
    x = reader.value(node.parts[0])
    spaces = reader.shapes.all_spaces | {
        part.spelling for each in node.walk() if each.text == "I" for part in each.parts
    }
    sized = {"trace": "identity", "det": "transpose", "eigmin": "transpose"}.get(node.text)
    if spaces - {reader.variables.dimension} and any(each.op == sized for each in x.nodes()):
        raise node.error("this depends on a size, and all matrices are taken to be of one")
    return x if x.op == "inner" and node.text == "trace" else call(node.text, x)
