"""The claims of the paper on learning from regions, a file to each numbered result."""

from ... import Paper

paper = Paper(
    "regions",
    title="A theoretical framework for supervised learning from regions",
    authors="Gnecco, Gori, Melacci and Sanguineti",
    version="the preprint, in a machine transcription",
    outline=[
        "section-2",
        "assumption-1",
        "theorem-1",
        "remark-1",
        "remark-2",
        "theorem-2",
        "remark-3",
        "proposition-1",
        "theorem-3",
        "proposition-2",
        "proposition-3",
        "proposition-4",
        "proposition-5",
        "remark-4",
        "proposition-6",
        "section-5",
        "section-6",
        "appendix-a",
        "appendix-b",
    ],
)
