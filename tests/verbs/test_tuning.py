"""`tune`, `priorities` and `compare --adapt` find what has been planted, and report it from fresh deals."""

import re
import tomllib
from types import SimpleNamespace as Stub

import numpy as np
import pytest

import citadels_sim as cs
from citadels_sim.games import GAMES
from citadels_sim.stats.blocks import Measured
from citadels_sim.verbs.priorities.run import _ranking
from tests.support.command import command
from tests.support.coverage import assert_covers
from tests.support.plots import cells, drawn, intervals, marks, panels

TOWER = "tower-of-doubt"
# With a negative taste it takes the worst towers.
CONTRARY = {"params": {"taste": {"value": -0.2, "min": -1, "max": 1}}, "place": {"best": "taste * expected"}}


def row(table, **wanted):
    [found] = table.query(" and ".join(f"`{key}` == {value!r}" for key, value in wanted.items())).itertuples()
    return found


def test_tune_mends_a_planted_fault_and_writes_a_script_that_does_what_it_reports(here):
    result = cs.tune(
        TOWER, CONTRARY, against="thief", budget=60_000, games=4000, seed=1, save="tuned.toml", out="run"
    )
    assert tomllib.loads((here / "tuned.toml").read_text())["params"]["taste"]["value"] > 0
    assert (here / "run" / "tuned.toml").read_text() == result.run["script"]
    gain = row(result.tables["gain"], script="gain", metric="win_rate")
    assert gain.low > 0.1
    again = cs.compare(TOWER, strategies=[CONTRARY, "tuned.toml"], against="thief", games=4000, seed=1)
    assert row(again.tables["effects"], subject="challenger", metric="win_rate").estimate == gain.estimate
    assert "Tuning raises the win rate" in repr(result)


def test_tune_claims_nothing_for_a_parameter_that_does_nothing():
    idle = {"extends": "random", "params": {"idle": 1}, "place": {"best": "expected + 0 * idle"}}
    result = cs.tune(TOWER, idle, budget=5000, games=1000, seed=1)
    assert row(result.tables["gain"], script="gain", metric="win_rate").estimate == 0
    assert "does not clearly change" in repr(result)
    assert result.run["is_self_play"]


def test_tune_reorders_a_list_even_in_a_built_in_parent(here):
    """Whatever the search does to `rush`, the written script must play the games that were measured."""
    start = "rush:pick=bishop+king+thief"
    result = cs.tune(
        "citadels", start, against="3xbalanced", budget=150_000, games=4000, seed=1, save="tuned.toml"
    )
    assert tomllib.loads(result.run["script"])["pick"][0]["choose"][0] == "thief"
    again = cs.compare("citadels", strategies=[start, "tuned.toml"], games=4000, seed=1).tables["effects"]
    gain = row(result.tables["gain"], script="gain", metric="score")
    assert row(again, subject="challenger", metric="score").estimate == gain.estimate > 0


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_expert_beats_balanced(game):
    effects = cs.compare(game.name, strategies="balanced,expert", games=20_000, seed=77).tables["effects"]
    assert row(effects, subject="challenger", metric="win_rate").low > 0


def test_priorities_finds_the_order_that_a_full_comparison_does():
    options, shared = ["thief", "king", "bishop", "assassin"], {"against": "3xbalanced", "seed": 1}
    result = cs.priorities("citadels", "pick", options=options, budget=60_000, games=2000, **shared)
    finalists, places = result.tables["finalists"], result.tables["places"]
    assert result.run["orders"] == 24
    assert list(finalists["rank"]) == [*range(1, 11), 0]
    assert finalists.order[0].startswith("thief")
    assert row(places, option="thief", place=1).low > 0 > row(places, option="king", place=1).high
    assert {"tied", "behind"} == set(finalists.standing[:-1])
    direct = cs.simulate(
        "citadels", [f"balanced:pick={finalists.order[0]}", "3xbalanced"], games=2000, seed=1
    )
    assert finalists.estimate[0] == pytest.approx(direct.tables["strategies"].estimate[0])
    assert "no proof of the best" in str(result.full())
    plot = drawn(result)
    worth = {(each.option, str(each.place)): 100 * each.estimate for each in places.itertuples()}
    assert cells(*panels(plot, "Place in the order")) == pytest.approx(worth)
    found = marks(*panels(plot, "win_rate (%)"))
    assert found == intervals(finalists, found, 100)
    assert re.findall(r"[a-z]+", next(iter(found))) == finalists.order[0].split("+")


def test_priorities_tells_no_orders_apart_when_all_are_alike():
    """The towers stand in a random order."""
    result = cs.priorities(
        TOWER, "look", options="tower 1+tower 2+tower 3+tower 4", budget=50_000, games=4000, seed=1
    )
    assert set(result.tables["finalists"].standing[:-1]) == {"tied"}
    places = result.tables["places"]
    assert (places.estimate.abs() < 2 * (places.high - places.low) / 2).all()


def test_the_finalists_have_intervals_that_hold_all_at_once():
    result = cs.priorities(
        TOWER, "look", options="tower 1+tower 2+tower 3+tower 4", budget=5000, games=4000, seed=1
    )
    leader = next(result.tables["finalists"].itertuples())
    direct = cs.simulate(
        TOWER, [f"balanced:look={leader.order}", "balanced"], games=4000, seed=1, confidence=0.995
    )
    wanted = next(direct.tables["strategies"].itertuples())
    assert leader.high - leader.low == pytest.approx(wanted.high - wanted.low, rel=0.2)
    assert "hold all at once" in " ".join(str(result.full()).split())


def test_the_leader_of_ten_tied_orders_is_covered():
    """The finalists' blocks are made up, with each order winning a quarter of its games."""
    luck, metric = np.random.default_rng(1), Stub(name="win_rate", is_rate=True)
    work = Stub(
        plan=Stub(variants=[Stub(label="")] * 11, sign_of=lambda _: 1),
        figures=lambda _: [Stub(metric=metric)],
        measured=lambda *_: Measured.ratio(luck.binomial(50, 0.25, 64), np.full(64, 50), 3200),
    )
    leaders = [_ranking(work, Stub(total=None, done=3200), 0.95, together=10)[0] for _ in range(500)]
    assert_covers([Stub(**each) for each in leaders], 0.25)


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("tune citadels --strategy random", "--strategy: random has no parameters"),
        ("tune citadels --strategy ismcts", "Only a plain script"),
        ("tune citadels --against 9xrandom", "--against: Citadels is for"),
        ("tune citadels --against random --seats 2", "--seats: this is for self-play"),
        ("tune citadels --save nowhere/mine.toml", "--save: cannot write"),
        ("tune citadels --metric rounds", "--metric: unknown"),
        ("priorities citadels --decision pik", 'Did you mean "pick"'),
        ("priorities citadels --decision build", "--options: name 2 to 8"),
        ("priorities citadels --decision pick --options king+king", "--options: name 2 to 8 different"),
    ],
)
def test_bad_input(line, problem, here):
    finished = command(line)
    assert finished.status == 2
    assert problem in finished.err
