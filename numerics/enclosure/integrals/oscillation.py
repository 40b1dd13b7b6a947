"""Integration by parts near an end where an integrand oscillates without end, as ``sin(x)/x`` does."""

from collections.abc import Callable

from ..algebra.trigonometry import harmonics
from ..arithmetic.graph import Node, topological_order
from ..arithmetic.operations import CHOICES

_MOST_NODES = 400


def by_parts(node: Node, oscillates: Callable[[Node], bool], steps: int) -> tuple[Node, Node, Node] | None:
    """F, s and r with ``node = F' + s + r`` where they are smooth. s is steady, and each step shrinks r."""
    graph, found = node.graph, harmonics(node, oscillates)
    has_choices = any(part.op in CHOICES for part in topological_order([node]))
    if has_choices or all(angle is graph.zero for angle, _, _ in found):
        return None
    antiderivative = steady = rest = graph.zero
    for angle, a, b in found:
        cos, sin = angle.apply("cos"), angle.apply("sin")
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
