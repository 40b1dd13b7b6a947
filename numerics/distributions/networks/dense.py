"""Definition 1: a ReLU network that takes a probability measure."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....theory.caching import cached_property
from ....theory.errors import InputError
from ...enclosure import Enclosure
from ...inputs import Floats, exactly, read_array
from ...measures import Bags, Measure, read_bags, read_measure

Layers = tuple[list[NDArray[Any]], list[NDArray[Any]], NDArray[Any]]
"""A matrix and a bias to each layer, and the output vector."""

BLOCK = 2**16  # activations held at once: few enough to stay in the cache


class MeasureNetwork:
    """What every network of Definition 1 offers, however it is stored."""

    @property
    def dimension(self) -> int:
        """The d of its inputs."""
        raise NotImplementedError

    @property
    def type(self) -> tuple[int, int]:
        """(J1, J): the layers before the integral, and all layers."""
        raise NotImplementedError

    def layers(self, *, exact: bool = False) -> Layers:
        """``F, b, c`` in floats, or with ``exact`` as Fractions, and Enclosures where they are irrational."""
        raise NotImplementedError

    def enclose(self, measure: Any) -> Enclosure:
        """Its output on one measure or bag, rigorously, and exactly where everything is rational."""
        raise NotImplementedError

    def _forward(self, bags: Bags) -> Floats:
        raise NotImplementedError

    def __call__(self, bags: Any) -> Any:
        """Its output in floats, on each of a list of (n_i, d) arrays or measures, or on one measure."""
        if isinstance(bags, Measure):
            return float(self([bags])[0])
        read = read_bags(bags, self.dimension, finite=False)
        return self._forward(read) if len(read) else np.empty(0)

    def dense(self, *, exact: bool = False) -> Network:
        """The same network as plain matrices."""
        return Network(*self.layers(exact=exact), level=self.type[0])

    def to_torch(self) -> Any:
        """A trainable ``torch.nn.Module`` in float64, which takes a list of bags. It needs PyTorch."""
        from .pytorch import TorchNetwork

        return TorchNetwork(*self.layers(), level=self.type[0])


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Network(MeasureNetwork):
    """The network of type (level, len(F)): layer j maps h to ``relu(F[j] @ h - b[j])``.

    The measure is integrated after ``level`` layers. At level 0 the first layer receives its mean.

    >>> mean_absolute = Network([[[1], [-1]]], [[0, 0]], [1, 1], level=1)
    >>> mean_absolute([[-1.0, 0.5]]).tolist(), mean_absolute.enclose([-1, "1/3"]).lo
    ([0.75], Fraction(2, 3))
    """

    F: tuple[NDArray[Any], ...]
    b: tuple[NDArray[Any], ...]
    c: NDArray[Any]
    level: int

    def __init__(self, F: Any, b: Any, c: Any, level: int) -> None:
        matrices = tuple(_parameters(matrix, f"F[{j}]") for j, matrix in enumerate(F))
        biases = tuple(_parameters(bias, f"b[{j}]") for j, bias in enumerate(b))
        output = _parameters(c, "c")
        if not matrices or len(matrices) != len(biases):
            raise InputError(
                f"each layer has a matrix and a bias: {len(matrices)} and {len(biases)} are given"
            )
        if level not in range(len(matrices) + 1):
            raise InputError(f"the level J1 must be an integer from 0 to {len(matrices)}, not {level!r}")
        for j, (matrix, bias) in enumerate(zip(matrices, biases, strict=True)):
            if matrix.ndim != 2 or not matrix.size or bias.shape != matrix.shape[:1]:
                raise InputError(f"F[{j}] of shape {matrix.shape} does not fit b[{j}] of shape {bias.shape}")
            if j and matrix.shape[1] != len(biases[j - 1]):
                raise InputError(f"F[{j}] has {matrix.shape[1]} columns for {len(biases[j - 1])} neurons")
        if output.shape != biases[-1].shape:
            raise InputError(f"c has shape {output.shape}, and the last layer {len(biases[-1])} neurons")
        vars(self).update(F=matrices, b=biases, c=output, level=int(level))

    @property
    def dimension(self) -> int:
        return self.F[0].shape[1]

    @property
    def type(self) -> tuple[int, int]:
        return self.level, len(self.F)

    @property
    def widths(self) -> tuple[int, ...]:
        """The number of neurons in each layer."""
        return tuple(map(len, self.b))

    def layers(self, *, exact: bool = False) -> Layers:
        convert = exactly if exact else lambda array: array.astype(float, copy=False)
        return [*map(convert, self.F)], [*map(convert, self.b)], convert(self.c)

    @cached_property
    def _floats(self) -> Layers:
        return self.layers()

    @cached_property
    def _exact(self) -> Layers:
        return self.layers(exact=True)

    def hidden(self, measure: Any) -> list[NDArray[Any]]:
        """The vectors h^(j) of (1.3) on one measure, for j from J1 to J, as Fractions or Enclosures."""
        measure = read_measure(measure, self.dimension).exact()
        F, b, _ = self._exact
        h = measure.atoms
        for j in range(self.level):
            h = _relu(h @ F[j].T - b[j])
        states = [measure.weights @ h]
        for j in range(self.level, len(F)):
            states.append(_relu(F[j] @ states[-1] - b[j]))
        return states

    def enclose(self, measure: Any) -> Enclosure:
        return Enclosure.of(self._exact[2] @ self.hidden(measure)[-1])

    def _forward(self, bags: Bags) -> Floats:
        bags.require_finite()
        inner, outer = self._affine[: self.level], self._affine[self.level :]
        sums = np.zeros(((self.dimension, *self.widths)[self.level], len(bags)))
        for rows, h in _through(inner, bags.points):
            first, last = bags.starts.searchsorted([rows.start, rows.stop - 1], side="right")
            starts = np.maximum(bags.starts[first - 1 : last] - rows.start, 0)
            weighted = h if bags.weights is None else h * bags.weights[rows]
            sums[:, first - 1 : last] += np.add.reduceat(weighted, starts, axis=1)
        means = sums / np.diff(bags.starts) if bags.weights is None else sums
        return np.concatenate([self._floats[2] @ h for _, h in _through(outer, means.T)])

    @cached_property
    def _affine(self) -> list[Floats]:
        """Each matrix with its bias as one more column, so that a layer is one product."""
        return [np.column_stack([F, -b]) for F, b in zip(*self._floats[:2], strict=True)]

    def __repr__(self) -> str:
        return f"<Network of type {self.type} on dimension {self.dimension}, widths {self.widths}>"


def _through(layers: list[Floats], inputs: Floats) -> Iterator[tuple[slice, Floats]]:
    """Blocks of rows with their activations after the layers, a column to each. The arrays are reused."""
    widths = [inputs.shape[1], *map(len, layers)]
    step = max(128, BLOCK // max(widths))
    zeros = np.zeros(max(widths) * min(step, len(inputs)))  # a maximum with the scalar 0 is slower
    h: list[Floats] = []
    for start in range(0, len(inputs), step):
        block = inputs[start : start + step]
        if len(block) < step or not h:
            h = [np.ones((width + 1, len(block))) for width in widths]
        h[0][:-1] = block.T
        for matrix, (before, after) in zip(layers, pairwise(h), strict=True):
            active = np.matmul(matrix, before, out=after[:-1])
            np.maximum(active, zeros[: active.size].reshape(active.shape), out=active)
        yield slice(start, start + len(block)), h[-1][:-1]


def _parameters(values: Any, what: str) -> NDArray[Any]:
    general = isinstance(values, np.ndarray) and values.dtype == object
    return (
        values if general and any(isinstance(x, Enclosure) for x in values.flat) else read_array(values, what)
    )


_relu = np.frompyfunc(lambda z: Enclosure.max(z, 0) if isinstance(z, Enclosure) else max(z, 0 * z), 1, 1)
