"""A user's game is checked as it is played, and a failure names the line and the game."""

import re
from pathlib import Path

import pytest

import citadels_sim as cs
from tests.kit.kuhn_poker import in_a_file, line_of
from tests.support.command import command

FILE = Path(__file__).with_name("faulty.py")
GAME, PLAYERS = str(FILE), "2xrandom"
ROW, LARGE, ZERO = "outside its row of 3", "too large for 64 bits", "divides by zero"
PROBLEMS = {
    **dict.fromkeys(["next", "far", "negative"], ROW),
    **dict.fromkeys(["array", "tuple"], "outside its tuple or array"),
    **dict.fromkeys(["product", "power", "real"], LARGE),
    **dict.fromkeys(["floor", "modulo", "ratio"], ZERO),
    **dict.fromkeys(["silent", "undealt"], "no call of `ask` or `end_game`"),
    "score": "holds -2,147,483,648 to 2,147,483,647",
    "shift": "by 0 to 63 places",
    "member": "only the numbers from 0 to 62",
    "lowest": "`lowest` needs a set that is not empty",
    "limit": "`draw_below` needs a limit",
    "empty": "`draw_member` needs a set that is not empty",
    "shuffle": "beyond the end of its row",
    "loop": "this loop does not end",
    "assert": "AssertionError: a card is missing",
    "winner": "a winner is not at the table",
    "seat": "the seat that is asked is not at the table",
}
DEALING = "1 + draw_below(state.rng, rules.cards)"


def failure(fault, play):
    """Check the line of the error, and return its problem, its game's index and its seed."""
    with pytest.raises(cs.InputError) as caught:
        play(f"standard:fault={fault}")
    line = next(n for n, text in enumerate(FILE.read_text().split("\n"), 1) if text.endswith(f"# {fault}"))
    assert caught.value.where == f"{FILE}:{line}"
    found = re.fullmatch(r"(.*) This happened in game (\d+) of seed (\d+)\.", caught.value.problem)
    return found[1], int(found[2]), int(found[3])


def simulating(players=PLAYERS):
    return lambda rules: cs.simulate(GAME, players, rules=rules, games=100, seed=7, workers=1)


@pytest.mark.parametrize("fault", PROBLEMS)
def test_a_mistake_stops_the_run_at_its_line(fault):
    assert PROBLEMS[fault] in failure(fault, simulating())[0]


def test_the_game_that_is_named_is_the_first_that_fails_and_fails_again_in_a_replay():
    told = _, index, seed = failure("next", simulating())
    assert index > 0
    assert seed == 7
    assert failure("next", lambda rules: cs.replay(GAME, PLAYERS, rules=rules, seed=7, index=index)) == told
    assert cs.simulate(GAME, PLAYERS, rules="standard:fault=next", games=index, seed=7).run["games"] == index


def test_a_negative_index_of_an_array_or_a_tuple_counts_from_the_end():
    assert set(simulating()("standard").records().score) == {3 + 6}


def test_the_command_prints_one_line():
    Path("faulty.py").write_text(FILE.read_text())
    finished = command(f"simulate faulty.py --players {PLAYERS} --rules standard:fault=far --seed 1 --quiet")
    assert finished.status == 2
    assert re.fullmatch(r"faulty\.py:\d+: an index .* of seed 1\.\n", finished.err)


def test_search_is_checked():
    assert "outside its row of 4" in failure("imagined", simulating("ismcts:iterations=4,random"))[0]


def test_training_is_checked():
    assert ROW in failure("input", simulating("2xlearned:budget=200:runs=2"))[0]


def test_the_environments_are_checked():
    def play(rules):
        environment = cs.vector_env(GAME, 50, "random", rules=rules)
        _, info = environment.reset(seed=7)
        environment.step(info["action_mask"].argmax(1))

    told = _, index, seed = failure("next", play)
    mixed = "balanced,random"
    assert failure("next", lambda rules: cs.replay(GAME, mixed, rules=rules, seed=seed, index=index)) == told


@pytest.mark.parametrize(
    ("importing", "drawing"),
    [
        ("import numpy as np", "np.random.randint(1, 4)"),
        ("import random", "random.randint(1, 3)"),
        ("from random import randint", "randint(1, 3)"),
        ("from numpy import random", "random.randint(1, 4)"),
        ("from numpy.random import randint", "randint(1, 4)"),
        ("import numpy as np; RNG = np.random.default_rng(1)", "RNG.integers(1, 4)"),
    ],
)
def test_chance_from_anywhere_but_the_stream_is_refused(importing, drawing):
    file = in_a_file(("from enum", f"{importing}; from enum"), (DEALING, drawing))
    with pytest.raises(
        cs.InputError, match=rf"kuhn.py:{line_of(DEALING)}: these random numbers follow no seed"
    ):
        cs.list_rules(file)


def test_a_constant_that_is_drawn_as_the_file_runs_is_refused():
    drawn = ("from enum", "import random; LUCK = random.getrandbits(60); from enum")
    with pytest.raises(cs.InputError, match="changes each time that the file is run"):
        cs.list_rules(in_a_file(drawn, (DEALING, "1 + LUCK % 3")))


def test_an_error_follows_its_function_down_the_file():
    slip = ("state.table.staked[1] = 1", "state.table.staked[2] = 1")
    for lines in (0, 5):
        with pytest.raises(cs.InputError, match=rf"kuhn.py:{line_of(slip[0]) + lines}: an index"):
            cs.list_rules(in_a_file(slip, ("from enum", "\n" * lines + "from enum")))
