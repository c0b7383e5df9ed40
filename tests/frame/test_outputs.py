"""What the commands print and save."""

import csv
import inspect
import json
import re
import subprocess
import sys
import warnings
from html import escape
from html.parser import HTMLParser
from itertools import chain

import pandas as pd
import pytest
from matplotlib.backends.backend_agg import RendererAgg

import citadels_sim as cs
from citadels_sim.catalogue import find_game
from citadels_sim.cli.commands import all_commands
from citadels_sim.cli.flags import flags_of
from citadels_sim.engine.rules import read_rules
from citadels_sim.games import GAMES
from citadels_sim.reporting import canvas
from citadels_sim.reporting.document import Grid
from citadels_sim.strategies.lookup import read_script
from tests.support.command import ROOT, command

SIMULATE = "simulate citadels --players rush,random --games 100 --seed 1"


@pytest.fixture(scope="module")
def result():
    return cs.simulate("citadels", "rush,random", games=100, seed=1)


def strict_json(text):
    return json.loads(text, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))


def test_help_loads_no_heavy_library():
    arguments = [sys.executable, "-X", "importtime", "-m", "citadels_sim", "--help"]
    run = subprocess.run(arguments, cwd=ROOT, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert "simulate" in run.stdout
    assert loaded & {"typer", "numpy", "numba", "pandas", "scipy", "matplotlib", "rich.console"} == {"typer"}


def test_help_lists_every_command_under_a_heading():
    sections = dict(each.split(":\n", 1) for each in command("--help").out.split("\n\n")[-4:])
    listed = {heading: re.findall(r"^  (\w+)", text, re.M) for heading, text in sections.items()}
    assert listed["Questions"][:3] == ["checkup", "simulate", "compare"]
    assert listed["Playing"] == ["replay", "play"]
    assert listed["Studies and saved runs"] == ["run", "resume", "report"]
    assert sorted(chain(*listed.values())) == sorted(each.name for each in all_commands())


def test_every_flag_has_help_and_a_parameter_that_is_no_switch_takes_a_value():
    for each in all_commands():
        function = getattr(cs, each.function)
        flags = flags_of(function, each.flags)
        for name, parameter in inspect.signature(function).parameters.items():
            assert len(flags[name].help.removesuffix(flags[name].more).split()) > 1, (each.name, name)
            assert bool(flags[name].metavar) != isinstance(parameter.default, bool), (each.name, name)


def test_a_flags_help_is_that_of_its_argument_with_its_default():
    said = " ".join(command("cards --help").out.split())
    assert "--games N How many to play with each card." in said
    assert "--confidence C Of every interval. 0.95 if left out." in said
    assert "--games is then the cap" in " ".join(command("simulate --help").out.split())


def test_the_version():
    assert command("--version").out == f"{cs.__version__}\n"


def test_the_command_prints_what_python_shows_and_no_progress_to_a_pipe(result):
    finished = command(SIMULATE)
    assert (finished.status, finished.out, finished.err) == (
        0,
        f"{result}\n".replace("result.full() prints", "Add --full to print"),
        "",
    )
    assert finished.out.startswith("rush wins most: ")


def test_json_and_the_saved_files_hold_the_same_tables(result, here):
    finished = command(f"{SIMULATE} --json --out new/folder")
    folder, document = here / "new" / "folder", strict_json(finished.out)
    assert strict_json((folder / "result.json").read_text()).items() > document.items()
    assert (folder / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert document["tables"].keys() == result.tables.keys()
    for name, table in result.tables.items():
        pd.testing.assert_frame_equal(pd.DataFrame(document["tables"][name]), table)
        pd.testing.assert_frame_equal(pd.read_csv(folder / f"{name}.csv"), table)


def test_one_game_gives_valid_json_and_a_plot(here):
    finished = command(
        "compare citadels --rules standard --rules standard:max_rounds=1 --games 1 --json --out out"
    )
    effects = {row["metric"]: row for row in strict_json(finished.out)["tables"]["effects"]}
    assert (effects["rounds"]["low"], effects["rounds"]["high"]) == (None, None)
    assert effects["leader_wins"]["estimate"] is None
    assert (here / "out" / "plot.png").exists()


@pytest.mark.parametrize("name", ["kept", "kept/notes.txt", "kept/notes.txt/below", "broken"])
def test_out_never_overwrites(result, here, name):
    (here / "kept").mkdir()
    (here / "kept" / "notes.txt").write_text("mine")
    (here / "broken").symlink_to("nowhere")
    finished = command(f"simulate citadels --games 1e12 --out {name}")
    assert (finished.status, finished.err[:7]) == (2, "--out: ")
    with pytest.raises(cs.InputError):
        result.save(name)
    assert {path.name for path in here.rglob("*")} == {"kept", "notes.txt", "broken"}
    assert (here / "kept" / "notes.txt").read_text() == "mine"


def test_a_failure_that_is_not_the_inputs_fault_exits_with_1(here, monkeypatch):
    def full_disk(plot):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(canvas.Plot, "png", full_disk)
    finished = command(f"{SIMULATE} --out out")
    assert finished.status == 1
    assert finished.err.splitlines() == [
        "citadels-sim: [Errno 28] No space left on device",
        "To go on: citadels-sim resume out",
    ]


@pytest.mark.parametrize(
    "line",
    ["games", *(f"{verb} {game.name}" for game in GAMES for verb in ("rules", "strategies", "features"))],
)
def test_a_listing_shows_each_table_of_its_json(line):
    text, tables = command(line).out, strict_json(command(f"{line} --json").out)["tables"]
    assert any(tables.values())
    for name, rows in tables.items():
        assert not rows or name.capitalize() in text.splitlines()
        assert all(str(next(iter(row.values()))).split()[0] in text for row in rows)


def test_a_notebook_shows_the_finding_the_plot_and_the_tables(result):
    html = result._repr_html_()
    assert html.index("rush wins most") < html.index('<img src="data:image/png') < html.index("<table>")
    assert (
        html.partition("<details>")[2].count("<table>")
        == sum(isinstance(each, Grid) for each in result._page)
        >= 3
    )


def test_missing_letters_in_a_plot_get_one_warning_that_says_what_to_do(monkeypatch):
    monkeypatch.setattr(canvas, "_JAPANESE_FONTS", ())
    with warnings.catch_warnings(record=True, action="always") as caught:
        canvas.new_plot(3, 1, "国王と商人", "").png()
    assert [str(each.message).endswith("install Noto Sans CJK JP.") for each in caught] == [True]


def test_a_font_installed_after_matplotlib_made_its_list_is_used(monkeypatch):
    font = next(each for each in canvas.fontManager.ttflist if each.name == "DejaVu Serif")
    others = [each for each in canvas.fontManager.ttflist if each.name != font.name]
    monkeypatch.setattr(canvas.fontManager, "ttflist", others)
    monkeypatch.setattr(canvas, "findSystemFonts", lambda: [font.fname, __file__])
    monkeypatch.setattr(canvas, "_JAPANESE_FONTS", (font.name,))
    plot = canvas.new_plot(3, 1, "国王", "")
    with warnings.catch_warnings(action="ignore"):  # this stand-in has no Japanese either
        plot.png()
    assert plot.texts[0].get_fontfamily()[-1] == font.name


# Users' text stays text.

PLAYER, RULES = "=1+1 <b> [red] $x$", "@A1 <i> [/b] $\\y$"


@pytest.fixture(scope="module", params=["simulate", "compare"])
def odd(request):
    rules = {"name": RULES} if request.param == "simulate" else ["standard", {"name": RULES}]
    return getattr(cs, request.param)("citadels", [{"name": PLAYER}, "random"], rules=rules, games=10, seed=1)


def test_names_stay_text_in_a_terminal(odd):
    text = " ".join(repr(odd).split())
    assert PLAYER in text
    assert RULES in text


def test_names_stay_text_in_html_csv_and_plots(odd, here, monkeypatch):
    drawn, tags, draw_text = [], set(), RendererAgg.draw_text

    def record(renderer, context, x, y, text, font, angle, ismath=False, mtext=None):
        assert not ismath
        drawn.append(text)
        draw_text(renderer, context, x, y, text, font, angle)

    monkeypatch.setattr(RendererAgg, "draw_text", record)
    odd.save("out")
    assert PLAYER in " ".join(drawn)
    assert RULES in " ".join(drawn)

    cells = {
        cell
        for path in here.glob("out/*.csv")
        for row in csv.reader(path.read_text("utf-8").splitlines())
        for cell in row
    }
    assert f"'{PLAYER}" in cells
    assert not any(cell.startswith(("=", "@")) for cell in cells)

    monkeypatch.setattr(canvas.Plot, "png", lambda plot: b"")
    html, parser = odd._repr_html_(), HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.add(tag)
    parser.feed(html)
    assert escape(PLAYER) in html
    assert tags & {"td", "b", "i"} == {"td"}
    assert "mathjax_ignore" in html


def test_names_stay_text_in_a_replay(here):
    (here / "deck.csv").write_text("name,colour,cost,copies\n<b>{0}</b>,red,1,50")
    player = {"name": PLAYER, "pick": {"choose": "king+thief", "why": "{seat} <i>"}}
    replay = cs.replay("citadels", [player] * 2, rules="standard:max_rounds=5", cards="deck.csv", seed=1)
    for text in (PLAYER, "<b>{0}</b>", "{seat} <i>"):
        assert text in repr(replay)
        assert text.replace("<", r"\u003c") in replay.html(quiet=True)
    assert replay._repr_html_().count("<") == 2


def test_large_objects_have_short_reprs():
    game = find_game("citadels")
    shown = map(repr, [game, read_rules(game, "first-edition"), read_script(game, "rush")])
    assert list(shown) == ["<game citadels>", "<rules first-edition for citadels>", "<strategy rush>"]
