"""``lemmata max``, ``lemmata min`` and ``lemmata integral``."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import click

from ....theory.errors import InputError
from . import options


def outward(lo: Fraction, hi: Fraction, tol: Fraction) -> tuple[str, str]:
    """The ends as decimal text, rounded away from each other, by less than a thousandth of ``tol``."""
    from ....numerics.enclosure.number import Enclosure, binary_size

    known_bits = binary_size(max(-lo, hi)) - binary_size(tol)
    return Enclosure(lo, hi).decimals(max(6, math.ceil(known_bits * math.log10(2)) + 5))


def _short(coordinate: Fraction | float) -> str:
    """A plain fraction as it is, and any other as a decimal. JSON has the exact value."""
    from ....numerics.enclosure import Enclosure

    if isinstance(coordinate, float) or coordinate.denominator < 10**4:
        return str(coordinate)
    return Enclosure.of(coordinate).decimal(17)


def _command(name: str, function: str, summary: str) -> click.Command:
    @click.command(name, help=summary, context_settings=options.FORMULA)
    @click.argument("expression")
    @options.over
    @click.option("--tol", default="1e-12", show_default=True, help="The widest enclosure to accept.")
    @options.timeout
    @options.as_json
    def command(
        expression: str, over: dict[str, str], tol: str, timeout: float | None, as_json: bool
    ) -> None:
        from ....numerics import enclosure
        from ....numerics.deadline import OutOfTime, deadline
        from ....theory.notation import read_number
        from .. import describe, terminal

        compute: Callable[..., Any] = getattr(enclosure, function)
        width, missed = read_number(tol), None
        if width <= 0:
            raise InputError(f"the tolerance must be positive, not {tol}")
        try:
            with deadline(timeout):  # the tolerance leaves room for rounding the ends to decimals
                result = compute(expression, over=over, tol=width * Fraction(99, 100))
        except (enclosure.ToleranceError, OutOfTime) as error:
            result, missed = getattr(error, "best", None), str(error)

        lo, hi = (None, None) if result is None else outward(result.lo, result.hi, width)
        place = getattr(result, "at", None) or {}
        at = {variable: str(value) for variable, value in place.items()}
        if as_json:
            terminal.emit_json({"lo": lo, "hi": hi, "at": at or None, "tolerance_met": missed is None})
        elif result is not None:
            terminal.emit(f"{name} in [{lo}, {hi}]")
            if at:
                shown = {variable: _short(value) for variable, value in place.items()}
                terminal.emit(f"at {', '.join(describe.assignments(shown))}")
        if missed is not None:
            click.echo(missed, err=True)
            sys.exit(3)

    return command


COMMANDS = (
    _command("max", "maximum", "Enclose the maximum of an expression, and find its place."),
    _command("min", "minimum", "Enclose the minimum of an expression, and find its place."),
    _command("integral", "integral", "Enclose the integral of an expression in one variable."),
)
