"""Steps that rewrite one place, each beside a false neighbour, under a budget like a manuscript's."""

import re

import pytest
from lemmata.checks.kernel.checker import obligations, walk
from lemmata.checks.prover.attempt import SearchState
from lemmata.checks.prover.reduction.decide import proof_of
from lemmata.checks.prover.reduction.search import Reduction
from lemmata.checks.prover.statements import read_problem
from lemmata.checks.prover.witnesses.refutation import Refutation

KINDS = {
    "n t": "integers [1, oo)",
    "B lambda": "(0, oo)",
    "q": "(0, 1)",
    "c s": "reals",
    "a b": "sequence",
    "p w": "positive sequence",
    "u": "vector",
    "x": "sequence of vectors",
    "f": "function",
    "X Y": "random variable",
    "U": "sequence of random variables",
    "S": "finite nonempty set",
    "W": "set of vectors",
    "A": "square matrix",
    "F": "sigma-algebra",
}
# Of each «choice¦of two», the first makes the step true and the second makes it false.
STEPS = {
    "under a root and a sum": [
        "B*sqrt(sum(w_k, k, 1, n)) <= B*sqrt(sum(p_k, k, 1, n))",
        "for all k: w_k «<=¦>=» p_k",
    ],
    "under a divisor": [
        "1/(1 + sum(w_k, k, 1, n)) <= 1/(1 + sum(p_k, k, 1, n))",
        "for all k: w_k «>=¦<=» p_k",
    ],
    "in an argument": ["f(sum(a_k + b_k, k, 1, n)) == f(sum(a_k, k, 1, n) «+¦-» sum(b_k, k, 1, n))"],
    "equal factors": ["prod(a_k, k, 1, n) == prod(b_k, k, 1, n)", "for all k: a_k «==¦<=» b_k"],
    "under a supremum": ["sup(inner(u, y), y in W) <= B*norm(u)", "for all y in W: norm(y) <= «B¦2*B»"],
    "two quantifiers": [
        "f(2*c*s) <= 2*c*f(s)",
        "c >= «1¦0»",
        "for all y in [1, oo): for all z: f(y*z) <= y*f(z)",
    ],
    "a guard": ["sum(a_k, k, 1, n) <= B*n", "for all k: (b_k > «0¦1» => a_k <= B)", "for all k: b_k >= 1"],
    "a triangle": ["abs(sum(a_k*b_k, k, 1, n)) <= sum(abs(a_k)*«abs(b_k)¦b_k», k, 1, n)"],
    "Cauchy-Schwarz": [
        "sum(sqrt(p_k*w_k), k in S)^2 <= sum(min(p_k, w_k), k in S)*sum(«max¦min»(p_k, w_k), k in S)"
    ],
    "a tangent": ["sum(p_k*log(w_k), k, 1, n) <= log(sum(p_k*w_k, k, 1, n))", "sum(p_k, k, 1, n) == «1¦2»"],
    "a power": ["(1 - B*lambda)^n <= exp(-«1¦2»*n*B*lambda)", "B*lambda <= 1"],
    "shares": ["B*prod(1 + w_k, k, 1, n) <= B*exp(sum(w_k, k, 1, n)/«1¦2»)"],
    "events": ["P(X >= c) <= P(Y >= s)", "X <= Y", "s «<=¦>=» c"],
    "a union": ["P(max(U_i, i in [n]) > c) <= «n¦1»*q", "for all i: P(U_i > c) <= q"],
    "two values": ["E[exp(s*X)] == 1 + q*(exp(s) - 1)", "X == 0 or X == «1¦2»", "E[X] == q"],
    "total expectation": ["E[X] <= «1¦0» + E[Y]", "E[X | F] <= 1 + Y"],
    "one term": ["sum(a_j*indicator(j == t), j, 1, n) == a_t", "t <= «n¦n + 1»"],
    "a double sum": ["norm(sum(x_i, i, 1, n))^2 == sum(sum(inner(x_i, x_«j¦i»), j, 1, n), i, 1, n)"],
    "a power of a matrix": ["norm(A^n) <= norm(A)^«n¦(n + 1)»"],
    "a rate that may be 0": [
        "a_n <= (1 - B*q)^n*a_0",
        "B*q <= «1¦2»",
        "for all k >= 0: a_(k+1) <= (1 - B*q)*a_k",
    ],
    "a recurrence": [
        "a_n <= q^n*a_0 + B*sum(q^j, j, 0, n - 1)",
        "for all k >= 0: a_(k+1) <= q*a_k + «B¦2*B»",
    ],
}


def problem_of(claim, *given):
    names = set(re.findall(r"[A-Za-z]+", " ".join((claim, *given))))
    over = {name: kind for each, kind in KINDS.items() for name in each.split() if name in names}
    return read_problem(claim, over, given)


def is_proved(texts, choice):
    """Wherever its terms have values."""
    chosen = (re.sub(r"«(.*?)¦(.*?)»", rf"\g<{choice}>", text) for text in texts)
    goal, reduction = obligations(problem_of(*chosen))[-1], Reduction(SearchState(0))
    reduction.state.limit = 200
    proof = proof_of(reduction, [goal], 1)
    return proof is not None and bool([*walk([goal], proof)])


@pytest.mark.parametrize("name", STEPS)
def test_a_step_is_proved_and_its_neighbour_is_not(name):
    assert is_proved(STEPS[name], 1)
    assert not is_proved(STEPS[name], 2)


@pytest.mark.parametrize(
    "claim",
    [
        "sum(B*q^k, k, n, oo) == B*q^n/(1 - q)",
        "sum(s^(2*k)/(2^k*k!), k, 0, oo) == exp(s^2/2)",
        "P(X >= s) == P(exp(lambda*X) >= exp(lambda*s))",
    ],
)
def test_large_and_tiny_values_do_not_make_a_true_claim_seem_false(claim):
    models = Refutation(problem_of(claim), 0)
    assert not any(models.suggestion(0, 16) for _ in range(5))
    assert models.hunt.examples


@pytest.mark.parametrize(
    "texts",
    [
        ["E[exp(s*X)] == 2*cosh(s)", "X^2 == 1", "E[X] == 0"],
        ["prod(cosh(a_k), k, 1, n) >= prod(exp(a_k^2/2), k, 1, n)", "for all y: cosh(y) <= exp(y^2/2)"],
        ["sum(w_i*a_i, i in S) >= max(a_i, i in S)*sum(w_i, i in S)"],
    ],
)
def test_a_short_hunt_meets_the_hypotheses_and_fails_the_claim(texts):
    models = Refutation(problem_of(*texts), 0)
    assert any(models.suggestion(0, 16) for _ in range(5))
