"""The log of events that a game's rules write for replays. With no log, a `note` costs one test."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from citadels_sim.engine.vocabulary import Vocabulary
from citadels_sim.jit.kernels import guarded_kernel, kernel
from citadels_sim.jit.memory import at
from citadels_sim.jit.records import Int32, Record, Row, row

EFFECT = -(2**31)  # the event for one step of an effect, in any game
BREAK = EFFECT + 1  # no event itself. It keeps the next one from being joined to the last
UNKNOWN = "?"

MOST_IN_A_STEP = 4096


class Log(Record):
    length: int
    entries: Row[Row[Int32]] = row(MOST_IN_A_STEP, 5)


@kernel
def _fault_in_note(state: Any, event: int, values: Any) -> int:
    if len(values) > 4:
        return 1
    return 2 if state.log and at(Log, state.log).length == MOST_IN_A_STEP else 0


@guarded_kernel(
    _fault_in_note,
    "`note` takes four numbers at most.",
    f"more than {MOST_IN_A_STEP:,} events are noted between two decisions.",
)
def note(state: Any, event: int, values: Any) -> None:
    """Record an event with a tuple of one to four numbers, in the order of its `Telling`."""
    if state.log:
        log = at(Log, state.log)
        if log.length == MOST_IN_A_STEP:
            raise OverflowError("too many events in one step")
        log.entries[log.length][0] = event
        for index in range(len(values)):
            log.entries[log.length][index + 1] = values[index]
        log.length += 1


@dataclass(frozen=True)
class Telling:
    """How one kind of event is written in JSON and told in a commentary.

    `fields` names the event's numbers, each as `name` or `name:kind`. A kind is `seat` or the name of
    a vocabulary; anything else is a plain number. A `*` after the last makes it a list, which joins
    a run of such events into one. `sentence` is a format string over the names.

    An event that holds a secret has another sentence `for_others`, which may be empty and may `{count}` the list.
    Only the seats in the fields `insiders` are told the whole of it.
    """

    fields: str
    sentence: str
    is_heading: bool = False
    for_others: str | None = None
    insiders: tuple[str, ...] = ("seat",)
    open_after: str = ""  # it is no secret right after an event of this name that has the same fields

    @property
    def kinds(self) -> dict[str, str]:
        pairs = (field.partition(":") for field in self.fields.rstrip("*").split())
        return {name: kind or name for name, _, kind in pairs}

    @property
    def listed(self) -> str | None:
        return list(self.kinds)[-1] if self.fields.endswith("*") else None


EFFECT_TELLING = Telling("seat source words", "{seat}, by the {source}: {words}.")


class EventReader:
    def __init__(
        self,
        tellings: Mapping[Any, Telling],
        vocabularies: Mapping[str, Vocabulary],
        read_effect: Callable[..., dict[str, Any]],
    ) -> None:
        self._read_effect = read_effect
        names = {kind: words.names for kind, words in vocabularies.items() if kind != "seat"}
        self._forms = {
            int(event): (
                event.name.lower(),
                [(f, names.get(k)) for f, k in telling.kinds.items()],
                telling.listed,
            )
            for event, telling in tellings.items()
        }

    def drain(self, log: Any, seat: int | None = None) -> list[dict[str, Any]]:
        """With a seat, each event's fourth number is the set of seats that do not learn its last field."""
        events: list[dict[str, Any]] = []
        joinable = 0  # the place of the first event that a later one may be joined to
        for code, *numbers in log["entries"][: log["length"]].tolist():
            if code == BREAK:
                joinable = len(events)
                continue
            if code == EFFECT:
                events.append(self._read_effect(*numbers))
                continue
            name, fields, listed = self._forms[code]
            event: dict[str, Any] = {"event": name}
            for (field, names), number in zip(fields, numbers, strict=False):
                event[field] = names[number] if names else number
            if seat is not None and numbers[3] >> seat & 1:
                event[field] = UNKNOWN
            if listed and len(events) > joinable and {**events[-1], listed: event[listed]} == event:
                events[-1][listed].append(event[listed])
            else:
                events.append({**event, listed: [event[listed]]} if listed else event)
        log["length"] = 0
        return events
