import re

import tubekit as tk


def numbers(readout):
    return [float(number) for number in re.findall(r"-?\d+\.\d\d", readout)]


def test_at_zero_the_band_is_the_range_of_the_intercept(use):
    reader = use(tk.labs.band_from_region())
    region = tk.sps(*tk.simulate.even_design().sample(25, rng=0), confidence=0.9, rng=0)
    outer = numbers(reader.set("x", 0))
    menu = reader.controls["follow the"]
    menu.label = "SPS region"
    inner = numbers(reader.readout)
    assert inner == [round(limit[0], 2) for limit in region.limits()]
    assert outer[0] < inner[0] < inner[1] < outer[1]


def test_ridge_shrinks_the_region_only_when_its_guess_is_right(use):
    reader = use(tk.labs.ridge_region())
    *_, ridge, plain = numbers(reader.set("κ", 50))
    assert ridge > 2 * plain
    *_, ridge, plain = numbers(reader.set("θ*", (0, 0)))
    assert ridge < plain / 2
