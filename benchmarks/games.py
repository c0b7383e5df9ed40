"""Each game on one core, with `balanced` in every seat. Turns of OpenSpiel's Hearts show the machine's speed."""

from statistics import median, quantiles

from benchmarks.measuring import played, rate
from benchmarks.peers.hearts import peers_rate

HEADINGS = (
    "game",
    "× Hearts",
    "middle half of turns",
    "games a second",
    "Hearts games a second",
    "decisions a game",
    "ns a decision",
)
TURNS = 15
TABLES = {
    "Citadels, `standard`, 4 players": ("citadels", "standard"),
    "Citadels, `edition-2016`, 4 players": ("citadels", "edition-2016"),
    "The Bloody Inn, short, 4 players": ("bloody-inn", "standard"),
    "Tower of Doubt": ("tower-of-doubt", "standard"),
    "Gold Fortress": ("gold-fortress", "reconstruction"),
}


def rows():
    games = {each: round(rate(each[0], rules=each[1], games=100_000), -3) for each in TABLES.values()}
    pairs = {each: [] for each in games}
    for _ in range(TURNS):  # round all the tables, so that a busy minute spoils few turns of any one
        for (game, rules), a_seconds_worth in games.items():
            pairs[game, rules].append((rate(game, rules=rules, games=a_seconds_worth), peers_rate()))
    for title, (game, rules) in TABLES.items():
        ours, hearts = map(median, zip(*pairs[game, rules], strict=True))
        run = played(game, rules=rules, games=10_000)
        decisions = run["timing"]["decisions"] / run["games"]
        low, ratio, high = quantiles(one / other for one, other in pairs[game, rules])
        yield (
            title,
            f"{ratio:.1f}",
            f"{low:.1f} to {high:.1f}",
            f"{round(ours, -3):,.0f}",
            f"{round(hearts, -2):,.0f}",
            f"{decisions:.0f}",
            f"{1e9 / ours / decisions:.0f}",
        )
