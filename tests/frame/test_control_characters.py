"""Control characters in a user's text stay text, wherever it is shown."""

import re
import sys
import tomllib
from pathlib import Path

import pytest

import citadels_sim as cs
from tests.support.command import command

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such names")

GAME = "tower-of-doubt"
PLAYER, RULES = "me\x1b[2J\x07.toml", "house\x9b2J\r.toml"


def assert_is_text(text):
    assert not re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", text.replace("\r\n", "\n"))


@pytest.fixture(autouse=True)
def _files(here):
    Path(PLAYER).write_text('extends = "greedy"')
    Path(RULES).write_text("rounds_to_win = 2")


def test_a_result_is_text_in_every_form():
    result = cs.compare(GAME, [PLAYER, "random"], rules=["standard", RULES], games=40, seed=1, out="run")
    played = cs.replay("run", variant=Path(RULES).stem)
    files = [*Path("run").glob("*.csv"), *(each for each in cs.report("run") if each.suffix != ".png")]
    forms = [repr(result.full()), result._repr_html_(), repr(played)]
    for text in (*forms, repr(result), played._repr_html_(), *(each.read_bytes().decode() for each in files)):
        assert_is_text(text)
    assert all(r"me\x1b[2J\x07" in text for text in forms)
    assert r"me\x1b[2J\x07" in Path("run/strategies.csv").read_text("utf-8")


@pytest.mark.parametrize(
    "line",
    [
        f"tune {GAME} --strategy '{PLAYER}' --against '{PLAYER}' --budget 500",
        f"balance {GAME} --players '2x{PLAYER}' --goal rounds=2..3 --vary rounds_to_win=1..2 --budget 500",
    ],
    ids=["tune", "balance"],
)
def test_a_command_prints_only_text_and_saves_a_file_that_opens(line):
    finished = command(f"{line} --rules '{RULES}' --games 20 --seed 1 --save 'best\x1b.toml'")
    assert finished.status == 0
    saved = Path("best\x1b.toml").read_bytes().decode()
    assert_is_text(finished.out + finished.err + saved)
    tomllib.loads(saved)
