"""A game in plain values: what one seat knows, the whole table for a replay, and the names of slotted options."""

from collections.abc import Mapping
from typing import Any

from citadels_sim.engine.events import UNKNOWN, Telling
from citadels_sim.engine.game import Vocabularies
from citadels_sim.engine.vocabulary import Vocabulary
from citadels_sim.jit.bits import members
from citadels_sim.tabletop.actions import SLOTS, Lexicon, distinct, kind_of_action, option_name, owned
from citadels_sim.tabletop.compiler.pauses import field_names
from citadels_sim.tabletop.compiler.values import NUMBER, TRUTH, Kind
from citadels_sim.tabletop.machine import Machine
from citadels_sim.tabletop.runtime.heap import DEEPEST, is_box
from citadels_sim.tabletop.runtime.records import NONE, PAYLOAD, UNSET, Event, Tag, tag_of, tagged

TELLINGS = {
    Event.ROUND: Telling("round", "Round {round}", is_heading=True),
    Event.MOVE: Telling("source:zone target:zone cards:value*", "From {source} to {target}: {cards}."),
    Event.SHUFFLE: Telling("zone", "Shuffled: {zone}."),
    Event.SHOW: Telling("seat cards:value*", "{seat} is shown {cards}."),
    Event.ROLL: Telling("sides number", "A d{sides} shows {number}."),
    Event.SET: Telling("field value*", "Now {field}: {value}."),
    Event.CHOICE: Telling("seat decision value*", "{seat} chooses, for {decision}: {value}."),
    Event.ANNOUNCEMENT: Telling("what:announcement value*", "Everyone learns {what}: {value}."),
}


def vocabularies_of_events(machine: Machine, lexicon: Lexicon) -> dict[str, Vocabulary]:
    seats, width = range(-1, machine.size.seats), machine.size.fields
    fields = [owned(name, place // width - 1) for place, name in enumerate(field_names(machine.facts))]
    fields += [owned(each.name, seat) for seat in seats for each in machine.design.secrets]
    listed = {
        "announcement": [f"`{each}`" for each in machine.facts.announcements],
        "zone": lexicon.zone_names,
        "field": fields,
        "decision": [f'"{each}"' for each in machine.decisions],
    }
    return {
        "value": Vocabulary(lexicon.names),
        **{name: Vocabulary(dict(enumerate(each))) for name, each in listed.items()},
    }


class Reader:
    """It reads what one seat knows or, if it is given the state, everything."""

    def __init__(
        self,
        machine: Machine,
        table: Any,
        secret: Any,
        rules: Any,
        names: Mapping[int, Any],
        state: Any = None,
    ) -> None:
        self._machine, self._table, self._secret, self._state = machine, table, secret, state
        self._setup, self._names = rules._setup, names

    def kind_of(self, token: int) -> int | None:
        if token == self._machine.size.cards:
            return None
        face = self._table.face[token] or self._secret.known[token]
        card = face - 1 if self._state is None else self._state.card[token]
        return int(self._setup.kind_of[card]) if card >= 0 else None

    def items(self, value: int) -> list[int]:
        size, number = self._machine.size, value & PAYLOAD
        is_secret = number >= size.table_boxes
        heap = (self._secret if is_secret else self._table).heap
        box = heap.boxes[number - size.table_boxes * is_secret]
        first = box["first"] - size.table_items * is_secret
        return list(map(int, heap["items"][first : first + box["length"]]))

    def plain(self, value: int, kind: Kind, depth: int = 0) -> Any:
        tag, facts = tag_of(value), self._machine.facts
        if is_box(value):
            if depth == DEEPEST or not (self._table.site or self._table.heap.box_count):
                return UNKNOWN
            items, step = self.items(value), 2 if tag >= Tag.DICT else None
            parts = [
                self.plain(each, facts.items(kind, place % 2 if step else place), depth + 1)
                for place, each in enumerate(items)
            ]
            parts = ["none" if each is None else each for each in parts]
            return dict(zip(map(str, parts[::2]), parts[1::2], strict=True)) if step else parts
        if tag == Tag.CARD:
            found = self.kind_of(value & PAYLOAD)
            return UNKNOWN if found is None else self._names[tagged(Tag.CARD, found)]
        if value in (NONE, UNSET):
            return None
        return (
            bool(value) if tag == Tag.NUMBER and kind >= TRUTH and not kind >= NUMBER else self._names[value]
        )

    def view(self) -> dict[str, Any]:
        found = {"round": int(self._table.rounds)} if self._table.rounds else {}
        return (
            found
            | self._of_owner(-1)
            | {"players": [self._of_owner(seat) for seat in range(self._setup.seats)]}
        )

    def _of_owner(self, seat: int) -> dict[str, Any]:
        machine, table, is_players = self._machine, self._table, seat >= 0
        found: dict[str, Any] = {}
        for place, (name, kind) in enumerate(machine.fields(is_players).items()):
            if machine.varies(is_players, name):
                found[name] = self.plain(int(table.fields[seat + 1][place]), kind)
        if is_players and "score" not in machine.facts.fields[True]:
            found["score"] = int(table.scores[seat])
        for number, (zone, owner) in enumerate(machine.design.seated_zones(int(self._setup.seats))):
            if owner == seat:
                found |= self._of_zone(zone.name, number)
        for place, each in enumerate(machine.design.secrets):
            if each.is_players == is_players:
                values = self._of_secret(seat, place)
                found[each.name] = values if isinstance(each.value, list | tuple) else values[0]
        return found

    def _of_zone(self, name: str, number: int) -> dict[str, Any]:
        """Where a seat does not know every card, it is told how many there are, and which of them it knows."""
        tokens = self._table.tokens[number][: self._table.heights[number]]
        names = [
            UNKNOWN if each is None else self._names[tagged(Tag.CARD, each)]
            for each in map(self.kind_of, tokens)
        ]
        known = [each for each in names if each != UNKNOWN]
        if self._state is not None or not self._setup.unseen[number] >> self._secret.seat & 1:
            return {name: names}
        return {f"{name}_size": len(names), name: sorted(known)}

    def _of_secret(self, seat: int, place: int) -> list[Any]:
        first, length = place * self._machine.size.secret_width, self._table.secret_lengths[seat + 1][place]
        if self._state is None and seat != self._secret.seat:
            return [UNKNOWN] * length
        values = self._secret.hidden if self._state is None else self._state["values"][seat + 1]
        return [
            self.plain(int(each), self._machine.facts.kinds["secret", place])
            for each in values[first : first + length]
        ]

    def variables(self) -> dict[str, Any]:
        """Return the rules' own variables, which the deciding seat knows."""
        if not self._table.site or self._table.seat != self._secret.seat:
            return {}
        me, found = tagged(Tag.PLAYER, int(self._table.seat)), {}
        for local, value in zip(
            self._machine.sites[self._table.site - 1].locals, self._secret.frame.tolist(), strict=False
        ):
            name = local.name.partition(".")[2]
            if name.isidentifier() and not name.startswith("_") and value != me:
                found[name] = self.plain(value, local.kind)
        return found

    def label(self, value: int, kind: Kind) -> str:
        if is_box(value):
            parts = (
                self.label(each, self._machine.facts.items(kind, place))
                for place, each in enumerate(self.items(value))
            )
            return " ".join(parts) or "nothing"
        if tag_of(value) == Tag.CARD:
            return str(self.plain(value, kind))
        return option_name(self._names, value, kind)


def view(machine: Machine, table: Any, secret: Any, rules: Any, vocabularies: Vocabularies) -> dict[str, Any]:
    reader = Reader(machine, table, secret, rules, vocabularies["value"].names)
    return reader.view() | ({"variables": mine} if (mine := reader.variables()) else {})


def overview(machine: Machine, state: Any, rules: Any, vocabularies: Vocabularies) -> dict[str, Any]:
    return Reader(machine, state.table, state.secrets[0], rules, vocabularies["value"].names, state).view()


def labels(machine: Machine, table: Any, secret: Any, rules: Any, vocabularies: Vocabularies) -> Vocabulary:
    """A card that is on offer from several zones is named with its zone."""
    decision, kind = list(machine.decisions.items())[table.decision]
    if (own := vocabularies[kind_of_action(decision)]) != SLOTS:
        return own
    reader = Reader(machine, table, secret, rules, vocabularies["value"].names)
    offered = {action: int(secret.offered[action]) for action in members(int(secret.legal))}
    zones = {
        action: int(table.zone_of[each & PAYLOAD])
        for action, each in offered.items()
        if tag_of(each) == Tag.CARD
    }
    names = {action: reader.label(each, kind) for action, each in offered.items()}
    if len(set(zones.values())) > 1:
        names |= {
            action: f"{names[action]} in {vocabularies['zone'].names[zone]}" for action, zone in zones.items()
        }
    return Vocabulary(distinct(names))
