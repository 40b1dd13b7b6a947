"""The migration of a cover that was written for sharper bounds on a box than the kernel has."""

from dataclasses import replace

from ...numerics.enclosure.arithmetic.balls import precision
from ..kernel.checker import Certificate
from ..kernel.covers import AXES, BITS, LEAF, Box, Boxes
from ..kernel.goals import Goal, Rejected, Step, require

_FURTHER_CUTS = 24


def with_finer_cover(certificate: Certificate, error: Rejected) -> Certificate:
    """The certificate with the boxes of a rejected cover cut until they are settled, or else the error."""
    goal, cover = error.at or (None, None)
    if not isinstance(goal, Goal) or cover is None or cover.rule != "cover":
        raise error
    if (finer := replace(cover, text=_cuts(goal, cover))) == cover:
        raise error

    def mended(steps: tuple[Step, ...]) -> tuple[Step, ...]:
        return tuple(finer if step is cover else step for step in steps)

    support = certificate.support and mended(certificate.support)
    return replace(certificate, steps=mended(certificate.steps), support=support)


def _cuts(goal: Goal, cover: Step) -> str:
    def settled(box: Box, depth: int) -> str:
        if boxes.is_settled(box):
            return LEAF
        axes = [axis for axis, (lo, hi, _) in enumerate(box[: len(AXES)]) if lo < hi]
        require(axes and depth < _FURTHER_CUTS, "the boxes are not a cover")
        axis = axes[depth % len(axes)]
        return AXES[axis] + "".join(settled(half, depth + 1) for half in boxes.halves(box, axis))

    with precision(BITS):
        boxes = Boxes(goal.context, goal.claim, goal.facts_named(cover))
        finer = [settled(box, 0) for box in boxes.leaves(cover.text)]
    require(finer, "the boxes are not a cover")
    return "".join(cuts + further for cuts, further in zip(cover.text.split(LEAF), finer, strict=False))
