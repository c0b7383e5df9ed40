"""Run the examples on a page of the manual, in the working folder.

A block with `title="NAME"` is saved under that name. A `python` block is run, and so is each `citadels-sim`
line of an `sh` block, with at most a few games.
"""

import re
from pathlib import Path

from tests.support.command import ROOT, command


def run_examples(page):
    text, names, examples = (ROOT / "docs" / page).read_text("utf-8"), {}, 0
    for language, title, code in re.findall(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', text, re.S | re.M):
        if title:
            Path(title).write_text(code, "utf-8")
        elif language == "python":
            exec(compile(code, page, "exec"), names)
            examples += 1
        elif language == "sh":
            for line in re.findall("^citadels-sim (.*)", code.replace("\\\n", ""), re.M):
                amount = " --games 100" if line.startswith(("checkup", "cards")) or "--games" in line else ""
                finished = command(re.sub(r" --games \S+", "", line) + amount)
                assert finished.status == 0, finished.err
                examples += 1
    assert examples
