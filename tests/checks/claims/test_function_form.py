import math
import operator
import random
import subprocess
import sys
from fractions import Fraction

import pytest
from hypothesis import strategies as st
from lemmata.checks import (
    Claim,
    InputError,
    Lipschitz,
    Paper,
    Space,
    all_of,
    assuming,
    at_most,
    check,
    equal,
    less_than,
)
from lemmata.numerics import Function, enclose

UNIT = {"x": "[0, 1]"}


def verdict_of(body, over=UNIT, seed=0, **fields):
    return check(Claim("c", over=over, body=body, **fields), seed=seed)


def test_a_search_alone_tests_and_examples_certify():
    assert verdict_of(lambda x: at_most(x * x, x)).status == "tested"
    certified = verdict_of(lambda x: at_most(x * x, x), examples=[{"x": "1/3"}])
    assert certified.status == "certified"
    assert certified.slack.ratio == 1
    with pytest.raises(TypeError, match="holds"):
        bool(certified)


@pytest.mark.parametrize("seed", range(3))
def test_a_witness_is_exact_and_shrunk(seed):
    verdict = verdict_of(lambda n: at_most(n * n, 50), {"n": "integers [1, oo)"}, seed)
    assert verdict.status == "refuted"
    assert verdict.witness == {"n": 8}


def test_a_witness_meets_the_hypotheses():
    over = {"x": "(0, 1)", "y": "(x, 2]"}
    verdict = verdict_of(lambda x, y: at_most(y, 3 * x), over, given="x > 1/2")
    x, y = verdict.witness["x"], verdict.witness["y"]
    assert Fraction(1, 2) < x < 1
    assert 3 * x < y <= 2


def test_a_float_violation_that_exact_arithmetic_clears_is_no_witness():
    assert verdict_of(lambda x: at_most(x, (x + 10**20) - 10**20)).status == "tested"


def test_a_violation_too_small_for_floats_is_found():
    assert verdict_of(lambda x: at_most(x + 1 + Fraction(1, 10**30), x + 1)).status == "refuted"


def test_a_body_in_floats_never_refutes_or_certifies():
    assert verdict_of(lambda x: at_most(math.exp(x), 2)).status == "undecided"
    assert verdict_of(lambda x: at_most(math.exp(x), 3), examples=[{"x": 1}]).status == "tested"


@pytest.mark.parametrize(
    "body", [lambda x: assuming(less_than(2, x), at_most(x, 0)), lambda x: at_most(x, 5, trivial=1)]
)
def test_examples_that_could_not_have_failed_do_not_count(body):
    assert verdict_of(body, examples=[{"x": 1}]).status == "undecided"


def test_the_declared_witness_is_checked_and_never_trusted():
    def claim(bound, witness):
        made = Claim("c", over=UNIT, body=lambda x: at_most(x, bound), search=0)
        made.erratum("false", repair=Claim("r", "1 <= 2"), witness={"x": witness})
        return made

    assert check(claim(Fraction(1, 2), "0.75")).witness == {"x": Fraction(3, 4)}
    assert check(claim(1, "0.75")).status == "undecided"
    with pytest.raises(InputError, match="hypothesis"):
        check(claim(1, 2))


def test_a_body_may_take_a_constant_and_a_space():
    paper = Paper("p", over=UNIT)
    paper.constant("A", "2*x + 1")
    lists = Space("short lists", lambda: st.lists(st.integers(0, 3), max_size=3))
    claim = paper.claim("c", over={"items": lists}, body=lambda items, A: at_most(len(items), A))
    witness = check(claim).witness
    assert len(witness["items"]) > 2 * witness["x"] + 1


@pytest.mark.parametrize(
    ("body", "error"),
    [(lambda x: x <= 1, InputError), (lambda z: at_most(z, 1), InputError), (lambda x: [][0], IndexError)],
)
def test_a_faulty_body_raises(body, error):
    with pytest.raises(error):
        verdict_of(body)


def test_the_timeout_stops_a_search():
    verdict = check(Claim("c", over=UNIT, body=lambda x: at_most(x, 1), search=10**9), timeout=0.01)
    assert (verdict.status, verdict.reason) == ("undecided", "timeout")


def test_a_search_does_not_depend_on_the_modules_loaded_and_writes_no_files(tmp_path):
    (tmp_path / "literals.py").write_text(f"NUMBERS = {list(range(101, 900, 7))}")
    program = (
        "from lemmata.checks import *\nseen = []\n"
        "from hypothesis import strategies as st\n"
        "others = Space('others', lambda: st.tuples(st.floats(), st.lists(st.integers()), st.fractions()))\n"
        "body = lambda n, v: seen.append((n, v)) or at_most(n, 900 + 1000 * (len(seen) < 60))\n"
        "check(Claim('c', over={'n': 'integers [0, 1000]', 'v': others}, body=body))\n"
        "print(seen)"
    )
    first, second = (
        subprocess.check_output([sys.executable, "-B", "-c", prefix + program], cwd=tmp_path)
        for prefix in ("", "import literals\n")
    )
    assert first == second
    assert [path.name for path in tmp_path.iterdir()] == ["literals.py"]


def test_quotients_of_integers_are_exact():
    def body(N):
        return all_of(at_most(enclose("x*N", {"x": 1 / N, "N": N}), 1), equal(2**-N * (N + 1) / (3 * N), 0))

    def true_body(N):
        return all_of(
            body(N).parts[0], equal(1 / (3 * N - 1) * N**-2 * 2**-N, Fraction(1, (3 * N - 1) * N**2 * 2**N))
        )

    over = {"N": "integers [1, 30]"}
    assert verdict_of(body, over).witness == {"N": 1}
    assert verdict_of(true_body, over, examples=[{"N": 11}]).status == "certified"


def test_a_body_that_changes_its_argument_does_not_change_the_witness():
    def body(v):
        v.pop()
        return at_most(2, len(v))

    triples = Space("triples", lambda: st.lists(st.integers(0, 3), min_size=3, max_size=3))
    assert verdict_of(body, {"v": triples}, search=10).status == "tested"
    assert len(verdict_of(lambda v: at_most(v.pop(), 2), {"v": triples}).witness["v"]) == 3


def test_an_example_cannot_assume_its_seminorm():
    example = {"g": Function("u", seminorm=0)}
    verdict = verdict_of(
        lambda g: at_most(g(1) - g(0), g.seminorm), {"g": Lipschitz()}, examples=[example], search=0
    )
    assert verdict.status == "certified"


@pytest.mark.parametrize("form", [{"body": lambda x: at_most(x, 4)}, {"statement": "x <= 4"}])
def test_a_domain_may_end_at_a_constant_of_the_paper(form):
    paper = Paper("p", over={"a": "[0, 1]"})
    paper.constant("e", "a + 1")
    paper.constant("B", "2*e")
    assert check(paper.claim("true", over={"x": "[0, B]"}, **form)).holds
    witness = check(paper.claim("false", over={"x": "[0, B + 1]"}, **form)).witness
    assert 4 < witness["x"] <= 2 * witness["a"] + 3


@pytest.mark.parametrize("over", [{"x": "[0, y]", "y": "[0, 1]"}, {"y": Lipschitz(), "x": "[0, y]"}])
def test_a_domain_mentions_only_earlier_numbers(over):
    with pytest.raises(InputError, match="y"):
        verdict_of(lambda x: at_most(x, 1), over)


@pytest.mark.parametrize("seed", range(20))
def test_a_claim_that_is_tight_at_an_end_fails_only_if_the_end_belongs(seed):
    rng = random.Random(seed)
    end = rng.choice([Fraction(0), Fraction(1, 3), Fraction(-7), Fraction(10**30), Fraction(1, 10**400)])
    kind, bracket, top = rng.choice(["", "integers "]), rng.choice("[("), rng.choice([f"{end} + 2]", "oo)"])
    relation, holds = rng.choice([(at_most, operator.le), (less_than, operator.lt)])
    verdict = verdict_of(lambda x: relation(end, x), {"x": f"{kind}{bracket}{end}, {top}"}, seed, search=15)
    belongs = bracket == "[" and (not kind or end.denominator == 1)
    assert verdict.witness == ({"x": end} if belongs and not holds(end, end) else None)
