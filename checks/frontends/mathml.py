"""Mathematics as MathML, which a browser shows with no script and no network."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from math_core import LatexToMathML

from . import tex

_RELATIONS = {"=", "<", ">", r"\le", r"\ge", r"\ne", r"\leq", r"\geq"}
_OPERATORS = {"+", "-", r"\cdot"}
_BEFORE_A_SIGN = _RELATIONS | _OPERATORS | {"(", "[", ",", r"\lvert", r"\biggl(", r"\biggl["}
_UNBROKEN = 12  # atoms
_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True, xml_namespace=True)


def pieces(atoms: Sequence[str]) -> Iterator[str]:
    """A long formula, cut before its relations and operators, since MathML breaks no lines itself."""
    cuts = [
        place
        for place, (before, atom) in enumerate(pairwise(atoms), start=1)
        if atom in _RELATIONS or (atom in _OPERATORS and before not in _BEFORE_A_SIGN)
    ]
    short = len(atoms) <= _UNBROKEN and sum(map(len, atoms)) <= 4 * _UNBROKEN
    ends = [0, *([] if short else cuts), len(atoms)]
    for start, end in pairwise(ends):
        yield "{} " * bool(start) + " ".join(atoms[start:end])


def to_html(latex: str, display: bool) -> str:
    """A formula as a run of MathML elements, between which a line may break."""
    atoms = tex.atoms(latex)
    if atoms is None:
        return _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    return atoms_to_html(atoms, display)


def atoms_to_html(atoms: Sequence[str], display: bool) -> str:
    """The same, for a formula that :func:`.tex.atoms` has read."""
    style = r"\displaystyle " * display
    return "<wbr/>".join(
        _CONVERTER.convert_with_local_state(style + piece.replace("--", "–"), displaystyle=False)
        for piece in pieces(atoms)
    )
