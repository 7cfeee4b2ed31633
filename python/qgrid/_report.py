"""The report on a watched loop, in a terminal and in a notebook."""

import base64
import html
import sys
from dataclasses import dataclass
from typing import Any

from ._learning import Finding
from ._qgrid import Diagnosis


@dataclass(frozen=True)
class Mistake:
    """Something that a loop does wrong, at the step where it first shows. Episodes and steps count from 1."""

    code: str
    message: str
    episode: int
    step: int


class Report:
    """What `watch` found out about a loop. `str(report)` is all of it as text."""

    rule: str | None
    """The algorithm that the loop follows or means to, such as "q-learning", if it is a known one."""
    alpha: float | None
    """Its step size, if that is known and constant."""
    gamma: float | None
    epsilon: float | None
    """About how often it acts at random at the end, if that shows."""
    mistakes: list[Mistake]
    """The root cause first."""
    findings: list[Finding]
    """Why a loop with no mistake has not found the best policy."""
    value: float | None
    """The exact value of the table's greedy policy. This and the next two need `unwrapped.P`."""
    optimal_value: float | None
    success: float | None
    """The greedy policy's chance of success within the time limit."""

    def __init__(self, diagnosis: Diagnosis) -> None:
        self.rule, self.alpha, self.gamma, self.epsilon = diagnosis.rule()
        self.mistakes = [Mistake(*fields) for fields in diagnosis.mistakes()]
        self.findings = [Finding(code, message, remedies=[]) for code, message in diagnosis.findings()]
        self.value, self.optimal_value, self.success = diagnosis.grade()
        self._diagnosis = diagnosis
        self._text = diagnosis.text()
        self._shown_in_cell: int | None = None

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        codes = [mistake.code for mistake in self.mistakes]
        return f"<Report rule={self.rule!r} alpha={self.alpha} gamma={self.gamma} mistakes={codes}>"

    def _repr_html_(self) -> str:
        encoded = (base64.b64encode(svg.encode()).decode() for svg in self._diagnosis.figures())
        style = "width: 480px; max-width: 100%; vertical-align: top"
        images = "".join(f'<img src="data:image/svg+xml;base64,{svg}" style="{style}">' for svg in encoded)
        return f'<pre style="white-space: pre-wrap">{html.escape(self._text)}</pre><div>{images}</div>'

    def _ipython_display_(self) -> None:
        # As the last line of a cell, `env.report()` shows the report and then hands it to the notebook to show again.
        if self._shown_in_cell != _shell().execution_count:
            self._display()

    def _display(self) -> None:
        sys.modules["IPython"].display.display({"text/plain": self._text, "text/html": self._repr_html_()}, raw=True)

    def _show(self) -> None:
        if shell := _shell():
            self._display()
            self._shown_in_cell = shell.execution_count
        else:
            # A pipe on Windows may have no α, and that must not lose the report.
            encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
            print(self._text.encode(encoding, "backslashreplace").decode(encoding))


def _shell() -> Any:
    """The IPython that is running this, if one is."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
