"""The 2016 edition as a whole: casts, decks, the draft, the end, what stays hidden, and the verbs."""

import re
from itertools import chain

import pytest

import citadels_sim as cs
from citadels_sim.engine.rng import Stream
from citadels_sim.engine.vocabulary import word
from citadels_sim.games.citadels import GAME
from citadels_sim.games.citadels.words import Move
from citadels_sim.runner.playthrough import Playthrough
from tests.citadels import invariants
from tests.citadels.positions import SEVEN, Player, position_2016
from tests.support.replays import plan_of
from tests.support.scenario import Scenario

SETS = [name for name, preset in GAME.presets.items() if "uniques" in preset.settings]
EIGHT = "witch+spy+seer+king+abbot+trader+scholar+marshal"


def names(rules, seats, kind="character"):
    return list(
        plan_of("citadels", f"{seats}xrandom", rules).variants[0].ruleset.vocabularies[kind].names.values()
    )


@pytest.mark.parametrize(
    ("rules", "seats", "fourth", "ninth"),
    [
        ("edition-2016", 4, "king", []),
        ("edition-2016", 3, "king", ["artist"]),
        ("edition-2016", 8, "king", ["artist"]),
        ("standard", 3, "king", []),
        ("cunning-agents", 2, "king", []),
        ("cunning-agents", 3, "emperor", ["tax-collector"]),
        ("cunning-agents:rank_9=none", 4, "emperor", []),
        ("cunning-agents:characters=patrician+artist", 4, "patrician", ["artist"]),
        ("cunning-agents:characters=king:rank_4=patrician", 4, "patrician", ["tax-collector"]),
        (f"cunning-agents:characters={EIGHT}", 4, "king", []),
        ("ambitious-aristocrats", 4, "patrician", ["artist"]),
        ("ambitious-aristocrats", 5, "patrician", ["queen"]),
    ],
)
def test_a_set_adapts_to_the_table_and_to_the_users_changes(rules, seats, fourth, ninth):
    cast = names(rules, seats)
    assert (cast[3], cast[8:]) == (fourth, ninth)


@pytest.mark.parametrize(
    ("change", "seats", "problem"),
    [
        ("rank_4=emperor", 2, "emperor needs 3 players"),
        ("rank_9=artist", 2, "artist needs 3 players"),
        ("characters=queen", 4, "queen needs 5 players"),
        ("characters=witch+magistrate", 4, "both have rank 1"),
        ("rank_9=none", 8, "need a character of rank 9"),
        (f"characters={EIGHT}", 3, "need a character of rank 9"),
        ("rank_8=witch", 4, "warlord, diplomat, marshal"),
        ("uniques=museum:museum.copies=2", 4, "only one card with the power museum"),
    ],
)
def test_an_illegal_cast_or_deck_is_refused(change, seats, problem):
    with pytest.raises(cs.InputError, match=problem):
        cs.simulate("citadels", seats, rules=f"edition-2016:{change}", games=1)


@pytest.mark.parametrize("rules", SETS)
def test_a_set_has_the_54_basic_districts_and_14_unique_ones(rules):
    deck = Scenario("citadels", "4xrandom", rules).happened("shuffle")[0]["cards"]
    assert (len(deck), len(set(deck)), deck.count("Barracks")) == (68, 17 + 14, 3)


@pytest.mark.parametrize(("seats", "face_up"), [(4, 3), (5, 2), (6, 1), (7, 0), (8, 0)])
def test_with_nine_characters_face_up_discards_come_first_and_the_last_player_chooses_from_two(
    seats, face_up
):
    for seed in range(4):
        game = Scenario("citadels", f"{seats}xrandom", "cunning-agents", seed)
        discards = [each for each in game.events if each["event"].startswith("face")]
        assert [each["event"] for each in discards] == ["face_up"] * face_up + ["face_down"]
        assert "emperor" not in game.view(0)["face_up"]
        for _ in range(seats - 1):
            game.play(game.options[0])
        assert (len(game.options), discards[-1]["character"] in game.options) == (2, seats == 8)


def test_with_three_players_a_random_card_goes_face_down_after_three_picks():
    game, offered = Scenario("citadels", 3, "edition-2016"), []
    while game.decision == "pick":
        offered.append(len(game.options))
        game.play(game.options[0])
    assert (offered, len(game.happened("face_down"))) == ([8, 7, 6, 4, 3, 2], 3)


@pytest.mark.parametrize(("seats", "is_over"), [(2, False), (3, False), (4, True)])
def test_seven_districts_complete_a_city_except_with_two_or_three_players(seats, is_over):
    assert position_2016(king=Player(city=SEVEN), seats=seats).finish_round().is_over == is_over


@pytest.mark.parametrize(
    ("rival", "killed", "winner"), [("bishop", None, 1), ("bishop", "bishop", 0), ("king", "king", 1)]
)
def test_a_tie_goes_to_the_highest_rank_that_was_revealed(rival, killed, winner):
    game = position_2016(
        "first_bonus=2", thief=Player(city=SEVEN), **{rival: Player(city=SEVEN)}, killed=killed
    )
    assert game.finish_round().table.winners == 1 << winner


def resampled(game, times=60):
    imagined, stream = GAME.state.new(), Stream.new()
    for _ in range(times):
        GAME.resample(imagined, game.table, game.secrets[game.table.seat], game.rules, stream)
        invariants.check(imagined, game.rules)
        yield imagined


def games(rules, seats, how_many):
    plan = plan_of("citadels", seats, rules, 1)
    return (Playthrough(plan, plan.variants[0], index) for index in range(how_many))


def play_until(rules, seats, has_happened):
    for game in games(rules, seats, 40):
        while not game.is_over:
            if has_happened(game):
                return game
            game.apply(game.decide())
            game.new_events()
    raise AssertionError("it never happened")


@pytest.mark.parametrize(
    ("marks", "real", "choices"), [("warrants", "real_warrant", 3), ("threats", "real_threat", 2)]
)
def test_resampling_draws_a_rivals_real_warrant_or_threat_afresh(marks, real, choices):
    game = play_until(
        "devious-dignitaries",
        4,
        lambda game: game.table[marks]["suspects"] and game.table[marks]["placer"] != game.table.seat,
    )
    assert len({int(each.secrets[game.table[marks]["placer"]][real]) for each in resampled(game)}) == choices


def test_resampling_keeps_the_hand_that_the_wizard_sees():
    game = play_until("devious-dignitaries", 4, lambda game: game.decision == "take")
    victim = game.table.turn.victim
    assert {each.secrets[victim].hand.tobytes() for each in resampled(game)} == {
        game.secrets[victim].hand.tobytes()
    }


def test_resampling_draws_the_cards_under_a_rivals_museum_afresh():
    game = play_until(
        "edition-2016:uniques=museum",
        4,
        lambda game: game.table.exhibits > game.table.tucked[game.table.seat],
    )
    assert len({each.secrets["tucked"].tobytes() for each in resampled(game)}) > 1


@pytest.mark.parametrize("seats", [2, 3, 5, 8])
@pytest.mark.parametrize("stage", [0, 5])
def test_resampling_after_the_theaters_swap_fits_what_has_been_revealed(seats, stage):
    rules = "edition-2016:uniques=theater:theater.cost=0:starting_cards=6"
    game = play_until(
        rules, f"{seats}xrandom", lambda game: game.table.swapped and game.table.called >= stage
    )
    assert all(each.table.tobytes() == game.table.tobytes() for each in resampled(game, 20))


def test_balanced_uses_every_new_move_and_every_way_to_pay():
    unused = {("turn", word(move)) for move in Move if move > Move.END}
    unused |= {("pay", each) for each in ("framework", "necropolis", "card", "borrow")}
    unused |= {"theater", "resume", "confiscate", "bribe", "expose", "refund", "poor_house", "tax"}
    for game in chain.from_iterable(zip(*(games(rules, 5, 20) for rules in SETS[1:]), strict=True)):
        while unused and not game.is_over:
            option = game.decide()
            unused.discard((game.decision, game.vocabulary.names[option]))
            game.apply(option)
            unused -= {event["event"] for event in game.new_events()}
    assert not unused


@pytest.mark.parametrize("rules", SETS)
def test_balanced_finishes_its_games_and_beats_random_players_in_every_set(rules):
    metrics = (
        cs.simulate("citadels", 5, rules=rules, games=5000, seed=1).tables["metrics"].set_index("metric")
    )
    assert metrics.high["unfinished"] < 0.001
    assert [name for name in metrics.index if name.startswith("pick_rate")] == [
        f"pick_rate_{name.replace('-', '_')}" for name in names(rules, 5)
    ]
    assert metrics.low.filter(like="pick_rate").min() > 0.2
    rates = cs.simulate("citadels", "balanced,3xrandom", rules=rules, games=2000, seed=1).tables["strategies"]
    assert rates.set_index(["strategy", "metric"]).low["balanced", "win_rate"] > 0.85


def test_a_script_may_name_a_rank_and_passes_over_a_character_who_is_not_in_the_cast():
    game = Scenario("citadels", 7, "cunning-agents", seed=1)
    assert game.odds("balanced:pick=king+rank 6") == {"alchemist": 1}
    assert game.odds({"pick": {"best": "9 * is_king + 2 * is_rank_9 + earns"}}) == {"tax-collector": 1}


def test_swapping_one_character_reports_the_pick_rates_of_both_and_of_no_outsider():
    result = cs.compare(
        "citadels", rules=["edition-2016", "edition-2016:rank_8=diplomat"], players=4, games=2000, seed=1
    )
    effects = result.tables["effects"].set_index("metric")
    assert effects.estimate["destroyed"] == -effects.baseline["destroyed"] < 0
    assert effects.baseline["pick_rate_diplomat"] == 0 < effects.low["pick_rate_diplomat"]
    assert "pick_rate_marshal" not in effects.index
    assert not re.search("picked the (diplomat|warlord)", repr(result).split("Verdicts")[0])


def test_a_sweep_varies_the_character_of_one_rank():
    result = cs.sweep(
        "citadels", vary="rank_8=warlord,diplomat", players=4, rules="edition-2016", games=500, seed=1
    )
    rates = result.tables["sweep"].set_index(["metric", "rank_8"]).estimate["pick_rate_diplomat"]
    assert rates["warlord"] == 0 < rates["diplomat"]
    assert "pick_rate_diplomat" in result.run["metrics"]
    assert not re.search("pick_rate_(diplomat|warlord)", repr(result))


def test_the_difference_between_two_sets_can_be_split():
    rules = ["edition-2016", "cunning-agents:rank_8=diplomat"]
    result = cs.compare("citadels", rules=rules, players=4, games=64, seed=1, attribute=True)
    assert set(result.tables["attribution"].option) == {"cast", "rank_8", "uniques"}


def test_cards_weighs_the_districts_of_the_set_under_their_own_names():
    cards = set(cs.cards("citadels", 4, rules="edition-2016", games=200, seed=1).tables["cards"].card)
    assert len(cards) == 17 + 14
    assert {"Barracks", "Haunted Quarter", "Statue"} <= cards
