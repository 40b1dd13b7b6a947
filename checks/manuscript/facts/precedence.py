"""Which claims a step may use: those that come before it in the logic, wherever they are printed."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..document import Block, Row
from ..prose.assertions import Mood
from .statements import Harvest, Place, Statement


@dataclass(eq=False)
class Precedence:
    harvest: Harvest
    _uses: dict[Block, frozenset[Block]] = field(default_factory=dict)

    def may_use(self, claim: Statement, place: Place, *, is_cited: bool) -> bool:
        if claim.mood is not Mood.CLAIMED:
            return False
        own, is_earlier = claim.place, claim.position < place.position
        if not claim.is_conclusion and own.proof and own.proof in place.block.lineage():
            return is_earlier
        if any(result in place.results for result in own.results[:1]) or self._restates(claim, place):
            return False
        if not own.results:
            is_in_the_open = own.block.kind in ("section", "document") or own.block in place.block.lineage()
            return is_earlier and (is_cited or is_in_the_open)
        result = own.results[0]
        if is_cited:
            is_being_argued = (
                result not in self.harvest.proofs and not place.results and own.block.parent is place.block
            )
            return not is_being_argued and self.uses(result).isdisjoint(place.results)
        # With no proof environment, the prose after a result may be its proof.
        is_settled = result in self.harvest.proofs or bool(place.results)
        return (
            claim.is_conclusion
            and is_settled
            and max(map(self._end, self.uses(result))) <= place.position
            and (self.uses(result).isdisjoint(place.results))
        )

    def _restates(self, claim: Statement, place: Place) -> bool:
        """Whether it is the result that is being proved, announced or repeated elsewhere."""
        kin = [result.restates or result for result in place.results]
        if any((result.restates or result) in kin for result in claim.place.results[:1]):
            return True
        stated = (each for result in place.results for each in self.harvest.by_target[result])
        return any(each.is_conclusion and each.text == claim.text for each in stated)

    def _end(self, result: Block) -> int:
        return self.harvest.ends[self.harvest.proofs.get(result, result)].position

    def uses(self, result: Block) -> frozenset[Block]:
        """A result, those that its proof cites, and those that theirs do."""
        if result not in self._uses:
            found, pending = {result}, [result]
            while pending:
                targets = map(self.harvest.document.labels.get, self.harvest.cites.get(pending.pop(), ()))
                new = {each for target in targets if target for each in self._results_of(target)} - found
                found |= new
                pending += new
            self._uses[result] = frozenset(each for each in found if each in self.harvest.ends)
        return self._uses[result]

    def _results_of(self, target: Block | Row) -> list[Block]:
        claims = (each for each in self.harvest.by_target.get(target, ()) if each.mood is Mood.CLAIMED)
        return next((claim.place.results[:1] for claim in claims), [])
