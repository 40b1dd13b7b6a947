"""Stochastic gradient descent on a convex function, from its hypotheses to its rate."""

from lemmata.checks import Paper

paper = Paper(
    "sgd",
    over={
        "f": "differentiable convex function on vectors",
        "u": "vector",  # any point to compare with, such as a minimiser
        "x": "sequence of random vectors",  # the iterates
        "g": "sequence of random vectors",  # the stochastic gradients
        "F": "filtration",
        "eta": "(0, oo)",
        "G": "(0, oo)",
        "D": "(0, oo)",
        "t": "integers [1, oo)",
        "T": "integers [1, oo)",
    },
)

hypotheses = [
    r"x_{k+1} = x_k - \eta g_k \quad \forall k \ge 1",
    r"x_k \text{ is } F_k\text{-measurable} \quad \forall k \ge 1",
    r"\mathbb{E}[g_k \mid F_k] = \nabla f(x_k) \quad \forall k \ge 1",
    r"\mathbb{E}\|g_k\|^2 \le G^2 \quad \forall k \ge 1",
    r"\mathbb{E}\|x_1 - u\|^2 \le D^2",
]

unbiased = paper.claim(
    "unbiased",
    r"\mathbb{E}[f(x_t) - f(u)] \le \mathbb{E}\langle g_t, x_t - u\rangle",
    given=hypotheses,
)
one_step = paper.claim(
    "one-step",
    r"2\eta \mathbb{E}[f(x_t) - f(u)] \le \mathbb{E}\|x_t - u\|^2 - \mathbb{E}\|x_{t+1} - u\|^2 + \eta^2G^2",
    given=hypotheses,
    by=[unbiased],
)
regret = paper.claim(
    "regret",
    r"\sum_{t=1}^T \mathbb{E}[f(x_t) - f(u)] \le \frac{D^2}{2\eta} + \frac{\eta G^2 T}{2}",
    given=hypotheses,
    by=[one_step],
)
rate = paper.claim(
    "rate",
    r"\mathbb{E}\left[f\left(\frac1T \sum_{t=1}^T x_t\right)\right] - f(u) \le \frac{DG}{\sqrt{T}}",
    given=[*hypotheses, r"\eta = \frac{D}{G\sqrt{T}}"],
    by=[regret],
)
