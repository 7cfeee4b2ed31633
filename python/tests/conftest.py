import json
import subprocess
import sys

import pytest


@pytest.fixture
def command():
    """Runs a terminal command, and returns the JSON that it prints."""

    def run(line):
        words = [sys.executable, "-m", "qgrid", *line.split(), "--json"]
        return json.loads(subprocess.run(words, capture_output=True, check=True).stdout)

    return run


@pytest.fixture
def level_file(tmp_path):
    def write(text):
        path = tmp_path / "mine.ron"
        path.write_text(text)
        return path

    return write
