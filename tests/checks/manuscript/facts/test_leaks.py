"""Each way in which a fact could reach a step where it does not hold, and the ways in which it should."""

import pytest


def cases(table):
    return [
        pytest.param(text, id=name)
        for name, text in (case.split("\n", 1) for case in table.split("\n# ")[1:])
    ]


HOLDS = r"""
# hypothesis
<L>Let $x > 2$. Then $x^3 > 8$.</L><P>We have <<x^2 > 4>></P>

# standing
Throughout, assume $x > 2$. \section{More} We have <<x^2 > 4>>

# assumption
<A>\label{a} $x > 2$.</A><L>Under Assumption \ref{a}, $x^3 > 8$.</L><P>We have <<x^2 > 4>></P>

# case
<real> Case 1: $x > 2$. Then <<x^2 > 4>></P>

# otherwise
<real> Case 1: $x \le 2$. This is clear. Otherwise, <<x^2 > 4>></P>

# where after
We have <<y^2 > 4>> where $y = 3$.

# where inside
Then <<y^2 > 4, \quad \text{where } y = 3>>

# margin condition
We have <<x^2 > 4 \quad \text{for all } x > 2>>

# definition with a parameter
Define $g(u) = u^2$. Then <<g(3) = 9>>

# definition of a sequence
Let $a_k := 2k$. Then <<a_{n+1} - a_n = 2>>

# lemma at a term
<big><L>Let $y > 3$. Then $y > 1$.</L><P>By Lemma \ref{big}, <<y^2 > 2y>></P>

# deferred proof
<L>\label{l}Let $x > 2$. Then $x^3 > 8$.</L> \section{Other} Let $x = 1$. \section{Proofs} <P>[Proof of
Lemma \ref{l}] We have <<x^2 > 4>></P>

# listed hypotheses
<L>Suppose that \begin{enumerate}\item $y > 2$, \item $x > y$.\end{enumerate} Then $x^3 > 8$.</L><P>We
have <<x^2 > 4>></P>

# a list with dots
Let $c, a_1, \dots, a_n \ge 2$ and $n \ge 3$. Then <<c + a_2 \ge 4>>

# a stated norm
Throughout, $\|\cdot\|$ is the Euclidean norm. Let $x \in \mathbb{R}^d$. Then
<<\|x\|^2 = \langle x, x\rangle>>

# implication
We have <<x > 2 \implies x^2 > 4>>

# annotation
% lemmata: assume $x > 2$
We have <<x^2 > 4>>

# labelled annotation
% lemmata: at it: assume $x > 2$
We have <<x^2 > 4>>
"""

LEAKS = r"""
# hypothesis of another lemma
<big><real> We have <<x^2 > 4>></P>

# lemma beyond its hypothesis
<big><real> By Lemma \ref{big}, <<x^2 > 2x>></P>

# equation beyond its hypothesis
<L>Let $x > 2$. Then $x > 1$.</L><P>\begin{equation}\label{e}x^2 > 4\end{equation}</P><real> By
\eqref{e}, <<x^2 > 4>></P>

# hypothesis in words
<L>\label{l}Let $x$ be admissible. Then $x > 2$.</L><real> By Lemma \ref{l}, <<x^2 > 4>></P>

# previous case
<real> Case 1: $x > 2$. Then $x > 1$. Case 2: $x \le 2$. Then <<x^2 > 4>></P>

# claim of a previous case
<real> Case 1: $y > 0$. Then $x > 2$. Case 2: $y \le 0$. Then <<x^2 > 4>></P>

# case in the conclusion
<L>Let $x$ be real. Then <<x^2 > 4>></L><P>Suppose that $x > 2$. Then \[ x^2 > 4. \]</P>

# choice in the conclusion
<L>Let $x > 0$. Then <<x^2 > 4>></L><P>Take $x = 3$. Then \[ x^2 = 9. \]</P>

# absurd supposition
<real> Suppose for contradiction that $x > 2$. Then $x > 1$, a contradiction. Hence <<x^2 > 4>></P>

# other direction
<real> Suppose that $x > 2$. Then $y > 1$. Conversely, suppose that $y > 1$. Then <<x^2 > 4>></P>

# if
<real> If $x > 3$, then $x > 2$. In general, we have <<x^2 > 4>></P>

# goal
<real> We want to show that $x > 2$. We have <<x^2 > 4>></P>

# property
We say that $x$ is \emph{large} if $x > 2$. <real> We have <<x^2 > 4>></P>

# the result itself
<L>Let $x$ be real. Then $x > 2$.</L><P>We have <<x^2 > 4>></P>

# the result restated
<L>We have $x > 2$.</L><L>We have $x > 2$.</L><P>We have <<x^2 > 4>></P>

# a result without a proof environment
<L>Let $y > 0$. Then $x > 2$.</L> Indeed, <<x^2 > 4>>

# a later display
We have <<x^2 > 4>> Moreover \[ x > 2. \]

# circular lemmas
<L>\label{a}We have $x > 3$.</L><P>By Lemma \ref{b}, <<x^2 > 4>></P><L>\label{b}We have $x >
2$.</L><P>This follows from Lemma \ref{a}.</P>

# redefinition
<real> Put $c = 3$. Now put $c = 1$. Then <<c^2 = 9>></P>

# consequence of an old definition
<real> Put $c = 3$. Then \[ c > 2. \] Now put $c = y$. Then <<c^2 > 4>></P>

# name built on an old definition
<real> Put $c = 3$. Put $d = c + 1$. Now put $c = 1$. Then <<d = 2>></P>

# a letter that is used again
Let $x > 2$. \section{Next} <real> We have <<x^2 > 4>></P>

# another section's convention
\section{A} In this section we assume $x > 2$. \section{B} We have <<x^2 > 4>>

# an assumption that is not named
<A>\label{a} $y > 0$.</A><A>\label{b} $x > 2$.</A><L>Under Assumption \ref{a}, $x^2 \ge 0$.</L><P>We have
<<x^2 > 4>></P>

# a remark's supposition
\begin{remark}Let $x > 2$.\end{remark} We have <<x^2 > 4>>

# alternatives
<L>Suppose that one of the following holds: \begin{enumerate}\item $x > 2$, \item $x < 0$.\end{enumerate}
Then $x \ne 1$.</L><P>We have <<x^2 > 4>></P>

# or
We have \[ x > 2 \quad \text{or} \quad x < 0. \] Hence <<x^2 > 4>>

# premise of an implication
We have \[ x > 3 \implies x > 2. \] Hence <<x^2 > 4>>

# a chosen point
<real> Choose $u$ such that $f(u) = 0$. Then \[ f(u)^2 = 0. \] Let $v > 0$. Then <<f(v)^2 = 0>></P>

# a fixed point
<L>Let $f$ be a continuous function. Then $1 > 0$.</L><P>Fix $a > 0$. Let $f(a) = a$. Then <<f(3) =
3>></P>

# a name that depends on a quantified letter
For each $u > 0$, let $y = u^2$. Then <<y = 9>>

# a choice that depends on a quantified letter
For each $u > 0$, choose $y$ such that $y > u$. Then <<y > 9>>

# a recurrence before its start
Suppose that $a_0 = 1$ and $a_n = n a_{n-1}$ for all $n$. Then <<a_1 = 7>>

# the natural logarithm
All logarithms are to base 2. We have <<\log 2 < 0.7>>

# a supposition in another item
<real>\begin{itemize}\item Suppose $x>3$. This is easy. \item Suppose $y>3$. Then <<x>2>>\end{itemize}</P>

# the remaining case
<real>Suppose $x>3$. Then $y>0$. If instead $y<0$, then <<x>2>></P>

# a condition on the last row
<real>We have \begin{align*}a_n&>5,\\ b_n&>5\qquad\text{for } n\ge 9.\end{align*} Hence <<a_1>4>></P>

# another method's rule
Set $x_{t+1}=x_t-1$. \section{Momentum} Now $x_{t+1}=x_t-2$. Then <<x_3=x_2-1>>

# a claim about a free index, beyond the range of the hypothesis
Suppose that $a_i > 2$ for $i = 1, \dots, n$. Then \[ a_i^2 > 4. \] Hence <<a_{n+1}^2 > 4>>

# a numeral that a result's hypothesis replaces
Define $c=5$. <L>Suppose that $c<1$. Then <<c>4>></L>

# an arbitrary norm
Let $\|\cdot\|$ be an arbitrary norm, and let $x, y \in \mathbb{R}^d$. Then
<<\|x+y\|^2 + \|x-y\|^2 = 2\|x\|^2 + 2\|y\|^2>>

# the constant of an adjective
<L>\label{l}Let $L > 0$ and let $f$ be $L$-Lipschitz. Then $|f(1) - f(0)| \le L$.</L><P>Clear.</P>
<L>Let $L > 0$ and let $f$ be $L$-Lipschitz. Then $1 > 0$.</L><P>By Lemma \ref{l}, <<f(1) = f(0)>></P>

# a new constant for an adjective
<P>Let $f$ be $c$-Lipschitz. Now put $c = 0$. Then <<f(1) = f(0)>></P>

# a witness
<L>\label{l}For every $y > 0$ there exists $x$ such that $x > y + 2$.</L><real> By Lemma \ref{l}, <<x^2 >
4>></P>

# induction at another index
<L>For all $n \ge 1$, $a_n \le 2$.</L><P>We use induction on $n$. Assume that $a_n \le 2$. Then <<a_{n+1}
\le 2>></P>

# base case
<L>For all $n \ge 1$, $a_n \le 2$.</L><P>We use induction on $n$. For the base case, let $n = 1$. For the
inductive step, assume that it holds for $n$. Then <<n^2 \le 1>></P>

# high probability
With probability at least $1 - \delta$, \[ X \le 2. \] Hence <<\mathbb{E}[X] \le 2>>

# an event
<L>Let $X$ be a random variable. Then $1 > 0$.</L><P>Suppose that $X > 2$. Then <<\mathbb{E}[X] \ge
2>></P>

# a range of indices
Suppose that $a_k > 2$ for $k = 1, \dots, n$. Then <<a_{n+1} > 2>>

# a changing constant
The constant $C$ may change from line to line. We have \[ x + 3 \le C. \] Also \[ C \le y. \] Hence <<x +
3 \le y>>

# an annotation for another row
% lemmata: at e: assume $x > 2$
We have \begin{equation}\label{e}x > 1\end{equation} Also <<x^2 > 4>>

# an adjective of an earlier function
Let $f$ be convex. Then $1>0$. Now let $f$ be an arbitrary function. Then <<2f(1)\le f(0)+f(2)>>

# the opposite adjective
Let $f$ be convex. \section{Concave} <L>Let $f$ be concave. Then $1>0$.</L><P>We have <<2f(1)\le
f(0)+f(2)>></P>

# infinitely often
<real>We have \[a_n>4 \quad\text{infinitely often}.\] Hence <<a_{5}>4>></P>

# a condition in brackets
<real>We have \[x>4 \qquad (y>7).\] Hence <<x>3>></P>

# a question
<real>We have \[x \stackrel{?}{\ge} 4.\] Hence <<x>3>></P>

# a congruence
<real>We have \[x \equiv 3 \quad (\text{mod } 4).\] Hence <<x>2>></P>

# another lemma's value
<L>Let $c=5$. Then $c>4$.</L><P>Clear.</P><L>We have $1>0$.</L><P>Clearly <<c>4>></P>

# a definition beyond its range
<real>Let $u\ge0$ and put $g(u)=u$. Then <<g(-3)=-3>></P>

# an induction hypothesis for all n
<L>For all $n\ge1$, $a_n\le2$.</L><P>By induction. Assume $a_n\le 2$ for all $n$. Then <<a_{n+1}\le
2>></P>

# a stopping time
Let $t$ be a stopping time. Then <<\mathbb{E}[tY]=t\mathbb{E}[Y]>>

# a name for a random term
Let $X$ be a random variable. Let $t=X+1$ and $s=2t$. Then <<\mathbb{E}[sX]=s\mathbb{E}[X]>>

# an adaptive rate
Let $g_t$ be random variables and $\eta_t=1/\sqrt{1+g_t^2}$. Then <<\mathbb{E}[\eta_t
g_t]=\eta_t\mathbb{E}[g_t]>>

# an assumption that is dropped
<A>\label{a}$x>3$.</A><L>We have $1>0$. No assumption is needed.</L><P>Without Assumption \ref{a},
<<x>2>></P>

# a hypothesis on a letter that the conclusion hides
<L>\label{l}Suppose $x>3$. Then $y>3$.</L><P>Clear.</P><L>Suppose $z>3$. Then $1>0$.</L><P>By Lemma
\ref{l}, <<y>2>></P>

# equivalent statements
<L>\label{l}The following are equivalent: \begin{enumerate}\item $x>3$; \item
$y>3$.\end{enumerate}</L><P>Clear.</P> By Lemma \ref{l}, <<y>2>>

# an instance out of range
<L>\label{l}For all $a,b>0$, $h(a,b)\le a+b$.</L><P>Clear.</P>By Lemma \ref{l} with $a=-2$ and $b=1$,
<<h(-2,1)\le -1>>

# an instance that is no integer
<L>\label{l}For all integers $n\ge1$, $h(n)\le n$.</L><P>Clear.</P>By Lemma \ref{l} with $n=3/2$,
<<h(3/2)\le 3/2>>

# a constant that depends on a variable
<L>\label{l}Let $u>0$. There is a constant $C>0$ such that $h(u)\le C$.</L><P>Clear.</P>By Lemma \ref{l},
<<h(2)+h(3)\le 2C>>

# a value for a lemma's constant
<L>\label{l}There is a constant $C>0$ such that $h(u)\le Cu$ for all $u>0$.</L><P>Clear.</P>Put $C=1$. By
Lemma \ref{l}, <<h(2)\le 2>>

# two constants with one name
<L>\label{l}There is $C>0$ with $x\le C$.</L><P>Clear.</P><L>\label{m}There is $C>0$ with $y\ge
C+5$.</L><P>Clear.</P>By Lemma \ref{l} and Lemma \ref{m}, <<x+5\le y>>

# a later index of a hypothesis
<L>Suppose $a_n\le2$. Then $a_n<3$.</L><P>We have <<a_{n+1}\le2>></P>

# a missing case
<L>Let $x$ be real. Then <<x^2>0>></L><P>Case 1: $x>0$. Then \[x^2>0.\] Case 2: $x<0$. Then
\[x^2>0.\]</P>

# a bound that is given again
\section{Notation}Throughout, $x>3$. \section{B}<L>For all $x>0$, <<x>2>></L>

# a letter that a definition only uses
<P>Put $c = y + 1$. We have \[ x \le y + 4. \] Hence <<x \le -9>></P>

# a symbol that may depend on a letter
<P>Let $t > 0$. We have \[ S \le t. \] Hence <<S \le 0>></P>
"""


@pytest.mark.parametrize("text", cases(HOLDS))
def test_a_fact_reaches_its_step(text, status):
    assert status(text) == "proved"


@pytest.mark.parametrize("text", cases(LEAKS))
def test_a_fact_does_not_leak(text, status):
    assert status(text) in ("undecided", "suspect", "refuted")
