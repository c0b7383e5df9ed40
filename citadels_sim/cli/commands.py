"""The list of commands, and the headings under which `--help` shows them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from citadels_sim.inputs.verb import Flag
from citadels_sim.verbs import VERBS


class Heading(StrEnum):
    QUESTIONS = "Questions"
    PLAYING = "Playing"
    SAVED = "Studies and saved runs"
    LISTINGS = "Listings and new files"


@dataclass(frozen=True)
class Command:
    name: str
    function: str  # the name of the public function, whose parameters become the flags
    help: str
    heading: Heading = Heading.LISTINGS
    flags: Mapping[str, Flag] = field(default_factory=dict)  # these add to or override the shared flags
    has_short_answer: bool = False


_NOT_QUESTIONS = {"replay": Heading.PLAYING, "play": Heading.PLAYING, "new": Heading.LISTINGS}
_STRICT = Flag(help="Whether to exit with 3 if a study's figures do not bear out its text.", is_on=True)
_STUDY = Flag("STUDY", "A .toml file. `citadels-sim new study` writes one.", is_positional=True)
_OTHERS = [
    Command(
        "run",
        "run",
        "Play the steps of a study that are new or have changed.",
        Heading.SAVED,
        {"study": _STUDY, "out": Flag("FOLDER"), "strict": _STRICT},
    ),
    Command(
        "resume",
        "resume",
        "Finish a saved run or study, or extend a run.",
        Heading.SAVED,
        {"games": Flag("N"), "strict": _STRICT},
        has_short_answer=True,
    ),
    Command(
        "report",
        "report",
        "Write up a study or a saved run, as HTML and as Markdown.",
        Heading.SAVED,
        {"out": Flag("FOLDER"), "format": Flag("F")},
    ),
    Command("games", "list_games", "List the games."),
    Command("rules", "list_rules", "List a game's presets, options, metrics and cards."),
    Command("strategies", "list_strategies", "List a game's built-in strategies."),
    Command("features", "list_features", "List the decisions and features that scripts use."),
]


def all_commands() -> Iterator[Command]:
    for name, verb in VERBS.items():
        heading = _NOT_QUESTIONS.get(name, Heading.QUESTIONS)
        yield Command(name, name, verb.question, heading, verb.flags, bool(verb.tables))
    yield from _OTHERS
