"""A small training, and the exact exploitability of a player of Kuhn poker."""

from dataclasses import replace
from itertools import permutations, product
from unittest.mock import patch

import citadels_sim as cs
from citadels_sim.runner.plan import Variant
from citadels_sim.runner.totals import Sums
from citadels_sim.store.documents import read_learners
from citadels_sim.store.saved_run import SavedRun, SavedSource
from citadels_sim.strategies import defaults
from citadels_sim.strategies.lookup import read_script
from citadels_sim.training import roster
from citadels_sim.verbs import VERBS, arguments
from citadels_sim.verbs.replay.run import replay_of
from tests.kit.kuhn_poker import SOURCE

GAME = "tower-of-doubt"
SMALL = {"budget": 20_000, "games": 1000, "seed": 1}

CARDS = (1, 2, 3)
BARE_KUHN = (
    SOURCE[: SOURCE.index("FEATURES, METRICS")]
    + 'METRICS = Metrics("chips", score_margin=0.01)\n'
    + SOURCE[SOURCE.index("@METRICS") : SOURCE.index("BALANCED =")]
    + "\n".join(
        line
        for line in SOURCE[SOURCE.index("GAME = ") :].splitlines()
        if not line.lstrip().startswith(("features=", "scripts="))
    )
)


def decisions_of(game, players, index, **more):
    events = cs.replay(game, players, seed=1, index=index, seating="fixed", **more).events
    return [each for each in events if each["event"] == "decision" and len(each["legal"]) > 1]


def kuhn_strategy(game, player):
    """The odds of putting in a chip, by seat, decision and card, as replays show them."""
    odds = dict.fromkeys(product(range(2), ("open", "answer"), CARDS), 0.0)
    for seat, index in product(range(2), range(60)):
        players = [player, "random"][:: 1 - 2 * seat]
        for each in decisions_of(game, players, index, views=True):
            if each["seat"] == seat:
                paying = each["odds"]["bet" if each["decision"] == "open" else "call"]
                odds[seat, each["decision"], each["view"]["card"]] = paying
    return odds


def kuhn_value(first, second):
    """The first seat's chips in a hand."""
    total = 0
    for mine, theirs in permutations(CARDS, 2):
        won, bet, call = 1 if mine > theirs else -1, first[0, "open", mine], first[0, "answer", mine]
        their_bet, their_call = second[1, "open", theirs], second[1, "answer", theirs]
        after_a_bet = their_call * 2 * won + (1 - their_call)
        after_a_check = their_bet * (call * 2 * won - (1 - call)) + (1 - their_bet) * won
        total += bet * after_a_bet + (1 - bet) * after_a_check
    return total / 6


def kuhn_exploitability(odds):
    """What a best response wins in a hand, on average over the two seats."""
    pure = [
        {
            (seat, *case): choice
            for seat in range(2)
            for case, choice in zip(product(("open", "answer"), CARDS), choices, strict=True)
        }
        for choices in product(range(2), repeat=6)
    ]
    return (max(kuhn_value(each, odds) for each in pure) - min(kuhn_value(odds, each) for each in pure)) / 2


def against_itself(game, seed, budget, games, runs=None):
    """The verdicts of a `compare` of one set of rules with itself, in which each side has learners of its own.

    `budget` takes the place of the usual one. Unless `runs` is given, the run may train on, as by default.
    """
    usual, player = arguments.Setup.plan, f"learned:runs={runs}" if runs else "learned"

    def with_other_learners(*listed, **named):
        plan = usual(*listed, **named)
        first, second = plan.variants
        other = replace(
            read_script(plan.game, f"{player}:seed={2 * seed + 1}"),
            label=first.players[0],
        )
        return replace(plan, variants=[first, Variant(second.label, second.ruleset, [other] * plan.seats)])

    with (
        patch.object(arguments.Setup, "plan", with_other_learners),
        patch.object(
            roster, "usual_budget", lambda _, __, share: round(budget * share / defaults.USUAL.long_share)
        ),
        patch.object(roster.Roster, "_falls_short", lambda *_: False),
    ):
        players = f"{player}:seed={2 * seed}"
        result = cs.compare(game, players, rules=["standard"] * 2, games=games, seed=seed, quiet=True)
    return set(result.tables["effects"].verdict)


def blind_to_learners():
    """Make intervals as if every deal were independent."""
    usual = Sums.moments
    return patch.object(Sums, "moments", lambda self, sums, figure, _: usual(self, sums, figure))


def smithy_use(folder, variant, games):
    """The share of the turns with the Smithy on offer in which it is used."""
    plan = SavedSource(SavedRun.read(folder, VERBS)).plan(True, read_learners(folder))
    offered = used = 0
    for index in range(games):
        turns = [[]]
        for event in replay_of(plan, index, False, plan.variants[variant]).events:
            if event["event"] == "decision" and event["decision"] == "turn":
                turns[-1].append(event)
                turns += [[]] * (event["choice"] == "end")
        offered += sum(any("smithy" in each["legal"] for each in turn) for turn in turns)
        used += sum(each["choice"] == "smithy" for turn in turns for each in turn)
    return used / offered
