"""Every hint runs as it is printed."""

import re
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pytest

import citadels_sim as cs
from citadels_sim.strategies import defaults
from citadels_sim.verbs import VERBS, arguments
from tests.support.command import command

TOWER = "tower-of-doubt"
HINTS = [
    ("simulate citadels --players rush,3xbalanced --seating fixed", "among strong players"),
    ("simulate bloody-inn --games 4000", "evens out the seats"),
    (f"simulate {TOWER} --rules standard:rounds_to_win=1:starter=alternate --games 20", "weaker players"),
    (f"compare {TOWER} --players greedy,thief --rules standard --rules vanished", "who adapt"),
    (f"compare {TOWER} --rules standard --rules vanished", "narrow"),
    (f"compare {TOWER} --rules standard --rules standard:rounds_to_win=1", "narrow"),
    (
        f"compare {TOWER} --strategies random,expert --against greedy --games 1e5 --seating fixed",
        "each other",
    ),
    (f"sweep {TOWER} --players greedy,thief --vary rounds_to_win=1..3", "lowest point"),
    (f"tournament {TOWER} --strategies expert,random", "beat the leader"),
    ("cards citadels --players 4xbalanced --only 'town hall'", "a fair cost for Town Hall"),
    ("cards bloody-inn --players 2xbalanced", "a fair rank"),
    (
        f"balance {TOWER} --players 2xgreedy --goal rounds=0..1.9 --vary rounds_to_win=1 --budget 500",
        "mended",
    ),
    (
        f"balance {TOWER} --players 2xgreedy --goal seat_gap=0..0.3 --vary rounds_to_win=1 --games 30",
        "closely",
    ),
    (
        "balance citadels --players 4xrush --goal rounds=0..7 --vary districts_to_finish=3 --budget 500 "
        "--cards deck.csv --save best.toml",
        "mended",
    ),
    ("simulate citadels --from five.toml --games 10", "weaker players"),
    (f"advise {TOWER} 'my turn.toml' --games 4", "close actions"),
    (f"learn {TOWER} --budget 200", "keep it"),
    (f"learn {TOWER} --budget 200 --save 'my player.npz'", "such players"),
    (f"learn {TOWER} --budget 200 --out run", "such players"),
    (f"guide {TOWER} --budget 1000", "keep it"),
    (f"tune {TOWER} --strategy thief --budget 100", "longer"),
    (f"tune {TOWER} --strategy balanced --against master --budget 3e5 --games 1e4", "keep it"),
    (
        "priorities citadels --strategy random --decision turn --options build+end --against random --budget 500",
        "each other",
    ),
    (f"solve {TOWER} --gap 0.1", "habits"),
]


def test_every_verb_with_tables_has_its_hints_tried():
    """Those of `checkup` are many, and are tried with its other tests."""
    tried = {"checkup", *(line.split()[0] for line, _ in HINTS)}
    assert tried == {name for name, verb in VERBS.items() if verb.tables}


@pytest.mark.parametrize(("line", "purpose"), HINTS)
def test_a_hint_runs_as_printed(line, purpose, here, default_players, monkeypatch):
    monkeypatch.setattr(defaults, "USUAL", replace(defaults.USUAL, short_share=1e-6, checks_strength=False))
    cs.replay(TOWER, "2xgreedy", seed=1, at=2, save="my turn.toml")
    cs.replay("citadels", "5xbalanced", seed=1, at=2, save="five.toml")
    Path("deck.csv").write_text(
        "name,colour,cost,copies\n" + "".join(f"Hut {n},red,1,6\n" for n in range(12)), "utf-8"
    )
    Path("mine.npz").touch()
    few = "" if line.startswith("solve") else " --seed 1" if "--games" in line else " --seed 1 --games 100"
    first = command(line + few)
    assert first.status == 0, first.err
    [(said, hint)] = re.findall(r"^Next, (.*):\n  citadels-sim (.*)$", first.out, re.M)
    assert purpose in said
    amount, budget = arguments.read_amount, arguments.read_budget
    with (  # only the amounts are cut, once they have been read
        patch.object(arguments, "read_amount", lambda *given: replace(amount(*given), games=40)),
        patch.object(arguments, "read_budget", lambda given: min(budget(given), 1000)),
        patch("citadels_sim.verbs.learn.run.usual_budget", return_value=200),
    ):
        second = command(hint)
    assert second.status == 0, f"{hint}: {second.err}"


def test_a_hint_that_no_shell_could_hold_is_python(default_players):
    players = [{"extends": "greedy"}, "thief"]
    said = repr(cs.sweep(TOWER, players, vary="rounds_to_win=1,2", games=100, seed=1))
    [call] = re.findall(r"^  (citadels_sim\..*)$", said, re.M)
    assert eval(call, {"citadels_sim": cs}).run["players"] == ["custom", "thief"]
