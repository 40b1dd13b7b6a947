"""The rules of proof. Each takes a goal and a step, and gives the goals from which that goal follows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ...theory.caching import cached_property
from ...theory.notation.tree import COMPARISONS, Expr, call
from .boxes import is_cover
from .calculus import Limits, derivative, is_continuous, smoothness
from .context import Context
from .formulas import at_least_zero, conjuncts, exposed, negation, oriented
from .lemmas import LEMMAS
from .points import is_true
from .smt import MAX_EFFORT, THEORIES, Abstraction


class Rejected(ArithmeticError):
    """A step does not apply to its goal."""


@dataclass(frozen=True)
class Goal:
    """To show: the claim is true at each point of the context at which it is defined."""

    context: Context
    claim: Expr

    @cached_property
    def is_evident(self) -> bool:
        """Whether signs and ranges alone show it. Such a goal takes no step."""
        return self.context.absurd or bool(self.context.truth(self.claim)) or self.denial.absurd

    @property
    def denial(self) -> Context:
        """The counterexamples."""
        return self.context.assume(negation(self.claim))

    @property
    def variables(self) -> frozenset[str]:
        return self.context.variables | self.claim.variables

    def given(self, *facts: Expr) -> Goal:
        return Goal(self.context.assume(*facts), self.claim)

    def towards(self, claim: Expr) -> Goal:
        return Goal(self.context, claim)

    def defining(self, tree: Expr) -> list[Goal]:
        """The goals that show that a new tree is defined wherever this goal could fail."""
        return definedness(self.context, tree, self.claim if exposed(self.claim).op in COMPARISONS else None)


@dataclass(frozen=True)
class Step:
    """A rule's name and its arguments. A proof lists its steps depth first."""

    rule: str
    terms: tuple[Expr, ...] = ()
    text: str = ""


Premises = tuple[list[Goal], list[Goal]]
"""The side conditions, and then the goals that the rule is about."""


def definedness(context: Context, tree: Expr, known: Expr | None = None) -> list[Goal]:
    return [Goal(context.assume(*guards), needed) for guards, needed in context.unmet(tree, known)]


def premises(goal: Goal, step: Step) -> Premises:
    """What is left to prove after a step. Raises ArithmeticError if the step does not apply."""
    _require(step.rule in RULES, "there is no such rule")
    return RULES[step.rule](goal, step)


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Rejected(otherwise)


def _terms(step: Step, count: int, *, formulas: bool = False) -> tuple[Expr, ...]:
    right = len(step.terms) == count and all(term.is_formula == formulas for term in step.terms)
    _require(right, "its arguments are of the wrong kind or number")
    return step.terms


def _facts(goal: Goal, step: Step) -> tuple[Expr, ...]:
    _require(set(step.terms) <= set(goal.context.facts), "it names what is not a fact")
    return step.terms


def _fact(goal: Goal, step: Step) -> tuple[Expr, Context]:
    """The one fact that a step names, and the context without it."""
    (fact,) = _terms(step, 1, formulas=True)
    _facts(goal, step)
    return fact, Context(goal.context.integers).assume(*(f for f in goal.context.facts if f != fact))


def _have(goal: Goal, step: Step) -> Premises:
    """Prove a formula, and then use it."""
    (formula,) = _terms(step, 1, formulas=True)
    return goal.defining(formula), [goal.towards(formula), goal.given(formula)]


def _cases(goal: Goal, step: Step) -> Premises:
    """A formula is true or false."""
    (formula,) = _terms(step, 1, formulas=True)
    return goal.defining(formula), [goal.given(formula), goal.given(negation(formula))]


def _split(goal: Goal, _: Step) -> Premises:
    """Take the claim apart, from left to right."""
    claim = exposed(goal.claim)
    if claim.op == "eq":
        return [], [goal.towards(Expr(op, *claim.args)) for op in ("le", "ge")]
    if claim.op == "and":
        return [], [goal.given(*claim.args[:i]).towards(part) for i, part in enumerate(claim.args)]
    _require(claim.op == "or" and claim.args, "the claim has no parts")
    return [], [goal.given(*map(negation, claim.args[:-1])).towards(claim.args[-1])]


def _either(goal: Goal, step: Step) -> Premises:
    """One of the options of a fact is the first that is true."""
    fact, rest = _fact(goal, step)
    _require(fact.op == "or", "the fact has no options")
    cases = [(*map(negation, fact.args[:i]), option) for i, option in enumerate(fact.args)]
    return [], [Goal(rest.assume(*case), goal.claim) for case in cases]


def _contrapose(goal: Goal, step: Step) -> Premises:
    """Deny the claim, and disprove a fact."""
    fact, rest = _fact(goal, step)
    return [], [Goal(rest.assume(negation(goal.claim)), negation(fact))]


def _keep(goal: Goal, step: Step) -> Premises:
    """Forget all but some facts."""
    return [], [Goal(Context(goal.context.integers).assume(*_facts(goal, step)), goal.claim)]


def _let(goal: Goal, step: Step) -> Premises:
    """Give a term a new name."""
    name, term = _terms(step, 2)
    _require(name.op == "var" and name.name not in goal.variables | term.variables, "the name is not new")
    return goal.defining(term), [Goal(goal.context.naming(name, term), goal.claim)]


def _rewrite(goal: Goal, step: Step) -> Premises:
    """Put a term everywhere in the place of an equal one."""
    old, new = _terms(step, 2)
    facts = [fact.replace({old: new}) for fact in goal.context.facts]
    context = Context(goal.context.integers).assume(*(f for f in facts if f != call("eq", new, new)))
    equation = call("eq", old, new)
    return goal.defining(equation), [goal.towards(equation), Goal(context, goal.claim.replace({old: new}))]


def _lemma(goal: Goal, step: Step) -> Premises:
    """Quote instances of a classical fact."""
    _require(step.text in LEMMAS, "there is no such lemma")
    arity, instance = LEMMAS[step.text]
    terms = _terms(step, len(step.terms) // arity * arity)
    facts = [instance(*terms[i : i + arity]) for i in range(0, len(terms), arity)]
    return [side for fact in facts for side in goal.defining(fact)], [goal.given(*facts)]


def _induction(goal: Goal, step: Step) -> Premises:
    """In the least counterexample in n, the claim holds at n - 1 if the facts do."""
    (n,) = _terms(step, 1)
    _require(n.op == "var" and n.name in goal.context.integers, "the variable is not an integer")
    _require(not isinstance(goal.context.range(goal.context.form(n)).lo, float), "it has no least value")
    facts = [negation(fact) for fact in goal.context.facts if n.name in fact.variables]
    earlier = Expr("or", *facts, goal.claim).replace({n: n - 1})
    return goal.defining(earlier), [goal.given(earlier)]


@dataclass(frozen=True)
class Segment:
    """The values that a variable may take while the others stay fixed, between bounds that it obeys."""

    goal: Goal
    x: Expr
    bounds: tuple[Expr, ...]

    @staticmethod
    def of(goal: Goal, step: Step) -> Segment:
        _require(step.terms and step.terms[0].op == "var", "it names no variable")
        x, *bounds = step.terms
        for bound in bounds:
            _require(bound.op in ("lt", "le", "gt", "ge") and bound.args[0] == x, "a bound is malformed")
            _require(x.name not in bound.args[1].variables, "a bound mentions its variable")
        _require(is_continuous(oriented(goal.claim)[0], x.name), "the claim may be discontinuous")
        return Segment(goal, x, tuple(bounds))

    @cached_property
    def outside(self) -> Context:
        """What is known of the other variables: the facts without x, and the ends' order."""
        ends = [bound.args[1] for bound in self.bounds]
        order = [
            call("le" if (low.op, high.op) == ("ge", "le") else "lt", low.args[1], high.args[1])
            for low in self.bounds
            for high in self.bounds
            if low.op[0] == "g" and high.op[0] == "l"
        ]
        kept = [fact for fact in self.goal.context.facts if self.x.name not in fact.variables]
        defined = [call("eq", end, end) for end in ends if end.args]
        return Context(self.goal.context.integers - {self.x.name}).assume(*kept, *defined, *order)

    @cached_property
    def inside(self) -> Context:
        """The open segment, on which x is real."""
        return self.outside.assume(*(Expr(bound.op[0] + "t", *bound.args) for bound in self.bounds))

    def slope(self, order: int) -> tuple[list[Goal], Expr]:
        """The side conditions, and a derivative of the margin."""
        margin = oriented(self.goal.claim)[0]
        side = [g for bound in self.bounds for g in (*self.goal.defining(bound), self.goal.towards(bound))]
        side += definedness(self.inside, margin)
        poly = self.inside.form(margin)
        side += [Goal(self.inside, need) for need in smoothness(poly, self.x.name)]
        for _ in range(order):
            poly = derivative(self.inside, poly, self.x.name)
        return side, poly.expr

    def at_end(self, sense: str) -> tuple[list[Goal], Expr, bool]:
        """At the lower ("g") or upper ("l") end: side conditions, the margin, and whether x reaches it."""
        margin, x = oriented(self.goal.claim)[0], self.x
        bounds = [bound for bound in self.bounds if bound.op[0] == sense]
        _require(len(bounds) <= 1, "the end is ambiguous")
        if bounds and bounds[0].op[1] == "e":
            value = margin.replace({x: bounds[0].args[1]})
            return definedness(self.outside, value), value, True
        near = (
            (bounds[0].args[1] + (x if sense == "g" else -x)) if bounds else (-1 if sense == "g" else 1) / x
        )
        moved = [
            Expr(bound.op[0] + "t", near, bound.args[1]) for bound in self.bounds if bound.op[0] != sense
        ]
        context = self.outside.assume(call("gt", x, 0), *moved)
        value = Limits(context, x).limit(context.form(margin.replace({x: near}))).expr
        return definedness(self.outside, value), value, False


def _monotone(goal: Goal, step: Step) -> Premises:
    """The margin does not fall as x leaves one end of its segment, where it is not negative."""
    trend, _, strictly = step.text.partition(" ")
    _require(trend in ("rises", "falls") and strictly in ("", "strictly"), "the trend is unknown")
    segment, strict = Segment.of(goal, step), oriented(goal.claim)[1]
    side, slope = segment.slope(1)
    more, value, reached = segment.at_end("g" if trend == "rises" else "l")
    start = at_least_zero(value, strict and (reached or not strictly))
    away = at_least_zero(slope if trend == "rises" else -slope, bool(strictly))
    return side + more, [Goal(segment.inside, away), Goal(segment.outside, start)]


def _concave(goal: Goal, step: Step) -> Premises:
    """A concave margin is least at an end of its segment."""
    segment, strict = Segment.of(goal, step), oriented(goal.claim)[1]
    side, bend = segment.slope(2)
    goals = [Goal(segment.inside, at_least_zero(-bend, bool(step.text)))]
    for more, value, reached in map(segment.at_end, "gl"):
        side += more
        goals.append(Goal(segment.outside, at_least_zero(value, strict and (reached or not step.text))))
    return side, goals


def _compute(goal: Goal, _: Step) -> Premises:
    """A claim with no variables is true, in exact or ball arithmetic."""
    _require(not goal.claim.variables and is_true(goal.claim), "the claim is not a true constant")
    return [], []


def _cover(goal: Goal, step: Step) -> Premises:
    """Ball arithmetic on each box of a cover."""
    _require(is_cover(goal.context, goal.claim, _facts(goal, step), step.text), "the boxes are not a cover")
    return [], []


def abstraction(goal: Goal, step: Step) -> Abstraction:
    """The constraints that a counterexample would meet."""
    formulas = [*_facts(goal, step), *conjuncts(negation(goal.claim))]
    _require(step.text in THEORIES, "there is no such theory")
    _require(not any(map(goal.denial.unmet, formulas)), "a guarded part may be undefined")
    return Abstraction(goal.denial, formulas, step.text)


def _z3(goal: Goal, step: Step) -> Premises:
    """z3 finds that the facts contradict the claim's negation, whatever values the atoms take."""
    _require(abstraction(goal, step).solve(MAX_EFFORT).impossible, "z3 does not confirm it")
    return [], []


RULES: dict[str, Callable[[Goal, Step], Premises]] = {
    rule.__name__[1:]: rule
    for rule in (
        *(_have, _cases, _split, _either, _contrapose, _keep, _let, _rewrite),
        *(_lemma, _induction, _monotone, _concave, _compute, _cover, _z3),
    )
}
