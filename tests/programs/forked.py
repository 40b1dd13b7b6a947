"""``python forked.py COUNT`` forks that often while another thread is inside lemmata."""

import faulthandler
import itertools
import os
import random
import sys
import threading
import time
import warnings

import flint
from lemmata import checks, numerics


def work(k):
    proved = checks.prove(f"x^2 + y^2 + {k}*z^2 >= x*y + y*z + x*z", dict.fromkeys("xyz", "reals"))
    return proved.status == "proved" and k in numerics.integral(f"{k}*sin(x)", {"x": "[0, pi/2]"})


def in_child():
    faulthandler.dump_traceback_later(30, exit=True)
    try:
        os._exit(0 if flint.ctx.prec == 53 and work(1) else 1)
    finally:
        sys.excepthook(*sys.exc_info())
        os._exit(1)


warnings.simplefilter("ignore", DeprecationWarning)  # Python's own advice against this
threading.Thread(target=lambda: all(map(work, itertools.count(2))), daemon=True).start()
failures = 0
for _ in range(int(sys.argv[1])):
    time.sleep(random.uniform(0, 0.02))
    if not (child := os.fork()):
        in_child()
    failures += os.waitpid(child, 0)[1] != 0
print(failures, "failures", flush=True)
os._exit(0)
