"""Proposition 2: the Gram matrix of the box kernel is positive semidefinite."""

from ....numerics.regions.rigorous import Problem, expansion, gram, kernel_mean
from ... import Relation, agree, all_of
from . import paper
from .cases import SCENE_CASES, SPACE_CASES, each, mixed
from .quantities import semidefinite
from .spaces import SCENES, Scene, line_problems

FEATURES = {
    **dict.fromkeys("nidp", "integers [1, oo)"),
    "alpha": "sequence",
    "X": "sequence of random vectors in R^d",  # uniform on each region
    "x": "vector in R^d",
    "w": "function on vectors in R^d",
    "phi": "function on vectors in R^d to vectors in R^p",
}
FEATURE = "E[w(X({0}))*phi(X({0}))]"
COMBINED = f"sum(alpha(k)*{FEATURE.format('k')}, k, 1, n)"


def _form(entry: str) -> str:
    """The quadratic form, at alpha, of the matrix with this entry in row k and column l."""
    return f"sum(sum(alpha(k)*alpha(l)*{entry}, l, 1, n), k, 1, n)"


KERNEL_FORM = _form(f"E[w(X(l))*inner({FEATURE.format('k')}, phi(X(l)))]")  # (12), with the step beta
FEATURE_FORM = _form(f"inner({FEATURE.format('k')}, {FEATURE.format('l')})")

paper.claim(
    "proposition-2",
    f"{KERNEL_FORM} >= 0",
    over=FEATURES,
    text=r"If $g(x, z) = \langle \phi(x), \phi(z) \rangle$, the Gram matrix of $K$ is positive semidefinite, "
    r"for any points and regions. Each has the feature $\Phi = \int \phi w \hat 1$, and "
    r"$\beta(X, x)$ is written $\langle \Phi, \phi(x) \rangle$, as a step below proves it to be.",
    ref="Proposition 2",
    uses=["proposition-2/beta"],
    by=["proposition-2/equation-14", "proposition-2/nonnegative"],
    rests_on=[
        "the kernel of an RKHS has a feature map; it is taken to have any finite number of coordinates, and "
        "one with infinitely many is the limit of its truncations"
    ],
)

paper.claim(
    "proposition-2/beta",
    f"E[w(X(i))*inner(phi(x), phi(X(i)))] == inner({FEATURE.format('i')}, phi(x))",
    over=FEATURES,
    text=r"$\beta(X, x) = \langle \Phi(X), \phi(x) \rangle$, for a region or a point $X$.",
    ref="(14), (15)",
)

paper.claim(
    "proposition-2/equation-14",
    f"{KERNEL_FORM} == {FEATURE_FORM}",
    over=FEATURES,
    text="The Gram matrix of $K$ has the quadratic form of that of the features.",
    ref="(14), (15)",
)

paper.claim(
    "proposition-2/square",
    f"{FEATURE_FORM} == inner({COMBINED}, {COMBINED})",
    over=FEATURES,
    text=r"That form is the squared norm of $\sum \alpha_\kappa \Phi_\kappa$.",
    ref="proof of Proposition 2",
)

paper.claim(
    "proposition-2/nonnegative",
    f"{FEATURE_FORM} >= 0",
    over=FEATURES,
    text="So it is not negative.",
    ref="proof of Proposition 2",
    by=["proposition-2/square"],
)


@paper.claim(
    "proposition-2/computed",
    text="The computed Gram matrix of $K$ has no negative principal minor. Beside the "
    "paper's points and boxes of positive volume, this covers flat boxes, unions and half-infinite boxes.",
    ref="Proposition 2",
    over={"scene": SCENES},
    examples=[{"scene": scene} for scene in SCENE_CASES],
    search=8,
)
def computed(scene: Scene) -> Relation:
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
