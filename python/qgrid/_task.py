"""Finding the world behind a level's name or an environment."""

import operator
from collections.abc import Iterator, Sequence
from os import PathLike
from typing import Any, TypeAlias

import gymnasium
import numpy as np

from ._keywords import optional_text
from ._qgrid import Error, Task, Walk

Level: TypeAlias = str | PathLike[str]
LevelOrEnv: TypeAlias = Level | gymnasium.Env[Any, Any]
Actions: TypeAlias = str | Sequence[str]


def task_of(source: LevelOrEnv, actions: Actions | None = None) -> Task | None:
    """The world of a level or an environment, with its step limit. None if the environment has no `P`."""
    if isinstance(source, str | PathLike):
        return open_level(source, actions)
    if actions is not None:
        raise Error("an environment keeps its actions; give `actions` to gymnasium.make")
    env = getattr(source, "unwrapped", source)
    task = getattr(env, "_qgrid_task", None)
    limits = list(_time_limits(source))
    if isinstance(task, Task):
        limits.append(task.step_limit)
    elif hasattr(env, "P"):
        task = _from_table(env)
    else:
        return None
    return task.limited_to(min(limits)) if limits else task


def required_task(source: LevelOrEnv, actions: Actions | None = None) -> Task:
    """As `task_of`, for work that cannot do without the world."""
    task = task_of(source, actions)
    if task is None:
        name = type(getattr(source, "unwrapped", source)).__name__
        raise Error(f"this needs a level's name, a path, or an environment with a table `P`, and {name} has none")
    return task


def open_level(level: Level, actions: Actions | None) -> Task:
    return Task.open(level, actions if actions is None or isinstance(actions, str) else ",".join(actions))


def map_of(source: LevelOrEnv) -> list[str] | None:
    """The rows of an environment's `desc`, as a lake has one."""
    desc = getattr(getattr(source, "unwrapped", source), "desc", None)
    return ["".join(row) for row in desc.astype(str)] if isinstance(desc, np.ndarray) and desc.ndim == 2 else None


def step_count(source: LevelOrEnv, at_step: int | None) -> str | None:
    """The steps that decide which map is in force: those given, or else a level's environment's own."""
    env = getattr(source, "unwrapped", None)
    return optional_text(env.steps if at_step is None and isinstance(env, Walk) else at_step)


def _time_limits(env: Any) -> Iterator[int]:
    while isinstance(env, gymnasium.Wrapper):
        if isinstance(env, gymnasium.wrappers.TimeLimit):
            yield env._max_episode_steps
        env = env.env
    if limit := getattr(getattr(env, "spec", None), "max_episode_steps", None):
        yield limit


def _from_table(env: Any) -> Task:
    table, place = env.P, "P"
    try:
        outcomes: list[list[list[tuple[float, int, float, bool]]]] = []
        for state in range(len(table)):
            place = f"P[{state}]"
            outcomes.append([])
            for action in range(len(table[state])):
                place = f"P[{state}][{action}]"
                outcomes[state].append([_outcome(*entry) for entry in table[state][action]])
    except (LookupError, TypeError, ValueError) as cause:
        raise Error(
            f"cannot read {place}: P[state][action] must list (probability, next_state, reward, terminated), "
            "with states and actions numbered from 0"
        ) from cause
    return Task.from_table(outcomes, _starts(env, outcomes))


def _outcome(chance: Any, next_state: Any, reward: Any, terminated: Any) -> tuple[float, int, float, bool]:
    if not 0 <= next_state < 2**32:
        raise ValueError(f"there is no state {next_state}")
    return float(chance), operator.index(next_state), float(reward), bool(terminated)


def _starts(env: Any, outcomes: list[list[list[tuple[float, int, float, bool]]]]) -> list[float]:
    """The chance of beginning in each state. If none is given, any state that no episode ends in is as likely."""
    for name in ("initial_state_distrib", "isd"):
        if (chances := getattr(env, name, None)) is not None:
            return [float(chance) for chance in chances]
    ends = {entry[1] for row in outcomes for entries in row for entry in entries if entry[3]}
    starts = set(range(len(outcomes))) - ends or ends
    return [(state in starts) / len(starts) for state in range(len(outcomes))]
