from types import SimpleNamespace

import pytest

from citadels_sim.experiments import result


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(autouse=True)
def _blank_plots(monkeypatch):
    """Drawing would take longer than all the games."""
    monkeypatch.setattr(result, "plot_of", lambda run, tables: SimpleNamespace(png=lambda: b""))
