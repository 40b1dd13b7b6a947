"""The linear program, in floats. HiGHS solves it, and nothing relies on its answer."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

_TINY = 1e-9


def least_cost(
    target: Mapping[Any, float],
    columns: Sequence[Mapping[Any, float]],
    costs: Sequence[float],
    free: Sequence[bool],
    *,
    exact: bool,
) -> tuple[tuple[int, ...], bool] | None:
    """The columns of a cheapest combination that gives a target, and whether it uses up the constant.

    Weights are not negative unless they are free. The constant, under the key (), may fall short unless
    ``exact``.
    """
    import highspy

    if not all(map(math.isfinite, target.values())):
        return None
    rows = {
        key: i
        for i, key in enumerate(dict.fromkeys([(), *target, *(key for column in columns for key in column)]))
    }
    size = max(map(abs, target.values()), default=0) or 1
    owners, prices, starts, indices, values = [], [], [0], [], []
    for j, column in enumerate(columns):
        scale = max((abs(x) for key, x in column.items() if key), default=0)
        if not scale or not all(map(math.isfinite, column.values())):
            continue
        for sign in (1, -1) if free[j] else (1,):
            owners.append(j)
            prices.append(costs[j] + j * 1e-5)
            indices += [rows[key] for key in column]
            values += [sign * x / scale for x in column.values()]
            starts.append(len(values))
    wanted = [target.get(key, 0.0) / size for key in rows]
    program = highspy.HighsLp()
    program.num_col_, program.num_row_ = len(owners), len(rows)
    program.col_cost_, program.col_lower_, program.col_upper_ = (
        prices,
        [0.0] * len(owners),
        [math.inf] * len(owners),
    )
    program.row_lower_, program.row_upper_ = [wanted[0] if exact else -math.inf, *wanted[1:]], wanted
    matrix = program.a_matrix_
    matrix.start_, matrix.index_, matrix.value_ = starts, indices, values
    solver = highspy.Highs()
    for option, value in (
        ("output_flag", False),
        ("presolve", "off"),
        ("solver", "simplex"),
        ("parallel", "off"),
        ("threads", 1),
    ):
        solver.setOptionValue(option, value)
    solver.passModel(program)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return ((), False) if not owners and not any(wanted[1:]) and wanted[0] >= 0 else None
    solution = solver.getSolution()
    chosen = tuple(j for j, weight in zip(owners, solution.col_value, strict=True) if weight > _TINY)
    return chosen, abs(solution.row_value[0] - wanted[0]) < _TINY
