"""A function at an argument, a sequence at an index, a vector's coordinates and a matrix's entries."""

from collections.abc import Sequence

from ...terms.domains import Domain
from ...terms.sorts import NUMBER, OUTCOME, function, sequence, vector
from ...terms.tree import Expr, call
from ..printing.kinds import described
from ..syntax.nodes import Node
from .applications import enclosed
from .reader import Reader, at_outcome


def applied(reader: Reader, head: Expr, node: Node, argument: Expr) -> Expr:
    """A function's value. Where they do not fit, the sort of either may have been a guess."""
    sort = head.sort
    if not sort.is_function or sort.parts[0] == OUTCOME:
        is_term = head.op == "apply" and head.args[0].sort.name == "sequence"
        reader.revise(head, function(argument.sort, sort))
        if is_term and argument.sort == NUMBER:
            reader.revise(head, sequence(sort))
        raise node.error(f"{head} is {described(sort)}, and takes no further argument")
    if sort.name == "sequence":
        return call("apply", head, _whole(reader, node, reader.expect(node, argument, NUMBER)))
    if sort.parts[0] == NUMBER and argument.sort != NUMBER and not argument.is_formula:
        reader.revise(head, function(argument.sort, sort.parts[1]))
    return call("apply", head, reader.expect(node, argument, sort.parts[0]))


def _whole(reader: Reader, node: Node, index: Expr) -> Expr:
    """An index, whose bound variables are thereby integers."""
    pending = [index]
    while pending:
        if (part := pending.pop()).op in ("add", "sub", "neg", "mul"):
            pending += part.args
        elif part.op == "var" and part.name in reader.bound:
            reader.bound[part.name].whole = True
        elif isinstance(domain := reader.scope.range_of(part.name), Domain) and not domain.integer:
            raise node.error(
                f"an index is an integer, and {part.name} is not declared as one", '"integers [1, oo)"'
            )
    return index


def split_indices(script: Node, *, both: bool) -> Sequence[Node]:
    """The indices in a subscript. ``both`` says that two characters side by side are two indices."""
    content = enclosed(script) or script.unbraced
    if content.kind == "product" and len(content.parts) == 2 and both and content.parts[0].kind != "number":
        return content.parts
    if content.kind in ("word", "number") and len(content.text) == 2 and both:
        kinds = ["number" if c.isdigit() else "word" for c in content.text]
        return [
            Node(kinds[k], content.text[k], (), content.line, content.start + k, content.start + k + 1)
            for k in (0, 1)
        ]
    return content.items


def _is_pair(reader: Reader, script: Node, term: Expr) -> bool:
    """``A_{12}`` is an entry and ``a_{ij}`` has two indices, but ``a_{kn}`` may have one."""
    content = script.unbraced
    if at_outcome(term).sort.name == "matrix":
        return True
    letters = (
        content.text
        if content.kind == "word"
        else "".join(p.text for p in content.parts if p.kind == "word" and content.kind == "product")
    )
    if (
        len(letters) != 2
        or not letters.isalpha()
        or letters in reader.scope
        or letters in reader.bound
        or len(content.parts) > 2
    ):
        return False
    if abs(ord(letters[0]) - ord(letters[1])) > 1:
        raise script.error("this may be two indices or their product", ", ".join(letters), "*".join(letters))
    return True


def subscripted(reader: Reader, term: Expr, scripts: Sequence[Node]) -> Expr:
    """A term under its subscripts."""
    pending = [
        index for script in scripts for index in split_indices(script, both=_is_pair(reader, script, term))
    ]
    definition = reader.scope.definitions.get(term.name)
    parameters = definition.subscripts if definition else 0
    while pending:
        node = pending.pop(0)
        if term.sort.name == "sequence" or parameters:
            term, parameters = (
                call("apply", term, _whole(reader, node, reader.number(node))),
                max(parameters - 1, 0),
            )
        elif (value := at_outcome(term)).sort.name == "matrix":
            if not pending:
                raise node.error("an entry of a matrix has two indices")
            column = value * basis(reader, pending.pop(0), value.sort.shape[1])
            term = call("inner", column, basis(reader, node, value.sort.shape[0]))
        elif value.sort.name == "vector":
            term = call("inner", value, basis(reader, node, value.sort.shape[0]))
        else:
            reader.revise(term, sequence(term.sort) if term.op == "apply" else vector(reader.scope.dimension))
            raise node.error(f"{term} is {described(term.sort)}, and takes no further subscript")
    return term


def basis(reader: Reader, node: Node, dimension: str) -> Expr:
    """The unit vector of a coordinate."""
    index = _whole(reader, node, reader.number(node))
    if index.op == "num" and (index.number < 1 or index.number.denominator > 1):
        raise node.error("coordinates are counted from 1; if this is the name of another vector, declare it")
    if index.op == "var" and index.name in reader.bound:
        reader.bound[index.name].dimension = dimension
    return Expr("basis", index, sort=vector(dimension))
