"""Big operators and quantifiers, and how far the body of each reaches."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

from .....theory.notation.elaboration.applications import enclosed
from .....theory.notation.syntax.nodes import Node, across, product_of, spanning
from ..names import flat_factors, stems_in, symbols_in
from ..spelling import written
from ..trees import text_of
from .bindings import Binding, at_most, binding_of, bound_by, ranging, with_usual_limits
from .integrals import integral
from .nodes import Like, holes
from .resolver import Resolver, rule

_HIDDEN = "the body does not show how it depends on the variable"


@rule("quantified")
def _quantified(resolver: Resolver, node: Node) -> Node:
    script, body = node.parts
    binding = with_usual_limits(resolver, node.text, binding_of(resolver, script, body))
    return ranging(resolver, node, node.text, binding, body)


@rule("operator")
def _operator(resolver: Resolver, node: Node) -> Node:
    (head, body), op = node.parts, node.text
    if op in ("lim", "arg", "big"):
        return _unknown_operator(resolver, node)
    if op == "int":
        return integral(resolver, node, head, body, None)
    if any(mark.kind not in ("_", "^") for mark in head.marks):
        raise head.error("this mark is not read")
    binding, factors, upper = _binding_under(resolver, node), flat_factors(body), head.script("^")
    if op != "sum" and (cut := _end_of_body(resolver, op, binding, factors)):
        inner = across(head, factors[cut - 1]).turned("operator", op, (head, product_of(factors[:cut])))
        return resolver.resolve(spanning("product", (inner, *factors[cut:])))
    unused = {*binding.names} - stems_in(body)
    is_in_label = any(each.kind == "word" and each.text in unused for each in body.walk())
    if (op not in ("sum", "prod") and len(unused) == len(binding.names)) or (is_in_label and len(unused) > 1):
        raise head.error(_HIDDEN)
    if binding.start and upper:
        return ranging(resolver, node, op, binding, body, resolver.all((binding.start, upper)))
    binding.conditions.extend([at_most(binding.variables[-1], upper)] if upper else [])
    return ranging(resolver, node, op, with_usual_limits(resolver, op, binding), body)


def _binding_under(resolver: Resolver, node: Node) -> Binding:
    r"""A bare ``\sum`` binds the one index of its body that nothing else does."""
    head, body = node.parts
    if script := head.script("_"):
        return binding_of(resolver, script, body, has_limit=head.script("^") is not None)
    indices = [index for _, each, _ in symbols_in(body) for index in each.indices]
    free = [index for index in indices if (each := written(index)) and each.is_plain]
    free = [index for index in free if index.text not in resolver.bound]
    if node.text not in ("sum", "prod") or len({index.text for index in free}) != 1:
        raise head.error("this operator names no index")
    return Binding(free[:1], [])


def _unknown_operator(resolver: Resolver, node: Node) -> Node:
    """A limit, a minimiser or a direct sum is an unknown operation on the functions that it binds."""
    (head, body), name = node.parts, text_of(node.parts[0].base)
    if not head.marks and body.kind == "operator":  # \arg\min
        (head, body), name = body.parts, name + text_of(body.parts[0].base)
    if (script := head.script("_")) is None:
        raise head.error("this operator names no variable")
    binding = binding_of(resolver, script, body)
    if stems_in(body).isdisjoint(binding.names):
        raise head.error(_HIDDEN)
    free = Binding(binding.variables, [])
    function = ranging(resolver, node, "function", free, body)
    ranges = [
        resolver.lump(condition.parts[2])
        if condition.kind == "chain" and condition.parts[1].text == "to"
        else ranging(resolver, node, "function", free, condition)
        for condition in binding.conditions
    ]
    ranges += resolver.all([upper] if (upper := head.script("^")) else [])
    latex = f"{name}_{{{holes(len(ranges), 2)}}} #1" if ranges else f"{name} #1"
    model = function.variables[0] if node.text == "arg" else function.parts[0]
    return Like(resolver.opaque(node, latex, [function, *ranges]), model)


def _end_of_body(resolver: Resolver, op: str, binding: Binding, factors: Sequence[Node]) -> int:
    r"""Where the factors free of the index begin, in ``\prod_i q_i a_0`` or ``\max_i a_i \sum_j b_j``."""
    uses = [not _free_names(factor).isdisjoint(binding.names) for factor in factors]
    cut = len(uses) - uses[::-1].index(True) if True in uses else len(uses)
    while cut < len(factors) and enclosed(factors[cut].base) and written(factors[cut - 1]):
        cut += 1  # it may be an argument
    if cut == len(factors):
        return 0
    resolver.doubt(op == "prod")
    is_apart = factors[cut].kind in ("operator", "integral") or factors[cut].text in ("·", "*")
    return cut if op == "prod" or is_apart else 0


def with_whole_bodies(resolver: Resolver, parts: Sequence[Node]) -> Sequence[Node]:
    r"""The terms of a sum and their signs, where ``\sup_x f(x) - g(x)`` is one term."""
    parts, i = list(parts), 0
    while i < len(parts) - 2:
        path = _last_parts(parts[i])
        for depth, node in enumerate(path):
            if (
                node.kind == "operator"
                and node.parts[0].marks
                and (count := _further_terms(resolver, node, parts[i + 1 :]))
            ):
                whole = spanning("sum", (node.parts[1], *parts[i + 1 : i + 1 + 2 * count]))
                for outer in reversed(path[: depth + 1]):
                    whole = across(outer, whole).turned(outer.kind, outer.text, (*outer.parts[:-1], whole))
                parts[i : i + 1 + 2 * count] = [whole]
                break
        else:
            i += 2
    return parts


def _last_parts(term: Node) -> list[Node]:
    """A term, its last factor, that factor's body, and so on."""
    path = [term]
    while path[-1].kind in ("signed", "product", "operator"):
        path.append(path[-1].parts[-1])
    return path


def _binds_again(term: Node, names: set[str]) -> bool:
    return any(names & bound_by(each) for each in _last_parts(term) if each.kind == "operator")


def _uses(term: Node, names: set[str], body: Node) -> bool:
    """Where the body has a bound w as it is, a ``w_t`` is another symbol."""
    plain, own = ({each.name for _, each, _ in symbols_in(node)} for node in (term, body))
    return any(name in plain or name not in own for name in names & _free_names(term))


def _further_terms(resolver: Resolver, operator: Node, following: Sequence[Node]) -> int:
    r"""How many later terms use the index. In ``\sum_t f(x_t) - f(u)`` one more is meant that does not."""
    body, names = operator.parts[1], bound_by(operator)
    later = list(takewhile(lambda term: not _binds_again(term, names), following[1::2]))
    count = max((k + 1 for k, term in enumerate(later) if _uses(term, names, body)), default=0)
    is_fenced = enclosed(body) is not None
    if count:
        resolver.doubt(is_fenced or names & resolver.bound or count < len(later))
        return count
    first, second = flat_factors(body), flat_factors(following[1])
    is_alike = len(first) == len(second) == 2 and first[0].spelling == second[0].spelling
    is_regret = is_alike and operator.text == "sum" and following[0].text == "-" and bool(enclosed(first[1]))
    resolver.doubt(is_regret)
    return int(is_regret)


@lru_cache(maxsize=1 << 12)
def _free_names(node: Node) -> set[str]:
    if node.kind == "operator":
        return {*_free_names(node.parts[0]), *_free_names(node.parts[1])} - bound_by(node)
    if node.kind == "integral":
        return stems_in(node) - stems_in(node.parts[2].parts[-1])
    if not any(each.kind in ("operator", "integral") for each in node.walk()):
        return stems_in(node)
    return {name for part in node.parts for name in _free_names(part)}
