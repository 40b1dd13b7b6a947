"""A path inside the domain along which left / right grows without bound, with a proof that it does."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from ....numerics.deadline import checkpoint
from ....numerics.enclosure import enclose
from ....theory.errors import InputError
from ....theory.notation import Domain, Expr, call, num, read_expression, var
from ...kernel.problem import Problem
from ...verdict import Status
from ..decide import prove

PATHS = 400
PROOFS = 4
STARTS = (10, 10**3, 10**12)  # of the path's parameter
PROBES = (10**6, 10**30, 10**150)


def escape(problem: Problem, near: Mapping[str, Any], seed: int) -> tuple[dict[str, Expr], str] | None:
    """A path and what was proved on it. ``near`` is a point at which the ratio is large."""
    name = next(name for name in ("t", *(f"t_{i}" for i in range(len(near) + 1))) if name not in near)
    t = var(name)
    moves = [_moves(domain, read_expression(near[x], ()), t) for x, domain in problem.over.items()]
    choices = itertools.islice(itertools.product(*map(enumerate, moves)), 50 * PATHS)
    plainest = sorted(choices, key=lambda choice: sum(rank for rank, _ in choice))[:PATHS]
    paths = (_resolved(problem, [move for _, move in choice]) for choice in plainest)
    attempts = (
        (path, claim, growth, start)
        for path in paths
        for claim, growth, start in _promising(problem, path, t)
    )
    for path, claim, growth, start in itertools.islice(attempts, PROOFS):
        domain = Domain(num(start), None, False, True, bool(problem.integers))
        if prove(claim, {name: domain}, seed=seed).status is Status.PROVED:
            return path, f"left / right >= {growth!r} on this path, for every {name} in {domain}"
    return None


def _moves(domain: Domain, here: Expr, t: Expr) -> list[Expr]:
    """Stay, run to an end of the domain, or close in on a pole nearby. An integer stays an integer."""
    moves = [here]
    for step in (t, t**2):
        for end, sign in ((domain.hi, 1), (domain.lo, -1)):
            if end is None:
                moves.append(step if sign > 0 else -step)
            elif not domain.integer:
                moves.append(end - 1 / step if sign > 0 else end + 1 / step)
    if domain.integer:  # keep to an end that moves with another variable
        if domain.hi is not None and domain.hi.variables:
            moves.append(call("ceil", domain.hi) - 1 if domain.hi_open else call("floor", domain.hi))
        if domain.lo is not None and domain.lo.variables:
            moves.append(call("floor", domain.lo) + 1 if domain.lo_open else call("ceil", domain.lo))
    else:
        pole = num(enclose(here).mid.limit_denominator(12))
        moves += [pole + 1 / t, pole - 1 / t]
    return moves


def _resolved(problem: Problem, moves: list[Expr]) -> dict[str, Expr]:
    """The path in its parameter alone, where the end of one domain mentions another variable."""
    path: dict[str, Expr] = {}
    for name, move in zip(problem.over, moves, strict=True):
        path[name] = move.substitute(path)
    return path


def _promising(problem: Problem, path: dict[str, Expr], t: Expr) -> Iterator[tuple[Expr, Expr, int]]:
    """Claims that would show growth along the path, and that hold at a few far points."""
    checkpoint()
    left, right = (side.substitute(path) for side in problem.claim.args)
    inside = [*(each.substitute(path) for each in problem.hypotheses), call("gt", right, 0)]

    def holds_at(claim: Expr, value: int) -> bool:
        with suppress(ArithmeticError, InputError):
            return enclose(claim, {t.name: value}, bits=2048) == 1
        return False

    with suppress(ArithmeticError, InputError):
        logs = [enclose(call("log", left / right), {t.name: value}, bits=2048).mid for value in PROBES]
        if not all(later > earlier + Fraction(1, 10) for earlier, later in itertools.pairwise(logs)):
            return
        logarithm = call("log", t)
        for shape in (call("sqrt", t), logarithm, call("log", logarithm)):
            scale = enclose(call("log", left / right / shape), {t.name: PROBES[0]}, bits=2048).mid
            growth = shape if scale > 1 else shape / 10 ** int(1 - scale / 2)
            claim = call("and", *inside, call("ge", left, growth * right))
            starts = [start for start in STARTS if holds_at(claim, start)]
            if starts and all(holds_at(claim, value) for value in (*PROBES, 10**300)):
                yield from ((claim, growth, start) for start in dict.fromkeys([starts[0], starts[-1]]))
