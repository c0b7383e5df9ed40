"""A game of one's own with a file of cards, an intervention and a measure of progress."""

import importlib
import json
import pickle
import sys
from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim import kit
from citadels_sim.catalogue import find_game
from citadels_sim.catalogue.identity import Identity
from citadels_sim.runner.packing import pack
from tests.support.command import command

PROFITS = {
    "Fish": 1,
    "Bread": 1,
    "Wool": 2,
    "Salt": 2,
    "Relic": 7,
    "Wine": 3,
    "Iron": 3,
    "Silk": 4,
    "Spice": 4,
}
SURE = {"seed": 1, "confidence": 0.9999}
FEW = {"games": 200, "seed": 1}


def market(*edits, file="mine.py"):
    path, _ = cs.new("game", "market", file)
    for old, new in edits:
        text = path.read_text("utf-8")
        assert old in text
        path.write_text(text.replace(old, new, 1), "utf-8")
    return file


def deck(*rows, file="deck.csv"):
    Path(file).write_text("\n".join(["name,copies,cost,points", *rows]), "utf-8")
    return file


def tables(result):
    return json.loads(result.to_json())["tables"]


def spread(result, metric):
    rows = result.tables["spread"].query("metric == @metric")
    return dict(zip(rows.value, rows.estimate, strict=True))


def test_only_the_planted_card_is_strong():
    worths = cs.cards(market(), games=4000, seed=1).tables["cards"].query("metric == 'worth'")
    assert {row.card: row.flag for row in worths.itertuples() if row.flag} == {"Relic": "strong"}


def test_where_every_card_is_sold_one_is_worth_its_profit_less_the_mean():
    found = cs.cards(market(), rules="standard:spare=0", metric="score", games=10_000, **SURE).tables["cards"]
    worths = found.query("metric == 'worth'").set_index("card")
    for card, profit in PROFITS.items():
        assert profit - 3.2 < worths.low[card] < profit - 3 < worths.high[card] < profit - 2.8


def test_the_planted_card_loses_two_points_of_its_edge_for_each_of_cost():
    settings = {"only": "relic", "costs": "2..6", "metric": "score", "rules": "standard:spare=0"}
    prices = cs.cards(market(), **settings, games=10_000, **SURE).tables["prices"]
    for row in prices.query("metric == 'beyond_cost'").itertuples():
        fall = (row.cost - 2) / 9  # in the mean profit of the card that it replaces
        assert row.low < 9 - 2 * row.cost + fall < row.high


def test_negative_and_large_scores_and_long_games_are_counted():
    game = market()
    assert spread(cs.simulate(game, cards=deck("Junk,20,5,0"), **FEW), "score") == {-15: 1}
    assert spread(cs.simulate(game, cards=deck("Gem,20,0,12345"), **FEW), "score") == {37_000: 1}
    many = deck(*(f"{name},100,0,3" for name in "ABCD"))
    long = cs.simulate(game, cards=many, rules="standard:rounds=150", **FEW)
    assert (spread(long, "length"), spread(long, "score")) == ({150: 1}, {450: 1})


def test_a_lead_of_one_with_one_coin_toss_left_wins_seven_games_in_eight():
    cards, rules = deck("Tails,100,0,0", "Heads,100,0,1"), "standard:rounds=2:spare=0"
    result = cs.simulate(market(), "2xrandom", cards=cards, rules=rules, games=20_000, **SURE)
    [leader] = result.tables["leaders"].itertuples()
    assert leader.round == 1
    assert 0.85 < leader.low < 7 / 8 < leader.high < 0.9


def test_a_card_is_changed_by_name_as_in_its_file():
    by_name = cs.simulate(market(), rules="standard:relic.cost=5", **FEW)
    Path("mine.csv").write_text(Path("mine.csv").read_text().replace("Relic,10,2", "Relic,10,5"))
    assert tables(cs.simulate("mine.py", **FEW))["spread"] == tables(by_name)["spread"]


def test_a_saved_run_keeps_the_cards_that_lay_beside_the_game():
    Path("games").mkdir()
    game = market(file="games/mine.py")
    whole = cs.cards(game, games=400, seed=1)
    cs.cards(game, **FEW, out="run")
    for path in Path("games").iterdir():
        path.unlink()
    assert tables(cs.resume("run", games=400)) == tables(whole)


def test_a_registered_game_reads_its_cards_afresh_and_its_run_keeps_them(monkeypatch):
    market()
    monkeypatch.setitem(sys.modules, "mine", importlib.import_module("mine"))
    kit.register(sys.modules.pop("mine").GAME)
    whole = cs.simulate("mine", games=400, seed=1)
    cs.simulate("mine", **FEW, out="run")
    deck("Junk,20,5,0", file="mine.csv")
    assert spread(cs.simulate("mine", **FEW), "score") == {-15: 1}
    assert tables(cs.resume("run", games=400)) == tables(whole)


def test_it_conforms_travels_and_shows_its_piles_by_name():
    kit.check_game(market(), games=3)
    assert pickle.loads(pack(found := find_game("mine.py"))) is found
    view = cs.replay("mine.py", cards=deck("Junk,9,5,0"), seed=1, views=True).events[0]["view"]
    assert (view["deck"], view["hands"]) == (["Junk"], [["Junk"] * 4] * 2)


def test_the_digest_covers_the_hooks_and_the_cards():
    digests = {Identity(find_game(market())).digest}
    for edit in [("return table.scores[seat]", "return 0"), ("return table.sold[seat]", "return 0")]:
        for path in Path().glob("mine.*"):
            path.unlink()
        digests.add(Identity(find_game(market(edit))).digest)
    deck("Junk,20,5,0", file="mine.csv")
    assert len({*digests, Identity(find_game("mine.py")).digest}) == 4


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('"mine.csv"', '"absent.csv"', 'cannot read "absent.csv"'),
        ("MOST_KINDS = 2, 30", "MOST_KINDS = 2, 63", "room for 1 to 62 kinds"),
        ("Good(BaseCard)", "Good(BaseSecret)", "Good must extend BaseCard"),
        ("    points: int", "    weight: int\n    points: int", "Good.weight would stay 0"),
        ("    cost: int", "    price: int", 'no column of numbers called "cost"'),
        ("    cards: Row", "    goods: Row", "give it as `file`"),
        ("@entry\ndef give", "@kernel\ndef give", "`give` needs @entry"),
        ("@kernel\ndef length", "def length", "`length` needs @kernel"),
        ("standing(table: Table, seat: int)", "standing(table: Table)", "(table: Table, seat: int) -> int`"),
        ('Progress("rounds", length, standing)', "length", "`progress` is a Progress("),
        ("return table.sold[seat]", "return table.sold[seat + 1]", "outside its row of 2"),
        ("return table.sold[seat]", "return -1", "must return a set"),
        ("remove_card(table.deck, card)", "remove_card(table.deck, 20)", "not in the pile"),
        (
            "ask_to_sell(state, 0)  #",
            "ask(state, 0, Decision.SELL, bit(20))  #",
            "beyond the end of its file",
        ),
    ],
)
def test_a_slip_is_refused_with_its_reason(old, new, problem):
    finished = command(f"cards {market((old, new))} --players 2xbalanced --games 100")
    assert finished.status == 2
    assert problem in finished.err


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        (["Junk,20,x,0"], "deck.csv:2"),
        ([f"Junk {number},1,1,1" for number in range(31)], "deck.csv: the game has room for 30 kinds"),
        (["Junk,2,1,1"], "`draw_card` needs a pile that is not empty"),
    ],
)
def test_cards_that_cannot_be_played_are_refused(rows, problem):
    finished = command(f"simulate {market()} --players 2xbalanced --cards {deck(*rows)} --games 100")
    assert finished.status == 2
    assert problem in finished.err
