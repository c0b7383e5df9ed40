"""The kernels play Gold Fortress as the referee reads the rules, and it notices when they do not."""

import copy
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import citadels_sim
from tests.gold_fortress import long_referee
from tests.gold_fortress.house_rules import DECKS, OPTIONS, STRATEGIES, playable
from tests.gold_fortress.referee import check, check_save, pile
from tests.gold_fortress.referee.table import every_copy
from tests.support import refereeing
from tests.support.doctoring import assert_every_event_is_checked, first
from tests.support.replays import replays

GAME = "gold-fortress"


def one_game(player="balanced", rules="reconstruction", seed=1, views=False):
    [document] = replays(GAME, player, rules, seed, [0], views)
    return document


# The kernels agree with the referee


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_preset_is_played_by_the_rules(strategy):
    for document in replays(GAME, strategy, "reconstruction", 1, range(8), views=True):
        check(document)


options = st.fixed_dictionaries({name: st.sampled_from(values) for name, values in OPTIONS.items()})


@pytest.mark.parametrize("deck", DECKS)
@settings(max_examples=30, suppress_health_check=[HealthCheck.too_slow])
@given(options, st.sampled_from(STRATEGIES), st.integers(0, 2**32 - 1), st.booleans())
def test_house_rules_are_played_by_the_rules(deck, options, player, seed, views):
    rules = playable(options, deck)
    document = one_game(player, rules, seed, views)
    assert all(document["run"]["rules"][name] == rules[name] for name in options)
    check(document)


def test_the_long_run_says_what_it_saw(capsys):
    refereeing.main(GAME, check, long_referee.draw_sitting, long_referee.RARE_RULES, ["3"])
    printed = capsys.readouterr().out
    assert printed.startswith("3 games and ")
    assert all(word in printed for word in ["welcome", *long_referee.RARE_RULES])


# Games are saved and loaded as the support page says


def turns_with_mana(document):
    return [event["turn"] for event in document["events"] if event["event"] == "turn" and event["mana"]]


def replay(player="balanced", rules="reconstruction", seed=1, **arguments):
    played = citadels_sim.replay(GAME, player, rules=rules, seed=seed, quiet=True, **arguments)
    return json.loads(played.to_json())


def save_and_play_on(player, rules, seed, turn, shuffle):
    """Referees the pile, and a game played on from it."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "game.save")
        document = replay(player, rules, seed, save=file, at=turn)
        saved = file.read_text(encoding="utf-8")
        resumed = replay(player, rules, seed, from_=file if shuffle else f"{file}:shuffle=false", views=True)
    check_save(document, turn, saved)
    check(resumed, saved, shuffle)


@pytest.mark.parametrize(
    "is_awkward",
    [
        pytest.param(lambda view: view["altar"] and not view["tasks"], id="the provisional deck is split"),
        pytest.param(lambda view: view["columns"][1] and not view["columns"][0], id="a column is skipped"),
    ],
)
@pytest.mark.parametrize("shuffle", [False, True])
def test_awkward_turns_are_saved_and_loaded_by_the_rules(is_awkward, shuffle):
    seed, turn = next(
        (seed, decision["view"]["turn"])
        for seed in range(20)
        for decision in decisions(one_game("greedy", seed=seed, views=True), "turn")
        if is_awkward(decision["view"]) and decision["view"]["mana_deck_size"]
    )
    save_and_play_on("greedy", "reconstruction", seed, turn, shuffle)


@pytest.mark.parametrize("deck", DECKS)
@settings(max_examples=10, suppress_health_check=[HealthCheck.too_slow])
@given(options, st.sampled_from(STRATEGIES), st.integers(0, 2**32 - 1), st.booleans(), st.data())
def test_house_rules_are_saved_and_loaded_by_the_rules(deck, options, player, seed, shuffle, data):
    rules = playable(options, deck)
    latest_first = turns_with_mana(one_game(player, rules, seed))[::-1]
    save_and_play_on(player, rules, seed, data.draw(st.sampled_from(latest_first)), shuffle)


# The rules that the referee is given are the intended ones

RECONSTRUCTION = {
    "opening_tasks": 1,
    "max_tasks": 2,
    "power_symbols": 3,
    "treasures_to_win": 7,
    "perfect_cards_left": 5,
    "columns": 3,
    "sanctum": 3,
}


def test_the_preset_has_its_options_and_the_published_numbers_of_cards():
    rules = dict(one_game()["run"]["rules"])
    assert [len(every_copy(rules.pop(name))) for name in ["spirits", "treasures"]] == [34, 10]
    assert rules == RECONSTRUCTION
    assert rules.keys() == OPTIONS.keys()


def test_a_replay_lists_the_cards_as_their_files_do():
    rules = one_game(rules=playable(RECONSTRUCTION, "odd"))["run"]["rules"]
    assert {"name": "虹", "copies": 1, "火": 2, "水": 2, "風": 2} in rules["spirits"]
    assert {"name": "冠", "copies": 1, "火": 0, "水": 1, "風": 5} in rules["treasures"]


# The referee rejects doctored replays


@pytest.fixture(scope="module")
def honest():
    return one_game(views=True)


@pytest.fixture
def document(honest):
    return copy.deepcopy(honest)


def decisions(document, name):
    return [event for event in document["events"] if event.get("decision") == name]


def test_a_card_left_unpaid_is_rejected_with_its_place(document):
    event = first(document, "gain")
    event["cards"].pop()
    place = f"seed 1, index 0, event {document['events'].index(event)}"
    with pytest.raises(AssertionError, match=rf"{place}: gain\.cards"):
        check(document)


def test_an_offer_to_put_a_card_on_its_twin_is_rejected(document):
    decision = next(each for each in decisions(document, "column") if len(each["legal"]) < 3)
    decision["legal"] = ["column 1", "column 2", "column 3"]
    with pytest.raises(AssertionError, match="the legal options of `column`"):
        check(document)


def test_an_offer_to_pay_too_little_is_rejected(document):
    decision = next(each for each in decisions(document, "pay") if "column 1" not in each["legal"])
    decision["legal"].append("column 1")
    with pytest.raises(AssertionError, match="the legal options of `pay`"):
        check(document)


def test_a_view_of_the_mana_deck_is_rejected(document):
    first(document, "decision")["view"]["mana_deck"] = first(document, "mana_deck")["cards"][3:]
    with pytest.raises(AssertionError, match="the keys of view"):
        check(document)


def test_a_view_of_the_next_treasure_is_rejected(document):
    first(document, "decision")["view"]["tasks"] = first(document, "treasure_deck")["cards"][:2]
    with pytest.raises(AssertionError, match=r"view\.tasks"):
        check(document)


def test_a_stacked_deck_is_rejected(document):
    cards = first(document, "mana_deck")["cards"]
    cards[-1] = next(card for card in cards if card != cards[-1])
    with pytest.raises(AssertionError, match=r"mana_deck\.cards"):
        check(document)


@pytest.mark.parametrize("step", [-1, 1])
@pytest.mark.parametrize("option", OPTIONS)
def test_games_played_by_other_rules_are_rejected(option, step):
    def check_by_the_changed_rules():
        for document in replays(GAME, "balanced", "reconstruction", 1, range(200)):
            document["run"]["rules"][option] += step
            check(document)

    with pytest.raises(AssertionError, match="expected: "):
        check_by_the_changed_rules()


def test_no_event_can_be_dropped_or_slipped_in():
    document = one_game(rules={"treasures_to_win": 2})
    assert_every_event_is_checked(check, document)


def test_every_part_of_the_outcome_is_checked(document):
    outcome = document["outcome"]
    changes = [{"unfinished": True}, {"scores": [-1]}, {"win_shares": [1 - outcome["win_shares"][0]]}]
    changes += [{"metrics": outcome["metrics"] | {name: -1.0}} for name in outcome["metrics"]]
    for change in changes:
        with pytest.raises(AssertionError, match=r"outcome\."):
            check(document | {"outcome": outcome | change})


# The referee rejects doctored piles

TURN = 14


@pytest.fixture(scope="module")
def save_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("saves") / "game.save"
    replay(save=file, at=TURN)
    return file


def text_of(cards):
    return "\n".join([pile.HEADING, *(f"{'up' if is_up else 'down'} {name}" for name, is_up in cards)])


def test_no_card_of_a_pile_can_be_turned_over_lost_or_moved(honest, save_file):
    cards = pile.read(save_file.read_text(encoding="utf-8"))
    position = check_save(honest, TURN, text_of(cards))
    for place, (name, is_up) in enumerate(cards):
        above, below = cards[:place], cards[place + 1 :]
        forgeries = [[*above, (name, not is_up), *below], above + below]
        in_any_order = is_up and name in position.tasks + position.sanctum
        if below and below[0] != (name, is_up) and not in_any_order:
            forgeries.append([*above, below[0], (name, is_up), *below[1:]])
        for forgery in forgeries:
            with pytest.raises(AssertionError):
                check_save(honest, TURN, text_of(forgery))


def test_a_shuffle_that_was_not_asked_for_is_rejected(save_file):
    with pytest.raises(AssertionError, match=r"mana_deck\.cards"):
        check(replay(from_=save_file), save_file.read_text(encoding="utf-8"), shuffle=False)
