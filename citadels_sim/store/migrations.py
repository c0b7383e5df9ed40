"""What the manifest of an earlier release leaves unsaid, or says in terms that are gone."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

from citadels_sim.engine.cards import CardSource
from citadels_sim.engine.game import Game
from citadels_sim.engine.rules import Ruleset, read_rules
from citadels_sim.inputs.errors import InputError
from citadels_sim.strategies.defaults import Defaults
from citadels_sim.strategies.lookup import best_player
from citadels_sim.strategies.players import is_unnamed
from citadels_sim.strategies.scripts import DEFAULT


def defaults_in(manifest: Mapping[str, Any], game: Game) -> Defaults:
    """Up to version 0.2.0 a manifest did not record its defaults."""
    if "defaults" in manifest:
        return Defaults(**manifest["defaults"])
    player = {"advise": best_player(game).label, "guide": None}.get(manifest["verb"], DEFAULT)
    return Defaults(player, 5, 0.07, 0.07, checks_strength=False, infers=False)


def arguments_in(manifest: Mapping[str, Any]) -> dict[str, Any]:
    """Up to version 0.2.0 `compare` could tune its scripts afterwards. Its own games did not depend on that."""
    gone = ("adapt", "budget") if manifest["verb"] == "compare" else ()
    arguments = {name: value for name, value in manifest["arguments"].items() if name not in gone}
    if "defaults" not in manifest and manifest["verb"] == "advise" and "players" in arguments:
        players = arguments["players"]  # a number named the script, although the default was another player
        arguments["players"] = f"{players}x{DEFAULT}" if is_unnamed(players) else players
    return arguments


# A saved run keeps the options and cards that it was played with, however its files would be read today.
#
# This is also the one place that knows how versions 0.1.0 and 0.2.0 read the same rules otherwise.


_manifest: ContextVar[Mapping[str, Any] | None] = ContextVar("manifest", default=None)


@contextmanager
def keeping_rules_of(manifest: Mapping[str, Any] | None) -> Iterator[None]:
    token = _manifest.set(manifest)
    try:
        yield
    finally:
        _manifest.reset(token)


def as_saved(game: Game, read: Callable[[CardSource], Ruleset], cards: CardSource, number: int) -> Ruleset:
    """Read the rules of variant `number` or, if a saved run is being rebuilt, restore them."""
    if (manifest := _manifest.get()) is None:
        return read(cards)
    is_early = "notices" not in manifest  # it was saved by 0.1.0 or 0.2.0
    if is_early:
        cards = replace(cards, powers_by_name=manifest["arguments"].get("powers_by_name", False))
    try:
        ruleset = read(cards)  # this gives what the manifest lacks, such as the files' names
    except InputError:
        ruleset = read_rules(game, None, replace(cards, file=None))
    saved = manifest["rules"][number]["rules"]
    ruleset = replace(
        ruleset,
        label=manifest["rules"][number]["name"],
        options={
            **ruleset.options,
            **{name: each for name, each in saved.items() if name not in ruleset.cards},
        },
        cards={name: tuple(saved.get(name, listed)) for name, listed in ruleset.cards.items()},
        edits={},
        # In runs saved by version 0.1.0, the players treat a high score as good in every game.
        lowest_score_wins=False if manifest["version"] == "0.1.0" else ruleset.lowest_score_wins,
        whole_wins=False if manifest.get("splits_wins", True) else ruleset.whole_wins,
    )
    if is_early and game.name == "citadels":
        return _as_early_citadels(ruleset, str(manifest["arguments"].get("vary", "")))
    return ruleset


def _as_early_citadels(ruleset: Ruleset, varied: str) -> Ruleset:
    """A hand scored one Secret Vault, and `uniques` left out a basic district that had been made purple."""
    cards, options = ruleset.cards["cards"], dict(ruleset.options)
    vaults = sum(card["copies"] for card in cards if "secret-vault" in card["power"])
    if vaults > 1 or "vault" in varied.casefold():
        options["vaults_stack"] = False
    if options["uniques"] != "none":
        if re.search(r"\.colou?r", varied, re.IGNORECASE):
            raise InputError(
                "this run varies a card's colour, which took the card out of the deck when it was saved. "
                "More games would mix two sets of rules, so start it afresh. Its results still open."
            )
        usual = read_rules(ruleset.game, None).cards["cards"]
        basic = {card["name"].casefold() for card in usual if card["colour"] != "purple"}
        cards = tuple(
            {**card, "optional": True}
            if card["colour"] == "purple" and card["name"].casefold() in basic
            else card
            for card in cards
        )
    return replace(ruleset, options=options, cards={"cards": cards})
