"""Section 2: the measures of the regions, and the risk (1)."""

from fractions import Fraction

from ....numerics.regions.rigorous import (
    Gaussian,
    Problem,
    Region,
    Sobolev,
    beta,
    box,
    gram,
    kernel_mean,
    point,
)
from ... import Relation, agree, at_most
from . import paper
from .cases import WAVE, each, mixed
from .quantities import of_loss, total
from .spaces import BOXES, FUNCTIONS, SMOOTH, Combination, line_problems


@paper.claim(
    "section-2/flat-boxes",
    text="The paper treats regions of positive volume and points. To cover the boxes between them too, "
    r"give a box the product of a uniform measure in each long axis and a Dirac mass in each flat one. "
    r"This is the limit of $\hat 1$: thickening the flat axes by $h$ moves the mean of the Gaussian "
    r"$e^{-|x|^2/2}$ by at most $dh/2$.",
    ref="extends (1)",
    over={"X": BOXES, "h": "(0, 1]"},
    examples=[{"X": box([0, 1], [1, 1]), "h": "1e-9"}, {"X": box([1, 0, 1], [1, 2, 1]), "h": "1/10"}],
)
def flat_boxes(X: Region, h: Fraction) -> Relation:
    h, sides = Fraction(h), [side.ends for side in X.pieces[0]]
    thick = box([lo for lo, _ in sides], [hi + h * (lo == hi) for lo, hi in sides])
    before, after = (kernel_mean(Gaussian(), region, point([0] * X.dimension)) for region in (X, thick))
    return at_most(abs(after - before), X.dimension * h / 2)


@paper.claim(
    "section-2/unbounded-boxes",
    text=r"With $w = 1$, $\beta([0, h], x) \le 1 / (h \sigma^{2k})$. So a box fades away as it becomes "
    "half-infinite, and a one-sided rule needs an integrable weight.",
    ref="(1)",
    over={"k": "integers [1, 4]", "sigma": "[1/4, 4]", "h": "(0, 20]", "x": "[-4, 4]"},
    examples=[{"k": 1, "sigma": 1, "h": 20, "x": 4}, {"k": 3, "sigma": "1/2", "h": 10, "x": -1}],
)
def unbounded_boxes(k: int, sigma: Fraction, h: Fraction, x: Fraction) -> Relation:
    return at_most(beta(Sobolev(k, sigma), box(0, h), x), 1 / (h * sigma ** (2 * k)))


@paper.claim(
    "section-2/energy",
    text=r"$\|Pf\|^2 = (Lf, f)$, to 12 digits, where $Lf$ is a measure and the pairing is an integral "
    "against it.",
    ref="after (1)",
    over={"problem": line_problems(), "f": FUNCTIONS},
    examples=each([mixed(1, 1), mixed(3, 1, sigma="1/2")], f=WAVE),
)
def energy(problem: Problem, f: Combination) -> Relation:
    curve = f.on(problem)
    return agree(curve.norm * curve.norm, total(c * curve.mean(region) for c, region in f.terms))


@paper.claim(
    "section-2/equation-2",
    text="If every region is a point, the risk (1) is the classical sum of $w V$ plus the regulariser, to "
    "12 digits.",
    ref="(2)",
    over={"problem": line_problems(SMOOTH, least_weight=0, points=True), "f": FUNCTIONS},
    examples=each([Problem([point(0, 2), point(1, 2)], [1, -1], Sobolev(2), "1/3", "logistic")], f=WAVE),
)
def equation_2(problem: Problem, f: Combination) -> Relation:
    kernel, (c, regions) = problem.kernel, zip(*f.terms, strict=True)
    square = total(
        a * b * K
        for a, row in zip(c, gram(kernel, regions), strict=True)
        for b, K in zip(c, row, strict=True)
    )
    losses = (
        w * of_loss(problem.loss.value, y, total(a * beta(kernel, X, x) for a, X in f.terms))
        for region, y in problem.items
        for x, _, w in region.intervals()
    )
    return agree(f.on(problem).risk, total(losses) + problem.lam * square / 2)


paper.claim(
    "section-2/polynomial-kernels",
    text="No differential operator has a linear or polynomial kernel as its Green's function.",
    ref="after Assumption 1",
    argued="a differential operator with constant coefficients maps a polynomial to a polynomial, never to "
    "a Dirac mass",
)
