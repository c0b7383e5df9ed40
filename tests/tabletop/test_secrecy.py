"""Hidden information stays hidden, and an imagined state is one that the player could be in."""

import re
from collections import Counter

import numpy as np
import pytest

from citadels_sim.catalogue import find_game
from citadels_sim.engine.machine import Status
from citadels_sim.engine.observation import Observation
from citadels_sim.engine.rng import Stream
from citadels_sim.jit.bits import members
from tests.tabletop.support import BAZAAR, EXAMPLES, marked_places, playthroughs, refusal, small

THEN_ASK = "\nb.wants_to('go on')"
LEAKS = {
    "a field": "a.gold = a.hand.top.rank  # here",
    "a field, by a branch": "if a.hand.top.rank > 1:  # here\n    a.gold = 1",
    "a field, by a variable": "n = 0\nfor c in a.hand:\n    if c.rank > 1:\n        n = 1\na.gold = n  # here",
    "a field, by a return": "def has(zone):\n    for c in zone:\n        if c.rank == 1:\n            return True\n"
    "    return False\na.gold = has(a.hand)  # here",
    "a field, by a list's length": "a.gold = len([c for c in a.hand if c.rank > 1])  # here",
    "a field, by appending": "found = []\nfor c in a.hand:\n    if c.rank > 1:\n        found.append(1)\n"
    "a.gold = len(found)  # here",
    "a field, by an inner list": "rows = [[], []]\nrows[a.hand.top.rank % 2].append(1)\n"
    "a.gold = len(rows[0]) + len(rows[1]) * 2  # here",
    "a field, by a dict's keys": "a.gold = len({c.suit: 1 for c in a.hand})  # here",
    "a field, by a set": "a.gold = len({c.suit for c in a.hand})  # here",
    "a field, by sorting": "a.gold = sorted([0, 1], key=lambda n: a.hand[n].rank)[0]  # here",
    "a field, by tuples": "a.gold = (a.hand.top.rank, 1) < (2, 1)  # here",
    "a field, by `and`": "a.gold = 1 if a.gold == 0 and a.hand[0].rank > 1 else 0  # here",
    "a field, by a secret": "a.die = self.roll(6)\na.gold = a.die  # here",
    "a field, by `in`": "c = self.pick(a.hand)\nc.move_to(b.hand)\na.gold = b.hand[0] in b.hand  # here",
    "a list in a field": "self.notes = [1]\nself.notes.append(a.hand.top.rank)\na.wants_to('go')  # here",
    "an older list in a field": "self.notes = {}\na.wants_to('go')\nfor c in a.hand:\n"
    "    if c.rank > 1:\n        self.notes[c] = 1  # here",
    "options": "a.choose('card', [c for c in a.hand if c.rank >= self.deck.top.rank], optional=True)  # here",
    "options of a rival": "b.choose('rank', [c.rank for c in a.hand])  # here",
    "unseen cards": "b.choose('card', a.hand)  # here",
    "who is asked": "max(self.players, key=lambda p: p.hand.top.rank).wants_to('go')  # here",
    "whether one is asked": "if a.hand.top.rank > 1:  # here\n    a.wants_to('go')",
    "how many are dealt": "self.deck.deal(a.hand.top.rank, to=b.hand)  # here",
    "where a card goes": "self.deck.top.move_to(a.hand if self.deck.top.rank > 1 else b.hand)  # here",
    "which open card moves": "self.deck.deal(4, to=self.pile)\nself.pile[a.hand.top.rank].move_to(b.hand)  # here",
    "whether the game ends": "if self.deck.top.rank == 1:  # here\n    return a",
    "a variable that outlasts a choice": "n = a.hand.top.rank\nb.wants_to('go')  # here\na.score = n",
    "a pick that is never shown": "a.gold = a.choose('card', a.hand).rank  # here",
    "whether a thing is announced": "if a.hand.top.rank > 1:  # here\n    announce(a.gold)",
    "whether a known card was picked": "c = announce(a.hand.top)\nd = a.choose('card', a.hand)\n"
    "b.hand.move_all(to=self.deck)\nd.move_to(b.hand)\na.gold = c == d  # here",
    "the options of a secret": "a.die = a.choose('n', range(a.hand.top.rank))  # here",
}
HONEST = {
    "an announcement": "n = a.hand.top.rank\nannounce(n)\na.gold = n + announce(len({c.suit for c in b.hand}))",
    "own options": "a.choose('card', [c for c in a.hand if c.rank > 1] or a.hand).move_to(b.hand)",
    "a pick that is then shown": "c = a.choose('card', a.hand)\na.gold = c.rank\n"
    "c.move_to(self.pile if c.rank > 1 else self.spare)",
    "a forced play": "c = max(a.hand, key=lambda c: c.rank)\nc.move_to(self.pile)\na.gold = c.rank",
    "a forced pass": "max(a.hand, key=lambda c: c.rank).move_to(b.hand)",
    "a look": "a.hand.show_to(b)\nb.choose('card', a.hand).move_to(self.pile)",
    "a blind draw": "c = self.pick(a.hand)\nc.move_to(b.hand)\nb.choose('card', b.hand).move_to(self.pile)",
    "a variable of the chooser's": "n = a.hand.top.rank\nif a.wants_to('tell'):\n    a.gold = announce(n)",
    "a secret choice": "a.die = a.choose('n', range(3))\nb.die = self.pick([0, 1, 2])\nb.wants_to('go')\n"
    "a.gold = announce(a.die == b.die)",
    "a draft": "for _ in range(2):\n    picks = self.players.choose_together('keep', lambda p: p.hand)\n"
    "    for p in self.players:\n        picks[p].move_to(self.pile)\n    a.hand.move_all(to=self.deck)\n"
    "    b.hand.move_all(to=a.hand)\n    self.deck.deal(1, to=b.hand)",
}


def planted(rules):
    return small(rules + THEN_ASK, player="die = secret()", game="spare = Zone()")


@pytest.mark.parametrize("way", LEAKS)
def test_a_leak_is_refused_at_its_line(way):
    file = planted(LEAKS[way])
    assert refusal(file).startswith(f"{marked_places(file)[0]}: ")


def test_after_the_last_choice_nothing_is_hidden():
    assert find_game(
        small("a.wants_to('go')\nfor p in self.players:\n    if p.hand.top.rank > 1:\n        p.score = 1")
    )


@pytest.mark.parametrize("holder", ["card", "self.card"])
def test_a_card_that_is_shuffled_out_of_sight_cannot_be_followed(holder):
    file = planted(
        f"{holder} = a.hand.top\n{holder}.move_to(self.deck)\nself.deck.shuffle()\n{holder}.move_to(b.hand)  # here"
    )
    assert refusal(file).startswith(f"{marked_places(file)[0]}: this card has since been shuffled")


@pytest.mark.parametrize("test", ["card in self.deck", "card == self.deck.top", "self.deck.top in {card: 1}"])
def test_nor_can_it_be_recognised(test):
    file = planted(f"card = self.deck.top\nself.deck.shuffle()\na.wants_to('go')\nannounce({test})  # here")
    assert refusal(file).startswith(f"{marked_places(file)[0]}: this card has since been shuffled")


def imagined(played, stream):
    state = played.game.state.new()
    played.game.resample(state, played.table, played.secrets[played.table.seat], played.rules, stream)
    return state


def seen_by(seat, played, state):
    """Return a seat's view and, if it is to decide, its options and its network's inputs."""
    secret, seen = state.secrets[seat], Observation.new()
    view = played.game.view(state.table, secret, played.rules, played.variant.ruleset.vocabularies)
    if state.table.seat != seat:
        return view
    played.game.observation.observe(state.table, secret, played.rules, int(secret.legal), seen)
    return view, int(secret.legal), seen["values"][: seen.length].tolist()


def differences(file, games, heeds_announcements=True):
    """At each decision, change all that the seat cannot see, and play on alike in both worlds.

    Count the steps after which the seat can tell them apart, and those after which it cannot. A world is dropped once
    the seat has been shown another card or told another value, or a rival cannot make the same choice in it.
    """
    stream, found = Stream.new(), Counter()
    for played in playthroughs(file, games):
        twins = []
        while not played.is_over:
            twins = [*twins[-6:], (int(played.table.seat), twin := imagined(played, stream))]
            twin.rng.counter, twin.log = played.state.rng.counter, played.state.log
            value = played.secrets[played.table.seat].offered[action := played.decide()]
            played.new_events()
            played.apply(action)
            told = [each for each in played.new_events() if each["event"] == "announcement"]
            for seat, state in twins[:]:
                secret = state.secrets[state.table.seat]
                same = [each for each in members(int(secret.legal)) if secret.offered[each] == value]
                if same and not played.is_over:
                    played.game.step(state, played.rules, same[0])
                heard = [each for each in played.new_events() if each["event"] == "announcement"]
                faces = [
                    (each.table.face | each.secrets[seat].known).tolist() for each in (state, played.state)
                ]
                is_asked_again = state.table.seat != played.table.seat and state.secrets[seat].has_answered
                if (
                    not same
                    or played.is_over
                    or faces[0] != faces[1]
                    or is_asked_again
                    or (heeds_announcements and told != heard)
                ):
                    twins = [each for each in twins if each[1] is not state]
                elif any(each.has_answered for each in played.secrets) or any(
                    each.has_answered for each in state.secrets
                ):
                    twins = [each for each in twins if each[1] is not state]  # the others answer afresh there
                else:
                    found[seen_by(seat, played, state) != seen_by(seat, played, played.state)] += 1
    return found[True], found[False]


@pytest.mark.parametrize("name", ["night_market", "hearts", "liars_dice"])
def test_what_a_seat_cannot_see_changes_neither_its_observation_nor_its_options(name):
    unlike, alike = differences(EXAMPLES[name], 30 if name == "liars_dice" else 4)
    assert (unlike, alike > 20) == (0, True)


@pytest.mark.parametrize("way", HONEST)
def test_an_honest_rule_is_allowed_and_gives_nothing_away(way):
    unlike, alike = differences(planted(f"b.wants_to('begin')\n{HONEST[way]}"), 200)
    assert (unlike, alike > 0) == (0, True)


def test_that_check_notices_when_a_seat_is_told_something():
    file = planted("b.wants_to('begin')\na.gold = announce(a.hand.top.rank)")
    assert differences(file, 20, heeds_announcements=False)[0]


def kinds_in(state, rules, zones):
    tokens = np.concatenate([state.table.tokens[each][: state.table.heights[each]] for each in zones])
    return sorted(rules._setup.kind_of[state.card[tokens]])


def test_in_an_imagined_deck_builder_everyone_has_the_cards_that_they_own():
    stream, changed = Stream.new(), 0
    for played in playthroughs(BAZAAR, 10):
        while not played.is_over:
            state = imagined(played, stream)
            for seat in range(4):
                own = range(2 + 3 * seat, 5 + 3 * seat)
                assert kinds_in(state, played.rules, own) == kinds_in(played.state, played.rules, own)
                changed += kinds_in(state, played.rules, own[1:2]) != kinds_in(
                    played.state, played.rules, own[1:2]
                )
            played.advance()
    assert changed > 100


def test_a_known_card_is_remembered_until_another_leaves_that_hand_unseen():
    rules = """
        self.deck.deal(1, to=self.pile)
        self.pile.move_all(to=a.hand)
        a.choose("card", a.hand).move_to(a.left.hand)
        b.wants_to("go")
    """
    played = next(playthroughs(small(rules), 1))
    assert len(played.view(2)["players"][0]["hand"]) == 1
    played.advance()
    assert [each["hand"] for each in played.view(2)["players"][:2]] == [[], []]
    assert len(played.view(0)["players"][1]["hand"]) == 1


def test_nobody_learns_a_simultaneous_choice_before_making_their_own():
    views = set()
    for action in range(13):
        played = next(playthroughs(EXAMPLES["goofspiel"], 1))
        played.apply(action)
        views.add((played.table.tobytes(), played.secrets[1].tobytes()))
    assert len(views) == 1
    state = imagined(played, Stream.new())
    played.game.step(state, played.rules, 0)
    assert (state.table.status, state.table.seat, state.table.rounds) == (Status.PLAYING, 0, 1)


def test_secret_dice_are_imagined_evenly_and_ones_own_are_kept():
    played, stream = next(playthroughs(EXAMPLES["liars_dice"], 1)), Stream.new()
    worlds = [imagined(played, stream)["values"] for _ in range(3000)]
    assert {tuple(each[1][:2]) for each in worlds} == {tuple(played.view(0)["players"][0]["dice"])}
    rolls = Counter(int(each[2][0]) for each in worlds)
    assert sorted(rolls) == [1, 2, 3, 4, 5, 6]
    assert min(rolls.values()) > 430
    assert played.view(0)["players"][1]["dice"] == ["?", "?"]


def test_a_card_that_is_picked_face_down_hides_its_hand_only_until_it_is_turned_up():
    rules = """
        self.deck.deal(2, to=a.hand)
        a.hand.show_to(b)
        first, second = a.choose("card", a.hand), None
        second = a.choose("card", [c for c in a.hand if c is not first])
        b.wants_to("go")
        first.move_to(self.pile)
        b.wants_to("go")
        second.move_to(self.pile)
        b.wants_to("go")
    """
    played, known = next(playthroughs(small(rules), 1)), []
    while not played.is_over:
        known.append([len(played.view(seat)["players"][0]["hand"]) for seat in (1, 2)])
        played.advance()
    assert known == [[0, 4], [0, 0], [0, 0], [0, 0], [0, 2]]


def test_a_seat_is_told_each_event_less_what_it_cannot_see():
    rules = """
        a.die = self.roll(6)
        card = a.choose("card", a.hand)
        card.move_to(a.left.hand)
        announce(card.rank > 0)
        b.wants_to("go")
    """
    file = small(rules, player="die = secret()")
    for seat, expected in enumerate([[1, 1, 1, 1], [0, 0, 1, 1], [0, 0, 0, 1]]):
        played = next(playthroughs(file, 1))
        played.apply(played.decide())
        events = played.new_events_by([seat])[seat][-4:]
        assert [each["event"] for each in events] == ["set", "choice", "move", "announcement"]
        assert [each.get("value", each.get("cards")) != ["?"] for each in events] == expected
    assert (events[-1]["what"], events[-1]["value"]) == ("`card.rank > 0`", ["yes"])


def test_one_run_finds_every_leak():
    file = planted(
        "\nb.wants_to('go')\n".join(LEAKS[each] for each in ("a field", "unseen cards", "how many are dealt"))
    )
    assert re.findall(r"(?:^|Also at )(small.py:\d+)", refusal(file), re.M) == marked_places(file)


def test_a_standing_score_does_not_tell_a_secret():
    player = "die = secret(0)\ndef score(self):\n    return [3, 4][self.gold] if self.die > 3 else 1"
    file = small("a.die = self.roll(6)\nfor _ in self.rounds(2):\n    b.wants_to('go')", player=player)
    assert {each.view(2)["players"][0]["score"] for each in playthroughs(file, 12)} == {0}


def test_a_feature_cannot_read_a_card_that_was_just_played_face_down():
    player = "@feature\ndef threat(self):\n    return self.game.deck.top.rank if self.seat else 0"
    file = small("a.choose('card', a.hand).move_to(self.deck)\nb.wants_to('block')\nreturn a", player=player)
    assert "this player does not know" in refusal(file)


def test_a_field_does_not_tell_which_card_was_played_face_down():
    rules = """
        announce(a.hand)
        self.played = a.choose("card", a.hand)
        self.played.move_to(self.deck)
        b.wants_to("go")
    """
    played = next(each for each in playthroughs(small(rules), 9) if len(each.legal) > 1)
    played.apply(played.decide())
    assert [each["value"] for each in played.new_events_by([2])[2] if each["event"] == "set"] == [["?"]]
    assert played.view(2)["played"] == "?"
