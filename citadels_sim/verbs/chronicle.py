"""A game as its viewers see it, step by step: the story in sentences, and the table after each step."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from citadels_sim.engine.card_columns import EFFECT
from citadels_sim.engine.events import EFFECT_TELLING, Telling
from citadels_sim.engine.game import Game
from citadels_sim.engine.layout import ScoreParts
from citadels_sim.engine.views import display_name, spaced
from citadels_sim.reporting.wording import counted
from citadels_sim.runner.playthrough import Event, Playthrough
from citadels_sim.verbs.scenes import Panel, Stage, Viewer, faces_of


@dataclass(frozen=True)
class Line:
    text: str
    is_heading: bool = False
    seat: int | None = None  # who acts in it


@dataclass
class Frame:
    round: int
    scenes: Mapping[Viewer, list[Panel]]
    lines: Mapping[Viewer, list[Line]]
    events: list[Event]  # with every secret, so they are never shown
    scores: list[int]
    choice: dict[str, Any] = field(default_factory=dict)  # that led to it, if there was one to make


def tellings_of(game: Game) -> dict[str, Telling]:
    return {
        EFFECT: EFFECT_TELLING,
        **{event.name.lower(): telling for event, telling in game.tellings.items()},
    }


def sentence_of(event: Mapping[str, Any], telling: Telling) -> str:
    return telling.sentence.format_map(
        {name: _told(event[name], kind) for name, kind in telling.kinds.items()}
    )


def _told(value: Any, kind: str) -> str:
    if isinstance(value, list):
        return ", ".join(_told(item, kind) for item in value)
    if kind == "seat":
        return f"P{value}"
    is_a_name = isinstance(value, str) and value.islower() and not value.startswith(("the ", "`"))
    return str(value).capitalize() if is_a_name and kind != "words" else str(value)


class Chronicle:
    """Make one as the game is dealt, and let it `apply` every action."""

    def __init__(self, game: Playthrough, viewers: Sequence[Viewer]) -> None:
        self.game, self.viewers, self.stage = game, viewers, Stage(game, faces_of(game.variant.ruleset))
        self.frames: list[Frame] = []
        self._tellings = tellings_of(game.game)
        self._record({})

    def apply(self, action: int, choice: dict[str, Any] | None = None) -> None:
        self.game.apply(action)
        self._record(choice or {})

    def _record(self, choice: dict[str, Any]) -> None:
        """A step that no viewer is told of makes no frame, so that even its having been taken is not given away."""
        told = self.game.new_events_by([None, *self.viewers])
        scenes = self.stage.scenes(self.viewers)
        lines = {viewer: list(self._lines(told[viewer], viewer)) for viewer in self.viewers}
        for viewer in self.viewers:
            if self.frames and not self._is_told(viewer):
                lines[viewer] += _changes(self.frames[-1].scenes[viewer], scenes[viewer])
        if choice or any(lines.values()) or not self.frames or scenes != self.frames[-1].scenes:
            rounds = sum(self._tellings[each["event"]].is_heading for each in told[None])
            scores = [int(self.game.table.scores[seat]) for seat in range(len(self.game.players))]
            before = self.frames[-1].round if self.frames else 0
            self.frames.append(Frame(before + rounds, scenes, lines, told[None], scores, choice))

    def _is_told(self, viewer: Viewer) -> bool:
        game = self.game.game
        return bool(game.tellings) and (viewer is None or game.marks_secrets)

    def _lines(self, events: Sequence[Event], viewer: Viewer) -> Iterator[Line]:
        for place, event in enumerate(events):
            telling, seat = self._tellings[event["event"]], event.get("seat")
            if not (self._is_told(viewer) or event["event"] == EFFECT):  # any other event may hold a secret
                continue
            follows = place and events[place - 1] == {**event, "event": telling.open_after}
            if (
                viewer is None
                or telling.for_others is None
                or follows
                or viewer in map(event.get, telling.insiders)
            ):
                yield Line(sentence_of(event, telling), telling.is_heading, seat)
            elif telling.for_others:
                told = {name: _told(event[name], kind) for name, kind in telling.kinds.items()}
                cards = counted(len(event[telling.listed]), "card") if telling.listed else ""
                yield Line(telling.for_others.format(**told, count=cards), seat=seat)

    def score_parts(self, seat: int) -> ScoreParts:
        game, ruleset = self.game, self.game.variant.ruleset
        if parts := game.game.layout.score_parts:
            return parts(game.table, game.rules, ruleset.vocabularies, seat)
        unit = (game.game.progress.unit if game.game.progress else "rounds").removesuffix("s")
        gains, score = dict[str, int](), 0
        for earlier, frame in zip([self.frames[0], *self.frames], self.frames, strict=False):
            if frame is earlier:
                when = "the deal"
            elif frame is self.frames[-1]:
                when = "the last move and the end"
            else:
                when = f"{unit} {earlier.round}" if earlier.round else "play"
            gains[when], score = gains.get(when, 0) + frame.scores[seat] - score, frame.scores[seat]
        return [(when, points) for when, points in gains.items() if points]


def _changes(before: Sequence[Panel], after: Sequence[Panel]) -> list[Line]:
    """Say what is different, for a game that has no sentences to tell."""
    lines = []
    for place, (old, new) in enumerate(zip(before, after, strict=True)):
        facts = [
            f"{label} is now {value or 'so'}" for label, value in new.facts if (label, value) not in old.facts
        ]
        for zone in (each for each in new.zones if each not in old.zones):
            names = ", ".join(display_name(name or "") for name, _ in zone.cards)
            facts.append(f"{spaced(zone.label)} now has {names or zone.hidden}")
        lines += [Line(f"{f'P{place - 1}' if place else 'Table'}: {'; '.join(facts)}.")] if facts else []
    return lines
