"""The kernels play Citadels as the referee reads the rules, and the referee notices when they do not."""

import copy
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.citadels import long_referee
from tests.citadels.house_rules import CARD_EDITS, ODD_DECK, OPTIONS, PLAYER_COUNTS, PRESETS, STRATEGIES
from tests.citadels.referee import check
from tests.support import refereeing
from tests.support.replays import replays


def one_game(players="4xrandom", rules="standard", seed=1, views=False, cards=None):
    [document] = replays("citadels", players, rules, seed, [0], views, cards)
    return document


# The kernels agree with the referee


@pytest.mark.parametrize("count", PLAYER_COUNTS)
@pytest.mark.parametrize("preset", PRESETS)
def test_presets_are_played_by_the_rules(preset, count):
    seed = 10 * PRESETS.index(preset) + count
    mixed = ",".join(STRATEGIES[(seed + seat) % len(STRATEGIES)] for seat in range(count))
    check(one_game(f"{count}xrandom", preset, seed, views=seed % 3 == 0))
    check(one_game(mixed, preset, seed, views=seed % 3 == 1))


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
tables = st.sampled_from(PLAYER_COUNTS).flatmap(
    lambda count: st.lists(st.sampled_from(STRATEGIES), min_size=count, max_size=count).map(",".join)
)
seeds = st.integers(0, 2**32 - 1)


@repeatable(60)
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


@repeatable(30)
@given(options, tables, seeds, st.booleans())
def test_new_cards_with_old_powers_are_played_by_the_rules(options, players, seed, views):
    check(one_game(players, options, seed, views, ODD_DECK))


@pytest.mark.parametrize("count", [2, 4, 7])
def test_copies_of_a_power_are_played_by_the_rules(count):
    copies = {edit: 4 for edit in CARD_EDITS if edit.endswith(".copies")}
    rules = {"duplicates": "allowed", "gather_gold": 5, **copies}
    for document in replays("citadels", f"{count}xrandom", rules, 1, range(4)):
        check(document)


def test_the_long_run_says_what_it_saw(capsys):
    refereeing.main("citadels", check, long_referee.draw_sitting, long_referee.POWERS, ["3"])
    printed = capsys.readouterr().out
    assert printed.startswith("3 games and ")
    assert all(word in printed for word in ["end_turn", *long_referee.POWERS])


def test_the_referee_imports_nothing_from_the_simulator():
    code = "import sys, tests.citadels.referee; assert 'citadels_sim' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], check=True)


# The presets and cards are the published ones

STANDARD = {
    "tie_break": "none",
    "early_income": "none",
    "destroy_price": "cost",
    "killed_reveal": "when-called",
    "duplicates": "forbidden",
    "king_face_up": True,
    "haunted_last_round": True,
    "ability_timing": "any-time",
    "killed_gathers": False,
    "thief_takes": "all",
    "districts_to_finish": 8,
    "starting_gold": 2,
    "starting_cards": 4,
    "gather_gold": 2,
    "first_bonus": 4,
    "finish_bonus": 2,
    "colour_bonus": 3,
    "smithy_price": 2,
    "smithy_cards": 3,
    "laboratory_gold": 1,
    "merchant_gold": 1,
    "architect_cards": 2,
    "architect_builds": 3,
    "destroy_discount": 1,
    "max_rounds": 100,
}
FIRST_EDITION = {"tie_break": "district-value", "destroy_price": "value", "killed_reveal": "round-end"}
CHANGES = {
    "standard": {},
    "first-edition": FIRST_EDITION,
    "arclight-2006": {"early_income": "king+merchant+warlord"},
    "english-2010": {
        "tie_break": "district-cost+gold",
        "killed_reveal": "round-end",
        "king_face_up": False,
        "haunted_last_round": False,
        "ability_timing": "fixed",
    },
    "german-2000": FIRST_EDITION | {"smithy_price": 3, "smithy_cards": 2},
}

# name: (colour, cost, copies, value, power)
DISTRICTS = {
    "Manor": ("yellow", 3, 5, 3, "none"),
    "Castle": ("yellow", 4, 4, 4, "none"),
    "Palace": ("yellow", 5, 3, 5, "none"),
    "Temple": ("blue", 1, 3, 1, "none"),
    "Church": ("blue", 2, 3, 2, "none"),
    "Monastery": ("blue", 3, 3, 3, "none"),
    "Cathedral": ("blue", 5, 2, 5, "none"),
    "Tavern": ("green", 1, 5, 1, "none"),
    "Market": ("green", 2, 4, 2, "none"),
    "Trading Post": ("green", 2, 3, 2, "none"),
    "Docks": ("green", 3, 3, 3, "none"),
    "Harbor": ("green", 4, 3, 4, "none"),
    "Town Hall": ("green", 5, 2, 5, "none"),
    "Watchtower": ("red", 1, 3, 1, "none"),
    "Prison": ("red", 2, 3, 2, "none"),
    "Battlefield": ("red", 3, 3, 3, "none"),
    "Fortress": ("red", 5, 2, 5, "none"),
    "Haunted City": ("purple", 2, 1, 2, "haunted-city"),
    "Keep": ("purple", 3, 2, 3, "keep"),
    "Laboratory": ("purple", 5, 1, 5, "laboratory"),
    "Smithy": ("purple", 5, 1, 5, "smithy"),
    "Observatory": ("purple", 5, 1, 5, "observatory"),
    "Graveyard": ("purple", 5, 1, 5, "graveyard"),
    "Library": ("purple", 6, 1, 6, "library"),
    "School of Magic": ("purple", 6, 1, 6, "school-of-magic"),
    "Dragon Gate": ("purple", 6, 1, 8, "none"),
    "University": ("purple", 6, 1, 8, "none"),
    "Great Wall": ("purple", 6, 1, 6, "great-wall"),
}


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_has_the_options_and_cards_of_its_edition(preset):
    rules = dict(one_game("4xrush", preset)["run"]["rules"])
    districts = {
        card["name"]: (
            card["colour"],
            card["cost"],
            card["copies"],
            card["value"] or card["cost"],
            card["power"],
        )
        for card in rules.pop("cards")
        if card["copies"] > 0
    }
    left_out = ["Great Wall"] if preset == "german-2000" else []
    assert rules == STANDARD | CHANGES[preset]
    assert districts == {name: row for name, row in DISTRICTS.items() if name not in left_out}


@pytest.mark.parametrize(
    ("colour", "cards", "gold"),
    [("yellow", 12, 46), ("blue", 11, 28), ("green", 20, 50), ("red", 11, 28), ("purple", 12, 58)],
)
def test_each_colour_has_its_published_totals(colour, cards, gold):
    costs = [cost for each, cost, copies, *_ in DISTRICTS.values() if each == colour for _ in range(copies)]
    assert (len(costs), sum(costs)) == (cards, gold)


def test_every_option_is_drawn():
    assert OPTIONS.keys() == STANDARD.keys()


# The referee rejects doctored replays


@pytest.fixture(scope="module")
def honest():
    return one_game("4xbalanced", views=True)


@pytest.fixture
def document(honest):
    return copy.deepcopy(honest)


def first(document, kind):
    return next(event for event in document["events"] if event["event"] == kind)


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
    events = document["events"]
    for place in range(len(events) + 1):
        with pytest.raises(AssertionError, match="earthquake"):
            check(document | {"events": [*events[:place], {"event": "earthquake"}, *events[place:]]})
    for place in range(len(events)):
        with pytest.raises(AssertionError):
            check(document | {"events": events[:place] + events[place + 1 :]})


def test_every_part_of_the_outcome_is_checked():
    document = one_game("4xbalanced")
    outcome = document["outcome"]
    changes = [{"unfinished": True}, {"scores": [0] * 4}, {"win_shares": [0.25] * 4}]
    changes += [{"metrics": outcome["metrics"] | {name: -1.0}} for name in outcome["metrics"]]
    for change in changes:
        with pytest.raises(AssertionError, match=r"outcome\."):
            check(document | {"outcome": outcome | change})
