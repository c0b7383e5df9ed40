from types import SimpleNamespace

import pytest

from citadels_sim.runs import result


@pytest.fixture(autouse=True)
def _blank_plots_in_an_empty_folder(here, monkeypatch):
    """Drawing would take longer than all the games."""
    monkeypatch.setattr(result, "plot_of", lambda *_: SimpleNamespace(png=lambda: b""))
