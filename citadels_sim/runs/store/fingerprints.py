"""The check that this code still plays a saved run's games, which replays the first ones and compares a fingerprint.

A run that has no fingerprint is checked against its totals.
"""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from citadels_sim.games import GAMES, find_game
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.file_snapshot import using_snapshot
from citadels_sim.jit.digests import digest
from citadels_sim.runner import journal
from citadels_sim.runner.code_digest import code_digest
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.runner import Runner, Tally
from citadels_sim.runner.work.deals import Summing, Tracing
from citadels_sim.runner.work.protocol import Work
from citadels_sim.runs.estimates import figures_of, level_tables
from citadels_sim.runs.jobs import RunSpec, snapshot_in
from citadels_sim.runs.store import documents, trust
from citadels_sim.runs.store.filenames import FINGERPRINT, RESULT
from citadels_sim.runs.verb import Verb, Verbs

Fingerprint = Mapping[str, Any]

_GAMES, _GAMES_IN_PYTHON = 1000, 50
_MOST_TO_PLAY_AGAIN = 100_000


def take_fingerprint(plan: Plan, runner: Runner, most_deals: int) -> Fingerprint:
    games = 1 if plan.searches else _GAMES_IN_PYTHON if plan.runs_python else _GAMES
    deals = max(min(games // (plan.rotations * len(plan.variants)), most_deals), 1)
    return {"format": documents.FORMAT, "deals": deals, "digest": _digest(plan, runner, deals)}


def _digest(plan: Plan, runner: Runner, deals: int) -> str:
    return digest(runner.probe(Tracing(plan, range(deals)), range(deals))["digests"])


@dataclass(frozen=True)
class SavedRun:
    """The documents of a saved run that show which games it played."""

    verb: Verb
    manifest: Mapping[str, Any]
    fingerprint: Fingerprint | None = None
    result: Mapping[str, Any] | None = None
    folder: Path | None = None
    is_own: bool = False  # whether this account saved the manifest as it stands
    is_trusted: bool = False  # whether the user has let its Python run all the same

    @classmethod
    def read(cls, folder: Path, verbs: Verbs) -> "SavedRun":
        manifest = documents.read_manifest(folder)
        fingerprint, result = (documents.read_if_there(folder / name) for name in (FINGERPRINT, RESULT))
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
        documents.check_versions(game, self.manifest)
        return RunSpec.read(self.verb, self.manifest, game)

    def check(self, work: Work, runner: Runner, opened: journal.Journal | None = None) -> None:
        """Raise an error unless `work`, which is the run's first work, gives the saved games."""
        if not self._is_same(work, runner, opened):
            raise documents.other_games("its games come out differently now", work.plan.game, self.manifest)

    def _is_same(self, work: Work, runner: Runner, opened: journal.Journal | None) -> bool:
        if self.fingerprint:
            return bool(_digest(work.plan, runner, self.fingerprint["deals"]) == self.fingerprint["digest"])
        if self.manifest["code"] == code_digest(work.plan.game):
            return True
        if self.result and "seats" in self.result["tables"]:
            return self._has_same_tables(work.plan, runner, self.result)
        if opened:
            return self._has_same_totals(work, runner, opened)
        if self.folder and (self.folder / journal.NAME).exists():
            with closing(journal.Journal(self.folder)) as opened:
                return self._has_same_totals(work, runner, opened)
        return True  # the run has saved no games that could differ

    def _is_vouched_for(self, plan: Plan, games: float) -> bool:
        """Where playing again would take long, a built-in game's version numbers stand for its games."""
        return plan.game in GAMES and (games > _MOST_TO_PLAY_AGAIN or plan.searches)

    def _has_same_tables(self, plan: Plan, runner: Runner, result: Mapping[str, Any]) -> bool:
        deals = range(result["run"]["deals"])
        if result["run"]["players"] != plan.variants[0].players:
            return False
        if self._is_vouched_for(plan, result["run"]["games"] * len(plan.variants)):
            return True
        tally = Tally(len(deals), runner.probe(Summing(plan, deals), deals))
        now, then = (
            {(row["metric"], row["estimate"]) for name in ("strategies", "seats") for row in tables[name]}
            for tables in (level_tables(plan, figures_of(plan, tally), 0.95), result["tables"])
        )
        return then <= now

    def _has_same_totals(self, work: Work, runner: Runner, opened: journal.Journal) -> bool:
        if (stored := opened.read(journal.journal_key(1, work))) is None:
            return opened.is_empty()
        done, then = stored
        if self._is_vouched_for(work.plan, done * work.games_a_unit):
            return True
        now = runner.probe(work, range(done))
        return all(np.array_equal(now[name], then[name]) for name in now.keys() & then.keys())
