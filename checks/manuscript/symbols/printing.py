"""Terms as LaTeX, in the manuscript's own spellings."""

import re
from collections.abc import Mapping
from typing import Self

from ....theory.notation.names import latex_name
from ....theory.notation.printing.latex import Latex
from ....theory.notation.printing.printer import ATOM, CALL, POWER, Printed
from ....theory.terms.binders import OMEGA
from ....theory.terms.tree import Expr

_HOLE = re.compile(r"#(\d+)")


def latex(term: Expr, spellings: Mapping[str, str]) -> str:
    """A spelling has #1, #2 and so on for its indices and arguments. A missing one is printed as a dot."""
    return _Spelled(
        term.variables | {spellings.get(name, "").lstrip("\\")[:9] for name in term.variables}, spellings
    ).whole(term)


class _Spelled(Latex):
    def __init__(self, variables: frozenset[str], spellings: Mapping[str, str] | None = None) -> None:
        super().__init__(variables)
        self.spellings = spellings or {}

    def opened(self, function: Expr) -> tuple[Self, Expr]:
        inner, variable = super().opened(function)
        inner.spellings = {name: text for name, text in self.spellings.items() if name != variable.name}
        return inner, variable

    def phrase(self, node: Expr) -> Printed:
        head, parts = node, []
        while head.op == "apply":
            head, parts = head.args[0], [head.args[1], *parts]
        if head.op == "gradient" and parts and (inner := head.args[0]).op in ("var", "apply"):
            value = self.of(Expr("apply", inner, parts[0]))[0]
            return (rf"\nabla {value}" if parts[0].sort.shape else "'(".join(value.split("(", 1))), CALL
        if node.op == "var" and node.name not in self.spellings:
            return latex_name(node.name), ATOM
        if head.op != "var" or head.name not in self.spellings:
            return super().phrase(node)
        spelling, shown = self.spellings[head.name], [part for part in parts if part != OMEGA]
        if node.is_formula and shown and f"#{len(shown)}" not in spelling and head.name.endswith("_set"):
            spelling = rf"#{len(shown)} \in {spelling}"
        text = _HOLE.sub(lambda hole: self._filled(spelling, hole, shown), spelling)
        is_loose = head.name.startswith("opaque") and not spelling.endswith((")", "|"))
        return (
            self.bracket(text) if is_loose and re.search(r"[-+]", spelling) else text
        ), POWER if is_loose else ATOM

    def _filled(self, spelling: str, hole: re.Match[str], parts: list[Expr]) -> str:
        if int(hole[1]) > len(parts):
            return r"\cdot"
        part, before, after = (
            parts[int(hole[1]) - 1],
            spelling[: hole.start()].rstrip(),
            spelling[hole.end() :],
        )
        is_fenced = before.endswith(("(", "{", ",", "|", ";", "\\langle", "\\mid")) and not after.startswith(
            "}_"
        )
        text = self.at(part) if is_fenced else self.at(part, ATOM)
        return " " * before[-1:].isalpha() + text + " " * (text[-1].isalpha() and after[:1].isalpha())
