"""Times the Python package: a step beside Gymnasium's FrozenLake, and `qgrid.train` beside the command.

    python benches/package.py [PATH_TO_QGRID]

Each figure is the best of seven tries, which take turns, so run it on an idle machine.
By default the command is the package's own.
"""

import re
import subprocess
import sys
import time
from typing import Any

import gymnasium
import numpy as np

import qgrid

TRIES, ENV_STEPS, TRAINING_STEPS = 7, 50_000, 30_000_000


def stepping(env: gymnasium.Env[Any, Any]) -> float:
    """Steps a second under random actions, with the resets between episodes."""
    actions = np.random.default_rng(0).integers(4, size=ENV_STEPS).tolist()
    env.reset(seed=0)
    began = time.perf_counter()
    for action in actions:
        _, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            env.reset()
    return ENV_STEPS / (time.perf_counter() - began)


def by_function(level: str) -> float:
    began = time.perf_counter()
    qgrid.train(level, steps=TRAINING_STEPS, exact=False, progress=False)
    return TRAINING_STEPS / (time.perf_counter() - began)


def by_command(level: str) -> float:
    program = sys.argv[1:] or [sys.executable, "-m", "qgrid"]
    words = [*program, "train", level, "--steps", str(TRAINING_STEPS), "--no-exact"]
    told = subprocess.run(words, capture_output=True, text=True, check=True).stderr
    return TRAINING_STEPS / float(re.findall(r"in ([\d.]+) s", told)[0])


def report(name: str, tries: list[tuple[float, float]]) -> None:
    ours, theirs = np.max(tries, axis=0) / 1e6
    print(f"{name}: {ours:.3g} against {theirs:.3g} million steps a second, {ours / theirs:.2f}x")


def main() -> None:
    ours, theirs = gymnasium.make("qgrid/Level-v0", level="frozen-lake"), gymnasium.make("FrozenLake-v1")
    limited = gymnasium.make("qgrid/Level-v0", level="frozen-lake", max_episode_steps=100)
    pairs = {"as made": (ours, theirs), "in a TimeLimit": (limited, theirs), "bare": (ours, theirs.unwrapped)}
    for name, (first, second) in pairs.items():
        report(f"a step, {name}", [(stepping(first), stepping(second)) for _ in range(TRIES)])
    for level in ["classic", "cliff", "frozen-lake-8"]:
        report(f"train {level}", [(by_function(level), by_command(level)) for _ in range(TRIES)])


if __name__ == "__main__":
    main()
