"""Exact answers: the best policy, and how good another is."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from . import _qgrid
from ._keywords import singles
from ._tables import Table, given
from ._task import Actions, LevelOrEnv, required_task, step_count


@dataclass(frozen=True, eq=False)
class Solution:
    """The best policy and its values, by the environment's numbers of states and actions."""

    v: NDArray[np.float64] = field(repr=False)
    """V*, by state. At γ 1 a value may be infinite."""
    q: NDArray[np.float64] = field(repr=False)
    """Q*, by state and action."""
    policy: NDArray[np.int64] = field(repr=False)
    """One best action in each state. Unlike `q.argmax(1)`, it never circles for ever among ties."""
    best: NDArray[np.bool_] = field(repr=False)
    """By state and action, whether the action is a best one."""
    reachable: NDArray[np.bool_] = field(repr=False)
    """By state, whether an agent can ever take a step from it."""
    start_value: float
    """The mean of V* over the starts."""
    success: float | None
    """The chance that `policy` succeeds within `max_steps`, unless that is too much work."""
    gamma: float
    max_steps: int


@dataclass(frozen=True)
class Grade:
    """How good a policy is, beside the best one."""

    value: float
    """Its exact expected discounted return from the start."""
    optimal_value: float
    success: float | None
    """Its exact chance of success within `max_steps`, unless that is too much work."""
    optimal_success: float | None
    optimal: bool
    """Whether it takes only best actions wherever it goes."""
    may_never_end: bool
    wrong_states: list[int] = field(repr=False)
    """The states in which it may take an action that is not a best one."""
    largest_error: float | None
    """For a Q-table, the largest |Q − Q*| in a state that a step can be taken from."""
    other_order: str | None
    """An order of the actions in which it does far better, as `actions=` takes it."""
    gamma: float
    max_steps: int


def solve(
    level_or_env: LevelOrEnv,
    gamma: float | None = None,
    *,
    actions: Actions | None = None,
    max_steps: int | None = None,
    at_step: int | None = None,
) -> Solution:
    """Finds the best policy and its exact values.

    Args:
        level_or_env: A built-in name, a path, or any environment that has `P`.
        gamma: The discount. By default the level's, or 0.9 for another environment.
        actions: A level's actions and their order, in place of its own.
        max_steps: The steps that an episode has to succeed in. By default the level's or the environment's limit.
        at_step: Where the map changes, take the one in force after so many steps. By default the first, or an
            environment's present one.
    """
    task, settings = required_task(level_or_env, actions), singles({"gamma": gamma, "max_steps": max_steps})
    return Solution(**_qgrid.solve(task, settings, step_count(level_or_env, at_step)))


def grade(
    level_or_env: LevelOrEnv,
    q_or_policy: Table,
    gamma: float | None = None,
    *,
    actions: Actions | None = None,
    max_steps: int | None = None,
    at_step: int | None = None,
) -> Grade:
    """Scores a Q-table's greedy policy, or a policy, exactly. Tied actions share their state evenly.

    `q_or_policy` is an array of states × actions (of values, or of chances), an action for each state, a dict by
    state or by `(state, action)`, or the path of a file that `qgrid grade` reads. The other arguments are `solve`'s.
    """
    task, settings = required_task(level_or_env, actions), singles({"gamma": gamma, "max_steps": max_steps})
    return Grade(**_qgrid.grade(task, given(q_or_policy, task), settings, step_count(level_or_env, at_step)))
