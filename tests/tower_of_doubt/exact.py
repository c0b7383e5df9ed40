"""The exact value of each action in a position, from the solver's equilibrium, with no sampling and no `resample`."""

from collections import Counter
from itertools import permutations, product

import citadels_sim as cs
from citadels_sim.games.tower_of_doubt.positions import _begin_round
from citadels_sim.games.tower_of_doubt.state import NO_TOWER, SIDES, UNTURNED, turned
from citadels_sim.runner.playthrough import Playthrough
from tests.support.replays import plan_of

NAME, ONE_ROUND = "tower-of-doubt", "standard:rounds_to_win=1"


def rows_that_fit(me, diamonds, looked, value):
    """Count the rows that look so. Faces with the same value and the same diamonds on each side count as one."""
    alike, rows = {}, Counter()

    def turnings(tower, place):
        for faces in (turned(tower, quarters) for quarters in range(SIDES)):
            sights = (faces & 3).bit_count(), (faces >> 2).bit_count()
            if sights[me] == diamonds[place] and (place != looked or sum(sights) == value):
                yield alike.setdefault(sights, faces)

    for order in permutations(UNTURNED):
        rows.update(product(*(list(turnings(tower, place)) for place, tower in enumerate(order))))
    return rows


def exact_chances(me, diamonds, moves, value_seen):
    """Seat 0 starts, towers count from 1, and both players go on as `optimal`."""
    plan = plan_of(NAME, ["optimal"] * 2, ONE_ROUND, seating="fixed")
    game = Playthrough(plan, plan.variants[0], 0)
    solution = cs.solve(NAME, rules=ONE_ROUND, quiet=True).tables["solution"].set_index("metric")
    as_starter, start = solution.estimate["starter_match_win"], game.snapshot()

    def after(action):
        before = game.snapshot()
        game.apply(action)
        game.new_events()
        if game.is_over:
            chance = float(game.table.scores[me] == 1)
        elif not game.table.now.move_count:  # a drawn round
            chance = as_starter if game.table.starter == me else 1 - as_starter
        else:
            chance = sum(
                odds * after(each) for each, odds in game.odds(game.table.seat).items() if odds > 1e-6
            )
        game.restore(before)
        return chance

    totals, whole = Counter(), 0
    for faces, weight in rows_that_fit(me, diamonds, moves[me] - 1, value_seen).items():
        game.restore(start)
        game.state.faces[:] = faces
        _begin_round(game.state, game.rules, NO_TOWER)
        for tower in moves:
            weight *= 1 if game.table.seat == me else game.odds(game.table.seat)[tower - 1]
            game.apply(tower - 1)
        game.new_events()
        whole += weight
        for action in game.legal if weight else ():
            totals[f"tower {action + 1}"] += weight * after(action)
    return {action: total / whole for action, total in totals.items()}


def positions_of_optimal_play(moves_made, seeds):
    """Yield the arguments of `exact_chances`, at this point of some games' first rounds."""
    for seed in seeds:
        events = cs.replay(NAME, "2xoptimal", rules=ONE_ROUND, seed=seed, views=True).events
        asked = [each for each in events if "legal" in each][moves_made]
        view = asked["view"]
        yield {
            "me": asked["seat"],
            "moves": [int(each[-1]) for each in view["moves"]],
            **{key: view[key] for key in ("diamonds", "value_seen")},
        }


def advised_chances(position, **more):
    actions = cs.advise(NAME, position, "optimal", rules=ONE_ROUND, seed=1, quiet=True, **more).tables[
        "actions"
    ]
    return actions[actions.metric == "win_rate"].set_index("action")
