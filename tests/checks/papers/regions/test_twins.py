"""No check is one that cannot fail: each true claim has a false twin, and survives a fresh search."""

import functools
from dataclasses import replace
from fractions import Fraction

import pytest
from lemmata.checks import agree, at_most, check, shipped_paper
from lemmata.checks.instances.relations import Implication, Junction
from lemmata.checks.papers.regions.proposition_4 import MASS_1
from lemmata.checks.papers.regions.quantities import semidefinite
from lemmata.numerics.enclosure import Enclosure
from lemmata.numerics.regions.rigorous import gram

CLAIMS = {claim.name: claim for claim in shipped_paper("regions")}
TRUE = [claim for claim in CLAIMS.values() if claim.machine_checked and not claim.fault]

IDENTITIES = """
    section-2/energy section-2/equation-2 theorem-1/equation-3 theorem-1/equation-5 theorem-1/equation-7
    theorem-1/equation-7-radial theorem-1/equation-7-mass remark-1 remark-2/representer theorem-2/coefficients
    remark-3 remark-3/points-and-regions/repaired proposition-1 proposition-1/two-points
    theorem-3/computed proposition-2/feature-map
    proposition-3/repaired proposition-3/same-minimiser proposition-3/linear-loss proposition-5/sharp-c1
    proposition-5/smooth-minimiser section-6/gaussian/repaired
"""
"""Their twins move one side in the ninth digit."""

FACTORS = {
    "0.99": """section-2/unbounded-boxes proposition-5/sharp-c2 proposition-5/unbounded-quotient
        section-5/epsilon/repaired""",
    "0.5": """assumption-1/continuity theorem-1/growth theorem-2/growth proposition-5/value-embedding
        proposition-5/gradient-embedding/repaired proposition-6/equation-25
        proposition-6/embedding proposition-5/sharper-spread proposition-4/computed
        proposition-5/sharper-norm""",
    "0.25": """remark-2/connected proposition-4/mass-is-needed
        proposition-5/equation-21/repaired
        proposition-6/sharper-distance proposition-6/sharper-quadratic section-5/hilbert-schmidt""",
    "0.01": """section-2/flat-boxes proposition-5/sharper-smooth-gap
        proposition-6/sharper-smooth proposition-5/sharper-order section-5/equation-29""",
    "1e-5": """proposition-5/repaired proposition-5/loss-constants proposition-5/quadratic-constants
        proposition-5/small-lambda proposition-5/sharper-gap proposition-5/equation-22/repaired
        remark-4/display/repaired proposition-6/equation-24/repaired proposition-6/repaired
        proposition-6/loss-constants proposition-6/quadratic-constants""",
    "1e-30": "theorem-2/in-space",
}
"""Their twins multiply the right side of each inequality by this."""


def hollow_gram(scene):
    matrix = gram(scene.kernel, scene.regions)
    return semidefinite(
        [[entry / (1 + 9 * (i == j)) for j, entry in enumerate(row)] for i, row in enumerate(matrix)]
    )


def rewritten(name, old, new):
    return {"statement": CLAIMS[name].statement.replace(old, new), "by": []}


CHANGES = {
    "assumption-1/factorisation": {"statement": "(sigma^2)^2 - sigma^2*D1^2 + D1^4 == (sigma^2 - D1^2)^2"},
    "assumption-1/equivalent-norm": {"statement": "sigma^2*(1 + u) <= sigma^2 + u"},
    "proposition-2/computed": {"body": hollow_gram},
    "proposition-2": rewritten("proposition-2", "alpha(k)*alpha(l)", "alpha(k)"),
    "proposition-2/equation-14": rewritten("proposition-2/equation-14", "==", "== 2*"),
    "proposition-2/square": rewritten("proposition-2/square", "alpha(k)*alpha(l)", "alpha(k)"),
    "proposition-2/nonnegative": rewritten("proposition-2/nonnegative", "alpha(k)*alpha(l)", "alpha(k)"),
    "proposition-2/beta": rewritten("proposition-2/beta", "w(X(i))*inner", "inner"),
    "theorem-3": rewritten("theorem-3", "lambda/2*norm", "lambda*norm"),
    "theorem-3/mean": rewritten("theorem-3/mean", "w(X(i))*beta", "beta"),
    "theorem-3/losses": rewritten("theorem-3/losses", "w(X(k))*beta", "beta"),
    "theorem-3/equation-13": {"given": [], "by": []},
    "proposition-4": {"given": [MASS_1], "by": []},
    "proposition-4/tangent": {"given": []},
    "proposition-3/equation-16/repaired": {"given": []},
    "proposition-4/jensen": {"given": [MASS_1], "by": []},
    "proposition-5/square-root/repaired": {"given": ["lambda/3*norm^2 <= R0"]},
    "proposition-5/larger-order/repaired": {"over": {"k": "[1, oo)"}},
    "proposition-5/norm-bound/repaired": rewritten("proposition-5/norm-bound/repaired", "sqrt", ""),
    "proposition-5/equation-18/repaired": rewritten("proposition-5/equation-18/repaired", "2*R0", "R0"),
    "proposition-5/equation-19/repaired": rewritten("proposition-5/equation-19/repaired", "2*R0", "R0"),
    "proposition-5/slope-bound/repaired": rewritten("proposition-5/slope-bound/repaired", "L", "L/2"),
    "proposition-5/equation-20/repaired": {"given": CLAIMS["proposition-5/equation-20/repaired"].given[1:]},
    "remark-4/nonincreasing": {"over": {"mu": "(0, oo)"}},
    "remark-4/quadratic": {"over": {"mu": "(0, oo)"}},
    "proposition-6/chain": {"statement": "abs(R_at_m - R_at_o) <= K"},
    "proposition-6/combination": {"given": ["lambda/2*norm^2 <= 3*K"]},
    "section-5/rearrangement": {"given": ["error <= (sqrt(epsilon)*norm + 2*k_m*error)/lambda"]},
    "section-5/larger-lambda/repaired": {"over": {"mu": "(k_m, oo)"}},
    "appendix-a/cauchy-schwarz": {"statement": "(f1*k1 + f2*k2)^2 <= f1^2*k1^2 + f2^2*k2^2"},
    "appendix-a/kernels": {
        "over": {"alpha": "[-3, 3]"},
        "examples": [{**CLAIMS["appendix-a/kernels"].examples[-1], "alpha": -1}],
    },
    "appendix-b/squared-norm/repaired": {
        "statement": "(t*h1 + (1 - t)*g1)^2 == t*h1^2 + (1 - t)*g1^2 - t*(h1 - g1)^2"
    },
    "appendix-b/sum-rule": {"statement": "p + q <= t*(p_h + q_h) + (1 - t)*(p_g + q_g) - 2*t*(1 - t)*delta"},
    "appendix-b/near-the-minimum": {"statement": "delta <= other - least"},
    "appendix-b/closed-interval": {"over": {"x": "reals"}},
}


def altered(claim, change):
    """The change of a claim that applies this to each comparison in its conclusion."""

    def walk(relation):
        if isinstance(relation, Junction):
            return replace(relation, parts=tuple(map(walk, relation.parts)))
        if isinstance(relation, Implication):
            return replace(relation, conclusion=walk(relation.conclusion))
        return change(relation)

    return {"body": functools.wraps(claim.body)(lambda **values: walk(claim.body(**values)))}


def moved(comparison):
    one, other = comparison.left, Enclosure.of(comparison.right)
    return agree(one, other + (1 + abs(other)) / 10**9)


def scaled(factor):
    return lambda comparison: at_most(comparison.left, Fraction(factor) * comparison.right)


CHANGES |= {name: altered(CLAIMS[name], moved) for name in IDENTITIES.split()}
CHANGES |= {
    name: altered(CLAIMS[name], scaled(by)) for by, names in FACTORS.items() for name in names.split()
}


def test_no_claim_lacks_a_twin():
    """An erratum is itself the false twin of its repair."""
    assert set(CHANGES) == {claim.name for claim in TRUE}


@pytest.mark.parametrize("name", CHANGES)
def test_the_twin_is_refuted(name):
    assert check(CLAIMS[name].variant(**CHANGES[name])).status == "refuted"


@pytest.mark.parametrize(
    "claim", [claim for claim in TRUE if claim.over and claim.body], ids=lambda claim: claim.name
)
def test_random_regions_give_no_counterexample(claim):
    assert check(claim.variant(examples=()), seed=2013).status == "tested"
