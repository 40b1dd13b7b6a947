"""``lemmata experiment``."""

from __future__ import annotations

import io
from pathlib import Path
from typing import Any

import click

from . import options


def _grid(_context: click.Context, _option: click.Parameter, texts: tuple[str, ...]) -> list[str] | None:
    return " ".join(texts).replace(",", " ").split() if texts else None


@click.command("experiment")
@click.option(
    "--m", "m", multiple=True, callback=_grid, metavar="LIST", help="Numbers of bags, as in 32,128,512."
)
@click.option("--n", "n", multiple=True, callback=_grid, metavar="LIST", help="Numbers of points in a bag.")
@click.option("--Q", "Q", help="The polynomial, in x1, x2, ...")
@click.option("--g", help="The inner function, in u.")
@click.option("--f", help="The outer function, in u.")
@click.option("--beta", help="The Hoelder exponent of f, in (0, 1].")
@click.option("--noise", help="The deviation of the labels' noise, over that of the target.")
@click.option("--repeats", type=int, help="Runs for each m and n.")
@click.option("--seed", type=int, help="Seed of the samples.")
@click.option("--jobs", type=int, help="Worker processes; -1 is one for each core.")
@click.option("--plot", metavar="FILE", help="Save the figure: PNG, PDF or SVG.")
@options.force
@options.as_json
def experiment(plot: str | None, force: bool, as_json: bool, **settings: Any) -> None:
    """Illustrate the learning rate by two-stage sampling, over a grid of m and n."""
    from .. import outputs, terminal

    outputs.require_writable({"plot": plot}, force=force)
    from ....numerics.distributions.experiment import CAVEAT, learning_rate_experiment

    given = {name: value for name, value in settings.items() if value is not None}
    with terminal.progress("Sampling and fitting") as progress:
        found = learning_rate_experiment(**given, progress=progress)
    if plot is not None:
        picture, ending = io.BytesIO(), Path(plot).suffix[1:].lower()
        found.plot().savefig(picture, format=ending, dpi=150, metadata={"Creator": outputs.CREATOR})
        outputs.write("plot", plot, picture.getvalue(), force=force)
    means = {name: runs.mean(axis=2) for name, runs in found.terms._asdict().items()}
    columns = {"excess_risk": found.excess_risk, "standard_error": found.standard_error} | means
    cells = [
        {"m": m, "n": n, "N": found.N[i]} | {name: float(values[i, j]) for name, values in columns.items()}
        for i, m in enumerate(found.m)
        for j, n in enumerate(found.n)
    ]
    if as_json:
        slopes = {name: getattr(found, name) for name in ("slope", "slope_error", "theoretical_slope")}
        terminal.emit_json({"grid": cells, **slopes, "note": CAVEAT})
        return
    rows = ([f"{x:.2e}" if isinstance(x, float) else str(x) for x in cell.values()] for cell in cells)
    terminal.emit(terminal.table(rows, [name.replace("_", " ") for name in cells[0]]))
    click.echo()
    terminal.emit(
        f"slope {found.slope:.2f} +- {found.slope_error:.2f} at n = {found.n[-1]}, "
        f"beside -2 beta/(2 beta + 1) = {found.theoretical_slope:.2f}"
    )
    terminal.emit(CAVEAT)
