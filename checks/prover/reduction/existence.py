"""Showing that a gradient, an integral or an extremum exists."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from ....theory.terms.binders import (
    BINDERS,
    EXTREMA,
    contains,
    fresh,
    is_finite_range,
    parameter_of,
    region,
    value_at,
)
from ....theory.terms.sorts import NUMBER, OUTCOME
from ....theory.terms.tree import COMPARISONS, TRUE, Expr, call, joined, num
from ...kernel.derivatives import is_continuous
from ...kernel.normal_form.polynomials import GIVES_UP, ONE, ZERO
from ...kernel.theorems.forms import with_body
from ..solving import collect, roots
from .calculus.convergence import convergence, on_an_interval
from .calculus.integrand import Integrand, has_limits, is_explicit
from .calculus.values import with_closed_forms
from .derivation import Candidate, applying
from .elimination import solve
from .optima import ends, optima, plain_points
from .scene import Scene
from .shapes import (
    as_poly,
    form_with_cases,
    is_indicator,
    key_of,
    margin_of,
    outermost,
    structured_nodes,
    written,
)
from .sources.extrema import points_for
from .sources.instances import instances, instances_of, values_for


def known_terms(scene: Scene) -> list[Expr]:
    """The terms that the facts mention outside binders."""
    facts = (fact.args[0] if fact.op == "defined" else fact for fact in scene.context.facts)
    return list(dict.fromkeys(node for fact in facts for node in structured_nodes(fact)))


def mentioned(scene: Scene, term: Expr) -> Iterator[Candidate]:
    """The instances of facts, and the terms of sums, that mention terms like this one."""

    def has_like(tree: Expr) -> bool:
        return any(node.op == term.op for node in tree.nodes(under_binders=True))

    def inside(found: Candidate, nodes: Iterable[Expr], depth: int) -> Iterator[Candidate]:
        for binder in (node for node in nodes if node.op in BINDERS and node.op not in ("forall", "exists")):
            x = scene.new_variable(binder.args[1])
            if depth and has_like(body := value_at(binder.args[1], x)):
                points = values_for(scene, x, body, frozenset([x.name]))[:4]
                for point in points or [x] * (x.sort == OUTCOME):
                    yield (each := found.then("term_exists", binder, point))
                    yield from inside(each, structured_nodes(each.formula), depth - 1)

    for fact in scene.facts("forall"):
        for each in itertools.islice(instances_of(scene, fact), 12):
            if any(node.op == term.op for node in structured_nodes(each.formula)):
                yield each
                yield from inside(each, structured_nodes(each.formula), 1)
    yield from inside(Candidate(TRUE, cost=0.8), known_terms(scene), 2)


def reasons(scene: Scene, statement: Expr, around: Sequence[Expr]) -> Iterator[Candidate]:
    """Ways in which the term of a statement ``finite(term)`` may be shown to exist.

    ``around`` are the formulas in which it was written.
    """
    term, context = statement.args[0], scene.context
    if is_explicit(term):
        yield from convergence(Integrand(scene.state, context, term))
    elif has_limits(term) and term.args[0].op == "lebesgue":
        yield from on_an_interval(Integrand(scene.state, context, term))
    if term.op == "apply":
        for fact in scene.facts("differentiable", "smooth"):
            if key_of(context, call("gradient", fact.formula.args[0])) == key_of(context, term.args[0]):
                yield fact.then("gradient_exists", fact.formula, term.args[1])
    sources = list(mentioned(scene, term))
    sources += [
        each
        for each in scene.comparisons
        if each.steps and each.steps[-1].text == "same_law" and term not in each.steps[-1].terms
    ]
    wanted = key_of(context, term)
    yield from (
        each
        for each in sources
        if any(
            node.op == term.op and node.sort == term.sort and key_of(context, node) == wanted
            for node in structured_nodes(each.formula)
        )
    )
    if term.op in BINDERS and region(term).op == "var":
        yield applying("finite_set", statement)
    if term.op == "integral":
        yield from _of_integral(scene, statement, sources)
    elif term.op in EXTREMA:
        yield from _of_extremum(scene, statement, around)


def _of_integral(scene: Scene, statement: Expr, sources: list[Candidate]) -> Iterator[Candidate]:
    """It is a combination of integrals that exist, or is dominated by one."""
    term, context = statement.args[0], scene.context
    x = scene.new_variable(term.args[1])
    others: dict[Expr, tuple] = dict.fromkeys(known_terms(scene), ())
    others |= {
        node: each.steps for each in sources for node in structured_nodes(each.formula) if node not in others
    }
    others = {
        node: steps
        for node, steps in others.items()
        if node.op == "integral"
        and node.args[0] == term.args[0]
        and node.sort == NUMBER
        and node != term
        and context.truth(call("finite", node)) is not (None if not steps else False)
    }

    def rows(body: Expr) -> dict:
        body = with_closed_forms(scene.state, context, body)
        return collect(form_with_cases(context, body), lambda atom: x.name in atom.expr.variables)

    def using(name: str, constant: Expr, weights: dict[Expr, Expr]) -> Candidate:
        steps = tuple(step for node in weights for step in others[node])
        return Candidate(statement, steps).then(
            name, statement, constant, *(t for node, c in weights.items() for t in (c, node))
        )

    bodies = {node: value_at(node.args[1], x) for node in others}
    if term.sort == NUMBER and (
        weights := solve(context, rows(value_at(term.args[1], x)), [{(): ONE}, *map(rows, bodies.values())])
    ):
        yield using(
            "combination_exists",
            written(weights[0]),
            {node: written(c) for node, c in zip(bodies, weights[1:], strict=True) if c != ZERO},
        )
    body = value_at(term.args[1], x)
    if body.op == "integral" and is_finite_range(region(body)) and x.name not in body.args[0].variables:
        k = parameter_of(body.args[1], scene.taken | {x.name})
        outside = with_body(body, k, with_body(term, x, value_at(body.args[1], k)))
        yield applying("swap", outside).giving(statement)
    if (
        term.args[0].op == "probability"
        and term.sort == NUMBER
        and (rest := _untruncated(body)) not in (body, num(1))
    ):
        size = applying("absolute", with_body(term, x, rest))
        yield size.then("domination", statement, num(0), num(1), size.formula.args[0])
    parts = rows(body) if term.sort == NUMBER else {}
    if (
        any(node.op == "integral" and x.name in node.variables for node in body.nodes())
        and body.op != "integral"
        and parts
    ):
        pieces = [
            (written(c), with_body(term, x, scene.as_written(as_poly(row))))
            for row, c in parts.items()
            if row
        ]
        if len(parts) > 1 or ONE not in parts.values():
            yield applying(
                "combination_exists", statement, written(parts.get((), ZERO)), *itertools.chain(*pieces)
            )
    is_probability = term.args[0].op in ("probability", "conditional")
    if is_probability and term.sort == NUMBER:
        yield from (using("domination", bound, {}) for bound in _sizes(scene, x, body))
    if has_limits(term) and not is_explicit(term):
        for size in itertools.islice(_sizes(scene, x, body), 1, None):
            explicit = joined("add", size.args[1:])
            yield applying("domination", statement, num(0), num(1), with_body(term, x, explicit))
    if has_limits(term) and term.args[0].op == "lebesgue":
        yield from (using("domination", bound, {}) for bound in _upper_bounds(scene, x, body))
    if has_limits(term) and term.args[0].op == "counting":
        yield from (using("domination", num(0), {node: num(4)}) for node in list(bodies)[:2])
        yield from (applying("bounded_series", statement, bound) for bound in _bounds_on_sums(scene))
    large = [
        node
        for node, body in bodies.items()
        if body.variables - {x.name} <= term.variables | context.integers and _is_size(body)
    ]
    if large:
        yield using("domination", num(int(is_probability)), dict.fromkeys(large[:4], num(4)))
        fixed = outermost(
            Expr("and", *(call("eq", b, b) for b in (body, *map(bodies.__getitem__, large[:4])))),
            lambda node: node.sort == NUMBER and x.name not in node.variables,
        )
        room = joined("add", [num(4), *(4 * c**2 for c in dict.fromkeys(fixed) if c.variables)])
        if room.variables and is_probability:
            yield using("domination", room, dict.fromkeys(large[:4], num(4)))


def _upper_bounds(scene: Scene, x: Expr, body: Expr) -> list[Expr]:
    """The constants that a hypothesis puts above a term, or above its size."""
    inner = Scene(scene.context, [body], scene.state, [instances], scene)
    inner.grow()
    pairs = (each.formula.args[:: 1 if each.formula.op[0] == "l" else -1] for each in inner.comparisons)
    return [large for small, large in pairs if small in (body, abs(body)) and x.name not in large.variables]


def _bounds_on_sums(scene: Scene) -> Iterator[Expr]:
    """What a hypothesis says that some sum is at most, however long it is."""
    for fact in scene.facts("forall"):
        if (body := fact.formula.args[1].args[1]).op in ("le", "lt", "ge", "gt"):
            small, large = body.args if body.op[0] == "l" else body.args[::-1]
            yield from [large] * (small.op == "integral" and not large.loose)


def _untruncated(body: Expr) -> Expr:
    """A product without its factors that are indicators, or 1 less an indicator."""
    if body.op == "mul" and all(part.sort == NUMBER for part in body.args):
        return joined("mul", [rest for part in body.args if (rest := _untruncated(part)) != num(1)], num(1))
    return (
        num(1)
        if is_indicator(body.args[1] if body.op == "sub" and body.args[0] == num(1) else body)
        else body
    )


def _sizes(scene: Scene, x: Expr, body: Expr) -> Iterator[Expr]:
    """Constants that may bound a random variable: 1, and its sizes at the ends of its unknown's range."""
    yield num(1)
    inner = Scene(scene.context, [body], scene.state, [instances], scene)
    inner.grow()
    moving = [
        node
        for node in structured_nodes(body)
        if node.op == "apply" and node.args[1] == x and node.sort == NUMBER
    ]
    limits = [
        [
            other
            for each in inner.comparisons
            for side, other in (each.formula.args, each.formula.args[::-1])
            if side == y and x.name not in other.variables
        ]
        for y in moving
    ]
    if 0 < len(moving) < 3 and all(len(each) > 1 for each in limits):
        corners = itertools.product(*(each[:2] for each in limits))
        yield joined(
            "add", [num(1), *(abs(body.replace(dict(zip(moving, at, strict=True)))) for at in corners)]
        )


def _is_size(body: Expr) -> bool:
    return body.op in ("abs", "norm", "exp") or (
        body.op == "pow" and body.args[1].op == "num" and body.args[1].number % 2 == 0
    )


def _of_extremum(scene: Scene, statement: Expr, around: Sequence[Expr]) -> Iterator[Candidate]:
    """It is its value at a likely point; or the formula that it is in, or a fact, suggests a bound."""
    term, context = statement.args[0], scene.context
    where, x = region(term), scene.new_variable(term.args[1])
    body = value_at(term.args[1], x)
    limits = ends(context, x, contains(where, x)) if x.sort == NUMBER else []
    if len(limits) == 2 and is_continuous(body, x.name):
        yield from (applying("extreme_value", statement, *pair) for pair in (limits, limits[::-1]))
    for point in itertools.islice(optima(context, x, where, body), 4):
        if scene.is_possible(contains(where, point)):
            yield applying("extremum_exists", statement, point, value_at(term.args[1], point))
    bounds = [bound for formula in (*around, *context.facts) for bound in _bounds_on(scene, term, formula)]
    points = [*plain_points(context, x, where), *points_for(scene, term, where)]
    point = max(
        points,
        key=lambda point: {True: 2, None: 1, False: 0}[context.truth(contains(where, point))],
        default=None,
    )
    if point is not None:
        for bound in itertools.islice(dict.fromkeys([*bounds, num(0)]), 5):
            yield applying("extremum_exists", statement, point, bound)


def _bounds_on(scene: Scene, term: Expr, formula: Expr) -> Iterator[Expr]:
    """What the comparisons in a formula come to once they are solved for a term, or else their sides."""
    u = fresh("u", scene.taken | formula.variables)
    for comparison in formula.nodes():
        if comparison.op in COMPARISONS and comparison.args[0].sort == NUMBER:
            if (named := comparison.replace({term: u})) == comparison:
                yield from (
                    side for side in comparison.args if side.variables and side.variables <= term.variables
                )
                continue
            with suppress(*GIVES_UP):
                found = roots(scene.context, margin_of(scene.context, named), u.name)
                yield from (root.expr for root, _ in itertools.islice(found, 1))
