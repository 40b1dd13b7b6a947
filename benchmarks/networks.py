"""The explicit networks beside the same networks as dense matrices, and what builds them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from lemmata.numerics import Function, interpolant, sup_norm, wasserstein
from lemmata.numerics.distributions import ExplicitNetwork, composite_network, decompose, ridge_network

from .harness import Row, optional, peak_megabytes, seconds

QUADRATIC = "x1^2 + 2*x2^2 - x3^2 + x1*x2 - x2*x3/2 + x1*x3/3"
SIX = [[1, 0, 0], [0, 1, 0], [0, 0, 1], ["3/5", "4/5", 0], ["3/5", 0, "4/5"], [0, "3/5", "4/5"]]


def bags_of(count: int, size: int, d: int = 3) -> list[Any]:
    """Bags of points in the unit ball."""
    random = np.random.default_rng(0)
    return [random.uniform(-1, 1, (size, d)) / d**0.5 for _ in range(count)]


def composite(N: int) -> ExplicitNetwork:
    """Theorem 2's network on six directions."""
    return composite_network(QUADRATIC, "sin(u)", "cos(u)", N, directions=SIX)


def ridge(N: int) -> ExplicitNetwork:
    """Theorem 1's network, with an irrational B_xi."""
    return ridge_network([1, 1, -1], "exp(-u)", "sin(u)", N)


def dense_numpy(layers: Any, level: int, bags: Any, maximum: Any = np.maximum) -> Any:
    """Definition 1 on bags of one size, in batches of about 500 points, which is where it runs fastest."""
    F, b, c = layers
    size, d = bags[0].shape
    step, means = max(1, 500 // size), []
    for start in range(0, len(bags), step):
        h = bags[start : start + step].reshape(-1, d)
        for j in range(level):
            h = maximum(h @ F[j].T - b[j], 0)
        means.append(h.reshape(-1, size, h.shape[1]).mean(1))
    h = np.concatenate(means)
    for j in range(level, len(F)):
        h = np.maximum(h @ np.asarray(F[j]).T - np.asarray(b[j]), 0)
    return h @ np.asarray(c)


def forward(name: str, net: ExplicitNetwork, count: int, size: int, share: int = 1) -> Row:
    """The public call on a list of bags. The peer is given them stacked, and timed on 1/share of them."""
    bags = bags_of(count, size)
    peer = partial(dense_numpy, net.layers(), net.type[0], np.array(bags[: count // share]))
    gap = np.abs(net(bags)[: count // share] - peer()).max()
    scaled = f"; the peer's time is {share} times that of {count // share} bags" * (share > 1)
    return Row(
        f"{name} forward pass",
        f"N = {net.N}, {count} bags of {size}",
        seconds(lambda: net(bags), budget=0.2),
        "dense NumPy",
        share * seconds(peer),
        accuracy=f"agree to {gap:.0e}{scaled}",
    )


def rows() -> Iterator[Row]:
    """Every job, on a small input and a larger one."""
    for name, build in (("composite_network", composite), ("ridge_network", ridge)):
        yield forward(name, build(16), 200, 500)
        yield forward(name, build(256), 200, 500, share=10)
    yield forward("composite_network", composite(16), 2000, 500, share=10)
    yield forward("composite_network", composite(16), 20_000, 5)
    yield forward("composite_network", composite(256), 20_000, 5, share=10)

    bags, net = bags_of(200, 500), composite(16)
    dense, layers, stacked = net.dense(), net.layers(), np.array(bags)
    own = seconds(lambda: dense(bags))
    peer = seconds(lambda: dense_numpy(layers, 2, stacked))
    yield Row("Network forward pass", "widths 210, 35, 35; 200 bags of 500", own, "dense NumPy", peer)
    peer = None
    if torch := optional("torch"):
        tensors = [*map(torch.tensor, layers[0])], [*map(torch.tensor, layers[1])], layers[2]
        peer = seconds(lambda: dense_numpy(tensors, 2, torch.tensor(stacked), torch.clamp_min))
    own = seconds(lambda: net(bags))
    yield Row("composite_network forward pass", "N = 16, 200 bags of 500", own, "dense PyTorch", peer)

    for N in (10**4, 10**5):
        job = partial(lambda N: composite(N)(bags), N)
        yield Row("composite_network, built and run", f"N = {N}", seconds(job), megabytes=peak_megabytes(job))

    for N in (4, 40):
        for name, job in {
            "ridge": partial(ridge_network, [1, 1], "sin(3*u)", "sqrt(abs(u - 1/4))", N, "1/2"),
            "composite": partial(composite_network, "x1^2 + x2^2", "u", "u^2", N),
        }.items():
            spent = seconds(lambda job=job: job().worst_case())
            yield Row(f"worst_case, {name}", f"N = {N}", spent, accuracy="rigorous, to 1e-9")

    for d, q in ((3, 3), (6, 4)):
        base = f"({' + '.join(f'x{i + 1}' for i in range(d))} - 1)^{q}"
        fresh = (f"{base} + {k}*x1*x2^2" for k in range(1, 10**6))  # each is new to the cache
        yield Row("decompose", f"d = {d}, degree {q}", seconds(lambda fresh=fresh: decompose(next(fresh))))

    for N in (100, 1000):
        g = Function("exp(-u)")
        spent = seconds(lambda g=g, N=N: sup_norm(g - interpolant(g, N)))
        yield Row("sup_norm(g - interpolant(g, N))", f"N = {N}", spent, accuracy="rigorous, to 1e-12")

    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist
    from scipy.stats import wasserstein_distance

    for n in (100, 1000):
        for shift in (0, 1):
            x, y = bags_of(2, n)
            own = seconds(partial(wasserstein, x, y := y + shift))
            peer = seconds(lambda x=x, y=y: linear_sum_assignment(cdist(x, y)))
            size = f"{n} atoms, d = 3, {'apart' if shift else 'of one law'}"
            yield Row("wasserstein", size, own, "SciPy's assignment (equal weights only)", peer)

    for n in (10**4, 10**5):
        x, y = (bag.ravel() for bag in bags_of(2, n, d=1))
        own, peer = (seconds(partial(distance, x, y[1:])) for distance in (wasserstein, wasserstein_distance))
        yield Row("wasserstein", f"{n} atoms, d = 1", own, "SciPy's wasserstein_distance", peer)
