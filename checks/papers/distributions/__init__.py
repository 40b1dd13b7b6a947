"""The claims of the paper on distribution regression, a file to each numbered result."""

from ... import Paper

paper = Paper(
    "distributions",
    title="Learning Theory of Distribution Regression with Neural Networks",
    authors="Shi, Yu and Zhou",
    version="arXiv 2307.03487v1, in a machine transcription",
)
