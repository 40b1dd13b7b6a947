"""The directives that show constants and notation."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from types import ModuleType
from typing import Any, ClassVar

import sympy
from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.pycode import ModuleAnalyzer
from sphinx.util.typing import OptionSpec

from ....theory.constant import FORMS
from ....theory.errors import InputError
from ....theory.notation import read_expression
from .. import typeset
from ..typeset import Facts, Line, formula, number_span, prose
from . import quantities
from .claims import Derived
from .elements import card, inline, listing, table
from .quantities import Instance, Quantity
from .run import Run


class ConstantDirective(Derived):
    """Each constant's formula, printed beside repaired, its parts, and its value ``:at:`` an instance."""

    final_argument_whitespace = True
    option_spec: ClassVar[OptionSpec | None] = {"at": directives.unchanged_required}

    def derive(self, run: Run) -> Iterator[nodes.Node]:
        found = quantities.find(run, self.arguments[0])
        at = quantities.read_instance(run, self.options["at"]) if "at" in self.options else None
        for quantity in found:
            # One instance serves a list of constants, and may lack the inputs of some.
            valued = at is not None and (len(found) == 1 or not quantity.inputs(at))
            heading: Line = [formula(quantity.latex, quantity.name)]
            heading += [": ", *prose(quantity.meaning)] if quantity.meaning else []
            facts = [*_formulas(quantity, run), *(_values(quantity, at) if at and valued else [])]
            if parts := typeset.joined([formula(part.latex, part.name)] for part in quantity.parts):
                facts.append(("built from", parts))
            if quantity.ref:
                facts.append(("in the paper", [prose(quantity.ref)]))
            repaired = quantity.forms["printed"] != quantity.forms["repaired"]
            yield card(inline(heading), listing(facts), "repaired" if repaired else "constant")


def _distinct(by_form: dict[str, Any]) -> list[str]:
    """The forms that differ from the one before."""
    return [FORMS[0], *(form for before, form in pairwise(FORMS) if by_form[form] != by_form[before])]


def _formulas(quantity: Quantity, run: Run) -> Facts:
    symbols = {**run.symbols, **{part.name: part.latex for part in quantity.parts}}
    forms = _distinct(quantity.forms)

    def line(form: str) -> Line:
        tree = quantity.forms[form]
        latex = f"{quantity.latex} = {typeset.latex_of(tree, symbols)}"
        return [formula(latex, f"{quantity.name} = {tree!r}", display=True)]

    return [(form if len(forms) > 1 else "formula", [line(form)]) for form in forms]


def _values(quantity: Quantity, at: Instance) -> Facts:
    values: dict[str, str] = {form: quantity.shown(form, at) for form in FORMS}
    forms = _distinct(values)
    lines: list[Line] = [[number_span(values[form]), f" ({form})" * (len(forms) > 1)] for form in forms]
    return [("value", typeset.joined(lines, "; "))]


class NotationDirective(Derived):
    """The SymPy symbols of some modules, each with the docstring that follows its assignment."""

    final_argument_whitespace = True

    def derive(self, run: Run) -> Iterator[nodes.Node]:
        modules, rows = run.evaluate(f"{self.arguments[0]},"), []
        if not all(isinstance(module, ModuleType) for module in modules):
            raise InputError(f"notation is read from modules, and {self.arguments[0]} gives none")
        for module in modules:
            for (_, name), lines in ModuleAnalyzer.for_module(module.__name__).find_attr_docs().items():
                if isinstance(symbol := getattr(module, name, None), sympy.Symbol):
                    shown = typeset.expression(read_expression(symbol, None), run.symbols)
                    rows.append(
                        [inline([shown]), inline([typeset.Code(name)]), inline(prose(" ".join(lines)))]
                    )
        yield table(["Symbol", "Name", "Meaning"], rows)
