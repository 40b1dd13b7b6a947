"""Lemma 1: n_q unit directions serve every polynomial of degree q in d variables."""

import math
from itertools import combinations_with_replacement
from typing import Any

from flint import fmpq_mat

from ....numerics import Polynomial
from ....numerics.distributions import decompose, spanning_directions
from ....numerics.distributions.networks.directions import direction_count
from ....numerics.enclosure.algebra.rationals import rational
from ....numerics.polynomials import ring
from ....theory.distributions import RidgeSum
from ....theory.vectors import Vector, dot
from ... import Polynomials, Relation, all_of, at_most, equal
from . import paper


@paper.claim(
    "lemma-1",
    text=r"There are $n_q = \binom{d-1+q}{q}$ unit directions whose powers of degrees 1 to $q$, with a "
    "constant, span the polynomials of degree $q$. Each instance settles every $Q$ for its $d$ and $q$, by "
    "exact ranks.",
    ref="Lemma 1",
    over=dict.fromkeys("dq", "integers [1, oo)"),
    examples=[{"d": d, "q": q} for d in range(1, 5) for q in range(1, 5)],
    search=0,
)
def lemma_1(d: int, q: int) -> Relation:
    directions = spanning_directions(d, q)
    ranks = [spans(directions, l) for l in range(1, q + 1)]
    return all_of(equal(len(directions), direction_count(d, q)), are_units(directions), *ranks)


def spans(directions: tuple[Vector, ...], degree: int) -> Relation:
    """The powers of the directions span every form of this degree: their exact rank is its dimension."""
    monomials = list(combinations_with_replacement(range(len(directions[0])), degree))
    powers = fmpq_mat([[rational(math.prod(xi[i] for i in axes)) for axes in monomials] for xi in directions])
    return equal(powers.rank(), len(monomials))


def are_units(directions: tuple[Vector, ...]) -> Relation:
    """Each has length exactly 1."""
    return all_of(*(equal(dot(xi, xi), 1) for xi in directions))


def represents(ridges: RidgeSum, Q: Polynomial) -> Relation:
    """Multiplied out, the sum (2.10) differs from Q in no term."""
    x = ring(Q.dimension).gens()
    rest: Any = Q.flint - rational(ridges.constant)
    for xi, row in zip(ridges.directions, ridges.gamma, strict=True):
        form: Any = sum(rational(a) * t for a, t in zip(xi, x, strict=True))
        rest -= sum(rational(c) * form**l for l, c in enumerate(row, 1))
    return equal(len(rest), 0)


@paper.claim(
    "lemma-1/decomposition",
    text=r"The directions and the $\gamma$ that are chosen to keep $\|\gamma\|_1$ small give $Q$ exactly, "
    "with at most $n_q$ unit directions.",
    ref="(2.10), (2.11)",
    over={"Q": Polynomials(3, 3)},
    examples=[{"Q": Q} for Q in ("x1^2 + x2^2 + x3^2", "x1*x2 + x1/2 + 1/4", "x1*x2*x3 - x3^2", "7")],
    search=10,
)
def decomposition(Q: Polynomial) -> Relation:
    ridges = decompose(Q)
    room = direction_count(Q.dimension, max(Q.degree, 1))
    return all_of(represents(ridges, Q), are_units(ridges.directions), at_most(len(ridges.directions), room))
