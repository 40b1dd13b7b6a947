"""What the prose says of a symbol, fitted to the sort that the symbol's uses give it."""

from dataclasses import replace

from ....theory.notation.syntax.nodes import Node
from ....theory.terms.domains import Domain
from ....theory.terms.kinds import Kind
from ....theory.terms.sorts import NUMBER, OUTCOME, SIGMA_ALGEBRA, TRUTH, Sort, SortError, function
from ....theory.terms.tree import Expr
from .names import flat_factors, subject_of
from .resolution.nodes import Symbol
from .spelling import written
from .terms.reader import LenientReader
from .terms.symbols import as_set, entire, takes_outcome


def kinds_of(reader: LenientReader, tree: Node, kind: Domain | Kind) -> dict[str, Domain | Kind]:
    """Nothing, if the words are about one term of a sequence or do not fit."""
    factor = flat_factors(subject_of(tree))[0]
    if not (found := written(factor)) or found.rest:
        return {}
    each = NUMBER if isinstance(kind, Domain) else kind.sort
    each = each.parts[1] if each.name == "sequence" else each
    is_function = each.name == "function" and OUTCOME not in each.parts and TRUTH not in each.parts
    node = reader.resolver.symbol(factor, found, [factor] * is_function)
    if any(part.kind == "number" for part in node.parts) or (
        is_function and reader.usage.is_object(*found.key)
    ):
        return {}
    variable = _variable(reader, node, each)
    if variable is None or variable.op != "var" or variable.name not in reader.variables.stems:
        return {}
    if variable.sort == NUMBER:
        values = kind if isinstance(kind, Domain) else kind.values
        return {variable.name: values} if values else {}
    fitted = (
        Kind(variable.sort, values=kind) if isinstance(kind, Domain) else replace(kind, sort=variable.sort)
    )
    # The last argument of a random function is the outcome, so an adjective would say something else of it.
    if is_function and fitted.adjectives and takes_outcome(variable.sort):
        return {}
    try:
        fitted.conditions(variable.name)
    except (SortError, IndexError, KeyError):
        return {}
    return {variable.name: fitted}


def _variable(reader: LenientReader, node: Symbol, sort: Sort) -> Expr | None:
    form, variables = node.form, reader.variables
    if sort in (SIGMA_ALGEBRA, function(OUTCOME, TRUTH)):
        return variables.variable(form, node.latex, variables.usual_parts(form), sort)
    if sort.parts[1:] == (TRUTH,):
        return None if node.parts else as_set(reader, node, variables.sort((form, "member")))
    return entire(reader, node) if sort.name != "measure" else None
