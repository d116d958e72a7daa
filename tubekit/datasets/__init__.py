"""Six small real data sets, shipped with the package, each with its source and terms."""

from importlib import resources

import pandas as pd

__all__ = ["NAMES", "describe", "load"]

_DESCRIPTIONS = {
    "engel": """\
Engel's budgets of 235 Belgian working-class households, 1857.
Columns: income and food (spending on food), both in francs a year.
Source: Koenker and Bassett (1982), Econometrica 50, 43-61, by way of statsmodels.
Terms: public domain.""",
    "penguins": """\
342 penguins measured near Palmer Station, Antarctica. Two unmeasured birds are left out.
Columns: species; bill_length, bill_depth and flipper_length in mm; body_mass in g.
Source: the palmerpenguins data of Allison Horst, Alison Hill and Kristen Gorman, from the
Palmer Station Long Term Ecological Research programme.
Terms: CC0.""",
    "el_nino": """\
The warmest month of each of 61 years, 1950 to 2010, in the Pacific's Niño 1+2 region.
Columns: year; temperature, the largest monthly mean at the sea surface, in °C.
Source: NOAA's National Weather Service (ERSST.V3B), by way of statsmodels.
Terms: public domain.""",
    "gapminder": """\
Wealth and length of life in 142 countries, 2007.
Columns: country; continent; gdp_per_capita in dollars; life_expectancy at birth, in years.
Source: Gapminder (gapminder.org), in Jennifer Bryan's excerpt, by way of the Python package
gapminder. Only 2007 is kept, the columns are renamed, and values are rounded to three decimals.
Terms: CC BY 4.0, so credit Gapminder when you reuse it.""",
    "stack_loss": """\
21 days at a plant that oxidises ammonia to nitric acid.
Columns: air_flow, the rate of operation; water_temperature, of the cooling water;
acid_concentration, as 10 × (per cent − 50); loss, the ammonia that escapes, per thousand.
Source: Brownlee (1965), Statistical Theory and Methodology in Science and Engineering, by way
of statsmodels.
Terms: public domain.""",
    "co2": """\
2,225 weekly means of carbon dioxide in the air at Mauna Loa, Hawaii, 1958 to 2001, in time
order. The 59 weeks without a reading are left out.
Columns: year, with the date as its fraction; co2 in parts per million by volume.
Source: Keeling and Whorf (2004), Carbon Dioxide Information Analysis Center, by way of
statsmodels.
Terms: public domain.""",
}

NAMES = tuple(_DESCRIPTIONS)


def load(name: str) -> pd.DataFrame:
    """Read one of the course's data sets. Nothing is downloaded.

    Parameters
    ----------
    name : {"engel", "penguins", "el_nino", "gapminder", "stack_loss", "co2"}
        `describe` gives the columns, units, source and terms of each.

    Returns
    -------
    DataFrame
        A fresh copy with no missing values. The last column is the one that the course predicts.

    Examples
    --------
    >>> import tubekit as tk
    >>> engel = tk.datasets.load("engel")
    >>> len(engel), list(engel.columns)
    (235, ['income', 'food'])
    """
    _check_name(name)
    with (resources.files(__name__) / f"{name}.csv").open("rb") as file:
        return pd.read_csv(file)


def describe(name: str) -> str:
    """Say what a data set holds, where it comes from and on what terms.

    Examples
    --------
    >>> import tubekit as tk
    >>> print(tk.datasets.describe("engel"))
    Engel's budgets of 235 Belgian working-class households, 1857.
    Columns: income and food (spending on food), both in francs a year.
    Source: Koenker and Bassett (1982), Econometrica 50, 43-61, by way of statsmodels.
    Terms: public domain.
    """
    _check_name(name)
    return _DESCRIPTIONS[name]


def _check_name(name: str) -> None:
    if name not in NAMES:
        raise ValueError(
            f"name must be one of {', '.join(NAMES)}; got {name!r}. "
            "To read a file of your own, use pandas.read_csv."
        )
