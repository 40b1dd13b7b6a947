r"""Gradients, and derivatives in Leibniz's notation. Only ``\nabla f(x)`` has laws; the rest are opaque."""

from .....theory.notation.syntax.nodes import Node, across, product_of, scripted
from ..names import flat_factors, mean_of, symbols_in, written
from ..trees import text_of
from .bindings import Binding, ranging
from .marks import with_marks
from .nodes import Like, holes
from .resolver import Factors
from .symbols import arguments_of, with_raised_index


def gradient(factors: Factors) -> Node | None:
    if (factors.rest[0].base.kind, factors.rest[0].base.text) != ("function", "gradient"):
        return None
    resolver, head = factors.resolver, factors.pop()
    if not (subject := factors.peek()):  # as in \nabla_t, the name of a vector
        return with_marks(factors, resolver.lump(scripted(head.base, head.marks[:1])), head.marks[1:])
    found, held, script = written(subject), factors.held(1), head.script("_")
    shape = "matrix" if head.script("^") else "vector"
    if not found or mean_of(factors.rest, 0):
        whole = product_of([head, *factors.rest])
        factors.position = len(factors.items)
        return Like(resolver.lump(whole), shape)
    found, items = with_raised_index(resolver, found, held is not None), arguments_of(held) if held else []
    last = factors.pop() if not held else factors.pop() and factors.pop()
    place, named = across(head, subject, last.base), script and written(script)
    marks = last.marks if held else found.rest
    is_own = not script or (named and held and named.letter in {s.letter for _, s, _ in symbols_in(held)})
    if len(items) == 1 and shape == "vector" and is_own and not found.rest:
        node = resolver.symbol(place, found, resolver.all(items))
        node.is_gradient = True
        return with_marks(factors, node, marks)
    if held and (found.rest or any(item.kind == "dots" for item in items)):
        lump = resolver.lump(product_of([head, subject, last.base]))
        return with_marks(factors, Like(lump, shape), marks)
    function = resolver.entire(subject, found, len(items))
    parts = resolver.all([*found.indices[: function.form.indices], *items])
    parts += [resolver.point.variable] if resolver.point and not held else []
    parts += (
        [resolver.lump(script)]
        if script and not (named and named.is_plain and not resolver.usage.is_integer(named.stem))
        else []
    )
    node = resolver.opaque(place, f"{text_of(head)} {function.latex}", [*parts, function])
    return with_marks(factors, Like(node, shape), marks)


def leibniz(factors: Factors) -> Node | None:
    r"""``\frac{d}{dt} f(t)`` or ``\frac{\partial u}{\partial x}``. Any symbol may depend on the variable."""
    factor, resolver = factors.rest[0], factors.resolver
    if factor.base.kind != "fraction":
        return None
    top, bottom = (flat_factors(part.unbraced) for part in factor.base.parts)
    signs = {side[0].base.unbraced.text for side in (top, bottom)}
    if not signs <= {"d", "\\partial"} or not (len(bottom) > 1 or (bottom[0].parts and "d" not in signs)):
        return None
    is_operator = len(factors.pop().marks) == 0 and len(top) == 1 and not top[0].base.parts
    body = factors.rest if is_operator else top[1:]
    whole = product_of([factor.base, *factors.rest]) if is_operator else factor.base
    factors.position = len(factors.items) if is_operator else factors.position
    variable = written(bottom[1]) if len(bottom) == 2 else None
    if not variable or variable.rest or not body or body[0].kind == "times":
        return with_marks(factors, resolver.lump(whole), factor.marks)
    function = ranging(resolver, whole, "function", Binding([bottom[1]], []), product_of(body))
    d = "d" if "d" in signs else "\\partial "
    node = resolver.opaque(
        whole, rf"\frac{{{d}}}{{{d}#2}} {holes(1)}", [function, resolver.resolve(bottom[1])]
    )
    return with_marks(factors, node, factor.marks)
