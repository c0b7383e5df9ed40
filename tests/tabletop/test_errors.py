"""What cannot be compiled, and what fails in play, is told at its line."""

import pickle
from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim.catalogue import find_game
from tests.tabletop.support import at_random, marked_places, refusal, small

REFUSED = {
    "a.score = a.gold / 2": "Use `//`",
    "a.score = float('inf')": "numbers here are whole",
    "a.score = random.randint(1, 6)": "self.roll(6)",
    "cards = (card for card in a.hand)": "Make it a list",
    "a.hand.append(self.deck.top)": "card.move_to(zone)",
    "a.hand = b.hand": "zone.move_all",
    "a.score = a.glod": 'Did you mean "gold"?',
    "a.score = self.deck.top.rnak": 'Did you mean "rank"?',
    "a.score = self.dcek": 'Did you mean "deck"?',
    "a.score = playr": "unknown name `playr`",
    "a.score = self.deck.top == 'red 1'": "such as its `name`",
    "a.score = 'red 1' in a.hand": "any(card.name ==",
    "a.score = len(sorted(a.hand))": "give a `key`",
    "a.score = [each for each in {1, 2}][0]": "sorted(…)",
    "self.players.remove(b)": "Copy it first",
    "ORDER.append(1)": "Copy it first",
    "self.deck.top.rank = 3": "To mark a card",
    "a.score = Thing()": "Use a NamedTuple",
    "a.choose(f'pick {a.seat}', [1])": "a word cannot be built",
    "a.choose('game', [1])": "a longer name",
    "self.deck.deal(1, to=a)": "such as `player.hand`",
    "self.deck.deal(1)": "needs its argument `to`",
    "a.die = a.gold": "must come straight from",
    "a.score = Counter([1]) == Counter([2])": "two Counters cannot be compared",
    "a.score = {1: 2}.keys() == {1}": "`set(…)` round it",
    "a.score = isinstance((a.gold, 1), Pair)": "does not keep its class",
    "self.pot = getattr(self, 'pot', 0) + 1": "a first value in the class",
    "a.score = 'TJQ'.index('K')": "substring not found",
    "a.score = len(defaultdict(int))": "Use a Counter",
    "super().set_up()": "has no `set_up`",
    "import math": "import at the top",
}


def test_one_run_lists_every_line_that_cannot_be_compiled_with_what_to_write():
    top = "import random\nORDER = [1]\nclass Thing: pass\nfrom collections import *\nPair = namedtuple('Pair', 'x y')"
    file = small("\n".join(f"{line}  # here" for line in REFUSED), top, player="die = secret()")
    told = refusal(file).split("\n")
    assert [each.partition(": ")[0] for each in told[::2]] == marked_places(file)
    for (line, advice), problem, shown in zip(REFUSED.items(), told[::2], told[1::2], strict=True):
        assert advice in problem
        assert line in shown


def test_a_score_that_changes_the_game_is_refused():
    player = "def score(self):\n    self.gold += 2  # here\n    return self.gold"
    file = small("for _ in self.rounds(2):\n    a.wants_to('go')", player=player)
    assert refusal(file).startswith(f"{marked_places(file)[0]}: `score` is also read as each round begins")


def test_recursion_is_refused():
    file = small("self.again()", game="def again(self):\n    self.again()  # here")
    assert refusal(file).startswith(f"{marked_places(file)[0]}: `again` comes back to itself")


FAULTS = {
    "a.score = [1, 2][a.choose('n', [0, 2])]": "outside the list",
    "a.score = 6 // a.choose('n', [0, 1])": "divides by zero",
    "a.score = a.choose('n', [2, 40]) ** 7": "too large",
    "a.choose('n', [n for n in range(3) if n > a.gold + 5])": "nothing to choose from",
    "a.choose('n', range(64))": "63 different options at most",
    "a.choose('card', a.hand, optional=True).move_to(self.pile)": "None has no `move_to`",
    "while a.gold == 0: a.score = 0": "does not end",
    "assert a.wants_to('agree'), 'no deal'": "this assertion fails: 'no deal'",
    "a.score = x if a.wants_to('agree') else (x := 1)": "`x` has not been given a value",
    "a.score = len([[n] for n in range(9999)])": "too many lists",
}


@pytest.mark.parametrize("line", FAULTS)
def test_a_fault_in_a_trial_game_gives_its_line_and_how_to_play_it_again(line):
    file = small(f"a.wants_to('begin')\n{line}  # here")
    told = refusal(file)
    assert told.startswith(marked_places(file)[0])
    assert FAULTS[line] in told
    assert "`Small.debug(seed=0, index=" in told


def rare_fault():
    game = """
        odds = number(0, 0, 9, "How often it fails.")

        def fail(self, player):
            print("failing")
            return 1 // player.gold  # here
    """
    return small("if a.choose('n', range(9)) < self.odds:\n    self.fail(a)  # here", game=game)


def test_a_fault_in_a_run_gives_the_traceback_and_the_deal_and_debug_fails_alike(capsys):
    with pytest.raises(cs.InputError) as caught:
        at_random(file := rare_fault(), rules="standard:odds=1", workers=1)
    first, _, outer, inner, deal = str(caught.value).split("\n")
    assert first == f"{marked_places(file)[0]}: this divides by zero."
    assert outer == f"  {marked_places(file)[1]}, in play: self.fail(a)  # here"
    assert inner.startswith(f"  {marked_places(file)[0]}, in fail: return 1 // player.gold")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    assert not capsys.readouterr().out

    names = {}
    exec(compile(Path(file).read_text(), file, "exec"), names)
    index = int(deal.removeprefix("This happened in game ").removesuffix(" of seed 1."))
    for players in (3, "3xrandom"):
        with pytest.raises(ZeroDivisionError):
            names["Small"].debug(seed=1, index=index, players=players, rules="standard:odds=1")
    assert capsys.readouterr().out == "failing\n" * 2


@pytest.mark.parametrize(
    ("parts", "problem"),
    [
        ({"player": "def __init__(self):\n    self.gold = 2"}, "Write its fields in the class"),
        ({"game": "rounds = number(8, 1, 9, 'Rounds.')"}, "already has a `rounds`"),
        ({"game": "size = number(8, 1, 9, 'Size.')"}, "Give it a longer name"),
        ({"game": "box = Zone(seen_by=OWNER)"}, "has no owner"),
        ({"game": "rows = [Zone()] * 2"}, "Make each afresh"),
        ({"game": "box = Zone(CARDS, copies='rnak')"}, 'Did you mean "rank"?'),
        ({"game": "rate = 0.5"}, "the field `rate`: numbers here are whole"),
        ({"game": "scripts = {'balanced': 'go = [{ best = \"glod\" }]'}"}, 'Did you mean "gold"?'),
        ({"player": "@feature\ndef luck(self):\n    return self.game.roll(6)"}, "only describes the game"),
        ({"seats": "2, 9"}, "from 1 to 8"),
    ],
)
def test_a_wrong_declaration_is_refused(parts, problem):
    assert problem in refusal(small("a.wants_to('go')", **parts))


def test_a_slip_in_a_cards_word_is_refused_and_another_case_is_not():
    file = small("a.wants_to('go')\na.score = sum(card.suit == 'RED' for card in self.deck)")
    assert at_random(file).tables["seats"].query("metric == 'score'").estimate.iloc[0] == pytest.approx(
        3, abs=0.1
    )
    with pytest.raises(cs.InputError, match='has the suit "rde", and the rules look for "RED"'):
        at_random(file, rules={"red 1.suit": "rde"})


def test_an_option_that_the_rules_never_read_cannot_be_changed():
    file = small("a.wants_to('go')", game="bonus = number(1, 0, 9, 'A bonus.')")
    with pytest.raises(cs.InputError, match="bonus changes nothing, since the rules never read it"):
        at_random(file, rules="standard:bonus=2")


def test_a_game_with_no_choice_is_refused():
    with pytest.raises(cs.InputError, match=r"Ask with `player\.choose"):
        find_game(small("pass"))
