"""Proposition 2: the Gram matrix of the box kernel is positive semidefinite."""

from ....numerics.regions.rigorous import Problem, expansion, gram, kernel_mean
from ... import Relation, agree, all_of
from . import paper
from .cases import SCENE_CASES, SPACE_CASES, each, mixed
from .quantities import semidefinite
from .spaces import SCENES, Scene, line_problems


@paper.claim(
    "proposition-2",
    text="The Gram matrix of $K$ is positive semidefinite: no principal minor is negative. Beside the "
    "paper's points and boxes of positive volume, this covers flat boxes, unions and half-infinite boxes.",
    ref="Proposition 2",
    over={"scene": SCENES},
    examples=[{"scene": scene} for scene in SCENE_CASES],
    search=8,
    uses=["proposition-2/feature-map"],
)
def proposition_2(scene: Scene) -> Relation:
    return semidefinite(gram(scene.kernel, scene.regions))


@paper.claim(
    "proposition-2/feature-map",
    text=r"$K(X, Z)$ is the inner product of the features $\beta(X, \cdot)$ and $\beta(Z, \cdot)$, to 12 "
    "digits, for regions and points alike.",
    ref="(14), (15)",
    over={"problem": line_problems(least_weight=0)},
    examples=each([mixed(1, 1), SPACE_CASES[2]]),
)
def feature_map(problem: Problem) -> Relation:
    X = problem.regions[0]
    features = [expansion(problem, [(1, Z)]) for Z in problem.regions]
    pairs = zip(features, problem.regions, strict=True)
    return all_of(
        *(agree(features[0].inner(feature), kernel_mean(problem.kernel, X, Z)) for feature, Z in pairs)
    )
