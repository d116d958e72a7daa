import re

import tubekit as tk


def numbers(text):
    return [float(number) for number in re.findall(r"\d+\.?\d*", text)]


def test_theorem_2_survives_the_gaussian_but_not_the_disk_or_the_circle(use):
    reader = use(tk.labs.hull_risk())
    *_, printed, valid = numbers(reader.readout)
    assert printed <= 15 and valid <= 3
    for shape, least in [("disk", 180), ("circle", 300)]:
        reader.set("shape", shape)
        *_, printed, valid = numbers(reader.wait())
        assert printed >= least and valid <= 3


def test_a_rough_kernel_is_thinner_and_riskier_and_its_count_shows_it(use):
    reader = use(tk.labs.kernel_settings())
    t, _, k, risk, bound = numbers(reader.readout)
    rough_t, outside, rough_k, rough_risk, rough_bound = numbers(reader.set("bandwidth", 0.03))
    assert rough_t < t and outside <= 2 and rough_k > 1.5 * k
    assert risk < bound and 2 * risk < rough_risk < rough_bound
    assert reader.readout != reader.click("New sample")
