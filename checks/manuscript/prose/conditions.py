"""The conditions and the quantifiers that one group of clauses gives."""

from __future__ import annotations

from ..document import Inline, Tokens
from .assertions import Binding, Condition, Declaration, Statement
from .clauses import Group
from .context import Context, bound_by, stems_of
from .drafts import condition_of, content_of
from .shapes import outline
from .statements import unmodelled

_ANY = "fixed|given|arbitrary"


def conditions_of(group: Group, context: Context, *, is_supposing: bool) -> list[Condition]:
    """``is_supposing`` says that they are to bear on a supposition or a definition."""
    binding, statements, words = group.binding, group.statements, group.words
    if group.role == "unless":
        return denial_of([condition_of(binding, each) for each in statements], group)
    if words.match("there") and not words.formulas and not words.search("constants?"):
        return []
    is_vague = group.role == "for" and not any(map(content_of, statements)) and not words.search(_ANY)
    if group.is_void or is_vague or group.role == "within" or (not statements and binding is not Binding.ALL):
        return [Condition(binding, unmodelled(words))]
    conditions: list[Condition] = []
    for statement in statements:
        bound = bound_by(conditions)
        free = (symbol for symbol in statement.symbols if bound.isdisjoint(stems_of([symbol])))
        own = tuple(symbol for symbol in free if _binds(symbol, statement, group, context, is_supposing))
        is_restriction = binding is Binding.ALL and not own and not bound
        conditions.append(condition_of(Binding.IF if is_restriction else binding, statement, own))
    return [each for each in conditions if each.content or each.symbols]


def denial_of(conditions: list[Condition], group: Group) -> list[Condition]:
    """Only one plain formula is negated. The denial of anything else is not modelled."""
    is_plain = len(conditions) == 1 and type(conditions[0].content) is Inline
    if is_plain and not group.is_void:
        return [conditions[0]._replace(is_negated=True)]
    return [Condition(Binding.IF, unmodelled(group.words))]


def _binds(symbol: Tokens, statement: Statement, group: Group, context: Context, is_supposing: bool) -> bool:
    """A bare "for" before a symbol that is already there only restricts it."""
    content = statement.content
    if group.role != "for":
        return group.binding in (Binding.ALL, Binding.SOME)
    if statement.name and isinstance(content, Inline) and len(outline(content).sides[1]) == 1:
        return False
    if isinstance(content, Declaration) or group.words.search(_ANY):
        return True
    is_letter = len(symbol) == 1 and len(symbol[0].text) == 1 and symbol[0].text.islower()
    return context.are_new([symbol]) or (is_letter and is_supposing)
