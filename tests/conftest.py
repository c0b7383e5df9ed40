import os
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import settings

# Compiled code stays in the checkout, where the tests' subprocesses find it too.
os.environ.setdefault("CITADELS_SIM_CACHE", str(Path(__file__).parents[1] / ".pytest_cache" / "compiled"))
# So does the key that signs saved runs.
os.environ["XDG_STATE_HOME"] = str(Path(__file__).parents[1] / ".pytest_cache" / "state")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure():
    """Most tests are not about who plays, so their unnamed players are the quick script. See `default_players`."""
    from citadels_sim.strategies import defaults

    defaults.USUAL = replace(defaults.USUAL, player="balanced")


@pytest.fixture
def default_players(monkeypatch):
    """Unnamed players are chosen as they are for a user, but there are only two learners, and they train briefly."""
    from citadels_sim.strategies import defaults

    brief = {"learners": 2, "most_learners": 0, "short_share": 2e-4, "long_share": 2e-4}
    monkeypatch.setattr(defaults, "USUAL", replace(defaults.USUAL, player=None, **brief))


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


def pytest_collection_modifyitems(items):
    """The longest tests go first, so that no worker is left with one at the end."""
    items.sort(key=lambda item: "with_bounds_checks_on" not in item.name)
