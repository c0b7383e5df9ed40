"""Readers learn what a table holds from its schema, and whom a figure is about from its subject."""

import ast
import pickle
from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim.inputs.schemas import SECOND_OPINION, SKILL
from citadels_sim.reporting.charts import Symbol
from citadels_sim.reporting.subjects import Kind
from citadels_sim.verbs import VERBS

TOWER = "tower-of-doubt"
PACKAGE = Path(cs.__file__).parent
READERS = [*PACKAGE.glob("reporting/*.py"), *PACKAGE.glob("studies/*.py")]
READERS += [PACKAGE / "verbs" / name for name in ("result.py", "reports.py", "hints.py")]
# `reporting/players.py` is the report of the tables that many verbs share.
OWN_TABLES = {name for verb in VERBS.values() for name in verb.tables} - {*SECOND_OPINION, *SKILL, "levels"}


def texts_in(node):
    return {each.value for each in ast.walk(node) if isinstance(each, ast.Constant)}


def guesses(source):
    """Yield each line that tests for, or looks up, a certain verb or table, or that imports a verb's report."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Compare() | ast.Subscript() | ast.Call(func=ast.Attribute(attr="get")):
                code, texts = ast.unparse(node), texts_in(node)
                is_of_verb = "verb" in code.lower() and texts & VERBS.keys()
                is_of_table = (
                    any(word in code for word in ("table", "_rows", "_figures")) and texts & OWN_TABLES
                )
                if is_of_verb or is_of_table:
                    yield code
            case ast.Assign(value=ast.Tuple() | ast.List() | ast.Set() | ast.Dict() as listed):
                if len(texts_in(listed) & (OWN_TABLES | VERBS.keys())) > 1:
                    yield ast.unparse(node)
            case ast.ImportFrom(module=module, names=names):
                imported = {f"{module}.{each.name}" for each in names} | {module}
                if imported & {f"{verb.package}.report" for verb in VERBS.values()}:
                    yield ast.unparse(node)


def test_no_reader_knows_a_verb_or_a_table_by_name():
    assert [(path.name, each) for path in READERS for each in guesses(path.read_text("utf-8"))] == []


@pytest.mark.parametrize(
    "line",
    [
        'run["verb"] in ("compare", "cards")',
        'step.verb != "sweep"',
        'quote.table == "spread"',
        'result._rows.get("metrics")',
        'RANKED = ("ratings", "cards")',
        "from citadels_sim.verbs.compare import report",
    ],
)
def test_such_a_reader_would_be_noticed(line):
    assert list(guesses(line))


def words(result):
    return " ".join(repr(result).replace("─", "").split())


def compared_with(name):
    players = [{"name": name, "extends": "greedy"}, "random"]
    return cs.compare(TOWER, players, rules=["standard", "standard:rounds_to_win=1"], games=2000, seed=1)


@pytest.mark.parametrize(
    ("name", "told"),
    [("seat 1", "the strategy seat 1"), ("seat 5", "the strategy seat 5"), ("challenger",) * 2],
)
def test_a_strategy_is_not_taken_for_what_it_is_named_like(name, told):
    result, usual = compared_with(name), compared_with("mine")
    wins = [row["subject"] for row in result._figures["effects"] if row["metric"] == "win_rate"]
    assert [each.kind for each in wins] == [Kind.STRATEGY, Kind.STRATEGY, Kind.SEAT, Kind.SEAT]
    assert list(result.tables["effects"].query("metric == 'win_rate'").subject) == [
        name,
        "random",
        "seat 0",
        "seat 1",
    ]
    assert f"win_rate of {told} " in repr(result.full())
    for one, other in ((result, usual), (result.full(), usual.full())):
        assert words(one).replace(told, name) == words(other).replace("mine", name)


def test_a_strategy_named_like_a_seat_has_a_curve_of_its_own():
    players = [{"name": "seat 1", "extends": "greedy"}, "random"]
    plot = cs.sweep(TOWER, players, vary="rounds_to_win=1,2", metric="win_rate", games=200, seed=1).plot()
    assert sorted([line.get_label() for line in axes.lines] for axes in plot.axes[:2]) == [
        ["random", "the strategy seat 1"],
        ["seat 0", "seat 1"],
    ]


def test_a_strategy_named_like_a_slow_player_is_not_taken_for_one(here):
    Path("learned_by_heart.toml").write_text('name = "learned_by_heart.toml"\nextends = "expert"')
    result = cs.tournament(TOWER, "learned_by_heart.toml,random", games=200, seed=1)
    assert "look for a way to beat the leader" in repr(result)


def test_a_result_is_pickled_with_its_subjects_and_its_verb():
    result = compared_with("mine")
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


def test_no_two_symbols_look_alike_without_colour():
    looks = {(each.style["marker"], each.style["markerfacecolor"] == "white") for each in Symbol}
    assert len(looks) == len(Symbol.__members__)
