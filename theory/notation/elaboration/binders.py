"""Sums, products, integrals, extrema and quantifiers: the set that each ranges over, and its body."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ...terms.binders import OMEGA, bind, contains, fresh, is_infinite, over
from ...terms.domains import Domain
from ...terms.functions import is_whole
from ...terms.kinds import Kind
from ...terms.logic import INEQUALITIES
from ...terms.sorts import DIMENSION, NUMBER, OUTCOME, SIGMA_ALGEBRA, TRUTH, measure_on, vector
from ...terms.tree import INFINITY, Expr, call, num, var
from ..names import name_of
from ..series import NO_LIMITS
from ..syntax.nodes import Node, across, spanning
from .applications import arguments, enclosed, factors
from .bindings import Binding, list_of, occurs, read_binding
from .built_in import REFUSED
from .reader import Bound, Reader, rule
from .sets import bound_on, conjuncts, is_plainly_whole, membership, set_where

_OPERATIONS = {
    "sum": "sum",
    "prod": "product",
    "max": "maximum",
    "min": "minimum",
    "sup": "sup",
    "inf": "inf",
}
_OPERATIONS |= {"bigcup": "union", "bigcap": "intersection", "join": "join"}
_AS_TERMS = {"sum": "integral", "union": "exists", "intersection": "forall"}
_COUNTED = ("sum", "product", "join")
_BODIES = {
    "forall": TRUTH,
    "exists": TRUTH,
    "set": TRUTH,
    "union": TRUTH,
    "intersection": TRUTH,
    "join": SIGMA_ALGEBRA,
}
Limits = tuple[Expr, Expr]


def bound_variable(reader: Reader, name: str, place: Node) -> Bound:
    """A bound name takes the sort with which it is declared, or else the one that its use calls for."""
    scope, declared = reader.scope, reader.scope.range_of(name)
    sort = scope.sort(name) if declared else NUMBER
    if declared and sort.name != "sequence" and sort.parts[:1] != (OUTCOME,):
        return Bound(var(name, sort), whole=isinstance(declared, Domain) and declared.integer)
    key = place.line.characters, place.start, name
    is_bold = not {"bf", "vec"}.isdisjoint(name.split("_")[1:])
    return Bound(var(name, scope.guesses.sorts.get(key, vector(scope.dimension) if is_bold else NUMBER)), key)


def ranging(reader: Reader, op: str, binding: Binding, body: Node, upper: Node | None = None) -> Expr:
    """An operation over all the names of a binding, the first outermost."""
    limits = {name: (reader.end(start), reader.end(upper)) for name, start in binding.starts.items() if upper}
    shadowing = [name for name in binding.names if name in reader.bound or reader.scope.range_of(name)]
    bounds = []
    for name, place in binding.names.items():
        bound = Bound(var(name), whole=True) if name in limits else bound_variable(reader, name, place)
        bound.numeric = (
            name in limits
            and op in ("sum", "product")
            and all(_is_numeric(reader, end) for end in limits[name])
        )
        if not bound.numeric:
            if reader.scope.closed_form:
                raise place.error(NO_LIMITS)
            for end in limits.get(name, ()):
                for each in end.variables & reader.bound.keys():
                    reader.bound[each].whole = reader.bound[each].whole or end.op in ("var", "add", "sub")
        bound.member = name in binding.members
        bounds.append(bound)
    reader.has_series = reader.has_series or op in ("sum", "product")
    with reader.binding(bounds):
        facts = [fact for condition in binding.conditions for fact in conjuncts(reader.formula(condition))]
        for name in shadowing:
            _check_ends(var(name), binding.names[name], facts)
        if upper and not limits:
            facts.append(call("le", bounds[-1].variable, reader.number(upper)))
        term = reader.term(body)
        term = term if op == "sum" and term.sort.shape else reader.expect(body, term, _BODIES.get(op, NUMBER))
        for bound in bounds:
            _settle_wholeness(reader, op, bound, binding.names[bound.variable.name], facts)
        for count, bound in reversed(list(enumerate(bounds))):
            x = bound.variable
            own = [fact for fact in facts if x.name in fact.variables or not count]
            facts = [fact for fact in facts if fact not in own] + implied_bounds(x, own, bounds[:count])
            where = _where(reader, op, bound, binding.names[x.name], own, limits.get(x.name), bounds)
            if op == "set":
                return bind(x, Expr("and", *conjuncts(contains(where, x)), *conjuncts(term)))
            term = over(_AS_TERMS.get(op, op), x, call("counting", where) if op == "sum" else where, term)
    return term


def _check_ends(x: Expr, place: Node, facts: Sequence[Expr]) -> None:
    """In ``n in [1, 2*n]`` the end is hardly meant to be the variable that is being bound."""
    for fact in facts:
        if fact.op in INEQUALITIES and x in fact.args and all(x.name in side.variables for side in fact.args):
            raise place.error(f"{x.name} is bound here, and is also in its own limit; give it another name")


def _is_numeric(reader: Reader, end: Expr) -> bool:
    return not is_infinite(end) and all(
        name in reader.bound and reader.bound[name].numeric for name in end.variables
    )


def implied_bounds(x: Expr, facts: Sequence[Expr], outer: Sequence[Bound]) -> list[Expr]:
    """From ``i < j <= n`` and the like, what bounds the outer variable i."""
    ends = [found for fact in facts if (found := bound_on(x, fact))]
    variables = [each.variable for each in outer]
    return [
        call("lt" if "t" in low[0] + high[0] else "le", low[1], high[1])
        for low in ends
        for high in ends
        if low[0][0] == "g" and high[0][0] == "l" and (low[1] in variables or high[1] in variables)
    ]


def _settle_wholeness(reader: Reader, op: str, bound: Bound, place: Node, facts: list[Expr]) -> None:
    """Whether a bound number is an integer: by declaration, by use as an index, or by its name."""
    x = bound.variable
    own = [fact for fact in facts if x.name in fact.variables]
    if x.sort != NUMBER:
        return
    for fact in own:
        if fact.op == "apply" and fact.args[1] == x and fact.args[0].name in reader.scope.kinds:
            kinds, name = reader.scope.kinds, fact.args[0].name
            if bound.whole:  # so the set is one of indices
                kinds[name] = replace(
                    kinds[name], values=replace(kinds[name].values or Domain(), integer=True)
                )
            bound.whole = False
    ends = [found for fact in own if (found := bound_on(x, fact))]
    is_listed = any(fact.op in ("apply", "or", "eq") and fact != is_whole(x) for fact in own)
    if bound.whole or is_whole(x) in own or is_listed:
        bound.whole = bound.whole or is_whole(x) in own
    elif op in _COUNTED:
        bound.whole = True
    elif bound.key and ends and not bound.member and all(is_plainly_whole(reader, end) for _, end in ends):
        bound.whole = x.name in ("i", "j", "k", "n") and all(
            way[1] == "e" or end.variables for way, end in ends
        )
        if not bound.whole and (
            x.name in ("i", "j", "k", "m", "n")
            or (x.name in ("s", "t") and any(end.variables for _, end in ends))
        ):
            raise place.error(
                f"{x.name} may be an integer or a real number",
                f"{x.name} in integers [a, b]",
                f"{x.name} in [a, b]",
            )


def _where(
    reader: Reader,
    op: str,
    bound: Bound,
    place: Node,
    facts: list[Expr],
    limits: Limits | None,
    siblings: Sequence[Bound],
) -> Expr:
    """The set of one variable. An end that is not written comes from its declaration, or from the text."""
    x, scope = bound.variable, reader.scope
    if limits:
        where = call("range", *limits)
        if bound.dimension == DIMENSION and limits[1].op == "var" and limits[1].name not in reader.bound:
            raise place.error(
                f'the vectors need not have {limits[1]} coordinates; declare "vector in R^{limits[1]}"'
            )
        return set_where(reader, x, [*conjuncts(contains(where, x)), *facts]) if facts else where
    declared = None if bound.key else scope.range_of(x.name)
    ends = [found for fact in facts if (found := bound_on(x, fact))]
    ways = {way[0] for way, _ in ends}
    is_member = bound.member
    if isinstance(declared, Kind) and not is_member:
        facts = [
            *(fact for fact in replace(declared, sort=x.sort).conditions(x.name) if x.name in fact.variables),
            *facts,
        ]
    if x.sort != NUMBER:
        return set_where(reader, x, facts)
    default = Domain()
    if bound.dimension and not any(fact.op == "apply" for fact in facts):
        default = Domain(num(1), Expr("dimension", name=bound.dimension))
    elif isinstance(declared, Domain) and not is_member and "g" not in ways:
        default = declared
    elif bound.whole and not is_member and len(ways) < 2 and op not in ("forall", "exists", "set"):
        default = _usual_range(reader, place, ends, siblings)
    unwritten = replace(
        default, lo=None if "g" in ways else default.lo, hi=None if "l" in ways else default.hi
    )
    return set_where(reader, x, [*[is_whole(x)] * bound.whole, *unwritten.conditions(x), *facts])


def _usual_range(
    reader: Reader, place: Node, ends: Sequence[tuple[str, Expr]], siblings: Sequence[Bound]
) -> Domain:
    r"""The range of ``\sum_{i<j}`` or ``\sum_i`` is that of the text's other indices, if they all agree."""
    lower = [end for way, end in ends if way[0] == "g"]
    if lower and lower[0].variables.isdisjoint(reader.bound):
        return Domain()  # a series
    if lower and lower[0] not in [each.variable for each in siblings]:
        raise place.error("this index may run to infinity or to the end of another; write its upper limit")
    los, his = set(), set()
    for node in (reader.root or place).walk():
        start = node.parts[0].script("_") if node.kind == "operator" else None
        sides = start.unbraced.parts if start and start.unbraced.kind == "chain" else []
        upper = node.parts[0].script("^") if len(sides) == 3 and sides[1].text == "eq" else None
        if upper or (len(sides) == 5 and sides[1].text == sides[3].text == "le"):
            written = (sides[2], upper) if upper else (sides[0], sides[4])
            for found, end in zip((los, his), written, strict=True):
                if all(each.kind != "word" or each.text in reader.scope for each in end.walk()):
                    found.add(reader.end(end))
    ways = {way[0] for way, _ in ends}
    if ("g" not in ways and len(los) != 1) or ("l" not in ways and len(his) != 1):
        raise place.error("the range of this index is not clear; write both of its limits", r"1 \le i \le n")
    lo, hi = (next((end for end in found if not is_infinite(end)), None) for found in (los, his))
    return Domain(lo, hi)


@rule("operator")
def _operator(reader: Reader, node: Node) -> Expr:
    head, body = node.parts[:2]
    op, lower, upper = _OPERATIONS.get(node.text), head.script("_"), head.script("^")
    if node.text == "int":
        reader.beyond_closed_form(node, "an integral")
        raise head.error(r"an integral ends with its differential, as in \int_0^1 f(t)\,dt")
    if op is None:
        raise node.error(REFUSED.get(node.text, "this operator is not read"))
    if op not in ("sum", "product"):
        reader.beyond_closed_form(node, "an extremum over a set")
    if lower is None or len(head.marks) > 1 + bool(upper):
        raise head.error(
            NO_LIMITS if reader.scope.closed_form else r"this needs an index, as in \sum_{i=1}^{n}"
        )
    binding = read_binding(reader, lower, body, limits=bool(upper))
    if op != "sum" or len(node.parts) > 2:  # the third part is a / before it
        body = _checked_body(reader, node, binding)
    if isinstance(body, tuple):
        return reader.term(
            spanning("factors", (node.turned("operator", node.text, (head, body[0])), *body[1:]))
        )
    return ranging(reader, op, binding, body, upper)


def _checked_body(reader: Reader, node: Node, binding: Binding) -> Node | tuple[Node, ...]:
    r"""A factor without the index may or may not be under a product, or under an extremum after a dot.

    In ``\max_i a_i \sum_j b_j`` it is not, and the result is then the body and what follows it.
    """
    body, strict = node.parts[1], node.text in ("sum", "prod")
    if strict:
        with reader.binding(
            [
                Bound(var(name), numeric=True)
                if name in binding.starts
                else bound_variable(reader, name, place)
                for name, place in binding.names.items()
            ]
        ):
            parts = factors(reader, body) if body.kind != "operator" else [body]
    else:
        parts = body.parts if body.kind == "product" else [body]
    for i, part in enumerate(parts[1:], 1):
        is_free = part.kind != "times" and not any(
            occurs(name, part, reader.scope.declared - binding.names.keys() if not strict else ())
            for name in binding.names
        )
        before = parts[: i - (parts[i - 1].kind == "times")]
        if not strict and is_free and part.kind == "operator" and parts[i - 1].text != "/":
            return spanning("product", before) if len(before) > 1 else before[0], *parts[len(before) :]
        if (is_free and (strict or (parts[i - 1].kind == "times" and parts[i - 1].text == "·"))) or (
            strict and part.kind == "operator"
        ):
            raise part.error("it is not clear whether this factor is under the operator; add brackets")
    return body


def with_whole_bodies(reader: Reader, parts: Sequence[Node]) -> Sequence[Node]:
    r"""The terms of a sum and their signs, where ``\sup_x f(x) - g(x)`` is one term if x is not declared."""
    for i in range(0, len(parts) - 2, 2):
        path = [parts[i]]
        while path[-1].kind in ("signed", "product", "operator"):
            path.append(path[-1].parts[-1])
        later = parts[i + 2 :: 2]
        for depth, node in enumerate(path):
            script = (
                node.parts[0].script("_") if node.kind == "operator" and node.text in _OPERATIONS else None
            )
            if script is None:
                continue
            upper = node.parts[0].script("^")
            if upper and all(each.kind not in ("word", "name", "constant") for each in upper.walk()):
                break  # it is written out
            names = read_binding(reader, script, node.parts[1], limits=bool(upper)).names
            inside = [[name for name in names if occurs(name, term, reader.scope)] for term in later]
            count = max((k + 1 for k, found in enumerate(inside) if found), default=0)
            is_regret = (
                node.text == "sum"
                and parts[i + 1].text == "-"
                and _head(node.parts[1]) == _head(later[0]) != ""
            )
            shadows = any(
                (name in reader.scope and reader.scope.sort(name).name != "sequence") or name in reader.bound
                for found in inside
                for name in found
            )
            trails = (
                node.text == "sum"
                and 0 < count < len(later)
                and not any(each.kind == "operator" for each in later[count].walk())
            )
            if shadows or trails or (is_regret and not count) or (count and node.text == "prod"):
                raise across(node, later[max(count - 1, 0)]).error(
                    "it is not clear where the body of this operator ends; add brackets"
                )
            if count:
                inner = [each for each in path[depth:] if each.kind == "operator"]
                whole = spanning("sum", (node.parts[1], *parts[i + 1 : i + 1 + 2 * count]))
                whole = whole.turned("group", "()", [whole]) if len(inner) else whole
                for outer in reversed(path[: depth + 1]):
                    whole = across(outer, whole).turned(outer.kind, outer.text, (*outer.parts[:-1], whole))
                return [*parts[:i], *with_whole_bodies(reader, [whole, *parts[i + 1 + 2 * count :]])]
    return parts


def _head(node: Node) -> str:
    """The function of which a term is a value, by its look."""
    is_value = node.kind == "product" and len(node.parts) == 2 and node.parts[1].text == "()"
    return node.parts[0].spelling if is_value and node.parts[0].base.kind in ("word", "name") else ""


@rule("call sum", "call prod", "call sup", "call inf", "call join", "call int")
def _call(reader: Reader, node: Node) -> Expr:
    r"""``sum(k^2, k, 1, n)``, ``sup(f(x), x in [0, 1])`` and ``\sup\{f(x) : x \in S\}``."""
    held = enclosed(node.parts[1]) or node.parts[1]
    body, *rest = (
        (held.parts[0], held.parts[2])
        if held.kind == "given" and held.parts[0].kind != "list"
        else arguments(node)
    )
    if held.kind == "given" and held.parts[0].kind == "list":
        body, *rest = held.parts[0].items
        rest = [spanning("given", (spanning("list", held.parts[0].parts[2:]), *held.parts[1:]))]
    if node.text not in ("sum", "prod"):
        reader.beyond_closed_form(node, "an integral" if node.text == "int" else "an extremum over a set")
    if len(rest) == 1 and rest[0].text in ("()", "[]") and rest[0].parts[0].kind == "list":
        rest = list(rest[0].parts[0].items)
    has_limits = len(rest) == 3 and (name := name_of(rest[0])) and all(each.kind != "chain" for each in rest)
    if node.parts[0].marks or not rest or (reader.scope.closed_form and not has_limits):
        raise node.error(
            f"{node.text} names its variable and where that ranges",
            "sum(k^2, k, 1, 5)",
            "sup(f(x), x in [0, 1])",
        )
    if node.text == "int":
        if has_limits:
            return integral(reader, body, rest[0], call("lebesgue", reader.end(rest[1]), reader.end(rest[2])))
        return drawn(reader, rest[0] if len(rest) == 1 else node, lambda: reader.value(body))
    if has_limits:
        name = name_of(rest[0]) or ""
        return ranging(
            reader, _OPERATIONS[node.text], Binding({name: rest[0]}, [], {name: rest[1]}), body, rest[2]
        )
    written = list_of(rest)
    return ranging(reader, _OPERATIONS[node.text], read_binding(reader, written, body), body)


@rule("quantified")
def _quantified(reader: Reader, node: Node) -> Expr:
    if reader.scope.closed_form:
        raise node.error("a quantifier is not part of a closed form; declare each variable with its domain")
    written, body = node.parts
    return ranging(reader, node.text, read_binding(reader, written, body), body)


def trailing_condition(reader: Reader, node: Node) -> Expr | None:
    r"""``a_i \le 1, \quad i = 1, \dots, n`` is for all i, if i is an index and is not declared."""
    body, sign, first = node.parts[:3]
    clause = enclosed(first) or first
    if (
        reader.scope.closed_form
        or body.kind not in ("chain", "logic")
        or clause.items[0].kind not in ("chain", "word", "name")
    ):
        return None
    new = {
        name
        for each in clause.walk()
        if (name := name_of(each)) and name not in reader.bound and not reader.scope.matches(name)
    }
    if sign.text != "if":
        subscripts = [mark for mark in body.walk() if mark.kind in ("_", "^")]
        new = {
            name
            for name in new
            if any(
                occurs(name, mark, reader.scope)
                for mark in subscripts
                if mark.kind == "_" or "(" in mark.spelling
            )
        }
    if not any(occurs(name, body, reader.scope) for name in new):
        return None
    binding = read_binding(reader, spanning("list", node.parts[2:]), body)
    return ranging(reader, "forall", binding, body) if binding.names.keys().isdisjoint(reader.scope) else None


@rule("set builder")
def _set_builder(reader: Reader, node: Node) -> Expr:
    written, _, condition = node.parts[0].parts[:3]
    binding = read_binding(reader, written, condition)
    if len(binding.names) != 1 or len(node.parts[0].parts) != 3:
        raise node.error("a set is written with one variable", r"\{x \in S : f(x) \le 0\}")
    signs = [each.turned("and", "and") if i % 2 else each for i, each in enumerate(condition.parts)]
    return ranging(
        reader,
        "set",
        binding,
        condition.turned("logic", "", signs) if condition.kind == "list" else condition,
    )


@rule("maps")
def _maps(reader: Reader, node: Node) -> Expr:
    """``x -> f(x, y)``, or ``x in vectors -> ...``."""
    reader.beyond_closed_form(node, "a function")
    binding = read_binding(reader, node.parts[0], node.parts[2])
    bounds = [bound_variable(reader, name, place) for name, place in binding.names.items()]
    with reader.binding(bounds):
        if (
            len(node.parts) > 3
            or len(bounds) > 1
            or any(conjuncts(reader.formula(each)) for each in binding.conditions)
        ):
            raise node.error("a function is written with one variable, and no condition", "x -> x^2")
        return bind(bounds[0].variable, reader.term(node.parts[2]))


def integral(reader: Reader, body: Node | Callable[[], Expr], variable: Node, measure: Expr) -> Expr:
    """The integral of a body, in which a name is bound, against a measure."""
    name = name_of(variable)
    if name is None:
        raise variable.error("a variable is needed here")
    name = next(iter(reader.scope.matches(name)), name)
    bound = Bound(
        var(name, measure.sort.parts[0]),
        (variable.line.characters, variable.start, name) if measure.op == "var" else None,
    )
    guess = reader.scope.guesses.sorts.get(bound.key, bound.variable.sort)
    if guess != bound.variable.sort and bound.variable.sort == NUMBER:
        reader.revise(measure, measure_on(guess))
    with reader.binding([bound]):
        return over(
            "integral", bound.variable, measure, reader.value(body) if isinstance(body, Node) else body()
        )


def _measure(reader: Reader, node: Node) -> Expr:
    measure = reader.term(node)
    return measure if measure.sort.name == "measure" else reader.expect(node, measure, measure_on(NUMBER))


def drawn(reader: Reader, written: Node, body: Callable[[], Expr]) -> Expr:
    r"""The integral over ``x \sim \mu``, or over several such."""
    first, *others = written.unbraced.items
    if first.kind != "chain" or [sign.text for sign in first.parts[1::2]] != ["sim"]:
        if others and name_of(first) and others[-1].kind == "chain":  # x, y ~ mu
            first = first.turned("chain", "", (first, *others[-1].parts[1:]))
        else:
            raise written.error("a variable and its measure are needed here", r"x \sim \mu")
    rest = spanning("list", written.unbraced.parts[2:]) if others else None
    inner = (lambda: drawn(reader, rest, body)) if rest else body
    return integral(reader, inner, first.parts[0], _measure(reader, first.parts[2]))


@rule("integral")
def _integral(reader: Reader, node: Node) -> Expr:
    reader.beyond_closed_form(node, "an integral")
    head, body, differential = node.parts
    lower, upper, named = head.script("_"), head.script("^"), differential.parts[0]
    sort = reader.scope.sort(next(iter(reader.scope.matches(name_of(named.base) or "")), ""))
    is_measure = (
        len(differential.parts) > 1
        or sort.name == "measure"
        or [each.name for each in sort.parts[1:]] == ["measure"]
    )
    if not is_measure and (lower or name_of(named) not in ("mu", "nu")):
        return integral(reader, body, named, call("lebesgue", *_ends(reader, head, lower, upper)))
    if upper:
        raise head.error("it is not clear whether the ends count for this measure", r"\int_{[a, b]}")
    measure = _measure(reader, named)

    def restricted(x: Expr) -> Expr:
        term = reader.value(body)
        if not lower:
            return term
        return call(
            "piecewise", membership(reader, lower, x, lower), *reader.alike((body, body), [term, num(0)])
        )

    if len(differential.parts) > 1:
        name = name_of(differential.parts[1]) or ""
        return integral(
            reader,
            lambda: restricted(reader.bound[next(iter(reader.scope.matches(name)), name)].variable),
            differential.parts[1],
            measure,
        )
    x = fresh(
        "x",
        reader.scope.declared | reader.bound.keys() | {OMEGA.name} | {each.text for each in body.walk()},
        measure.sort.parts[0],
    )
    outer, reader.argument = reader.argument, x
    try:
        term = restricted(x)
    finally:
        reader.argument = outer
    if x.name not in term.variables and any(each.op == "apply" for each in term.nodes()):
        raise differential.error("the variable of this integral is not named", r"d\mu(x)")
    return over("integral", x, measure, term)


def _ends(reader: Reader, head: Node, lower: Node | None, upper: Node | None) -> Limits:
    if lower and upper:
        return reader.end(lower), reader.end(upper)
    where = lower.unbraced if lower else head
    if where.kind == "group" and where.text[0] in "[(" and len(ends := where.parts[0].items) == 2:
        return reader.end(ends[0]), reader.end(ends[1])
    if name_of(where) == "R_bb":
        return -INFINITY, INFINITY
    raise head.error("an integral needs its limits", r"\int_a^b", r"\int_{-\infty}^{\infty}")
