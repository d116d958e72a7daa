import re

import tubekit as tk


def percentages(readout):
    return [float(number) for number in re.findall(r"([\d.]+)%", readout)]


def test_only_levels_with_their_own_centres_cross(use):
    reader = use(tk.labs.fan_levels())
    reader.set("bumps", 16)
    for _ in range(5):
        assert "No levels cross" in reader.click("New sample")
    assert "Levels cross at" in reader.set("a centre for each level", True)


def test_many_bumps_flatter_the_rows(use):
    reader = use(tk.labs.fan_levels())
    few, many = percentages(reader.readout), percentages(reader.set("bumps", 16))
    assert many[-2] <= few[-2]  # rows outside the widest level
    assert many[-1] > 2 * few[-1]  # new points outside it


def test_the_true_shape_evens_out_the_misses(use):
    reader = use(tk.labs.varying_width())
    overall, least, most = percentages(reader.readout)
    assert least == 0 and 7 < overall < 13 and most > 20
    overall, least, most = percentages(reader.set("width", "the true shape"))
    assert 7 < least <= most < 15
