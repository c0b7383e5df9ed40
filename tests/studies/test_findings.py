"""Sentences quote their figures from the results, and are marked when the results disagree."""

import re

import pytest

import citadels_sim as cs
from citadels_sim.reporting.wording import Reading
from citadels_sim.studies.quotes import Quote
from citadels_sim.verbs import VERBS
from tests.studies.support import DUEL, HEAD, VANISHED, finding, markdown_of, run

WINS = 'step = "duel", metric = "win_rate", strategy = "balanced"'
LOSES = WINS.replace("balanced", "random")
EVERY_VERB = """
game = "tower-of-doubt"
seed = 1
defaults = { games = 100, budget = 500, gap = 0.05 }
step = [
    { verb = "checkup" },
    { verb = "simulate", players = "balanced,random" },
    { verb = "compare", rules = ["standard", "vanished:twos_win=false"], attribute = true },
    { verb = "sweep", vary = "rounds_to_win=1,2" },
    { verb = "balance", goal = "rounds=0..3", vary = "rounds_to_win=1,2" },
    { verb = "tournament", strategies = "balanced,random" },
    { verb = "tune" },
    { verb = "learn" },
    { verb = "advise", position = { diamonds = [1, 2, 0, 1, 1, 0] } },
    { verb = "guide" },
    { verb = "solve", against = "random" },
    { verb = "priorities", game = "gold-fortress", decision = "turn" },
    { verb = "cards", game = "gold-fortress" },
]
"""


def test_by_default_each_headline_is_a_finding_with_its_players():
    study = run(HEAD + DUEL + VANISHED)
    assert study.findings[0].startswith("balanced wins most")
    assert study.findings[1].startswith("weak: Compared with standard, vanished")
    assert study.findings[2].endswith("(Players: bold and balanced.)")


def test_a_placeholder_prints_its_row_with_its_interval():
    said = finding(
        "{{{x.strategy}}} wins {x} of {x.games}.", x='step = "duel", metric = "win_rate", pick = "highest"'
    )
    study = run(HEAD + DUEL + said)
    duel = study.steps["duel"]
    reading = Reading(duel.run, duel._rows["strategies"][0])
    assert study.findings == [f"{{balanced}} wins {reading} of 2,000. (Players: balanced and random.)"]


RUN = {"aim": "score", "gap": 0.001, "metrics": {"score": {"unit": "chips"}, "win_rate": {"unit": None}}}
FALL, LEVEL = {"estimate": -0.25, "low": -0.3, "high": -0.2}, {"estimate": 0.25, "low": 0.2, "high": 0.3}


@pytest.mark.parametrize(
    ("verb", "table", "row", "part", "words"),
    [
        ("compare", "effects", {"metric": "win_rate", **FALL}, "", "−25.0 pp (−30.0 to −20.0)"),
        (
            "compare",
            "effects",
            {"metric": "win_rate", **FALL},
            "size",
            "25.0 percentage points (20.0 to 30.0)",
        ),
        ("compare", "effects", {"metric": "score", **FALL}, "half_width", "±0.05 chips"),
        ("simulate", "seats", {"metric": "score", **LEVEL}, "", "0.25 chips (0.20 to 0.30)"),
        ("simulate", "spread", {"metric": "score", **LEVEL}, "", "25.0% (20.0 to 30.0)"),
        ("cards", "cards", {"metric": "worth", **LEVEL}, "", "+0.25 chips (+0.20 to +0.30)"),
        ("tune", "gain", {"script": "gain", "metric": "win_rate", **LEVEL}, "", "+25.0 pp (+20.0 to +30.0)"),
        (
            "tournament",
            "ratings",
            {"metric": "rating", "estimate": 9, "low": -1, "high": 19},
            "",
            "+9 Elo (−1 to +19)",
        ),
        ("solve", "advice", {"share": 0.25}, "", "25%"),
    ],
)
def test_each_kind_of_row_has_its_own_unit(verb, table, row, part, words):
    quote = Quote({**RUN, "verb": verb}, table, row)
    assert (quote.told(part) if part else str(quote)) == words


@pytest.mark.parametrize(
    ("condition", "doubt"),
    [
        ("above = 0.5", None),
        ('above = "y"', None),
        ('is.strategy = ["Balanced", "expert"]', None),
        ("below = 0.5", "is not wholly below 50%."),
        ('below = "y"', "is not wholly below"),
        ('above = "x"', "is not wholly above"),
        ('is.strategy = "random"', 'the strategy is "balanced", not "random".'),
    ],
)
def test_a_finding_is_asserted_only_if_its_conditions_hold(condition, doubt):
    study = run(HEAD + DUEL + "plot = false" + finding("Skill pays.", x=f"{WINS}, {condition}", y=LOSES))
    assert study.findings[0].startswith("NOT BORNE OUT" if doubt else "Skill pays.")
    assert (doubt or "") in study.findings[0]
    assert ("~~Skill pays.~~" in markdown_of(study.folder)) == bool(doubt)


def test_the_highest_of_close_rows_is_quoted_and_judged_by_a_wider_interval():
    step = '[[step]]\nname = "alike"\nverb = "tournament"\nstrategies = "4xrandom"\nplot = false\n'
    result = run(HEAD + step).steps["alike"]
    best = max(result._rows["ratings"][4:], key=lambda row: row["estimate"])
    keys = f'step = "alike", metric = "win_rate", above = {best["low"] - 1e-6}, '
    named = finding("{x.half_width}", x=keys + f'strategy = "{best["strategy"]}"')
    own, highest = run(HEAD + step + named + finding("{x.half_width}", x=keys + 'pick = "highest"')).findings
    assert own.startswith("±")
    assert highest.startswith("NOT BORNE OUT")
    narrow, wide = (float(re.search(r"±([\d.]+)", each)[1]) for each in (own, highest))
    assert wide / narrow == pytest.approx(2.57 / 2.00, abs=0.05)  # Student's quantiles, for four and for one


def test_a_condition_may_cover_every_case():
    every = 'step = "vanished", metric = "rounds", pick = "every", '
    study = run(
        HEAD + VANISHED + finding("A.", x=every + "above = -1") + finding("B.", x=every + "above = 0")
    )
    assert study.findings[0] == "A. (Players: 2 × random; bold and balanced.)"
    assert study.findings[1].startswith('NOT BORNE OUT BY THIS RUN: "B." weak, vanished, rounds:')


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (WINS.replace("balanced", "balancd"), 'no row matches. Did you mean "balanced"?'),
        (
            'step = "duel", metric = "score"',
            "2 rows of `strategies` match. Name one by `strategy` (balanced, random)",
        ),
    ],
)
def test_a_figure_that_is_not_one_row_loses_no_results(keys, message, played):
    with pytest.raises(cs.InputError, match=rf"study\.toml:12: .*{re.escape(message)}"):
        run(HEAD + DUEL + finding("{x}", x=keys))
    assert list(cs.load("study-results").steps) == ["duel"]
    run(HEAD + DUEL + finding("{x}", x=WINS))
    assert played == ["duel"]


def test_every_row_of_every_verb_is_foreseen_and_can_be_quoted():
    study = run(EVERY_VERB)
    assert study.steps.keys() == {name for name, verb in VERBS.items() if verb.tables}
    for verb, result in study.steps.items():
        for table, rows in result._figures.items():
            columns = {*VERBS[verb].tables[table].columns, "rounds_to_win"}
            for row in rows:
                assert row.keys() <= columns
                assert row.get("metric") in [None, *result.run["metrics"], *VERBS[verb].metrics]
                assert re.search(r"\w", str(Quote(result.run, table, row)))
            quotes = [Quote(result.run, table, row) for row in rows]
            if quotes and quotes[0].has_figure:
                assert re.search(r"\d|n/a", str(quotes[0].picked_from(quotes)))
    assert len(study.findings) == len(study.steps)
    assert all("(Players: " in each for each in study.findings)


def test_a_printed_finding_has_no_markup():
    said = finding("**Skill pays** for `{x.strategy}`, at *2 < 3*.", x=WINS)
    assert run(HEAD + DUEL + said).findings[0].startswith("Skill pays for `balanced`, at 2 < 3. (Players")
