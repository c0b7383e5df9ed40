"""The kernels play Citadels as the referee reads the rules, and the referee notices when they do not."""

import copy
import json
from itertools import pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.citadels import long_referee
from tests.citadels.house_rules import (
    CARD_EDITS,
    CARD_EDITS_2016,
    ODD_DECK,
    OPTIONS,
    PLAYER_COUNTS,
    PRESETS,
    PRESETS_2016,
    STRATEGIES,
    UNIQUES,
    legal_characters,
)
from tests.citadels.referee import check
from tests.support.doctoring import assert_every_event_is_checked, first
from tests.support.replays import replays


def one_game(players="4xrandom", rules="standard", seed=1, views=False, cards=None):
    [document] = replays("citadels", players, rules, seed, [0], views, cards)
    return document


def half_random(script, count):
    """One script to a table, since reading a script takes longer than checking a game."""
    return ",".join([script, "random"][seat % 2] for seat in range(count))


# The kernels agree with the referee


@pytest.mark.parametrize("count", PLAYER_COUNTS)
@pytest.mark.parametrize("preset", PRESETS)
def test_presets_are_played_by_the_rules(preset, count):
    seed = 11 * PRESETS.index(preset) + count
    script = STRATEGIES[seed % len(STRATEGIES)] if seed % 2 else "random"
    check(one_game(half_random(script, count), preset, seed, views=seed % 7 == 0))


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


options = st.fixed_dictionaries(each_of(OPTIONS))
card_edits = st.fixed_dictionaries({}, optional=each_of(CARD_EDITS))
tables = st.builds(half_random, st.sampled_from(STRATEGIES), st.sampled_from(PLAYER_COUNTS))
seeds = st.integers(0, 2**32 - 1)


@repeatable(14)
@given(options, card_edits, tables, seeds, st.booleans())
def test_house_rules_are_played_by_the_rules(options, edits, players, seed, views):
    document = one_game(players, options | edits, seed, views)
    rules = document["run"]["rules"]
    cards = {card["name"].lower().replace(" ", "_"): card for card in rules["cards"]}
    assert {name: rules[name] for name in options} == options
    for edit, value in edits.items():
        name, column = edit.split(".")
        assert cards[name][column] == value
    check(document)


@repeatable(6)
@given(options, tables, seeds, st.booleans())
def test_new_cards_with_old_powers_are_played_by_the_rules(options, players, seed, views):
    check(one_game(players, options, seed, views, ODD_DECK))


@pytest.mark.parametrize("count", [2, 4, 7])
def test_copies_of_a_power_are_played_by_the_rules(count):
    copies = {edit: 4 for edit in CARD_EDITS if edit.endswith(".copies")}
    rules = {"duplicates": "allowed", "gather_gold": 5, **copies}
    for document in replays("citadels", f"{count}xrandom", rules, 1, range(4)):
        check(document)


@pytest.mark.parametrize("preset", PRESETS_2016)
def test_the_2016_sets_are_played_by_the_rules(preset):
    seed = PRESETS_2016.index(preset)
    for count in [PLAYER_COUNTS[seed], PLAYER_COUNTS[seed - 3]]:
        check(one_game(half_random("balanced", count), preset, seed, views=count <= 4))


@st.composite
def tables_of_2016(draw):
    """The players, with a legal cast for so many and any uniques."""
    players = draw(tables)
    cast = [draw(st.sampled_from(names)) for names in legal_characters(players.count(",") + 1).values()]
    uniques = draw(st.permutations(UNIQUES))[: draw(st.sampled_from([14, 30, 5]))]
    characters = "+".join(name for name in cast if name != "none")
    return players, {"extends": "edition-2016", "characters": characters, "uniques": "+".join(uniques)}


@repeatable(14)
@given(tables_of_2016(), seeds, st.booleans())
def test_any_cast_and_uniques_are_played_by_the_rules(table, seed, views):
    check(one_game(*table, seed, views))


@repeatable(8)
@given(tables_of_2016(), options, st.fixed_dictionaries(each_of(CARD_EDITS_2016)), seeds, st.booleans())
def test_house_rules_for_2016_are_played_by_the_rules(table, options, edits, seed, views):
    players, rules = table
    check(one_game(players, rules | options | edits, seed, views))


@pytest.mark.parametrize("edition", ["classic", "2016"])
def test_the_long_run_says_what_it_saw(edition, capsys):
    long_referee.main(["2", "--edition", edition])
    printed = capsys.readouterr().out
    assert printed.startswith("2 games and ")
    assert all(word in printed for word in ["end_turn", *long_referee.EDITIONS[edition][1]])


# The referee rejects doctored replays


@pytest.fixture(scope="module")
def honest():
    return one_game("4xbalanced", views=True)


@pytest.fixture
def document(honest):
    return copy.deepcopy(honest)


def test_a_wrong_amount_of_gold_is_rejected_with_its_place(document):
    event = first(document, "gold")
    event["gold"] = 3
    place = f"seed 1, index 0, event {document['events'].index(event)}"
    with pytest.raises(AssertionError, match=rf"{place}: gold.gold\s+expected: 2\s+actual: +3"):
        check(document)


def test_a_missing_legal_option_is_rejected(document):
    decision = first(document, "decision")
    decision["legal"].remove(next(name for name in decision["legal"] if name != decision["choice"]))
    with pytest.raises(AssertionError, match="the legal options of `pick`"):
        check(document)


def test_a_view_that_shows_too_much_is_rejected(document):
    first(document, "decision")["view"]["face_down"] = first(document, "face_down")["character"]
    with pytest.raises(AssertionError, match="the keys of view"):
        check(document)


def test_a_view_that_shows_a_rivals_hand_is_rejected(document):
    first(document, "decision")["view"]["players"][1]["hand"] = document["events"][2]["cards"]
    with pytest.raises(AssertionError, match=r"view\.players"):
        check(document)


def test_a_stacked_deck_is_rejected(document):
    cards = first(document, "shuffle")["cards"]
    cards[-1] = "Keep" if cards[-1] != "Keep" else "Manor"
    with pytest.raises(AssertionError, match=r"shuffle\.cards"):
        check(document)


def test_a_face_up_king_is_rejected_where_the_rules_forbid_it():
    document = one_game(rules="english-2010")
    first(document, "face_up")["character"] = "king"
    with pytest.raises(AssertionError, match=r"face_up\.character"):
        check(document)


def test_no_event_can_be_dropped_or_slipped_in():
    document = one_game("4xbalanced", {"max_rounds": 3})
    assert_every_event_is_checked(check, document)


def test_every_part_of_the_outcome_is_checked():
    document = one_game("4xbalanced")
    outcome = document["outcome"]
    changes = [{"unfinished": True}, {"scores": [0] * 4}, {"win_shares": [0.25] * 4}]
    changes += [{"metrics": outcome["metrics"] | {name: -1.0}} for name in outcome["metrics"]]
    for change in changes:
        with pytest.raises(AssertionError, match=r"outcome\."):
            check(document | {"outcome": outcome | change})


# The referee rejects doctored replays of the 2016 edition

SECRETIVE = {
    "extends": "edition-2016",
    "characters": "magistrate+blackmailer+wizard+emperor+cardinal+alchemist+scholar+diplomat+tax-collector",
    "uniques": "museum+theater+poor-house",
    "museum.cost": 0,
    "theater.cost": 0,
    "poor_house.cost": 0,
    "starting_cards": 7,
    "max_rounds": 8,
}
PAYMENTS = ["tax", "collect", "refund", "bribe", "expose", "pay", "poor_house"]


@pytest.fixture(scope="module")
def honest_2016():
    """The first game at this table that has every payment and every secret."""
    document = next(
        each
        for each in replays("citadels", "6xrandom", SECRETIVE, 1, range(50), views=True)
        if {event["event"] for event in each["events"]} >= {*PAYMENTS, "museum", "theater"}
    )
    check(document)
    return json.dumps(document)


@pytest.fixture
def document_2016(honest_2016):
    return json.loads(honest_2016)


@pytest.mark.parametrize("kind", PAYMENTS)
def test_a_wrong_payment_of_2016_is_rejected(document_2016, kind):
    first(document_2016, kind)["gold"] += 1
    with pytest.raises(AssertionError, match=rf"{kind}\.gold"):
        check(document_2016)


@pytest.mark.parametrize("secret", ["real_warrant", "real_threat", "seen", "tucked", "got"])
def test_a_secret_that_reaches_the_next_seat_is_rejected(document_2016, secret):
    views = [event["view"] for event in document_2016["events"] if "view" in event]
    knowing, unknowing = next(pair for pair in pairwise(views) if pair[0][secret] and not pair[1][secret])
    unknowing[secret] = knowing[secret]
    with pytest.raises(AssertionError, match=rf"view\.{secret}"):
        check(document_2016)


def test_an_emperor_who_may_keep_the_crown_is_rejected(document_2016):
    decision = next(event for event in document_2016["events"] if event.get("decision") == "crown")
    decision["legal"].append(f"seat {decision['seat']}")
    with pytest.raises(AssertionError, match="the legal options of `crown`"):
        check(document_2016)


def test_a_scholar_who_loses_a_card_is_rejected(document_2016):
    shuffles = [event for event in document_2016["events"] if event["event"] == "shuffle"]
    shuffles[1]["cards"].pop()
    with pytest.raises(AssertionError, match=r"shuffle\.cards"):
        check(document_2016)
