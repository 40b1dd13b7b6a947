"""Ways to see a function as one of fewer variables, on a smaller region, or with fewer edges."""

import math
from collections import Counter, defaultdict
from fractions import Fraction

from ..arithmetic.graph import Node, topological_order
from .replacement import replaced

_AFFINE = frozenset({"var", "add", "sub", "neg", "mul", "div"})


def linear_terms(node: Node) -> dict[Node, Fraction]:
    """A node as a sum of rational multiples of others. The node 1 carries the rational part."""
    weights: defaultdict[Node, Fraction] = defaultdict(Fraction, {node: Fraction(1)})
    terms: defaultdict[Node, Fraction] = defaultdict(Fraction)
    while weights:
        part = max(weights, key=lambda other: other.index)  # all that use it have been opened by now
        weight = weights.pop(part)
        if part.number is not None:
            terms[node.graph.one] += weight * part.number
        elif multiples := multiples_of(part):
            for arg, factor in multiples:
                weights[arg] += weight * factor
        else:
            terms[part] += weight
    return {part: weight for part, weight in terms.items() if weight}


def multiples_of(node: Node) -> list[tuple[Node, Fraction | int]]:
    """The arguments of a linear operation, with their weights. Nothing for any other node."""
    if node.op in ("add", "sub", "neg"):
        return list(zip(node.args, {"add": (1, 1), "sub": (1, -1), "neg": (-1,)}[node.op], strict=True))
    if node.op == "mul" and node.args[0].number is not None:
        return [(node.args[1], node.args[0].number)]
    if node.op in ("mul", "div") and (last := node.args[1].number):
        return [(node.args[0], last if node.op == "mul" else 1 / last)]
    return []


def summands(node: Node) -> list[Node]:
    """Nodes that add up to this one, each in a different set of variables."""
    groups: dict[int, Node] = {}
    for part, weight in linear_terms(node).items():
        groups[part.mask] = groups[part.mask] + part * weight if part.mask in groups else part * weight
    return list(groups.values())


def independent_sums(terms: list[Node]) -> list[Node]:
    """Sums of the terms, no two of which share a variable."""
    groups: list[Node] = []
    for total in sorted(terms, key=lambda term: -term.mask.bit_count()):
        for group in [g for g in groups if g.mask & total.mask] if total.mask else groups[:1]:
            groups.remove(group)
            total = group + total
        groups.append(total)
    return groups


def with_sums_in_order(node: Node) -> Node:
    """An equal node in which sums that are multiples of each other, up to a constant, share a node."""
    graph, parts = node.graph, topological_order([node])
    outermost = {arg for part in parts if not multiples_of(part) for arg in part.args} | {node}
    new: dict[Node, Node] = {}
    for part in parts:
        if part in outermost and multiples_of(part):
            terms = linear_terms(part)
            constant = terms.pop(graph.one, Fraction(0))
            ordered = sorted(
                ((new[x], weight) for x, weight in terms.items()), key=lambda pair: pair[0].index
            )
            scale = ordered[0][1] if ordered else 1
            new[part] = sum((x * (weight / scale) for x, weight in ordered), graph.zero) * scale + constant
        elif not multiples_of(part):
            new[part] = graph.make(part.op, *[new[arg] for arg in part.args]) if part.args else part
    return new[node]


def bottleneck(node: Node) -> Node | None:
    """The largest part through which alone some variables act, if knowing its range leaves less to do."""
    graph, parts = node.graph, topological_order([node])
    uses = Counter(arg for part in parts for arg in part.args)
    for part in reversed(parts[:-1]):
        useful = part.mask and part.args and (uses[part] > 1 or part.mask != node.mask)
        if useful and not replaced(node, {part: graph.spare}).mask & part.mask:
            return part
    return None


def homogeneity(node: Node) -> Fraction | None:
    """The d with f(t x) = t^d f(x) for all t > 0, up to an added constant, if that is plain."""
    degrees: dict[Node, Fraction | None] = {}
    for part in topological_order([node]):
        args = [degrees[arg] for arg in part.args]
        known = [degree for degree in args if degree is not None]
        degree = None
        if len(known) < len(args):
            pass
        elif not any(known):
            degree = Fraction(part.op == "var")
        elif part.op in ("add", "sub", "neg", "abs", "max", "min") and known[0] == known[-1]:
            degree = known[0]
        elif part.op in ("mul", "div"):
            degree = known[0] + known[1] if part.op == "mul" else known[0] - known[1]
        elif (exponent := fixed_exponent(part)) is not None:
            degree = known[0] * exponent
        degrees[part] = degree
    found = {degrees[part] for part in linear_terms(node) if part.mask}
    return found.pop() if len(found) == 1 else None


def fixed_exponent(node: Node) -> Fraction | None:
    """The exponent of a root, or of a power whose exponent is rational."""
    return Fraction(1, 2) if node.op == "sqrt" else node.args[1].number if node.op == "pow" else None


def period(node: Node, axis: int) -> Node | None:
    """A period in a variable that acts only through sinusoids whose frequencies have rational ratios."""
    graph, bit = node.graph, 1 << axis
    parts = [part for part in topological_order([node]) if part.op in ("sin", "cos", "tan")]
    rates = {part: rate for part in parts if (rate := constant_slope(part.args[0], axis))}
    if not rates or replaced(node, dict.fromkeys(rates, graph.spare)).mask & bit:
        return None
    terms = [term for rate in rates.values() for term in linear_terms(rate).items()]
    if len(terms) != len(rates) or len({unit for unit, _ in terms}) > 1:
        return None
    ratios = [ratio for _, ratio in terms]
    common = Fraction(math.gcd(*[x.numerator for x in ratios]), math.lcm(*[x.denominator for x in ratios]))
    return (2 * graph.pi / (terms[0][0] * common)).apply("abs")


def constant_slope(node: Node, axis: int) -> Node | None:
    """The slope of a node that is plainly affine in a variable, if it is a constant other than 0."""
    if any(part.mask >> axis & 1 and part.op not in _AFFINE for part in topological_order([node])):
        return None
    slope = node.graph.derivative(node, axis)
    return None if slope.mask or slope is node.graph.zero else slope


def affine_root(node: Node, axis: int) -> Node | None:
    """The zero of a node that is plainly affine in its one variable."""
    graph, slope = node.graph, constant_slope(node, axis)
    if slope is None or node.mask != 1 << axis:
        return None
    at_zero = linear_terms(replaced(node, {graph.variables[axis]: graph.zero}))
    return sum((part * -weight for part, weight in at_zero.items()), graph.zero) / slope


def past_edges(node: Node) -> Node:
    """A node with the same values, carried on continuously past the edges of the domains of its roots.

    Rounding a region outward then leaves it defined, so that its slopes can be used.
    """
    graph, new = node.graph, {}
    for part in topological_order([node]):
        args = [new[arg] for arg in part.args]
        exponent = fixed_exponent(part)
        if part.mask and exponent is not None and exponent > 0 and exponent.denominator > 1:
            base = args[0]
            if base.op == "pow" and (inner := base.args[1].number) and inner > 0 and inner % 2 == 0:
                new[part] = base.args[0].apply("abs") ** (inner * exponent)
                continue
            args[0] = base if base.op == "abs" else base.apply("max", 0)
        elif part.mask and part.op in ("asin", "acos", "acosh"):
            args[0] = (
                args[0].apply("max", 1) if part.op == "acosh" else args[0].apply("max", -1).apply("min", 1)
            )
        new[part] = graph.make(part.op, *args) if args else part
    return new[node]
