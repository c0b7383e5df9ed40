"""Hearts and Leduc poker, move for move against OpenSpiel's."""

import ast
from collections import Counter
from pathlib import Path

import pyspiel
import pytest

import citadels_sim as cs
from citadels_sim import kit
from citadels_sim.catalogue import find_game
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.verbs.arguments import Setup
from tests.support.own_games import HEARTS, LEDUC


def playthroughs(file, players, games):
    plan = Setup(find_game(file), seed=1).plan(players)
    return (Playthrough(plan, plan.variants[0], index) for index in range(games))


def follow(ours, theirs, chance=None):
    while not ours.is_over:
        if theirs.is_chance_node():
            theirs.apply_action(chance())
        assert (theirs.current_player(), theirs.legal_actions()) == (ours.table.seat, ours.legal)
        theirs.apply_action(action := ours.decide())
        ours.new_events()
        ours.apply(action)
    assert theirs.is_terminal()


def test_leduc_has_openspiels_legal_actions_and_returns():
    peer, endings = pyspiel.load_game("leduc_poker"), set()
    for ours in playthroughs(LEDUC, "2xrandom", 3000):
        theirs = peer.new_initial_state()
        for secret in ours.secrets:
            theirs.apply_action(secret.card)
        follow(ours, theirs, lambda ours=ours: ours.table.board)
        assert theirs.returns() == ours.table.scores[:2].tolist()
        endings.add(theirs.returns()[0])
    assert endings == {0, *range(-13, 14, 2)}


def test_hearts_has_openspiels_legal_actions_and_returns():
    peer, seen = pyspiel.load_game("hearts"), Counter()
    for ours in playthroughs(HEARTS, "3xrandom,balanced", 2000):
        theirs = peer.new_initial_state()
        theirs.apply_action(ours.table.pass_to)
        for cards in zip(*(kit.members(int(secret.hand)) for secret in ours.secrets), strict=True):
            for card in cards:
                theirs.apply_action(card)
        follow(ours, theirs)
        assert theirs.returns() == (26 - ours.table.scores[:4]).tolist()
        seen.update([ours.table.pass_to, "moon" if sum(theirs.returns()) == 26 else "no moon"])
    assert seen.keys() == {0, 1, 2, 3, "moon", "no moon"}


def every_card_is_in_one_place(state, rules):
    table = state.table
    waiting = [] if table.round_number else [secret.passed for secret in state.secrets]
    places = [int(each) for each in (table.played, *(secret.hand for secret in state.secrets), *waiting)]
    assert sum(places) == kit.below(52)
    assert sum(map(kit.count, places)) == 52
    for seat, secret in enumerate(state.secrets):
        assert kit.count(secret.hand) == table.hand_size[seat]
        assert not secret.hand & table.cannot_hold[seat]
        if table.round_number:
            assert not secret.passed & ~table.played & ~state.secrets[(seat + table.pass_to) % 4].hand


def nobody_shares_a_card(state, rules):
    cards = [secret.card for secret in state.secrets] + [state.table.board] * int(
        state.table.round_number == 2
    )
    assert len(set(cards)) == len(cards)


@pytest.mark.parametrize(
    ("file", "invariants"),
    [(HEARTS, every_card_is_in_one_place), (LEDUC, nobody_shares_a_card)],
    ids=["hearts", "leduc"],
)
def test_an_example_conforms_and_uses_only_the_public_kit(file, invariants):
    kit.check_game(file, invariants, games=20)
    imports = [
        each for each in ast.walk(ast.parse(Path(file).read_text())) if isinstance(each, ast.ImportFrom)
    ]
    assert [each.module for each in imports] == ["enum", "citadels_sim.kit"]
    assert {each.name for each in imports[1].names} <= set(kit.__all__)


def test_a_new_game_plays_under_its_own_name_as_the_example_does():
    (file,) = cs.new("game", "Leduc", "My poker.py")
    mine, example = (cs.simulate(each, games=1000, seed=1) for each in (file, LEDUC))
    assert mine.run["game"] == "my-poker"
    assert mine.tables["seats"].equals(example.tables["seats"])
    with pytest.raises(cs.InputError, match="hearts"):
        cs.new("game", "citadels", "other.py")


def test_a_new_game_does_not_take_a_built_in_games_name():
    assert 'name="my-citadels"' in cs.new("game", "kit-hearts", "citadels.py")[0].read_text()


def test_a_player_learns_leduc_from_its_declared_inputs():
    learned = cs.learn(LEDUC, start="random", budget=100_000, games=20_000, seed=1)
    assert "my_rank_and_the_boards:4" in learned.player.inputs
    assert learned.tables["strength"].query("rival == 'random' and metric == 'score'").low.item() > 0.4
