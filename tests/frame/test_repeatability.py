"""A result depends on the seed, and on nothing about how it was played."""

import json
import os
import subprocess

import pytest

import citadels_sim as cs
from tests.support.command import ROOT, as_process

MIXED = "rush,random,2xbalanced"


def test_separate_processes_give_the_same_tables_with_any_number_of_workers():
    rules = ["standard", "english-2010"]
    expected = json.loads(cs.compare("citadels", MIXED, rules=rules, games=3000, seed=7).to_json())["tables"]
    line = (
        f"compare citadels --players {MIXED} --rules {' --rules '.join(rules)} --games 3000 --seed 7 --json"
    )
    for workers in (1, 2, 5):
        environment = {**os.environ, "PYTHONHASHSEED": str(workers)}
        run = subprocess.run(
            as_process(f"{line} --workers {workers}"), cwd=ROOT, env=environment, capture_output=True
        )
        document = json.loads(run.stdout)
        assert (run.returncode, run.stderr) == (0, b"")
        assert document["run"]["timing"]["workers"] == workers
        assert document["tables"] == expected


def test_a_drawn_seed_is_shown_and_repeats_the_run():
    first = cs.simulate("citadels", games=50)
    again = cs.simulate("citadels", games=50, seed=first.run["seed"])
    assert f"seed {first.run['seed']}," in repr(first)
    assert repr(again) == repr(first)


def test_a_longer_run_starts_with_the_games_of_a_shorter_one():
    short, long = (cs.simulate("citadels", MIXED, games=games, seed=3).records() for games in (40, 400))
    assert long.head(len(short)).equals(short)


def test_each_deal_of_each_seed_has_a_deck_of_its_own():
    deals = [(seed, index) for seed in (0, 1, 2**32, 2**63 - 1) for index in (0, 1, 2, 2**32, 10**12)]
    replays = (
        cs.replay("citadels", "2xrandom", rules="standard:max_rounds=1", seed=seed, index=index)
        for seed, index in deals
    )
    assert len({tuple(replay.events[0]["cards"]) for replay in replays}) == len(deals)


def test_a_deal_is_played_with_each_player_in_each_seat_and_deals_vary_the_order():
    result = cs.simulate("citadels", "rush,builder,random,balanced", games=1198, seed=4)
    records = result.records()
    assert (result.run["games"], result.run["deals"]) == (1200, 300)
    assert (records.groupby(["deal", "seat"]).strategy.nunique() == 4).all()
    first_games = records[records["index"] % 4 == 0].astype({"strategy": str})
    assert first_games.groupby("deal").strategy.agg(",".join).nunique() == 24


def test_fixed_seating_keeps_the_listed_order():
    records = cs.simulate("citadels", "rush,random", games=20, seed=4, seating="fixed").records()
    assert list(records.strategy) == ["rush", "random"] * 20
    assert records.deal.nunique() == 20


def test_players_who_are_all_alike_get_a_fresh_deal_for_each_game():
    result = cs.simulate("citadels", 4, games=101, seed=4)
    assert result.run["games"] == result.run["deals"] == 101
    assert "win_rate" not in set(result.tables["strategies"].metric)
    assert "seat a mixed table" in " ".join(str(result.full()).split())


@pytest.mark.parametrize("same", ["standard", {"name": "other", "starting_gold": 2}])
def test_rules_compared_with_themselves_differ_by_exactly_0(same):
    effects = cs.compare("citadels", MIXED, rules=["standard", same], games=200, seed=5).tables["effects"]
    assert len(effects) > 30
    assert (effects[["estimate", "low", "high"]] == 0).all(axis=None)
    assert set(effects.verdict) == {"negligible"}


def test_a_tie_break_changes_winners_but_no_length_or_score():
    result = cs.compare("citadels", MIXED, rules=["standard", "standard:tie_break=gold"], games=2000, seed=6)
    before, after = (games.reset_index() for _, games in result.records().groupby("variant", observed=True))
    assert before[["rounds", "score"]].equals(after[["rounds", "score"]])
    assert not before.win_share.equals(after.win_share)
    rounds = result.tables["effects"].set_index("metric").loc["rounds"]
    assert rounds.low < rounds.estimate == 0 < rounds.high  # a difference never seen is not ruled out
