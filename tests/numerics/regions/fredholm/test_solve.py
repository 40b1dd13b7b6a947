"""solve_risk in every dimension, against a Nystrom solve that shares none of its code."""

import pickle
import subprocess
import sys
from functools import reduce

import numpy as np
import pytest
from lemmata.checks import at_most
from lemmata.numerics.deadline import OutOfTime, deadline
from lemmata.numerics.enclosure import Enclosure, Overlap, ToleranceError
from lemmata.numerics.regions import (
    Boxes,
    Estimate,
    Gaussian,
    GaussianMixture,
    Sobolev,
    solve_average_risk,
    solve_risk,
)
from lemmata.numerics.regions.fredholm.multi_d import refine
from lemmata.numerics.regions.fredholm.solve import DEFAULT_TOLERANCES
from lemmata.numerics.regions.model.losses import convex_loss
from lemmata.theory.errors import InputError

KINDS = {"quadratic": "smooth", "logistic": "smooth", "squared_hinge": "differentiable", "hinge": "kinked"}


def four(d):
    inner, outer = [1] + [0.1] * (d - 1), [-2] * d
    lo, hi = [[-1] * d, [0.5] + [-0.5] * (d - 1), inner, outer], [[0] * d, [2] + [1] * (d - 1), inner, outer]
    return Boxes(lo, hi), np.array([1.0, -1, 1, -1])


def probes(d, count=40):
    boxes = four(d)[0]
    return np.vstack([np.random.default_rng(d).uniform(-1.5, 2, (count, d)), boxes.lo, boxes.hi])


def nystrom(boxes, y, kernel, lam, loss, count, x):
    """f at x and min R, by Gauss's rule on each box and Newton's method."""
    loss, nodes, masses, labels = convex_loss(loss), [], [], []
    unit, weights = np.polynomial.legendre.leggauss(count)
    for lo, hi, label in zip(boxes.lo, boxes.hi, y, strict=True):
        axes = [
            (a + (b - a) * (unit + 1) / 2, weights / 2) if a < b else ([a], [1.0])
            for a, b in zip(lo, hi, strict=True)
        ]
        grid = np.stack(np.meshgrid(*(axis[0] for axis in axes), indexing="ij"), axis=-1).reshape(-1, len(lo))
        density = boxes.weight(grid) if callable(boxes.weight) else boxes.weight
        nodes.append(grid)
        masses.append(np.ravel(reduce(np.multiply.outer, [axis[1] for axis in axes])) * density)
        labels.append(np.full(len(grid), label))
    nodes, masses, labels = map(np.concatenate, (nodes, masses, labels))
    gram, alpha = kernel.gram(nodes), np.zeros(len(nodes))
    for _ in range(30):
        f = gram @ alpha
        residual = lam * alpha + masses * loss.slope(labels, f)
        if np.abs(residual).sum() < 1e-12:
            return kernel.gram(x, nodes) @ alpha, masses @ loss.value(labels, f) + lam / 2 * alpha @ f
        jacobian = (masses * loss.curvature(labels, f))[:, None] * gram
        jacobian[np.diag_indices(len(f))] += lam
        alpha -= np.linalg.solve(jacobian, residual)
    raise AssertionError("Newton's method did not converge")


@pytest.mark.parametrize(
    ("d", "lam", "tol", "count", "agreement"), [(2, 0.02, 1e-6, 30, 2e-6), (3, 0.01, 1e-5, 10, 1e-3)]
)
def test_the_four_items(d, lam, tol, count, agreement):
    s = solve_risk(*four(d), Sobolev(2), lam, tol=tol)
    values, risk = nystrom(*four(d), Sobolev(2), lam, "quadratic", count, probes(d))
    assert s.error_bound <= tol
    assert s(probes(d)) == pytest.approx(values, abs=agreement)
    assert s.risk == pytest.approx(risk, abs=agreement)


@pytest.mark.parametrize("d", [1, 2, 3])
@pytest.mark.parametrize("loss", ["quadratic", "logistic", "log(cosh(y - f))"])
def test_the_bound_holds_at_each_tolerance(d, loss):
    """The Gaussian has no kink, so Gauss's rule is exact to rounding. The boxes overlap, and one is flat."""
    rest = np.ones(d - 1)
    weight = GaussianMixture([[0] * d, [1] * d], [1.5, 2.0], [1.0, 0.5])
    boxes = Boxes(
        [[0, *0 * rest], [0.5, *0.5 * rest], [0.2, *-rest], [0.7] * d],
        [[1, *rest], [1.5, *rest], [0.2, *0 * rest], [0.7] * d],
        weight,
    )
    problem = (boxes, [1, -1, 1, 1], Gaussian(1.0), 0.5 if d == 3 else 0.02, loss)
    values, risk = nystrom(*problem, 9 if d == 3 else 20, probes(d))
    for tol in (1.0, 1e-3, 1e-7):
        s = solve_risk(*problem, tol=tol)
        assert np.abs(s(probes(d)) - values).max() <= s.error_bound + 1e-13 <= tol
        assert s.minimum.lo - 1e-13 <= risk <= s.minimum.hi + 1e-13


@pytest.mark.parametrize("d", [1, 2, 3])
@pytest.mark.parametrize("loss", KINDS)
def test_the_default_is_reached_and_contains_a_finer_solution(d, loss):
    problem = (*four(d), Sobolev(2), 0.02, loss)
    s = solve_risk(*problem)
    assert s.error_bound <= DEFAULT_TOLERANCES[KINDS[loss]][d - 1]
    rough = solve_risk(*problem, tol=100 * s.error_bound)
    assert np.abs(s(probes(d, 8)) - rough(probes(d, 8))).max() <= rough.error_bound
    assert s.minimum.overlaps(rough.minimum) and s.minimiser_norm.overlaps(rough.minimiser_norm)
    # Proposition 4, and each solution's optimality for its own risk.
    other = solve_average_risk(*problem)
    assert other.risk <= s.average_risk <= s.risk


@pytest.mark.parametrize("d", [1, 2, 3])
@pytest.mark.parametrize("kernel", [Sobolev(2, 1.5), Sobolev(5), Gaussian(0.4, normalise=True)])
def test_the_linear_loss_has_one_minimiser_for_both_risks(d, kernel):
    rest = np.ones(d - 1)
    weight = GaussianMixture([[0] * d], 1.0)
    boxes = Boxes([[0, *rest], [1e6, *rest], [0, *rest]], [[1e-9, *2 * rest], [1e6 + 1, *rest], [1, *rest]])
    boxes = boxes + Boxes([[0] * d, [0.5] * d], [[1] * d, [2] * d]).union()
    for regions in (boxes, Boxes([[0.5, *-rest]], [[np.inf, *rest]], weight, normalise=True)):
        problem = (regions, [1, -1, -1, 1][: len(regions)], kernel, kernel.peak(d), "linear")
        s, other = solve_risk(*problem, tol=1e-7), solve_average_risk(*problem)
        assert np.abs(s(probes(d, 4)) - other(probes(d, 4))).max() <= s.error_bound + 1e-13
        assert s.minimum.lo - 1e-13 <= other.risk <= s.minimum.hi + 1e-13
        assert s.means() == pytest.approx(other.means(), abs=1e-6)


@pytest.mark.parametrize("d", [1, 2])
@pytest.mark.parametrize("loss", ["quadratic", "hinge", "abs(y - f)"])
def test_points_alone_give_the_classical_solution(d, loss):
    x = np.random.default_rng(0).normal(size=(12, d))
    problem = (np.vstack([x, x[:1]]), np.sign(np.sin(3 * np.arange(1, 14))), Sobolev(2), 0.01, loss)
    s = solve_risk(*problem, tol=1e-4)
    assert np.abs(s(x) - solve_average_risk(*problem)(x)).max() <= s.error_bound + 1e-12


@pytest.mark.parametrize("loss", ["quadratic", "hinge"])
def test_segments_in_space_solve_a_problem_on_the_line(loss):
    """The kernel of k = 2 in d = 3 is a multiple of that of k = 1 in d = 1."""
    (boxes, y), x = four(1), np.linspace(-3, 3, 25)[:, None]
    line = solve_risk(boxes, y, Sobolev(1), 0.1, loss)
    lam = 0.1 * Sobolev(2).peak(3) / Sobolev(1).peak(1)

    def embed(points):
        return np.pad(points, ((0, 0), (1, 1)))

    for tol in (0.3, 0.06 if loss == "hinge" else 1e-3):
        s = solve_risk(Boxes(embed(boxes.lo), embed(boxes.hi)), y, Sobolev(2), lam, loss, tol=tol)
        assert np.abs(s(embed(x)) - line(x)).max() <= s.error_bound - line.error_bound
        assert s.minimum.overlaps(line.minimum)


def test_many_points_agree_with_few():
    s = solve_risk(*four(2), Sobolev(2), 0.02, tol=1e-3)
    x = np.random.default_rng(1).uniform(-1.2, 0.4, (40_000, 2)) ** [1, 3]
    assert s(x)[:30] == pytest.approx(s(x[:30]), abs=1e-11)
    assert s(np.empty((0, 2))).shape == (0,)


def test_a_missed_tolerance_carries_the_best_solution(monkeypatch):
    monkeypatch.setattr(refine, "WORK", 3e9)
    with pytest.raises(ToleranceError, match="min R is in") as caught:
        solve_risk(*four(2), Sobolev(2), 0.02, "hinge", tol=1e-9)
    assert 1e-9 < caught.value.solution.error_bound < 0.5
    assert caught.value.solution.risk in caught.value.best
    with pytest.warns(RuntimeWarning, match="the error bound reached"):
        assert solve_risk(*four(2), Sobolev(2), 1e-6).error_bound > 1e-3


@pytest.mark.parametrize("d", [1, 2])
def test_a_minimiser_of_zero(d):
    box = Boxes([[0] * d] * 2, [[1] * d] * 2)
    for y in ([1, -1], [0, 0]):
        s = solve_risk(box, y, Sobolev(2))
        assert np.abs(s(probes(d, 2))).max() <= s.error_bound <= 1e-9


@pytest.mark.parametrize("d", [1, 2])
def test_a_region_whose_weight_underflows(d):
    s = solve_risk(Boxes([[50] * d], [[51] * d], GaussianMixture([[0] * d], 0.1)), [1], Sobolev(2))
    assert np.abs(s([[50.5] * d])).max() <= s.error_bound < 1e-100


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"lam": 0}, "positive"),
        ({"lam": np.nan}, "positive"),
        ({"tol": 0}, "tol"),
        ({"tol": "small"}, "tol"),
        ({"y": [1, np.nan, 1, 1]}, "NaN"),
        ({"y": [1, -1]}, "mismatched"),
        ({"kernel": Sobolev(1)}, "k > d/2"),
        ({"kernel": Sobolev(101)}, "k <= 100"),
        ({"loss": "sin(y*f)"}, "convex"),
        ({"regions": four(4)[0], "kernel": Gaussian()}, "d = 1, 2, 3"),
        ({"regions": four(1)[0], "kernel": Gaussian(1e-6)}, "limit"),
    ],
)
def test_bad_input(change, message):
    with pytest.raises(InputError, match=message):
        solve_risk(**{"regions": four(2)[0], "y": four(2)[1], "kernel": Sobolev(2), **change})


def test_a_deadline_is_honoured():
    with pytest.raises(OutOfTime), deadline(1e-9):
        solve_risk(*four(2), Sobolev(2))


def test_no_heavy_import():
    code = (
        "import sys; from lemmata.numerics.regions import Boxes, Sobolev, solve_risk;"
        "[solve_risk(Boxes([[0] * d], [[1] * d]), [1], Sobolev(2), 1, 'hinge') for d in (1, 2)];"
        "assert not {'numba', 'sklearn', 'sympy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("d", "loss", "rigorous"),
    [
        (1, "logistic", True),
        (1, "abs(y - f)", True),
        (1, "(y - f)^2 - exp(-10^8 * (f - 0.123)^2) / 10^6", False),
        (2, "quadratic", False),
        (3, "hinge", False),
    ],
)
def test_only_what_is_proved_is_an_enclosure_or_decides(d, loss, rigorous):
    s = solve_risk(np.eye(1, d), [1], Sobolev(2), 1, loss, tol=0.1)
    assert s.rigorous == rigorous
    for bounds in (s.minimum, s.minimiser_norm, s.enclose([0] * d)):
        assert isinstance(bounds, Enclosure if rigorous else Estimate)
        assert -1 < bounds < 2
        assert at_most(bounds, 2).truth() is (True if rigorous else None)
        assert at_most(2, bounds / 2).truth() is (False if rigorous else None)


def test_an_estimate_compares_by_its_bounds():
    bounds = pickle.loads(pickle.dumps(Estimate(1, 2)))
    assert (bounds.lo, bounds.mid, bounds.hi, bounds.width, bounds + 1) == (1, 1.5, 2, 1, 2.5)
    assert 1.2 in bounds and 3 not in bounds and bounds <= Estimate(3, 4)
    with pytest.raises(Overlap):
        _ = bounds > 1.2
