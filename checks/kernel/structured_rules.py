"""The rules for quantifiers, for theorems, and for the way back to scalars. rules.py says what a rule is."""

from ...theory.terms.binders import contains, value_at
from ...theory.terms.tree import Expr, call
from .generalization import generalized
from .goals import Goal, Premises, Rejected, Step, definedness, require
from .theorems import THEOREMS


def _new(goal: Goal, x: Expr, binder: Expr) -> tuple[Expr, Expr]:
    """That a new variable is in the set of a quantifier, and the body at it."""
    require(x.op == "var" and x.name not in goal.variables, "the name is not new")
    return contains(binder.args[0], x), value_at(binder.args[1], x)


def fix(goal: Goal, step: Step) -> Premises:
    """Prove a claim about all points for a new variable."""
    require(goal.claim.op == "forall" and len(step.terms) == 1, "the claim is not about all points")
    member, body = _new(goal, step.terms[0], goal.claim)
    return [], [Goal(goal.context.assume(member), body)]


def choose(goal: Goal, step: Step) -> Premises:
    """Name a point that a fact says exists."""
    require(
        len(step.terms) == 2 and step.terms[0].op == "exists", "it takes a fact about some point, and a name"
    )
    require(step.terms[0] in goal.context.facts, "it names what is not a fact")
    return [], [goal.given(*_new(goal, step.terms[1], step.terms[0]))]


def note(goal: Goal, _: Step) -> Premises:
    """Only the points at which the claim is defined matter, so that may be a fact."""
    return [], [goal.given(call("defined", goal.claim))]


def parts(goal: Goal, _: Step) -> Premises:
    """The claim says that a term is defined."""
    require(goal.claim.op == "defined", "the claim is not that a term is defined")
    return [*definedness(goal.context, goal.claim.args[0])], []


def theorem(goal: Goal, step: Step) -> Premises:
    """Show that some terms are defined, prove a theorem's premises for them, and use its conclusion."""
    require(step.text in THEOREMS, "there is no such theorem")
    try:
        *needs, conclusion = THEOREMS[step.text](*step.terms)
    except (TypeError, ValueError, IndexError):
        raise Rejected("its arguments are of the wrong sort or number") from None
    side = [each for term in dict.fromkeys(step.terms) for each in goal.defining(term)]
    return [*side], [*map(goal.towards, needs), goal.given(conclusion)]


def generalize(goal: Goal, step: Step) -> Premises:
    """Keep some facts, and put a variable for each term that is not scalar, once it is in normal form."""
    return [], [generalized(goal, goal.facts_named(step))[0]]
