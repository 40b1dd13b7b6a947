"""The directives that show constants and notation."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from types import ModuleType
from typing import ClassVar, TypeVar

import sympy
from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.pycode import ModuleAnalyzer
from sphinx.util.typing import OptionSpec

from ....theory.constant import Constant
from ....theory.errors import InputError
from ....theory.notation import Expr, read_expression, var
from .. import typeset
from ..typeset import Facts, Line, Symbols, number_span, prose
from . import quantities
from .claims import Derived
from .elements import card, inline, listing, table
from .quantities import Instance
from .run import Run

T = TypeVar("T")


class ConstantDirective(Derived):
    """Each constant's formula, printed beside repaired, its parts, and its value ``:at:`` an instance."""

    final_argument_whitespace = True
    option_spec: ClassVar[OptionSpec | None] = {"at": directives.unchanged_required}

    def derive(self, run: Run) -> Iterator[nodes.Node]:
        found = quantities.find(run, self.arguments[0])
        at = quantities.read_instance(run, self.options["at"]) if "at" in self.options else None
        for constant in found:
            # One instance serves a list of constants, and may lack the inputs of some.
            valued = at is not None and (len(found) == 1 or quantities.has_value(constant, at))
            symbols = {
                **run.symbols,
                **{c.name: c.latex for c in (*constant.built_from, constant) if c.latex},
            }
            heading: Line = [typeset.expression(var(constant.name), symbols)]
            heading += [": ", *prose(constant.meaning)] if constant.meaning else []
            facts = [*_formulas(constant, symbols), *(_values(constant, at) if at and valued else [])]
            parts: list[Line] = [[typeset.expression(var(c.name), symbols)] for c in constant.built_from]
            if parts:
                facts.append(("built from", typeset.joined(parts)))
            if constant.ref:
                facts.append(("in the paper", [prose(constant.ref)]))
            repaired = constant.term("printed") != constant.term("repaired")
            yield card(inline(heading), listing(facts), "repaired" if repaired else "constant")


def _distinct(by_form: Mapping[str, T]) -> dict[str, T]:
    """The forms that differ from the one before."""
    return dict(next(run) for _, run in groupby(by_form.items(), key=itemgetter(1)))


def _formulas(constant: Constant, symbols: Symbols) -> Facts:
    terms = _distinct(constant.terms)
    facts: Facts = []
    for form, term in terms.items():
        equation = typeset.expression(Expr("eq", var(constant.name), term), symbols, display=True)
        facts.append((form if len(terms) > 1 else "formula", [[equation]]))
    return facts


def _values(constant: Constant, at: Instance) -> Facts:
    values = _distinct({form: quantities.shown(constant, form, at) for form in constant.forms})
    lines: list[Line] = [
        [number_span(text), f" ({form})" * (len(values) > 1)] for form, text in values.items()
    ]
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
