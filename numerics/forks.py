"""A fork waits until no other thread is inside a lock of Python's, z3's or Numba's on lemmata's behalf.

The child would inherit the lock with nobody to release it, and lemmata imports much on first use.
"""

import logging  # noqa: F401  # so that its own hook, which takes a lock that imports need, runs after this one
import os
import sys
import threading
import time
from types import FrameType

_LOCKING = {"importlib", "z3", "numba"}
_OURS = {"lemmata", "lazy_loader"}
_PATIENCE = 30  # seconds, since the other thread may be waiting for this one


def _holds_a_lock(frame: FrameType | None) -> bool:
    packages = set()
    while frame is not None:
        packages.add(str(frame.f_globals.get("__name__")).partition(".")[0])
        frame = frame.f_back
    return bool(packages & _LOCKING and packages & _OURS)


def _before_fork() -> None:
    this, end = threading.get_ident(), time.monotonic() + _PATIENCE
    while time.monotonic() < end:
        if not any(_holds_a_lock(frame) for thread, frame in sys._current_frames().items() if thread != this):
            return
        time.sleep(0.001)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork)
