"""The ways to name rules and players, and input that is odd but valid."""

import json

import pytest

import citadels_sim as cs
from citadels_sim.catalogue import find_game
from citadels_sim.engine.cards import CardSource
from citadels_sim.engine.rules import read_rules
from tests.support.command import command


def tables(*arguments, **settings):
    return json.loads(cs.simulate(*arguments, **{"games": 20, "seed": 1, **settings}).to_json())["tables"]


def test_rules_are_the_same_from_a_spec_a_mapping_or_files(here):
    (here / "house").mkdir()
    (here / "house" / "base.toml").write_text('extends = "first-edition"\n[manor]\ncost = 1')
    (here / "house" / "rules.toml").write_text(
        '\ufeffextends = "base.toml"\r\nduplicates = "allowed"', "utf-8"
    )
    ways = [
        "first-edition:duplicates=allowed:manor.cost=1",
        "First Edition：ＤＵＰＬＩＣＡＴＥＳ＝Allowed:Manor.Cost=１",
        {"extends": "first_edition", "duplicates": "allowed", "manor": {"cost": 1}},
        "house/rules.toml",
        here / "house" / "rules.toml",
    ]
    first, *others = (tables("citadels", rules=rules) for rules in ways)
    assert others == [first] * 4
    assert first != tables("citadels", rules="first-edition:duplicates=allowed")


@pytest.mark.parametrize("players", [None, "４", "4xbalanced", "2×Balanced、 2xbalanced", ["balanced"] * 4])
def test_four_of_the_default_strategy(players):
    assert tables("あやつり人形", players) == tables("citadels", 4)


@pytest.mark.parametrize("games", [1e3, "1e3", "1_000", "1,000", "１０００"])
def test_a_thousand_games(games):
    assert cs.simulate("citadels", 2, games=games).run["games"] == 1000


def test_a_tilde_is_the_home_folder_wherever_a_file_is_named(here, monkeypatch):
    monkeypatch.setenv("HOME", str(here))
    (here / "mine.toml").write_text('pick = "king"')
    (here / "house.toml").write_text('cards = "~/deck.csv"')
    (here / "deck.csv").write_text("name,colour,cost,copies\nHut,red,1,50")
    run = cs.replay("citadels", "random,~/mine.toml", rules="~/house.toml:max_rounds=1").run
    assert (set(run["players"]), len(run["rules"]["cards"])) == ({"random", "mine"}, 1)


def test_different_scripts_with_one_name_are_told_apart():
    players = [{"name": "mine", "pick": name} for name in ("king", "thief", "king")]
    assert cs.simulate("citadels", players, games=3).run["players"] == ["mine", "mine (2)", "mine"]


@pytest.mark.parametrize(
    ("players", "rules"),
    [
        ("4", "standard:starting_gold=0:gather_gold=0:merchant_gold=0:max_rounds=1000"),
        ("7xrandom", "standard:districts_to_finish=30:starting_gold=100:gather_gold=30:max_rounds=1000"),
        ("2xrandom:turn=redraw+cards+end:redraw=red+blue+green+yellow+purple", "standard:starting_cards=30"),
        ("3xbalanced:turn=gold+end", "standard"),
    ],
)
def test_games_that_can_never_end_are_stopped_and_counted(players, rules):
    finished = command(f"simulate citadels --players {players} --rules {rules} --games 10 --seed 1")
    assert finished.status == 0
    assert "10 games stopped unfinished" in finished.out
    wins = [row for row in tables("citadels", players, rules=rules)["seats"] if row["metric"] == "win_rate"]
    assert {row["estimate"] for row in wins} == {0}


def test_a_script_whose_sums_are_no_number_leaves_the_choice_to_its_parent():
    not_a_number = "1e99 * 1e99 * 1e99 * 1e99 * 0"
    lost = {"name": "balanced", "turn": [{"best": not_a_number}]}
    assert tables("citadels", [lost] * 4) == tables("citadels", 4)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_a_rules_file_in_any_case_and_encoding_names_files_beside_itself(here, encoding):
    (here / "house").mkdir()
    (here / "house" / "deck.csv").write_text("name,colour,cost,copies,aliases\nHut,red,1,50,小屋", "utf-8")
    text = 'NAME = "我が家"\r\nKing-Face-Up = FALSE\r\n"小屋".Cost = 2\r\nCards = "deck.csv"'
    (here / "house" / "rules.toml").write_bytes(text.encode(encoding))
    rules = read_rules(find_game("citadels"), "house/rules.toml")
    assert (rules.label, rules.options["king_face_up"], rules.cards["cards"][0]["cost"]) == (
        "我が家",
        False,
        2,
    )


def test_a_script_copied_from_a_web_page(here):
    (here / "balanced.toml").write_text('[build]\nbest\xa0=\xa0"9 – cost − 1"', "utf-8")
    typed = {"name": "balanced", "build": {"best": "9 - cost - 1"}}
    assert tables("citadels", ["balanced.toml"] * 4) == tables("citadels", [typed] * 4)


def test_the_rules_may_mend_a_list_that_is_too_long(here):
    rows = "".join(f"Hut {number},red,1,100\n" for number in range(6))
    (here / "deck.csv").write_text(f"name,colour,cost,copies\n{rows}")
    assert (
        read_rules(find_game("citadels"), "standard:hut_0.copies=0", CardSource("deck.csv"))
        .record(4)
        .deck_size
        == 500
    )


def test_changing_one_record_of_some_rules_leaves_the_next_as_it_should_be():
    ruleset = read_rules(find_game("citadels"), "standard:small_table_extra=1")
    ruleset.record(4).city_size = 1
    assert [ruleset.record(seats).city_size for seats in (4, 2, 4)] == [8, 9, 8]
