from pathlib import Path

import citadels_sim as cs

HEAD = 'game = "tower-of-doubt"\nseed = 1\ndefaults.games = 2000\n'
DUEL = """
[[step]]
verb = "simulate"
name = "duel"
players = "balanced,random"
"""
VANISHED = """
[[step]]
verb = "compare"
name = "vanished"
rules = ["standard", "vanished"]
each.weak = { players = "2xrandom" }
each.bold = { players = "bold.toml,balanced" }
show = ["rounds", { metric = "win_rate", subject = "seat 0" }]
"""
REPLAY = '\n[[step]]\nverb = "replay"\nindex = 3\n'


def run(text, file="study.toml", **arguments):
    Path(file).write_text(text, "utf-8")
    return cs.run(file, workers=1, **arguments)


def finding(text, **figures):
    lines = [f"figures.{name} = {{ {keys} }}" for name, keys in figures.items()]
    return "\n".join(["\n[[finding]]", f"text = '{text}'", *lines, ""])


def markdown_of(folder):
    return cs.report(folder, format="markdown")[0].read_text("utf-8")
