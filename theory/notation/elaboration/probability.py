"""Expectations, probabilities, variances, indicators, conditioning and independence.

A random variable stands for its value at ``OMEGA``, which the nearest expectation binds.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

from ...terms.binders import OMEGA, PROBABILITY, bind, fresh, indicator, over
from ...terms.definedness import requirements
from ...terms.sorts import NUMBER, OUTCOME, SIGMA_ALGEBRA, TRUTH, function, sequence
from ...terms.tree import Expr, call, joined, num, var
from ..names import spelling_of
from ..shapes import generated_by_run
from ..syntax.nodes import Node, scripted
from .applications import arguments, enclosed
from .binders import drawn, trailing_condition
from .indices import subscripted
from .linear import ones
from .reader import Reader, rule
from .sets import membership

Mean = Callable[[Expr], Expr]


def _conditioned(node: Node) -> tuple[Node, Node | None]:
    """What a call's bracket holds, before and after any bar."""
    held = enclosed(node.parts[1]) or node.parts[1].unbraced
    if held.kind != "given":
        return held, None
    if len(held.parts) != 3 or held.parts[1].text != "|":
        raise held.parts[-2].error("one bar, |, is read here, before what is given")
    return held.parts[0], held.parts[2]


def _mean(reader: Reader, node: Node, read: Callable[[Node, Mean], Expr]) -> Expr:
    """A term that is built from the mean which a call asks for: plain, conditional, or against a measure."""
    reader.beyond_closed_form(node, "an expectation or a probability")
    (body, given), head, scope = _conditioned(node), node.parts[0], reader.scope
    script = head.script("_")
    if len(head.marks) > bool(script):
        raise head.error("this takes no superscript; put a power after the bracket")
    if script and any(each.kind == "relation" and each.text == "sim" for each in script.walk()):
        if given or node.text not in ("expectation", "probability"):
            raise node.error("against a measure, only a plain expectation or probability is read")
        return drawn(reader, script, lambda: read(body, lambda term: term))
    known = _known(reader, given) if given else None
    if script:
        filtrations = [name for name in scope.kinds if scope.sort(name) == sequence(SIGMA_ALGEBRA)]
        index = None if given or len(filtrations) != 1 else reader.term(script)
        if index is None or index.sort != NUMBER or OMEGA.name in index.variables:
            raise head.error(
                "it is not clear what this subscript holds fixed", r"E[X \mid F_t]", r"E_{x \sim \mu}"
            )
        known = subscripted(reader, var(filtrations[0], sequence(SIGMA_ALGEBRA)), [script])

    def mean(term: Expr) -> Expr:
        if known is None or known.sort != TRUTH:
            return over(
                "integral", OMEGA, PROBABILITY if known is None else call("conditional", known, OMEGA), term
            )
        part = over("integral", OMEGA, PROBABILITY, on_event(reader, term, known))
        return part / over("integral", OMEGA, PROBABILITY, indicator(known))

    outer, reader.habits["under"] = reader.habits.get("under", ""), "E"
    try:
        term = read(body, mean)
    finally:
        reader.habits["under"] = outer
    if not scope.has_outcomes:
        for name in sorted(term.variables & scope.missing.keys()):
            scope.revise(name, function(OUTCOME, scope.sort(name)))
        raise node.error('nothing is declared to be random; declare a "random variable" or an "event"')
    return term


def on_event(reader: Reader, term: Expr, event: Expr) -> Expr:
    """A term on an event, and 0 elsewhere. As in E[1/X | X > 0], it need have no value there."""
    may_fail = any(OMEGA.name in needed.variables for _, _, needed in requirements(term)) or any(
        name in reader.scope.kinds and reader.scope.kinds[name].on for name in term.variables
    )
    if not may_fail:
        return term * indicator(event)
    return call("piecewise", event, term, Expr("zero", sort=term.sort) if term.sort.shape else 0)


@rule("call expectation")
def _expectation(reader: Reader, node: Node) -> Expr:
    return _mean(reader, node, lambda body, mean: mean(reader.value(body)))


@rule("call probability")
def _probability(reader: Reader, node: Node) -> Expr:
    return _mean(reader, node, lambda body, mean: mean(indicator(_event(reader, body))))


@rule("call variance", "call covariance")
def _variance(reader: Reader, node: Node) -> Expr:
    def read(body: Node, mean: Mean) -> Expr:
        if len(body.items) != 1 + (node.text == "covariance"):
            raise node.error("a variance has one argument, and a covariance two")
        first, *second = ((x := reader.number(item)) - mean(x) for item in body.items)
        return mean(first * second[0] if second else first**2)

    return _mean(reader, node, read)


def _event(reader: Reader, node: Node) -> Expr:
    """Within a probability or an indicator, a comma is "and"."""
    node = enclosed(node) or node.unbraced
    quantified = trailing_condition(reader, node) if node.kind == "list" else None
    return quantified or joined("and", [reader.formula(item) for item in node.items])


@rule("call indicator")
def _indicator(reader: Reader, node: Node) -> Expr:
    script, argument = node.parts[0].script("_"), node.parts[1] if node.parts[1:] else None
    if script and argument:
        return indicator(membership(reader, argument, reader.term(argument), script))
    if written := argument or script:
        return indicator(_event(reader, written))
    if not reader.scope.dimensions:
        raise node.error("an indicator needs its event", r"\mathbf{1}\{x > 0\}")
    return ones(reader)


def random_variable(reader: Reader, node: Node, term: Expr) -> Expr:
    """A random term as a function of the outcome."""
    if OMEGA.name not in term.variables:
        reader.revise(term, function(OUTCOME, term.sort))
        raise node.error("a random variable, an event or a sigma-algebra is needed here")
    is_plain = term.op == "apply" and term.args[1] == OMEGA and OMEGA.name not in term.args[0].variables
    return term.args[0] if is_plain else bind(OMEGA, term)


def _run(reader: Reader, items: Sequence[Node]) -> tuple[Expr, Expr, Expr] | None:
    r"""The sequence and the ends of ``X_1, \dots, X_t`` or ``X_{1:t}``."""
    script = items[0].script("_") if len(items) == 1 else None
    if script and script.unbraced.kind == "given" and len(ends := script.unbraced.parts[::2]) == 2:
        mark, base = items[0].marks[-1], scripted(items[0].base, items[0].marks[:-1])
        items = [scripted(base.base, [*base.marks, mark.turned("_", "", [end])]) for end in ends]
    elif len(items) < 3 or items[-2].kind != "dots":
        return None
    written = [item for item in items if item.kind != "dots" and spelling_of(item)]
    terms = [random_variable(reader, item, reader.term(item)) for item in written]
    heads = {term.args[0] if term.op == "apply" else None for term in terms}
    steps = [(a.args[-1], b.args[-1]) for a, b in pairwise(terms[:-1]) if a.args and b.args]
    consecutive = all(b == a + 1 or (a.op == "num" and b == num(a.number + 1)) for a, b in steps)
    if len(heads) != 1 or None in heads or len(terms) < max(len(items) - 1, 2) or not consecutive:
        raise items[0].error("dots are read only among consecutive terms of one sequence", r"X_1, \dots, X_t")
    return terms[0].args[0], terms[0].args[1], terms[-1].args[1]


def _items(node: Node) -> list[Node]:
    """The things that commas and "and" list."""
    node = enclosed(node) or node
    is_list = node.kind == "list" or (
        node.kind == "logic" and all(sign.kind == "and" for sign in node.parts[1::2])
    )
    return [each for part in node.parts[::2] for each in _items(part)] if is_list else [node]


def sigma_algebra(reader: Reader, items: Sequence[Node]) -> Expr:
    """The one that some random variables generate, or that is named."""
    items = [each for item in items for each in _items(item)]
    if run := _run(reader, items):
        return generated_by_run(*run)
    terms = [reader.term(item) for item in items]
    if [term.sort for term in terms] == [SIGMA_ALGEBRA]:
        return terms[0]
    return call(
        "generated", *(random_variable(reader, item, term) for item, term in zip(items, terms, strict=True))
    )


def _known(reader: Reader, node: Node) -> Expr:
    """What stands after the bar: an event, or a sigma-algebra."""
    items = _items(node)
    if not any(
        item.kind == "dots" or (":" in item.spelling[:20] and item.kind == "scripted") for item in items
    ):
        terms = [reader.term(item) for item in items]
        if all(term.sort == TRUTH for term in terms):
            return joined("and", terms)
        if any(term.sort == TRUTH for term in terms):
            raise node.error("what is given is events, or else random variables, and not both")
    return sigma_algebra(reader, items)


@rule("call sigma")
def _sigma(reader: Reader, node: Node) -> Expr:
    reader.beyond_closed_form(node, "a sigma-algebra")
    if not reader.scope.has_outcomes:
        raise node.error('sigma is not declared; if it is a function, declare "sigma": "function"')
    return sigma_algebra(reader, _items(node.parts[1]))


@rule("relation perp")
def _perpendicular(reader: Reader, node: Node) -> Expr:
    reader.beyond_closed_form(node, "independence")
    return call("independent", *(sigma_algebra(reader, [side]) for side in node.parts[::2]))


def _independent(reader: Reader, node: Node, items: Sequence[Node]) -> Expr:
    """Mutually: each is independent of those before it."""
    if len(items) > 1 and (run := _run(reader, items)):
        terms, lo, hi = run
        k = fresh("j", terms.variables | lo.variables)
        each = call(
            "independent", generated_by_run(terms, lo, k - 1), call("generated", call("apply", terms, k))
        )
        return over("forall", k, call("range", num(lo.number + 1) if lo.op == "num" else lo + 1, hi), each)
    if len(items) < 2 or (node.kind == "predicate" and any(item.kind == "chain" for item in items)):
        raise node.error("independence is of two or more random variables", "independent(X, Y)")
    pairs = [
        (sigma_algebra(reader, items[:k]), sigma_algebra(reader, [items[k]])) for k in range(1, len(items))
    ]
    return joined("and", [call("independent", *pair) for pair in pairs])


@rule("call independent")
def _independent_call(reader: Reader, node: Node) -> Expr:
    reader.beyond_closed_form(node, "independence")
    return _independent(reader, node, arguments(node))


@rule("predicate")
def _predicate(reader: Reader, node: Node) -> Expr:
    subject = node.parts[0]
    reader.beyond_closed_form(node, "a statement about random variables")
    if node.text == "independent":
        return _independent(reader, node, _items(subject))
    if node.text == "surely":
        if OMEGA.name not in (formula := reader.formula(subject)).variables:
            raise node.error("nothing here is random, so 'almost surely' has no meaning")
        return formula
    if subject.kind != "chain" or [sign.text for sign in subject.parts[1::2]] != ["is"]:
        raise node.error("measurability is written as in: X is F-measurable")
    return call("coarser", *(sigma_algebra(reader, [side]) for side in subject.parts[::2]))
