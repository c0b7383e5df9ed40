"""What the player `learned` finds, and how often it finds a change where there is none."""

import tempfile
from pathlib import Path

import citadels_sim as cs
from citadels_sim.reporting.wording import Reading
from tests.learning.support import BARE_KUHN, against_itself, blind_to_learners, smithy_use

HEADINGS = ("measure", "`learned`", "for comparison")
QUIETLY = {"seed": 1, "quiet": True}
NULL_COMPARISONS, NULL_BUDGET, SMITHY_GAMES = 50, 4000, 2000


def change(result, metric):
    row = next(each for each in result._rows["effects"] if each["metric"] == metric)
    return f"{Reading(result.run, row).change}, {row['verdict']}"


def of_characters():
    for name, change_of_rules in (
        ("architect", "architect_builds=0:architect_cards=0"),
        ("merchant", "merchant_gold=0"),
    ):
        rules, metric = ["standard", f"standard:{change_of_rules}"], f"pick_rate_{name}"
        learned, scripted = (
            cs.compare("citadels", each, rules=rules, **QUIETLY) for each in (None, "4xbalanced")
        )
        yield (
            f"`{rules[1]}`: the {name.title()}'s pick rate",
            change(learned, metric),
            f"`balanced`: {change(scripted, metric)}",
        )


def of_cards(folder):
    shares = []
    for players in ("4xlearned", "4xmaster"):
        rules = ["standard", "standard:smithy_cards=0"]
        cs.compare("citadels", players, rules=rules, games=SMITHY_GAMES, out=folder / players, **QUIETLY)
        usual, useless = (smithy_use(folder / players, variant, SMITHY_GAMES) for variant in range(2))
        shares.append(f"{useless:.1%}, against {usual:.1%} as printed")
    yield (
        "turns in which a Smithy that draws nothing is used, of those that offer it",
        shares[0],
        f"`master`: {shares[1]}",
    )
    result = cs.cards("citadels", "learned", rules="standard:university.value=10", games=2e4, **QUIETLY)
    worths = {
        row["card"]: Reading(result.run, {**row, "metric": "win_rate"}).change
        for row in result._rows["cards"]
        if row["metric"] == "worth"
    }
    yield (
        "the worth of a University of 10 points",
        worths["University"],
        f"its twin of 8: {worths['Dragon Gate']}",
    )


def of_tower():
    rules = ["standard", "vanished"]
    solutions = (cs.solve("tower-of-doubt", rules=each, quiet=True).tables["solution"] for each in rules)
    before, after = (each.set_index("metric").estimate["starter_round_win"] for each in solutions)
    return (
        "Tower of Doubt: what `vanished` does to the rounds that the starter wins",
        change(cs.compare("tower-of-doubt", "learned", rules=rules, **QUIETLY), "starter_round_win"),
        f"`solve`: {100 * (after - before):+.1f} pp",
    )


def of_no_change(folder):
    (game := folder / "kuhn.py").write_text(BARE_KUHN, "utf-8")
    honest = blind = 0
    for seed in range(NULL_COMPARISONS):
        honest += "changes" in against_itself(str(game), seed, NULL_BUDGET, 100_000)
        with blind_to_learners():
            blind += "changes" in against_itself(str(game), seed, NULL_BUDGET, 100_000)
    return (
        f"comparisons of Kuhn poker with itself that report any change, of {NULL_COMPARISONS}",
        str(honest),
        f"if the learners' spread is left out: {blind}",
    )


def rows():
    with tempfile.TemporaryDirectory() as name:
        yield from of_characters()
        yield from of_cards(folder := Path(name))
        yield of_tower()
        yield of_no_change(folder)
