"""Big operators, integrals and quantifiers: what each binds, over what, and how far its body reaches."""

from collections.abc import Sequence
from typing import NamedTuple

from .....theory.notation.elaboration.applications import enclosed
from .....theory.notation.elaboration.bindings import clauses_of
from .....theory.notation.syntax.nodes import Node, across, product_of, spanning
from ..names import Written, flat_factors, symbols_in, written
from ..trees import text_of
from ..usage import Use
from .resolver import Form, Ranging, Resolver, Symbol, rule

_READ = frozenset({"sum", "prod", "max", "min", "sup", "inf", "bigcup", "bigcap"})
_ORDER = ("lt", "le", "gt", "ge")


class Binding(NamedTuple):
    variables: list[Node]
    conditions: list[Node]
    start: Node | None = None

    @property
    def stems(self) -> list[str]:
        return [each.stem for node in self.variables if (each := written(node))]


def stems_in(node: Node) -> set[str]:
    return {each.stem for _, each, _ in symbols_in(node)}


def _variable(node: Node) -> Written | None:
    found = written(node.unbraced)
    return found if found and found.is_plain else None


def binding_of(resolver: Resolver, script: Node, body: Node, *, has_limit: bool = False) -> Binding:
    r"""``x, y``; ``1 \le i < j \le n``; ``i, j \in [n]``; ``\|u\| \le 1``; ``x : f(x) \le 0``; ``i = 1``."""
    variables: dict[str, Node] = {}
    conditions, waiting, start = [], [], None
    clauses = clauses_of(script.unbraced.parts[0] if script.unbraced.text == "\\{\\}" else script)
    for k, (clause, standing) in enumerate(clauses):
        if standing != "condition" and (found := _variable(clause)):
            variables[found.stem], waiting = clause, [*waiting, clause]
            continue
        if clause.kind != "chain":
            if not variables or clause.kind == "dots" or written(clause):
                raise clause.error("it is not clear which variable this binds")
            conditions.append(clause)
            continue
        new = _subjects(resolver, clause, body, variables) if standing != "condition" else []
        variables |= {each.stem: node for node in new if (each := _variable(node))}
        left, sign, right = clause.parts[:3]
        if has_limit and sign.text == "eq" and new and start is None:
            start = right
        else:
            conditions += [
                clause.turned("chain", "", (each, *clause.parts[1:])) for each in waiting if left in new
            ]
            conditions.append(clause)
        following = clauses[k + 1][0] if k + 1 < len(clauses) else clause
        is_open = (
            new == [right]
            and len(clause.parts) == 3
            and following is not clause
            and following.kind == "chain"
        )
        waiting = new if is_open and _variable(following.parts[0]) else []
        conditions += [
            clause.turned("chain", "", (left, sign, following.parts[0])) for _ in waiting
        ]  # 1 <= i, j <= n
    if not variables:
        raise script.error("it is not clear which variable this binds")
    return Binding(list(variables.values()), conditions, start)


def _subjects(resolver: Resolver, clause: Node, body: Node, known: dict[str, Node]) -> list[Node]:
    sides, relation, inside = clause.parts[::2], clause.parts[1].text, stems_in(body)
    if len(sides) > 2:
        return [
            side
            for side in sides[1:-1]
            if (each := _variable(side)) and (len(sides) == 3 or each.stem not in resolver.bound)
        ]
    left, right = sides
    tupled = enclosed(left)
    if tupled and tupled.kind == "list":
        if not all(map(_variable, tupled.items)):
            raise left.error("it is not clear which variables this binds")
        return list(tupled.items)
    first, second = _variable(left), _variable(right)
    if first and first.stem not in known:
        if known and relation not in ("in", "eq") and first.stem not in inside:
            return []
        is_pair = (
            second
            and f"{first.stem}{second.stem}" in ("ij", "jk", "kl")
            and second.stem in inside - resolver.bound
        )
        is_pair = is_pair and relation in (*_ORDER, "ne")
        resolver.is_ambiguous = resolver.is_ambiguous or bool(is_pair)
        return [left, right] if is_pair else [left]
    if known or (written(left) and relation not in _ORDER):
        return []
    if left.base.text in ("‖‖", "||") and _variable(inner := left.base.parts[0]):
        return [inner]
    if (
        second
        and relation in _ORDER
        and second.stem in inside
        and stems_in(left).isdisjoint(inside - resolver.bound)
    ):
        return [right]
    return []


def _binding_under(resolver: Resolver, node: Node) -> Binding:
    r"""A bare ``\sum`` binds the first index of its body that nothing else does."""
    head, body = node.parts
    if script := head.script("_"):
        return binding_of(resolver, script, body, has_limit=head.script("^") is not None)
    indices = [index for _, each, _ in symbols_in(body) for index in (*each.lower, *each.upper)]
    free = [index for index in indices if (each := _variable(index)) and each.stem not in resolver.bound]
    if node.text not in ("sum", "prod") or len({index.text for index in free}) != 1:
        raise head.error("this operator names no index")
    return Binding(free[:1], [])


@rule("operator")
def _operator(resolver: Resolver, node: Node) -> Node:
    head, body = node.parts
    if node.text in ("lim", "arg"):
        return _unknown_operator(resolver, node)
    if node.text not in _READ or any(mark.kind not in ("_", "^") for mark in head.marks):
        raise head.error(
            "an integral ends with its differential" if node.text == "int" else "this mark is not read"
        )
    binding = _binding_under(resolver, node)
    factors = flat_factors(body)
    if node.text != "sum" and (cut := _end_of_body(resolver, node.text, binding, factors)):
        inner = across(head, factors[cut - 1]).turned(
            "operator", node.text, (head, product_of(factors[:cut]))
        )
        return resolver.resolve(spanning("product", (inner, *factors[cut:])))
    if node.text not in ("sum", "prod") and stems_in(body).isdisjoint(binding.stems):
        raise head.error("the body does not show how it depends on the variable")
    upper, start = head.script("^"), binding.start
    if not start and not upper:
        binding = _with_usual_limits(resolver, node.text, binding)
    if upper and not start:
        binding.conditions.append(_ordered(binding.variables[-1], upper))
    limits = [resolver.resolve(start), resolver.resolve(upper)] if start and upper else []
    return ranging(resolver, node, node.text, binding, body, limits)


def _unknown_operator(resolver: Resolver, node: Node) -> Node:
    """A limit or a minimiser is an unknown function of its body and its range, each as a function."""
    (head, body), name = node.parts, text_of(node.parts[0].base)
    if not head.marks and body.kind == "operator":  # \arg\min
        (head, body), name = body.parts, name + text_of(body.parts[0].base)
    if (script := head.script("_")) is None:
        raise head.error("this operator names no variable")
    binding = binding_of(resolver, script, body)
    if stems_in(body).isdisjoint(binding.stems):
        raise head.error("the body does not show how it depends on the variable")
    function = ranging(resolver, node, "function", Binding(binding.variables, []), body)
    functions: list[Node] = [function]
    for condition in binding.conditions:
        is_limit = condition.kind == "chain" and condition.parts[1].text == "to"
        where = resolver.lump(condition.parts[2]) if is_limit else None
        functions.append(
            where or ranging(resolver, node, "function", Binding(binding.variables, []), condition)
        )
    holes = ", ".join(f"#{k + 2}" for k in range(len(binding.conditions)))
    result = resolver.opaque(node, f"{name}_{{{holes}}} #1" if holes else f"{name} #1", functions)
    return node.turned(
        "like", "", [result, function.variables[0] if node.text == "arg" else function.parts[0]]
    )


def ranging(
    resolver: Resolver, place: Node, op: str, binding: Binding, body: Node, limits: Sequence[Node] = ()
) -> Ranging:
    with resolver.binding(binding.stems, body):
        variables = [resolver.symbol(node, each) for node in binding.variables if (each := written(node))]
        conditions = [resolver.resolve(condition) for condition in binding.conditions]
        return Ranging(place, op, variables, resolver.resolve(body), limits=limits, conditions=conditions)


def _with_usual_limits(resolver: Resolver, op: str, binding: Binding) -> Binding:
    r"""``\sum_i`` and ``\sum_{j \ne i}`` run as the region's other sums do, and ``\max_{s \le t}`` from 1."""
    conditions, heads = list(binding.conditions), resolver.usage.limits
    for variable, stem in zip(binding.variables, binding.stems, strict=True):
        ways = {way for condition in binding.conditions for way in _ways(condition, stem, binding.stems)}
        found = list((heads.get(stem) or heads.get("i" if stem in "jk" else "") or {}).values())
        starts, ends = (
            ({text_of(each.unbraced): each for each in side} for side in zip(*found, strict=True))
            if found
            else ({}, {})
        )
        shared = {way.lower() for way in ways if way.isupper()}
        ways = {way for way in ways if way.islower()}
        if (
            "in" in ways
            or not resolver.usage.is_integer(stem)
            or (op in ("forall", "exists") and ways != {"l"})
        ):
            continue
        if ways == {"l"} and len(starts) != 1:
            starts, resolver.is_ambiguous = {"1": variable.turned("number", "1")}, True
        if "g" not in ways | shared and len(starts) == 1 and (ways or len(ends) == 1):
            conditions.append(_ordered(*starts.values(), variable))
            resolver.guesses.append(f"${text_of(variable)}$ starts from ${min(starts)}$")
        if not ways and "l" not in shared and len(starts) == len(ends) == 1:
            conditions.append(_ordered(variable, *ends.values()))
            resolver.guesses.append(f"${text_of(variable)}$ runs up to ${min(ends)}$")
    return binding._replace(conditions=conditions)


def _ways(condition: Node, stem: str, siblings: Sequence[str]) -> set[str]:
    """Whether a condition bounds a variable from below (g) or above (l), or puts it in a set."""
    ways, parts = set(), condition.parts if condition.kind == "chain" else ()
    for left, sign, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        for side, other, way in (
            (left, right, sign.text[0]),
            (right, left, {"l": "g", "g": "l"}.get(sign.text[0], "")),
        ):
            is_sibling = len(parts) == 3 and other.text in siblings
            if side.text == stem and sign.text != "ne":
                ways.add("in" if sign.text not in _ORDER else way.upper() if is_sibling else way)
    return ways | ({"g", "l"} if len(parts) > 3 and any(part.text == stem for part in parts[2:-2]) else set())


def _ordered(small: Node, large: Node) -> Node:
    return small.turned("chain", "", (small, small.turned("relation", "le"), large))


def _end_of_body(resolver: Resolver, op: str, binding: Binding, factors: Sequence[Node]) -> int:
    r"""Where the factors that are free of the index begin, in ``\prod_i (1 - q_i) a_0`` or ``\max_i a_i \sum_j b_j``."""
    uses = [not stems_in(factor).isdisjoint(binding.stems) for factor in factors]
    if True not in uses:
        return 0
    cut = len(uses) - uses[::-1].index(True)
    while cut < len(factors) and enclosed(factors[cut].base) and written(factors[cut - 1]):
        cut += 1  # it may be an argument
    if cut == len(factors) or (
        op != "prod"
        and factors[cut].kind not in ("operator", "integral")
        and factors[cut].text not in ("·", "*")
    ):
        return 0
    resolver.is_ambiguous = resolver.is_ambiguous or op == "prod"
    return cut


def with_whole_bodies(resolver: Resolver, parts: Sequence[Node]) -> Sequence[Node]:
    r"""The terms of a sum and their signs, where ``\sup_x f(x) - g(x)`` is one term."""
    for i in range(0, len(parts) - 2, 2):
        path = [parts[i]]
        while path[-1].kind in ("signed", "product", "operator"):
            path.append(path[-1].parts[-1])
        for depth, node in enumerate(path):
            if node.kind == "operator" and (count := _further_terms(resolver, node, parts[i + 1 :])):
                whole = spanning("sum", (node.parts[1], *parts[i + 1 : i + 1 + 2 * count]))
                for outer in reversed(path[: depth + 1]):
                    whole = across(outer, whole).turned(outer.kind, outer.text, (*outer.parts[:-1], whole))
                return [*parts[:i], *with_whole_bodies(resolver, [whole, *parts[i + 1 + 2 * count :]])]
    return parts


def _further_terms(resolver: Resolver, operator: Node, following: Sequence[Node]) -> int:
    stems, later = _bound_by(operator), following[1::2]
    count = max((k + 1 for k, term in enumerate(later) if stems & _free_stems(term)), default=0)
    is_fenced = enclosed(operator.parts[1]) is not None
    if count and (is_fenced or stems & resolver.bound or count < len(later)):
        resolver.is_ambiguous = True
    first, second = (flat_factors(each) for each in (operator.parts[1], later[0]))
    if operator.text == "sum" and not count and following[0].text == "-" and not is_fenced:
        is_regret = len(first) == len(second) == 2 and first[0].spelling == second[0].spelling
        resolver.is_ambiguous = resolver.is_ambiguous or is_regret
        return int(is_regret)
    return count


def _bound_by(operator: Node) -> set[str]:
    """The stems that an operator plainly binds."""
    script = operator.parts[0].script("_")
    stems: set[str] = set()
    for clause, standing in clauses_of(script) if script else ():
        sides = clause.parts[::2] if clause.kind == "chain" else [clause]
        subjects = sides[1:-1] or sides[:1]
        if standing != "condition":
            stems |= {each.stem for side in subjects for _, each, _ in symbols_in(side) if each.is_plain}
    return stems


def _free_stems(node: Node) -> set[str]:
    if node.kind == "operator":
        return stems_in(node) - _bound_by(node)
    if node.kind == "integral":
        return stems_in(node) - stems_in(node.parts[2].parts[-1])
    if not any(each.kind in ("operator", "integral") for each in node.walk()):
        return stems_in(node)
    return set().union(*map(_free_stems, node.parts))


@rule("quantified")
def _quantified(resolver: Resolver, node: Node) -> Node:
    script, body = node.parts
    binding = _with_usual_limits(resolver, node.text, binding_of(resolver, script, body))
    return ranging(resolver, node, node.text, binding, body)


@rule("integral")
def _integral(resolver: Resolver, node: Node) -> Node:
    """Without an interval it is against an unknown measure, which its subscript and its differential name."""
    head, body, differential = node.parts
    named, lower, upper = differential.parts[-1], head.script("_"), head.script("^")
    symbol, usage = written(named), resolver.usage
    if symbol is None or symbol.rest:
        raise differential.error("a variable is needed here")
    inside = [each for _, each, _ in symbols_in(body)]
    is_measure = (
        len(differential.parts) == 1
        and symbol.stem not in {each.stem for each in inside}
        and (
            symbol.letter in ("mu", "nu", "P", "Q", "pi", "rho")
            or symbol.letter.isupper()
            or usage.has(Use.CALLED, (symbol.stem, False))
        )
    )
    if not symbol.is_plain and not is_measure:
        raise differential.error("the variable of this integral has an index")
    variable = Symbol(named, Form("point"), "x") if is_measure else resolver.symbol(named, symbol)
    ends = [lower, upper] if lower and upper else _interval(lower)
    limits, measure = [], None
    if ends and not is_measure and len(differential.parts) == 1:
        limits = [resolver.resolve(end) for end in ends]
    else:
        marks = [resolver.lump(each) for each in (lower, upper) if each]
        marks += [resolver.resolve(differential.parts[0])] * (is_measure or len(differential.parts) > 1)
        shown = "".join(
            f"{sign}{{#{k + 1}}}"
            for k, (sign, each) in enumerate(zip("_^", (lower, upper), strict=True))
            if each
        )
        measure = resolver.opaque(
            node, rf"\int{shown}" + f" d#{len(marks)}" * (is_measure or len(differential.parts) > 1), marks
        )
        resolver.is_ambiguous = resolver.is_ambiguous or not is_measure
    outer, resolver.implicit = resolver.implicit, (variable, variable.text in {each.stem for each in inside})
    try:
        with resolver.binding([variable.text], body):
            return Ranging(node, "int", [variable], resolver.resolve(body), limits=limits, measure=measure)
    finally:
        resolver.implicit = outer


def _interval(script: Node | None) -> Sequence[Node]:
    where = script.unbraced if script else None
    if where and where.kind == "group" and where.text[0] in "[(" and len(where.parts[0].items) == 2:
        return where.parts[0].items
    if where and (symbol := written(where)) and symbol.stem == "R_bb" and symbol.is_plain:
        infinity = where.turned("constant", "oo")
        return where.turned("signed", "", (where.turned("sign", "-"), infinity)), infinity
    return ()
