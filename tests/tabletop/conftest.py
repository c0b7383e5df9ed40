import pytest

from citadels_sim import catalogue


@pytest.fixture(autouse=True)
def nothing_registered(here, monkeypatch):
    """Each test has an empty folder, and leaves no game behind."""
    monkeypatch.setattr(catalogue, "_registered", {})
