"""What qgrid.watch adds to a plain loop on Taxi, and what its report on a million steps takes."""

import resource
import time
from collections import defaultdict
from typing import Any

import gymnasium
import numpy as np

import qgrid

TAXI = "Taxi-v4" if "Taxi-v4" in gymnasium.registry else "Taxi-v3"


def train(env: Any, q: Any, steps: int) -> float:
    """The processor's seconds for so many steps of Q-learning."""
    rng, began = np.random.default_rng(0), time.process_time()
    state, _ = env.reset(seed=0)
    for _ in range(steps):
        action = rng.integers(6) if rng.random() < 0.1 else q[state].argmax()
        after, reward, terminated, truncated, _ = env.step(action)
        q[state][action] += 0.1 * (reward + (0 if terminated else 0.99 * q[after].max()) - q[state][action])
        state = env.reset()[0] if terminated or truncated else after
    return time.process_time() - began


def step_time(is_array: bool, is_watched: bool) -> float:
    env = gymnasium.make(TAXI)
    q: object = np.zeros((500, 6)) if is_array else defaultdict(lambda: np.zeros(6))
    return train(qgrid.watch(env, q) if is_watched else env, q, 10_000) / 10_000


def megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    for name, is_array in (("array", True), ("dict", False)):
        plain, watched = np.min([[step_time(is_array, it) for it in (False, True)] for _ in range(7)], axis=0)
        print(f"{name}: {plain * 1e6:.1f} µs a step, and {watched * 1e6:.1f} watched: {watched / plain - 1:+.0%}")
    q, before = np.zeros((500, 6)), megabytes()
    env = qgrid.watch(gymnasium.make(TAXI), q)
    train(env, q, 1_000_000)
    began = time.process_time()
    report = env.report(show=False)
    print(f"{report!r} on a million steps: {time.process_time() - began:.2f} s")
    print(f"memory at its peak: {megabytes():.0f} MB, of which {megabytes() - before:.0f} MB for watching")


if __name__ == "__main__":
    main()
