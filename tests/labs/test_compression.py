import re

import tubekit as tk


def rates(readout):
    return {name: float(rate) for name, rate in re.findall(r"\n(.*?), .* of ([\d.]+) ±", readout)}


def test_the_beta_bound_is_tight_and_corollary_1_can_be_broken(use):
    reader = use(tk.labs.risk_histogram())
    assert all(bound in reader.readout for bound in ("0.0311", "0.0923", "0.1012"))
    assert 0.025 < rates(reader.readout)["Beta bound"] < 0.075
    reader.set("n", 10)
    assert reader.set("D", 8).startswith("4 of 600")
    found = rates(reader.wait())
    assert found["Beta bound"] < 0.075 and 0.31 < found["Corollary 1"] < 0.44

    assert list(rates(reader.set("K − D", 2))) == ["Beta bound"]
    assert "Raise n" in reader.set("K − D", 5)
