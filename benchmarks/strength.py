"""How well learned players play."""

import tempfile
from itertools import product
from pathlib import Path

import citadels_sim as cs
from benchmarks.exploitability import leduc_exploitability
from benchmarks.measuring import LEDUC
from citadels_sim.catalogue import find_game
from citadels_sim.engine.rules import read_rules
from citadels_sim.games.citadels.words import ROLES, Character
from citadels_sim.kit.advanced import word
from citadels_sim.store.migrations import EARLIER_MASTERS
from tests.learning.support import BARE_KUHN, kuhn_exploitability, kuhn_strategy

HEADINGS = ("measure", "figure", "games measured")
QUIETLY = {"seed": 7, "quiet": True}
GAMES, SEARCHED_GAMES, TABLE_GAMES, HABIT_GAMES = 100_000, 400, 5000, 3000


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
    yield wins(f"{title}: `master` against three of 0.2.0's", name, ["master", *[EARLIER_MASTERS[name]] * 3])
    yield wins(f"{title}: `master` against three `expert`", name, "master,3xexpert")
    yield wins(f"{title}: `ismcts` against three `master`", name, "ismcts,3xmaster", SEARCHED_GAMES)
    player = cs.learn(name, against="3xmaster", start="master", budget=1e6, games=100, **QUIETLY).player
    yield wins(
        f"{title}: a best response of 1e6 games, from `master`, against three `master`",
        name,
        [player, "3xmaster"],
    )


def habits():
    """Yield each character of each preset, and each of 2016 among the classic ones, with the rules and the seats."""
    game = find_game("citadels")
    for preset, seats in product(game.presets, (4, 5)):
        for name in read_rules(game, preset).at_table(seats).vocabularies["character"].names.values():
            yield preset, seats, name
    for character, role in ROLES.items():
        if character > Character.WARLORD:
            yield f"edition-2016:rank_{role.rank + 1}={word(character)}", 5, word(character)


def of_the_best_habit():
    """The few that do best in a short trial are measured again, on other deals."""

    def gain(habit, games, seed):
        (rules, seats, name), rule = habit
        players = [{"extends": "master", "pick": [{rule: name}]}, f"{seats - 1}xmaster"]
        result = cs.simulate("citadels", players, rules=rules, games=games, seed=seed, quiet=True)
        return 100 * (result.tables["strategies"].estimate.iloc[0] - 1 / seats)

    best = sorted(product(habits(), ("choose", "avoid")), key=lambda each: gain(each, HABIT_GAMES, 1))[-10:]
    points, ((rules, seats, name), rule) = max((gain(each, 10 * HABIT_GAMES, 2), each) for each in best)
    habit = f"{'always' if rule == 'choose' else 'never'} the {name}, `{rules}`, {seats} players"
    return (
        "Citadels: the most that always or never taking one character gains against `master`",
        f"{points:+.1f} pp ({habit})",
        f"{10 * HABIT_GAMES:,}",
    )


def of_the_solo_inn():
    def francs(player):
        result = cs.simulate("bloody-inn", [player], rules="standard:length=long", games=GAMES, **QUIETLY)
        return result.tables["strategies"].set_index("metric").estimate["score"]

    figure = f"{francs('master'):.0f}F, against {francs('expert'):.0f}F for `expert`"
    return "The Bloody Inn: `master` alone, in the long game", figure, f"{GAMES:,}"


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
    yield of_the_best_habit()
    yield of_the_solo_inn()
    yield from of_tower("`master`", "master")
    yield from of_tower("`learn`'s self-play", cs.learn("tower-of-doubt", games=100, **QUIETLY).player)
    yield wins("Gold Fortress: `master`", "gold-fortress", "master")
    yield of_kuhn()
    exploitability = leduc_exploitability(cs.learn(LEDUC, games=100, **QUIETLY).player)
    yield "Leduc poker, by `learn`: exploitability", f"{exploitability:.3f} chips", "exact"
