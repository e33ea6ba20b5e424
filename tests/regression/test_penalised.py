import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.linear_model import ElasticNet, Ridge
from sklearn.model_selection import KFold, TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import lecturelib as ll

x, y4 = np.array([-1.0, -1, 1, 1]), np.array([0.0, 2, 4, 6])
quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def design(n, k, seed=0):
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(n, k)) + 1.5 * rng.normal(size=(n, 1))) * rng.uniform(0.3, 3, k) + 2
    return X, X[:, : min(k, 3)].sum(axis=1) + rng.normal(size=n)


def is_optimal(X, y, coef, lam, alpha):
    a, b = np.split(np.asarray(coef), [1])
    g = X.T @ (y - a - X @ b) - lam * (1 - alpha) * b
    miss = np.where(b == 0, np.abs(g) - lam * alpha / 2, np.abs(g - lam * alpha / 2 * np.sign(b)))
    return (miss <= 1e-8 * len(y) * X.std(axis=0) * y.std()).all()


def reference(lam, alpha, n):
    if alpha == 0:
        return Ridge(lam)
    return ElasticNet(**ll.to_sklearn(lam, alpha, n), tol=1e-13, max_iter=10**6)


@pytest.mark.parametrize(("alpha", "slope"), [(1, 1.5), (0, 1), (0.5, 7 / 6)])
@pytest.mark.parametrize("shift", [0, 100])
def test_hand_cases(alpha, slope, shift):
    assert_allclose(ll.elastic_net(x, y4 + shift, 4, alpha).coef, [3 + shift, slope])


def test_standardising_is_the_default():
    assert ll.lasso(2 * x, y4, 4).coef["x1"] == pytest.approx(0.75)
    assert ll.lasso(2 * x, y4, 4, standardize=False).coef["x1"] == pytest.approx(0.875)


@pytest.mark.parametrize("shape", [(60, 8), (30, 70)])
@pytest.mark.parametrize(("lam", "alpha"), [(40, 0.5), (10, 1), (40, 0), (150, 0.2), (2, 0.9)])
def test_matches_scikit_learn(shape, lam, alpha):
    X, y = design(*shape)
    theirs = reference(lam, alpha, len(y)).fit(X, y)
    assert_allclose(
        ll.elastic_net(X, y, lam, alpha, standardize=False).coef,
        [theirs.intercept_, *theirs.coef_],
        atol=1e-7,
    )
    piped = make_pipeline(StandardScaler(), reference(lam, alpha, len(y))).fit(X, y)
    assert_allclose(
        ll.elastic_net(X, y, lam, alpha).predict(X + 1), piped.predict(X + 1), atol=1e-7
    )


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
def test_limits(alpha):
    X, y = design(40, 5)
    assert_allclose(ll.elastic_net(X, y, 0, alpha).coef, ll.ols(X, y).coef)
    assert_allclose(ll.elastic_net(X, y, 1e14, alpha).coef, [y.mean(), 0, 0, 0, 0, 0], atol=1e-9)


@quick
@given(
    st.integers(3, 40),
    st.integers(1, 60),
    st.floats(-5, 3),
    st.sampled_from([0.01, 0.5, 1.0]),
    st.booleans(),
    st.integers(0, 999),
)
def test_kkt_conditions(n, k, log_lam, alpha, twins, seed):
    X, y = design(n, k, seed)
    X = np.hstack([X, X[:, :2], -X[:, :1]]) if twins else X
    lam = 10**log_lam
    assert is_optimal(X, y, ll.elastic_net(X, y, lam, alpha, standardize=False).coef, lam, alpha)


def test_a_path_through_exact_ties_stays_optimal():
    for rng in map(np.random.default_rng, range(300)):
        dummies = rng.integers(0, 2, (4, 12))
        dummies[0], dummies[1] = 0, 1
        X, y = np.hstack([dummies, dummies]), rng.integers(0, 9, 4) + np.arange(4) / 2
        path = ll.elastic_net_path(X, y, 1, standardize=False)
        rows = zip(path.lams[::3], path.coefs.to_numpy()[::3], strict=True)
        assert all(is_optimal(X, y, row, lam, 1) for lam, row in rows)


@pytest.mark.parametrize("alpha", [0.5, 1])
@pytest.mark.parametrize("shape", [(20, 900), (90, 400), (300, 150)])
def test_columns_left_out_of_a_wide_fit_meet_their_conditions_too(shape, alpha):
    X, y = design(*shape)
    X = np.hstack([X, X[:, :60]])
    lams = np.random.default_rng(0).permutation(np.geomspace(3e3, 0.1, 15))
    path = ll.elastic_net_path(X, y, alpha, lams=lams, standardize=False)
    for lam, row in zip(lams, path.coefs.to_numpy(), strict=True):
        single = ll.elastic_net(X, y, lam, alpha, standardize=False).coef
        assert is_optimal(X, y, row, lam, alpha) and is_optimal(X, y, single, lam, alpha)


@quick
@given(st.integers(5, 40), st.integers(2, 50), st.integers(0, 999))
def test_column_order_and_units_do_not_matter(n, k, seed):
    X, y = design(n, k, seed)
    order, units = np.random.default_rng(seed).permutation(k), np.geomspace(1e-6, 1e6, k)
    moved = ll.elastic_net(X[:, order] * units, y, 3, 0.7).coef.to_numpy()[1:] * units
    assert_allclose(moved, ll.elastic_net(X, y, 3, 0.7).coef.to_numpy()[1:][order], atol=1e-7)


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
def test_path_rows_are_single_fits_in_the_order_given(alpha):
    X, y = design(50, 12)
    path = ll.elastic_net_path(X, y, alpha, lams=[3, 80, 0, 0.1])
    assert_allclose(
        path.coefs, [ll.elastic_net(X, y, lam, alpha).coef for lam in path.lams], atol=1e-8
    )


def test_default_path_starts_where_the_first_slope_enters():
    active = ll.elastic_net_path(*design(50, 12), 0.5).active
    assert active.iloc[0] == 0 < active.iloc[1]


@pytest.mark.parametrize("cv", [4, KFold(3, shuffle=True, random_state=0), TimeSeriesSplit(3)])
def test_cross_validation_scales_inside_folds_and_holds_lam_per_row(cv):
    X, y = design(48, 6)
    lams = [100, 10, 1]
    folds = list((KFold(cv) if isinstance(cv, int) else cv).split(X))

    def misses(lam):
        model = make_pipeline(StandardScaler(), reference(lam, 0.5, len(y)))
        return np.array([(model.fit(X[a], y[a]).predict(X[b]) - y[b]) ** 2 for a, b in folds])

    def error(lam):
        return misses(lam).mean()

    result = ll.elastic_net_cv(X, y, 0.5, cv=cv, lams=lams)
    assert_allclose(result.errors, [error(lam) for lam in lams])
    assert result.stderr[10] == pytest.approx(stats.sem(misses(10).mean(axis=1)))
    assert result.lam_1se >= result.lam == min(lams, key=error)
    assert_allclose(result.coef, ll.elastic_net(X, y, result.lam, 0.5).coef)


def test_a_dummy_that_is_constant_in_one_fold_is_harmless():
    X, y = design(40, 3)
    assert np.isfinite(
        ll.elastic_net_cv(np.column_stack([X, np.arange(40) < 2]), y, 1).errors
    ).all()


@pytest.mark.parametrize("shape", [(25, 4), (15, 30)])
def test_ridge_shortcuts_equal_the_long_way(shape):
    X, y = design(*shape)
    fit, n = ll.ridge(X, y, 7, standardize=False), len(y)
    refits = [
        y[i] - Ridge(7).fit(np.delete(X, i, 0), np.delete(y, i)).predict(X[[i]])[0]
        for i in range(n)
    ]
    trace = np.trace(Ridge(7).fit(X, np.eye(n)).predict(X))
    gcv = fit.rss / n / (1 - trace / n) ** 2
    assert_allclose(fit.loo_errors, refits)
    assert_allclose([fit.effective_df, fit.gcv], [trace, gcv])
    path = ll.ridge_path(X, y, lams=[70, 7], standardize=False)
    assert_allclose(
        [path.loo[7], path.gcv[7], path.effective_df[7]], [np.mean(np.square(refits)), gcv, trace]
    )


@pytest.mark.parametrize("shape", [(25, 4), (4, 9)])
def test_ridge_moments_follow_the_formulas(shape):
    X, _ = design(*shape)
    beta, A = np.arange(shape[1]), np.linalg.inv(X.T @ X + 5 * np.eye(shape[1]))
    moments = ll.ridge_moments(X, beta, 5, sigma2=2)
    assert_allclose(moments.bias, -5 * A @ beta)
    assert_allclose(moments.cov, 2 * A @ X.T @ X @ A, atol=1e-12)


@pytest.mark.parametrize("alpha", [0, 0.3, 1])
def test_statsmodels_conversion(alpha):
    X, y = design(60, 5)
    theirs = sm.OLS(y - y.mean(), X - X.mean(axis=0)).fit_regularized(
        **ll.to_statsmodels(40, alpha, 60), maxiter=2000, cnvrg_tol=1e-13
    )
    assert_allclose(
        ll.elastic_net(X, y, 40, alpha, standardize=False).coef[1:], theirs.params, atol=1e-7
    )


def test_conversions_invert_and_match_the_worked_case():
    y = np.tile([-3.429, 3.429], 30)
    assert_allclose(list(ll.to_glmnet(40, 0.5, y).values()), [1.310, 0.127], atol=5e-4)
    assert_allclose(ll.from_glmnet(*ll.to_glmnet(40, 0.3, y).values(), y), [40, 0.3])
    assert_allclose(ll.from_sklearn(**ll.to_sklearn(40, 0.3, 60), n=60), [40, 0.3])
    assert_allclose(ll.from_statsmodels(0.5, 1 / 3, 60), [40, 0.5])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ll.lasso(x, y4, -1), "lam must be"),
        (lambda: ll.elastic_net(x, y4, 1, 1.5), "alpha must be"),
        (lambda: ll.ridge(np.column_stack([x, np.ones(4)]), y4, 1), "'x2' is constant"),
        (lambda: ll.lasso(np.column_stack([x, 2 * x]), y4, 0), "linearly dependent"),
        (lambda: ll.elastic_net_cv(x, y4, 1), "Lower cv"),
        (lambda: ll.elastic_net_path(x, y4, 1, lams=[1, np.nan]), "lams must"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_failure_of_the_kernel_raises(monkeypatch):
    monkeypatch.setattr(
        "lecturelib.solver.kernel.solve_path", lambda *args: np.full((1, 1), np.nan)
    )
    with pytest.raises(ValueError, match="optimality conditions"):
        ll.lasso(x, y4, 1)
