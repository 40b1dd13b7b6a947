"""The claims of the paper on learning from regions, a file to each numbered result."""

from ... import Paper

paper = Paper(
    "regions",
    title="A theoretical framework for supervised learning from regions",
    authors="Gnecco, Gori, Melacci and Sanguineti",
    version="the preprint, in a machine transcription",
)
