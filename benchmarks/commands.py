"""The commands, each in a process of its own, and the referee's questions."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from lemmata.checks import Paper, best_constant, check, threshold

from .harness import Row, seconds

LEMMATA = Path(sys.executable).with_name("lemmata")
EXAMPLE = Path(__file__).parent.parent / "examples" / "my_paper.py"
EASY = ("log(1+x) <= x", "--for", "x in (-1, oo)")
COUNTS = {"m": "integers [1, oo)"}


def _wall(*arguments: object, runs: int = 3) -> float:
    """The least wall time of a command, start-up included."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run([LEMMATA, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    return min(times)


def _paper_of(count: int) -> Paper:
    paper = Paper("p", over={"x": "(0, oo)"})
    for k in range(1, count + 1):
        paper.claim(f"step-{k}", f"{k}*log(x) <= x^{k} - 1")
    return paper


def rows() -> Iterator[Row]:
    yield Row("lemmata --help", "", _wall("--help"))
    with TemporaryDirectory() as folder:
        certificate, report = Path(folder, "proof.json"), Path(folder, "report.tex")
        yield Row("lemmata prove", EASY[0], _wall("prove", *EASY, "--certificate", certificate))
        yield Row("lemmata replay", "that proof", _wall("replay", certificate))
        yield Row("lemmata check --report", "the worked example", _wall("check", EXAMPLE, "--report", report))
    yield Row("lemmata max", "x*exp(-x)", _wall("max", "x*exp(-x)", "--for", "x in [0, 9]"))
    yield Row("lemmata integral", "exp(-x^2)", _wall("integral", "exp(-x^2)", "--for", "x in reals"))
    yield Row(
        "lemmata constants",
        "Q = x1",
        _wall(*["constants", "--Q", "x1", "--g", "u", "--f", "u", "--beta", "1", "--M", "1"]),
    )
    yield Row("lemmata show", "distributions/theorem-5", _wall("show", "distributions/theorem-5", runs=1))
    yield Row("lemmata check", f"both papers, {os.cpu_count()} cores", _wall("check", runs=1))
    for count in (10, 100):
        paper = _paper_of(count)
        yield Row("check", f"{count} closed-form claims", seconds(lambda paper=paper: check(paper)))
    for left, right in (("log(m)", "sqrt(m)"), ("m*log(m)", "m")):
        yield Row(
            "best_constant",
            f"{left} over {right}",
            seconds(lambda a=left, b=right: best_constant(a, b, COUNTS)),
        )
    for claim in ("10*log(m) <= sqrt(m)", "10*log(m) <= m^(1/20)"):
        yield Row("threshold", claim, seconds(lambda claim=claim: threshold(claim, over=COUNTS)))
