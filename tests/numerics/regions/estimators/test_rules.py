import numpy as np
import pytest
from lemmata.numerics.regions import Boxes
from lemmata.numerics.regions.estimators.rules import Columns, read_rules
from lemmata.theory.errors import InputError

NAMES = ["bmi", "Blood Pressure", "petal width (cm)", "e", "or"]
X = np.random.default_rng(0).integers(-2, 5, (400, 5)).astype(float)
A, B, C, E, OR = X.T


@pytest.mark.parametrize(
    ("condition", "truth"),
    [
        ("bmi >= 1 and e < 3", (A >= 1) & (E < 3)),
        ("0 <= bmi < 3", (A >= 0) & (A < 3)),
        ("3 > BMI", A < 3),
        ("bmi => 1 and e =< 2", (A >= 1) & (E <= 2)),
        ("bmi BETWEEN -1 AND 2 and e > 0", (A >= -1) & (A <= 2) & (E > 0)),
        ("Blood Pressure is not between 0 and 2", (B < 0) | (B > 2)),
        ("bmi in [0, 2, 4] or e in (3,)", np.isin(A, [0, 2, 4]) | (E == 3)),
        ("bmi not in {0, 1} and e not in (1, 2, 3)", ~np.isin(A, [0, 1]) & ~np.isin(E, [1, 2, 3])),
        ("bmi is True or e is not 2", (A == 1) | (E != 2)),
        ("bmi", A > 0),
        ("bmi in [0,2,4] and e in {1,2}", np.isin(A, [0, 2, 4]) & np.isin(E, [1, 2])),
        ("bmi and not e or (`or` & ~Blood Pressure)", (A > 0) & (E <= 0) | (OR > 0) & (B <= 0)),
        ("(abs(bmi) < 2) and (1 < e)", (abs(A) < 2) & (E > 1)),
        ("bmi == 1 or e != 2", (A == 1) | (E != 2)),
        ("not (bmi > 1 and e <= 0)", (A <= 1) | (E > 0)),
        ("(bmi>1) & ~(e==0) | (bmi<-1)", (A > 1) & (E != 0) | (A < -1)),
        ("Blood Pressure ≥ 2 AND blood  pressure ≤ 3", (B >= 2) & (B <= 3)),
        ("petal width (cm) > 1/2", C > 0.5),
        ("`petal width (cm)` = 1 or `or` > 1e0", (C == 1) | (OR > 1)),
        ("bmi in [0, 2) or bmi in {3, 4}", (A >= 0) & (A != 2)),
        ("-inf < bmi < sqrt(2)", A <= 1),
        ("abs(bmi) > 1 and e == True", (abs(A) > 1) & (E == 1)),
        ("bmi > 3 and bmi < 1 or e > 0", E > 0),
        ("bmi < 1_000\n and e > 0", E > 0),
        (Boxes([[0, -9, -9, -9, -9]], [[2, 9, 9, 9, 9]]), (A >= 0) & (A <= 2)),
    ],
)
def test_a_rule_covers_what_it_says(condition, truth):
    (rule,) = read_rules([(condition, 1)], Columns(NAMES))
    assert (rule.covers(X) == truth).all()


def test_without_data_the_rules_name_the_columns():
    columns = Columns()
    read_rules(
        [("blood pressure > 90 and not age in [0, 40]", 1), ("Age < 30 or `bmi (kg)` < 20", 0)], columns
    )
    assert columns.names == ["blood pressure", "age", "bmi (kg)"]


def test_an_arrays_columns_go_by_position():
    (rule,) = read_rules({"x0 > 0 and X[1] > 0 and x_4 > 0": "a"}, Columns(count=5))
    assert (rule.covers(X) == (A > 0) & (B > 0) & (OR > 0)).all()


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ([("bmj > 1", 1)], "unknown column 'bmj': did you mean 'bmi'"),
        ([("bmi > 3 and bmi < 1", 1)], "no input can meet"),
        ([("bmi > 3 and bmi <= 3", 1)], "no input can meet"),
        ([(" ", 1)], "empty"),
        ([("bmi + 1", 1)], "comparison"),
        ([("bmi >", 1)], "rule 'bmi >'"),
        ([("bmi + e > 1", 1)], r"bmi \+ e > 1 does not compare one column"),
        ([("bmi > e", 1)], "one column with a number"),
        ([("bmi > 1/0", 1)], "rule 'bmi > 1/0'"),
        ([("bmi > 1,5", 1)], "decimal comma"),
        ([("bmi in [1,500, 2,500]", 1)], "comma"),
        ([("bmi in {1,000}", 1)], "comma"),
        ([("bmi == 'high'", 1)], "with the text 'high'.*get_dummies"),
        ([("__import__('os') > 1", 1)], "unknown column"),
        ([("bmi > 1", None)], "label"),
        ([("bmi > 1", 1, -2)], "weight"),
        (("bmi > 1", 1), r"list of \(condition, label\)"),
        ("bmi > 1", "must be a list"),
        ([(3, 1)], "a condition is text"),
        ([(" and ".join(f"{name} != {i}" for name in NAMES[:4] for i in range(9)), 1)], "limit"),
    ],
)
def test_bad_rules_are_refused(rules, message):
    with pytest.raises(InputError, match=message):
        read_rules(rules, Columns(NAMES))
