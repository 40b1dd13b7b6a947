r"""Gradients, and derivatives in Leibniz's notation. Only ``\nabla f(x)`` has laws; the rest are opaque."""

from collections.abc import Sequence

from .....theory.notation.syntax.nodes import Node, across, product_of, scripted
from ..names import flat_factors, mean_of, stems_in, symbols_in
from ..spelling import written
from ..trees import text_of
from .bindings import Binding, ranging
from .marks import with_marks
from .nodes import Like, holes
from .resolver import Factors
from .symbols import arguments_of, with_raised_index


def is_partial(node: Node) -> bool:
    return node.kind == "unknown" and node.text == "\\partial" and not node.parts


def gradient(factors: Factors) -> Node | None:
    sign = factors.rest[0].base
    if (sign.kind, sign.text) != ("function", "gradient") and not is_partial(sign):
        return None
    resolver, head = factors.resolver, factors.pop()
    if not (subject := factors.peek()):  # as in \nabla_t, the name of a vector
        return with_marks(factors, resolver.lump(scripted(head.base, head.marks[:1])), head.marks[1:])
    found, held, script = written(subject), factors.held(1), head.script("_")
    shape = "" if is_partial(sign) else "matrix" if head.script("^") else "vector"
    if not found or mean_of(factors.rest, 0):
        whole = product_of([head, *factors.rest])
        factors.position = len(factors.items)
        return Like(resolver.lump(whole), shape)
    found, items = with_raised_index(resolver, found, held is not None), arguments_of(held) if held else []
    written_out = [factors.pop() for _ in range(1 + bool(held))]
    place = across(head, subject, written_out[-1].base)
    marks = written_out[-1].marks if held else found.rest
    if held and (found.rest or any(item.kind == "dots" for item in items)):
        return with_marks(
            factors, Like(resolver.lump(product_of([head, subject, written_out[1].base])), shape), marks
        )
    position = _position(script, items)
    if len(items) == 1 and shape == "vector" and (position or not script):
        node = resolver.symbol(place, found, resolver.all(items))
        node.is_gradient = True
        return with_marks(factors, node, marks)
    function = resolver.entire(subject, found, len(items))
    parts = resolver.all([*found.indices[: function.form.indices], *items])
    parts += [resolver.point.variable] if resolver.point and not held else []
    gaps = {}
    if script and position:
        gaps[script.start] = script.end, f"{{{position}}}"
    elif script and any(map(resolver.usage.is_integer, stems_in(script))):
        parts.append(resolver.resolve(script))
        gaps[script.start] = script.end, f"{{#{len(parts)}}}"
    node = resolver.opaque(place, f"{text_of(head, gaps)} {function.latex}", [*parts, function])
    return with_marks(factors, Like(node, shape), marks)


def _position(script: Node | None, arguments: Sequence[Node]) -> int:
    r"""Which argument, counted from 1, is that of ``\nabla_x f(x, y)``. 0 if no one is."""
    named = written(script) if script else None
    if not named or not named.is_plain:
        return 0
    letters = [{each.letter for _, each, _ in symbols_in(argument)} for argument in arguments]
    places = [k for k, found in enumerate(letters, 1) if named.letter in found]
    return places[0] if len(places) == 1 else 0


def leibniz(factors: Factors) -> Node | None:
    r"""``\frac{d}{dt} f(t)`` or ``\frac{\partial u}{\partial x}``. Any symbol may depend on the variable."""
    factor, resolver = factors.rest[0], factors.resolver
    if factor.base.kind != "fraction":
        return None
    top, bottom = (flat_factors(part.unbraced) for part in factor.base.parts)
    signs = {side[0].base.unbraced.text for side in (top, bottom)}
    if not signs <= {"d", "\\partial"} or not (len(bottom) > 1 or (bottom[0].parts and "d" not in signs)):
        return None
    if "\\partial" not in signs and not _is_ordinary_derivative(factors, top, bottom):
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


def _is_ordinary_derivative(factors: Factors, top: Sequence[Node], bottom: Sequence[Node]) -> bool:
    r"""In ``\frac{d^2}{d \log n}``, d is a number. Nobody leaves ``\frac{d}{d t}`` uncancelled."""
    is_italic = top[0].base.kind == "word"
    is_number = is_italic and factors.resolver.usage.kind("d") is not None and len(bottom) > 2
    has_body = len(top) > 1 or factors.peek(1) is not None
    return has_body and not is_number and written(bottom[1]) is not None
