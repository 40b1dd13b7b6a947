"""``lemmata constants``."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Context, Decimal
from typing import TYPE_CHECKING, Any

import click

from . import options

if TYPE_CHECKING:
    from ....numerics.distributions.learning.constants import Constants
    from ....numerics.enclosure import Enclosure

JSON_DIGITS = 25
TABLE_DIGITS = 12
LONGEST_INTEGER = 10**20


def _decimal(value: Enclosure, digits: int) -> str:
    """This many significant digits, or as many as are known."""
    if not value.exact:
        return value.decimal(digits)
    rounded = Decimal(value.decimal(digits))
    last_place = Decimal(f"1e{rounded.adjusted() - digits + 1}")
    return str(rounded.quantize(last_place, context=Context(digits))).lower() if rounded else "0"


def _short(value: Enclosure | int | None) -> str:
    """A number for the table: a whole number in full, and anything else without trailing zeros."""
    from ....numerics.enclosure import Enclosure

    if value is None:
        return "not real"
    value = Enclosure.of(value)
    if value.exact and value.lo.denominator == 1 and abs(value.lo) < LONGEST_INTEGER:
        return str(value.lo)
    return value.decimal(TABLE_DIGITS)


def _as_json(constants: Constants, m: str | None) -> dict[str, Any]:
    from ....numerics.enclosure import Enclosure
    from ....numerics.enclosure.errors import TooLarge

    def text(value: Enclosure | int | None) -> str | None:
        return None if value is None else _decimal(Enclosure.of(value), JSON_DIGITS)

    data: dict[str, Any] = {name: text(value) for name, value in constants.items()}
    if m is not None:
        choice = constants.at(m)
        data |= {name: choice and text(getattr(choice, name)) for name in ("N", "n", "bound")}
        data["admissible"] = choice is not None and choice.admissible
        for name in ("least_m", "useful_m"):
            data[name] = None
            with suppress(TooLarge):
                data[name] = text(getattr(constants, name))
    return data


def _remark(printed: Enclosure | None, repaired: Enclosure | None) -> str:
    if printed is None:
        return "undefined: Theorem 5 needs C1 > 0" if repaired is None else "absurd: not real"
    if printed.hi < 0:
        return "absurd: negative"
    return "" if repaired is None or printed.overlaps(repaired) else "differs"


def _sizes(constants: Constants, m: str | None) -> Iterator[tuple[str, str]]:
    """Theorem 5 in one form: at the reader's m, at the least one, and where it starts to say something."""
    from ....numerics.enclosure.errors import TooLarge
    from ....theory.distributions.rates import TRIVIAL_RISK
    from ....theory.scalars import read_count

    def block(title: str, size: Callable[[], Any], verdict: bool = False) -> list[tuple[str, str]]:
        labels = [title, "  N", "  n at least", "  bound", *(["  admissible"] if verdict else [])]
        found = None
        try:
            found = size()
            choice = None if found is None else constants.at(found)
        except TooLarge:
            rows = dict.fromkeys(labels, "too large to write")
            return list((rows if found is None else rows | {title: _short(found)}).items())
        if choice is None:
            return [(label, "none") for label in labels]
        cells = [
            *map(_short, (choice.m, choice.N, choice.n, choice.bound)),
            "yes" if choice.admissible else "no",
        ]
        cells[1] += " (absurd)" if choice.admissible and choice.N == 0 else ""
        cells[3] += " (absurd)" if choice.admissible and choice.bound.hi <= 0 else ""
        return list(zip(labels, cells, strict=False))

    if m is not None:
        yield from block("m", lambda: read_count(m, "m"), verdict=True)
    yield from block("least admissible m", lambda: constants.least_m)
    trivial = _short(constants.value(TRIVIAL_RISK))
    yield from block(f"bound below 4M^2 = {trivial} from m", lambda: constants.useful_m)


@click.command("constants")
@click.option("--Q", "Q", required=True, help='The polynomial, in x1, x2, ..., as in "x1^2 + x2^2".')
@click.option("--g", required=True, help='The inner function, in u, as in "sin(u)".')
@click.option("--f", required=True, help="The outer function, in u.")
@click.option("--beta", default="1", show_default=True, help="The Hoelder exponent of f, in (0, 1].")
@click.option("--M", "M", default="1", show_default=True, help="The labels lie in [-M, M].")
@click.option(
    "--omega", help='The domain: "ball" (the default), a box "[0, 1/2]^2", or points "{(0, 1), (1, 0)}".'
)
@click.option("--directions", help='Lemma 1\'s unit vectors, as in "(1, 0), (0, 1), (3/5, 4/5)".')
@click.option("--dense", is_flag=True, help="Repair for dense matrices rather than for tied weights.")
@click.option("--m", "m", help="A number of distributions at which to apply Theorem 5, as in 1e6.")
@options.as_json
def constants(m: str | None, dense: bool, as_json: bool, **instance: Any) -> None:
    """Print the constants of the learning theory for f(integral of g(Q(x))), as printed and repaired."""
    from ....numerics.distributions.learning.constants import CONSTANTS, learning_constants
    from .. import terminal

    found = learning_constants(**instance)
    printed, repaired = found.printed, found.dense if dense else found.repaired
    for note in found.notes:
        click.echo(f"note: {note}", err=True)
    if as_json:
        terminal.emit_json({"printed": _as_json(printed, m), "repaired": _as_json(repaired, m)})
        return

    header = ["", "printed", f"repaired ({'dense' if dense else 'tied'})"]
    pairs = zip(_sizes(printed, m), _sizes(repaired, m), strict=True)
    sizes = [(label, first, second) for (label, first), (_, second) in pairs]
    rows = []
    for constant in CONSTANTS:
        values = printed[constant.name], repaired[constant.name]
        remark = _remark(*values)
        marked = terminal.plain(remark, "yellow" if remark == "differs" else "bold red")
        rows.append((constant.name, *map(_short, values), constant.ref, marked))
    terminal.emit(terminal.table(rows, [*header, "from", ""]))
    click.echo()
    terminal.emit(terminal.table(sizes, ["Theorem 5", *header[1:]]))
