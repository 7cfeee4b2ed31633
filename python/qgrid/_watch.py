"""Watching a loop of the user's own, through its environment."""

import operator
from os import PathLike
from typing import Any

import gymnasium
import numpy as np

from ._qgrid import Error, Watcher
from ._report import Report
from ._task import map_of, task_of


class Watched:
    """An environment that shows each step, and what became of the table, to the diagnosis. All else is passed on."""

    env: Any

    def __init__(self, env: Any, q: object) -> None:
        vars(self).update(env=env, _table=q, _watcher=_watcher(env, q))

    def reset(self, *args: Any, **kwargs: Any) -> Any:
        self._watcher.look(self._table)
        result = self.env.reset(*args, **kwargs)
        self._watcher.reset(result)
        return result

    def step(self, action: Any) -> Any:
        watcher = self._watcher
        watcher.look(self._table)
        result = self.env.step(action)
        watcher.step(action, result)
        return result

    def report(self, gamma: float | None = None, *, show: bool = True) -> Report:
        """Examines the loop so far, shows the report unless `show` is false, and returns it.

        `gamma` is the discount to grade the policy under where the loop's own does not show.
        """
        self._watcher.look(self._table, everywhere=True)
        report = Report(self._watcher.report(gamma, map_of(self.env)))
        if show:
            report._show()
        return report

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the loop so far as a run that the window plays, with its mistakes on the timeline."""
        self._watcher.look(self._table, everywhere=True)
        self._watcher.save(path, map_of(self.env))

    def __getattr__(self, name: str) -> Any:
        if name == "env":
            raise AttributeError(name)
        return getattr(self.env, name)

    def __setattr__(self, name: str, value: object) -> None:
        if name in vars(self):
            super().__setattr__(name, value)
        else:
            setattr(self.env, name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy's steps are none of this loop's, so a copy is of the environment alone.
        return operator.getitem, ((self.env,), 0)


class _WatchedWrapper(Watched, gymnasium.Wrapper[Any, Any, Any, Any]):
    def __init__(self, env: gymnasium.Env[Any, Any], q: object) -> None:
        vars(self).update(vars(gymnasium.Wrapper(env)))
        Watched.__init__(self, env, q)


def watch(env: Any, q: object) -> Watched:
    """Wraps an environment, so that `env.report()` can say what the loop that uses it does to `q`.

    `q` is an array, a list of rows, a dict by state or by (state, action), or a function that returns one of those.
    Use the environment that is returned in place of `env`.
    """
    if isinstance(env, gymnasium.vector.VectorEnv):
        raise Error("watch follows one environment, and this is a vector of them")
    if not (hasattr(env, "step") and hasattr(env, "reset")):
        raise TypeError(f"watch takes an environment and then a table, and {type(env).__name__} has no step and reset")
    return _WatchedWrapper(env, q) if isinstance(env, gymnasium.Env) else Watched(env, q)


def _watcher(env: Any, q: object) -> Watcher:
    observations, actions = _spaces(env, q)
    try:
        task = task_of(env)
    except Error:
        # The updates can be examined without the world, and the report says that exact figures are missing.
        task = None
    inner = getattr(env, "unwrapped", env)
    knows_starts = any(getattr(inner, name, None) is not None for name in ("initial_state_distrib", "isd"))
    watcher = Watcher(observations, actions, task, knows_starts)
    # A function may name a table that is made only later.
    if not callable(q):
        watcher.look(q)
    return watcher


def _spaces(env: Any, q: object) -> tuple[list[tuple[int, int]], tuple[int, int]]:
    observations, actions = getattr(env, "observation_space", None), getattr(env, "action_space", None)
    if observations is None or actions is None:
        table = q() if callable(q) else q
        shape = np.shape(table) if isinstance(table, np.ndarray | list) else ()
        if len(shape) < 2:
            raise Error(
                "the environment has no observation_space and action_space, and the table is no array to tell them "
                "from; give it both, such as gymnasium.spaces.Discrete(16)"
            )
        return [(0, length) for length in shape[:-1]], (0, shape[-1])
    if not hasattr(actions, "n") or isinstance(actions, gymnasium.spaces.MultiBinary):
        raise Error(f"watch needs actions that are Discrete, and these are {actions}")
    return _parts(observations), _parts(actions)[0]


def _parts(space: Any) -> list[tuple[int, int]]:
    """The first number of each part of a space, and how many it has. Gym's spaces and home-made ones pass too."""
    if isinstance(getattr(space, "spaces", None), tuple | list):
        return [part for inner in space.spaces for part in _parts(inner)]
    starts: Any
    counts: Any
    if isinstance(space, gymnasium.spaces.MultiBinary):
        starts, counts = 0, np.full(space.shape, 2)
    elif isinstance(space, gymnasium.spaces.Box) and np.issubdtype(space.dtype, np.integer):
        starts, counts = space.low, space.high.astype(float) - space.low + 1
    else:
        starts, counts = getattr(space, "start", 0), getattr(space, "nvec", getattr(space, "n", None))
    if counts is None or np.ndim(counts) > 1 or np.max(counts) >= 2**32:
        raise Error(
            f"watch needs discrete states, and these are {space}; "
            "if the loop puts them in bins, do that in a gymnasium.ObservationWrapper, and watch that"
        )
    return [(int(start), int(count)) for start, count in np.broadcast(starts, counts)]
