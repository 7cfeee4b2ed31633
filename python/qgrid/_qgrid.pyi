from collections.abc import Sequence
from os import PathLike
from typing import final

__version__: str

class Error(ValueError):
    """A level, a table or a setting that qgrid cannot use."""

@final
class Task:
    @staticmethod
    def open(level: str | PathLike[str], actions: str | None = None) -> Task: ...
    @staticmethod
    def from_table(
        outcomes: Sequence[Sequence[Sequence[tuple[float, int, float, bool]]]], starts: Sequence[float]
    ) -> Task: ...
    def limited_to(self, steps: int) -> Task: ...
    @property
    def states(self) -> int: ...
    @property
    def actions(self) -> int: ...
    @property
    def gamma(self) -> float: ...
    @property
    def step_limit(self) -> int: ...
