"""Each approximation claim holds, a just false twin is refuted, and random instances obey the bounds."""

import dataclasses
from fractions import Fraction

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lemmata.checks import check, equal
from lemmata.checks.claims.registry import shipped_paper
from lemmata.checks.claims.scope import scope_of
from lemmata.checks.instances.body import Instances
from lemmata.checks.papers.distributions import lemma_1, lemma_2, theorem_1
from lemmata.checks.papers.distributions.approximation_spaces import COMPOSITE, LAPLACE, RADIAL, RIDGE
from lemmata.numerics.distributions import decompose, spanning_directions
from lemmata.theory.distributions import approximation, sharper
from lemmata.theory.notation import Expr

RESULTS = ("lemma-1", "lemma-2", "theorem-1", "theorem-2", "corollary-1", "corollary-2")
CLAIMS = {c.name: c for c in shipped_paper("distributions") if c.name.split("/")[0] in RESULTS}
ERRATA = [name for name, claim in CLAIMS.items() if claim.fault]


def first_comparison(relation):
    return first_comparison(relation.parts[0]) if hasattr(relation, "parts") else relation


def rescaled(claim, factor=None):
    """The same body with a smaller right side: by default, a hundredth below what its instances reach."""
    if factor is None:
        instances = Instances(claim.body, scope_of(claim))
        sides = [
            first_comparison(instances.exact(instances.read(each))).floats for each in claim.examples or [{}]
        ]
        factor = Fraction(0.99 * max(left / right for left, right in sides))

    def body(**values):
        relation = first_comparison(claim.body(**values))
        return dataclasses.replace(relation, right=relation.right * factor)

    return claim.variant(body=body, search=0)


def tightened(claim):
    """The same closed form, with the right side of its first link lower by a hundredth."""
    statement = scope_of(claim).statement
    link = statement.args[0] if statement.op == "and" else statement
    return claim.variant(statement=Expr(link.op, link.args[0], link.args[1] * Fraction(99, 100)))


BODIES = {
    "lemma-1": lambda d, q: lemma_1.spans(spanning_directions(d, q)[: -1 if d > 1 else None], q),
    "lemma-1/decomposition": lambda Q: lemma_1.represents(decompose(Q), -Q),
    "lemma-2/interpolant": lambda g, N, u: equal(lemma_2.spline_at(g, N, u), g(min(max(u, -2), 2))),
}


def twin(name):
    claim = CLAIMS[name]
    if name in BODIES:
        return claim.variant(body=BODIES[name], search=0)
    return rescaled(claim) if claim.body else tightened(claim)


@pytest.mark.parametrize("name", CLAIMS)
def test_verdict(name):
    claim = CLAIMS[name]
    expected = "undefined" if claim.fault else "certified" if claim.body else "proved"
    assert check(claim.variant(search=min(claim.search, 4))).status == expected


@pytest.mark.parametrize("name", [name for name in CLAIMS if name not in ERRATA])
def test_every_claim_has_a_refuted_twin(name):
    assert check(twin(name)).status == "refuted"


def test_the_search_alone_finds_a_false_bound():
    false = rescaled(theorem_1.theorem_1, Fraction(1, 50)).variant(examples=(), search=25)
    assert check(false).status == "refuted"


@pytest.mark.parametrize("family", [RIDGE, COMPOSITE, LAPLACE, RADIAL], ids=lambda family: family.description)
@settings(
    max_examples=12, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
@given(data=st.data())
def test_the_bounds_on_random_networks_and_measures(family, data):
    trial = data.draw(family.on_trials()["over"]["trial"].strategy())
    net, error = trial.net, trial.net.error(trial.mu)
    assert error.lo <= net.sharper_error_bound.hi
    assert (2 ** (1 + net.constants["beta"]) * net.sharper_error_bound).lo <= net.error_bound.hi
    if family is LAPLACE:
        assert (
            error <= net.value(sharper.sharper_laplace_bound) <= net.value(approximation.laplace_error_bound)
        )
    if family is RADIAL:
        assert error.lo <= net.value(approximation.radial_error_bound).hi
    theorem = "theorem-1/" if net.type == (1, 2) else "theorem-2/"
    for name, claim in CLAIMS.items():
        if name.startswith(theorem) and "trial" in claim.over and not name.endswith("layers"):
            assert claim.body(trial).truth() is not False
    assert CLAIMS[f"{theorem}c-bound"].body(net).truth() is not False


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(g=lemma_2.OVER["g"].strategy(), N=st.integers(1, 30), l=st.integers(1, 12))
def test_the_spline_bounds_on_random_functions(g, N, l):
    for name in ("lemma-2", "lemma-2/sharp"):
        assert CLAIMS[name].body(g.rough, N).looks_true()
    for name in ("theorem-2/power", "theorem-2/sharper-power"):
        assert CLAIMS[name].body(l, N).truth() is not False


@pytest.mark.parametrize(
    "name",
    [
        "lemma-2/sharp",
        "theorem-1/sharper-inner-error",
        "theorem-2/sharper-power",
        "theorem-2/sharper-polynomial",
        "theorem-2/sharper-inner-error",
        "corollary-2/sharper-polynomial",
    ],
)
def test_a_listed_instance_attains_each_sharp_bound(name):
    assert check(CLAIMS[name].variant(search=0)).slack.ratio == 1
