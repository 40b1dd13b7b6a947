"""The end of Section 5: the Fredholm equations (27) and (28), and the relative error (29)."""

from collections.abc import Callable
from fractions import Fraction

from .....numerics.enclosure import Enclosure
from .....numerics.regions.rigorous import (
    Problem,
    Sobolev,
    averaged_kernel_norm,
    box,
    expansion,
    least_epsilon,
)
from .....theory.regions.bounds import RELATIVE_ERROR_BOUND
from .... import Relation, all_of, assuming, at_most, less_than
from .. import paper
from ..cases import WAVE, each, interval, overlapping
from ..quantities import difference, minimisers
from ..spaces import FUNCTIONS, Combination, line_problems

SOLID = line_problems(points=False)
"""With a labelled point, the kernels of (27) and (28) are not square-integrable."""
CONTRACTING = {"lambda": "(k_m, oo)"}

paper.claim(
    "section-5/equation-27",
    text=r"$f^\circ$ solves (27). The transcription has a comma for the minus sign in the quadratic loss.",
    ref="(27)",
    reports="remark-1",
)
paper.claim("section-5/equation-28", text=r"$f_m^\circ$ solves (28).", ref="(28)", reports="remark-3")


@paper.claim(
    "section-5/hilbert-schmidt",
    text=r"An integral operator stretches the $L^2$ norm by at most that of its kernel, here for $k_m$.",
    ref="before (29)",
    over={"problem": SOLID, "f": FUNCTIONS},
    examples=each([interval(4), overlapping(2, 1)], f=WAVE),
)
def hilbert_schmidt(problem: Problem, f: Combination) -> Relation:
    curve = f.on(problem)
    image = expansion(problem, [(curve.mean(X), X) for X in problem.regions])
    return at_most(image.l2_norm, averaged_kernel_norm(problem.sobolev, problem.regions) * curve.l2_norm)


rearrangement = paper.claim(
    "section-5/rearrangement",
    "error/norm <= relative_error",
    over={**CONTRACTING, "error": "[0, oo)", "norm": "(0, oo)"},
    given=["error <= (sqrt(epsilon)*norm + k_m*error)/lambda"],
    text="The inequality before (29), solved for the error, gives (29).",
    ref="(29)",
)


def contracting(problem: Problem, conclusion: Callable[[Enclosure], Relation]) -> Relation:
    """A conclusion from the norm of k_m, under the condition of (29)."""
    k_m = averaged_kernel_norm(problem.sobolev, problem.regions)
    return assuming(less_than(k_m, problem.lam), conclusion(k_m) if k_m.hi < problem.lam else all_of())


@paper.claim(
    "section-5/equation-29",
    text=r"If $\gamma \|k_m\| < 1$, then $\|f^\circ - f_m^\circ\|$ is at most "
    r"$\gamma \sqrt\varepsilon \|f^\circ\| / (1 - \gamma \|k_m\|)$ in $L^2$, with the least $\varepsilon$. "
    r"The condition fails for small regions at a fixed $\lambda$, and with any labelled point.",
    ref="(29)",
    over={"problem": SOLID},
    examples=each([interval(4), interval("1/4", 10), overlapping(2, 1)]),
    search=2 * paper.search,
    uses=["section-5/equation-27", "section-5/equation-28", hilbert_schmidt, rearrangement],
)
def equation_29(problem: Problem) -> Relation:
    def conclusion(k_m: Enclosure) -> Relation:
        epsilon = abs(least_epsilon(problem.sobolev, problem.regions))
        bound = RELATIVE_ERROR_BOUND.enclose({"epsilon": epsilon, "k_m": k_m, "lambda": problem.lam})
        return at_most(difference(problem).l2_norm, bound * minimisers(problem)[0].l2_norm)

    return contracting(problem, conclusion)


def _no_worse(before: Problem, after: Problem) -> Relation:
    """The relative error does not rise."""
    sizes = [minimisers(problem)[0].l2_norm for problem in (before, after)]
    if not all(size.lo > 0 for size in sizes):
        return assuming(less_than(0, Enclosure.min(*sizes)), all_of())
    return at_most(difference(after).l2_norm / sizes[1], difference(before).l2_norm / sizes[0])


@paper.claim(
    "section-5/larger-lambda",
    text=r"Within the condition of (29), the relative error falls when $\lambda$ is multiplied by $c > 1$.",
    ref="after (29)",
    over={"problem": SOLID, "c": "(1, 100]"},
)
def larger_lambda(problem: Problem, c: Fraction) -> Relation:
    after = Problem(problem.regions, problem.labels, problem.kernel, c * problem.lam)
    return contracting(problem, lambda _: _no_worse(problem, after))


_BALANCED = Problem(
    [box("-0.50005", "-0.5"), box("-0.005", "0.005"), box("1.759", "1.75905")],
    [1, 1, 1],
    Sobolev(2),
    100,
)

larger_lambda.erratum(
    "false",
    repair=paper.claim(
        "section-5/larger-lambda/repaired",
        f"{RELATIVE_ERROR_BOUND.term(**{'lambda': 'mu'})} <= relative_error",
        over={**CONTRACTING, "mu": "[lambda, oo)"},
        text=r"Within its condition, the bound (29) falls as $\lambda$ grows.",
        ref="after (29)",
    ),
    witness={"problem": _BALANCED, "c": 2},
    why=r"A bound that falls does not make the error fall. The two minimisers agree where $f^\circ$ is flat "
    r"on each region. In the witness two short intervals make it nearly flat on a third at $\lambda = 100$, "
    r"and less so at $\lambda = 200$. Both errors are tiny.",
    effect=r"None if the sentence is read of the bound (29), as is likely meant. It is also true"
    r" as a limit: the error tends to 0 as $\lambda$ grows.",
    severity="nothing",
)
