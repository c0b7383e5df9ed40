"""The examples: three move for move against OpenSpiel's, and Night Market against a version in everyday Python."""

import csv
import random
from pathlib import Path
from statistics import mean

import pyspiel
import pytest

import citadels_sim as cs
from citadels_sim import kit
from tests.tabletop.support import EXAMPLES, at_random, playthroughs


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_conforms_and_has_a_hundred_lines_at_most(name):
    kit.check_game(EXAMPLES[name], games=3)
    assert Path(EXAMPLES[name]).read_text("utf-8").count("\n") <= 100


def legal_names(ours):
    return list(map(ours.vocabulary.names.get, ours.legal))


def test_hearts_has_openspiels_legal_actions_and_returns():
    peer, seen = pyspiel.load_game("hearts"), set()
    numbers = {
        rank + suit: 4 * n + place
        for n, rank in enumerate("23456789TJQKA")
        for place, suit in enumerate("CDHS")
    }
    for ours in playthroughs(EXAMPLES["hearts"], 500):
        theirs = peer.new_initial_state()
        theirs.apply_action(pass_to := ours.view(0)["pass_to"])
        for cards in zip(*(ours.view(seat)["players"][seat]["hand"] for seat in range(4)), strict=True):
            for card in cards:
                theirs.apply_action(numbers[card])
        while not ours.is_over:
            legal = [numbers[each] for each in legal_names(ours)]
            assert (theirs.current_player(), theirs.legal_actions()) == (ours.table.seat, legal)
            theirs.apply_action(numbers[ours.vocabulary.names[action := ours.decide()]])
            ours.new_events()
            ours.apply(action)
        assert theirs.returns() == (26 - ours.table.scores[:4]).tolist()
        seen |= {pass_to, "moon" if sum(theirs.returns()) == 26 else "no moon"}
    assert seen == {0, 1, 2, 3, "moon", "no moon"}


@pytest.mark.parametrize("seats", [2, 3])
def test_goofspiel_has_openspiels_legal_actions_and_returns(seats):
    peer = pyspiel.load_game("goofspiel", {"players": seats, "returns_type": "total_points"})
    for ours in playthroughs(EXAMPLES["goofspiel"], 100, seats):
        theirs = peer.new_initial_state()
        while not theirs.is_terminal():  # it plays the last round, which has no choice, by itself
            theirs.apply_action(int(ours.view(0)["shown"][-1]) - 1)
            bids = []
            for seat in range(seats):
                assert (seat, theirs.legal_actions(seat)) == (
                    ours.table.seat,
                    [int(each) - 1 for each in legal_names(ours)],
                )
                bids.append(int(ours.vocabulary.names[action := ours.decide()]) - 1)
                ours.apply(action)
            theirs.apply_actions(bids)
        for _ in range(seats):
            ours.advance()
        assert ours.is_over
        assert theirs.returns() == ours.table.scores[:seats].tolist()


@pytest.mark.parametrize("dice", [1, 5])
def test_liars_dice_has_openspiels_legal_actions_and_returns(dice):
    peer = pyspiel.load_game("liars_dice", {"numdice": dice})
    numbers = {f"{n + 1} {face + 1}": 6 * n + face for n in range(2 * dice) for face in range(6)} | {
        "liar": 12 * dice
    }
    for ours in playthroughs(EXAMPLES["liars_dice"], 300, rules=f"standard:dice_each={dice}"):
        theirs = peer.new_initial_state()
        for die in (each for seat in range(2) for each in ours.view(seat)["players"][seat]["dice"]):
            theirs.apply_action(die - 1)
        while not ours.is_over:
            legal = sorted(numbers[each] for each in legal_names(ours))
            assert (theirs.current_player(), theirs.legal_actions()) == (ours.table.seat, legal)
            theirs.apply_action(numbers[ours.vocabulary.names[action := ours.decide()]])
            ours.apply(action)
        assert theirs.returns() == [1 if ours.table.winners >> seat & 1 else -1 for seat in range(2)]


def everyday_night_market(cards, rng):
    """Return the four scores of a game at random. A card is its name."""
    deck = [name for name, card in cards.items() for _ in range(card["copies"])]
    rng.shuffle(deck)
    discard, stalls, coins = [], [[] for _ in range(4)], [3] * 4

    def draw(number):
        for _ in range(number):
            if not deck:
                deck.extend(rng.sample(discard, len(discard)))
                discard.clear()
            yield from [deck.pop()] if deck else []

    def take(source, options=None, other=()):
        name = rng.choice([*dict.fromkeys(source if options is None else options), *other])
        return source.pop(source.index(name)) if name else None

    def bonus(seat, power):
        return sum(cards[name]["amount"] for name in stalls[seat] if cards[name]["power"] == power)

    hands = [list(draw(3)) for _ in range(4)]
    for _ in range(8):
        market, bids = list(draw(5)), [rng.randint(0, min(3, each)) for each in coins]
        coins = [had - bid for had, bid in zip(coins, bids, strict=True)]
        for seat in sorted(range(4), key=lambda seat: -bids[seat]):
            hand, rivals = hands[seat], [each for each in range(4) if each != seat]
            name = take(market, other=[None])
            coins[seat] += 2 + bonus(seat, "income") + (not name)
            hand += [name] if name else []
            prices = {each: max(0, cards[each]["cost"] - bonus(seat, "discount")) for each in hand}
            if name := take(hand, [each for each in hand if prices[each] <= coins[seat]], [None]):
                coins[seat] -= prices[name]
                power, amount = cards[name]["power"], cards[name]["amount"]
                if power in ("coins", "steal"):
                    victim = rng.choice(rivals)
                    amount = min(amount, coins[victim]) if power == "steal" else amount
                    coins[victim] -= amount if power == "steal" else 0
                    coins[seat] += amount
                hand += draw(amount if power == "draw" else 0)
                discard += [take(hands[each]) for each in rivals if power == "raid" and hands[each]]
                hand += [take(discard)] if power == "salvage" and discard else []
                (stalls[seat] if cards[name]["type"] == "stall" else discard).append(name)
            discard += [take(hand) for _ in range(len(hand) - 4)]
        discard += market
    return [
        bonus(seat, "per_3_coins") * (coins[seat] // 3)
        + sum(cards[name]["points"] for name in own)
        + sum(
            cards[one]["amount"]
            for one in own
            for other in own
            if cards[one]["power"] == "per_colour" and cards[one]["colour"] == cards[other]["colour"]
        )
        for seat, own in enumerate(stalls)
    ]


def test_night_market_has_the_mean_score_of_its_everyday_version():
    with Path(EXAMPLES["night_market"]).with_suffix(".csv").open() as file:
        rows = [
            {key: int(cell) if cell.isdigit() else cell for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]
    cards, rng = {row["name"]: row for row in rows}, random.Random(1)
    theirs = mean(mean(everyday_night_market(cards, rng)) for _ in range(4000))
    ours = at_random(EXAMPLES["night_market"], 4, 40_000).tables["strategies"].query("metric == 'score'")
    assert ours.estimate.item() == pytest.approx(theirs, abs=0.12)


@pytest.mark.parametrize(
    ("file", "name"), [("My bazaar.py", "my-bazaar"), ("trader.py", "my-trader"), ("2nd.py", "my2-nd")]
)
def test_a_new_game_plays_under_its_own_name_as_the_example_does(file, name):
    written = cs.new("game", "night market", file)
    mine, example = (at_random(each, games=500) for each in (written[0], EXAMPLES["night_market"]))
    assert mine.run["game"] == name
    assert mine.tables["seats"].equals(example.tables["seats"])
