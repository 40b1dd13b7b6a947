"""The Sobolev embeddings behind (18) and (19): their sharp constants, and the order that the second needs."""

from fractions import Fraction

from .....numerics.enclosure import Enclosure, enclose
from .....numerics.regions.rigorous import Problem, Sobolev, expansion, green, minimise_risk, point
from .....theory.regions.bounds import C1, C2
from .....theory.terms.tree import PI
from .... import Relation, agree, all_of, at_most, log
from .. import paper
from ..cases import QUADRATIC_CASES, WAVE, each, mixed
from ..quantities import CELLS, embedding
from ..spaces import FUNCTIONS, Combination, line_problems

ORDERS = {"d": "integers [1, oo)", "k": "integers [1, oo)"}


@paper.claim(
    "proposition-5/value-embedding",
    text=r"$\sup |f| \le C_1 \|Pf\|$ with $C_1 = \sqrt{g(0)}$.",
    ref="(18), (26)",
    over={"problem": line_problems(), "f": FUNCTIONS},
    examples=each([mixed(1, 1), mixed(3, 1, sigma=2)], f=WAVE),
)
def value_embedding(problem: Problem, f: Combination) -> Relation:
    curve = f.on(problem)
    return at_most(curve.sup_norm, embedding(C1, problem.sobolev) * curve.norm)


@paper.claim(
    "proposition-5/sharp-c1",
    text=r"That $C_1$ is the least possible: $f = g$ attains it, to 12 digits.",
    ref="(18)",
    over={"problem": line_problems()},
    examples=each([mixed(1, 1), mixed(3, 1, sigma=2)]),
)
def sharp_c1(problem: Problem) -> Relation:
    g = expansion(problem, [(1, point(0))])
    return agree(g(0) / g.norm, embedding(C1, problem.sobolev))


@paper.claim(
    "proposition-5/gradient-embedding/repaired",
    text=r"For $k > d/2 + 1$, $\sup |\nabla f| \le C_2 \|Pf\|$ with $C_2^2 = \sigma^2 g(0) / (2k - d - 2)$.",
    ref="(19)",
    over={"problem": line_problems(least_k=2), "f": FUNCTIONS},
    examples=each([mixed(2, 1), mixed(3, 1, sigma=2)], f=WAVE),
)
def gradient_embedding(problem: Problem, f: Combination) -> Relation:
    curve = f.on(problem)
    return at_most(curve.sup_slope, embedding(C2, problem.sobolev) * curve.norm)


def _squared_quotient(kernel: Sobolev, d: int, h: Fraction) -> Enclosure:
    """The square of |f(h) - f(0)| / (h ||Pf||) for f = g(., h) - g(., 0), which some slope of f reaches."""
    h = Fraction(h)
    bits = 64 + 2 * (1 / h).__ceil__().bit_length()
    return 2 * (green(kernel, 0, d, bits=bits) - green(kernel, h, d, bits=bits)) / h**2


@paper.claim(
    "proposition-5/sharp-c2",
    text="That $C_2$ is the least possible, in any dimension: for two points at the distance $h$, the "
    r"square of the best difference quotient lies between $(1 - \sigma h) C_2^2$ and $C_2^2$.",
    ref="(19)",
    over={"d": "integers [1, 8]", "extra": "integers [2, 4]", "sigma": "[1/4, 4]", "h": "(0, 1/4]"},
    examples=[{"d": d, "extra": 2, "sigma": "3/2", "h": "1e-6"} for d in (1, 2, 3, 8)],
)
def sharp_c2(d: int, extra: int, sigma: Fraction, h: Fraction) -> Relation:
    kernel = Sobolev(d // 2 + extra, sigma)
    ratio = _squared_quotient(kernel, d, h) / embedding(C2, kernel, d) ** 2
    return all_of(at_most(1 - sigma * h, ratio), at_most(ratio, 1))


@paper.claim(
    "proposition-5/unbounded-quotient",
    text=r"For $d = k = 2$ and $\sigma = 1$, the square of that quotient at $h = 10^{-n}$ is at least "
    r"$\log(1/h) / (4\pi)$.",
    ref="(19)",
    over={"n": "integers [1, 100]"},
    examples=[{"n": n} for n in (2, 8, 100)],
)
def unbounded_quotient(n: int) -> Relation:
    return at_most(log(10**n) / enclose(4 * PI), _squared_quotient(Sobolev(2), 2, Fraction(1, 10**n)))


paper.claim(
    "proposition-5/gradient-embedding",
    "2*k > d + 2",
    over=ORDERS,
    given=["k > (d + 1)/2"],
    text=r"For $k > (d+1)/2$ some $C_2$ gives $\sup |\nabla f| \le C_2 \|Pf\|$ for every $f$.",
    ref="(19)",
    uses=[unbounded_quotient],
    rests_on=[
        "Plancherel's theorem: the least C2 is the root of the integral of xi_1^2 / (sigma^2 + |xi|^2)^k, "
        "up to a factor, and that is finite exactly if 2k > d + 2"
    ],
).erratum(
    "false",
    repair=gradient_embedding,
    witness={"d": 2, "k": 2},
    why="The embedding into $C^1$ needs $k > d/2 + 1$. For $d = k = 2$, two close points of opposite "
    r"labels make $\sup |\nabla f^\circ| / \|Pf^\circ\|$ grow like $\sqrt{\log(1/h)}$.",
    effect="Propositions 5 and 6 need $k > d/2 + 1$ for this proof. Their sharper forms need only $k > d/2$.",
    severity="proof",
)


def no_kink(problem: Problem) -> Relation:
    f = minimise_risk(problem, CELLS)
    return all_of(*(agree(f.slope(x, from_left=True), f.slope(x)) for x in f.centre.breaks))


paper.claim(
    "proposition-5/smooth-minimiser",
    body=no_kink,
    text=r"For $k > (d+1)/2$, $f^\circ$ is continuously differentiable: on the line, its slopes on the two "
    "sides of each point and each end agree, to 12 digits.",
    ref="before (18)",
    over={"problem": line_problems(least_k=2)},
    examples=each(QUADRATIC_CASES),
)

paper.claim(
    "proposition-5/larger-order",
    "floor(d/2) + 1 < ceil((d + 1)/2)",
    over={"d": ORDERS["d"]},
    text=r"The least whole $k$ with $k \ge (d+1)/2$ is larger than the least with $k > d/2$.",
    ref="before Proposition 5",
).erratum(
    "misprint",
    repair={
        "statement": "(k > d/2 and k >= (d + 1)/2) or (k <= d/2 and k < (d + 1)/2)",
        "over": ORDERS,
        "text": r"For whole numbers, $k \ge (d+1)/2$ says the same as $k > d/2$.",
    },
    witness={"d": 1},
    why="The two conditions admit the same whole numbers. The proof has the strict $k > (d+1)/2$, which "
    "does ask for more where $d$ is odd.",
    effect=r"The larger order that the proof does need is $k > d/2 + 1$.",
    severity="nothing",
)
