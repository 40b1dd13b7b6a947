"""Arb's integrator, made safe against an exception in the integrand."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from flint import acb, arb

_ZERO = acb(0)


def arb_integral(integrand: Callable[[acb, bool], acb], lo: arb, hi: arb, **options: Any) -> acb:
    """``acb.integral``, which by itself goes on with an unset ball after most exceptions, Ctrl-C included."""
    errors: list[BaseException] = []
    answered = 0

    def guarded(z: acb, analytic: bool) -> acb:
        nonlocal answered
        try:
            value = _ZERO if errors else integrand(z, analytic)  # on zeros Arb soon ends
        except BaseException as error:
            errors.append(error)
            value = _ZERO
        answered += 1
        return value

    # An interrupt can also land before the try. A cache of no size counts the calls in C, where none can.
    counted: Any = lru_cache(0)(guarded)
    try:
        value = acb.integral(counted, lo, hi, **options)
        if errors:
            raise errors[0]
    except SystemError as wrapper:  # how Python reports an exception that flint left pending
        while isinstance(wrapper.__cause__, SystemError):
            wrapper = wrapper.__cause__
        raise (wrapper.__cause__ or wrapper) from None
    if answered < counted.cache_info().misses:
        raise KeyboardInterrupt  # the exception itself is lost
    return value
