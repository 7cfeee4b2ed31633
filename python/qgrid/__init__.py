"""A debugger for reinforcement learning: grid worlds, their exact answers, and the tabular algorithms.

Importing it registers the Gymnasium environment `qgrid/Level-v0`.
"""

from ._env import LevelEnv
from ._exact import Grade, Solution, grade, solve
from ._learning import Finding, Remedy, Result, Training, compare, train
from ._picture import Picture, picture
from ._qgrid import Error, __version__, levels
from ._report import Mistake, Report
from ._watch import Watched, watch

__all__ = [
    "Error",
    "Finding",
    "Grade",
    "LevelEnv",
    "Mistake",
    "Picture",
    "Remedy",
    "Report",
    "Result",
    "Solution",
    "Training",
    "Watched",
    "__version__",
    "compare",
    "grade",
    "levels",
    "picture",
    "solve",
    "train",
    "watch",
]
