"""What a game says about its effects: the triggers, the steps, what may be read, and who may hold one."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any, TypeVar

from citadels_sim.engine.features import Features
from citadels_sim.engine.options import Option
from citadels_sim.engine.triggers import MAX_KINDS, MAX_TRIGGERS
from citadels_sim.engine.vocabulary import Question, Vocabulary, word
from citadels_sim.jit.bits import Mask
from citadels_sim.jit.kernels import kernel

F = TypeVar("F", bound=Callable[..., Any])
Code = Callable[..., Any]

THEY = "they "  # before a step, it makes the rival carry it out
CHOOSE_RIVAL, NOTHING = "choose rival", "nothing"  # steps that every game with questions has
Branch = IntEnum("Branch", "FIRST SECOND THIRD FOURTH", start=0)  # of those that are joined by `or`


@dataclass(frozen=True)
class Trigger:
    number: int
    words: str  # as they begin a sentence, such as "At the end of the game"
    subject: str | None  # the vocabulary of the thing that sets it off
    steps: Sequence[str] | None  # those that it allows, if not every one that has code
    is_single: bool  # a holder may have only one effect with it
    is_about_holder: bool  # the thing that sets it off is always the card that has the effect
    has_rival: bool  # a rival sets it off
    may_ask: bool


@dataclass(frozen=True)
class EffectStep:
    words: str  # an order, with {} for the amount. A word may end in (s)
    low: int = 1
    high: int = 1
    act: Code | None = None
    is_possible: Code | None = None
    with_rival: bool = False  # its kernels also take the rival
    is_theirs: bool = False  # they take the rival in the owner's place
    decision: int | None = None  # that it asks
    options: Code | None = None

    @property
    def has_amount(self) -> bool:
        return self.low < self.high

    @property
    def needs_rival(self) -> bool:
        return self.with_rival or self.is_theirs


@dataclass(frozen=True)
class Holders:
    kind: str  # their vocabulary
    # The card file whose column `effect` has their effects. Without one, the rules have NAME.effect.
    file: str | None
    names: Mapping[str, str]  # if there is no file, each spelling of each holder, with the proper one
    words: Vocabulary | None  # if the game has no vocabulary of them
    columns: Mapping[str, Option] = field(default_factory=dict)  # of a new one, if the rules may add some


@dataclass(frozen=True)
class Family:
    """A truth for each name of a vocabulary, such as `playing_king`."""

    kind: str
    words: str  # a clause for yes and one for no, around |, with {} for the name
    members: Code  # members(table, rules) gives the set for which it is true


class Effects:
    """A game's own language of effects."""

    def __init__(self) -> None:
        self.triggers: dict[str, Trigger] = {}
        self.steps: dict[str, EffectStep] = {}
        self.kinds: list[Holders] = []
        self.features = Features()  # those that an effect may read, besides the game's own
        self.families: dict[str, Family] = {}  # by the first word of their names
        # The wording of each feature whose help does not fit into a sentence: a noun, or two clauses around |.
        self.wording: dict[str, str] = {}
        self.branch_decision: int | None = None
        # why_never(rules, kind, holder, trigger, steps) says in a clause why an effect cannot act, if so.
        self.why_never: Callable[[Any, str, Mask, str, Sequence[str]], str] = lambda *_: ""

    def holders(
        self,
        names: type[IntEnum],
        kind: str | None = None,
        aliases: Mapping[str, IntEnum] | None = None,
        columns: Mapping[str, Option] | None = None,
    ) -> int:
        """Let each member have an effect, as `NAME.effect`. If `kind` is given, that vocabulary numbers them.

        With `columns`, the rules may list new ones under the key `kind`, and the game's hooks get them among the cards.
        Returns what to add to a trigger to fire it for these holders, which is 0 for the first that are declared.
        """
        spellings = {word(each): word(each) for each in names} | {
            alias: word(each) for alias, each in (aliases or {}).items()
        }
        own = None if kind else Vocabulary.of(names)
        return self._add(Holders(kind or names.__name__.lower(), None, spellings, own, columns or {}))

    def cards(self, file: str, kind: str) -> int:
        """Let each card of a file have an effect."""
        return self._add(Holders(kind, file, {}, None))

    def _add(self, holders: Holders) -> int:
        if len(self.kinds) == MAX_KINDS:
            raise TypeError(f"effects may have {MAX_KINDS} kinds of holder at most")
        self.kinds.append(holders)
        return (len(self.kinds) - 1) * MAX_TRIGGERS

    def trigger(
        self,
        name: str,
        words: str,
        subject: str | None = None,
        steps: Sequence[str] | None = None,
        is_single: bool = False,
        is_about_holder: bool = False,
        has_rival: bool = False,
        may_ask: bool = False,
    ) -> int:
        """Declare a moment at which effects act, and return its number for `fire`."""
        if len(self.triggers) == MAX_TRIGGERS:
            raise TypeError(f"a game may have {MAX_TRIGGERS} triggers at most")
        if may_ask and self.branch_decision is None:
            raise TypeError("call `questions` before a trigger that may ask")
        self.triggers[name] = Trigger(
            len(self.triggers), words, subject, steps, is_single, is_about_holder, has_rival, may_ask
        )
        return self.triggers[name].number

    def questions(self, rival: IntEnum, branch: IntEnum) -> dict[Any, Question]:
        """Let effects say `choose rival` and `or`, by these two decisions. Return their entries for the game's own."""
        self.branch_decision = int(branch)
        self.steps[CHOOSE_RIVAL] = EffectStep("choose a rival", decision=int(rival))
        self.steps[NOTHING] = EffectStep("do nothing")
        return {
            rival: Question("seat", "Which rival an effect is aimed at."),
            branch: Question.among(Branch, "Which of the things that an effect offers to do."),
        }

    def step(
        self,
        words: str,
        low: int = 0,
        high: int = 30,
        is_possible: Code | None = None,
        asks: IntEnum | None = None,
        options: Code | None = None,
    ) -> Callable[[F], F]:
        """Declare `function(state, rules, seat, amount)`, which may change anything but must ask nothing.

        If the kernel `is_possible(table, rules, seat, amount)` is false, the effect stops there. A function that has a
        `rival` after its `seat` acts on the effect's rival, whom its other kernels get in the place of `seat`.

        A step that `asks` does so as often as its amount says, while the kernel `options(state, rules, seat)` gives
        any. Its function gets each answer in the place of the amount, and returns whether the effect goes on.
        """

        def declare(function: F) -> F:
            act, with_rival = kernel(function), function.__code__.co_argcount == 5
            decision = None if asks is None else int(asks)
            name = re.sub("^they_", THEY, function.__name__)
            self.steps[name] = EffectStep(
                words, low, high, act, is_possible, with_rival, False, decision, options
            )
            return act

        return declare

    def amount(self, name: str, words: str, low: int = 1, high: int = 1) -> int:
        """Declare a step that has no code. Return the number by which the rules ask for the `total` of its amounts."""
        self.steps[name] = EffectStep(words, low, high)
        return len(self.steps) - 1

    def family(self, prefix: str, kind: str, words: str) -> Callable[[F], F]:
        def declare(function: F) -> F:
            self.families[prefix] = Family(kind, words, members := kernel(function))
            return members

        return declare

    @property
    def every_step(self) -> dict[str, EffectStep]:
        """The declared steps, and then each one that a rival can carry out just as the owner would."""
        theirs = {
            THEY + name: replace(step, words=THEY + as_theirs(step.words), is_theirs=True)
            for name, step in self.steps.items()
            if step.act
            and step.decision is None
            and not step.with_rival
            and not step.words.startswith("you ")
        }
        return self.steps | {name: step for name, step in theirs.items() if name not in self.steps}

    @property
    def decisions(self) -> frozenset[int]:
        """Those that only effects ask."""
        asked = (self.branch_decision, *(step.decision for step in self.steps.values()))
        return frozenset(each for each in asked if each is not None)

    def steps_of(self, trigger: Trigger) -> list[str]:
        """Return the steps that a trigger allows, with `they` before any of them too."""
        listed = [*(trigger.steps or (name for name, step in self.steps.items() if step.act))]
        listed += [CHOOSE_RIVAL, NOTHING] if trigger.may_ask else []
        return [
            name
            for name, step in self.every_step.items()
            if name.removeprefix(THEY) in listed
            and (trigger.may_ask or step.decision is None)
            and (trigger.may_ask or trigger.has_rival or not step.needs_rival)
        ]


def as_theirs(words: str) -> str:
    """Turn words about "you" into words about "them"."""
    return re.sub(r"\byou\b", "they", re.sub(r"\byour\b", "their", words))
