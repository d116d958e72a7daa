import re

import tubekit as tk


def areas(readout):
    return [float(area) for area in re.findall(r"area (\d+\.\d+)", readout)]


def test_the_wrapping_costs_less_as_n_grows(use):
    reader = use(tk.labs.three_regions())
    few, many = areas(reader.readout), areas(reader.set("n", 200))
    assert 1 <= many[1] / many[0] < few[1] / few[0]
    assert areas(reader.click("New sample")) != many


def test_five_rows_bound_only_the_gaussian_ellipsoid(use):
    readout = use(tk.labs.three_regions()).set("n", 5)
    assert readout.count("unbounded") == 2 and "F ellipsoid: area" in readout
