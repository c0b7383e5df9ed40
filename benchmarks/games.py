"""Each game on one core, with `balanced` in every seat, in turns with the yardstick."""

from statistics import median

from benchmarks.measuring import played, rate
from benchmarks.yardstick import hearts_rate

HEADINGS = (
    "game",
    "× Hearts",
    "games a second",
    "Hearts games a second",
    "decisions a game",
    "ns a decision",
)
TABLES = {
    "Citadels, `standard`, 4 players": ("citadels", "standard"),
    "Citadels, `edition-2016`, 4 players": ("citadels", "edition-2016"),
    "The Bloody Inn, short, 4 players": ("bloody-inn", "standard"),
    "Tower of Doubt": ("tower-of-doubt", "standard"),
    "Gold Fortress": ("gold-fortress", "reconstruction"),
}


def rows():
    for title, (game, rules) in TABLES.items():
        games = round(rate(game, rules=rules, games=100_000), -3)  # about a second's worth
        pairs = [(rate(game, rules=rules, games=games), hearts_rate()) for _ in range(5)]
        ours, hearts = map(median, zip(*pairs, strict=True))
        run = played(game, rules=rules, games=10_000)
        decisions = run["timing"]["decisions"] / run["games"]
        ratio = median(one / other for one, other in pairs)
        yield (
            title,
            f"{ratio:.1f}",
            f"{round(ours, -3):,.0f}",
            f"{round(hearts, -2):,.0f}",
            f"{decisions:.0f}",
            f"{1e9 / ours / decisions:.0f}",
        )
