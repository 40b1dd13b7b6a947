"""A symbol among factors: a number, a constant, a term of a sequence, or a function at its arguments."""

import re

from .....theory.notation.elaboration.applications import enclosed
from .....theory.notation.syntax.nodes import Node, across, product_of, spanning
from .....theory.notation.tex.symbols import GREEK
from .....theory.terms.domains import Domain
from ..evidence import Use, call_evidence
from ..names import ORDERS, stems_in, symbols_in
from ..spelling import Written, is_transpose, written
from ..trees import text_of
from .marks import with_marks
from .resolver import Factors, Resolver

_FUNCTION_LETTERS = frozenset([*"fghF", "phi", "varphi", "psi", "Phi", "Psi", "ell", "Pi"])
_CONSTANTS = frozenset([*"cCnkp", "lambda", "alpha", "beta", "epsilon", "varepsilon", "delta"])


def symbol(factors: Factors) -> Node | None:
    if not (found := written(factors.rest[0])):
        return None
    resolver, factor = factors.resolver, factors.pop()
    held, following = factors.held(), factors.peek()
    if following and any(index.kind == "chain" for index in found.lower):  # an operator that binds
        factors.position = len(factors.items)
        return resolver.lump(product_of(factors.items[factors.items.index(factor) :]))
    if held and _is_order(resolver, found, held):
        bracket = factors.pop()
        place = across(factor, bracket.base)
        order = resolver.opaque(place, f"{found.latex}(#1)", [resolver.resolve(held)], fresh=True)
        return with_marks(factors, place.turned("order of", found.stem, [order]), bracket.marks)
    if _is_constant(resolver, found, held):
        return with_marks(factors, factor.turned("constant", found.stem), found.rest)
    if following and (column := _column(resolver, found, following)):
        return factor.turned("transposed", "", [resolver.symbol(factor, column)])
    is_called = bool(held and following and _is_called(resolver, found, held, following))
    found = with_raised_index(resolver, found, is_called)
    if held and is_called:
        return _applied(factors, factor, found, held)
    is_operator = (
        following is not None and not held and (found.is_word or "\\operatorname" in factor.spelling)
    )
    arguments = [factors.take()] if is_operator else _unwritten_argument(resolver, found)
    return with_marks(factors, resolver.symbol(factor, found, arguments), found.rest)


def _column(resolver: Resolver, found: Written, following: Node) -> Written | None:
    """The u of ``u'v``, where both are declared vectors or matrices."""
    stem, usage = found.stem.removesuffix("_prime"), resolver.usage
    if stem == found.stem or found.rest or usage.kind(found.stem):
        return None
    is_shaped = [
        any(sort.shape for name in names for sort in usage.sorts(name))
        for names in ([stem], stems_in(following))
    ]
    is_row = all(is_shaped) and not usage.is_declared_function(stem)
    return found._replace(stem=stem, latex=found.latex.replace("'", "")) if is_row else None


def _is_order(resolver: Resolver, found: Written, held: Node) -> bool:
    r"""``\Omega(w)`` is likelier to be a function of the author's."""
    argument = written(held)
    is_own = argument and argument.is_plain and not resolver.usage.is_integer(argument.stem)
    is_greek = found.letter in GREEK
    return found.stem in ORDERS and not (found.indices or held.kind == "list" or (is_greek and is_own))


def _is_constant(resolver: Resolver, found: Written, held: Node | None) -> bool:
    stem, usage = found.stem, resolver.usage
    if stem not in ("e", "pi") or found.indices or stem in resolver.bound:
        return False
    uses = (Use.CALLED, Use.PASSED, Use.DEFINED, Use.RESTRICTED)
    is_variable = any(usage.has(use, stem) for use in uses) or usage.kind(stem) is not None
    if stem == "e" and (exponent := found.exponent):
        text = text_of(exponent)
        is_row = is_transpose(exponent) or (text == "T" and not usage.is_number("T"))
        is_iterate = usage.has(Use.RAISED_INDEX, stem, True) and re.fullmatch(r"[kn](?:[-+]1)?|0", text)
        return not (is_row or is_iterate or (is_variable and text == "2"))
    return not (is_variable or (held and written(held)))


def _unwritten_argument(resolver: Resolver, found: Written) -> list[Node]:
    r"""In ``\int f g \, d\mu``, f and g are taken at the variable of the integral."""
    point, usage = resolver.point, resolver.usage
    if not point or (found.name in resolver.bound and found.letter not in _FUNCTION_LETTERS):
        return []
    is_called = usage.has(Use.CALLED, *found.key) and (
        not point.is_named or found.letter in (*_FUNCTION_LETTERS, *"uv")
    )
    is_function = is_called or usage.is_declared_function(found.stem)
    may_be = not (point.is_named or usage.is_shown_fixed(found.key) or found.letter in _CONSTANTS)
    return [point.variable] * ((is_function or may_be) and found.name != point.variable.text)


def _is_called(resolver: Resolver, found: Written, held: Node, bracket: Node) -> bool:
    """Whether a bracket holds a symbol's arguments, as in ``f(x)``, or is a factor, as in ``a(b + c)``."""
    usage, evidence, exponent = resolver.usage, call_evidence(held, bracket), found.exponent
    if held.kind in ("list", "given", "chain"):
        return True
    if exponent and (is_transpose(exponent) or text_of(exponent) == "T") and evidence < 2:
        return False
    called, operand = usage.tally(found.key, Use.CALLED, Use.OPERAND)
    if usage.is_declared_function(found.stem) or (found.is_word and (called or not operand)):
        return True
    if (mark := bracket.script("^")) and is_transpose(mark) and operand and called < 2:
        return False
    if evidence == 2:
        return held.kind != "number" or not operand or called > 1
    if isinstance(usage.kind(found.stem), Domain) and not called:
        return False
    if bracket.base.text != "()":
        return bool(called) and not operand and bracket.base.text == "[]"
    is_likely = found.letter in _FUNCTION_LETTERS or found.is_calligraphic or found.stem.endswith("prime")
    is_likely = is_likely or (found.stem == "sigma" and evidence > 0)
    if called and (is_likely or not operand):
        return True
    if called:
        resolver.doubt(called * 4 > operand)
        return called > operand
    resolver.doubt(is_likely or (evidence and not bracket.marks) if operand else not is_likely)
    return not operand or (is_likely and evidence > 0)


def with_raised_index(resolver: Resolver, found: Written, is_called: bool) -> Written:
    r"""The superscript of ``x^k``, ``V^\pi(s)`` or ``f^{-1}(y)`` is no exponent."""
    script, usage = found.exponent, resolver.usage
    if not script or is_transpose(script):
        return found
    text, letters = text_of(script), [each.letter for _, each, _ in symbols_in(script)]
    if text == "-1" and is_called and not found.letter.isupper():
        return found.tagged("inverse", "^{-1}")._replace(rest=found.rest[1:])
    if text in ("T", "c") or script.kind in ("signed", "fraction") or "/" in text:
        return found
    if not letters:
        is_index = text in ("0", "1")
    elif (
        is_called
        or letters == ["pi"]
        or ((name := written(script)) and (name.is_word or name.is_calligraphic))
    ):
        is_index = text not in ("p", "q")
    elif usage.has(Use.RAISED_INDEX, found.stem, True):
        is_index = usage.is_integer(letters[0]) and (letters[0] != "n" or found.letter in "euvxyz")
    else:
        may_be = bool(found.lower) and len(found.letter) == 1 and letters[0] in "ijkt"
        is_index = may_be and letters[0] != "k"
        resolver.doubt(is_index or (may_be and found.letter in "uvwxyz"))
    return found._replace(upper=(*found.upper, script), rest=found.rest[1:]) if is_index else found


def _applied(factors: Factors, factor: Node, found: Written, held: Node) -> Node:
    r"""``f(x, y)``, ``p(y \mid x)``, ``f^2(x)``, and the derivative ``f'(x)``."""
    resolver, bracket, items = factors.resolver, factors.pop(), arguments_of(held)
    place, marks = spanning("product", (factor, bracket.base)), (*found.rest, *bracket.marks)
    if any(item.kind == "dots" for item in items):
        return with_marks(factors, resolver.lump(place), bracket.marks)
    while (
        not bracket.marks
        and (more := factors.held())
        and call_evidence(more, factors.rest[0]) == 2
        and more.kind != "number"
    ):
        bracket, items = factors.pop(), [*items, *arguments_of(more)]  # as in B(u)(s)
        place, marks = across(factor, bracket.base), (*found.rest, *bracket.marks)
    primitive = _primitive(resolver, found) if len(items) == 1 else None
    node = resolver.symbol(place, primitive or found, resolver.all(items))
    node.is_gradient = primitive is not None
    signs = [text_of(sign).replace("\\mid", "|") for sign in _separators(held)]
    if set(signs) - {","}:
        gaps = {item.start: (item.end, f"#{node.form.indices + k}") for k, item in enumerate(items, 1)}
        node.form = node.form._replace(separators=" ".join(signs))
        node.latex = f"{node.latex.rpartition('(')[0]}({text_of(held, gaps)})"
    return with_marks(factors, node, marks)


def _primitive(resolver: Resolver, found: Written) -> Written | None:
    """The function of which this is the derivative. Where functions are variables, f' is just another."""
    stem, indexed, usage = found.stem.removesuffix("_prime"), bool(found.indices), resolver.usage
    is_function = usage.has(Use.CALLED, stem, indexed) or usage.is_declared_function(stem)
    is_other = usage.is_object(stem, indexed) or usage.has(Use.OPERAND, *found.key)
    if stem == found.stem or "prime" in stem or not is_function or is_other:
        return None
    return found._replace(stem=stem, latex=found.latex.replace("'", "").replace("^{\\prime}", ""))


def _separators(held: Node) -> list[Node]:
    parts = held.parts if held.kind in ("list", "given") else ()
    return [each for k, part in enumerate(parts) for each in ([part] if k % 2 else _separators(part))]


def arguments_of(held: Node) -> list[Node]:
    """What commas and bars separate. A pair among them is two arguments."""
    if held.kind in ("list", "given"):
        return [each for part in held.parts[::2] for each in arguments_of(part)]
    inner = enclosed(held)
    return arguments_of(inner) if inner and inner.kind == "list" and held.text == "()" else [held]
