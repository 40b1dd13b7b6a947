"""Conditioning and independence, as they occur in proofs."""

import pytest

# fmt: off
TRUE = [
    ("P(A) <= P(A | B) + P(not B)", "A B: ev", "P(B) > 0"),
    ("E[f(x - eta*g)] <= E[f(x)] - eta/2*E[norm(grad(f)(x))^2] + L*eta^2*s/2",
     "g x: rvec; L eta s: P; f: L-smooth function on vectors",
     "E[g | x] = grad(f)(x)", "E[norm(g - grad(f)(x))^2 | x] <= s", "eta <= 1/L"),
    ("E[Y*indicator(X > 0)] = E[E[Y | X]*indicator(X > 0)]", "X Y: rv"),
    ("E[abs(X - E[Y])] <= E[abs(X - Y)]", "X Y: random variable in [0, 1]", "independent(X, Y)"),
    ("E[(Y - g(X))^2] = E[(Y - E[Y | X])^2] + E[(E[Y | X] - g(X))^2]",
     "X Y: rv; g: continuous function"),
    (r"E[E[Y | X]] = E[Y]", "X Y: rv"),
    (r"E[X*Y | X] = X*E[Y | X]", "X Y: rv"),
    (r"E[Y | X]^2 <= E[Y^2 | X]", "X Y: rv"),
    (r"E[E[Y | X]^2] <= E[Y^2]", "X Y: rv"),
    (r"E[E[Y | X, Z] | X] = E[Y | X]", "X Y Z: rv"),
    (r"Var(X + Y) = Var(X) + Var(Y)", "X Y: rv", r"independent(X, Y)"),
    (r"E[exp(l*(X+Y))] = E[exp(l*X)]*E[exp(l*Y)]", "X Y: rv; l: R", r"independent(X, Y)"),
    (r"P(A or B) = 1 - (1-P(A))*(1-P(B))", "A B: ev", r"independent(A, B)"),
    (r"P(A | B) = P(B | A)*P(A)/P(B)", "A B: ev", r"P(A) > 0", r"P(B) > 0"),
    (r"\mathrm{Var}\left(\sum_{i=1}^n X_i\right) = \sum_{i=1}^n \mathrm{Var}(X_i)",
     "X: sequence of independent random variables; n: N"),
    (r"\mathbb{E}\exp\left(\lambda\sum_{i=1}^n X_i\right) \le e^{n\lambda^2/8}",
     "X: sequence of independent random variables; n: N; lambda: R",
     r"\mathbb{E}e^{\lambda X_i} \le e^{\lambda^2/8} \quad \forall i"),
    (r"\mathbb{E}\left[\left(\sum_{t=1}^n D_t\right)^2\right] = \sum_{t=1}^n \mathbb{E}[D_t^2]",
     "D: sequence of random variables; F: filtration; n: N",
     r"\mathbb{E}[D_t \mid F_{t-1}] = 0 \quad \forall t",
     r"D_t is F_t-measurable for all t"),
    (r"\mathbb{E}\exp\left(\lambda\sum_{t=1}^n D_t\right) \le e^{n\lambda^2/2}",
     "D: sequence of random variables; n: N; lambda: R",
     r"\mathbb{E}[e^{\lambda D_t} \mid D_1, \dots, D_{t-1}] \le e^{\lambda^2/2} \quad \forall t \ge 1"),
    (r"\mathbb{E}[e^{\lambda(S+D)}] \le e^{\lambda^2/2}\mathbb{E}[e^{\lambda S}]",
     "S D: rv; lambda: R",
     r"\mathbb{E}[e^{\lambda D} \mid S] \le e^{\lambda^2/2}"),
    (r"\mathbb{E}\langle g_t, x_t-u\rangle \ge \mathbb{E}[f(x_t)] - f(u)",
     "g x: sequence of random vectors; u: v; t: N; F: filtration; f: differentiable convex function",
     r"\mathbb{E}[g_k \mid F_k] = \nabla f(x_k) \quad \forall k",
     r"x_k is F_k-measurable for all k"),
    (r"\mathbb{E}\|x-\eta g-u\|^2 \le \mathbb{E}\|x-u\|^2 - 2\eta\mathbb{E}[f(x)-f(u)] + \eta^2G^2",
     "g x: rvec; u: v; eta G: P; f: differentiable convex function on vectors",
     r"\mathbb{E}[g \mid x] = \nabla f(x)",
     r"\mathbb{E}\|g\|^2 \le G^2"),
    (r"E[Y | X] = E[Y]", "X Y: rv", r"independent(X, Y)"),
    (r"\Pr(\bigcap_{i=1}^n A_i) \le (1-p)^n",
     "A: sequence of independent events; n: N; p: U",
     r"\Pr(A_i) \le 1-p \quad \forall i"),
    (r"\mathbb{E}[X_1 X_2] = (\mathbb{E}X_1)^2", "X: sequence of iid random variables"),
    (r"\Pr(A) \le \delta", "X: rv; A: ev; delta: U", r"\Pr(A \mid X) \le \delta"),
    (r"\Pr\left(\sum_{i=1}^n X_i \ge t\right) \le \exp(-\lambda t + n\lambda^2\sigma^2/2)",
     "X: sequence of independent random variables; n: N; t lambda sigma: P",
     r"\mathbb{E}[e^{\lambda X_i}] \le e^{\lambda^2\sigma^2/2} \quad \forall i"),
]
FALSE = [
    (r"E[X*Y | X] = Y*E[X | X] + 1", "X Y: rv"),
    (r"E[Y | X] = E[Y]", "X Y: rv"),
    (r"E[Y^2] <= E[E[Y | X]^2]", "X Y: rv"),
    (r"Var(X + Y) = Var(X) + Var(Y)", "X Y: rv"),
    (r"Var(X - Y) = Var(X) - Var(Y)", "X Y: rv", r"independent(X, Y)"),
    (r"E[X*Y] = 0", "X Y Z: rv", r"E[Y | Z] = 0"),
    (r"E[X*X] = E[X]*E[X]", "X Y: rv", r"independent(X, Y)"),
]
# fmt: on


@pytest.mark.parametrize("case", TRUE + FALSE)
def test_a_step_is_decided(replayed, case):
    assert replayed(*case) == ("proved" if case in TRUE else "refuted")
