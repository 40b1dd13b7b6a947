"""lemmata leaves the process as it found it."""

import gc
import json
import os
import random
import signal
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from decimal import getcontext

import flint
import matplotlib
import mpmath
import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.internal.conjecture.providers import HypothesisProvider
from lemmata.checks import Claim, at_most, best_constant, check, prove, shipped_paper
from lemmata.checks.frontends.cli import main
from lemmata.numerics import integral, maximum, seminorm
from lemmata.numerics.distributions.plots import plot_spline


def state():
    return {
        "limits": (sys.getrecursionlimit(), sys.get_int_max_str_digits(), sys.getswitchinterval()),
        "collector": (gc.isenabled(), gc.get_threshold()),
        "warnings": list(warnings.filters),
        "numpy": (np.geterr(), np.get_printoptions()),
        "generators": (random.getstate(), repr(np.random.get_state()[1:3])),
        "precisions": (mpmath.mp.prec, mpmath.iv.prec, flint.ctx.prec, flint.ctx.cap, getcontext().prec),
        "matplotlib": repr(dict.items(matplotlib.rcParams)),
        "signals": [signal.getsignal(number) for number in signal.valid_signals()],
        "environment": (dict(os.environ), os.getcwd(), list(sys.path), sys.stdout, sys.excepthook),  # noqa: PTH109
    }


def searched(seed=0, body=lambda n: at_most(n * n, 50)):
    return check(Claim("c", over={"n": "integers [1, oo)"}, body=body, search=20), seed=seed)


def test_no_setting_of_the_process_changes():
    def work():
        prove("x^2 + y^2 >= x*y", dict.fromkeys("xy", "reals"))
        best_constant("x <= C*(1 + x^2)", over={"x": "[0, oo)"})
        for enclosed in (integral, maximum, seminorm):
            enclosed("exp(-x^2)", {"x": "[0, 1]"})
        plot_spline()
        check(shipped_paper("regions")["remark-3"])
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(searched, range(6)))

    work()  # other libraries add warnings filters as they are imported
    random.seed(5)
    np.random.seed(5)
    before = state()
    work()
    assert state() == before


def test_a_search_leaves_no_callback_on_the_garbage_collector():
    before = list(gc.callbacks)
    searched()
    assert gc.callbacks == before


def test_no_setting_changes_during_a_search():
    seen = []
    searched()
    searched(body=lambda n: seen.append(state()) or at_most(0, n))
    assert seen and all(each == state() for each in seen)
    assert HypothesisProvider._maybe_draw_constant.__module__ == HypothesisProvider.__module__


@settings(max_examples=3, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 100))
def test_a_search_runs_inside_a_test_of_hypothesis(seed):
    assert searched(seed).witness == {"n": 8}


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_each_claims_file_has_its_own_neighbours_and_leaves_none_behind(tmp_path, jobs):
    for key, bound in (("a", 1), ("b", 3)):
        (tmp_path / key).mkdir()
        (tmp_path / key / "bounds.py").write_text(f"def bound(): return {bound}")
        (tmp_path / key / "claims.py").write_text(
            "from bounds import bound\nfrom lemmata.checks import *\n"
            f"paper = Paper('{key}')\npaper.claim('c', body=lambda: at_most(2, bound()))"
        )
    path, files = list(sys.path), [str(tmp_path / key / "claims.py") for key in "ab"]
    printed = CliRunner().invoke(main, ["check", *files, "--json", "--jobs", jobs]).stdout
    assert [claim["status"] for claim in json.loads(printed)["claims"]] == ["refuted", "certified"]
    assert sys.path == path and "bounds" not in sys.modules
