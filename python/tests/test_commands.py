import os
import signal
import subprocess
import sys
from subprocess import PIPE

import pytest

QGRID = [sys.executable, "-m", "qgrid"]


def test_a_command_prints_its_answer(command):
    assert command("solve cliff")["start_value"] == -13


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("solve clif", 1, "did you mean `cliff`"),
        ("trian cliff", 2, "did you mean `train`"),
        ("classic --episodes 1 --no-such-flag", 2, "Usage: qgrid"),
        ("classic --episodes 1", 0, "cargo install"),
    ],
)
def test_a_command_ends_with_its_status(line, status, message):
    done = subprocess.run([*QGRID, *line.split()], capture_output=True, text=True, check=False)
    assert (done.returncode, message in done.stderr) == (status, True)


@pytest.mark.skipif(os.name == "nt", reason="it sends a Unix signal")
def test_ctrl_c_stops_training_and_saves_the_run(tmp_path):
    line = "train cliff --steps 10000000 --no-exact --trace /dev/stdout --save cliff.qrun"
    with subprocess.Popen([*QGRID, *line.split()], stdout=PIPE, stderr=PIPE, cwd=tmp_path) as process:
        process.stdout.read(10_000)
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate()[1]
    assert (process.returncode, (tmp_path / "cliff.qrun").exists()) == (130, True)
