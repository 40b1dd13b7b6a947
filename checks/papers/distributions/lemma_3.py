"""Lemma 3: the Arzela-Ascoli theorem, which the paper quotes."""

from . import paper

paper.claim(
    "lemma-3",
    text="A sequence of functions from a separable space to a metric space that is equibounded and "
    "equicontinuous at each point has a subsequence that converges to a continuous function, uniformly on "
    "compact sets.",
    ref="Lemma 3",
    argued="the Arzela-Ascoli theorem",
)
