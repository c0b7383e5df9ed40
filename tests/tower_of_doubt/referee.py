"""A second Tower of Doubt, slow and plain, that follows a replay and objects to anything against the rules.

It is written from the rules and docs/games/tower-of-doubt.md, and imports nothing from the simulator.
Keep it so: code copied from the kernels would agree with their mistakes.
"""

from collections import Counter
from types import SimpleNamespace

from tests.support.transcript import Transcript

DIAMOND = "◆"
TOWERS = ["◇◇◇◇", "◆◇◇◇", "◆◆◇◇", "◆◇◆◇", "◆◆◆◇", "◆◆◆◆"]
PLACES = [f"tower {number}" for number in range(1, 7)]
SEATS = [0, 1]


def check(document):
    """Raises AssertionError unless the replay obeys the rules. Returns how often each rare rule acted."""
    game = Game(Transcript(document))
    while max(game.chips) < game.rules.rounds_to_win:
        game.play_round()
    game.replay.finish(game.outcome())
    return game.rules_used


def rival(seat):
    return 1 - seat


def unturned(faces):
    """The tower that can be turned to show these faces, or the faces themselves if there is none."""
    turns = [faces[turn:] + faces[:turn] for turn in range(4)]
    return next((tower for tower in TOWERS if tower in turns), faces)


class Game:
    def __init__(self, replay):
        self.replay = replay
        self.rules = SimpleNamespace(**replay.run["rules"])
        self.chips = [0, 0]
        self.rounds = []
        self.rules_used = Counter()

    def play_round(self):
        round_ = Round(self, len(self.rounds) + 1, self.next_starter())
        self.rounds.append(round_)
        round_.set_up()
        round_.look()
        round_.place_markers()
        round_.score()

    def next_starter(self):
        if not self.rounds:
            return 0
        last = self.rounds[-1].starter
        if self.rules.starter == "alternate":
            return rival(last)
        if self.chips[0] == self.chips[1]:
            self.rules_used[f"level, {self.rules.level_starter}"] += 1
            return {"swap": rival(last), "keep": last}[self.rules.level_starter]
        leader = self.chips.index(max(self.chips))
        return {"leader": leader, "trailer": rival(leader)}[self.rules.starter]

    def outcome(self):
        def per_round(measure):
            return sum(measure(each) for each in self.rounds) / len(self.rounds)

        return {
            "unfinished": False,
            "scores": self.chips,
            "win_shares": [float(chips == self.rules.rounds_to_win) for chips in self.chips],
            "seat_metrics": {},
            "metrics": {
                "rounds": len(self.rounds),
                "placements": per_round(lambda each: each.placements),
                "starter_round_win": per_round(
                    lambda each: 0.5 if each.winner is None else each.winner == each.starter
                ),
                "round_draw": per_round(lambda each: each.winner is None),
                "twos_round_win": per_round(lambda each: each.won_by_twos),
                "unfinished": False,
            },
        }


class Round:
    def __init__(self, game, number, starter):
        self.game, self.replay, self.rules = game, game.replay, game.rules
        self.number, self.starter = number, starter
        self.in_turn_order = [starter, rival(starter)]
        self.faces = {}
        self.vanished = None
        self.looked = [None, None]
        self.markers = {place: [] for place in PLACES}
        self.moves = []
        self.winner = None
        self.won_by_twos = False

    @property
    def placements(self):
        return sum(len(markers) for markers in self.markers.values())

    def value(self, place):
        return self.faces[place].count(DIAMOND)

    def owned_by(self, seat):
        return [place for place, markers in self.markers.items() if markers and markers[-1] == seat]

    def has_two_towers(self, seat):
        return len(self.owned_by(seat)) == 2

    def set_up(self):
        self.replay.expect("round", round=self.number, starter=self.starter)
        event = self.replay.take("towers")
        self.replay.agree("the keys of towers", ["event", "faces"], sorted(event))
        self.replay.agree("the six towers", sorted(TOWERS), sorted(map(unturned, event["faces"])))
        self.faces = dict(zip(PLACES, event["faces"], strict=True))
        if self.rules.vanished_tower:
            self.vanished = self.replay.chance("vanish", "tower", PLACES)

    def look(self):
        hidden = None if self.rules.peek_vanished else self.vanished
        for seat in self.in_turn_order:
            place = self.ask(seat, "look", [each for each in PLACES if each not in [hidden, *self.looked]])
            self.looked[seat] = place
            self.replay.expect("look", seat=seat, tower=place, value=self.value(place))
            self.game.rules_used["vanished, looked at"] += place == self.vanished

    def place_markers(self):
        seat = self.starter
        while not all(self.has_two_towers(each) for each in SEATS):
            if self.has_two_towers(seat):
                self.replay.expect("pass", seat=seat)
            else:
                self.place_marker(seat)
            seat = rival(seat)
        self.game.rules_used[f"{self.placements} placements"] += 1

    def place_marker(self, seat):
        place = self.ask(seat, "place", [each for each in PLACES if len(self.markers[each]) < 2])
        markers = self.markers[place]
        kind = "claim" if not markers else "lock" if markers == [seat] else "steal"
        markers.append(seat)
        self.replay.expect(kind, seat=seat, tower=place)

    def score(self):
        values = [sorted(self.value(place) for place in self.owned_by(seat)) for seat in SEATS]
        for seat in self.in_turn_order:
            self.replay.expect("show", seat=seat, low=values[seat][0], high=values[seat][1])
            self.game.rules_used["vanished, scored"] += self.vanished in self.owned_by(seat)

        sums = [sum(pair) for pair in values]
        if self.rules.twos_win and [2, 2] in values:
            self.winner, self.won_by_twos = values.index([2, 2]), True
            self.replay.expect("both_twos", seat=self.winner)
        elif sums[0] != sums[1]:
            self.winner = sums.index(max(sums))
        else:
            self.winner = self.winner_on_equal_sums(values)

        if self.winner is None:
            self.replay.expect("draw", sum=sums[0])
        else:
            self.game.chips[self.winner] += 1
            self.replay.expect("chip", seat=self.winner, chips=self.game.chips[self.winner])

    def winner_on_equal_sums(self, values):
        self.game.rules_used[f"equal, {self.rules.equal_sums}"] += 1
        self.game.rules_used["equal, both 2s"] += [2, 2] in values
        return {
            "holder-of-two": next((seat for seat in SEATS if 2 in values[seat]), None),
            "draw": None,
            "starter": self.starter,
            "second": rival(self.starter),
        }[self.rules.equal_sums]

    def ask(self, seat, decision, legal):
        place = self.replay.decide(seat, decision, legal, self.check_view)
        self.moves.append(place)
        return place

    def check_view(self, seat, view):
        self.replay.agree("view", self.view(seat), view)

    def view(self, seat):
        return {
            "round": self.number,
            "starter": self.starter,
            "chips": self.game.chips,
            "looked": self.looked,
            "markers": list(self.markers.values()),
            "moves": self.moves,
            "diamonds": [self.diamonds_seen(seat, place) for place in PLACES],
            "value_seen": self.value(self.looked[seat]) if self.looked[seat] else None,
        }

    def diamonds_seen(self, seat, place):
        if place == self.vanished:
            return None
        faces = self.faces[place]
        return (faces[:2] if seat == 0 else faces[2:]).count(DIAMOND)
