from collections import defaultdict
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest

import qgrid


def newest(name):
    return gymnasium.make(f"{name}-v{gymnasium.envs.registration.find_highest_version(None, name)}")


def value_iteration(table, gamma):
    v = np.zeros(len(table))
    for _ in range(250):
        backup = lambda entries, v=v: sum(p * (r + (0 if ends else gamma * v[s])) for p, s, r, ends in entries)
        q = np.array([[backup(entries) for entries in table[state].values()] for state in table])
        v = q.max(1)
    return q


@pytest.mark.parametrize("name", ["FrozenLake", "CliffWalking", "Taxi", "casino", "key-and-door"])
def test_solve_agrees_with_value_iteration_on_the_table(name):
    env = gymnasium.make("qgrid/Level-v0", level=name) if name.islower() else newest(name)
    q, solution = value_iteration(env.unwrapped.P, 0.9), qgrid.solve(env, 0.9)
    assert solution.q == pytest.approx(q, abs=1e-6)
    assert solution.v == pytest.approx(q.max(1), abs=1e-6)
    assert solution.start_value == pytest.approx(env.unwrapped.initial_state_distrib @ q.max(1), abs=1e-6)
    assert solution.best[np.arange(len(q)), solution.policy].all()
    assert qgrid.grade(env, solution.policy, 0.9).optimal


def test_frozen_lake_is_graded_within_gymnasiums_step_limit():
    lake = newest("FrozenLake")
    grade = qgrid.grade(lake, qgrid.solve(lake, 1).policy, 1)
    assert grade.value == grade.optimal_value == pytest.approx(14 / 17)
    assert (grade.max_steps, grade.success) == (100, pytest.approx(0.74, abs=0.005))


def test_every_form_of_a_table_gets_the_same_grade(tmp_path):
    best = qgrid.solve("cliff")
    np.save(tmp_path / "q.npy", best.q)
    by_pair = {pair: value for pair, value in np.ndenumerate(best.q)}
    only_best = defaultdict(lambda: -1000.0, {(state, action): 0 for state, action in enumerate(best.policy)})
    nested = {state: dict(enumerate(row)) for state, row in enumerate(best.q)}
    arrays = [best.q, np.asfortranarray(best.q, np.float32), best.q.reshape(4, 12, 4), best.q.tolist(), best.policy]
    dicts = [dict(enumerate(best.q)), by_pair, only_best, nested, dict(enumerate(best.policy))]
    for table in [*arrays, *dicts, np.eye(4)[best.policy], tmp_path / "q.npy"]:
        assert qgrid.grade("cliff", table).value == -13


def test_a_poor_policy_is_told_where_it_goes_wrong():
    policy = qgrid.solve("cliff").policy
    policy[24] = 0
    grade = qgrid.grade("cliff", policy)
    assert (grade.optimal, grade.wrong_states, grade.optimal_value) == (False, [24], -13)


def test_a_table_in_another_order_is_noticed():
    assert qgrid.grade("cliff", qgrid.solve(newest("CliffWalking"), 1).q).other_order == "up,right,down,left"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (np.zeros((5, 4)), "5 × 4 numbers, but a Q-table here has 48 × 4"),
        (np.full((48, 4), np.nan), "not a number"),
        ({48: [0] * 4}, "the state 48"),
        ({0: [0]}, "1 values, but there are 4 actions"),
        ([[1, 2], [3]], "cannot read the table"),
        (None, "must be an array"),
        ("missing.npy", "missing.npy: it cannot be read"),
    ],
)
def test_a_bad_table_is_refused(table, message):
    with pytest.raises(qgrid.Error, match=message):
        qgrid.grade("cliff", table)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({0: {0: [(0.5, 0, 0, True)]}}, "state 0, action 0: the chances add up to 0.5"),
        ({0: {0: [(1, 3, 0, True)]}}, "leads to state 3"),
        ({0: {0: [(1, 0)]}}, r"cannot read P\[0\]\[0\]"),
        ({}, "0 states"),
    ],
)
def test_a_bad_transition_table_is_refused(table, message):
    with pytest.raises(qgrid.Error, match=message):
        qgrid.solve(SimpleNamespace(P=table))


def test_it_says_what_is_missing_or_out_of_range():
    with pytest.raises(qgrid.Error, match="BlackjackEnv has none"):
        qgrid.solve(newest("Blackjack"))
    with pytest.raises(qgrid.Error, match="gamma cannot be 2: it must be a number from 0 to 1"):
        qgrid.solve("cliff", 2)
