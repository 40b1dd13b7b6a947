"""Random well-sorted terms, printed and read back. LEMMATA_FUZZ multiplies the number of cases."""

import os
import random
from fractions import Fraction

import pytest
from lemmata.checks.frontends import tex
from lemmata.theory import InputError
from lemmata.theory.notation import Expr, Scope, call, num, read_formula, read_over, to_latex, to_text, var
from lemmata.theory.notation.functions import quotient
from lemmata.theory.notation.shapes import frobenius_norm, generated_by_run, p_norm
from lemmata.theory.notation.syntax.vocabulary import SYMBOLS
from lemmata.theory.terms.binders import OMEGA, PROBABILITY, bind, contains, indicator, over, parameter_of
from lemmata.theory.terms.binders import value_at as at
from lemmata.theory.terms.sorts import NUMBER, matrix, vector
from lemmata.theory.terms.tree import INFINITY

SCALE = int(os.environ.get("LEMMATA_FUZZ", "1"))
OVER = {
    "n": "integers [1, oo)",
    **dict.fromkeys(("c", "i", "x_1", "a_k"), "reals"),
    **dict.fromkeys(("x", "u_star"), "vector"),
    **{"A": "square matrix", "a": "sequence", "w": "sequence of vectors", "S": "set", "K": "set of vectors"},
    **{"f": "function on vectors", "g": "function on reals", "h": "function on vectors and numbers"},
    **{"ell": "sequence of functions on vectors", "mu": "measure", "F": "filtration"},
    **{"X": "random variable", "G": "random vector", "U": "event", "xi": "sequence of random variables"},
}
TAKEN = dict.fromkeys(("E", "P", "I", "e", "d", "m", "sigma", "norm", "sum", "T", "tr", "grad"), "reals")
RANGES = read_over(OVER)
V = {name: var(name, getattr(where, "sort", NUMBER)) for name, where in RANGES.items()}


class Terms:
    """Draws terms. The bound names are those of declared variables, to provoke a capture."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.bound = {"index": [], "real": [], "vector": []}
        self.count = 0

    def pick(self, depth, leaves, inner):
        return self.rng.choice(inner if depth > 0 and self.rng.random() < 0.85 else leaves)()

    def under(self, role, body):
        self.count += 1
        x = var(self.rng.choice("ikxtcn") + "'" * self.count, vector() if role == "vector" else NUMBER)
        self.bound[role].append(x)
        term = body(x)
        self.bound[role].pop()
        return bind(x, term)

    def index(self):
        k = self.rng.choice([V["n"], num(2), *self.bound["index"] * 3])
        return self.rng.choice([k, k, k + 1, V["n"] - k, 2 * k])

    def range(self):
        return call("range", self.rng.choice([num(1), self.index()]), self.rng.choice([V["n"], INFINITY]))

    def ranging(self, op, d, body):
        measure = (lambda where: call("counting", where)) if op == "integral" else (lambda where: where)
        role, where = self.rng.choice(
            [
                lambda: ("index", self.range()),
                lambda: ("index", self.range()),
                lambda: ("real", V["S"]),
                lambda: ("vector", V["K"]),
                lambda: (
                    "vector",
                    self.under("vector", lambda y: call("le", call("norm", y), self.number(d - 1))),
                ),
            ]
            + [lambda: ("real", self.under("real", lambda y: call("gt", y, V["c"])))]
            * (op != "integral" != "product" != op)
        )()
        return Expr(op, measure(where), self.under(role, lambda _: body(d - 1)))

    def mean(self, body):
        known = self.rng.choice(
            [
                None,
                None,
                at(V["F"], self.index()),
                call("generated", V["X"], V["G"]),
                call("generated", V["U"]),
                generated_by_run(V["xi"], num(1), V["n"]),
            ]
        )
        return over("integral", OMEGA, call("conditional", known, OMEGA) if known else PROBABILITY, body)

    def number(self, d):
        N, W, M = (lambda draw=draw: draw(d - 1) for draw in (self.number, self.vector, self.matrix))
        leaves = [lambda x=x: x for x in (V["c"], V["i"], V["x_1"], V["a_k"], num(3), num(Fraction(1, 2)))]
        leaves += [lambda x=x: x for x in (*self.bound["real"], *self.bound["index"], at(V["X"], OMEGA))]
        leaves += [lambda: at(V["a"], self.index()), lambda: at(V["xi"], self.index(), OMEGA)]
        inner = [
            *[lambda: N() + N(), lambda: N() - N(), lambda: N() * N(), lambda: N() * N(), lambda: -N()] * 2,
            *[lambda: N() / N(), lambda: N() ** N(), lambda: N() ** 2] * 2,
            lambda: call(self.rng.choice(["log", "sqrt", "abs", "exp", "sin"]), N()),
            lambda: at(self.rng.choice([V["g"], call("gradient", V["g"])]), N()),
            lambda: at(self.rng.choice([V["f"], at(V["ell"], self.index())]), W()),
            lambda: at(V["h"], W(), N()),
            lambda: call("inner", W(), self.rng.choice([W, self.basis])()),
            lambda: call("inner", V["A"] * self.basis(), self.basis()),
            lambda: call("norm", self.rng.choice([W, M])()),
            lambda: p_norm(W(), self.rng.choice([None, num(1), num(3), V["c"]])),
            lambda: frobenius_norm(M()),
            lambda: call(self.rng.choice(["trace", "det", "eigmin"]), M()),
            lambda: Expr("dimension", name="dim"),
            *[lambda: self.ranging("integral", d, self.number)] * 3,
            *[lambda: self.ranging(self.rng.choice(["product", "sup", "minimum"]), d, self.number)] * 2,
            lambda: call(
                "integral",
                call("lebesgue", N(), self.rng.choice([INFINITY, N()])),
                self.under("real", lambda _: N()),
            ),
            lambda: call("integral", V["mu"], self.under("real", lambda _: N())),
            lambda: self.mean(N()),
            lambda: self.mean(indicator(self.formula(d - 1))),
            lambda: indicator(self.formula(d - 1)),
            lambda: over(
                "integral", OMEGA, PROBABILITY, ((x := N()) - over("integral", OMEGA, PROBABILITY, x)) ** 2
            ),
        ]
        return self.pick(d, leaves, inner)

    def basis(self):
        return Expr("basis", self.index() + 1, sort=vector())

    def vector(self, d):
        N, W, M = (lambda draw=draw: draw(d - 1) for draw in (self.number, self.vector, self.matrix))
        leaves = [lambda x=x: x for x in (V["x"], V["u_star"], at(V["G"], OMEGA), *self.bound["vector"] * 2)]
        leaves += [lambda: at(V["w"], self.index()), self.basis, lambda: Expr("zero", sort=vector())]
        inner = [
            *(lambda: W() + W(), lambda: W() - W(), lambda: N() * W(), lambda: W() / N(), lambda: M() * W()),
            lambda: at(call("gradient", self.rng.choice([V["f"], at(V["ell"], self.index())])), W()),
            lambda: at(call("gradient", self.under("vector", lambda y: at(V["h"], y, N()))), W()),
            lambda: self.ranging("integral", d, self.vector),
            lambda: self.mean(W()),
        ]
        return self.pick(d, leaves, inner)

    def matrix(self, d):
        N, W, M = (lambda draw=draw: draw(d - 1) for draw in (self.number, self.vector, self.matrix))
        inner = [lambda: M() + M(), lambda: M() * M(), lambda: N() * M(), lambda: M() ** -1]
        inner += [lambda: call("transpose", M()), lambda: call("outer", W(), W())]
        return self.pick(d, [lambda: V["A"], lambda: Expr("identity", sort=matrix())], inner)

    def formula(self, d):
        compared = [lambda: call(self.rng.choice(["le", "gt", "eq"]), self.number(d), self.number(d - 1))]
        inner = [
            lambda: call("eq", self.vector(d), self.vector(d - 1)),
            lambda: call("semidefinite", self.matrix(d)),
            lambda: call(self.rng.choice(["and", "or"]), self.formula(d - 1), self.formula(d - 1)),
            lambda: call("not", self.formula(d - 1)),
            lambda: self.ranging(self.rng.choice(["forall", "exists"]), d, self.formula),
            lambda: at(V["K"], self.vector(d - 1)),
            lambda: call(
                self.rng.choice(["independent", "coarser"]),
                call("generated", V["X"]),
                at(V["F"], self.index()),
            ),
        ]
        return self.pick(d, [*compared, lambda: at(V["U"], OMEGA)], inner + compared * 8)


def plain(term):
    """The term, apart from how its sums, products, signs and sets are bracketed."""
    op, args = term.op, term.args
    if op in ("lambda", "range"):
        x = parameter_of(term, frozenset({"x"}))
        return bind(x, plain(contains(term, x) if op == "range" else at(term, x)))
    if op == "div" and quotient(*args) != term:
        return plain(quotient(*args))
    if op == "num" and term.number < 0:
        return plain(-num(-term.number))
    if op == "num" and term.number.denominator > 1:
        return plain(num(term.number.numerator) * call("gamma", term.number.denominator))
    if op in ("sub", "neg", "div"):
        rewritten = {
            "sub": lambda x, y: x + -y,
            "neg": lambda x: MINUS * x,
            "div": lambda x, y: x * call("gamma", y),
        }
        return plain(rewritten[op](*args))
    args = [plain(arg) for arg in args]
    if op in ("add", "mul", "and"):
        args = [each for arg in args for each in (arg.args if arg.op == op else [arg])]
        signs = args.count(MINUS) % 2
        args = [MINUS] * signs + [arg for arg in args if arg != MINUS] if op == "mul" else args
        return args[0] if len(args) == 1 else Expr(op, *args)
    return term.with_args(args)


MINUS = var("minus")


@pytest.mark.parametrize("printer", [to_text, to_latex])
def test_what_is_printed_reads_back(printer):
    for seed in range(250 * SCALE):
        formula = Terms(seed).formula(1 + seed % 3)
        formula = over("forall", OMEGA, None, formula) if OMEGA.name in formula.variables else formula
        ranges = RANGES | read_over(TAKEN) if seed % 4 == 0 else RANGES
        text = printer(formula, ranges)
        assert plain(read_formula(text, Scope(ranges))) == plain(formula), text
        assert printer is to_text or tex.atoms(text), text


def test_any_text_is_read_or_refused():
    rng, read = random.Random(0), 0
    fragments = [
        *SYMBOLS,
        *list("xgaXSnk1 (){}[]|,^_-:'") * 12,
        r"\mathbb{E}",
        r"\text{",
        r"\int",
        " dx",
        "O(",
    ]
    for seed in range(700 * SCALE):
        text = rng.choice([to_text, to_latex])(Terms(seed).formula(1), RANGES)
        for _ in range(rng.randint(1, 2)):
            place = rng.randint(0, len(text))
            text = (
                text[:place] + rng.choice(["", rng.choice(fragments)]) + text[place + rng.choice([0, 1, 3]) :]
            )
        try:
            read += read_formula(text, Scope(RANGES)).is_formula
        except InputError as error:
            assert str(error)
    assert read > 50 * SCALE
