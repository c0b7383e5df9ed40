"""The effects of docs/effects.md, as the referees read them. It imports nothing from the simulator."""

import math
import re
from dataclasses import dataclass
from functools import cache

from tests.support.arithmetic import evaluate

EFFECT = re.compile(r"\s*(\w+)(?:\s+if\b(.+?))?\s*:(.+)")


@dataclass(frozen=True)
class Effect:
    trigger: str
    condition: str
    steps: tuple  # of (word, amount)


@cache
def parse(text):
    """One card's or character's effects, in the order written."""
    effects = []
    for part in re.split(r"[;\n]", text or ""):
        if part.strip() not in ("", "none"):
            trigger, condition, body = EFFECT.fullmatch(part).groups()
            steps = tuple(tuple(step.split(maxsplit=1)) for step in re.split(r"\bthen\b", body))
            effects.append(Effect(trigger, condition or "true", steps))
    return tuple(effects)


class Owner:
    """A player whose effects are set off, perhaps by a card.

    A game's subclass has `RANGES`, a method for each step, `read(feature)`, `purse()` and `note(name)`.
    """

    def __init__(self, table, player, card=None):
        self.table = table
        self.player = player
        self.card = card

    def amount(self, word, text):
        least, most = self.RANGES[word]
        return min(most, max(least, math.floor(evaluate(text, self.read))))

    def that_hold(self, text, trigger):
        """Each condition is read only when its effect is reached."""
        for effect in parse(text):
            if effect.trigger == trigger and evaluate(effect.condition, self.read):
                yield effect

    def set_off(self, trigger, source, text):
        for effect in self.that_hold(text, trigger):
            for word, expression in effect.steps:
                amount = self.amount(word, expression)
                if word == "pay" and amount > self.purse():
                    self.note("unpaid effect")
                    break
                if amount:
                    self.expect_step(source, word, amount)
                    self.note(f"on {trigger}")
                    self.note(f"step {word}")
                    getattr(self, word)(amount)

    def expect_step(self, source, word, amount):
        """The docs do not give the exact `words`, so they need only hold the amount."""
        replay = self.table.replay
        fields = {"seat": self.player.seat, "source": source, "step": word, "amount": amount}
        event = replay.take("effect", {"event": "effect", **fields})
        replay.agree("effect", {"event": "effect", **fields, "words": event.get("words")}, event)
        if str(abs(amount)) not in re.findall(r"\d+", event["words"]):
            replay.fail("effect.words", f"words with {abs(amount)}", event["words"])
