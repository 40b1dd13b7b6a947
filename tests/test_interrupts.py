"""Signals, threads and forks. Each program runs in a process of its own."""

import itertools
import subprocess
import sys
from pathlib import Path

import flint
import pytest
from lemmata.checks import Claim, at_most, check
from lemmata.numerics.enclosure import Evaluator, precision
from lemmata.numerics.enclosure.arithmetic.intervals import span
from lemmata.numerics.enclosure.integrals.arb_integral import arb_integral
from lemmata.theory.notation import read_expression

PROGRAMS = Path(__file__).parent / "programs"
SQUARES = """prove("x^2 + y^2 + z^2 >= x*y + y*z + x*z", dict.fromkeys("xyz", "reals")).status"""


def printed(*arguments):
    return subprocess.check_output([sys.executable, *arguments], text=True, timeout=120).split()


def test_real_interrupts_change_no_result_and_leave_no_lock():
    assert printed(PROGRAMS / "interrupted.py", "60")[0] == "60"


def test_no_interrupt_leaves_a_block_open():
    program = """
import random, signal, flint
from lemmata.numerics.deadline import deadline, seconds_left
from lemmata.numerics.enclosure.arithmetic import balls
signal.signal(signal.SIGALRM, signal.default_int_handler)
def blocks():
    while True:
        with deadline(9), balls.precision(99): pass
errors = []
for _ in range(3000):
    try:
        signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-5, 1e-4))
        blocks()
    except KeyboardInterrupt as error:
        errors.append(error)
print(flint.ctx.prec, seconds_left(), balls._lock._is_owned())
"""
    assert printed("-c", program) == ["53", "inf", "False"]


def test_ctrl_c_stops_z3():
    program = f"""
import signal, sys, threading, time
from lemmata.checks import prove
signal.signal(signal.SIGINT, signal.default_int_handler)
{SQUARES}
try:
    threading.Timer(0.15, signal.raise_signal, [signal.SIGINT]).start()
    prove("a^3 + b^3 != c^3", dict.fromkeys("abc", "integers [1, oo)"))
except KeyboardInterrupt:
    time.sleep(0.3)
    print(len(sys._current_frames()))
"""
    assert printed("-c", program) == ["1"]


def test_z3_works_after_the_main_thread_has_ended():
    program = f"""
import atexit, threading
from lemmata.checks import prove
atexit.register(lambda: print({SQUARES}))
threading.Thread(target=lambda: (threading.main_thread().join(), print({SQUARES}))).start()
"""
    assert printed("-c", program) == ["proved", "proved"]


@pytest.mark.parametrize("error", [KeyboardInterrupt, ZeroDivisionError, TimeoutError, ValueError])
@pytest.mark.parametrize("call", [1, 2, 10])
def test_an_error_in_an_integrand_is_raised(error, call):
    calls = []

    def integrand(z, _):
        calls.append(z)
        if len(calls) == call:
            raise error
        return z.sin()

    with precision(64), pytest.raises(error):
        arb_integral(integrand, flint.arb(0), flint.arb(30))


def test_one_precision_serves_many_blocks():
    high = precision(200)
    with high:
        with precision(100), high:
            assert flint.ctx.prec == 200
        assert flint.ctx.prec == 200
    assert flint.ctx.prec == 53


def test_a_paper_that_was_interrupted_as_it_loaded_loads_again():
    program = """
from lemmata.checks import Paper, shipped_paper
add, added = Paper.add, []
def interrupting(paper, claim):
    added.append(add(paper, claim))
    if len(added) == 5:
        raise KeyboardInterrupt
    return claim
Paper.add = interrupting
try:
    shipped_paper("regions")
except KeyboardInterrupt:
    print(len(shipped_paper("regions")) == len(added) - 5)
"""
    assert printed("-c", program) == ["True"]


def test_a_fork_works_while_another_thread_is_inside_lemmata():
    assert printed(PROGRAMS / "forked.py", "15") == ["0", "failures"]


def test_an_evaluator_survives_an_interrupt_at_any_call():
    def ask(evaluator):
        return repr(
            [evaluator.curvature(box, "x"), evaluator.upper_bound(box), evaluator.taylor(box, "x", 3)]
        )

    def interrupt(frame, event, _argument):
        if event == "call" and frame.f_code.co_name != "<genexpr>" and not next(countdown):
            raise KeyboardInterrupt

    formula, interrupted = read_expression("x*sin(3*x)", ["x"]), 0
    with precision(64):
        box = [span(0, 1)]
        expected = ask(Evaluator(formula, ["x"]))
        for call in range(2, 400):
            evaluator, countdown = Evaluator(formula, ["x"]), itertools.count(call, -1)
            try:
                sys.setprofile(interrupt)
                ask(evaluator)
            except KeyboardInterrupt:
                interrupted += 1
            finally:
                sys.setprofile(None)
            assert ask(evaluator) == expected
    assert interrupted > 100


def test_an_interrupt_while_a_witness_is_shrunk_is_raised():
    def interrupt(frame, event, _argument):
        """Where Hypothesis is closing an example, which it then tries to close again."""
        if event == "call" and frame.f_code.co_name == "append":
            caller = frame.f_back.f_back.f_back
            if caller.f_code.co_name == "freeze" and not next(countdown):
                raise KeyboardInterrupt

    claim = Claim("c", over={"x": "[0, 1]"}, body=lambda x: at_most(100 * x * (1 - x), 21), search=10)
    for call in range(0, 15, 2):
        countdown = itertools.count(call, -1)
        try:
            with pytest.raises(KeyboardInterrupt):
                sys.setprofile(interrupt)
                check(claim)
        finally:
            sys.setprofile(None)
