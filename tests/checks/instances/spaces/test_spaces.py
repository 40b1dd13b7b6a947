from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lemmata.checks import Claim, Hoelder, Lipschitz, Measures, Polynomials, at_most, check
from lemmata.numerics import Ball, interpolant, seminorm, sup_norm
from lemmata.theory.errors import InputError

quick = settings(max_examples=30, derandomize=True, deadline=None, database=None)


@quick
@given(st.one_of(Hoelder("[-1, 3]").strategy(), Lipschitz("[0, pi]").strategy()))
def test_the_known_seminorm_is_the_computed_one(g):
    computed = seminorm(g.curve.expr, {"u": g.interval}, g.beta, rtol=Fraction(1, 10**4))
    assert computed.overlaps(g.seminorm)


@pytest.mark.parametrize(("share", "status"), [(1, "certified"), (Fraction(999, 1000), "refuted")])
def test_the_extremal_members_find_a_constant_just_below_the_sharp_one(share, status):
    over = {"g": Lipschitz("[-1, 1]"), "N": "integers [1, oo)"}

    @Claim("lemma-2", over=over, examples=[{"g": "abs(u)", "N": 3}])
    def lemma_2(g, N):
        return at_most(sup_norm(g - interpolant(g, N)), share * g.seminorm / (2 * N))

    assert check(lemma_2).status == status


@pytest.mark.parametrize(
    "space",
    [
        Polynomials(3, 4),
        Polynomials(1, 0),
        Measures(Ball(3, "1/2", [0, 0, "1/2"])),
        Measures("[0, 1/2]^2"),
        Measures("{-1, 1}"),
    ],
    ids=str,
)
@quick
@given(data=st.data())
def test_every_draw_is_a_member(space, data):
    value = data.draw(space.strategy())
    assert space.read(value) == value


@pytest.mark.parametrize(
    ("space", "example"),
    [
        (Lipschitz(), "sqrt(abs(u))"),
        (Hoelder(beta=1), ("u", "1/2")),
        (Polynomials(1, 2), "x^3"),
        (Measures(), [2]),
    ],
)
def test_an_example_outside_the_space_is_refused(space, example):
    with pytest.raises(InputError):
        space.read(example)
