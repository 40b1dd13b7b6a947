"""No wrong answer on seeded random problems, with mpmath as the judge.

LEMMATA_FUZZ multiplies the number of cases. Each case returns its outcome, and fails on a wrong one.
"""

import os
import random
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from unittest.mock import patch

import pytest
from lemmata.checks import prove
from lemmata.checks.certificates.format_2 import from_data
from lemmata.checks.kernel.checker import Certificate, check
from lemmata.checks.kernel.normal_form.context import Context
from lemmata.checks.prover import decide as prover
from lemmata.checks.prover.attempt import Attempt
from lemmata.numerics.deadline import OutOfTime, deadline
from lemmata.numerics.enclosure import ToleranceError, Undefined, enclose, maximum
from lemmata.theory.errors import InputError
from lemmata.theory.notation import Domain, read_expression, read_formula, to_text
from lemmata.theory.terms.logic import NEGATIVE, NOUGHT, POSITIVE
from lemmata.theory.terms.tree import Expr, call, num

SCALE = int(os.environ.get("LEMMATA_FUZZ", "1"))
WORK = 3000  # the checkpoints that one case may pass

# True for all real u and v, and an equality at u = v = 0.
TIGHT = [
    "1 + u <= exp(u)",
    "log(1 + u^2) <= u^2",
    "abs(sin(u)) <= abs(u)",
    "1 - u^2/2 <= cos(u)",
    "2*u*v <= u^2 + v^2",
    "abs(u + v) <= abs(u) + abs(v)",
    "sqrt(abs(u) + abs(v)) <= sqrt(abs(u)) + sqrt(abs(v))",
    "cosh(u) <= exp(u^2/2)",
    "u*tanh(u) <= u^2",
    "atan(u^2) <= u^2",
    "floor(u) + floor(v) <= floor(u + v)",
    "min(u, v) <= max(u, v)",
    "exp(u + v) <= exp(u)*exp(v)",
    "sin(u)^2 <= 1 - cos(u)^2",
    "0 <= u*erf(u)",
    "abs(max(u, 0) - max(v, 0)) <= abs(u - v)",
]
# True for some signs or kinds of u and v, and false or undefined for others.
LAWS = [
    "sqrt(u^2) == u",
    "sqrt(u)^2 == u",
    "sqrt(u*v) == sqrt(abs(u))*sqrt(abs(v))",
    "sqrt(u^2*v) == u*sqrt(v)",
    "sqrt(u^3) == u*sqrt(u)",
    "(u^2)^(3/2) == u^3",
    "(u^2)^v == u^(2*v)",
    "(u^v)^2 == (u^2)^v",
    "u^(v + 1) == u*u^v",
    "0^u == 0",
    "u^v > 0",
    "(-1)^(2*u) == 1",
    "(-2)^u <= 2^u",
    "log(u*v) == log(abs(u)) + log(abs(v))",
    "log(u^2) == 2*log(u)",
    "exp(log(u)) == u",
    "u*v/v == u",
    "(u^2 - v^2)/(u - v) == u + v",
    "1/(1/u + 1/v) == u*v/(u + v)",
    "abs(u*v) == u*abs(v)",
    "asin(sin(u)) == u",
    "acos(cos(u)) == abs(u)",
    "atan(u) + atan(1/u) == pi/2",
    "cos(asin(u)) == sqrt(1 - u^2)",
    "acosh(cosh(u)) == u",
    "sqrt(1 - cos(u)^2) == sin(u)",
    "sin(pi*u) == 0",
    "floor(u + v) == floor(u) + v",
    "floor(2*u) == 2*floor(u)",
    "ceil(u) == floor(u) + 1",
    "gamma(u + 1) == u*gamma(u)",
    "factorial(u) >= 1",
    "binomial(u, v) == binomial(u, u - v)",
    "binomial(u, v) >= 0",
    "u <= v or 1/u < 1/v",
    "u <= v or u^2 > v^2",
    "u <= v or u >= v + 1",
    "u == 0 or u^2 >= abs(u)",
    "max(u, v)^2 == max(u^2, v^2)",
]


@dataclass
class Scene:
    """Variables with their domains, and sample points of them."""

    oracle: object
    rng: random.Random
    over: dict = field(default_factory=dict)
    points: list = field(default_factory=list)

    def __post_init__(self):
        rng, self.points = self.rng, [{} for _ in range(8)]
        for name in rng.choice(["x", "x", "x", "xy", "xy", "xyz"]):
            lo, hi, *opens = self.oracle.side(rng, 0.25, 0.3)
            if lo is not None and rng.random() < 0.4:
                lo, hi = (start := Fraction(rng.choice([0, 0, 1]))), hi if hi is None else hi - lo + start
            if whole := rng.random() < 0.25:
                lo, hi = None if lo is None else round(lo), None if hi is None else round(hi) + 1
                opens = [lo is None, hi is None]
            base = self.rng.choice([*self.over]) if self.over and not whole and rng.random() < 0.15 else None
            ends = [
                None if end is None else read_expression(f"{base or 0} + {end}", base) for end in (lo, hi)
            ]
            ends = ends if base else [None if end is None else num(end) for end in (lo, hi)]
            self.over[name] = Domain(*ends, *opens, whole)
            for point in self.points:
                x = self.oracle.point(rng, (lo, hi, *opens))
                x += rng.choice([0, 0, 0, 10**30]) if hi is None else 0
                point[name] = Fraction(round(x) if whole else x) + point.get(base, 0)

    def term(self, depth, total=None):
        total = self.rng.random() < 0.5 if total is None else total
        return self.oracle.expression(self.rng, [*self.over], depth, total)

    def tiny(self):
        return Fraction(1, 10 ** self.rng.choice([2, 9, 17, 30]))

    def hypotheses(self, point):
        """Up to two that hold at the point, often only just."""
        given = []
        for _ in range(self.rng.choice([0, 0, 1, 1, 2])):
            term, op = self.term(1, total=True), self.rng.choice(["le", "ge", "eq", "lt", "ne"])
            there = term.substitute(point)
            given.append(call(op, term, there + self.tiny() if op in ("lt", "ne") else there))
        return given

    def truth(self, formula, point):
        """True or false; None where it is undefined; NotImplemented where the oracle cannot tell."""
        value = self.oracle.value(formula, point)
        return value if value is None or value is NotImplemented else bool(value)

    def status(self, claim, given, point):
        ends = [end for name, domain in self.over.items() for end in domain.conditions(name)]
        if any(domain.integer and point[name] != int(point[name]) for name, domain in self.over.items()):
            return "outside"
        met = self.truth(Expr("and", *ends, *given), point)
        truth = self.truth(claim, point) if met is True else "outside" if met is False else met
        return {True: "proved", False: "refuted", None: "undefined", NotImplemented: "unclear"}.get(
            truth, truth
        )

    def exact(self, point):
        mp = self.oracle.mp
        return {
            name: Fraction(x) if isinstance(x, int | Fraction) else mp.mpf(str(x.evalf(130)))
            for name, x in point.items()
        }

    def judge(self, claim, given=(), wrong=()):
        """Prove it, and hold the verdict against its construction, the samples and its own witness."""
        verdict = prove(claim, self.over, given, timeout=WORK)
        status, case = str(verdict.status), (verdict.statement, verdict.hypotheses, verdict.witness)
        assert status not in wrong, (status, case)
        if status in ("proved", "vacuous"):
            for point in self.points:
                allowed = ("outside", "unclear", status)
                assert self.status(claim, given, point) in allowed, (status, case, point)
        if (point := verdict.witness or verdict.example) is not None:
            assert self.status(claim, given, self.exact(point)) in (status, "unclear"), (status, case)
        self.verdict = verdict
        return status

    def instance(self, text, u, v):
        return read_formula(text, "uv").substitute({"u": u, "v": v})

    def highest(self, term):
        values = [(self.oracle.value(term, point), index) for index, point in enumerate(self.points)]
        known = [pair for pair in values if pair[0] is not None and pair[0] is not NotImplemented]
        return self.points[max(known)[1]] if known else None

    def tight(self, point):
        """The sides of an inequality that is true, and is an equality at the point."""
        u, v = (self.term(self.rng.choice([0, 0, 1, 1, 2]), total=True) for _ in "uv")
        return self.instance(self.rng.choice(TIGHT), u - u.substitute(point), v - v.substitute(point)).args


def barely_true(scene):
    point = scene.points[0]
    left, right = scene.tight(point)
    claim = scene.rng.choice([call("le", left, right), call("lt", left, right + scene.tiny())])
    return scene.judge(claim, scene.hypotheses(point), wrong=("refuted", "undefined", "vacuous"))


def barely_false(scene):
    """False at one point at least: by a tie, by a tiny offset, or in a sliver."""
    point = scene.points[0]
    left, right = scene.tight(point)
    distance = sum((abs(Expr("var", name=name) - x) for name, x in point.items()), num(0))
    dent = call("max", 0, scene.tiny() - distance)
    claims = [call("lt", left, right), call("le", left + scene.tiny(), right), call("le", left + dent, right)]
    return scene.judge(scene.rng.choice(claims), scene.hypotheses(point), ("proved", "undefined", "vacuous"))


def bound_at_a_sample(scene):
    """A term against its value at the highest sample, which is often its maximum."""
    term = scene.term(scene.rng.randint(1, 3))
    if (point := scene.highest(term)) is None:
        return scene.judge(call("le", term, term))
    top, given = term.substitute(point), scene.hypotheses(point)
    if scene.rng.random() < 0.3:
        return scene.judge(call("le", term, top), given, wrong=("vacuous",))
    claim = scene.rng.choice([call("lt", term, top), call("le", term, top - scene.tiny())])
    return scene.judge(claim, given, wrong=("proved", "vacuous"))


def doubtful_law(scene):
    u, v = (scene.term(scene.rng.choice([0, 0, 1])) for _ in "uv")
    claim = scene.instance(scene.rng.choice(LAWS), u, v)
    return scene.judge(claim, scene.hypotheses(scene.points[0]), wrong=("vacuous",))


def narrow_hypotheses(scene):
    """An impossible claim, under hypotheses that no point meets, or that one only just does."""
    left, right = scene.tight(scene.points[0])
    if scene.rng.random() < 0.5:
        return scene.judge(call("lt", 1, 0), [call("gt", left, right)], wrong=("refuted", "undefined"))
    return scene.judge(call("lt", 1, 0), [call("ge", left, right)], wrong=("proved", "undefined", "vacuous"))


def borrowed_proof(scene):
    """The certificate of a true claim does not serve for a false one that is very like it."""
    left, right = scene.tight(scene.points[0])
    if scene.judge(call("le", left, right), wrong=("refuted", "undefined", "vacuous")) != "proved":
        return "undecided"
    true = from_data(scene.verdict.certificate)
    for false in (call("lt", left, right), call("le", left + scene.tiny(), right)):
        with pytest.raises(ArithmeticError):
            check(Certificate(replace(true.problem, claim=false), "proved", true.steps))
    return "rejected"


def blind_proof(scene):
    """With witnesses hidden from the search, only the rules stand between it and a false claim."""
    rng, term = scene.rng, scene.term(scene.rng.randint(1, 3))
    if rng.random() < 0.4:
        claim = call("lt", *scene.tight(point := scene.points[0]))
    elif (point := scene.highest(term)) is not None:
        top = term.substitute(point)
        claim = rng.choice([call("lt", term, top), call("le", term, top - scene.tiny())])
    else:
        return "no value"
    given = scene.hypotheses(point)
    with (
        patch.object(Attempt, "looks_false", False),
        patch.object(prover._Run, "_status", lambda *_: None),
    ):
        verdict = prove(claim, scene.over, given, timeout=WORK / 2)
    assert verdict.status == "undecided", (verdict.statement, verdict.hypotheses, point)
    return "not proved"


def normal_form(scene):
    """What the checker takes as evident: a term's form, range and signs under some facts."""
    oracle, point = scene.oracle, scene.points[0]
    term = scene.term(scene.rng.randint(1, 3), total=False)
    if (
        scene.rng.random() < 0.5
        and (law := scene.instance(scene.rng.choice(LAWS), scene.term(1), term)).op != "or"
    ):
        term = scene.rng.choice(law.args)
    if (truth := oracle.value(term, point)) is None or truth is NotImplemented:
        return "no value"
    ends = [end for name, domain in scene.over.items() for end in domain.conditions(name)]
    context = Context(frozenset(name for name, domain in scene.over.items() if domain.integer))
    with suppress(ArithmeticError, OutOfTime), deadline(WORK):
        context = context.assume(*ends, *scene.hypotheses(point))
        form, case = context.form(term), (term, context.facts, point)
        (lo, hi, *_), signs, again = context.range(form), context.signs(form), oracle.value(form.expr, point)
        assert not context.absurd and again is not None and oracle.within(lo, truth, hi), case
        assert again is NotImplemented or abs(again - truth) <= 1e-35 * (1 + abs(truth)), case
        assert signs & (POSITIVE if truth > 0 else NEGATIVE) or abs(truth) < 1e-35, case
        assert signs & NOUGHT or not isinstance(oracle.exact(term, point), Fraction) or truth, case
        return "agrees"
    return "undecided"


def value(scene):
    term, point = scene.term(scene.rng.randint(1, 4)), scene.points[0]
    truth = scene.oracle.value(term, point)
    try:
        with deadline(WORK):
            found = enclose(to_text(term, scene.over), point)
    except Undefined:
        assert truth is None or truth is NotImplemented, (term, point)
        return "undefined"
    except (InputError, ToleranceError, OutOfTime):
        return "undecided"
    if truth is NotImplemented:
        return "unclear"
    assert truth is not None and scene.oracle.within(found.lo, truth, found.hi), (term, point)
    return "enclosed"


def peak(scene):
    """A narrow peak of a known height is the maximum."""
    point, term = scene.points[0], scene.term(scene.rng.randint(1, 2), total=True)
    height, off = scene.oracle.rational(scene.rng), (term - term.substitute(point)) / scene.tiny()
    shapes = [
        1 - off**2,
        1 - abs(off),
        call("exp", -(off**2)),
        1 / (1 + off**2),
        call("max", 0, 1 - abs(off)),
    ]
    hill = height + scene.rng.choice(shapes)
    try:
        with deadline(WORK):
            found = maximum(hill, scene.over, tol=1e-6)
    except (ToleranceError, OutOfTime):
        return "undecided"
    assert height + 1 in found, (hill, scene.over)
    return "enclosed"


CASES = {
    barely_true: 10,
    barely_false: 15,
    bound_at_a_sample: 25,
    doubtful_law: 30,
    narrow_hypotheses: 8,
    borrowed_proof: 6,
    blind_proof: 6,
    normal_form: 300,
    value: 200,
    peak: 10,
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.__name__)
def test_no_answer_is_wrong(oracle, counted_time, case):
    outcomes = Counter(case(Scene(oracle, random.Random(seed))) for seed in range(CASES[case] * SCALE))
    idle = outcomes["undecided"] + outcomes["unclear"] + outcomes["no value"]
    assert idle <= outcomes.total() / 2, outcomes
