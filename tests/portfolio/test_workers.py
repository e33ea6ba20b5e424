"""Threads, processes and clusters change no result, and a large call can be stopped."""

import _thread
import subprocess
import threading
import time
from functools import partial

import joblib
import numpy as np
import pytest
from distributed import Client
from pandas.testing import assert_frame_equal, assert_series_equal
from threadpoolctl import threadpool_limits

import lecturelib as ll
from lecturelib import _workers
from lecturelib.portfolio import constrained, moments

STOCKS = ll.load_stocks().iloc[:150, :260]


@pytest.mark.parametrize("rule", [ll.sparse_hedge, ll.graphical_lasso])
def test_the_number_of_threads_changes_nothing(rule, monkeypatch):
    weights = []
    for count in ("1", "3"):
        monkeypatch.setenv("OMP_NUM_THREADS", count)
        assert _workers.cores() == int(count)
        weights.append(rule(STOCKS).weights)
    assert_series_equal(*weights, check_exact=True)


def test_linear_algebra_keeps_to_one_thread_beside_ours_and_is_then_restored(monkeypatch):
    def threads(_=None):
        return {pool["num_threads"] for pool in _workers._machine()[1].info()}

    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    with threadpool_limits(2):
        assert _workers.each(threads, range(2), large=True) == [{1}, {1}]
        with pytest.raises(ValueError, match="duplicates"):
            ll.sparse_hedge(STOCKS.assign(twin=STOCKS.iloc[:, 0]))
        assert threads() == {2}


def test_a_parallel_backtest_gives_each_fit_one_thread(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    seen = set()

    def rule(past):
        seen.add(_workers.cores())
        return ll.equal_weight(past)

    with joblib.parallel_config("threading"):
        ll.backtest(STOCKS, rule, window=140, n_jobs=2)
    assert seen == {1}


def test_a_backtest_on_a_dask_cluster_equals_the_serial_one():
    returns, options = ll.load_industries().iloc[-200:], {"window": 120, "step": 12, "cost": 0.001}
    cluster = Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, joblib.parallel_config("dask"):
        spread = ll.backtest(returns, ll.sparse_hedge, n_jobs=-1, **options)
        assert cluster.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > 0
    serial = ll.backtest(returns, ll.sparse_hedge, **options)
    assert_frame_equal(spread.weights, serial.weights, rtol=1e-10)
    assert_series_equal(spread.returns, serial.returns, rtol=1e-10)


def test_ctrl_c_ends_a_large_call_while_its_work_is_still_running():
    flags, release = [], threading.Event()

    @_workers.interruptible
    def stuck(estimator, table):
        flags.append(_workers.job.stop)
        _thread.interrupt_main()
        release.wait(30)

    with pytest.raises(KeyboardInterrupt):
        stuck(None, STOCKS.to_numpy().repeat(3, axis=1))
    release.set()
    assert flags[0][0] == 1 and _workers.job.stop[0] == 0


@pytest.mark.parametrize(
    "rule",
    [
        partial(ll.constrained_minimum_variance, max_leverage=1.6),
        partial(ll.sparse_hedge, lam=50, alpha=0),
        partial(ll.graphical_lasso, rho=0.4),
        ll.hedging_regressions,
    ],
)
def test_a_large_step_gives_the_same_from_a_process_of_its_own(rule, monkeypatch):
    returns, started = STOCKS.iloc[:, :30], []
    here, start = rule(returns).weights, subprocess.Popen
    monkeypatch.setattr(constrained, "_LONG", 10)
    monkeypatch.setattr(moments, "LARGE_MATRIX", 10)
    monkeypatch.setattr(_workers, "_LARGE", 10)
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(a) or start(*a, **k))
    assert_series_equal(here, rule(returns).weights)
    assert started


def test_a_process_of_its_own_raises_the_error_that_it_met(monkeypatch):
    monkeypatch.setattr(_workers.job, "watched", True)
    with pytest.raises(np.linalg.LinAlgError):
        _workers.apart(np.linalg.cholesky, -np.eye(2), large=True)


def test_a_process_of_its_own_ends_when_the_job_is_stopped(monkeypatch):
    monkeypatch.setattr(_workers.job, "watched", True)
    monkeypatch.setattr(_workers.job, "stop", np.ones(1, np.int8))
    with pytest.raises(KeyboardInterrupt):
        _workers.apart(time.sleep, 3600, large=True)


@pytest.mark.parametrize("rule", [ll.sparse_hedge, ll.graphical_lasso])
def test_choosing_a_penalty_past_the_limit_is_refused(rule):
    returns = np.random.default_rng(0).normal(0, 0.01, (30, 5001))
    with pytest.raises(ValueError, match="at most 5,000 assets.*Give the penalty yourself"):
        rule(returns)
