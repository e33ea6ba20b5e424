"""Tables and figures for a thesis."""

import re

import matplotlib.pyplot as plt
import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lecturelib as ll
from lecturelib._tables import as_html, as_latex, spelt

R = ll.load_industries().iloc[-200:]
RULES = {"1/N": ll.equal_weight, "=GMV & co_$1$": ll.minimum_variance}
RUNS = {
    name: ll.backtest(R, rule, window=60, step=3, risk_free=ll.load_risk_free())
    for name, rule in RULES.items()
}
TABLE = ll.compare(RUNS)


def test_alpha_and_beta_are_the_regression_on_the_benchmark():
    fit = ll.ols(*(run.excess_returns for run in RUNS.values()), errors="HAC", lags=12)
    assert_allclose(TABLE.iloc[1][["alpha", "beta"]], fit.coef * [12, 1])
    assert TABLE["alpha stderr"].iloc[1] == pytest.approx(12 * fit.stderr.iloc[0], rel=0.25)


def test_a_subperiod_is_the_same_record():
    run = RUNS["1/N"]
    part = run.between("2008", "2009")
    assert part.returns.equals(run.returns["2008":"2009"]) and len(part.weights) == 8
    assert part.statistics["final wealth"] == pytest.approx(
        run.wealth["2009-12-31"] / run.wealth["2007-12-31"]
    )


def test_a_later_subperiod_counts_its_first_trade_and_an_early_one_not_the_purchase():
    run = RUNS["1/N"]
    late, early = run.between("2008", "2009"), run.between(None, "2009")
    assert late.statistics["turnover"] == pytest.approx(run.turnover["2008":"2009"].mean())
    assert early.statistics["turnover"] == pytest.approx(run.turnover[:"2009"].iloc[1:].mean())


def test_the_comparison_shows_a_short_table_and_keeps_every_column():
    assert TABLE.shape[1] == 19 and type(TABLE[["volatility"]]) is pd.DataFrame
    for text in (repr(TABLE), TABLE._repr_html_(), TABLE.to_latex()):
        assert f"{100 * TABLE['volatility'].iloc[0]:.2f}" in text
        assert "nan" not in text.lower() and "stderr" not in text
    assert r"=GMV \& co\_\$1\$ &" in TABLE.to_latex() and r"alpha, \%" in TABLE.to_latex(
        columns=["alpha"]
    )


def test_the_comparison_as_a_workbook(tmp_path):
    TABLE.to_excel(tmp_path / "t.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    assert (sheet["A3"].value, sheet["A3"].data_type) == ("=GMV & co_$1$", "s")
    assert (
        sheet["C2"].value == round(100 * TABLE["volatility"].iloc[0], 2) and not sheet["J2"].value
    )


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([5, 11.7134], ["5.00", "11.71"]),
        ([9.934e-5, 1.977e-4], ["0.00010", "0.00020"]),
        ([0.25, np.nan, -1e-17], ["0.2500", "–", "0.0000"]),
        ([0.25, 1.5], ["0.25", "1.50"]),
        ([31904.2, 3], ["31,904", "3"]),
        ([1904.2, 3], ["1,904", "3"]),
        ([1963, 2017], ["1963", "2017"]),
        ([2e-16, 0], ["2.0e-16", "0.0e+00"]),
    ],
)
def test_one_rule_for_decimals(values, texts):
    assert spelt(pd.DataFrame({"x": values}))["x"].tolist() == texts


def test_a_table_has_one_column_of_labels_and_keeps_the_names_of_its_axes():
    rows = pd.MultiIndex.from_tuples([(pd.Timestamp("2003"), "<b>")], names=["date", "asset"])
    table = pd.DataFrame([[1.5, -2]], rows, pd.Index([20, 60], name="days"))
    cells = re.findall(r"<t[hd]([^>]*)>(.*?)</t[hd]>", re.sub("</?span.*?>", "", as_html(table)))
    assert cells[1] == (' colspan="2"', "days")
    texts = [text for _, text in cells[2:]]
    assert texts == ["date, asset", "20", "60", "2003-01-01, &lt;b&gt;", "1.5", "-2"]
    assert r"\multicolumn{2}{c}{days}" in as_latex(table) and "1.5 & $-$2" in as_latex(table)


def test_each_plot_draws_its_results_values():
    X, y = R.iloc[:, 1:], R.iloc[:, 0]
    path, cv, hedge = ll.elastic_net_path(X, y, 1), ll.elastic_net_cv(X, y, 1), ll.sparse_hedge(R)
    for axes, values in [
        (ll.plot(path), path.coefs["Durbl"] * X["Durbl"].std(ddof=0)),
        (ll.plot(cv), cv.errors),
        (ll.plot(hedge), hedge.validation[np.isfinite(hedge.validation)]),
        (ll.plot(RUNS), RUNS["1/N"].wealth),
        (ll.plot(RUNS, kind="drawdown"), -100 * RUNS["1/N"].drawdown),
    ]:
        axes.figure.canvas.draw()
        assert any(
            np.shape(ys := line.get_ydata()) == values.shape and np.allclose(ys, values)
            for line in axes.lines
        )
    plt.close("all")
    with pytest.raises(ValueError, match="leave the penalty out"):
        ll.plot(ll.sparse_hedge(R, 50))
