"""Times every learner beside a numba loop of the same rule, and prints qgrid's lead.

    python benches/learners.py PATH_TO_QGRID [LEVEL or LEARNER...]

Both sides time the training alone, from a fresh table, and take the better of two tries.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numba
import numpy as np
from training import ALPHA, EPSILON, GAMMA, Counts, Reals, qgrid, qgrid_speed, scattered

LAMBDA, FADED, PLANNING, KAPPA, N, LIMIT = 0.9, 1e-6, 10, 0.001, 4, 10_000
ACTOR_ALPHA = 0.001

compiled = numba.njit(fastmath=True, error_model="numpy")
# Counting references to the arrays that these are handed would take several times as long as the step itself.
UNCOUNTED: dict[str, Any] = {"_nrt": False}
inlined = numba.njit(fastmath=True, forceinline=True, error_model="numpy", **UNCOUNTED)


class World(NamedTuple):
    """By state, action and outcome, with the chances added up. An ending leads to the state -1."""

    chance: Reals
    after: Counts
    reward: Reals
    starts: Counts


@inlined
def below(bound: int) -> int:
    return int(np.random.random() * bound)


@inlined
def start(w: World) -> int:
    return int(w.starts[0 if len(w.starts) == 1 else below(len(w.starts))])


@inlined
def move(w: World, s: int, a: int) -> tuple[int, float]:
    outcome = 0
    if w.chance[s, a, 0] < 1:
        luck = np.random.random()
        while luck > w.chance[s, a, outcome]:
            outcome += 1
    return w.after[s, a, outcome], w.reward[s, a, outcome]


@inlined
def largest(q: Reals, s: int) -> float:
    best: float = q[s, 0]
    for a in range(1, q.shape[1]):
        best = max(best, q[s, a])
    return best


@inlined
def greedy(q: Reals, s: int) -> int:
    best, ties = 0, 1
    for a in range(1, q.shape[1]):
        if q[s, a] > q[s, best]:
            best, ties = a, 1
        elif q[s, a] == q[s, best]:
            ties += 1
            if np.random.random() * ties < 1:
                best = a
    return best


@inlined
def choose(q: Reals, s: int) -> int:
    return int(below(q.shape[1]) if np.random.random() < EPSILON else greedy(q, s))


@inlined
def softmax(q: Reals, s: int, chances: Reals) -> None:
    top, total = largest(q, s), 0.0
    for a in range(len(chances)):
        chances[a] = np.exp(q[s, a] - top)
        total += chances[a]
    for a in range(len(chances)):
        chances[a] /= total


@inlined
def draw(chances: Reals) -> int:
    luck, a = np.random.random() - chances[0], 0
    while luck > 0 and a < len(chances) - 1:
        a += 1
        luck -= chances[a]
    return a


def one_step(rule: str) -> Callable[[World, Reals, int], None]:
    """The rule is a constant to numba, which leaves the other branches out."""
    is_softmax, is_sarsa, is_expected = rule == "softmax", rule == "sarsa", rule == "expected-sarsa"

    def loop(w: World, q: Reals, steps: int) -> None:
        s, t, chances, planned = start(w), 0, np.zeros(q.shape[1]), -1
        for _ in range(steps):
            if is_softmax:
                softmax(q, s, chances)
                a = draw(chances)
            else:
                a = planned if is_sarsa and planned >= 0 else choose(q, s)
            s2, target = move(w, s, a)
            if s2 >= 0 and is_sarsa:
                planned = choose(q, s2)
                target += GAMMA * q[s2, planned]
            elif s2 >= 0 and is_expected:
                total = 0.0
                for b in range(q.shape[1]):
                    total += q[s2, b]
                target += GAMMA * ((1 - EPSILON) * largest(q, s2) + EPSILON * total / q.shape[1])
            elif s2 >= 0:
                target += GAMMA * largest(q, s2)
            q[s, a] += ALPHA * (target - q[s, a])
            s, t = s2, t + 1
            if s < 0 or t == LIMIT:
                s, t, planned = start(w), 0, -1

    return loop


def n_steps(n: int, controls: bool) -> Callable[[World, Reals, int], None]:
    """n-step SARSA, or prediction with V in the first column. At n 1 that is TD(0), and at the limit Monte Carlo."""

    def loop(w: World, q: Reals, steps: int) -> None:
        states, columns, rewards = np.zeros(LIMIT, np.int32), np.zeros(LIMIT, np.int32), np.zeros(LIMIT)
        s, t = start(w), 0
        a = choose(q, s) if controls else below(q.shape[1])
        for _ in range(steps):
            s2, rewards[t] = move(w, s, a)
            states[t], columns[t] = s, a if controls else 0
            s, t = s2, t + 1
            is_over, g = s < 0 or t == LIMIT, 0.0
            if s >= 0:
                a = choose(q, s) if controls else below(q.shape[1])
                g = q[s, a if controls else 0]
            for k in range(t - 1, max(t - n, 0) - 1, -1):
                if not is_over and t < n:
                    break
                g = rewards[k] + GAMMA * g
                if is_over or k == t - n:
                    q[states[k], columns[k]] += ALPHA * (g - q[states[k], columns[k]])
            if is_over:
                s, t = start(w), 0
                a = choose(q, s) if controls else below(q.shape[1])

    return loop


def td(w: World, q: Reals, steps: int) -> None:
    v, s, t = np.zeros(len(q)), start(w), 0
    for _ in range(steps):
        s2, reward = move(w, s, below(q.shape[1]))
        v[s] += ALPHA * (reward + (GAMMA * v[s2] if s2 >= 0 else 0.0) - v[s])
        s, t = s2, t + 1
        if s < 0 or t == LIMIT:
            s, t = start(w), 0
    q[:, 0] = v


def traces(controls: bool) -> Callable[[World, Reals, int], None]:
    """SARSA(λ) with replacing traces, or TD(λ) with accumulating ones. Only the live traces are visited."""

    def loop(w: World, q: Reals, steps: int) -> None:
        flat, width = q.reshape(-1), q.shape[1]
        z, live, count = np.zeros(len(flat)), np.zeros(len(flat), np.int32), 0
        s, t = start(w), 0
        a = choose(q, s) if controls else below(width)
        for _ in range(steps):
            own = s * width + (a if controls else 0)
            s, error = move(w, s, a)
            t += 1
            if s >= 0:
                a = choose(q, s) if controls else below(width)
                error += GAMMA * q[s, a if controls else 0]
            error -= flat[own]
            if z[own] == 0:
                live[count] = own
                count += 1
            z[own] = 1 if controls else z[own] + 1
            is_over, kept = s < 0 or t == LIMIT, 0
            for k in range(count):
                pair = live[k]
                flat[pair] += ALPHA * error * z[pair]
                z[pair] *= GAMMA * LAMBDA
                if is_over or z[pair] < FADED:
                    z[pair] = 0
                else:
                    live[kept] = pair
                    kept += 1
            count = kept
            if is_over:
                s, t = start(w), 0
                a = choose(q, s) if controls else below(width)

    return loop


def dyna(has_bonus: bool) -> Callable[[World, Reals, int], None]:
    """With the last outcome as the model."""

    def loop(w: World, q: Reals, steps: int) -> None:
        after, paid, tried_at = np.zeros(q.shape, np.int32), np.zeros(q.shape), np.zeros(q.shape, np.int64)
        known, count = np.zeros((q.size, 2), np.int32), 0
        s, t = start(w), 0
        for now in range(1, steps + 1):
            a = choose(q, s)
            s2, reward = move(w, s, a)
            q[s, a] += ALPHA * (reward + (GAMMA * largest(q, s2) if s2 >= 0 else 0.0) - q[s, a])
            if tried_at[s, a] == 0 and (not has_bonus or tried_at[s].max() == 0):
                for b in range(0 if has_bonus else a, q.shape[1] if has_bonus else a + 1):
                    known[count, 0], known[count, 1], after[s, b] = s, b, s
                    count += 1
            after[s, a], paid[s, a], tried_at[s, a] = s2, reward, now
            for _ in range(PLANNING):
                k = below(count)
                p, b = known[k, 0], known[k, 1]
                target = paid[p, b] + (GAMMA * largest(q, after[p, b]) if after[p, b] >= 0 else 0.0)
                if has_bonus:
                    target += KAPPA * np.sqrt(now - tried_at[p, b])
                q[p, b] += ALPHA * (target - q[p, b])
            s, t = s2, t + 1
            if s < 0 or t == LIMIT:
                s, t = start(w), 0

    return loop


@inlined
def climb(h: Reals, s: int, taken: int, chances: Reals, step: float) -> None:
    for a in range(len(chances)):
        h[s, a] += step * ((a == taken) - chances[a])


def policy_gradient(waits: bool) -> Callable[[World, Reals, int], None]:
    """REINFORCE with a baseline, or actor-critic."""

    def loop(w: World, h: Reals, steps: int) -> None:
        states, actions, returns = np.zeros(LIMIT, np.int32), np.zeros(LIMIT, np.int32), np.zeros(LIMIT)
        v, chances = np.zeros(len(h)), np.zeros(h.shape[1])
        s, t, discount = start(w), 0, 1.0
        for _ in range(steps):
            softmax(h, s, chances)
            a = draw(chances)
            s2, reward = move(w, s, a)
            g = v[s2] if s2 >= 0 else 0.0
            if waits:
                states[t], actions[t], returns[t] = s, a, reward
            else:
                error = reward + GAMMA * g - v[s]
                v[s] += ALPHA * error
                climb(h, s, a, chances, ACTOR_ALPHA * discount * error)
                discount *= GAMMA
            s, t = s2, t + 1
            if s < 0 or t == LIMIT:
                for k in range(t - 1 if waits else -1, -1, -1):
                    g = returns[k] = returns[k] + GAMMA * g
                for k in range(t if waits else 0):
                    error = returns[k] - v[states[k]]
                    v[states[k]] += ALPHA * error
                    softmax(h, states[k], chances)
                    climb(h, states[k], actions[k], chances, ACTOR_ALPHA * discount * error)
                    discount *= GAMMA
                s, t, discount = start(w), 0, 1.0

    return loop


# By name: the loop, the steps to time, and qgrid's flags beside `--algorithm NAME`.
LEARNERS: dict[str, tuple[Callable[[World, Reals, int], None], int, dict[str, object]]] = {
    "q-learning": (one_step("q-learning"), 8_000_000, {}),
    "softmax": (one_step("softmax"), 3_000_000, {"algorithm": "q-learning", "exploration": "softmax"}),
    "sarsa": (one_step("sarsa"), 8_000_000, {}),
    "expected-sarsa": (one_step("expected-sarsa"), 8_000_000, {}),
    "n-step-sarsa": (n_steps(N, controls=True), 5_000_000, {}),
    "sarsa-lambda": (traces(controls=True), 1_000_000, {}),
    "dyna-q": (dyna(has_bonus=False), 1_000_000, {"model": "last"}),
    "dyna-q-plus": (dyna(has_bonus=True), 1_000_000, {"model": "last"}),
    "reinforce": (policy_gradient(waits=True), 2_000_000, {"alpha": ACTOR_ALPHA}),
    "actor-critic": (policy_gradient(waits=False), 3_000_000, {"alpha": ACTOR_ALPHA}),
    "td": (td, 8_000_000, {}),
    "n-step-td": (n_steps(N, controls=False), 8_000_000, {}),
    "td-lambda": (traces(controls=False), 2_000_000, {}),
    "mc-prediction": (n_steps(LIMIT, controls=False), 8_000_000, {}),
}


def world_of(level: str, folder: Path) -> World:
    """A level must have one start, or like Taxi start anywhere with its passenger waiting."""
    answer = json.loads(qgrid("solve", level, "--gamma", 0, "--json", "--transitions", folder / "p").stdout)
    table: dict[str, Any] = json.loads((folder / "p").read_text())
    shape = (len(table), len(answer["actions"]), max(len(it) for row in table.values() for it in row.values()))
    chance, after, reward = np.zeros(shape), np.zeros(shape, np.int32), np.zeros(shape)
    for state, actions in table.items():
        for action, outcomes in actions.items():
            for outcome, (probability, following, paid, ends) in enumerate(outcomes):
                place = (int(state), int(action), outcome)
                chance[place], after[place], reward[place] = probability, -1 if ends else following, paid
    if "states" in answer:
        starts = [it["state"] for it in answer["states"] if it["facts"]["passenger"] != "aboard"]
    else:
        qgrid("train", level, "--steps", 1, "--no-exact", "--trace", folder / "trace")
        row, col = (folder / "trace").read_text().splitlines()[1].split(",")[2:4]
        starts = [int(row) * len(answer["v"][0]) + int(col)]
    return World(chance.cumsum(axis=2).round(12), after, reward, np.array(starts, np.int32))


def numba_speed(loop: Callable[[World, Reals, int], None], world: World, steps: int) -> float:
    began = time.perf_counter()
    loop(world, np.zeros(world.chance.shape[:2]), steps)
    return steps / (time.perf_counter() - began)


def main() -> None:
    names = [word for word in sys.argv[2:] if word in LEARNERS] or list(LEARNERS)
    levels = [word for word in sys.argv[2:] if word not in LEARNERS]
    with tempfile.TemporaryDirectory() as name:
        if not levels:
            levels = ["cliff", f"{name}/40x40-with-slip.ron", "windy-kings", "taxi"]
            Path(levels[1]).write_text(scattered(40, 0.2))
        worlds = {level: world_of(level, Path(name)) for level in levels}
        print("| Million steps a second, and the lead |", " | ".join(Path(level).stem for level in levels), "|")
        for learner in names:
            plain, steps, own = LEARNERS[learner]
            flags = {"algorithm": learner, "alpha": ALPHA, "gamma": GAMMA, "epsilon": EPSILON, "epsilon-decay": 1}
            flags |= {"initial-q": 0, "max-steps": LIMIT, "steps": steps, **own}
            loop, row = compiled(plain), []
            for level, world in worlds.items():
                numba_speed(loop, world, 1)  # Compiles.
                words = [level, "--no-exact", *(f"--{flag}={value}" for flag, value in flags.items())]
                tries = [(qgrid_speed("train", *words), numba_speed(loop, world, steps)) for _ in range(2)]
                ours, theirs = np.max(tries, axis=0)
                row.append(f"{ours / 1e6:.3g} ({ours / theirs:.1f}x)")
            print(f"| `{learner}` |", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
