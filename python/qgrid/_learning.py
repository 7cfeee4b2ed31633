"""Training the built-in algorithms: one run, or many of each combination of settings."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _qgrid
from ._keywords import lists, optional_text, singles, text
from ._progress import Progress, shown
from ._qgrid import Error
from ._tables import Table, given
from ._task import Actions, LevelOrEnv, required_task


@dataclass(frozen=True)
class Remedy:
    """A change that was tried, and helped."""

    label: str
    result: str
    """What came of trying it."""
    settings: dict[str, Any]
    """The settings to change, as keywords of `train`."""
    rewards: dict[str, float]
    """The rewards to change in the level file: `step_reward`, `bump_reward`, or a tile's character."""


@dataclass(frozen=True)
class Finding:
    """Why a level surprises, or a run has learned what it has."""

    code: str
    message: str
    remedies: list[Remedy]

    def __str__(self) -> str:
        return f"{self.message} [{self.code}]"


@dataclass(frozen=True, eq=False)
class Training:
    """What one run learned. An exact figure is None if it was left out."""

    q: NDArray[np.float64] | None = field(repr=False)
    """By state and action. A policy gradient has its preferences here, and a prediction algorithm has None."""
    v: NDArray[np.float64] = field(repr=False)
    """The learned value of each state."""
    policy: NDArray[np.float64] = field(repr=False)
    """By state and action, the chances of the policy that is graded."""
    returns: NDArray[np.float64] = field(repr=False)
    """The plain sum of each episode's rewards."""
    lengths: NDArray[np.int64] = field(repr=False)
    """The steps of each episode."""
    episodes: int
    steps: int
    seconds: float = field(repr=False)
    """The time of the training alone."""
    greedy_value: float | None
    """The exact value of `policy` from the start."""
    optimal_value: float | None
    success: float | None
    """The exact chance that `policy` succeeds within the step limit."""
    optimal_success: float | None
    error: float | None
    """Where the algorithm estimates V, its root mean square error."""
    findings: list[Finding] | None
    settings: dict[str, Any] = field(repr=False)
    """Every setting of the run."""


class Result(dict[str, Any]):
    """One combination of a comparison: the fields of `qgrid compare --json`, as items and as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self["lambda" if name == "lambda_" else name]
        except KeyError:
            raise AttributeError(f"a result has no field {name!r}; it has {', '.join(self)}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


def train(
    level: LevelOrEnv,
    *,
    steps: int | None = None,
    policy: Table | None = None,
    actions: Actions | None = None,
    exact: bool | None = None,
    progress: Progress = None,
    **settings: Any,
) -> Training:
    """Trains one agent, just as `qgrid train` does, and holds it against the exact answer.

    Args:
        level: A built-in name, a path, or any environment that has `P`.
        steps: Train for exactly so many steps, in place of a number of episodes.
        policy: For a prediction algorithm, the policy to follow, in a form that `grade` takes. By default "uniform".
        actions: A level's actions and their order, in place of its own.
        exact: Whether to work out the exact figures. By default they are left out if they would take long.
        progress: Whether to show progress, or a function of `(done, total)`. By default, in a terminal or a notebook.
        **settings: In place of the level's: `algorithm`, `alpha`, `gamma`, `epsilon`, `lambda_`, `episodes`, `seed`,
            and the rest of its `learning` block.
    """
    if steps is not None and settings.get("episodes") is not None:
        raise Error("give `steps` or `episodes`, not both")
    task = required_task(level, actions)
    with shown(progress, "episodes" if steps is None else "steps") as tell:
        fields = _qgrid.train(task, singles(settings), optional_text(steps), _followed(policy, task), exact, tell)
    if fields["findings"] is not None:
        fields["findings"] = [_finding(entry) for entry in fields["findings"]]
    return Training(**fields)


def compare(
    level: LevelOrEnv,
    runs: int = 100,
    *,
    measure: str = "return",
    steps: int | None = None,
    policy: Table | None = None,
    actions: Actions | None = None,
    threads: int | None = None,
    exact: bool | None = None,
    progress: Progress = None,
    **settings: Any,
) -> list[Result]:
    """Trains every combination of some settings many times, on all cores, just as `qgrid compare` does.

    Args:
        runs: Runs of each combination. Run i uses the seed plus i.
        measure: "return", "length", "error", "greedy-value" or "total-reward".
        threads: How many to use. The results do not depend on it.
        **settings: Each a value or a list of values. The first list varies slowest.

    The other arguments are `train`'s.
    """
    task = required_task(level, actions)
    options = {
        "runs": text(runs),
        "steps": optional_text(steps),
        "threads": optional_text(threads),
        "measure": text(measure),
        "policy": _followed(policy, task),
        "exact": exact,
    }
    with shown(progress, "episodes" if steps is None else "steps") as tell:
        return [Result(fields) for fields in _qgrid.compare(task, lists(settings), options, tell)["results"]]


def _followed(policy: Table | None, task: _qgrid.Task) -> str | bytes | None:
    return None if policy is None or (isinstance(policy, str) and policy == "uniform") else given(policy, task)


def _finding(entry: dict[str, Any]) -> Finding:
    remedies = [Remedy(it["label"], it["result"], it["settings"], it["rewards"]) for it in entry["remedies"]]
    return Finding(entry["code"], entry["message"], remedies)
