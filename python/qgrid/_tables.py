"""A Q-table or a policy, in the forms that people keep it in, as what the compiled part reads."""

import io
import operator
from collections.abc import Mapping
from os import PathLike, fspath
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._qgrid import Error, Task

Table: TypeAlias = ArrayLike | Mapping[Any, Any] | str | PathLike[str]


def given(table: Table, task: Task) -> str | bytes:
    """A file's path, or else the array as `np.save` writes it."""
    if isinstance(table, str | PathLike):
        return fspath(table)
    wanted = "it must be an array of states × actions, an action for each state, a dict of either, or a file's path"
    if table is None or callable(table):
        raise Error(f"the table is {table!r}, but {wanted}")
    try:
        array = _of_dict(table, task) if isinstance(table, Mapping) else np.asarray(table)
        array = array if array.dtype.kind == "U" else array.astype(np.float64, casting="unsafe")
    except Error:
        raise
    except (TypeError, ValueError) as cause:
        raise Error(f"cannot read the table ({cause}); {wanted}") from cause
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def _of_dict(table: Mapping[Any, Any], task: Task) -> NDArray[np.float64]:
    """What is missing from a Q-table is 0, or a `defaultdict`'s default. What is missing from a policy is NaN."""
    is_by_pair = any(isinstance(key, tuple) for key in table)
    if table and not is_by_pair and all(_is_number(entry) for entry in table.values()):
        actions = np.full(task.states, np.nan)
        for state, action in table.items():
            actions[_index(state, "state", task.states)] = action
        return actions

    q = np.tile(_row(_default(table), task), (task.states, 1))
    for key, entry in table.items():
        if is_by_pair:
            state, action = key
            q[_index(state, "state", task.states), _index(action, "action", task.actions)] = entry
        else:
            q[_index(key, "state", task.states)] = _row(entry, task)
    return q


def _row(entry: Any, task: Task) -> NDArray[np.float64]:
    if isinstance(entry, Mapping):
        row = np.full(task.actions, _default(entry), dtype=np.float64)
        for action, value in entry.items():
            row[_index(action, "action", task.actions)] = value
        return row
    if not _is_number(entry) and len(entry) != task.actions:
        raise Error(f"a row of the table has {len(entry)} values, but there are {task.actions} actions")
    return np.full(task.actions, entry, dtype=np.float64)


def _default(table: Mapping[Any, Any]) -> Any:
    factory = getattr(table, "default_factory", None)
    return 0.0 if factory is None else factory()


def _is_number(entry: Any) -> bool:
    return not isinstance(entry, Mapping) and np.ndim(entry) == 0


def _index(key: Any, what: str, count: int) -> int:
    if not (hasattr(key, "__index__") and 0 <= key < count):
        raise Error(f"the table has the {what} {key!r}, but the {what}s are the whole numbers from 0 to {count - 1}")
    return operator.index(key)
