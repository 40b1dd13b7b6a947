"""Rules as people write them, read into labelled boxes in the units of the data's columns."""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ....theory.errors import InputError
from ....theory.notation import NotationError, read_formula
from ....theory.notation.faults import shorten
from ....theory.terms.logic import MIRRORED, negation
from ....theory.terms.tree import Expr
from ...enclosure import enclose
from ...inputs import LARGEST, Floats, read_floats
from ..model.boxes import Boxes

MOST_ALTERNATIVES = 256
"""The limit on the boxes of one rule, once ``and`` is distributed over ``or``."""

ENCODE = (
    "Columns must be numeric: after pandas.get_dummies(frame), write 'sex_male and age > 50', "
    "or after an OrdinalEncoder, 'stage in {1, 3}'"
)

_POSITION = re.compile(r"[xX](?:_?(\d{1,6})|\[(\d{1,6})\])")
_EQUALS = re.compile(r"(?:[^\W\d]\w*|[`\])])\s*(?:[=!]?=|\bis(?: not)?|\bin\s*[\[({])\s*$")
_NUMBER = r"(?:\d+(?:_\d{3})*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_SPELLINGS = {"|": " or ", "||": " or ", "~": " not ", "!": " not ", "true": "1", "false": "0"}
_SPELLINGS |= dict.fromkeys(("inf", "oo", "∞"), "1e300")
_KEYWORDS = frozenset({"and", "or", "not", "in"})
_LINKS = frozenset({"is", "between"})
_NAME = rf"(?!(?:{'|'.join(sorted(_KEYWORDS | _LINKS))})\b)[^\W\d]\w*"
_PHRASE = rf"{_NAME}(?: +{_NAME})*|[^\W\d]\w*"
"""Words in a row are one name, as far as the next keyword."""
_WORDS = frozenset({"pi", "exp", "log", "sqrt", "abs", *_LINKS, *_SPELLINGS})
"""These give way to a column of the same name."""


def _values(match: re.Match[str]) -> str:
    """A list of values as a set, unless some of its commas may lie inside a number."""
    if re.search(r",0\d", match[1]) or (re.search(r",\s", match[1]) and re.search(r",\d", match[1])):
        raise InputError("a comma that separates values takes a space, and a number takes no comma")
    return f"in {{{match[1].replace(',', ', ')}}}"


_COLUMN, _VALUE = r"\b(c_\d+)\s*", rf"[-+−]?\s*{_NUMBER}"
_IDIOMS = (
    (rf"{_COLUMN}(?:is\s+)?(not\s+)?between\s*({_VALUE})\s*and\s*({_VALUE})", r"(\2(\3 <= \1 <= \4))"),
    (rf"\bin\s*[\[({{]((?:\s*{_VALUE}\s*,){{2,}}\s*{_VALUE})\s*,?\s*[\])}}]", _values),
    (rf"\bin\s*[\[({{]\s*({_VALUE})\s*,?\s*[\])}}]", r"in {\1, \1}"),
    (rf"\bin\s*{{\s*({_VALUE}\s*,\s*{_VALUE})\s*}}", _values),
    (rf"{_COLUMN}(?:is\s+)?not\s+in\s*([\[({{][^\])}}]*[\])}}])", r"(not (\1 in \2))"),
    (rf"{_COLUMN}=([<>])", r"\1 \2="),
    (r"\bis\s+(?=in\b)", ""),
    (r"\bis\s+not\b", "!="),
    (r"\bis\b", "=="),
    (rf"((?:^|\b(?:and|or|not)\b|&)[\s(]*){_COLUMN}(?=[\s)]*(?:$|(?:and|or)\b|&))", r"\1 \2 > 0 "),
)
"""Phrases of SQL, pandas and plain English, as formulas. A column that stands alone is a flag."""
_EVERYTHING = (-np.inf, np.inf)

Alternative = dict[int, tuple[float, float]]
"""A closed interval for some of the columns. A strict bound is the next float."""


@dataclass(frozen=True, eq=False)
class Rule:
    """Inputs in any of the closed boxes from ``lo[i]`` to ``hi[i]`` have this label."""

    text: str
    label: Any
    weight: float
    lo: Floats
    hi: Floats

    def covers(self, x: Floats) -> np.ndarray:
        """Whether each row meets the condition."""
        covered = np.zeros(len(x), dtype=bool)
        for lo, hi in zip(self.lo, self.hi, strict=True):
            inside = np.ones(len(x), dtype=bool)
            for column in np.flatnonzero(np.isfinite(lo) | np.isfinite(hi)):
                inside &= (x[:, column] >= lo[column]) & (x[:, column] <= hi[column])
            covered |= inside
        return covered


class Columns:
    """The names by which rules may refer to columns. With no data, the rules' own names are collected."""

    def __init__(self, names: Sequence[str] | None = None, count: int | None = None) -> None:
        self.open = names is None and count is None
        self.names = list(names or ())
        self.count = len(self.names) if count is None else count
        if len(set(self.names)) < len(self.names):
            raise InputError(f"the columns' names must differ, but they are {shorten(str(self.names))}")
        awkward = [name for name in self.names if not re.fullmatch(rf"[^\W\d]\w*|{_NUMBER}|\W*", name)]
        spelt = "".join(
            r"\s+".join(map(re.escape, name.split())) + r"(?!\w)|" for name in sorted(awkward, key=len)[::-1]
        )
        self.token = re.compile(
            rf"""`[^`]*`|"[^"]*"|'[^']*'|{spelt}{_NUMBER}|x\[\d+\]|{_PHRASE}|\|\|?|!(?!=)|[~∞]""",
            re.IGNORECASE,
        )

    def index(self, name: str | int) -> int:
        """By its exact name, or by one that differs only in case and spacing, or by its position."""
        name = name if isinstance(name, str) else f"x{name}"
        if name in self.names:
            return self.names.index(name)
        alike = [known for known in self.names if known.casefold().split() == name.casefold().split()]
        if len(alike) == 1:
            return self.names.index(alike[0])
        place, places = position(name), list(map(position, self.names))
        if place is not None and not self.names and place < self.count:
            return place
        if self.open and place is not None and place in places:
            return places.index(place)
        if self.open:
            self.names.append(name)
            self.count += 1
            return self.count - 1
        if not self.names:
            raise InputError(
                f"unknown column {name!r}: the data has no names, only x0 to x{self.count - 1}. "
                "Pass a data frame or feature_names=[...]; in a Pipeline, call set_output(transform='pandas')"
            )
        close = alike or difflib.get_close_matches(name, self.names)
        hint = f"did you mean {' or '.join(map(repr, close))}? " if close else ""
        raise InputError(f"unknown column {name!r}: {hint}The columns are {shorten(', '.join(self.names))}")

    def name(self, index: int) -> str:
        return self.names[index] if self.names else f"x{index}"


def position(name: str) -> int | None:
    """The column of an array that a name such as x2 or x[2] stands for."""
    match = _POSITION.fullmatch(name)
    return int(match[1] or match[2]) if match else None


def rule_labels(rules: Any) -> list[Any]:
    """Those of the rules that are well formed. ``read_rules`` reports the rest."""
    items = rules.items() if isinstance(rules, Mapping) else rules if isinstance(rules, Collection) else ()
    return [item[1] for item in items if isinstance(item, tuple | list) and len(item) > 1]


def read_rules(rules: Any, columns: Columns) -> list[Rule]:
    """Rules from (condition, label) or (condition, label, weight) items, or from {condition: label}."""
    items = rules.items() if isinstance(rules, Mapping) else () if rules is None else rules
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise InputError(f"rules must be a list such as [('x0 >= 30', 1)], not {shorten(repr(rules))}")
    read = []
    for item in items:
        if not isinstance(item, tuple | list) or len(item) not in (2, 3):
            raise InputError(
                "rules must be a list of (condition, label) or (condition, label, weight), "
                f"and {shorten(repr(item))} is neither"
            )
        condition, label, weight = (*item, 1.0)[:3]
        try:
            weight = read_floats(weight, "its weight")
            if weight.ndim or weight < 0:
                raise InputError(f"its weight must be one number, at least 0, not {weight}")
            if np.ndim(label) or label is None or label != label:
                raise InputError(f"its label must be one value, not {label!r}")
            alternatives = _read_condition(condition, columns)
            if not alternatives:
                raise InputError("no input can meet its condition")
        except InputError as error:
            raise InputError(f"rule {shorten(repr(condition))}: {error}") from None
        read.append((str(condition), label, float(weight), alternatives))
    return [Rule(text, label, weight, *_corners(boxes, columns.count)) for text, label, weight, boxes in read]


def _corners(alternatives: list[Alternative], count: int) -> tuple[Floats, Floats]:
    ends = np.tile(_EVERYTHING, (len(alternatives), count, 1))
    for row, alternative in zip(ends, alternatives, strict=True):
        for column, interval in alternative.items():
            row[column] = interval
    return ends[..., 0], ends[..., 1]


def _read_condition(condition: Any, columns: Columns) -> list[Alternative]:
    if isinstance(condition, Boxes):
        if not columns.open and condition.dimension != columns.count:
            raise InputError(f"mismatched dimensions: the data has {columns.count} columns")
        axes = [columns.index(axis) if columns.open else axis for axis in range(condition.dimension)]
        sides = np.stack([condition.lo, condition.hi], axis=-1).tolist()
        return _distinct([dict(zip(axes, map(tuple, box), strict=True)) for box in sides])
    if not isinstance(condition, str):
        raise InputError("a condition is text such as 'x0 >= 30 and x1 < 2', or Boxes")
    if not condition.strip():
        raise InputError("its condition is empty")
    used: dict[str, int] = {}

    def respell(match: re.Match[str]) -> str:
        """Columns become plain variables, since their own names may be anything."""
        word = match[0]
        if re.fullmatch(_NUMBER, word):
            return word.replace("_", "")
        if word.lower() in _KEYWORDS or (word.lower() in _WORDS and word not in columns.names):
            return _SPELLINGS.get(word.lower(), word.lower())
        name = word[1:-1] if word[0] in "`'\"" else word
        known = name in columns.names or position(name) is not None
        if not known and _EQUALS.search(condition[max(match.start() - 40, 0) : match.start()]):
            raise InputError(f"it compares a column with the text {name!r}. {ENCODE}")
        column = columns.index(name)
        used[f"c_{column}"] = column
        return f" c_{column} "

    try:
        return _parse(columns.token.sub(respell, condition), frozenset(used.items()))
    except (InputError, ArithmeticError) as error:
        reason = str(error).split("\n")[0] if isinstance(error, NotationError) else str(error)
        raise InputError(re.sub(r"\bc_\d+\b", lambda m: _restore(m[0], used, columns), reason)) from None


def _restore(variable: str, used: dict[str, int], columns: Columns) -> str:
    return columns.name(used[variable]) if variable in used else variable


@lru_cache(maxsize=4096)  # a grid search reads the same rules at every fit
def _parse(text: str, columns: frozenset[tuple[str, int]]) -> list[Alternative]:
    for idiom, formula in _IDIOMS:
        text = re.sub(idiom, formula, text)
    return _alternatives(read_formula(text, [name for name, _ in columns]), dict(columns))


def _alternatives(formula: Expr, columns: dict[str, int]) -> list[Alternative]:
    if formula.op == "not":
        return _alternatives(negation(formula.args[0]), columns)
    if formula.op not in ("and", "or"):
        return _comparison(formula, columns)
    parts = [_alternatives(part, columns) for part in formula.args]
    if formula.op == "or":
        return _distinct([box for part in parts for box in part])
    boxes: list[Alternative] = [{}]
    for part in parts:
        boxes = _distinct([_meet(box, other) for box in boxes for other in part])
    return boxes


def _comparison(formula: Expr, columns: dict[str, int]) -> list[Alternative]:
    op, (left, right) = formula.op, formula.args
    if right.variables:
        op, left, right = MIRRORED[op], right, left
    if left.op == "abs" and not right.variables and op in ("lt", "le", "gt", "ge"):
        sides = Expr(op, left.args[0], right), Expr(MIRRORED[op], left.args[0], -right)
        return _alternatives(Expr("and" if op[0] == "l" else "or", *sides), columns)
    if left.op != "var" or right.variables:
        raise InputError(f"{formula} does not compare one column with a number, so it is not a box's side")
    exact = right.number if right.op == "num" else enclose(right).mid
    value = float(exact) if abs(exact) <= LARGEST else np.inf if exact > 0 else -np.inf
    below, above = (np.nextafter(value, end) if np.isfinite(value) else value for end in _EVERYTHING)
    intervals = {
        "lt": [(-np.inf, below)],
        "le": [(-np.inf, value)],
        "gt": [(above, np.inf)],
        "ge": [(value, np.inf)],
        "eq": [(value, value)],
        "ne": [(-np.inf, below), (above, np.inf)],
    }
    return _distinct([{columns[left.name]: interval} for interval in intervals[op]])


def _meet(a: Alternative, b: Alternative) -> Alternative:
    return a | {
        column: (max(lo, a.get(column, _EVERYTHING)[0]), min(hi, a.get(column, _EVERYTHING)[1]))
        for column, (lo, hi) in b.items()
    }


def _distinct(boxes: list[Alternative]) -> list[Alternative]:
    """Those that are neither empty nor inside another."""
    kept: list[Alternative] = []
    for box in boxes:
        possible = all(lo <= hi and lo < np.inf and hi > -np.inf for lo, hi in box.values())
        if possible and not any(_within(box, other) for other in kept):
            kept = [*(other for other in kept if not _within(other, box)), box]
        if len(kept) > MOST_ALTERNATIVES:
            raise InputError(f"it has more than {MOST_ALTERNATIVES} alternatives, the limit")
    return kept


def _within(a: Alternative, b: Alternative) -> bool:
    for column, (lo, hi) in b.items():
        own = a.get(column, _EVERYTHING)
        if own[0] < lo or own[1] > hi:
            return False
    return True
