"""The guide's own game, as it is or with a slip in it."""

import re
from pathlib import Path

from tests.support.command import ROOT

GUIDE = (ROOT / "docs" / "adding-a-game.md").read_text("utf-8")
SOURCE = re.search(r'title="kuhn.py"\n(.*?)^```', GUIDE, re.S | re.M)[1]


def edited(*edits):
    """Each edit is some text, and what to put in place of its first occurrence."""
    text = SOURCE
    for old, new in edits:
        assert old in text
        text = text.replace(old, new, 1)
    return text


def in_a_file(*edits):
    Path("kuhn.py").write_text(edited(*edits), "utf-8")
    return "kuhn.py"


def in_a_notebook(*edits):
    names = {"__name__": "__main__"}
    exec(compile(edited(*edits), "<ipython-input-1>", "exec"), names)
    return names["GAME"]


def line_of(text):
    return SOURCE[: SOURCE.index(text)].count("\n") + 1
