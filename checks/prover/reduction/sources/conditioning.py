"""Conditional expectations: what is known comes out, and what is left of a variable has mean 0."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from .....theory.terms.binders import BINDERS, bind, parameter_of, value_at
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import COMPARISONS, Expr, call, num
from ....kernel.goals import Step
from ....kernel.normal_form.context import Context
from ....kernel.normal_form.polynomials import ONE, Poly
from ...solving import collect
from ..derivation import Candidate, Derivation, Proof, applying, theorem
from ..information import are_independent, generated, has_independence, is_known
from ..scene import Average, Scene
from ..shapes import as_poly, form_with_cases, is_expectation, is_indicator, structured_nodes, written

_MOST_FACTORS = 12


def is_conditional(node: Expr) -> bool:
    return node.op == "integral" and node.args[0].op == "conditional"


def _known_parts(context: Context, x: Expr, term: Expr, known: Expr) -> Iterator[Expr]:
    if x.name in term.variables and term != x:
        generators = (value_at(each, x) for each in known.args)
        is_value = term.op in BINDERS or x in term.args or (known.op == "generated" and term in generators)
        if is_value and not term.loose and term.op != "conditional" and is_known(context, x, term, known):
            yield term
        else:
            yield from (part for arg in term.args for part in _known_parts(context, x, arg, known))


def _simplified(context: Context, mean: Expr) -> Candidate | None:
    """That a conditional expectation equals one with what is known fixed, or else a plain one."""
    x, known = parameter_of(mean.args[1], context.variables | mean.variables), mean.args[0].args[0]
    body = value_at(mean.args[1], x)
    if parts := [*dict.fromkeys(_known_parts(context, x, body, known))]:
        return applying("take_out", mean, *(bind(x, part) for part in parts), cost=0.4)
    if x.name in body.variables and has_independence(context):
        return (
            applying("drop_condition", mean) if are_independent(context, generated(x, body), known) else None
        )
    return None


def known_values(derivation: Derivation) -> Proof | None:
    """Take what is known out of the conditional expectations of a claim."""
    claim = derivation.goal.claim
    for mean in filter(is_conditional, structured_nodes(claim)) if claim.op in COMPARISONS else ():
        if found := _simplified(derivation.context, mean):
            return derivation.derive(found).apply(Step("rewrite", found.formula.args)).finish()
        for node in (
            node for node in mean.nodes(under_binders=True) if is_indicator(node) and not node.loose
        ):
            if (holds := derivation.context.truth(node.args[0])) is None:
                return derivation.branch(Step("cases", node.args[:1]))
            return derivation.apply(Step("rewrite", (node, num(int(holds))))).finish()
        if mean.sort == NUMBER and mean.args[1].op == "lambda" and not (value := mean.args[1].args[1]).loose:
            derivation.theorem("linearity", -value, num(1), mean)
            return derivation.apply(Step("rewrite", (mean, value))).finish()
    return None


def iterated_means(derivation: Derivation) -> Proof | None:
    """Within a body, put E[Y] for E[E[Y | G]]."""
    claim = derivation.goal.claim
    nodes = [node for node in claim.nodes(under_binders=True) if is_expectation(node) and not node.loose]
    for node in (node for node in nodes if claim.op in COMPARISONS and node not in structured_nodes(claim)):
        is_iterated = is_conditional(body := node.args[1].args[-1]) and not body.args[1].loose
        if is_iterated and (plain := node.with_args([node.args[0], body.args[1]])) in nodes:
            return derivation.apply(Step("rewrite", (node, plain))).finish()
    return None


def given_events(scene: Scene) -> Iterator[Candidate]:
    """Conditioning on an event can only magnify what is not negative on it. Indicators multiply."""
    for seed in (seed for seed in scene.seeds if seed.op == "mul" and len(seed.args) == 2):
        if all(map(is_indicator, seed.args)):
            yield Candidate(call("ge", seed, seed.args[0] + seed.args[1] - 1), cost=1.5)
    for node in (node for seed in scene.seeds for node in seed.nodes() if node.op == "div"):
        part, chance = node.args
        is_chance = is_expectation(chance) and is_indicator(chance.args[1].args[-1])
        if is_chance and part.sort == NUMBER and is_expectation(part):
            at_most_one = applying("average", num(1), num(-1), chance)
            found = Candidate(part, (theorem("average", num(0), num(1), part), *at_most_one.steps), 2)
            yield found.then("combination", call("ge", node, part), node, at_most_one.formula)


def conditional_means(scene: Scene) -> Iterator[Candidate]:
    for mean in [node for node in scene.terms if is_conditional(node) and scene.is_new("conditional", node)]:
        if found := _simplified(scene.context, mean):
            yield found


def vector_means(scene: Scene) -> Iterator[Candidate]:
    """An equation for the mean of a vector, paired with each fixed vector that meets it in some body."""
    for fact in scene.facts("eq"):
        left, right = fact.formula.args
        means = [node for node in structured_nodes(left - right) if node.op == "integral" and node.sort.shape]
        if not means or left.sort.name != "vector":
            continue
        for mean in means:
            scene.mention(mean)
        vectors = [u for atom in sorted(scene.atoms) if atom.expr.op == "inner" for u in atom.expr.args]
        partners = [
            u
            for known, present in (mean.args[0].args for mean in means if is_conditional(mean))
            for u in dict.fromkeys(vectors)
            if scene.outer and present.op == "var" and is_known(scene.context, present, u, known)
        ]
        for average in scene.averages():
            if any(each.args[0] == average.measure for each in means):
                pairs = [atom.expr.args for atom in sorted(average.scene.atoms) if atom.expr.op == "inner"]
                moves = {u: average.x.name in u.variables for pair in pairs for u in pair}
                partners += [u for pair in pairs for u, v in (pair, pair[::-1]) if moves[v] and not moves[u]]
        for u in dict.fromkeys(partners):
            if u.sort == left.sort and scene.is_new("paired", fact.formula, u):
                paired = call("eq", call("inner", u, left), call("inner", u, right))
                scene.mention(paired)
                yield fact.then("combination", paired, u, fact.formula)


def centred(average: Average, polys: Iterable[Poly]) -> Iterator[tuple[Poly, Expr]]:
    """Known multiples of Y - E[Y | G] that cancel a part of some forms, each with its G."""
    scene, x = average.scene, average.x
    context = scene.context
    means = [node for node in scene.terms if is_conditional(node) and node.args[0].args[1] == x]
    means = [mean for mean in means if x.name not in mean.args[1].variables]
    means = [mean for mean in means if mean.args[0].args[:1] != average.measure.args[:1]]
    rows = (
        [*dict.fromkeys(row for poly in polys for row in collect(poly, average.moves) if row)]
        if means
        else []
    )
    for mean in means:
        known, value = mean.args[0].args[0], value_at(mean.args[1], x)
        factors = dict.fromkeys([ONE] if mean.sort == NUMBER else [])
        sizes = dict.fromkeys(atom for row in rows for atom, _ in row)
        sizes = {atom: is_known(context, x, written(Poly.power(atom)), known) for atom in sizes}
        if mean.sort == NUMBER:
            difference = form_with_cases(context, value - mean)
            for row in rows:
                for own in (dict(each) for each in collect(difference, average.moves) if each):
                    rest = tuple((a, e - own.get(a, 0)) for a, e in row if e != own.get(a))
                    if own.keys() <= dict(row).keys() and all(sizes[a] for a, _ in rest):
                        factors[as_poly(rest)] = None
            yield from ((factor * difference, known) for factor in [*factors][:_MOST_FACTORS])
        elif mean.sort.name == "vector":
            for row in rows:
                for atom in (atom for atom, e in row if atom.expr.op == "inner" and e == 1):
                    rest = tuple(pair for pair in row if pair[0] != atom)
                    for u in atom.expr.args if all(sizes[a] for a, _ in rest) else ():
                        if u.sort == mean.sort and is_known(context, x, u, known):
                            factors[as_poly(rest) * context.form(call("inner", u, value - mean))] = None
            yield from ((factor, known) for factor in [*factors][: 2 * _MOST_FACTORS])
