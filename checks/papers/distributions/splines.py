"""The splines (4.1) and the classes of functions, in the notation in which the theorems are stated."""

from . import paper

NEURONS = "integers [1, 2*N + 3]"

paper.constant("knot(i)", "-1 + (i - 2)/N", ref="Lemma 2")


def define_spline(name: str, function: str, parameters: str = "B") -> None:
    """Name a function's values at the knots, the weights (4.2) of its ReLUs, and their sum (4.1).

    ``function`` has braces for its argument. The values are continued by zeros, which gives (4.2) its ends.
    """
    zeta, w = f"zeta_{name}({parameters}, {{}})".format, f"w_{name}({parameters}, i)"
    value = function.format("(B*knot(i))")
    paper.constant(zeta("i"), f"piecewise(2 <= i <= 2*N + 2, {value}, 0)", ref="(4.2)")
    paper.constant(w, f"N/B*({zeta('i - 1')} - 2*{zeta('i')} + {zeta('i + 1')})", ref="(4.2)")
    paper.constant(f"L_{name}({parameters}, u)", over_neurons(f"{w}*max(u - B*knot(i), 0)"), ref="(4.1)")


def over_neurons(term: str) -> str:
    """The sum over a layer of width 2N + 3."""
    return f"sum({term}, i, 1, 2*N + 3)"


def each_neuron(formula: str) -> str:
    """The formula holds at each neuron i of such a layer."""
    return f"(for all i in {NEURONS}: {formula})"


def integrated(spline: str, B: str, feature: str) -> str:
    """The paper's S-tilde: a spline's weights, on ReLUs of a feature that are each integrated against mu."""
    return over_neurons(f"w_{spline}({B}, i)*E[max({feature} - ({B})*knot(i), 0)]")


def on(B: str, formula: str, variable: str = "u") -> str:
    """The formula holds on all of [-B, B]."""
    return f"for all {variable} in [-({B}), {B}]: {formula}"


def hoelder(g: str, B: str, seminorm: str, exponent: str = "1") -> str:
    """The function is Hoelder on [-B, B], with at most this seminorm."""
    return on(B, on(B, f"abs({g}(u) - {g}(v)) <= {seminorm}*abs(u - v)^{exponent}", "v"))


def bounded(g: str, B: str, bound: str) -> str:
    """The function is at most this large on [-B, B]."""
    return on(B, f"abs({g}(u)) <= {bound}")


define_spline("g", "g{}")
define_spline("f", "f{}")
