"""The programs in students/, each against its own label."""

import runpy
from pathlib import Path

import numpy as np
import pytest

import qgrid

PROGRAMS = sorted((Path(__file__).parent / "students").glob("*.py"))


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_a_student_is_told_the_truth(path):
    program = runpy.run_path(str(path))
    with np.errstate(all="ignore"):
        report = program["run"](qgrid.watch).report()
    expected = program["EXPECT"]
    assert (report.mistakes[0].code if report.mistakes else None) == expected["mistake"]
    if expected["mistake"] is None:
        assert report.rule == expected["rule"]
        if report.rule:
            assert (report.alpha, report.gamma) == pytest.approx((expected["alpha"], expected["gamma"]))
