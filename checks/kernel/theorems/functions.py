"""What the adjectives of a function mean, and what follows from them."""

from ....theory.terms.binders import as_set, contains, everything, fresh, over, value_at
from ....theory.terms.domains import Domain
from ....theory.terms.tree import Expr, call, num
from ..goals import require
from .forms import has_value, pairing, size

_UNIT_INTERVAL = as_set(Domain(num(0), num(1)))


def _size(x: Expr) -> Expr:
    require(x.sort.name != "matrix", "a function of matrices is beyond these theorems")
    return size(x)


def _gradient(f: Expr, x: Expr) -> Expr:
    require(f.op != "lambda", "a formula may lack values outside the set")
    return value_at(call("gradient", f), x)


def _linear_error(f: Expr, x: Expr, y: Expr) -> Expr:
    return value_at(f, y) - value_at(f, x) - pairing(_gradient(f, x), y - x)


def _meaning(statement: Expr) -> Expr:
    """An adjective, in terms of values. A convex function's set is convex."""
    f, where, *constants = statement.args
    x, y = (fresh(name, statement.variables, f.sort.parts[0]) for name in "xy")
    t = fresh("t", statement.variables)
    at_x, at_y = value_at(f, x), value_at(f, y)
    match statement.op:
        case "bounded":
            return over("exists", t, None, over("forall", x, where, call("le", _size(at_x), t)))
        case "increasing" | "decreasing":
            in_order = call("le" if statement.op == "increasing" else "ge", at_x, at_y)
            pair = call("or", call("gt", x, y), in_order)
        case "lipschitz":
            pair = call("le", _size(at_x - at_y), constants[0] * _size(x - y))
        case "convex" | "concave":
            between, chord = (1 - t) * x + t * y, (1 - t) * at_x + t * at_y
            chord = chord - constants[0] / 2 * t * (1 - t) * _size(x - y) ** 2 if constants else chord
            below = call("le" if constants else "ge", value_at(f, between), chord)
            pair = over("forall", t, _UNIT_INTERVAL, call("and", contains(where, between), below))
        case _:
            raise ArithmeticError(f"{statement.op} is not defined by values")
    return over("forall", x, where, over("forall", y, where, pair))


def meaning(statement: Expr) -> list[Expr]:
    """What it means for a function to be bounded, monotone, Lipschitz, convex or concave."""
    return [statement, _meaning(statement)]


def by_definition(statement: Expr) -> list[Expr]:
    """The converse."""
    return [_meaning(statement), statement]


def _at(statement: Expr, ops: str, *points: Expr) -> list[Expr]:
    require(statement.op in ops.split(), f"it takes a function that is one of: {ops}")
    return [statement, *(contains(statement.args[1], x) for x in points)]


def less_convex(statement: Expr, modulus: Expr) -> list[Expr]:
    """A convex function has every smaller modulus too."""
    premises, (f, where, known) = _at(statement, "convex"), statement.args
    return [*premises, call("le", modulus, known), call("convex", f, where, modulus)]


def gradient_exists(statement: Expr, x: Expr) -> list[Expr]:
    """A differentiable or smooth function has a gradient."""
    return [*_at(statement, "differentiable smooth", x), call("finite", _gradient(statement.args[0], x))]


def tangent(statement: Expr, x: Expr, y: Expr) -> list[Expr]:
    """A convex function lies above its tangent at x, by mu |y - x|^2 / 2. A concave one lies below."""
    premises = [*_at(statement, "convex concave", x, y), has_value(_gradient(statement.args[0], x))]
    f, _, *modulus = statement.args
    room = modulus[0] / 2 * _size(y - x) ** 2 if modulus else num(0)
    return [*premises, call("ge" if modulus else "le", _linear_error(f, x, y), room)]


def subgradient(statement: Expr, x: Expr) -> list[Expr]:
    """A function that is convex everywhere lies above some tangent at x."""
    _at(statement, "convex")
    f, where, modulus = statement.args
    require(where == everything(x.sort), "it must be convex everywhere")
    g, y = (fresh(name, statement.variables | x.variables, x.sort) for name in "gy")
    above = call("ge", value_at(f, y), value_at(f, x) + pairing(g, y - x) + modulus / 2 * _size(y - x) ** 2)
    return [statement, over("exists", g, None, over("forall", y, None, above))]


def _minimises(statement: Expr, x: Expr) -> Expr:
    f, where = statement.args[:2]
    y = fresh("y", statement.variables | x.variables, x.sort)
    return over("forall", y, where, call("le", value_at(f, x), value_at(f, y)))


def growth(statement: Expr, x: Expr, y: Expr) -> list[Expr]:
    """A convex function grows from a minimiser x by mu |y - x|^2 / 2."""
    premises = _at(statement, "convex", x, y)
    f, _, modulus = statement.args
    rise = call("ge", value_at(f, y), value_at(f, x) + modulus / 2 * _size(y - x) ** 2)
    return [*premises, _minimises(statement, x), rise]


def stationary(statement: Expr, x: Expr) -> list[Expr]:
    """The gradient vanishes at a minimiser over the whole space."""
    premises = _at(statement, "differentiable smooth")
    require(statement.args[1] == everything(x.sort), "it must be differentiable everywhere")
    return [*premises, _minimises(statement, x), call("eq", _gradient(statement.args[0], x), 0 * x)]


def _smooth(statement: Expr, x: Expr, y: Expr) -> list[Expr]:
    """The premises that f is smooth on the segment from x to y."""
    premises, t = _at(statement, "smooth", x, y), fresh("t", statement.variables | x.variables | y.variables)
    if statement.args[1] != everything(x.sort):
        premises.append(over("forall", t, _UNIT_INTERVAL, contains(statement.args[1], x + t * (y - x))))
    return premises


def lipschitz_gradient(statement: Expr, x: Expr, y: Expr) -> list[Expr]:
    """What it means to be smooth."""
    premises, (f, _, constant) = _at(statement, "smooth", x, y), statement.args
    return [*premises, call("le", _size(_gradient(f, x) - _gradient(f, y)), constant * _size(x - y))]


def descent_lemma(statement: Expr, x: Expr, y: Expr) -> list[Expr]:
    """A smooth function is within L |y - x|^2 / 2 of its tangent at x."""
    premises, (f, _, constant) = _smooth(statement, x, y), statement.args
    room, error = constant / 2 * _size(y - x) ** 2, _linear_error(f, x, y)
    return [*premises, call("and", call("le", error, room), call("ge", error, -room))]


def interpolation(smooth: Expr, convex: Expr, x: Expr, y: Expr) -> list[Expr]:
    """The tight inequality for a function that is L-smooth and mu-strongly convex everywhere.

    It is the interpolation inequality of Taylor, Hendrickx and Glineur, multiplied by L - mu. With mu = 0 it
    is co-coercivity.
    """
    premises = [*_at(smooth, "smooth"), *_at(convex, "convex")]
    (f, where, L), mu = smooth.args, convex.args[2]
    require(convex.args[:2] == (f, where) and where == everything(x.sort), "it must be both everywhere")
    change = _gradient(f, y) - _gradient(f, x)
    room = _size(change) ** 2 + mu * L * _size(y - x) ** 2 - 2 * mu * pairing(change, y - x)
    return [
        *premises,
        call("ge", mu, 0),
        call("le", mu, L),
        call("ge", (L - mu) * _linear_error(f, x, y), room / 2),
    ]


def bounded_gradient(statement: Expr, x: Expr) -> list[Expr]:
    """The gradient of a function that is Lipschitz everywhere is no longer than its constant."""
    premises, (f, where, constant) = _at(statement, "lipschitz"), statement.args
    require(where == everything(x.sort), "it must be Lipschitz everywhere")
    return [*premises, has_value(_gradient(f, x)), call("le", _size(_gradient(f, x)), constant)]
