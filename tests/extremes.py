"""No deck, option or script that is accepted can overflow a field or index out of bounds.

Kernels notice either only with bounds checks on, so `test_conformance` runs this file in its checked run.
To search harder:

    NUMBA_BOUNDSCHECK=1 EXAMPLES=1000 python -m pytest tests/extremes.py
"""

import csv
import os
import random
from contextlib import suppress
from itertools import islice

import pytest
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st

import citadels_sim as cs
from citadels_sim.catalogue.trial import feature_reader
from citadels_sim.conformance import steps
from citadels_sim.engine.cards import REQUIRED
from citadels_sim.engine.effect_terms import readable_features
from citadels_sim.engine.options import Choice, Ordering, Several, Switch, WholeNumber
from citadels_sim.engine.rng import Stream
from citadels_sim.engine.rules import read_rules
from citadels_sim.engine.vocabulary import word
from citadels_sim.games import GAMES
from tests.support.replays import allowing_idle_changes
from tests.support.scenario import Scenario
from tests.test_conformance import each_game, subject

EXAMPLES = int(os.environ.get("EXAMPLES", 8))


def values_of(option):
    """Any that its declaration allows, and often the ends of a range."""
    match option:
        case WholeNumber(low=low, high=high):
            return st.sampled_from([high, low, low + 1]) | st.integers(low, high)
        case Switch():
            return st.booleans()
        case Several():
            return st.lists(
                st.sampled_from(option.choices).map(word), min_size=1, max_size=2, unique=True
            ).map("+".join)
        case Ordering():
            some = st.lists(st.sampled_from(option.choices).map(word), unique=True)
            return some.map(lambda names: "+".join(names) or "none")
        case Choice():
            return st.sampled_from(option.choices).map(word)
    return st.just("text {}")


@st.composite
def decks(draw, file, other_columns):
    """Each column has only a few values, so that whatever a card does, many others do too."""
    pools = {}
    for name, column in file.columns_with(other_columns).items():
        if name == "effect":
            continue
        pools[name] = draw(st.lists(values_of(column), min_size=1, max_size=6))
        pools[name] += [] if column.default is REQUIRED else draw(st.sampled_from([[], [column.default]]))
    kinds, luck = draw(st.sampled_from([64, 1, 2]) | st.integers(1, 64)), random.Random(draw(st.integers()))
    cards = []
    for number in range(100):
        label = f"{file.built_in.stem} {number}"
        card = {"name": label} | {name: luck.choice(pool) for name, pool in pools.items()}
        card |= {name: f"{name} of {label}" for name, value in card.items() if value == "text {}"}
        for copies in (card["copies"], 10, 1):  # fill the deck right up to its limit
            with suppress(cs.InputError):
                file.check_card(card)
                file.check_list([*cards, card | {"copies": copies}])
                cards.append(card | {"copies": copies})
                break
        if len(cards) == kinds:
            break
    return cards or reject()


@st.composite
def house_rules(draw, game, folder):
    rules = draw(st.fixed_dictionaries({}, optional={k: values_of(v) for k, v in game.options.items()}))
    other_columns = [f"other {number}" for number in range(draw(st.sampled_from([8, 4, 2, 1, 9])))]
    for name, file in game.card_files.items():
        cards, rules[name] = draw(decks(file, other_columns)), folder / f"{name}.csv"
        with rules[name].open("w", newline="") as sheet:
            csv.writer(sheet).writerows([cards[0], *(card.values() for card in cards)])
    return rules


@st.composite
def players(draw, game, vocabularies):
    """A built-in strategy, or one that reads every feature and has some fixed ideas."""
    if draw(st.booleans()):
        return draw(st.sampled_from(subject(game).strategies))
    ideas = {}
    for name, decision in game.decisions.items():
        options = st.sampled_from(list(vocabularies[game.questions[decision].kind].names.values()))
        ideas[name] = st.lists(options, min_size=1, max_size=6, unique=True)
    parent = draw(st.sampled_from(["random", "balanced"]))
    stubborn = {"extends": parent, **draw(st.fixed_dictionaries({}, optional=ideas))}
    return feature_reader(game, stubborn)


def playable(game, rules, seats):
    """Halve any number that is refused as too large for the deck, until it is accepted."""
    while True:
        try:
            ruleset = read_rules(game, rules)
            ruleset.record(seats)
            return ruleset
        except cs.InputError as error:
            name = error.problem.split()[0]
            if not isinstance(option := game.options.get(name), WholeNumber) or rules.get(name) == option.low:
                reject()
            rules[name] = max(option.low, rules.get(name, option.default) // 2)


@pytest.fixture(scope="module", autouse=True)
def any_rules():
    with allowing_idle_changes():
        yield


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    assert os.environ.get("NUMBA_BOUNDSCHECK") == "1"
    return tmp_path_factory.mktemp("decks")


@each_game
@settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_whatever_is_accepted_stays_within_bounds(game, folder, data):
    rules = data.draw(house_rules(game, folder), label="rules")
    seats, seed = data.draw(st.sampled_from(game.player_counts), label="seats"), data.draw(st.integers(0, 99))
    ruleset = playable(game, rules, seats)
    table = [data.draw(players(game, ruleset.vocabularies), label="player") for _ in range(2)]
    table = (table * seats)[:seats]
    cs.simulate(game.name, table, rules=rules, games=30, seed=seed, workers=1)

    played, stream = Scenario(game.name, table, rules, seed), Stream.new()
    for step in islice(steps(played), 150):
        if step % 30 == seed % 30:
            subject(game).check_imagined(played, stream)


@pytest.mark.parametrize("game", [each for each in GAMES if each.effects], ids=lambda game: game.name)
@pytest.mark.parametrize("seed", range(3))
def test_effects_stay_within_bounds_wherever_they_act(game, folder, seed):
    """Every card takes each step at its largest, and one card of each trigger reads every feature that it may."""
    language, luck = game.effects, random.Random(seed)
    if game.name == "citadels":
        rules = {"extends": list(game.presets)[2 * seed], "duplicates": "allowed", "max_rounds": 1000}
    else:
        rules = {"length": "long", "overflow": ["checks", "lost"][seed % 2]}
    features = readable_features(game).values()
    cards = [card["name"] for card in read_rules(game, rules).in_play("cards") if card.get("annex", True)]
    for number, name in enumerate(cards):
        key, trigger = list(language.triggers.items())[number % len(language.triggers)]
        steps = {each: language.every_step[each] for each in language.steps_of(trigger)}
        step = luck.choice([each for each in steps if each not in ("choose rival", "nothing")])
        amount = luck.choice([steps[step].low, steps[step].high]) if steps[step].has_amount else ""
        counted = [each for each in steps if steps[each].has_amount]
        if number < len(language.triggers) and step != "discount" and counted:
            names = [each.name for each in features if each.kind in (None, trigger.subject)]
            step, amount = counted[0], f"max({', '.join(names)})"
        rival = "choose rival then " if steps[step].needs_rival and not trigger.has_rival else ""
        rules[f"{name}.effect"] = f"{key}: {rival}{step} {amount}"
        if trigger.may_ask and step != "discount" and luck.random() < 0.3:
            rules[f"{name}.effect"] += " or nothing"
    for players in ("4xrandom", "balanced,3xrandom", "4xmaster"):
        assert cs.simulate(game.name, players, rules=rules, games=100, seed=seed, workers=1).run["effects"]
    assert cs.replay(game.name, "4xrandom", rules=rules, seed=seed).events
