import copy
import pickle
from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import qgrid


def make(level, **keywords):
    return gymnasium.make("qgrid/Level-v0", level=level, **keywords)


def merged(entries):
    chances = Counter()
    for chance, *outcome in entries:
        chances[tuple(outcome)] += chance
    return dict(chances)


def wander(env, steps):
    seen = []
    for step in range(steps):
        seen.append(env.step(step % 3)[:4])
        if any(seen[-1][2:]):
            env.reset()
    return seen


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("level", qgrid.levels())
def test_every_level_passes_gymnasiums_check(level):
    check_env(make(level).unwrapped)


def test_frozen_lake_has_gymnasiums_table():
    ours, theirs = (
        make("frozen-lake", actions="left,down,right,up").unwrapped,
        gymnasium.make("FrozenLake-v1").unwrapped,
    )
    assert np.array_equal(ours.initial_state_distrib, theirs.initial_state_distrib)
    for state in range(16):
        for action in range(4):
            assert merged(ours.P[state][action]) == pytest.approx(merged(theirs.P[state][action]))


def test_steps_come_as_often_as_the_table_says():
    env, seen = make("four-by-three"), []
    for tried in range(5000):
        start, _ = env.reset(seed=None if tried else 1)
        seen.append((1 / 5000, *env.step(np.int64(0))[:3]))
    assert merged(seen) == pytest.approx(merged(env.unwrapped.P[start][0]), abs=0.02)


def test_a_seed_fixes_the_steps():
    env, runs = make("frozen-lake"), []
    for seed in [1, 2, 1]:
        env.reset(seed=seed)
        runs.append(wander(env, 100))
    assert runs[0] == runs[2] != runs[1]


@pytest.mark.parametrize(("given", "limit"), [(None, 5), (3, 3), (8, 8), (-1, None)])
def test_max_episode_steps_replaces_the_levels_limit(level_file, given, limit):
    env = make(level_file('(map: ["S.G"], learning: (max_steps: Some(5)))'), max_episode_steps=given)
    for each in [env, gymnasium.make(env.spec)] if limit else [env]:
        each.reset()
        assert next((step for step in range(1, 20) if each.step(0)[3]), None) == limit
    assert limit is None or qgrid.solve(env).max_steps == limit


def test_the_table_and_the_steps_follow_a_change_of_map():
    env = make("blocking-maze").unwrapped
    up, below_the_gap = env.action_names.index("up"), 4 * 9 + 8
    env.reset(seed=0)
    for steps, reached, way in [(0, 3 * 9 + 8, 10), (1000, below_the_gap, 16)]:
        wander(env, steps)
        env.s = below_the_gap
        assert env.P[below_the_gap][up][0][1] == env.step(up)[0] == reached
        assert qgrid.solve(env).start_value == pytest.approx(0.95 ** (way - 1))
    env.reset(seed=0)
    assert env.P[below_the_gap][up][0][1] == 3 * 9 + 8


def test_an_agent_that_is_walled_in_by_a_change_goes_to_the_start():
    env = make("blocking-maze").unwrapped
    start, _ = env.reset(seed=0)
    wander(env, 999)
    env.s = 4 * 9 + 8
    assert env.step(env.action_names.index("up"))[0] == start


def test_it_renders_the_map_with_the_agent(level_file):
    env = make(level_file('(map: ["S.G", ".#."])'), render_mode="ansi", actions=["right"])
    env.reset()
    state = env.step(0)[0]
    assert env.render() == "S@G\n.#.\n"
    assert (env.unwrapped.cell(state), env.unwrapped.shape) == ((0, 1), (2, 3))


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_as_the_original_does(clone):
    env = make("frozen-lake", actions="up,left,right", max_episode_steps=7)
    env.reset(seed=3)
    wander(env, 5)
    assert wander(clone(env), 200) == wander(env, 200)


def test_it_can_be_vectorised():
    envs = gymnasium.make_vec("qgrid/Level-v0", 3, level="cliff")
    assert list(envs.reset(seed=0)[0]) == [36] * 3
    assert list(envs.step(np.zeros(3, int))[0]) == [24] * 3


@pytest.mark.parametrize("action", [4, -1, 1.5, "up", None, 2**70])
def test_a_bad_action_is_refused(action):
    env = make("cliff")
    env.reset()
    with pytest.raises(qgrid.Error, match="there is no action .* from 0 to 3"):
        env.step(action)


def test_a_step_needs_a_reset():
    with pytest.raises(gymnasium.error.ResetNeeded):
        make("cliff").step(0)


def test_a_bad_level_raises_its_own_message(level_file):
    with pytest.raises(qgrid.Error, match=r"mine\.ron:1:16(.|\n)*step_reward"):
        make(level_file('(map: ["S.G"], step_rewrd: 1)'))
