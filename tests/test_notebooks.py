"""The notebooks in `analysis` run from top to bottom, and are kept without outputs."""

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support.command import ROOT

NOTEBOOKS = ["1-first-tour", "2-write-a-strategy", "3-test-a-house-rule", "4-teach-a-new-game"]


def outputs_of(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_runs_cleanly_and_draws(name, here, monkeypatch):
    notebook = nbformat.read(ROOT / "analysis" / f"{name}.ipynb", as_version=4)
    assert not outputs_of(notebook), "clear the outputs before committing"

    monkeypatch.setenv("IPYTHONDIR", str(here / "ipython"))  # no start-up files, and no history
    monkeypatch.delenv("MPLBACKEND", raising=False)
    (folder := here / "work").mkdir()
    NotebookClient(notebook, timeout=900, resources={"metadata": {"path": folder}}).execute()

    outputs = outputs_of(notebook)
    assert [each.text for each in outputs if each.get("name") == "stderr"] == []
    assert any("image/png" in each.get("data", {}) for each in outputs)
    assert list(folder.iterdir()) == []
