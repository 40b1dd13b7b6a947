"""Sequences that a model defines by recursion."""

from __future__ import annotations

from typing import Any

from ....theory.terms import sorts
from ....theory.terms.binders import as_set, value_at
from ....theory.terms.functions import is_whole
from ....theory.terms.sorts import NUMBER
from ....theory.terms.tree import FALSE, TRUE, Expr, call, num
from ..goals import require
from ..normal_form.context import Context
from .arithmetic import connective
from .matrices import built, entrywise, flat
from .unfolding import Unfolding

_LONGEST, _DEEPEST = 1000, 12


class Recursion:
    """Some sequences, each written ``k -> piecewise(k <= start, first, next)``.

    Only ``next`` mentions these sequences: at an index below k, or at k itself if that sequence is listed
    earlier. So they have a term at every integer, by induction. The same induction shows that their numbers
    lie where they are declared to. At an index that is not known, a term is that of an unknown function.
    """

    def __init__(self, unfolding: Unfolding, ranges: dict[str, Any]) -> None:
        """``ranges`` has the domain of each sequence's numbers, or None."""
        self._unfolding, self._scope, self._ranges = unfolding, unfolding.scope, ranges
        self._starts, self._unknowns, self._terms = {}, {}, {}
        self._defining: tuple[str, Expr] | None = None
        for name in ranges:
            term = unfolding.terms[name]
            require(term.op == "lambda" and term.args[1].op == "piecewise", f"{name} is not a recursion")
            test, first, _ = term.args[1].args
            start = test.args[1] if test.op == "le" and test.args[0].op == "bound" else TRUE
            require(
                start.op == "num" and start.number.denominator == 1 and first.variables.isdisjoint(ranges),
                f"{name} has no first terms",
            )
            self._starts[name], result = start.number, term.sort.parts[1]
            unknown = lambda *_: self._scope.variable(sorts.function(NUMBER, NUMBER))  # noqa: E731
            self._unknowns[name] = built(*self._scope.size(result), unknown) if result.shape else unknown()
            unfolding.named[name] = lambda k, name=name: self._term(name, k)

    def justify(self) -> None:
        """Leave the steps of the induction to be proved."""
        for name in self._ranges:
            self._scope.need(
                self._in_range(name, self._step(name, num(self._starts[name])))
            )  # it is not empty
            k = self._scope.variable()
            self._defining = name, k
            with self._scope.given(is_whole(k), opens=True):
                self._scope.need(self._in_range(name, self._step(name, k)))
        self._defining = None

    def _step(self, name: str, k: Expr) -> Any:
        return self._unfolding.value(self._unfolding.terms[name].args[1], (k,))

    def _in_range(self, name: str, value: Any) -> Expr:
        if self._ranges[name] is None:
            return TRUE
        return connective("and", map(self._unfolding.value(as_set(self._ranges[name])), flat(value)))

    def _term(self, name: str, k: Expr) -> Any:
        scope, start = self._scope, num(self._starts[name])
        if self._defining is not None:
            (defined, index), order = self._defining, list(self._ranges)
            scope.need(scope.compare("le" if order.index(name) < order.index(defined) else "lt", k, index))
            return self._unknown(name, k)
        if (name, k) in self._terms:
            return self._terms[name, k]
        if k.op == "num" and not scope.guards:
            require(k.number - start.number <= _LONGEST, "a recursion is too long")
            for index in (*map(num, range(int(start.number), int(k.number))), k):
                if (name, index) not in self._terms:
                    self._terms[name, index] = self._step(name, index)
            return self._terms[name, k]
        # Go back to the index at which a quantifier opened, so that both sides of a recurrence meet there.
        form, is_early = Context().form(k), scope.compare("le", k, start)
        if is_early == TRUE or (is_early == FALSE and 0 <= form.terms.get((), 0) < _DEEPEST):
            return self._step(name, form.expr)
        return self._unknown(name, form.expr)

    def _unknown(self, name: str, k: Expr) -> Any:
        value = entrywise(lambda f: value_at(f, k), self._unknowns[name])
        for bound in self._ranges[name].conditions("") if self._ranges[name] else ():
            self._scope.facts += [
                call(bound.op, x, self._unfolding.value(bound.args[1])) for x in flat(value)
            ]
        return value
