"""The verdicts, a false twin of each step about numbers and each body, and samples of each such step."""

import dataclasses
import functools
import inspect
from fractions import Fraction

import numpy as np
import pytest
from lemmata.checks import Status, check, shipped_paper
from lemmata.checks.claims.scope import scope_of
from lemmata.checks.instances.relations import Comparison, Implication
from lemmata.numerics.enclosure import enclose
from lemmata.numerics.enclosure.floats import on_arrays
from lemmata.theory.notation import Expr
from lemmata.theory.terms.binders import reduced

NUMBERED = {
    **dict.fromkeys(["lemma-2", "theorem-1", "theorem-2", "corollary-1", "corollary-2"], "proved"),
    **dict.fromkeys(["proposition-1", "lemma-4"], "proved"),
    "lemma-1": "certified",
    **dict.fromkeys(["lemma-3", "lemma-6", "lemma-7", "lemma-8", "lemma-9"], "argued"),
    **dict.fromkeys(["theorem-3", "proposition-2"], "argued"),
    **dict.fromkeys(["lemma-5", "theorem-4", "theorem-5"], "refuted"),
}
CLAIMS = list(shipped_paper("distributions"))
SOUND = [claim for claim in CLAIMS if claim.machine_checked and claim.fault is None]
BODIES = [claim for claim in SOUND if claim.body]
STEPS = [claim for claim in SOUND if claim.statement and not scope_of(claim).kinds and not claim.by]

# A twin asks each left side to stay below its right side by a share of their size. Most steps are sharp
# enough for one in a thousand to be too much, and these have more room.
ROOM = {
    **{
        f"theorem-5/{name}": "1/10"
        for name in (
            "threshold",
            "second-exponent",
            "radii",
            "epsilon-in-m",
            "epsilon-in-m-dense",
        )
    },
    "lemma-7/exact-tails": "1/2",
    **dict.fromkeys(["lemma-5/sensitivity", "lemma-5/one-ball", "lemma-9/scale"], "99/100"),
    **dict.fromkeys(["lemma-6/exact-tails", "lemma-8/exact-tails", "theorem-5/positive-constants"], "99/100"),
    "theorem-4/best-tangent": "1/10",
    **dict.fromkeys(["lemma-5/no-constants-suffice", "theorem-5/no-constant-suffices"], "99/100"),
    "theorem-4/no-constants-suffice": "101/100",
    "lemma-5/large-radius/repaired": "101/100",  # its left side is 0
}


def each(claims):
    return pytest.mark.parametrize("claim", claims, ids=lambda claim: claim.name)


@pytest.fixture(scope="module")
def verdicts():
    return check(CLAIMS)


def test_the_numbered_results(verdicts):
    assert {name: verdicts[name].status for name in NUMBERED} == NUMBERED
    assert verdicts.troubles() == []


@each(CLAIMS)
def test_each_verdict_is_as_strong_as_its_kind_of_claim_allows(verdicts, claim):
    verdict = verdicts[claim]
    if erratum := claim.declared_erratum:
        assert verdict.status is Status.REFUTED
        assert verdict.witness.keys() <= erratum.witness.keys()
        assert "declared witness is not" not in " ".join(verdict.evidence)
        assert verdicts[verdict.repair].holds
    else:
        assert verdict.status == ("argued" if claim.argued else "certified" if claim.body else "proved")
        assert verdict.unsupported == ()


def test_the_witnesses_of_the_errata(verdicts):
    negative = verdicts["theorem-5/explicit-bound"]
    assert negative.witness["m"] == 22154
    assert float(negative.values["A7"]) == pytest.approx(-9925394.744)
    assert float(verdicts["theorem-5"].values["left"]) > 20 * float(verdicts["theorem-5"].values["right"]) > 0
    assert float(verdicts["theorem-4"].values["right"]) == pytest.approx(3 * np.exp(-10))
    assert verdicts["lemma-9/dimension"].values["rank"] == "61"


def test_only_the_dense_weights_change_a_conclusion():
    severities = {claim.name: claim.fault.severity for claim in CLAIMS if claim.fault}
    assert None not in severities.values()
    gravest = {name for name, severity in severities.items() if severity == "conclusion"}
    assert gravest == {"lemma-5/dimension", "theorem-4/displayed-class", "theorem-5/rate"}


@pytest.mark.parametrize(
    ("name", "at"),
    [("theorem-4/displayed-class", {"N": 10**6}), ("theorem-5/rate", {"m": 10**20})],
)
def test_the_counterexample_needs_a_large_network(name, at):
    assert shipped_paper("distributions")[name].body(**at).truth() is True


def tighter(statement, share):
    """A formula or a relation with less room in each of its conclusions."""
    if isinstance(statement, Expr):
        if statement.op == "and":
            return Expr("and", *(tighter(link, share) for link in statement.args))
        left, right = statement.args
        return Expr(statement.op, left + share * (abs(left) + abs(right)), right)
    if isinstance(statement, Comparison):
        margin = share * (abs(statement.left) + abs(statement.right))
        return dataclasses.replace(statement, left=statement.left + margin)
    if isinstance(statement, Implication):
        return dataclasses.replace(statement, conclusion=tighter(statement.conclusion, share))
    return dataclasses.replace(statement, parts=tuple(tighter(part, share) for part in statement.parts))


def twin_of(claim, share):
    if claim.body is None:
        return claim.variant(statement=tighter(scope_of(claim).statement, share))
    body = functools.wraps(claim.body)(lambda **values: tighter(claim.body(**values), share))
    assert inspect.signature(body) == inspect.signature(claim.body)
    return claim.variant(body=body)


@each([*STEPS, *BODIES])
def test_each_claim_that_holds_has_a_refuted_twin(claim):
    assert check(twin_of(claim, Fraction(ROOM.get(claim.name, "1/1000")))).status is Status.REFUTED


def draw(domains, rng, size):
    """Floats across the domains, spread over many decades where an end is open."""
    values = {}
    for name, domain in domains.items():
        lo, hi = (
            None if end is None else on_arrays(end, list(values))(*values.values())
            for end in (domain.lo, domain.hi)
        )
        reach = 10 ** (rng.uniform(-3, {"m": 12, "n": 80}.get(name, 3), size) * rng.choice([0.2, 1], size))
        if lo is None or hi is None:
            value = reach * rng.choice([-1, 1], size) if lo is None else lo + reach
        else:
            value = lo + (hi - lo) * rng.uniform(size=size)
        values[name] = np.floor(value) if domain.integer else value
    return values


# No random point meets an equation among the hypotheses.
@each([claim for claim in STEPS if all(each.op != "eq" for each in scope_of(claim).given)])
def test_each_step_holds_on_random_points(claim):
    """Apart from the prover: floats pick the points with the least margin, and balls judge them."""
    scope = scope_of(claim)
    values = draw(scope.domains, np.random.default_rng(0), 4000)

    def side(tree):
        return on_arrays(reduced(scope.written_out(tree)), list(values))(*values.values()) + np.zeros(4000)

    met = np.logical_and.reduce([np.ones(4000), *(side(hypothesis) == 1 for hypothesis in scope.given)])
    assert met.sum() >= 10
    for link in scope.statement.args if scope.statement.op == "and" else [scope.statement]:
        left, right = map(side, link.args)
        with np.errstate(invalid="ignore"):
            excess = np.nan_to_num((left - right) / (abs(left) + abs(right)), nan=-1)
        worst = np.where(met, abs(excess) if link.op == "eq" else excess, -2).argmax()
        at = {name: Fraction(column[worst]) for name, column in values.items()}
        low, high = (enclose(reduced(scope.written_out(tree)), at) for tree in link.args)
        assert low.overlaps(high) if link.op == "eq" else low.lo <= high.hi
