"""Membership of intervals, ranges, lists and named sets, and the set that some conditions describe."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ...terms.binders import as_set, bind, contains, everything, fresh, over
from ...terms.domains import Domain
from ...terms.functions import is_whole
from ...terms.rationals import rational_value
from ...terms.sorts import NUMBER, TRUTH, Sort, matrix, set_of, vector
from ...terms.tree import INFINITY, TRUE, Expr, call, joined, num
from .. import functions
from ..names import name_of, spelled, spelling_of
from ..syntax.nodes import Node, product_of
from .applications import enclosed
from .indices import applied
from .reader import RULES, Reader, rule

_REALS, _INTEGERS = ("R_bb", "R_bf", "R", "reals"), ("Z_bb", "Z_bf", "Z", "integers")
_EXAMPLES = "[a, b]", "{a, b}"
_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}


@rule("relation in", "relation notin")
def _in(reader: Reader, node: Node) -> Expr:
    element, sign, where = node.parts
    formula = membership(reader, element, reader.term(element), where)
    return formula if sign.text == "in" else Expr("not", formula)


def membership(reader: Reader, element: Node, x: Expr, node: Node) -> Expr:
    """The formula that says that x, which is the term of ``element``, is in the set that a node writes."""
    node = (
        node.unbraced
        if node.unbraced.kind not in ("list", "given") and not _has_dots(node.unbraced)
        else node
    )
    if node.kind == "group" and node.text in ("()", "[]", "[)", "(]", "\\{\\}", "{}"):
        return _in_brackets(reader, element, x, node)
    if reader.scope.closed_form:
        raise node.error("an interval or a list of values is needed here", *_EXAMPLES)
    if _has_dots(node):
        return contains(listed_range(reader, [node]), reader.expect(element, x, NUMBER))
    if node.kind == "sets":
        return _combined(node, [membership(reader, element, x, part) for part in node.parts[::2]])
    if (named := _in_named(reader, element, x, node)) is not None:
        return named
    if node.base.kind == "group" and len(node.marks) == 1 and (power := node.script("^")):  # [0, 1]^d
        x = reader.expect(element, x, _space(reader, power))
        i = fresh("i", x.variables | reader.scope.declared | reader.bound.keys())
        coordinate = call("inner", x, Expr("basis", i, sort=x.sort))
        each = membership(reader, element, coordinate, node.base)
        return over("forall", i, call("range", 1, Expr("dimension", name=x.sort.shape[0])), each)
    where = reader.term(node)
    if not where.sort.is_function or where.sort.parts[1] != TRUTH:
        where = reader.expect(node, where, set_of(x.sort))
    return applied(reader, where, element, x)


def _has_dots(node: Node) -> bool:
    return node.kind in ("product", "sum", "signed", "list") and any(
        p.kind == "dots" or (p.kind != "group" and _has_dots(p)) for p in node.parts
    )


def _in_brackets(reader: Reader, element: Node, x: Expr, node: Node) -> Expr:
    content, curly = node.parts[0], node.text.endswith("}")
    items = content.items
    if _has_dots(content) and not reader.scope.closed_form:
        return contains(listed_range(reader, items), reader.expect(element, x, NUMBER))
    if len(items) == 1 and not reader.scope.closed_form:
        if node.text == "[]":
            return contains(call("range", 1, reader.number(content)), reader.expect(element, x, NUMBER))
        if node.text == "()":
            return membership(reader, element, x, content)
        if content.kind == "given":
            return contains(
                where := RULES["set builder"](reader, node), reader.expect(element, x, where.sort.parts[0])
            )
    elif len(items) == 1 or (len(items) != 2 and not curly):
        raise node.error("an interval or a list of values is needed here", *_EXAMPLES)
    if curly:
        return joined(
            "or", [Expr("eq", *reader.alike((element, item), [x, reader.value(item)])) for item in items]
        )
    x, (lo, hi) = reader.expect(element, x, NUMBER), map(reader.end, items)
    if lo == INFINITY or hi == -INFINITY:
        raise node.error("infinity is not a real number; it can only be the end of an interval")
    ends = [] if lo == -INFINITY else [Expr("lt" if node.text[0] == "(" else "le", lo, x)]
    ends += [] if hi == INFINITY else [Expr("lt" if node.text[1] == ")" else "le", x, hi)]
    return joined("and", ends or [Expr("eq", x, x)])


def listed_range(reader: Reader, items: Sequence[Node]) -> Expr:
    """``1, ..., n`` or ``0, 1, 2, ...`` or ``1..n``."""
    place = items[0]
    if len(items) == 1:
        items = _at_dots(place)
    dots = [i for i, item in enumerate(items) if item.kind == "dots"]
    if len(dots) == 1 and dots[0]:
        head, tail = (
            [reader.end(item) for item in side] for side in (items[: dots[0]], items[dots[0] + 1 :])
        )
        steps = [(a, b) for run in (head, tail) for a, b in pairwise(run)]
        consecutive = all(b == a + 1 or a == b - 1 or rational_value(b - a) == 1 for a, b in steps)
        if tail and _may_count_down(head, tail):
            raise place.error("this run may count down; write it from its least integer", "{1, ..., n}")
        if consecutive and (
            is_plainly_whole(reader, head[0]) and ("_" not in items[0].spelling or head[0].op == "num")
        ):
            return call("range", head[0], tail[-1] if tail else INFINITY)
    raise place.error("dots are read only in a run of consecutive integers", "{1, ..., n}")


def _may_count_down(head: Sequence[Expr], tail: Sequence[Expr]) -> bool:
    """As ``T, ..., 1`` does, where ``-n, ..., 0`` does not. To read it upwards would leave it empty."""
    if len(head) + len(tail) > 2 or (last := rational_value(tail[0])) is None:
        return False
    first = rational_value(head[0])
    return head[0].op != "neg" and last <= 2 if first is None else first > last


def _at_dots(node: Node) -> list[Node]:
    """``1..n - 1``, which parses as a sum, as two ends with dots between them."""
    first = node.parts[0] if node.kind == "sum" else node
    places = (
        [i for i, part in enumerate(first.parts) if part.kind == "dots"] if first.kind == "product" else []
    )
    if not places or not places[0]:
        return [node]
    before, dots, after = first.parts[: places[0]], first.parts[places[0]], first.parts[places[0] + 1 :]
    last = [product_of(after)] if after else []
    return [
        product_of(before),
        dots,
        *([node.turned("sum", "", [*last, *node.parts[1:]])] if last and first is not node else last),
    ]


def _space(reader: Reader, power: Node) -> Sort:
    """The sort of the members of R^d, or of R^{m x n}."""
    content, scope = enclosed(power) or power.unbraced, reader.scope
    names = [
        name_of(part) or f"dim{part.text}"
        for part in (content.parts[::2] if content.kind == "product" else [content])
    ]
    shape = [name if name in scope.dimensions else scope.dimension for name in names]
    if len(shape) > 2 or any(
        name != label and (name in scope or name[3:].isdigit())
        for name, label in zip(names, shape, strict=True)
    ):
        raise power.error("this is not the dimension of a declared vector; declare one as vector in R^d")
    return vector(*shape) if len(shape) == 1 else matrix(*shape)


def _in_named(reader: Reader, element: Node, x: Expr, node: Node) -> Expr | None:
    r"""The reals, the integers, ``\mathbb{Z}_{\ge 1}``, ``integers [1, n]`` and ``\mathbb{R}^d``."""
    head, *interval = node.parts if node.kind == "product" and len(node.parts) == 2 else [node]
    found = spelling_of(head)
    name = found and spelled(found.letter.text, [mark for mark in found.marks if mark.kind == "decoration"])
    if not found or name not in (*_REALS, *_INTEGERS, "N_bb", "vectors") or reader.scope.matches(name):
        return None
    power, bound = head.script("^"), head.script("_")
    if name == "vectors" or (power and name in _REALS and len(head.marks) == 1 and not interval):
        reader.expect(element, x, _space(reader, power) if power else vector(reader.scope.dimension))
        return TRUE
    x = reader.expect(element, x, NUMBER)
    facts = [is_whole(x)] if name not in _REALS else []
    sign = bound.unbraced.parts[1:] if bound and bound.unbraced.kind == "chain" else ()
    if len(sign) == 2 and sign[0].text in _MIRRORED and len(head.marks) == 1 and name != "N_bb":
        facts.append(Expr(sign[0].text, x, reader.number(sign[1])))
    elif name == "N_bb" and (
        spelling := "".join(
            mark.spelling
            for mark in found.marks + found.rest
            if mark.kind != "decoration" or mark.text == "star"
        ).strip("_^{}")
    ) in ("0", "+", "*"):
        facts.append(call("ge", x, int(spelling != "0")))
    elif head.marks or name == "N_bb":
        raise node.error(
            f"authors differ on whether {node.spelling} contains 0", "integers [1, oo)", "[0, oo)"
        )
    return joined(
        "and", facts + [membership(reader, element, x, each) for each in interval], Expr("eq", x, x)
    )


def _combined(node: Node, formulas: Sequence[Expr]) -> Expr:
    signs = {sign.text for sign in node.parts[1::2]}
    if len(signs) > 1:
        raise node.error("unions, intersections and differences need brackets among them")
    if signs == {"minus"}:
        return Expr("and", formulas[0], *(Expr("not", each) for each in formulas[1:]))
    return Expr(signs.pop(), *formulas)


@rule("sets")
def _of_events(reader: Reader, node: Node) -> Expr:
    reader.beyond_closed_form(node, "a union or an intersection")
    terms = [reader.term(part) for part in node.parts[::2]]
    if terms[0].sort.is_function:
        return _set(reader, node)
    return _combined(
        node, [reader.expect(part, term, TRUTH) for part, term in zip(node.parts[::2], terms, strict=True)]
    )


@rule("relation subset", "relation supset")
def _subset(reader: Reader, node: Node) -> Expr:
    small, sign, large = node.parts if node.parts[1].text == "subset" else node.parts[::-1]
    reader.beyond_closed_form(sign, "a set")
    if (part := reader.term(small)).sort == TRUTH:
        return functions.implication(part, reader.formula(large))
    part = part if part.sort.is_function else reader.expect(small, part, set_of(NUMBER))
    x = fresh("x", reader.scope.declared | reader.bound.keys(), part.sort.parts[0])
    return over("forall", x, part, membership(reader, small, x, large))


@rule("set")
def _set(reader: Reader, node: Node) -> Expr:
    """A set as a term."""
    reader.beyond_closed_form(node, "a set")
    if node.kind == "group" and node.parts[0].kind == "given":
        return RULES["set builder"](reader, node)
    first = (
        reader.term(node.parts[0])
        if node.kind == "sets"
        else reader.term(node)
        if name_of(node) in reader.scope
        else None
    )
    x = fresh(
        "x",
        reader.scope.declared | reader.bound.keys(),
        first.sort.parts[0] if first and first.sort.is_function else NUMBER,
    )
    return set_where(reader, x, conjuncts(membership(reader, node, x, node)))


def conjuncts(formula: Expr) -> list[Expr]:
    return [each for arg in formula.args for each in conjuncts(arg)] if formula.op == "and" else [formula]


def bound_on(x: Expr, fact: Expr) -> tuple[str, Expr] | None:
    """A comparison with x alone on one side, as x, a relation and a bound."""
    if fact.op in _MIRRORED:
        for op, (side, other) in ((fact.op, fact.args), (_MIRRORED[fact.op], fact.args[::-1])):
            if side == x and x.name not in other.variables:
                return op, other
    return None


def is_plainly_whole(reader: Reader, term: Expr) -> bool:
    if term.op == "var":
        bound, domain = reader.bound.get(term.name), reader.scope.range_of(term.name)
        return (
            bound.whole
            if bound
            else (isinstance(domain, Domain) and domain.integer) or term.name in reader.scope.missing
        )
    if term.op in ("add", "sub", "neg", "mul", "max", "min"):
        return all(is_plainly_whole(reader, arg) for arg in term.args)
    return term.op in ("floor", "ceil", "dimension") or (term.op == "num" and term.number.denominator == 1)


def set_where(reader: Reader, x: Expr, facts: Sequence[Expr]) -> Expr:
    """The set of the x that meet some conditions: a range, an interval or a named set if it is one."""
    domain, others = Domain(), []
    for fact in dict.fromkeys(facts):
        op, end = bound_on(x, fact) or ("", None)
        if x.sort == NUMBER and fact == is_whole(x):
            domain = replace(domain, integer=True)
        elif op[:1] == "g" and domain.lo is None:
            domain = replace(domain, lo=end, lo_open=op == "gt")
        elif op[:1] == "l" and domain.hi is None:
            domain = replace(domain, hi=end, hi_open=op == "lt")
        elif fact != Expr("eq", x, x) if x.sort == NUMBER else True:
            others.append(fact)
    is_named = domain == Domain() and len(others) == 1 and others[0].op == "apply" and others[0].args[1] == x
    if is_named and (x.name not in others[0].args[0].variables):
        return others[0].args[0]
    ends = [end for end in (domain.lo, domain.hi) if end]
    if domain.integer and not others and all(is_plainly_whole(reader, end) for end in ends):
        lo, hi = (
            end and (_shifted(end, step) if is_open else end)
            for end, is_open, step in ((domain.lo, domain.lo_open, 1), (domain.hi, domain.hi_open, -1))
        )
        return as_set(Domain(lo, hi, integer=True))
    facts = [is_whole(x)] if domain.integer else []
    facts += [*(domain.conditions(x) if ends else ()), *others]
    return bind(x, joined("and", facts)) if facts else everything(x.sort)


def _shifted(end: Expr, step: int) -> Expr:
    return num(end.number + step) if end.op == "num" else end + 1 if step > 0 else end - 1
