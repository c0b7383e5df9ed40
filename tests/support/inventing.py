"""Drawing effects at random, to put before a referee.

Each new shape of effect must be compiled, so they come from a fixed pool. A shape is what follows the
trigger, with `{LEAST-MOST}` for each number. A holder's effects of one trigger are compiled together,
so they are one shape, with `;` between them.
"""

import re
from dataclasses import dataclass
from itertools import takewhile

from tests.support.effect_language import CHOOSE, parse

SHARE_OF_TABLES = 1 / 3
MOST_STEPS = 8
ABOUT_A_SUBJECT = re.compile(r"\b(?:is_\w+|cost|value|same_colour|rank|money|has_annex)\b")


@dataclass(frozen=True)
class Trigger:
    steps: list
    subject: str = ""  # a pattern for the features of what sets it off
    has_rival: bool = False


def fits(shape, name, trigger):
    effects = parse(written(name, shape))
    if name == "action" and len(effects) > 1:
        return False
    if not all(re.fullmatch(trigger.subject, feature) for feature in ABOUT_A_SUBJECT.findall(shape)):
        return False
    return all(
        all(step.plain_word in trigger.steps for step in effect.steps)
        and (CHOOSE in trigger.steps or not effect.asks)
        and (trigger.has_rival or not needs_a_rival(effect))
        for effect in effects
    )


def needs_a_rival(effect):
    """Whether it speaks of one before it has chosen any."""
    before = [step for side in effect.sides for step in takewhile(lambda step: step.word != CHOOSE, side)]
    return "their_" in effect.condition or any(step.has_rival or "their_" in step.amount for step in before)


def written(trigger, shape):
    return "; ".join(trigger + part for part in shape.split(";"))


def draw_effects(rng, triggers, shapes):
    """The text for one holder, with one or two triggers."""
    parts = [
        written(name, rng.choice([shape for shape in shapes if fits(shape, name, triggers[name])]))
        for name in rng.sample(list(triggers), rng.choice([1, 2]))
    ]
    text = rng.choice(["; ", "\n"]).join(parts)
    if sum(len(effect.steps) for effect in parse(text)) > MOST_STEPS:
        text = parts[0]
    return re.sub(r"\{(\d+)-(\d+)\}", lambda ends: str(rng.randint(*map(int, ends.groups()))), text)


def with_copies(names, rules):
    """The effect of a card with no copies gives views their keys, and a referee never sees that card."""
    return [name for name in names if rules.get(f"{name.lower().replace(' ', '_')}.copies") != 0]


def sometimes(with_inventions, draw_sitting):
    """A way to draw tables like `draw_sitting`, which adds inventions to some."""

    def draw(rng):
        sitting = draw_sitting(rng)
        return with_inventions(rng, sitting) if rng.random() < SHARE_OF_TABLES else sitting

    return draw


def everything_in(triggers):
    """The names under which a referee counts these triggers and their steps."""
    words = {word for trigger in triggers.values() for word in trigger.steps}
    return [
        *(f"on {name}" for name in triggers),
        *(f"step {word}" for word in sorted(words)),
        *["unpaid effect", "either", "handed over"],
    ]
