"""Refuses a change to the rules that cannot act, since a run would report that it moves no figure."""

import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace

from citadels_sim.engine.card_columns import EFFECT
from citadels_sim.engine.effect_language import CHOOSE_RIVAL
from citadels_sim.engine.effects import Constants, Effect, always, constant
from citadels_sim.engine.effects_in_play import Held
from citadels_sim.engine.rules import ADDED, Edit, Ruleset, read_rules, setting_key
from citadels_sim.inputs.documents import Place
from citadels_sim.inputs.names import normal
from citadels_sim.inputs.snapshot import doubt

Seated = tuple[Ruleset, int]  # a set of rules, and the number of players

_PRESENCE = ("copies", "optional")  # the columns that put a card in the deck, or take it out


@dataclass(frozen=True)
class _Change:
    key: Hashable  # it is the same in every variant that has this change, whatever its numbers
    where: object
    why_idle: str  # empty if it can act
    way_on: str = "Leave the change out, or use rules under which it acts."


def refuse_idle_changes(tables: Iterable[Seated], mixtures: Iterable[Seated] = ()) -> None:
    """Refuse a change that is idle in every variant of a run. The `mixtures` are read only while one seems so."""
    changes = [change for table in tables for change in _changes(*table)]
    acting = {each.key for each in changes if not each.why_idle}
    idle = [each for each in changes if each.key not in acting]
    for table in mixtures if idle else ():
        acting = {each.key for each in _changes(*table) if not each.why_idle}
        if not (idle := [each for each in idle if each.key not in acting]):
            return
    for change in idle:
        doubt(change.where, change.why_idle, change.way_on)


def _changes(ruleset: Ruleset, seats: int) -> Iterator[_Change]:
    for edit, (before, where) in ruleset.edits.items():
        if ruleset.value_at(edit) != before:
            change = (
                _of_card(ruleset, edit, before, where)
                if edit.file
                else _of_option(ruleset, seats, edit, where)
            )
            if not (change.why_idle and _is_copied_from_a_preset(ruleset, edit, where)):
                yield change
    for held in ruleset.effects.held:
        yield from _of_effects(ruleset, seats, held)


def _is_copied_from_a_preset(ruleset: Ruleset, edit: Edit, where: object) -> bool:
    """A file or a mapping may spell out an edition, with settings that are idle at some tables or in some decks."""
    if not isinstance(where, Place) or not where.keys or edit.column == ADDED:
        return False
    first, *others = (read_rules(ruleset.game, name).value_at(edit) for name in ruleset.game.presets)
    return first != ruleset.value_at(edit) and ruleset.value_at(edit) in others


def _of_option(ruleset: Ruleset, seats: int, edit: Edit, where: object) -> _Change:
    reason = ruleset.game.idle_options(ruleset.record(seats)).get(edit.name)
    return _Change(edit, where, f"{edit.name} changes nothing, since {reason}." if reason else "")


def _of_card(ruleset: Ruleset, edit: Edit, before: object, where: object) -> _Change:
    is_in_play = _is_in_play(ruleset, edit)
    if edit.column == ADDED:  # any card of one `add` may be left out, but not all
        problem = "" if is_in_play else "no card that is added here is in play."
        return _Change(
            (ADDED, str(where)), where, problem, "Give one some `copies`, and do not make it optional."
        )
    if edit.column == "colour":  # which can decide whether the options leave a card out
        is_in_play = is_in_play and _is_in_play(ruleset.with_cell(edit, before), edit)
    # One who takes a card out may keep their other changes to it.
    for removal in (replace(edit, column=column) for column in _PRESENCE):
        if not is_in_play and removal in ruleset.edits:
            is_in_play = _is_in_play(ruleset.with_cell(removal, ruleset.edits[removal][0]), edit)
    problem = f"{edit.name}.{edit.column} changes nothing, since that card is not in play under these rules."
    return _Change(edit, where, "" if is_in_play else problem, "" if is_in_play else _way_in(ruleset, edit))


def _is_in_play(ruleset: Ruleset, edit: Edit) -> bool:
    return any(card["name"] == edit.name for card in ruleset.in_play(edit.file))


def _way_in(ruleset: Ruleset, edit: Edit) -> str:
    for column, value in (("copies", 1), ("optional", False)):
        changed = ruleset.with_cell(replace(edit, column=column), value)
        if column != edit.column and _is_in_play(changed, edit):
            return f'Add "{edit.name}.{column}={str(value).lower()}" to the rules, or leave the change out.'
    return "Use rules that have the card, or leave the change out."


def _of_effects(ruleset: Ruleset, seats: int, held: Held) -> Iterator[_Change]:
    key = f"{held.name}.{EFFECT}"
    where = ruleset.places.get(setting_key(held.setting))
    if where is None:  # it is the game's own
        return
    if isinstance(held.setting, str):
        absent = f"the {held.name} has an effect, but is not in this game of {seats} players."
        yield _Change(key, where, "" if held.numbers else absent)
    for effect in held.effects if held.numbers else ():
        reason = _why_idle(ruleset, seats, held, effect)
        problem = f'the effect of "{held.name}" can never act as "{effect.text}" says, since {reason}.'
        shape = re.sub(r"[\d.]+", "", effect.text)
        yield _Change((key, shape), where, problem if reason else "", "Correct it, or write none.")


def _why_idle(ruleset: Ruleset, seats: int, held: Held, effect: Effect) -> str:
    language = ruleset.game.effects
    assert language
    steps, names = language.every_step, [name for name, _ in effect.steps]
    if reason := language.why_never(ruleset.record(seats), held.kind, held.numbers, effect.trigger, names):
        return reason
    if seats == 1 and (language.triggers[effect.trigger].has_rival or CHOOSE_RIVAL in names):
        return "a lone player has no rival"
    known = _known_names(ruleset, held, effect)
    if effect.condition and always(effect.condition, known) == 0:
        return "its condition is never true"
    nothing = [
        (name, amount)
        for name, amount in effect.steps
        if (value := always(amount, known)) is not None
        and max(steps[name].low, min(value, steps[name].high)) // 1 == 0
    ]
    for (
        name,
        amount,
    ) in nothing:  # a plain 0 beside other steps is one value of a sweep, as in "pay 0 then draw 1"
        if constant(amount) is None or len(nothing) == len(effect.steps):
            return f"the amount of `{name}`, which is rounded down, is always 0"
    return ""


def _known_names(ruleset: Ruleset, held: Held, effect: Effect) -> Constants:
    """Return each name such as `is_red` that cannot vary, since the card is absent or is the holder itself."""
    language = ruleset.game.effects
    assert language
    trigger = language.triggers[effect.trigger]
    words = ruleset.vocabularies[trigger.subject].words if trigger.subject else {}
    known = {
        f"is_{normal(name)}": float(bool(mask & held.numbers))
        for name, mask in words.items()
        if not mask or trigger.is_about_holder
    }
    features = (*ruleset.game.features, *language.features)
    return {name: each for name, each in known.items() if name not in features} | {
        f"{prefix}_{normal(name)}": 0.0
        for prefix, family in language.families.items()
        for name, mask in ruleset.vocabularies[family.kind].words.items()
        if not mask
    }
