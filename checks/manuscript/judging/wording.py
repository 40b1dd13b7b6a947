"""Terms, conditions and changes in words, with the mathematics in the manuscript's own spellings."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from ....theory.terms.kinds import Kind
from ....theory.terms.tree import Expr, var
from ..steps import Fact
from ..symbols.printing import latex
from .cases import Premise
from .changes import Change

_SIGNS = {"eq": "=", "le": r"\le", "ge": r"\ge", "lt": "<", "gt": ">"}


@dataclass(frozen=True)
class Wording:
    spellings: Mapping[str, str]

    def formula(self, term: Expr) -> str:
        return f"${latex(term, self.spellings)}$"

    def condition(self, premise: Premise) -> str:
        if isinstance(premise.where, Kind) and premise.where.values:
            return f"{self.formula(premise.where.values.conditions(var(premise.name))[0])} throughout"
        return self.formula(premise.formula.args[0])

    def need(self, requirement: Expr) -> str:
        """What a term needs in order to have a value."""
        if requirement.op == "finite":
            return f"{self.formula(requirement.args[0])} exists"
        return self.formula(requirement)

    def change(self, change: Change) -> str:
        if change.kind == "relation":
            return f"${_SIGNS[change.new.op]}$ in the place of ${_SIGNS[change.old.op]}$"
        return f"{self.formula(change.new)} in the place of {self.formula(change.old)}"


def cited(fact: Fact) -> str:
    """A fact as the manuscript has it, with its place."""
    place = f"{fact.token.file.name}:{fact.token.line}"
    return f"{fact.quote} ({', '.join(filter(None, (fact.name.strip('()'), place)))})"
