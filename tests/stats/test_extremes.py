"""A figure that is picked as the highest or lowest has an interval that still covers its truth."""

import math
import re
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from citadels_sim.reporting.headlines import RATE, picked
from citadels_sim.studies.claims import Pick
from citadels_sim.studies.quotes import Quote
from citadels_sim.verbs.sweep import report as response
from tests.support.coverage import assert_covers

RUNS = 1000
RUN = {
    "verb": "compare",
    "confidence": 0.95,
    "adapted": {"tunings": 6},
    "varied": ["place"],
    "metrics": {"score": {"unit": "points", "margin": 0.1, "help": "The score."}},
}


def rows_of(luck, truths, samples=64):
    """Each has Student's interval, and a standard error of about 1."""
    draws = luck.normal(truths, math.sqrt(samples), (samples, len(truths)))
    reaches = stats.t.ppf(0.975, samples - 1) * draws.std(0, ddof=1) / math.sqrt(samples)
    return [
        {"place": place, "metric": "score", "estimate": mean, "low": mean - reach, "high": mean + reach}
        for place, (mean, reach) in enumerate(zip(draws.mean(0), reaches, strict=True))
    ]


@pytest.mark.parametrize(
    ("which", "truths", "table", "samples"),
    [
        ("highest", [0] * 10, "effects", 64),
        ("lowest", [0] * 10, "effects", 64),
        ("highest", [2] + [0] * 29, "effects", 64),
        ("highest", [0] * 5 + [-20] * 5, "effects", 64),
        ("highest", [0] * 10, "adapted", 6),
    ],
)
def test_a_studys_pick_is_covered(which, truths, table, samples):
    luck, pick = np.random.default_rng(1), Pick(None, "", "", {}, which)
    runs = ([Quote(RUN, table, row) for row in rows_of(luck, truths, samples)] for _ in range(RUNS))
    found = [SimpleNamespace(**pick.chosen(quotes)[0].row) for quotes in runs]
    assert_covers(found, np.array([truths[each.place] for each in found]))


def test_the_highest_point_of_a_flat_sweep_is_covered():
    luck = np.random.default_rng(2)
    said = (response.finding(RUN, rows, rows) for rows in (rows_of(luck, [50] * 10) for _ in range(RUNS)))
    ends = (re.findall(r"\(([\d.]+) to ([\d.]+)\)", each)[1] for each in said)
    assert_covers([SimpleNamespace(low=float(low), high=float(high)) for low, high in ends], 50)


def test_a_figure_far_from_the_rest_keeps_its_own_interval():
    rows = rows_of(np.random.default_rng(3), [20] + [0] * 9)
    assert picked(RUN, rows[0], rows) == rows[0]


def test_a_widened_rate_stays_within_its_bounds():
    rows = [{"estimate": 0.02, "low": 0.001, "high": 0.1}] * 5
    assert picked(RUN, rows[0], rows, RATE)["low"] == 0


def test_an_undefined_figure_is_no_contender_and_an_unbounded_one_stays_so():
    undefined = {"estimate": math.nan, "low": 0, "high": 1}
    unbounded = {"estimate": 0.5, "low": -math.inf, "high": 1}
    assert picked(RUN, undefined, [undefined]) is undefined
    assert picked(RUN, unbounded, [unbounded, undefined]) == unbounded
    assert picked(RUN, unbounded, [unbounded] * 2)["low"] == -math.inf
