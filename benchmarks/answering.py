"""How soon the default players give an answer, how narrow it is, and whether far more training would change it."""

import json
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import numpy as np

import citadels_sim as cs
from benchmarks.measuring import from_the_shell, in_turns, start
from citadels_sim.games import GAMES

HEADINGS = ("measure", "figure", "aim")
QUIETLY = {"seed": 1, "quiet": True}
RELEASE = "ad9a809"  # 0.2.0
CHANGES = {
    "citadels": (
        "thief_takes=half",
        "architect_builds=0:architect_cards=0",
        "merchant_gold=0",
        "starting_gold=5",
        "districts_to_finish=6",
        "killed_gathers=true",
    ),
    "bloody-inn": ("night_order=alternating", "cash_cap=25", "final_fine=true"),
}
LONGER, LONG_LEARNERS = 10, 6
GRID = {"merchant_gold": range(4), "architect_cards": range(5)}
CHECKED = (0, 3), (1, 4), (1, 0), (2, 1), (3, 3)  # points of the grid, which are also learned one by one


def afresh(line, cache, source=None):
    """Return the seconds of a command, with its code compiled and no learner in the cache."""
    if not cache.exists():
        compiling = "citadels --players learned:budget=2:runs=2 --rules standard --rules first-edition"
        from_the_shell(f"compare {compiling} --games 10", cache, source)
    for path in cache.glob("learner_*"):
        path.unlink()
    return from_the_shell(f"{line} --seed 1 --quiet", cache, source)[0]


def release_in(folder):
    (source := folder / "release").mkdir()
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=Path(__file__).parents[1])
    subprocess.run(["tar", "x"], input=archive, cwd=source, check=True)
    return source


def of_scripts(folder, source):
    def rate(line, cache, source=None):
        run = json.loads(start(line, cache, source=source).communicate()[0])["run"]
        return run["games"] / run["timing"]["play_s"]

    for game in GAMES:
        line = f"simulate {game.name} --players {game.usual_players}xbalanced --workers 1 --json --quiet"
        now, then = in_turns(
            partial(rate, line, folder / "cache"), partial(rate, line, folder / "its cache", source)
        )
        low, ratio, high = quantiles(np.divide(now, then))
        figure = f"{ratio:.2f}× (the middle half of turns is {low:.2f} to {high:.2f})"
        yield f"{game.title}: the speed of `balanced`, over 0.2.0's", figure, "1×"


def of_time(folder, source):
    for change in CHANGES["citadels"][:2]:
        line = f"compare citadels --rules standard --rules standard:{change}"
        then = afresh(f"{line} --players learned", folder / "its cache", source)
        now = afresh(line, folder / "cache")
        figure = f"{now / then:.2f}× ({now:.0f} s, and {then:.0f} s)"
        yield f"the default `compare` of `{change}`, over 0.2.0's with `--players learned`", figure, "0.5×"


def gaps(one, other, run):
    """Return how far apart two tables' intervals are for each figure, in margins."""
    both = one.merge(other, on=["subject", "metric"])
    margins = both.metric.map(lambda name: run["metrics"][name]["margin"])
    return np.maximum(both.low_x - both.high_y, both.low_y - both.high_x) / margins


def of_changes():
    widths, undecided, worst, trained_on = [], [], [], 0
    for game, changes in CHANGES.items():
        results = [cs.compare(game, rules=["standard", f"standard:{each}"], **QUIETLY) for each in changes]
        budget = LONGER * min(each.run["learning"]["budget"] for each in results)
        for change, result in zip(changes, results, strict=True):
            players, rules = (
                f"learned:budget={budget}:runs={LONG_LEARNERS}",
                ["standard", f"standard:{change}"],
            )
            effects = result.tables["effects"]
            longer = cs.compare(game, players, rules=rules, games=6e4, **QUIETLY).tables["effects"]
            worst.append(gaps(effects, longer, result.run).max())
            seats = effects[(effects.metric == "win_rate") & effects.subject.str.startswith("seat")]
            widths += list(50 * (seats.high - seats.low)) if game == "citadels" else []
            undecided += list(seats.verdict == "undecided")
            trained_on += "trained_on" in result.run["learning"]
    yield "the median interval of a seat's change, in Citadels", f"±{median(widths):.2f} pp", "±0.8 pp"
    yield (
        f"changes of {len(worst)} with a figure over its margin from that of {LONGER} times the training",
        f"{sum(each > 1 for each in worst)} (the widest gap is {max(worst):.1f} margins)",
        "0",
    )
    yield "those of them for which the run trained on", str(trained_on), ""
    yield f"verdicts on seats that are `undecided`, of {len(undecided)}", str(sum(undecided)), ""


def of_a_sweep(folder):
    axes = " ".join(f"--vary {name}={values[0]}..{values[-1]}" for name, values in GRID.items())
    seconds = afresh(f"sweep citadels {axes} --out {folder / 'sweep'}", folder / "cache")
    swept, alone, worst, pairs = cs.load(folder / "sweep"), [], [], []
    for gold, cards in CHECKED:
        rules, out = f"standard:merchant_gold={gold}:architect_cards={cards}", folder / f"{gold}-{cards}"
        alone.append(afresh(f"simulate citadels --rules {rules} --out {out}", folder / "cache"))
        own = cs.load(out).tables["metrics"].assign(subject="")
        shared = swept.tables["sweep"].query(f"merchant_gold == {gold} and architect_cards == {cards}")
        worst.append(gaps(shared, own, swept.run).max())
        picks = shared.merge(own, on="metric").query("metric.str.startswith('pick_rate')")
        pairs.append(picks[["estimate_x", "estimate_y"]].to_numpy())
    shared, own = (np.array(pairs) - np.mean(pairs, 0)).reshape(-1, 2).T
    yield (
        "a `sweep` of 20 points, over 20 times one `simulate`",
        f"{seconds / 20 / median(alone):.2f}×",
        "well under 1×",
    )
    yield (
        f"the widest gap between its figures and those of {len(CHECKED)} points learned alone",
        f"{max(worst):.1f} margins",
        "1",
    )
    yield (
        "how much its pick rates vary between those points, over theirs",
        f"{shared @ own / (own @ own):.2f}×",
        "1×",
    )


def rows():
    with tempfile.TemporaryDirectory() as name:
        source = release_in(folder := Path(name))
        yield from of_scripts(folder, source)
        yield from of_time(folder, source)
        yield from of_changes()
        yield from of_a_sweep(folder)
