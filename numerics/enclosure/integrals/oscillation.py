"""Integration by parts near an end where an integrand oscillates without end, as ``sin(x)/x`` does."""

from collections.abc import Callable
from fractions import Fraction

from ..algebra.reductions import linear_terms
from ..arithmetic.graph import Node, topological_order
from ..arithmetic.operations import CHOICES

Phase = frozenset[tuple[Node, Fraction]]
Waves = dict[Phase, tuple[Node, Node]]
"""A sum of ``(a + i b) exp(i phase)``, where a phase is a rational combination of nodes."""

_CONSTANT: Phase = frozenset()
_MOST_WAVES = 33
_MOST_NODES = 400


def by_parts(node: Node, oscillates: Callable[[Node], bool], steps: int) -> tuple[Node, Node, Node] | None:
    """F, s and r with ``node = F' + s + r`` where they are smooth. s has no waves; each step shrinks r."""
    graph = node.graph
    waves = as_waves(node, oscillates)
    if (
        waves is None
        or set(waves) <= {_CONSTANT}
        or any(part.op in CHOICES for part in topological_order([node]))
    ):
        return None
    antiderivative = steady = rest = graph.zero
    for phase, (a, b) in waves.items():
        terms = sorted(phase, key=lambda term: term[0].index)
        if terms and terms[0][1] < 0:
            continue  # the function is real, so the opposite phase gives the same real part
        angle = sum((x * weight for x, weight in terms), graph.zero)
        cos, sin = (angle.apply(wave) * (2 if terms else 1) for wave in ("cos", "sin"))
        if not (angle.mask and oscillates(angle)):
            steady += a * cos - b * sin
            continue
        rate = graph.derivative(angle, 0)
        for _ in range(steps):
            a, b = b / rate, -a / rate  # divide by i times the rate
            antiderivative += a * cos - b * sin
            a, b = -graph.derivative(a, 0), -graph.derivative(b, 0)
            if len(topological_order([a, b])) > _MOST_NODES:
                break
        rest += a * cos - b * sin
    return antiderivative, steady, rest


def as_waves(node: Node, oscillates: Callable[[Node], bool]) -> Waves | None:
    """None if it has no sine or cosine of an angle that oscillates, or is not a polynomial in those."""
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
        if len(known[part]) > _MOST_WAVES:
            return None
    return known.get(node)


def _sum(terms: list[tuple[Phase, tuple[Node, Node]]]) -> Waves:
    total: Waves = {}
    for phase, (a, b) in terms:
        total[phase] = (total[phase][0] + a, total[phase][1] + b) if phase in total else (a, b)
    return total


def _product(left: Waves, right: Waves) -> Waves:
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
