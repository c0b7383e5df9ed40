"""What one seat knows, in plain values and as an imagined state."""

from typing import Any

from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.state import NO_CARD, Decision, Kind, Move, Room, Secret, State, Table
from citadels_sim.kit import Row, Stream, clear, copy, entry, fresh_key, has, members, shuffle
from citadels_sim.kit.advanced import NOBODY, Vocabularies, asking, lay_out


def view(table: Table, secret: Secret, rules: Rules, vocabularies: Vocabularies) -> dict[str, Any]:
    names, seats, decision = vocabularies["card"].names, range(rules.seats), int(table.decision)

    def card(kind: Kind) -> str | None:
        return None if kind == NO_CARD else names[kind]

    def cards(copies: Row[int]) -> list[str]:
        return sorted(name for kind, name in names.items() for _ in range(copies[kind]))

    def room(number: Room) -> dict[str, Any]:
        return {
            "owner": next((seat for seat in seats if has(table.players[seat].rooms, number)), None),
            "service": None if table.served_by[number] == NOBODY else int(table.served_by[number]),
            "guest": card(table.guest_in[number]),
        }

    def player(seat: int) -> dict[str, Any]:
        holdings = table.players[seat]
        return {
            "cash": int(holdings.cash),
            "checks": int(holdings.checks),
            "hand": cards(holdings.hand.copies),
            "annexes": cards(holdings.annexes.copies),
            "corpses": cards(holdings.corpses.copies),
            "buried": int(holdings.buried),
            "space": int(table.space[seat]),
        }

    def action() -> dict[str, Any]:
        under_way = table.action
        is_building = decision == Decision.PAY and under_way.move == Move.BUILD
        is_named = is_building or decision in (Decision.ROOM, Decision.SITE)
        return {
            "kind": vocabularies["move"].names[under_way.move],
            "card": card(under_way.card) if is_named else None,
            "targets": int(under_way.targets),
            "rank": int(under_way.rank),
            "played": int(under_way.played),
            "used": cards(under_way.used),
        }

    return {
        "round": int(table.round_number),
        "first_player": int(table.first_player),
        "actions_taken": int(table.actions_taken),
        "arriving": card(table.arriving) if decision == Decision.LODGE else None,
        "next_guest": card(table.next_guest),
        "entrance_size": int(table.entrance_size),
        "reshuffled": bool(table.is_reshuffled),
        "unseen": cards(table.unseen.copies),
        "exit": cards(table.exit_stack.copies),
        "bistro": int(table.bistro),
        "rooms": [room(number) for number in members(int(rules.open_rooms))],
        "players": [player(seat) for seat in seats],
        "fines_due": int(table.fines_due),
        "action": action() if Decision.BRIBE <= decision <= Decision.PAY else None,
        **asking(table.agenda, vocabularies),
    }


# A whole state, drawn from what the players know: only the entrance is to be guessed.


@entry
def resample(out: State, table: Table, secret: Secret, rules: Rules, stream: Stream) -> None:
    clear(out)
    copy(out.table, table)
    copy(out.secrets[table.seat], secret)
    out.key = fresh_key(stream)
    lay_out(table.unseen, out.entrance)
    shuffle(stream, out.entrance, table.unseen.cards)
    if table.entrance_size:
        out.entrance[table.entrance_size - 1] = table.next_guest  # any unseen from here up were removed
