import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import joblib
import psutil
import pytest
from lemmata.checks import Paper, at_most, check

SLEEPERS = """
import os, time
from lemmata.checks import Paper
paper = Paper("p")
for name in "abc":
    paper.claim(name, body=lambda: (open(f"{os.getpid()}.pid", "w").close(), time.sleep(300)))
"""


def paper_with(*bodies):
    paper = Paper("p", over={"x": "(0, oo)"})
    for index, body in enumerate(bodies):
        paper.claim(f"body-{index}", body=body, search=5)
    paper.claim("true", "x > 0")
    paper.claim("false", "x > 1")
    return paper


def running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def soon(condition):
    end = time.monotonic() + 60
    while not condition() and time.monotonic() < end:
        time.sleep(0.05)
    return condition()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL, signal.SIGINT])
def test_workers_end_with_their_command(tmp_path, number):
    (tmp_path / "p.py").write_text(SLEEPERS)
    program = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from lemmata.checks.frontends.cli import main; main()"
    )
    command = psutil.Popen([sys.executable, "-c", program, "check", "p.py", "--jobs", "2"], cwd=tmp_path)
    assert soon(lambda: len(list(tmp_path.glob("*.pid"))) == 2)
    family = [command, *command.children(recursive=True)]
    try:
        command.send_signal(number)
        assert soon(lambda: not any(map(running, family)))
        assert command.wait() == (130 if number == signal.SIGINT else -number)
    finally:
        for process in filter(running, family):
            process.kill()


@pytest.mark.parametrize("backend", ["threading", "multiprocessing", "sequential"])
def test_each_backend_of_joblib_gives_the_same_verdicts(backend):
    paper = paper_with(lambda x: at_most(x * x, 7 * x))
    with joblib.parallel_config(backend=backend):
        assert dict(check(paper, jobs=2)) == dict(check(paper))


@pytest.mark.parametrize("restarted", [True, False])
def test_a_dead_dask_worker_hangs_nothing(restarted):
    import dask
    from distributed import Client, LocalCluster

    paper = paper_with(lambda: at_most(1, 2), lambda: os._exit(1))
    local = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 60}
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0 if restarted else 3}),
        LocalCluster(n_workers=int(restarted), threads_per_worker=1, **local) as cluster,
        Client(cluster) as client,
        joblib.parallel_config(backend="dask", wait_for_workers_timeout=60 if restarted else 1),
    ):
        if not restarted:
            worker = "-m distributed.cli.dask_worker --no-nanny --no-dashboard --host 127.0.0.1 --nthreads 1"
            lone = subprocess.Popen([sys.executable, *worker.split(), cluster.scheduler_address])
            client.wait_for_workers(1, timeout=60)
        verdicts = check(paper, jobs=2)
    assert verdicts.outcomes[paper["body-1"]].message == "its worker died"
    if restarted:
        assert verdicts.counts() == {"proved": 1, "certified": 1, "refuted": 1, "error": 1}
    else:
        assert lone.wait() == 1
