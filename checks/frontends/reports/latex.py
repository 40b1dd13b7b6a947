"""A report as a LaTeX document that needs only the packages of a basic installation."""

from __future__ import annotations

import re
from collections.abc import Iterable
from textwrap import fill

from ....theory.notation.tex.symbols import SPELLINGS
from ..typeset import Code, Line, Math, Mention, Span, visible
from .outline import Block, Heading, Listing, Numbered

PREAMBLE = r"""\documentclass[10pt,a4paper]{article}
\usepackage{iftex,amsmath,amssymb}
\usepackage[margin=25mm]{geometry}
% \letter{character}{code}: the character if the font has it, and else its code point.
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
  \newcommand\letter[2]{\ifcsname u8:\detokenize{#1}\endcsname#1\else[U+#2]\fi}
\else
  \newcommand\letter[2]{\iffontchar\font"#2 #1\else[U+#2]\fi}
\fi
\IfFileExists{mathrsfs.sty}{\usepackage{mathrsfs}}{\let\mathscr\mathcal}
\newenvironment{facts}{\begin{list}{}{\labelwidth=6.5em \leftmargin=7.2em \labelsep=0.7em
  \itemsep=2pt \parsep=1pt \topsep=2pt \renewcommand\makelabel[1]{\hfill\itshape##1}}}{\end{list}}
\setcounter{secnumdepth}{0}
\lineskiplimit=2pt \lineskip=3pt
\raggedright
\begin{document}
"""
_SPECIAL = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    **{sign: rf"\ensuremath{{{latex}}}" for sign, latex in SPELLINGS.items()},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\textquotedbl{}",
}
_LIGATURE = re.compile(r"([-,'])(?=\1)")
_LONGEST_WORD = 24  # a longer one may break anywhere, so that it stays on the page
_HEADINGS = {1: r"{\LARGE %s\par}\bigskip", 2: r"\section*{%s}", 3: r"\subsubsection*{%s}"}


def render(blocks: Iterable[Block]) -> str:
    """The whole file."""
    return PREAMBLE + "\n\n".join(map(_block, blocks)) + "\n\n\\end{document}\n"


def _block(block: Block) -> str:
    if isinstance(block, Listing):
        items = (f"\\item[{label}]\n" + "\n\n".join(map(_line, lines)) for label, lines in block.facts)
        return "\n".join([r"\begin{facts}", *items, r"\end{facts}"])
    if isinstance(block, Numbered):
        items = ("\\item{}\n" + "\n\n".join(map(_line, lines)) for lines in block.items)
        return "\n".join([r"\begin{enumerate}", *items, r"\end{enumerate}"])
    return _HEADINGS[block.level] % _line(block.line) if isinstance(block, Heading) else _line(block.line)


def _line(line: Line) -> str:
    # TeX reads a line of the source into a buffer of fixed size.
    return fill("".join(map(_span, line)), 110, break_long_words=False, break_on_hyphens=False)


def _span(span: Span) -> str:
    match span:
        case Math(display=display):
            style = r"\displaystyle " if display else ""
            return rf"\({style}{span}\)".replace(r"\mathbb{1}", r"\mathbf{1}")  # amssymb has no such digit
        case Code(text):
            return rf"\texttt{{{_escaped(text)}}}"
        case Mention(claim, label):
            return _span(Code(visible(claim.id))) + (f" ({label})" if label else "")
    return _escaped(span)


def _escaped(text: str) -> str:
    def word(letters: str) -> str:
        between = r"\allowbreak " if len(letters) > _LONGEST_WORD else ""
        pieces = re.findall(rf"[^/]{{1,{_LONGEST_WORD}}}/?|/", letters)
        return _LIGATURE.sub(r"\1{}", between.join("".join(map(_letter, piece)) for piece in pieces))

    return " ".join(map(word, text.split(" ")))


def _letter(letter: str) -> str:
    return _SPECIAL.get(letter) or (
        letter if letter.isascii() else rf"\letter{{{letter}}}{{{ord(letter):04X}}}"
    )
