"""The value of a term in a model.

A number or a truth comes out as a scalar term, a vector or a matrix as rows of those, an outcome as its place
from 0, and a function as a Python function. If all of the scope's needs are true, then the term is defined
under its guards, and has that value.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache, partial, reduce
from typing import Any

from ....theory.terms.binders import BINDERS, EXTREMA, bind, is_infinite
from ....theory.terms.definedness import requirement
from ....theory.terms.logic import negation
from ....theory.terms.rationals import rational_value
from ....theory.terms.sorts import ADJECTIVES, NUMBER, vector
from ....theory.terms.tree import COMPARISONS, FALSE, TRUE, Expr, num, var
from ..budget import tally
from ..goals import Rejected, require
from ..normal_form.laws import is_scalar
from . import adjectives, binders, matrices, probability
from .arithmetic import ONE, ZERO, cases, connective, div, scalar
from .matrices import built, entrywise, flat
from .scope import Divergent, Function, Scope
from .slopes import slope
from .values import NUMBERING

Environment = tuple[Any, ...]
"""The values of the parameters around a term, innermost first."""
_ON_MATRICES = {
    "inner": matrices.pairing,
    "norm": matrices.norm,
    "outer": lambda u, v: matrices.times(u, matrices.transpose(v)),
    "transpose": matrices.transpose,
    "trace": matrices.trace,
    "det": matrices.det,
    "eigmin": partial(matrices.eigenvalue, "min"),
    "eigmax": partial(matrices.eigenvalue, "max"),
    "pow": matrices.matrix_power,
    "mul": lambda *factors: reduce(matrices.times, factors),
    "div": lambda a, x: entrywise(lambda entry: div(entry, x), a),
    **{op: partial(entrywise, partial(scalar, op)) for op in ("add", "sub", "neg")},
}
_ON_OUTCOMES = ("generated", "conditional", "coarser", "independent", "mutually_independent", "same_law")


class Unfolding:
    def __init__(self, scope: Scope, terms: Mapping[str, Expr]) -> None:
        self.scope, self.terms = scope, terms
        """What each name stands for. Any other variable stands for itself."""
        self.named: dict[str, Any] = {NUMBERING.name: lambda outcome: num(outcome + 1)}
        """The values of the names that are not simply those of their terms."""
        self.domains: dict[str, Function] = {}
        """The interval on which a function is declared."""
        self._known: dict[tuple[Any, ...], Any] = {}

    def value(self, term: Expr, around: Environment = ()) -> Any:
        if term.op == "num":
            return term
        if term.op == "bound":
            return around[int(term.number)]
        if (key := (term, around[: term.loose], self.scope.guards)) not in self._known:
            tally(0.015)
            self._known[key] = self._computed(term, around)
        return self._known[key]

    def _computed(self, term: Expr, around: Environment) -> Any:
        scope, op = self.scope, term.op
        match op:
            case "var":
                if term.name in self.named:
                    return self.named[term.name]
                return self.value(self.terms[term.name]) if term.name in self.terms else term
            case "lambda":
                return lambda x: self.value(term.args[1], (x, *around))
            case "and" | "or":
                return self._connective(op, term.args, around)
            case "piecewise":
                return self._piecewise(term, around)
            case "finite" if term.args[0].op == "integral":
                return self._converges(term.args[0], around)
        require(op not in ("finite", "defined"), f"{op} is not computed in a model")
        has_ends = op in ("range", "lebesgue")
        args = [arg if has_ends and is_infinite(arg) else self.value(arg, around) for arg in term.args]
        if (needed := _requirement(term)) is not None:
            scope.defined_if(self.value(needed, tuple(args)), term)
        if is_scalar(term) and all(isinstance(arg, Expr) for arg in args):
            return scalar(op, *args)
        if op in COMPARISONS:
            return scope.compare(op, *args)
        if op in _ON_MATRICES:
            return _ON_MATRICES[op](*args)
        if op in _ON_OUTCOMES:
            return getattr(probability, op)(scope, *args)
        return self._of_structure(term, args)

    def _of_structure(self, term: Expr, args: list[Any]) -> Any:
        scope, op = self.scope, term.op
        match op:
            case "not":
                return negation(args[0])
            case "apply":
                if (where := self._domain(term.args[0])) is not None:
                    scope.defined_if(where(args[1]), term)
                return Expr(op, *args) if isinstance(args[0], Expr) else args[0](args[1])
            case "gradient":
                return partial(self._gradient, term.args[0], args[0])
            case "dimension":
                return num(scope.size(vector(term.name))[0])
            case "zero":
                return built(*scope.size(term.sort), lambda *_: ZERO)
            case "identity":
                return matrices.identity(scope.size(term.sort)[0])
            case "basis":
                return built(
                    *scope.size(term.sort),
                    lambda i, _: cases(scope.compare("eq", args[0], num(i + 1)), ONE, ZERO),
                )
            case "semidefinite" | "definite":
                signs = [
                    scope.compare("gt" if op == "definite" else "ge", x, ZERO)
                    for x in matrices.principal_minors(args[0])
                ]
                return connective("and", [scope.compare("eq", args[0], matrices.transpose(args[0])), *signs])
            case "range":
                return binders.Integers(scope, *args)
            case "counting" | "lebesgue":
                return op, *args
            case "probability":
                return "weights", tuple(scope.weights)
            case "integral":
                return binders.integral(scope, args[0], term.args[1].sort, args[1])
            case "product":
                return binders.product(scope, args[0], term.args[1].sort.parts[0], args[1])
            case "join":
                return probability.join(scope, args[0], term.args[1].sort.parts[0], args[1])
            case "forall" | "exists":
                return binders.quantified(scope, op, args[0], term.args[1].sort.parts[0], args[1])
        if op in EXTREMA:
            return binders.extremum(scope, term, *args)
        if op in ADJECTIVES:
            adjectives.establish(scope, op, term.args[0].sort, *args)
            return TRUE
        raise Rejected(f"{op} is not computed in a model")

    def _converges(self, integral: Expr, around: Environment) -> Expr:
        try:
            self.value(integral, around)
        except Divergent:
            parts = (node for arg in integral.args for node in arg.nodes(under_binders=True))
            require(all(node.op != "integral" for node in parts), "it may be a part that diverges")
            return FALSE
        return TRUE

    def _connective(self, op: str, args: tuple[Expr, ...], around: Environment) -> Expr:
        found: list[Expr] = []
        for arg in args:
            so_far = connective(op, found)
            if (reached := so_far if op == "and" else negation(so_far)) == FALSE:
                break
            with self.scope.given(reached):
                found.append(self.value(arg, around))
        return connective(op, found)

    def _piecewise(self, term: Expr, around: Environment) -> Any:
        if (test := self.value(term.args[0], around)) in (TRUE, FALSE):
            return self.value(term.args[1 if test == TRUE else 2], around)
        branches = []
        for guard, branch in zip((test, negation(test)), term.args[1:], strict=True):
            with self.scope.given(guard):
                branches.append(self.value(branch, around))
        return entrywise(partial(cases, test), *branches)

    def _domain(self, function: Expr) -> Function | None:
        """The interval on which a function, or its gradient, is declared."""
        if function.sort.name != "function" or function.sort.parts[0] != NUMBER:
            return None
        while function.op in ("apply", "gradient"):
            function = function.args[0]
        return self.domains.get(function.name) if function.op == "var" else None

    def _gradient(self, term: Expr, function: Function, at: Any) -> Any:
        x, where = self.scope.unknown(term.sort.parts[0]), self._domain(term)
        with self.scope.given(where(x) if where else TRUE, opens=True):
            body = function(x)

        def there(formula: Expr) -> Expr:
            for z in flat(x):
                formula = bind(z, formula)
            return reduce(lambda f, y: f(y), reversed(flat(at)), self.value(formula))

        for condition in slope(body, {z.name: ONE for z in flat(x)})[1]:
            self.scope.need(there(condition))
        return entrywise(lambda z: there(slope(body, {z.name: ONE})[0]), x)


@lru_cache(maxsize=1 << 12)
def _requirement(term: Expr) -> Expr | None:
    """What a node asks of its arguments, as a formula in which they are the parameters, innermost first.

    That a limit or a gradient exists is asked where it is taken.
    """
    if term.op in BINDERS or (term.op == "apply" and term.args[0].sort.name != "sequence"):
        return None
    names = [var(f"#{i}", arg.sort) for i, arg in enumerate(term.args)]
    parts = [
        arg if is_infinite(arg) or rational_value(arg) is not None else x
        for arg, x in zip(term.args, names, strict=True)
    ]
    if (needed := requirement(term.with_args(parts))) is None:
        return None
    for x in names:
        needed = bind(x, needed)
    return reduce(lambda function, _: function.args[1], names, needed)
