r"""A sum with an ellipsis, such as ``a_1 + \dots + a_n``, where its neighbours show the general term."""

from collections.abc import Iterator

from .....theory.notation.syntax.nodes import Node
from .....theory.terms.binders import fresh, summation
from .....theory.terms.tree import Expr, joined, num
from .reader import LenientReader, rule


@rule("run")
def _run(reader: LenientReader, node: Node) -> Expr:
    nodes = node.parts[::2]
    terms = reader.alike(nodes, [reader.value(each) for each in nodes])
    gap = next(k for k, each in enumerate(nodes) if reader.resolver.origins[each].kind == "dots")
    before, after = terms[:gap], terms[gap + 1 :]
    if before and len(after) == 1 and (whole := _summed(reader, before, after[0])):
        return whole
    reader.doubt()
    return joined("add", terms)


def _summed(reader: LenientReader, before: list[Expr], last: Expr) -> Expr | None:
    """The terms before the dots must count up by one, and a single term must do so in a subscript."""
    places = list(_differences(before[-1], last, is_index=False))
    if len({place[:2] for place in places}) != 1 or last.loose:
        return None
    start, end, _ = places[0]
    if start.op != "num" or start.number.denominator != 1 or end.op not in ("var", "sub", "add"):
        return None
    if any(node.op == "mul" for node in end.nodes()):  # the steps may be longer, as in a_1, ..., a_{2n - 1}
        return None
    index = fresh("k", last.variables | before[-1].variables)
    general = _generalised(before[-1], last, index)
    counted = [general.replace({index: num(start.number - k)}) for k in reversed(range(len(before)))]
    if counted != before or not (len(before) > 1 or any(is_index for *_, is_index in places)):
        return None
    return summation(index, num(start.number - len(before) + 1), reader.whole(end), general)


def _differ_here(first: Expr, last: Expr) -> bool:
    return first.op != last.op or len(first.args) != len(last.args) or not first.args or first.op == "lambda"


def _differences(first: Expr, last: Expr, *, is_index: bool) -> Iterator[tuple[Expr, Expr, bool]]:
    if first != last and _differ_here(first, last):
        yield first, last, is_index
    elif first != last:
        is_term = first.op == "basis" or (first.op == "apply" and first.args[0].sort.name == "sequence")
        for pair in zip(first.args, last.args, strict=True):
            yield from _differences(*pair, is_index=is_term)


def _generalised(first: Expr, last: Expr, index: Expr) -> Expr:
    if first == last or _differ_here(first, last):
        return first if first == last else index
    return first.with_args([_generalised(*pair, index) for pair in zip(first.args, last.args, strict=True)])
