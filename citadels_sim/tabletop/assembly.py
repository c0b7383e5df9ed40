"""Makes of a game in plain Python the `Game` that the engine plays."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any

from citadels_sim.engine.entries import Entries
from citadels_sim.engine.game import Cards, Game, GameFile, Vocabularies
from citadels_sim.engine.hooks import Endings, Known, PositionFormat, Setup
from citadels_sim.engine.machine import Status
from citadels_sim.engine.observation import Observation
from citadels_sim.engine.observers import Intervention, Progress
from citadels_sim.engine.rng import Stream
from citadels_sim.engine.vocabulary import Question, Vocabulary
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import find
from citadels_sim.jit import cache as disk
from citadels_sim.jit.bits import Mask, below, bit, members
from citadels_sim.jit.digests import describe, digest
from citadels_sim.jit.kernels import Entry, kernel, specialised
from citadels_sim.jit.memory import call_plain
from citadels_sim.jit.records import fill
from citadels_sim.tabletop import pieces, trial, views
from citadels_sim.tabletop.actions import Lexicon, kind_of_action
from citadels_sim.tabletop.compiler.values import NONE, PLAYER, TRUTH, Atom
from citadels_sim.tabletop.design import Design, Setting
from citadels_sim.tabletop.faults import ReportedError
from citadels_sim.tabletop.features import features_of, holdings_of, metrics_of
from citadels_sim.tabletop.interpreter import deal_key
from citadels_sim.tabletop.machine import Machine
from citadels_sim.tabletop.observation import Sights
from citadels_sim.tabletop.runtime import steps
from citadels_sim.tabletop.runtime.records import Tag

_POSITION = """# A position is a deal, and the choices that were made in it so far, by all the players in turn.
# Whoever decides next knows only what the rules have shown them.
seed = 0
deal = 0
choices = []
"""

# These only pass a call on, by the address that the rules hold. So most edits of a game leave them as they were.


def _start(state: Any, rules: Any, key: int) -> None:
    if call_plain(rules._start, state, rules, key):
        raise ReportedError


@kernel
def _apply(state: Any, rules: Any, action: int) -> None:
    if call_plain(rules._step, state, rules, action):
        raise ReportedError


def _resample(state: Any, table: Any, secret: Any, rules: Any, stream: Stream) -> None:
    call_plain(rules._resample, state, table, secret, rules, stream)


def _give(state: Any, rules: Any, seat: int, card: int, key: int) -> None:
    if call_plain(rules._give, state, rules, seat, card, key):
        raise ReportedError


def _observe(table: Any, secret: Any, rules: Any, actions: int, out: Observation) -> None:
    call_plain(rules._observe, table, secret, rules, actions, out)


@kernel
def _length(table: Any) -> int:
    return int(table.rounds)


@kernel
def _lead(table: Any, seat: int) -> int:
    return int(table.scores[seat])


@kernel
def _lead_from_below(table: Any, seat: int) -> int:
    return -int(table.scores[seat])


@kernel
def _chosen(table: Any, seat: int) -> int:
    return int(table.chosen[seat])


@kernel
def _ending(state: Any) -> int:
    return int(state.ending)


def kit_game(declared: type[pieces.Game], file: GameFile | None) -> Game:
    return Assembly(Design(declared)).game(file)


class Assembly:
    """Making one compiles the game and tries it out. Its methods are the game's hooks."""

    def __init__(self, design: Design) -> None:
        self.design, self.machine, self._agreed = design, Machine(design), set[str]()
        self.machine.check_copies()
        self.machine.check_words(design.usual_cards)
        if self.machine.facts.kinds["result"] >= NONE | TRUTH:
            raise InputError(
                "`play` returns True or False on some paths, and nothing on others.", design.place
            )
        findings, self._findings = self.machine.findings.new(), None
        tables = [(setting := design.setting(seats), self._trial_rules(setting)) for seats in design.counts]
        for _, rules in tables:
            trial.play_at_random(self.machine, rules, findings)
        self._findings, self._sights = findings.copy(), Sights(self.machine, findings)
        self.fingerprint = self._fingerprint([setting for setting, _ in tables])
        for setting, _ in tables:
            self._compare_once(trial.compare_with_python, setting)

    def _compare_once(self, compare: Callable[..., None], setting: Setting, rules: Any = None) -> None:
        mark = f"agreed_{digest(self.fingerprint, setting.seats, dict(setting.options), setting.faces)}"
        if mark not in self._agreed and not disk.has(mark):
            compare(self.machine, setting, self._trial_rules(setting) if rules is None else rules)
            disk.save(mark, b"")
        self._agreed.add(mark)

    def _fingerprint(self, settings: list[Setting]) -> str:
        machine, zones = self.machine, self.design.zones
        starts = [
            (
                each.name,
                each.value._seen_by,
                each.value._copies,
                describe(getattr(each.value._where, "__code__", None)),
            )
            for each in zones
        ]
        names = (
            machine.facts.fields,
            list(machine.decisions),
            [[each.name for each in site.locals] for site in machine.sites],
        )
        return digest(
            machine.program.fingerprint,
            names,
            starts,
            machine.words(settings[0]),
            [(each.cards, each.faces, each.options) for each in settings],
        )

    def _lexicon(self, cards: Cards, setting: Setting | None = None) -> Lexicon:
        names = [card["name"] for file in self.design.files for card in cards[file]]
        return Lexicon(
            self.machine,
            setting or self.design.setting(self.design.usual, cards=cards),
            names,
            self._findings,
        )

    def _trial_rules(self, setting: Setting) -> Any:
        self.machine.fill(rules := self.machine.rules.new(), setting)
        self._lexicon(self.design.usual_cards, setting).fill(rules._setup)
        self.machine.link(rules)
        return rules

    def game(self, file: GameFile | None) -> Game:
        design, machine, lexicon = self.design, self.machine, self._lexicon(self.design.usual_cards)
        decisions: Any = IntEnum("Decision", list(machine.decisions), start=0)  # type: ignore[misc]
        standing = _lead_from_below if design.game.lowest_wins else _lead
        return Game(
            name=design.game._name(),
            designer=getattr(design.game, "designer", ""),
            file=file,
            player_counts=design.counts,
            usual_players=design.usual,
            lowest_score_wins=design.game.lowest_wins,
            teammates=self.teammates,
            can_lose_alone=machine.facts.kinds["result"] != NONE,
            state=machine.records.State,
            rules=machine.rules,
            card_files=design.files,
            questions={
                each: Question(kind_of_action(each.name), f"{each.name.replace('_', ' ').capitalize()}?")
                for each in decisions
            },
            start=self._entry(_start),
            apply=_apply,
            resample=self._entry(_resample),
            prepare=self.prepare,
            idle_options=self.idle_options,
            vocabularies=self.vocabularies,
            labels=self.labels,
            view=self.view,
            overview=self.overview,
            marks_secrets=True,
            tellings=views.TELLINGS,
            scripts=design.game.scripts,
            features=features_of(machine, lexicon),
            metrics=metrics_of(machine, lexicon, self._seen_sides()),
            observation=self._sights.encoder(self._entry(_observe), lexicon),
            progress=Progress("rounds", _length, standing) if "rounds" in machine.facts.marks else None,
            intervention=self._intervention(),
            holdings=holdings_of(machine),
            endings=Endings(machine.endings, _ending),
            copied_options=self._copied_options(),
            knowledge=self._knowledge(),
            positions=PositionFormat("any decision", self.read_position, None, _POSITION),
        )

    def _entry(self, template: Callable[..., None]) -> Entry[..., None]:
        records = self.machine.records
        types = {
            "state": records.State,
            "table": records.Table,
            "secret": records.Secret,
            "rules": self.machine.rules,
        }
        return specialised(
            template, {name: each for name, each in types.items() if name in template.__annotations__}, {}
        )

    def _copied_options(self) -> list[int]:
        state: Any = self.machine.records.State.new()
        for owner in range(self.machine.size.seats + 1):
            for place, name in enumerate(self.machine.fields(owner > 0)):
                if name in self.design.options and not self.machine.varies(owner > 0, name):
                    state.table.fields[owner][place] = -1
        return _set_bytes(state)

    def _knowledge(self) -> list[int]:
        state: Any = self.machine.records.State.new()
        state.table.face[:] = -1
        for secret in state.secrets:
            secret.known[:], secret.hidden[:] = -1, -1
        return _set_bytes(state)

    def _seen_sides(self) -> list[set[int]]:
        found: Any = self._findings
        return [
            set(row[:number].tolist())
            for row, number in zip(found["sides"], found["side_counts"], strict=True)
        ]

    def prepare(self, rules: Any, cards: Cards) -> None:
        self.machine.check_words(cards)
        self.machine.fill(rules, setting := self.machine.setting(rules, cards))
        self._lexicon(cards, setting).fill(rules._setup)
        self._sights.fill(rules._setup)
        self.machine.link(rules)
        place = self._gift()[1]
        fill(
            rules._setup.gift_zones,
            [-1 if place is None else self.design.zone_number(place, seat) for seat in range(setting.seats)],
        )
        self._compare_once(trial.compare_variant, setting, rules)

    def vocabularies(self, cards: Cards) -> Vocabularies:
        lexicon = self._lexicon(cards)
        return {
            **{kind_of_action(each): lexicon.vocabulary(each) for each in self.machine.decisions},
            **views.vocabularies_of_events(self.machine, lexicon),
            **self._sights.vocabularies(lexicon),
            "card": Vocabulary(dict(enumerate(lexicon.card_names))),
        }

    def labels(self, *known: Any) -> Vocabulary:
        return views.labels(self.machine, *known)

    def view(self, *known: Any) -> dict[str, Any]:
        return views.view(self.machine, *known)

    def overview(self, *state: Any) -> dict[str, Any]:
        return views.overview(self.machine, *state)

    def idle_options(self, rules: Any) -> dict[str, str]:
        unread = (name for name in self.design.options if ("read", name) not in self.machine.facts.marks)
        return dict.fromkeys(unread, "the rules never read it")

    def teammates(self, rules: Any) -> Mask:
        """Return the seats that are not the first of their team, or all if the teams change between games."""
        seats, kinds = int(rules.seats), self.machine.facts.kinds
        if self.design.game.cooperative:
            return below(seats) & ~bit(0)
        is_by_role = kinds["team"] == NONE
        if is_by_role and (kinds["role"] == NONE or kinds["result"] <= NONE | PLAYER):
            return 0
        trial.play_at_random(
            self.machine, rules, found := self.machine.findings.new(), int(is_by_role), games=30
        )
        if is_by_role or any(found.ever_allies[seat] & found.ever_rivals[seat] for seat in range(seats)):
            return below(seats)
        return sum(bit(seat) for seat in range(seats) if found.ever_allies[seat] & below(seat))

    def _gift(self) -> tuple[int, int | None]:
        """Return the first deck whose cards a player can have, and the first of their zones that can hold them."""
        kinds, zones = self.machine.facts.kinds, range(self.design.shared_zones, len(self.design.zones))
        pairs = ((deck, place) for deck in range(len(self.design.decks)) for place in zones)
        return next(
            (pair for pair in pairs if Atom(Tag.CARD, pair[0]) in kinds[Atom(Tag.ZONE, pair[1])]), (0, None)
        )

    def _intervention(self) -> Intervention | None:
        deck, place = self._gift()
        if place is None:
            return None
        file = list(self.design.files)[deck]
        costs = [
            name
            for name in ("cost", "price")
            if name in self.design.files[file].columns and name in self.machine.traits.scales
        ]
        return Intervention(
            "The card takes the place of a random one that the player is dealt. "
            f"A player who is dealt none starts with it in their `{self.design.zones[place].name}`.",
            self._entry(_give),
            _chosen,
            "the player chooses it",
            file,
            cost_name=costs[0] if costs else "",
            kind="card",
            cost_of=None if costs else _is_free,
        )

    def read_position(self, entries: Entries, setup: Setup) -> Known:
        """A position is kept as its history, since the records' layout is the compiler's own affair."""
        entries.only(["me", "decision", "seed", "deal", "choices"])
        state: Any = self.machine.records.State.new()
        key = deal_key(*(entries.number(name, 0, 2**63 - 1, 0) for name in ("seed", "deal")))
        self.machine.run(steps.start, state, setup.rules, key)
        for number, name in enumerate(entries.listed("choices"), 1):
            with error_context(entries.where("choices")):
                if state.table.status != Status.PLAYING:
                    raise InputError(f"the game is over before choice {number}.")
                secret = state.secrets[state.table.seat]
                words = self.labels(state.table, secret, setup.rules, setup.vocabularies)
                legal = {words.names[each]: each for each in members(int(secret.legal))}
                if not (found := find(name, legal)):
                    raise InputError(
                        f"choice {number}, {values.shown(name)}, is not legal. Choose from {', '.join(legal)}."
                    )
                self.machine.run(steps.step, state, setup.rules, legal[found])
        entries.require(
            "choices", state.table.status == Status.PLAYING, "the game is over after these choices."
        )
        return Known.of(state)


def _set_bytes(record: Any) -> list[int]:
    return [offset for offset, byte in enumerate(record.tobytes()) if byte]


def _is_free(card: object) -> int:
    return 0
