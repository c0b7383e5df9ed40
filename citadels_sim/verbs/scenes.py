"""The table as it is drawn: a view made into panels of facts and cards, and what is printed on each card."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from citadels_sim.engine.card_columns import EFFECT
from citadels_sim.engine.effects_in_play import new_holders
from citadels_sim.engine.events import UNKNOWN
from citadels_sim.engine.layout import View
from citadels_sim.engine.rules import Ruleset
from citadels_sim.engine.views import as_text, display_name, field_keys, spaced
from citadels_sim.runner.playthrough import Playthrough

Viewer = int | None  # a seat, or None for one who sees everything
Face = dict[str, Any]

_COLOUR_COLUMNS = ("colour", "color", "suit", "income")
_NOT_PRINTED = ("name", "copies", "aliases", "optional", "power", "amount", EFFECT)
_MOST_DRAWN = 30  # cards. A larger pile is drawn as a stack
_SIZE = "_size"


@dataclass(frozen=True)
class Zone:
    label: str
    cards: tuple[tuple[str | None, str], ...]  # each one's name, or None for an empty place, and a note
    hidden: int  # further cards, which lie face down


@dataclass(frozen=True)
class Panel:
    """What the table has, or what one player has."""

    facts: tuple[tuple[str, str], ...]  # a fact with no value is simply so
    zones: tuple[Zone, ...]


def faces_of(ruleset: Ruleset) -> dict[str, Face]:
    """Return what is printed on each card and character, and on the move of each `action`."""
    layout, does = ruleset.game.layout, ruleset.in_words()
    faces: dict[str, Face] = {}
    for listed in (*ruleset.cards.values(), *new_holders(ruleset.game, ruleset.options).values()):
        for card in listed:
            cells = {
                key: value for key, value in card.items() if key not in _NOT_PRINTED and _is_printed(value)
            }
            corner = next((key for key in (layout.corner, "rank") if key in card), "")
            colour = next((cells.pop(key) for key in _COLOUR_COLUMNS if key in cells), None)
            details = [
                spaced(key) if value is True else f"{spaced(key)} {value}"
                for key, value in cells.items()
                if key != corner
            ]
            printed = {
                "corner": card.get(corner),
                "corner_name": corner,
                "colour": colour,
                "details": layout.caption(card) if layout.caption else ", ".join(details),
            }
            faces[card["name"]] = printed | {"text": does.get(card["name"], "")}
    for name, face in layout.faces.items():
        text = f"{face.get('text', '')} {does.get(name, '')}".strip()
        faces.setdefault(name, {"corner_name": "rank", **face, "text": text})
    for each in ruleset.effects.held:
        faces.setdefault(each.name, {"text": each.words})
        faces[f"use {each.label}"] = {"text": each.words}
    for words in ruleset.vocabularies.values():  # a card may have another name under these rules
        for number, name in words.names.items():
            older = (alias for alias, mask in words.aliases.items() if mask == 1 << number and alias in faces)
            if name not in faces and (alias := next(older, None)):
                faces[name] = faces[alias]
    return faces


def _is_printed(value: object) -> bool:
    return value not in (None, "", "none", 0)


class Stage:
    """It draws the table of one game, for any viewer. The first panel is the table's own."""

    def __init__(self, game: Playthrough, faces: Mapping[str, Face]) -> None:
        self._game, self.faces = game, faces

    def scenes(self, viewers: Iterable[Viewer]) -> dict[Viewer, list[Panel]]:
        game, viewers = self._game, list(viewers)
        seats = (
            range(len(game.players)) if None in viewers else [each for each in viewers if each is not None]
        )
        own: dict[Viewer, list[Panel]] = {
            seat: self._panels(self._arranged(game.view(seat), seat)) for seat in seats
        }
        if None not in viewers:
            return own
        if game.game.overview:
            return {None: self._panels(game.overview()), **own}
        return {None: [own[0][0], *(own[seat][1 + seat] for seat in seats)], **own}

    def _arranged(self, view: View, me: int) -> View:
        game, seats = self._game.game, range(len(self._game.players))
        if game.layout.arrange:
            return game.layout.arrange(view, me)
        listed = view.get("players")
        if (
            isinstance(listed, list)
            and len(listed) == len(seats)
            and all(isinstance(each, Mapping) for each in listed)
        ):
            players = [dict(each) for each in listed]
        else:
            players = [{"score": int(self._game.table.scores[seat])} for seat in seats]
        secrets = [
            key
            for key, (is_secret, _) in field_keys(game.table.dtype, game.secret.dtype).items()
            if is_secret
        ]
        mine = {key: view[key] for key in view if key in secrets and not game.overview}
        players[me] |= mine | view.get("variables", {})
        return {key: value for key, value in view.items() if key not in (*mine, "scores", "variables")} | {
            "players": players
        }

    def _panels(self, view: View) -> list[Panel]:
        table = {key: value for key, value in view.items() if key != "players"}
        return [self._panel(each) for each in (table, *view["players"])]

    def _panel(self, view: View) -> Panel:
        facts, zones = list[tuple[str, str]](), list[Zone]()
        for key, value in view.items():
            if key.endswith(_SIZE) and type(value) is int and self._is_a_stack(key, view):
                zones += (
                    []
                    if key.removesuffix(_SIZE) in view
                    else [Zone(spaced(key.removesuffix(_SIZE)), (), value)]
                )
            elif isinstance(value, list) and all(map(self._is_a_card, value)):
                zones.append(_zone(spaced(key), value, view.get(key + _SIZE)))
            elif value is not None and value is not False:
                facts.append((spaced(key), "" if value is True else self._fact(value)))
        return Panel(tuple(facts), tuple(zones))

    def _is_a_stack(self, key: str, view: View) -> bool:
        name = key.removesuffix(_SIZE)
        return isinstance(view.get(name), list) or (bool(self._game.game.layout.arrange) and name != "city")

    def _is_a_card(self, item: object) -> bool:
        return (
            "card" in item
            if isinstance(item, Mapping)
            else isinstance(item, str) and item in (*self.faces, UNKNOWN)
        )

    def _fact(self, value: object) -> str:
        return display_name(value) if isinstance(value, str) and value in self.faces else as_text(value)


def _zone(label: str, items: list[Any], size: object) -> Zone:
    cards = [
        (each["card"], each.get("note", "")) if isinstance(each, Mapping) else (each, "") for each in items
    ]
    known = [each for each in cards if each[0] != UNKNOWN][-_MOST_DRAWN:]
    return Zone(label, tuple(known), (size if isinstance(size, int) else len(cards)) - len(known))


def as_lines(panels: list[Panel], names: Iterable[str]) -> Iterator[str]:
    """Write the table in a line for each panel, for a terminal."""
    for name, panel in zip(("Table", *names), panels, strict=True):
        parts = [f"{label} {value}".strip() for label, value in panel.facts]
        told = [
            ", ".join(parts),
            *(f"{zone.label}: {_cards(zone)}" for zone in panel.zones if zone.cards or zone.hidden),
        ]
        yield f"{name:<6} {' | '.join(filter(None, told))}"


def _cards(zone: Zone) -> str:
    shown = [f"{display_name(name or 'empty')}{f' ({note})' if note else ''}" for name, note in zone.cards]
    return ", ".join(
        [*shown, *([f"{zone.hidden} {'more' if shown else 'face down'}"] if zone.hidden else [])]
    )
