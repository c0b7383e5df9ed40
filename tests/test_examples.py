"""The manual's examples run, each page in an empty folder of its own."""

import re
import sys

import pytest

from tests.support.command import ROOT, command
from tests.support.examples import run_examples

pytestmark = pytest.mark.usefixtures("default_players")

PAGES = [
    "players.md",
    "../README.md",
    "checkup.md",
    "questions.md",
    "training.md",
    "advice.md",
    "agents.md",
    "cards.md",
    "effects.md",
    "replays.md",
    "results.md",
    "rules.md",
    "runs.md",
    "scripts.md",
    "studies.md",
]


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_examples_run(page, here):
    run_examples(page)


def test_the_tutorial_can_be_followed_and_shows_what_it_says(here):
    run_examples("tutorial.md")
    assert (here / "gentle-run" / "plot.png").is_file()
    assert "War College" in command("rules citadels --rules standard:add=college.csv").out


@pytest.mark.parametrize("flag", ["--rules", "--players"])
def test_the_tables_of_ways_to_name_rules_and_players_are_valid(flag, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs" / "rules.md").read_text("utf-8")
    deck = ("deck.csv", "name,colour,cost,copies\nHut,red,1,50")
    for title, code in [
        ("mine.toml", ""),
        deck,
        *re.findall(r' title="(.*?)"\n(.*?)^```', text, re.S | re.M),
    ]:
        (tmp_path / title).write_text(code, "utf-8")
    table = text.split(f"| `{flag}` | means |")[1].split("\n\n")[0]
    ways = re.findall(r"^\| `(.*?)`", table, re.M)
    assert len(ways) >= 5
    for way in ways:
        brief = re.sub(r"\blearned(:budget=\w+)?", "learned:budget=1000", way)
        finished = command(f"simulate citadels {flag} {brief} --games 1")
        assert finished.status == 0, finished.err


def test_a_game_can_be_written_as_its_page_says(here, monkeypatch):
    monkeypatch.syspath_prepend(here)
    monkeypatch.delitem(sys.modules, "bazaar", raising=False)
    run_examples("your-game.md")
    assert sys.modules.pop("bazaar").Bazaar.debug().winners
