"""The sources of a result, which let it be saved and let its games be played again."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from citadels_sim.inputs.errors import InputError
from citadels_sim.runner.files import Files
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.progress import show_progress
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.threads import available_cores
from citadels_sim.runner.work.deals import Summing
from citadels_sim.runs.jobs import Job, RunSpec
from citadels_sim.runs.learned.training import trained
from citadels_sim.runs.store import documents
from citadels_sim.runs.store.fingerprints import Fingerprint, SavedRun, take_fingerprint
from citadels_sim.runs.verb import Verb

_TRIAL_DEALS = 20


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
        with show_progress(quiet) as progress:
            runner = Runner(available_cores(), progress, roster=spec.roster())
            runner.files = Files(files.items())
            plan = trained(plan, runner)
            self.saved.check(Summing(plan, range(0)), runner)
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
        with show_progress(quiet=True) as progress:
            return take_fingerprint(self.first_plan, Runner(available_cores(), progress), deals)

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
