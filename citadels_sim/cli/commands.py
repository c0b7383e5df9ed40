"""The list of commands, and the flags that several of them share. Each verb declares its other flags itself."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from citadels_sim.inputs.verb import Flag
from citadels_sim.verbs import VERBS


@dataclass(frozen=True)
class Command:
    name: str
    function: str  # the name of the public function, whose parameters become the flags
    help: str
    flags: Mapping[str, Flag] = field(default_factory=dict)  # these add to or override the shared flags
    has_short_answer: bool = False


_STRICT = {
    "strict": Flag("", "Whether to exit with 3 if a study's figures do not bear out its text.", is_on=True)
}
_RUN_FLAGS = {
    "study": Flag("STUDY", "A .toml file. `citadels-sim new study` writes one.", is_positional=True),
    "out": Flag("FOLDER", "Where its results are kept. STUDY-results, or STUDY-draft, if left out."),
    "quick": Flag("", "Play a small draft."),
}
_REPORT_FLAGS = {
    "out": Flag("FOLDER", "Where to write it. FOLDER/report if left out."),
    "format": Flag("F", "html or markdown. Both if left out."),
}


def all_commands() -> Iterator[Command]:
    yield from (
        Command(name, name, verb.question, verb.flags, bool(verb.tables)) for name, verb in VERBS.items()
    )
    yield Command(
        "run", "run", "Play the steps of a study that are new or have changed.", _RUN_FLAGS | _STRICT
    )
    yield Command("resume", "resume", "Finish a saved run or study, or extend a run.", _STRICT, True)
    yield Command(
        "report", "report", "Write up a study or a saved run, as HTML and as Markdown.", _REPORT_FLAGS
    )
    yield Command("games", "list_games", "List the games.")
    yield Command("rules", "list_rules", "List a game's presets, options, metrics and cards.")
    yield Command("strategies", "list_strategies", "List a game's built-in strategies.")
    yield Command("features", "list_features", "List the decisions and features that scripts use.")


# The flags that several commands share, keyed by parameter name. Each verb declares its other flags itself.


SHARED_FLAGS = {
    "game": Flag(
        "GAME", "Such as citadels, or a .py file of your own. See `citadels-sim games`.", is_positional=True
    ),
    "folder": Flag("FOLDER", "One that --out or `run` made.", is_positional=True),
    "players": Flag(
        "P",
        "A number, or strategies: mine.toml,3xbalanced. Or learned, for players who first learn the rules.",
        separator=",",
    ),
    "strategy": Flag("S", "The script to start from. balanced if left out."),
    "strategies": Flag("S,S", "The strategies to set side by side.", separator=","),
    "against": Flag("P", "All the other players: 3xbalanced.", separator=","),
    "seats": Flag("N", "Players at each table."),
    "seating": Flag("HOW", "balanced, or fixed to keep the listed order."),
    "rules": Flag("R", "A preset or a file, with any changes: standard:duplicates=allowed."),
    "cards": Flag("FILE", "A card list, in place of the game's own."),
    "columns": Flag(
        "C=H,C=H",
        "Which heading of a card file holds which column: name=nombre,cost=costo,ignore=notas.",
        separator=",",
    ),
    "powers_by_name": Flag("", "Whether a card named after one of the game's own gets its power and value."),
    "from_": Flag("FILE", "A position or a saved game to play on from. What is hidden is drawn afresh."),
    "skill_levels": Flag("", "Ask the same of random, balanced and learned players, side by side."),
    "games": Flag("N", "Games for each variant, such as 1e6. 100,000 if left out."),
    "precision": Flag("W", "Play until win rates are known to ±W, such as 0.005. --games is then the cap."),
    "budget": Flag("N", "Games that the search may play."),
    "metric": Flag("M", "What counts: win_rate or score."),
    "seed": Flag("S", "The same seed gives the same result. Drawn if left out."),
    "confidence": Flag("C", "Of every interval. 0.95 if left out."),
    "margin": Flag(
        "METRIC=X", "The smallest difference in a metric that matters. May be repeated.", is_repeatable=True
    ),
    "records": Flag("", "With --out, save a row for each game and seat, in Parquet."),
    "workers": Flag("N", "Threads. One for each core if left out."),
    "scheduler": Flag("ADDRESS", "Of a Dask scheduler, to play on its workers."),
    "out": Flag(
        "FOLDER",
        "A new folder, to save the run in as it goes: tables, plot and all.",
        done="Saved the tables and the plot in {out}",
    ),
    "trust": Flag("", "Run the Python in a saved folder, although you did not save it."),
    "full": Flag("", "Print every table, and not only the answer."),
    "json": Flag("", "Print one JSON document, and nothing else."),
    "quiet": Flag("", "Show no progress."),
}
