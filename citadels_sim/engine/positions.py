"""Positions: what one seat knows at one decision, as a file and as a place to play on from."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np

from citadels_sim.engine.cards import CardSource
from citadels_sim.engine.entries import Entries, comparable
from citadels_sim.engine.game import Game
from citadels_sim.engine.hooks import Known, Setup
from citadels_sim.engine.machine import MAX_SEATS, BaseState, Status
from citadels_sim.engine.rng import Key, Stream, draw_below, restart
from citadels_sim.engine.rules import Ruleset, check_game, preset_and_changes, read_rules
from citadels_sim.engine.views import every_field, field_keys, plain, summary
from citadels_sim.engine.vocabulary import Vocabulary
from citadels_sim.inputs import values
from citadels_sim.inputs.documents import Document, Place, toml_entry
from citadels_sim.inputs.errors import InputError, error_context, printable
from citadels_sim.inputs.names import look_up, normal, spelling
from citadels_sim.inputs.snapshot import doubt
from citadels_sim.jit.bits import count, lowest, several
from citadels_sim.jit.kernels import Entry, entry, kernel
from citadels_sim.jit.memory import address_of, call
from citadels_sim.jit.records import Address, Int32, Record, Row, fill, row

_MOST_SECRETS = 4096
FORMAT = 1
HEADING = ("format", "game", "rules", "seats", "me", "decision", "legal", "then", "records")
_TRIALS = 32  # draws of what is hidden, which must all agree on where `then` leads


class Knowledge(Record):
    """A `Known`, as kernels read it."""

    resample: Address
    table: Address
    total_weight: int
    weight_so_far: Row[Int32] = row(_MOST_SECRETS)
    secrets: Row[Address] = row(_MOST_SECRETS)


@kernel
def draw_state(out: Any, known: Knowledge, rules: Any, stream: Stream) -> None:
    drawn, place = draw_below(stream, known.total_weight), 0
    while known.weight_so_far[place] <= drawn:
        place += 1
    call(known.resample, out, known.table, known.secrets[place], rules, stream)


@entry
def _start(state: BaseState, rules: Address, key: Key, known: Knowledge, stream: Stream) -> None:
    log = state.log
    restart(stream, key)
    draw_state(state, known, rules, stream)
    state.log = log


@dataclass(frozen=True, eq=False)
class Position:
    game: Game
    known: Known
    description: Mapping[str, Any] = field(default_factory=dict)  # for the record of a run

    @property
    def seat(self) -> int:
        return int(self.known.table.seat)

    @property
    def decision(self) -> int:
        return int(self.known.table.decision)

    @property
    def legal(self) -> int:
        return int(self.known.secrets[0].legal)

    @property
    def start(self) -> Entry[..., None]:
        """It takes the place of the game's `start`."""
        return _start

    @cached_property
    def record(self) -> Knowledge:
        made, known = Knowledge.new(), self.known
        made.resample, made.table = self.game.resample.address, address_of(known.table)
        made.total_weight = sum(known.weights)
        fill(made.weight_so_far, list(accumulate(known.weights)))
        fill(made.secrets, list(map(address_of, known.secrets)))
        return made

    def described(self) -> dict[str, Any]:
        return dict(self.description)


# A position as the fields of its records, for the games and decisions that have no words of their own.


def fields_of(record: Any) -> dict[str, Any]:
    """Return the record in plain values, less the fields and the ends of rows that are zero."""
    return dict(_trimmed(plain(record)))


def _trimmed(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: kept for name, item in value.items() if (kept := _trimmed(item))}
    if isinstance(value, list):
        value = list(map(_trimmed, value))
        while value and not value[-1]:
            value.pop()
    return value


def checksum(fields: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(fields, sort_keys=True, default=str).encode()).hexdigest()[:16]


def set_field(record: Any, name: str, entries: Entries, key: str) -> None:
    with error_context(entries.where(key)):
        _set(record, name, entries.get(key), key)


def set_fields(record: Any, fields: object, what: str) -> None:
    if not isinstance(fields, Mapping):
        raise InputError(f"`{what}` must be a table, not {values.shown(fields)}.")
    for key, value in fields.items():
        _set(record, spelling(key, record.dtype.names, f"field of `{what}`"), value, key)


def _set(holder: Any, place: str | int, value: object, what: str) -> None:
    target = holder[place]
    if isinstance(target, np.ndarray):
        if not isinstance(value, list | tuple) or len(value) > len(target):
            raise InputError(
                f"`{what}` must be a list of {len(target)} items at most, not {values.shown(value)}."
            )
        for number, item in enumerate(value):
            _set(target, number, item, what)
    elif target.dtype.names:
        set_fields(target, value, what)
    elif target.dtype.kind == "b":
        holder[place] = values.switch(value, f"`{what}`")
    elif target.dtype.kind == "f":
        holder[place] = values.real_number(value, f"`{what}`", -np.inf, np.inf)
    else:
        holder[place] = values.whole_number(value, f"`{what}`", np.iinfo(target).min, np.iinfo(target).max)


# The reader of positions. It checks a position before any kernel that trusts one sees it.


def seats_in(game: Game, document: Document) -> int | None:
    """Return the number of players, if the position gives it. This is the first look at the file."""
    entries = Entries(document.content, document.place)
    check_game(game, entries.settings.get("game"))
    version = entries.number("format", 1, 999, FORMAT)
    entries.require(
        "format", version <= FORMAT, f"this position has format {version}, so it needs a newer citadels-sim."
    )
    listed = len(entries.listed("players")) if game.positions else 0
    return entries.number("seats", 1, MAX_SEATS, listed) or None


def rules_in(game: Game, document: Document, cards: CardSource | None = None) -> Ruleset:
    entries = Entries(document.content, document.place)
    return read_rules(game, entries.get("rules"), cards, entries.where("rules"), document.folder)


def has_plain_fields(game: Game) -> bool:
    """Whether the game's view is its records' fields, under keys that a position can tell apart."""
    keys = [normal(key) for key in field_keys(game.table.dtype, game.secret.dtype)]
    return game.view is every_field and len({*keys, *HEADING}) == len(keys) + len(HEADING)


def read_position(document: Document, ruleset: Ruleset, seats: int) -> Position:
    game, entries = ruleset.game, Entries(document.content, document.place)
    given = seats_in(game, document) or seats
    problem = f"this position has {given} players, but the table has {seats}."
    entries.require("seats" if "seats" in entries else "players", given == seats, problem)
    setup = Setup(ruleset.playable(seats), ruleset.vocabularies, ruleset.cards, game.step)
    if "records" in entries:
        known = _from_records(entries, setup, document, ruleset)
    elif game.positions:
        known = game.positions.read(
            _without(entries, "format", "game", "rules", "seats", "legal", "then"), setup
        )
    else:
        problem = f"{game.title} has no words for positions. Save one with `replay --at N --save FILE.toml`."
        entries.require("", has_plain_fields(game), problem)
        known = _from_fields(entries, setup, game)
    _check_decision(entries, known, setup, game)
    for name in entries.listed("then"):
        with error_context(entries.where("then")):
            known = _after(known, values.text(name, "each action of `then`"), setup, game)
    return Position(game, known, _described(document.place, known, setup, game))


def refuse_unreachable(
    document: Document, position: Position, rulesets: Sequence[Ruleset], seats: int
) -> None:
    """A position must be one that a game can reach, under its own rules or under any that it is played by."""
    game, entries = position.game, Entries(document.content, document.place)
    if not game.positions or "records" in entries:
        return
    faults: list[InputError] = []
    for ruleset in [*rulesets, None] if "rules" in entries else rulesets:
        try:
            rules = (ruleset or rules_in(game, document, rulesets[0].card_source)).record(seats)
            game.positions.check_history(entries, position.known.table, rules)
            return
        except InputError as error:
            faults.append(error)
    doubt(faults[0].where, faults[0].problem, "No game reaches this position.")


def can_follow(position: Position, ruleset: Ruleset, seats: int, action: str) -> bool:
    """Tell whether an action could be added to the position's list `then`."""
    setup = Setup(ruleset.playable(seats), ruleset.vocabularies, ruleset.cards, position.game.step)
    try:
        _after(position.known, action, setup, position.game)
    except InputError:
        return False
    return True


def _without(entries: Entries, *keys: str) -> Entries:
    rest = Entries({}, entries.place)
    rest.settings = {key: each for key, each in entries.settings.items() if key not in keys}
    return rest


def _from_records(entries: Entries, setup: Setup, document: Document, ruleset: Ruleset) -> Known:
    """Nothing can check such records, so they are trusted only as they were written."""
    game, records = ruleset.game, Entries(entries.get("records"), entries.where("records"))
    can_type = f" What can is {game.positions.covers}." if game.positions else ""
    fixed = f"this position is saved with its [records], so it cannot be changed or played under other rules.{can_type}"
    fields = {key: records.get(key) for key in ("seats", "table", "secret")}
    records.require("", checksum(fields) == records.get("checksum"), fixed)
    records.require("", rules_in(game, document).described() == ruleset.described(), fixed)
    known = Known(game.table.new(), [game.secret.new()])
    with error_context(records.place):
        set_fields(known.table, fields["table"], "table")
        set_fields(known.secrets[0], fields["secret"], "secret")
    records.require("", records.get("seats") == setup.rules.seats, fixed)
    view = game.view(known.table, known.secrets[0], setup.rules, setup.vocabularies)
    seen = {normal(key): value for key, value in view.items()}
    for key in _without(entries, *HEADING).settings:
        entries.require(key, comparable(entries.get(key)) == comparable(seen.get(key)), fixed)
    return known


def _from_fields(entries: Entries, setup: Setup, game: Game) -> Known:
    table: Any = game.table.new()
    secret: Any = game.secret.new()
    keys = field_keys(game.table.dtype, game.secret.dtype)
    entries.only([*HEADING, *keys])
    for key, (is_secret, name) in keys.items():
        if normal(key) in entries:
            set_field(secret if is_secret else table, name, entries, normal(key))
    table.seat = entries.seat("me", setup.rules.seats)
    entries.require("decision", "decision" in entries, "`decision` is missing.")
    with error_context(entries.where("decision")):
        table.decision = look_up(entries.get("decision"), game.decisions, "decision")
    kind = game.questions[table.decision].kind
    secret.legal = entries.actions("legal", setup.vocabularies[kind], kind)
    entries.require("legal", secret.legal, "`legal` must list the actions that are open.")
    return Known(table, [secret])


def decision_name(game: Game, table: Any) -> str:
    return next(name for name, decision in game.decisions.items() if decision == table.decision)


def _actions(known: Known, setup: Setup, game: Game) -> Vocabulary:
    return game.actions_at(known.table, known.secrets[0], setup.rules, setup.vocabularies)


def _check_decision(entries: Entries, known: Known, setup: Setup, game: Game) -> None:
    table, kind = known.table, game.questions[known.table.decision].kind
    seat = entries.seat("me", setup.rules.seats, table.seat)
    entries.require(
        "me", seat == table.seat, f"`me` is seat {seat}, but it is seat {table.seat} that decides here."
    )
    if "decision" in entries:
        with error_context(entries.where("decision")):
            spelling(entries.get("decision"), game.decisions, "decision")
        entries.check_derived({"decision": decision_name(game, table)}, ["decision"])
    if "legal" in entries:
        words, legal = _actions(known, setup, game), int(known.secrets[0].legal)
        problem = f"the legal actions here are {', '.join(words.listed(legal))}. `legal` may be left out."
        entries.require("legal", entries.actions("legal", words, kind) == legal, problem)


def _after(known: Known, name: str, setup: Setup, game: Game) -> Known:
    """Take one action of `then`. An action that was the only legal one may be left out of that list."""
    kind, legal = game.questions[known.table.decision].kind, int(known.secrets[0].legal)
    words = _actions(known, setup, game)
    if not several(legal) and normal(name) != normal(words.names[lowest(legal)]):
        return _after(_taking(known, lowest(legal), setup, game), name, setup, game)
    if count(actions := words.mask(name, kind) & legal) != 1:
        raise InputError(f"{name} is not legal here. Choose from {', '.join(words.listed(legal))}.")
    return _taking(known, lowest(actions), setup, game)


def _taking(known: Known, action: int, setup: Setup, game: Game) -> Known:
    stream, seat = Stream.new(), int(known.table.seat)

    def outcome(secret: Any) -> Any:
        state: Any = game.state.new()
        game.resample(state, known.table, secret, setup.rules, stream)
        game.step(state, setup.rules, action)
        return state

    trials = [outcome(known.secrets[0]) for _ in range(_TRIALS)]
    is_certain = len({(each.table.tobytes(), each.secrets[seat].tobytes()) for each in trials}) == 1
    is_mine = trials[0].table.status == Status.PLAYING and trials[0].table.seat == seat
    if not (is_certain and is_mine):
        raise InputError(
            "`then` can hold only your own choices, and none that shows something hidden or passes the turn."
        )
    return Known(trials[0].table, [outcome(each).secrets[seat] for each in known.secrets], known.weights)


def _described(place: Place, known: Known, setup: Setup, game: Game) -> Mapping[str, Any]:
    """Leave out whatever differs among the possible secrets."""
    first, *others = (game.view(known.table, each, setup.rules, setup.vocabularies) for each in known.secrets)
    view = {key: value for key, value in first.items() if all(each[key] == value for each in others)}
    return {
        "file": place.name,
        "shuffle": True,
        "me": int(known.table.seat),
        "decision": decision_name(game, known.table),
        "position": view,
        "summary": summary(view),
    }


# The writer of positions.


def position_text(
    known: Known, ruleset: Ruleset, seats: int, remark: str, history: Mapping[str, Any] | None = None
) -> str:
    """Write the game's own words if they say all that matters, and otherwise the records too."""
    game, table, [secret], rules = ruleset.game, known.table, known.secrets, ruleset.record(seats)
    view = game.view(table, secret, rules, ruleset.vocabularies)
    legal = ruleset.actions_at(table, secret, rules).listed(int(secret.legal))
    heading = {"format": FORMAT, "game": game.name, "seats": seats, "me": int(table.seat)}
    heading["decision"] = decision_name(game, table)

    def text(entries: Mapping[str, Any], *tables: str) -> str:
        lines = [
            f"# {' '.join(remark.split())}",
            *_lines({**heading, **entries}),
            *_rules_lines(ruleset),
            *tables,
        ]
        return "\n".join(lines) + "\n"

    if not game.positions and has_plain_fields(game):
        return text({"legal": legal, **view})
    if game.positions and not game.positions.words:
        if history is None:
            raise InputError(
                "a position of this game can be saved only from a game that was dealt, and not `--from`."
            )
        told = (f"# {printable(f'{owner}: {has}')}\n" for owner, has in summary(view).items())
        return text(history) + "".join(["\n", *told])
    if (
        game.positions
        and game.positions.words
        and (words := game.positions.words(dict(view), table, secret, rules)) is not None
    ):
        with suppress(InputError):  # some rare turns of events have no words
            again = read_position(Document.parse(text(words), ""), ruleset, seats)
            if (again.description["position"], again.legal) == (view, secret.legal):
                return text(words)
    fields = {"seats": seats, "table": fields_of(table), "secret": fields_of(secret)}
    return text(
        {"legal": legal, **{key: value for key, value in view.items() if normal(key) not in HEADING}},
        "\n# The words above cannot say all of this position. So it is kept exactly, and cannot be edited.",
        "[records]",
        *_lines({"checksum": checksum(fields), **fields}),
    )


def _lines(entries: Mapping[str, Any]) -> Iterator[str]:
    return (toml_entry(key, value) for key, value in entries.items() if value is not None and value != [])


def _rules_lines(ruleset: Ruleset) -> list[str]:
    preset, changes = preset_and_changes(ruleset)
    if not changes:
        return [toml_entry("rules", preset)]
    return ["\n[rules]", toml_entry("name", ruleset.label), toml_entry("extends", preset), *changes]
