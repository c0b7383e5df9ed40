"""How good and how quick the advice is."""

import tempfile
from pathlib import Path

import citadels_sim as cs
from benchmarks.measuring import from_the_shell
from benchmarks.strength import QUIETLY, wins, worded
from citadels_sim.catalogue import find_game
from citadels_sim.games import GAMES
from tests.tower_of_doubt.exact import advised_chances, exact_chances, positions_of_optimal_play

HEADINGS = ("measure", "figure", "games measured")
GUIDES = Path(__file__).parents[1] / "reports" / "guides"
SEARCHED_GAMES, TOWER_GAMES = 1200, 100_000


def of_the_advisor(game):
    result = cs.simulate(game.name, "advisor,3xmaster", games=SEARCHED_GAMES, **QUIETLY)
    timing = result.run["timing"]
    seconds = timing["play_s"] * timing["workers"] / (timing["decisions"] / 4)
    figure = f"{worded(result.tables['strategies'].iloc[0])}, at {1000 * seconds:.0f} ms a decision"
    return f"{game.title}: `advisor` against three `master`", figure, f"{SEARCHED_GAMES:,}"


def seconds_to_advise(game):
    with tempfile.TemporaryDirectory() as folder:
        cs.new("position", game.name, position := Path(folder, "position.toml"))
        seconds = [from_the_shell(f"advise {game.name} {position}")[0] for _ in range(2)]
    return (
        f"{game.title}: `advise`, whole and compiled, on the position that `new` writes",
        f"{seconds[1]:.1f} s",
        "80,000",
    )


def against_the_solver():
    positions = [each for moves in (3, 4, 5) for each in positions_of_optimal_play(moves, range(4))]
    misses = []
    for position in positions:
        advised = advised_chances(position, games=TOWER_GAMES).estimate
        misses += [
            100 * abs(advised[action] - chance) for action, chance in exact_chances(**position).items()
        ]
    measure = (
        f"Tower of Doubt: the error of `advise`, over {len(misses)} actions in {len(positions)} positions"
    )
    return (
        measure,
        f"{sum(misses) / len(misses):.2f} pp on average, and {max(misses):.2f} at most",
        f"{TOWER_GAMES:,} each",
    )


def rows():
    tables_of_four = [find_game("citadels"), find_game("bloody-inn")]
    yield from map(of_the_advisor, tables_of_four)
    yield from map(seconds_to_advise, GAMES)
    yield against_the_solver()
    for game in tables_of_four:
        script = str(GUIDES / game.name / "guide.toml")
        for rival in ("expert", "rush" if game.name == "citadels" else "killer"):
            yield wins(f"{game.title}: its guide against three `{rival}`", game.name, [script, f"3x{rival}"])
