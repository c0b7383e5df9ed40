"""What every game must do. A game's own folder of tests adds only `invariants.check(state, rules)`."""

import math
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim.engine.luck import Stream
from citadels_sim.engine.machine import Status
from citadels_sim.games import GAMES
from citadels_sim.strategies.scripts import built_in_names
from tests.support.recorded import assert_is_current
from tests.support.scenario import Scenario

MOST_TABLES = 40


def tables(game):
    """Every preset at every size. Where that is too many, the presets after the first take turns at the sizes."""
    stride = math.ceil(len(game.presets) * len(game.player_counts) / MOST_TABLES)
    for place, preset in enumerate(game.presets):
        for seats in game.player_counts[place % stride :: stride] if place else game.player_counts:
            yield preset, seats


each_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
each_table = pytest.mark.parametrize(
    ("game", "preset", "seats"),
    [
        pytest.param(game, preset, seats, id=f"{game.name}-{preset}-{seats}")
        for game in GAMES
        for preset, seats in tables(game)
    ],
)


def invariants(game):
    return import_module(f"tests.{game.folder.name}.invariants").check


def quick_strategies(game):
    return [name for name in built_in_names(game) if name not in ("ismcts", "expert")]


def mixed_table(game, seats, first=0):
    names = quick_strategies(game)
    return [names[(first - 1 + seat) % len(names)] for seat in range(seats)]


def feature_reader(game):
    """A script that reads every feature, and leaves every choice to its parent."""
    script = {}
    for name, decision in game.decisions.items():
        usable = [
            each.name for each in game.features.values() if each.kind in (None, game.questions[decision].kind)
        ]
        script[name] = {"when": f"max({', '.join(['0', *usable])}) > 1e30"}  # read, and never true
    return script


def steps(played):
    """Stops at each decision of a whole game."""
    while not played.is_over:
        yield
        played.apply(played.decide())
        played.new_events()


@each_game
def test_every_games_folder_has_the_same_files(game):
    shared = "options state words prepare view resample narration metrics course rules/machine features/of_position"
    for name in [
        *(f"{each}.py" for each in shared.split()),
        "strategies/balanced.toml",
        "strategies/expert.toml",
    ]:
        assert (game.folder / name).is_file()
    assert (game.folder / "cards.py").is_file() == bool(game.card_files)


@each_table
def test_every_state_is_sound_and_the_game_ends(game, preset, seats):
    played = Scenario(game.name, mixed_table(game, seats), preset, seed=seats)
    for _ in steps(played):
        assert played.options
        invariants(game)(played.state, played.rules)
    invariants(game)(played.state, played.rules)
    assert played.table.status in (Status.FINISHED, Status.UNFINISHED)


@each_table
def test_a_resampled_state_is_sound_has_the_same_view_and_plays_on(game, preset, seats):
    played = Scenario(game.name, mixed_table(game, seats, first=seats), preset, seed=100 + seats)
    imagined, stream = game.state.new(), Stream.new()
    for step, _ in enumerate(steps(played)):
        if step < 30 or step % 11 == 0:
            secret = played.secrets[played.seat]
            game.resample(imagined, played.table, secret, played.rules, stream)
            invariants(game)(imagined, played.rules)
            assert imagined.table.tobytes() == played.table.tobytes()
            assert imagined.secrets[played.seat].tobytes() == secret.tobytes()
            game.play_out(played.match, imagined, played.rules)
            assert imagined.table.status != Status.PLAYING
            invariants(game)(imagined, played.rules)


@each_game
def test_resampling_draws_the_hidden_parts_afresh(game):
    played, imagined, stream = Scenario(game.name), game.state.new(), Stream.new()
    states = set()
    for _ in range(20):
        game.resample(imagined, played.table, played.secrets[played.seat], played.rules, stream)
        states.add(imagined.tobytes())
    assert len(states) == 20


@each_game
def test_replays_agree_with_the_batch(game):
    players = mixed_table(game, game.usual_players)
    records = cs.simulate(game.name, players, games=300, seed=3).records().set_index("index")
    for index in (0, 1, 7, 150, 299):
        replay, rows = cs.replay(game.name, players, seed=3, index=index), records.loc[[index]]
        assert list(rows.strategy) == replay.run["players"]
        assert list(rows.score) == replay.outcome["scores"]
        assert list(rows.win_share) == replay.outcome["win_shares"]
        for name, value in replay.outcome["metrics"].items():
            assert rows[name].iloc[0] == pytest.approx(math.nan if value is None else value, nan_ok=True)


@each_table
def test_many_games_share_out_their_wins(game, preset, seats):
    result = cs.simulate(game.name, mixed_table(game, seats), rules=preset, games=3000, seed=5)
    games = result.records().groupby("index").agg(wins=("win_share", "sum"), unfinished=("unfinished", "max"))
    assert (games.wins[games.unfinished == 1] == 0).all()
    assert set(games.wins[games.unfinished == 0].round(9)) <= ({1} if seats > 1 else {0, 1})


@each_game
def test_every_built_in_strategy_finishes_its_games(game):
    for name in quick_strategies(game):
        metrics = cs.simulate(game.name, [name] * game.usual_players, games=2000, seed=6).tables["metrics"]
        assert metrics.set_index("metric").estimate["unfinished"] < 0.01, name


@each_game
def test_every_feature_can_be_read_at_every_decision(game):
    seats = max(game.player_counts)
    reader, plain = (
        cs.simulate(game.name, [each] * seats, games=500, seed=7)
        for each in (feature_reader(game), "balanced")
    )
    assert reader.tables["seats"].equals(plain.tables["seats"])


@each_game
def test_exact_odds_cover_the_choice_and_add_up_to_one(game):
    played = Scenario(game.name, ["balanced"] * game.usual_players, seed=8)
    for _ in range(12):
        odds, option = played.odds("balanced"), played.decide()
        assert sum(odds.values()) == pytest.approx(1)
        assert played.vocabulary.names[option] in odds
        assert odds.keys() <= set(played.options)
        played.apply(option)
        if played.is_over:
            break


@each_game
def test_recorded_games_are_unchanged(game):
    """If a change of rules or of luck is meant, raise the game's `version` too."""
    folder = Path(__file__).parent / game.folder.name / "recorded"
    presets = list(game.presets)
    for name, players, preset in [
        ("balanced", ["balanced"] * game.usual_players, presets[0]),
        ("mixed", mixed_table(game, min(game.player_counts)), presets[-1]),
    ]:
        assert_is_current(folder / f"{name}.txt", f"{cs.replay(game.name, players, rules=preset, seed=1)}\n")


@each_game
@pytest.mark.skipif("NUMBA_BOUNDSCHECK" in os.environ, reason="this is that run")
def test_all_of_this_holds_with_bounds_checks_on(game):
    extremes = Path(__file__).with_name("extremes.py")
    command = [sys.executable, "-m", "pytest", "-q", __file__, extremes, "-k", game.name]
    run = subprocess.run(
        command, env={**os.environ, "NUMBA_BOUNDSCHECK": "1"}, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout[-3000:]
