"""Where a figure could be misread, the result says what happened."""

import re
from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim.games.citadels.cards import DISTRICTS
from tests.support.command import command

pytestmark = pytest.mark.usefixtures("here")

FIVE_NAMES = (
    "name,colour,cost,copies\nHut,green,1,15\nChapel,blue,2,15\nFort,red,3,15\nInn,yellow,4,15\nZoo,red,6,3"
)
VERBS = {
    "simulate": "",
    "compare": "--strategies balanced,rush",
    "sweep": "--vary starting_gold=1,2",
    "tournament": "--strategies balanced,rush",
    "cards": "",
    "tune": "--strategy rush --against 3xbalanced --budget 1",
    "priorities": "--decision pick --options king+thief --budget 1",
}


def said(line):
    finished = command(f"{line} --seed 1")
    assert finished.status == 0, finished.err
    return " ".join(finished.out.split())


@pytest.mark.parametrize("verb", VERBS)
def test_every_verb_leads_with_a_deck_that_cannot_finish_and_names_the_file(verb):
    Path("deck.csv").write_text(FIVE_NAMES)
    text = said(
        f"{verb} citadels {VERBS[verb]} --cards deck.csv --rules standard:max_rounds=12 --games 8 --out run"
    )
    assert text.startswith("UNFINISHED: 100% of the games were stopped with no winner")
    assert "a city needs 8 different districts, and it has only 5" in text
    assert "deck.csv (63 cards of 5 kinds)" in text
    assert not re.search("worth most|equilibrium share|ahead|leader on|Tuning", text)
    assert cs.load("run").plot().get_suptitle().startswith("UNFINISHED")


def test_a_tournament_leads_with_the_share_of_its_games_that_met_the_cap():
    rules, players = "standard:max_rounds=10", ["balanced", "rush"]
    result = cs.tournament("citadels", players, seats=2, rules=rules.replace("10", "6"), games=2000, seed=1)
    wins = result.tables["ratings"].query("metric == 'win_rate'").estimate.sum()
    assert 0.1 < wins < 0.9
    assert result.run["unfinished"]["share"] == pytest.approx(1 - wins)
    assert repr(result).startswith(f"UNFINISHED: {1 - wins:.0%} of the games")
    assert "max_rounds=6" in repr(result)


def test_a_comparison_names_the_variant_that_does_not_finish():
    text = said("compare citadels --rules standard --rules standard:max_rounds=2 --games 20")
    assert text.startswith("UNFINISHED: 100% of the games under standard:max_rounds=2 (50% of all)")
    assert "lowers" in text


def test_a_few_unfinished_games_get_only_a_note():
    result = cs.tournament("citadels", "balanced,rush", rules="standard:max_rounds=16", games=20_000, seed=1)
    assert 0 < result.run["unfinished"]["share"] < 0.01
    assert "UNFINISHED" not in repr(result)
    assert "of the games stopped unfinished" in str(result.full())


def test_a_card_file_is_sized_by_the_cards_that_play():
    cs.new("cards", "citadels", "mine.csv")
    assert "mine.csv (66 cards of 28 kinds)" in repr(cs.replay("citadels", cards="mine.csv", seed=1))
    assert "Cards are read" not in said("simulate citadels --games 1")


@pytest.mark.parametrize("verb", [*VERBS, "replay"])
def test_every_verb_gives_known_names_their_powers(verb, caplog):
    rows = [line.split(",")[:4] for line in DISTRICTS.built_in.read_text("utf-8").splitlines()[:29]]
    Path("deck.csv").write_text("\n".join(map(",".join, rows)))
    line = f"{verb} citadels {VERBS[verb]} --games 1 --json" if verb in VERBS else "replay citadels --json"
    assert '"power": "library"' not in said(f"{line} --cards deck.csv --no-powers-by-name")
    assert '"power": "library"' in said(f"{line} --cards deck.csv")
    assert not caplog.messages


def test_cards_cannot_be_weighed_without_a_starting_hand():
    with pytest.raises(cs.InputError, match=r"^--rules: .* starting_cards cannot be 0"):
        cs.cards("citadels", rules="standard:starting_cards=0")


def test_cards_says_which_are_absent_and_which_the_players_never_use():
    result = cs.cards("citadels", rules="standard:keep.copies=0:university.cost=30", games=2000, seed=1)
    flags = result.tables["cards"].groupby("card").flag.first()
    assert list(flags[flags == "unused"].index) == ["University"]
    assert "Hardly ever played: University." in " ".join(repr(result).split())
    text = " ".join(str(result.full()).split())
    assert "Hardly ever played: University" in text
    assert "the deck has no copies: Keep." in text


def test_repeated_lists_add_up_and_any_other_repeat_is_pointed_out():
    once, twice = (
        command(f"tournament tower-of-doubt --strategies {names} --games 10 --seed 1")
        for names in ("greedy,twos,thief", "greedy --strategies twos,thief")
    )
    assert (twice.out, twice.err) == (once.out, "")
    finished = command("simulate tower-of-doubt --games 10 --games 20")
    assert finished.err == "--games is given 2 times. Only the last counts: 20\n"
    assert ": 20 games" in finished.out


@pytest.mark.parametrize(
    ("typed", "games"), [("1.000.000", 10**6), ("1.500", 1500), ("2 000", 2000), ("10.0", 10)]
)
def test_a_number_with_one_reading_is_taken(typed, games):
    assert cs.simulate("tower-of-doubt", games=typed).run["games"] == games


def test_a_number_with_two_readings_is_refused():
    assert "could be 100 or 100000" in command("simulate citadels --games 100.000").err
    Path("study.toml").write_text('game = "citadels"\n[[step]]\nverb = "simulate"\ngames = 100.000')
    assert re.match(r"study\.toml:4: .* could be 100 or 100000", command("run study.toml").err)


@pytest.mark.parametrize(("above", "status"), [(0.1, 0), (0.9, 3)])
def test_a_run_fails_if_a_finding_does(above, status):
    figure = f'figures.first = {{ step = "simulate", metric = "win_rate", seat = 0, above = {above} }}'
    step = '[[step]]\nverb = "simulate"\ngames = 500'
    Path("study.toml").write_text(
        f'game = "tower-of-doubt"\nseed = 1\n{step}\n[[finding]]\ntext = "{{first}}"\n{figure}'
    )
    strict = ("run study.toml", "run study.toml --strict", "resume study-results")
    assert [command(line).status for line in strict] == [status] * 3
    assert [command(f"run study.toml {flag}").status for flag in ("--no-strict", "--quick")] == [0, 0]


def test_a_study_that_asks_to_adapt_is_told_what_to_do():
    step = '[[step]]\nverb = "compare"\nrules = ["standard", "vanished"]\nadapt = true\nbudget = 100'
    Path("study.toml").write_text(f'game = "tower-of-doubt"\n{step}')
    assert command("run study.toml").err.startswith("study.toml:5: `adapt` is gone. Leave it out")


def test_the_running_score_counts_a_haunted_city_that_the_last_round_takes_back():
    """Scripts read the running score, so it stays as it is, and the game's page says so."""
    game = cs.replay("citadels", "3xrandom", rules="english-2010", seed=1, index=7700, views=True)
    last_seen = [
        each["score"] for each in [event for event in game.events if "view" in event][-1]["view"]["players"]
    ]
    assert (25, 22) in zip(last_seen, game.outcome["scores"], strict=True)
