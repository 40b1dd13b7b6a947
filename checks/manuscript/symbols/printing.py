"""Terms as LaTeX, in the manuscript's own spellings."""

import re
from collections.abc import Mapping, Sequence
from typing import Self

from ....theory.notation.names import latex_name
from ....theory.notation.printing.latex import Latex
from ....theory.notation.printing.printer import ATOM, CALL, OPERATOR, POWER, PRODUCT, Printed
from ....theory.terms.binders import OMEGA, indicator, value_at
from ....theory.terms.tree import Expr

_HOLE = re.compile(r"#(\d+)")
_OPENINGS = ("(", "{", ",", "|", ";", "&", "\\\\", "\\langle", "\\mid")


def latex(term: Expr, spellings: Mapping[str, str]) -> str:
    """A spelling has #1, #2 and so on for its indices and arguments. A missing one is printed as a dot."""
    letters = {re.sub(r"[\W_].*", "", spellings.get(name, name).lstrip("\\")) for name in term.variables}
    printer = _Spelled(frozenset(letters - {""}) | (term.variables - spellings.keys()))
    printer.spellings = spellings
    return printer.whole(term)


def _applied(node: Expr) -> tuple[Expr, list[Expr]]:
    """A function and its arguments, but for the outcome."""
    parts: list[Expr] = []
    while node.op == "apply":
        node, parts = node.args[0], [node.args[1], *parts]
    return node, [part for part in parts if part != OMEGA]


class _Spelled(Latex):
    spellings: Mapping[str, str]

    def opened(self, function: Expr) -> tuple[Self, Expr]:
        inner, variable = super().opened(function)
        name = variable.name
        while name in function.variables:  # a variable that is printed otherwise may have this name
            name += "'"
        inner.spellings = {**self.spellings, name: latex_name(variable.name)}
        return inner, Expr("var", name=name, sort=variable.sort)

    def phrase(self, node: Expr) -> Printed:
        head, parts = _applied(node)
        if head.op == "var":
            return self._symbol(node, self.spellings.get(head.name) or latex_name(head.name), parts)
        if head.op == "gradient" and len(parts) == 1 and head.args[0].op != "gradient":
            value = self.at(value_at(head.args[0], parts[0]), CALL)
            return (rf"\nabla {value}" if parts[0].sort.shape else "'(".join(value.split("(", 1))), CALL
        if node.op == "abs" and _applied(node.args[0])[0].name.startswith(("opaque_norm", "opaque_modulus")):
            return self.of(node.args[0])
        return (self._integral(node) if node.op == "integral" else None) or super().phrase(node)

    def _integral(self, node: Expr) -> Printed | None:
        r"""One that an opaque term names, as ``E_t`` and ``\int_\Omega`` do."""
        measure, function = node.args
        name = measure.args[0] if measure.op == "conditional" else measure
        head, parts = _applied(name)
        spelling = self.spellings.get(head.name, "")
        if measure.op == "conditional" and spelling.startswith(("_", "^")):
            body, marks = value_at(function, OMEGA), self._filled(spelling, parts)
            if body.op == "piecewise" and body == indicator(body.args[0]):
                return rf"\mathbb{{P}}{marks}{self.bracket(self.at(body.args[0]))}", POWER
            return rf"\mathbb{{E}}{marks}{self.bracket(self.at(body), '[', ']')}", POWER
        if not spelling.startswith("\\int"):
            return None
        inner, x = self.opened(function)
        sign, _, against = self._filled(spelling, parts).partition(" d")
        differential = f"{against}({inner.at(x)})" if against else inner.at(x)
        return rf"{sign} {inner.at(value_at(function, x), PRODUCT)} \, \mathrm{{d}} {differential}", OPERATOR

    def _symbol(self, node: Expr, spelling: str, parts: Sequence[Expr]) -> Printed:
        name = _applied(node)[0].name
        if parts and f"#{len(parts)}" not in spelling and node.is_formula and "_set" in name:
            spelling = rf"#{len(parts)} \in {spelling}"
        elif parts and name not in self.spellings:
            spelling += f"({', '.join(f'#{k + 1}' for k in range(len(parts)))})"
        text = self._filled(spelling, parts)
        if not name.startswith("opaque") or spelling.endswith((")", "|")) or spelling.startswith("\\|"):
            return text, ATOM
        return (self.bracket(text), ATOM) if re.search(r"[-+]", spelling) else (text, POWER)

    def _filled(self, spelling: str, parts: Sequence[Expr]) -> str:
        def fill(hole: re.Match[str]) -> str:
            if int(hole[1]) > len(parts):
                return r"\cdot "
            part, before, after = parts[int(hole[1]) - 1], spelling[: hole.start()], spelling[hole.end() :]
            is_fenced = before.rstrip().endswith(_OPENINGS) and not after.startswith(("}_", "}^"))
            text = self.at(part) if is_fenced else self.at(part, ATOM)
            return " " * before[-1:].isalpha() + text + " " * (text[-1].isalpha() and after[:1].isalpha())

        return _HOLE.sub(fill, spelling)
