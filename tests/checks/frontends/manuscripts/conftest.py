import pytest
from click.testing import CliRunner
from lemmata.checks.frontends.cli import main

MAIN = r"""\documentclass{article}
\newtheorem{lemma}{Lemma}
\newcommand{\sq}[1]{\left(#1\right)^2}
\title{Squares of $x$}
\begin{document}
\input{parts/square}
\input{gone}
\begin{lemma}
Let $y > 0$. Then $y < 2y$.
\end{lemma}
\end{document}
"""
SQUARE = r"""\begin{lemma}\label{lem:square}
Let $x > 0$. Then $\sq{x + 1} \ge 4x$.
\end{lemma}
\begin{proof}
We have
\begin{align}
  \sq{x + 1} &= x^2 + 2x + 1 \nonumber\\
  &= \sq{x - 1} + 3x \label{eq:slip}\\
  &\ge 3x .
\end{align}
Put \[ z := 2x . \] Moreover
\[ \Phi(x) \le \Psi(x), \]
and
\[ x \le \frac{x}{ . \]
\end{proof}
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A manuscript in the folder "draft", with a slip at parts/square.tex:8."""
    (tmp_path / "draft" / "parts").mkdir(parents=True)
    (tmp_path / "draft" / "main.tex").write_text(MAIN)
    (tmp_path / "draft" / "parts" / "square.tex").write_text(SQUARE)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "draft"


@pytest.fixture
def run():
    return lambda *args: CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)
