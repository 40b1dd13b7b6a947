"""Between trees and SymPy."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from ..terms.binders import over, summation, value_at
from ..terms.functions import FUNCTIONS
from ..terms.sorts import NUMBER, TRUTH, function, sequence
from ..terms.tree import FALSE, INFINITY, PI, TRUE, Expr, call, joined, num, var
from . import functions
from .faults import (
    FUNCTION_FORM,
    MAX_DEPTH,
    MAX_DIGITS,
    NO_CLOSED_FORM,
    TOO_DEEP,
    NotationError,
    inexact,
    shorten,
    within_limits,
)
from .names import canonical_name
from .series import write_out

_RELATIONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "ne"}
_CONSTANTS = {
    sympy.pi: PI,
    sympy.E: functions.E,
    sympy.true: TRUE,
    sympy.false: FALSE,
    sympy.GoldenRatio: (1 + Expr("sqrt", num(5))) / 2,
}
_INFINITIES = {sympy.oo: INFINITY, -sympy.oo: -INFINITY}
_UNITS = frozenset(map(sympy.Integer, (0, 1, -1)))  # the bases whose powers do not grow
_CONNECTIVES = {sympy.And: "and", sympy.Or: "or", sympy.Not: "not"}
_BUILDERS: dict[str, Callable[..., Any]] = {
    **{name: getattr(sympy, record.sympy or name) for name, record in FUNCTIONS.items()},
    **{name: getattr(sympy, name.title()) for name in ("add", "mul", "pow", "max", "min")},
    **{name: getattr(sympy, name.title()) for name in (*_RELATIONS.values(), *_CONNECTIVES.values())},
}


def from_sympy(source: Any, *, closed_form: bool) -> Expr:
    """The tree of a SymPy object as it stands: what SymPy has already simplified stays simplified."""
    trees: dict[int, tuple[Expr, Any]] = {}  # by identity, since hashing a deep object recurses
    symbols: dict[str, Any] = {}
    has_series = False

    def visit(node: Any, depth: int) -> Expr:
        nonlocal has_series
        if depth > MAX_DEPTH:
            raise NotationError(TOO_DEEP)
        if id(node) not in trees:
            if isinstance(node, sympy.Symbol):
                tree = var(canonical_name(node.name))
                earlier = symbols.setdefault(tree.name, node)
                if earlier != node and (node.is_Dummy or earlier.is_Dummy):
                    raise NotationError(f"a dummy symbol shares the name {tree.name} with another symbol")
            elif closed_form and isinstance(node, sympy.Integral | sympy.Indexed | AppliedUndef):
                raise NotationError(f"SymPy's {shorten(str(node))} {NO_CLOSED_FORM}")
            else:
                has_series = has_series or isinstance(node, sympy.Sum | sympy.Product)
                tree = within_limits(_convert(node, lambda arg: visit(arg, depth + 1)))
            trees[id(node)] = tree, node
        return trees[id(node)][0]

    tree = visit(source, 0)
    return within_limits(write_out(tree, str, closed_form=closed_form)) if has_series else tree


def _convert(node: Any, visit: Callable[[Any], Expr]) -> Expr:
    def number(arg: Any) -> Expr:
        if (tree := visit(arg)).is_formula:
            raise NotationError(f"a number is needed in place of {shorten(str(tree))}")
        return tree

    def formula(arg: Any) -> Expr:
        if not (tree := visit(arg)).is_formula:
            raise NotationError(f"a comparison is needed in place of {shorten(str(tree))}")
        return tree

    kind = type(node)
    if isinstance(node, sympy.Rational):
        return num(Fraction(node.p, node.q))
    if isinstance(node, sympy.Float):
        raise inexact(node)
    if not isinstance(node, sympy.Basic) or getattr(node, "is_Matrix", False):
        raise NotationError(f"a {kind.__name__} {FUNCTION_FORM}")
    if node.is_Atom and not isinstance(node, sympy.Indexed):
        if node in _CONSTANTS:
            return _CONSTANTS[node]
        raise NotationError(f"SymPy's {node} is not a real number that can be read")
    if isinstance(node, sympy.Add):
        return _sum([number(arg) for arg in node.args])
    if isinstance(node, sympy.Mul | sympy.Pow):
        return _product(
            [number(arg) for arg in node.args] if node.is_Mul else [_power(*map(number, node.args))]
        )
    if isinstance(node, sympy.core.relational.Relational):
        return Expr(_RELATIONS[getattr(node, "rel_op")], *map(number, node.args))  # noqa: B009
    if kind in _CONNECTIVES:
        return Expr(_CONNECTIVES[kind], *map(formula, node.args))
    if isinstance(node, sympy.Implies):
        return functions.implication(*map(formula, node.args))
    if isinstance(node, sympy.Equivalent):
        first, *others = map(formula, node.args)
        return joined("and", [functions.equivalence(first, other) for other in others])
    if isinstance(node, sympy.ITE):
        test, then, otherwise = map(formula, node.args)
        return Expr("or", Expr("and", test, then), Expr("and", Expr("not", test), otherwise))
    if isinstance(node, sympy.Piecewise):
        pairs: list[Any] = [pair.args for pair in node.args]
        values = [
            functions.UNDEFINED if value in (sympy.nan, sympy.zoo) else number(value) for value, _ in pairs
        ]
        return functions.cases([(value, formula(pair[1])) for value, pair in zip(values, pairs, strict=True)])
    if isinstance(node, sympy.Sum | sympy.Product | sympy.Integral):
        body = number(node.function)
        for index, *limits in list[Any](node.limits):
            if len(limits) != 2:
                raise NotationError("an integral needs its limits")
            x, (lo, hi) = visit(index), (_INFINITIES.get(limit) or number(limit) for limit in limits)
            op, where = ("product", "range") if kind is sympy.Product else ("integral", "lebesgue")
            body = summation(x, lo, hi, body) if kind is sympy.Sum else over(op, x, call(where, lo, hi), body)
        return body
    if isinstance(node, sympy.Indexed | AppliedUndef):
        indexed, sort = isinstance(node, sympy.Indexed), NUMBER
        args = [number(arg) for arg in node.args[indexed:]]
        for _ in args:
            sort = sequence(sort) if indexed else function(NUMBER, sort)
        return value_at(var(canonical_name(str(node.args[0]) if indexed else kind.__name__), sort), *args)
    if isinstance(node, sympy.re | sympy.im | sympy.conjugate):  # SymPy makes |exp(x)| into exp(re(x))
        argument: Any = node.args[0]
        if not argument.xreplace({s: sympy.Dummy(real=True) for s in argument.free_symbols}).is_real:
            raise NotationError(f"SymPy took {shorten(str(argument))} to be complex; give the claim as text")
        return num(0) * number(argument) if kind is sympy.im else number(argument)
    if isinstance(node, sympy.UnevaluatedExpr):
        return visit(node.args[0])
    name = functions.FUNCTION_NAMES.get(kind.__name__.lower())
    if name is None or getattr(sympy, kind.__name__, None) is not kind:
        raise NotationError(f"SymPy's {kind.__name__} {FUNCTION_FORM}")
    return functions.apply(name, [number(arg) for arg in node.args])


def _is_negative(term: Expr) -> bool:
    return term.op == "neg" or term.number < 0


def _unsigned(term: Expr) -> Expr:
    return term.args[0] if term.op == "neg" else num(-term.number)


def _sum(terms: list[Expr]) -> Expr:
    terms.sort(key=_is_negative)
    if len(terms) == 2 and _is_negative(terms[1]):
        return terms[0] - _unsigned(terms[1])
    return Expr("add", *terms)


def _power(base: Expr, exponent: Expr) -> Expr:
    if exponent.number < 0:
        return 1 / (base if exponent.number == -1 else _power(base, _unsigned(exponent)))
    return Expr("sqrt", base) if exponent.number == Fraction(1, 2) else functions.power(base, exponent)


def _product(factors: list[Expr]) -> Expr:
    """A product with its sign in front and its reciprocals under one line, as SymPy prints it."""
    if len(factors) == 1:
        return factors[0]
    above: list[Expr] = []
    below: list[Expr] = []
    negative = False
    for factor in factors:
        if factor.op == "num":
            negative ^= factor.number < 0
            above.append(num(abs(factor.number.numerator)))
            below.append(num(factor.number.denominator))
        elif factor.op == "div" and factor.args[0] == num(1):
            below.append(factor.args[1])
        else:
            above.append(factor)
    above, below = ([factor for factor in side if factor != num(1)] for side in (above, below))
    value = joined("mul", above or [num(1)])
    if below:
        value = value / joined("mul", below)
    return -value if negative else value


def to_sympy(expr: Expr, symbols: Any = ()) -> Any:
    """The tree as a SymPy object, which SymPy simplifies as it always does: ``x/x`` becomes 1.

    Variables become plain symbols, or those of ``symbols`` with the same names. A number too large to
    write out, like ``9^9^9^9``, stays unevaluated, and so does all that contains it.

    >>> from lemmata.theory.notation import read_expression
    >>> to_sympy(read_expression("2x + x/2"))
    5*x/2
    """
    named = {canonical_name(symbol): symbol for symbol in symbols}
    built: dict[Expr, Any] = {}
    held: set[Expr] = set()
    for node in expr.nodes():
        args = [built[arg] for arg in node.args]
        if node.sort not in (NUMBER, TRUTH) or node.op == "dimension":
            raise NotationError(f"only a closed form is handed to SymPy, and {shorten(str(expr))} is not one")
        if node.op == "num":
            built[node] = sympy.Rational(*node.number.as_integer_ratio())
        elif node.op == "var":
            built[node] = named[node.name] if node.name in named else sympy.Symbol(node.name)
        elif node.op == "pi":
            built[node] = sympy.pi
        elif not held.isdisjoint(node.args) or _explodes(node.op, args):
            held.add(node)
            built[node] = _build(node.op, args, evaluate=False)
        else:
            try:
                built[node] = _build(node.op, args)
            except (TypeError, ValueError, ZeroDivisionError) as error:
                raise NotationError(f"SymPy cannot hold {shorten(str(node))}: {error}") from None
    return built[expr]


def _explodes(op: str, args: list[Any]) -> bool:
    """Whether SymPy might write out, or evaluate, a number of more digits than a numeral may have."""
    if op == "pow" and not args[0].is_Symbol and args[0] not in _UNITS:
        lengths = [max(abs(r.p), r.q).bit_length() for r in args[0].atoms(sympy.Rational)]
        return _magnitude(args[1]) * max([2, *lengths]) / 3 > MAX_DIGITS
    if op in ("exp", "sinh", "cosh"):
        return (args[0].is_number or args[0].has(sympy.log)) and _magnitude(args[0]) > MAX_DIGITS
    if op in ("factorial", "gamma", "binomial") and all(arg.is_number for arg in args):
        expands = op == "binomial" and not args[0].is_Integer
        return max(map(_magnitude, args)) > (20 if expands else MAX_DIGITS / 4)
    return False


def _magnitude(value: Any) -> float:
    """The size of a constant, or of the largest coefficient that SymPy might split off."""
    if value.is_number and not value.is_Rational:
        estimate = abs(value.evalf(5))
        return float(estimate) if estimate.is_finite else 0.0
    coefficients = [term.as_coeff_Mul()[0] for term in sympy.Add.make_args(value)]
    return float(max([min(abs(c), 10**9) for c in coefficients if c.is_Rational], default=0))


def _build(op: str, args: list[Any], **options: bool) -> Any:
    if op == "neg":
        return sympy.Mul(-1, args[0], **options)
    if op == "sub":
        return sympy.Add(args[0], _build("neg", args[1:], **options), **options)
    if op == "div":
        return sympy.Mul(args[0], sympy.Pow(args[1], -1, **options), **options)
    if op == "piecewise":
        return sympy.Piecewise((args[1], args[0]), (args[2], True), **options)
    return _BUILDERS[op](*args, **options)
