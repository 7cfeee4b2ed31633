"""A debugger for reinforcement learning: grid worlds, their exact answers, and the tabular algorithms.

Importing it registers the Gymnasium environment `qgrid/Level-v0`.
"""

from ._env import LevelEnv
from ._exact import Grade, Solution, grade, solve
from ._learning import Finding, Remedy, Result, Training, compare, train
from ._qgrid import Error, __version__, levels

__all__ = [
    "Error",
    "Finding",
    "Grade",
    "LevelEnv",
    "Remedy",
    "Result",
    "Solution",
    "Training",
    "__version__",
    "compare",
    "grade",
    "levels",
    "solve",
    "train",
]
