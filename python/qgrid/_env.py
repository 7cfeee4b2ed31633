"""A level as a Gymnasium environment."""

import sys
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ._keywords import text
from ._qgrid import Error, Walk
from ._task import Actions, Level, open_level

Transitions = dict[int, dict[int, list[tuple[float, int, float, bool]]]]


class LevelEnv(Walk, gymnasium.Env[int, int]):
    """A level, stepped as `qgrid train` steps it. Make one with `gymnasium.make("qgrid/Level-v0", level=...)`.

    An observation is a state's number: `row * width + col`, unless the level has items, `once` cells or a passenger.

    Args:
        level: A built-in name, or the path of a level file.
        actions: The actions and their order, in place of the level's, such as "left,down,right,up".
        max_episode_steps: The step at which an episode is truncated, in place of the level's. -1 is never.
        render_mode: "ansi" or "rgb_array", for `render` to return the map as text or as pixels.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}  # noqa: RUF012 (Gymnasium declares it so)
    observation_space: "gymnasium.spaces.Discrete[Any]"
    action_space: "gymnasium.spaces.Discrete[Any]"

    def __init__(
        self,
        level: Level = "classic",
        *,
        actions: Actions | None = None,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in [None, *self.metadata["render_modes"]]:
            raise Error(f"render_mode cannot be {render_mode!r}: it must be one of {self.metadata['render_modes']}")
        task = open_level(level, actions)
        limit = _limit_given_to_make() if max_episode_steps is None else max_episode_steps
        if limit is not None:
            if not (text(limit).isdecimal() and 0 < limit < 2**63 or limit == -1):
                raise Error(f"max_episode_steps cannot be {limit!r}: it must be a whole number from 1 up, or -1")
            task = task.limited_to(2**63 if limit == -1 else int(limit))

        self.render_mode = render_mode
        self.observation_space = gymnasium.spaces.Discrete(task.states)
        self.action_space = gymnasium.spaces.Discrete(task.actions)
        self._qgrid_task = task
        self._seeded_from: np.random.Generator | None = None
        self._tables: dict[int, Transitions] = {}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[int, dict[str, Any]]:
        """Begins an episode. A seed begins the whole run again, so a map that has changed goes back to the first."""
        if seed is not None:
            super().reset(seed=seed)
        if self.np_random is not self._seeded_from:
            self._seeded_from = self.np_random
            self._seed(self._qgrid_task, int(self.np_random.integers(2**63)))
        return self._begin_episode(), {}

    def render(self) -> Any:
        """In the mode "ansi", the map as text, with `@` for the agent. In "rgb_array", the board as pixels."""
        if self.render_mode == "rgb_array":
            height, width, rgb = self._frame().pixels()
            return np.frombuffer(bytearray(rgb), np.uint8).reshape(height, width, 3)
        return self._text() if self.render_mode == "ansi" else None

    @property
    def P(self) -> Transitions:
        """`P[state][action]` lists `(probability, next_state, reward, terminated)`, for the map now in force.

        It is built when it is first read. Changing it does not change the environment.
        """
        number = self._qgrid_task.map_at(self.steps)
        if number not in self._tables:
            self._tables[number] = self._qgrid_task.transitions(self.steps)
        return self._tables[number]

    @property
    def initial_state_distrib(self) -> NDArray[np.float64]:
        """The chance that an episode begins in each state."""
        return self._qgrid_task.starts(self.steps)

    @property
    def gamma(self) -> float:
        """The level's discount."""
        return self._qgrid_task.gamma

    @property
    def max_episode_steps(self) -> int:
        """The step at which an episode is truncated."""
        return self._qgrid_task.step_limit

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of the map."""
        return self._qgrid_task.shape

    @property
    def action_names(self) -> list[str]:
        """What each action does, by its number."""
        return self._qgrid_task.action_names

    def cell(self, state: int) -> tuple[int, int]:
        """The row and the column of a state."""
        return self._qgrid_task.cell(state)

    def state_name(self, state: int) -> str:
        """A state in words: its cell, and what the agent holds."""
        return self._qgrid_task.state_name(state)

    def __getstate__(self) -> tuple[dict[str, Any], bytes | None]:
        return {**self.__dict__, "_tables": {}}, self._position()

    def __setstate__(self, state: tuple[dict[str, Any], bytes | None]) -> None:
        attributes, position = state
        self.__dict__.update(attributes)
        if position is not None:
            self._restore(self._qgrid_task, position)


def _limit_given_to_make() -> Any:
    """The `max_episode_steps` of the call of `gymnasium.make` that is making an environment, if one is.

    `make` only wraps a `TimeLimit` around the environment, and tells it nothing. That could shorten the level's own
    limit, but never lengthen it.
    """
    caller = sys._getframe(2)
    if caller.f_code is not gymnasium.make.__code__:
        return None
    limit = caller.f_locals.get("max_episode_steps")
    return getattr(caller.f_locals.get("env_spec"), "max_episode_steps", None) if limit is None else limit


# The environment checks its actions and the order of calls itself. Wrappers for that would cost more than its step.
gymnasium.register("qgrid/Level-v0", entry_point="qgrid:LevelEnv", order_enforce=False, disable_env_checker=True)
