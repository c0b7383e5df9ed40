"""The built-in games go through `kit.check_game`'s checks. Each adds only `invariants.check(state, rules)`."""

import os
import subprocess
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim import conformance
from citadels_sim.catalogue.declarations import check_declarations
from citadels_sim.conformance import Subject
from citadels_sim.games import GAMES
from citadels_sim.strategies.lookup import built_in_names
from tests.support.recorded import assert_is_current

HAS_BOUNDS_CHECKS = "NUMBA_BOUNDSCHECK" in os.environ
# It compiles a script that no other test needs, and can find more with bounds checks on than off.
ONLY_WITH_BOUNDS_CHECKS = {conformance.every_feature_can_be_read_at_every_decision}


@cache
def subject(game):
    quick = [name for name in built_in_names(game) if name not in ("ismcts", "advisor", "expert")]
    return Subject(game, import_module(f"tests.{game.folder.name}.invariants").check, quick, games=1)


def each_of(checks):
    due = [check for check in checks if HAS_BOUNDS_CHECKS or check not in ONLY_WITH_BOUNDS_CHECKS]
    return pytest.mark.parametrize("check", due, ids=lambda check: check.__name__)


each_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
each_table = pytest.mark.parametrize(
    ("game", "preset", "seats"),
    [
        pytest.param(game, preset, seats, id=f"{game.name}-{preset}-{seats}")
        for game in GAMES
        for preset, seats in subject(game).tables
    ],
)


@each_game
def test_every_game_is_declared_as_a_users_must_be(game):
    check_declarations(game)


@each_game
def test_every_games_folder_has_the_same_files(game):
    shared = "options state view metrics features observation"
    for name in [
        *(f"{each}.py" for each in shared.split()),
        "strategies/balanced.toml",
        "strategies/expert.toml",
    ]:
        assert (game.folder / name).is_file()
    assert (game.folder / "cards.py").is_file() == bool(game.card_files)


@each_table
@each_of(conformance.TABLE_CHECKS)
def test_at_every_table(check, game, preset, seats):
    check(subject(game), preset, seats)


@each_game
@each_of(conformance.GAME_CHECKS)
def test_in_every_game(check, game):
    check(subject(game))


@each_game
def test_recorded_games_are_unchanged(game):
    """If a change of rules or of luck is meant, raise the game's `version` too."""
    folder = Path(__file__).parent / game.folder.name / "recorded"
    presets = list(game.presets)
    for name, players, preset in [
        ("balanced", ["balanced"] * game.usual_players, presets[0]),
        ("mixed", subject(game).mixed_table(min(game.player_counts)), presets[-1]),
    ]:
        assert_is_current(folder / f"{name}.txt", f"{cs.replay(game.name, players, rules=preset, seed=1)}\n")


@each_game
@pytest.mark.skipif(HAS_BOUNDS_CHECKS, reason="this is that run")
def test_all_of_this_holds_with_bounds_checks_on(game):
    extremes = Path(__file__).with_name("extremes.py")
    command = [sys.executable, "-m", "pytest", "-q", __file__, extremes, "-k", game.name]
    run = subprocess.run(
        command, env={**os.environ, "NUMBA_BOUNDSCHECK": "1"}, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout[-3000:]
