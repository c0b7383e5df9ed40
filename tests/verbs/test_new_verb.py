"""A verb is one folder and one entry in `VERBS`. Its command, its saving and its step in a study follow."""

import ast
import json
import sys
from importlib import import_module
from pathlib import Path
from typing import is_typeddict

import pytest

import citadels_sim as cs
from citadels_sim.reporting.run_record import Run
from citadels_sim.verbs import VERBS
from tests.studies.support import HEAD, finding, markdown_of, run
from tests.studies.test_findings import EVERY_VERB
from tests.support.command import command
from tests.support.plots import drawn, intervals, marks

TOWER = "tower-of-doubt"
FOLDER = {
    "__init__.py": """
from citadels_sim.inputs.schemas import Schema
from citadels_sim.inputs.verb import Flag, Verb

VERB = Verb(
    __name__,
    "How often does this chair win?",
    flags={"chair": Flag("N", "The seat to ask about.")},
    tables={"wins": Schema("seat metric")},
)
""",
    "run.py": """
from citadels_sim.inputs.errors import error_context
from citadels_sim.inputs.values import whole_number
from citadels_sim.runner.deals import DealSums
from citadels_sim.verbs.arguments import Setup
from citadels_sim.verbs.findings import describe_run
from citadels_sim.runner.estimates import figures_of, level_tables, widest
from citadels_sim.verbs.execution import verb
from citadels_sim.store.specs import Findings, Job

from . import VERB


@verb(VERB)
def toy(game, players=None, *, chair=0, games=None, seed=None, workers=None, out=None, quiet=False):
    setup = Setup.of(locals())
    plan, sampling = setup.plan(players), setup.sampling()
    with error_context("--chair"):
        seat = whole_number(chair, "the seat", 0, plan.seats - 1)

    def wins(tally):
        rows = level_tables(plan, figures_of(plan, tally), sampling.confidence)["seats"]
        return [row for row in rows if (row["seat"], row["metric"]) == (seat, "win_rate")]

    def play(runner, roster):
        tally = runner.sample(lambda deals: DealSums(plan, deals), sampling.amount, lambda t: widest(wins(t)))
        run = describe_run("toy", plan, tally.done, sampling, widest(wins(tally)))
        return Findings(run | {"chair": seat}, {"wins": wins(tally)})

    return Job([plan.variants[0].ruleset], play)
""",
    "report.py": """
from citadels_sim.reporting.document import Finding
from citadels_sim.reporting.wording import Reading
from citadels_sim.verbs.reports import Report


def headline(run, tables):
    return f"Chair {run['chair']} wins {Reading(run, tables['wins'][0])}."


REPORT = Report(lambda run, tables: [Finding(headline(run, tables))])
""",
    "plot.py": """
from citadels_sim.reporting.canvas import new_plot
from citadels_sim.reporting.charts import Dot, PlotRow, dot_plot

from .report import headline as title


def main_panel(axes, run, tables):
    dot_plot(axes, [PlotRow("wins", [Dot(tables["wins"][0], 100)])])


def plot(run, tables):
    drawn = new_plot(5, 1, title(run, tables), "")
    main_panel(drawn.subplots(), run, tables)
    return drawn
""",
}


@pytest.fixture
def toy(here, monkeypatch):
    (here / "toy").mkdir()
    for name, source in FOLDER.items():
        (here / "toy" / name).write_text(source)
    monkeypatch.syspath_prepend(here)
    monkeypatch.setitem(VERBS, "toy", import_module("toy").VERB)
    yield
    for name in ("toy", "toy.run", "toy.report", "toy.plot"):
        sys.modules.pop(name, None)


def test_a_new_verb_is_a_function_with_a_page_and_a_plot(toy):
    result = cs.toy(TOWER, chair=1, games=200, seed=1)
    seats = cs.simulate(TOWER, games=200, seed=1).tables["seats"].query("seat == 1 and metric == 'win_rate'")
    assert result.tables["wins"].equals(seats.reset_index(drop=True))
    assert repr(result).startswith("Chair 1 wins ")
    assert marks(*drawn(result).axes) == intervals(seats, ["wins"], 100)


def test_a_new_verb_is_a_command_with_a_flag_of_its_own(toy):
    assert "How often does this chair win?" in command("--help").out
    assert "The seat to ask about." in command("toy --help").out
    finished = command(f"toy {TOWER} --chair 1 --games 200 --seed 1")
    assert finished.out == f"{cs.toy(TOWER, chair=1, games=200, seed=1)}\n"
    refused = command(f"toy {TOWER} --chair 2")
    assert refused.status == 2
    assert "--chair: the seat must be" in refused.err


def test_a_new_verbs_run_is_saved_loaded_resumed_and_reported(toy):
    saved = json.loads(command(f"toy {TOWER} --chair 1 --games 200 --seed 1 --out run --json").out)
    assert json.loads(cs.load("run").to_json())["tables"] == saved["tables"]
    assert {"wins.csv", "plot.png"} <= {path.name for path in Path("run").iterdir()}
    longer = cs.toy(TOWER, chair=1, games=600, seed=1)
    assert cs.resume("run", games=600).tables["wins"].equals(longer.tables["wins"])
    report = markdown_of("run")
    assert f"- {repr(longer).strip()}" in report
    assert f"citadels-sim toy {TOWER} --chair 1" in report


def test_a_new_verb_is_a_step_of_a_study_and_its_figures_can_be_quoted(toy):
    step = '[[step]]\nverb = "toy"\nchair = 1\n'
    study = run(HEAD + step + finding("It wins {x}.", x='step = "toy", metric = "win_rate", above = 0.1'))
    figure = repr(cs.toy(TOWER, chair=1, games=2000, seed=1)).strip().removeprefix("Chair 1 wins ")
    assert study.holds
    report = markdown_of(study.folder)
    assert f"- It wins {figure}" in report
    assert "](toy.png)" in report


def declared_keys(verb):
    """A verb may extend `Run` in its own folder. A TypedDict does not know its subclasses, so they are sought."""
    modules = [each for name, each in sys.modules.items() if f"{name}.".startswith(f"{verb.package}.")]
    types = [each for module in modules for each in vars(module).values() if is_typeddict(each)]
    extended = [
        each.__annotations__ for each in types if each.__annotations__.keys() >= Run.__annotations__.keys()
    ]
    return set(Run.__annotations__).union(*extended)


def test_every_key_of_every_verbs_record_is_declared(here):
    """Here a verb that has tables fails until `EVERY_VERB` has a step for it."""
    runs = [each.run for each in run(EVERY_VERB).steps.values()]
    runs += [
        cs.replay(TOWER, seed=1).run,
        cs.simulate("citadels", rules="standard:max_rounds=1", precision=0.5, games=8, seed=1).run,
    ]
    assert {each["verb"] for each in runs} >= {name for name, verb in VERBS.items() if verb.tables}
    for each in runs:
        assert not each.keys() - declared_keys(VERBS[each["verb"]]), each["verb"]


def test_every_verb_is_shown_to_editors_and_type_checkers():
    stub = ast.parse(Path(cs.__file__).with_suffix(".pyi").read_text("utf-8"))
    imported = {(line.module, each.name, each.asname) for line in stub.body for each in line.names}
    assert {(f"verbs.{name}.run", name, name) for name in VERBS} <= imported
