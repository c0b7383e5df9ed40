"""The flags that commands share. They arrive as text, so that Python and the shell get the same checks."""

from typing import Annotated

from typer import Argument, Option

Game = Annotated[str, Argument(metavar="GAME", help="Such as citadels. See `citadels-sim games`.")]
Players = Annotated[
    str | None,
    Option(metavar="P", help="A number of players, or their strategies: mine.toml,3xbalanced."),
]
Rules = Annotated[
    list[str] | None,
    Option(metavar="R", help="A preset or a file, with any changes: standard:duplicates=allowed."),
]
Variants = Annotated[
    list[str] | None,
    Option(
        "--rules",
        metavar="R",
        help="A preset or a file. Give it once for the baseline, then for each variant.",
    ),
]
Games = Annotated[
    str, Option(metavar="N", help="Games for each variant, such as 1e6. Rounded up to whole deals.")
]
Seed = Annotated[
    str | None, Option(metavar="S", help="The same seed gives the same result. Drawn if left out.")
]
Index = Annotated[str, Option(metavar="I", help="Which game of the run, from 0.")]
Confidence = Annotated[str, Option(metavar="C", help="Of every interval.")]
Margin = Annotated[
    list[str] | None,
    Option(metavar="METRIC=X", help="The smallest difference in a metric that matters. May be repeated."),
]
Seating = Annotated[str, Option(metavar="HOW", help="balanced, or fixed to keep the listed order.")]
Workers = Annotated[str | None, Option(metavar="N", help="Threads. One for each core if left out.")]
Cards = Annotated[str | None, Option(metavar="FILE", help="A card list, in place of the game's own.")]
From = Annotated[
    str | None,
    Option(
        "--from",
        metavar="FILE",
        help="A saved game to play on from. Face-down cards are shuffled, unless you add :shuffle=false.",
    ),
]
Save = Annotated[str | None, Option(metavar="FILE", help="A new file, for the position that --at names.")]
At = Annotated[str | None, Option(metavar="TURN", help="The turn at whose start to save.")]
Out = Annotated[
    str | None, Option(metavar="FOLDER", help="A new folder for the tables as CSV, and the plot.")
]
Rival = Annotated[str | None, Option(metavar="S", help="A script, to find the exact best response to.")]
Gap = Annotated[str, Option(metavar="X", help="How far apart the proven bounds may be.")]
Views = Annotated[bool, Option("--views", help="With --json, add what the seat knew to each decision.")]
Json = Annotated[bool, Option("--json", help="Print one JSON document, and nothing else.")]
Quiet = Annotated[bool, Option("--quiet", help="Show no progress.")]
