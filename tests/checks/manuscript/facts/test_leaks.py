"""Each way in which a fact could reach a step that it does not hold at, beside a step that it does reach."""

import pytest

SETTLED = ("proved", "conditional")


def it(formula):
    return rf"\begin{{equation}}\label{{it}}{formula}\end{{equation}}"


BIG = it("x^2 > 4")
LEMMA = r"<L>\label{big} Let $x > 2$. Then $x^2 > 2x$.</L><P>\[ x^2 = x \cdot x > 2x. \]</P>"
OPEN = r"<L>Let $x$ be real. Then $x^2 \ge 0$.</L><P>"

HOLDS = {
    "hypothesis": rf"<L>Let $x > 2$. Then $x^3 > 8$.</L><P>We have {BIG}</P>",
    "standing": rf"Throughout, assume $x > 2$. \section{{More}} We have {BIG}",
    "assumption": rf"<A>\label{{a}} $x > 2$.</A><L>Under Assumption \ref{{a}}, $x^3 > 8$.</L><P>We have {BIG}</P>",
    "case": rf"{OPEN} Case 1: $x > 2$. Then {BIG}</P>",
    "otherwise": rf"{OPEN} Case 1: $x \le 2$. This is clear. Otherwise, {BIG}</P>",
    "where after": "We have " + it("y^2 > 4") + r" where $y = 3$.",
    "where inside": "Then " + it(r"y^2 > 4, \quad \text{where } y = 3"),
    "margin condition": "We have " + it(r"x^2 > 4 \quad \text{for all } x > 2"),
    "definition with a parameter": r"Define $g(u) = u^2$. Then " + it("g(3) = 9"),
    "definition of a sequence": r"Let $a_k := 2k$. Then " + it("a_{n+1} - a_n = 2"),
    "lemma at a term": LEMMA
    + r"<L>Let $y > 3$. Then $y > 1$.</L><P>By Lemma \ref{big}, "
    + it("y^2 > 2y")
    + "</P>",
    "deferred proof": rf"<L>\label{{l}}Let $x > 2$. Then $x^3 > 8$.</L> \section{{Other}} Let $x = 1$. \section{{Proofs}} <P>[Proof of Lemma \ref{{l}}] We have {BIG}</P>",
    "listed hypotheses": rf"<L>Suppose that \begin{{enumerate}}\item $y > 2$, \item $x > y$.\end{{enumerate}} Then $x^3 > 8$.</L><P>We have {BIG}</P>",
    "a list with dots": r"Let $c, a_1, \dots, a_n \ge 2$ and $n \ge 3$. Then " + it(r"c + a_2 \ge 4"),
    "implication": "We have " + it(r"x > 2 \implies x^2 > 4"),
    "annotation": f"% lemmata: assume $x > 2$\nWe have {BIG}",
    "labelled annotation": f"% lemmata: at it: assume $x > 2$\nWe have {BIG}",
}

LEAKS = {
    "hypothesis of another lemma": rf"{LEMMA}{OPEN} We have {BIG}</P>",
    "lemma beyond its hypothesis": rf"{LEMMA}{OPEN} By Lemma \ref{{big}}, " + it("x^2 > 2x") + "</P>",
    "equation beyond its hypothesis": r"<L>Let $x > 2$. Then $x > 1$.</L><P>\begin{equation}\label{e}x^2 > 4\end{equation}</P>"
    + rf"{OPEN} By \eqref{{e}}, {BIG}</P>",
    "hypothesis in words": r"<L>\label{l}Let $x$ be admissible. Then $x > 2$.</L>"
    + rf"{OPEN} By Lemma \ref{{l}}, {BIG}</P>",
    "previous case": rf"{OPEN} Case 1: $x > 2$. Then $x > 1$. Case 2: $x \le 2$. Then {BIG}</P>",
    "claim of a previous case": rf"{OPEN} Case 1: $y > 0$. Then $x > 2$. Case 2: $y \le 0$. Then {BIG}</P>",
    "case in the conclusion": rf"<L>Let $x$ be real. Then {BIG}</L><P>Suppose that $x > 2$. Then \[ x^2 > 4. \]</P>",
    "choice in the conclusion": rf"<L>Let $x > 0$. Then {BIG}</L><P>Take $x = 3$. Then \[ x^2 = 9. \]</P>",
    "absurd supposition": rf"{OPEN} Suppose for contradiction that $x > 2$. Then $x > 1$, a contradiction. Hence {BIG}</P>",
    "other direction": rf"{OPEN} Suppose that $x > 2$. Then $y > 1$. Conversely, suppose that $y > 1$. Then {BIG}</P>",
    "if": rf"{OPEN} If $x > 3$, then $x > 2$. In general, we have {BIG}</P>",
    "goal": rf"{OPEN} We want to show that $x > 2$. We have {BIG}</P>",
    "property": rf"We say that $x$ is \emph{{large}} if $x > 2$. {OPEN} We have {BIG}</P>",
    "the result itself": rf"<L>Let $x$ be real. Then $x > 2$.</L><P>We have {BIG}</P>",
    "the result restated": rf"<L>We have $x > 2$.</L><L>We have $x > 2$.</L><P>We have {BIG}</P>",
    "a result without a proof environment": rf"<L>Let $y > 0$. Then $x > 2$.</L> Indeed, {BIG}",
    "a later display": rf"We have {BIG} Moreover \[ x > 2. \]",
    "circular lemmas": rf"<L>\label{{a}}We have $x > 3$.</L><P>By Lemma \ref{{b}}, {BIG}</P>"
    r"<L>\label{b}We have $x > 2$.</L><P>This follows from Lemma \ref{a}.</P>",
    "redefinition": rf"{OPEN} Put $c = 3$. Now put $c = 1$. Then " + it("c^2 = 9") + "</P>",
    "consequence of an old definition": rf"{OPEN} Put $c = 3$. Then \[ c > 2. \] Now put $c = y$. Then "
    + it("c^2 > 4")
    + "</P>",
    "name built on an old definition": rf"{OPEN} Put $c = 3$. Put $d = c + 1$. Now put $c = 1$. Then "
    + it("d = 2")
    + "</P>",
    "a letter that is used again": rf"Let $x > 2$. \section{{Next}} {OPEN} We have {BIG}</P>",
    "another section's convention": rf"\section{{A}} In this section we assume $x > 2$. \section{{B}} We have {BIG}",
    "an assumption that is not named": r"<A>\label{a} $y > 0$.</A><A>\label{b} $x > 2$.</A>"
    rf"<L>Under Assumption \ref{{a}}, $x^2 \ge 0$.</L><P>We have {BIG}</P>",
    "a remark's supposition": rf"\begin{{remark}}Let $x > 2$.\end{{remark}} We have {BIG}",
    "alternatives": rf"<L>Suppose that one of the following holds: \begin{{enumerate}}\item $x > 2$, \item $x < 0$.\end{{enumerate}} Then $x \ne 1$.</L><P>We have {BIG}</P>",
    "or": r"We have \[ x > 2 \quad \text{or} \quad x < 0. \] Hence " + BIG,
    "premise of an implication": r"We have \[ x > 3 \implies x > 2. \] Hence " + BIG,
    "a chosen point": rf"{OPEN} Choose $u$ such that $f(u) = 0$. Then \[ f(u)^2 = 0. \] Let $v > 0$. Then "
    + it("f(v)^2 = 0")
    + "</P>",
    "a fixed point": r"<L>Let $f$ be a continuous function. Then $1 > 0$.</L><P>Fix $a > 0$. Let $f(a) = a$. Then "
    + it("f(3) = 3")
    + "</P>",
    "a name that depends on a quantified letter": r"For each $u > 0$, let $y = u^2$. Then " + it("y = 9"),
    "a choice that depends on a quantified letter": r"For each $u > 0$, choose $y$ such that $y > u$. Then " + it("y > 9"),
    "a recurrence before its start": r"Suppose that $a_0 = 1$ and $a_n = n a_{n-1}$ for all $n$. Then " + it("a_1 = 7"),
    "the natural logarithm": "All logarithms are to base 2. We have " + it(r"\log 2 < 0.7"),
    "a witness": r"<L>\label{l}For every $y > 0$ there exists $x$ such that $x > y + 2$.</L>"
    + rf"{OPEN} By Lemma \ref{{l}}, {BIG}</P>",
    "induction at another index": r"<L>For all $n \ge 1$, $a_n \le 2$.</L><P>We use induction on $n$. Assume that $a_n \le 2$. Then "
    + it(r"a_{n+1} \le 2")
    + "</P>",
    "base case": r"<L>For all $n \ge 1$, $a_n \le 2$.</L><P>We use induction on $n$. For the base case, let $n = 1$. "
    r"For the inductive step, assume that it holds for $n$. Then " + it(r"n^2 \le 1") + "</P>",
    "high probability": r"With probability at least $1 - \delta$, \[ X \le 2. \] Hence "
    + it(r"\mathbb{E}[X] \le 2"),
    "an event": r"<L>Let $X$ be a random variable. Then $1 > 0$.</L><P>Suppose that $X > 2$. Then "
    + it(r"\mathbb{E}[X] \ge 2")
    + "</P>",
    "a range of indices": r"Suppose that $a_k > 2$ for $k = 1, \dots, n$. Then " + it("a_{n+1} > 2"),
    "a changing constant": r"The constant $C$ may change from line to line. We have \[ x + 3 \le C. \] Also \[ C \le y. \] Hence "
    + it(r"x + 3 \le y"),
    "an annotation for another row": "% lemmata: at e: assume $x > 2$\n"
    + rf"We have \begin{{equation}}\label{{e}}x > 1\end{{equation}} Also {BIG}",
}


@pytest.mark.parametrize("name", HOLDS)
def test_a_fact_reaches_its_step(name, status):
    assert status(HOLDS[name]) == "proved"


@pytest.mark.parametrize("name", LEAKS)
def test_a_fact_does_not_leak(name, status):
    assert status(LEAKS[name]) not in (*SETTLED, "unread", "definition")
