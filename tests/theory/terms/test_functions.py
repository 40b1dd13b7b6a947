"""Every field of every record against mpmath, so that a new record needs no new test."""

import dataclasses
import itertools
from fractions import Fraction

import numpy as np
import pytest
import sympy
from lemmata.theory.notation import read_expression
from lemmata.theory.terms.domains import Domain
from lemmata.theory.terms.functions import FUNCTIONS, Function, X, Y
from lemmata.theory.terms.tree import PI, Expr, call

TINY = Fraction(1, 10**20)
GRID = sorted({*(Fraction(k, 4) for k in range(-16, 17)), *(Fraction(k, 7) for k in (-60, -2, 1, 6, 8, 45))})
RULED_OUT = (None, NotImplemented)


def each(having=lambda record: True):
    records = [record for record in FUNCTIONS.values() if having(record)]
    return pytest.mark.parametrize("record", records, ids=lambda record: record.name)


def applied(record):
    return call(record.name, *(X, Y)[: record.arity])


def samples(record, oracle):
    """The points of the grid, and those beside the ends of the domain, each with the function's value."""
    ends = [record.domain.lo, record.domain.hi] if isinstance(record.domain, Domain) else []
    beside = [oracle.value(end + side * TINY, {}) for end in ends if end for side in (-1, 1)]
    axis = sorted([*GRID, *beside], key=oracle.real) if record.arity == 1 else GRID[::2]
    points = [dict(zip("xy", args, strict=False)) for args in itertools.product(axis, repeat=record.arity)]
    return [(point, oracle.value(applied(record), point)) for point in points]


def values(record, oracle):
    found = [(point, value) for point, value in samples(record, oracle) if value not in RULED_OUT]
    assert len(found) >= 8
    return found


def directly(record, oracle, x):
    """The value at an irrational edge, where rounding leaves a pole huge and a root slightly complex."""
    value = getattr(oracle.mp, record.name)(oracle.value(x, {}))
    return value.real if abs(value) < 1e50 and abs(value.imag) < 1e-50 else None


def close(x, y, tolerance=1e-60):
    return x not in RULED_OUT and abs(x - y) <= tolerance * (1 + abs(y))


def test_no_field_is_left_out():
    fields = (
        "name domain derivative trend image rational_point odd inverse formula arity spellings numpy sympy"
    )
    assert {field.name for field in dataclasses.fields(Function)} == set(fields.split())


@each()
def test_the_domain_is_exactly_where_it_has_a_value(record, oracle):
    domain = record.domain
    inside = Expr("and", *domain.conditions(X)) if isinstance(domain, Domain) else domain
    for point, value in samples(record, oracle):
        assert value is not NotImplemented and oracle.value(inside, point) == (value is not None), point


@each(lambda record: isinstance(record.domain, Domain))
def test_an_end_is_open_where_it_has_no_value(record, oracle):
    domain = record.domain
    assert not domain.integer
    for end, is_open in ((domain.lo, domain.lo_open), (domain.hi, domain.hi_open)):
        assert end is None or is_open == (directly(record, oracle, end) is None)


@each(lambda record: record.derivative is not None)
def test_poles_at_multiples_of_half_pi_are_outside_the_domain(record, oracle):
    domain = record.domain
    inside = Expr("and", *domain.conditions(X)) if isinstance(domain, Domain) else domain
    for x in (PI * Fraction(k, 2) for k in (-3, -2, -1, 1, 2, 3)):
        # The oracle cannot tell a tie, such as cos(pi/2) against 0.
        assert (directly(record, oracle, x) is not None) == (
            oracle.value(inside.substitute({"x": x}), {}) == 1
        )


@each(lambda record: record.derivative is not None)
def test_the_derivative_holds_in_the_interior(record, oracle):
    step, interior = oracle.mp.mpf(10) ** -40, 0
    for point, _ in values(record, oracle):
        left, right = (
            oracle.value(applied(record), {"x": oracle.real(point["x"]) + h}) for h in (-step, step)
        )
        if None not in (left, right):
            assert close(oracle.value(record.derivative, point), (right - left) / (2 * step), 1e-30), point
            interior += 1
    assert interior >= 7


@each(lambda record: record.trend or record.image != Domain())
def test_the_trend_and_the_image(record, oracle):
    assert record.trend in (1, -1) and record.derivative is not None and isinstance(record.domain, Domain)
    rising = [value for _, value in values(record, oracle)][:: record.trend]
    assert all(low < high for low, high in itertools.pairwise(rising))
    domain, image, mp = record.domain, record.image, oracle.mp
    ends = [(domain.lo, domain.lo_open, -mp.inf), (domain.hi, domain.hi_open, mp.inf)][:: record.trend]
    limits = [(image.lo, image.lo_open, -mp.inf), (image.hi, image.hi_open, mp.inf)]
    for (end, is_open, far), (limit, never, beyond) in zip(ends, limits, strict=True):
        found = getattr(mp, record.name)(far if end is None else oracle.value(end, {})).real
        assert found == beyond if limit is None else close(found, oracle.value(limit, {}), 1e-50)
        assert never == is_open


@each(lambda record: record.rational_point)
def test_the_rational_point(record, oracle):
    x, value = record.rational_point
    assert oracle.value(call(record.name, x), {}) == value


@each(lambda record: record.odd)
def test_parity(record, oracle):
    for point, value in values(record, oracle):
        assert close(oracle.value(call(record.name, -X), point), -value), point


@each(lambda record: record.inverse)
def test_the_inverse(record, oracle):
    for point, value in values(record, oracle):
        assert close(oracle.value(record.inverse, {"x": value}), oracle.real(point["x"])), point


@each(lambda record: record.formula)
def test_the_formula_holds_on_the_whole_domain(record, oracle):
    for point, value in values(record, oracle):
        assert close(oracle.value(record.formula, point), value), point


@each()
def test_its_other_names_mean_the_same(record, oracle):
    for spelling in (record.name, *record.spellings):
        assert read_expression(f"{spelling}({', '.join('xy'[: record.arity])})") == applied(record)
    for point, value in values(record, oracle)[3::7]:
        args = [float(x) for x in point.values()]
        if all(isinstance(x, Fraction) for x in point.values()) and min(args) > -1:
            exact = getattr(sympy, record.sympy or record.name)(*map(sympy.Rational, point.values()))
            assert close(float(exact), value, 1e-12), point
            assert not record.numpy or close(float(getattr(np, record.numpy)(*args)), value, 1e-12), point
