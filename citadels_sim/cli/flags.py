"""The flags that commands share. They arrive as text, so that Python and the shell get the same checks.

Each arrives as a list, so that `app.given` can see one that is repeated.
"""

from typing import Annotated

from typer import Argument, Option

Game = Annotated[
    str,
    Argument(metavar="GAME", help="Such as citadels, or a .py file of your own. See `citadels-sim games`."),
]
Players = Annotated[
    list[str] | None,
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
    list[str] | None, Option(metavar="N", help="Games for each variant, such as 1e6. 100,000 if left out.")
]
Seed = Annotated[
    list[str] | None, Option(metavar="S", help="The same seed gives the same result. Drawn if left out.")
]
Index = Annotated[list[str] | None, Option(metavar="I", help="Which game of the run, from 0.")]
Confidence = Annotated[list[str] | None, Option(metavar="C", help="Of every interval. 0.95 if left out.")]
Margin = Annotated[
    list[str] | None,
    Option(metavar="METRIC=X", help="The smallest difference in a metric that matters. May be repeated."),
]
Seating = Annotated[
    list[str] | None, Option(metavar="HOW", help="balanced, or fixed to keep the listed order.")
]
Workers = Annotated[list[str] | None, Option(metavar="N", help="Threads. One for each core if left out.")]
Cards = Annotated[list[str] | None, Option(metavar="FILE", help="A card list, in place of the game's own.")]
PowersByName = Annotated[
    bool,
    Option(
        "--powers-by-name", help="Give your cards that are named after the game's own their power and value."
    ),
]
From = Annotated[
    list[str] | None,
    Option(
        "--from",
        metavar="FILE",
        help="A saved game to play on from. Face-down cards are shuffled, unless you add :shuffle=false.",
    ),
]
Save = Annotated[
    list[str] | None, Option(metavar="FILE", help="A new file, for the position that --at names.")
]
At = Annotated[list[str] | None, Option(metavar="TURN", help="The turn at whose start to save.")]
Out = Annotated[
    list[str] | None,
    Option(metavar="FOLDER", help="A new folder, to save the run in as it goes: tables, plot and all."),
]
Rival = Annotated[list[str] | None, Option(metavar="S", help="A script, to find the exact best response to.")]
Gap = Annotated[
    list[str] | None, Option(metavar="X", help="How far apart the proven bounds may be. 0.001 if left out.")
]
GameOrFolder = Annotated[
    str, Argument(metavar="GAME", help="Such as citadels; or the folder of a saved run.")
]
Folder = Annotated[str, Argument(metavar="FOLDER", help="One that --out or `run` made.")]
Study = Annotated[str, Argument(metavar="STUDY", help="A .toml file. `citadels-sim new study` writes one.")]
StudyOut = Annotated[
    list[str] | None,
    Option(metavar="FOLDER", help="Where its results are kept. STUDY-results, or STUDY-draft, if left out."),
]
Quick = Annotated[bool, Option("--quick", help="Play a small draft.")]
ReportOut = Annotated[
    list[str] | None, Option(metavar="FOLDER", help="Where to write it. FOLDER/report if left out.")
]
Format = Annotated[list[str] | None, Option(metavar="F", help="html or markdown. Both if left out.")]
Variant = Annotated[
    list[str] | None, Option(metavar="NAME", help="Of a saved compare. The baseline if left out.")
]
WithYou = Annotated[
    list[str] | None, Option(metavar="P", help="In the order of their seats: you,3xbalanced.")
]
Precision = Annotated[
    list[str] | None,
    Option(metavar="W", help="Play until win rates are known to ±W, such as 0.005. --games is then the cap."),
]
Records = Annotated[
    bool, Option("--records", help="With --out, save a row for each game and seat, in Parquet.")
]
Scheduler = Annotated[
    list[str] | None, Option(metavar="ADDRESS", help="Of a Dask scheduler, to play on its workers.")
]
Strategy = Annotated[
    list[str] | None, Option(metavar="S", help="The script to start from. balanced if left out.")
]
Strategies = Annotated[list[str] | None, Option(metavar="S,S", help="The strategies to set side by side.")]
Against = Annotated[list[str] | None, Option(metavar="P", help="All the other players: 3xbalanced.")]
Seats = Annotated[list[str] | None, Option(metavar="N", help="Players at each table.")]
LineUps = Annotated[
    list[str] | None, Option(metavar="N", help="Sample the line-ups if there are more. 500 if left out.")
]
Attribute = Annotated[
    bool, Option("--attribute", help="Split each difference among the options that differ.")
]
Adapt = Annotated[
    bool, Option("--adapt", help="Also tune the players under each variant, and compare again.")
]
Budget = Annotated[list[str] | None, Option(metavar="N", help="Games that the search may play.")]
Metric = Annotated[list[str] | None, Option(metavar="M", help="What counts: win_rate or score.")]
Focus = Annotated[
    list[str] | None,
    Option(metavar="M", help="The metric to lead with. The one that moves most if left out."),
]
Decision = Annotated[list[str], Option(metavar="D", help="The decision that the list is for, such as pick.")]
Options = Annotated[
    list[str] | None, Option(metavar="A+B", help="What to put in order, if not all its options.")
]
Vary = Annotated[
    list[str],
    Option(
        metavar="NAME=V1,V2",
        help="An option, players, CARD.COLUMN or PLAYER.PARAMETER. Give it once or twice.",
    ),
]
ScriptFile = Annotated[list[str] | None, Option(metavar="FILE", help="A new file, for the tuned script.")]
Views = Annotated[bool, Option("--views", help="With --json, add what the seat knew to each decision.")]
Json = Annotated[bool, Option("--json", help="Print one JSON document, and nothing else.")]
Quiet = Annotated[bool, Option("--quiet", help="Show no progress.")]
Strict = Annotated[
    bool, Option("--strict", help="Exit with 3 if a study's figures do not bear out its text.")
]
