"""``python interrupted.py COUNT`` interrupts lemmata with that many real signals.

Each call is made again after its interrupt, and must agree with a process that was never interrupted.
"""

import multiprocessing
import random
import signal
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction

import flint
import mpmath
from lemmata.checks import Paper, at_most, best_constant, check, prove, replay
from lemmata.numerics import enclose, integral, maximum, seminorm
from lemmata.numerics.deadline import seconds_left
from lemmata.numerics.enclosure import Enclosure, precision
from lemmata.numerics.regions import rigorous as rg


def by_search(k):
    def body(x):
        """A parabola."""
        return at_most(x * (1 - x), Fraction(1, 5) + 1 / (100 * k))

    return check(Paper("p").claim("c", over={"x": "[0, 1]"}, search=10)(body)).witness


def nested_blocks(k):
    for _ in range(100):
        with precision(64), precision(128):
            pass
    return k


JOBS = [
    lambda k: (
        prove(f"log(1+x) <= x - x^2/({k}+10) + sin(x)^2*exp(x)", {"x": "[0,1]"}, timeout=99).certificate
    ),
    lambda k: (
        replay(prove(f"x^2+y^2+{k}*z^2 >= x*y+y*z+x*z", dict.fromkeys("xyz", "reals")).certificate).status
    ),
    lambda k: prove(f"exp(x) <= {k} + x^2", {"x": "[0, oo)"}).witness,
    lambda k: integral(f"2*sin(x)^2/({k}+x^2)", {"x": "[0, 30]"}),
    lambda k: maximum(f"sin(x) + cos({k}*x)", {"x": "[0, 7]"}),
    lambda k: seminorm(f"abs(sin({k}*x))", {"x": "[0, 2]"}),
    lambda k: rg.kernel_mean(
        rg.Gaussian(1), rg.box(0, 1, rg.GaussianMixture([[0]], k)), rg.box(-1, 2), bits=30
    ),
    lambda k: best_constant(f"x <= C*({k} + x^2)", over={"x": "[0, 3]"}).unbounded,
    by_search,
    nested_blocks,
]


def run(index):
    return JOBS[index % len(JOBS)](1 + Fraction(index, 10007))


def agree(a, b):
    return a.overlaps(b) and a.width < 1e-6 if isinstance(a, Enclosure) else a == b


def interrupt(*_):
    global interrupts
    interrupts += 1
    raise KeyboardInterrupt


def settings():
    return flint.ctx.prec, flint.ctx.cap, mpmath.mp.prec, seconds_left()


if __name__ == "__main__":
    seconds, before, rng = {}, settings(), random.Random(0)
    for index in range(2 * len(JOBS)):
        start = time.process_time()
        run(index)
        seconds[index % len(JOBS)] = time.process_time() - start
    signal.signal(signal.SIGALRM, interrupt)
    results, errors, interrupts = [], [], 0
    while interrupts < int(sys.argv[1]):
        index += 1
        try:
            signal.setitimer(signal.ITIMER_REAL, rng.uniform(1e-5, seconds[index % len(JOBS)]))
            results.append((index, run(index)))
            signal.setitimer(signal.ITIMER_REAL, 0)
        except KeyboardInterrupt as error:
            errors.append(error)  # its frames stay alive, as in an interactive session
        assert settings() == before, (index, settings())
        other = threading.Thread(target=enclose, args=["sqrt(2)"], daemon=True)
        other.start()
        other.join(20)
        assert not other.is_alive(), f"call {index} left a lock held"
        results.append((index, run(index)))
    indices = sorted(dict(results))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        expected = dict(zip(indices, fresh.map(run, indices, chunksize=50), strict=True))
    wrong = [(index, value, expected[index]) for index, value in results if not agree(value, expected[index])]
    assert not wrong, wrong
    print(f"{interrupts} interrupts, of which {len(errors)} were raised, changed no result")
