import pytest

import citadels_sim as cs
from tests.citadels.positions import SEVEN, Player, position, position_2016

SCRIPTS = ["balanced", "aggressive", "builder", "crown", "hoarder", "merchant", "richard", "rush"]


def figure(result, table, metric, **where):
    rows = result.tables[table]
    for column, value in {"metric": metric, **where}.items():
        rows = rows[rows[column] == value]
    return rows.iloc[0]


def test_balanced_beats_three_random_players():
    result = cs.simulate("citadels", "balanced,3xrandom", games=8000, seed=1)
    assert figure(result, "strategies", "win_rate", strategy="balanced").low > 0.95


@pytest.mark.parametrize("strategy", SCRIPTS)
def test_no_bot_breaks_a_tie_by_seat_number(strategy):
    rival = Player(gold=2, hand=["Temple", "Manor"], city=["Tavern"])
    rivals = {"assassin": rival, "thief": rival, "king": rival}
    evenly = pytest.approx({"seat 1": 1 / 3, "seat 2": 1 / 3, "seat 3": 1 / 3})
    assert position(warlord=Player(gold=3), **rivals).play("destroy").odds(strategy) == evenly
    assert position(magician=Player(), **rivals).play("swap").odds(strategy) == evenly


@pytest.mark.parametrize(
    ("player", "move"),
    [
        (Player(hand=["Laboratory"], city=["Laboratory"]), "laboratory"),
        (Player(gold=4, city=["Smithy"]), "smithy"),
        (Player(gold=3, hand=["Manor"], city=["Library"]), "cards"),
        (Player(gold=3, hand=["Manor"]), "gold"),
    ],
)
def test_balanced_uses_its_purple_districts(player, move):
    assert position(bishop=player).odds("balanced") == {move: 1}


def test_balanceds_diplomat_takes_no_district_that_would_cost_him_a_dearer_one():
    diplomat = Player(gold=1, city=["Tavern", "Harbor"])
    game = position_2016(diplomat=diplomat, king=Player(city=["Manor", "Market"]))
    assert game.play("exchange", "seat 1").odds("balanced") == {"Market": 1}
    assert game.play("Market").odds("balanced") == {"Tavern": 1}


def test_balanced_rescues_a_card_that_it_can_build_and_no_other():
    for city, choice in [(["Graveyard"], "Temple"), (["Graveyard", "Temple"], "none")]:
        game = position(warlord=Player(), thief=Player(city=["Temple"]), king=Player(gold=2, city=city))
        assert game.play("destroy", "seat 1", "Temple").odds("balanced") == {choice: 1}


@pytest.mark.parametrize(
    ("rules", "gold", "move"),
    [("standard", 2, "build"), ("standard", 1, "income"), ("arclight-2006", 2, "income")],
)
def test_balanced_builds_before_its_income_only_when_that_pays(rules, gold, move):
    game = position(rules, king=Player(gold=gold, hand=["Castle"], city=["Manor"])).play("gold")
    assert game.odds("balanced") == {move: 1}


def test_balanced_hits_a_rival_who_is_about_to_finish():
    game = position(warlord=Player(gold=1), king=Player(city=SEVEN[1:3] + SEVEN[4:] + ["Manor", "Castle"]))
    assert game.play("gold").odds("balanced") == {"destroy": 1}


@pytest.mark.parametrize(
    ("strategy", "metric", "direction"),
    [
        ("rush", "rounds", -1),
        ("builder", "winning_score", 1),
        ("aggressive", "destroyed", 1),
        ("crown", "pick_rate_king", 1),
        ("merchant", "pick_rate_merchant", 1),
        ("hoarder", "gold_stolen", 1),
        ("richard", "pick_rate_assassin", 1),
    ],
)
def test_each_style_leaves_its_mark_on_the_games(strategy, metric, direction):
    styled, plain = (
        cs.simulate("citadels", f"4x{each}", games=10_000, seed=2) for each in (strategy, "balanced")
    )
    higher, lower = [figure(each, "metrics", metric) for each in (styled, plain)][::direction]
    assert higher.low > lower.high


def test_a_script_may_name_a_card_that_is_not_in_the_deck(tmp_path):
    deck = tmp_path / "deck.csv"
    deck.write_text("name,colour,cost,copies\nHut,red,1,20\nHall,blue,2,20\n")
    game = position(thief=Player(hand=["Hut", "Hall"]), deck=[], cards=deck).play("gold", "build")
    assert game.odds("balanced:build=great wall+hut") == {"Hut": 1}


@pytest.mark.parametrize(
    ("city", "new"),
    [
        (["Manor", "Temple"], {"Tavern", "Watchtower", "Library", "Haunted City"}),
        (["Manor", "Keep"], {"Church", "Tavern", "Watchtower", "Haunted City"}),
        (["Manor", "Haunted City"], {"Church", "Tavern", "Watchtower", "Library", "Haunted City"}),
        (["Manor", "Haunted City", "Keep"], {"Church", "Tavern", "Watchtower"}),
        (["Manor", "Temple", "Market", "Haunted City", "Keep"], set()),
    ],
)
def test_a_new_colour_is_one_that_the_city_lacks_or_that_lets_the_haunted_city_change(city, new):
    game = position(king=Player(city=city))
    districts = ["Castle", "Church", "Tavern", "Watchtower", "Library", "Haunted City", "none"]
    assert {each for each in districts if game.feature("new_colour", each)} == new
