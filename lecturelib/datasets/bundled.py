"""Loaders for the tables in data/. Returns are simple, in decimals, and dated at the period's end."""

from pathlib import Path

import pandas as pd

from lecturelib._course import COURSE


def bundled_file(name: str) -> Path:
    """The path of one of the book's data files, to try a reader on.

    An unknown `name` raises an error that lists the files.

    Returns
    -------
    pathlib.Path

    Examples
    --------
    >>> import lecturelib as ll
    >>> ll.bundled_file("industries_47.csv").exists()
    True
    """
    names = sorted(path.name for path in (COURSE / "data").glob("*.csv*"))
    if name not in names:
        raise ValueError(f"No bundled file is called {name!r}. There are: {', '.join(names)}.")
    return COURSE / "data" / name


def _read(name: str, **options: object) -> pd.DataFrame:
    table = pd.read_csv(bundled_file(name), keep_default_na=False, na_values=[""], **options)
    if "date" in table:  # in the readers' unit, whichever pandas would choose
        table["date"] = table["date"].astype("datetime64[us]")
    return table


def _read_dated(name: str) -> pd.DataFrame:
    # The copy joins the columns into one block, which numpy can then use without gathering.
    return _read(name).set_index("date").copy()


def _read_panel(family: str, count: int, counts: tuple[int, ...], excess: bool) -> pd.DataFrame:
    if count not in counts:
        raise ValueError(f"There are {counts[0]} or {counts[1]} {family}; got count={count!r}.")
    returns = _read_dated(f"{family}_{count}.csv")
    return returns.sub(load_factors()["RF"], axis=0).dropna() if excess else returns


def load_factors() -> pd.DataFrame:
    """Monthly Mkt-RF, SMB, HML, Mom and the risk-free rate RF, 1949-01 to 2017-03.

    Returns
    -------
    DataFrame
        A row for each month. The factors are the market's excess return, size, value and momentum.

    Examples
    --------
    >>> import lecturelib as ll
    >>> ll.load_factors().shape
    (819, 5)
    """
    return _read_dated("factors.csv")


def load_industries(count: int = 12, *, excess: bool = False) -> pd.DataFrame:
    """Monthly returns of 12 US industries (1949-01 to 2017-03) or 47 (1963-07 to 2018-12).

    `excess` subtracts the risk-free rate, and so ends the table in 2017-03.

    Returns
    -------
    DataFrame
        A row for each month, and a column for each of the `count` industries.

    Examples
    --------
    >>> import lecturelib as ll
    >>> ll.load_industries(47).shape
    (666, 47)
    """
    return _read_panel("industries", count, (12, 47), excess)


def load_portfolios(count: int = 25, *, excess: bool = False) -> pd.DataFrame:
    """Monthly returns of portfolios sorted on firm characteristics.

    The 25 sort on size and value (1964 to 2015); the 18 on size with value or momentum (1949-01
    to 2017-03). `excess` subtracts the risk-free rate.

    Returns
    -------
    DataFrame
        A row for each month, and a column for each of the `count` portfolios.

    Examples
    --------
    >>> import lecturelib as ll
    >>> ll.load_portfolios().shape
    (624, 25)
    """
    return _read_panel("portfolios", count, (18, 25), excess)


def load_stocks() -> pd.DataFrame:
    """Daily returns of 452 S&P 500 stocks, 2003 to 2007: survivors only, without dividends.

    Returns
    -------
    DataFrame
        A row for each trading day, and a column for each ticker.

    Examples
    --------
    >>> import lecturelib as ll
    >>> ll.load_stocks().shape
    (1257, 452)
    """
    return _read_dated("stocks_452.csv.gz")


def load_sectors() -> pd.Series:
    """The sector of each ticker in `load_stocks`.

    Returns
    -------
    Series
        Names of sectors, indexed by ticker.

    Examples
    --------
    >>> import lecturelib as ll
    >>> ll.load_sectors()["AAPL"]
    'Information Technology'
    """
    return _read("sectors.csv", index_col="ticker")["sector"]


def load_large_stocks() -> pd.DataFrame:
    """Monthly returns of 20 large US stocks and of the S&P 500 price index, SP500, 1990 to 2022.

    Returns
    -------
    DataFrame
        A row for each month, and a column for each ticker and the index.

    Examples
    --------
    >>> import lecturelib as ll
    >>> ll.load_large_stocks().shape
    (395, 21)
    """
    return _read_dated("stocks_20.csv")


def load_characteristics() -> pd.DataFrame:
    """A long monthly panel of 20 large US stocks, 1991 to 2022.

    A row holds a ticker, a date, the return over the month that ends on that date, and five
    price-based characteristics known on that date. `predictive_elastic_net` lags them itself.

    Returns
    -------
    DataFrame
        The characteristics are `momentum` (the return over months 12 to 2), `reversal` (over the
        last 3 months), `volatility` (63 days, annualised), `beta` (on the S&P 500, 252 days) and
        `from_high` (the price over its 252-day high, less one).

    Examples
    --------
    >>> import lecturelib as ll
    >>> list(ll.load_characteristics())
    ['ticker', 'date', 'return', 'momentum', 'reversal', 'volatility', 'beta', 'from_high']
    """
    return _read("characteristics.csv")


def load_industry_characteristics() -> pd.DataFrame:
    """A long monthly panel of 48 US industries, 1926-07 to 2023-11, laid out as `load_characteristics`.

    Each characteristic is known on its row's date, and is NaN until there is history enough:
    `log_capitalisation` (of the average firm, in millions), `log_book_to_market`, `momentum`
    (months 12 to 2), `last_month`, `volatility` (36 months), `five_years` (months 60 to 13), and
    `seasonality` (the mean return, over up to 20 past years, of the calendar month that comes next).

    Returns
    -------
    DataFrame
        A row for each industry and month.

    Examples
    --------
    >>> import lecturelib as ll
    >>> ll.load_industry_characteristics()["ticker"].nunique()
    48
    """
    return _read("industry_characteristics.csv.gz")


def load_risk_free() -> pd.Series:
    """The return of the one-month US Treasury bill, 1926-07 to 2023-09.

    Returns
    -------
    Series
        The return over each month, not annualised.

    Examples
    --------
    >>> import lecturelib as ll
    >>> len(ll.load_risk_free())
    1167
    """
    return _read_dated("risk_free.csv")["RF"]


def load_firms() -> pd.DataFrame:
    """The Forbes 2000 list of 2004: the world's largest listed firms.

    Five firms have no profit figure.

    Returns
    -------
    DataFrame
        A row for each firm, with its `name`, `country` and `category`, and its `sales`, `profits`,
        `assets` and `market_value` in billions of dollars.

    Examples
    --------
    >>> import lecturelib as ll
    >>> ll.load_firms().shape
    (2000, 7)
    """
    return _read("firms.csv")


def load_indexes() -> pd.DataFrame:
    """Daily levels of the DAX, SMI, CAC and FTSE, 1991 to 1998, numbered by business day.

    Returns
    -------
    DataFrame
        A row for each day, and a column for each index.

    Examples
    --------
    >>> import lecturelib as ll
    >>> ll.load_indexes().shape
    (1860, 4)
    """
    return _read("indexes.csv", index_col="day")


def load_longley() -> pd.DataFrame:
    """Longley's US employment, TOTEMP, and six collinear regressors, 1947 to 1962.

    Returns
    -------
    DataFrame
        A row for each year. The regressors are `GNPDEFL` (prices), `GNP`, `UNEMP` (the unemployed),
        `ARMED` (the armed forces), `POP` (population) and `YEAR`.

    Examples
    --------
    >>> import lecturelib as ll
    >>> ll.load_longley().shape
    (16, 7)
    """
    from statsmodels.datasets import longley

    return longley.load_pandas().data


def load_macro() -> pd.DataFrame:
    """Quarterly US macroeconomic series, 1959 to 2009, from statsmodels.

    Returns
    -------
    DataFrame
        A row for each quarter. `realgdp`, `realcons`, `realinv`, `realgovt` and `realdpi` are in
        billions of 2005 dollars. `unemp` is in percent, and `infl`, `tbilrate` and `realint` in
        percent a year. The rest are `cpi`, `m1` and `pop`.

    Examples
    --------
    >>> import lecturelib as ll
    >>> ll.load_macro()[["unemp", "infl", "tbilrate"]].shape
    (203, 3)
    """
    from statsmodels.datasets import macrodata

    table = macrodata.load_pandas().data.drop(columns=["year", "quarter"])
    return table.set_index(pd.date_range("1959-03-31", periods=len(table), freq="QE", name="date"))


def load_diabetes() -> pd.DataFrame:
    """Ten measurements of 442 patients in their own units, and the disease's progress.

    Returns
    -------
    DataFrame
        A row for each patient, with `age`, `sex`, `bmi`, `bp` (blood pressure), the blood tests
        `s1` to `s6`, and `target`, the progress after one year.

    Examples
    --------
    >>> import lecturelib as ll
    >>> ll.load_diabetes().shape
    (442, 11)
    """
    from sklearn import datasets

    return datasets.load_diabetes(as_frame=True, scaled=False).frame
