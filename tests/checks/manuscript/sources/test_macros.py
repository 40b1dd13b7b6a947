import pytest
from lemmata.checks.manuscript.document import Inline
from lemmata.checks.manuscript.sources.reading import document_of
from lemmata.theory.errors import InputError
from lemmata.theory.notation.tex.tokens import tokenise


def texts(tokens):
    return [token.text for token in tokens if token.text != " "]


def formulas(document):
    return [piece.tokens for _, piece in document.body.walk() if isinstance(piece, Inline)]


EXPANSIONS = [
    (r"\def\old#1{\csname #1 \endcsname}\def\rm{\old{rm}}", r"{\rm d}", r"{\rm d}"),
    (r"\newcommand{\g}[2][f]{\nabla #1(#2)}", r"\g{x} + \g[h]y", r"\nabla f(x) + \nabla h(y)"),
    (r"\newcommand*\a{x}\renewcommand\a{y}\providecommand\a{z}\providecommand\b{w}", r"\a\b", "yw"),
    (r"\def\ip<#1,#2>{\langle #1|#2\rangle}", r"\ip<a_{1,2},b>", r"\langle a_{1,2}|b\rangle"),
    (r"\def\a#1\stop{[#1]}", r"\a x+y\stop", "[x+y]"),
    (r"\def\a{x}\let\b=\a\def\a{y}", r"\a\b", "yx"),
    (r"\let\old\phi\let\phi\varphi\let\varphi\old", r"\phi\varphi", r"\varphi\phi"),
    (r"\let\old\hat\renewcommand\hat[1]{\old{#1\,}}", r"\hat x", r"\hat{x\,}"),
    (r"\def\a{x}\edef\b{\a\noexpand\a}\def\a{y}", r"\b", "xy"),
    (r"\def\maker#1{\def#1##1{f(##1)}}\maker\a", r"\a x", "f(x)"),
    (r"\def\a{x}{\def\a{y}\gdef\b{z}}\begin{center}\def\a{w}\end{center}", r"\a\b", "xz"),
    (r"\def\n{n+1}\def\v{xy}", r"\frac\n2 \hat\v \sqrt\frac12", r"\frac{n+1}{2}\hat{xy}\sqrt\frac{1}{2}"),
    (r"\DeclareMathOperator*{\argmin}{arg\,min}", r"\argmin_x", r"\operatorname*{arg\,min}_x"),
    (
        r"\DeclarePairedDelimiter\f\lfloor\rfloor",
        r"\f*{x}\f[\big]y",
        r"\left\lfloor x\right\rfloor\left\lfloor y\right\rfloor",
    ),
    (r"\DeclarePairedDelimiterX\kl[2](){#1\delimsize\|#2}", r"\kl{p}{q}", r"\left(p\middle\|q\right)"),
    (r"\DeclarePairedDelimiterXPP\n[2]{}\|\|{_#1}{#2}", r"\n2x", r"\left\|x\right\|_2"),
    (
        r"\NewDocumentCommand\e{s O{p} m o}{\IfBooleanT{#1}*E_#2#3\IfValueTF{#4}{|#4}{!}}",
        r"\e X \e*[q]Y[Z]",
        "E_pX!*E_qY|Z",
    ),
    (
        r"\NewDocumentCommand\e{e{_} d()}{E\IfValueT{#1}{_#1}\IfNoValueF{#2}{[#2]}}",
        r"\e_p(f(x))\e",
        "E_p[f(x)]E",
    ),
    (r"\newcommandx\f[2][2=n]{#1_#2}", r"\f{x}\f{y}[k]", "x_ny_k"),
    (r"\def\x{\ensuremath{a+b}\xspace}", r"\x = y^\x \text{ if \x}", r"a+b=y^{a+b}\text{if $a+b$}"),
    (r"\def\x{\ifmmode y\else$z$\fi}", r"\x", "y"),
    (r"\def\a{\@ifstar{s}{\@ifnextchar[{b}{n}}}", r"\a*\a[x]\a", "sb[x]n"),
    (r"\newcommand\e[1][]{E\ifthenelse{\equal{#1}{}}{}{_#1}}", r"\e\e[p]", "EE_p"),
    (r"\newcommand\e[1][]{E\ifx\\#1\\\else_#1\fi}", r"\e\e[p]", "EE_p"),
    (r"\newcommand\e[1][]{E\if\relax\detokenize{#1}\relax\else_#1\fi}", r"\e\e[\mu]", r"EE_\mu"),
    (r"\newcommand\e[1][]{\def\t{#1}E\ifx\t\empty\else_#1\fi}", r"\e\e[p]", "EE_p"),
    (r"\def\a#1{\ifcase#1 x\or y\else z\fi\ifnum#1>1 !\fi}", r"\a0\a1\a5", "xyz!"),
    (r"\expandafter\ifx\csname a\endcsname\relax\def\a{x}\fi\ifdefined\a\else\def\a{y}\fi", r"\a", "x"),
    (r"\newtoggle{t}\toggletrue{t}\newboolean{b}", r"\iftoggle{t}{x}{y}\ifthenelse{\boolean{b}}{z}{w}", "xw"),
    (
        r"\def\each#1{\ifx\each#1\else\one{#1}\expandafter\each\fi}"
        r"\def\one#1{\expandafter\def\csname c#1\endcsname{\mathcal{#1}}}\each ABC\each",
        r"\cA\cC",
        r"\mathcal{A}\mathcal{C}",
    ),
    (
        r"\foreach\x in {A,...,Z}{\expandafter\xdef\csname b\x\endcsname{\noexpand\mathbf{\x}}}",
        r"\bQ",
        r"\mathbf{Q}",
    ),
    (r"\@tfor\x:=pq\do{\expandafter\edef\csname v\x\endcsname{\noexpand\vec\x}}", r"\vq", r"\vec{q}"),
    (r"\def\do#1{\csdef{s#1}{S_#1}}\docsvlist{a, b}", r"\sb", "S_b"),
    ("", r"\ifthenelse{\equal{a}{b}\OR\NOT\isempty{c}}xy\ifthenelse{1<2\and 3<2}zw", "xw"),
    (r"\usepackage{physics}", r"\dv{f}{x}\qty(a(b))", r"\frac{\mathrm{d}f}{\mathrm{d}x}\left(a(b)\right)"),
    ("", r"\dv{f}{x}", r"\dv{f}{x}"),
    ("", r"a {\color{red} + b} \textcolor{blue}{- c} \frac{\color{red}1}{\color{red}2}", r"a+b-c\frac{1}{2}"),
    (r"\def\v#1{\mbox{\boldmath$#1$}}", r"\v x \mkern-2mu y", r"\boldsymbol{x}y"),
    (r"\DeclareMathAlphabet{\mathcal}{OMS}{cmsy}{m}{n}", r"\mathcal A", r"\mathcal{A}"),
    (r"\def\wide#1{\setbox0=\hbox{#1}\box0}\def\ht{h}\def\a{\ht}", r"\wide{x}\a", r"\wide{x}h"),
    (
        r"\renewcommand\left{\mathopen{}\mathclose\bgroup}\def\part{\partial}",
        r"\left(\part",
        r"\left(\partial",
    ),
    (r"\def\thetahat{\hat\theta}", r"\thetahat \iff x", r"\hat{\theta}\iff x"),
]


@pytest.mark.parametrize(("preamble", "formula", "expanded"), EXPANSIONS)
def test_expansion(preamble, formula, expanded):
    document = document_of(f"{preamble}\n${formula}$")
    assert list(map(texts, formulas(document))) == [texts(tokenise(expanded))]
    assert not document.notices


@pytest.mark.parametrize(
    "source",
    [
        "% $b$\n$a$ \\% $c$",
        r"$a$\iffalse $b$ \ifx xy \fi $b$ \else $c$\fi",
        r"\newif\iflong\longtrue \iflong $a$\else $b$\fi \longfalse\iflong $b$\fi $c$",
        r"\newif\ifa\iffalse\ifa $b$\fi $b \iff b$ \ifthenelse{x}{y}{z}\fi $a$ $c$",
        r"$a$\begin{comment}$b$ {\end{comment}\begin{verbatim}$ % \end{verbatim}$c$",
        r"$a$ \verb|$%| \url{x.org/a%20b} $c$",
        r"\excludecomment{draft}$a$\begin{draft}$b$\end{draft}$c$",
        r"\newcommand\hide[1]{}\NewEnviron{gone}{}$a$\hide{$b$}\begin{gone}$b$\end{gone}$c$",
        "$a$$c$\\endinput\n$b$",
        r"$b$\begin{document}$a$ \(c\)\end{document}$b$",
        r"$a$\begin{tikzpicture}\node{$b$};\end{tikzpicture}\begin{math}c\end{math}",
    ],
)
def test_hidden_text_is_not_read(source):
    document = document_of(source)
    assert list(map(texts, formulas(document))) == [["a"], ["c"]]
    assert not document.notices


def test_a_formula_with_an_undecided_condition_is_damaged():
    assert texts(formulas(document_of(r"$a\ifsomething+\else-\fi b$"))[0]) == ["a", "\ufffd", "-", "b"]


def test_a_body_has_the_place_of_its_use_and_an_argument_keeps_its_own():
    (tokens,) = formulas(document_of("\\def\\below#1#2{#1\\le#2}\n\n$\\below{a}\n{b\n<c}$"))
    lines = [(token.text, token.line) for token in tokens if token.text != " "]
    assert lines == [("a", 3), ("\\le", 3), ("b", 4), ("<", 5), ("c", 5)]


@pytest.mark.parametrize(
    "source",
    [
        r"\def\a{\a}\a",
        r"\def\a{x\b}\def\b{\a y}$\a$",
        r"\def\a#1{\a{#1#1}}\a x",
        r"\def\a{\a\a}\edef\b{\a}",
        r"\def\a{\csname\a\endcsname}\a",
        r"\def\a{{\a}}\a",
    ],
)
def test_an_endless_macro_is_refused_with_its_place(source):
    with pytest.raises(InputError, match=r"main\.tex:2: .*(without end|nest)"):
        document_of("\n" + source)
