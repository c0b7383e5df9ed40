"""The kernels play Tower of Doubt as the referee reads the rules, and it notices when they do not."""

import copy
from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from tests.support import refereeing
from tests.support.doctoring import assert_every_event_is_checked
from tests.support.replays import replays
from tests.tower_of_doubt import long_referee
from tests.tower_of_doubt.house_rules import OPTIONS, PRESETS, STRATEGIES
from tests.tower_of_doubt.referee import PLACES, TOWERS, check

GAME = "tower-of-doubt"


def one_game(players="2xrandom", rules="standard", seed=1, views=False):
    [document] = replays(GAME, players, rules, seed, [0], views)
    return document


def all_of(document, kind):
    return [event for event in document["events"] if event["event"] == kind]


# The kernels agree with the referee


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("preset", PRESETS)
def test_presets_are_played_by_the_rules(preset, strategy):
    for document in replays(GAME, f"{strategy},balanced", preset, 1, range(4), views=True):
        check(document)


options = st.fixed_dictionaries({name: st.sampled_from(values) for name, values in OPTIONS.items()})
tables = st.lists(st.sampled_from(STRATEGIES), min_size=2, max_size=2).map(",".join)


@settings(max_examples=120, suppress_health_check=[HealthCheck.too_slow])
@given(options, tables, st.integers(0, 2**32 - 1), st.booleans())
def test_house_rules_are_played_by_the_rules(options, players, seed, views):
    document = one_game(players, options, seed, views)
    assert document["run"]["rules"] == options
    check(document)


@pytest.mark.parametrize("equal_sums", OPTIONS["equal_sums"])
def test_both_twos_against_an_equal_sum_is_played_by_the_rules(equal_sums):
    rules = {"twos_win": False, "equal_sums": equal_sums, "rounds_to_win": 9}
    used = sum(map(check, replays(GAME, "2xrandom", rules, 1, range(10))), Counter())
    assert used["equal, both 2s"] > 0


def test_the_towers_are_shuffled_turned_and_hidden_fairly():
    rules = {"vanished_tower": True, "rounds_to_win": 9}
    documents = list(replays(GAME, "2xrandom", rules, 1, range(60)))
    rows = [event["faces"] for document in documents for event in all_of(document, "towers")]
    seen = Counter(each for row in rows for each in enumerate(row))
    ways = Counter(tower[turn:] + tower[:turn] for tower in TOWERS for turn in range(4))
    cells = [(place, faces) for place in range(6) for faces in ways]
    expected = [len(rows) * ways[faces] / ways.total() for _, faces in cells]
    assert chisquare([seen[cell] for cell in cells], expected).pvalue > 0.001

    vanished = Counter(event["tower"] for document in documents for event in all_of(document, "vanish"))
    assert chisquare([vanished[place] for place in PLACES]).pvalue > 0.001


def test_the_long_run_says_what_it_saw(capsys):
    refereeing.main(GAME, check, long_referee.draw_sitting, long_referee.RARE_RULES, ["3"])
    printed = capsys.readouterr().out
    assert printed.startswith("3 games and ")
    assert all(word in printed for word in ["claim", *long_referee.RARE_RULES])


# The presets are the published ones

STANDARD = {
    "vanished_tower": False,
    "peek_vanished": False,
    "rounds_to_win": 3,
    "twos_win": True,
    "equal_sums": "holder-of-two",
    "starter": "leader",
    "level_starter": "swap",
}
CHANGES = {"standard": {}, "vanished": {"vanished_tower": True}}


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_has_its_options(preset):
    assert one_game(rules=preset)["run"]["rules"] == STANDARD | CHANGES[preset]


# The referee rejects doctored replays


@pytest.fixture(scope="module")
def honest():
    return one_game(rules="vanished", views=True)


@pytest.fixture
def document(honest):
    return copy.deepcopy(honest)


def test_a_wrong_value_is_rejected_with_its_place(document):
    event = all_of(document, "look")[0]
    event["value"] += 1
    place = f"seed 1, index 0, event {document['events'].index(event)}"
    with pytest.raises(AssertionError, match=rf"{place}: look\.value"):
        check(document)


def test_two_towers_of_one_shape_are_rejected(document):
    event = all_of(document, "towers")[0]
    event["faces"] = ["◆◆◇◇" if faces in ("◆◇◆◇", "◇◆◇◆") else faces for faces in event["faces"]]
    with pytest.raises(AssertionError, match="the six towers"):
        check(document)


def test_an_offer_to_look_at_the_vanished_tower_is_rejected(document):
    all_of(document, "decision")[0]["legal"] = PLACES
    with pytest.raises(AssertionError, match="the legal options of `look`"):
        check(document)


def test_a_view_of_the_vanished_towers_faces_is_rejected(document):
    diamonds = all_of(document, "decision")[0]["view"]["diamonds"]
    diamonds[diamonds.index(None)] = 0
    with pytest.raises(AssertionError, match=r"view\.diamonds"):
        check(document)


def test_a_view_of_the_value_that_the_rival_saw_is_rejected(document):
    all_of(document, "decision")[1]["view"]["value_seen"] = all_of(document, "look")[0]["value"]
    with pytest.raises(AssertionError, match=r"view\.value_seen"):
        check(document)


@pytest.mark.parametrize(
    "change",
    [
        {"vanished_tower": False},
        {"peek_vanished": True},
        {"rounds_to_win": 8},
        {"twos_win": False},
        {"equal_sums": "draw"},
        {"starter": "trailer"},
        {"starter": "alternate"},
        {"level_starter": "keep"},
    ],
    ids=str,
)
def test_games_played_by_other_rules_are_rejected(change):
    def check_by_the_changed_rules():
        for document in replays(GAME, "2xrandom", "vanished:rounds_to_win=9", 1, range(5)):
            document["run"]["rules"] |= change
            check(document)

    with pytest.raises(AssertionError, match="expected: "):
        check_by_the_changed_rules()


def test_no_event_can_be_dropped_or_slipped_in():
    document = one_game()
    assert_every_event_is_checked(check, document)


def test_every_part_of_the_outcome_is_checked(document):
    outcome = document["outcome"]
    changes = [{"unfinished": True}, {"scores": [0, 0]}, {"win_shares": [0.5, 0.5]}]
    changes += [{"metrics": outcome["metrics"] | {name: -1.0}} for name in outcome["metrics"]]
    for change in changes:
        with pytest.raises(AssertionError, match=r"outcome\."):
            check(document | {"outcome": outcome | change})
