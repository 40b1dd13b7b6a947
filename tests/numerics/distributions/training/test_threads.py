from concurrent.futures import ThreadPoolExecutor

import numpy as np
from lemmata.numerics.distributions import DistributionRegressor
from lemmata.numerics.distributions.training.threads import one_blas_thread
from threadpoolctl import threadpool_info, threadpool_limits


def counts():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_blocks_that_overlap_restore_the_count_when_the_last_ends():
    with threadpool_limits(2, "blas"):
        first, second = one_blas_thread(), one_blas_thread()
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert counts() == {1}
        assert counts() == {2}


def test_concurrent_fits_leave_the_count_as_it_was():
    bags = np.random.default_rng(0).normal(size=(30, 20, 2))
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda k: DistributionRegressor(ensemble=k).fit(bags, bags[:, 0, 0]), (1, 2, 3)))
        assert counts() == {2}
