"""Pictures of the board."""

from os import PathLike

from . import _qgrid
from ._keywords import singles, text
from ._tables import Table, given
from ._task import Actions, LevelOrEnv, map_of, required_task, step_count


class Picture:
    """A board with a title, a colour key and a caption. A notebook shows it."""

    def __init__(self, drawing: _qgrid.Drawing) -> None:
        self._drawing = drawing

    def svg(self) -> str:
        """The text of an SVG file."""
        return self._drawing.svg()

    def png(self) -> bytes:
        """The contents of a PNG file."""
        return self._drawing.png()

    def save(self, path: str | PathLike[str]) -> None:
        """Writes it to a file whose name ends in .svg or .png."""
        self._drawing.save(path)

    def _repr_svg_(self) -> str:
        return self.svg()


def picture(
    level_or_env: LevelOrEnv,
    q_or_policy: Table | None = None,
    gamma: float | None = None,
    *,
    title: str | None = None,
    width: int = 900,
    actions: Actions | None = None,
    at_step: int | None = None,
) -> Picture:
    """Draws the exact values and the best policy, or else a table or a policy with its wrong actions marked.

    It draws any level, and Gymnasium's lakes, cliff and Taxi. `width` is in pixels. The other arguments are `grade`'s.
    """
    task = required_task(level_or_env, actions)
    table = None if q_or_policy is None else given(q_or_policy, task)
    steps = step_count(level_or_env, at_step)
    options = {"map": map_of(level_or_env), "title": title, "width": text(width), "at_step": steps}
    return Picture(_qgrid.picture(task, table, singles({"gamma": gamma}), options))
