"""A debugger for reinforcement learning: grid worlds, their exact answers, and the tabular algorithms."""

from ._qgrid import Error, __version__

__all__ = [
    "Error",
    "__version__",
]
