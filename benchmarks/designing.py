"""What effects cost, and how many games `balance` needs."""

from statistics import median

import citadels_sim as cs
from benchmarks.measuring import played
from tests.verbs.test_balance import ANSWER, PLANTED

TURNS, SEEDS = 9, 5
DISTRICTS = [
    (4, "build if is_red: gain 1"),
    (5, "end: score hand_size // 2"),
    (3, "action: pay 2 then draw 1"),
    (4, "price if is_red: discount 1"),
    (5, "end: score 2 * blue_districts"),
    (6, "crown: gain 1"),
    (4, "killed: gain 2; robbed: gain 2"),
    (5, "gather_gold: gain 1; end: score -2"),
    (3, "turn_end if gold <= 1: gain 1"),
    (5, "turn: gain 1"),
]
ANNEXES = ["bury: gain 2", "morning: gain 1", "kill: gain rank", "bribe: gain 1", "end: gain 2 * annexes"] * 2
CARDS = {
    "citadels": [{"colour": "purple", "cost": cost, "effect": effect} for cost, effect in DISTRICTS],
    "bloody-inn": [
        {"colour": "red", "rank": 1, "money": 12, "annex": "Shed", "effect": each} for each in ANNEXES
    ],
}


def seconds(game, rules):
    return played(game, games=5e4, rules=rules)["timing"]["play_s"]


def rows():
    for game, cards in CARDS.items():
        rules = {"add": [{"name": f"Card {number}", **card} for number, card in enumerate(cards)]}
        ratio = median(seconds(game, rules) / seconds(game, None) for _ in range(TURNS))
        yield (
            f"{game}: time for a game with ten more cards that have effects, over one with none",
            f"{ratio:.2f}×",
        )
    results = [
        cs.balance("citadels", "4xbalanced", **PLANTED, seed=seed, quiet=True) for seed in range(SEEDS)
    ]
    found = sum(each.tables["candidates"].changes[0] == ANSWER for each in results)
    games = max(
        each.run["searched"] + each.tables["candidates"]["rank"].max() * each.run["games"] for each in results
    )
    yield f"`balance`: seeds of {SEEDS} that find the planted answer among 1,000 candidates", str(found)
    yield "the most games that it played, over a sweep's", f"{games / (1000 * results[0].run['games']):.1%}"
