"""Arb's balls, the precision at which they are computed, and their passage to and from fractions.

python-flint keeps one precision for the whole process, and even ``-x`` rounds to it. So every use of a
ball sits inside ``with precision(bits):``.
"""

import math
import os
import threading
from fractions import Fraction
from functools import partial

from flint import arb, ctx, fmpq, fmpz

from ....theory.errors import InputError
from ...deadline import checkpoint
from ...interrupts import Steps, restoring
from .errors import TooLarge

MAX_BITS = 1 << 17
"""Magnitudes beyond ``2^MAX_BITS``, about ``10^39456``, are never written out as fractions."""

_LONGEST_SERIES = 1 << 12  # flint silently truncates every series to its cap
_lock = threading.RLock()
_saved: list[tuple[int, int]] = []  # flint's settings outside each open block


@restoring
def precision(bits: int) -> Steps:
    """Compute with this many bits, shut other threads out, and then restore flint's settings."""
    if not 2 <= bits < 1 << 28:
        raise InputError(f"the precision must be from 2 to 2^28 bits, not {bits}")
    # No interrupt can land between the end of this loop and the try, as it could after a plain call.
    for _ in iter(partial(_lock.acquire, True, 0.02), True):
        checkpoint()  # another thread's long job must not defeat a timeout
    try:
        _saved.append((ctx.prec, ctx.cap))
        ctx.prec, ctx.cap = bits, _LONGEST_SERIES
        yield
    finally:
        ctx.prec, ctx.cap = _saved[-1]
        del _saved[-1]
        _lock.release()


def _after_fork() -> None:
    """End the turn of a thread that does not exist in the child."""
    global _lock
    if _lock.acquire(blocking=False):
        _lock.release()
    else:
        _lock = threading.RLock()
        while _saved:
            ctx.prec, ctx.cap = _saved.pop()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def current_bits() -> int:
    """The precision of the innermost block."""
    return ctx.prec


def rational_ball(value: Fraction | int) -> arb:
    """A ball that contains a rational."""
    top, bottom = value.numerator, value.denominator
    return arb(top) if bottom == 1 else arb(top) / bottom


def fraction(value: fmpq | fmpz | arb, towards: float = 0) -> Fraction:
    """An exact flint number as a fraction.

    A ball of radius 0 that is too small to write out is rounded ``towards`` +1 or -1.
    """
    if isinstance(value, fmpq | fmpz):
        return Fraction(int(value.numerator), int(value.denominator))
    if not value.is_finite():
        raise TooLarge("the value is infinite, or too large to enclose")
    mantissa, exponent = map(int, value.man_exp())
    size = exponent + mantissa.bit_length()
    if size > MAX_BITS or (size < -MAX_BITS and not towards):
        raise TooLarge(f"the value is beyond 10^±{int(MAX_BITS * math.log10(2))} in magnitude")
    if size < -MAX_BITS:
        return Fraction(0 if (mantissa > 0) != (towards > 0) else int(towards), 1 << MAX_BITS)
    return Fraction(mantissa << exponent) if exponent >= 0 else Fraction(mantissa, 1 << -exponent)
