"""Public calls beside scikit-learn, glassoFast, statsmodels and pandas."""

import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import sklearn
import statsmodels.api as sm
from sklearn import covariance, linear_model

import lecturelib as ll
from benchmarks.harness import (
    kkt_gap,
    ours,
    race,
    regression,
    row,
    standardised,
    stock_returns,
    timed,
)
from lecturelib import estimators

PENALTIES = {"sparse": 0.6, "dense": 0.1}  # λ/T, at α = 0.5
sklearn.set_config(assume_finite=True, skip_parameter_validation=True)


def sampled(N):
    """The peer fits at most 50 evenly spaced hedges, and its time is scaled up to all N."""
    return np.linspace(0, N - 1, min(N, 50)).astype(int)


def shared_gram_hedges(Z, gram, lam, tol):
    """scikit-learn at its best: one ready Gram matrix, never copied, and no checks of the input."""
    (T, N), hedges = Z.shape, []
    penalty = ll.to_sklearn(lam, 0.5, T)
    options = {
        "l1_ratio": penalty["l1_ratio"],
        "alphas": [penalty["alpha"]],
        "tol": tol,
        "max_iter": 100_000,
    }
    for i in sampled(N):
        kept = gram[i].copy()
        gram[i] = gram[:, i] = 0
        target = np.where(np.arange(N) == i, 0, kept)
        path = linear_model.enet_path(
            Z, Z[:, i], precompute=gram, Xy=target, copy_X=False, check_input=False, **options
        )
        hedges.append(path[1][:, 0])
        gram[i] = gram[:, i] = kept
    return np.array(hedges)


def hedge_gap(returns, lam, hedges):
    C, per_date = np.corrcoef(returns, rowvar=False), lam / len(returns)
    rows = sampled(len(C))
    gradient = C[rows] - hedges @ C
    gradient[np.arange(len(rows)), rows] = 0
    return kkt_gap(gradient, hedges, per_date / 4, per_date / 2)


def sparse_hedge():
    for N in (50, 200, 450, 1000):
        returns = stock_returns(N)
        Z = np.asfortranarray(standardised(returns))
        for name, per_date in PENALTIES.items():
            lam = per_date * len(returns)
            time, _ = ours(partial(ll.sparse_hedge, returns, lam))
            peer, gap = (
                partial(shared_gram_hedges, Z, Z.T @ Z, lam),
                partial(hedge_gap, returns, lam),
            )
            yield race(f"N = {N}, {name}", time, peer, gap, scale=N / len(sampled(N)))


def graphical_lasso():
    for N in (50, 200, 450):
        returns = stock_returns(N)
        C = returns.corr().to_numpy()
        for rho in (0.4, 0.1):
            time, _ = ours(partial(ll.graphical_lasso, returns, rho))
            for name, options in {"tight": {"tol": 1e-8, "enet_tol": 1e-10}, "default": {}}.items():
                job = f"N = {N}, ρ = {rho}, peer {name}"
                try:
                    peer_time, (_, precision, sweeps) = timed(
                        partial(covariance.graphical_lasso, C, rho, return_n_iter=True, **options)
                    )
                except FloatingPointError:
                    yield {"job": job, "ours, ms": time, "peer": "raised"}
                    continue
                off = ~np.eye(N, dtype=bool)
                gap = kkt_gap((np.linalg.inv(precision) - C)[off], precision[off], rho)
                yield row(job, time, peer_time) | {
                    "peer": "converged" if sweeps < 100 else "gave up",
                    "its KKT gap": gap,
                }


def glassofast():
    """Runs where Rscript is on PATH with that package, as from conda-forge's r-glassofast."""
    if not shutil.which("Rscript"):
        yield {"job": "not run: Rscript is not on PATH"}
        return
    with tempfile.TemporaryDirectory() as folder:
        path, script = Path(folder) / "C.csv", Path(__file__).with_name("glassofast.R")
        for N in (50, 200, 450):
            returns = stock_returns(N)
            np.savetxt(path, returns.corr(), delimiter=",")
            for rho in (0.4, 0.1):
                time, _ = ours(partial(ll.graphical_lasso, returns, rho))
                tight, default = (
                    float(subprocess.check_output(["Rscript", script, path, str(rho), threshold]))
                    for threshold in ("1e-8", "1e-4")
                )
                yield row(f"N = {N}, ρ = {rho}", time, tight) | {"ratio at default": default / time}


def lasso_races(n, k, corr):
    X, y = regression(n, k, corr)
    lams = 2 * np.abs(y @ X).max() * np.geomspace(1, 1e-3, 100)  # scikit-learn's default range
    alphas, job = lams / (2 * n), f"{n}×{k}, correlation {corr}"

    time, _ = ours(lambda: ll.elastic_net_path(X, y, 1, lams=lams))
    lars = partial(
        linear_model.lars_path, X, y, method="lasso", alpha_min=alphas[-1], max_iter=9999
    )
    exact = min(timed(partial(lars, Gram=gram))[0] for gram in ("auto", None))
    # Coordinate descent runs at its default tolerance, in its favour.
    descent, _ = timed(partial(linear_model.lasso_path, X, y, alphas=alphas, max_iter=100_000))
    yield row(f"path, {job}", time, exact) | {"ratio to coordinate descent": descent / time}
    if k >= 1000:  # where LassoCV takes many minutes
        return
    time, _ = ours(lambda: ll.elastic_net_cv(X, y, 1, cv=10, lams=lams))
    # An equally exact LassoCV takes minutes, so it runs at its default tolerance, in its favour.
    peer, _ = timed(partial(linear_model.LassoCV(alphas=alphas, cv=10, max_iter=100_000).fit, X, y))
    yield row(f"10-fold CV, {job}", time, peer) | {"peer's tol": 1e-4}


def lasso():
    for shape in [
        (120, 50, 0.5),
        (1000, 200, 0.5),
        (250, 450, 0.5),
        (1000, 200, 0.0),
        (20_000, 50, 0.0),
        (2000, 1000, 0.2),
        (100, 5000, 0.0),
    ]:
        yield from lasso_races(*shape)


def drop_in():
    """The same estimator under the other import, with the peer at its default tolerance."""
    for n, k in [(442, 10), (1000, 200), (20_000, 50), (2000, 1000), (100, 5000)]:
        X, y = regression(n, k)
        alpha = 0.05 * np.abs(y @ X).max() / n
        for name, options in {"ElasticNet": {"alpha": alpha}, "ElasticNetCV": {}}.items():
            mine, theirs = (getattr(home, name)(**options) for home in (estimators, linear_model))
            time, _ = ours(partial(mine.fit, X, y))
            yield row(f"{name}, {n}×{k}", time, timed(partial(theirs.fit, X, y))[0])


def least_squares():
    X = sm.add_constant(regression(100, 4)[0])
    rng, beta = np.random.default_rng(0), np.ones(5)
    time, _ = ours(lambda: ll.simulate_ols(X, beta, rng=rng))
    loop, _ = timed(
        lambda: [sm.OLS(X @ beta + rng.normal(size=100), X).fit().bse for _ in range(10_000)]
    )
    yield row("10,000 replications, 100×5", time, loop)
    for n, k in [(100, 5), (1_000_000, 20)]:
        for kind, wrap in [
            ("arrays", np.asarray),
            ("DataFrames", lambda a: pd.DataFrame(a).squeeze()),
        ]:
            X, y = map(wrap, regression(n, k))
            design = sm.add_constant(X)
            time, _ = ours(lambda X=X, y=y: ll.ols(X, y).stderr)
            yield row(
                f"one fit, {n}×{k}, {kind}",
                time,
                timed(lambda d=design, y=y: sm.OLS(y, d).fit().bse)[0],
            )


def backtest():
    returns = ll.load_stocks()

    def loop(window, lam, tol):
        Z, hedges = standardised(window), np.zeros((50, 452))
        model = linear_model.ElasticNet(**ll.to_sklearn(lam, 0.5, 250), tol=tol, max_iter=100_000)
        for hedge, i in zip(hedges, sampled(452), strict=True):
            hedge[np.arange(452) != i] = model.fit(np.delete(Z, i, axis=1), Z[:, i]).coef_
        return hedges

    windows = [returns.iloc[start : start + 250] for start in (0, 21 * 24, 21 * 47)]
    for name, per_date in PENALTIES.items():
        lam = 250 * per_date
        time, run = ours(
            partial(ll.backtest, returns, partial(ll.sparse_hedge, lam=lam), window=250, step=21)
        )
        samples = pd.DataFrame(
            race(
                "",
                time,
                partial(loop, window, lam),
                partial(hedge_gap, window, lam),
                scale=452 / 50,
            )
            for window in windows
        )
        total = samples.mean(numeric_only=True) * len(run.weights)
        yield row(f"{len(run.weights)} windows, {name}", time, total["peer, ms"]) | {
            "ratio at default tol": total["ratio at default tol"]
        }


def reader():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "returns.csv"
        for T, N, layout in [
            (600, 50, "wide"),
            (2500, 500, "wide"),
            (10_000, 5000, "wide"),
            (2500, 500, "long"),
        ]:
            table = stock_returns(N, T).round(6)
            (
                table
                if layout == "wide"
                else table.rename_axis(columns="ticker").stack().rename("return")
            ).to_csv(path)
            time, _ = timed(lambda: ll.read_returns(path), budget=T * N / 7e6 + 0.5)
            yield row(
                f"{T}×{N}, {layout}",
                time,
                timed(lambda: pd.read_csv(path), budget=T * N / 14e6 + 0.5)[0],
            )
