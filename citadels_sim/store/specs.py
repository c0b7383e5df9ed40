"""`Job`, which a verb builds from its arguments, and `RunSpec`, from which the same job can be built again."""

import base64
import os
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from citadels_sim.catalogue import is_game_class
from citadels_sim.engine.cards import CardSource
from citadels_sim.engine.game import Game
from citadels_sim.engine.rules import Ruleset, read_rules
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.snapshot import FileSnapshot, using_snapshot
from citadels_sim.inputs.verb import Verb
from citadels_sim.reporting.run_record import Run
from citadels_sim.runner.estimates import Rows
from citadels_sim.runner.packing import PYTHON, pack
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.runner import Runner
from citadels_sim.store import migrations
from citadels_sim.strategies.agents import is_agent, name_of
from citadels_sim.strategies.defaults import Defaults, fresh_defaults, using_defaults
from citadels_sim.strategies.lookup import best_player
from citadels_sim.strategies.network.player import LearnedPlayer, read_player
from citadels_sim.strategies.python.decorator import Declared, source_of
from citadels_sim.strategies.python.snapshot import Snapshot
from citadels_sim.training.roster import Roster

_manifest: ContextVar[Mapping[str, Any] | None] = ContextVar(
    "manifest", default=None
)  # while a job is rebuilt


@dataclass(frozen=True)
class Findings:
    """What a verb returns: the record of its run, its tables, and any files that it has made."""

    run: Run
    tables: dict[str, Rows]
    files: Mapping[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Job:
    """A run that is ready to start. All its input has been checked, but nothing has been compiled or played."""

    rulesets: Sequence[Ruleset]
    play: Callable[[Runner, Roster], Findings]
    plan: Plan | None = None  # set if the games can be replayed and recorded
    learns: bool = False  # whether any player is `learned`

    @property
    def game(self) -> Game:
        return self.rulesets[0].game


@dataclass(frozen=True)
class RunSpec:
    """The arguments that can change a result, with a snapshot of every file that they lead to."""

    verb: Verb
    arguments: Mapping[str, Any]
    snapshot: FileSnapshot
    manifest: Mapping[str, Any] | None = None  # set if the spec comes from a saved run
    most_learning: int | None = None  # in a study's draft, a cap on each learner's games
    defaults: Defaults = field(default_factory=fresh_defaults)

    def roster(self, runner: Runner) -> Roster:
        return Roster(runner, self.defaults, self.most_learning, self.snapshot)

    def job(self) -> Job:
        token = _manifest.set(self.manifest)
        try:
            with using_snapshot(self.snapshot), using_defaults(self.defaults):
                job: Job = vars(self.verb.function)["__wrapped__"](**self.arguments)
                if job.learns:  # so that the run keeps the player that its learners start from
                    best_player(job.game)
        finally:
            _manifest.reset(token)
        return job

    def described(self) -> dict[str, Any]:
        return {
            "verb": self.verb.name,
            "arguments": {name: plain(value) for name, value in self.arguments.items()},
            "defaults": asdict(self.defaults),
            "files": {name: _file_entry(content) for name, content in self.snapshot.files.items()},
            "notices": list(self.snapshot.notices),
            **({"most_learning": self.most_learning} if self.most_learning else {}),
        }

    @classmethod
    def read(cls, verb: Verb, manifest: Mapping[str, Any]) -> "RunSpec":
        """Rebuild a saved spec. This runs the code of any Python strategy, so only `SavedRun.spec` calls it."""
        functions: dict[str, Declared] = {}
        arguments = {name: _restored(value, functions) for name, value in manifest["arguments"].items()}
        training = manifest.get("most_learning"), Defaults(**manifest["defaults"])
        return cls(verb, arguments, snapshot_in(manifest), manifest, *training)


def saved_metrics() -> tuple[str, ...] | None:
    """If a saved run is being rebuilt, name the metrics that it began with. Its games so far measured no others."""
    manifest = _manifest.get()
    return None if manifest is None else tuple(manifest["metrics"])


def as_saved(game: Game, read: Callable[[], Ruleset], cards: CardSource, number: int) -> Ruleset:
    """Read the rules of variant `number`. A saved run keeps its options and cards, however its files read today."""
    if (manifest := _manifest.get()) is None:
        return read()
    try:
        ruleset = read()  # this gives what the manifest lacks, such as the files' names
    except InputError:
        ruleset = read_rules(game, None, replace(cards, file=None))
    label, saved = manifest["rules"][number]["name"], manifest["rules"][number]["rules"]
    options = {**ruleset.options, **{name: each for name, each in saved.items() if name not in ruleset.cards}}
    lists = {name: tuple(saved.get(name, listed)) for name, listed in ruleset.cards.items()}
    ruleset = replace(ruleset, label=label, options=options, cards=lists, edits={})
    return migrations.upgraded_ruleset(manifest, ruleset)


def snapshot_in(manifest: Mapping[str, Any]) -> FileSnapshot:
    files = {
        name: entry["text"].encode() if "text" in entry else base64.b64decode(entry["base64"])
        for name, entry in migrations.upgraded_files(manifest).items()
    }
    return FileSnapshot(migrations.earlier_master(manifest) | files, is_saved=True)


def _file_entry(content: bytes) -> dict[str, str]:
    try:
        return {"text": content.decode()}
    except UnicodeDecodeError:
        return {"base64": base64.b64encode(content).decode()}


def plain(value: Any) -> Any:
    """Convert an argument to JSON values. The keys of each JSON object say which type it stands for."""
    if is_game_class(value):
        return value._name()
    if isinstance(value, Declared):
        return {
            "function": value.function.__name__,
            "source": source_of(value),
            "python": PYTHON,
            "pickle": _packed(value),
        }
    if is_agent(value):
        return {
            "function": name_of(value),
            "python": PYTHON,
            "pickle": base64.b64encode(pack(value)).decode(),
        }
    if isinstance(value, LearnedPlayer):
        return {"player": base64.b64encode(value.packed()).decode()}
    if isinstance(value, Mapping):
        return {"mapping": {str(key): plain(item) for key, item in value.items()}}
    if isinstance(value, os.PathLike):
        return {"path": os.fspath(value)}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    return value if isinstance(value, str | int | float | None) else str(value)


def _packed(declared: Declared) -> str:
    with error_context(declared.place):
        return base64.b64encode(pack(_as_it_stands(declared))).decode()


def _as_it_stands(value: Any) -> Any:
    """Copy a Python strategy so that it needs nothing from the module that defined it."""
    if not isinstance(value, Declared):
        return value
    return replace(value, function=Snapshot(value).function, parent=_as_it_stands(value.parent))


def _restored(value: Any, functions: dict[str, Declared]) -> Any:
    """Undo `plain`. A function that was listed twice becomes a single strategy again."""
    match value:
        case {"function": name, "python": python, "pickle": packed}:
            if python != PYTHON:
                raise InputError(
                    f"the strategy {name} was saved by Python {python}, and only that can run it."
                )
            try:
                return functions.setdefault(packed, migrations.unpickled(base64.b64decode(packed)))
            except (ImportError, AttributeError) as error:
                raise InputError(f"the strategy {name} needs what is no longer here: {error}.") from None
        case {"player": packed}:
            return read_player(base64.b64decode(packed))
        case {"mapping": items}:
            return {key: _restored(item, functions) for key, item in items.items()}
        case {"path": path}:
            return Path(path)
        case list():
            return [_restored(item, functions) for item in value]
    return value
