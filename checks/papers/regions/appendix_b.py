"""Appendix B: uniformly convex functionals."""

from . import paper

PLANE = {**dict.fromkeys(("h1", "h2", "g1", "g2"), "reals"), "t": "[0, 1]"}
INTERVAL = {"a": "reals", "b": "(a, oo)", "c": "reals"}
NEAREST = "max(a, min(b, c))"


def _modulus(square: str, relation: str) -> str:
    """The definition of uniform convexity with the modulus t^2, for this squared norm of the plane."""
    between, h, g, apart = (
        square.format(*(f"({vector.format(i=i)})" for i in (1, 2)))
        for vector in ("t*h{i} + (1 - t)*g{i}", "h{i}", "g{i}", "h{i} - g{i}")
    )
    return f"{between} {relation} t*{h} + (1 - t)*{g} - t*(1 - t)*{apart}"


paper.claim(
    "appendix-b/squared-norm",
    _modulus("max(abs{}, abs{})^2", "<="),
    over=PLANE,
    text=r"In any normed space $c\|f\|^2$ has the modulus of convexity $ct^2$: here for the maximum norm of "
    "the plane.",
    ref="Appendix B",
).erratum(
    "missing hypothesis",
    repair={
        "statement": _modulus("({}^2 + {}^2)", "=="),
        "text": "It holds, with equality, for the norm of an inner product: here in the plane that the two "
        "vectors span.",
    },
    witness={"h1": 1, "h2": 1, "g1": 1, "g2": -1, "t": "1/2"},
    why="The square of the maximum norm is constant along a face of the unit ball.",
    effect=r"None: $\|Pf\|$ comes from an inner product.",
    severity="nothing",
)

paper.claim(
    "appendix-b/sum-rule",
    "p + q <= t*(p_h + q_h) + (1 - t)*(p_g + q_g) - t*(1 - t)*delta",
    over={**dict.fromkeys(("p", "p_h", "p_g", "q", "q_h", "q_g", "delta"), "reals"), "t": "[0, 1]"},
    given=["p <= t*p_h + (1 - t)*p_g", "q <= t*q_h + (1 - t)*q_g - t*(1 - t)*delta"],
    text="Adding a convex functional $p$ to a uniformly convex $q$ keeps its modulus.",
    ref="Appendix B",
)

near_the_minimum = paper.claim(
    "appendix-b/near-the-minimum",
    "(1 - t)*delta <= other - least",
    over={**dict.fromkeys(("least", "other", "delta"), "reals"), "t": "(0, 1]"},
    given=["least <= t*other + (1 - t)*least - t*(1 - t)*delta"],
    text=r"Uniform convexity between a minimiser and $f$ gives $(1 - t) \delta \le \Phi(f) - \Phi(f^\circ)$ "
    "for every $t$ in $(0, 1]$.",
    ref="(B.1)",
)
growth = paper.claim(
    "appendix-b/equation-b1",
    text=r"$\Phi(f) - \Phi(f^\circ) \ge \delta(\|f - f^\circ\|)$ at a minimiser $f^\circ$.",
    ref="(B.1)",
    uses=[near_the_minimum, "theorem-1/growth"],
    argued="the limit of the preceding step as t tends to 0",
)

closed_interval = paper.claim(
    "appendix-b/closed-interval",
    f"({NEAREST} - c)^2 + (x - {NEAREST})^2 <= (x - c)^2",
    over={**INTERVAL, "x": "[a, b]"},
    text="On the closed interval $[a, b]$, $(x - c)^2$ has its one minimum at the point nearest to $c$, "
    "and obeys (B.1).",
    ref="Appendix B",
)

paper.claim(
    "appendix-b/minimum",
    f"a < {NEAREST} < b",
    over=INTERVAL,
    text="A uniformly convex functional on a convex subset of a Hilbert space has a minimum: here "
    "$(x - c)^2$ on the open interval $(a, b)$.",
    ref="Appendix B",
    uses=[closed_interval],
    rests_on=["by continuity, a minimiser on the open interval is the one minimiser on its closure"],
).erratum(
    "missing hypothesis",
    repair=closed_interval,
    witness={"a": 0, "b": 1, "c": 0},
    why="$x^2$ has no minimum on $(0, 1)$. The set must be closed and nonempty, and the functional lower "
    "semicontinuous.",
    effect="None: the risks are continuous and are minimised over a whole space.",
    severity="nothing",
)

paper.claim(
    "appendix-b/closed-set",
    text="A lower semicontinuous, uniformly convex functional that is bounded below on a nonempty closed "
    "convex subset of a Hilbert space has exactly one minimum.",
    ref="Appendix B",
    uses=[closed_interval, growth],
    argued="uniform convexity at midpoints makes a minimising sequence a Cauchy sequence, whose limit lies "
    "in the set",
)
