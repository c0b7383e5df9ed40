"""The studies in `analysis` run as drafts, and their reports in `reports` are whole and borne out."""

import re
from dataclasses import replace

import pytest

import citadels_sim as cs
from citadels_sim.inputs.documents import Document
from citadels_sim.studies.findings import DRAFT, FAILED
from citadels_sim.studies.outline import read_outline
from tests.support.command import ROOT, command

each_study = pytest.mark.parametrize(
    "study", sorted(ROOT.glob("analysis/*.toml")), ids=lambda path: path.stem
)


def text_of(folder):
    return "".join((folder / name).read_text("utf-8") for name in ("README.md", "appendix.md"))


@each_study
def test_a_study_runs_as_a_draft_and_is_written_up(study, here):
    for line in (f"run '{study}' --quick --out draft", "report draft --format markdown"):
        finished = command(line)
        assert finished.status == 0, finished.err
    draft, kept = (
        re.findall("^##+ .*", text_of(folder), re.M)
        for folder in (here / "draft" / "report", ROOT / "reports" / study.stem)
    )
    assert draft == kept, "the study has changed since its report was written. Run `make reports`."
    assert_its_conditions_can_fail(cs.load("draft")._telling)


def assert_its_conditions_can_fail(telling):
    """Each condition in turn is made impossible, and the draft's own figures must then refute the claim."""
    verdicts = []
    for claim in telling.outline.claims:
        for name, figure in claim.figures.items():
            bars = {each: claim.figures[each] for each in figure.limits.values() if isinstance(each, str)}
            free = {key: replace(each, limits={}, texts={}) for key, each in {name: figure, **bars}.items()}
            impossible = [{"limits": {"above": limit, "below": limit}} for limit in figure.limits.values()]
            impossible += [{"texts": {column: ["no such text"]}} for column in figure.texts]
            for condition in impossible:
                figures = free | {name: replace(free[name], **condition)}
                verdicts.append(telling.finding(replace(claim, text="", figures=figures)).holds)
    assert False in verdicts  # the others are None, where a draft lacks the figures
    assert True not in verdicts


@each_study
def test_a_studys_report_is_from_a_full_run_that_bears_it_out(study):
    folder = ROOT / "reports" / study.stem
    text = text_of(folder)
    assert DRAFT not in text
    assert FAILED not in text
    assert set(re.findall(r"\]\(([\w-]+\.png)\)", text)) == {path.name for path in folder.glob("*.png")}


@each_study
def test_a_reports_main_page_is_short_and_ends_with_a_house_rule(study):
    outline = read_outline(Document.read(study), study.stem)
    text = (ROOT / "reports" / study.stem / "README.md").read_text("utf-8")
    assert len(text.split()) <= 1200
    assert (outline.scorecard, outline.steps["checkup"].verb) == ([], "checkup")
    assert "| Luck against skill |" in text
    assert 3 <= len(outline.findings) <= 5
    assert all(each.plot for each in outline.findings)
    rule = outline.advice[-1].claim
    assert "balance" in {outline.steps[each.pick.step].verb for each in rule.figures.values()}
    for point in outline.points:
        for sentence in re.split(r"(?<=\.)\s", point.claim.text):
            assert len(re.findall(r"\{\w+\.(?:figure|amount)\}", sentence)) <= 1, sentence


def test_the_readme_quotes_the_demo_as_its_study_measured_it():
    readme, appendix = (ROOT / "README.md").read_text("utf-8"), text_of(ROOT / "reports" / "citadels-winning")
    figures = re.findall(
        r"^> .* (by \S+ percentage points) \(", readme, re.M
    )  # a headline's interval is wider
    assert len(figures) == 2
    assert [each for each in figures if each not in appendix] == []


def one_line(markdown):
    return " ".join(markdown.replace("\\", "").split())


def pattern_of(claim):
    """Match the claim's words, with a group for each figure that it quotes."""
    words = re.split(r"\{[\w-]+(?:\.[^{}]+)?\}", one_line(claim.text))
    return r"((?:[^()]|\([^()]*\)){1,200}?)".join(map(re.escape, words)) + r"(?!\S)"


def assert_within_limits(printed, figure):
    """A printed figure is rounded, so it may pass its limit by half of its last digit."""
    digits, decimals, percent = re.match(
        r"([-+]?[\d,]+(?:\.(\d+))?)(%| pp| percentage)?", printed.replace("−", "-")
    ).groups("")
    scale = 100 if percent else 1
    value, rounding = float(digits.replace(",", "")), 0.5 / 10 ** len(decimals)
    for side, limit in figure.limits.items():
        if not isinstance(limit, str):
            room = (value - limit * scale) * (1 if side == "above" else -1)
            assert room >= -rounding, f"{figure.pick.place}: the report's {printed} is not {side} {limit}."


@each_study
def test_a_studys_report_makes_its_claims_with_figures_that_meet_its_limits(study):
    outline = read_outline(Document.read(study), study.stem)
    text = one_line(text_of(ROOT / "reports" / study.stem))
    for claim in outline.claims:
        found = re.search(pattern_of(claim), text)
        assert found, f"{claim.place}: the report does not say this. Run `make reports`."
        for (name, part), printed in zip(claim.placeholders, found.groups(), strict=True):
            if claim.figures[name].limits and part in ("", "figure"):
                assert_within_limits(printed, claim.figures[name])
