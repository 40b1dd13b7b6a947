"""Steps of real proofs, with functions, vectors, sums and expectations. No peer reads them."""

import json
import statistics
import time
from collections.abc import Iterator

from lemmata.checks import Status, prove
from lemmata.theory.errors import InputError

from .harness import Row
from .prover import REFERENCE

LIMIT = 10  # seconds, past which a right verdict does not count


def rows() -> Iterator[Row]:
    prove("norm(x + y) <= norm(x) + norm(y)", {"x": "vector", "y": "vector"})  # the imports
    for name in ("steps", "unseen_steps", "unseen_hard_steps"):
        steps, times, right, wrong = json.loads((REFERENCE / f"{name}.json").read_text()), [], 0, 0
        for step in steps:
            start = time.process_time()
            try:
                status = prove(step["latex"], step["declare"], step["given"]).status
            except InputError:  # a step that is not read is not decided
                status = Status.UNDECIDED
            times.append(time.process_time() - start)
            expected = Status.PROVED if step["truth"] else Status.REFUTED
            right += status is expected and times[-1] < LIMIT
            wrong += status not in (expected, Status.UNDECIDED)
        score = f"{right} of {len(steps)} right within {LIMIT} s, {wrong} wrong"
        score += f"; the slowest takes {max(times):.1f} s"
        yield Row(
            "prove", f"the median of {name.replace('_', ' ')}", statistics.median(times), accuracy=score
        )
