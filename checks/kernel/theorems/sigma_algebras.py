"""What a sigma-algebra knows, and of what it is independent."""

from collections.abc import Iterator

from ....theory.terms.binders import BINDERS, bind, contains, fresh, over, parameter_of, region, value_at
from ....theory.terms.tree import INFINITY, TRUE, Expr, call, joined
from ..goals import require
from .forms import has_value, opened, throughout


def _sides(statement: Expr, op: str) -> tuple[Expr, ...]:
    require(statement.op == op, f"it takes a statement that sigma-algebras are {op}")
    return statement.args


def _sources(term: Expr, x: Expr, known: Expr) -> Iterator[Expr]:
    """That each thing through which a term depends on the outcome x is known."""
    if x.name not in term.variables or (
        known.op == "generated" and any(value_at(each, x) == term for each in known.args)
    ):
        return
    if term.op in ("apply", "conditional") and term.args[1] == x and x.name not in term.args[0].variables:
        yield call("coarser", term.args[0] if term.op != "apply" else call("generated", term.args[0]), known)
    elif term.op in BINDERS:
        y = parameter_of(term.args[1], term.variables | known.variables)
        yield from _sources(term.args[0], x, known)
        for each in _sources(value_at(term.args[1], y), x, known):
            require(y.name not in each.variables or x.name not in region(term).variables, "the set is random")
            yield throughout(term, y, each) if y.name in each.variables else each
    else:
        require(term != x and term.op not in ("lambda", "generated"), "it depends on the outcome itself")
        for arg in term.args:
            yield from _sources(arg, x, known)


def measurable(statement: Expr) -> list[Expr]:
    """A function of known random variables is known. So is all that a family generates, if each member is."""
    part, known = _sides(statement, "coarser")
    if part == known:
        return [statement]
    if part.op == "join":
        k, member = opened(part, "join", known)
        return [throughout(part, k, call("coarser", member, known)), statement]
    require(part.op == "generated", "it takes the sigma-algebra of random variables, or of a family")
    x = parameter_of(part.args[0], statement.variables)
    sources = [*dict.fromkeys(each for f in part.args for each in _sources(value_at(f, x), x, known))]
    return [has_value(whole := joined("and", sources, TRUE)), whole, statement]


def family(statement: Expr, point: Expr) -> list[Expr]:
    """A family knows what one of its members knows."""
    part, known = _sides(statement, "coarser")
    opened(known, "join")
    return [contains(known.args[0], point), call("coarser", part, value_at(known.args[1], point)), statement]


def intermediate(statement: Expr, middle: Expr) -> list[Expr]:
    """A part of a part is a part."""
    part, known = _sides(statement, "coarser")
    return [call("coarser", part, middle), call("coarser", middle, known), statement]


def filtration(statement: Expr) -> list[Expr]:
    """If each term of a sequence of sigma-algebras is part of the next, it is part of all later ones."""
    early, late = _sides(statement, "coarser")
    require(early.op == late.op == "apply" and early.args[0] == late.args[0], "it takes one sequence")
    terms, k = early.args[0], fresh("k", statement.variables)
    require(terms.op == "var" and terms.sort.name == "sequence", "it takes one sequence")
    step = call("coarser", value_at(terms, k), value_at(terms, k + 1))
    grows = over("forall", k, call("range", -INFINITY, INFINITY), step)
    return [grows, call("le", early.args[1], late.args[1]), statement]


def independent_parts(statement: Expr, first: Expr, second: Expr) -> list[Expr]:
    """Parts of independent sigma-algebras are independent."""
    pairs = zip(_sides(statement, "independent"), (first, second), strict=True)
    return [call("independent", first, second), *(call("coarser", *pair) for pair in pairs), statement]


def independence_is_symmetric(statement: Expr) -> list[Expr]:
    return [call("independent", *_sides(statement, "independent")[::-1]), statement]


def mutual_independence(statement: Expr, term: Expr) -> list[Expr]:
    """One term of an independent sequence is independent of all the others together."""
    own, other = _sides(statement, "independent")
    require(term.op == "apply" and term.args[0].op == "var", "it takes a term of a sequence")
    (terms, i), k = term.args, fresh("k", term.variables)
    whole = contains(call("range", -INFINITY, INFINITY), k)
    others = bind(k, call("and", *whole.args, call("ne", k, i)))
    rest = over("join", k, others, call("generated", value_at(terms, k)))
    premises = [call("coarser", own, call("generated", term)), call("coarser", other, rest)]
    return [call("mutually_independent", terms), *premises, statement]
