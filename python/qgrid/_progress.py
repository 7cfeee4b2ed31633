"""A line of progress that appears only when the work turns out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

Tell: TypeAlias = Callable[[int, int], object]
Progress: TypeAlias = bool | Tell | None

QUIET_SECONDS = 0.4
BAR_WIDTH = 24


@contextmanager
def shown(progress: Progress, unit: str) -> Iterator[Tell | None]:
    """The function to tell of progress. By default there is one only in a terminal or a notebook."""
    if callable(progress):
        yield progress
    elif _has_audience() if progress is None else progress:
        line = _Line(unit)
        try:
            yield line.tell
        finally:
            line.clear()
    else:
        yield None


def _has_audience() -> bool:
    return sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)


class _Line:
    def __init__(self, unit: str) -> None:
        self.unit, self.began, self.width = unit, time.monotonic(), 0

    def tell(self, done: int, total: int) -> None:
        seconds = time.monotonic() - self.began
        if seconds >= QUIET_SECONDS:
            bar = "#" * (BAR_WIDTH * done // max(total, 1))
            left = f", {seconds * (total - done) / done:,.0f} s left" if 0 < done < total else ""
            line = f"[{bar:{BAR_WIDTH}}] {done:,} of {total:,} {self.unit}{left}"
            self.width = max(self.width, len(line))
            print(f"\r{line:{self.width}}", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self.width:
            print("\r" + " " * self.width, end="\r", file=sys.stderr, flush=True)
