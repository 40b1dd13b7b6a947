"""The claims of the paper on learning from regions, a file or folder to each numbered result."""

from ....theory.constant import constants_in
from ....theory.regions import bounds
from ... import Paper

paper = Paper(
    "regions",
    title="A theoretical framework for supervised learning from regions",
    authors="Gnecco, Gori, Melacci and Sanguineti",
    version="the preprint, in a machine transcription. The journal version, Neurocomputing 129 (2014), "
    "25-32, was not checked",
    over={
        **dict.fromkeys(["norm", "R0", "K", "k_m"], "[0, oo)"),
        **dict.fromkeys(["lambda", "epsilon", "diam"], "(0, oo)"),
    },
    search=12,  # most bodies solve a problem in balls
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
for constant in constants_in(bounds):
    paper.constant(constant)
