"""The count of votes. The best supported slot is settled first, and passes its shape on to its neighbours."""

import heapq
import itertools
from collections import defaultdict
from collections.abc import Iterable

from .....theory.notation.syntax.nodes import Node
from .looks import MATRIX, NUMBER, ROW, VECTOR, Shape, Slot, likeliest, look_of, slot_of

DECLARED, FIRM, FAIR, MILD, WEAK, FAINT = 1e9, 4.0, 3.0, 2.0, 1.0, 0.3
_MOST_FACTORS = 30  # of a product that votes, since each of its factors has it looked at again
_TRANSPOSES = {NUMBER: NUMBER, VECTOR: ROW, ROW: VECTOR, MATRIX: MATRIX}


class Ballot:
    def __init__(self) -> None:
        self.settled: dict[Slot, Shape] = {}
        self._votes: defaultdict[tuple[Slot, Shape], float] = defaultdict(float)
        self._queue: list[tuple[float, int, Slot, Shape]] = []
        self._order = itertools.count()
        self._alike: defaultdict[Slot, list[tuple[Slot, float]]] = defaultdict(list)
        self._users: defaultdict[Slot, list[Node]] = defaultdict(list)

    def vote(self, slot: Slot, shape: Shape, weight: float) -> None:
        if slot not in self.settled:
            self._votes[slot, shape] += weight
            # A well supported node goes first, so that a symbol has all its votes before it is settled.
            haste = 100 * (isinstance(slot, Node) and weight > WEAK)
            heapq.heappush(self._queue, (-self._votes[slot, shape] - haste, next(self._order), slot, shape))

    def all(self, nodes: Iterable[Node], shape: Shape, weight: float = FIRM) -> None:
        for node in nodes:
            self.vote(slot_of(node), shape, weight)

    def same(self, first: Slot, second: Slot, weight: float = FAIR) -> None:
        """Whichever of two slots is settled first votes for its shape in the other."""
        for one, other in ((first, second), (second, first)):
            self._alike[one].append((other, weight))
            if one in self.settled:
                self.vote(other, self.settled[one], weight)

    def follows(self, node: Node) -> None:
        """The shape of a product or a transpose goes with those of its parts."""
        for part in (node, *node.parts):
            self._users[slot_of(part)].append(node)
        self._deduce(node, FAIR)

    def count(self) -> None:
        while self._queue:
            _, _, slot, shape = heapq.heappop(self._queue)
            if slot not in self.settled:
                self.settled[slot], weight = shape, min(self._votes[slot, shape], FAIR)
                for other, limit in self._alike.get(slot, ()):
                    self.vote(other, shape, min(weight, limit))
                for node in self._users.get(slot, ()):
                    self._deduce(node, weight)

    def _deduce(self, node: Node, weight: float) -> None:
        parts = [part for part in node.parts if part.kind != "times"]
        result, known = self.settled.get(node), [self.settled.get(slot_of(part)) for part in parts]
        is_dotted = any(part.text == "·" for part in node.parts)
        if node.kind == "transposed":
            for source, target in ((known[0], node), (result, parts[0])):
                self.all([target] * (source is not None), _TRANSPOSES[source or NUMBER], weight)
        elif (result is not None and None not in known) or len(parts) > _MOST_FACTORS:
            return
        elif not (result or any(known) or any(part.kind == "transposed" for part in parts)):
            if result == NUMBER or None not in known:  # though a dot may stand between two vectors
                self.all((node, *parts), NUMBER, FAINT if is_dotted and None in known else weight)
        elif found := likeliest(parts, known, result, is_dotted=is_dotted):
            is_forced = known.count(None) + (result is None) == 1 and not is_dotted
            for each, shape in zip((*parts, node), found, strict=True):
                is_sure = is_forced and (shape != NUMBER or each is node or look_of(each) != MATRIX)
                self.vote(
                    slot_of(each), shape, weight if is_sure else min(weight, WEAK) * (1 if shape else 0.4)
                )
