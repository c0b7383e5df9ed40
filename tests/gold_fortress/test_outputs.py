"""Every output says that the game is a reconstruction."""

import csv
import json

import pytest
from matplotlib.text import Text

import citadels_sim as cs
from tests.gold_fortress.positions import GAME
from tests.support.command import command

RUN = {"games": 100, "seed": 1, "workers": 1}
RULES = ["reconstruction", "reconstruction:max_tasks=3"]

RESULTS = {
    "simulate": lambda: cs.simulate(GAME, **RUN),
    "compare": lambda: cs.compare(GAME, rules=RULES, **RUN),
}
OUTPUTS = RESULTS | {
    "replay": lambda: cs.replay(GAME, seed=1),
    "games": cs.list_games,
    "rules": lambda: cs.list_rules(GAME),
    "strategies": lambda: cs.list_strategies(GAME),
    "features": lambda: cs.list_features(GAME),
}


def says_so(text):
    """The preset is called `reconstruction` too, so that word alone would prove nothing."""
    unwrapped = " ".join(text.split())
    phrases = ["is a reconstruction", "assumed rules", "stand-in cards", "not the published game"]
    return all(phrase in unwrapped for phrase in phrases)


@pytest.mark.parametrize("verb", OUTPUTS)
def test_text_json_and_notebooks_say_so(verb):
    output = OUTPUTS[verb]()
    assert says_so(str(output))
    assert says_so(output.to_json())
    assert says_so(output._repr_html_())


@pytest.mark.parametrize("flags", ["", "--quiet", "--json"])
@pytest.mark.parametrize("line", [f"simulate {GAME} --games 100", f"replay {GAME}"])
def test_the_terminal_says_so(line, flags):
    finished = command(f"{line} --seed 1 {flags}")
    assert finished.status == 0
    assert says_so(finished.out)


@pytest.mark.parametrize("verb", RESULTS)
def test_the_plot_and_each_saved_file_say_so(verb, tmp_path):
    result = RESULTS[verb]()
    assert any(says_so(text.get_text()) for text in result.plot().findobj(Text))
    result.save(tmp_path)
    assert says_so(json.loads((tmp_path / "result.json").read_text("utf-8"))["run"]["caveat"])
    for table in result.tables:
        rows = list(csv.DictReader((tmp_path / f"{table}.csv").read_text("utf-8-sig").splitlines()))
        assert rows
        assert all(says_so(row["caveat"]) for row in rows)


def test_a_save_file_says_so(tmp_path):
    cs.replay(GAME, seed=1, save=tmp_path / "game.save", at=1)
    assert says_so((tmp_path / "game.save").read_text("utf-8"))
