"""A polynomial in sines and cosines as a sum of harmonics."""

from collections.abc import Callable
from fractions import Fraction

from ..arithmetic.graph import Node, topological_order
from .reductions import linear_terms

Phase = frozenset[tuple[Node, Fraction]]
Spectrum = dict[Phase, tuple[Node, Node]]
"""A sum of ``(a + i b) exp(i phase)``, where a phase is a rational combination of nodes."""

_CONSTANT: Phase = frozenset()
_MOST_PHASES = 33


def harmonics(node: Node, oscillates: Callable[[Node], object]) -> list[tuple[Node, Node, Node]]:
    """Angles, each with its a and b, such that the ``a cos(angle) - b sin(angle)`` add up to a node.

    The one angle is 0 unless the node is a polynomial in sines and cosines of angles that oscillate.
    """
    zero, found = node.graph.zero, []
    for phase, (a, b) in (_spectrum(node, oscillates) or {_CONSTANT: (node, zero)}).items():
        terms = sorted(phase, key=lambda term: term[0].index)
        if not terms:
            found.append((zero, a, b))
        elif terms[0][1] > 0:  # the function is real, so the opposite phase gives the same real part
            found.append((sum((x * weight for x, weight in terms), zero), a * 2, b * 2))
    return found


def _spectrum(node: Node, oscillates: Callable[[Node], object]) -> Spectrum | None:
    graph, known = node.graph, {}
    half, zero = graph.number(Fraction(1, 2)), graph.zero
    for part in topological_order([node]):
        args = [known.get(arg) or {_CONSTANT: (arg, zero)} for arg in part.args]
        if part.op in ("sin", "cos") and part.mask and oscillates(part.args[0]):
            terms = linear_terms(part.args[0])
            up, down = (frozenset((x, sign * weight) for x, weight in terms.items()) for sign in (1, -1))
            cosine = part.op == "cos"
            known[part] = {
                up: (half, zero) if cosine else (zero, -half),
                down: (half, zero) if cosine else (zero, half),
            }
        elif not any(arg in known for arg in part.args):
            continue
        elif part.op in ("add", "sub", "neg"):
            last = args[-1] if part.op == "add" else _product(args[-1], {_CONSTANT: (graph.minus_one, zero)})
            known[part] = last if part.op == "neg" else _sum([*args[0].items(), *last.items()])
        elif part.op == "mul":
            known[part] = _product(*args)
        elif part.op == "div" and part.args[1] not in known:
            known[part] = _product(args[0], {_CONSTANT: (1 / part.args[1], zero)})
        elif part.op == "pow" and part.args[1].number in range(2, 9):
            known[part] = args[0]
            for _ in range(int(part.args[1].number or 0) - 1):
                known[part] = _product(known[part], args[0])
        else:
            return None
        if len(known[part]) > _MOST_PHASES:
            return None
    return known.get(node)


def _sum(terms: list[tuple[Phase, tuple[Node, Node]]]) -> Spectrum:
    total: Spectrum = {}
    for phase, (a, b) in terms:
        total[phase] = (total[phase][0] + a, total[phase][1] + b) if phase in total else (a, b)
    return total


def _product(left: Spectrum, right: Spectrum) -> Spectrum:
    return _sum(
        [
            (_added(p, q), (a * c - b * d, a * d + b * c))
            for p, (a, b) in left.items()
            for q, (c, d) in right.items()
        ]
    )


def _added(left: Phase, right: Phase) -> Phase:
    weights = dict(left)
    for node, weight in right:
        weights[node] = weights.get(node, Fraction(0)) + weight
    return frozenset(term for term in weights.items() if term[1])
