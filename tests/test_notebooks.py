"""The notebooks in `analysis` run from top to bottom, and are kept with their outputs, which `UPDATE=1` rewrites."""

import base64
import io
import os
import re

import nbformat
import pytest
from nbclient import NotebookClient
from PIL import Image

from tests.support.command import ROOT

NOTEBOOKS = ["1-first-tour", "2-write-a-strategy", "3-test-a-house-rule", "4-teach-a-new-game"]


def outputs_of(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def is_cleared_progress(output):
    """Only slow work shows progress, so the empty output that it leaves depends on the machine."""
    return output.output_type == "display_data" and not any(output.data.values())


def with_fewer_colours(png):
    file = io.BytesIO()
    picture = Image.open(io.BytesIO(base64.b64decode(png[0]))).convert("RGB")
    picture.quantize(64, Image.Quantize.MAXCOVERAGE).save(file, "png", optimize=True)
    return base64.b64encode(file.getvalue()).decode()


def keep(notebook, path):
    """Write it small, and with nothing of this machine."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [each for each in cell.outputs if not is_cleared_progress(each)]
    notebook.metadata.language_info = {"name": "python"}
    text = re.sub(r"iVBORw0KGgo[\w+/=]+", with_fewer_colours, nbformat.writes(notebook))
    path.write_text(f"{text}\n", "utf-8")


def assert_is_clean_and_draws(notebook):
    outputs = outputs_of(notebook)
    assert [each.text for each in outputs if each.get("name") == "stderr"] == []
    assert any("image/png" in each.get("data", {}) for each in outputs)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_runs_cleanly_and_draws(name, here, monkeypatch):
    path = ROOT / "analysis" / f"{name}.ipynb"
    notebook = nbformat.read(path, as_version=4)

    monkeypatch.setenv("IPYTHONDIR", str(here / "ipython"))  # no start-up files, and no history
    monkeypatch.delenv("MPLBACKEND", raising=False)
    (folder := here / "work").mkdir()
    NotebookClient(
        notebook, timeout=900, record_timing=False, resources={"metadata": {"path": folder}}
    ).execute()
    assert_is_clean_and_draws(notebook)
    assert list(folder.iterdir()) == []

    if os.environ.get("UPDATE"):
        keep(notebook, path)
    assert_is_clean_and_draws(nbformat.read(path, as_version=4))
