"""The list of commands: one for each verb, and those for studies, saved runs and listings."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from citadels_sim.runs.verb import Flag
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
