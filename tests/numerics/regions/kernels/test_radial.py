import json
import subprocess
import sys
import tracemalloc
from pathlib import Path

import mpmath
import numpy as np
import pytest
from lemmata.numerics.regions import Boxes, Gaussian, GaussianMixture, Sobolev
from lemmata.theory.errors import InputError
from numpy.testing import assert_allclose
from sklearn.svm import SVC

REFERENCE = json.loads((Path(__file__).parents[3] / "reference" / "regions.json").read_text())


def kernel_of(case):
    return Sobolev(case["k"], float(case["sigma"])) if "k" in case else Gaussian(float(case["sigma"]))


def close(ours, truth, rtol=1e-12):
    assert_allclose(ours, truth, rtol=rtol, atol=1e-290)
    assert (np.asarray(ours) >= 0).all()


def awkward(random, n, d, offset=0.0, spread=1.0):
    """Corners of boxes that are wide, thin or flat, axis by axis."""
    lo = offset + spread * random.normal(size=(n, d)) * 10 ** random.uniform(-2, 0, (n, 1))
    return lo, lo + spread * 10 ** random.uniform(-4, 0.3, (n, d)) * random.choice([0, 1e-7, 1, 1, 1], (n, d))


def pair_by_pair(kernel, a, b):
    """One entry at a time, which never takes the matrix products that large inputs do."""
    return np.array([[kernel.gram(x, y)[0, 0] for y in b] for x in a])


def test_greens_function_matches_the_reference():
    for case in REFERENCE["green"]:
        close(kernel_of(case).green(float(case["r"]), case["d"]), float(case["value"]))


@pytest.mark.parametrize("copies", [1, 40])
@pytest.mark.parametrize("section", ["gaussian_box", "sobolev_box", "weighted_box"])
def test_means_match_the_reference(section, copies):
    for case in REFERENCE[section][:: 1 if copies == 1 else 3]:
        weight = 1.0
        if "w" in case:
            weight = GaussianMixture(
                *([part[key] for part in case["w"]] for key in ("centre", "width", "eta"))
            )
        a, b = (Boxes([case[side]["lo"]] * copies, [case[side]["hi"]] * copies, weight) for side in "AB")
        close(kernel_of(case).gram(a, b), float(case["value"]))


@pytest.mark.parametrize(("offset", "spread"), [(0, 0.2), (0, 1), (1e6, 20), (0, 1e4), (-1e9, 5)])
def test_the_gaussian_matches_its_closed_form_in_high_precision(offset, spread):
    def antiderivative(z):
        z = abs(z)
        return mpmath.exp(-z * z) / 2 - mpmath.sqrt(mpmath.pi) / 2 * z * mpmath.erfc(z) if z < 60 else 0

    def exact(*ends):
        a, b, c, d = (mpmath.mpf(end) / mpmath.sqrt(2) for end in ends)
        b, d = b + mpmath.mpf("1e-25"), d + mpmath.mpf("1e-25")
        total = mpmath.sqrt(mpmath.pi) * max(0, min(b, d) - max(a, c))
        total += antiderivative(a - d) + antiderivative(b - c) - antiderivative(a - c) - antiderivative(b - d)
        return float(total / (b - a) / (d - c))

    lo, hi = awkward(np.random.default_rng(0), 12, 1, offset, spread)
    ends = np.hstack([lo, hi]).tolist()
    with mpmath.workdps(90):
        truth = [[exact(*a, *b) for b in ends] for a in ends]
    for copies in (1, 40):
        close(Gaussian(1.0).gram(Boxes(np.tile(lo, (copies, 1)), np.tile(hi, (copies, 1))))[:12, :12], truth)


@pytest.mark.parametrize("d", [1, 3, 8, 20])
@pytest.mark.parametrize("sigma", [0.32, 0.355, 0.41, 0.5])
def test_opposite_corners_keep_their_relative_accuracy(d, sigma):
    x = np.repeat([[0.0] * d, [1.0] * d], 150, axis=0)
    gram = Gaussian(sigma).gram(Boxes(x, x + 1e-15), x)
    close(gram[0, -1], np.exp(-d / 2 / sigma**2))


@pytest.mark.parametrize(("d", "k"), [(1, 1), (2, 2), (3, 4), (20, 11), (2, 41), (1, 1000)])
@pytest.mark.parametrize("reach", [1e-8, 2.0, 30.0, 600.0])
def test_the_mixture_of_gaussians_is_the_bessel_function(d, k, reach):
    kernel, r = Sobolev(k), reach * np.r_[0, np.geomspace(1e-12, 1, 40), np.linspace(0, 1, 40)]
    lengths, weights = kernel.mixture(d, reach)
    close(np.exp(-((r[:, None] / lengths) ** 2)) @ weights, kernel.green(r, d), rtol=3e-13)


@pytest.mark.parametrize("k", [1, 2, 5, 12])
@pytest.mark.parametrize("spread", [1, 100])
def test_the_closed_form_on_a_line_is_the_mixture(k, spread):
    lo, hi = awkward(np.random.default_rng(k), 20, 1, 1e3, spread)
    lo[:3], hi[:3] = [lo[5], hi[5], lo[6]], [hi[5] + 1, hi[5], hi[6]]
    boxes = Boxes(lo, hi)
    lengths, weights = Sobolev(k).mixture(1, 1e3)
    parts = [
        weight * Gaussian(length / 2**0.5).gram(boxes)
        for length, weight in zip(lengths, weights, strict=True)
    ]
    close(Sobolev(k).gram(boxes), sum(parts))


@pytest.mark.parametrize(
    ("kernel", "d"),
    [
        (Gaussian(0.1), 2),
        (Gaussian(3.0), 20),
        (Gaussian(0.7, normalise=True), 3),
        (Sobolev(2, 3.0), 2),
        (Sobolev(30), 5),
    ],
)
@pytest.mark.parametrize("weighted", [False, True])
def test_large_matrices_agree_with_single_entries(kernel, d, weighted):
    random = np.random.default_rng(d)
    n = 30 if weighted and isinstance(kernel, Sobolev) else 150
    lo, hi = awkward(random, n, d, 1e5)
    hi[::3] = lo[::3]
    weight = 2.0
    if weighted:
        weight = GaussianMixture(1e5 + random.normal(size=(1, d)), random.uniform(0.3, 2, (1, d)))
        lo[1::4, 0], hi[2::5, -1] = -np.inf, np.inf
    boxes = Boxes(lo, hi, weight)
    gram = kernel.gram(boxes)
    assert (gram == gram.T).all()
    assert np.linalg.eigvalsh(gram)[0] > -1e-13 * gram.trace()
    close(gram[:6, :6], pair_by_pair(kernel, boxes[:6], boxes[:6]))
    close(kernel.gram(boxes, boxes[::-1])[:, ::-1], gram)


def test_tiles_of_mixed_regions_fit_together():
    random = np.random.default_rng(0)
    lo, hi = awkward(random, 1700, 2)
    hi[::2] = lo[::2]
    for boxes in (Boxes(lo, hi), Boxes(lo, hi, GaussianMixture([[0, 0], [1, 1], [0, 1]]))[:600]):
        some = random.permutation(len(boxes))[:20]
        close(Gaussian(0.5).gram(boxes)[np.ix_(some, some)], Gaussian(0.5).gram(boxes[some]))


@pytest.mark.parametrize(("sigma", "width"), [(1e-4, 1.0), (0.3, 2.0), (50.0, 1e-3)])
def test_half_lines_under_a_bell_follow_sheppards_formula(sigma, width):
    correlation = width**2 / (width**2 + sigma**2)
    whole = 2 * np.pi * width**2 * sigma / np.sqrt(sigma**2 + 2 * width**2)
    angle = np.arctan2(sigma * np.sqrt(sigma**2 + 2 * width**2) / (width**2 + sigma**2), correlation)
    halves = Boxes([[-np.inf], [7]], [[7], [np.inf]], GaussianMixture([[7.0]], width))
    close(Gaussian(sigma).gram(halves)[0], whole * np.array([np.pi - angle, angle]) / (2 * np.pi))


@pytest.mark.parametrize("kernel", [Gaussian(0.8), Sobolev(2, 1.5)])
def test_thin_and_distant_weighted_boxes_are_their_centres(kernel):
    weight = GaussianMixture([[0.0, 0.0], [3.0, 1.0]], [4.0, 2.0], [1.0, 0.5])
    x = np.array([[0.25, 0.5], [20.0, -9.0], [3.0, 1.5]])
    truth = np.outer(weight(x), weight(x)) * kernel.gram(x)
    for boxes in (Boxes(x - 2**-30, x + 2**-30, weight), Boxes.points(x, weight)):
        close(kernel.gram(boxes)[0, 1:], truth[0, 1:])


def test_large_point_sets_keep_their_relative_accuracy():
    x = 1e8 + np.random.default_rng(0).random((300, 4))
    for sigma in (1.0, 0.08, 0.03):
        close(Gaussian(sigma).gram(x), np.exp(-((x[:, None] - x) ** 2).sum(axis=2) / (2 * sigma**2)))


@pytest.mark.parametrize("scale", [1e-40, 1e40])
def test_units_do_not_matter(scale):
    lo, hi = awkward(np.random.default_rng(0), 8, 2)
    unit = 2.0 ** round(np.log2(scale))
    boxes, scaled = Boxes(lo, hi), Boxes(lo * unit, hi * unit)
    close(Gaussian(unit).gram(scaled), Gaussian(1.0).gram(boxes))
    close(Sobolev(2, 1 / unit).gram(scaled) / unit**2, Sobolev(2).gram(boxes))
    assert np.isfinite(Gaussian(unit).gram(boxes)).all()


def test_the_gram_matrix_is_a_precomputed_kernel():
    boxes, kernel = Boxes([[0, 0], [3, 3]], [[1, 1], [4, 5]]), Sobolev(2)
    model = SVC(kernel="precomputed", C=100).fit(kernel.gram(boxes), ["near", "far"])
    assert model.predict(kernel.gram([[0.5, 0.2], [3.5, 4]], boxes)).tolist() == ["near", "far"]


@pytest.mark.parametrize(("sigma", "points"), [(0.5, 0), (0.5, 10), (0.003, 0)])
def test_memory_stays_within_twice_the_result(sigma, points):
    lo = np.random.default_rng(0).random((2000, 2))
    hi = lo + 0.1
    hi[5 : 5 + 2 * points : 2] = lo[5 : 5 + 2 * points : 2]
    tracemalloc.start()
    gram = Gaussian(sigma).gram(Boxes(lo, hi), Boxes(lo, hi))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * gram.nbytes


def test_no_regions_give_an_empty_matrix():
    assert Gaussian().gram(np.zeros((0, 2)), Boxes([[0, 0]], [[1, 1]])).shape == (0, 1)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Gaussian(0), "sigma must be positive"),
        (lambda: Gaussian(np.nan), "sigma must be positive"),
        (lambda: Gaussian([1, 2]), "one positive number"),
        (lambda: Sobolev(1.5), "positive integer"),
        (lambda: Sobolev(1).gram([[0, 0]]), "k > d/2"),
        (lambda: Sobolev(200, 1e-3).gram([[0]]), "range of floats"),
        (lambda: Gaussian().gram(Boxes([[0, 0]], [[1, 1]]), [[0, 0, 0]]), "mismatched dimensions"),
        (lambda: Gaussian().gram([[np.nan]]), "NaN"),
    ],
)
def test_bad_kernels_are_refused(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_solving_imports_nothing_heavy():
    script = (
        "import sys; from lemmata.numerics.regions import Boxes, Sobolev, solve_average_risk as solve;"
        "solve(Boxes([[0, 0]], [[1, 1]]), [1], Sobolev(2), 1, 'hinge')([[0, 1]]);"
        "sys.exit(bool({'sympy', 'numba', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_flat_list_takes_its_dimension_from_the_other_side():
    assert Gaussian().gram([1, 2], [[1, 2], [1, 4]]).tolist() == [[1, pytest.approx(np.exp(-2))]]
    assert Gaussian().gram([], [[1, 2]]).shape == (0, 1)
    with pytest.raises(InputError, match="dimension d"):
        Sobolev(2).green(1, 1.5)
