from pathlib import Path

import pytest

from citadels_sim.studies import folder


@pytest.fixture(autouse=True)
def _in_an_empty_folder(here):
    Path("bold.toml").write_text('summary = "Bluffs."\nextends = "bluffer"')


@pytest.fixture
def played(monkeypatch):
    """The step and case of each run that is played."""
    names, play = [], folder.play

    def noting(path, run, where):
        names.append(f"{run['step']}/{run['case']}".rstrip("/"))
        play(path, run, where)

    monkeypatch.setattr(folder, "play", noting)
    return names
