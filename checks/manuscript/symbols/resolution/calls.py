"""The built-in functions, and how far an argument without brackets reaches."""

from .....theory.notation.elaboration.applications import enclosed
from .....theory.notation.functions import FUNCTION_NAMES
from .....theory.notation.syntax.nodes import Node, across, product_of, spanning
from ..evidence import Use
from ..names import mean_of
from ..spelling import written
from ..trees import text_of
from .marks import with_marks
from .resolver import Factors

_OF_MATRICES = {"tr": "trace", "Tr": "trace", "trace": "trace", "Trace": "trace", "det": "det"}
_OF_MATRICES |= {"lambda_min": "eigmin", "lambda_max": "eigmax"}
_ELEMENTARY = {*FUNCTION_NAMES.values()} - {"sum", "prod", "piecewise", "root", "pow", "mod"}


def _name(factors: Factors) -> str | None:
    head, held, usage = factors.rest[0], factors.held(1), factors.resolver.usage
    if head.base.kind == "function":
        return head.base.text
    found = written(head)
    if not found or found.indices or not factors.peek(1):
        return None
    stem = found.stem.removesuffix("_bf").removesuffix("_sf")
    if stem in _OF_MATRICES and (held or not stem.startswith("lambda")):
        return _OF_MATRICES[stem]
    if found.stem == "Gamma" and held and held.kind not in ("list", "given") and not found.rest:
        if (
            usage.kind(stem)
            or usage.has(Use.OPERAND, stem)
            or (usage.has(Use.DEFINED, stem) and written(held))
        ):
            return None
        factors.resolver.guesses.append(r"$\Gamma$ is Euler's gamma function")
        return "gamma"
    name = FUNCTION_NAMES.get(stem.lower())
    return name if name in _ELEMENTARY - {"gamma"} else None


def built_in(factors: Factors) -> Node | None:
    if not (name := _name(factors)):
        return None
    resolver, start, head = factors.resolver, factors.position, factors.pop()
    if not (bracket := factors.peek()):
        raise head.error(f"{name} needs an argument")
    held = enclosed(bracket.base) or (bracket.base.unbraced if bracket.base.text == "{}" else None)
    arguments, marks = (
        (resolver.all(held.items), factors.pop().marks) if held else ([_bare(factors, name)], ())
    )
    written_out = [
        *factors.items[start : factors.position - 1],
        bracket.base if held else factors.items[factors.position - 1],
    ]
    place, own = across(*written_out), [mark for mark in head.marks if mark.kind != "_"]
    if any(mark.kind == "^" and text_of(mark.parts[0].unbraced).startswith(("-", "(")) for mark in own):
        raise head.error("this may be an inverse or an iterate")
    if name in ("log", "ln") and held and marks:
        resolver.doubt(not written(held) or bracket.base.text == "{}")  # the power may be the argument's
    has_range = held is not None and (held.kind == "given" or any(item.kind == "dots" for item in held.items))
    if name in _OF_MATRICES.values() and len(arguments) == 1:
        node = place.turned("of matrix", name, arguments)
    elif name == "abs" and len(arguments) == 1:
        node = place.turned("size", "", arguments)
    elif name in _ELEMENTARY and not has_range:
        base, usual = head.script("_"), resolver.usage.log_base
        base = base or (head.turned("number", str(usual)) if usual and name == "log" else None)
        node = place.turned("elementary", name, [*arguments, *resolver.all([base] if base else [])])
    else:
        return with_marks(factors, resolver.lump(product_of(written_out)), marks)
    return with_marks(factors, node, (*own, *marks))


def _bare(factors: Factors, name: str) -> Node:
    r"""``\log 2n`` and ``\log 1/\delta`` run on. ``\log n / n`` and ``\log T (1 + \log T)`` do not."""
    resolver, first = factors.resolver, factors.rest[0]
    found = written(first)
    is_number = found and not (resolver.usage.has(Use.CALLED, *found.key) or len(found.letter) > 1)
    run = [resolver.resolve(factors.pop()) if is_number else factors.take()]
    while (following := factors.peek()) and written(following) and not mean_of(factors.rest, 0):
        resolver.doubt(first.kind != "number" or len(run) > 1)
        is_apart = first.kind != "number" and following.start > factors.items[factors.position - 1].end
        if factors.held(1) or (name in ("log", "ln") and is_apart):
            break
        run.append(factors.take())
    argument = run[0] if len(run) == 1 else spanning("multiplied", run)
    if not (factors.rest and factors.rest[0].text == "/" and (divisor := factors.peek(1))):
        return argument
    divides_all = divisor.base.kind == "function" or text_of(first) in text_of(divisor)
    resolver.doubt(not divides_all and first.text != "1")
    if first.text != "1" and (divides_all or divisor.text not in ("delta", "epsilon", "varepsilon")):
        return argument
    factors.pop()
    return spanning("fraction", (argument, factors.take()), "div")
