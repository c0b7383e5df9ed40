"""The reader of positions. It checks a position before any kernel that trusts one sees it."""

from collections.abc import Mapping, Sequence
from typing import Any

from citadels_sim.engine.entries import Entries, comparable
from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import MAX_SEATS, Status
from citadels_sim.engine.optional.positions import Known, Setup
from citadels_sim.engine.positions.fields import checksum, set_field, set_fields
from citadels_sim.engine.positions.position import Position
from citadels_sim.engine.reading_rules import check_game, read_rules
from citadels_sim.engine.rng import Stream
from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.engine.settings.card_source import CardSource
from citadels_sim.engine.views import every_field, field_keys, summary
from citadels_sim.inputs import values
from citadels_sim.inputs.documents import Document, Place
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import look_up, normal, spelling
from citadels_sim.inputs.notices import doubt
from citadels_sim.jit.bits import count, lowest, several

FORMAT = 1
HEADING = ("format", "game", "rules", "seats", "me", "decision", "legal", "then", "records")
_TRIALS = 32  # draws of what is hidden, which must all agree on where `then` leads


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
        words, legal = setup.vocabularies[kind], int(known.secrets[0].legal)
        problem = f"the legal actions here are {', '.join(words.listed(legal))}. `legal` may be left out."
        entries.require("legal", entries.actions("legal", words, kind) == legal, problem)


def _after(known: Known, name: str, setup: Setup, game: Game) -> Known:
    """Take one action of `then`. An action that was the only legal one may be left out of that list."""
    kind, legal = game.questions[known.table.decision].kind, int(known.secrets[0].legal)
    words = setup.vocabularies[kind]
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
