"""A saved run: its documents, the check that this code still plays its games, and the rebuilding of its plan.

A result's source lets it be saved and lets its games be played again. It is a saved run or a live one.
"""

from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from citadels_sim.catalogue import find_game
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.snapshot import using_snapshot
from citadels_sim.inputs.verb import Verb, Verbs
from citadels_sim.jit.digests import digest
from citadels_sim.runner.deals import DealSums, GameDigests
from citadels_sim.runner.ledger import Files, Ledger, Probe, Tally
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.runner import local_runner
from citadels_sim.runner.work import Piece
from citadels_sim.store import documents, journal, migrations, trust
from citadels_sim.store.filenames import FINGERPRINT
from citadels_sim.store.specs import Job, RunSpec, snapshot_in

Fingerprint = Mapping[str, Any]

_GAMES, _GAMES_IN_PYTHON = 1000, 50
_TRIAL_DEALS = 20


def take_fingerprint(plan: Plan, probe: Probe, most_deals: int) -> Fingerprint:
    games = 1 if plan.searches else _GAMES_IN_PYTHON if plan.runs_python else _GAMES
    deals = max(min(games // (plan.rotations * len(plan.variants)), most_deals), 1)
    return {"format": documents.FORMAT, "deals": deals, "digest": _digest(plan, probe, deals)}


def _digest(plan: Plan, probe: Probe, deals: int) -> str:
    return digest(probe(GameDigests(plan, range(deals)), range(deals))["digests"])


@dataclass(frozen=True)
class SavedRun:
    """The documents of a saved run that show which games it played."""

    verb: Verb
    manifest: Mapping[str, Any]  # as it is stored
    fingerprint: Fingerprint | None = None
    result: Mapping[str, Any] | None = None
    folder: Path | None = None
    is_own: bool = False  # whether this account saved the manifest as it stands
    is_trusted: bool = False  # whether the user has let its Python run all the same

    @classmethod
    def read(cls, folder: Path, verbs: Verbs) -> "SavedRun":
        manifest = documents.read_manifest(folder)
        fingerprint, result = documents.read_if_there(folder / FINGERPRINT), documents.read_result(folder)
        if manifest["verb"] not in verbs:
            raise InputError(
                f"this is a `{manifest['verb']}`, so it needs a newer citadels-sim.", str(folder)
            )
        trusted = trust.is_signed(folder, manifest), trust.is_trusting()
        return cls(verbs[manifest["verb"]], manifest, fingerprint, result, folder.absolute(), *trusted)

    def under(self, manifest: Mapping[str, Any]) -> "SavedRun":
        """Return the run with the manifest of an extension, which the same signature must cover."""
        is_own = bool(self.folder and trust.is_signed(self.folder, manifest))
        return self if manifest is self.manifest else replace(self, manifest=manifest, is_own=is_own)

    @property
    def barred_python(self) -> list[str]:
        return [] if self.is_own or self.is_trusted or trust.is_trusting() else trust.python_in(self.manifest)

    def spec(self) -> RunSpec:
        """Rebuild the run's spec. This is the only way by which a folder's Python comes to run."""
        trust.refuse(self.barred_python, self.folder)
        with using_snapshot(snapshot_in(self.manifest)):
            game = find_game(self.manifest.get("game_file", self.manifest["game"]))
        manifest = migrations.upgraded_manifest(self.manifest, game)
        documents.check_versions(game, manifest)
        return RunSpec.read(self.verb, manifest)

    def check(self, work: Piece, probe: Probe, opened: journal.Journal | None = None) -> None:
        """Raise an error unless `work`, which is the run's first piece, gives the saved games."""
        if migrations.starts_afresh(self.manifest, self.result):
            return
        if self.fingerprint:
            is_same = _digest(work.plan, probe, self.fingerprint["deals"]) == self.fingerprint["digest"]
        else:
            stored = partial(self._first_tally, work, opened)
            is_same = migrations.has_same_games(self.manifest, self.result, work, probe, stored)
        if not is_same:
            raise documents.other_games("its games come out differently now", work.plan.game, self.manifest)

    def _first_tally(self, work: Piece, opened: journal.Journal | None) -> Tally | None:
        """Return what is done of the first piece, or None if the run began with other work."""
        if opened:
            return Tally() if opened.is_empty() else opened.read(1, work)
        if self.folder and (self.folder / journal.NAME).exists():
            with closing(journal.Journal(self.folder)) as opened:
                return self._first_tally(work, opened)
        return Tally()


@dataclass
class SavedSource:
    """The source of a run that was saved, or was played in another process."""

    saved: SavedRun
    records_folder: Path | None = None

    @property
    def verb(self) -> Verb:
        return self.saved.verb

    @property
    def manifest(self) -> dict[str, Any]:
        return dict(self.saved.manifest)

    @property
    def is_own(self) -> bool:
        return self.saved.is_own

    def fingerprint(self, deals: int) -> Fingerprint | None:
        return self.saved.fingerprint

    def plan(self, quiet: bool, files: Mapping[str, bytes]) -> Plan:
        """Rebuild the plan with any learners among the run's files, and check that it gives the run's games."""
        spec = self.saved.spec()
        if (plan := spec.job().plan) is None:
            verb = self.verb.name
            raise InputError(
                f"only the games of a `simulate` or a `compare` can be replayed, and this is a `{verb}`."
            )
        with local_runner(quiet, Ledger(Files(files.items()))) as runner:
            plan = spec.roster(runner).trained(plan)
            self.saved.check(DealSums(plan, range(0)), runner.probe)
        return plan


@dataclass
class LiveSource:
    """The source of a run that this process played and has not saved."""

    spec: RunSpec
    job: Job
    first_plan: Plan | None = None
    records_folder = None

    def __post_init__(self) -> None:
        with suppress(InputError):  # an error here matters only if the run is saved
            _ = self.manifest  # build it now, before the caller can mutate the arguments

    @property
    def verb(self) -> Verb:
        return self.spec.verb

    @property
    def is_own(self) -> bool:
        """Whether the arguments came from the user, and not from a folder."""
        return self.spec.manifest is None

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return documents.manifest_of(self.spec, self.job)

    def fingerprint(self, deals: int) -> Fingerprint | None:
        if not (self.first_plan and deals):
            return None
        with local_runner(quiet=True) as runner:
            return take_fingerprint(self.first_plan, runner.probe, deals)

    def plan(self, quiet: bool, files: Mapping[str, bytes]) -> Plan:
        assert self.first_plan
        if self.first_plan.has_agents and self.fingerprint(_TRIAL_DEALS) != self.fingerprint(_TRIAL_DEALS):
            raise InputError(
                "an agent draws random numbers of its own, so these games cannot be played again. "
                "Have it choose by the observation alone."
            )
        return self.first_plan

    def __reduce__(self) -> tuple[Any, ...]:
        """Compiled code cannot be pickled, so this pickles the manifest, from which the job can be rebuilt."""
        return SavedSource, (SavedRun(self.verb, self.manifest, is_own=self.is_own),)


Source = SavedSource | LiveSource
