"""What is on the table, and the ways in which gold, cards and districts move about it."""

import math
from collections import Counter
from types import SimpleNamespace

from tests.citadels.referee import effects
from tests.citadels.referee.box import RANK, cards_of, cast_of, effects_of, new_characters
from tests.citadels.referee.player import Player, by_name
from tests.citadels.referee.scoring import score
from tests.citadels.referee.views import in_order, view
from tests.support.effect_language import Agenda


class Markers:
    """A round's warrants, or its threats."""

    def __init__(self):
        self.on = []
        self.real = self.signer = None
        self.is_shown = False

    def real_as_known_to(self, player):
        return self.real if self.is_shown or player is self.signer else None


class Table:
    def __init__(self, replay):
        self.replay = replay
        self.rules = rules = SimpleNamespace(**replay.run["rules"])
        count = len(replay.run["players"])
        self.players = [Player(seat, rules.starting_gold + self.extra(seat, "gold")) for seat in range(count)]
        self.cast = cast_of(rules, count)
        self.new_characters = new_characters(rules)
        self.ranks = RANK | {name: character.rank for name, character in self.new_characters.items()}
        self.cards = cards_of(rules)
        self.in_play = {*self.cast, *(power for card in self.cards.values() for power in card.powers)}
        self.effects = effects_of(rules, self.cards, self.cast)
        self.agenda = Agenda(self.effects.values())
        self.usual_size = rules.districts_to_finish + (rules.small_table_extra if count <= 3 else 0)
        self.full_size = self.usual_size
        self.deck = []
        self.searcher = None  # who knows what the deck holds
        self.round = 0
        self.crown = 0
        self.tax = 0
        self.turn = None
        self.building = None
        self.first_finisher = None
        self.is_over = False
        self.halfway_leaders = None
        self.tally = Counter()
        self.powers_used = Counter()

    def extra(self, seat, what):
        """A seat's starting bonus."""
        return getattr(self.rules, f"seat_{seat}_{what}")

    def begin_round(self):
        self.round += 1
        self.first_picker = self.crown
        self.face_up = []
        self.unanswered = []
        self.guesses = []
        self.safe_cities = []
        self.victim_is_silent = False
        self.called = self.killed = self.robbed = self.bewitched = None
        self.warrants, self.threats = Markers(), Markers()
        for player in self.players:
            player.begin_round()

    def note(self, name, happened=True):
        """Counts a use of an ability or a power."""
        self.powers_used[name] += bool(happened)

    # Players and characters

    def clockwise_from(self, seat):
        return self.players[seat:] + self.players[:seat]

    def others(self, player):
        return self.clockwise_from(player.seat)[1:]

    def holder(self, character):
        return next((player for player in self.players if character in player.characters), None)

    def player_of(self, character):
        """Who has that character's abilities this round, if anyone does."""
        holder = self.holder(character)
        if holder is None or character == self.killed:
            return None
        return self.holder("witch") if character == self.bewitched else holder

    def from_rank(self, rank):
        return [character for character in self.cast if self.ranks[character] >= rank]

    def give_crown(self, player):
        changes_hands, self.crown = self.crown != player.seat, player.seat
        self.expect("crown", seat=player.seat)
        if changes_hands:
            for each in self.clockwise_from(player.seat):
                effects.set_off(self, each, "crown", each.revealed)

    def pay(self, payer, payee, gold, kind="pay"):
        payer.gold -= gold
        payee.gold += gold
        self.expect(kind, seat=payer.seat, other=payee.seat, gold=gold)

    # The deck, whose top is the front of the list

    def take_from_deck(self, count):
        cards, self.deck = self.deck[:count], self.deck[count:]
        if cards:
            self.searcher = None
        return cards

    def draw(self, player, count):
        cards = self.take_from_deck(count)
        player.hand += cards
        self.expect_cards("draw", cards, seat=player.seat)

    def add_to_deck(self, cards):
        self.deck += cards
        if cards:
            self.searcher = None

    def put_under(self, cards):
        self.add_to_deck(cards)
        self.expect_cards("put_under", cards)

    def shuffle(self):
        if self.deck:
            self.deck = self.replay.shuffle("shuffle", "cards", self.deck)

    # Hands, and what others remember of them

    def watchers(self, player):
        return [each for each in self.players if each.seen and each.seen["seat"] == player.seat]

    def remove_from_hand(self, player, card, seen_by=()):
        """Whoever misses which card left is no longer sure of any."""
        player.hand.remove(card)
        for watcher in self.watchers(player):
            if watcher not in seen_by:
                watcher.seen = None
            elif card in watcher.seen["cards"]:
                watcher.seen["cards"].remove(card)

    def see_hand(self, player, other):
        player.seen = {"seat": other.seat, "cards": list(other.hand)}
        if other.hand:
            expected = {"event": "see", "seat": player.seat, "other": other.seat, "cards": sorted(other.hand)}
            self.replay.agree("see", expected, in_order(self.replay.take("see")))

    def take_at_random(self, player, other):
        card = self.chance("take", "district", other.hand, seat=player.seat, other=other.seat)
        self.remove_from_hand(other, card)
        player.hand.append(card)

    def take_by_choice(self, player, other, decision):
        card = self.ask(player, decision, other.hand)
        self.remove_from_hand(other, card, seen_by=[player])
        player.hand.append(card)
        self.expect("take", seat=player.seat, other=other.seat, district=card)
        return card

    def give_a_card(self, player, other):
        card = self.ask(player, "give", player.hand)
        self.remove_from_hand(player, card)
        other.hand.append(card)
        self.expect("give", seat=player.seat, other=other.seat, district=card)

    # Cities

    def forbids_duplicate(self, player, name):
        return self.rules.duplicates == "forbidden" and player.has_named(name)

    def after_change(self, changed):
        """A district has come to this player's city, or left it. Returns whether any city is completed."""
        completed = False
        self.full_size = effects.city_size(self)
        for player in self.clockwise_from(changed.seat):
            if player.size() >= self.full_size and not player.is_complete:
                player.is_complete = completed = True
                self.note("monument", len(player.city) < self.full_size)
                self.expect("complete", seat=player.seat)
                if self.first_finisher is None:
                    self.first_finisher = player.seat
        return completed

    def judge_halfway(self, *players):
        halfway = math.ceil(self.usual_size / 2)
        if self.halfway_leaders is None and any(player.size() >= halfway for player in players):
            scores = [score(self, each) for each in self.players]
            self.halfway_leaders = [seat for seat, points in enumerate(scores) if points == max(scores)]

    def bury(self, district, before=(), after=()):
        """Any cards under a lost Museum go under the deck in some order, between these, as one event."""
        tucked, district.tucked = [card for _, card in district.tucked], []
        if not tucked:
            self.put_under([*before, *after])
            return
        self.note("museum razed")
        order = self.replay.shuffle("put_under", "cards", [*before, *tucked, *after])
        self.replay.agree("put_under.cards", [*before, *order[len(before) :][: len(tucked)], *after], order)
        self.add_to_deck(order)

    # Reading the replay

    def expect(self, kind, **fields):
        self.replay.expect(kind, **fields)

    def expect_cards(self, kind, cards, **fields):
        """An event that would list no cards is left out."""
        if cards:
            self.expect(kind, cards=cards, **fields)

    def chance(self, kind, field, possible, **fields):
        """An event of which one field is random. Returns what came up."""
        event = self.replay.take(kind)
        if event.get(field) not in possible:
            self.replay.fail(f"{kind}.{field}", f"one of {possible}", event.get(field))
        self.replay.agree(kind, {"event": kind, field: event[field], **fields}, event)
        return event[field]

    def ask(self, player, decision, legal):
        return self.replay.decide(player.seat, decision, legal, self.check_view)

    def ask_whether(self, player, decision):
        return self.ask(player, decision, ["yes", "no"]) == "yes"

    def ask_for_player(self, player, decision, candidates):
        by_seat = {f"seat {candidate.seat}": candidate for candidate in candidates}
        return by_seat[self.ask(player, decision, by_seat)]

    def ask_for_district(self, player, decision, districts):
        named = by_name(districts)
        return named[self.ask(player, decision, named)]

    def check_view(self, seat, actual):
        self.replay.agree("view", view(self, self.players[seat]), in_order(actual))
