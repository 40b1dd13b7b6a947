"""solve_risk in one dimension, against exact solutions."""

import json
import math
import pickle
import tracemalloc
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pytest
from lemmata.numerics.regions import (
    Boxes,
    Gaussian,
    GaussianMixture,
    RiskToleranceError,
    Sobolev,
    rigorous,
    solve_risk,
)
from lemmata.numerics.regions.fredholm.one_d import mesh, refine
from scipy.integrate import solve_bvp

REFERENCE = json.loads((Path(__file__).parents[3] / "reference" / "regions.json").read_text())
FOUR = Boxes([-1, 0.5, 1, -2], [0, 2, 1, -2]), [1, -1, 1, -1]


def exact(boxes, y, kernel, lam):
    """The solution of the quadratic loss's ODE, at the inputs' binary values."""
    sides = zip(boxes.lo[:, 0].tolist(), boxes.hi[:, 0].tolist(), strict=True)
    regions = [rigorous.box([Fraction(lo)], [Fraction(hi)]) for lo, hi in sides]
    sobolev = rigorous.Sobolev(kernel.k, Fraction(kernel.sigma))
    return rigorous.minimise_risk(
        rigorous.Problem(regions, list(map(Fraction, y)), sobolev, Fraction(lam), "quadratic")
    )


def checked_error(solution, truth, x):
    """The largest error at x, once every enclosure is seen to hold."""
    error = max(abs(truth(Fraction(t)) - Fraction(value)).hi for t, value in zip(x, solution(x), strict=True))
    assert error <= Fraction(solution.error_bound)
    assert solution.minimum.overlaps(truth.risk)
    assert solution.minimiser_norm.overlaps(truth.norm)
    return float(error)


def random_problem(seed):
    rng = np.random.default_rng(seed)
    count = rng.integers(1, 5)
    lo = rng.uniform(-3, 3, count)
    hi = lo + 10 ** rng.uniform(-3, 1, count) * (rng.random(count) < 0.75)
    kernel = Sobolev(int(rng.integers(1, 4)), 10 ** rng.uniform(-1, 0.7))
    y = rng.choice([-1.0, 1.0, 0.3], count).tolist()
    x = np.concatenate([lo, hi, rng.uniform(lo, hi), rng.uniform(-8, 8, 2)])
    return (Boxes(lo, hi), y, kernel, kernel.peak(1) * 10 ** rng.uniform(-4, 1)), x


@pytest.mark.parametrize("case", REFERENCE["fredholm_1d"])
def test_reference(case):
    boxes = Boxes(*([region[end] for region in case["regions"]] for end in ("lo", "hi")))
    s = solve_risk(boxes, case["y"], Sobolev(case["k"], float(case["sigma"])), float(case["lam"]))
    assert s.error_bound <= 1e-9
    assert all(Fraction(f) in s.enclose(float(x)) for x, f in zip(case["x"], case["f"], strict=True))
    assert s.risk == pytest.approx(float(case["R"]), abs=1e-13)
    assert s.norm_squared == pytest.approx(float(case["norm_Pf_squared"]), rel=1e-12)


def test_the_bound_holds_on_200_random_problems():
    for seed in range(200):
        problem, x = random_problem(seed)
        s = solve_risk(*problem)
        assert s.error_bound <= 1e-9
        checked_error(s, exact(*problem), x)


def test_the_bound_holds_on_meshes_that_are_too_coarse(monkeypatch):
    monkeypatch.setattr(mesh, "_first_cuts", lambda *_: [])
    errors = []
    for k, sigma, lam in [(1, 1.0, 1e-3), (1, 50.0, 1e-2), (2, 1.0, 1e-6), (3, 40.0, 1e-10), (1, 12.0, 1.0)]:
        problem = (*FOUR, Sobolev(k, sigma), lam)
        errors.append(checked_error(solve_risk(*problem, tol=1e30), exact(*problem), np.linspace(-2, 3, 21)))
    assert max(errors) > 1e-4


def test_the_bound_is_nearly_sharp_for_a_wrong_density(monkeypatch):
    certify = refine.certify
    monkeypatch.setattr(refine, "certify", lambda it, layers, lost: certify(it, [1.01 * layers[0]], lost))
    problem = (Boxes([0], [0.25]), [1], Sobolev(2), 10.0)
    s = solve_risk(*problem, tol=1)
    assert s.error_bound < 1.1 * checked_error(s, exact(*problem), [0.125])


@pytest.mark.parametrize(
    ("boxes", "kernel", "lam"),
    [
        (FOUR[0], Sobolev(2), 1e-9),
        (FOUR[0], Sobolev(2, 1e-4), 1.0),
        (FOUR[0], Sobolev(1, 1e4), 1e-6),
        (FOUR[0], Sobolev(12), 1e-3),
        (Boxes([0, 0.5, 1, 1], [1e-9, 0.5 + 1e-12, 1, 1]), Sobolev(2), 0.01),
        (Boxes([0, 5, 1e6, -3], [1e7, 6, 1e6, 0]), Sobolev(2), 1e-6),
        (Boxes([0, 1e9, -1e12, 1e9], [1, 1e9 + 1, -1e12, 1e9]), Sobolev(1), 0.01),
    ],
)
def test_extreme_scales(boxes, kernel, lam):
    s = solve_risk(boxes, FOUR[1], kernel, lam, tol=1e-9)
    x = np.concatenate([boxes.lo[:, 0] - 0.3, boxes.hi[:, 0], boxes.lo[:, 0] + 1e-3])
    checked_error(s, exact(boxes, FOUR[1], kernel, lam), x)


def test_a_union_is_one_region():
    union = Boxes([0, 0.5, 3], [1, 2, 4], weight=2.5).union() + Boxes.points([1, 5], weight=2.5).union()
    regions = [
        rigorous.box(0, 2, 2.5) | rigorous.box(3, 4, 2.5),
        rigorous.point(1, 2.5) | rigorous.point(5, 2.5),
    ]
    truth = rigorous.minimise_risk(
        rigorous.Problem(regions, [1, -1], rigorous.Sobolev(2, 1), "1/8", "quadratic")
    )
    s = solve_risk(union, [1, -1], Sobolev(2), 0.125)
    checked_error(s, truth, [0.0, 1.0, 2.5, 5.0])
    assert s.average_risk == pytest.approx(float(truth.average_risk), abs=1e-12)


def test_a_hinge_that_runs_along_its_kink():
    """With c = 1 / (4 lambda), f is 1 up to |x| = a, and then c + (1 - c) cosh(|x| - a) to the box's end."""
    c = 4.0
    a = 2 - math.log(c / (c - 1))
    x = np.linspace(-2, 2, 81)
    truth = c + (1 - c) * np.cosh(np.maximum(np.abs(x) - a, 0))
    s = solve_risk(Boxes([-2], [2]), [1], Sobolev(1), 1 / (4 * c), "hinge", tol=1e-5)
    assert np.abs(s(x) - truth).max() <= s.error_bound <= 1e-5
    with pytest.raises(RiskToleranceError, match="not 1e-12") as caught:
        solve_risk(Boxes([-2], [2]), [1], Sobolev(1), 1 / (4 * c), "hinge", tol=1e-12)
    best = caught.value.solution
    assert np.abs(best(x) - truth).max() <= best.error_bound < 1e-5
    b = 2 - a
    data = (c - 1) * (math.sinh(b) - b) / 2
    norm = 2 * a + 2 * c * (c * b + (1 - c) * math.sinh(b))
    assert caught.value.best.width < 1e-10
    assert caught.value.best.lo - 1e-15 <= data + norm / (8 * c) <= caught.value.best.hi + 1e-15


@pytest.mark.parametrize(
    ("loss", "slope"),
    [
        ("logistic", lambda f: -1 / (1 + np.exp(f))),
        ("squared_hinge", lambda f: -2 * np.maximum(1 - f, 0)),
        ("log(cosh(y - f))", lambda f: np.tanh(f - 1)),
        ("exp(-y*f)", lambda f: -np.exp(-f)),
        (
            "piecewise(abs(y - f) < 1/8, 4*(y - f)^2, abs(y - f) - 1/16)",
            lambda f: np.clip(8 * (f - 1), -1, 1),
        ),
    ],
)
def test_nonlinear_losses_against_their_ode(loss, slope):
    """A box labelled 1, under a weight that makes it lopsided."""
    weight = GaussianMixture([0.3], 0.8)
    x = np.linspace(0, 2, 201)
    s = solve_risk(Boxes([0], [2], weight), [1], Sobolev(1), 0.02, loss, tol=1e-6)
    ode = solve_bvp(
        lambda t, u: [u[1], u[0] + slope(u[0]) * weight(t) / 2 / 0.02],
        lambda a, b: [a[1] - a[0], b[1] + b[0]],
        x,
        [s(x), np.gradient(s(x), x)],
        tol=1e-8,
        max_nodes=10**5,
    )
    assert ode.success
    assert np.abs(s(x) - ode.sol(x)[0]).max() <= s.error_bound + 1e-9


@pytest.mark.parametrize("normalise", [False, True])
def test_a_half_infinite_box_under_the_gaussian_kernel(normalise):
    """For the linear loss f* = beta / lambda, which has a closed form."""
    boxes = Boxes([1], [np.inf], GaussianMixture([0], 2.0, 3.0), normalise=normalise)
    s = solve_risk(boxes, [1], Gaussian(0.5), 0.25, "linear", tol=1e-11)
    with mpmath.workdps(40):
        mass = 3 * mpmath.sqrt(2 * mpmath.pi) * mpmath.erfc(1 / mpmath.sqrt(8)) if normalise else 1
        a = mpmath.mpf(17) / 8
        for x in (-40, -3, 0.5, 1, 2.25, 9, 17, 40):
            tail = mpmath.sqrt(mpmath.pi / a) / 2 * mpmath.erfc(mpmath.sqrt(a) * (1 - 2 * x / a))
            truth = 12 * mpmath.exp(4 * x * x / a - 2 * x * x) * tail / mass
            assert abs(truth - float(s([x])[0])) <= s.error_bound


def test_a_box_many_times_longer_than_a_gaussian():
    s = solve_risk(Boxes([0], [300]), [1], Gaussian(1.0), 0.01)
    pull = math.sqrt(2 * math.pi) / 300 / 0.01
    assert s([150.0, 77.7]) == pytest.approx(pull / (1 + pull), abs=s.error_bound + 1e-15)


def test_a_million_points_take_bounded_memory_and_a_solution_pickles():
    s = pickle.loads(pickle.dumps(solve_risk(*FOUR, Sobolev(2), 0.1)))
    x = np.linspace(-5, 5, 10**6)
    tracemalloc.start()
    values = s(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * values.nbytes
    assert np.array_equal(values[::1000], s(x[::1000]))
