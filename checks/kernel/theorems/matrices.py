"""Semidefinite matrices, extreme eigenvalues, norms, inverses and determinants, in every dimension."""

from ....theory.terms.binders import fresh, over
from ....theory.terms.rationals import rational_value
from ....theory.terms.sorts import NUMBER, matrix, vector
from ....theory.terms.tree import Expr, call, joined, num
from ..goals import require
from .forms import opened, size, throughout, with_body

POSITIVE = ("semidefinite", "definite")


def _identity(m: Expr, side: int = 1) -> Expr:
    require(m.sort.name == "matrix", "it takes a matrix")
    return Expr("identity", sort=matrix(m.sort.shape[side], m.sort.shape[side]))


def _form(u: Expr, m: Expr, v: Expr) -> Expr:
    return call("inner", u, m * v)


def _symmetric(m: Expr) -> Expr:
    return call("eq", call("transpose", m), m)


def _matrix_of(statement: Expr, *ops: str) -> Expr:
    require(
        statement.op in ops and statement.args[0].sort.name == "matrix", f"it takes one of: {' '.join(ops)}"
    )
    return statement.args[0]


def _within(product: Expr, first: Expr, second: Expr) -> Expr:
    """That a product is at most the geometric mean of two squares in size."""
    bound = call("sqrt", first) * call("sqrt", second)
    signs = [call("ge", first, 0), call("ge", second, 0)]
    sizes = [call("le", product, bound), call("ge", product, -bound), call("le", product**2, first * second)]
    return call("and", *signs, *sizes)


def quadratic_form(statement: Expr, v: Expr) -> list[Expr]:
    """The quadratic form of a semidefinite matrix is not negative."""
    return [statement, call("ge", _form(v, _matrix_of(statement, *POSITIVE), v), 0)]


def by_quadratic_forms(statement: Expr) -> list[Expr]:
    """A symmetric matrix is semidefinite if its form is not negative, and definite if it is positive."""
    m = _matrix_of(statement, *POSITIVE)
    v = fresh("v", m.variables, vector(m.sort.shape[0]))
    each = call("ge", _form(v, m, v), 0)
    if statement.op == "definite":
        each = call("or", call("le", call("inner", v, v), 0), call("gt", _form(v, m, v), 0))
    return [_symmetric(m), over("forall", v, None, each), statement]


def by_bilinear_forms(statement: Expr) -> list[Expr]:
    """Two matrices, or two vectors, are equal if no inner product tells them apart."""
    require(
        statement.op == "eq" and statement.args[0].sort.shape, "it takes an equation of matrices or vectors"
    )
    shape = statement.args[0].sort.shape
    u, *rest = (fresh(stem, statement.variables, vector(d)) for stem, d in zip("uv", shape, strict=False))
    each = call("eq", *(call("inner", u, joined("mul", [side, *rest])) for side in statement.args))
    for v in (*rest, u):
        each = over("forall", v, None, each)
    return [each, statement]


def larger_is_definite(statement: Expr, scale: Expr, part: Expr) -> list[Expr]:
    """What exceeds a positive multiple of the identity, or of a definite matrix, is definite."""
    rest = _matrix_of(statement, "definite") - scale * part
    premises = [] if part.op == "identity" else [call("definite", part)]
    return [call("gt", scale, 0), *premises, call("semidefinite", rest), statement]


def positive_spectrum(statement: Expr) -> list[Expr]:
    """The determinant, the trace and the least eigenvalue of a semidefinite matrix. The trace bounds it."""
    m = _matrix_of(statement, *POSITIVE)
    relation = "gt" if statement.op == "definite" else "ge"
    signs = [call(relation, call(op, m), 0) for op in ("det", "trace", "eigmin", "eigmax")]
    return [statement, call("and", *signs)]


def trace_bounds(statement: Expr) -> list[Expr]:
    """A semidefinite matrix is at most its trace."""
    m = _matrix_of(statement, *POSITIVE)
    return [statement, call("semidefinite", call("trace", m) * _identity(m) - m)]


def determinant_against_trace(statement: Expr) -> list[Expr]:
    """The geometric mean of the eigenvalues of a semidefinite matrix is at most their arithmetic mean."""
    m = _matrix_of(statement, *POSITIVE)
    d = Expr("dimension", name=m.sort.shape[0])
    sides = [call("det", m), (mean := call("trace", m) / d) ** d]
    logarithms = [call("log", sides[0]), d * call("log", mean)]
    pairs = [sides, logarithms] if statement.op == "definite" else [sides]
    return [statement, call("and", *(call("le", *pair) for pair in pairs))]


def positive_power(statement: Expr, exponent: Expr) -> list[Expr]:
    """A power of a semidefinite matrix is semidefinite. A definite one has negative powers too."""
    m, k = _matrix_of(statement, *POSITIVE), rational_value(exponent)
    require(k is not None and (k > 0 or statement.op == "definite"), "the power may not exist")
    return [statement, call(statement.op, m**exponent)]


def trace_of_product(first: Expr, second: Expr) -> list[Expr]:
    """The product of two semidefinite matrices has a trace that is not negative."""
    product = _matrix_of(first, *POSITIVE) * _matrix_of(second, *POSITIVE)
    return [first, second, call("ge", call("trace", product), 0)]


def weighted_cauchy_schwarz(statement: Expr, u: Expr, v: Expr) -> list[Expr]:
    """For the inner product that a semidefinite matrix defines."""
    m = _matrix_of(statement, *POSITIVE)
    return [statement, _within(_form(u, m, v), _form(u, m, u), _form(v, m, v))]


def frobenius_cauchy_schwarz(a: Expr, b: Expr) -> list[Expr]:
    """For the inner product of matrices."""
    return [_within(*(call("trace", call("transpose", x) * y) for x, y in ((a, b), (a, a), (b, b))))]


def rayleigh(extreme: Expr) -> list[Expr]:
    """A symmetric matrix lies between its least and its greatest eigenvalue."""
    m = _matrix_of(extreme, "eigmin", "eigmax")
    level = extreme * _identity(m)
    return [call("semidefinite", m - level if extreme.op == "eigmin" else level - m)]


def norm_of_product(*factors: Expr) -> list[Expr]:
    """It is at most the product of the norms, or of the absolute values of those that are numbers."""
    return [call("le", call("norm", call("mul", *factors)), call("mul", *map(size, factors)))]


def norm_of_power(power: Expr) -> list[Expr]:
    """The same for a power. One that is not whole is of a semidefinite matrix, and then they are equal."""
    m, k = _matrix_of(power, "pow"), power.args[1]
    return [call("ge", k, 0), call("le", call("norm", power), call("norm", m) ** k)]


def singular_values(norm: Expr) -> list[Expr]:
    """|A|^2 is at least A'A and AA', and at most the trace of either. So |A| is at least +-(A + A')/2."""
    m = _matrix_of(norm, "norm")
    turned = call("transpose", m)
    bounds = [norm**2 * _identity(m) - turned * m, norm**2 * _identity(m, 0) - m * turned]
    if m.sort == turned.sort:
        bounds += [2 * norm * _identity(m) + sign * (m + turned) for sign in (1, -1)]
    sizes = [call("le", norm**2, call("trace", turned * m)), call("eq", call("norm", turned), norm)]
    return [call("and", *(call("semidefinite", each) for each in bounds), *sizes)]


def extreme_vector(extreme: Expr) -> list[Expr]:
    """The operator norm, and the least and the greatest eigenvalue, are attained at a unit vector."""
    m = _matrix_of(extreme, "eigmin", "eigmax", "norm")
    v = fresh("v", m.variables, vector(m.sort.shape[1]))
    value = call("norm", m * v) if extreme.op == "norm" else _form(v, m, v)
    return [
        over("exists", v, None, call("and", call("eq", call("inner", v, v), 1), call("eq", extreme, value)))
    ]


def matrix_powers(first: Expr, second: Expr) -> list[Expr]:
    """Exponents add."""
    m, exponents = _matrix_of(first, "pow"), [rational_value(each.args[-1]) for each in (first, second)]
    require(
        second.op == "pow" and second.args[0] == m and None not in exponents, "it takes powers of one matrix"
    )
    total = sum(each or 0 for each in exponents)
    return [call("eq", first * second, m ** num(total))]


def sherman_morrison(m: Expr, u: Expr, v: Expr) -> list[Expr]:
    """The determinant of A + uv', and its inverse if it has one."""
    inverse, updated = m ** num(-1), m + call("outer", u, v)
    gain = 1 + _form(v, inverse, u)
    formula = inverse - call("mul", inverse, call("outer", u, v), inverse) / gain
    inverted = call("or", call("eq", gain, 0), call("eq", updated ** num(-1), formula))
    determinant = call("eq", call("det", updated), call("det", m) * gain)
    return [call("ne", call("det", m), 0), call("and", determinant, inverted)]


def determinant(node: Expr) -> list[Expr]:
    """That of a product, a multiple, a power, a transpose or the identity."""
    m = _matrix_of(node, "det")
    d = Expr("dimension", name=m.sort.shape[0])

    def of(factor: Expr) -> Expr:
        return factor**d if factor.sort == NUMBER else call("det", factor)

    require(m.op in ("mul", "div", "neg", "pow", "transpose", "identity"), "it has no such rule")
    match m.op:
        case "mul" | "transpose" | "identity":
            value = joined("mul", [*map(of, m.args)], num(1))
        case "pow":
            value = of(m.args[0]) ** m.args[1]
        case _:
            value = of(m.args[0]) / of(m.args[1] if m.op == "div" else num(-1))
    return [call("eq", node, value)]


def semidefinite_average(statement: Expr) -> list[Expr]:
    """A sum or an expectation of semidefinite matrices is semidefinite."""
    x, body = opened(total := _matrix_of(statement, "semidefinite"), "integral")
    require(total.args[0].op != "lebesgue", "an oriented integral may run backwards")
    return [throughout(total, x, call("semidefinite", body)), statement]


def linear_map(term: Expr, total: Expr) -> list[Expr]:
    """An inner product or a trace that has an average as one factor is the average of such terms."""
    x, body = opened(total, "integral", term)

    def put(node: Expr) -> Expr | None:
        if node == total:
            return body
        for i, arg in enumerate(
            node.args if node.op in ("inner", "trace", "mul", "outer", "transpose") else ()
        ):
            if (new := put(arg)) is not None:
                return node.with_args([*node.args[:i], new, *node.args[i + 1 :]])
        return None

    require((inside := put(term)) is not None, "the average is not a factor")
    return [call("eq", term, with_body(total, x, inside or term))]
