"""The checks for parts of the rules that never act: options, effects, cards' numbers, decisions and endings.

A shadow game under changed rules takes the real game's actions. A part acts if the two games come to differ.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from citadels_sim.engine.cards import Card
from citadels_sim.engine.effects_in_play import Held
from citadels_sim.engine.options import Choice, Option, Switch, WholeNumber
from citadels_sim.engine.rules import Ruleset, with_setting
from citadels_sim.engine.vocabulary import word
from citadels_sim.inputs.errors import InputError
from citadels_sim.runner.experiments import Column
from citadels_sim.runner.plan import Variant
from citadels_sim.runner.shadow import Shadow
from citadels_sim.stats.blocks import Measured
from citadels_sim.strategies.lookup import RANDOM as AT_RANDOM
from citadels_sim.verbs.checkup.checks import FINE, PROBLEM, RANDOM, WATCH, Check, Judgement
from citadels_sim.verbs.checkup.testbed import Testbed, played

_FIRST_GAMES = 200
_MORE = 0.25  # if nothing differs in those, strong and random players play this share of the usual
_MOST_KINDS = 40  # of card, whose numbers are tried one by one
_USUAL = 0.75  # a decision that offers this share of a deck's cards is meant for all of them


def idleness(bed: Testbed) -> Iterator[Check]:
    for held in filter(lambda each: each.numbers, bed.ruleset.effects.held):
        yield _check(
            bed, "effect", held.name, f"The effect of {held.name}", _acts(bed, [bed.ruleset], held), PROBLEM
        )
    if not bed.game.is_built_in:  # those have much that only other editions use
        yield from _options(bed)
        yield from _numbers(bed)
        yield from _unused(bed)


def _acts(bed: Testbed, others: Iterable[Ruleset], muted: Held | None = None) -> Measured | None:
    """Return the share of games that differ, under the first other rules that change any. None if there are none."""
    strong, found = bed.plan.variants[0], None
    chance = Variant("", bed.ruleset, [AT_RANDOM] * bed.seats)
    shadows, more = [Variant("", each, chance.scripts) for each in others], math.ceil(_MORE * bed.games)
    for table, games in ((strong, min(_FIRST_GAMES, more)), (strong, more), (chance, more)):
        for shadow in shadows:
            work = Shadow(replace(bed.plan, variants=[table, shadow]), range(games), muted)
            try:
                differing = int(played(bed.runner, work, "Checking the rules")["differs"][0])
            except InputError:  # the other rules cannot follow the same actions
                differing = games
            found = Measured.ratio(np.arange(games) < differing, np.ones(games), games)
            if differing:
                return found
    return found


def _changed(bed: Testbed, key: str, values: Iterable[object]) -> Iterator[Ruleset]:
    for value in values:
        with suppress(InputError):
            (ruleset := with_setting(bed.ruleset, key, value)[0]).record(bed.seats)
            yield ruleset


def _check(bed: Testbed, name: str, subject: str, what: str, share: Measured | None, if_idle: str) -> Check:
    assert share
    judgement, finding = Judgement(FINE), f"{what} comes into play in {share.value:.0%} of games."
    if not share.value:
        judgement = Judgement(if_idle, 1.0 if if_idle == PROBLEM else 0.0)
        finding = (
            f"{what} never acts: it made no difference to any game, of strong players or of random ones."
        )
    hint = bed.remedies.watch("watch the rules at work")
    return bed.check(name, subject, "share", share.rate, judgement, finding, hint)


def _options(bed: Testbed) -> Iterator[Check]:
    """An option that acts only when it is set far from its value may be a safeguard, so that is no problem."""
    for name, option in bed.game.options.items():
        near, far = _other_values(option, bed.ruleset.options[name])
        if share := _acts(bed, _changed(bed, name, near)):
            is_dead = not share.value and not ((wide := _acts(bed, _changed(bed, name, far))) and wide.value)
            what = (
                f"The option `{name}`"
                if share.value or is_dead
                else f"At {bed.ruleset.options[name]}, the option `{name}`"
            )
            yield _check(bed, "option", name, what, share, PROBLEM if is_dead else WATCH)


def _other_values(option: Option, now: object) -> tuple[list[object], list[object]]:
    """Return the values next to the present one, and the furthest."""
    match option, now:
        case Switch(), _:
            return [not now], []
        case WholeNumber(), int(number):
            return [number - 1, number + 1], [option.low, option.high]
        case Choice(), _:
            return [word(each) for each in option.choices if word(each) != now], []
    return [], []


def _numbers(bed: Testbed) -> Iterator[Check]:
    """Find a card's number that never acts, in a column that does act for other cards.

    That is a problem unless the card has a power that acts without it.
    """
    cost = bed.game.intervention and bed.game.intervention.cost_column
    for deck in (
        each for each in map(bed.ruleset.in_play, bed.ruleset.cards) if 0 < len(each) <= _MOST_KINDS
    ):
        for column in (each for each in deck[0] if each != "copies"):
            cards = [card for card in deck if type(card.get(column)) is int and card[column]]
            far = max((abs(card[column]) for card in cards), default=0)
            tried = [(card, _cell_acts(bed, card, column, [0, card[column] + far])) for card in cards]
            acting = [card for card, share in tried if share and share.value]
            if tried[1:] and not acting and column == cost and (share := tried[0][1]):
                yield _check(bed, "effect", column, f"The cards' `{column}`", share, WATCH)
            for card, share in tried if acting or len(tried) == 1 else ():
                if share and not share.value:
                    grade = WATCH if _has_power(bed, card, deck, acting) else PROBLEM
                    yield _check(
                        bed, "effect", card["name"], f"The `{column}` of {card['name']}", share, grade
                    )


def _cell_acts(bed: Testbed, card: Card, column: str, others: Iterable[object]) -> Measured | None:
    return _acts(bed, _changed(bed, f"{card['name']}.{column}", others))


def _has_power(bed: Testbed, card: Card, deck: Sequence[Card], acting: Sequence[Card]) -> bool:
    """A power is a word in a column that is filled for all the cards whose number acts, and not for every card."""
    words = (name for name, cell in card.items() if cell and isinstance(cell, str))
    powers = (
        name for name in words if all(each[name] for each in acting) and not all(each[name] for each in deck)
    )
    return any((share := _cell_acts(bed, card, name, [""])) and share.value for name in powers)


def _unused(bed: Testbed) -> Iterator[Check]:
    tables = bed.census(), bed.census(RANDOM)
    offered = np.sum([each.part["choices"][..., 0] for each in tables], (0, 1))
    never = tables[0].share(np.zeros(len(tables[0])))
    hint = bed.remedies.watch("watch the rules at work")

    def unused(name: str, subject: str, finding: str) -> Check:
        return bed.check(name, subject, "share", never.rate, Judgement(WATCH), finding, hint)

    cards = {card["name"] for file in bed.ruleset.cards for card in bed.ruleset.in_play(file)}
    for name, decision in bed.game.decisions.items():
        words = bed.ruleset.vocabularies[bed.game.questions[decision].kind].names
        is_offered = {
            card: bool(offered[decision, number]) for number, card in words.items() if card in cards
        }
        if not offered[decision].any():
            yield unused("unused", name, f"Nobody ever has a choice to make at `{name}`.")
        elif sum(is_offered.values()) >= _USUAL * len(is_offered):
            for card in (card for card, each in is_offered.items() if not each):
                yield unused("unused", card, f"{card} is never on offer at `{name}`, though most cards are.")
    for number, clause in list(enumerate(bed.game.endings.clauses))[1:] if bed.game.endings else ():
        if not any((each[Column.ENDING] == number).any() for each in tables):
            yield unused("ending", clause, f"The game can end when {clause}, but none ever does.")
