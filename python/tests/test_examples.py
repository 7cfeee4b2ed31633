import re
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat

import qgrid

ROOT = Path(__file__).parents[2]


def test_the_examples_of_the_manual_run(tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)
    assert blocks
    subprocess.run([sys.executable, "-c", "\n".join(blocks)], cwd=tmp_path, check=True)


def test_the_notebook_runs(tmp_path):
    notebook = nbformat.read(ROOT / "python/examples/cliff.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path)
    assert "value=-13.0" in str([cell.get("outputs") for cell in notebook.cells])


def test_the_package_has_the_crates_version():
    assert f'\nversion = "{qgrid.__version__}"\n' in (ROOT / "Cargo.toml").read_text("utf-8")
