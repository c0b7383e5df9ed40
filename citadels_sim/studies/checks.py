"""The checks on a study's steps and figures, which all run before any game is played."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from citadels_sim.inputs import values
from citadels_sim.inputs.documents import Settings
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import look_up, normal, spelling
from citadels_sim.runner.plan import MAX_GAMES
from citadels_sim.store import documents, migrations
from citadels_sim.store.specs import Job
from citadels_sim.studies.claims import Pick
from citadels_sim.studies.outline import MOST_LEARNING, Case, Outline, Step, cut_down, parameters_of
from citadels_sim.studies.quotes import CASE, WORDINGS
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.execution import spec_for

_FLAG = re.compile(r"(?<![\w`\"-])--([a-z][a-z-]*)")


@dataclass(frozen=True)
class Checked:
    step: str
    case: str
    job: Job
    manifest: dict[str, Any]
    index: int | None  # for a replay, the game's index in the `simulate` that the manifest describes


def check(outline: Outline, seed: int, is_draft: bool, folder: Path) -> list[Checked]:
    """Check every run. Files are found from `folder`, but are saved and labelled under the study's names for them."""
    runs = [
        _checked(step, case, seed, is_draft, folder)
        for step in outline.steps.values()
        for case in step.cases
        if case.is_in_draft or not is_draft
    ]
    for step in outline.steps.values():
        for _, pick in step.show or ():
            _check_pick(outline, runs, pick, [])
    for claim in outline.claims:
        for name, figure in claim.figures.items():
            parts = [part for each, part in claim.placeholders if each == name and part]
            _check_pick(outline, runs, figure.pick, [*parts, *figure.texts])
    return runs


def _checked(step: Step, case: Case, seed: int, is_draft: bool, folder: Path) -> Checked:
    parameters, quick = parameters_of(step.verb), case.quick if is_draft else {}
    with _at_its_line({**case.settings, **quick}, case):
        given = {"seed": seed} if "seed" in parameters else {}
        given |= {name: setting.value for name, setting in case.settings.items()}
        if is_draft:
            given = cut_down(given, parameters) | {name: setting.value for name, setting in quick.items()}
        migrations.refuse_retired(given)
        arguments = {}
        for name, parameter in parameters.items():  # use the verb's order, so that the file's does not matter
            if name in given:
                with error_context(f"--{name}"):
                    arguments[parameter.name] = _plain(given[name], name, isinstance(parameter.default, bool))
            elif parameter.default is parameter.empty:
                raise InputError(f"this `{step.verb}` needs a `{name}`.")
        with error_context("--index"):
            index = values.whole_number(arguments.pop("index", 0), "the index", 0, MAX_GAMES)
        spec = spec_for(VERBS[VERBS[step.verb].replays or step.verb], arguments, folder)
        job = spec.job()
        if is_draft and job.learns:
            spec = replace(spec, most_learning=MOST_LEARNING)
    return Checked(
        step.name, case.name, job, documents.manifest_of(spec, job), index if step.is_replay else None
    )


def _plain(value: Any, name: str, is_switch: bool) -> Any:
    """Convert a TOML value to an argument. TOML reads 1e6 as a float, so whole floats become integers."""
    if is_switch:
        return values.switch(value, f"`{name}`")
    return int(value) if type(value) is float and value.is_integer() else value


@contextmanager
def _at_its_line(settings: Settings, case: Case) -> Iterator[None]:
    """Reword an error about a flag so that it names the study's key and line."""
    try:
        yield
    except InputError as error:
        flag = _FLAG.fullmatch(error.where or "")
        key = normal(flag[1]) if flag else "game" if error.problem.startswith("unknown game") else ""
        problem = _FLAG.sub(r"`\1`", error.problem if flag else str(error))
        which = f' (in the case "{case.name}")' if case.name else ""
        raise InputError(
            problem + which, str(settings[key].place if key in settings else case.place)
        ) from None


def _check_pick(outline: Outline, runs: Sequence[Checked], pick: Pick, parts: Sequence[str]) -> None:
    with error_context(pick.place):
        step = look_up(pick.step, outline.steps, "step")
        if step.is_replay:
            raise InputError(f'the step "{step.name}" is a replay, which has no figures.')
        _check_columns(step, pick, parts)
        for case in pick.columns.get(CASE, ()):
            spelling(case, [each.name for each in step.cases], "case")
        verb, games = VERBS[step.verb], [each.job.game for each in runs if each.step == step.name]
        metrics = [*(name for game in games for name in game.metrics.by_name), *verb.metrics]
        if not any(table.is_exact for table in verb.tables.values()):
            for metric in pick.columns.get("metric", ()):
                spelling(metric, metrics, "metric")


def _check_columns(step: Step, pick: Pick, parts: Sequence[str]) -> None:
    declared = VERBS[step.verb].tables
    tables = [look_up(pick.table, declared, "table")] if pick.table else declared.values()
    if any(table.has_varied_keys for table in tables):
        return
    columns = [name for table in tables for name in table.columns]
    if step.cases[0].name:
        columns.append(CASE)
    for name in pick.columns:
        spelling(name, columns, "column")
    for part in parts:
        spelling(part, [*columns, *WORDINGS], "column")
