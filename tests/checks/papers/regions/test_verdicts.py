from fractions import Fraction

import pytest
from lemmata.checks import check, shipped_paper
from lemmata.checks.papers.regions import cases, spaces
from lemmata.checks.papers.regions.proposition_5 import equation_17
from lemmata.checks.papers.regions.proposition_6 import equation_23
from lemmata.checks.papers.regions.quantities import Bounds
from lemmata.checks.papers.regions.remark_2 import STRADDLING
from lemmata.theory.errors import InputError

CLAIMS = {claim.name: claim for claim in shipped_paper("regions")}
NUMBERED = {
    "assumption-1": "argued",
    "theorem-1": "argued",
    "theorem-2": "argued",
    "theorem-3": "proved",
    "proposition-1": "certified",
    "proposition-2": "proved",
    "proposition-3": "refuted",
    "proposition-4": "proved",
    "proposition-5": "argued",
    "proposition-6": "argued",
    "remark-1": "certified",
    "remark-2": "certified",
    "remark-3": "certified",
    "remark-4": "argued",
}
ERRATA = [claim for claim in CLAIMS.values() if claim.declared_erratum]


@pytest.fixture(scope="module")
def verdicts():
    return check(CLAIMS.values())


def test_the_numbered_results(verdicts):
    assert {
        claim.name: verdicts[claim.name].status for claim in CLAIMS.values() if "/" not in claim.name
    } == NUMBERED


@pytest.mark.parametrize(
    "claim", [claim for claim in CLAIMS.values() if claim not in ERRATA], ids=lambda claim: claim.name
)
def test_a_claim_holds_as_strongly_as_its_form_allows(verdicts, claim):
    source = claim.reading or claim
    assert verdicts[claim.name].status == (
        "argued" if source.argued else "certified" if source.body else "proved"
    )
    assert not verdicts[claim.name].unsupported


@pytest.mark.parametrize("claim", ERRATA, ids=lambda claim: claim.name)
def test_an_erratum_falls_to_its_declared_witness_and_has_a_checked_repair(verdicts, claim):
    verdict, erratum = verdicts[claim.name], claim.declared_erratum
    assert verdict.status == "refuted"
    for name, value in erratum.witness.items():
        assert verdict.witness[name] == (Fraction(value) if isinstance(value, str) else value)
    assert verdicts[verdict.repair].status in ("proved", "certified")
    assert erratum.why and erratum.effect and erratum.severity


@pytest.mark.parametrize(
    "name, left, right",
    [
        ("proposition-3", 3 / 2, 1 / 2),
        ("remark-3/points-and-regions", 1 / 3, 1 / 6),
        ("section-6/gaussian", 2.506628274631, 1),
    ],
)
def test_the_two_sides_at_a_witness(verdicts, name, left, right):
    shown = verdicts[name].values
    assert [float(Fraction(shown[side])) for side in ("left", "right")] == pytest.approx(
        [left, right], rel=1e-6
    )


@pytest.mark.parametrize("equation", [equation_17, equation_23])
def test_the_embedding_constants_need_the_square_root(equation):
    assert equation(Bounds(cases.STRETCHED, "printed")).truth() is False
    assert equation(Bounds(cases.STRETCHED, "repaired")).truth() is True


def test_proposition_3_needs_connected_regions_even_with_mass_1():
    assert CLAIMS["proposition-3"].body(STRADDLING).truth() is False


def test_a_larger_lambda_is_judged_within_the_condition_of_29(verdicts):
    claim, shown = CLAIMS["section-5/larger-lambda"], verdicts["section-5/larger-lambda"].values
    assert Fraction(shown["left"]) > 4 * Fraction(shown["right"]) > 0
    outside = claim.body(problem=cases.overlapping(1, "1e-4"), c=10)
    assert outside.truth() is True and not outside.certifies()


def test_every_listed_instance_meets_the_hypotheses_and_could_have_failed(verdicts):
    idle = [name for name in CLAIMS if any("listed instance" in line for line in verdicts[name].evidence)]
    assert idle == []


def test_every_claim_says_what_it_is_and_where():
    assert all(claim.text and claim.ref and claim.text.count("$") % 2 == 0 for claim in CLAIMS.values())


@pytest.mark.parametrize(
    "space, outsider",
    [
        (spaces.line_problems(), cases.mixed(1, 1, w=2)),
        (spaces.line_problems(least_weight=1), cases.mixed(1, 1, w="1/2")),
        (spaces.line_problems(least_k=2), cases.mixed(1, 1)),
        (spaces.line_problems(spaces.SMOOTH), cases.mixed(1, 1, "hinge")),
        (spaces.line_problems(connected=True), cases.disconnected(1, "quadratic")),
        (spaces.line_problems(points=False), cases.mixed(1, 1)),
    ],
)
def test_a_witness_must_meet_the_hypotheses(space, outsider):
    with pytest.raises(InputError, match="not one of"):
        space.read(outsider)
