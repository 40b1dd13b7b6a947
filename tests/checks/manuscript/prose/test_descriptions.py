"""Declarations in words."""

import pytest
from lemmata.checks.manuscript.prose.assertions import Declaration
from lemmata.theory.notation.domains import read_domain
from lemmata.theory.notation.kinds import is_kind, read_kind

EACH = r" [all i\in\{1,\dots,n\}]"
SUPPOSED = {
    r"Let $f$ be $L$-smooth and $\mu$-strongly convex.": [r"f: (L)-smooth (\mu)-strongly convex function"],
    r"Consider a convex, differentiable function $f\colon\R^d\to\R$.": [
        "f: convex differentiable function on R^{d}"
    ],
    r"Let $f$ be Lipschitz with constant $L>0$.": ["f: (L)-Lipschitz function", "L>0"],
    r"Assume that $\nabla f$ is $L$-Lipschitz.": ["f: (L)-smooth function"],
    r"Let $m, n$ be positive integers.": ["m: positive integers", "n: positive integers"],
    r"Let $A\in\R^{n\times n}$ be symmetric and positive definite.": [
        r"A: symmetric positive definite matrix in R^{n \times n}"
    ],
    r"Let $(a_k)_{k\ge0}$ be a nonnegative sequence.": ["a: sequence of nonnegative reals"],
    r"Let $a_1,\dots,a_n\ge0$.": [r"a_{i}\ge0" + EACH],
    r"Let $X_1,\dots,X_n$ be independent random variables in $[0,1]$ with mean $\mu$.": [
        "X: independent sequence of random variables in [0,1]",
        "n: positive integers",
        r"\mathbb{E}[X_{i}]=\mu" + EACH,
    ],
    r"Let $X\sim\mathrm{Bernoulli}(p)$.": ["X: random variable", "X^2=X", r"\mathbb{E}[X]=p"],
    r"Let $g$ be nonexpansive, with fixed point $z$.": ["g: (1)-Lipschitz function", "g(z)=z"],
    r"Let $A$ be an $n\times n$ symmetric matrix.": ["A: symmetric matrix"],
    r"Suppose $a_{k+1}<a_k$, $k\ge0$.": [r"a_{k+1}<a_k [all k\ge0]"],
    r"Let $S$ be a bounded linear operator.": ["S: square matrix", "words"],
    r"Let $z$ be a complex number.": [r"z\in\mathbb{C}"],
    r"Let $v$ be a unit vector.": ["v: vector", r"\|v\|=1"],
    r"Let $q$ lie strictly between $0$ and $1$.": ["0<q", "q<1"],
    r"Let $z$ minimise $h$ over $C$.": [r"z\inC", r"h(z)\leh(u) [all u\inC]"],
    r"Let $g\in\partial h(z)$.": [r"g\in\partialh(z)", r"h(u)\geh(z)+\langleg,u-z\rangle [all u]"],
    r"We call $X$ $c$-tame if $X^2\le cs$ for all $s>1$. Let $Y+1$ be $2b$-tame.": [
        r"(Y+1)^2\le(2b)s [all s>1]"
    ],
    r"We call $f$ convex if $f(t)\ge0$ for all $t$. Let $g$ be convex.": [r"g(t)\ge0 [all t]"],
    r"A function $f$ is $L$-Lipschitz if $|f(x)-f(y)|\le L|x-y|$ for all $x,y$. Let $g$ be $2$-Lipschitz.": [
        "g: (2)-Lipschitz function"
    ],
}
WEAKENED = [
    "locally convex",
    "quasi-convex",
    "not convex",
    "convex near $0$",
    "convex in $s$",
    "convex in its first argument",
    "convex or concave",
    "a difference of convex functions",
    "a function whose square is convex",
    "an approximate minimiser of $g$",
    "a minimiser of $g$ over the unit ball",
    r"a minimiser of $g$ subject to $f\ge1$",
    "$L$-smooth with respect to another norm",
]


@pytest.mark.parametrize("text", SUPPOSED)
def test_descriptions(said, read, text):
    assert said(text) == [f"supposed {each}" for each in SUPPOSED[text]]
    for content in (each.content for sentence in read(text) for each in sentence.assertions):
        if isinstance(content, Declaration):
            (read_kind if is_kind(content.kind) else read_domain)(content.kind, ["L", "mu"])


@pytest.mark.parametrize("words", WEAKENED)
def test_an_adjective_that_may_be_weakened_is_not_modelled(said, words):
    assert set(said(f"Let $f$ be {words}.")) - {"supposed f: function"} == {"supposed words"}


def test_a_property_is_not_expanded_where_its_variable_would_capture(said):
    assert said(r"We call $x$ tame if $x<s$ for all $s>1$. Let $2s$ be tame.") == ["supposed words"]


def test_convexity_on_an_unknown_set_is_a_guess(read):
    (sentence,) = read(r"Let $f\colon K\to\R$ be convex.")
    assert sentence.assertions[0].guesses == ("$f$ is used only on $K$",)


def test_a_minimiser_of_a_formula_keeps_the_indexed_letters(said):
    assert said(r"Let $y=\arg\min_{x\in C} (x-x_1)^2$.")[1:] == [
        r"supposed y\inC",
        r"supposed (y-x_1)^2\le(u-x_1)^2 [all u\inC]",
    ]
