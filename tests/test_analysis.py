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


@each_study
def test_a_study_runs_as_a_draft_and_is_written_up(study, here):
    for line in (f"run '{study}' --quick --out draft", "report draft --format markdown"):
        finished = command(line)
        assert finished.status == 0, finished.err
    draft, kept = (
        re.findall("^##+ .*", (folder / "README.md").read_text("utf-8"), re.M)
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
    text = (folder / "README.md").read_text("utf-8")
    assert DRAFT not in text
    assert FAILED not in text
    assert set(re.findall(r"\]\(([\w-]+\.png)\)", text)) == {path.name for path in folder.glob("*.png")}


def one_line(markdown):
    return " ".join(markdown.replace("\\", "").split())


def pattern_of(claim):
    """Match the claim's words, with a group for each figure that it quotes."""
    words = re.split(r"\{[\w-]+(?:\.[^{}]+)?\}", one_line(claim.text))
    return r"((?:[^()]|\([^()]*\)){1,200}?)".join(map(re.escape, words)) + r"(?!\S)"


def assert_within_limits(printed, figure):
    """A printed figure is rounded, so it may pass its limit by half of its last digit."""
    digits, decimals, percent = re.match(
        r"([-+]?[\d,]+(?:\.(\d+))?)(%| pp)?", printed.replace("−", "-")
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
    text = (ROOT / "reports" / study.stem / "README.md").read_text("utf-8")
    points = text.partition("\n## Findings\n\n")[2].partition("\n\n")[0].splitlines()
    told = list(zip(outline.findings, points, strict=True))
    told += [(claim, text) for claim in outline.claims if claim not in outline.findings]
    for claim, passage in told:
        found = re.search(pattern_of(claim), one_line(passage))
        assert found, f"{claim.place}: the report does not say this. Run `make reports`."
        for (name, part), printed in zip(claim.placeholders, found.groups(), strict=True):
            if claim.figures[name].limits and not part:
                assert_within_limits(printed, claim.figures[name])
