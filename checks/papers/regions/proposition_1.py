"""Proposition 1: the box kernel where a region is a point."""

from fractions import Fraction

from ....numerics.enclosure import Enclosure, integral
from ....numerics.regions.rigorous import Gaussian, box, green, kernel_mean, point, weight_at
from ... import Relation, agree, norm
from . import paper
from .cases import SCENE_CASES
from .spaces import SCENES, Scene


@paper.claim(
    "proposition-1",
    text=r"Item (i): $K(X, \{x\}) = w(x) \beta(X, x)$, to 12 digits, with $\beta$ by quadrature of its "
    "definition. Checked for $X = [0, h]$, a Gaussian kernel and a constant weight. Item (ii) is a step.",
    ref="Proposition 1",
    over={"h": "[1/4, 2]", "x": "[-1, 2]", "sigma": "[1, 2]", "w": "[1/4, 4]"},
    examples=[{"h": 1, "x": "1/2", "sigma": 1, "w": 3}, {"h": 2, "x": -1, "sigma": "3/2", "w": "1/2"}],
    search=8,
    uses=["proposition-1/two-points"],
)
def proposition_1(h: Fraction, x: Fraction, sigma: Fraction, w: Fraction) -> Relation:
    h, x, sigma, w = map(Fraction, (h, x, sigma, w))
    beta = w * integral(f"exp(-(z - ({x}))^2/(2*({sigma})^2))", {"z": f"[0, {h}]"}, tol=1e-16) / h
    return agree(kernel_mean(Gaussian(sigma), box(0, h, w), point(x, w)) / (w * beta), 1)


@paper.claim(
    "proposition-1/two-points",
    text=r"Item (ii): $K(\{z\}, \{x\}) = w(z) w(x) g(z, x)$, to 12 digits. The transcription has a region "
    "for the second point; the proof shows that a point is meant.",
    ref="Proposition 1",
    over={"scene": SCENES},
    examples=[{"scene": scene} for scene in SCENE_CASES],
    search=8,
)
def two_points(scene: Scene) -> Relation:
    kernel, X = scene.kernel, scene.regions[0]
    z, x = ([side.lo or 0 for side in region.pieces[0]] for region in (X, scene.regions[-1]))
    distance = Enclosure.of(norm(a - b for a, b in zip(z, x, strict=True)))
    g = Enclosure(green(kernel, distance.hi, len(x)).lo, green(kernel, distance.lo, len(x)).hi)  # g falls
    K = kernel_mean(kernel, point(z, X.weight), point(x, X.weight))
    return agree(K / (weight_at(X, z) * weight_at(X, x) * g), 1)
