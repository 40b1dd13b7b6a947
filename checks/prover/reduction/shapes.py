"""Looking at terms that are not scalar, and at their normal forms."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from ....theory.terms import sorts
from ....theory.terms.binders import fresh, is_infinite
from ....theory.terms.functions import is_whole
from ....theory.terms.logic import ANY, INEQUALITIES, NOUGHT, POSITIVE, gap, oriented
from ....theory.terms.tree import COMPARISONS, CONNECTIVES, Expr, num, var
from ...kernel.derivatives import derivative
from ...kernel.normal_form.context import Context
from ...kernel.normal_form.laws import is_scalar
from ...kernel.normal_form.polynomials import Atom, Monomial, Poly
from ...kernel.normal_form.structure import Linear
from ..solving import atoms_in

_CASES = var("cases", sorts.function(sorts.NUMBER, sorts.NUMBER))


def is_structured(node: Expr) -> bool:
    """Whether its own operation is beyond the scalar prover."""
    plain = node.op in COMPARISONS or node.op in CONNECTIVES or node.op == "piecewise"
    return not (is_scalar(node) or (plain and node.sort in (sorts.NUMBER, sorts.TRUTH)))


@lru_cache(maxsize=1 << 14)
def has_structure(term: Expr) -> bool:
    return is_structured(term) or any(map(has_structure, term.args))


@lru_cache(maxsize=1 << 12)
def has_expectation(term: Expr) -> bool:
    return term.op == "probability" or any(map(has_expectation, term.args))


def is_plain(fact: Expr) -> bool:
    """Whether a fact is scalar, and says more than that a variable is an integer, which a context knows."""
    return not has_structure(fact) and not (
        fact.op == "eq" and fact.size == 4 and fact == is_whole(fact.args[1])
    )


@lru_cache(maxsize=1 << 12)
def structured_nodes(term: Expr) -> tuple[Expr, ...]:
    """Those outside every binder, innermost first."""
    return tuple(node for node in term.nodes() if is_structured(node) and node.op not in ("lambda", "oo"))


def is_holder(node: Expr) -> bool:
    """Whether it is a number made of what is not scalar. A squared norm counts as one."""
    return node.sort == sorts.NUMBER and (
        is_structured(node) or (node.op == "pow" and node.args[0].op == "norm")
    )


def is_expectation(term: Expr) -> bool:
    return term.op == "integral" and term.args[0].op in ("probability", "conditional")


def is_indicator(term: Expr) -> bool:
    return term.op == "piecewise" and term.args[1:] == (num(1), num(0))


def is_sign(formula: Expr) -> bool:
    """Whether it says that a sum, an integral or a product is positive, or not negative."""
    return (
        formula.op in ("ge", "gt")
        and formula.args[0].op in ("integral", "product")
        and formula.args[1] == num(0)
    )


def outermost(term: Expr, wanted: Callable[[Expr], bool]) -> Iterator[Expr]:
    if wanted(term):
        yield term
    elif term.op != "lambda":
        for arg in term.args:
            yield from outermost(arg, wanted)


def form_with_cases(context: Context, term: Expr) -> Poly:
    """A normal form in which each piecewise, such as an indicator, is an atom, as it is not in the kernel."""
    cases = outermost(term, lambda node: node.op == "piecewise" or is_structured(node))
    marked = {
        node: _marked(context, node) for node in cases if node.op == "piecewise" and node.sort == sorts.NUMBER
    }
    return context.form(term.replace(marked) if marked else term)


def _marked(context: Context, piecewise: Expr) -> Expr:
    if (taken := context.truth(piecewise.args[0])) is None:
        return Expr("apply", _CASES, piecewise)
    return form_with_cases(context, piecewise.args[1 if taken else 2]).expr


def signs_of(context: Context, row: Monomial) -> int:
    """The signs of a product of atoms, among which may be indicators."""
    marks = [a for a, _ in row if a.expr.args[:1] == (_CASES,) and is_indicator(a.expr.args[1])]
    plain = tuple(pair for pair in row if pair[0] not in marks)
    return context.range(as_poly(plain)).signs | (NOUGHT if marks else 0)


def written(poly: Poly) -> Expr:
    """The term of such a normal form."""
    marked = [node for node in poly.expr.nodes() if node.op == "apply" and node.args[0] == _CASES]
    return poly.expr.replace({node: node.args[1] for node in marked}) if marked else poly.expr


def margin_of(context: Context, comparison: Expr) -> Poly:
    """What an inequality says is not negative, or an equation is 0."""
    return context.form(oriented(comparison)[0] if comparison.op in INEQUALITIES else gap(comparison))


def key_of(context: Context, term: Expr) -> object:
    """The same for terms that have the same normal form."""
    if term.sort == sorts.NUMBER:
        return form_with_cases(context, term)
    return (
        frozenset(Linear(context).combination(term).items())
        if term.sort.shape
        else Linear(context).atom(term)
    )


def is_same(context: Context, a: Expr, b: Expr) -> bool:
    """Whether two terms have one normal form. A set or a function must be written alike."""
    return a == b or ("lambda" not in (a.op, b.op) and key_of(context, a) == key_of(context, b))


def distinct(context: Context, terms: Iterable[Expr]) -> list[Expr]:
    """The first term of each normal form."""
    found: dict[object, Expr] = {}
    for term in dict.fromkeys(terms):
        try:
            found.setdefault(key_of(context, term), term)
        except ArithmeticError:
            continue
    return list(found.values())


def unknowns_in(*polys: Poly) -> list[Atom]:
    """The atoms that are not scalar, those inside scalar atoms too."""
    return [atom for atom in atoms_in(*polys) if atom.op == "term"]


def is_unknown(atom: Atom) -> bool:
    """Whether it depends on a term that is not scalar, other than a dimension. The rest are parameters."""
    return has_structure(atom.expr)


def has_roots(poly: Poly) -> bool:
    """Whether it holds the square root of an unknown, such as a norm."""
    return any(e.denominator == 2 and is_unknown(atom) for monomial in poly.terms for atom, e in monomial)


def as_poly(monomial: Monomial) -> Poly:
    return Poly([(monomial, 1)])


def as_variables(
    context: Context, taken: frozenset[str], poly: Poly, atoms: list[Atom]
) -> tuple[Poly, list[Expr]]:
    """A form with a new variable in the place of each of some atoms, and those variables."""
    names = [fresh(f"u{i}", taken) for i in range(len(atoms))]
    scalar = written(poly).replace(
        {atom.expr: name for atom, name in zip(atoms, names, strict=True)}, under_binders=False
    )
    return context.form(scalar), names


def spine(term: Expr) -> tuple[Expr, list[Expr]]:
    """A function and the arguments to which it is applied."""
    arguments: list[Expr] = []
    while term.op == "apply":
        term, arguments = term.args[0], [term.args[1], *arguments]
    return term, arguments


def head_of(term: Expr) -> Expr:
    """The function at the root of an application, or the term itself."""
    while term.op in ("apply", "gradient"):
        term = term.args[0]
    return term


def slope_signs(context: Context, claim: Expr, node: Expr) -> int:
    """The signs that the derivative of a comparison's margin in one of its terms may have."""
    u = fresh("u", context.variables | claim.variables)
    with suppress(ArithmeticError):
        slope = derivative(context, margin_of(context, claim.replace({node: u}, under_binders=False)), u.name)
        return context.signs(context.form(slope.expr.replace({u: node})))
    return ANY


def only_option(context: Context, formula: Expr) -> Expr:
    """The one alternative that is possible, such as the direction of an integral; or else the formula."""
    is_scalar_choice = formula.op == "or" and not has_structure(formula)
    possible = [each for each in formula.args if not context.assume(each).absurd] if is_scalar_choice else []
    return possible[0] if len(possible) == 1 else formula


def powers_of_zero(context: Context, formula: Expr) -> list[Expr]:
    """Those with a variable exponent whose base is positive or 0. The normal form cannot split them."""
    powers = (x for x in formula.nodes() if x.op == "pow" and x.sort == sorts.NUMBER and x.args[1].variables)
    return [x for x in powers if context.signs(form_with_cases(context, x.args[0])) == POSITIVE | NOUGHT]


def is_mean(node: Expr) -> bool:
    """Whether it is the expectation of a number, or a probability."""
    return node.op == "integral" and node.args[0].op == "probability" and node.sort == sorts.NUMBER


def margin(context: Context, comparison: Expr) -> Poly:
    left, right = comparison.args
    return form_with_cases(context, right - left if comparison.op in ("le", "lt") else left - right)


def difference(context: Context, a: Expr, b: Expr) -> int | None:
    """a - b, if that is a whole number."""
    if is_infinite(a) or is_infinite(b):
        return 0 if a == b else None
    value = context.form(a - b).constant
    return int(value) if value is not None and value.denominator == 1 else None
