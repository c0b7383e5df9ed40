"""Each member of a team has the whole of its win, and rivals who tie share theirs."""

import re
from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim import kit
from citadels_sim.runner.estimates import fairness
from citadels_sim.stats.ratios import Estimate
from citadels_sim.store.documents import read_document, write_document

# Four players roll one die, and the option `kind` says who wins on each roll.
DICE = """
from enum import IntEnum
from citadels_sim.kit import *

Decision, Move = IntEnum("Decision", "GO"), IntEnum("Move", "ROLL THROW")
Kind = IntEnum("Kind", "TOGETHER EASY PARTNERS ROLES RIVALS TRAITOR", start=0)
WINNERS = (
    (15, 15, 0, 0, 0, 0),
    (15, 15, 15, 15, 15, 15),
    (5, 5, 5, 10, 10, 15),
    (3, 12, 5, 10, 6, 9),
    (1, 2, 4, 8, 3, 15),
    (1, 2, 14, 13, 11, 7),
)

class Rules(BaseRules):
    kind: int = choice(Kind.TOGETHER, "Who wins.")

class Table(BaseTable):
    pass

class Secret(BaseSecret):
    pass

class State(BaseState):
    table: Table
    secrets: Row[Secret] = row(4)
    rng: Stream

@entry
def start(state: State, rules: Rules, key: int) -> None:
    restart(state.rng, key)
    ask(state, 0, Decision.GO, bit(Move.ROLL) | bit(Move.THROW))

@kernel
def apply(state: State, rules: Rules, move: int) -> None:
    end_game(state, Status.FINISHED, WINNERS[rules.kind][draw_below(state.rng, 6)])

@entry
def resample(out: State, table: Table, secret: Secret, rules: Rules, stream: Stream) -> None:
    clear(out)
    copy(out.table, table)
    copy(out.secrets[table.seat], secret)
    restart(out.rng, fresh_key(stream))

GAME = Game(name="dice", player_counts=range(4, 5), state=State, rules=Rules, start=start, apply=apply,
            resample=resample, questions={Decision.GO: Question.among(Move, "How to roll.")})
"""


def played(kind, declared=None, **more):
    Path("dice.py").write_text(DICE.replace("Game(", f"Game(whole_wins={declared}, "))
    return cs.simulate("dice.py", "4xrandom", rules=f"standard:kind={kind}", games=40_000, seed=1, **more)


def win_rates(result):
    return list(result.tables["seats"].query("metric == 'win_rate'").estimate)


@pytest.mark.parametrize(
    ("kind", "declared", "sixths"),
    [
        ("together", None, [2, 2, 2, 2]),
        ("easy", None, [6, 6, 6, 6]),
        ("partners", None, [3.5, 2.5, 3.5, 2.5]),
        ("roles", None, [3, 3, 3, 3]),
        ("rivals", None, [1.75, 1.75, 1.25, 1.25]),
        ("traitor", True, [4, 4, 3, 3]),
        ("partners", False, [1.75, 1.25, 1.75, 1.25]),
    ],
)
def test_what_each_seat_wins(kind, declared, sixths):
    assert win_rates(played(kind, declared)) == pytest.approx([each / 6 for each in sixths], abs=0.01)


def test_the_answer_says_how_often_cooperating_players_win():
    result = played("together")
    assert repr(result).startswith(f"The players win {win_rates(result)[0]:.1%}")
    assert "fair" not in repr(result)
    assert not result.tables["health"].estimate.any()
    changed = cs.compare("dice.py", "4xrandom", rules=["standard", "standard:kind=easy"], games=1000, seed=1)
    assert changed.tables["effects"].estimate.max() == pytest.approx(4 / 6, abs=0.05)
    assert not changed.tables["health_effects"].estimate.any()
    kit.check_game("dice.py", games=2)


def test_a_change_in_what_cooperating_players_win_is_theirs_together():
    Path("dice.py").write_text(DICE)
    options = {"players": "4xrandom", "games": 1000, "seed": 1}
    compared = cs.compare("dice.py", rules=["standard", "standard:kind=easy"], **options)
    swept = cs.sweep("dice.py", vary="kind=together,easy", **options)
    assert "raises the players' joint win rate by 6" in repr(compared)
    assert repr(swept).startswith("The players' joint win rate runs from 3")
    for result in (compared, swept):
        assert "win rate of" not in " ".join(repr(result).split())
        assert re.findall("win_rate of (the players|seat)", repr(result.full())) == ["the players"]
    parted = cs.compare("dice.py", rules=["standard", "standard:kind=rivals"], **options)
    assert "joint" not in repr(parted)


def test_a_teams_fair_share_is_a_half():
    result = played("partners")
    assert "a fair share is 50%" in repr(result)
    assert result.tables["health"].estimate[0] == pytest.approx(0.5 / 6, abs=0.01)


def test_a_run_that_was_saved_with_split_wins_goes_on_with_them():
    played("together", out="run")
    assert win_rates(cs.resume("run", games=41_000)) == pytest.approx([2 / 6] * 4, abs=0.01)
    cs.simulate("dice.py", "4xrandom", games=1, seed=1, out="old")
    manifest = read_document(Path("old/manifest.json"))
    write_document(Path("old/manifest.json"), manifest | {"version": "0.2.0"})
    assert win_rates(cs.resume("old", games=40_000, trust=True)) == pytest.approx([0.5 / 6] * 4, abs=0.01)


def test_a_game_that_everyone_always_wins_must_say_whether_they_cooperate():
    Path("dice.py").write_text(DICE.replace("choice(Kind.TOGETHER", "choice(Kind.EASY"))
    with pytest.raises(cs.InputError, match="whole_wins=True"):
        cs.simulate("dice.py", "4xrandom", games=10)


def test_rivals_who_look_like_one_team_have_their_gap_measured():
    wins = {0: Estimate(1.0, 0.99, 1.0), 1: Estimate(0.0, 0.0, 0.01)}
    assert fairness([0, 1], lambda seat, _: wins[seat], 0.95, sides=1)["seat_gap"].low == 0.98
