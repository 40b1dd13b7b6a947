"""Extrema, seminorms and integrals, from text to enclosure, beside rigorous peers."""

import heapq
import importlib.util
import itertools
import math
import multiprocessing
import re
import resource
import shutil
import subprocess
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from lemmata.numerics.enclosure import enclose, integral, interpolation_error, maximum, seminorm, sup_norm_of

from .harness import Row, optional, seconds


@dataclass(frozen=True)
class Problem:
    """A maximum. ``built`` makes the same expression from a peer's functions and variables."""

    name: str
    text: str
    box: dict[str, tuple[float, float]]
    tol: float
    built: Callable[..., Any] | None = None

    def ours(self) -> object:
        return maximum(self.text, {name: f"[{lo}, {hi}]" for name, (lo, hi) in self.box.items()}, self.tol)


PROBLEMS = [
    Problem(
        "two sines",
        "sin(x) + sin(10*x/3)",
        {"x": (2.7, 7.5)},
        1e-12,
        lambda m, x: m.sin(x) + m.sin(10 * x / 3),
    ),
    Problem(
        "damped wave",
        "x*(1 - x)*exp(-x)*cos(20*x)",
        {"x": (0, 1)},
        1e-12,
        lambda m, x: x * (1 - x) * m.exp(-x) * m.cos(20 * x),
    ),
    Problem(
        "six-hump camel",
        "-((4 - 2.1*x^2 + x^4/3)*x^2 + x*y + (4*y^2 - 4)*y^2)",
        {"x": (-3, 3), "y": (-2, 2)},
        1e-9,
        lambda m, x, y: -((4 - 2.1 * x**2 + x**4 / 3) * x**2 + x * y + (4 * y**2 - 4) * y**2),
    ),
    Problem(
        "SIAM problem 4",
        "sin(10*(x + y)) - exp(sin(50*x)) - sin(60*exp(y)) - sin(70*sin(x)) - sin(sin(80*y)) - (x^2 + y^2)/4",
        {"x": (-1, 1), "y": (-1, 1)},
        1e-9,
        lambda m, x, y: (
            m.sin(10 * (x + y))
            - m.exp(m.sin(50 * x))
            - m.sin(60 * m.exp(y))
            - m.sin(70 * m.sin(x))
            - m.sin(m.sin(80 * y))
            - (x**2 + y**2) / 4
        ),
    ),
    Problem(
        "a wave ten times as fast",
        "x*(1 - x)*exp(-x)*cos(200*x)",
        {"x": (0, 1)},
        1e-12,
        lambda m, x: x * (1 - x) * m.exp(-x) * m.cos(200 * x),
    ),
    Problem(
        "rough sum of 8 cosines",
        " + ".join(f"cos({3**k}*x + {k})/{2**k}" for k in range(8)),
        {"x": (0, 3)},
        1e-12,
        lambda m, x: sum(m.cos(3**k * x + k) / 2**k for k in range(8)),
    ),
    Problem(
        "degree 60",
        " + ".join(f"({(-1) ** (k // 3) * (k * k % 7 + 1)})*x^{k}" for k in range(1, 61)),
        {"x": (-0.875, 0.875)},
        1e-12,
        lambda m, x: sum((-1) ** (k // 3) * (k * k % 7 + 1) * x**k for k in range(1, 61)),
    ),
    *[
        Problem(
            f"coupled waves, {count} variables",
            " + ".join(f"sin({i + 1}*x{i} + x{i + 1}) - x{i}^2/4" for i in range(count - 1)),
            {f"x{i}": (-1, 2) for i in range(count)},
            1e-9,
            lambda m, *x: sum(m.sin((i + 1) * x[i] + x[i + 1]) - x[i] ** 2 / 4 for i in range(len(x) - 1)),
        )
        for count in (3, 6)
    ],
]


def sollya(statement: str, repeats: int) -> float | None:
    """The CPU time of a statement, net of starting Sollya. Infinite if it gives no enclosure."""
    if not shutil.which("sollya"):
        return None

    def run(count: int) -> float:
        script = f"verbosity = 0!; prec = 64!; r = [0; 0]; for n from 1 to {count} do {{ {statement} }}; r;"
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        try:
            done = subprocess.run(["sollya"], input=script, capture_output=True, text=True, timeout=20)
        except subprocess.TimeoutExpired:
            return math.inf
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        spent = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return spent if re.search(r"\[[-+.\de]+;[-+.\de]+\]|\[0\]", done.stdout) else math.inf

    return (run(repeats) - run(0)) / repeats


def sollya_maximum(problem: Problem) -> float | None:
    """The better of its two certified norms, of the function lifted above 0."""
    ((lo, hi),) = problem.box.values()
    lifted, side = f"64 + {problem.text}", f"[{lo}; {hi}]"
    repeats = 5 if PROBLEMS.index(problem) < 2 else 1
    by_model = sollya(f"r = supnorm(0, {lifted}, {side}, absolute, {problem.tol / 128});", repeats)
    by_zeros = sollya(f"diam = 1e-8!; r = infnorm({lifted}, {side});", repeats)
    return None if by_model is None or by_zeros is None else min(by_model, by_zeros)


def alkahest(text: str, solve: Callable[[Any, Any, dict[str, Any]], Any]) -> float | None:
    """The time of one of Alkahest's enclosures. Infinite if its budget runs out."""
    module, results = optional("alkahest"), []
    if module is None:
        return None

    def job() -> None:
        symbols: dict[str, Any] = {}
        results.append(solve(module, module.parse(text, module.ExprPool(), symbols), symbols))

    spent = seconds(job)
    return math.inf if results[0].budget_exhausted else spent


def alkahest_range(problem: Problem) -> float | None:
    """It encloses both ends of the range at once."""

    def solve(module: Any, expr: Any, symbols: dict[str, Any]) -> Any:
        box = [(symbols[name], *ends) for name, ends in problem.box.items()]
        return module.bound_on_box(expr, box, tol=problem.tol, max_subdivisions=1024 // len(box))

    return alkahest(problem.text, solve)


def codac_bisection(index: int) -> float:
    """Best-first bisection on codac's centred form. Importing codac changes the process's rounding mode."""
    codac, problem, missed = importlib.import_module("codac"), PROBLEMS[index], []
    assert problem.built

    def job() -> None:
        assert problem.built
        x = codac.VectorVar(len(problem.box))
        function = codac.AnalyticFunction([x], problem.built(codac, *[x[i] for i in range(len(problem.box))]))
        best, ages, queue = -math.inf, itertools.count(), []
        boxes = [codac.IntervalVector([list(ends) for ends in problem.box.values()])]
        for _ in range(20_000):
            for box in boxes:
                bound = function.eval(box).ub()  # the natural form cut by the centred one
                if bound > best:
                    best = max(
                        best, function.eval(codac.EvalMode.NATURAL, codac.IntervalVector(box.mid())).lb()
                    )
                    heapq.heappush(queue, (-bound, next(ages), box))
            if -queue[0][0] - best <= problem.tol:
                return
            boxes = heapq.heappop(queue)[2].bisect_largest()
        missed.append(True)

    spent = seconds(job)
    return math.inf if missed else spent


def extrema() -> Iterator[Row]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for index, problem in enumerate(PROBLEMS):
            row = partial(Row, "maximum", problem.name, seconds(problem.ours), accuracy=f"{problem.tol:g}")
            if len(problem.box) == 1:
                yield row("Sollya", sollya_maximum(problem))
            if index < 3:  # on the others it runs for many seconds, and misses
                yield row("Alkahest", alkahest_range(problem))
            present = importlib.util.find_spec("codac") is not None
            yield row("bisection on codac", pool.submit(codac_bisection, index).result() if present else None)


def interpolants() -> Iterator[Row]:
    for cells in (2048, 20480):

        def ours(cells: int = cells) -> object:
            knots = [Fraction(2 * k - cells, cells) for k in range(cells + 1)]
            return interpolation_error("exp(-x)", "x", knots, rtol=1e-9)

        row = partial(
            Row, "interpolation_error", f"exp(-x), {cells} cells", seconds(ours), accuracy="1e-9 relative"
        )
        each_cell = (
            "for k from 0 to 2047 do { a = k/1024 - 1; b = a + 1/1024; u = round(exp(-a), 64, RN);"
            " s = round((exp(-b) - exp(-a))*1024, 64, RN);"
            " r = supnorm(u + s*(x - a), exp(-x), [a; b], absolute, 1e-9); };"
        )
        yield row("Sollya", sollya(each_cell, 1)) if cells == 2048 else row()


def integrals() -> Iterator[Row]:
    flint = optional("flint")
    assert flint
    for text, hi, on_balls in [
        ("exp(-x^2)*cos(3*x)", 4, lambda x, _: (-x * x).exp() * (3 * x).cos()),
        ("sin(x + exp(x))", 8, lambda x, _: (x + x.exp()).sin()),
        ("abs(sin(x)*cos(x))", 6, lambda x, analytic: (x.sin() * x.cos()).real_abs(analytic=analytic)),
        ("sqrt(1 - x^2)", 1, lambda x, analytic: (1 - x * x).sqrt(analytic=analytic)),
    ]:
        ours = seconds(partial(integral, text, {"x": f"[0, {hi}]"}, 1e-12))
        theirs = seconds(partial(flint.acb.integral, on_balls, 0, hi, abs_tol=1e-13, rel_tol=1e-13))
        yield Row(
            "integral", f"{text} on [0, {hi}]", ours, "Arb, integrand coded by hand", theirs, accuracy="1e-12"
        )
        if "abs" not in text and hi < 8:
            peer = alkahest(text, lambda m, e, s, hi=hi: m.verified_integral(e, s["x"], 0, hi, tol=1e-12))
            yield Row("integral", f"{text} on [0, {hi}]", ours, "Alkahest", peer, accuracy="1e-12")
    yield Row("integral", "sin(x)/x on [0, oo)", seconds(partial(integral, "sin(x)/x", {"x": "[0, oo)"})))


def rows() -> Iterator[Row]:
    yield from extrema()
    yield from interpolants()
    yield from integrals()
    for bits in (128, 1280):
        yield Row(
            "enclose", f"{bits} bits", seconds(partial(enclose, "log(1 + sqrt(2))*erf(1/3)", bits=bits))
        )
    for text in ("sin(3*u)*exp(u)", "sin(30*u)*exp(u)"):
        over, tol = {"u": "[-1, 1]"}, 1e-30
        yield Row("sup_norm_of", text, seconds(partial(sup_norm_of, text, "u", -1, 1, tol)), accuracy="1e-30")
        for beta in ("1", "1/2"):
            spent = seconds(partial(seminorm, text, over, beta, tol))
            yield Row("seminorm", f"{text}, beta = {beta}", spent, accuracy="1e-30")
