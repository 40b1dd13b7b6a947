"""Random steps on false goals: the kernel refuses the step, or mpmath finds one of its premises false.

LEMMATA_FUZZ multiplies the number of cases.
"""

import random
from collections import Counter
from fractions import Fraction

import pytest
from lemmata.checks.kernel import covers, rules
from lemmata.checks.kernel.goals import Definedness, Goal, Step
from lemmata.checks.kernel.lemmas import LEMMAS
from lemmata.checks.kernel.normal_form.context import Context
from lemmata.checks.kernel.normal_form.polynomials import GIVES_UP
from lemmata.checks.kernel.smt import THEORIES
from lemmata.numerics.enclosure.arithmetic.balls import precision
from lemmata.theory.terms.rationals import rational_value
from lemmata.theory.terms.tree import Expr, call, num, var

OPPOSITE = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "eq": "ne", "ne": "eq"}
INEQUALITIES = ["lt", "le", "gt", "ge"]
TRENDS = ["rises", "falls", "rises strictly", "falls strictly"]
SMOOTH = ["exp", "log", "sqrt", "atan", "sin", "cos", "tanh", "lambertw"]
# For a rule that closes a goal, the refusal which shows that the step came as far as the test itself.
CLOSING = {
    "evident": "the goal is not evident",
    "compute": "the claim is not a true constant",
    "cover": "the boxes are not a cover",
    "z3": "z3 does not confirm it",
}
OPENING = ["have", "cases", "split", "either", "contrapose", "keep", "let", "rewrite", "lemma"]
# The least share of a rule's cases that must test it.
SHARES = dict.fromkeys([*CLOSING, *OPENING, "defined", "induction", "monotone", "concave"], 0.25)
x, y, n = map(var, "xyn")


class Case:
    """A goal and a point at which it fails, which move on together to a false premise at each step."""

    def __init__(self, oracle, kernel, seed, rule):
        self.oracle, self.kernel, self.rng = oracle, kernel, random.Random(f"{rule} {seed}")
        rng = self.rng
        self.point = {"x": oracle.rational(rng, 2), "y": oracle.rational(rng, 2)}
        self.point |= {name: Fraction(rng.randint(-1, 3)) for name in "nst"}
        self.names = {"induction": "nny", "monotone": "xxxy", "concave": "xxxy"}.get(rule, "xxyn")
        facts = [bound for name in dict.fromkeys(self.names) for bound in self.bounds(var(name))]
        facts += [self.formula(True) for _ in range(rng.randint(0, 2))]
        facts += [self.formula(True, "or")] * (rule == "either")
        plain = rule in ("monotone", "concave", "cover")
        claim = self.inequality() if plain else self.formula(False, "or" if rule == "split" else None)
        context = Context(frozenset("n")).assume(*facts)
        self.goal = Goal(context, claim.substitute(self.point) if rule == "compute" else claim)
        if rule == "defined":
            self.goal = Definedness(context, self.partial(), rng.choice([None, self.comparison()]))

    def term(self, depth=2):
        rng = self.rng
        if not depth or rng.random() < 0.3:
            return self.oracle.expression(rng, self.names, depth)
        u, v, c = self.term(depth - 1), self.term(depth - 1), self.oracle.rational(rng, 2)
        return rng.choice([u + v, u - v, u * v, u + c, c * u, u**2, u**3, 1 / u, call(rng.choice(SMOOTH), u)])

    def there(self, term):
        return term.substitute({name: at for name, at in self.point.items() if isinstance(at, Fraction)})

    def partial(self):
        """A formula that has no value at the point, unless a guard saves it."""
        rng, term = self.rng, self.term(1)
        zero = rng.choice([x, y, n])
        zero -= self.there(zero)
        bad = rng.choice([1 / zero, call("log", zero), call("sqrt", zero - 1), zero**-y, call("gamma", zero)])
        bad = rng.choice([bad, term * bad, call("piecewise", self.comparison(), bad, term)])
        parts = [call("gt", bad, term), self.comparison()]
        return Expr(rng.choice(["and", "or"]), *rng.sample(parts, 2))

    def bounds(self, variable):
        """Some that hold at the point, often only just."""
        for ops, way in ((("ge", "gt"), -1), (("le", "lt"), 1)):
            if self.rng.random() < 0.8:
                room = self.rng.choice([0, 0, Fraction(1, 2), 1, 2])
                end = num(self.point[variable.name] + way * room)
                if variable == x and self.rng.random() < 0.15:
                    end = y + (end.number - self.point["y"])
                yield Expr(self.rng.choice(ops[: 1 + bool(room)]), variable, end)

    def comparison(self, ops=tuple(OPPOSITE)):
        term = self.term(self.rng.randint(0, 2))
        near = self.there(term) + Fraction(self.rng.choice([-1, 1]), 20)
        return call(self.rng.choice(ops), term, self.rng.choice([self.there(term), near, self.term(1), 0]))

    def inequality(self):
        """One that is false at the point."""
        while (truth := self.kernel.judged(found := self.comparison(INEQUALITIES), self.point)) not in (0, 1):
            pass
        return Expr(OPPOSITE[found.op], *found.args) if truth else found

    def formula(self, wanted, op=None):
        """One with this truth at the point. If ``wanted`` is None, it may also have none."""
        while True:
            found, shape = self.comparison(), op or self.rng.choice(["", "", "", "", "and", "or", "not"])
            if shape:
                parts = [self.comparison() for _ in range(0 if shape == "not" else self.rng.randint(1, 2))]
                found = Expr(self.rng.choice([shape, "and"]) if op and not wanted else shape, found, *parts)
            if wanted is None or self.kernel.judged(found, self.point) == wanted:
                return found

    def cuts(self, facts):
        """An honest search for a cover, which takes its last boxes on trust."""
        with precision(covers.BITS):
            boxes = covers.Boxes(self.goal.context, self.goal.claim, facts)

            def tree(box, depth):
                if not depth or not boxes.names or boxes.is_settled(box):
                    return covers.LEAF
                axis = self.rng.randrange(len(boxes.names))
                return covers.AXES[axis] + "".join(tree(half, depth - 1) for half in boxes.halves(box, axis))

            return tree(boxes.root, self.rng.randint(0, 5))

    def plausible(self, rule):
        """The terms and the text of a step that a search might try."""
        rng, facts = self.rng, self.goal.context.facts
        some = [fact for fact in facts if rng.random() < 0.7]
        match rule:
            case "defined":
                return [part for part in self.goal.unmet if rng.random() < 0.9], ""
            case "have" | "cases":
                return [rng.choice([self.formula(None), self.formula(None), self.partial()])], ""
            case "either" | "contrapose":
                chosen = [fact for fact in facts if fact.op == "or" or rule == "contrapose"]
                return rng.sample(chosen, min(1, len(chosen))), ""
            case "keep":
                return rng.sample(some, len(some)), ""
            case "let":
                return [var(rng.choice("ssttxyn")), self.term(1)], ""
            case "rewrite":
                parts = Expr("and", *facts, self.goal.claim).nodes()
                old = rng.choice([x, *(part for part in parts if not part.is_formula)])
                return [
                    old,
                    rng.choice([self.there(old), self.term(1), call("sqrt", old) ** 2, abs(old)]),
                ], ""
            case "lemma":
                name = rng.choice(sorted(LEMMAS))
                return [
                    self.term(rng.randint(0, 1)) for _ in range(LEMMAS[name][0] * rng.randint(1, 2))
                ], name
            case "induction":
                return [n], ""
            case "monotone" | "concave":
                own = [fact for fact in facts if fact.op in INEQUALITIES and fact.args[0] == x]
                bounds = rng.choice([own, own, own, own[:1], own[1:], [*self.bounds(x)]])
                return [x, *bounds], rng.choice(TRENDS if rule == "monotone" else ["", "strictly"])
            case "cover":
                return some, self.cuts(some)
            case "z3":
                return some, rng.choice(THEORIES)
        return [], ""

    def implausible(self):
        rng = self.rng
        pool = [x, n, var("t"), self.term(), self.formula(None), *self.goal.context.facts[:3]]
        return rng.sample(pool, rng.randint(0, 3)), rng.choice(["", "a..", *TRENDS, *THEORIES, "squaring"])

    def suspects(self, step):
        """The points at which a premise should fail, by the argument for the rule."""
        point, name = self.point, step.terms[0].name if step.terms else ""
        if step.rule == "let" and self.oracle.value(step.terms[1], point) not in (None, NotImplemented):
            yield point | {name: self.oracle.exact(step.terms[1], point)}
        yield point
        if step.rule == "induction":
            yield from (point | {name: point[name] - k} for k in range(1, 20))
        if step.rule in ("monotone", "concave") and isinstance(start := point.get(name), Fraction):
            ends = [rational_value(self.there(bound.args[1])) for bound in step.terms[1:]]
            shifts = [Fraction(k, 24) for k in range(1, 73)] + [Fraction(4) ** k for k in range(-10, 6)]
            for centre in (start, *(end for end in ends if end not in (None, start))):
                yield from (point | {name: centre + way * shift} for shift in shifts for way in (1, -1))

    def take(self, rule):
        """Whether a step by this rule was a test of it."""
        try:
            terms, text = self.implausible() if self.rng.random() < 0.15 else self.plausible(rule)
            side, main = rules.premises(self.goal, step := Step(rule, tuple(terms), text))
        except GIVES_UP as error:
            return str(error) == CLOSING.get(rule)
        unclear = False
        for point in self.suspects(step):
            for premise in (*side, *main):
                if (fails := self.kernel.fails_at(premise, point)) is True:
                    self.goal, self.point = premise, point
                    return True
                unclear |= fails is NotImplemented
        # A pole at an irrational point of a segment falls between the samples.
        unclear |= rule in ("monotone", "concave") and any(
            isinstance(s, Definedness) and s.unmet for s in side
        )
        assert unclear, (self.goal.context.facts, self.goal, step, self.point)
        return False

    def run(self, rule):
        if self.kernel.fails_at(self.goal, self.point) is not True:
            return False
        if rule != "defined" and self.rng.random() < 0.4:
            self.take(self.rng.choice(OPENING))
        if rule != "defined" and isinstance(self.goal, Definedness):
            self.take("defined")
        return (rule == "defined") == isinstance(self.goal, Definedness) and self.take(rule)


@pytest.mark.parametrize("rule", ["defined", *rules.RULES])
def test_no_step_loses_a_counterexample(oracle, kernel, rule, monkeypatch):
    monkeypatch.setattr(rules, "MAX_EFFORT", 50_000)
    cases = (20 if rule in OPENING else 40) * kernel.scale
    tested = Counter(Case(oracle, kernel, seed, rule).run(rule) for seed in range(cases))
    assert tested[True] >= SHARES.get(rule, 0) * tested.total()
