"""Run the benchmarks and print their table: ``python -m benchmarks [AREA ...] [--write]``."""

import math
import os
import pkgutil
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import click

from .harness import Row, measure

HERE = Path(__file__).parent
TABLES = HERE.parent / "docs" / "measured"
AREAS = [
    module.name
    for module in pkgutil.iter_modules([str(HERE)])
    if "\ndef rows(" in (HERE / f"{module.name}.py").read_text(encoding="utf-8")
]
HEADER = ("Job", "Input", "lemmata", "Peer", "Its time", "Ratio", "Memory", "Accuracy")


def _rounded(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def _duration(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{_rounded(seconds * scale)} {unit}"


def _cells(row: Row) -> tuple[str, ...]:
    if row.peer is None:
        theirs, ratio = "", ""
    elif row.peer_seconds is None:
        theirs, ratio = "missing", ""
    elif math.isinf(row.peer_seconds):
        theirs, ratio = "misses the accuracy", ""
    else:
        theirs, ratio = _duration(row.peer_seconds), f"{_rounded(row.peer_seconds / row.seconds)}×"
    ours, ratio = (
        (_duration(row.seconds), ratio) if math.isfinite(row.seconds) else ("misses the accuracy", "")
    )
    memory = "" if row.megabytes is None else f"{_rounded(row.megabytes)} MB"
    return row.job, row.size, ours, row.peer or "none", theirs, ratio, memory, row.accuracy


def _markdown(rows: list[Row]) -> str:
    lines = [HEADER, ("---",) * len(HEADER), *map(_cells, rows)]
    escapes = str.maketrans({"|": r"\|", "*": r"\*"})
    return "".join(f"| {' | '.join(cell.translate(escapes) for cell in line)} |\n" for line in lines)


@click.command()
@click.argument("areas", nargs=-1, type=click.Choice(AREAS))
@click.option("--write", is_flag=True, help="Replace the tables in the docs.")
def main(areas: tuple[str, ...], write: bool) -> None:
    """Time each job beside its fastest peer, on one thread."""
    os.environ.update(dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"], "1"))
    for area in areas or AREAS:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # no area warms another's caches
            table = _markdown(fresh.submit(measure, area).result())
        click.echo(f"## {area}\n\n{table}")
        if write:
            (TABLES / f"{area}.md").write_text(table, encoding="utf-8")


if __name__ == "__main__":
    main()
