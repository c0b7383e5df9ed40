"""The solver, checked from outside: by known values, by linear programming and by simulation."""

from collections import Counter, defaultdict
from functools import cache
from itertools import permutations, product

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.sparse import csr_array, hstack

import citadels_sim as cs
from citadels_sim.engine.rules import read_rules
from citadels_sim.games.tower_of_doubt import GAME
from citadels_sim.games.tower_of_doubt.solver.figures import match_win, policies_of
from citadels_sim.games.tower_of_doubt.solver.round import RoundGame, lay_out
from citadels_sim.strategies.lookup import built_in_names, read_script
from citadels_sim.strategies.solver import Choices, SequenceGame, Subgame, best_response, solve
from citadels_sim.strategies.strategy import Strategy
from tests.support.replays import replays

NAME = GAME.name
FOUR_TOWERS = (0b0001, 0b0101, 0b0101, 0b0111)
FOUR_ERRORS = 0.99993666  # the confidence of an interval of four standard errors


def rules_of(spec):
    return read_rules(GAME, spec).record(2)


def sequence_form(deals, turn):
    """Any small game. turn(deal, moves) is the payoff, or who moves, what they know and their actions."""
    infosets, payoffs, totals = [{}, {}], defaultdict(float), [1, 1]

    def walk(deal, chance, moves, last):
        if not isinstance(now := turn(deal, moves), tuple):
            payoffs[last] += chance * now
            return
        seat, known, actions = now
        if (known, moves) not in infosets[seat]:
            infosets[seat][known, moves] = last[seat], totals[seat]
            totals[seat] += len(actions)
        for sequence, action in enumerate(actions, infosets[seat][known, moves][1]):
            walk(deal, chance, (*moves, action), (last[0], sequence) if seat else (sequence, last[1]))

    for deal, ways in deals.items():
        walk(deal, ways / deals.total(), (), (0, 0))
    choices = []
    for found, total in zip(infosets, totals, strict=True):
        parents, firsts = zip(*found.values(), strict=True)
        choices.append(Choices(np.array(parents, np.uint32), np.array([*firsts, total], np.uint32)))
    return in_one_piece(choices, np.array(list(payoffs), np.int32).T, np.array(list(payoffs.values())))


def in_one_piece(choices, pairs, payoffs):
    return SequenceGame(choices, [Subgame([range(1, each.first[-1]) for each in choices], pairs, payoffs)])


def cut_down_round(rules):
    """In the solver's own form, and as the choices, pairs and payoffs of the whole."""
    game = RoundGame(rules_of(rules), FOUR_TOWERS)
    choices, subgames = lay_out(game.root, game.rows, game.results)
    pairs, payoffs = (
        np.hstack([each.pairs for each in subgames]),
        np.hstack([each.payoffs for each in subgames]),
    )
    return game.sequence_form(workers=3), (choices, pairs, payoffs)


def test_kuhn_poker_is_worth_minus_one_eighteenth():
    def turn(cards, moves):
        showdown = 1 if cards[0] > cards[1] else -1
        ends = {"pp": showdown, "bp": 1, "pbp": -1, "bb": 2 * showdown, "pbb": 2 * showdown}
        return ends.get("".join(moves), (len(moves) % 2, cards[len(moves) % 2], "pb"))

    found = solve(sequence_form(Counter(permutations(range(3), 2)), turn), 1e-5)
    assert found.low <= -1 / 18 <= found.high <= found.low + 1e-5


def linear_programme_value(choices, pairs, payoffs):
    """Maximise, over the first player's plans, the dual of the second player's best response."""

    def constraints(choices):
        sets, sequences = len(choices.parent), np.arange(choices.first[-1])
        owners = np.searchsorted(choices.first, sequences, "right")
        rows, columns = np.r_[owners, 1 + np.arange(sets)], np.r_[sequences, choices.parent]
        return csr_array((np.r_[np.ones(len(sequences)), -np.ones(sets)], (rows, columns)))

    mine, theirs = map(constraints, choices)
    plans, duals = mine.shape[1], theirs.shape[0]
    matrix = csr_array((payoffs, pairs), (plans, theirs.shape[1]))
    found = linprog(
        np.r_[np.zeros(plans), -1, np.zeros(duals - 1)],
        A_ub=hstack([-matrix.T, theirs.T]),
        b_ub=np.zeros(theirs.shape[1]),
        A_eq=hstack([mine, csr_array((mine.shape[0], duals))]),
        b_eq=np.r_[1, np.zeros(mine.shape[0] - 1)],
        bounds=[(0, None)] * plans + [(None, None)] * duals,
    )
    return -found.fun


def test_a_cut_down_round_has_the_value_that_linear_programming_finds():
    game, whole = cut_down_round("standard")
    found = solve(game, 1e-4)
    assert found.low - 1e-7 <= linear_programme_value(*whole) <= found.high + 1e-7


@pytest.mark.parametrize("rules", GAME.presets)
def test_neither_subgames_nor_workers_change_a_bit_of_the_solution(rules):
    game, whole = cut_down_round(rules)
    assert len(game.parts) > 3
    alone, shared = solve(in_one_piece(*whole), 1e-3), solve(game, 1e-3, workers=3)
    assert (alone.low, alone.high) == (shared.low, shared.high)
    assert all(map(np.array_equal, alone.policies, shared.policies))


def one_choice_each(*actions):
    return [Choices(np.array([0], np.uint32), np.array([1, 1 + each], np.uint32)) for each in actions]


def test_payoffs_that_are_too_many_and_too_varied_to_pack_small_are_kept_whole():
    actions = np.arange(1, 100_001, dtype=np.int32)
    game = in_one_piece(one_choice_each(1, len(actions)), (np.ones_like(actions), actions), -0.5 * actions)
    assert best_response(game, 1, np.ones(2)) == 50_000


@pytest.mark.parametrize("stray", [(0, 1), (1, 0), (3, 1), (1, 3)])
def test_a_subgame_cannot_end_outside_itself(stray):
    with pytest.raises(ValueError, match="not its own"):
        in_one_piece(one_choice_each(2, 2), np.array([stray], np.int32).T, np.ones(1))


def test_symmetry_neither_adds_nor_loses_anything():
    """A cut-down round, written out plainly with every tower in its own place. The last has vanished."""
    places, seen = range(4), range(3)
    turns = [[(1, 0), (0, 1)], [(1, 1)], [(1, 1)], [(2, 1), (1, 2)]]  # what each seat sees of FOUR_TOWERS

    @cache
    def after(markers):
        seat, stacks, owned = 0, [[] for _ in places], [[], []]
        for tower in markers:
            stacks[tower].append(seat)
            owned = [[at for at in places if stacks[at][-1:] == [each]] for each in (0, 1)]
            seat = seat if len(owned[1 - seat]) == 2 else 1 - seat
        return seat, owned, [at for at in places if len(stacks[at]) < 2]

    def turn(row, moves):
        seat, owned, open_places = after(moves[2:])
        if len(owned[0]) == len(owned[1]) == 2:
            pairs = ((sum(row[one]), sum(row[other])) for one, other in owned)
            first, second = ((pair == (2, 2), sum(pair), 2 in pair) for pair in pairs)
            return (first > second) - (first < second)
        if len(moves) < 2:
            return (
                len(moves),
                tuple(row[at][len(moves)] for at in seen),
                [at for at in seen if at not in moves],
            )
        return seat, (*(row[at][seat] for at in seen), sum(row[moves[seat]])), open_places

    rows = Counter(row for turned in product(*turns) for row in permutations(turned))
    plain = solve(sequence_form(rows, turn), 1e-3)
    reduced = solve(RoundGame(rules_of("vanished"), FOUR_TOWERS).sequence_form(), 1e-4)
    assert plain.high < -0.01  # so the game is not a trivial one
    assert max(plain.low, reduced.low) <= min(plain.high, reduced.high) + 1e-12


@pytest.fixture(scope="module", params=list(GAME.presets))
def solved(request):
    return cs.solve(NAME, rules=request.param, against="optimal")


def figures(result, table):
    return result.tables[table].set_index("metric")


def test_the_bounds_are_as_close_as_promised_and_optimal_keeps_to_them(solved):
    exact = figures(solved, "solution")
    value = exact.loc["starter_value"]
    assert value.low <= value.estimate <= value.high <= value.low + 0.001
    assert exact.estimate["best_response_as_starter"] == pytest.approx(value.high, abs=1e-9)
    assert exact.estimate["best_response_as_second"] == pytest.approx(-value.low, abs=1e-9)


def test_the_solution_is_the_recorded_one(solved):
    """Another equilibrium would be as good against perfect play, but `optimal` would play other games."""
    recorded = {"standard": -0.24151623230459918, "vanished": -0.2131932322495048}
    assert figures(solved, "solution").low["starter_value"] == recorded[solved.run["rules_name"]]


def test_optimal_against_itself_lands_on_the_solution(solved):
    played = cs.simulate(
        NAME, "2xoptimal", rules=solved.run["rules_name"], games=2e5, seed=1, confidence=FOUR_ERRORS
    )
    exact, found = figures(solved, "solution").estimate, figures(played, "metrics")
    for metric in ("starter_round_win", "round_draw", "placements"):
        assert found.low[metric] <= exact[metric] <= found.high[metric]
    assert exact["starter_round_win"] == pytest.approx((1 + exact["starter_value"]) / 2)
    first_seat = played.tables["seats"].iloc[0]
    assert first_seat.low <= exact["starter_match_win"] <= first_seat.high


@pytest.mark.parametrize("name", [name for name in built_in_names(GAME) if name != "optimal"])
def test_no_shipped_strategy_beats_optimal(name):
    games = 100 if name in ("ismcts", "advisor") else 40_000
    played = cs.simulate(
        NAME, [name, "optimal"], rules={"rounds_to_win": 1}, games=games, seed=2, confidence=FOUR_ERRORS
    )
    assert played.tables["strategies"].iloc[0].low <= 0.5 + 0.001


def test_the_exact_result_of_two_scripts_agrees_with_simulation():
    ruleset = read_rules(GAME, "vanished:peek_vanished=true:equal_sums=starter:rounds_to_win=1")
    game, players = RoundGame(ruleset.record(2)), ["bluffer", "thief"]
    strategies = [Strategy(read_script(GAME, name), ruleset) for name in players]
    policies = [policies_of(game, each.address)[seat] for seat, each in enumerate(strategies)]
    wins = sum(reach @ (game.results(node) > 0) for node, reach in game.reaches(policies) if not node.views)
    played = cs.simulate(
        NAME, players, rules=ruleset.label, seating="fixed", games=4e5, seed=3, confidence=FOUR_ERRORS
    )
    assert played.tables["seats"].iloc[0].low <= wins <= played.tables["seats"].iloc[0].high


def test_the_chance_of_a_match_follows_who_starts():
    assert match_win(rules_of("standard:rounds_to_win=1"), 0.3, 0.2) == pytest.approx(
        (0.3 + 0.2 * 0.5) / (1 - 0.2**2)
    )
    assert match_win(rules_of("standard:rounds_to_win=1:level_starter=keep"), 0.3, 0.2) == pytest.approx(
        0.3 / 0.8
    )
    assert match_win(rules_of("standard:starter=trailer"), 1, 0) == 1 - match_win(
        rules_of("standard:starter=trailer"), 0, 0
    )
    assert match_win(rules_of("standard"), 0.5, 0) == pytest.approx(0.5)


def test_a_best_response_gains_more_than_optimal_does():
    exact = figures(cs.solve(NAME, against="greedy"), "solution").estimate
    rules = {"rounds_to_win": 1}
    played = cs.simulate(NAME, "optimal,greedy", rules=rules, games=40_000, seed=4).tables["strategies"]
    assert 0 < 2 * played.high[0] - 1 < exact["exploitability"] < 1


def test_the_advice_is_what_optimal_does(solved):
    advice = solved.tables["advice"]
    assert list(advice.question.unique()) == list(solved.run["advice"])
    looks = advice[advice.question == "look"]
    assert looks.groupby("situation").share.sum().to_numpy() == pytest.approx(1)
    games, seen = 300, Counter()
    for document in replays(
        NAME, "2xoptimal", f"{solved.run['rules_name']}:rounds_to_win=1", 5, range(games), views=True
    ):
        first = next(event for event in document["events"] if event["event"] == "decision")
        seen[f"shows {first['view']['diamonds'][int(first['choice'][-1]) - 1]}"] += 1
    for row in looks[looks.situation == "starter"].itertuples():
        assert abs(seen[row.case] / games - row.share) < 4 * (0.25 / games) ** 0.5


def test_a_solution_can_be_saved(solved, tmp_path):
    solved.save(tmp_path / "solved")
    assert {"solution.csv", "advice.csv", "plot.png"} <= {
        path.name for path in (tmp_path / "solved").iterdir()
    }


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ({"place": {"best": "expected + chips"}}, "it reads `chips`"),
        ({"look": {"best": "position"}}, "it reads `position`"),
        ({"look": ["tower 1"]}, "by its position"),
        ({"place": {"best": "is_tower_3"}}, "by its position"),
    ],
)
def test_a_strategy_that_cannot_be_treated_exactly_is_refused(script, reason):
    with pytest.raises(cs.InputError, match=f"--against: there is no exact best response.*{reason}"):
        cs.solve(NAME, against=script)


def test_solve_takes_a_number_of_workers():
    assert cs.solve(NAME, gap=0.1, workers=3).run["timing"]["workers"] == 3
    with pytest.raises(cs.InputError, match="--workers"):
        cs.solve(NAME, workers=0)


def test_another_game_names_those_that_can_be_solved():
    with pytest.raises(
        cs.InputError, match=r"Citadels offers no exact solution\. Games that do: tower-of-doubt"
    ):
        cs.solve("citadels")
