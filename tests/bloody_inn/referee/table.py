"""What is on the table, how money reaches a player, and how the replay is asked for a decision."""

from collections import Counter
from dataclasses import dataclass, field
from types import SimpleNamespace

from tests.bloody_inn.referee.views import expected_view
from tests.support.effect_language import Agenda

CHECK = 10
BARN_SPACE = 1


@dataclass(frozen=True)
class Card:
    name: str
    colour: str | None
    rank: int
    money: int
    annex: str | None = None
    at_once: int = 0
    power: str = "none"
    amount: int = 0
    effect: str | None = None

    def has(self, power):
        return power in self.power.split("+")


PEASANT = Card("Peasant", colour=None, rank=0, money=4)


@dataclass(eq=False)
class Player:
    seat: int
    cash: int
    checks: int = 1
    hand: list = field(default_factory=lambda: [PEASANT, PEASANT])
    annexes: list = field(default_factory=list)
    corpses: list = field(default_factory=list)
    buried: int = 0
    tally: Counter = field(default_factory=Counter)

    def __str__(self):
        return f"seat {self.seat}"

    def annexes_with(self, power):
        return [annex for annex in self.annexes if annex.has(power)]

    def space(self):
        return BARN_SPACE + sum(annex.rank for annex in self.annexes) - self.buried


@dataclass(eq=False)
class Room:
    number: int
    owner: Player | None
    service: Player | None = None
    guest: Card | None = None

    def __str__(self):
        return f"room {self.number}"


class Table:
    def __init__(self, replay):
        self.replay = replay
        self.rules = SimpleNamespace(**replay.run["rules"])
        self.cards = {row["name"]: _card(row) for row in self.rules.cards} | {PEASANT.name: PEASANT}
        self.players = [Player(seat, self.rules.starting_cash) for seat in range(len(replay.run["players"]))]
        for player in self.players:
            player.cash += getattr(self.rules, f"seat_{player.seat}_francs")
        self.is_solo = len(self.players) == 1
        white_keys = {1: 3, 2: self.rules.white_keys_two_players, 3: 3, 4: 4}[len(self.players)]
        self.rooms = [Room(number, owner) for number, owner in enumerate(self.players + [None] * white_keys)]
        self.bistro = 2 if self.is_solo else 0
        self.removed = []
        self.entrance = []  # from the top
        self.exit = []
        self.reshuffled = False
        self.round = 0
        self.first_player = 0
        self.actions_taken = 0
        self.arriving = None
        self.action = None
        self.fines_due = 0
        self.agenda = Agenda(row["effect"] for row in self.rules.cards if row["copies"])
        self.is_lost = False
        self.annexes_acted = Counter()

    def in_turn_order(self):
        return self.players[self.first_player :] + self.players[: self.first_player]

    def others(self, player):
        return self.players[player.seat + 1 :] + self.players[: player.seat]

    def guests(self):
        return [room.guest for room in self.rooms if room.guest]

    def discount(self, player, power):
        count = len(player.annexes_with(power))
        return count if self.rules.discounts_stack else min(count, 1)

    def send_away(self, player, accomplice):
        player.hand.remove(accomplice)
        if accomplice is PEASANT:
            self.bistro += 1
        else:
            self.exit.append(accomplice)

    def earn(self, player, francs, source):
        if francs == 0:
            return
        self.expect("earn", seat=player.seat, francs=francs, source=source)
        self.add_cash(player, francs)

    def add_cash(self, player, francs):
        player.cash += francs
        cap = self.rules.cash_cap
        if player.cash <= cap:
            return
        if self.rules.overflow == "lost":
            self.expect("overflow", seat=player.seat, francs=player.cash - cap)
            player.tally["lost_to_cap"] += player.cash - cap
            player.cash = cap
        else:
            checks = 0
            while player.cash > cap:
                checks += cap // CHECK
                player.cash -= cap // CHECK * CHECK
            player.checks += checks
            self.expect("bank", seat=player.seat, checks=checks)

    def credit(self, annexes):
        """Counts these annexes as having made a difference, for the long run's report."""
        self.annexes_acted.update(card.annex for card in annexes)

    # Reading the replay

    def expect(self, kind, **fields):
        self.replay.expect(kind, **fields)

    def ask(self, player, decision, options):
        """Options are words, cards, rooms or players. Returns the one chosen."""
        by_name = {_name(option): option for option in options}
        return by_name[self.replay.decide(player.seat, decision, by_name, self.check_view)]

    def ask_if_several(self, player, decision, options):
        return self.ask(player, decision, options) if len(set(options)) > 1 else options[0]

    def check_view(self, _seat, view):
        self.replay.agree("view", expected_view(self), view)


def _card(row):
    return Card(**{column: value for column, value in row.items() if column not in ("copies", "aliases")})


def _name(option):
    return option.name if isinstance(option, Card) else str(option)
