"""Derived values and statuses in running text, and figures that are drawn during the build."""

from __future__ import annotations

import base64
import io
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from docutils import nodes
from sphinx.util.docutils import SphinxRole

from ....numerics.enclosure import Enclosure
from ....theory.errors import InputError
from ....theory.notation import Expr, read_expression, read_formula
from ....theory.printable import printable
from ...claims.results import Verdicts
from .. import describe, typeset
from ..typeset import Line, number_span
from . import quantities
from .claims import Derived
from .elements import badge, inline
from .run import Run, deriving

Inserted = tuple[list[nodes.Node], list[nodes.system_message]]
_AT = re.compile(r"(?:(\w+)\s+)?(\S+)\s+at\s+(.+)", re.DOTALL)


def _line(value: Any, run: Run) -> Line:
    value = printable(value)
    if isinstance(value, Enclosure | float):
        return [number_span(quantities.number(Enclosure.of(value)))]
    if isinstance(value, Verdicts):
        return [describe.summary(value)]
    if isinstance(value, Fraction):
        return [number_span(str(value))]
    if isinstance(value, Expr):
        return [typeset.expression(value, run.symbols, display=True)]
    if hasattr(value, "free_symbols"):
        read = read_expression if hasattr(value, "as_coeff_Mul") else read_formula
        return _line(read(value, None), run)
    return typeset.prose(str(value))


class ValueRole(SphinxRole):
    """``mine/A at C = 1, M = 1``, or any Python expression."""

    def run(self) -> Inserted:
        with deriving(self) as run:
            if (match := _AT.fullmatch(self.text)) is None:
                return inline(_line(run.evaluate(self.text), run)), []
            constant, at = quantities.find(run, match[2])[0], quantities.read_instance(run, match[3])
            shown = quantities.shown(constant, match[1] or "repaired", at)
            return inline([number_span(shown)]), []
        return [nodes.literal("", self.text)], []


class StatusRole(SphinxRole):
    """A claim's status."""

    def run(self) -> Inserted:
        with deriving(self) as run:
            return [badge(run.verdicts.label(run.claim(self.text)))], []
        return [nodes.literal("", self.text)], []


class FigureDirective(Derived):
    """The Matplotlib figure that a Python expression gives, over the caption."""

    final_argument_whitespace = True
    has_content = True

    def derive(self, run: Run) -> Iterator[nodes.Node]:
        drawn, picture = run.evaluate(self.arguments[0]), io.BytesIO()
        if not hasattr(drawn, "savefig"):
            raise InputError(f"{self.arguments[0]} gives no Matplotlib figure")
        drawn.savefig(picture, format="png", dpi=160)
        words, messages = self.parse_inline("\n".join(self.content), lineno=self.lineno)
        caption = nodes.caption("", "", *words)
        uri = f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"
        yield nodes.figure("", nodes.image(uri=uri, alt=caption.astext()), *([caption] if words else []))
        yield from messages
