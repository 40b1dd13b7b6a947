"""Factors side by side: which are functions, how far an argument or a divisor reaches, and what marks mean."""

from collections.abc import Sequence

from .....theory.notation.elaboration.applications import enclosed, refusal
from .....theory.notation.functions import FUNCTION_NAMES
from .....theory.notation.syntax.nodes import Node, across, product_of, scripted, spanning
from .....theory.notation.tex.symbols import GREEK
from .....theory.terms.domains import Domain
from ..names import Written, flat_factors, held_by, is_transpose, mean_of, symbols_in, written
from ..trees import text_of
from ..usage import FUNCTION_LETTERS, Use, call_evidence, key_of
from .marks import with_marks
from .means import indicator_at, mean_at
from .operators import Binding, ranging
from .resolver import ORDERS, Resolver, rule

_OF_MATRICES = {"tr": "trace", "Tr": "trace", "trace": "trace", "Trace": "trace", "det": "det"}
_OF_MATRICES |= {"lambda_min": "eigmin", "lambda_max": "eigmax"}
_NOT_ELEMENTARY = frozenset({"sum", "prod", "piecewise", "root", "pow", "gamma", "product", "mod"})
Taken = tuple[Node, int]
"""A resolved factor, and the place of the next one."""


@rule("product", "word", "name", "function", "scripted", "accent", "prose", "fraction")
def _product(resolver: Resolver, node: Node) -> Node:
    factors, run, i = flat_factors(node), [], 0
    while i < len(factors):
        factor = factors[i]
        if factor.text == "/" and factor.kind == "times":
            divisor, i = _divisor(resolver, factors, i + 1)
            run = [spanning("fraction", (_multiplied(run), divisor), "div")]
        elif factor.text == "∘" and factor.kind == "times":
            if text_of(factor) == "\\circ":
                raise factor.error("a composition is not read")
            sides = _multiplied(run), resolver.resolve(product_of(factors[i + 1 :]))
            return resolver.opaque(node, f"#1 {text_of(factor)} #2", sides)
        elif factor.kind == "times":
            run, i = [*run, factor], i + 1
        elif (variable := _differentiated(factor)) and (body := _differentiand(factor, factors[i + 1 :])):
            derivative = _derivative(resolver, across(factor, body), factor, variable, body)
            run, i = [*run, derivative], i + 1 if body.start < factor.end else len(factors)
        elif _may_be_operator(factor):
            if not i or not (factor.base.parts or factor.base.text == "\\partial"):
                raise refusal(factor.base)
            return _multiplied([*run, resolver.resolve(product_of(factors[i:]))])
        else:
            taken, i = _factor_at(resolver, factors, i)
            run.append(taken)
    return _multiplied(run)


def _multiplied(run: Sequence[Node]) -> Node:
    return run[0] if len(run) == 1 else spanning("multiplied", run)


def _may_be_operator(factor: Node) -> bool:
    return factor.base.kind in ("unknown", "dots") or is_leibniz(factor.base)


def is_leibniz(node: Node) -> bool:
    r"""Whether a node is like ``\frac{d}{dt}`` or ``\frac{\partial^2 u}{\partial x^2}``."""
    sides = [flat_factors(part.unbraced) for part in node.parts] if node.kind == "fraction" else []
    signs = {side[0].base.unbraced.text for side in sides}
    return signs in ({"d"}, {"\\partial"}) and (
        len(sides[1]) > 1 or bool(sides[1][0].parts and signs != {"d"})
    )


def _differentiated(factor: Node) -> Node | None:
    """The variable of a first derivative in Leibniz's notation."""
    bottom = flat_factors(factor.parts[1].unbraced) if is_leibniz(factor) else ()
    return bottom[1] if len(bottom) == 2 and (each := written(bottom[1])) and each.is_plain else None


def _differentiand(factor: Node, following: Sequence[Node]) -> Node | None:
    factors = flat_factors(factor.parts[0].unbraced)[1:] or following
    return product_of(factors) if factors and factors[0].kind != "times" else None


def _derivative(resolver: Resolver, place: Node, sign: Node, variable: Node, body: Node) -> Node:
    """Any symbol may depend on the variable unseen, so no rule of calculus is let in."""
    function = ranging(resolver, place, "function", Binding([variable], []), body)
    d = "\\partial " if "partial" in sign.spelling else "d"
    return resolver.opaque(place, rf"\frac{{{d}}}{{{d}#2}} #1", [function, resolver.resolve(variable)])


def _divisor(resolver: Resolver, factors: Sequence[Node], i: int) -> Taken:
    r"""In ``t^2/2\sigma^2`` it is all the factors side by side, and in ``1/2 \|x\|`` only the first."""
    first, i = _factor_at(resolver, factors, i)
    run = [first]
    if i < len(factors) and factors[i].kind != "times":
        resolver.is_ambiguous = True
    while i < len(factors) and (written(factors[i]) or factors[i].kind == "root") and not held_by(factors, i):
        taken, i = _factor_at(resolver, factors, i)
        run.append(taken)
    return _multiplied(run), i


def _factor_at(resolver: Resolver, factors: Sequence[Node], i: int) -> Taken:
    factor, symbol = factors[i], written(factors[i])
    base = factor.base
    if factor.kind == "sign":
        operand, end = _factor_at(resolver, factors, i + 1)
        return spanning("signed", (factor, operand)), end
    if kind := mean_of(factors, i):
        taken, end = mean_at(resolver, kind, factors, i)
    elif found := indicator_at(resolver, factors, i):
        taken, end = found
    elif base.kind == "function" and base.text == "gradient":
        taken, end = _gradient(resolver, factors, i)
    elif name := _built_in(resolver, factors, i):
        taken, end = _call(resolver, name, factors, i)
    elif symbol:
        taken, end = _symbol(resolver, symbol, factors, i)
    elif base.kind == "fraction" and not is_leibniz(base):
        taken, end = with_marks(resolver, resolver.with_parts(base), factor.marks, factors[i + 1 :]), i + 1
    elif base.kind in ("accent", "prose", "fraction"):
        taken, end = with_marks(resolver, resolver.lump(base), factor.marks, factors[i + 1 :]), i + 1
    else:
        if base.text == "{}" and base.unbraced.kind == "sum" and len(factors) > 1:
            resolver.is_ambiguous = True  # the page shows no brackets
        taken, end = _marked_group(resolver, factor, factors[i + 1 :]), i + 1
    resolver.origins.setdefault(taken, product_of(factors[i:end]))
    return taken, end


def _marked_group(resolver: Resolver, factor: Node, following: Sequence[Node]) -> Node:
    marks = sorted(factor.marks, key=lambda mark: mark.kind == "^")
    inner = factor.base.parts[0] if factor.base.text == "||" else factor
    is_doubled = inner is not factor and inner.kind == "group" and inner.text == "||"
    if factor.base.text != "‖‖" and not is_doubled:
        return with_marks(resolver, resolver.resolve(factor.base), marks, following)
    content = resolver.resolve((inner if is_doubled else factor.base).parts[0])
    which = marks.pop(0) if marks and marks[0].kind in ("_", "decoration") else None
    return with_marks(resolver, _norm(resolver, factor, content, which), marks, following)


def _norm(resolver: Resolver, place: Node, content: Node, mark: Node | None) -> Node:
    """The text of its node is "" if it is not marked, a known mark, or "by" for a second part."""
    script = mark.parts[0].unbraced if mark and mark.parts else mark
    text = text_of(script) if script else ""
    which = "".join(
        filter(str.isalnum, text.replace("\\ell", "").replace("\\mathrm", "").replace("\\text", ""))
    )
    if not script or which in ("1", "2", "infty", "F", "Fro", "op"):
        return place.turned("norm", {"Fro": "F"}.get(which, which), [content])
    symbol = written(script)
    if symbol and (len(symbol.letter) == 1 or symbol.letter in GREEK):
        return place.turned("norm", "by", [content, resolver.resolve(script)])
    extra = (
        [resolver.lump(script)]
        if any(symbols_in(script)) and not (symbol and symbol.is_plain) and which
        else []
    )
    size = resolver.opaque(place, rf"\|#1\|_{{{'#2' if extra else text.lstrip('^')}}}", [content, *extra])
    return place.turned("norm", "unknown", [size])


def _symbol(resolver: Resolver, symbol: Written, factors: Sequence[Node], i: int) -> Taken:
    factor, held, usage = factors[i], held_by(factors, i), resolver.usage
    if (
        symbol.stem in ORDERS
        and held
        and not (symbol.stem[0] != "O" and usage.has(Use.OPERAND, key_of(symbol)))
    ):
        order = resolver.opaque(
            across(factor, factors[i + 1]), f"{symbol.latex}(#1)", [resolver.resolve(held)], fresh=True
        )
        return with_marks(
            resolver, order.turned("order of", symbol.stem, [order]), factors[i + 1].marks, ()
        ), i + 2
    if constant := _constant(resolver, symbol, held):
        return with_marks(resolver, factor.turned("constant", constant), symbol.rest, ()), i + 1
    is_called = held is not None and _is_called(resolver, symbol, held, factors[i + 1])
    symbol = _with_raised_index(resolver, symbol, is_called)
    if is_called:
        return _applied(resolver, symbol, factors, i)
    if "operatorname" in factor.spelling and i + 1 < len(factors) and factors[i + 1].kind != "times":
        argument, end = _factor_at(resolver, factors, i + 1)
        return with_marks(resolver, resolver.symbol(factor, symbol, [argument]), symbol.rest, ()), end
    node = resolver.symbol(factor, symbol, _implicit_argument(resolver, symbol))
    return with_marks(resolver, node, symbol.rest, factors[i + 1 :]), i + 1


def _constant(resolver: Resolver, symbol: Written, held: Node | None) -> str | None:
    stem, usage = symbol.stem, resolver.usage
    if stem not in ("e", "pi") or symbol.lower or symbol.upper or stem in resolver.bound:
        return None
    if stem == "e" and symbol.rest and symbol.rest[0].kind == "^":
        return None if is_transpose(symbol.rest[0].parts[0]) else stem
    is_variable = any(usage.has(use, (stem, False)) for use in (Use.CALLED, Use.PASSED)) or usage.kind(stem)
    return None if is_variable or usage.has(Use.DEFINED, stem) or (held and written(held)) else stem


def _implicit_argument(resolver: Resolver, symbol: Written) -> list[Node]:
    r"""In ``\int f g \, d\mu``, f and g are taken at the variable of the integral."""
    if resolver.implicit is None or (symbol.stem in resolver.bound and symbol.letter not in FUNCTION_LETTERS):
        return []
    (variable, is_named), usage = resolver.implicit, resolver.usage
    is_function = usage.has(Use.CALLED, key_of(symbol)) or usage.is_declared_function(symbol.stem)
    if not is_named:
        is_function = is_function or not (usage.is_shown_fixed(symbol.stem) or symbol.letter in _CONSTANTS)
    return [variable] * (is_function and symbol.stem != variable.form.stem)


_CONSTANTS = frozenset(["c", "C", "n", "k", "p", "lambda", "alpha", "beta", "epsilon", "varepsilon", "delta"])


def _is_called(resolver: Resolver, symbol: Written, held: Node, bracket: Node) -> bool:
    """Whether a bracket holds a symbol's arguments, as in ``f(x)``, or is a factor, as in ``a(b + c)``."""
    usage, evidence = resolver.usage, call_evidence(held, bracket)
    if held.kind in ("list", "given", "chain"):
        return True
    exponent = symbol.rest[0].parts[0].unbraced if symbol.rest and symbol.rest[0].kind == "^" else None
    if exponent and (is_transpose(exponent) or text_of(exponent) == "T") and evidence < 2:
        return False
    if usage.is_declared_function(symbol.stem) or (len(symbol.letter) > 1 and symbol.letter not in GREEK):
        return True
    if isinstance(usage.kind(symbol.stem), Domain) and not (
        evidence == 2 and usage.has(Use.CALLED, key_of(symbol))
    ):
        return False
    called, operand = usage.tally(key_of(symbol), Use.CALLED, Use.OPERAND)
    if evidence == 2:
        return held.kind != "number" or not operand or called > 1
    if bracket.base.text != "()":
        return bool(called) and not operand and bracket.base.text == "[]"
    is_likely = (
        symbol.letter in FUNCTION_LETTERS
        or usage.is_set(symbol.stem)
        or symbol.stem.endswith("prime")
        or symbol.letter == "Pi"
    )
    if called and operand:
        resolver.is_ambiguous = True
        return is_likely or called > operand
    if called or not operand:
        resolver.is_ambiguous = resolver.is_ambiguous or not (called or is_likely)
        return True
    resolver.is_ambiguous = resolver.is_ambiguous or is_likely or bool(evidence)
    return False


def _with_raised_index(resolver: Resolver, symbol: Written, is_called: bool) -> Written:
    r"""The superscript of ``x^k``, ``V^\pi(s)`` or ``f^{-1}(y)`` is no exponent."""
    if (
        not symbol.rest
        or symbol.rest[0].kind != "^"
        or is_transpose(script := symbol.rest[0].parts[0].unbraced)
    ):
        return symbol
    text, usage, rest = text_of(script), resolver.usage, symbol.rest[1:]
    letters = [each.letter for _, each, _ in symbols_in(script)]
    if text == "-1" and is_called:
        return symbol.tagged("inverse", "^{-1}")._replace(rest=rest)
    if text in ("T", "c") or script.kind in ("signed", "fraction") or "/" in text:
        return symbol
    if not letters:
        is_index = text in ("0", "1") and symbol.stem != "e"
    elif usage.has(Use.RAISED_INDEX, symbol.stem):
        is_index = is_called or (usage.is_integer(letters[0]) and letters[0] != "n") or letters == ["pi"]
        is_index = is_index or (letters[0] == "n" and symbol.letter in "uvxyz")
    else:
        is_index = is_called or letters == ["pi"]
        if symbol.lower and len(symbol.letter) == 1 and letters[0] in "ijkt":
            resolver.is_ambiguous, is_index = True, letters[0] in "ijt"
    return symbol._replace(upper=(*symbol.upper, script), rest=rest) if is_index else symbol


def _applied(resolver: Resolver, symbol: Written, factors: Sequence[Node], i: int) -> Taken:
    r"""``f(x, y)``, ``p(y \mid x)``, ``f^2(x)``, and the derivative ``f'(x)``."""
    bracket, held, usage = factors[i + 1], held_by(factors, i), resolver.usage
    assert held
    place, items = across(factors[i], bracket.base), arguments_of(held)
    if any(item.kind == "dots" for item in items):
        return with_marks(
            resolver, resolver.lump(spanning("product", (factors[i], bracket.base))), bracket.marks, ()
        ), i + 2
    stem = symbol.stem.removesuffix("_prime")
    is_known = usage.has(Use.CALLED, (stem, key_of(symbol)[1])) or usage.is_declared_function(stem)
    is_derivative = stem != symbol.stem and "prime" not in stem and is_known and len(items) == 1
    if is_derivative := is_derivative and not usage.is_object(stem, key_of(symbol)[1]):
        symbol = symbol._replace(stem=stem, latex=symbol.latex.replace("'", "").replace("^{\\prime}", ""))
    node = resolver.symbol(place, symbol, [resolver.resolve(item) for item in items])
    node.is_gradient = is_derivative
    if separators := _separators(held):
        node.form = node.form._replace(separators=separators)
        holes = {item.start: (item.end, f"#{node.form.indices + k + 1}") for k, item in enumerate(items)}
        node.latex = f"{node.latex.rpartition('(')[0]}({text_of(held, holes)})"
    return with_marks(resolver, node, (*symbol.rest, *bracket.marks), factors[i + 2 :]), i + 2


def _separators(held: Node) -> str:
    signs = [text_of(each).replace("\\mid", "|") for each in _signs(held)]
    return " ".join(signs) if set(signs) - {","} else ""


def _signs(held: Node) -> list[Node]:
    parts = held.parts if held.kind in ("list", "given") else ()
    return [each for k, part in enumerate(parts) for each in ([part] if k % 2 else _signs(part))]


def arguments_of(held: Node) -> list[Node]:
    if held.kind in ("list", "given"):
        return [each for part in held.parts[::2] for each in arguments_of(part)]
    inner = enclosed(held)
    return arguments_of(inner) if inner and inner.kind == "list" else [held]


def _gradient(resolver: Resolver, factors: Sequence[Node], i: int) -> Taken:
    """Only that of a function of one argument is known to be a gradient. Any other is a symbol of its own."""
    head, following = factors[i], factors[i + 1 : i + 2]
    symbol, held = written(following[0]) if following else None, held_by(factors, i + 1)
    if symbol is None or mean_of(factors, i + 1):
        if following:
            raise head.error("this gradient is not of a named function")
        return with_marks(
            resolver, resolver.lump(scripted(head.base, head.marks[:1])), head.marks[1:], ()
        ), i + 1
    symbol = _with_raised_index(resolver, symbol, held is not None)
    script, order = head.script("_"), head.script("^")
    if held and len(arguments_of(held)) == 1 and not order and not symbol.rest:
        node = resolver.symbol(
            across(head, factors[i + 1], factors[i + 2].base), symbol, [resolver.resolve(held)]
        )
        letters = {each.letter for _, each, _ in symbols_in(held)}
        node.is_gradient = not script or ((named := written(script)) is not None and named.letter in letters)
        if node.is_gradient:
            return with_marks(resolver, node, factors[i + 2].marks, factors[i + 3 :]), i + 3
    end = i + 2 + bool(held)
    whole = resolver.symbol(following[0], symbol, arguments_of(held) if held else ())
    indices, whole.parts = whole.parts[: whole.form.indices], ()
    parts = [*indices, *map(resolver.resolve, arguments_of(held) if held else ())]
    if resolver.implicit and not held:
        parts.append(resolver.implicit[0])
    extra = [resolver.lump(script)] if script and not ((named := written(script)) and named.is_plain) else []
    node = resolver.opaque(
        across(head, factors[end - 1]), f"{text_of(head)} {whole.latex}", [*parts, *extra, whole]
    )
    node = node.turned("derivative", "matrix" if order else "vector", [node])
    return with_marks(resolver, node, factors[i + 2].marks if held else symbol.rest, factors[end:]), end


def _built_in(resolver: Resolver, factors: Sequence[Node], i: int) -> str | None:
    base, symbol = factors[i].base, written(factors[i])
    if base.kind == "function":
        return base.text
    if symbol is None or i + 1 == len(factors) or symbol.lower or symbol.upper:
        return None
    stem = symbol.stem.removesuffix("_bf").removesuffix("_sf")
    if stem in _OF_MATRICES and (held_by(factors, i) or not stem.startswith("lambda")):
        return _OF_MATRICES[stem]
    if symbol.stem == "Gamma" and (held := held_by(factors, i)) and held.kind not in ("list", "given"):
        is_own = resolver.usage.kind(stem) or resolver.usage.has(Use.OPERAND, (stem, False))
        is_defined = resolver.usage.has(Use.DEFINED, stem) and written(held)
        if not (is_own or is_defined or symbol.rest):
            resolver.guesses.append(r"$\Gamma$ is Euler's gamma function")
            return "gamma"
    name = FUNCTION_NAMES.get(stem.lower()) if len(stem) > 1 else None
    return name if name not in _NOT_ELEMENTARY else None


def _call(resolver: Resolver, name: str, factors: Sequence[Node], i: int) -> Taken:
    head = factors[i]
    if i + 1 == len(factors) or factors[i + 1].kind == "times":
        raise head.error(f"{name} needs an argument")
    bracket = factors[i + 1]
    held = enclosed(bracket.base) or (bracket.base.unbraced if bracket.base.text == "{}" else None)
    if held:
        arguments, marks, end = [resolver.resolve(item) for item in held.items], bracket.marks, i + 2
        if marks and name in ("log", "ln") and (held.kind != "word" or bracket.base.text == "{}"):
            resolver.is_ambiguous = True  # the power may be the argument's
    else:
        (argument, end), marks = _bare_argument(resolver, name, factors, i + 1), ()
        arguments = [argument]
    place = across(head, factors[end - 1])
    if name in _OF_MATRICES.values() and len(arguments) == 1:
        node = place.turned("of matrix", name, arguments)
    elif name == "abs" and len(arguments) == 1:
        node = place.turned("size", "", arguments)
    elif (
        name in FUNCTION_NAMES.values()
        and name not in _NOT_ELEMENTARY - {"gamma"}
        and not (held and _has_range(held))
    ):
        base = head.script("_")
        node = place.turned("elementary", name, [*arguments, *([resolver.resolve(base)] if base else [])])
    else:
        return with_marks(
            resolver,
            resolver.lump(
                product_of([*factors[i : end - 1], factors[end - 1].base if held else factors[end - 1]])
            ),
            marks,
            (),
        ), end
    own = [mark for mark in head.marks if mark.kind != "_"]
    if any(mark.kind == "^" and text_of(mark.parts[0].unbraced)[0] in "-(" for mark in own):
        raise head.error("this may be an inverse or an iterate")
    return with_marks(resolver, node, (*own, *marks), factors[end:]), end


def _has_range(held: Node) -> bool:
    return held.kind == "given" or any(item.kind == "dots" for item in held.items)


def _bare_argument(resolver: Resolver, name: str, factors: Sequence[Node], i: int) -> Taken:
    r"""``\log 2n`` and ``\log 1/\delta`` run on. ``\log n / n`` and ``\log T (1 + \log T)`` do not."""
    first, symbol = factors[i], written(factors[i])
    is_function = symbol and (resolver.usage.has(Use.CALLED, key_of(symbol)) or len(symbol.letter) > 1)
    taken, end = _factor_at(resolver, factors if is_function or not symbol else factors[: i + 1], i)
    run = [taken]
    while end < len(factors) and written(factors[end]) and not mean_of(factors, end):
        resolver.is_ambiguous = resolver.is_ambiguous or first.kind != "number" or len(run) > 1
        if held_by(factors, end) or (
            name in ("log", "ln") and first.kind != "number" and factors[end].start > factors[end - 1].end
        ):
            break
        taken, end = _factor_at(resolver, factors, end)
        run.append(taken)
    if end + 1 < len(factors) and factors[end].text == "/":
        divisor = factors[end + 1]
        is_plain = divisor.base.kind == "function" or text_of(first) in text_of(divisor)
        resolver.is_ambiguous = resolver.is_ambiguous or not (is_plain or first.text == "1")
        if first.text == "1" or (not is_plain and divisor.text in ("delta", "epsilon", "varepsilon")):
            taken, end = _factor_at(resolver, factors, end + 1)
            return spanning("fraction", (_multiplied(run), taken), "div"), end
    return _multiplied(run), end
