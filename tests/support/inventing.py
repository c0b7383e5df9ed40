"""Drawing effects at random, to put before a referee.

Each new shape of effect must be compiled, so they come from a fixed pool. A shape is what follows the
trigger, with `{LEAST-MOST}` for each number. A holder's effects of one trigger are compiled together,
so they are one shape, with `;` between them.
"""

import re

from tests.support.effect_language import parse

SHARE_OF_TABLES = 1 / 3
ABOUT_A_CARD = re.compile(r"\b(is_\w+|cost|value|same_colour|rank|money|has_annex)\b")


def fits(shape, trigger, steps, has_card):
    """Whether a trigger can have this shape, given its steps and whether a card sets it off."""
    effects = parse(written(trigger, shape))
    if (trigger == "action" and len(effects) > 1) or (ABOUT_A_CARD.search(shape) and not has_card):
        return False
    return all(word in steps for effect in effects for word, _ in effect.steps)


def written(trigger, shape):
    return "; ".join(trigger + part for part in shape.split(";"))


def draw_effects(rng, triggers, shapes):
    """The text for one holder, with one or two triggers. `triggers` has the last arguments of `fits`."""
    parts = [
        written(trigger, rng.choice([shape for shape in shapes if fits(shape, trigger, *triggers[trigger])]))
        for trigger in rng.sample(list(triggers), rng.choice([1, 2]))
    ]
    text = rng.choice(["; ", "\n"]).join(parts)
    return re.sub(r"\{(\d+)-(\d+)\}", lambda ends: str(rng.randint(*map(int, ends.groups()))), text)


def sometimes(with_inventions, draw_sitting):
    """A way to draw tables like `draw_sitting`, which adds inventions to some."""

    def draw(rng):
        sitting = draw_sitting(rng)
        return with_inventions(rng, sitting) if rng.random() < SHARE_OF_TABLES else sitting

    return draw


def everything_in(triggers):
    """The names under which a referee counts these triggers and their steps."""
    words = {word for steps, _ in triggers.values() for word in steps}
    return [
        *(f"on {name}" for name in triggers),
        *(f"step {word}" for word in sorted(words)),
        "unpaid effect",
    ]
