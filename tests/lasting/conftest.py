from types import SimpleNamespace

import pytest

from citadels_sim.experiments import result


@pytest.fixture(autouse=True)
def _blank_plots_in_an_empty_folder(here, monkeypatch):
    """Drawing would take longer than all the games."""
    monkeypatch.setattr(result, "plot_of", lambda run, tables: SimpleNamespace(png=lambda: b""))
