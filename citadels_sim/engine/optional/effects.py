"""What a game says about its effects: the triggers, the steps, and who may hold one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, TypeVar

from citadels_sim.engine.features import Features
from citadels_sim.engine.optional.triggers import MAX_KINDS, MAX_TRIGGERS
from citadels_sim.engine.vocabulary import Vocabulary, word
from citadels_sim.jit.bits import Mask
from citadels_sim.jit.kernels import kernel

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Trigger:
    number: int
    words: str  # as they begin a sentence, such as "At the end of the game"
    subject: str | None  # the vocabulary of the thing that sets it off
    steps: Sequence[str] | None  # those that it allows, if not every one that has code
    is_single: bool  # a holder may have only one effect with it
    is_about_holder: bool  # the thing that sets it off is always the card that has the effect


@dataclass(frozen=True)
class Step:
    number: int
    words: str  # an order, with {} for the amount. A word may end in (s)
    low: int
    high: int
    act: Callable[..., Any] | None
    is_possible: Callable[..., Any] | None


@dataclass(frozen=True)
class Holders:
    kind: str  # their vocabulary
    # The card file whose column `effect` has their effects. Without one, the rules have NAME.effect.
    file: str | None
    names: Mapping[str, str]  # if there is no file, each spelling of each holder, with the proper one
    words: Vocabulary | None  # if the game has no vocabulary of them


class Effects:
    """A game's own language of effects."""

    def __init__(self) -> None:
        self.triggers: dict[str, Trigger] = {}
        self.steps: dict[str, Step] = {}
        self.kinds: list[Holders] = []
        self.features = Features()  # those that an effect may read, besides the game's own
        # why_never(rules, kind, holder, trigger) says in a clause why a trigger cannot fire for a holder, if so.
        self.why_never: Callable[[Any, str, Mask, str], str] = lambda rules, kind, holder, trigger: ""

    def holders(
        self, names: type[IntEnum], kind: str | None = None, aliases: Mapping[str, IntEnum] | None = None
    ) -> int:
        """Let each member have an effect, as `NAME.effect`. If `kind` is given, that vocabulary numbers them.

        Returns what to add to a trigger to fire it for these holders, which is 0 for the first that are declared.
        """
        spellings = {word(each): word(each) for each in names} | {
            alias: word(each) for alias, each in (aliases or {}).items()
        }
        own = None if kind else Vocabulary.of(names)
        return self._add(Holders(kind or names.__name__.lower(), None, spellings, own))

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
    ) -> int:
        """Declare a moment at which effects act, and return its number for `fire`."""
        if len(self.triggers) == MAX_TRIGGERS:
            raise TypeError(f"a game may have {MAX_TRIGGERS} triggers at most")
        self.triggers[name] = Trigger(len(self.triggers), words, subject, steps, is_single, is_about_holder)
        return self.triggers[name].number

    def step(
        self, words: str, low: int = 0, high: int = 30, is_possible: Callable[..., Any] | None = None
    ) -> Callable[[F], F]:
        """Declare `function(state, rules, seat, amount)`, which may change anything but must ask nothing.

        If the kernel `is_possible(table, rules, seat, amount)` is false, the effect stops there.
        """

        def declare(function: F) -> F:
            act = kernel(function)
            self.steps[function.__name__] = Step(len(self.steps), words, low, high, act, is_possible)
            return act

        return declare

    def amount(self, name: str, words: str, low: int, high: int) -> None:
        """Declare a step that has no code. The rules ask for the `total` of its amounts."""
        self.steps[name] = Step(len(self.steps), words, low, high, None, None)

    def steps_of(self, trigger: Trigger) -> list[str]:
        return list(trigger.steps or (name for name, step in self.steps.items() if step.act))
