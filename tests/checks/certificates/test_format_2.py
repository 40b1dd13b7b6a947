"""The reader of certificates gives back what was written, and refuses all else."""

import json
from fractions import Fraction
from functools import reduce
from operator import getitem

import pytest
from lemmata.checks.certificates import format_2 as formats
from lemmata.checks.certificates.format_2 import from_data, to_data
from lemmata.checks.kernel.checker import Certificate
from lemmata.checks.kernel.goals import Step
from lemmata.checks.kernel.problem import Problem
from lemmata.theory.errors import InputError
from lemmata.theory.terms.domains import Domain
from lemmata.theory.terms.tree import PI, call, num, var

a, n, x, y = map(var, "anxy")
PROBLEM = Problem(
    call("lt", a - n, y / Fraction(-21, 11)),
    {"x": Domain(num(0), PI, True), "y": Domain(x, num(10**5000), False, True), "n": Domain(integer=True)},
    (call("ge", x, n), call("or", call("ne", x, 1), call("and"))),
    {"a": call("max", x, 2, y)},
)
STEPS = Step("let", (var("t"), x**2)), Step("cover", (), "a..")
CERTIFICATE = Certificate(PROBLEM, "proved", STEPS, {"x": num(1), "y": PI, "n": num(-3)})
END = len(to_data(CERTIFICATE)["terms"])


def more(*terms):
    return ("terms", slice(END, None)), list(terms)


# A place in the data, and what is put there.
MALFORMED = {
    "an unknown status": (("status",), "undecided"),
    "no problem": (("problem",), []),
    "a reference from the end": (("problem", "claim"), -1),
    "a reference past the end": (("problem", "claim"), END),
    "a truth value as a reference": (("proof", 0, 1, 0), True),
    "a claim that is a number": (("problem", "claim"), 0),
    "no hypotheses": (("problem", "given"), None),
    "a variable declared twice": (("problem", "over", slice(0, 0)), [["x", None, None, True, True, False]]),
    "a name defined twice": (("problem", "definitions", slice(0, 0)), [["a", 1]]),
    "two values at a point": (("problem", "point", slice(0, 0)), [["x", 1]]),
    "a word as a flag": (("problem", "over", 0, 5), "false"),
    "a number as a flag": (("problem", "over", 0, 3), 1),
    "a domain with a field missing": (("problem", "over", 0), ["x", None, None, True, True]),
    "a domain with a field too many": (("problem", "over", 0, slice(6, None)), [True]),
    "an end that is a formula": (("problem", "over", 0, 1), to_data(CERTIFICATE)["problem"]["claim"]),
    "a step with no text": (("proof", 0), ["evident", []]),
    "a rule that is a list": (("proof", 0, 0), []),
    "too many steps": (("proof",), [["split", [], ""]] * (formats.MAX_STEPS + 1)),
    "too many boxes": (("proof",), [["cover", [], "a" * (formats.MAX_CUTS // 2 + 1)]] * 2),
    "an empty term": more([]),
    "a term that holds itself": more(["neg", END]),
    "an unknown function": more(["zeta", 0]),
    "an unknown constant": more(["euler"]),
    "a loose parameter": more(["bound"]),
    "an argument too many": more(["log", 0, 0]),
    "an argument too few": more(["max", 0]),
    "pi with an argument": more(["pi", 0]),
    "a sum of formulas": more(["and"], ["add", END, END]),
    "a float": more(["num", 0.1]),
    "a decimal": more(["num", "0.1"]),
    "a zero denominator": more(["num", "1/0"]),
    "a number with a tail": more(["num", "1/2/3"]),
    "two numbers": more(["num", "1", "2"]),
    "an empty name": more(["var", ""]),
    "a name that starts a line": more(["var", "x\nproved"]),
    "a long name": more(["var", "x" * 201]),
    "a deep term": more(["pi"], *(["neg", END + i] for i in range(formats.MAX_DEPTH))),
    "a large term": more(["pi"], *(["add", END + i, END + i] for i in range(20))),
}


@pytest.mark.parametrize(
    "certificate",
    [CERTIFICATE, Certificate(PROBLEM, "vacuous"), Certificate(Problem(call("or")), "refuted", point={})],
    ids=lambda certificate: certificate.status,
)
def test_a_certificate_reads_back_the_same(certificate):
    assert from_data(json.loads(json.dumps(to_data(certificate)))) == certificate


@pytest.mark.parametrize("fault", MALFORMED)
def test_malformed_data_is_refused(fault):
    ((*path, last), value), data = MALFORMED[fault], to_data(CERTIFICATE)
    reduce(getitem, path, data)[last] = value
    with pytest.raises(InputError):
        from_data(data)
