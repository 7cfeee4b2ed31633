"""What `watch` reads, what it leaves alone, and how it reports."""

import base64
import copy
import pickle
import random
import re
import subprocess
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path

import gymnasium
import nbclient
import nbformat
import numpy as np
import pytest
from gymnasium import spaces

import qgrid


def lake():
    return gymnasium.make("FrozenLake-v1", is_slippery=False)


def learn(env, get, put, actions=range(4), episodes=80, seed=0):
    """Q-learning at α 0.5 and γ 0.9, with any table. It returns all that the environment gave it."""
    rng, seen = random.Random(seed), []
    for episode in range(episodes):
        (s, _), done = env.reset(seed=episode), False
        while not done:
            a = rng.choice(actions) if rng.random() < 0.3 else max(actions, key=lambda a: (get(s, a), rng.random()))
            s2, r, terminated, truncated, _ = result = env.step(a)
            seen.append(result)
            target = r + (0 if terminated else 0.9 * max(get(s2, a2) for a2 in actions))
            put(s, a, get(s, a) + 0.5 * (target - get(s, a)))
            s, done = s2, terminated or truncated
    return seen


def by_row(Q, key=lambda s: s):
    return (lambda s, a: Q[key(s)][a]), (lambda s, a, value: Q[key(s)].__setitem__(a, value))


def by_key(Q, key=lambda s, a: (s, a)):
    return (lambda s, a: Q[key(s, a)]), (lambda s, a, value: Q.__setitem__(key(s, a), value))


def assert_right(env):
    report = env.report()
    assert (report.rule, report.alpha, report.gamma, report.mistakes) == ("q-learning", 0.5, 0.9, [])
    return report


TABLES = {
    "fortran": (lambda: np.ones((16, 4), order="F"), by_row),
    "strided": (lambda: np.ones((32, 8))[::-2, ::2], by_row),
    "big-endian": (lambda: np.ones((16, 4), ">f4"), by_row),
    "objects": (lambda: np.ones((16, 4), object), by_row),
    "oversized": (lambda: np.ones((100_000, 4)), by_row),
    "by-cell": (lambda: np.ones((4, 4, 4)), lambda Q: by_row(Q, lambda s: divmod(s, 4))),
    "lists": (lambda: [[1] * 4 for _ in range(16)], by_row),
    "list-of-dicts": (lambda: [dict.fromkeys(range(4), 1) for _ in range(16)], by_row),
    "dict-of-arrays": (lambda: defaultdict(lambda: np.ones(4)), lambda Q: by_row(Q, np.int64)),
    "dict-of-random-arrays": (lambda: defaultdict(partial(np.random.default_rng(1).random, 4)), by_row),
    "dict-of-dicts": (lambda: defaultdict(lambda: defaultdict(lambda: 1.0)), by_row),
    "pairs": (lambda: defaultdict(lambda: 1.0), by_key),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_is_read_in_any_form(name):
    make, access = TABLES[name]
    Q = make()
    env = qgrid.watch(lake(), Q)
    learn(env, *access(Q))
    assert assert_right(env).optimal_value == pytest.approx(0.9**5)


def test_a_function_is_called_afresh():
    tables = []
    env = qgrid.watch(lake(), lambda: tables[-1])
    tables.append(np.ones((16, 4)))

    def put(s, a, value):
        tables.append(tables.pop().copy())
        tables[-1][s, a] = value

    learn(env, lambda s, a: tables[-1][s, a], put)
    assert_right(env)


def test_actions_may_be_barred_by_minus_infinity():
    Q = np.ones((16, 4))
    Q[:, 0] = -np.inf
    env = qgrid.watch(lake(), Q)
    learn(env, *by_row(Q), actions=range(1, 4))
    assert_right(env)


def observed(space, observation):
    return gymnasium.wrappers.TransformObservation(lake(), observation, space)


@pytest.mark.parametrize(
    "space",
    [spaces.Tuple([spaces.Discrete(4)] * 2), spaces.MultiDiscrete([4, 4]), spaces.Box(0, 3, (2,), int)],
    ids=str,
)
@pytest.mark.parametrize("form", ["array", "rows", "pairs", "flat"])
def test_tuples_are_states(space, form):
    Q = {"array": np.ones((4, 4, 4)), "rows": defaultdict(lambda: np.ones(4))}.get(form, defaultdict(lambda: 1.0))
    access = {"pairs": by_key(Q, lambda s, a: (tuple(s), a)), "flat": by_key(Q, lambda s, a: (*s, a))}
    env = qgrid.watch(observed(space, lambda s: np.array(divmod(s, 4))), Q)
    learn(env, *access.get(form, by_row(Q, tuple)))
    assert_right(env)


@pytest.mark.parametrize(("shape", "offset"), [((16, 4), 1), ((17, 5), 0)])
def test_spaces_may_start_anywhere(shape, offset):
    env, Q = observed(spaces.Discrete(16, start=1), lambda s: s + 1), np.ones(shape)
    env = qgrid.watch(gymnasium.wrappers.TransformAction(env, lambda a: a - 1, spaces.Discrete(4, start=1)), Q)
    learn(env, *by_key(Q, lambda s, a: (s - offset, a - offset)), actions=range(1, 5))
    assert_right(env)


def test_a_table_P_that_a_wrapper_contradicts_is_not_used():
    Q = np.ones((16, 4))
    env = qgrid.watch(observed(spaces.Discrete(16), lambda s: 15 - s), Q)
    learn(env, *by_row(Q))
    assert assert_right(env).value is None


def test_watching_changes_nothing():
    def run(watch):
        np.random.seed(0)
        Q = defaultdict(lambda: np.random.rand(4))
        env = gymnasium.make("FrozenLake-v1")
        env = qgrid.watch(env, Q) if watch else env
        seen = learn(env, *by_row(Q), episodes=5)
        if watch:
            env.report()
        return seen, [(s, row.tolist()) for s, row in Q.items()], np.random.rand(), env.np_random.random()

    assert run(True) == run(False)


class Corridor:
    """No gymnasium.Env, no spaces, and the old API."""

    length = 6

    def __init__(self, says_why):
        self.says_why = says_why
        self.P = [[[(1, max(s + move, 0), -1, s + move == 5)] for move in (-1, 1)] for s in range(5)]
        self.P.append([[(1, 5, 0, True)]] * 2)

    def reset(self):
        self.s = self.steps = 0
        return self.s

    def step(self, action):
        _, self.s, reward, ends = self.P[self.s][action][0]
        self.steps += 1
        done = ends or self.steps == 8
        return self.s, reward, done, {"TimeLimit.truncated": not ends} if done and self.says_why else {}


@pytest.mark.parametrize(("says_why", "codes"), [(True, ["cut-treated-as-end"]), (False, [])])
def test_the_old_step_is_blamed_for_a_cut_only_if_it_told_of_it(says_why, codes):
    Q, rng = np.zeros((6, 2)), random.Random(0)
    env = qgrid.watch(Corridor(says_why), Q)
    for _ in range(200):
        s, done = env.reset(), False
        while not done:
            a = rng.randrange(2) if rng.random() < 0.3 else Q[s].argmax()
            s2, r, done, _ = env.step(a)
            Q[s, a] += 0.5 * (r + 0.9 * Q[s2].max() * (not done) - Q[s, a])
            s = s2
    report = env.report()
    assert [mistake.code for mistake in report.mistakes] == codes
    # It declares no starts, so those that were seen count.
    assert report.optimal_value == pytest.approx(-(1 - 0.9**5) / 0.1)


def test_attributes_are_the_environments():
    for inner in (Corridor(True), lake().unwrapped):
        env = qgrid.watch(inner, np.zeros((16, 4)))
        env.s = 3
        assert env.P is inner.P and inner.s == env.s == 3
        assert isinstance(env, gymnasium.Env) == isinstance(inner, gymnasium.Env)
        assert type(copy.deepcopy(env)) is type(pickle.loads(pickle.dumps(env))) is type(inner)


def test_the_first_step_is_given_in_numbers():
    Q = np.full((16, 4), 2.0)
    env = qgrid.watch(lake(), Q)
    for _ in range(20):
        s, _ = env.reset()
        for a in (2, 1):
            s2, r, *_ = env.step(a)
            Q[s, a] += 0.5 * (r + 0.9 * Q[s2].max() - Q[s, a])
            s = s2
    (mistake,) = env.report().mistakes
    assert (mistake.code, mistake.episode, mistake.step) == ("bootstraps-past-the-end", 1, 2)
    assert "2 + 0.5 × (0 + 0.9 × 0 − 2) = 1, but Q[1, 1] became 1.9." in mistake.message


def test_gamma_grades_a_loop_that_shows_none():
    env = qgrid.watch(lake(), np.zeros((16, 4)))
    assert env.report(gamma=0.5).optimal_value == pytest.approx(0.5**5)
    with pytest.raises(qgrid.Error, match="from 0 to 1"):
        env.report(gamma=2)


@pytest.mark.parametrize(
    ("env", "table", "words"),
    [
        (lambda: gymnasium.make("CartPole-v1"), {}, "needs discrete states"),
        (lambda: gymnasium.wrappers.TransformAction(lake(), int, spaces.Box(0, 3)), {}, "actions that are Discrete"),
        (lambda: gymnasium.wrappers.TransformAction(lake(), int, spaces.Discrete(17)), {}, "1 to 16 actions"),
        (lambda: observed(spaces.MultiDiscrete([1000] * 9), int), {}, "from 1 to 2000000 states"),
        (lambda: gymnasium.make_vec("FrozenLake-v1", 2), {}, "a vector"),
        (lambda: Corridor(True), {}, "no observation_space"),
        (lake, np.zeros((4, 16)), "give Q.T"),
        (lake, np.zeros(16), "16 states and 4 actions"),
        (lake, np.full((16, 4), "x"), "must hold numbers"),
        (lake, [[0] * 4] * 15 + [[0]], r"the row \[0\]"),
        (lake, {"0": [0] * 4}, "the key '0'"),
        (lake, {0: {"left": 0}}, "actions 0 to 3"),
        (lake, {(0, 0): [0] * 4}, "needs a number"),
    ],
)
def test_what_cannot_be_watched_is_refused_with_the_reason(env, table, words):
    with pytest.raises(qgrid.Error, match=words):
        qgrid.watch(env(), table)


def test_arguments_of_the_wrong_kind_are_refused():
    with pytest.raises(TypeError, match="must be an array"):
        qgrid.watch(lake(), None)
    with pytest.raises(TypeError, match="an environment and then a table"):
        qgrid.watch({}, lake())
    with pytest.raises(qgrid.Error, match="observation 99 is not in"):
        qgrid.watch(observed(spaces.Discrete(16), lambda s: 99), {}).reset()


def test_the_users_exceptions_pass_through():
    with pytest.raises(ZeroDivisionError):
        qgrid.watch(lake(), lambda: 1 / 0).reset()
    with pytest.raises(gymnasium.error.ResetNeeded):
        qgrid.watch(lake(), {}).step(0)


def trained():
    Q = np.ones((16, 4))
    env = qgrid.watch(lake(), Q)
    learn(env, *by_row(Q))
    return env


def test_a_script_prints_the_report_once(capsys):
    env = trained()
    assert f"{env.report()}\n" == capsys.readouterr().out
    assert "It follows Q-learning, with α 0.5 and γ 0.9." in str(env.report(show=False))
    assert capsys.readouterr().out == ""


def test_the_html_has_the_text_escaped_and_the_curve():
    page = qgrid.watch(lake(), {}).report()._repr_html_()
    assert "Watched 0 episodes" in page
    report = trained().report()
    report._text += "<b>"
    figures = [base64.b64decode(svg).decode() for svg in re.findall('base64,([^"]*)', report._repr_html_())]
    assert "&lt;b&gt;" in report._repr_html_() and any("Episode" in svg for svg in figures)


@pytest.mark.parametrize("cell", ["env.report()", "report = env.report()"])
def test_a_notebook_shows_the_report_once(cell, capsys):
    shells = pytest.importorskip("IPython.core.interactiveshell").InteractiveShell
    shell = shells.instance(user_ns={"env": trained()})
    try:
        shell.run_cell(cell, store_history=True).raise_error()
    finally:
        shells.clear_instance()
    assert capsys.readouterr().out.count("Q-learning") == 1


def test_the_example_notebook_finds_the_mistake_and_then_none(tmp_path):
    notebook = nbformat.read(Path(__file__).parents[1] / "examples/watch.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path)
    (wrong,), (right,), () = (cell.outputs for cell in notebook.cells if cell.cell_type == "code")
    assert "bootstraps-past-the-end" in wrong.data["text/html"] and "No mistake" in right.data["text/html"]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("FrozenLake-v1", {"map_name": "8x8"}),
        ("CliffWalking-v1", {"max_episode_steps": 50}),
        ("Taxi-v4" if "Taxi-v4" in gymnasium.registry else "Taxi-v3", {}),
        ("qgrid/Level-v0", {"level": "windy", "max_episode_steps": 50}),
    ],
)
def test_a_saved_run_opens(name, options, tmp_path):
    env = gymnasium.make(name, **options)
    Q = np.ones((env.observation_space.n, env.action_space.n))
    env = qgrid.watch(env, Q)
    learn(env, *by_row(Q), actions=range(env.action_space.n), episodes=10)
    assert assert_right(env).value is not None
    env.save(tmp_path / "mine.qrun")
    command = [sys.executable, "-m", "qgrid", "train", "--resume", tmp_path / "mine.qrun"]
    # The command has read the whole file before it can tell what kind of run that is.
    assert "it is a recording" in subprocess.run(command, capture_output=True, text=True, check=False).stderr


def test_a_run_that_cannot_be_saved_says_why(tmp_path):
    with pytest.raises(qgrid.Error, match="no table `P`"):
        qgrid.watch(gymnasium.make("Blackjack-v1"), {}).save(tmp_path / "mine.qrun")
    with pytest.raises(OSError, match="missing"):
        trained().save(tmp_path / "missing" / "mine.qrun")
    assert list(tmp_path.iterdir()) == []
