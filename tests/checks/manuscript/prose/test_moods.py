"""What a sentence does with a formula, and which conditions reach it."""

import pytest

IN_A_PROOF = {
    r"Let $x>0$, then $y>0$.": ["supposed x>0", "claimed y>0"],
    r"Let $y=2x$, so that $y>x$.": ["defined y=2x", "claimed y>x"],
    r"Choose $c>0$ so that $c<x$.": ["chosen c>0", "chosen c<x"],
    r"Let $S$ denote the sum $a+b$.": ["defined S=a+b"],
    r"Assume $x>0$, i.e., $x>1$.": ["supposed x>0", "claimed x>1"],
    r"Suppose that if $x>0$ then $y>0$.": ["supposed y>0 [if x>0]"],
    r"Suppose that $a<1$, that $b_t<1$ for all $t$, and that $c=2a$.": [
        "supposed a<1",
        "supposed b_t<1 [all t]",
        "supposed c=2a",
    ],
    r"Let $z>0$ and compute \[(x+z)^2=1.\]": ["supposed z>0", "claimed (x+z)^2=1"],
    r"Let $z>0$: \[z^2=1.\]": ["supposed z>0", "claimed z^2=1"],
    r"Let the sum telescope: \[a+b<1.\]": ["claimed a+b<1"],
    r"It suffices to show that $a<b$.": ["goal a<b"],
    r"We claim that $a<b$. This is equivalent to \[a-b<0.\]": ["goal a<b", "goal a-b<0"],
    r"To prove $a<b$, expand the square: \[a+1<b.\]": ["goal a<b", "claimed a+1<b"],
    r"Since $x>0$ and $y>0$, $xy>0$.": ["claimed x>0", "claimed y>0", "claimed xy>0"],
    r"We have \[a<c+d,\] where $c=2d$ and $d=3b$.": ["defined d=3b", "defined c=2d", "claimed a<c+d"],
    r"We have \[a<c.\] Here $c=2b$.": ["defined c=2b", "claimed a<c"],
    r"If $x>0$, $y>0$, then $xy>0$.": ["claimed xy>0 [if x>0] [if y>0]"],
    r"If $x>0$, $y>0$, and hence $xy>0$.": ["claimed y>0 [if x>0]", "claimed xy>0 [if x>0]"],
    r"We have $a<b$ if $x>0$ and $a>b$ if $x<0$.": ["claimed a<b [if x>0]", "claimed a>b [if x<0]"],
    r"If $x>1$, then $a>1$; otherwise $a<1$.": ["claimed a>1 [if x>1]", "claimed a<1 [unless x>1]"],
    r"If $x>1$, then $a>1$. Otherwise $a<1$.": ["claimed a>1 [if x>1]", "claimed a<1 [unless x>1]"],
    r"$x>1$ implies $x^2>1$.": ["claimed x^2>1 [if x>1]"],
    r"If $x=0$ the claim is trivial, so assume $x\ne0$.": [r"supposed x\ne0"],
    r"There is $N$ such that $a_n<1$ for all $n>N$.": ["claimed a_n<1 [some N] [all n>N]"],
    r"Then $a_n<1$ for $n$ large enough.": ["claimed a_n<1 [all words]"],
    r"Then $f(t)<1$ on $[0,1]$.": [r"claimed f(t)<1 [all t\in[0,1]]"],
    r"Then $X<1$ almost surely.": ["claimed X<1"],
    r"With probability $1-\delta$, $X<1$. Hence $X<2$.": [
        "claimed X<1 [event words]",
        "claimed X<2 [event words]",
    ],
    r"If $x>0$, then $a<x$. Hence $a<2x$.": ["claimed a<x [if x>0]", "claimed a<2x [perhaps x>0]"],
    "If $x>0$, then $a<x$.\n\nHence $a<2x$.": ["claimed a<x [if x>0]", "claimed a<2x"],
    r"Let $t>0$. Setting $t=0$ in \eqref{a} gives $t<1$.": ["supposed t>0", "claimed t<1 [if t=0]"],
    r"It is attained at $s=2x$. With this choice, $s<3$.": ["claimed s<3 [if s=2x]"],
    r"For example, take $x=2$. Then $x^2=4$.": ["claimed x^2=4 [if x=2]"],
    r"Assume $a_n<1$ for prime $n$.": ["supposed a_n<1 [all words]"],
    r"Assume $a_t<1$ for all $t$, provided $t<9$.": ["supposed a_t<1 [if t<9] [all t]"],
    r"Assume $a_k>0$ for all $k$, and $f$ is convex.": [
        "supposed a_k>0 [all k]",
        "supposed f: convex function",
    ],
    r"Then $a<1$, so if $x>0$, $b<1$.": ["claimed a<1", "claimed b<1 [if x>0]"],
    r"Then $a\le1$, and the bound is sharp for $x=0$.": [r"claimed a\le1"],
    r"Let $s=1$ if $x>2$ and $s=0$ otherwise.": ["defined s=1 [if x>2]", "defined s=0 [unless x>2]"],
    r"The cross term does not vanish: \[a<b.\]": ["claimed a<b"],
    r"The number of pairs is given by \[a+b=c.\]": ["claimed a+b=c"],
    r"It is not true that for all $x$, we have \[a<x.\]": ["mentioned a<x [all x]"],
    r"If we set $z=x+y$, then $z>x$.": ["chosen z=x+y", "claimed z>x"],
    r"Assume $a_t<1$ for every $t$, where $t>5$.": ["supposed a_t<1 [all t] [all t>5]"],
    r"Assume $a_t<1$ for every $t>0$, $t\ne1$.": [r"supposed a_t<1 [all t>0] [all t\ne1]"],
    r"Assume $a_t<1$ for every $t$ that is large.": ["supposed a_t<1 [all words]"],
    r"Assume $f(t)<1$ for a.e.\ $t$.": ["supposed f(t)<1 [if words]"],
    r"Let $f$ be convex (on $[0,1]$).": ["supposed f: convex function [if words]"],
    r"Let $f$ be a function, not necessarily smooth or convex.": ["supposed f: function"],
    r"We have \[a_n>5.\] This holds only for $n>9$.": ["claimed a_n>5 [all n>9]"],
    r"Let $c$ be the supremum of all $x$ such that $x^2<1$.": ["supposed words"],
    r"Let $c$ be the largest $x$ such that $x^2<1$.": ["supposed words"],
    r"Recall that we assume $x>2$.": ["claimed x>2"],
    r"Suppose $x>2$ (or $x<0$).": ["supposed words"],
    r"Suppose $x>0$ or $y>0$.": ["supposed words"],
    r"Suppose $X<1$ half of the time.": ["supposed X<1 [if words]"],
    r"Let $S$ be the set of $x$ such that $x>1$.": ["supposed words"],
}
SILENT = [
    r"It is not true that $x>1$.",
    r"The bound $x>1$ is false.",
    r"The bound $x>1$ fails for $y<1$.",
    r"We have $x>1$. But this is false.",
    r"We do not assume that $x>1$.",
    r"Note that $x>1$ does not imply $x>2$.",
    r"One might hope that $x>1$.",
    r"It may happen that $x>1$.",
    r"Is $x>1$?",
    r"Either $x>1$ or $x<0$.",
    r"We have $x>1$ if and only if $y>1$.",
    r"Equality holds when $x=1$.",
    r"The case $x=1$ is trivial.",
    r"Some authors assume $x>1$.",
    r"Previous work requires $x>1$.",
    r"We will later choose $x=1$.",
    r"In our experiments we set $x=1$.",
    r"Numbers $x>1$ are called big.",
    r"We say that $x$ is big if $x>1$.",
    r"A number $x$ is \emph{big} when $x>1$.",
    "Let $x>1$ " + "and so " * 200 + "on.",
]


@pytest.mark.parametrize("text", IN_A_PROOF)
def test_in_a_proof(said, text):
    assert said(text, "proof") == IN_A_PROOF[text]


@pytest.mark.parametrize("text", SILENT, ids=lambda text: text[:50])
def test_sentences_that_assert_nothing(said, text):
    assert said(text) == said(text, "proof") == []


def test_a_display_that_is_denied_is_still_listed(said):
    assert said(r"It is false that \[a<b.\]") == ["mentioned a<b"]


def test_a_method_is_described_without_let(said):
    text = r"The method with step size $s>0$ starts from $x_0\in\R^d$ and sets $x_{k+1}=sx_k$ for $k\ge0$."
    assert said(text) == [
        "supposed s>0",
        "supposed x_0: vector in R^{d}",
        r"defined x_{k+1}=sx_k [all k\ge0]",
    ]


def test_an_equation_defines_only_a_new_name(said):
    assert said(r"The total is \[S=a+b.\] The total is \[S=2a.\]") == ["defined S=a+b", "claimed S=2a"]


def test_the_if_of_a_result_is_its_hypothesis_unless_it_has_a_rival(said):
    assert said(r"If $x>1$, then $a>1$. Moreover $b>1$.", "lemma") == [
        "supposed x>1",
        "claimed a>1",
        "claimed b>1",
    ]
    assert said(r"If $x>1$, then $a>1$. If $x<1$, then $b>1$.", "lemma") == [
        "claimed a>1 [if x>1]",
        "claimed b>1 [if x<1]",
    ]


def test_an_assumption_supposes_until_it_draws_a_conclusion(said):
    text = r"There is $c>0$ such that $a_t<c$ for all $t$. Then $a_1<c$."
    assert said(text, "assumption") == ["supposed c>0", "supposed a_t<c [all t]", "claimed a_1<c"]


def test_items_take_the_mood_and_the_conditions_of_an_unfinished_sentence(said):
    items = r"\begin{itemize}\item $a_t>0$.\end{itemize}"
    assert said(r"Assume that for all $t>5$ the following hold:" + items) == ["supposed a_t>0 [all t>5]"]
    assert said(r"Let $b>0$." + items) == ["supposed b>0", "claimed a_t>0"]


def test_a_choice_and_a_loss_of_generality_are_guesses(read):
    choice, reduction = read(r"Choose $z$ with $x<z<y$. We may assume that $x=2$.", "proof")
    assert choice.assertions[-1].guesses == ("the choice can be made",)
    assert reduction.assertions[-1].guesses == ("no generality is lost",)


def test_what_a_result_yields_is_no_hypothesis(said):
    assert said(r"The method with step size $s<1$ satisfies $a<s$.", "lemma") == [
        "supposed s<1",
        "claimed a<s",
    ]
    assert said(r"The method returns a point $y$ with $y>2$.", "lemma") == ["claimed y>2"]


def test_a_value_that_is_taken_for_good_replaces_the_last(said):
    assert said("Let $c=5$. Take $c=1$. Setting $c=3$ recovers the old bound.") == [
        "defined c=5",
        "chosen c=1",
    ]
