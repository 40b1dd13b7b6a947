"""What a body may be given: its variables, their ranges, and the constants that are built from them."""

from __future__ import annotations

from dataclasses import dataclass

from ...theory.notation import Domain, Expr
from .spaces.space import Space


@dataclass(frozen=True)
class Variables:
    parameters: dict[str, str]
    """The variable or constant that each parameter of the body stands for."""
    domains: dict[str, Domain]
    spaces: dict[str, Space]
    given: tuple[Expr, ...]
    definitions: dict[str, Expr]

    def written_out(self, term: Expr) -> Expr:
        """A term with the formulas of the constants in place of their names."""
        return written_out(term, self.definitions)


def written_out(term: Expr, definitions: dict[str, Expr]) -> Expr:
    for name, formula in reversed(definitions.items()):
        term = term.substitute({name: formula})
    return term
