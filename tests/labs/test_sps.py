import tubekit as tk


def test_the_estimate_ranks_first_and_a_far_candidate_last(use):
    reader = use(tk.labs.ranked_sums())
    estimate = tk.sps(*tk.simulate.calibration().sample(20, rng=1)).estimate
    assert "rank 1 of 20: accepted at 95%" in reader.drag(0, *estimate)
    assert "rank 20 of 20: rejected" in reader.drag(0, 3.4, 2.09)


def test_a_larger_q_rejects_more(use):
    reader = use(tk.labs.ranked_sums())
    assert "accepted at 95%" in reader.drag(0, 1.54, 1.99)
    assert "rejected at 50%" in reader.set("q", 10)
