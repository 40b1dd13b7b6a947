"""Products and quotients: what each factor is, and how far a divisor reaches."""

import re
from collections.abc import Sequence

from .....theory.notation.elaboration.applications import refusal
from .....theory.notation.faults import NotationError
from .....theory.notation.syntax.nodes import Node, product_of, spanning
from ..evidence import Use
from ..names import flat_factors
from ..spelling import written
from ..trees import text_of
from .calls import built_in
from .derivatives import gradient, is_partial, leibniz
from .integrals import with_further_differentials
from .marks import marked_group, with_marks
from .means import indicator, mean
from .nodes import Like
from .resolver import Factors, Resolver, rule
from .symbols import symbol


@rule("product", "word", "name", "function", "scripted", "accent", "prose", "fraction")
def _product(resolver: Resolver, node: Node) -> Node:
    factors, run = Factors(resolver, with_further_differentials(flat_factors(node)), _factor), []
    while factors.rest:
        following = factors.rest[0]
        if (following.base.kind == "unknown" and not is_partial(following.base)) or may_be_infix(
            following.base
        ):
            return multiplied([*run, _after_unknown(factors)])
        if following.kind != "times":
            _check_numerals(factors)
            run.append(factors.take())
        elif not run or not factors.peek(1):
            raise following.error("a factor is missing here")
        elif factors.pop().text == "/":
            run = [spanning("fraction", (multiplied(run), _divisor(factors)), "div")]
        elif following.text == "∘" or _is_convolution(factors, following):
            sides = multiplied(run), resolver.resolve(product_of(factors.rest))
            unknown = resolver.opaque(node, f"#1 {text_of(following)} #2", sides)
            return Like(unknown, sides[-1] if text_of(following) == "\\odot" else "")
        else:
            run.append(following)
    return multiplied(run)


def multiplied(run: Sequence[Node]) -> Node:
    return run[0] if len(run) == 1 else spanning("multiplied", run)


def _check_numerals(factors: Factors) -> None:
    r"""``1\,000`` is no product, and ``1e-3`` hardly has Euler's number in it."""
    first, second = factors.rest[0], factors.peek(1)
    if first.kind == "number" and second and second.kind == "number":
        raise second.error("two numerals stand side by side")
    if first.kind == "number" and second and second.kind == "word" and second.text == "e":
        factors.resolver.doubt(
            re.match(r"e[-+]?[0-9]", second.line.characters[second.start : second.start + 3])
        )


def _is_convolution(factors: Factors, sign: Node) -> bool:
    found = written(factors.rest[0]) if text_of(sign) in ("*", "\\ast") else None
    return bool(
        found
        and not factors.held(1)
        and (found.letter in "fgh" or factors.resolver.usage.has(Use.CALLED, *found.key))
    )


def may_be_infix(node: Node) -> bool:
    """Whether an unknown command may join what stands on its two sides."""
    is_prefix = (bool(node.parts) and "mod" not in node.text) or node.text in ("\\partial", "\\#")
    return node.kind == "dots" or node.text == "mod" or (node.kind == "unknown" and not is_prefix)


def _after_unknown(factors: Factors) -> Node:
    """An unknown command may act on all that follows it, and unless it has braces on what stands before."""
    base = factors.rest[0].base
    if not factors.position or may_be_infix(base):
        raise refusal(base)
    return factors.resolver.resolve(product_of(factors.rest))


def _divisor(factors: Factors) -> Node:
    r"""In ``t^2/2\sigma^2`` it is all the factors side by side, and in ``1/2 x^2`` only the first."""
    run = [factors.take()]
    factors.resolver.doubt(following := factors.peek())
    if following and run[0].kind == "number" and following.start > run[0].end and following.script("^"):
        return run[0]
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
    try:
        return marked_group(factors, factor)
    except NotationError as error:
        resolver.reasons[lump := resolver.lump(factor)] = error
        return lump
