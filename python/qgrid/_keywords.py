"""Keyword arguments as text, which the compiled part checks just as it checks flags."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ._qgrid import Error


def text(value: Any) -> str:
    """A value as a flag would spell it. 1e5 is as good a count as 100_000."""
    is_whole = isinstance(value, float | np.floating) and float(value).is_integer() and abs(float(value)) < 2**64
    return str(int(value) if is_whole else value)


def optional_text(value: Any) -> str | None:
    return None if value is None else text(value)


def lists(settings: Mapping[str, Any]) -> list[tuple[str, list[str]]]:
    """Each setting with its values, of which it may have several. None leaves a setting as the level has it."""
    given = ((name, value) for name, value in settings.items() if value is not None)
    return [(name, [text(item) for item in (value if _is_list(value) else [value])]) for name, value in given]


def singles(settings: Mapping[str, Any]) -> list[tuple[str, list[str]]]:
    """The same, where each setting must have one value."""
    for name, value in settings.items():
        if _is_list(value):
            raise Error(f"{name} must be one value; only qgrid.compare takes a list")
    return lists(settings)


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str) and getattr(value, "ndim", 1) > 0
