"""Each approximation claim holds, a twin that is just false is refuted, and random instances obey the bounds."""

import dataclasses
from fractions import Fraction

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lemmata.checks import check, equal
from lemmata.checks.papers.distributions import lemma_1, lemma_2, theorem_1
from lemmata.checks.papers.distributions.approximation_spaces import COMPOSITE, LAPLACE, RADIAL, RIDGE
from lemmata.checks.registry import shipped_paper
from lemmata.checks.scope import scope_of
from lemmata.numerics import Enclosure
from lemmata.numerics.distributions import decompose, spanning_directions
from lemmata.theory.distributions import approximation, sharper
from lemmata.theory.notation import Expr

RESULTS = ("lemma-1", "lemma-2", "theorem-1", "theorem-2", "corollary-1", "corollary-2")
CLAIMS = {c.name: c for c in shipped_paper("distributions") if c.name.split("/")[0] in RESULTS}
ERRATA = [name for name, claim in CLAIMS.items() if claim.fault]


def rescaled(claim, factor):
    """The same body, with the right side of its first comparison multiplied by a factor."""

    def body(**values):
        relation = claim.body(**values)
        while hasattr(relation, "parts"):
            relation = relation.parts[0]
        return dataclasses.replace(relation, right=relation.right * factor)

    return claim.variant(body=body, search=0)


def tightened(claim):
    """The same closed form, with the right side of its first link lower by a hundredth."""
    statement = scope_of(claim).statement
    link = statement.args[0] if statement.op == "and" else statement
    return claim.variant(statement=Expr(link.op, link.args[0], link.args[1] * Fraction(99, 100)))


# Each factor takes the bound just below what a listed instance reaches.
FACTORS = {
    "lemma-2": "1/4",
    "lemma-2/sharp": "8/9 - 1/100",
    "lemma-2/sharp-attained": "99/100",
    "theorem-1": "1/5",
    "theorem-1/inner-error": "1/20",
    "theorem-1/outer-error": "1/10",
    "theorem-1/c-bound": "1/2",
    "theorem-1/count-built": "99/100",
    "theorem-1/sharper-inner-error": "1/5",
    "theorem-1/sharper": "1/2",
    "theorem-1/sharper-attained": "99/100",
    "theorem-2": "1/25",
    "theorem-2/power": "1/16",
    "theorem-2/polynomial": "1/50",
    "theorem-2/inner-error": "1/500",
    "theorem-2/outer-error": "1/50",
    "theorem-2/c-bound": "1/3",
    "theorem-2/count-built": "99/100",
    "theorem-2/sharper-power": "9/10",
    "theorem-2/sharper-polynomial": "9/10",
    "theorem-2/sharper-inner-error": "1/50",
    "theorem-2/sharper": "1/6",
    "corollary-1": "1/100",
    "corollary-1/sharper": "9/10",
    "corollary-2": "1/20",
    "corollary-2/sharper-polynomial": "9/10",
    "theorem-1/layers": "99/100",
    "theorem-2/layers": "99/100",
}
BODIES = {
    "lemma-1": lambda d, q: lemma_1.spans(spanning_directions(d, q)[: -1 if d > 1 else None], q),
    "lemma-1/decomposition": lambda Q: lemma_1.represents(decompose(Q), -Q),
    "lemma-2/interpolant": lambda g, N, u: equal(lemma_2.relu_sum(g, N, u), g(min(max(u, -2), 2))),
}


def twin(name):
    claim = CLAIMS[name]
    if name in FACTORS:
        return rescaled(claim, Enclosure.of(FACTORS[name]).lo)
    return claim.variant(body=BODIES[name], search=0) if claim.body else tightened(claim)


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
