"""Every verb works for a game in plain Python, from a file or from a class."""

import linecache
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import citadels_sim as cs
from citadels_sim import catalogue, kit
from citadels_sim.jit.compile_watch import watch_compiling
from citadels_sim.runner.packing import pack
from citadels_sim.verbs import VERBS
from tests.support.command import command
from tests.tabletop.support import BAZAAR, EXAMPLES, at_random, playthroughs, refusal, small

GREEDY = {"name": "greedy", "bid": [{"choose": [0]}], "buy": [{"best": "3 * points + coins"}]}
STUDY = """
game = "bazaar.py"
seed = 1
defaults = { games = 200, budget = 300 }
step = [
    { verb = "simulate", players = "greedy.toml,ismcts:iterations=5" },
    { verb = "compare", rules = ["standard", "standard:palace.cost=6:hand_size=5"], attribute = true },
    { verb = "sweep", vary = "camel.cost=3,4" },
    { verb = "balance", goal = "score=0..99", vary = "hand_size=3,4" },
    { verb = "tournament", strategies = "greedy.toml,random" },
    { verb = "tune", strategy = "greedy.toml" },
    { verb = "learn" },
    { verb = "advise", position = { choices = [0, 1, 0, 0] } },
    { verb = "guide" },
    { verb = "priorities", decision = "buy" },
    { verb = "cards" },
    { verb = "checkup", seats = 2 },
]
"""


@pytest.fixture
def bazaar():
    for ending in (".py", ".csv"):
        shutil.copy(Path(BAZAAR).with_suffix(ending), ".")
    return "bazaar.py"


def test_every_verb_with_a_result_runs_in_a_study_and_is_reported(bazaar):
    script = '[params]\nworth = { value = 3, min = 0, max = 9 }\n\n[[buy]]\nbest = "worth * points + coins"\n'
    Path("greedy.toml").write_text(script)
    Path("study.toml").write_text(STUDY)
    study = cs.run("study.toml", out="study", quiet=True)
    assert study.steps.keys() == {name for name, verb in VERBS.items() if verb.tables} - {"solve"}
    assert command("report study --out report").status == 0


def test_scripts_python_strategies_and_learners_beat_random_players(bazaar):
    @cs.strategy("bazaar", "buy")
    def dearest(view):
        best = view.options[0]
        for option in view.options:
            best = option if view.points(option) >= view.points(best) else best
        return best

    learned = cs.learn(bazaar, budget=20_000, games=100, seed=1, quiet=True).player
    for player in (GREEDY, dearest, learned):
        rows = cs.simulate(bazaar, [player, "3xrandom"], games=2000, seed=1, quiet=True).tables["strategies"]
        assert rows.query("strategy != 'random' and metric == 'win_rate'").low.item() > 0.35


def test_a_method_can_be_a_feature_of_the_position_or_of_each_option():
    player = """
        @feature
        def reds(self):
            return sum(each.suit == "red" for each in self.hand)

        @feature
        def matches(self, card):
            return sum(each.rank == card.rank for each in self.hand)
    """
    rules = """
        self.deck.move_all(to=self.pile)
        card = a.choose("take", [*self.pile, "pass"])
        a.score = a.reds() if card == "pass" else 10 + a.matches(card)
    """
    script = {"take": [{"when": "reds == 2", "choose": ["pass"]}, {"when": "matches == 0", "best": "rank"}]}
    file = small(rules, player=player)
    result = cs.simulate(file, [script, "2xrandom"], seating="fixed", games=500, seed=1, quiet=True)
    assert set(result.records(quiet=True).query("seat == 0").score) == {2, 10}
    assert {"reds", "matches", "rank"} <= set(result.decisions(features=True, quiet=True))
    peeking = small(rules, player=player.replace("self.hand", "self.left.hand"))
    assert "a feature reads a card or a secret that this player does not know" in refusal(peeking)


def test_changes_to_the_cards_act_and_compile_nothing(bazaar):
    def score(**more):
        return (
            at_random(bazaar, 4, 500, **more).tables["strategies"].query("metric == 'score'").estimate.item()
        )

    usual = score()
    Path("more.csv").write_text("Name;Copies;Cost;Points\nGem;20;1;9\n")
    Path("other.csv").write_text("name,copies,starter,coins\nTin,9,5,1\n")
    with watch_compiling() as watch:
        assert score(rules="standard:camel.points=5") > usual + 2
        assert score(rules="standard:add=more.csv") > usual + 15
        assert score(cards="other.csv") == 0
    assert watch.functions == 0
    with pytest.raises(cs.InputError, match="has room for 128 cards, and these rules have 538"):
        score(rules="standard:camel.copies=498")


def test_several_decks_and_hundreds_of_kinds_work():
    Path("spells.csv").write_text("name,power\n" + "".join(f"Spell {n},{n}\n" for n in range(300)))
    Path("more.csv").write_text("name,power\nDoom,9999\n")
    rules = """
        self.spells.shuffle()
        self.spells.deal(5, to=self.pile)
        a.score = a.choose("spell", self.pile).power
        b.score = max(each.power for each in SPELLS)
    """
    file = small(rules, "SPELLS = Cards('spells.csv')", game="spells = Zone(SPELLS, seen_by=NOBODY)")
    script = {"spell": [{"when": "is_spell_7", "best": "1"}, {"best": "power"}]}
    result = cs.simulate(
        file,
        [script, "2xrandom"],
        rules="standard:spells.add=more.csv",
        seating="fixed",
        games=3000,
        seed=1,
        quiet=True,
    )
    scores = result.records(quiet=True).groupby("seat").score
    assert (scores.get_group(0).median(), scores.get_group(2).min()) == (pytest.approx(260, abs=6), 9999)
    assert (scores.get_group(0) == 7).mean() == pytest.approx(5 / 301, abs=0.008)
    assert "From the spells to the pile: Spell " in repr(cs.replay(file, "3xrandom", seed=1))


def test_the_card_that_is_weighed_is_dealt_to_the_player():
    file = small("a.wants_to('go')\nfor p in self.players:\n    p.score = sum(c.rank for c in p.hand)")
    result = cs.cards(file, "3xrandom", metric="score", games=20_000, seed=1, quiet=True)
    worths = result.tables["cards"].query("metric == 'worth'").set_index("card").estimate
    assert worths["red 3"] == pytest.approx(-worths["blue 1"], abs=0.05)
    assert (worths["red 3"] > 0.8, worths["red 2"]) == (True, pytest.approx(0, abs=0.03))
    assert "cost" not in repr(result)


def test_a_saved_run_keeps_its_files_and_a_position_is_its_history(bazaar):
    result = cs.simulate(bazaar, [GREEDY, "random"], games=200, seed=1, out="run", quiet=True)
    told = repr(cs.replay("run", index=5, save="position.toml", at=12))
    advice = cs.advise(bazaar, "position.toml", players="2xrandom", games=200, seed=1, quiet=True)
    decision = [each for each in cs.replay("run", index=5, views=True).events if each["event"] == "decision"][
        11
    ]
    assert advice.run["from"]["position"] == decision["view"]
    for each in (bazaar, "bazaar.csv"):
        Path(each).unlink()
    catalogue._from_files.clear()
    assert repr(cs.replay("run", index=5)) == told
    assert cs.load("run").records(quiet=True).equals(result.records(quiet=True))


def test_a_replay_names_the_cards_and_shows_the_table(bazaar):
    told = repr(cs.replay(bazaar, "2xrandom", seed=1))
    assert "From P0's deck to P0's hand: Copper, Copper, Copper, Copper." in told
    assert "| P1: gold: 2; score: 0; deck: Copper; hand: Copper, Copper, Copper, Copper" in told
    assert "Everyone learns `sum((card.coins for card in player.hand))`: 4." in told


def test_in_play_a_number_means_itself_and_a_rivals_hand_is_not_shown(bazaar, monkeypatch, capsys):
    typed = iter(["2", "quit"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    cs.play(bazaar, "you,random", seed=1)
    out = capsys.readouterr().out
    assert 'P0 chooses, for "bid": 2.' in out
    assert "From P1's deck to P1's hand: ?, ?, ?, ?." in out
    assert "P1     gold 2, score 0 | deck: 1 face down | hand: 4 face down" in out


def in_a_cell(text):
    name, names = "/tmp/ipykernel_1/2.py", {"__name__": "__main__"}
    linecache.cache[name] = len(text), None, text.splitlines(keepends=True), name
    exec(compile(text, name, "exec"), names)
    return names


def test_a_notebooks_class_plays_as_its_file_does_and_follows_its_globals(bazaar):
    names = in_a_cell(
        Path(bazaar).read_text().replace("self.rounds(8)", "self.rounds(LENGTH)") + "LENGTH = 8\n"
    )
    saved = at_random(names["Bazaar"], games=300, out="run")
    assert saved.tables["seats"].equals(at_random(bazaar, games=300).tables["seats"])
    catalogue._registered.clear()
    kit.register(names["Bazaar"])
    scores = cs.replay("run", index=7).outcome["scores"]
    assert scores == [each.score for each in names["Bazaar"].debug(seed=1, index=7, players=3).players]
    names["LENGTH"] = 2
    assert at_random(names["Bazaar"], games=10).tables["metrics"].estimate.iloc[0] == 2


def test_a_game_travels_whole_to_another_process(bazaar):
    played = next(playthroughs(bazaar, 1))
    Path("packed").write_bytes(pack(played.variant))
    code = (
        "import pickle; from citadels_sim.runner.plan import Plan; from citadels_sim.runner.playthrough import *\n"
        "variant = pickle.load(open('packed', 'rb')); game = Playthrough(Plan([variant], 1), variant, 0)\n"
        "print(list(game.play_out())[-1])"
    )
    Path("bazaar.csv").unlink()
    told = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert told.strip() == str(list(played.play_out())[-1])


@pytest.mark.parametrize("name", ["night_market", "liars_dice"])
def test_the_environments_tell_an_agent_what_each_action_is(name):
    env = cs.gym_env(EXAMPLES[name])
    observation, info = env.reset(seed=1)
    names = np.array(env.unwrapped.observation_names)[observation != 0].tolist()
    assert any(("/its part number" if name == "liars_dice" else "me+0 hand has") in each for each in names)
    for _ in range(200):
        observation, _, is_over, _, info = env.step(int(np.flatnonzero(info["action_mask"])[-1]))
        if is_over:
            break
    assert is_over
