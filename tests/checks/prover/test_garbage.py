import gc

import pytest
from lemmata.checks.prover.garbage import collecting_seldom


@pytest.fixture(autouse=True)
def usual_threshold():
    before = gc.get_threshold()
    yield
    gc.set_threshold(*before)


@pytest.mark.parametrize(("usual", "inside"), [(700, 10_000), (0, 0), (50_000, 50_000)])
def test_the_threshold_is_only_ever_raised_and_an_error_restores_it(usual, inside):
    gc.set_threshold(usual)
    with pytest.raises(ZeroDivisionError), collecting_seldom():
        assert gc.get_threshold()[0] == inside
        raise ZeroDivisionError
    assert gc.get_threshold()[0] == usual


def test_blocks_that_end_out_of_order_leave_the_usual_threshold():
    gc.set_threshold(700)
    first, second = collecting_seldom(), collecting_seldom()
    for block in (first, second):
        block.__enter__()
    for block in (first, second):
        block.__exit__(None, None, None)
    assert gc.get_threshold()[0] == 700
