"""Loops in many styles, right and wrong, and what the report makes of them."""

from collections import defaultdict
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest

import qgrid

TAXI = "Taxi-v4" if "Taxi-v4" in gymnasium.registry else "Taxi-v3"
WORLDS = {
    "lake": lambda: (gymnasium.make("FrozenLake-v1"), 1500),
    "cliff": lambda: (gymnasium.make("CliffWalking-v1", max_episode_steps=80), 150),
    "taxi": lambda: (gymnasium.make(TAXI), 100),
}


def train(world, update, *, initial=0.0, dtype=float, epsilon=0.2, redraws=False, first_of_ties=False, seed=0):
    """An ε-greedy loop. `update(Q, it)` is given all that the loop knows after a step."""
    env, episodes = WORLDS[world]()
    rng, shape = np.random.default_rng(seed), (env.observation_space.n, env.action_space.n)
    Q = (rng.random(shape) if initial is None else np.full(shape, initial)).astype(dtype)
    env = qgrid.watch(env, Q)
    it = SimpleNamespace(rng=rng, tries=np.zeros(shape), steps=0, memory=defaultdict(lambda: np.zeros(shape)))

    def choose(s):
        best = np.flatnonzero(Q[s] == Q[s].max())
        if rng.random() < epsilon or len(best) == 0:
            return rng.integers(shape[1])
        return best[0 if first_of_ties else rng.integers(len(best))]

    for it.episode in range(episodes):
        it.s, _ = env.reset(seed=seed + it.episode)
        it.a, it.start, it.done, it.path = choose(it.s), it.s, False, []
        while not it.done:
            it.s2, it.r, it.terminated, it.truncated, _ = env.step(it.a)
            it.a2, it.done, it.steps = choose(it.s2), it.terminated or it.truncated, it.steps + 1
            it.tries[it.s, it.a] += 1
            it.path.append((it.s, it.a, it.r))
            with np.errstate(all="ignore"):
                update(Q, it)
            it.s, it.a = it.s2, choose(it.s2) if redraws else it.a2
    return env.report()


def td(future=lambda Q, it: Q[it.s2].max(), alpha=lambda it: 0.3, reward=lambda it: it.r, gamma=0.95, ends=None):
    def update(Q, it):
        is_end = ends(it) if ends else it.terminated
        Q[it.s, it.a] += alpha(it) * (reward(it) + (0 if is_end else gamma * future(Q, it)) - Q[it.s, it.a])

    return update


def assign(new):
    def update(Q, it):
        Q[it.s, it.a] = new(Q[it.s, it.a], it.r, 0 if it.terminated else Q[it.s2].max())

    return update


def taken(Q, it):
    return Q[it.s2, it.a2]


def expected(epsilon):
    return lambda Q, it: (1 - epsilon(it)) * Q[it.s2].max() + epsilon(it) * Q[it.s2].mean()


def only_if(condition, update):
    return lambda Q, it: update(Q, it) if condition(it) else None


def monte_carlo(Q, it):
    later = 0
    for s, a, r in reversed(it.path if it.done else []):
        later = r + 0.95 * later
        Q[s, a] += 0.1 * (later - Q[s, a])


def traces(Q, it):
    trace = it.memory["trace"]
    trace[it.s, it.a] = 1
    Q += 0.1 * (it.r + 0.95 * (not it.terminated) * Q[it.s2, it.a2] - Q[it.s, it.a]) * trace
    trace *= 0 if it.done else 0.8


def dyna(Q, it):
    seen = it.memory.setdefault("seen", [])
    seen.append(SimpleNamespace(s=it.s, a=it.a, r=it.r, s2=it.s2, terminated=it.terminated))
    for index in [-1, *it.rng.integers(len(seen), size=2)]:
        td()(Q, seen[index])


def double(shown):
    def update(Q, it):
        own, other = (it.memory[index] for index in it.rng.permutation(2))
        td(lambda *_: other[it.s2, own[it.s2].argmax()])(own, it)
        Q[it.s, it.a] = shown(it.memory[0][it.s, it.a], it.memory[1][it.s, it.a])

    return update


def one_step_late(Q, it):
    if len(it.path) > 1:
        s, a, r = it.path[-2]
        Q[s, a] += 0.3 * (r + 0.95 * Q[it.s, it.a] - Q[s, a])
    if it.done:
        td(taken)(Q, it)


def moved(**fields):
    return lambda Q, it: td()(Q, SimpleNamespace(**vars(it) | {name: getattr(it, to) for name, to in fields.items()}))


def wipes(Q, it):
    td()(Q, it)
    Q *= not it.done


Q_LEARNING, UNKNOWN = ("q-learning", 0.3, 0.95), (None, None, None)
RIGHT = {
    "plain": (td(), {}, Q_LEARNING),
    "float32": (td(), {"dtype": np.float32}, Q_LEARNING),
    "random-table": (td(), {"initial": None}, Q_LEARNING),
    "odd-rates": (td(alpha=lambda it: 0.137, gamma=0.923), {}, ("q-learning", 0.137, 0.923)),
    "weighted-mean": (assign(lambda old, r, x: 0.7 * old + 0.3 * (r + 0.95 * x)), {}, Q_LEARNING),
    "alpha-1": (assign(lambda old, r, x: r + 0.95 * x), {}, ("q-learning", 1, 0.95)),
    "sarsa": (td(taken, gamma=1), {}, ("sarsa", 0.3, 1)),
    "expected": (td(expected(lambda it: 0.2)), {}, ("expected-sarsa", 0.3, 0.95)),
    "expected-falls": (td(expected(lambda it: 0.995**it.episode)), {}, ("expected-sarsa", 0.3, 0.95)),
    "decays-by-episode": (td(alpha=lambda it: max(0.05, 0.99**it.episode)), {}, ("q-learning", None, 0.95)),
    "decays-by-step": (td(taken, alpha=lambda it: 500 / (1000 + it.steps)), {}, ("sarsa", None, 0.95)),
    "counts-tries": (td(alpha=lambda it: it.tries[it.s, it.a] ** -0.7), {}, ("q-learning", None, 0.95)),
    "counts-visits": (td(alpha=lambda it: 1 / it.tries[it.s].sum()), {}, ("q-learning", None, 0.95)),
    "step-cost": (td(reward=lambda it: it.r - 0.01), {}, Q_LEARNING),
    "scaled": (td(reward=lambda it: it.r / 10), {}, Q_LEARNING),
    "potential": (td(reward=lambda it: it.r + 0.0095 * it.s2 - 0.01 * it.s), {}, Q_LEARNING),
    "shaped-decays": (
        td(reward=lambda it: it.r - 0.01, alpha=lambda it: 0.5 * 0.995**it.episode),
        {},
        ("q-learning", None, 0.95),
    ),
    "shaped-counts": (
        td(reward=lambda it: it.r - 0.01, alpha=lambda it: 1 / it.tries[it.s, it.a]),
        {},
        ("q-learning", None, 0.95),
    ),
    "shaped-by-state-decays": (
        td(reward=lambda it: it.r - 0.01 * (it.s2 % 3), alpha=lambda it: 0.5 * 0.995**it.episode),
        {},
        UNKNOWN,
    ),
    "own-endings": (
        td(alpha=lambda it: 1, reward=lambda it: 5 * it.r - 1 if it.terminated else it.r),
        {},
        ("q-learning", 1, 0.95),
    ),
    "bonus-for-novelty": (td(reward=lambda it: it.r + 0.1 / it.tries[it.s, it.a] ** 0.5), {}, UNKNOWN),
    "evaluates": (only_if(lambda it: it.episode % 5, td()), {}, Q_LEARNING),
    "monte-carlo": (monte_carlo, {}, UNKNOWN),
    "traces": (traces, {}, UNKNOWN),
    "dyna": (dyna, {}, UNKNOWN),
    "double-sum": (double(lambda a, b: a + b), {}, UNKNOWN),
    "double-first": (double(lambda a, b: a), {}, UNKNOWN),
    "one-step-late": (one_step_late, {}, UNKNOWN),
}

ALL = tuple(WORLDS)
WRONG = {
    "no-mask": (td(ends=lambda it: False), {"initial": 1.0}, "bootstraps-past-the-end", ALL),
    "no-mask-sarsa": (td(taken, ends=lambda it: False), {"initial": None}, "bootstraps-past-the-end", ALL),
    "done": (td(ends=lambda it: it.done), {}, "cut-treated-as-end", ("cliff", "taxi")),
    "done-decays": (
        td(ends=lambda it: it.done, alpha=lambda it: 0.5 * 0.99**it.episode),
        {},
        "cut-treated-as-end",
        ("cliff", "taxi"),
    ),
    "stale": (moved(s="start"), {}, "state-not-advanced", ALL),
    "redrawn": (td(taken), {"redraws": True}, "action-redrawn", ALL),
    "redrawn-decays": (td(taken, alpha=lambda it: 0.5 * 0.998**it.episode), {"redraws": True}, "action-redrawn", ALL),
    "argmax": (td(lambda Q, it: Q[it.s2].argmax()), {}, "argmax-for-max", ("cliff", "taxi")),
    "argmax-random-table": (td(lambda Q, it: Q[it.s2].argmax()), {"initial": None}, "argmax-for-max", ALL),
    "integers": (td(), {"dtype": int}, "integer-table", ALL),
    "adds-target": (assign(lambda old, r, x: old + 0.1 * (r + 0.95 * x)), {}, "old-value-not-subtracted", ALL),
    "wipes": (wipes, {}, "table-reset", ("cliff", "taxi")),
    "copy": (lambda Q, it: td()(Q.copy(), it), {}, "table-never-changes", ALL),
    "random": (td(), {"epsilon": 0.9}, "mostly-random", ALL),
    "ties": (td(), {"first_of_ties": True, "epsilon": 0.05}, "ties-go-one-way", ("lake",)),
    "own-state": (td(lambda Q, it: Q[it.s].max()), {}, "unexplained-update", ALL),
    "advanced-early": (moved(s="s2"), {}, "unexplained-update", ("cliff", "taxi")),
    "no-plus": (assign(lambda old, r, x: 0.3 * (r + 0.95 * x - old)), {}, "unexplained-update", ALL),
    "no-bracket": (assign(lambda old, r, x: old + 0.3 * r + 0.95 * x - old), {}, "unexplained-update", ALL),
    "late-bracket": (assign(lambda old, r, x: old + 0.3 * (r + 0.95 * (x - old))), {}, "unexplained-update", ALL),
    "minus-future": (assign(lambda old, r, x: old + 0.3 * (r - 0.95 * x - old)), {}, "unexplained-update", ALL),
    "last-step-lost": (only_if(lambda it: not it.done, td()), {}, "unexplained-update", ("taxi",)),
}


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize("name", RIGHT)
def test_a_right_loop_is_named_and_not_accused(name, world):
    update, options, rule = RIGHT[name]
    report = train(world, update, **options)
    assert (report.rule, report.alpha, report.gamma, report.mistakes) == (*rule, [])
    assert report.value <= report.optimal_value + 1e-9


@pytest.mark.parametrize(("name", "world"), [(name, world) for name in WRONG for world in WRONG[name][3]])
def test_a_wrong_loop_is_told_its_mistake_and_what_to_write(name, world):
    update, options, code, _ = WRONG[name]
    report = train(world, update, **options)
    assert [mistake.code for mistake in report.mistakes[:1]] == [code]
    assert report.mistakes[0].message.splitlines()[-1].startswith("Write: ")
    assert report.findings == []
