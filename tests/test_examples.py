"""The manual's examples run, each page in an empty folder of its own.

A block with `title="NAME"` is saved under that name. A `python` block is run, and so is each `citadels-sim`
line of an `sh` block, with at most a few games.
"""

import re

import pytest

from tests.support.command import ROOT, command

PAGES = [
    "../README.md",
    "solving.md",
    "questions.md",
    "strategies.md",
    "cards.md",
    "replays.md",
    "results.md",
    "rules.md",
    "runs.md",
    "scripts.md",
    "statistics.md",
    "studies.md",
]


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, names, examples = (ROOT / "docs" / page).read_text("utf-8"), {}, 0
    for language, title, code in re.findall(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', text, re.S | re.M):
        if title:
            (tmp_path / title).write_text(code, "utf-8")
        elif language == "python":
            exec(compile(code, page, "exec"), names)
            examples += 1
        elif language == "sh":
            for line in re.findall("^citadels-sim (.*)", code.replace("\\\n", ""), re.M):
                finished = command(re.sub(r"--games \S+", "--games 100", line))
                assert finished.status == 0, finished.err
                examples += 1
    assert examples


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
        finished = command(f"simulate citadels {flag} {way} --games 1")
        assert finished.status == 0, finished.err
