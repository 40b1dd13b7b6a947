"""Closed forms, series and integrals, as they occur in proofs."""

import pytest
from lemmata.checks import Status, prove

SETS = {"N": "integers [1, oo)", "N0": "integers [0, oo)", "P": "(0, oo)", "R": "reals"}

# The claim, its declarations, and its hypotheses.
# fmt: off
TRUE = [
    (r"\sum_{t=1}^T t = \frac{T(T+1)}{2}", "T: N"),
    (r"\sum_{k=0}^{n} q^k \le \frac{1}{1-q}", "n: N0; q: [0,1)"),
    (r"\sum_{t=1}^{T} \beta^{T-t} \le \frac{1}{1-\beta}", "T: N; beta: [0,1)"),
    (r"\sum_{k=1}^{n} \frac{\delta}{k(k+1)} \le \delta", "n: N; delta: (0,1)"),
    (r"\sum_{k=1}^{\infty} \frac{6\delta}{\pi^2 k^2} \le \delta", "delta: (0,1)"),
    (r"\sum_{k=0}^{n} \binom{n}{k} p^k (1-p)^{n-k} = 1", "n: N; p: [0,1]"),
    (r"\sum_{t=H}^{\infty} \gamma^t = \frac{\gamma^H}{1-\gamma}", "gamma: [0,1); H: N"),
    (r"\sum_{k=2}^{\infty} \frac{x^k}{k!} = e^x - 1 - x", "x: R"),
    (r"\sum_{t=1}^T \frac{1}{\sqrt{t}} \le 2\sqrt{T}-1", "T: N"),
    (r"\sum_{t=1}^T \frac{1}{t} \ge \log(T+1)", "T: N"),
    (r"\sum_{t=1}^T t^{-\alpha} \le \frac{T^{1-\alpha}}{1-\alpha}", "T: N; alpha: (0,1)"),
    (r"\sum_{k=1}^n \frac{1}{k^2} \le \frac{\pi^2}{6}", "n: N"),
    (r"\sum_{k=n+1}^{\infty} k^{-2\alpha} \le \frac{n^{1-2\alpha}}{2\alpha-1}", "n: N; alpha: (1/2,oo)"),
    (r"\sum_{k=2}^{\infty} \frac{1}{k\log^2 k} \le 3", ""),
    (r"\sum_{k=0}^\infty e^{-2^k u} \le 2e^{-u}", "u: [1,oo)"),
    (r"\sum_{k=n}^\infty \frac{1}{k!} \le \frac{2}{n!}", "n: N"),
    (r"\sum_{k=1}^n \frac{1}{k} - \log n \ge 1/2", "n: N"),
    (r"\sum_{t=1}^\infty P(A_t) \le \delta",
     "delta: (0,1); A: sequence of events",
     r"P(A_t) \le \frac{6\delta}{\pi^2 t^2} \quad \forall t \ge 1"),
    (r"\sum_{t=0}^\infty \gamma^t r_t \le \frac{R}{1-\gamma}", "gamma: (0,1); R: P; r: sequence in [0,R]"),
    (r"\sum_{t=1}^T \frac{a_t}{\sqrt{t}} \le \sqrt{1+\log T}\sqrt{\sum_{t=1}^T a_t^2}",
     "T: N; a: sequence in (-oo,oo)"),
    (r"\sum_{k=1}^n f(k) \le f(1) + \int_1^n f(t)dt", "n: N; f: decreasing function on [1,oo)"),
    (r"\sum_{k=n+1}^\infty f(k) \le \int_n^\infty f(t)dt", "n: N; f: decreasing function on [1,oo)"),
    (r"\int_0^\infty 2t e^{-t^2/(2\sigma^2)}dt = 2\sigma^2", "sigma: P"),
    (r"\int_x^\infty e^{-t^2/2}dt \le \frac{1}{x}e^{-x^2/2}", "x: P"),
    (r"\frac{1}{\sqrt{2\pi}}\int_{-\infty}^\infty e^{\lambda x^2 - x^2/2}dx = \frac{1}{\sqrt{1-2\lambda}}",
     "lambda: (-oo,1/2)"),
    (r"\int_0^1 \sqrt{\log(1/\epsilon)}d\epsilon = \sqrt{\pi}/2", ""),
    (r"\int_0^\infty \min(1, n e^{-t})dt = 1+\log n", "n: N"),
    (r"\int_a^\infty \frac{e^{-t}}{t}dt \le \frac{e^{-a}}{a}", "a: P"),
    (r"\int_0^1 \sqrt{d \log(1+2/\epsilon)}\,d\epsilon \le 2\sqrt{d}", "d: N"),
    (r"\int_0^\infty \frac{1}{1+\lambda t^2}dt = \frac{\pi}{2\sqrt{\lambda}}", "lambda: P"),
    (r"\int_0^\pi \sin^2 x\,dx = \pi/2", ""),
    (r"\int_0^1 x^{a}(1-x)^{b}\,dx = \frac{a!\,b!}{(a+b+1)!}", "a: N0; b: N0"),
    (r"\int_{-1}^1 \sqrt{1-x^2}\,dx = \pi/2", ""),
    (r"\int_1^\infty \frac{\log t}{t^p}\,dt = \frac{1}{(p-1)^2}", "p: (1,oo)"),
    (r"f(y)-f(x) = \int_0^1 \langle \nabla f(x+t(y-x)), y-x\rangle dt",
     "f: differentiable function on vectors; x: vector; y: vector"),
    (r"E[X] = \int_0^\infty P(X>t)dt", "X: random variable in [0,oo)"),
    (r"E[X] \le b", "b: P; X: random variable in [0,oo)", r"P(X>t) \le e^{-t/b} \quad \forall t \ge 0"),
    (r"\int_0^1 f(ax)dx = \frac1a\int_0^a f(u)du", "a: P; f: function"),
    (r"\sum_{k=1}^\infty k^{-p} < \infty", "p: (1,oo)"),
    (r"\sum_{k=2}^\infty \frac{1}{k (\log k)^p} < \infty", "p: (1,oo)"),
    (r"\sum_{k=1}^\infty a_k < \infty",
     "C: P; a: sequence in [0,oo)",
     r"\sum_{k=1}^n a_k \le C \quad \forall n \ge 1"),
    (r"\sum_{k=1}^\infty b_k \le a_1",
     "a: sequence in [0,oo); b: sequence in [0,oo)",
     r"a_{k+1} \le a_k - b_k \quad \forall k \ge 1"),
    (r"\int_0^1 \sqrt{H(\epsilon)}\,d\epsilon \le 2\sqrt{A}",
     "A: P; H: function on (0,oo)",
     r"0 \le H(x) \le A/x \quad \forall x>0"),
    (r"|f(y)-f(x)| \le \int_x^y |f'(t)|dt", "x: R; y: [x,oo); f: differentiable function"),
    (r"\int_0^T f(t)dt \ge T f(T)", "T: P; f: decreasing function"),
    (r"\int_0^\infty \frac{dt}{1+\lambda t^p} = \lambda^{-1/p}\int_0^\infty \frac{du}{1+u^p}",
     "lambda: P; p: (1,oo)"),
    (r"\int_0^1 f(-\log x)dx = \int_0^\infty f(u)e^{-u}du", "f: function"),
    (r"\sum_{t=1}^T \frac{1}{\sqrt{N_t}} \le 2\sqrt{KT}",
     "T: N; K: N; N: sequence in (0,oo)",
     r"N_t \ge t/K \quad \forall t\ge 1"),
]
FALSE = [
    (r"\sum_{k=m}^{\infty}\frac{1}{k^3} \leq \frac{1}{2m^2}", "m: N"),
    (r"\int_a^\infty\frac{1}{t^p}\,dt \leq a^{1-p}", "a: [1,oo); p: (1,oo)"),
    (r"\sum_{t=1}^T \frac{1}{t} \le \log(T+1)", "T: N"),
    (r"\int_x^\infty e^{-t^2/2}dt \le e^{-x^2/2}", "x: P"),
    (r"\int_0^1 q^k(1-q)^{n-k}\,dq = \frac{1}{n\binom{n}{k}}", "n: N; k: integers [0,n]"),
    (r"\sum_{k=1}^n f(k) \le \int_1^n f(t)dt", "n: N; f: decreasing function on [1,oo)"),
    (r"\sum_{k=2}^{\infty} \frac{1}{k\log^2 k} \le 2", ""),
    (r"\sum_{k=1}^\infty k^{-p} < \infty", "p: [1,oo)"),
]
DIVERGENT = [
    (r"\sum_{k=1}^\infty k^{-p} \ge 1", "p: [1,oo)"),
    (r"\sum_{k=2}^\infty \frac{1}{k\log k} \le 100", ""),
    (r"\sum_{k=1}^\infty (-1)^k \le 1", ""),
]
# fmt: on


def verdict_on(claim, declared, *given):
    pairs = (each.split(": ") for each in declared.split("; ") if each)
    return prove(claim, {name: SETS.get(kind, kind) for name, kind in pairs}, given)


@pytest.mark.parametrize(
    ("case", "status"),
    [
        *((case, Status.PROVED) for case in TRUE),
        *((case, Status.REFUTED) for case in FALSE),
        *((case, Status.UNDEFINED) for case in DIVERGENT),
    ],
)
def test_a_step_is_decided(case, status):
    assert verdict_on(*case).status is status


def test_a_witness_may_lie_far_out():
    assert verdict_on(r"\sum_{k=1}^n 1/k \le 12", "n: N").witness["n"] >= 91380  # where it first fails


def test_a_series_of_unknowns_is_never_undefined():
    assert verdict_on(r"\sum_{k=1}^\infty a_k \ge 0", "a: sequence in [0, 1]").status is Status.PROVED
