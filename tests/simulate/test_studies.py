import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

import tubekit as tk
from tubekit.simulate import studies

LEARNED = partial(tk.quantile_tube, coverage=0.8, width=tk.basis.splines(2))
SPAWNED = partial(ProcessPoolExecutor, mp_context=multiprocessing.get_context("spawn"))


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, SPAWNED], ids=["threads", "processes"])
def test_one_seed_gives_one_answer(pool):
    run = partial(tk.simulate.study, LEARNED, tk.simulate.line(), n=50, runs=35)
    with pool(2) as executor:
        np.testing.assert_array_equal(run(rng=3, executor=executor).risks, run(rng=3).risks)
    assert len(set(run(rng=3).risks) | set(run(rng=4).risks)) == 70


def test_rates_come_with_their_errors():
    study = tk.simulate.study(
        tk.support_tube, tk.simulate.line(), n=19, runs=400, confidence=0.5, rng=0
    )
    assert study.rate.error == pytest.approx(0.025, abs=0.001)
    assert abs(study.rate.value - 0.5) < 3 * study.rate.error
    assert abs(study.mean_risk.value - 3 / 20) < 3 * study.mean_risk.error
    assert str(study.rate) in str(study)


def test_regions_are_judged_by_the_true_parameter():
    method = partial(tk.sps, confidence=0.8)
    study = tk.simulate.study(method, tk.simulate.line("cauchy"), n=20, runs=400, rng=0)
    assert abs(study.rate.value - 0.8) < 3 * study.rate.error
    assert study.risks is None
    with pytest.raises(ValueError, match="true theta"):
        tk.simulate.study(method, tk.simulate.wave(), n=20)


def test_only_a_long_study_shows_progress(capsys, monkeypatch):
    run = partial(tk.simulate.study, tk.support_tube, tk.simulate.line(), n=10, runs=20)
    monkeypatch.setattr(studies, "QUIET_SECONDS", 3600)
    run()
    assert not capsys.readouterr().err
    monkeypatch.setattr(studies, "QUIET_SECONDS", 0)
    run()
    assert "/20" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("method", "world", "message"),
    [
        (partial(tk.multi_quantile_tube, C=[3, 1]), tk.simulate.line(), r"such as fan\[0\]"),
        (partial(tk.sps, basis=tk.basis.polynomial(0)), tk.simulate.line(), "theta must have 1"),
        (tk.support_tube, tk.simulate.line, "must have a sample method"),
    ],
)
def test_mistakes(method, world, message):
    with pytest.raises((TypeError, ValueError), match=message):
        tk.simulate.study(method, world, n=30, runs=3)
