"""How well learned players play."""

import tempfile
from pathlib import Path

import citadels_sim as cs
from citadels_sim.catalogue import find_game
from tests.learning.support import BARE_KUHN, kuhn_exploitability, kuhn_strategy

HEADINGS = ("measure", "figure", "games measured")
QUIETLY = {"seed": 7, "quiet": True}
GAMES, SEARCHED_GAMES, TABLE_GAMES = 100_000, 400, 5000


def worded(row):
    return f"{row.estimate:.1%} ({100 * row.low:.1f} to {100 * row.high:.1f})"


def first_player(game, players, games=GAMES, **more):
    return cs.simulate(game, players, games=games, **QUIETLY, **more).tables["strategies"].iloc[0]


def wins(measure, game, players, games=GAMES):
    return measure, worded(first_player(game, players, games)), f"{games:,}"


def weakest_table(game):
    """Return the least of master's win rates against experts, as a multiple of the fair share, and where it is."""
    return min(
        (
            first_player(game.name, ["master", *["expert"] * (seats - 1)], TABLE_GAMES, rules=preset).estimate
            * seats,
            preset,
            seats,
        )
        for preset in game.presets
        for seats in game.player_counts
        if seats > 1
    )


def of_a_table_of_four(game):
    name, title = game.name, game.title
    player = cs.learn(name, budget=5e5, games=100, **QUIETLY).player
    yield wins(f"{title}: `expert` against three from `learn --budget 5e5`", name, ["expert", *[player] * 3])
    yield wins(f"{title}: `master` against three `expert`", name, "master,3xexpert")
    yield wins(f"{title}: `ismcts` against three `master`", name, "ismcts,3xmaster", SEARCHED_GAMES)
    player = cs.learn(name, against="3xmaster", start="master", budget=2e6, games=100, **QUIETLY).player
    yield wins(
        f"{title}: a best response of 2e6 games, from `master`, against three `master`",
        name,
        [player, "3xmaster"],
    )


def of_tower(label, player):
    yield wins(f"Tower of Doubt: {label} against `optimal`", "tower-of-doubt", [player, "optimal"])
    solution = cs.solve("tower-of-doubt", against=player, quiet=True).tables["solution"].set_index("metric")
    yield (
        f"Tower of Doubt: the exploitability of {label}",
        f"{solution.estimate['exploitability']:.3f} rounds",
        "exact",
    )


def of_kuhn():
    with tempfile.TemporaryDirectory() as folder:
        (game := Path(folder, "kuhn.py")).write_text(BARE_KUHN, "utf-8")
        odds = kuhn_strategy(str(game), cs.learn(str(game), **QUIETLY).player)
    return (
        "Kuhn poker, with no features and no script: exploitability",
        f"{kuhn_exploitability(odds):.4f} chips",
        "exact",
    )


def rows():
    for name in ("citadels", "bloody-inn"):
        yield from of_a_table_of_four(find_game(name))
    for game in map(find_game, ("citadels", "bloody-inn", "tower-of-doubt")):
        shares, preset, seats = weakest_table(game)
        figure = f"{shares:.2f} fair shares (`{preset}`, {seats} players)"
        yield (
            f"{game.title}: `master` against experts, at its worst preset and size",
            figure,
            f"{TABLE_GAMES:,} each",
        )
    yield from of_tower("`master`", "master")
    yield from of_tower(
        "self-play of 3e6 games", cs.learn("tower-of-doubt", budget=3e6, games=100, **QUIETLY).player
    )
    yield wins("Gold Fortress: `master`", "gold-fortress", "master")
    yield of_kuhn()
