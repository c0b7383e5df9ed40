"""What is on the table, how it scores, and what each seat knows of it."""

from collections import Counter
from dataclasses import dataclass, field
from types import SimpleNamespace

CHARACTERS = ["assassin", "thief", "magician", "king", "bishop", "merchant", "architect", "warlord"]
COLOURS = {"yellow", "blue", "green", "red", "purple"}


@dataclass(eq=False)
class District:
    """One card in a city. Two copies are different districts."""

    name: str
    colour: str
    cost: int
    value: int
    power: str
    round_built: int


@dataclass(eq=False)
class Player:
    seat: int
    gold: int
    hand: list = field(default_factory=list)
    drawn: list = field(default_factory=list)
    city: list = field(default_factory=list)

    def begin_round(self):
        self.characters = []
        self.set_aside = []
        self.revealed = []
        self.offered = []
        self.passed = []

    def has(self, power):
        return any(district.power == power for district in self.city)


class Table:
    def __init__(self, replay):
        self.replay = replay
        self.rules = SimpleNamespace(**replay.run["rules"])
        self.cards = {card["name"]: card for card in self.rules.cards}
        self.players = [Player(seat, self.rules.starting_gold) for seat in range(len(replay.run["players"]))]
        self.deck = []
        self.round = 0
        self.crown = 0
        self.first_finisher = None
        self.is_over = False
        self.halfway_leaders = None
        self.tally = Counter()
        self.powers_used = Counter()

    def begin_round(self):
        self.round += 1
        self.first_picker = self.crown
        self.face_up = []
        self.unanswered = []
        self.called = self.killed = self.robbed = None
        for player in self.players:
            player.begin_round()

    def clockwise_from(self, seat):
        return self.players[seat:] + self.players[:seat]

    def holder(self, character):
        return next((player for player in self.players if character in player.characters), None)

    def new_district(self, name):
        card = self.cards[name]
        value = card["cost"] if card["value"] is None else card["value"]
        return District(name, card["colour"], card["cost"], value, card["power"], self.round)

    # The deck, whose top is the front of the list

    def take_from_deck(self, count):
        cards, self.deck = self.deck[:count], self.deck[count:]
        return cards

    def draw(self, player, count):
        cards = self.take_from_deck(count)
        player.hand += cards
        self.expect_cards("draw", cards, seat=player.seat)

    def put_under(self, cards):
        self.deck += cards
        self.expect_cards("put_under", cards)

    # Scoring

    def is_complete(self, player):
        return len(player.city) >= self.rules.districts_to_finish

    def may_change_colour(self, district):
        """Until the game is over, a score counts any Haunted City at its best."""
        too_late = self.is_over and district.round_built == self.round and not self.rules.haunted_last_round
        return district.power == "haunted-city" and not too_late

    def has_all_colours(self, player):
        """Powers do not stack, so at most one Haunted City changes colour."""
        if {district.colour for district in player.city} == COLOURS:
            return True
        return any(
            len(COLOURS - {other.colour for other in player.city if other is not haunted}) <= 1
            for haunted in player.city
            if self.may_change_colour(haunted)
        )

    def score(self, player):
        points = sum(district.value for district in player.city)
        if player.seat == self.first_finisher:
            points += self.rules.first_bonus
        elif self.is_complete(player):
            points += self.rules.finish_bonus
        if self.has_all_colours(player):
            points += self.rules.colour_bonus
        return points

    # Reading the replay

    def expect(self, kind, **fields):
        self.replay.expect(kind, **fields)

    def expect_cards(self, kind, cards, **fields):
        """An event that would list no cards is left out."""
        if cards:
            self.expect(kind, cards=cards, **fields)

    def ask(self, player, decision, legal):
        return self.replay.decide(player.seat, decision, legal, self.check_view)

    def ask_for_player(self, player, decision, candidates):
        by_name = {f"seat {candidate.seat}": candidate for candidate in candidates}
        return by_name[self.ask(player, decision, by_name)]

    def check_view(self, seat, view):
        self.replay.agree("view", _in_order(self.view(self.players[seat])), _in_order(view))

    def view(self, player):
        return {
            "round": self.round,
            "crown": self.crown,
            "first_picker": self.first_picker,
            "first_finisher": self.first_finisher,
            "deck_size": len(self.deck),
            "called": self.called,
            "killed": self.killed,
            "robbed": self.robbed,
            "face_up": self.face_up,
            "unanswered": self.unanswered,
            "players": [self.public_view(each) for each in self.players],
            "hand": player.hand,
            "drawn": player.drawn,
            "characters": player.characters,
            "set_aside": player.set_aside,
            "offered": player.offered,
            "passed": player.passed,
        }

    def public_view(self, player):
        return {
            "gold": player.gold,
            "hand_size": len(player.hand),
            "city": [district.name for district in player.city],
            "revealed": player.revealed,
            "score": self.score(player),
        }


def _in_order(value):
    """Sorts the lists of names, whose order a view does not promise."""
    if isinstance(value, dict):
        return {key: _in_order(item) for key, item in value.items()}
    if isinstance(value, list):
        is_names = all(isinstance(item, str) for item in value)
        return sorted(value) if is_names else [_in_order(item) for item in value]
    return value
