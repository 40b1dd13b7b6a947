"""Products and quotients: what each factor is, and how far a divisor reaches."""

from collections.abc import Sequence

from .....theory.notation.elaboration.applications import refusal
from .....theory.notation.syntax.nodes import Node, product_of, spanning
from ..names import flat_factors, written
from ..trees import text_of
from .calls import built_in
from .derivatives import gradient, leibniz
from .marks import marked_group, with_marks
from .means import indicator, mean
from .resolver import Factors, Resolver, rule
from .symbols import symbol


@rule("product", "word", "name", "function", "scripted", "accent", "prose", "fraction")
def _product(resolver: Resolver, node: Node) -> Node:
    factors, run = Factors(resolver, flat_factors(node), _factor), []
    while factors.rest:
        following = factors.rest[0]
        if following.base.kind in ("unknown", "dots"):
            return multiplied([*run, _after_unknown(factors)])
        if following.kind != "times":
            run.append(factors.take())
        elif not run or not factors.peek(1):
            raise following.error("a factor is missing here")
        elif factors.pop().text == "/":
            run = [spanning("fraction", (multiplied(run), _divisor(factors)), "div")]
        elif following.text == "∘":
            sides = multiplied(run), resolver.resolve(product_of(factors.rest))
            unknown = resolver.opaque(node, f"#1 {text_of(following)} #2", sides)
            return node.turned("like", "", [unknown, *sides[-1:] * (text_of(following) == "\\odot")])
        else:
            run.append(following)
    return multiplied(run)


def multiplied(run: Sequence[Node]) -> Node:
    return run[0] if len(run) == 1 else spanning("multiplied", run)


def _after_unknown(factors: Factors) -> Node:
    """An unknown command may act on all that follows it, and unless it has braces on what stands before."""
    base = factors.rest[0].base
    if not factors.position or not (base.parts or base.text in ("\\partial", "\\#")):
        raise refusal(base)
    return factors.resolver.resolve(product_of(factors.rest))


def _divisor(factors: Factors) -> Node:
    r"""In ``t^2/2\sigma^2`` it is all the factors side by side, and in ``1/2 \|x\|`` only the first."""
    run = [factors.take()]
    factors.resolver.doubt(factors.peek())
    while (following := factors.peek()) and (written(following) or following.kind == "root"):
        if factors.held(1):
            break
        run.append(factors.take())
    return multiplied(run)


def _factor(factors: Factors) -> Node:
    start, resolver = factors.position, factors.resolver
    if not factors.peek():
        raise factors.items[-1].error("a factor is missing here")
    for read in (mean, indicator, gradient, leibniz, built_in, symbol, _other):
        if taken := read(factors):
            resolver.origins.setdefault(taken, product_of(factors.items[start : factors.position]))
            return taken
    raise AssertionError


def _other(factors: Factors) -> Node:
    factor, resolver = factors.pop(), factors.resolver
    base = factor.base
    if factor.kind == "sign":
        return spanning("signed", (factor, factors.take()))
    if base.kind == "fraction":
        return with_marks(factors, resolver.with_parts(base), factor.marks)
    if base.kind in ("accent", "prose"):
        return with_marks(factors, resolver.lump(base), factor.marks)
    is_hidden = base.text == "{}" and base.unbraced.kind == "sum" and len(factors.items) > 1
    resolver.doubt(is_hidden)  # the page shows no brackets
    return marked_group(factors, factor)
