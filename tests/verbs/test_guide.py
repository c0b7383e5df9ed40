"""A guide is a short page, whose script wins what the page says."""

import tomllib
from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim.catalogue import find_game
from citadels_sim.games import GAMES
from citadels_sim.verbs.guide import rules
from citadels_sim.verbs.guide.rules import MOST_RULES, GuideRule
from tests.kit.conftest import nothing_registered  # noqa: F401
from tests.kit.kuhn_poker import in_a_file
from tests.support import plots
from tests.support.command import ROOT, command

pytestmark = pytest.mark.usefixtures("default_players")


def test_the_saved_script_wins_what_the_page_says():
    result = cs.guide("tower-of-doubt", rules="vanished", budget=2e5, games=4000, seed=1, save="mine.toml")
    advice, strength = result.tables["advice"], result.tables["strength"].query("metric == 'win_rate'")
    assert 2 <= len(advice) <= MOST_RULES
    assert advice.estimate.is_monotonic_decreasing
    assert advice.low.iloc[0] > 0.01
    script = tomllib.loads(Path("mine.toml").read_text("utf-8"))
    assert sorted(rule["why"] for each in ("look", "place") for rule in script.get(each, [])) == sorted(
        advice.rule
    )
    assert list(strength.rival) == ["expert", "master"]
    for row in strength.itertuples():
        played = cs.simulate("tower-of-doubt", ["mine.toml", row.rival], rules="vanished", games=4000, seed=1)
        assert played.tables["strategies"].estimate.iloc[0] == pytest.approx(row.estimate)
    assert strength.low.iloc[0] > 0.4
    chart = result.tables["chart"]
    first = chart[chart.decision == chart.decision.iloc[0]]
    assert sorted(plots.cells(plots.drawn(result).axes[0]).values()) == pytest.approx(sorted(first.estimate))


def test_a_learned_teacher_is_one_learner_and_the_page_says_so():
    result = cs.guide("tower-of-doubt", strategy="learned:budget=1000:runs=2", budget=500, games=100, seed=1)
    told = " ".join(str(result.full()).split())
    assert "the first learner alone" in told
    assert "in every interval" not in told


def test_threads_do_not_change_it():
    one, three = (cs.guide("tower-of-doubt", budget=500, games=100, seed=1, workers=each) for each in (1, 3))
    assert one.run["script"] == three.run["script"]


def test_a_lone_player_of_the_inn_is_guided_to_a_high_score():
    result = cs.guide("bloody-inn", seats=1, budget=500, games=300, seed=1)
    at_random = cs.simulate("bloody-inn", "random", games=300, seed=1).tables["strategies"]
    assert " scores " in repr(result).partition("\n")[0]
    scores = (each.query("metric == 'score'").iloc[0] for each in (result.tables["strength"], at_random))
    assert next(scores).low > next(scores).high


def test_a_users_own_game_gets_a_guide():
    game = in_a_file()
    cs.guide(game, strategy="balanced", budget=500, games=100, seed=1, save="mine.toml")
    played = cs.simulate(game, "mine.toml,random", games=20_000, seed=1).tables["strategies"]
    assert played.query("metric == 'score'").low.iloc[0] > 0


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (GuideRule(names=("king", "thief")), "Choose king, else thief."),
        (
            GuideRule((rules.Test("hand_size", 1, False), rules.Test("has_crown", 0, False)), ("magician",)),
            "If you hold at most 1 card and you do not hold the crown, choose magician.",
        ),
        (
            GuideRule((rules.Test("gold", 2, True), rules.Test("gold", 2, False)), best="rank", sign=-1),
            "If you have 2 gold, take the character with the lowest rank.",
        ),
        (GuideRule(best="their_hand"), "Take the character with the most cards."),
        (
            GuideRule(only=rules.Test("earns", 2, True)),
            "Take any character whose income for you is at least 2.",
        ),
    ],
)
def test_a_rule_is_told_in_the_games_words(rule, words):
    assert rule.words(find_game("citadels"), "character") == words


def test_a_move_is_told_as_something_to_do():
    rule = GuideRule(names=("gold", "smithy"))
    assert rule.words(find_game("citadels"), "move") == "Choose to gather gold, else to use the Smithy."


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_each_shipped_guide_is_its_scripts_rules(game):
    folder = ROOT / "reports" / "guides" / game.name
    script = tomllib.loads((folder / "guide.toml").read_text("utf-8"))
    told = [rule["why"] for each in game.decisions for rule in script.get(each, [])]
    assert 5 <= len(told) <= MOST_RULES
    assert all(each in (folder / "README.md").read_text("utf-8") for each in told)


def test_a_search_cannot_be_the_teacher():
    assert "a search has none" in command("guide tower-of-doubt --strategy ismcts").err
