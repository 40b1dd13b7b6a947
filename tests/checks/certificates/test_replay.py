import copy
import json
import random

import pytest
from lemmata.checks import InputError, InvalidCertificate, Status, prove, replay, save_certificate

REALS, POSITIVE = {"x": "reals"}, {"x": "(0, oo)"}
# A true claim, and changes to its text that make it false.
PROOFS = [
    (("log(1 + x) <= x", {"x": "(-1, oo)"}), [("<=", "<"), ("<= x", "<= 0.999*x"), ("(-1,", "[-1,")]),
    (("sin(x) >= x - x^3/6", {"x": "[0, oo)"}), [("/6", "/6.001"), ("[0,", "[-1,")]),
    (("(1 + 1/n)^n <= e", {"n": "integers [1, oo)"}), [("<= e", "<= 2.718"), ("[1, oo)", "(-oo, -2]")]),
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


def test_a_proof_does_not_serve_a_false_claim(certificates):
    for (_, changes), original in zip(PROOFS, certificates, strict=False):
        for old, new in changes:
            claim = json.loads(json.dumps(original["claim"]).replace(old, new))
            assert claim != original["claim"]
            with pytest.raises(InvalidCertificate):
                replay(original | {"claim": claim, "point": None})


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
    [b"", b"\xff\xfe\xfd", b"[" * 100_000, b" " * 5_000_000, b"9" * 10_000, b'{"a": 1, "a": 2}', b"[]"],
    ids=len,
)
def test_bad_files(tmp_path, content):
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(InputError):
        replay(tmp_path / "bad.json")


def test_hostile_sizes(certificates):
    doubling = [["var", "x"], *(["add", i, i] for i in range(100))]
    for change in ({"terms": doubling}, {"proof": [["split", [], ""]] * 10**5}, {"version": 2}):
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
