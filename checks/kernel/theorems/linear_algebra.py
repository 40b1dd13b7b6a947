"""Inner products, norms and coordinates."""

from ....theory.terms.binders import fresh, summation
from ....theory.terms.tree import Expr, call
from ..goals import require
from .forms import size


def gram(u: Expr) -> list[Expr]:
    """A squared norm is not negative."""
    require(u.sort.name == "vector", "it takes a vector")
    return [call("ge", size(u) ** 2, 0)]


def cauchy_schwarz(u: Expr, v: Expr) -> list[Expr]:
    """An inner product is at most the product of the norms in size."""
    product, bound = call("inner", u, v), size(u) * size(v)
    return [
        call("and", call("le", product, bound), call("ge", product, -bound), call("le", product**2, bound**2))
    ]


def triangle(u: Expr, v: Expr) -> list[Expr]:
    """The triangle inequality, for vectors or matrices."""
    return [call("le", size(u + v), size(u) + size(v))]


def parseval(u: Expr, v: Expr) -> list[Expr]:
    """An inner product is the sum of the products of the coordinates."""
    product, i = call("inner", u, v), fresh("i", u.variables | v.variables)
    unit, d = Expr("basis", i, sort=u.sort), Expr("dimension", name=u.sort.shape[0])
    return [call("eq", product, summation(i, 1, d, call("inner", u, unit) * call("inner", v, unit)))]
