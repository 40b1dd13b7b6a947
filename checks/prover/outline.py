"""A checked proof in words: its main moves, named as a mathematician would name them."""

from collections.abc import Iterator

from ...theory.terms.binders import parameter_of, value_at
from ...theory.terms.tree import Expr, joined, num
from ..kernel.checker import Trace
from ..kernel.goals import Goal, Step
from ..kernel.normal_form.context import Context
from ..kernel.theorems import THEOREMS
from .reduction.declarations import is_declaration

_MOST_LINES = 10
# {0}, {1}, ... are a theorem's terms, and {f} is the function that its first term is about.
_MOVES = {
    "tower": "condition on {0}",
    "tower_equality": "condition on {0}",
    "take_out": "take what is known out of {0}",
    "drop_condition": "by independence, drop the condition of {0}",
    "independent_factors": "by independence, multiply {0} and {1}",
    "independent_product": "by independence, {f} is a product",
    "orthogonal_sum": "the cross terms of {f} vanish",
    "supermartingale": "bound {f} by conditioning on the past, one factor at a time",
    "same_law": "use {0} in {1}",
    "constant_product": "{0} is a power",
    "spectral_theorem": "diagonalise {1}",
    "quadratic_form": "the quadratic form of {f} at {1} is not negative",
    "by_quadratic_forms": "test {f} by its quadratic form",
    "by_bilinear_forms": "pair both sides of {0} with any vectors",
    "trace_of_product": "the trace of a product of semidefinite matrices is not negative",
    "trace_bounds": "{f} is at most its trace",
    "determinant_against_trace": "the AM-GM inequality on the eigenvalues of {f}",
    "weighted_cauchy_schwarz": "Cauchy-Schwarz on {1} and {2}, in the norm of {f}",
    "frobenius_cauchy_schwarz": "Cauchy-Schwarz on the matrices {0} and {1}",
    "rayleigh": "{0} bounds the quadratic form of {f}",
    "singular_values": "{0} bounds the singular values of {f}",
    "norm_of_product": "a norm of a product is at most the product of the norms",
    "norm_of_power": "the norm of {0} is at most that power of the norm",
    "extreme_vector": "take a unit vector at which {0} is attained",
    "sherman_morrison": "the Sherman-Morrison formulas for {0}, {1} and {2}",
    "determinant": "determinants multiply in {0}",
    "linear_map": "take {1} outside {0}",
    "gram": "the square of the norm of {0} is not negative",
    "cauchy_schwarz": "Cauchy-Schwarz on {0} and {1}",
    "cauchy_schwarz_for_averages": "Cauchy-Schwarz on {0}",
    "triangle": "the triangle inequality on {0} and {1}",
    "triangle_for_averages": "the triangle inequality on {0}",
    "parseval": "write the inner product of {0} and {1} in coordinates",
    "example": "take {1}",
    "congruence": "put {2} for {1}",
    "tangent": "the tangent of {f} at {1}, taken at {2}",
    "subgradient": "a tangent of {f} at {1}",
    "growth": "the growth of {f} from its minimiser {1}",
    "stationary": "the gradient of {f} vanishes at {1}",
    "descent_lemma": "the descent lemma for {f}, from {1} to {2}",
    "lipschitz_gradient": "the smoothness of {f} at {1} and {2}",
    "interpolation": "co-coercivity of the gradient of {f} at {2} and {3}",
    "bounded_gradient": "the Lipschitz constant of {f} bounds its gradient",
    "jensen": "Jensen's inequality for {f}",
    "hoelder": "Hoelder's inequality on {0}",
    "reorder": "change the order in {0}",
    "by_definition": "{f} is convex",
    "union_bound": "the union bound on {0}",
    "swap": "change the order in {0}",
    "one_term": "keep the term at {1} of {0}",
    "last_term": "split off the last term of {0}",
    "split_range": "split {0} at {1}",
    "substitution": "change the variable in {0}",
    "telescoping": "telescope from {1} to {2}",
    "partial_sums": "bound the partial sums of {0}",
    "first_term": "split off the first term of {0}",
    "adjoining": "split {f} at {1}",
    "orientation": "reverse the limits of {0}",
    "sum_against_integral": "compare {0} with {1}",
    "fundamental_theorem": "the fundamental theorem of calculus for {0}",
    "layer_cake": "write {0} as the integral of its tail",
    "ratio_test": "bound {f} by a geometric series with ratio {1}",
    "divergence": "{0} diverges, by comparison with a multiple of 1/x",
    "gamma_integral": "the Gamma integral",
    "beta_integral": "the Beta integral",
    "geometric_series": "the geometric series with ratio {0}",
    "exponential_series": "the series of exp({0})",
    "hyperbolic_series": "the series of cosh({0})",
    "logarithmic_series": "the series of the logarithm",
    "basel_series": "the sum of 1/k^2 is pi^2/6",
    "binomial_theorem": "the binomial theorem for {1} and {2}",
    "total_expectation": "{0} is the mean of its conditional expectation",
    "equal_bodies": "compare {0} term by term",
    "smaller_factors": "compare {0} factor by factor",
    "upper_bound": "{0} bounds its value at {1}",
    "least_bound": "bound each value in {0}",
    "attained": "take a point at which {0} is attained",
}
_WITH_FUNCTIONS = {
    "antiderivative": "{0} has the antiderivative {1}",
    "telescoping_series": "{0} telescopes, with {1}",
    "change_of_variable": "take {1} as the variable in {0}",
}
_SILENT = (
    "combination",
    "empty",
    "gradient_exists",
    "term_exists",
    "combination_exists",
    "domination",
    "finite_set",
    "absolute",
    "continuous_bound",
    "integral_test",
    "less_convex",
    *("measurable", "family", "intermediate", "filtration", "mutual_independence"),
    *("independent_parts", "independence_is_symmetric", "matrix_powers", "semidefinite_average"),
    *("larger_is_definite", "positive_spectrum", "positive_power"),
)
_POINTWISE = {"counting": "term by term", "probability": "at each outcome", "conditional": "at each outcome"}


def _theorem(step: Step) -> str | None:
    name, terms = step.text, step.terms
    if name in _SILENT or (
        name == "instance" and (terms[0].args[1].args[1].op == "forall" or is_declaration(terms[0]))
    ):
        return None
    if name == "instance":
        x = parameter_of(terms[0].args[1])
        return f"use {short(value_at(terms[0].args[1], x))} at {x} = {short(terms[1])}"
    if name in ("average", "strict_average", "linearity"):
        manner = _POINTWISE.get(terms[2].args[0].op, "at each point")
        verb = "equal" if name == "linearity" else "compare"
        return f"{verb} {manner}: {short(_balanced(THEOREMS[name](*terms)[-1]))}"
    subject = short(terms[0].args[0]) if terms and terms[0].args else ""
    if name == "meaning":
        return f"{subject} is {terms[0].op.replace('lipschitz', 'Lipschitz')}"
    return _MOVES.get(name, name.replace("_", " ")).format(*map(short, terms), f=subject)


def _tidied(term: Expr) -> Expr:
    """A formula that a theorem built, without its zeros and ones."""
    if term.op not in ("add", "mul", "ge", "gt", "eq"):
        return term
    args = [_tidied(arg) for arg in term.args]
    if term.op == "mul" and num(0) in args:
        return num(0)
    neutral = {"add": num(0), "mul": num(1)}.get(term.op)
    return joined(term.op, [arg for arg in args if arg != neutral], neutral)


def _balanced(comparison: Expr) -> Expr:
    """A comparison of a sum of products with 0, with each product on the side where it has no minus."""
    sides: tuple[list[Expr], list[Expr]] = [], []
    for product in comparison.args[0].args:
        try:
            is_multiple = product.op == "mul" and product.args[-1].op == "integral"
            weight = Context().form(product.args[0] if is_multiple else product)
        except ArithmeticError:
            return comparison
        if weight.terms:
            negative = all(c < 0 for c in weight.terms.values())
            size = (-weight if negative else weight).expr
            sides[not negative].append(_tidied(size * product.args[-1]) if is_multiple else size)
    return Expr(
        {"ge": "le", "gt": "lt"}.get(comparison.op, "eq"), *(joined("add", side, num(0)) for side in sides)
    )


def _moves(trace: Trace) -> Iterator[tuple[int, Goal, Step]]:
    """The steps, without those that only show a term to be defined, or that work on a variable for a term."""
    hidden_below = None
    for depth, goal, step in trace:
        if hidden_below is not None and depth > hidden_below:
            continue
        hidden = (
            not isinstance(goal, Goal) or step.rule == "generalize" or goal.claim.op in ("finite", "defined")
        )
        hidden_below = depth if hidden else None
        if isinstance(goal, Goal) and step.rule != "evident" and goal.claim.op not in ("finite", "defined"):
            yield depth, goal, step


def short(tree: Expr, width: int = 70) -> str:
    """As much of a term as a line has room for."""
    text = str(tree) if tree.size < 300 else "a long formula"
    return text if len(text) <= width else text[:width].rpartition(" ")[0] + " ..."


def _described(goal: Goal, step: Step) -> str | None:
    claim, terms = short(goal.claim), [short(term) for term in step.terms[:3]]
    match step.rule:
        case "cases" | "either":
            return f"cases on {terms[0]}"
        case "contrapose":
            return f"deny {claim}, and disprove {terms[0]}"
        case "let":
            return f"let {terms[0]} = {terms[1]}"
        case "rewrite" if step.terms[0].op == "var":
            return f"put {terms[0]} = {terms[1]}"
        case "lemma":
            return f"use: {step.text}"
        case "induction":
            return f"induction on {terms[0]}"
        case "monotone":
            sense = "g" if step.text.startswith("rises") else "l"
            ends = [short(bound.args[1]) for bound in step.terms[1:] if bound.op[0] == sense]
            end = ends[0] if ends else "-oo" if sense == "g" else "oo"
            return f"{claim}: its margin {step.text} with {terms[0]}, so it is least at {terms[0]} = {end}"
        case "concave":
            return f"{claim}: its margin is concave in {terms[0]}, so it is least at an end"
        case "cover":
            count = step.text.count(".")
            return f"{claim}: by ball arithmetic" + (f" on {count} boxes" if count > 1 else "")
        case "compute":
            return f"{claim}: in exact or ball arithmetic"
        case "antiderivative" | "telescoping_series" | "change_of_variable":
            function = short(value_at(step.terms[1], parameter_of(step.terms[1])))
            return _WITH_FUNCTIONS[step.rule].format(short(step.terms[0].args[0]), function)
        case "enclosure":
            value = float(step.terms[1].number)
            return f"{short(step.terms[0].args[0])} is about {value:.7g}: by ball arithmetic"
        case "theorem":
            return _theorem(step)
        case "generalize":
            return f"{short(_tidied(goal.claim))}: by algebra" if goal.claim.size < 25 else None
        case "z3":
            return f"{claim}: by z3, in {step.text} arithmetic"
    return None


def outline(trace: Trace) -> list[str]:
    """The main steps, indented as they nest, and how much rests on z3."""
    lines, above = [], []
    moves = list(_moves(trace))
    for depth, goal, step in moves:
        above = [each for each in above if each < depth]
        if (
            len(lines) <= _MOST_LINES
            and (line := _described(goal, step))
            and line not in map(str.strip, lines)
        ):
            lines.append("  " * min(len(above), 5) + line)
            above += [depth] * (step.rule != "theorem")  # a theorem's conclusion serves the same goal
    if len(lines) > _MOST_LINES:
        lines[-1] = f"... {len(moves)} steps in all"
    calls = sum(step.rule == "z3" for _, _, step in trace)
    relies = [f"relies on z3 in {calls} step{'s' * (calls > 1)}"] if calls else []
    return (lines or ["by exact algebra and the signs of the terms"]) + relies
