"""The short answer, the page and its pictures."""

import re
from pathlib import Path

import matplotlib.style
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.text import Text

import citadels_sim as cs
from citadels_sim.verbs.checkup.checks import TOPICS
from citadels_sim.verbs.checkup.plot import pictures
from tests.checkup.support import FAIR, checked
from tests.support.command import command

FLAWED = "head_start=4:duck.points=14:has_banners=true:apple.amount=3"
LINE = f"checkup {FAIR} --rules standard:{FLAWED} --seats 2 --games 1000 --seed 1"


def test_the_answer_is_a_verdict_and_the_three_worst_things():
    lines = repr(checked(FLAWED)).splitlines()
    assert re.fullmatch(r"Fair has 4 problems.*\.", lines[0])
    assert [each.partition(":")[0] for each in lines if ": problem. " in each] == [
        "Fairness",
        "Cards",
        "Choices",
    ]
    assert len(lines) <= 26


def test_with_no_folder_the_page_is_left_here_and_overwrites_nothing(here):
    Path("fair-checkup.html").write_text("mine")
    finished = command(LINE)
    assert (finished.status, Path("fair-checkup.html").read_text()) == (0, "mine")
    assert "fair-checkup-2.html" in finished.err
    page = Path("fair-checkup-2.html").read_text("utf-8")
    assert re.findall("<h2>(.*?)</h2>", page) == [
        "What to look at first",
        "Scorecard",
        *TOPICS,
        "How this was made",
    ]
    assert page.count('<img src="data:image/png') >= len(TOPICS)
    assert not re.search(r'(src|href)="(?!data:)|<script', page)


def test_a_saved_run_has_the_page_and_reports_it_again(here):
    assert command(f"{LINE} --out run").status == 0
    assert command("report run").status == 0
    assert Path("run/report.html").read_bytes() == Path("run/report/report.html").read_bytes()
    assert "**Cards: problem.**" in Path("run/report/README.md").read_text("utf-8")
    assert [each.name for each in here.iterdir()] == ["run"]


def test_python_writes_no_file_unasked(here):
    assert "Scorecard" in cs.checkup(FAIR, seats=2, games=20, seed=1)._repr_html_()
    assert not list(here.iterdir())


def test_a_users_text_stays_text(here):
    rules = {"add": [{"name": "<b>$5 & up</b>", "cost": 1, "points": 30, "copies": 3}]}
    cs.checkup(FAIR, rules=rules, seats=2, games=1000, seed=1, out="run")
    page = Path("run/report.html").read_text("utf-8")
    assert "&lt;b&gt;$5 &amp; up&lt;/b&gt; is too strong" in page
    assert "<b>" not in page


def test_pictures_name_the_cards_and_label_their_values():
    result = checked(FLAWED)

    def texts(topic, name):
        return {each.get_text() for each in pictures(result.run, result._figures, topic)[name].findobj(Text)}

    assert texts("Cards", "cards") >= set(result.tables["cards"].card)
    wins = result.tables["fairness"].query("level == 'strong'").estimate
    assert texts("Fairness", "seats") >= {"first player", "second player", *(f"{each:.1%}" for each in wins)}


@pytest.mark.parametrize("style", ["dark_background", "default"])
def test_every_label_and_line_shows_in_the_users_style(style):
    tower = {"game": "tower-of-doubt", "games": 200, "seed": 1}
    results = [
        cs.simulate(players="balanced,random", **tower),
        cs.compare(rules=["standard", "vanished"], **tower),
        cs.cards("gold-fortress", games=200, seed=1),
    ]
    with matplotlib.style.context(style):
        plots = [each.plot() for each in results]
        plots += [
            plot for topic in TOPICS for plot in pictures(checked().run, checked()._figures, topic).values()
        ]
        for plot in plots:
            plot.png()
            marks = [line for axes in plot.axes for line in axes.lines] + plot.findobj(Text)
            paper = np.mean(to_rgb(plot.get_facecolor()))
            assert min(abs(np.mean(to_rgb(each.get_color())) - paper) for each in marks) > 0.3


def test_a_studys_scorecard_comes_from_its_checkup(here):
    step = 'verb = "checkup"\nrules = "standard:head_start=4"\nseats = 2\ngames = 1000'
    Path("study.toml").write_text(f"game = '{FAIR}'\nseed = 1\n[[step]]\n{step}", "utf-8")
    cs.report(cs.run("study.toml").folder, out="site", format="markdown")
    text = Path("site/README.md").read_text("utf-8")
    assert re.search(r"## Scorecard\n\n.*\n.*\n\| Fairness \| problem \| The first player wins", text)


def test_a_saved_checkup_is_extended_as_a_longer_one_would_be(here):
    cs.checkup(FAIR, seats=2, games=100, seed=1, out="run")
    assert cs.resume("run", games=200)._rows == cs.checkup(FAIR, seats=2, games=200, seed=1)._rows
    assert "all 200 games" in Path("run/report.html").read_text("utf-8").lower()
