"""A replay plots each seat's chance to win."""

import re

import pytest

import citadels_sim as cs
from citadels_sim.stats.ratios import Estimate
from citadels_sim.verbs.replay.chances import Prospect, turning_points
from tests.support.command import command


def test_each_point_is_what_advise_gives_for_the_choice_that_was_made(here):
    given = {"players": "expert,thief", "seating": "fixed", "seed": 3}
    told = cs.replay("tower-of-doubt", at=4, save="fourth.toml", **given)
    made = [each for each in told.events if "legal" in each][3]
    actions = cs.advise("tower-of-doubt", "fourth.toml", given["players"], games=2000, seed=3).tables[
        "actions"
    ]
    [axes] = told.plot().axes
    assert [line.get_label() for line in axes.lines] == ["P0 (expert)", "P1 (thief)"]
    drawn = dict(zip(*axes.lines[made["seat"]].get_data(), strict=True))
    assert drawn[4] == pytest.approx(100 * actions[actions.action == made["choice"]].estimate.iloc[0])
    assert re.search(f"#4 place: {made['choice']}", repr(told))


def test_turning_points_are_the_largest_clear_swings_at_different_times():
    curves = {0: [0.5, 0.52, 0.9, 0.7, 0.6, 0.3], 1: [0.5, 0.48, 0.2, 0.21, 0.22, 0.23]}
    points = [
        Prospect(10 * turn + seat, seat, Estimate(chance, chance - 0.02, chance + 0.02))
        for seat, curve in curves.items()
        for turn, chance in enumerate(curve)
    ]
    assert [(before.number, after.number) for before, after in turning_points(points)] == [
        (10, 20),
        (20, 30),
        (40, 50),
    ]


def test_the_command_writes_a_new_picture_and_overwrites_none(here):
    assert command("replay tower-of-doubt --seed 1 --plot game.png").status == 0
    picture = (here / "game.png").read_bytes()
    assert picture == cs.replay("tower-of-doubt", seed=1).plot().png()
    assert "nothing is ever overwritten" in command("replay tower-of-doubt --seed 2 --plot game.png").err
    assert "must end in .png" in command("replay tower-of-doubt --plot game.pdf").err
