"""What authors say only in words, if at all: what a conditional mean holds fixed, and that a norm is one."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, product

from ....theory.terms.binders import OMEGA, fresh, over
from ....theory.terms.sorts import NUMBER, OUTCOME
from ....theory.terms.tree import INFINITY, Expr, call, joined, num
from .evidence import Use
from .printing import latex
from .spelling import letter_of
from .variables import Variables

_ITERATES = frozenset([*"wxyz", "theta"])
_MOST_NORMS = 8
_NOISE = frozenset([*"g", "xi", "zeta", "epsilon", "varepsilon"])


def presumptions(term: Expr, variables: Variables) -> tuple[tuple[str, Expr], ...]:
    """In words and as formulas: that an iterate is known at its time, as is what stands outside the mean."""
    nodes = list(term.nodes(under_binders=True))
    algebras = dict.fromkeys(node.args[0] for node in nodes if node.op == "conditional")
    found = {
        formula: f"${latex(call('apply', known, OMEGA), variables.spellings)}$ is known to the condition"
        for algebra in algebras
        if algebra.op != "generated"
        for known, formula in _known(nodes, algebra, variables, is_alone=len(algebras) == 1)
    }
    norms = [node for node in nodes if node.op == "abs" and not node.loose and _norm_of(node.args[0])]
    for norm in norms[:_MOST_NORMS]:
        words = f"${latex(_norm_of(norm.args[0]) or norm, variables.spellings)}$ is a norm"
        found |= dict.fromkeys(_laws_of(norm, norms[:_MOST_NORMS]), words)
    return tuple((words, formula) for formula, words in found.items())


def _norm_of(value: Expr) -> Expr | None:
    """The unknown norm of which this is a value."""
    head = value
    while head.op == "apply":
        head = head.args[0]
    is_norm = head.name.startswith("opaque_norm") and not head.name.startswith("opaque_norm0")
    return head if is_norm and head is not value else None


def _measured(norm: Expr) -> Expr:
    """What a norm is taken of, which is its first argument."""
    value = norm.args[0]
    while value.args[0].op == "apply":
        value = value.args[0]
    return value.args[1]


def _at(norm: Expr, x: Expr) -> Expr:
    """The same norm of another vector."""
    value = norm.args[0]
    has_mark = value.args[0].op == "apply"
    inner = call("apply", (value.args[0] if has_mark else value).args[0], x)
    return abs(call("apply", inner, value.args[1]) if has_mark else inner)


def _laws_of(norm: Expr, others: list[Expr]) -> Iterator[Expr]:
    """The triangle inequality and homogeneity, at the vectors whose norms the formula takes."""
    x = _measured(norm)
    alike = [each for each in others if each != norm and _measured(each).sort == x.sort]
    kindred = [each for each in alike if _at(each, x) == norm]
    terms = _terms(x)
    if terms != [(num(1), x)]:
        bound = joined("add", [abs(weight) * _at(norm, each) for weight, each in terms])
        yield call("le" if len(terms) > 1 else "eq", norm, bound)
    for count, relation in ((1, "eq"), (2, "le")):
        for parts in combinations(kindred, count):
            signed = product(*((_measured(each), -_measured(each)) for each in parts))
            if any(_is_zero(joined("add", [x, *choice])) for choice in signed):
                yield call(relation, norm, joined("add", list(parts)))


def _terms(x: Expr) -> list[tuple[Expr, Expr]]:
    """A vector as a sum of multiples."""
    if x.op in ("add", "sub", "neg"):
        is_negated = [x.op == "neg" or (x.op == "sub" and k == 1) for k in range(len(x.args))]
        return [
            (-w if negated else w, each)
            for arg, negated in zip(x.args, is_negated, strict=True)
            for w, each in _terms(arg)
        ]
    if x.op == "mul" and x.sort.shape and all(arg.sort == NUMBER for arg in x.args[:-1]):
        return [(joined("mul", x.args[:-1]), x.args[-1])]
    return [(num(1), x)]


def _is_zero(x: Expr) -> bool:
    """Whether its terms cancel as they are written."""
    total: Counter[tuple[Expr, Expr]] = Counter()
    for weight, each in _terms(x):
        sign = 1
        while weight.op == "neg":
            weight, sign = weight.args[0], -sign
        total[weight, each] += sign
    return not any(total.values())


def _known(
    nodes: list[Expr], algebra: Expr, variables: Variables, *, is_alone: bool
) -> Iterator[tuple[Expr, Expr]]:
    is_timed = algebra.op == "apply" and algebra.args[0].op == "var" and algebra.args[1].sort == NUMBER
    for node in nodes:
        if node.op != "apply" or node.args[0].sort.name != "sequence" or node.sort.parts[:1] != (OUTCOME,):
            continue
        stem = variables.stems.get(node.args[0].name, "")
        if is_timed and letter_of(stem) in _ITERATES and variables.usage.has(Use.DEFINED, stem, True):
            time = fresh("t", algebra.variables | node.variables) if algebra.loose else algebra.args[1]
            iterate = call("apply", node.args[0], time)
            formula = call("coarser", call("generated", iterate), call("apply", algebra.args[0], time))
            integers = call("range", -INFINITY, INFINITY)
            yield iterate, over("forall", time, integers, formula) if algebra.loose else formula
        is_outside = not (node.loose or algebra.loose) and call("apply", node, OMEGA) in nodes
        is_later = node.args[1].op == "add"
        if is_alone and is_outside and not is_later and stem and letter_of(stem) not in _NOISE:
            yield node, call("coarser", call("generated", node), algebra)
