"""One game of a plan, a step at a time, with its events."""

import ctypes
from collections.abc import Iterable, Iterator
from typing import Any, cast

from citadels_sim.engine.events import EventReader, Log
from citadels_sim.engine.hooks import Known
from citadels_sim.engine.machine import Status
from citadels_sim.engine.metrics import WHOLE_WIN
from citadels_sim.engine.play import deal_game, decide, finish_game, naming_the_game
from citadels_sim.engine.policy import ActionScores, weigh_decision
from citadels_sim.engine.vocabulary import Vocabulary
from citadels_sim.jit.bits import count, members
from citadels_sim.jit.memory import address_of
from citadels_sim.jit.records import duplicate
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.strategies.python.bridge import StrategyFailedError, failure

TABLE = "table"  # the event that shows it

Event = dict[str, Any]
Bookmark = tuple[bytes, bytes]  # the state, and the players' random streams


class Playthrough:
    """A playthrough runs the same compiled steps as a batch does, so it plays the same game."""

    def __init__(self, plan: Plan, variant: Variant, index: int) -> None:
        deal = index // plan.rotations
        self.game, self.variant = plan.game, variant.in_deal(deal)
        self.rules = self.variant.rules
        self.state = cast(Any, self.game.state.new())
        self.context, self._log = plan.context(variant, deal), Log.new()
        self.context.log = address_of(self._log)
        self.table, self.secrets = self.state.table, list(self.state.secrets)
        self._reader = EventReader(
            self.game.tellings, variant.ruleset.vocabularies, variant.ruleset.effects.event
        )
        self._decisions = {int(decision): name for name, decision in self.game.decisions.items()}
        with naming_the_game(self.context):
            deal_game(self.context, self.state, self.rules, index)
        names = list(variant.strategies)
        self.players = [names[self.context.strategy_of_seat[seat]] for seat in range(plan.seats)]

    @property
    def is_over(self) -> bool:
        return bool(self.table.status != Status.PLAYING)

    @property
    def decision(self) -> str:
        return self._decisions[self.table.decision]

    @property
    def vocabulary(self) -> Vocabulary:
        return self.variant.ruleset.actions_at(self.table, self.secrets[self.table.seat], self.rules)

    @property
    def legal(self) -> list[int]:
        return list(members(int(self.secrets[self.table.seat].legal)))

    def view(self, seat: int) -> dict[str, Any]:
        return self.game.view(self.table, self.secrets[seat], self.rules, self.variant.ruleset.vocabularies)

    def overview(self) -> dict[str, Any]:
        assert self.game.overview
        return self.game.overview(self.state, self.rules, self.variant.ruleset.vocabularies)

    def decide(self) -> int:
        try:
            with naming_the_game(self.context):
                return decide(self.context, self.state, self.rules)
        except StrategyFailedError:
            error = failure(self.context.index)
        raise error

    def apply(self, action: int) -> None:
        with naming_the_game(self.context):
            self.game.step(self.state, self.rules, action)

    def advance(self) -> None:
        """Let the deciding seat act, and drop the events so far."""
        self.new_events()
        self.apply(self.decide())

    def odds(self, seat: int) -> dict[int, float]:
        """Return the chance that a seat's policy would give to each legal action of the deciding seat."""
        with naming_the_game(self.context):
            weigh_decision(self.state, self.rules, self.context.policies[seat], odds := ActionScores.new())
        return {action: float(odds.of[action]) for action in self.legal}

    def known(self) -> Known:
        """Return a copy of what the deciding seat knows."""
        return Known.of(duplicate(self.state))

    def snapshot(self) -> Bookmark:
        return self.state.tobytes(), cast(Any, self.context).tobytes()

    def restore(self, snapshot: Bookmark) -> None:
        for record, content in zip((self.state, cast(Any, self.context)), snapshot, strict=True):
            ctypes.memmove(address_of(record), content, len(content))

    def new_events(self) -> list[Event]:
        return self._reader.drain(self._log)

    def new_events_by(self, seats: Iterable[int | None]) -> dict[int | None, list[Event]]:
        """Return them as each seat learns them, if the log says so. It does in a game that has an `overview`."""
        found, length = {}, int(self._log.length)
        for seat in seats:
            self._log.length = length
            found[seat] = self._reader.drain(self._log, seat if self.game.overview else None)
        return found

    def play_out(self, views: bool = False) -> Iterator[Event]:
        """Yield every event to the end of the game, with each decision before what follows from it."""
        yield from self._with_table(self.new_events(), is_due=True)
        for _ in range(self.variant.most_steps):
            if self.is_over:
                break
            seat, vocabulary, action = int(self.table.seat), self.vocabulary, self.decide()
            legal = int(self.secrets[seat].legal)
            yield {
                "event": "decision",
                "seat": seat,
                "decision": self.decision,
                "legal": vocabulary.listed(legal),
                "choice": vocabulary.names[action],
                **(self.reason() if count(legal) > 1 else {"rule": None, "why": None}),
                **({"view": self.view(seat)} if views else {}),
            }
            self.apply(action)
            yield from self._with_table(self.new_events(), self.is_over)

    def _with_table(self, events: list[Event], is_due: bool) -> Iterator[Event]:
        """If the game can show its table, that follows the start, the end and each heading."""
        yield from events
        headings = [each.name.lower() for each, telling in self.game.tellings.items() if telling.is_heading]
        if self.game.overview and (is_due or any(each["event"] in headings for each in events)):
            yield {"event": TABLE, TABLE: self.overview()}

    def reason(self) -> dict[str, Any]:
        """Say why the deciding seat has just chosen as it did."""
        seat = int(self.table.seat)
        reason = self.variant.strategies[self.players[seat]].last_reason(self.context.policies[seat])
        more = reason.explain(self.table, self.secrets[seat], self.rules, self.context.policies[seat])
        return {"rule": reason.place, "why": reason.why, **more}

    def outcome(self) -> dict[str, Any]:
        """Measure the game, which ends it if it is not over."""
        with naming_the_game(self.context):
            finish_game(self.context, self.state, self.rules)
        outcome, metrics = self.context.outcome, self.game.metrics
        seats = [
            [int(outcome.by_seat[seat][index]) for index in range(len(metrics.of_seats))]
            for seat in range(len(self.players))
        ]
        totals, counts = outcome.totals, outcome.counts
        return {
            "unfinished": bool(self.table.status == Status.UNFINISHED),
            "win_shares": [values[0] / WHOLE_WIN for values in seats],
            "scores": [values[1] for values in seats],
            "seat_metrics": {
                metric.name: [values[index] for values in seats]
                for index, metric in enumerate(metrics.of_seats[2:], 2)
            },
            "metrics": {
                metric.name: int(totals[index]) / int(counts[index] * metric.scale) if counts[index] else None
                for index, metric in enumerate(metrics.of_game)
                if metric.applies_to(self.rules)
            },
        }
