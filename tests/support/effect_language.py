"""The effects of docs/effects.md, as the referees read them. It imports nothing from the simulator."""

import math
import re
from dataclasses import dataclass
from functools import cache

from tests.support.arithmetic import evaluate

CHOOSE = "choose rival"
ASKING = {CHOOSE, "discard", "search", "pick", "guess"}
CHANGING_A_RULE = {"discount", "keep", "gather", "complete", "killed", "robbed", "destroyed"}
WITH_THE_RIVAL = {"they pay", "they discard", "look", "take", "pick", "guess"}
OTHER_STEPS = {"nothing", "gain", "pay", "lose", "draw", "steal", "score", "builds", "bank"}
SIDES = ["first", "second", "third", "fourth"]
MOST_WAITING = 32

WORD = rf"(?:they )?(?:{'|'.join(sorted(ASKING | CHANGING_A_RULE | WITH_THE_RIVAL | OTHER_STEPS))})\b"
EFFECT = re.compile(r"\s*(\w+)(?:\s+if\b(.+?))?\s*:(.+)")
STEP = re.compile(rf"\s*({WORD})\s*(.*?)\s*")
# An amount may have `or`, `and` or a comma in it too, so they part steps only if a step follows.
OR = re.compile(rf"\bor\s+(?={WORD})")
THEN = re.compile(rf"(?:\bthen\b|\band\b|,)\s*(?={WORD})")

OVER_RIVALS = {
    "rival_": lambda _, theirs: max(theirs, default=0),
    "lowest_rival_": lambda _, theirs: min(theirs, default=0),
    "total_rival_": lambda _, theirs: sum(theirs),
    "most_": lambda mine, theirs: all(mine > each for each in theirs),
    "fewest_": lambda mine, theirs: all(mine < each for each in theirs),
}


@dataclass(frozen=True)
class Step:
    word: str
    amount: str  # empty if it has none

    @property
    def is_handed_over(self):
        """Whether it is an ordinary step, which the rival carries out."""
        return self.word.startswith("they ") and self.word not in WITH_THE_RIVAL

    @property
    def has_rival(self):
        return self.is_handed_over or self.word in WITH_THE_RIVAL

    @property
    def plain_word(self):
        return self.word.removeprefix("they ") if self.is_handed_over else self.word


@dataclass(frozen=True)
class Effect:
    trigger: str
    condition: str
    sides: tuple  # of series of steps: one, unless it has an `or`

    @property
    def steps(self):
        return [step for side in self.sides for step in side]

    @property
    def asks(self):
        return len(self.sides) > 1 or any(step.plain_word in ASKING for step in self.steps)

    @property
    def changes_a_rule(self):
        return self.sides[0][0].word in CHANGING_A_RULE


@cache
def parse(text):
    """One card's or character's effects, in the order written."""
    effects = []
    for part in re.split(r"[;\n]", text or ""):
        if part.strip() not in ("", "none"):
            trigger, condition, body = EFFECT.fullmatch(part).groups()
            sides = tuple(
                tuple(Step(*STEP.fullmatch(step).groups()) for step in THEN.split(side))
                for side in OR.split(body)
            )
            effects.append(Effect(trigger, condition or "true", sides))
    return tuple(effects)


class Agenda:
    """The effects that wait to ask, and the one that is asking. `texts` are all the effects in a game."""

    def __init__(self, texts):
        effects = [effect for text in texts for effect in parse(text)]
        self.can_ask = any(effect.asks for effect in effects)
        self.words = {step.plain_word for effect in effects for step in effect.steps}
        self.waiting = []
        self.asker = None

    def add(self, owner, trigger):
        if len(self.waiting) < MOST_WAITING:
            self.waiting.append((owner, trigger))

    def settle(self):
        while self.waiting:
            self.asker, trigger = self.waiting.pop(0)
            self.asker.act(trigger)
        self.asker = None

    def view(self):
        """The keys that it adds to a view."""
        if not self.can_ask:
            return {}
        asker = self.asker
        return {"asking": asker and {"source": asker.source, "rival": asker.rival and asker.rival.seat}}


class Owner:
    """A player with the effects `text` of one card or character, perhaps set off by a subject or a rival.

    A game's subclass has `RANGES`, `has_feature(name)`, `feature(player, name)`, `is_possible(word, amount)`,
    `note(name)` and a method for each step, which returns False if the effect must stop after it.
    Its table has an `agenda`, and the methods `others` and `ask`.
    """

    def __init__(self, table, player, source, text, subject=None, rival=None):
        self.table = table
        self.player = player
        self.source = source
        self.text = text
        self.subject = subject
        self.rival = rival

    def facing(self, rival):
        return type(self)(self.table, self.player, self.source, self.text, self.subject, rival)

    def doer(self, step):
        if not step.is_handed_over:
            return self
        return type(self)(self.table, self.rival, self.source, self.text, self.subject, self.player)

    # Reading

    def read(self, name):
        if self.has_feature(name):
            return self.feature(self.player, name)
        if name.startswith("their_"):
            return self.feature(self.rival, name.removeprefix("their_"))
        [prefix] = [prefix for prefix in OVER_RIVALS if name.startswith(prefix)]
        players = [self.player, *self.table.others(self.player)]
        mine, *theirs = (self.feature(player, name.removeprefix(prefix)) for player in players)
        return OVER_RIVALS[prefix](mine, theirs)

    def amount(self, step):
        if not step.amount:
            return 1
        least, most = self.RANGES[step.plain_word]
        return min(most, max(least, math.floor(evaluate(step.amount, self.read))))

    def that_hold(self, trigger, changing_a_rule=False):
        """Each condition is read only when its effect is reached."""
        for effect in parse(self.text):
            is_wanted = (effect.trigger, effect.changes_a_rule) == (trigger, changing_a_rule)
            if is_wanted and evaluate(effect.condition, self.read):
                yield effect

    def rule_changes(self, trigger, word):
        """The amounts of one step that changes a rule."""
        effects = self.that_hold(trigger, changing_a_rule=True)
        return [self.amount(step) for effect in effects for step in effect.steps if step.word == word]

    def can_begin(self, steps):
        """Whether the first of these steps can be taken."""
        if not steps or steps[0].word == "nothing":
            return True
        if steps[0].word == CHOOSE:
            return bool(self.targets(steps[1:]))
        return self.doer(steps[0]).is_possible(steps[0].plain_word, self.amount(steps[0]))

    def targets(self, steps):
        return [rival for rival in self.table.others(self.player) if self.facing(rival).can_begin(steps)]

    # Acting

    def set_off(self, trigger):
        if any(effect.asks for effect in parse(self.text) if effect.trigger == trigger):
            self.table.agenda.add(self, trigger)
        else:
            self.act(trigger)

    def act(self, trigger):
        rival = self.rival
        for effect in self.that_hold(trigger):
            self.carry_out(trigger, self.choose_side(effect))
            self.rival = rival

    def choose_side(self, effect):
        if len(effect.sides) == 1:
            return effect.sides[0]
        sides = {name: side for name, side in zip(SIDES, effect.sides, strict=False) if self.can_begin(side)}
        self.note("either" if sides else "unpaid effect")
        return sides[self.table.ask(self.player, "either", sides)] if sides else ()

    def carry_out(self, trigger, steps):
        for place, step in enumerate(steps):
            if not self.can_begin(steps[place:]):
                self.note("unpaid effect")
                return
            amount = self.amount(step)
            if amount == 0:
                continue
            self.note(f"on {trigger}")
            self.note(f"step {step.plain_word}")
            if step.is_handed_over:
                self.note("handed over")
            if step.word == CHOOSE:
                by_seat = {f"seat {rival.seat}": rival for rival in self.targets(steps[place + 1 :])}
                self.rival = by_seat[self.table.ask(self.player, "target", by_seat)]
            elif step.word != "nothing":
                self.expect_step(step, amount)
                if getattr(self.doer(step), step.plain_word.replace(" ", "_"))(amount) is False:
                    return

    def expect_step(self, step, amount):
        """The docs do not give the exact `words`, so they need only hold the amount."""
        replay = self.table.replay
        fields = {"seat": self.player.seat, "source": self.source, "step": step.word, "amount": amount}
        if step.has_rival:
            fields["rival"] = self.rival.seat
        event = replay.take("effect", {"event": "effect", **fields})
        replay.agree("effect", {"event": "effect", **fields, "words": event.get("words")}, event)
        if step.amount and str(abs(amount)) not in re.findall(r"\d+", event["words"]):
            replay.fail("effect.words", f"words with {abs(amount)}", event["words"])
