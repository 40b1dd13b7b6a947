"""The term of a symbol: a variable at its indices, its arguments and the outcome."""

from collections.abc import Sequence

from .....theory.terms.binders import OMEGA, bind, fresh
from .....theory.terms.kinds import Kind
from .....theory.terms.sorts import DIMENSION, NUMBER, OUTCOME, TRUTH, Sort, function, set_of
from .....theory.terms.tree import Expr, call, num
from ..evidence import Use
from ..resolution.nodes import Form, Symbol, holes
from ..shapes.looks import Shape
from ..spelling import letter_of
from .reader import LenientReader, Wanted, rule

_IDENTITIES = ("I", "I_bf", "I_bb", "Id")


@rule("symbol")
def _symbol(reader: LenientReader, node: Symbol) -> Expr:
    return (
        num(0) if node.text in ("zero_bf", "zero_vec") else value_of(reader, node, reader.sort_of(node, node))
    )


@rule("wanted")
def _wanted(reader: LenientReader, node: Wanted) -> Expr:
    if node.sort.parts[1:] == (TRUTH,):
        return as_set(reader, node.symbol, node.sort.parts[0])
    return value_of(reader, node.symbol, node.sort)


def value_of(reader: LenientReader, node: Symbol, sort: Sort) -> Expr:
    form = node.form
    if len(node.parts) < form.indices + form.arity:
        return entire(reader, node)
    if form.name in reader.bound and not (form.indices or form.arity or sort == TRUTH):
        return reader.bound[form.name].variable
    parts = _parts(reader, node)
    if form.is_opaque:
        return _at_outcome(reader, node, form, node.latex, parts, sort)
    if reader.usage.is_complex(form.stem):
        reader.doubt()
        reader.guesses.append(f"${stem_of(node)}$ is real")
    is_signed = form.stem.removeprefix(letter_of(form.stem)) in ("_plus", "_minus") and form.indices < 2
    reader.doubt(sort == NUMBER and is_signed)  # a label, or a positive part
    if sort == NUMBER and form == Form(f"{form.stem[0].upper()}_bf"):
        reader.doubt()  # an order of matrices may be written as that of numbers
        reader.guesses.append(f"${stem_of(node)}$ is a number")
    if node.is_gradient:
        return _gradient(reader, node, parts)
    if form.stem in _IDENTITIES and sort.name == "matrix" and not form.arity and not form.upper:
        return Expr("identity", sort=sort)
    if form.arity and _is_object(reader, form):
        arguments = [_object(reader, node, parts[: form.indices]), *parts[form.indices :]]
        value = Form("opaque_value", arity=len(arguments), separators=form.separators)
        return reader.applied(value, f"#1({holes(form.arity, 2)})", arguments, sort)
    if (entry := _entry(reader, node, parts, sort)) is not None:
        return entry
    reader.doubt([part.sort for part in parts] != reader.variables.usual_parts(form))
    return _at_outcome(reader, node, form, node.latex, parts, sort)


def as_set(reader: LenientReader, node: Symbol, member: Sort) -> Expr:
    """A set that is itself a variable is known by an unknown test of membership."""
    if not node.form.is_opaque and _is_object(reader, node.form):
        name = value_of(reader, node, reader.variables.sort(node.form))
        return reader.unknown("members", "#1", [name], set_of(member))
    return _at_outcome(reader, node, node.form, node.latex, _parts(reader, node), set_of(member))


def entire(reader: LenientReader, node: Symbol) -> Expr:
    """A sequence or a function as a whole, or a plain symbol as a function of the outcome."""
    form, variables = node.form, reader.variables
    if form.name in reader.bound and (not form.indices or form.name in reader.owners):
        return reader.bound[form.name].variable
    if form.arity and _is_object(reader, form):
        return entire(reader, Symbol(node, form.uncalled, node.latex.rpartition("(")[0]))
    if whole := _holder(reader, form):
        return entire(reader, Symbol(node, whole, _without_subscripts(node, whole)))
    sort = function(OUTCOME, variables.sort(form)) if _is_random(reader, node, ()) else variables.sort(form)
    return variables.variable(form, node.latex, variables.usual_parts(form), sort)


def stem_of(node: Symbol) -> str:
    return node.latex.partition("#")[0].rstrip("_^{([")


def _parts(reader: LenientReader, node: Symbol) -> list[Expr]:
    parts = [reader.term(part) for part in node.parts]
    if node.is_wary:
        return [*parts, *(each.variable for each in reader.bound.values())]
    if node.form.is_opaque:
        return parts + reader.points * node.is_lump
    usual = zip(parts, reader.variables.usual_parts(node.form), strict=True)
    return [Expr("zero", sort=sort) if sort.shape and part == num(0) else part for part, sort in usual]


def _is_random(reader: LenientReader, node: Symbol, parts: Sequence[Expr]) -> bool:
    form, usage = node.form, reader.usage
    if not reader.random or (form.stem in reader.fixed and not form.indices):
        return False
    if form.is_opaque:
        has_outcome = any(OMEGA.name in part.variables for part in parts)
        may_hide = (node.is_wary and reader.is_averaged) or (has_outcome and (node.is_lump or node.is_wary))
        return may_hide or any(takes_outcome(part.sort) for part in parts)
    has_drawn_parts = reader.shapes.known(form) and usage.has(Use.DRAWN, form.stem, True)
    if usage.is_random(form.key) or (
        has_drawn_parts and form.stem not in ("x", "w") and not usage.is_shown_fixed(form.key)
    ):
        return True
    is_index = form.name in tuple("ijkmnst") and usage.is_integer(form.name)
    if reader.is_averaged and not (is_index or usage.is_shown_fixed(form.key)):
        reader.guesses.append(f"${stem_of(node)}$ is not random")
    return False


def takes_outcome(sort: Sort) -> bool:
    return sort.is_function and (sort.parts[0] == OUTCOME or takes_outcome(sort.parts[1]))


def _at_outcome(
    reader: LenientReader, node: Symbol, form: Form, latex: str, parts: Sequence[Expr], sort: Sort
) -> Expr:
    is_event = sort == TRUTH and not (parts and form.is_opaque)
    if is_event or _is_random(reader, node, parts):
        return call("apply", reader.applied(form, latex, parts, function(OUTCOME, sort)), OMEGA)
    return reader.applied(form, latex, parts, sort)


def _is_object(reader: LenientReader, form: Form) -> bool:
    return (form.name in reader.bound and not form.indices) or reader.usage.is_object(*form.key)


def _object(reader: LenientReader, node: Symbol, indices: Sequence[Expr]) -> Expr:
    """The value that stands for a function which is itself a variable."""
    if not indices and node.text in reader.bound:
        return reader.bound[node.text].variable
    form = node.form.uncalled
    return _at_outcome(
        reader, node, form, node.latex.rpartition("(")[0], indices, reader.variables.sort(form)
    )


def _gradient(reader: LenientReader, node: Symbol, parts: Sequence[Expr]) -> Expr:
    if _is_object(reader, node.form):
        raise node.error("the gradient of a bound function is not read")
    *indices, point = parts
    x = fresh("u", reader.bound.keys() | reader.variables.spellings.keys(), point.sort)
    value = _at_outcome(reader, node, node.form, node.latex, [*indices, x], NUMBER)
    head = f = value.args[0] if value.args[1] == x else bind(x, value)
    while head.op == "apply":
        head = head.args[0]
    if head.op == "var" and (head == f or head.sort.name == "sequence"):
        reader.variables.kinds[head.name] = Kind(head.sort, (("differentiable", None),))
    return call("apply", call("gradient", f), point)


def _holder(reader: LenientReader, form: Form) -> Form | None:
    """The x of which ``x_i`` is a part: a vector, a matrix, or a bound variable that has no other use."""
    for count in (1, 2)[: form.lower] if not form.arity else ():
        whole = form._replace(lower=form.lower - count)
        shape, own = reader.shapes.known(whole), reader.shapes.of(form)
        is_owned = form.name in reader.owners and not whole.indices
        if is_owned or (shape in (Shape.VECTOR, Shape.MATRIX) and (shape, own) == (count, Shape.NUMBER)):
            return whole
    return None


def _without_subscripts(node: Symbol, whole: Form) -> str:
    start, _, rest = node.latex.partition("_{#1")
    return start + f"_{{{holes(whole.lower)}}}" * bool(whole.lower) + rest.partition("}")[2]


def _entry(reader: LenientReader, node: Symbol, parts: Sequence[Expr], sort: Sort) -> Expr | None:
    """A coordinate needs a named dimension, without which its index cannot be shown to be in range."""
    form, variables = node.form, reader.variables
    if not (whole := _holder(reader, form)):
        if form.name in reader.owners and form.indices:
            raise node.error("it is not clear how this depends on the bound variable")
        return None
    indices, others = parts[whole.lower : form.lower], [*parts[: whole.lower], *parts[form.lower :]]
    if not others and form.name in reader.bound:
        x = reader.bound[form.name].variable
    else:
        x = _at_outcome(
            reader,
            Symbol(node, whole, node.latex),
            whole,
            _without_subscripts(node, whole),
            others,
            variables.sort(whole),
        )
    is_counted = all(index.sort == NUMBER and index != num(0) for index in indices)
    is_counted = is_counted and reader.usage.is_counted(form.stem, form.lower - 1)
    if (
        sort == NUMBER
        and len(x.sort.shape) == len(indices)
        and is_counted
        and variables.dimension != DIMENSION
    ):
        for bound in (reader.bound[i.name] for i in indices if i.op == "var" and i.name in reader.bound):
            bound.dimension = variables.dimension
        row, *column = (Expr("basis", reader.whole(i), sort=variables.sort_of(Shape.VECTOR)) for i in indices)
        return call("inner", x * column[0] if column else x, row)
    return reader.unknown("entry", f"{{#1}}_{{{holes(len(indices), 2)}}}", [x, *indices], sort)
