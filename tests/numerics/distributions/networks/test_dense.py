from fractions import Fraction

import numpy as np
import pytest
from lemmata.numerics import Measure
from lemmata.numerics.distributions import Network
from lemmata.theory.errors import InputError

random = np.random.default_rng(0)
F = [random.normal(size=shape).round(2) for shape in [(700, 2), (4, 700), (3, 4)]]
b, c = [random.normal(size=len(matrix)).round(2) - 1 for matrix in F], np.array([1, -2, 0.5])
BAGS = [random.normal(size=(n, 2)).round(2) for n in (1, 250, 3)]


def by_definition(level, atoms, weights):
    def through(layers, h):
        for j in layers:
            h = np.maximum(F[j] @ h - b[j], 0)
        return h

    return c @ through(
        range(level, 3), sum(w * through(range(level), x) for x, w in zip(atoms, weights, strict=True))
    )


@pytest.mark.parametrize("level", range(4))
def test_every_type_follows_the_definition(level):
    net, mu = Network(F, b, c, level), Measure(BAGS[2], [0.5, 0.2, 0.3])
    expected = [by_definition(level, bag, [1 / len(bag)] * len(bag)) for bag in BAGS]
    np.testing.assert_allclose(net(BAGS), expected, rtol=1e-12)
    exact = net.enclose(mu)
    assert exact.exact
    assert [float(exact), net(mu)] == pytest.approx([by_definition(level, mu.atoms, mu.weights)] * 2)


def test_exact_hidden_layers():
    net = Network([[[1], [-1]], [[3, 1]]], [[0, "1/2"], [1]], [2], level=1)
    assert [list(h) for h in net.hidden([-1, 1])] == [[Fraction(1, 2), Fraction(1, 4)], [Fraction(3, 4)]]


@pytest.mark.parametrize(
    "parts", [(F, b[:2], c, 1), (F, b, c, 4), (F, b, [1], 1), (F[::-1], b[::-1], c, 1), (F, b, c * np.nan, 1)]
)
def test_layers_that_do_not_fit_are_refused(parts):
    with pytest.raises(InputError):
        Network(*parts)


def test_torch_gives_the_same_outputs_and_gradients():
    torch = pytest.importorskip("torch")
    net = Network(F, b, c, 2)
    module = net.to_torch()
    for bags in (BAGS, [*map(torch.tensor, BAGS)]):
        np.testing.assert_allclose(module(bags).detach(), net(BAGS), rtol=1e-12)
    module(BAGS).sum().backward()
    assert float(module.c.grad @ module.c.detach()) == pytest.approx(net(BAGS).sum())


@pytest.mark.parametrize("level", [0, 1, 2])
def test_bags_that_straddle_the_blocks(level):
    random = np.random.default_rng(0)
    F, b = (
        [random.normal(size=(600, 2)), random.normal(size=(3, 600))],
        [random.normal(size=n) for n in (600, 3)],
    )
    bags = [random.normal(size=(n, 2)) for n in (128, 1, 300, 127, *[2] * 150)]

    def definition(h):
        for j in range(3):
            h = h.mean(axis=0) if j == level else h
            h = np.maximum(h @ F[j].T - b[j], 0) if j < 2 else h
        return h.sum()

    np.testing.assert_allclose(Network(F, b, [1, 1, 1], level)(bags), [*map(definition, bags)], atol=1e-10)
