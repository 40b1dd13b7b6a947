"""The normal form of random terms with vectors, matrices and binders has the value that NumPy finds."""

import random
from fractions import Fraction

import numpy as np
import pytest
import scipy.linalg
from lemmata.checks.kernel.normal_form.context import Context
from lemmata.checks.kernel.normal_form.polynomials import FormTooLarge
from lemmata.checks.kernel.theorems.spectra import _Basis, spectral_theorem
from lemmata.theory.terms.binders import bind, indicator, summation, value_at
from lemmata.theory.terms.sorts import matrix, vector
from lemmata.theory.terms.tree import Expr, call, num, var

x, k = var("x"), var("k")
u, v = (var(name, vector()) for name in "uv")
A, B, P, S = (var(name, matrix()) for name in "ABPS")
NAMES = {"x": -1.5, "k": 2.0, "u": [1, 2], "v": [-3, 1], "A": [[1, 2], [0, -1]], "B": [[2, 1], [-1, 1]]}
NAMES |= {"P": [[2, 1], [1, 3]], "S": [[0, 1], [1, -1]]}
NAMES = {name: np.array(value, float) if isinstance(value, list) else value for name, value in NAMES.items()}
# P and S are symmetric. The other facts do not say that A or B is.
FACTS = call("definite", P), call("eq", call("transpose", S), S), call("eq", A + 0 * B, A)
FACTS += call("ne", call("transpose", B), B), call("defined", B)
UNITS = [Expr("basis", index, sort=u.sort) for index in (num(1), num(2), k, num(3) - 1)]


def a_matrix(rng, depth):
    if depth <= 0:
        plain = rng.choice([A, A, B, P, S])
        special = [Expr("identity", sort=A.sort), Expr("zero", sort=A.sort), P ** Fraction(1, 2)]
        powers = [plain**exponent for exponent in (-1, -1, -2, 0, 2)]
        return rng.choice(
            [plain, plain, call("transpose", plain), call("transpose", plain**-1), *powers, *special]
        )
    m, n, w = a_matrix(rng, depth - 1), a_matrix(rng, rng.randrange(depth)), a_vector(rng, depth - 1)
    return rng.choice(
        [m * n, m * n, n * m * n, m + n, m - n, -m, x * m, call("outer", w, rng.choice([u, v]))]
    )


def a_vector(rng, depth):
    if depth <= 0:
        return rng.choice([u, u, v, v, *UNITS])
    w, other, m = a_vector(rng, depth - 1), a_vector(rng, rng.randrange(depth)), a_matrix(rng, depth - 1)
    return rng.choice([m * w, m * w, w + other, w - other, w / x, summation(k, 1, 2, k * w)])


def a_number(rng, depth):
    w, other, m = a_vector(rng, depth), a_vector(rng, rng.randint(0, depth)), a_matrix(rng, depth)
    test = call(rng.choice(["lt", "le", "eq", "ne", "ge", "gt"]), k, rng.choice([1, 2]))
    counted = summation(
        k, 0, 3, k * indicator(rng.choice([test, call("not", test), call("not", call("or", test))]))
    )
    shapes = [call("inner", w, other), call("trace", m), call("norm", w), call("norm", m), call("det", m)]
    return rng.choice([*shapes, *shapes[:2] * 3, counted])


def agrees(judge, term):
    context = Context().assume(*FACTS)
    form, truth = context.form(term), judge(term, NAMES)
    lo, hi, _, _ = context.range(form)
    assert judge(form.expr, NAMES) == pytest.approx(truth, abs=1e-6), term
    assert lo - 1e-6 <= truth <= hi + 1e-6, term


@pytest.mark.parametrize("batch", range(4))
def test_random_terms(judge, kernel, batch):
    checked = 0
    for seed in range(100 * kernel.scale):
        rng = random.Random(f"{batch} {seed}")
        try:
            agrees(judge, a_number(rng, rng.choice([0, 1, 1, 2])))
            checked += 1
        except FormTooLarge:
            pass
    assert checked > 90


@pytest.mark.parametrize("inverse", [A**-1, call("transpose", A**-1), B**-1, A**9], ids=repr)
def test_only_an_inverse_cancels(judge, inverse):
    ends = A * inverse, inverse * A, A * B * inverse, inverse * B * S * A, A * B * S * P * inverse
    for product in (*ends, A * B * inverse * S):
        agrees(judge, call("trace", product))
        agrees(judge, call("inner", u, product * v))


def coordinates(basis, judge, matrices):
    """The sequences of a translation, by SciPy's eigenvectors. Those of a pair are T(-1)."""
    values, frame = scipy.linalg.eigh(*(NAMES[each.name] for each in reversed(matrices)))
    for key, sequence in basis.sequences.items():
        if key != "eigenvalues":
            values_of = np.linalg.solve(frame if key[1] < 0 else np.linalg.inv(frame.T), judge(key[0], NAMES))
        found = values if key == "eigenvalues" else values_of
        yield sequence.name, lambda i, found=found: float(found[int(i) - 1])


@pytest.mark.parametrize("matrices", [(S,), (P,), (P, S)], ids=repr)
def test_a_term_has_the_same_value_in_eigenvalues(judge, kernel, matrices):
    translated = 0
    for rng in map(random.Random, range(300 * kernel.scale)):
        term = a_number(rng, rng.choice([0, 1, 1, 2]))
        term = term.replace({each: rng.choice(matrices) for each in (A, B) if rng.random() < 0.9})
        term = rng.choice([term, term, indicator(call("definite", a_matrix(rng, 0)))])
        basis = _Basis(term, matrices)
        new = basis.term(term)
        names = NAMES | dict(coordinates(basis, judge, matrices))
        assert judge(new, names) == pytest.approx(judge(term, NAMES), abs=1e-6), term
        translated += new != term
    assert translated > 50


ID, ROOT, TOP = Expr("identity", sort=A.sort), P ** Fraction(1, 2), call("eigmax", S)
EQUATIONS = [(S, S), (S, -S), (S, TOP * ID), (S + ID, S), (S, S + ID), (P * S, S * P), (P, ID)]
EQUATIONS += [(S * u, S * u), *((S * w, TOP * w) for w in (u, -u)), (P * u, u)]
SPECTRAL = [
    *(call(op, m) for op in ("eigmin", "eigmax", "norm", "det", "trace") for m in (S, -P, ROOT, P + S, S**2)),
    *(call("inner", u, m * u) for m in (ROOT, P**-1 * S * P**-1, S * P, (P**-1 * S) ** 2)),
    call("inner", u, Expr("zero", sort=u.sort) + S * v),
    call("trace", (P**-1 * (P + S / 9)) ** Fraction(1, 2)),
    call("norm", u),
    call("apply", bind(k, call("inner", UNITS[2], S * UNITS[2])), 1),
    summation(k, 1, 2, call("inner", UNITS[2], S * UNITS[2])),
    *(indicator(call("eq", *sides)) for sides in EQUATIONS),
    *(indicator(call("semidefinite", m)) for m in (P, -P, S, 0 * P, P**-1 * (P + S / 9))),
]


@pytest.mark.parametrize("matrices", [(S,), (P,), (P, S)], ids=repr)
def test_so_has_each_kind_of_term_that_is_translated(judge, matrices):
    for term in SPECTRAL:
        basis = _Basis(term, matrices)
        new = basis.term(term)
        names = NAMES | dict(coordinates(basis, judge, matrices))
        assert judge(new, names) == pytest.approx(judge(term, NAMES), abs=1e-6), term


def test_another_space_has_no_coordinates_in_the_basis():
    w, other = var("w", vector("n")), Expr("identity", sort=matrix("n", "n"))
    wide = call("outer", u, w)
    for term in (
        call("inner", w, w),
        call("trace", other),
        call("trace", Expr("zero", sort=wide.sort) * call("transpose", wide)),
    ):
        assert _Basis(term, (S,)).term(term) == term


def test_the_spectral_theorem_needs_a_definite_matrix_a_symmetric_one_and_a_true_formula(judge):
    true, flat = call("gt", call("trace", P), 0), call("outer", u, u)
    *premises, conclusion = spectral_theorem(true, P)
    assert all(judge(each, NAMES) for each in premises) and conclusion.op == "exists"
    for terms in ((true, A), (true, P, A), (true, S, P), (true, flat, P), (call("not", true), P)):
        assert not all(judge(each, NAMES) for each in spectral_theorem(*terms)[:-1]), terms


def test_the_spectral_theorem_asks_no_value_of_other_sequences(judge):
    """The body of a fact has a value at every sequence, whereas the sum of 1/s(i) need not."""
    *_, conclusion = spectral_theorem(call("gt", call("trace", P**-1), 0), P)
    body = value_at(conclusion.args[1], var("s", conclusion.args[1].sort.parts[0]))
    assert judge(body, {"s": lambda _: 0.0}) is False
