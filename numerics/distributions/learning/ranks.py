"""Exact lower bounds on the dimension of a class of networks, from the rank of a Jacobian.

Let the map from the parameters to the outputs on k measures have rank r at an interior point at which no
neuron is at its kink. Then its image holds an r-dimensional ball, so the logarithm of the class's covering
number in the sup norm is at least r log(1/epsilon), less a constant.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from flint import nmod_mat
from numpy.typing import NDArray

from ....theory.errors import InputError
from ...deadline import checkpoint
from ...measures import Measure, read_measure
from ..networks.dense import Network
from .hypotheses import HypothesisSpace

PRIME = 2**31 - 1
"""Small enough that the product of two residues fits in 64 bits."""
MOST_ENTRIES = 2 * 10**7
_GRID = 1000

Array = NDArray[Any]


def jacobian_rank(network: Network, measures: Sequence[Any], ties: Any = None) -> int:
    """The rank, modulo a prime, of the derivative of the outputs on these measures by the parameters.

    It never exceeds the rank over the rationals, and is below it only by rare accident. ``ties`` gives the
    free parameter that each entry holds, as ``HypothesisSpace.ties`` does.

    >>> jacobian_rank(Network([[[2]]], [[1]], [3], level=1), [[1], ["3/4"], [0]])
    2
    """
    exact = [read_measure(measure).exact() for measure in measures]
    if not exact or any(measure.dimension != network.dimension for measure in exact):
        raise InputError(f"the rank needs at least one measure, and all of dimension {network.dimension}")
    _require_small(sum(len(measure.weights) for measure in exact), sum(matrix.size for matrix in network.F))
    jacobian = _jacobian(network, exact)
    if ties is not None:
        summed = np.zeros((max(ties) + 1, len(exact)), dtype=np.int64)
        np.add.at(summed, np.asarray(ties), jacobian.T)
        jacobian = summed
    return nmod_mat(jacobian.tolist(), PRIME).rank()


def class_rank(space: HypothesisSpace, *, neuron: bool = False, seed: int = 0) -> int:
    """A lower bound on the dimension of the space, or of the class (4.26) of its second layer's neurons.

    >>> class_rank(HypothesisSpace(d=1, q=1, N=1, R=1)) > 50
    True
    """
    first, width, _ = space.widths
    unknowns = first * (space.d + 2) + 1 if neuron else space.size
    _require_small(6 * unknowns, space.ties.size)
    rng = np.random.default_rng(seed)
    count, atoms = (6 * unknowns, 1) if neuron else (3 * unknowns, 2)
    reach = _GRID * math.ceil(math.sqrt(space.d))  # the points lie in the unit ball
    points = rng.integers(-_GRID, _GRID + 1, (count, atoms, space.d))
    shares = rng.integers(1, 10, (count, atoms)) ** 3
    member = _generic_member(space, points / reach, shares / shares.sum(axis=1, keepdims=True), rng)
    if member not in HypothesisSpace(space.d, space.q, space.N, space.R * Fraction(9, 10), space.tied):
        raise ArithmeticError("the network that was drawn is not an interior point of the space")
    measures = [
        Measure(_over(where, reach), _over(weights, int(weights.sum())))
        for where, weights in zip(points, shares, strict=True)
    ]
    if not neuron:
        return jacobian_rank(member, measures, space.ties if space.tied else None)
    # The output weight adds no rank: scaling it is the same as scaling the neuron's row and bias.
    F, b, middle = member.F, member.b, slice(width // 2, width // 2 + 1)
    single = Network([F[0], F[1][middle]], [b[0], b[1][middle]], [1], level=2)
    index = space.network(np.arange(space.size))
    held = [index.F[0], index.F[1][middle], index.b[0], index.b[1][middle], index.c[:1]]
    ties = np.unique(np.concatenate([block.ravel() for block in held]).astype(int), return_inverse=True)[1]
    return jacobian_rank(single, measures, ties)


def _require_small(points: int, entries: int) -> None:
    if points * entries > MOST_ENTRIES:
        raise InputError(f"the Jacobian would have more than {MOST_ENTRIES:,} entries")


def _over(numerators: Array, denominator: int) -> Array:
    return numerators.astype(object) * Fraction(1, denominator)


def _generic_member(
    space: HypothesisSpace, points: Array, weights: Array, rng: np.random.Generator
) -> Network:
    """A rational member well inside the space, each of whose neurons switches somewhere on these measures."""
    scale = min(space.R, Fraction(1))
    drawn = space.network(rng.integers(1, _GRID, space.size) * rng.choice([-1, 1], space.size))
    F = [matrix * scale / (2 * _GRID * matrix.shape[1]) for matrix in drawn.F]
    width = space.widths[1]
    h, b = points, []
    for j, matrix in enumerate(F):
        h = np.einsum("ka,kaj->kj", weights, h) if j == 2 else h
        inputs = h @ matrix.astype(float).T
        ordered = np.sort(inputs.reshape(-1, len(matrix)), axis=0)
        neurons = np.arange(len(matrix)) % (width if space.tied else len(matrix))
        places = (neurons % width + rng.uniform(0.5, 1.5, len(matrix))[neurons]) / (width + 1)
        kinks = ordered[(places * len(ordered)).astype(int), neurons] + 1e-7 * np.ptp(ordered)
        b.append(np.array([Fraction(kink) for kink in kinks]))
        h = np.maximum(inputs - kinks, 0)
    return Network(F, b, drawn.c * scale / (2 * _GRID), level=2)


def _integers(*arrays: Array) -> tuple[list[Array], int]:
    """The arrays times their least common denominator, and that denominator."""
    if not all(isinstance(entry, Fraction) for array in arrays for entry in array.flat):
        raise InputError("an exact rank needs a network whose entries are rational")
    scale = math.lcm(*{entry.denominator for array in arrays for entry in array.flat})
    whole = np.frompyfunc(lambda entry: entry.numerator * (scale // entry.denominator), 1, 1)
    return [whole(array) for array in arrays], scale


def _residues(array: Array) -> Array:
    return (array % PRIME).astype(np.int64)


def _jacobian(network: Network, measures: Sequence[Measure]) -> Array:
    """A whole multiple of the Jacobian, modulo the prime, with a row to each measure."""
    F, b, c = network.layers(exact=True)
    sizes = [len(measure.weights) for measure in measures]
    starts, owners = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    (h,), scale = _integers(np.concatenate([measure.atoms for measure in measures]))
    (weights,), total = _integers(np.concatenate([measure.weights for measure in measures])[:, None])

    trace = []  # the forward pass is in whole numbers, since signs have no residues
    for j in range(len(F) + 1):
        checkpoint()
        if j == network.level:
            h, scale = np.add.reduceat(h * weights, starts), scale * total
        if j < len(F):
            (matrix, bias), denominator = _integers(F[j], b[j])
            inputs = h @ matrix.T - bias * scale
            if (inputs == 0).any():
                raise InputError(f"a neuron of layer {j + 1} is at its kink, where there is no derivative")
            trace.append((matrix % PRIME, _residues(h * denominator), -scale * denominator, inputs > 0))
            h, scale = np.where(inputs > 0, inputs, 0), scale * denominator

    matrices, biases = [], []
    (output,), denominator = _integers(c)
    slope = np.tile(output, (len(measures), 1))
    for j in reversed(range(len(F))):
        checkpoint()
        matrix, before, unit, active = trace[j]
        if j + 1 == network.level:
            slope = slope[owners] * weights
        slope = slope * active % PRIME
        by_bias = _residues(slope * (unit % PRIME))
        by_matrix = (_residues(slope)[:, :, None] * before[:, None, :] % PRIME).reshape(len(slope), -1)
        for blocks, block in ((matrices, by_matrix), (biases, by_bias)):
            blocks.insert(0, np.add.reduceat(block, starts) if j < network.level else block)
        slope = slope @ matrix
    return np.hstack([*matrices, *biases, _residues(h * denominator)]) % PRIME
