"""Which variables the text under a big operator binds, and within what range."""

from collections.abc import Sequence
from typing import NamedTuple

from .....theory.notation.elaboration.applications import enclosed
from .....theory.notation.elaboration.bindings import clauses_of
from .....theory.notation.syntax.nodes import Node
from ..names import stems_in, symbols_in
from ..spelling import Written, written
from ..trees import text_of
from .nodes import Ranging
from .resolver import Resolver

_ORDER = ("lt", "le", "gt", "ge")
_POINTS = frozenset([*"uvwxyz", "theta"])
_UNCLEAR = "it is not clear which variable this binds"


class Binding(NamedTuple):
    variables: list[Node]
    conditions: list[Node]
    start: Node | None = None
    """The 1 of ``i = 1``, for an operator that has an upper limit."""

    @property
    def names(self) -> list[str]:
        return [found.name for node in self.variables if (found := variable_of(node))]


def variable_of(node: Node) -> Written | None:
    """The symbol that a node is, if that can be bound."""
    found = written(node.unbraced)
    return found if found and not found.rest else None


def ranging(
    resolver: Resolver, place: Node, op: str, binding: Binding, body: Node, limits: Sequence[Node] = ()
) -> Ranging:
    symbols = [found for node in binding.variables if (found := variable_of(node))]
    for found in symbols:
        check_alone(place, found, body)
    with resolver.binding(binding.names, body):
        variables = [resolver.symbol(place, found) for found in symbols]
        conditions = resolver.all(binding.conditions)
        return Ranging(place, op, variables, resolver.resolve(body), limits=limits, conditions=conditions)


def check_alone(place: Node, bound: Written, body: Node) -> None:
    """Where ``x_1`` is bound, an ``x_j`` under a sum over j may or may not be it."""
    operators = [each for each in body.walk() if each.kind == "operator"] if bound.indices else []
    running = {name for operator in operators for name in bound_by(operator)}
    for _, each, _ in symbols_in(body) if running else ():
        if each.stem == bound.stem and any(stems_in(index) & running for index in each.indices):
            raise place.error("this binds one term of a sequence, and others stand under it")


def binding_of(resolver: Resolver, script: Node, body: Node, *, has_limit: bool = False) -> Binding:
    r"""``x, y``; ``1 \le i < j \le n``; ``i, j \in [n]``; ``\|u\| \le 1``; ``x : f(x) \le 0``; ``i = 1``."""
    variables: list[Node] = []
    conditions: list[Node] = []
    waiting: list[Node] = []  # the names before a comma, which share the next clause's condition
    start, clauses = (
        None,
        clauses_of(script.unbraced.parts[0] if script.unbraced.text == "\\{\\}" else script),
    )
    for (clause, standing), (following, _) in zip(clauses, [*clauses[1:], (script, "")], strict=True):
        if standing != "condition" and variable_of(clause):
            variables, waiting = [*variables, clause], [*waiting, clause]
            continue
        if clause.kind != "chain":
            if not variables or clause.kind == "dots" or written(clause):
                raise clause.error(_UNCLEAR)
            conditions.append(clause)
            continue
        known = Binding(variables, []).names
        new = _subjects(resolver, clause, body, known) if standing != "condition" else []
        left, sign, right = clause.parts[:3]
        if has_limit and sign.text == "eq" and new and start is None:
            start = right
        else:
            shared = [
                clause.turned("chain", "", (each, *clause.parts[1:])) for each in waiting if left in new
            ]
            conditions += [*shared, clause]
        variables, waiting = [*variables, *new], []
        if (
            new == [right]
            and len(clause.parts) == 3
            and following is not script
            and following.kind == "chain"
        ):
            conditions.append(clause.turned("chain", "", (left, sign, following.parts[0])))  # 1 <= i, j <= n
            waiting = new
    if not variables:
        raise script.error(_UNCLEAR)
    return Binding(variables, conditions, start)


def _subjects(resolver: Resolver, clause: Node, body: Node, known: Sequence[str]) -> list[Node]:
    """The variables that one clause adds."""
    sides, relation = clause.parts[::2], clause.parts[1].text
    if len(sides) > 2:
        taken = {*known, *(resolver.bound if len(sides) > 3 else ())}
        return [side for side in sides[1:-1] if (each := variable_of(side)) and each.name not in taken]
    (left, right), inside = sides, stems_in(body)
    if (members := enclosed(left)) and members.kind == "list":
        if not all(map(variable_of, members.items)):
            raise left.error(_UNCLEAR)
        return list(members.items)
    first, second = variable_of(left), variable_of(right)
    if first and first.name not in known:
        if known and (first.name not in inside or first.indices or first.name in resolver.bound):
            return [left] * (relation == "in" and not first.indices and first.name not in resolver.bound)
        if first.indices and relation != "in" and first.name not in inside:
            return []
        is_pair = second is not None and first.name + second.name in ("ij", "jk", "kl")
        is_pair = is_pair and relation in (*_ORDER, "ne") and right.text in inside - resolver.bound
        resolver.doubt(is_pair)
        return [left, right] if is_pair else [left]
    if not known and left.base.text in ("‖‖", "||") and variable_of(left.base.parts[0]):
        return [left.base.parts[0]]
    if known or relation not in _ORDER:
        return []
    is_lower_end = stems_in(left).isdisjoint(inside - resolver.bound)
    if second and second.name in inside and is_lower_end:
        return [right]
    letters = {
        each.stem: place.base
        for place, each, _ in symbols_in(left)
        if each.stem in _POINTS & inside - resolver.bound and not each.indices
    }
    resolver.doubt(letters)
    return list(letters.values()) if len(letters) == 1 else []


def bound_by(operator: Node) -> set[str]:
    """The names that an operator plainly binds."""
    script = operator.parts[0].script("_")
    names: set[str] = set()
    for clause, standing in clauses_of(script) if script else ():
        sides = clause.parts[::2] if clause.kind == "chain" else [clause]
        for side in (sides[1:-1] or sides[:1]) if standing != "condition" else ():
            inner = side.base.parts[0].items if side.base.kind == "group" else [side]
            names |= {found.name for each in inner if (found := variable_of(each))}
    return names


def with_usual_limits(resolver: Resolver, op: str, binding: Binding) -> Binding:
    r"""``\sum_i`` and ``\sum_{j \ne i}`` run as the region's other sums do, and ``\max_{s \le t}`` from 1."""
    conditions, limits = list(binding.conditions), resolver.usage.limits
    for variable, name in zip(binding.variables, binding.names, strict=True):
        ends = [end for condition in binding.conditions for end in _ends(condition, name, binding.names)]
        ways, own = {way for way, _ in ends}, {way for way, is_sibling in ends if not is_sibling}
        if (
            "in" in ways
            or not resolver.usage.is_integer(name)
            or (op in ("forall", "exists") and own != {"l"})
        ):
            continue
        starts, stops = limits.get(name) or limits.get("i" if name in ("j", "k") else "") or ({}, {})
        if own == {"l"} and "g" not in ways and len(starts) != 1:
            starts = {"1": variable.turned("number", "1")}
            resolver.doubt()
        if "g" not in ways and len(starts) == 1 and (own or len(stops) == 1):
            conditions.append(at_most(starts[min(starts)], variable))
            resolver.guesses.append(f"${text_of(variable)}$ starts from ${min(starts)}$")
        if "l" not in ways and not own and len(starts) == len(stops) == 1:
            conditions.append(at_most(variable, stops[min(stops)]))
            resolver.guesses.append(f"${text_of(variable)}$ runs up to ${min(stops)}$")
    return binding._replace(conditions=conditions)


def _ends(condition: Node, name: str, siblings: Sequence[str]) -> list[tuple[str, bool]]:
    """How a condition bounds a variable (g from below, l from above, or in), and whether by a sibling."""
    parts = condition.parts if condition.kind == "chain" else ()
    if any(part.text == name for part in parts[2:-2]):
        return [("g", False), ("l", False)]
    if len(parts) != 3 or parts[1].text == "ne" or name not in (parts[0].text, parts[2].text):
        return []
    if parts[1].text not in _ORDER:
        return [("in", False)]
    is_first = parts[0].text == name
    return [("l" if (parts[1].text[0] == "l") == is_first else "g", parts[2 * is_first].text in siblings)]


def at_most(small: Node, large: Node) -> Node:
    return small.turned("chain", "", (small, small.turned("relation", "le"), large))
