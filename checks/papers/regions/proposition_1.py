"""Proposition 1: the box kernel where a region is a point."""

from ....numerics.enclosure import Enclosure
from ....numerics.regions.rigorous import beta, green, kernel_mean, point, weight_at
from ... import Relation, agree, all_of, norm
from . import paper
from .cases import SCENE_CASES
from .spaces import SCENES, Scene


@paper.claim(
    "proposition-1",
    text=r"$K(X, \{x\}) = w(x) \beta(X, x)$ and $K(\{z\}, \{x\}) = w(z) w(x) g(z, x)$, to 12 digits. The "
    "transcription has a region for the second point of item (ii); the proof shows that a point is meant.",
    ref="Proposition 1",
    over={"scene": SCENES},
    examples=[{"scene": scene} for scene in SCENE_CASES],
    search=8,
)
def proposition_1(scene: Scene) -> Relation:
    kernel, X = scene.kernel, scene.regions[0]
    z, x = ([side.lo or 0 for side in region.pieces[0]] for region in (X, scene.regions[-1]))
    distance = Enclosure.of(norm(a - b for a, b in zip(z, x, strict=True)))
    g = Enclosure(green(kernel, distance.hi, len(x)).lo, green(kernel, distance.lo, len(x)).hi)  # g falls
    at_x, at_z, w_x = point(x, X.weight), point(z, X.weight), weight_at(X, x)
    return all_of(
        agree(kernel_mean(kernel, X, at_x) / (w_x * beta(kernel, X, x)), 1),
        agree(kernel_mean(kernel, at_z, at_x) / (weight_at(X, z) * w_x * g), 1),
    )
