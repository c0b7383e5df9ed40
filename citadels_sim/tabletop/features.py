"""What scripts may read of a game, and what is measured at its end. Both follow from its fields and columns."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from citadels_sim.engine.features import ANY_ACTION, Feature, Features, help_of
from citadels_sim.engine.hooks import Holding
from citadels_sim.engine.machine import Status
from citadels_sim.engine.metrics import MAX_METRICS, RATE_MARGIN, WHOLE_WIN, Metric, Metrics, win_share
from citadels_sim.engine.observers import ROUNDS
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.names import normal
from citadels_sim.jit.bits import MAX_MEMBERS, count
from citadels_sim.jit.kernels import kernel
from citadels_sim.tabletop.actions import Lexicon
from citadels_sim.tabletop.compiler.values import BOXES, NONE, TRUTH, Atom, Kind, tags_of
from citadels_sim.tabletop.design import LIMIT, subject_of
from citadels_sim.tabletop.machine import Machine
from citadels_sim.tabletop.runtime import records
from citadels_sim.tabletop.runtime.records import FIRST_BOX, FIRST_CARD, FIRST_PLAYER, PAYLOAD, Tag, tagged

Described = tuple[str, str, Callable[..., Any]]  # a name, its help and its function
_MARGIN = 0.1
_NO_VALUE = records.NONE


@kernel
def _number(value: int) -> int:
    return value if value < LIMIT else 0


def features_of(machine: Machine, lexicon: Lexicon) -> Features:
    """Where two would have one name, the first keeps it."""
    features = Features()
    for number, each in enumerate(machine.design.features):
        kind, function = (ANY_ACTION, _of_option(number)) if subject_of(each) else (None, _of_mine(number))
        features[each.name] = Feature(each.name, kind, help_of(each.value), kernel(function), False)
    for kind, described in ((ANY_ACTION, _of_options(machine, lexicon)), (None, _of_position(machine))):
        for name, help, function in described:
            name = f"my_{name}" if name in features and not kind else name
            if name.isidentifier() and name not in features:
                features[name] = Feature(
                    name, kind, help, kernel(function), function.__annotations__["return"] is bool
                )
    return features


def _of_mine(number: int) -> Callable[..., int]:
    def read(table: Any, secret: Any, rules: Any) -> int:
        return int(secret.described[number][MAX_MEMBERS])

    return read


def _of_option(number: int) -> Callable[..., int]:
    def read(table: Any, secret: Any, rules: Any, action: int) -> int:
        return int(secret.described[number][action])

    return read


def _of_position(machine: Machine) -> Iterator[Described]:
    def field(is_mine: bool, place: int) -> Callable[..., int]:
        def read(table: Any, secret: Any, rules: Any) -> int:
            return _number(table.fields[table.seat + 1 if is_mine else 0][place])

        return read

    def height(first: int, stride: int) -> Callable[..., int]:
        def read(table: Any, secret: Any, rules: Any) -> int:
            return int(table.heights[first + table.seat * stride])

        return read

    def own_secret(cell: int) -> Callable[..., int]:
        def read(table: Any, secret: Any, rules: Any) -> int:
            return _number(secret.hidden[cell])

        return read

    def round_number(table: Any, secret: Any, rules: Any) -> int:
        return int(table.rounds)

    def seat(table: Any, secret: Any, rules: Any) -> int:
        return int(table.seat)

    def seats(table: Any, secret: Any, rules: Any) -> int:
        return int(rules.seats)

    design, size = machine.design, machine.size
    for is_mine, whose in ((False, "The game's"), (True, "Your")):
        for place, (name, kind) in enumerate(machine.fields(is_mine).items()):
            if Tag.NUMBER in tags_of(kind):
                yield name, f"{whose} `{name}`.", field(is_mine, place)
    for place, zone in enumerate(design.zones):
        about = f"The cards in {'your' if zone.is_players else 'the'} `{zone.name}`."
        yield f"{zone.name}_cards", about, height(place, size.zones_of_player * zone.is_players)
    for place, each in enumerate(design.secrets):
        if each.is_players and not isinstance(each.value, list | tuple):
            yield each.name, f"Your `{each.name}`.", own_secret(place * size.secret_width)
    yield "round_number", "The round, counted from 1.", round_number
    yield "seat", "Your seat, counted from 0.", seat
    yield "seats", "The number of players.", seats


def _of_options(machine: Machine, lexicon: Lexicon) -> Iterator[Described]:
    size, columns = machine.size, list(machine.design.columns)
    table_boxes, table_items, has_boxes = size.table_boxes, size.table_items, size.secret_boxes > 0

    @kernel
    def part(table: Any, secret: Any, action: int, place: int) -> int:
        """An option that is not a tuple is its own first part."""
        value: int = secret.offered[action]
        if not has_boxes or value < FIRST_BOX:
            return _NO_VALUE if place else value
        if value & PAYLOAD < table_boxes:
            box = table.heap.boxes[value & PAYLOAD]
            return int(table.heap.items[box.first + place]) if place < box.length else _NO_VALUE
        box = secret.heap.boxes[(value & PAYLOAD) - table_boxes]
        return int(secret.heap.items[box.first - table_items + place]) if place < box.length else _NO_VALUE

    @kernel
    def first_with_tag(table: Any, secret: Any, action: int, first: int) -> int:
        for place in range(3):
            if first <= part(table, secret, action, place) <= first + PAYLOAD:
                return part(table, secret, action, place) & PAYLOAD
        return -1

    @kernel
    def cell(table: Any, secret: Any, rules: Any, action: int, column: int) -> int:
        token = first_with_tag(table, secret, action, FIRST_CARD)
        return (
            0
            if token < 0
            else int(rules._setup.cells[column][(table.face[token] or secret.known[token]) - 1])
        )

    def number(place: int) -> Callable[..., int]:
        def read(table: Any, secret: Any, rules: Any, action: int) -> int:
            return _number(part(table, secret, action, place))

        return read

    def of_card(column: int) -> Callable[..., int]:
        def read(table: Any, secret: Any, rules: Any, action: int) -> int:
            return cell(table, secret, rules, action, column)

        return read

    def is_word(column: int, word: str) -> Callable[..., bool]:
        value = tagged(Tag.WORD, lexicon.words.index(word))

        def read(table: Any, secret: Any, rules: Any, action: int) -> bool:
            return value == (
                part(table, secret, action, 0) if column < 0 else cell(table, secret, rules, action, column)
            )

        return read

    def of_player(place: int) -> Callable[..., int]:
        def read(table: Any, secret: Any, rules: Any, action: int) -> int:
            seat = first_with_tag(table, secret, action, FIRST_PLAYER)
            return 0 if seat < 0 else _number(table.fields[seat + 1][place])

        return read

    offered = Kind().union(*machine.decisions.values())
    tags = tags_of(machine.facts.leaves(offered))
    if Tag.CARD in tags:
        for name in machine.traits.scales:
            yield name, f"The card's `{name}`, or 0 if the option is no card.", of_card(columns.index(name))
        for name, word in machine.traits.categories:
            yield (
                f"is_{normal(word)}",
                f'The card\'s `{name}` is "{word}".',
                is_word(columns.index(name), word),
            )
    if Tag.NUMBER in tags:
        yield "number", "The option, or its first part, if that is a number. Otherwise it is 0.", number(0)
    if tags_of(offered) & BOXES:
        yield "second_number", "The second part of a tuple, if that is a number.", number(1)
    for place, (name, kind) in enumerate(machine.fields(True).items() if Tag.PLAYER in tags else ()):
        if Tag.NUMBER in tags_of(kind):
            yield f"their_{name}", f"The `{name}` of the player who is the option.", of_player(place)
    slotted = Kind().union(
        *(kind for name, kind in machine.decisions.items() if lexicon.options(name) is None)
    )
    for word in map(lexicon.words.__getitem__, lexicon.words_in(machine.facts.leaves(slotted))):
        yield f"is_{normal(word)}", f'The option is "{word}".', is_word(-1, word)
    faces = machine.design.faces(machine.design.usual_cards)
    for word in (faces[each][1]["name"] for each in lexicon.cards_in(machine.facts.leaves(slotted))):
        yield f"is_{normal(word)}", f"The card is {word}.", is_word(0, word)


# Metrics.


@kernel
def _rounds(state: Any, rules: Any) -> int:
    return int(state.table.rounds)


@kernel
def _measure(state: Any, rules: Any, number: int) -> tuple[int, int]:
    value = state.table.measures[0][number]
    is_measured = state.table.status == Status.FINISHED and value != _NO_VALUE
    return (value, 1) if is_measured else (0, 0)


@kernel
def _side_wins(state: Any, rules: Any, wanted: int) -> tuple[int, int]:
    """`wanted` is twice a value, plus 1 if it is a role."""
    wins = players = 0
    for seat in range(rules.seats if state.table.status == Status.FINISHED else 0):
        if state.table.sides[wanted & 1][seat] == wanted >> 1:
            wins, players = wins + win_share(state, rules, seat), players + 1
    return wins, players


@kernel
def _shared_win(state: Any, rules: Any, _: int) -> bool:
    return bool(count(state.table.winners & ~rules._teammates) > 1)


@kernel
def _leader_wins(state: Any, rules: Any, _: int) -> tuple[int, int]:
    leader = state.leaders[min(state.table.rounds // 2, ROUNDS - 1)] - 1
    return (0, 0) if state.table.rounds < 2 or leader < 0 else (win_share(state, rules, leader), 1)


def _only_as_a_goal(rules: Any, argument: int) -> bool:
    return False


_GOALS = [
    Metric(
        "shared_win",
        "The share of games with more than one winner. Only `balance` measures it.",
        None,
        RATE_MARGIN,
        _shared_win,
    ),
    Metric(
        "leader_wins",
        "The share of games won by the halfway leader: whoever led alone after half of the rounds. "
        "Only `balance` measures it.",
        None,
        RATE_MARGIN,
        _leader_wins,
        is_ratio=True,
        scale=WHOLE_WIN,
    ),
]


def _of_seat(number: int) -> Any:
    @kernel
    def measure(state: Any, rules: Any, seat: int) -> int:
        return _number(state.table.measures[seat + 1][number])

    return measure


def metrics_of(machine: Machine, lexicon: Lexicon, sides: list[set[int]]) -> Metrics:
    """`sides` has the teams and the roles that trial games ended with."""
    metrics, facts = Metrics(), machine.facts
    if "rounds" in facts.marks:
        metrics.add(Metric("rounds", "The length: the rounds that were begun.", "rounds", _MARGIN, _rounds))
    for is_role, name in enumerate(("team", "role")):
        constants = Kind(each for each in facts.kinds[name] if isinstance(each.detail, str))
        for value in sorted(
            sides[is_role].union(tagged(Tag.WORD, each) for each in lexicon.words_in(constants))
            - {_NO_VALUE, records.EMPTY_WORD}
        ):
            told = lexicon.names[value]
            about = f"The win rate of the {name} {told}: the share of its players who win."
            rate = Metric(
                normal(f"{name}_{told}_win_rate"), about, None, RATE_MARGIN, _side_wins, True, WHOLE_WIN
            )
            metrics.add(replace(rate, argument=2 * value + is_role))
    for number, each in enumerate(machine.design.metrics):
        if each.name in metrics.by_name:
            raise InputError(
                f"there is a metric called `{each.name}` already. Rename yours.", machine.design.place
            )
        kind, words = facts.kinds["metric", number], each.name.replace("_", " ")
        is_rate, about = kind - NONE == TRUTH, help_of(each.value) or f"The {words}."
        metric = Metric(
            each.name, about, None if is_rate else "on average", RATE_MARGIN if is_rate else _MARGIN, _measure
        )
        if each.is_players and Atom(Tag.NONE) in kind:
            raise InputError(
                f"the metric `{each.name}` is a player's, so it cannot be None.", machine.design.place
            )
        if each.is_players:
            metrics.of_seats.append(replace(metric, compute=_of_seat(number)))
        else:
            metrics.add(replace(metric, is_ratio=True, argument=number))
    for goal in _GOALS:
        if goal.name not in metrics.by_name and len(metrics.of_game) < MAX_METRICS:
            metrics.add(replace(goal, argument=0, applies=_only_as_a_goal))
    return metrics


def holdings_of(machine: Machine) -> dict[str, Holding]:
    """Each of a player's zones is a holding."""

    def holding(first: int, stride: int) -> Holding:
        def copies(state: Any, rules: Any, seat: int, kind: int) -> int:
            zone, found = first + seat * stride, 0
            for place in range(state.table.heights[zone]):
                found += rules._setup.kind_of[state.card[state.table.tokens[zone][place]]] == kind
            return found

        return Holding("card", kernel(copies))

    zones = enumerate(machine.design.zones)
    return {
        zone.name: holding(place, machine.size.zones_of_player) for place, zone in zones if zone.is_players
    }
