"""Strategies written in Python."""

import inspect
import random

import numpy as np
import pytest

import citadels_sim as cs
from citadels_sim.catalogue import find_game
from citadels_sim.engine.rules import read_rules
from citadels_sim.strategies.python.compiler import compile_answer
from citadels_sim.strategies.python.snapshot import Snapshot
from citadels_sim.strategies.python.view import Lexicon
from tests.support.command import command

GAME = "citadels"
LIKED = ("king", "Merchant")


def tables(player, games=200, **more):
    result = cs.simulate(GAME, [player, "3xbalanced"], games=games, seed=1, **more)
    return result.tables["seats"].to_dict(), result.tables["metrics"].to_dict()


def worth(view, option):
    return view.earns(option) + view.held_chance(option) + (option == "建築家")


def varied(view):
    if view.decision != "pick":
        return view.options[-1] if len(view.options) > 2 else None
    if view.gold >= 4 and "architect" in view.options:
        return "architect"
    for name in LIKED:
        if name in view.options and view.chance(0.8):
            return name
    best, top = None, -1.0
    for option in view.options:
        if worth(view, option) > top and option not in ("thief", "bishop"):
            best, top = option, worth(view, option)
    return best


def test_compiled_and_uncompiled_play_the_same_games():
    compiled, plain = (cs.strategy(GAME, "pick", "build", compiled=each)(varied) for each in (True, False))
    assert tables(compiled, 40) == tables(plain, 40) != tables("balanced:pick=king", 40)


def test_it_plays_as_the_same_script_does_and_a_change_takes_effect_at_once():
    least = [4]

    def rich():
        gold = least[0]

        @cs.strategy(GAME, "pick", parent="rush")
        def sniper(view):
            return "architect" if view.gold >= gold and "architect" in view.options else None

        return sniper

    for least[0] in (4, 1):
        script = {
            "extends": "rush",
            "params": {"least": least[0]},
            "pick": {"choose": "architect", "when": "gold >= least"},
        }
        assert tables(rich()) == tables(script)


def test_uncompiled_it_can_print_and_keep_notes(capsys):
    seen = []

    @cs.strategy(GAME, "pick", compiled=False)
    def talker(view):
        seen.append(view.gold)
        print(view.options)

    tables(talker, 4, workers=2)
    assert seen[0] == 2
    assert "'king'" in capsys.readouterr().out


def test_a_file_names_its_function_and_is_read_afresh(here):
    source = """import citadels_sim as cs

@cs.strategy("citadels", "pick")
def royal(view):
    return "{}" if "{}" in view.options else None
"""
    for character in ("king", "thief"):
        (here / "bots.py").write_text(source.format(character, character))
        assert tables("bots.py:royal") == tables(f"balanced:pick={character}")
    assert "[bots.py:3]" in command("replay citadels --players bots.py:royal,random --seed 1").out
    for spec, problem in [("bots.py", "as in bots.py:royal"), ("bots.py:loyal", 'Did you mean "royal"')]:
        assert problem in command(f"simulate citadels --players {spec},random").err
    with pytest.raises(cs.InputError, match="a script cannot use Python"):
        tables({"extends": "bots.py:royal"})


def test_a_file_that_cannot_run_is_blamed_by_line(here):
    for text, problem in [
        ("\n\ndef broken(:\n", "bots.py:3: invalid syntax"),
        ("\n1 / 0\n", "bots.py:2: ZeroDivisionError"),
    ]:
        (here / "bots.py").write_text(text)
        finished = command("simulate citadels --players bots.py:any,random")
        assert (finished.status, finished.err[: len(problem)]) == (2, problem)


WEIGHTS = np.zeros(4)


def misspelt_feature(view):
    return "king" if view.glod else None  # here


def misspelt_name(view):
    return "kng"  # here


def writes(view):
    view.gold = 5  # here


def returns_a_number(view):
    return 3  # here


def opens_a_file(view):
    open("notes.txt")  # here  # noqa: PTH123, SIM115


def illegal(view):
    if view.gold > 3:
        return "king"  # here
    return None


def out_of_bounds(view):
    return "king" if WEIGHTS[view.gold] > 1 else None  # here


def past_the_options(view):
    return view.options[7]  # here


def wrong_kind(view):
    return None if view.cost(view.options[0]) else "king"  # here


def raises(view):
    if view.gold > 6:
        raise ValueError(f"too rich with {view.gold}")  # here


def line_of(function):
    lines, first = inspect.getsourcelines(function)
    return first + next(number for number, line in enumerate(lines) if "# here" in line)


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize(
    ("function", "problem"),
    [
        (misspelt_feature, 'unknown feature "glod". Did you mean "gold"'),
        (misspelt_name, 'unknown name "kng". Did you mean "king"'),
        (writes, "cannot write to its view"),
        (returns_a_number, "returns an option, the name of one, or None"),
        (opens_a_file, "open|notes.txt"),
        (illegal, r'at `pick` in game \d+: "king" is not legal now'),
        (out_of_bounds, r"in game \d+: IndexError"),
        (past_the_options, "IndexError"),
        (wrong_kind, '"cost" describes a district, but `pick` chooses a character'),
        (raises, r"ValueError: too rich with \d+"),
    ],
)
def test_a_fault_stops_the_run_with_the_users_own_line(function, problem, compiled, here):
    with pytest.raises(cs.InputError, match=problem) as caught:
        tables(cs.strategy(GAME, "pick", compiled=compiled)(function))
    assert str(caught.value).startswith(f"{__file__}:{line_of(function)}: {function.__name__} ")
    assert len(caught.value.problem) < 300


def test_the_game_that_is_named_fails_when_replayed():
    players = [cs.strategy(GAME, "pick", compiled=False)(raises), "3xbalanced"]
    with pytest.raises(cs.InputError) as caught:
        cs.simulate(GAME, players, seed=1)
    index = int(str(caught.value).split("in game ")[1].split(":")[0])
    assert index > 0
    cs.replay(GAME, players, seed=1, index=index - 1)
    with pytest.raises(cs.InputError, match=f"in game {index}:"):
        cs.replay(GAME, players, seed=1, index=index)


@pytest.mark.parametrize(
    ("player", "problem"),
    [
        (lambda: cs.strategy(GAME)(lambda view: random.choice(view.options)), "unrepeatable"),
        (lambda: cs.strategy(GAME)(lambda view: view.options[np.random.randint(2)]), "unrepeatable"),
        (lambda: cs.strategy("tower-of-doubt")(varied), 'for the game "tower-of-doubt"'),
        (lambda: cs.strategy(GAME, "pik")(varied), 'Did you mean "pick"'),
        (lambda: cs.strategy(GAME)(worth), "takes one argument"),
        (lambda: varied, "put @citadels_sim.strategy"),
    ],
)
def test_a_bad_declaration_is_refused(player, problem):
    with pytest.raises(cs.InputError, match=problem):
        tables(player())


def test_names_are_looked_up_when_compiling_and_never_compared_as_text():
    @cs.strategy("tower-of-doubt")
    def by_name(view):
        if view.decision == "look" and "tower 2" in view.options:
            return "tower 2"
        return None

    lexicon = Lexicon(read_rules(find_game("tower-of-doubt"), None))
    assert "unicode_eq" not in compile_answer(Snapshot(by_name), lexicon).library.get_llvm_str()
