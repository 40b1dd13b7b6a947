import json
import pickle
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from lemmata.numerics.enclosure import on_arrays
from lemmata.numerics.regions import Boxes, Gaussian, GaussianMixture, Sobolev, solve_average_risk
from lemmata.numerics.regions.model.losses import convex_loss
from lemmata.numerics.regions.solvers.grams import DenseGram
from lemmata.numerics.regions.solvers.interior_point import thin_factor
from lemmata.numerics.regions.solvers.newton import minimise
from lemmata.theory.errors import InputError
from numpy.testing import assert_allclose

REFERENCE = json.loads((Path(__file__).parents[3] / "reference" / "regions.json").read_text())


def singular(n, seed=0):
    """Boxes and points, of which the last two repeat the first: once with each label."""
    random = np.random.default_rng(seed)
    lo = 3 * random.random((n, 2))
    hi = lo + random.random((n, 2)) * (random.random((n, 1)) < 0.5)
    lo[-2:], hi[-2:] = lo[0], hi[0]
    y = np.sign(lo[:, 0] - 1.5 + random.normal(size=n) / 2)
    y[-2:] = 1, -1
    return Boxes(lo, hi), y


@pytest.mark.parametrize("case", REFERENCE["average_risk"], ids=lambda case: case["loss"])
def test_minimisers_match_the_reference(case):
    kernel = Sobolev(case["k"], float(case["sigma"])) if "k" in case else Gaussian(float(case["sigma"]))
    boxes = Boxes(*([region[end] for region in case["regions"]] for end in ("lo", "hi")))
    solution = solve_average_risk(boxes, case["y"], kernel, float(case["lam"]), case["loss"])
    assert_allclose(solution.alpha, np.array(case["alpha"], dtype=float), rtol=1e-11, atol=1e-12)
    assert solution.risk == pytest.approx(float(case["R_m"]), rel=1e-11)


@pytest.mark.parametrize("loss", ["quadratic", "hinge", "squared_hinge", "logistic", "linear"])
@pytest.mark.parametrize(("n", "lam"), [(6, 1e4), (6, 1e-5), (150, 1.0), (150, 1e-4)])
def test_the_duality_gap_closes_on_singular_matrices(loss, n, lam):
    boxes, y = singular(n)
    solution = solve_average_risk(boxes, y, Gaussian(), lam, loss)
    lo, hi = {"hinge": (-1, 0), "logistic": (-1, 0), "linear": (-1, -1), "squared_hinge": (None, 0)}.get(
        loss, (-1e9, 1e9)
    )
    slopes = y * np.clip(-lam * solution.alpha * y, lo, hi)
    conjugate = on_arrays(solution.problem.loss.formula.conjugate, ["y", "s"])
    dual = -conjugate(y, slopes).sum() - slopes @ Gaussian().gram(boxes) @ slopes / (2 * lam)
    assert solution.risk == pytest.approx(dual, rel=1e-9)


@pytest.mark.parametrize(("lam", "sigma"), [(0.1, 0.5), (1e-3, 0.5), (10.0, 0.02)])
def test_large_problems_meet_their_conditions_of_optimality(lam, sigma):
    random = np.random.default_rng(0)
    x, kernel = random.random((600, 8)), Gaussian(sigma)
    y, gram = np.sign(x[:, 0] - random.random(600)) * random.choice([1, 2], 600), kernel.gram(x)
    ridge = np.linalg.solve(gram + lam * np.eye(600), y)
    assert_allclose(solve_average_risk(x, y, kernel, lam).alpha, ridge, atol=1e-11 * abs(ridge).max())
    alpha = solve_average_risk(x, y, kernel, lam, "hinge").alpha
    share, margin = lam * alpha / y, y * (gram @ alpha)
    assert_allclose(share, (share + 1 - margin).clip(0, 1), atol=1e-10)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("max(0, 1 - y f)", "hinge"),
        ("log(1 + exp(-y*f))", "logistic"),
        ("max(0, 1 - y*f)^2", "squared_hinge"),
    ],
)
def test_a_users_own_loss_gives_what_its_name_does(text, name):
    boxes, y = singular(30)
    own, named = (solve_average_risk(boxes, y, Gaussian(), 0.05, loss) for loss in (text, name))
    assert_allclose(own.means(), named.means(), atol=1e-10)


@pytest.mark.parametrize("unit", [1e-6, 1.0, 1e6])
def test_the_absolute_loss_finds_the_median(unit):
    solution = solve_average_risk(
        [[0.0]] * 5, unit * np.array([1, 2, 3, 50, 900]), Gaussian(), 1e-3 / unit, "abs(y - f)"
    )
    assert solution([[0.0]]) == pytest.approx([3 * unit], rel=1e-10)


def test_a_steep_loss_does_not_overflow():
    (f,) = solve_average_risk([[0.0]], [5000], Gaussian(), 1.0, "exp(f) - y*f").means()
    assert np.exp(f) + f == pytest.approx(5000, rel=1e-12)


def test_a_points_weight_enters_its_mean():
    solution = solve_average_risk(Boxes.points([[0.0]], 2.0), [1], Sobolev(1), 1.0)
    assert [*solution.alpha, *solution([0.0]), *solution.means()] == pytest.approx([1 / 3, 1 / 3, 2 / 3])


def test_a_region_without_mass_changes_nothing():
    boxes = Boxes([[0], [90]], [[1], [np.inf]], GaussianMixture([[0.0]]))
    both, one = (solve_average_risk(boxes[:n], [1, -1][:n], Sobolev(1), 0.1, "hinge") for n in (2, 1))
    assert both([0.3]) == pytest.approx(one([0.3]))


def test_a_million_values_take_bounded_memory():
    boxes, y = singular(60)
    solution = pickle.loads(pickle.dumps(solve_average_risk(boxes, y, Gaussian(2.0))))
    x = np.random.default_rng(0).random((10**6, 2))
    tracemalloc.start()
    values = solution(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6
    assert_allclose(values[::99_999], solution.alpha @ Gaussian(2.0).beta(boxes, x[::99_999]), atol=1e-12)


@pytest.mark.parametrize("loss", ["quadratic", "abs(y - f)", "max(y - f, 3*(f - y))"])
@pytest.mark.parametrize(("x", "y"), [([0], [0]), ([0, 1], [0, 0]), ([0] * 5, [-1, 0, 0, 0, 1])])
def test_the_zero_function_can_be_the_minimiser(x, y, loss):
    assert solve_average_risk(x, y, Gaussian(), 0.1, loss)([0.5]) == pytest.approx([0], abs=1e-14)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"lam": 0}, "lambda .* must be positive"),
        ({"lam": -1}, "lambda .* must be positive"),
        ({"lam": 1e-15}, "too small"),
        ({"y": [1]}, "mismatched dimensions"),
        ({"y": [1, np.nan]}, "y has NaN"),
        ({"y": [0, 1], "loss": "hinge"}, "-1 and 1"),
        ({"kernel": Sobolev(1)}, "k > d/2"),
        ({"kernel": "rbf"}, "Gaussian"),
        ({"loss": "hindge"}, "one of quadratic"),
        ({"loss": "sqrt(abs(y - f))"}, "not convex"),
        ({"loss": "1 - exp(-(y - f)^2)"}, "not convex"),
        ({"loss": "-y*log(f)"}, "no finite value"),
    ],
)
def test_bad_problems_are_refused(change, message):
    problem = {"regions": [[0, 0], [0, 0]], "y": [1, -1], "kernel": Gaussian(), "lam": 1.0} | change
    with pytest.raises(InputError, match=message):
        solve_average_risk(**problem)


@pytest.mark.parametrize(("d", "lam"), [(1, 0.1), (2, 10.0), (2, 0.1), (2, 1e-4)])
def test_the_hinge_closes_its_duality_gap_on_a_matrix_of_low_rank(d, lam):
    random = np.random.default_rng(d)
    lo = random.random((400, d))
    regions = Boxes(lo, lo + 0.3 * random.random(lo.shape))
    y = np.sign(lo[:, 0] - 0.5 + 0.3 * random.normal(size=400)) * random.choice([1, 2], 400)
    assert thin_factor(DenseGram(Gaussian(0.5).gram(regions))) is not None
    s = solve_average_risk(regions, y, Gaussian(0.5), lam, "hinge")
    share = lam * s.alpha / y
    assert_allclose(share, share.clip(0, 1), atol=1e-8)
    assert s.risk == pytest.approx(share.sum() - lam / 2 * s.norm_squared, rel=1e-9)


@pytest.mark.parametrize("loss", ["hinge", "squared_hinge", "logistic"])
@pytest.mark.parametrize("seed", range(8))
def test_costs_over_twelve_orders_end_at_a_minimum(loss, seed):
    """Rounding keeps Newton's steps from settling here. No minimiser for lower costs may do better."""
    random = np.random.default_rng(seed)
    x, costs, loss = random.random((100, 2)), 10 ** random.uniform(0, 12, 100), convex_loss(loss)
    y = np.sign(x[:, 0] - 0.5 + 0.3 * random.normal(size=100))
    gram = DenseGram(Gaussian(1.0).gram(x) / Gaussian(1.0).peak(2) + 1)

    def risk(cap):
        alpha = minimise(gram, y, 1.0, loss, np.minimum(costs, cap))
        return costs @ loss.value(y, gram.times(alpha)) + alpha @ gram.times(alpha) / 2

    assert risk(np.inf) <= 1.001 * min(map(risk, (1e6, 1e9, 1e11)))
