"""The listings of the games and of each game's rules, strategies and features, all made from their declarations."""

import os
from itertools import compress
from typing import Any

from citadels_sim.catalogue import all_games, find_game
from citadels_sim.engine.cards import EFFECT, Card, CardSource, Columns
from citadels_sim.engine.effect_language import THEY
from citadels_sim.engine.effect_terms import readable_features
from citadels_sim.engine.effect_wording import with_amount
from citadels_sim.engine.effects_in_play import new_holders
from citadels_sim.engine.game import Game
from citadels_sim.engine.rules import Ruleset, RulesSpec, preset_and_changes, read_rules
from citadels_sim.reporting.document import Finding, Grid, Note
from citadels_sim.reporting.wording import game_caveat, written_value
from citadels_sim.strategies.lookup import built_in_names, read_script
from citadels_sim.strategies.network.player import LEARNED
from citadels_sim.strategies.network.policy import SUMMARY
from citadels_sim.verbs.findings import describe_caveat
from citadels_sim.verbs.result import Listing

_NEW_EFFECT = "a new effect"


def list_games() -> Listing:
    """List the games, in the table `games`."""
    rows = [
        {
            "game": game.name,
            "title": game.title,
            "players": " to ".join(map(str, sorted({game.player_counts[0], game.player_counts[-1]}))),
            "designer": game.designer,
            "caveat": game.caveat,
        }
        for game in all_games()
    ]
    return _listing(None, {"games": rows})


def list_rules(
    game: str,
    *,
    rules: RulesSpec | None = None,
    cards: str | os.PathLike[str] | None = None,
    columns: Columns = None,
    powers_by_name: bool = True,
) -> Listing:
    """Return the tables `presets`, `options` and `metrics`, and one for each card file.

    If the rules or the cards differ from a preset's, the table `changes` comes first.
    A game with effects also has `triggers`, `steps` and `readable`, and in `powers` what each card does.
    The other arguments are those of `simulate`, and choose the cards that are listed.
    """
    found = find_game(game)
    ruleset = read_rules(found, rules, CardSource(cards, columns, powers_by_name))
    presets = [
        {
            "preset": name,
            "help": preset.help,
            "changes": " ".join(f"{k}={written_value(v)}" for k, v in preset.settings.items()),
        }
        for name, preset in found.presets.items()
    ]
    options = [
        {"option": name, "default": option.default, "values": option.allowed, "help": option.help}
        for name, option in found.options.items()
    ]
    options += [
        {"option": name, "default": None, "values": "a file", "help": file.help}
        for name, file in found.card_files.items()
    ]
    metrics = [
        {"metric": name, "unit": metric.unit or "rate", "margin": metric.margin, "help": metric.help}
        for name, metric in found.metrics.by_name.items()
    ]
    lists = {name: list(map(dict, listed)) for name, listed in ruleset.cards.items()}
    return _listing(
        found,
        {
            **_changes(ruleset),
            "presets": presets,
            "options": options,
            "metrics": metrics,
            **lists,
            **_effects(ruleset),
        },
    )


def _changes(ruleset: Ruleset) -> dict[str, list[dict[str, Any]]]:
    usual = read_rules(ruleset.game, preset_and_changes(ruleset)[0])
    does, did, new = ruleset.in_words(), usual.in_words(), new_holders(ruleset.game, ruleset.options)
    rows: list[tuple[str, str, str | None]] = [
        (name, _in_place_of(ruleset.options[name], usual.options[name]), option.help)
        for name, option in ruleset.game.options.items()
        if ruleset.options[name] != usual.options[name]
    ]
    for kind, listed in {**ruleset.cards, **new}.items():
        before = {card["name"]: card for card in usual.cards.get(kind, ())}
        for card in listed:
            if card != (old := before.pop(card["name"], {})):
                change = (
                    _edits(card, old) if old else f"a new {kind if kind in new else 'card'}: {_cells(card)}"
                )
                rows.append((card["name"], change, does.get(card["name"])))
        rows += [(", ".join(before), "left out", None)] if before else []
    characters = (each.name for each in ruleset.effects.held if isinstance(each.setting, str))
    rows += [(name, _NEW_EFFECT, does[name]) for name in characters if does[name] != did.get(name)]
    return (
        {"changes": [dict(zip(("name", "change", "does"), row, strict=True)) for row in rows]} if rows else {}
    )


def _in_place_of(value: object, old: object) -> str:
    return f"{written_value(value) or 'empty'}, in place of {written_value(old) or 'empty'}"


def _cells(card: Card) -> str:
    told = {column: written_value(value) for column, value in card.items() if column not in ("name", EFFECT)}
    return ", ".join(
        f"{column} {value}" for column, value in told.items() if value not in ("", "none", "false")
    )


def _edits(card: Card, old: Card) -> str:
    return "; ".join(
        _NEW_EFFECT if column == EFFECT else f"{column} {_in_place_of(value, old.get(column))}"
        for column, value in card.items()
        if value != old.get(column)
    )


def _effects(ruleset: Ruleset) -> dict[str, list[dict[str, Any]]]:
    if not (language := ruleset.game.effects):
        return {}
    subjects = {None, *(each.subject for each in language.triggers.values())}
    return {
        "powers": [{"name": name, "does": text} for name, text in ruleset.in_words().items()],
        "triggers": [
            {
                "trigger": name,
                "acts": each.words,
                "about": each.subject,
                "steps": ", ".join(name for name in language.steps_of(each) if not name.startswith(THEY)),
                "has": ", ".join(compress(("a rival", "questions"), (each.has_rival, each.may_ask))) or None,
            }
            for name, each in language.triggers.items()
        ],
        "steps": [
            {
                "step": f"{name} N" if each.has_amount else name,
                "does": with_amount(each, "N"),
                "range": f"{each.low} to {each.high}" if each.has_amount else None,
            }
            for name, each in sorted(language.steps.items(), key=lambda pair: pair[1].act is None)
        ],
        "readable": [
            {"of": kind or "the owner", "features": ", ".join(names)}
            for kind in sorted(subjects, key=lambda each: each or "")
            if (
                names := [name for name, each in readable_features(ruleset.game).items() if each.kind == kind]
            )
        ],
    }


def list_strategies(game: str) -> Listing:
    """List the built-in strategies, in the tables `strategies` and `parameters`."""
    found = find_game(game)
    scripts = [read_script(found, name) for name in built_in_names(found)]
    learned = f"One more player, {LEARNED}: {SUMMARY}"
    strategies = [
        {
            "strategy": each.label,
            "extends": each.parent.label if each.parent else None,
            "summary": each.summary,
        }
        for each in scripts
    ]
    parameters = [
        {
            "strategy": each.label,
            "parameter": name,
            "value": parameter.value,
            "min": parameter.low,
            "max": parameter.high,
        }
        for each in scripts
        for name, parameter in each.parameters.items()
        if each.parent and parameter != each.parent.parameters.get(name)
    ]
    home = found.folder / "strategies" if found.folder else "the game's `scripts`"
    note = f"To start a script of your own, copy one from {home}"
    return _listing(found, {"strategies": strategies, "parameters": parameters}, learned, note)


def list_features(game: str) -> Listing:
    """List all that a script can name, in the tables `decisions`, `options` (the actions) and `features`."""
    found = find_game(game)
    decisions = [
        {"decision": name, "chooses": found.questions[decision].kind, "help": found.questions[decision].help}
        for name, decision in found.decisions.items()
    ]
    features = [
        {"feature": each.name, "of": each.kind or "position", "help": each.help}
        for each in sorted(found.features.values(), key=lambda each: each.kind or "")
    ]
    note = (
        "`is_NAME` is true of the option with that name. A feature of the position works in every decision."
    )
    return _listing(
        found, {"decisions": decisions, "options": _option_names(found), "features": features}, note
    )


def _option_names(game: Game) -> list[dict[str, Any]]:
    vocabularies = read_rules(game, None).vocabularies
    kinds = dict.fromkeys(question.kind for question in game.questions.values())
    return [{"kind": kind, "names": ", ".join(vocabularies[kind].words)} for kind in kinds]


def _listing(game: Game | None, tables: dict[str, list[dict[str, Any]]], *notes: str) -> Listing:
    grids = [
        Grid(name.capitalize(), list(rows[0]), [list(map(written_value, row.values())) for row in rows])
        for name, rows in tables.items()
        if rows
    ]
    caveat = describe_caveat(game) if game else {}
    return Listing(tables, [*map(Finding, game_caveat(caveat)), *grids, *map(Note, notes)], caveat)
