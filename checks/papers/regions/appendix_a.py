"""Appendix A: reproducing kernel Hilbert spaces."""

from fractions import Fraction

from ....numerics.enclosure import Enclosure, enclose
from ....theory.notation import call, read_expression
from ... import Relation
from . import paper
from .quantities import semidefinite
from .spaces import choice

KERNELS = ("exp(-r^2)", "exp(-r)", "dot^p", "(1 + dot)^p", "(a^2 + r^2)^(-alpha)")
COORDINATES = ("u1", "u2", "v1", "v2", "z1", "z2")

paper.claim(
    "appendix-a/reproducing",
    text=r"$f(u) = \langle f, K_u \rangle$, for the Sobolev kernel.",
    ref="(A.1)",
    reports="theorem-1/equation-7",
)
paper.claim(
    "appendix-a/cauchy-schwarz",
    "(f1*k1 + f2*k2)^2 <= (f1^2 + f2^2)*(k1^2 + k2^2)",
    over=dict.fromkeys(("f1", "f2", "k1", "k2"), "reals"),
    text=r"$\langle f, K_u \rangle^2 \le \|f\|^2 K(u, u)$, in coordinates of the plane that $f$ and $K_u$ "
    "span.",
    ref="after (A.1)",
)
paper.claim(
    "appendix-a/sup-bound",
    text=r"$\sup |f| \le s_K \|f\|$ with $s_K = \sup \sqrt{K(u, u)}$, for the Sobolev kernel. For a "
    "polynomial kernel $s_K$ is infinite.",
    ref="after (A.1)",
    uses=["appendix-a/cauchy-schwarz"],
    reports="proposition-5/value-embedding",
)


@paper.claim(
    "appendix-a/kernels",
    text="Each of the five examples is positive semidefinite, on three points of the plane and the origin. "
    r"The degree $p$ is a whole number, and $a \ne 0$.",
    ref="Appendix A",
    over={
        "kernel": choice("five kernels in the distance r and the inner product dot", *KERNELS),
        "p": "integers [0, 4]",
        "a": "(0, 2]",
        "alpha": "(0, 3]",
        **dict.fromkeys(COORDINATES, "[-2, 2]"),
    },
    examples=[
        {
            "kernel": kernel,
            "p": 3,
            "a": "1/2",
            "alpha": "3/2",
            **dict(zip(COORDINATES, (1, 0, "1/2", 1, -1, 2), strict=True)),
        }
        for kernel in KERNELS
    ],
    search=20,
)
def kernels(kernel: str, p: int, a: Fraction, alpha: Fraction, **coordinates: Fraction) -> Relation:
    points = [
        (Fraction(0), Fraction(0)),
        *((coordinates[f"{name}1"], coordinates[f"{name}2"]) for name in "uvz"),
    ]
    exact = [tuple(map(Fraction, each)) for each in points]

    def entry(u: tuple[Fraction, ...], v: tuple[Fraction, ...]) -> Enclosure:
        r = call("sqrt", (u[0] - v[0]) ** 2 + (u[1] - v[1]) ** 2)
        return enclose(formula, {"r": r, "dot": u[0] * v[0] + u[1] * v[1], "p": p, "a": a, "alpha": alpha})

    formula = read_expression(kernel, ("r", "dot", "p", "a", "alpha"))
    return semidefinite([[entry(u, v) for v in exact] for u in exact])
