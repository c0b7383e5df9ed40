"""The kernels play The Bloody Inn as the referee reads the rules, and the referee notices if they do not."""

import copy

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.bloody_inn import long_referee
from tests.bloody_inn.house_rules import (
    CARD_EDITS,
    LENGTHS,
    ODD_DECK,
    OPTIONS,
    PLAYER_COUNTS,
    PRESETS,
    STRATEGIES,
)
from tests.bloody_inn.referee import check
from tests.support import refereeing
from tests.support.doctoring import assert_every_event_is_checked, first
from tests.support.replays import replays


def one_game(players="3xrandom", rules="standard", seed=1, views=False, cards=None):
    [document] = replays("bloody-inn", players, rules, seed, [0], views, cards)
    return document


# The kernels agree with the referee


@pytest.mark.parametrize("count", PLAYER_COUNTS)
@pytest.mark.parametrize("length", LENGTHS)
@pytest.mark.parametrize("preset", PRESETS)
def test_presets_are_played_by_the_rules(preset, length, count):
    seed = 100 * PRESETS.index(preset) + 10 * LENGTHS.index(length) + count
    rules = {"extends": preset, "length": length}
    mixed = ",".join(STRATEGIES[(seed + seat) % len(STRATEGIES)] for seat in range(count))
    check(one_game(f"{count}xrandom", rules, seed, views=seed % 3 == 0))
    check(one_game(mixed, rules, seed, views=seed % 3 == 1))


def each_of(choices):
    return {name: st.sampled_from(values) for name, values in choices.items()}


def repeatable(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=[HealthCheck.too_slow],
    )


presets = st.sampled_from(PRESETS)
options = st.fixed_dictionaries({}, optional=each_of(OPTIONS))
card_edits = st.fixed_dictionaries({}, optional=each_of(CARD_EDITS))
tables = st.sampled_from(PLAYER_COUNTS).flatmap(
    lambda count: st.lists(st.sampled_from(STRATEGIES), min_size=count, max_size=count).map(",".join)
)
seeds = st.integers(0, 2**32 - 1)


@repeatable(24)
@given(presets, options, card_edits, tables, seeds, st.booleans())
def test_house_rules_are_played_by_the_rules(preset, options, edits, players, seed, views):
    document = one_game(players, {"extends": preset} | options | edits, seed, views)
    rules = dict(document["run"]["rules"])
    cards = {card["name"].lower(): card for card in rules.pop("cards")}
    assert rules == PUBLISHED[preset] | options
    for edit, value in edits.items():
        name, column = edit.split(".")
        assert cards[name][column] == value
    check(document)


@repeatable(20)
@given(presets, options, tables, seeds, st.booleans())
def test_new_cards_with_old_powers_are_played_by_the_rules(preset, options, players, seed, views):
    check(one_game(players, {"extends": preset} | options, seed, views, ODD_DECK))


def test_the_long_run_says_what_it_saw(capsys):
    refereeing.main("bloody-inn", check, long_referee.draw_sitting, long_referee.ANNEXES, ["3"])
    printed = capsys.readouterr().out
    assert printed.startswith("3 games and ")
    assert all(
        word in printed for word in ["arrive", *(annex for _, _, _, annex, *_ in GUESTS.values() if annex)]
    )


# The presets and cards are the published ones

STANDARD = {
    **{f"seat_{seat}_francs": 0 for seat in range(4)},
    "length": "short",
    "night_order": "back-to-back",
    "white_keys_two_players": 2,
    "morning_order": "departures-first",
    "fine": "flat",
    "wages": "optional",
    "kill_peasants": False,
    "final_fine": False,
    "cash_cap": 40,
    "overflow": "lost",
    "fill_rooms_in_order": False,
    "discounts_stack": True,
    "starting_cash": 5,
    "fine_francs": 10,
    "actions": 2,
}
RULEBOOK = STANDARD | {
    "night_order": "alternating",
    "white_keys_two_players": 3,
    "morning_order": "police-first",
    "fine": "per-corpse",
    "wages": "forced",
    "kill_peasants": True,
    "final_fine": True,
}
PUBLISHED = {"standard": STANDARD, "rulebook": RULEBOOK}

POCKET_MONEY = [8, 12, 18, 26]
COLUMNS = ["colour", "rank", "copies", "annex", "at_once", "power", "amount"]
GUESTS = {
    "Cultivator": ("red", 0, 4, "Vegetable Garden", 0, "per-annex", 1),
    "Mechanic": ("red", 1, 4, "Workshop", 0, "workshop", 0),
    "Distiller": ("red", 2, 3, "Distillery", 0, "distillery", 0),
    "Gardener": ("red", 3, 1, "Gardens", 0, "gardens", 2),
    "Landscaper": ("red", 3, 1, "Park", 4, "per-exit", 4),
    "Butcher": ("red", 3, 1, "Butcher's Shop", 0, "butchers-shop", 0),
    "Newsboy": ("blue", 0, 4, "Kiosk", 0, "per-annex", 1),
    "Representative": ("blue", 1, 4, "Parlor", 0, "parlor", 0),
    "Concierge": ("blue", 2, 3, "Room Service", 0, "room-service", 0),
    "Grocer": ("blue", 3, 1, "Grocery", 4, "per-exit", 4),
    "Shopkeeper": ("blue", 3, 1, "Store", 0, "store", 0),
    "Brewer": ("blue", 3, 1, "Brewery", 0, "brewery", 0),
    "Novice": ("purple", 0, 4, "Altar", 0, "per-annex", 1),
    "Monk": ("purple", 1, 4, "Room", 0, "room", 0),
    "Abbot": ("purple", 2, 3, "Cellar", 0, "cellar", 0),
    "Priest": ("purple", 3, 1, "Chapel", 0, "chapel", 0),
    "Archbishop": ("purple", 3, 1, "Crypt", 0, "crypt", 0),
    "Bishop": ("purple", 3, 1, "Bishopric", 4, "per-exit", 4),
    "Baron": ("green", 0, 4, "Large Chandelier", 4, "none", 0),
    "Viscount": ("green", 1, 4, "King Size Bed", 6, "none", 0),
    "Count": ("green", 2, 3, "Dining Room", 9, "none", 0),
    "Duke": ("green", 3, 1, "Stables", 4, "per-exit", 4),
    "Prince": ("green", 3, 1, "Greenhouse", 0, "greenhouse", 3),
    "Marquis": ("green", 3, 1, "Detached House", 18, "none", 0),
    "Peacekeeper": ("police", 0, 4, None, 0, "none", 0),
    "Brigadier": ("police", 1, 4, None, 0, "none", 0),
    "Brigadier Chief": ("police", 2, 3, None, 0, "none", 0),
    "Major": ("police", 3, 3, None, 0, "none", 0),
}


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_has_the_published_options_and_cards(preset):
    rules = dict(one_game(rules=preset)["run"]["rules"])
    cards = rules.pop("cards")
    assert rules == PUBLISHED[preset]
    assert OPTIONS.keys() == rules.keys()
    assert {card["name"]: tuple(card[column] for column in COLUMNS) for card in cards} == GUESTS
    assert [card["money"] for card in cards] == [POCKET_MONEY[card["rank"]] for card in cards]
    assert sum(card["copies"] for card in cards) == 70


# The referee rejects doctored replays


@pytest.fixture(scope="module")
def honest():
    document = one_game(views=True)
    check(document)
    return document


@pytest.fixture
def document(honest):
    return copy.deepcopy(honest)


def test_a_wrong_wage_is_rejected_with_its_place(document):
    event = first(document, "wages")
    event["francs"] = 99
    place = f"seed 1, index 0, event {document['events'].index(event)}"
    with pytest.raises(AssertionError, match=rf"{place}: wages.francs\s+expected: \d\s+actual: +99"):
        check(document)


def test_a_missing_legal_option_is_rejected(document):
    decision = first(document, "decision")
    decision["legal"].remove(next(name for name in decision["legal"] if name != decision["choice"]))
    with pytest.raises(AssertionError, match="the legal options of `lodge`"):
        check(document)


def test_a_view_that_shows_the_removed_guests_is_rejected(document):
    first(document, "decision")["view"]["removed"] = first(document, "remove")["cards"]
    with pytest.raises(AssertionError, match="the keys of view"):
        check(document)


def test_a_view_that_tells_the_entrance_from_the_removed_guests_is_rejected(document):
    first(document, "decision")["view"]["unseen"] = sorted(first(document, "shuffle")["cards"][2:])
    with pytest.raises(AssertionError, match=r"view\.unseen"):
        check(document)


def test_a_view_that_shows_the_order_of_the_entrance_is_rejected(document):
    in_order = first(document, "shuffle")["cards"][2:] + first(document, "remove")["cards"]
    first(document, "decision")["view"]["unseen"] = in_order
    with pytest.raises(AssertionError, match=r"view\.unseen"):
        check(document)


def test_a_stacked_entrance_is_rejected(document):
    cards = first(document, "shuffle")["cards"]
    cards[-1] = "Baron" if cards[-1] != "Baron" else "Major"
    with pytest.raises(AssertionError, match=r"shuffle\.cards"):
        check(document)


def test_removing_too_few_guests_is_rejected(document):
    first(document, "shuffle")["cards"].append(first(document, "remove")["cards"].pop())
    with pytest.raises(AssertionError, match="how many are removed"):
        check(document)


def test_removing_guests_that_the_deck_lacks_is_rejected(document):
    first(document, "remove")["cards"][:2] = ["Duke", "Duke"]
    with pytest.raises(AssertionError, match="that the deck lacks"):
        check(document)


def is_rejected(document):
    try:
        check(document)
    except AssertionError:
        return True
    return False


@pytest.mark.parametrize("option", [name for name in STANDARD if STANDARD[name] != RULEBOOK[name]])
def test_games_played_with_another_option_are_rejected(option):
    for document in replays("bloody-inn", "2xrandom", {option: RULEBOOK[option]}, 1, range(50)):
        check(document)
        document["run"]["rules"] = document["run"]["rules"] | STANDARD
        if is_rejected(document):
            return
    pytest.fail(f"the referee never noticed `{option}`")


def test_no_event_can_be_dropped_or_slipped_in():
    document = one_game("2xrandom", cards=ODD_DECK)
    assert_every_event_is_checked(check, document)


def test_every_part_of_the_outcome_is_checked():
    document = one_game()
    outcome = document["outcome"]
    changes = [{"unfinished": True}, {"scores": [-1] * 3}, {"win_shares": [0.25] * 3}]
    for part, wrong in [("metrics", -1.0), ("seat_metrics", [-1.0] * 3)]:
        changes += [{part: outcome[part] | {name: wrong}} for name in outcome[part]]
    for change in changes:
        with pytest.raises(AssertionError, match=r"outcome\."):
            check(document | {"outcome": outcome | change})
