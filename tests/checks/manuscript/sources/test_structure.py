import pytest
from lemmata.checks.manuscript.document import Block, Display, Inline, Reference, Word
from lemmata.checks.manuscript.sources.reading import document_of


def found(document, kind):
    return [piece for _, piece in document.body.walk() if isinstance(piece, kind)]


def written(tokens):
    return "".join(token.text for token in tokens).replace(" ", "")


def rows(source):
    return [row for display in found(document_of(source), Display) for row in display.rows]


def prose(pieces):
    return " ".join(piece.text if isinstance(piece, Word) else type(piece).__name__ for piece in pieces)


@pytest.mark.parametrize(
    "source",
    [
        r"\begin{align}a&=b\\[2pt]&=c.\\\end{align}",
        r"\begin{alignat*}{2}a&=b\\*&=c.\qedhere\end{alignat*}",
        r"\begin{IEEEeqnarray}{rl}a&=b\nonumber\\&=c.\end{IEEEeqnarray}",
        r"\begin{equation}\label{e}\begin{split}a&=b\\&=c\end{split}.\end{equation}",
        r"\[{\begin{aligned}[t]a&=b\\&=c.\end{aligned}}\]",
        r"\[a\begin{aligned}[t]&=b\\&=c.\end{aligned}\]",
        r"$$\begin{array}{rl}a&=b\\&=c.\end{array}$$",
        r"\begin{gather}\boxed{\begin{aligned}a&=b\\&=c.\end{aligned}}\end{gather}",
        r"\begin{empheq}[box=\fbox]{align}a&=b\\&=c.\end{empheq}",
        r"\def\be{\begin{eqnarray}}\def\ee{\end{eqnarray}}\be a&=b\\&=c.\ee",
        r"\def\[#1\]{\begin{align}#1\end{align}}\[a&=b\\&=c.\]",
        r"\newenvironment{eqs}{\equation\aligned}{\endaligned\endequation}\begin{eqs}a&=b\\&=c.\end{eqs}",
        r"\newenvironment{eqs}{\[\begin{aligned}}{\end{aligned}\]}\begin{eqs}a&=b\\&=c.\end{eqs}",
        r"\begin{equation}\resizebox{.9\hsize}{!}{$\begin{aligned}a&=b\\&=c.\end{aligned}$}\end{equation}",
        "\\begin{flalign}a&=b % why\r\n\r\n\\\\&=c.\\end{flalign}",
    ],
)
def test_the_rows_of_a_display(source):
    assert [written(row.tokens) for row in rows(source)] == ["a&=b", "&=c."]


def test_only_the_displays_own_row_ends_count():
    (first, second) = rows(
        r"\begin{align}\sum_{\substack{i\\j}}\begin{cases}a\\b\end{cases}\\ [x,y]\end{align}"
    )
    assert written(first.tokens) == r"\sum_{\substack{i\\j}}\begin{cases}a\\b\end{cases}"
    assert written(second.tokens) == "[x,y]"


def test_an_inner_environment_is_unfolded_only_where_it_is_a_whole_side():
    inner = r"\begin{aligned}&b\\&+c\end{aligned}"
    assert [written(row.tokens) for row in rows(rf"\[a&={inner}\]")] == ["a&=b", "+c"]
    for source in (rf"a=2{inner}", rf"a={inner}^2", rf"\left(a={inner}\right)"):
        assert [written(row.tokens) for row in rows(rf"\[{source}\]")] == [source]


def test_a_system_gives_rows_unless_it_has_conditions():
    for source in (
        r"\begin{cases}a=b\\c=d\end{cases}",
        r"\left\{\begin{aligned}a=b\\c=d\end{aligned}\right.",
        r"\left\{ \begin{array}{l}a=b\\c=d\end{array} \right.",
    ):
        assert [written(row.tokens) for row in rows(rf"\[{source}\]")] == ["a=b", "c=d"]
    assert len(rows(r"\[\begin{cases}a=b&x>0\\c=d\end{cases}\]")) == 1


def test_equation_numbers():
    source = r"""\numberwithin{equation}{section}\def\numberthis{\addtocounter{equation}{1}\tag{\theequation}}
    \section{A}\section*{B}\section{C}
    \begin{align}a\\b\notag\\c\tag{$*$}\\d\end{align} \[e\] \begin{align*}f\numberthis\end{align*}
    \begin{subequations}\begin{gather}g\\h\end{gather}\end{subequations}\begin{multline}i\\j\end{multline}
    \appendix\section{D}\begin{equation}k\end{equation}
    \renewcommand{\theequation}{S\Roman{equation}}\setcounter{equation}{3}\begin{equation}l\end{equation}"""
    numbers = ["2.1", "", "*", "2.2", "", "2.3", "2.4a", "2.4b", "2.5", "2.5", "A.1", "SIV"]
    assert [row.number for row in rows(source)] == numbers


def test_labels_and_reasons():
    document = document_of(
        r"\begin{align}a\label{one}\intertext{so that}b\tag{by \eqref{one}}\\c\label{two}\end{align}"
    )
    first, second, third = found(document, Display)[0].rows
    assert document.labels == {"one": first, "two": third}
    assert (prose(second.aside), second.number, third.number) == ("so that by Reference", "", "2")


def test_theorem_numbers_and_kinds():
    document = document_of(
        r"""\newtheorem{T}{Theorem}[section]\newtheorem{L}[T]{Key Lemma}\newtheorem*{R}{Remark}
        \declaretheorem[name=Assumption]{A}\renewcommand{\theA}{A\arabic{A}}
        \section{One}\begin{T}[Main\label{t}]x\end{T}\begin{L}x\end{L}\begin{R}x\end{R}\begin{A}x\end{A}
        \section{Two}\begin{L}x\end{L}\begin{definition}x\end{definition}"""
    )
    assert [(block.kind, block.name) for block in found(document, Block)] == [
        *[("section", "Section 1"), ("result", "Theorem 1.1"), ("result", "Key Lemma 1.2")],
        *[("remark", "Remark"), ("assumption", "Assumption A1"), ("section", "Section 2")],
        *[("result", "Key Lemma 2.1"), ("definition", "Definition 1")],
    ]
    assert prose(document.labels["t"].title) == "Main"


@pytest.mark.parametrize(
    "proof",
    [
        r"\begin{proof}[Proof of Lemma~\ref{a}]$p$\end{proof}",
        r"\begin{proof}[Proof of Lemma 1, using \cref{b}]$p$\end{proof}",
        r"\begin{proof}\textbf{of Lemma \ref{a}.} $p$\end{proof}",
        r"\begin{proof}[Proof of \ref{part}]$p$\end{proof}",
        r"\section{Proof of \Cref{a}}$p$\section{More}",
        r"\section{Proof of \Cref{a}}\begin{proof}$p$\end{proof}",
        r"\section{Proofs}\subsection{Lemma \ref{a}}\begin{proof}$p$\end{proof}\section{More}",
        r"\paragraph{Proof of Lemma \ref{a}.}\paragraph{Step 1.}$p$\paragraph{More}",
        "\n\n\\noindent{\\bf Proof of Lemma \\ref{a}:} First.\n\n$p$ \\hfill$\\square$\n\n",
        "\n\nProof of Lemma \\ref{a}. \\begin{proof}$p$\\end{proof}",
        r"\newenvironment{pf}[1]{\par{\em Proof of #1.}}{\qed}\begin{pf}{Lemma \ref{a}}$p$\end{pf}",
        r"\newenvironment{of}[1]{\begin{proof}[Proof of #1]}{\end{proof}}\begin{of}{\ref{a}}$p$\end{of}",
        r"\newenvironment{Proof}{{\bf Proof\ }}{}\begin{Proof}[of Lemma \ref{a}]$p$\end{Proof}",
        r"We are now ready to prove Lemma \ref{a}. \begin{proof}$p$\end{proof}",
        r"\paragraph{Proof of Lemma \ref{a}}\paragraph{Case 1}$p$\qed",
        "\n\n\\textbf{Proof} (of part (i) of Lemma \\ref{a}). $p$\\qed",
        r"\again*\begin{proof}$p$\end{proof}",
    ],
)
def test_a_proof_far_from_its_result(proof):
    document = document_of(
        r"\begin{restatable}{lemma}{again}\label{a}\begin{enumerate}\item\label{part}x\end{enumerate}"
        r"\end{restatable}\begin{lemma}\label{b}y\end{lemma}" + proof + " $q$"
    )
    proved = {
        written(piece.tokens): [each.proves for each in block.lineage() if each.kind == "proof"]
        for block, piece in document.body.walk()
        if isinstance(piece, Inline)
    }
    assert proved == {"p": [document.labels["a"]], "q": []}
    assert not document.notices


def test_a_proofs_first_words_are_no_title():
    document = document_of(
        r"\begin{lemma}\label{a}\end{lemma}\begin{lemma}\label{b}\end{lemma}"
        r"\begin{proof}Of course Lemma \ref{a} applies.\end{proof}"
    )
    assert document.body.pieces[-1].proves is document.labels["b"]


def test_hand_made_results():
    document = document_of(
        "\\textbf{Lemma 3.} Let $x$.\n\n\\emph{Proof.} So\n\n$y$.\\qed\n\n\\textbf{Lemma 3} shows $z$."
    )
    lemma, proof = found(document, Block)
    assert (lemma.name, prose(lemma.pieces), proof.proves) == ("Lemma 3", "Let Inline . ¶", lemma)
    assert prose(proof.pieces) == "So ¶ Inline ."


def test_a_paragraph_headed_proof_ends_at_the_next_result():
    document = document_of(r"\begin{lemma}a\end{lemma}\paragraph{Proof.}b" * 2)
    first, second, third, fourth = document.body.pieces
    assert (second.proves, fourth.proves) == (first, third)


def test_a_result_that_is_stated_again():
    document = document_of(
        r"""\newreptheorem{lemma}{Lemma}\newtheorem*{copy}{Lemma \ref{a}}\begin{lemma}\label{a}x\end{lemma}
        \begin{replemma}{a}x\end{replemma}\begin{copy}x\end{copy}
        \begin{lemma}[Restatement of \cref{a}]x\end{lemma}\begin{lemma}[Converse of \cref{a}]x\end{lemma}"""
    )
    first = document.labels["a"]
    assert [block.restates for block in found(document, Block)] == [None, first, first, first, None]


def test_footnotes_and_floats_break_no_sentence():
    document = document_of(
        r"Let\footnote{Or $y$.} us\begin{figure}\caption{No.}\end{figure} take "
        r"\begin{table}\begin{tabular}{c}$z$\end{tabular}\end{table}$x$." + "\n\nNext."
    )
    assert prose(document.body.pieces) == "Let us take Inline . ¶ Block Next ."
    assert prose(found(document, Block)[0].pieces) == "Or Inline ."


def test_items():
    document = document_of(
        r"\begin{enumerate}[(i)]\item a\item b\begin{itemize}\item[A1]c\end{itemize}\end{enumerate}"
        r"\begin{enumerate}[label=\Alph*.]\item d\end{enumerate}"
    )
    items = [(block.name, block.parent.kind) for block in found(document, Block)]
    assert items == [("(i)", "document"), ("(ii)", "document"), ("A1", "item"), ("A.", "document")]


def test_words():
    document = document_of(r"By H\"older's \emph{sharp} bound~\cite[p.~3]{h,k}, 0.5--1 \cref{a, b}.")
    assert prose(document.body.pieces[:4]) == "By Hölder's sharp bound"
    assert [word.text for word in found(document, Word) if word.emphasised] == ["sharp"]
    assert prose(document.body.pieces[6:10]) == ", 0.5 – 1"
    references = [(each.label, each.external) for each in found(document, Reference)]
    assert references == [("h", True), ("k", True), ("a", False), ("b", False)]


def test_an_annotation_has_its_block_and_the_authors_macros():
    document = document_of(
        "\\def\\e{\\eta}\n\\begin{proof}\n\\[ x % lemmata: assume $\\e x > 0$\n\\]\\end{proof}\n"
        "\\iffalse\n% lemmata: skip\n\\fi"
    )
    (annotation,) = document.annotations
    assert annotation == (r"assume $\eta x > 0$", "main.tex", 3, found(document, Block)[0])
    assert prose(annotation.block.pieces) == "Display"


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (r"\[ \frac{1}{2 \]", "this { is never closed"),
        (r"\[ x} \]", "this } closes nothing"),
        ("Let $x be a number", "this $ has no partner"),
        ("Let x$ be a number", "this $ has no partner"),
        ("\\begin{align} x\n\n", r"\begin{align} is never closed"),
        ("$$ x\n\n", "$$ is never closed"),
        (r"\begin{lemma}", r"\begin{lemma} is never ended"),
        (r"\end{lemma}", r"\end{lemma} ends nothing"),
        (r"\input{absent}", "the file absent is missing"),
        (r"\usepackage{amsmath,private}", "the package private is unknown, so its commands are not expanded"),
        (r"\def\f(#1){}\f x", r"this use of \f does not match its definition"),
        (r"\ifsomething x\fi", r"\ifsomething could not be decided, and is taken to be false"),
    ],
)
def test_a_fault_costs_only_what_it_touches(fault, message):
    document = document_of(f"Take $a$.\n{fault} and $b$, so \\[c\\]")
    assert document.notices == [("main.tex", 2, message)]
    assert [written(each.tokens) for each in found(document, Inline)] == ["a", "b"]
    assert written(found(document, Display)[-1].rows[0].tokens) == "c"
