"""`sweep`, `tournament` and `cards` recover planted truths, and stay quiet when there are none."""

import re
from importlib import import_module

import numpy as np
import pytest

import citadels_sim as cs
from citadels_sim.games import GAMES
from citadels_sim.reporting.wording import accuracy
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.stats import ratings
from citadels_sim.stats.blocks import Measured
from citadels_sim.verbs.cards.worth import Line
from tests.support.command import command
from tests.support.plots import cells, drawn, intervals, marks, panels
from tests.support.replays import plan_of, replays
from tests.verbs.test_tuning import TOWER, row

HOPELESS = {"name": "hopeless", "place": {"best": "-expected"}}
LONG = "standard:rounds_to_win=5"


@pytest.mark.parametrize(
    ("vary", "value", "same"),
    [
        ("starting_gold=0..2", 1, {"rules": "standard:starting_gold=1"}),
        ("castle.copies=0,9", 9, {"rules": "standard:castle.copies=9"}),
        ("players=3,5", 5, {"players": "rush,4xbalanced"}),
        ("rush.rich=1,9", 9, {"players": "rush:rich=9,2xbalanced"}),
        ("duplicates=forbidden,ALLOWED", "allowed", {"rules": "standard:duplicates=allowed"}),
    ],
)
def test_each_point_of_a_sweep_is_a_simulation(vary, value, same):
    shared = {"players": "rush,2xbalanced", "games": 300, "seed": 1}
    swept = cs.sweep("citadels", vary=vary, **shared).tables["sweep"]
    wanted = cs.simulate("citadels", **shared | same).tables["metrics"]
    found = swept[(swept[vary.split("=")[0]] == value) & (swept.subject == "")]
    assert found.estimate.to_numpy() == pytest.approx(wanted.estimate.to_numpy(), nan_ok=True)


@pytest.mark.parametrize(
    "vary", [{"rounds_to_win": range(1, 4)}, {"rounds_to_win": [1, 3], "twos_win": [True, False]}]
)
def test_a_sweep_leads_with_what_moves(vary):
    result = cs.sweep(TOWER, "2xrandom", vary=vary, games=1000, seed=1)
    assert repr(result).startswith(
        ("The number of rounds runs from 1.0", "The share of rounds won by the rule", "The score")
    )
    plot, rounds = drawn(result), result.tables["sweep"].query("metric == 'rounds'")
    if len(vary) == 1:
        [panel] = [axes for axes in plot.axes if axes.get_ylabel() == "rounds"]
        assert panel.lines[0].get_xydata() == pytest.approx(rounds[["rounds_to_win", "estimate"]].to_numpy())
        band = {(each.rounds_to_win, end) for each in rounds.itertuples() for end in (each.low, each.high)}
        assert set(map(tuple, panel.collections[0].get_paths()[0].vertices)) == band
    else:
        [panel] = plot.axes
        assert panel.get_title("left").lower().startswith("game length")
        assert cells(panel) == {
            (str(each.twos_win).lower(), str(each.rounds_to_win)): each.estimate
            for each in rounds.itertuples()
        }


def test_a_sweeps_legends_cover_no_curve():
    plot = cs.sweep(TOWER, "greedy,random", vary="rounds_to_win=1..3", games=1000, seed=1).plot()
    plot.draw_without_rendering()
    legends = [axes.get_legend().get_window_extent() for axes in plot.axes if axes.get_legend()]
    assert legends
    assert not any(legend.overlaps(axes.bbox) for legend in legends for axes in plot.axes)


def test_a_sweep_of_nothing_finds_nothing():
    result = cs.sweep(
        TOWER,
        "2xgreedy",
        rules="standard:rounds_to_win=1",
        vary="level_starter=swap,keep",
        games=1000,
        seed=1,
    )
    assert "shows no clear response" in repr(result)


def test_ratings_recover_the_strengths_that_made_the_wins():
    seats, true = np.array([[2, 1, 0], [0, 1, 2], [1, 1, 1]]), np.array([0.5, 0.2, -0.7])
    shares = seats * np.exp(true)
    found = ratings.strengths(seats, 1e6 * shares / shares.sum(1, keepdims=True))
    assert found - found.mean() == pytest.approx(true, abs=1e-4)
    assert np.mean(1 / (1 + np.exp(found))) == pytest.approx(0.5)


def test_an_entrant_who_never_wins_blurs_no_other_rating():
    result = cs.tournament(TOWER, ["expert", "greedy", "twos", HOPELESS], rules=LONG, games=6000, seed=1)
    table = result.tables["ratings"].query("metric == 'rating'")
    assert (table.high - table.low)[:3].max() < 80
    assert table.low.iloc[3] == -np.inf
    assert table.high.iloc[3] < -500
    assert result.run["clear_leader"] == "expert"
    assert repr(result).startswith("expert is rated highest")
    assert result.plot().axes[0].get_xlabel() == "Rating (Elo points; 0 breaks even against the field)"


def test_a_cycle_need_not_be_a_triangle():
    assert ratings.cycles([(0, 1), (1, 2), (2, 3), (3, 0), (4, 0)]) == [(0, 1, 2, 3)]
    assert ratings.cycles([(0, 1), (1, 2), (0, 2)]) == []


@pytest.mark.parametrize("is_complete", [True, False])
def test_the_mix_of_a_lopsided_rock_paper_scissors(is_complete):
    """Each is played in proportion to the margin between the other two."""
    seats, rates = (
        np.array([[1, 1, 0], [0, 1, 1], [1, 0, 1]]),
        np.array([[0.6, 0.4, 0], [0, 0.7, 0.3], [0.2, 0, 0.8]]),
    )
    [mix], [gain] = ratings.Population(seats, rates[None], is_complete).equilibrium()
    assert mix == pytest.approx(np.array([2, 3, 1]) / 6, abs=1e-3)
    assert gain < 1e-5


def test_a_planted_cycle_is_found_with_its_mix():
    """Each script shows who it is by where it looks, and against one rival it wastes its markers on that tower."""

    def script(own):
        return {
            "name": "abc"[own],
            "extends": "greedy",
            "params": {"sign": own + 1, "fear": (own + 1) % 3 + 1},
            "look": {"when": "position == sign"},
            "place": {"when": "rival_looked and position == fear and expected < 2"},
        }

    result = cs.tournament(TOWER, [script(each) for each in range(3)], games=30_000, seed=1)
    assert result.run["cycles"] == [["a", "c", "b"]]
    mix = result.tables["equilibrium"]
    assert (mix.estimate - 1 / 3).abs().max() < 0.02
    assert (mix.low < mix.estimate).all()
    assert "There is a cycle: a beats c beats b beats a." in repr(result)
    text, shares = " ".join(str(result.full()).split()), result.tables["match_ups"]
    assert re.search(r"a field that is \d+% \(\d+% to \d+%\)", text)
    bound = float(re.search(r"each ±([\d.]+) pp", text)[1])
    assert 0 <= bound - 100 * (shares.high - shares.estimate).max() < 0.2


def test_a_grid_of_rates_is_bounded_by_its_longest_arm():
    rows = [{"estimate": 0.1, "low": 0.09, "high": 0.1312}, {"estimate": np.nan, "low": 0, "high": 1}]
    assert accuracy(rows) == "each ±3.2 pp or better"


@pytest.mark.parametrize("line_ups", [500, 8])
def test_copies_of_one_strategy_get_overlapping_ratings(line_ups):
    result = cs.tournament("citadels", "3xbalanced,hoarder", line_ups=line_ups, games=10_000, seed=1)
    table = result.tables["ratings"].query("metric == 'rating'")
    copies, weaker = table[:3], table.iloc[3]
    assert result.run["has_every_line_up"] == (line_ups == 500)
    assert copies.low.max() < copies.high.min()
    assert weaker.high < copies.low.min()
    assert result.run["cycles"] == []
    assert row(result.tables["equilibrium"], strategy="hoarder").estimate < 0.01
    assert row(result.tables["match_ups"], strategy="hoarder", rival="balanced").high < 0.5
    ratings_panel, match_ups_panel = drawn(result).axes
    assert marks(ratings_panel) == intervals(table, table.strategy)
    shares = result.tables["match_ups"].set_index(["strategy", "rival"]).estimate
    assert cells(match_ups_panel) == pytest.approx(shares.dropna().to_dict())


def assert_cards_are_drawn(result):
    plot, table = drawn(result), result.tables["cards"].dropna(subset="estimate")
    for xlabel, metric, factor in [
        ("Cause", "worth", 100 if result.run["aim"] == "win_rate" else 1),
        ("Correlation", "win_rate_when_played", 100),
    ]:
        rows = table[table.metric == metric]
        labels = [f"{each.card} ({each.cost:g})" for each in rows.itertuples()]
        assert marks(*panels(plot, xlabel)) == intervals(rows, labels, factor)


def test_an_absurd_card_tops_the_list_and_twins_do_not_differ(here):
    lines = [
        "name,colour,cost,value,copies,power",
        "Jewel,purple,2,25,1,keep",
        "Twin A,red,3,3,6",
        "Twin B,red,3,3,6",
    ]
    lines += [
        f"Hall {number},{colour},{number % 5 + 1},{number % 5 + 1},4"
        for number, colour in enumerate(["green", "blue", "yellow"] * 4)
    ]
    (here / "deck.csv").write_text("\n".join(lines))
    result = cs.cards("citadels", cards="deck.csv", games=8000, seed=1)
    worth = result.tables["cards"].query("metric == 'worth'").set_index("card")
    assert worth.low["Jewel"] > worth.high.drop("Jewel").max() + 0.3
    assert worth.flag["Jewel"] == "strong"
    assert worth.flag["Twin A"] == worth.flag["Twin B"] == ""
    error = (worth.high - worth.low)["Twin A"] / 4
    assert abs(worth.estimate["Twin A"] - worth.estimate["Twin B"]) < 4 * 2**0.5 * error
    assert repr(result).startswith("Jewel is worth most")
    assert re.search(
        r"^Jewel .*% \([\d.]+ to [\d.]+\)$", str(result.full()), re.MULTILINE
    )  # wins when played
    assert result.run["intervention"]["help"] in " ".join(repr(result).split())
    assert_cards_are_drawn(result)


def test_the_naive_rate_and_the_draft_agree_with_replays():
    games, result = 40, cs.cards("citadels", "rush,3xbalanced", games=40, seed=1)
    built, kings, offers = [], [], 0
    for replay in replays("citadels", "rush,3xbalanced", None, 1, range(games)):
        wins, city = replay["outcome"]["win_shares"], set()
        for event in replay["events"]:
            if event["event"] == "build" and event["district"] == "Manor":
                city.add(event["seat"])
            if event["event"] == "destroy" and event["district"] == "Manor":
                city.remove(event["owner"])
        built += [wins[seat] for seat in city]
        first_round = [event for event in replay["events"] if event.get("decision") == "pick"][:4]
        offers += sum("king" in event["legal"] for event in first_round)
        kings += [wins[event["seat"]] for event in first_round if event["choice"] == "king"]
    assert row(result.tables["cards"], card="Manor", metric="win_rate_when_played").estimate == pytest.approx(
        np.mean(built)
    )
    draft = result.tables["draft"].query("option == 'king' and by == 'round' and number == 1")
    assert list(draft.estimate) == pytest.approx([len(kings) / offers, np.mean(kings)])


@pytest.mark.parametrize("name", ["citadels", "gold-fortress"])
def test_a_card_that_is_swapped_in_leaves_the_deck_whole(name):
    plan = plan_of(name)
    first, game = plan.variants[0], plan.game
    check = import_module(f"tests.{game.folder.name}.invariants").check
    players = first.scripts
    for card, card_name in first.ruleset.vocabularies[game.intervention.kind].names.items():
        if card_name != "none":
            variant = Variant("", first.ruleset, players, card=card)
            table = Playthrough(Plan([variant], seed=card), variant, 0)
            check(table.state, table.rules)
            assert card_name in table.view(len(players) - 1)["hand" if name == "citadels" else "sanctum"]


@pytest.mark.parametrize("game", [game for game in GAMES if game.intervention], ids=lambda game: game.name)
def test_cards_works_for_each_game_that_has_them(game):
    result = cs.cards(game.name, min(game.player_counts), games=400, seed=1)
    worth = result.tables["cards"].query("metric == 'worth'")
    assert worth.estimate.nunique() > len(worth) / 2
    assert_cards_are_drawn(result)


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("sweep citadels --vary starting_gold=1", "two values or more"),
        ("sweep citadels --vary starting_gold=1,1.0", "listed twice"),
        ("sweep citadels --vary startng_gold=1,2", 'Did you mean "starting_gold"'),
        ("sweep citadels --vary starting_gold=0..999", "400 points at most"),
        ("sweep citadels --vary players=4,12", "Citadels is for"),
        ("sweep citadels --vary balanced.rch=1,2", 'Did you mean "rich"'),
        ("sweep citadels --vary a=1,2 --vary b=1,2 --vary c=1,2", "one thing, or two"),
        ("tournament gold-fortress", "a lone player has no rivals"),
        ("tournament citadels --strategies rush", "--strategies: a tournament is for 2"),
        ("cards tower-of-doubt", "Games that do: citadels"),
        (
            "compare citadels --rules standard --rules standard --attribute",
            "--attribute: standard (2) must differ",
        ),
        ("compare citadels --strategies rush,crown --players 4", "--strategies: this takes --against"),
        ("simulate citadels --precision 0", "--precision: the precision must be"),
    ],
)
def test_bad_input(line, problem):
    finished = command(line)
    assert finished.status == 2
    assert problem in finished.err


def test_an_outlier_at_the_highest_cost_does_not_bend_the_line():
    worths = [Measured(each, np.zeros(8), 1000) for each in (-0.06, -0.06, -0.07, 0.2, 0.0, 0.0)]
    assert Line(worths, [1, 2, 3, 4, 2, 3]).at(4).value < 0
