"""Terms, conditions and changes in words, with the mathematics in the manuscript's own spellings."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from ....theory.terms.binders import parameter_of, value_at
from ....theory.terms.kinds import Kind
from ....theory.terms.tree import Expr, var
from ..steps import Fact
from ..symbols.printing import latex
from .cases import Premise

_SHORT = 14  # nodes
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

    def change(self, old: Expr, new: Expr) -> str:
        """How one claim differs from another, with enough around the change to find it by."""
        taken = old.variables
        while old.op == new.op and len(old.args) == len(new.args) and (old.is_formula or old.size > _SHORT):
            if old.op == "lambda":
                x = parameter_of(old, taken)
                old, new, taken = value_at(old, x), value_at(new, x), taken | {x.name}
                continue
            pairs = [pair for pair in zip(old.args, new.args, strict=True) if pair[0] != pair[1]]
            if (
                len(pairs) != 1
                or pairs[0][0].op in ("range", "counting")
                or (not old.is_formula and pairs[0][0].size < 4)
            ):
                break
            old, new = pairs[0]
        if old.op in _SIGNS and old.args == new.args:
            return f"${_SIGNS[new.op]}$ in the place of ${_SIGNS[old.op]}$"
        return f"{self.formula(new)} in the place of {self.formula(old)}"


def cited(fact: Fact) -> str:
    """A fact as the manuscript has it, with its place."""
    place = f"{fact.token.file.name}:{fact.token.line}"
    return f"{fact.quote} ({', '.join(filter(None, (fact.name.strip('()'), place)))})"
