"""What makes a term well formed, beyond the sorts of arguments that ``Expr`` checks."""

from collections.abc import Iterable

from ...theory.terms.definedness import requirement
from ...theory.terms.sorts import NUMBER, Sort, SortError
from ...theory.terms.tree import DECLARED, Expr
from .growth import ORDERS

# The number of dimensions and of parts that each sort has.
_SORTS: dict[str, tuple[int, int]] = dict.fromkeys(("number", "truth", "outcome", "sigma-algebra"), (0, 0))
_SORTS |= {"vector": (1, 0), "matrix": (2, 0), "function": (0, 2), "sequence": (0, 2), "measure": (0, 1)}


def _is_known(sort: Sort) -> bool:
    fits = _SORTS.get(sort.name) == (len(sort.shape), len(sort.parts)) and all(map(_is_known, sort.parts))
    return fits and (sort.name != "sequence" or sort.parts[0] == NUMBER)


def check_terms(terms: Iterable[Expr]) -> None:
    """Raise ArithmeticError unless all are well formed."""
    pending, seen = [*terms], set[Expr]()
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            check_node(node)
            pending += node.args


def check_node(node: Expr) -> None:
    """Raise ArithmeticError unless a node is well formed, given that its arguments are."""
    op, args, sort = node.op, node.args, node.sort
    if op == "lambda":
        fits = args[0].op == "parameter" and _refers_rightly(args[1], args[0].sort, 0)
    elif op in DECLARED:
        fits = [arg.sort for arg in args] == [NUMBER] * (op == "basis") and node.number >= 0
        fits &= _is_known(sort) and {
            "zero": bool(sort.shape),
            "basis": sort.name == "vector",
            "identity": sort.shape[:1] * 2 == sort.shape != (),
        }.get(op, True)
    else:
        fits = all(arg.op != "parameter" for arg in args)
        if not node.loose and op not in ("oo", *ORDERS):
            requirement(node)
    if not fits:
        raise SortError(f"{op} is ill formed")


def _refers_rightly(node: Expr, sort: Sort, depth: int) -> bool:
    """Whether each reference to a parameter has its sort."""
    if node.loose <= depth or node.op == "bound":
        return node.op != "bound" or node.number != depth or node.sort == sort
    return all(_refers_rightly(arg, sort, depth + (node.op == "lambda")) for arg in node.args)
