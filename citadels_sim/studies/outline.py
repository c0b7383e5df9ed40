"""The parser of study files, and the cuts that `--quick` makes to a step. It opens no other file, and runs no code."""

import inspect
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from inspect import Parameter
from typing import Any

from citadels_sim.inputs import values
from citadels_sim.inputs.documents import (
    Document,
    Place,
    Setting,
    Settings,
    check_keys,
    list_in,
    settings_of,
    table_in,
    text_in,
)
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import find, spelling
from citadels_sim.store.migrations import RETIRED_ARGUMENTS
from citadels_sim.studies.claims import Claim, Pick
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.arguments import read_amount, read_budget
from citadels_sim.verbs.execution import EXECUTION_OPTIONS

FORMAT = 1  # the format version of a study file

_HEAD_KEYS = ("format", "title", "text", "figures", "game", "seed", "defaults", "step", "appendix")
_POINT_KEYS = {  # the lists of points, each with the keys that it has besides `text` and `figures`
    "finding": ("title", "plot"),
    "scorecard": ("title", "grade"),
    "advice": ("title", "plot"),
}
_STEP_KEYS = ("verb", "name", "title", "text", "figures", "each", "show", "plot", "quick")
_NOT_IN_STEPS = (*EXECUTION_OPTIONS, "variant", "at", "views", "trust")

MOST_LEARNING = 1000  # in a draft, the games for each learner behind the player `learned`
_SHRINK, _WIDEN = 100, 10  # a hundredth of the games makes an interval ten times as wide
_GAMES, _BUDGET = (20, 400), (1000, 5000)  # each is a minimum and a maximum
_WIDEST_PRECISION, _GAP = 0.5, 0.05


@dataclass(frozen=True)
class Case:
    """One run of a step. A step without `each` has one case, whose name is empty."""

    name: str
    place: Place
    settings: Settings
    quick: Settings
    is_in_draft: bool


@dataclass(frozen=True)
class Step:
    name: str
    verb: str
    title: str
    claim: Claim
    cases: Sequence[Case]
    show: Sequence[tuple[str, Pick]] | None  # titled figures, or None to show the verb's whole page
    plot: str  # "own", "chosen" or empty

    @property
    def is_replay(self) -> bool:
        return bool(VERBS[self.verb].replays)

    @property
    def is_cut_in_draft(self) -> bool:
        return any(case.quick or not case.is_in_draft for case in self.cases)


@dataclass(frozen=True)
class Point:
    """A finding, a row of the scorecard or a piece of advice."""

    claim: Claim
    title: str
    grade: str
    plot: str  # the name of the step whose plot goes with it, or empty


@dataclass(frozen=True)
class Outline:
    title: str
    claim: Claim
    seed: Setting | None
    steps: Mapping[str, Step]
    findings: Sequence[Point]
    scorecard: Sequence[Point]
    advice: Sequence[Point]
    appendix: Claim

    @property
    def points(self) -> list[Point]:
        return [*self.scorecard, *self.findings, *self.advice]

    @property
    def claims(self) -> list[Claim]:
        of_steps = (step.claim for step in self.steps.values())
        return [self.claim, *(each.claim for each in self.points), *of_steps, self.appendix]

    @property
    def has_appendix(self) -> bool:
        """Whether the main page can stand alone, so that the steps go elsewhere."""
        return bool(self.appendix.text or any(each.plot for each in self.points))


def _step_verbs() -> list[str]:
    return [name for name, verb in VERBS.items() if verb.tables or verb.replays]


def parameters_of(verb: str) -> dict[str, inspect.Parameter]:
    """Return the parameters that a step may set, keyed by the names of their flags."""
    listed = VERBS[verb].parameters
    return {name.rstrip("_"): each for name, each in listed.items() if name not in _NOT_IN_STEPS}


def _keys_of(verb: str) -> list[str]:
    """A saved study may hold keys that its verb no longer takes, and must still open."""
    return [*parameters_of(verb), *RETIRED_ARGUMENTS.get(verb, ())]


def read_outline(document: Document, title: str) -> Outline:
    head = document.settings()
    if number := head.get("format"):
        with error_context(number.place):
            if values.whole_number(number.value, "`format`", 1, 999) > FORMAT:
                raise InputError(f"this study has format {number.value}, so it needs a newer citadels-sim.")
    check_keys(head, [*_HEAD_KEYS, *_POINT_KEYS], "Arguments that the steps share go under [defaults].")
    defaults = table_in(head, "defaults")
    check_keys(defaults, (name for verb in _step_verbs() for name in _keys_of(verb)))
    shared = {name: head[name] for name in ("game", "seed") if name in head} | defaults
    steps: dict[str, Step] = {}
    for table, place in list_in(head, "step"):
        step = _read_step(settings_of(table, place), place, shared)
        if find(step.name, steps):
            raise InputError(f'two steps are named "{step.name}". Give each its own `name`.', str(place))
        steps[step.name] = step
    if not steps:
        raise InputError(
            "a study needs a [[step]]. `citadels-sim new study` writes one.", str(document.place)
        )
    findings, scorecard, advice = (
        [_read_point(kind, settings_of(table, place), place, steps) for table, place in list_in(head, kind)]
        for kind in _POINT_KEYS
    )
    opening, title = Claim.read(head, document.place), text_in(head, "title") or title
    appendix = Claim.read({"text": head["appendix"]} if "appendix" in head else {}, document.place)
    return Outline(title, opening, shared.get("seed"), steps, findings, scorecard, advice, appendix)


def _read_point(kind: str, settings: Settings, place: Place, steps: Mapping[str, Step]) -> Point:
    check_keys(settings, ["text", "figures", *_POINT_KEYS[kind]])
    if "text" not in settings:
        raise InputError(
            f"{'a finding' if kind == 'finding' else f'each [[{kind}]]'} needs a `text`.", str(place)
        )
    if plot := text_in(settings, "plot"):
        with error_context(settings["plot"].place):
            step = steps[plot := spelling(plot, steps, "step")]
            if not step.plot or step.is_replay:
                raise InputError(f'the step "{plot}" has no plot.')
    return Point(Claim.read(settings, place), text_in(settings, "title"), text_in(settings, "grade"), plot)


def _read_step(settings: Settings, place: Place, shared: Settings) -> Step:
    verb = _read_verb(settings, place)
    known = _keys_of(verb)
    check_keys(settings, [*_STEP_KEYS, *known], f"See `citadels-sim {verb} --help`.")
    name = text_in(settings, "name") or verb
    if not re.fullmatch(r"[\w-]{1,60}", name):  # the name is also that of the step's picture file
        raise InputError("a name is up to 60 letters, digits, - and _.", str(settings["name"].place))
    arguments = {key: each for key, each in {**shared, **settings}.items() if key in known}
    cases = _read_cases(settings, place, arguments, list(known))
    show = [_read_shown(item, where, name) for item, where in list_in(settings, "show")]
    if VERBS[verb].replays and (
        key := next((key for key in ("each", "show", "plot") if key in settings), None)
    ):
        raise InputError(
            f"a replay is one game, with no figures, so it takes no `{key}`.", str(settings[key].place)
        )
    if "each" in settings and "show" not in settings:
        raise InputError('a step with `each` lists its figures, as in show = ["win_rate"].', str(place))
    return Step(
        name,
        verb,
        text_in(settings, "title") or name,
        Claim.read(settings, place, name),
        cases,
        show if "show" in settings else None,
        _read_plot(settings, has_chosen=bool(show)),
    )


def _read_verb(settings: Settings, place: Place) -> str:
    if not (verb := text_in(settings, "verb")):
        raise InputError(f"a step needs a `verb`: {', '.join(_step_verbs())}.", str(place))
    with error_context(settings["verb"].place):
        if (known := find(verb, VERBS)) and VERBS[known].why_no_step:
            raise InputError(VERBS[known].why_no_step)
        return spelling(verb, _step_verbs(), "verb")


def _read_cases(step: Settings, place: Place, arguments: Settings, known: Sequence[str]) -> list[Case]:
    each, quick = table_in(step, "each"), table_in(step, "quick")
    check_keys(quick, [*known, "each"] if each else known)
    if "each" not in step:
        return [Case("", place, arguments, quick, is_in_draft=True)]
    if not each or "" in each:
        raise InputError("name each case, as in each.four = { players = 4 }.", str(step["each"].place))
    drafted = []
    for name, where in list_in(quick, "each"):
        with error_context(where):
            drafted.append(spelling(name, [case.key for case in each.values()], "case"))
    cases = []
    for case in each.values():
        own = settings_of(case.value, case.place)
        check_keys(own, [*known, "quick"])
        check_keys(table_in(own, "quick"), known)
        settings, cut = (
            {key: setting for key, setting in merged.items() if key in known}
            for merged in ({**arguments, **own}, quick | table_in(own, "quick"))
        )
        cases.append(Case(case.key, case.place, settings, cut, not drafted or case.key in drafted))
    return cases


def _read_shown(item: object, place: Place, step: str) -> tuple[str, Pick]:
    settings = settings_of({"metric": item} if isinstance(item, str) else item, place)
    pick = Pick.read(settings, place, step, ["title"])
    named = [
        " or ".join(f"{name} {each}" if isinstance(each, int | float) else str(each) for each in wanted)
        for name, wanted in pick.columns.items()
    ]
    title = ", ".join(filter(None, [*named, pick.which])) or pick.table
    return text_in(settings, "title") or title, pick


def _read_plot(step: Settings, has_chosen: bool) -> str:
    plot = step["plot"].value if "plot" in step else True
    if plot not in (True, False, "own"):
        raise InputError(
            f'`plot` is true, false or "own", not {values.shown(plot)}.', str(step["plot"].place)
        )
    if plot == "own" and "each" in step:
        raise InputError("a step with `each` has one plot, of what it shows.", str(step["plot"].place))
    if plot is True and has_chosen:
        return "chosen"
    return "own" if plot and "each" not in step else ""


def cut_down(arguments: Mapping[str, Any], parameters: Mapping[str, Parameter]) -> dict[str, Any]:
    """Make the cuts of `--quick` to a step's arguments."""
    cut = dict(arguments)
    if "games" in parameters:
        amount = read_amount(arguments.get("games"), arguments.get("precision"))
        cut["games"] = _shrunk(amount.games, *_GAMES)
        if amount.precision:
            cut["precision"] = min(round(amount.precision * _WIDEN, 9), _WIDEST_PRECISION)
    if "budget" in arguments:
        cut["budget"] = _shrunk(read_budget(arguments["budget"]), *_BUDGET)
    elif "budget" in parameters:
        cut["budget"] = _BUDGET[1]
    if "gap" in parameters:
        with error_context("--gap"):
            cut["gap"] = max(values.real_number(arguments.get("gap", _GAP), "the gap", 1e-5, 0.1), _GAP)
    return cut


def _shrunk(number: int, least: int, most: int) -> int:
    return min(number, max(least, min(number // _SHRINK, most)))
