"""Plausible wrong answers, and the advice that each should get."""

import cvxpy as cp
import numpy as np
import pytest

import tubekit as tk

ENGEL = tk.datasets.load("engel")


def food_tube(rows=ENGEL, coverage=0.9):
    return tk.quantile_tube(rows.income, rows.food, coverage=coverage)


def share(tube, rows):
    return tube.contains(rows.income, rows.food).mean()


def straight_risk(world, n, degree):
    return np.mean([world.risk(tk.support_tube(*world.sample(n, seed))) for seed in range(200)])


def forces_without(rule):
    def answer(Phi, y, C):
        u = cp.Variable(len(y))
        rules = [Phi.T @ u == 0, cp.norm1(u) <= C, cp.abs(u) <= 1]
        cp.Problem(cp.Maximize(y @ u), rules[:rule] + rules[rule + 1 :]).solve()
        return u.value

    return answer


WRONG = [
    ("share_inside", lambda low, high, y: np.mean((low < y) & (y < high)), "use <="),
    ("share_inside", lambda low, high, y: np.sum((low <= y) & (y <= high)), "the count"),
    ("food_range", lambda income, c: np.ravel(food_tube().interval(income)), "coverage given"),
    ("food_range", lambda income, c: food_tube(coverage=c).interval(income), "low[0]"),
    ("unseen_share", lambda seen, unseen: share(food_tube(seen), seen), "Count on unseen"),
    ("unseen_share", lambda seen, unseen: share(food_tube(), unseen), "seen alone"),
    ("half_width", lambda w, Phi, y: (y - Phi @ w).max(), "absolute"),
    ("half_width", lambda w, Phi, y: 2 * abs(y - Phi @ w).max(), "half of it"),
    ("three_points", lambda x, y: abs(y[1] - (y[0] + y[2]) / 2) / 2, "halfway"),
    ("misses", lambda x, y: np.array([3]), "entry [0]"),
    ("misses", lambda x, y: tk.support_tube(x, y).on_edge.sum(), "twin"),
    ("misses", lambda x, y: 3, "not always 3"),
    ("misses", lambda x, y: (~tk.support_tube(x, y).contains(x, y)).sum(), "Leave point i out"),
    ("average_risk", lambda world, n, degree: (degree + 2) / (n + 1), "the bound"),
    ("average_risk", straight_risk, "Pass the basis"),
    ("cheapest_width", lambda r, C: np.sort(abs(r))[::-1][int(C) + 1], "counts from 0"),
    ("cheapest_width", lambda r, C: np.sort(abs(r))[-int(C)], "one more point"),
    ("cheapest_width", lambda r, C: np.sort(r)[::-1][int(C)], "absolute"),
    ("cost_floor", lambda u, Phi, y, C: u @ y, "Phi.T @ u"),
    ("cost_floor", lambda u, Phi, y, C: -np.inf if any(Phi.T @ u) else u @ y, "rounding"),
    ("best_forces", forces_without(0), "do not balance"),
    ("best_forces", forces_without(1), "more than C"),
    ("best_forces", forces_without(2), "above 1"),
    ("best_forces", lambda Phi, y, C: np.zeros(len(y)), "Maximise"),
    ("most_outside", int, "balance of the two sides"),
]


@pytest.mark.parametrize(("name", "answer", "advice"), WRONG, ids=[row[2] for row in WRONG])
def test_a_slip_gets_its_advice(name, answer, advice):
    verdict = getattr(tk.exercises, f"check_{name}").verdict(answer)
    assert verdict.status == "wrong"
    assert advice in verdict.message
