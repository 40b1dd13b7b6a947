import json
from decimal import Decimal
from pathlib import Path

import pytest
from click.testing import CliRunner
from lemmata.checks.frontends.cli import main

REFERENCE = json.loads((Path(__file__).parents[3] / "reference" / "learning.json").read_text())["instances"]
KEYS = ["B_Q", "B_G", "R", "R_hat", "T1", "T2", "C1", *(f"A{k}" for k in range(1, 8))]
MEAN = REFERENCE["poly_mean"]["inputs"]


def run(*flags, **options):
    arguments = [word for name, value in options.items() for word in (f"--{name}", value)]
    return CliRunner().invoke(main, ["constants", *arguments, *flags])


def data(*flags, **options):
    return json.loads(run("--json", *flags, **options).stdout)


@pytest.mark.parametrize("case", REFERENCE.values(), ids=REFERENCE)
def test_json_has_the_reference_values_to_25_digits(case):
    found = data(**case["inputs"])
    assert {form: list(values) for form, values in found.items()} == {"printed": KEYS, "repaired": KEYS}
    for form, values in found.items():
        for name, text in values.items():
            assert len(Decimal(text).as_tuple().digits) == 25
            assert abs(Decimal(text) / Decimal((case["common"] | case[form])[name]) - 1) < Decimal("1e-24")


@pytest.mark.parametrize("m", ["2.2154e4", "22,154"])
def test_json_at_a_sample_size(m):
    found = data(**MEAN, m=m)
    assert [found[form]["admissible"] for form in found] == [True, False]
    assert [Decimal(found[form]["N"]) for form in found] == [3, 2]
    assert float(found["printed"]["bound"]) == pytest.approx(-125901.338744445)
    assert [Decimal(found["repaired"][key]) for key in ("least_m", "useful_m")] == [45191, 303910537723]


def test_a_threshold_too_large_to_write_is_null():
    assert data(**MEAN | {"beta": "1e-5", "m": "5"})["repaired"]["useful_m"] is None


def test_dense_replaces_the_repair():
    found = data("--dense", **MEAN)
    assert [Decimal(found[form]["T1"]) for form in found] == [12, 75]


def test_what_is_not_real_is_null():
    found = data(**MEAN | {"f": "sin(10^10*u)", "m": "5"})
    assert [name for name in KEYS if found["printed"][name] is None] == ["A4", "A5", "A6", "A7"]
    assert found["printed"]["bound"] is None


def test_the_table_marks_the_rows_and_gives_the_thresholds():
    rows = {line.split()[0]: line for line in run(**MEAN, m="1000").stdout.splitlines() if line.strip()}
    assert [name for name in KEYS if "differs" in rows[name]] == [
        "R_hat",
        "T1",
        "T2",
        "A1",
        "A2",
        "A4",
        "A5",
        "A6",
    ]
    assert [name for name in KEYS if "absurd" in rows[name]] == ["A7"]
    assert rows["least"].split()[-1] == "45191"


@pytest.mark.parametrize("change", [{"f": "1"}, {"beta": "1/5000"}, {"M": "1e-300"}, {"Q": "-x"}])
def test_extreme_instances_get_a_table(change):
    assert run(**MEAN | change).exit_code == 0


@pytest.mark.parametrize(
    "change",
    [
        {"m": "0"},
        {"m": "2.5"},
        {"M": "-1"},
        {"beta": "0"},
        {"g": "0"},
        {"omega": "[0, 2]"},
        {"directions": "(2)"},
    ],
)
def test_bad_input_exits_with_status_2(change):
    assert run(**MEAN | change).exit_code == 2
