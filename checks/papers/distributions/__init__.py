"""The claims of the paper on distribution regression, a file to each numbered result."""

from ... import Paper

paper = Paper(
    "distributions",
    title="Learning Theory of Distribution Regression with Neural Networks",
    authors="Shi, Yu and Zhou",
    version="arXiv 2307.03487v1, in a machine transcription",
    outline=[
        "theorem-1",
        "corollary-1",
        "lemma-1",
        "theorem-2",
        "corollary-2",
        "theorem-3",
        "proposition-1",
        "theorem-4",
        "theorem-5",
        "proposition-2",
        *(f"lemma-{number}" for number in range(2, 10)),
    ],
)
