"""The rules of proof. Each takes a goal and a step, and gives the goals from which that goal follows."""

from collections.abc import Callable

from ...theory.terms.logic import conjuncts, lift_piecewise, negation
from ...theory.terms.sorts import NUMBER, TRUTH, Sort
from ...theory.terms.tree import Expr, call
from .calculus import antiderivative, change_of_variable, convergence, enclosure, telescoping_series
from .covers import cover
from .goals import Definedness, Goal, Premises, Step, require
from .lemmas import LEMMAS
from .normal_form.context import Context
from .points import is_true
from .segments import concave, monotone
from .smt import MAX_EFFORT, THEORIES, Abstraction
from .structured_rules import choose, fix, generalize, note, parts, theorem


def premises(goal: Goal | Definedness, step: Step) -> Premises:
    """What is left to prove after a step. Raises ArithmeticError if the step does not apply."""
    require(not any(term.loose for term in step.terms), "a term has a loose parameter")
    if isinstance(goal, Definedness):
        require(step.rule == "defined", "a term must first be shown to be defined")
        return [], goal.goals(step.terms)
    require(step.rule in RULES, "there is no such rule")
    return RULES[step.rule](goal, step)


def _terms(step: Step, *sorts: Sort) -> tuple[Expr, ...]:
    require(tuple(term.sort for term in step.terms) == sorts, "its arguments are of the wrong sort or number")
    return step.terms


def _pair(step: Step) -> tuple[Expr, ...]:
    """Two numbers, two vectors or two matrices."""
    return _terms(step, *[step.terms[0].sort if step.terms and step.terms[0].sort.shape else NUMBER] * 2)


def _fact(goal: Goal, step: Step) -> tuple[Expr, Context]:
    """The one fact that a step names, and the context without it."""
    (fact,) = _terms(step, TRUTH)
    goal.facts_named(step)
    return fact, Context(goal.context.integers).assume(*(f for f in goal.context.facts if f != fact))


def _evident(goal: Goal, _: Step) -> Premises:
    """Signs and ranges contradict the claim's negation."""
    require(goal.is_evident, "the goal is not evident")
    return [], []


def _have(goal: Goal, step: Step) -> Premises:
    """Prove a formula, and then use it."""
    (formula,) = _terms(step, TRUTH)
    return [*goal.defining(formula)], [goal.towards(formula), goal.given(formula)]


def _cases(goal: Goal, step: Step) -> Premises:
    """A formula is true or false."""
    (formula,) = _terms(step, TRUTH)
    return [*goal.defining(formula)], [goal.given(formula), goal.given(negation(formula))]


def _split(goal: Goal, _: Step) -> Premises:
    """Take the claim apart, from left to right."""
    claim = lift_piecewise(goal.claim)
    if claim.op == "eq":
        return [], [goal.towards(Expr(op, *claim.args)) for op in ("le", "ge")]
    if claim.op == "and":
        return [], [goal.given(*claim.args[:i]).towards(part) for i, part in enumerate(claim.args)]
    require(claim.op == "or" and claim.args, "the claim has no parts")
    return [], [goal.given(*map(negation, claim.args[:-1])).towards(claim.args[-1])]


def _either(goal: Goal, step: Step) -> Premises:
    """One of the options of a fact is the first that is true."""
    fact, rest = _fact(goal, step)
    require(fact.op == "or", "the fact has no options")
    cases = [(*map(negation, fact.args[:i]), option) for i, option in enumerate(fact.args)]
    return [], [Goal(rest.assume(*case), goal.claim) for case in cases]


def _contrapose(goal: Goal, step: Step) -> Premises:
    """Deny the claim, and disprove a fact."""
    fact, rest = _fact(goal, step)
    return [], [Goal(rest.assume(negation(goal.claim)), negation(fact))]


def _keep(goal: Goal, step: Step) -> Premises:
    """Forget all but some facts."""
    return [], [Goal(Context(goal.context.integers).assume(*goal.facts_named(step)), goal.claim)]


def _let(goal: Goal, step: Step) -> Premises:
    """Give a term a new name."""
    name, term = _pair(step)
    require(name.op == "var" and name.name not in goal.variables | term.variables, "the name is not new")
    return [*goal.defining(term)], [Goal(goal.context.naming(name, term), goal.claim)]


def _rewrite(goal: Goal, step: Step) -> Premises:
    """Prove two terms equal, and put the second everywhere in the place of the first."""
    old, new = _pair(step)
    facts = [fact.replace({old: new}) for fact in goal.context.facts]
    context = Context(goal.context.integers).assume(*(f for f in facts if f != call("eq", new, new)))
    equation = call("eq", old, new)
    return [*goal.defining(equation)], [goal.towards(equation), Goal(context, goal.claim.replace({old: new}))]


def _lemma(goal: Goal, step: Step) -> Premises:
    """Quote instances of a classical fact."""
    require(step.text in LEMMAS, "there is no such lemma")
    arity, instance = LEMMAS[step.text]
    terms = _terms(step, *[NUMBER] * (len(step.terms) // arity * arity))
    facts = [instance(*terms[i : i + arity]) for i in range(0, len(terms), arity)]
    return [side for fact in facts for side in goal.defining(fact)], [goal.given(*facts)]


def _induction(goal: Goal, step: Step) -> Premises:
    """n is an integer, bounded below. At its least counterexample, the facts at n - 1 give the claim."""
    (n,) = _terms(step, NUMBER)
    require(n.op == "var" and n.name in goal.context.integers, "the variable is not an integer")
    require(not isinstance(goal.context.range(goal.context.form(n)).lo, float), "it has no least value")
    facts = [negation(fact) for fact in goal.context.facts if n.name in fact.variables]
    earlier = Expr("or", *facts, goal.claim).replace({n: n - 1})
    return [*goal.defining(earlier)], [goal.given(earlier)]


def _compute(goal: Goal, _: Step) -> Premises:
    """A claim with no variables is true, in exact or ball arithmetic."""
    require(not goal.claim.variables and is_true(goal.claim), "the claim is not a true constant")
    return [], []


def abstraction(goal: Goal, step: Step) -> Abstraction:
    """The constraints that a counterexample would meet."""
    formulas = [*goal.facts_named(step), *conjuncts(negation(goal.claim))]
    require(step.text in THEORIES, "there is no such theory")
    require(not any(map(goal.denial.unmet, formulas)), "a guarded part may be undefined")
    return Abstraction(goal.denial, formulas, step.text)


def _z3(goal: Goal, step: Step) -> Premises:
    """z3 finds that some facts contradict the claim's negation, whatever values the atoms take."""
    require(abstraction(goal, step).solve(MAX_EFFORT).impossible, "z3 does not confirm it")
    return [], []


RULES: dict[str, Callable[[Goal, Step], Premises]] = {
    rule.__name__.lstrip("_"): rule
    for rule in (
        *(_evident, _have, _cases, _split, _either, _contrapose, _keep, _let, _rewrite),
        *(_lemma, _induction, monotone, concave, _compute, cover, _z3),
        *(fix, choose, note, parts, theorem, generalize),
        *(antiderivative, change_of_variable, telescoping_series, convergence, enclosure),
    )
}
