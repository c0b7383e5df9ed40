import sys

import pytest

from citadels_sim import catalogue


@pytest.fixture(autouse=True)
def nothing_registered(here, monkeypatch):
    """Each test has an empty folder to import from, and leaves no game behind."""
    monkeypatch.setattr(catalogue, "_registered", {})
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(here)
    yield
    sys.modules.pop("kuhn", None)
