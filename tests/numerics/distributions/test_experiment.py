import json

import joblib
import numpy as np
import pytest
from click.testing import CliRunner
from lemmata.checks import Paper, check
from lemmata.checks.frontends.commands.experiment import experiment
from lemmata.numerics.distributions import learning_rate_experiment
from lemmata.theory.errors import InputError

SMALL = {"m": [30, 40], "n": [2, 200], "Q": "x1", "f": "u", "repeats": 2}


@pytest.fixture(scope="module")
def serial():
    return learning_rate_experiment(**SMALL)


def test_the_terms_and_the_slope(serial):
    risk, terms = serial.excess_risk, serial.terms
    assert terms.I1.shape == (2, 2, 2) and serial.N == (3, 3)
    assert serial.slope == pytest.approx(np.log(risk[1, 1] / risk[0, 1]) / np.log(4 / 3))
    assert serial.theoretical_slope == -2 / 3
    assert np.array_equal(terms.I2[:, 0], terms.I2[:, 1])  # it knows nothing of the second stage
    assert np.abs(terms.I4[:, 1]).mean() < np.abs(terms.I4[:, 0]).mean() / 5
    assert terms.R.max() < 1e-6 < risk.min()


def test_the_figure_shows_the_means(serial):
    line = serial.plot().axes[0].containers[-1][0]
    assert list(line.get_ydata()) == list(serial.excess_risk[:, -1])


def test_the_command(serial, tmp_path):
    arguments = [
        *[
            "--m",
            "40,30",
            "--n",
            "2",
            "--n",
            "200",
            "--Q",
            "x1",
            "--f",
            "u",
            "--repeats",
            "2",
            "--json",
            "--plot",
        ],
        str(tmp_path / "a b.svg"),
    ]
    printed = json.loads(CliRunner().invoke(experiment, arguments, catch_exceptions=False).stdout)
    assert [cell["excess_risk"] for cell in printed["grid"]] == serial.excess_risk.ravel().tolist()
    assert (tmp_path / "a b.svg").stat().st_size


@pytest.mark.parametrize(
    "change", [{"m": [30]}, {"n": [0]}, {"repeats": 1}, {"noise": -1}, {"f": "1"}, {"seed": -1}]
)
def test_bad_input(change):
    with pytest.raises(InputError):
        learning_rate_experiment(**SMALL | change)


def test_a_dask_cluster_gives_the_serial_results(serial):
    distributed = pytest.importorskip("distributed")
    paper = Paper("small", over={"x": "(0, oo)"})
    paper.claim("true", "log(1 + x) <= x")
    paper.claim("false", "x^2 <= x")
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        client.get_task_stream()
        remote = learning_rate_experiment(**SMALL, jobs=2)
        runs = len(client.get_task_stream())
        verdicts = check(paper, jobs=2)
        assert 0 < runs < len(client.get_task_stream())
    assert np.array_equal(remote.terms, serial.terms)
    assert dict(verdicts) == dict(check(paper))
    assert sorted(verdict.status for verdict in verdicts.values()) == ["proved", "refuted"]
