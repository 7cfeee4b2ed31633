"""Times `qgrid train` and `qgrid compare` beside the same Q-learning loop in numba.

    python benches/training.py PATH_TO_QGRID [LEVEL...]

Both sides time the training alone, and take the best of three tries. A level must have one start and no teleports.
"""

import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

ALPHA, GAMMA, EPSILON = 0.1, 0.99, 0.1
RUNS, THREADS = 64, 2
STEPS_ALONE, STEPS_IN_EACH_RUN = 30_000_000, 3_000_000

Reals = NDArray[np.float64]
Counts = NDArray[np.int32]


@numba.njit(fastmath=True)
def learn(chance: Reals, after: Counts, reward: Reals, start: int, steps: int, seed: int) -> float:
    """The tables are indexed by state, action and outcome. An ending leads to the state -1."""
    np.random.seed(seed)
    q = np.zeros((len(chance), 4))
    tied = np.zeros(4, np.int64)
    state = start
    for _ in range(steps):
        explores = np.random.random() < EPSILON
        best, ties = max(q[state, 0], q[state, 1], q[state, 2], q[state, 3]), 0
        for candidate in range(4):
            if explores or q[state, candidate] == best:
                tied[ties] = candidate
                ties += 1
        action = tied[0] if ties == 1 else tied[int(np.random.random() * ties)]
        outcome = 0
        if chance[state, action, 0] < 1:
            luck = np.random.random()
            while luck > chance[state, action, outcome]:
                outcome += 1
        following, target = after[state, action, outcome], reward[state, action, outcome]
        if following >= 0:
            target += GAMMA * max(q[following, 0], q[following, 1], q[following, 2], q[following, 3])
        q[state, action] += ALPHA * (target - q[state, action])
        state = following if following >= 0 else start
    return float(q[start].max())


@numba.njit(parallel=True)
def learn_many(chance: Reals, after: Counts, reward: Reals, start: int, steps: int, runs: int) -> Reals:
    values = np.zeros(runs)
    for run in numba.prange(runs):
        values[run] = learn(chance, after, reward, start, steps, run)
    return values


def qgrid(*arguments: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.argv[1], *map(str, arguments)], capture_output=True, text=True, check=True)


def model_of(level: str, folder: Path) -> tuple[Reals, Counts, Reals, int]:
    """The level's tables, with the chances of an action's outcomes added up, and its start."""
    width = len(json.loads(qgrid("solve", level, "--gamma", 0, "--json", "--transitions", folder / "p").stdout)["v"][0])
    table: dict[str, Any] = json.loads((folder / "p").read_text())
    shape = (len(table), 4, max(len(actions["0"]) for actions in table.values()))
    chance, after, reward = np.zeros(shape), np.zeros(shape, np.int32), np.zeros(shape)
    for state, actions in table.items():
        for action, outcomes in actions.items():
            for outcome, (probability, following, paid, ends) in enumerate(outcomes):
                place = (int(state), int(action), outcome)
                chance[place], after[place], reward[place] = probability, -1 if ends else following, paid
    qgrid("train", level, "--steps", 1, "--no-exact", "--trace", folder / "trace")
    row, col = (folder / "trace").read_text().splitlines()[1].split(",")[2:4]
    return chance.cumsum(axis=2).round(12), after, reward, int(row) * width + int(col)


def numba_speed(model: tuple[Reals, Counts, Reals, int], runs: int, steps: int) -> float:
    began = time.perf_counter()
    learn_many(*model, steps, runs)
    return runs * steps / (time.perf_counter() - began)


def qgrid_speed(*arguments: object) -> float:
    report = re.search(r"([\d,]+) steps in ([\d.]+) s", qgrid(*arguments).stderr)
    assert report
    return int(report[1].replace(",", "")) / float(report[2])


def scattered(side: int, slip: float) -> str:
    dice = random.Random(side)
    rows = ["".join(dice.choices(".#X", weights=(180, 19, 1), k=side)) for _ in range(side)]
    rows[0], rows[-1] = "S" + "." * (side - 1), "." * (side - 1) + "G"
    return f"(map: {json.dumps(rows)}, step_reward: -1, slip: Sideways({slip}), tiles: {{'X': (reward: -500)}})"


def measure(level: str, folder: Path) -> tuple[float, float]:
    """Prints a level's row, and returns qgrid's lead for one run and for many."""
    model = model_of(level, folder)
    numba_speed(model, RUNS, 1)  # Compiles.
    flags = f"--algorithm q-learning --alpha {ALPHA} --gamma {GAMMA} --epsilon {EPSILON} --alpha-decay 1 --initial-q 0"
    task = [level, "--no-exact", *flags.split()]
    # `compare` counts in episodes, so it gets as many as one run makes in numba's steps.
    episodes = json.loads(qgrid("train", *task, "--steps", STEPS_IN_EACH_RUN, "--json").stdout)["episodes"]
    tries = [
        (
            qgrid_speed("train", *task, "--steps", STEPS_ALONE),
            numba_speed(model, 1, STEPS_ALONE),
            qgrid_speed("compare", *task, "--runs", RUNS, "--threads", THREADS, "--episodes", max(episodes, 1)),
            numba_speed(model, RUNS, STEPS_IN_EACH_RUN),
        )
        for _ in range(3)
    ]
    one, rival_one, many, rival_many = np.max(tries, axis=0) / 1e6
    print(f"| {Path(level).stem} | {one:.0f} | {rival_one:.0f} | {many:.0f} | {rival_many:.0f} |", flush=True)
    return one / rival_one, many / rival_many


def main() -> None:
    numba.set_num_threads(THREADS)
    with tempfile.TemporaryDirectory() as name:
        folder, levels = Path(name), sys.argv[2:]
        if not levels:
            levels = ["classic", "cliff", "frozen-lake-8"]
            for side, slip in [(50, 0.2), (300, 0.0)]:
                levels.append(str(folder / f"{side}x{side}-slip-{slip}.ron"))
                Path(levels[-1]).write_text(scattered(side, slip))
        print("| Million steps a second | train | numba | compare | numba prange |")
        one, many = (statistics.geometric_mean(leads) for leads in zip(*(measure(level, folder) for level in levels)))
    print(f"Geometric mean of the leads: {one:.2f}x for one run, {many:.2f}x for {RUNS} runs on {THREADS} threads")


if __name__ == "__main__":
    main()
