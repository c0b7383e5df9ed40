"""What cannot fit in memory is refused before the work."""

from types import SimpleNamespace

import psutil
import pytest

import citadels_sim as cs
from citadels_sim.store.records import check_memory
from tests.lasting.support import GAME, PLAYERS, after


@pytest.fixture
def _small_machine(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=2_000_000))


@pytest.mark.usefixtures("_small_machine")
def test_too_many_decisions_are_refused_early_and_the_ways_on_work():
    result = cs.simulate(GAME, PLAYERS, games=20_000, seed=1)
    with (
        after(5000, lambda: pytest.fail("it played on")),
        pytest.raises(cs.InputError, match=r"decisions of 20,000 games would take about .* save="),
    ):
        result.decisions()
    assert result.decisions(games=300)["index"].nunique() == 300
    assert result.decisions(save="all.parquet").exists()


@pytest.mark.usefixtures("_small_machine")
@pytest.mark.parametrize(("saving", "remedy"), [({}, "`out`"), ({"out": "run", "records": True}, "DuckDB")])
def test_too_many_records_are_refused(saving, remedy):
    with pytest.raises(cs.InputError, match=f"records .*would take about .* {remedy}"):
        cs.simulate(GAME, PLAYERS, games=20_000, seed=1, **saving).records()


@pytest.mark.usefixtures("_small_machine")
def test_too_many_environments_are_refused():
    with pytest.raises(cs.InputError, match="1,000 environments would take about"):
        cs.vector_env(GAME, 1000, "random")


def test_memory_that_the_system_will_not_grant_is_refused(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=2**63))
    with pytest.raises(cs.InputError, match="there is less memory than that"):
        check_memory(2**60, "this", "")
