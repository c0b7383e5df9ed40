"""A guide is a short page, whose script wins what the page says."""

import re
import tomllib
from pathlib import Path

import numpy as np
import pytest

import citadels_sim as cs
from citadels_sim.catalogue import find_game
from citadels_sim.engine.rules import read_rules
from citadels_sim.games import GAMES
from citadels_sim.verbs.guide import rules
from citadels_sim.verbs.guide.drafts import Drafter
from citadels_sim.verbs.guide.examples import ACTIONS, BLOCK, DECISION, STEP, Examples, usable_features
from citadels_sim.verbs.guide.rules import MOST_ADVICE, MOST_COMMON_SENSE, MOST_CRITERIA, GuideRule
from citadels_sim.verbs.guide.wording import rule_words
from tests.kit.conftest import nothing_registered  # noqa: F401
from tests.kit.kuhn_poker import in_a_file
from tests.support import plots
from tests.support.command import ROOT, command

pytestmark = pytest.mark.usefixtures("default_players")


def has(feature, low=-np.inf, high=np.inf):
    return rules.Test(feature, low, high)


NEVER_STEAL_A_3 = GuideRule(only=(has("theirs", 1), has("known_value", 3, 3)), avoids=True)


def test_the_saved_script_wins_what_the_page_says():
    result = cs.guide("tower-of-doubt", rules="vanished", budget=4e4, games=4000, seed=1, save="mine.toml")
    advice, strength = result.tables["advice"], result.tables["strength"].query("metric == 'win_rate'")
    assert 2 <= len(advice) <= MOST_ADVICE
    assert advice.estimate.is_monotonic_decreasing
    assert (advice.low > 0).all()
    script = tomllib.loads(Path("mine.toml").read_text("utf-8"))
    written = [rule for each in ("look", "place") for rule in script.get(each, [])]
    told = [row["rule"] for name in ("advice", "common_sense") for _, row in result.tables[name].iterrows()]
    assert sorted(rule["why"] for rule in written) == sorted(told)
    assert not re.search("expected|chance", str(written))
    assert list(strength.rival) == ["expert", "master"]
    for row in strength.itertuples():
        played = cs.simulate("tower-of-doubt", ["mine.toml", row.rival], rules="vanished", games=4000, seed=1)
        assert played.tables["strategies"].estimate.iloc[0] == pytest.approx(row.estimate)
    assert strength.low.iloc[0] > 0.4
    chart = result.tables["chart"]
    first = chart[chart.decision == chart.decision.iloc[0]]
    assert sorted(plots.cells(plots.drawn(result).axes[0]).values()) == pytest.approx(sorted(first.estimate))
    assert first.estimate.max() - first.estimate.min() > 0.5


def test_the_page_says_that_its_teacher_is_one_learner_and_that_too_few_games_prove_no_rule():
    result = cs.guide("tower-of-doubt", strategy="learned:budget=1000:runs=2", budget=500, games=10, seed=1)
    told = " ".join(str(result.full()).split())
    assert "the first learner alone" in told
    assert "in every interval" not in told
    assert result.tables["advice"].empty
    assert "No rule showed a clear worth in 10 games" in told


def test_threads_do_not_change_it():
    one, three = (cs.guide("tower-of-doubt", budget=500, games=2000, seed=1, workers=each) for each in (1, 3))
    assert "[[place]]" in one.run["script"]
    assert one.run["script"] == three.run["script"]


def test_a_lone_player_of_the_inn_is_guided_to_a_high_score():
    result = cs.guide("bloody-inn", seats=1, budget=500, games=300, seed=1)
    at_random = cs.simulate("bloody-inn", "random", games=300, seed=1).tables["strategies"]
    assert " scores " in repr(result).partition("\n")[0]
    scores = (each.query("metric == 'score'").iloc[0] for each in (result.tables["strength"], at_random))
    assert next(scores).low > next(scores).high


def test_a_users_own_game_gets_a_guide():
    game = in_a_file()
    cs.guide(game, strategy="balanced", budget=500, games=20_000, seed=1, save="mine.toml")
    played = cs.simulate(game, "mine.toml,random", games=20_000, seed=1).tables["strategies"]
    assert played.query("metric == 'score'").low.iloc[0] > 0


def examples_of(name, decision, offers, steps=1):
    """Each offer maps its actions' names to the teacher's odds and to those features that are not 0."""
    ruleset = read_rules(game := find_game(name), None)
    kind = game.questions[game.decisions[decision]].kind
    numbers = {name: number for number, name in ruleset.vocabularies[kind].names.items()}
    made = np.zeros((len(offers), BLOCK + 1 + len(usable_features(game, None))))
    made[:, DECISION], made[:, ACTIONS] = game.decisions[decision], list(map(len, offers))
    made[:, STEP] = steps
    listed = [
        [numbers[action], odds, *(values.get(each.name, 0) for each in usable_features(game, kind))]
        for offer in offers
        for action, (odds, values) in offer.items()
    ]
    return Examples(ruleset, decision, made, np.array(listed))


def test_the_search_finds_what_a_teacher_never_does():
    def offer(known, theirs):
        shuns = theirs and known == 3
        return {
            "tower 1": (0.01 if shuns else 0.99, {"known_value": known, "theirs": theirs, "rough_value": 2}),
            "tower 2": (0.99 if shuns else 0.01, {"known_value": 99, "rough_value": 1}),
        }

    offers = [offer(known, theirs) for known in (2, 3, 4) for theirs in (0, 1)]
    best, *_ = Drafter(examples_of("tower-of-doubt", "place", offers), 0).prohibitions(
        [GuideRule(best="rough_value")]
    )
    assert best.rule == NEVER_STEAL_A_3


def test_a_prohibition_is_obeyed_by_the_script():
    game = find_game("tower-of-doubt")

    def steals_of_a_3(*place):
        script, found = rules.script_of(game, {"place": [*place, GuideRule(only=(has("theirs", 1),))]}), 0
        for index in range(0, 120, 2):
            played = cs.replay(game.name, [script, "greedy"], seed=1, index=index, seating="fixed")
            for event in (each for each in played.events if each.get("seat") == 0):
                if event["event"] == "look":
                    seen = event["tower"], event["value"]
                found += event["event"] == "steal" and seen == (event["tower"], 3)
        return found

    assert steals_of_a_3() > steals_of_a_3(NEVER_STEAL_A_3) == 0


def test_declining_is_never_told_as_taking_the_cheapest_card():
    offer = {"none": (0.9, {}), "Peasant": (0.09, {"money": 4}), "Baron": (0.01, {"money": 8})}
    examples = examples_of("bloody-inn", "dismiss", [offer])
    by_features = [each for each in examples.choices if not each.names]
    assert not any((examples.preferred(each) & examples.called("none")).any() for each in by_features)
    assert Drafter(examples, 0).additions([])[0].rule == GuideRule(names=("none",))


def test_a_routine_lists_building_after_the_gathering_that_it_waits_for():
    turns = ["gold cards rob", "build end rob", "gold cards kill", "build end", "gold cards", "build end"]
    offers = [{move: (0.5, {}) for move in each.split()} for each in turns]
    examples = examples_of("citadels", "turn", offers, steps=[1, 2] * 3)
    routine = examples.in_order_of_play(GuideRule(names=("build", "rob", "gold", "kill")))
    assert routine.names == ("rob", "gold", "build", "kill")


def test_a_guide_reads_no_probability():
    chances = [{"tower 1": (0.9, {"diamonds": 0.75}), "tower 2": (0.1, {"diamonds": 0.25})}]
    assert examples_of("tower-of-doubt", "look", chances).choices == []
    usable = [each for game in GAMES for name, each in game.features.items() if name in game.phrases]
    assert [each.name for each in usable if re.search("chance|expect|likely|estimate", each.help)] == []


@pytest.mark.parametrize(
    ("game", "decision", "rule", "words"),
    [
        ("citadels", "pick", GuideRule(names=("king", "thief")), "Pick the King, or failing that the Thief."),
        (
            "citadels",
            "pick",
            GuideRule((has("hand_size", 0, 0), has("has_crown", 0, 0)), ("magician",)),
            "If you hold no cards and you do not hold the crown, pick the Magician.",
        ),
        (
            "citadels",
            "pick",
            GuideRule((has("gold", 2), has("gold", high=4)), best="rank", sign=-1),
            "If you have 2 to 4 gold, pick the character with the lowest rank.",
        ),
        (
            "citadels",
            "swap",
            GuideRule(best="their_hand"),
            "Swap hands with the player who holds the most cards.",
        ),
        (
            "citadels",
            "turn",
            GuideRule(names=("gold", "smithy", "build")),
            "Do all of these that you can, in this order: gather gold, use the Smithy, build.",
        ),
        (
            "gold-fortress",
            "welcome",
            GuideRule(only=(has("can_complete", 1),), best="symbols", sign=-1),
            "Welcome a spirit that can complete a task (of several, the one with the fewest symbols).",
        ),
        (
            "tower-of-doubt",
            "place",
            NEVER_STEAL_A_3,
            "Never put a marker on a tower that your rival owns and that you saw to be worth exactly 3.",
        ),
    ],
)
def test_a_rule_is_told_in_the_games_words(game, decision, rule, words):
    assert rule_words(read_rules(find_game(game), None), decision, rule) == words


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_each_shipped_guide_is_its_scripts_rules_and_each_is_worth_having(game):
    folder = ROOT / "reports" / "guides" / game.name
    script, page = (
        tomllib.loads((folder / "guide.toml").read_text("utf-8")),
        (folder / "README.md").read_text("utf-8"),
    )
    written = [rule for each in game.decisions for rule in script.get(each, [])]
    advice = dict(re.findall(r"(?m)^\| \d+ \| (.*) \| \S+ pp \((\S+) to", page))
    assert 7 <= len(advice) <= MOST_ADVICE
    assert all(low.startswith("+") and float(low) > 0 for low in advice.values())
    sense = [rule["why"] for rule in written if rule["why"] not in advice]
    assert len(sense) == len(written) - len(advice) <= MOST_COMMON_SENSE
    line = "".join(re.findall("Common sense.*", page)).lower()
    assert all(each.lower().rstrip(".") in line for each in sense)
    for rule in written:
        read = re.findall(r"[a-z_]+", f"{rule.get('when', '')} {rule.get('best', '')}")
        features = [each for each in read if each in game.features]
        assert len(features) <= MOST_CRITERIA
        assert set(features) <= game.phrases.keys()


def test_a_search_cannot_be_the_teacher():
    assert "a search has none" in command("guide tower-of-doubt --strategy ismcts").err
