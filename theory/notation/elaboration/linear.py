"""Vectors and matrices: products, transposes, norms, inner products, gradients and the semidefinite order.

Until a product takes it up, a row vector is the function that takes the inner product with it.
"""

import re
from collections.abc import Sequence

from ...terms.binders import bind, fresh, over, summation
from ...terms.sorts import NUMBER, OUTCOME, TRUTH, Sort, matrix, vector
from ...terms.tree import Expr, call, joined, num
from ..faults import FUNCTION_FORM
from ..names import name_of, spelling_of, subscript
from ..printing.kinds import described
from ..shapes import frobenius_norm, p_norm
from ..syntax.nodes import Node, scripted
from .applications import arguments, enclosed
from .indices import applied, basis, subscripted
from .reader import RULES, Reader, at_outcome, rule

_ROW = "row'"


def _column(term: Expr) -> Expr | None:
    """The vector of which a term is the transpose."""
    return term.args[1].args[0] if term.op == "lambda" and term.args[0].name.startswith(_ROW) else None


def _shaped(reader: Reader, node: Node, term: Expr, guess: Sort | None = None) -> Expr:
    """A vector or a matrix."""
    return term if term.sort.shape else reader.expect(node, term, guess or vector(reader.scope.dimension))


def multiplied(reader: Reader, run: Sequence[tuple[Node | None, Node, Expr]]) -> Expr:
    """The product of factors that are not all numbers. Each comes with the sign before it, and its node."""
    done: list[Expr] = []
    row: tuple[Node, Expr, list[Expr]] | None = None  # a transposed vector, and the factors since
    dotted = False
    for sign, node, term in run:
        factors = row[2] if row else done
        dotted = dotted or bool(sign and sign.text == "·")
        sort = joined("mul", factors).sort if factors else NUMBER
        if (column := _column(term)) is not None:
            if row:
                raise node.error("this row vector follows another")
            if sort.name == "vector":
                done = [call("outer", joined("mul", done), column)]
            else:
                row = node, column, []
            continue
        if term.sort != NUMBER and not term.sort.shape:
            reader.expect(node, term, NUMBER)
        if term.sort.name == sort.name == "vector":
            if not dotted:
                raise node.error(
                    "a product of two vectors is not read", "inner(a, b)", r"a^\top b", r"a \cdot b"
                )
            done = [call("inner", joined("mul", done), reader.expect(node, term, sort))]
            continue
        if sort.name == "matrix" and term.sort.name == "vector":
            term = reader.expect(node, term, vector(sort.shape[1]))
        factors.append(term)
        dotted = dotted and term.sort.name != "vector"
        if row and term.sort.name == "vector":
            done.append(call("inner", *reader.alike((row[0], node), [row[1], joined("mul", factors)])))
            row = None
    if row:
        if row[2]:
            reader.revise(row[2][-1], row[1].sort)
        raise row[0].error("a row vector is read only in a product with a column, as in a^\\top b")
    return joined("mul", done)


def superscripted(reader: Reader, node: Node, x: Expr, script: Node) -> Expr | None:
    """A transpose or a complement, or None if the superscript is an exponent."""
    content = script.unbraced
    if content.kind == "number" and x.sort is NUMBER:
        return None
    inverted = content.kind == "signed" and content.parts[0].text == "-"
    mark = content.parts[1].unbraced if inverted else content
    letter = (
        "top"
        if (mark.kind, mark.text) == ("constant", "true")
        else name_of(mark)
        if mark.kind != "number"
        else None
    )
    if x.sort == TRUTH and (letter in ("c", "C", "c_sf") or mark.text == "\\complement"):
        return Expr("not", x)
    is_name = (
        letter == "T"
        and mark.kind == "word"
        and (letter in reader.scope or letter in reader.bound or reader.scope.closed_form)
    )
    if letter not in ("top", "T", "T_sf") or (
        x.sort == NUMBER and (is_name or (letter != "top" and reader.scope.matches(letter)))
    ):
        if x.sort.name != "matrix":
            reader.expect(node.base, x, NUMBER)
        return None
    if letter == "T" and x.sort == NUMBER and not x.variables - reader.scope.declared:
        return None
    reader.beyond_closed_form(node, "a transpose")
    x = _shaped(reader, node.base, x)
    if is_name and (x.sort.name == "matrix" or inverted) and x.sort.shape[0] == x.sort.shape[-1]:
        raise node.error("T is declared, so this may be a power or a transpose", rf"{x}^\top", f"{x}^(1*T)")
    return transposed(x ** num(-1) if inverted else x)


def transposed(x: Expr) -> Expr:
    """The row of a vector, or the transpose of a matrix."""
    if x.sort.name != "vector":
        return call("transpose", x)
    y = fresh(_ROW, x.variables, x.sort)
    return bind(y, call("inner", x, y))


def absolute(reader: Reader, node: Node) -> Expr:
    """Single bars: an absolute value or the size of a set. Doubled, they are a norm."""
    content = node.parts[0]
    if (inner := _doubled(reader, node)) is not None:
        return _norm(reader, node, inner, None)
    x = reader.term(content)
    if x.sort.is_function and x.sort.parts[1] == TRUTH and x.sort.parts[0] != OUTCOME:
        return over("integral", fresh("x", x.variables, x.sort.parts[0]), call("counting", x), num(1))
    if x.sort.shape:
        raise node.error(
            f"single bars around {described(x.sort)} can mean several things", r"\|x\|", r"\det(A)"
        )
    return Expr("abs", reader.expect(content, x, NUMBER))


def _doubled(reader: Reader, node: Node) -> Node | None:
    """What ``||x||`` holds."""
    inner = node.parts[0]
    if node.text != "||" or (inner.kind, inner.text) != ("group", "||"):
        return None
    plain = all(each.tokens[0].text in ("|", "\\vert", "\\big", "\\Big") for each in (node, inner))
    return (
        inner.parts[0] if plain or (reader.scope.kinds and reader.term(inner.parts[0]).sort.shape) else None
    )


@rule("‖‖")
def _plain_norm(reader: Reader, node: Node) -> Expr:
    return _norm(reader, node, node.parts[0], None)


@rule("call norm")
def _norm_call(reader: Reader, node: Node) -> Expr:
    content, *which = arguments(node)
    if len(which) > 1 or node.parts[0].marks:
        raise node.error("a norm is written norm(x), or norm(x, p)")
    return _norm(reader, node, content, which[0] if which else None)


@rule("subscript")
def _subscript(reader: Reader, node: Node) -> Expr:
    """A subscript on what is not a name: a norm's, an inner product's, or a coordinate."""
    base, script = scripted(node.base, node.marks[:-1]), node.marks[-1].parts[0]
    if base.kind == "group" and (content := base.parts[0] if base.text == "‖‖" else _doubled(reader, base)):
        return _norm(reader, node, content, script)
    if base.kind == "call" and base.text == "norm" and len(arguments(base)) == 1:
        return _norm(reader, node, arguments(base)[0], script)
    if base.text == "⟨⟩":
        x, y = _pair(reader, base, base.parts[0].items)
        return call("inner", x, reader.expect(script, reader.term(script), matrix(*x.sort.shape * 2)) * y)
    if not (term := reader.term(base)).sort.shape:
        raise node.marks[-1].error(
            "only a variable, a vector, a norm or a logarithm takes a subscript, besides (x)_+"
        )
    return subscripted(reader, term, [script])


def _norm(reader: Reader, node: Node, content: Node, script: Node | None) -> Expr:
    reader.beyond_closed_form(node, "a norm")
    which = re.sub(r"^\{?ell[_^,]?|\}$", "", subscript(script)) if script else "2"
    size = reader.scope.dimension
    x = _shaped(reader, content, reader.term(content), matrix(size, size) if which in ("F", "op") else None)
    if which == "2" or (x.sort.name == "matrix" and which == "op"):
        return call("norm", x)
    assert script is not None
    if x.sort.name == "matrix":
        if which not in ("F", "Fro", "fro"):
            raise script.error(f"a matrix norm other than the operator's and Frobenius's {FUNCTION_FORM}")
        return frobenius_norm(x)
    if which in ("0", "star", "{star}"):
        raise script.error(f"this norm {FUNCTION_FORM}")
    p = (
        None
        if which in ("infty", "oo", "inf")
        else num(int(which))
        if which.isdigit() and len(which) < 9
        else reader.value(script)
    )
    if p is not None and p.sort.shape:
        return call("sqrt", call("inner", x, reader.expect(script, p, matrix(*x.sort.shape * 2)) * x))
    return p_norm(x, p)


def _pair(reader: Reader, node: Node, items: Sequence[Node]) -> list[Expr]:
    reader.beyond_closed_form(node, "an inner product")
    if len(items) != 2:
        raise node.error("an inner product has two arguments, with a comma between them")
    x, y = reader.alike(items, [reader.value(item) for item in items])
    if x.sort == NUMBER:
        reader.revise(y, vector(reader.scope.dimension))
    return [_shaped(reader, items[0], x), y]


@rule("⟨⟩", "call inner")
def _inner(reader: Reader, node: Node) -> Expr:
    x, y = _pair(reader, node, arguments(node) if node.kind == "call" else node.parts[0].items)
    return call("inner", x, y) if x.sort.name == "vector" else call("trace", call("transpose", x) * y)


@rule(
    *(
        f"call {op}"
        for op in ("trace", "det", "eigmin", "eigmax", "transpose", "semidefinite", "definite", "outer")
    )
)
def _of_matrix(reader: Reader, node: Node) -> Expr:
    reader.beyond_closed_form(node, "a vector or a matrix")
    if node.parts[0].marks:
        raise node.parts[0].error(f"{node.text} takes no script")
    size = reader.scope.dimension
    guess = vector(size) if node.text == "outer" else matrix(size, size)
    return call(node.text, *(_shaped(reader, item, reader.term(item), guess) for item in arguments(node)))


@rule("relation preceq", "relation succeq", "relation prec", "relation succ")
def _semidefinite(reader: Reader, node: Node) -> Expr:
    left, sign, right = node.parts
    reader.beyond_closed_form(sign, "a matrix")
    sides = (left, right) if sign.text.startswith("succ") else (right, left)
    large, small = reader.alike(sides, [reader.value(side) for side in sides])
    large = _shaped(reader, sides[0], large, matrix(*[reader.scope.dimension] * 2))
    return call(
        "semidefinite" if sign.text.endswith("eq") else "definite",
        large if small.op == "zero" else large - small,
    )


def _dimension(reader: Reader, node: Node) -> str:
    """The dimension that a node names, or that of the vector that it is."""
    content = enclosed(node) or node.unbraced
    if (name := name_of(content) or content.text) in reader.scope.dimensions:
        return name
    if not (shape := reader.term(node).sort.shape):
        raise node.error("this is not the dimension of a declared vector; declare one as vector in R^d")
    return shape[0]


@rule("call identity", "call zero", "call dim", "call basis")
def _constant(reader: Reader, node: Node) -> Expr:
    """``I``, ``I_d``, ``e_i`` and ``dim``; with named dimensions, ``zero(m, n)`` and ``basis(i, d)``."""
    reader.beyond_closed_form(node, "a vector or a matrix")
    script, scope = node.parts[0].script("_"), reader.scope
    items = list(arguments(node) or ([script] if script else []))
    index = items.pop(0) if node.text == "basis" and items else None
    if node.text == "identity" and script and len(scope.dimensions) < 2:
        items = []  # there is only one size that it can have
    shape = [_dimension(reader, item) for item in items]
    if node.text == "zero" and not shape:
        return num(0)
    shape = shape or [scope.dimension]
    if len(shape) > 1 + (node.text == "zero") or (node.text == "basis" and not index):
        raise node.error(f"{node.text} does not take these arguments")
    if node.text == "dim":
        return Expr("dimension", name=shape[0])
    if index:
        return basis(reader, index, shape[0])
    return Expr(
        node.text,
        sort=vector(*shape) if len(shape) == 1 and node.text == "zero" else matrix(shape[0], shape[-1]),
    )


def ones(reader: Reader) -> Expr:
    """The vector whose coordinates are all 1."""
    i, size = fresh("i", ()), reader.scope.dimension
    return summation(i, 1, Expr("dimension", name=size), Expr("basis", i, sort=vector(size)))


@rule("gradient")
def _gradient(reader: Reader, node: Node) -> Expr:
    return _gradient_of(reader, node, reader.term(node.parts[1]))


def _gradient_of(reader: Reader, node: Node, f: Expr) -> Expr:
    reader.beyond_closed_form(node, "a gradient")
    if node.parts[0].script("^"):
        raise node.error(f"a Hessian {FUNCTION_FORM}")
    if not f.sort.is_function:
        reader.revise(f, Sort("function", parts=(NUMBER, NUMBER)))
        raise node.parts[1].error(f"a function is needed here, and this is {described(f.sort)}")
    return call("gradient", f)


@rule("gradient at")
def _gradient_at(reader: Reader, node: Node) -> Expr:
    r"""Of several arguments, it is in the one that ``\nabla_w`` names, or in the one before a semicolon."""
    gradient, items = node.parts[0], arguments(node)
    script, f = gradient.parts[0].script("_"), reader.term(gradient.parts[1])
    held = enclosed(node.parts[1])
    places = [0] if len(items) == 1 or (held and held.parts[1].text == ";") else []
    if script:
        letters = [
            found and found.letter.text
            for found in map(spelling_of, (script, *(enclosed(i) or i for i in items)))
        ]
        places = [i for i, letter in enumerate(letters[1:]) if letter and letter == letters[0]]
    if len(places) != 1:
        raise node.error(
            "it is not clear in which argument this gradient is", r"\nabla_x f(x, y)", r"\nabla f(x; y)"
        )
    values = [reader.term(item) for item in items]
    if len(items) > 1 or (f.sort.is_function and f.sort.parts[1].parts[:1] == (OUTCOME,)):
        for item, value in zip(items, values, strict=True):  # so that any guess is revised
            f = applied(reader, f, item, value)
        x = fresh("u", f.variables, values[places[0]].sort)
        f = reader.term(gradient.parts[1])
        for i, (item, value) in enumerate(zip(items, values, strict=True)):
            f = applied(reader, f, item, x if i == places[0] else value)
        f = bind(x, at_outcome(f))
    return applied(reader, _gradient_of(reader, gradient, f), items[places[0]], values[places[0]])


@rule("call card")
def _size(reader: Reader, node: Node) -> Expr:
    where = RULES["set"](reader, node.parts[1].parts[0] if node.parts[1].kind == "group" else node.parts[1])
    return over("integral", fresh("x", where.variables, where.sort.parts[0]), call("counting", where), num(1))
