"""A report is complete, safe to show, and the same every time."""

import json
import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from matplotlib.text import Text

import citadels_sim as cs
from citadels_sim.games import GAMES
from citadels_sim.reporting.markdown import escaped
from citadels_sim.studies.chosen_plot import plot
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.hints import command_line
from tests.studies.support import DUEL, HEAD, VANISHED, finding, markdown_of, run
from tests.support.command import command

AS_A_CODE_HOST = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def test_a_report_has_its_parts_in_order_and_one_table_for_all_cases():
    text = markdown_of(run(HEAD + VANISHED).folder)
    parts = [
        "## Findings",
        "](vanished.png)",
        "|  | rounds | win_rate, seat 0 | players |\n| --- | --- | --- | --- |\n| weak | ",
        "| bold | ",
        "designed by Susumu Kawasaki",
        "| vanished | vanished_tower = true |",
        "Nobody may look at the vanished tower.",
        "| bold | Bluffs. |",
        "citadels-sim run study.toml",
    ]
    assert re.search(".*".join(map(re.escape, parts)), text, re.S)
    assert Path("study-results/report/vanished.png").stat().st_size < 30_000


def test_single_figures_are_listed_beside_their_baselines():
    step = """
[[step]]
verb = "compare"
rules = ["standard", "vanished"]
players = [{ name = "mine", summary = "Has no file." }, "random"]
show = [{ metric = "rounds", title = "Length" }, { metric = "win_rate", subject = "mine" }]
"""
    text = markdown_of(run(HEAD + step).folder)
    assert re.search(
        r"before \| after \| change .*\n.*\n\| Length \| [\d.]+ \| .*\n\| win_rate, mine \| [\d.]+% ", text
    )
    assert "rounds: " not in text
    assert "| mine | Has no file. |" in text


def test_panels_of_one_metric_share_a_scale_and_their_large_table_is_folded():
    shown = [
        f'{{ metric = "{name}", subject = "seat {seat}" }}'
        for name in ("win_rate", "score")
        for seat in (0, 1)
    ]
    cases = "".join(f'each."case, {seed}".seed = {seed}\n' for seed in range(7))
    step = f'[[step]]\nverb = "compare"\nrules = ["standard", "vanished"]\n{cases}show = [{", ".join(shown)}]'
    study = run(HEAD + step)
    assert "<summary>The table (7 rows)</summary>" in markdown_of(study.folder)
    telling = study._telling
    limits = [axes.get_ylim() for axes in plot(telling.chosen(telling.outline.steps["compare"]), "").axes]
    assert limits[0] == limits[1] != limits[2] == limits[3]


def test_notes_claim_nothing_that_holds_for_only_some_columns_or_cases():
    step = """
[[step]]
verb = "compare"
rules = ["standard", "vanished", "standard:twos_win=false"]
each.alike.players = "2xrandom"
each.mixed.players = "balanced,random"
show = [{ metric = "rounds", variant = "vanished" }, { metric = "rounds", variant = "standard:twos_win=false" }]
plot = false
"""
    text = markdown_of(run(HEAD + step).folder)
    assert "Variant:" not in text
    assert "(alike) Every player uses one strategy" in text


def test_the_same_study_gives_the_same_files():
    first, second = (cs.report(run(HEAD + VANISHED, out=name).folder) for name in ("first", "second"))
    assert [path.name for path in first] == ["report.html", "README.md", "vanished.png"]
    assert [path.read_bytes() for path in first] == [path.read_bytes() for path in second]


def test_a_steps_own_command_repeats_it():
    study = run(HEAD + VANISHED + "plot = false\nattribute = true")
    line = re.search("# vanished/bold\ncitadels-sim (.*)", markdown_of(study.folder))[1]
    assert json.loads(command(f"{line} --json").out)["tables"] == study.steps["vanished/bold"]._rows


def test_arguments_that_no_flag_can_hold_are_given_in_python():
    line = command_line(VERBS["simulate"], {"game": "citadels", "rules": {"mapping": {"starting_gold": 3}}})
    assert line == "citadels_sim.simulate('citadels', rules={'starting_gold': 3})"


def test_only_an_earlier_reports_files_are_replaced():
    cs.report(run(HEAD + VANISHED).folder, out="site", format="markdown")
    Path("site/mine.png").write_text("mine")
    cs.report(run(HEAD + VANISHED + "plot = false").folder, out="site", format="markdown")
    assert sorted(path.name for path in Path("site").iterdir()) == ["README.md", "mine.png"]
    Path("site/README.md").write_text("mine")
    finished = command("report study-results --out site")
    assert (finished.status, "was not written by a report" in finished.err) == (2, True)
    assert Path("site/README.md").read_text() == "mine"


def test_users_text_stays_text_and_the_page_needs_no_network():
    Path("bold.toml").write_text('name = "<u>a|b</u> *c*"\nsummary = "<u>d</u>"')
    prose = 'title = "<u>e</u>"\ntext = "**Bold** <u>f</u> `<u>` ![g](g.png)"\n'
    said = finding("{x.strategy}", x='step = "duel", metric = "win_rate", pick = "highest"')
    study = run(prose + HEAD + DUEL.replace("balanced", "bold.toml") + "plot = false" + said)
    page, readme = (path.read_text("utf-8") for path in cs.report(study.folder))
    for html in (page, AS_A_CODE_HOST.render(readme), study._repr_html_()):
        assert "<u>" not in html
        assert "<strong>Bold</strong>" in html
        assert "<code>&lt;u&gt;</code>" in html
        assert "&lt;u&gt;a|b&lt;/u&gt; *c*</td>" in html
        assert "<li>&lt;u&gt;a|b&lt;/u&gt; *c* " in html
    assert not re.search(r"src=|<link|<script", page)


@pytest.mark.parametrize("text", ["1. a", "- a", "# a", "> a", "_a_ b_c", "[a](b)", "a &amp; `b` \\", "---"])
def test_escaped_text_shows_as_it_is(text):
    [_, line, _] = AS_A_CODE_HOST.parse(escaped(text))
    assert [(each.type, each.content) for each in line.children] == [("text", text)]


def test_a_saved_run_has_a_report_too():
    cs.simulate("gold-fortress", rules="reconstruction:A.copies=3", games=50, seed=1, workers=1, out="one")
    text = markdown_of("one")
    assert "Gold Fortress is a reconstruction" in text
    assert "A.copies = 3" in text
    assert "--games 50 --seed 1" in text


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_every_game_states_its_assumptions(game):
    assert "\n- " in (game.folder / "assumptions.md").read_text("utf-8")


def test_the_rules_name_a_card_that_is_changed_or_taken_out():
    cs.simulate("gold-fortress", rules="reconstruction:BBBCC.copies=0:AA.copies=3", games=10, out="run")
    assert re.search(r"\| AA\.copies = 3, (without BBBCC|BBBCC\.copies = 0) \|", markdown_of("run"))


SHORT = """
[[scorecard]]
title = "Length"
grade = "Longer"
text = "It grows by {more.size}."
figures.more = { step = "vanished", each = "weak", metric = "rounds", table = "effects", below = LIMIT }

[[finding]]
title = "Skill pays"
text = "It wins {wins.figure}, and a game moves by {more.amount}."
figures.wins = { step = "duel", table = "strategies", strategy = "balanced", metric = "win_rate" }
figures.more = { step = "vanished", each = "weak", metric = "rounds", table = "effects" }
plot = "Duel"

[[advice]]
text = "Change nothing."
"""


def test_a_study_whose_findings_have_plots_gets_a_short_page_and_an_appendix():
    study = run(HEAD + DUEL + VANISHED + SHORT.replace("LIMIT", "9"))
    main, folder = markdown_of(study.folder), Path("study-results/report")
    parts = [
        r"## Scorecard.*\| Length \| Longer \| It grows by [\d.]+ rounds \(",
        r"### Skill pays\n\nIt wins [\d.]+%, and a game moves by [\d.]+ rounds\.\n\n!\[.*\]\(duel\.png\)",
        r"## What to change\n\nChange nothing\.\n\nThe \[appendix\]",
    ]
    assert re.search(".*".join(parts), main, re.S)
    appendix = (folder / "appendix.md").read_text("utf-8")
    assert ("vanished.png" in main, "vanished.png" in appendix, "duel.png" in appendix) == (
        False,
        True,
        False,
    )
    assert (
        "designed by"
        in cs.report(study.folder, format="html")[0].read_text("utf-8").split("<summary>Appendix")[1]
    )
    assert "- Change nothing." in repr(study)
    markdown_of(run(HEAD + DUEL).folder)
    assert {path.name for path in folder.iterdir()} == {"README.md", "duel.png", "report.html"}


def test_a_row_of_the_scorecard_that_is_not_borne_out_loses_its_grade():
    study = run(HEAD + DUEL + VANISHED + SHORT.replace("LIMIT", "-9"))
    assert "| Length | Not borne out by this run |" in markdown_of(study.folder)
    assert not study.holds
    assert "the scorecard's" in repr(study)


def test_a_finding_must_name_a_step_that_has_a_plot():
    with pytest.raises(cs.InputError, match='the step "duel" has no plot'):
        run(HEAD + DUEL + "plot = false\n" + VANISHED + SHORT.replace("LIMIT", "9"))


@pytest.mark.parametrize(("other", "is_said"), [("2xgreedy", True), ("2xlearned:budget=100:runs=2", False)])
def test_a_study_says_that_its_players_do_not_adapt_only_if_none_does(other, is_said):
    cases = f'each.one.players = "2xbalanced"\neach.other.players = "{other}"\n'
    step = '[[step]]\nverb = "compare"\nrules = ["standard", "vanished"]\ngames = 40\nshow = ["rounds"]\n'
    assert ("These players do not adapt" in repr(run(HEAD + step + cases))) == is_said


def drawn_step(text):
    telling = run(HEAD + text)._telling
    drawn = plot(telling.chosen(next(iter(telling.outline.steps.values()))), "")
    return drawn, {" ".join(each.get_text().split()) for each in drawn.findobj(Text)}


def test_a_steps_plot_labels_its_values_in_a_players_words():
    step = '[[step]]\nverb = "compare"\ngame = "citadels"\ngames = 200\n'
    step += 'rules = ["standard", "standard:seat_1_gold=3"]\n'
    _, texts = drawn_step(step + 'show = [{ table = "seats", metric = "win_rate" }]')
    assert "second player's gold: 3" in texts
    assert sum(bool(re.fullmatch(r"\d+\.\d%", each)) for each in texts) >= 6
    assert not [each for each in texts if "=" in each or "seat" in each.replace("seats", "")]


def test_rows_that_differ_in_a_number_are_drawn_as_a_curve():
    step = '[[step]]\nverb = "simulate"\nrules = "standard:rounds_to_win=5"\nshow = [{ table = "leaders" }]'
    [axes] = drawn_step(step)[0].axes
    assert (axes.get_xlabel(), list(axes.lines[0].get_xdata())[:4]) == ("Round", [1, 2, 3, 4])


def test_a_deck_is_drawn_as_worth_against_cost_with_its_cards_named():
    drawn, texts = drawn_step('[[step]]\nverb = "cards"\ngame = "bloody-inn"\ngames = 40\nshow = ["worth"]')
    assert drawn.axes[0].get_xlabel() == "Rank"
    assert any(each.startswith("Grocer ") for each in texts)
