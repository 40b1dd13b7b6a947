"""The everyday steps with matrices, in every dimension."""

import pytest

# fmt: off
TRUE = [
    (r"\det(A+ww^\top) = \det(A)\left(1+w^\top A^{-1}w\right)", "A: pd; w: v"),
    (r"\log\det(A)-\log\det(B) \leq \operatorname{tr}\left(B^{-1}(A-B)\right)", "A B: pd"),
    (r"(A+uu^\top)^{-1} = A^{-1} - \frac{A^{-1}uu^\top A^{-1}}{1+u^\top A^{-1}u}", "A: pd; u: v"),
    (r"x^\top(A+xx^\top)^{-1}x = \frac{x^\top A^{-1}x}{1+x^\top A^{-1}x}", "A: pd; x: v"),
    (r"x^\top(A+xx^\top)^{-1}x \le \log\frac{\det(A+xx^\top)}{\det A}", "A: pd; x: v"),
    (r"|\langle x, a-b\rangle| \le \beta\|x\|_{V^{-1}}", "V: pd; x a b: v; beta: P", r"\|a-b\|_V \le \beta"),
    (r"\lambda_{\min}(A)\|x\|^2 \le x^\top A x \le \lambda_{\max}(A)\|x\|^2", "A: sym; x: v"),
    (r"A^{-1} \preceq B^{-1}", "A B: pd", r"B \preceq A"),
    (r"x^\top(A+B)^{-1}x \le x^\top A^{-1}x", "A: pd; B: psd; x: v"),
    (r"\operatorname{tr}(AB) \le \lambda_{\max}(A)\operatorname{tr}(B)", "A: sym; B: psd"),
    (r"\|Ax\| \le \|A\|_F\|x\|", "A: sq; x: v"),
    (r"\|AB\|_F \le \|A\|\|B\|_F", "A B: sq"),
    (r"\|AB\| \le \|A\|\|B\|", "A B: sq"),
    (r"det(A) <= (trace(A)/dim)^dim", "A: pd"),
    (r"x^\top(A+\lambda I)^{-1}x \le \|x\|^2/\lambda", "A: psd; x: v; lambda: P"),
    (r"\lambda_{\min}(A+B) \ge \lambda_{\min}(A)+\lambda_{\min}(B)", "A B: sym"),
    (r"\mathbb{E}[x^\top A x] = \operatorname{tr}(A\,\mathbb{E}[xx^\top])", "A: sq; x: rvec"),
    (r"AB+BA \preceq A^2+B^2", "A B: sym"),
    (r"(X^\top X+\lambda I)^{-1}X^\top = X^\top(XX^\top+\lambda I)^{-1}", "X: sq; lambda: P"),
    (r"\operatorname{tr}(A^\top B) \le \|A\|_F\|B\|_F", "A B: sq"),
    (r"\det(AB) = \det(A)\det(B)", "A B: sq"),
    (r"x^\top(\lambda I+\sum_{s=1}^t a_sa_s^\top)^{-1}x \le \|x\|^2/\lambda", "a: sv; x: v; t: N; lambda: P"),
    (r"\|Px\| \le \|x\|", "P: sym; x: v", r"P^2 = P"),
    (r"\|A^{-1}-B^{-1}\| \le \|A^{-1}\|\|B^{-1}\|\|A-B\|", "A B: pd"),
    (r"\lambda_{\min}(B) \ge \lambda_{\min}(A)-\|A-B\|", "A B: sym"),
    (r"\det(V_{t+1}) = \det(V_t)(1+\|x_t\|^2_{V_t^{-1}})",
     "V: sequence of positive definite matrices; x: sv; t: N",
     r"V_{k+1} = V_k + x_kx_k^\top \quad \forall k \ge 1"),
    (r"A^{-1/2}BA^{-1/2} \preceq I", "A: pd; B: sym", r"B \preceq A"),
    (r"\mathbb{E}\|Ax\|^2 = \sigma^2\|A\|_F^2",
     "A: sq; x: rvec; sigma: P",
     r"\mathbb{E}[xx^\top] = \sigma^2 I"),
    (r"x^\top A^{-1}x \le \frac{\|x\|^2}{\lambda_{\min}(A)}", "A: pd; x: v"),
]
FALSE = [
    (r"A^2 \preceq B^2", "A B: psd", r"A \preceq B"),
    (r"x^\top ABx \ge 0", "A B: pd; x: v"),
    (r"\det(A+B) \le \det(A)+\det(B)", "A B: pd"),
    (r"(A+B)^{-1} = A^{-1}+B^{-1}", "A B: pd"),
    (r"\operatorname{tr}(AB) \ge 0", "A: sym; B: psd"),
    (r"\|Ax\| \le \lambda_{\max}(A)\|x\|", "A: sym; x: v"),
    (r"A^{-1}B = BA^{-1}", "A B: pd"),
]
# fmt: on


@pytest.mark.parametrize("case", TRUE + FALSE)
def test_a_step_is_decided(replayed, case):
    assert replayed(*case) == ("proved" if case in TRUE else "refuted")
