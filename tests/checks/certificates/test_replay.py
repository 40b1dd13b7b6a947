import copy
import json
import random
from pathlib import Path

import pytest
from lemmata.checks import InputError, InvalidCertificate, Status, prove, replay, save_certificate
from lemmata.checks.certificates import replaying
from lemmata.checks.certificates.format_2 import from_data, to_data
from lemmata.checks.kernel.checker import Certificate, check
from lemmata.checks.kernel.goals import Step
from lemmata.checks.prover.statements import as_text, read_problem

REFERENCE = Path(__file__).parents[2] / "reference"
FIRST_RULES = {"have", "cases", "split", "either", "keep", "let", "rewrite", "lemma", "induction", "monotone"}
FIRST_RULES |= {"concave", "compute", "cover", "z3"}
REALS, POSITIVE = {"x": "reals"}, {"x": "(0, oo)"}
# A true claim, and changes to its text that make it false.
PROOFS = [
    (("log(1 + x) <= x", {"x": "(-1, oo)"}), [("<=", "<"), ("<= x", "<= 0.999*x"), ("(-1,", "[-1,")]),
    (("sin(x) >= x - x^3/6", {"x": "[0, oo)"}), [("/6", "/6.001"), ("[0,", "[-1,")]),
    (("(1 + 1/n)^n <= e", {"n": "integers [1, oo)"}), [("<= exp(1)", "<= 2.718"), ("[1, oo)", "(-oo, -2]")]),
    (("n^2 >= n", {"n": "integers (-oo, oo)"}), [("integers ", "")]),
    (("x*exp(-x) + sin(3*x) <= 1.32", {"x": "[0, 4]"}), [("1.32", "1.31")]),
    (("x^4 + y^4 >= x*y^3", {"x": "reals", "y": "reals"}), [("x*y^3", "2*x*y^3")]),
    (("x <= 2", POSITIVE, ["x^3 + x <= 10"]), [("10", "11")]),
    (("2^n <= n!", {"n": "integers [4, oo)"}), [("[4,", "[3,")]),
]


@pytest.fixture(scope="module")
def certificates():
    verdicts = [prove(*arguments) for arguments, _ in PROOFS]
    verdicts += [prove("x < x^2", REALS), prove("1/x != 0", REALS), prove("x < 0", POSITIVE, "exp(x) < x")]
    return [json.loads(json.dumps(verdict.certificate)) for verdict in verdicts]


def test_every_status_replays(certificates):
    statuses = [replay(each).status for each in certificates]
    assert statuses == [*[Status.PROVED] * len(PROOFS), Status.REFUTED, Status.UNDEFINED, Status.VACUOUS]


def test_replay_says_where_it_relies_on_z3(certificates):
    for each in certificates:
        assert ("z3" in str(replay(each).evidence)) == any(step[0] == "z3" for step in each["proof"])


def changed(original, old, new):
    claim = json.loads(json.dumps(original["claim"]).replace(old, new))
    assert claim != original["claim"]
    return claim


def test_a_text_that_differs_from_the_terms_is_refused(certificates):
    for (_, changes), original in zip(PROOFS, certificates, strict=False):
        for old, new in changes:
            with pytest.raises(InvalidCertificate, match="its terms differ"):
                replay(original | {"claim": changed(original, old, new)})


def test_a_text_may_be_spelled_otherwise(certificates):
    respelled = certificates[0] | {"claim": changed(certificates[0], "log(1 + x)", "ln(1+x)")}
    assert replay(respelled).statement == "log(1 + x) <= x"


def test_a_proof_does_not_serve_a_false_claim(certificates):
    for (_, changes), original in zip(PROOFS, certificates, strict=False):
        for old, new in changes:
            text = changed(original, old, new)
            false = read_problem(text["statement"], text["over"], text["given"])
            with pytest.raises(ArithmeticError):
                check(Certificate(false, "proved", from_data(original).steps))


@pytest.mark.parametrize("given", ["x > 2", "exp(x) < x", "x^3 + y^2 < 2*x*y - x^2 - 1"])
def test_a_proof_of_vacuity_is_no_proof_of_the_claim(given):
    verdict = prove("x > 1", {"x": "[0, 1]", "y": "reals"}, given)
    assert verdict.status is Status.VACUOUS
    with pytest.raises(InvalidCertificate):
        replay(verdict.certificate | {"status": "proved"})


@pytest.mark.parametrize("version", [1, 2])
def test_stored_certificates_keep_their_statuses(version, monkeypatch):
    stored = json.loads((REFERENCE / f"certificates_format_{version}.json").read_text())
    monkeypatch.setattr("lemmata.checks.prover.decide.decide", None)  # no search is needed
    if version == 2:
        monkeypatch.setattr(replaying, "read_problem", None)  # nor any reader
    assert [replay(each).status for each in stored] == [each["status"] for each in stored]
    assert {step[0] for each in stored for step in each["proof"]} >= FIRST_RULES


def test_a_proof_by_a_retired_theorem_is_found_again_only_for_its_own_status():
    for old in json.loads((REFERENCE / "certificates_retired.json").read_text()):
        assert replay(old).status is Status.PROVED
        with pytest.raises(InvalidCertificate):
            replay(old | {"status": "vacuous"})


def test_a_coarse_cover_is_cut_further_only_for_a_true_claim():
    def with_one_box(claim):
        problem = read_problem(claim, {"x": "[0, 2]"}, [], {})
        data = to_data(Certificate(problem, "proved", (Step("cover", (), "."),)))
        return data | as_text(problem, None)

    assert replay(with_one_box("sin(9*x) + cos(7*x) < 2")).certificate["proof"][0][2].count(".") > 1
    with pytest.raises(InvalidCertificate, match="not a cover"):
        replay(with_one_box("sin(9*x) + cos(7*x) < 3/2"))


def test_an_old_proof_that_no_longer_fits_is_found_again_only_for_its_own_status():
    stored = json.loads((REFERENCE / "certificates_format_1.json").read_text())
    old = next(each for each in stored if each["status"] == "proved" and each["proof"])
    assert replay(old | {"proof": [["split", [], ""]]}).certificate["version"] == 2
    with pytest.raises(InvalidCertificate):
        replay(old | {"claim": old["claim"] | {"statement": "2 < 1"}, "point": None})
    for vacuous in (each for each in stored if each["status"] == "vacuous"):
        with pytest.raises(InvalidCertificate):
            replay(vacuous | {"status": "proved"})


def test_a_definition_cannot_assert_anything():
    data = prove("a >= 1", REALS, definitions={"a": "x^2 + 1"}).certificate
    circular = [
        *data["terms"],
        ["var", "a"],
        ["num", "1"],
        ["add", len(data["terms"]), len(data["terms"]) + 1],
    ]
    problem = data["problem"] | {"definitions": [["a", len(circular) - 1]]}
    with pytest.raises(InputError, match="before it is defined"):
        replay(data | {"terms": circular, "problem": problem})


def test_steps_can_be_neither_dropped_nor_added(certificates):
    for each in filter(lambda each: each["proof"], certificates):
        for proof in (each["proof"][:-1], [*each["proof"], each["proof"][-1]], []):
            with pytest.raises(InvalidCertificate):
                replay(each | {"proof": proof})


def test_a_witness_must_be_one(certificates):
    refuted = certificates[len(PROOFS)]
    for change in ({"point": {"x": "2"}}, {"point": None}, {"status": "proved"}, {"status": "undefined"}):
        with pytest.raises(InvalidCertificate):
            replay(refuted | change)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_people_save_them(tmp_path, encoding):
    verdict, path = prove("x + 1 ≤ e^x", REALS), tmp_path / "a proof.json"
    save_certificate(verdict, path)
    path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    again = replay(path)
    assert (again.status, again.statement, again.hypotheses) == (
        Status.PROVED,
        verdict.statement,
        verdict.hypotheses,
    )


@pytest.mark.parametrize(
    "content",
    [b"", b"\xff\xfe\xfd", b"[" * 100_000, b" " * 17_000_000, b"9" * 10_000, b'{"a": 1, "a": 2}', b"[]"],
    ids=len,
)
def test_bad_files(tmp_path, content):
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(InputError):
        replay(tmp_path / "bad.json")


def test_hostile_sizes(certificates):
    doubling = [["var", "x"], *(["add", i, i] for i in range(100))]
    for change in ({"terms": doubling}, {"proof": [["split", [], ""]] * 10**5}, {"version": 3}):
        with pytest.raises(InputError):
            replay(certificates[0] | change)


def places(data):
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places(data[key])


def test_the_reader_returns_or_raises_the_input_error(certificates):
    rng, rejected = random.Random(0), 0
    junk = [None, True, -1, 0, 1, 2, 3, 10**30, 1.5, "", "x", "0", "1/0", "a.", [], [0], [[]], {}, "\ud800"]
    words = [
        "monotone",
        "concave",
        "cover",
        "z3",
        "let",
        "rewrite",
        "induction",
        "lemma",
        "either",
        "compute",
    ]
    words += [
        "split",
        "contrapose",
        "rises",
        "linear",
        "and",
        "or",
        "not",
        "ge",
        "eq",
        "pow",
        "gamma",
        "piecewise",
    ]
    for _ in range(500):
        data = copy.deepcopy(rng.choice(certificates))
        holder, key = rng.choice(list(places(data)))
        holder[key] = rng.choice(words if isinstance(holder[key], str) and rng.random() < 0.7 else junk)
        try:
            assert replay(data).status == data["status"]
        except InputError:
            rejected += 1
    assert rejected > 300
