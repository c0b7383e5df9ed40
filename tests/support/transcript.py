"""A replay as a referee reads it: one event at a time, each of which the rules must account for.

Referees import this, so it imports nothing from the simulator.
"""

import math

DECISION_KEYS = {"event", "seat", "decision", "legal", "choice", "rule", "why"}


class Transcript:
    def __init__(self, document):
        self.run = document["run"]
        self.events = document["events"]
        self.outcome = document["outcome"]
        self.has_views = any("view" in event for event in self.events)
        self.number = -1

    def fail(self, what, expected, actual):
        run = self.run
        place = f"event {self.number}" if self.number < len(self.events) else "after the last event"
        raise AssertionError(
            f"{run['game']}, {run['rules_name']}, seats {run['players']}, "
            f"seed {run['seed']}, index {run['index']}, {place}: {what}\n"
            f"  expected: {expected}\n"
            f"  actual:   {actual}"
        )

    def agree(self, what, expected, actual):
        """Compares two JSON values, and names the innermost part that differs."""
        if expected == actual:
            return
        if isinstance(expected, dict) and isinstance(actual, dict):
            if expected.keys() != actual.keys():
                self.fail(f"the keys of {what}", sorted(expected), sorted(actual))
            for key in expected:
                self.agree(f"{what}.{key}", expected[key], actual[key])
        elif not _nearly_equal(expected, actual):
            self.fail(what, expected, actual)

    def take(self, kind, description=None):
        """The next event, which must be of this kind. The caller answers for its fields."""
        self.number += 1
        if self.number == len(self.events):
            self.fail("the replay stops early", description or kind, "nothing")
        event = self.events[self.number]
        if event.get("event") != kind:
            self.fail("the next event", description or kind, _without_view(event))
        return event

    def expect(self, kind, **fields):
        """An effect: the next event must be exactly this."""
        expected = {"event": kind, **fields}
        self.agree(kind, expected, self.take(kind, expected))

    def chance(self, kind, field, possible):
        """A chance event with one field. Returns what came up."""
        event = self.take(kind)
        self.agree(f"the keys of {kind}", sorted(["event", field]), sorted(event))
        if event[field] not in possible:
            self.fail(f"{kind}.{field}", f"one of {possible}", event[field])
        return event[field]

    def shuffle(self, kind, field, cards):
        """A chance event that puts these cards in some order. Returns the order."""
        event = self.take(kind)
        self.agree(f"the keys of {kind}", sorted(["event", field]), sorted(event))
        self.agree(f"{kind}.{field}, sorted", sorted(cards), sorted(event[field]))
        return list(event[field])

    def decide(self, seat, decision, legal, check_view):
        """A decision. Returns the choice. `check_view(seat, view)` is called if the replay has views."""
        legal = sorted(set(legal))
        event = self.take("decision", f"seat {seat} decides `{decision}` among {legal}")
        keys = DECISION_KEYS | {"view"} if self.has_views else DECISION_KEYS
        self.agree("the keys of a decision", sorted(keys), sorted(event))
        self.agree("who decides what", (seat, decision), (event["seat"], event["decision"]))
        self.agree(f"the legal options of `{decision}`", legal, sorted(event["legal"]))
        if event["choice"] not in legal:
            self.fail("the choice", f"one of {legal}", event["choice"])
        self.agree("whether `rule` is null", len(legal) == 1, event["rule"] is None)
        if self.has_views:
            check_view(seat, event["view"])
        return event["choice"]

    def finish(self, outcome):
        """The game is over: no event may be left, and the outcome must be this."""
        self.number += 1
        if self.number < len(self.events):
            self.fail("the game is over", "no more events", _without_view(self.events[self.number]))
        self.agree("outcome", outcome, self.outcome)


def _without_view(event):
    return {key: value for key, value in event.items() if key != "view"}


def _nearly_equal(expected, actual):
    """Shares and rates are fractions, which may be rounded differently."""
    if isinstance(expected, list) and isinstance(actual, list):
        return len(expected) == len(actual) and all(map(_nearly_equal, expected, actual))
    if isinstance(expected, float) and isinstance(actual, float):
        return math.isclose(expected, actual, rel_tol=1e-12)
    return expected == actual
