"""Agents that were trained outside this package, and the vectors by which they see and act."""

import inspect
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from citadels_sim.engine.machine import BaseTable
from citadels_sim.engine.observation import VALUE_ONE, VOCABULARY_SPAN, Observation
from citadels_sim.engine.rules import Ruleset
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.bits import Mask, below, bit, count, lowest, members, several
from citadels_sim.jit.kernels import entry, kernel
from citadels_sim.jit.memory import at, call
from citadels_sim.jit.records import Address, Record
from citadels_sim.strategies.network.encoder import encoder_of
from citadels_sim.strategies.policies import CodeStage, Reason
from citadels_sim.strategies.python import bridge
from citadels_sim.strategies.python.bridge import Answerer
from citadels_sim.strategies.python.decorator import described
from citadels_sim.strategies.scratch import Asking

LARGEST_ENTRY = 8.0 * 2048  # no input is beyond ±8, but one may be given many times
NUMBER, FIRST_ENTRY, KIND = range(3)  # what `Spaces.slots` says of an action
_POSITION, _LEFT_OUT = 0, -1


class Encoding(Record):
    observe: Address
    seen: Observation


class Spaces:
    """An agent's action is one action of one decision. Its observation has the position, and then each action."""

    def __init__(self, ruleset: Ruleset) -> None:
        game, self._words = ruleset.game, ruleset.vocabularies
        self._encoder = encoder = encoder_of(game)
        kinds = list(dict.fromkeys(question.kind for question in game.questions.values()))
        # Each input's entry: in row 0 for the position, and in a row for each kind, counted from the action's first.
        self.entries = np.full((1 + len(kinds), encoder.inputs.size), _LEFT_OUT, np.int32)
        self.slots = np.zeros((max(game.questions) + 1, VOCABULARY_SPAN, 3), np.int32)

        apart = {*encoder.implied, *(block for blocks in encoder.of_actions.values() for block in blocks)}
        plain = [first for first, block in encoder.inputs.blocks.items() if not block.is_identity]
        names = self._number(_POSITION, [first for first in plain if first not in apart])
        for row, kind in enumerate(kinds, 1):
            own = self._number(row, encoder.of_actions.get(kind, ()))
            decisions = [int(each) for each, question in game.questions.items() if question.kind == kind]
            for action, name in self._words[kind].names.items():
                self.slots[decisions, action, FIRST_ENTRY], self.slots[decisions, action, KIND] = (
                    len(names),
                    row,
                )
                names += [f"{kind}:{name}/{each}" for each in own]
        self.observation_names = names

        listed = [
            (f"{name}:{word}", int(decision), action)
            for name, decision in game.decisions.items()
            if decision not in ruleset.effects.unasked
            for action, word in self._words[game.questions[decision].kind].names.items()
        ]
        self.action_names = [name for name, *_ in listed]
        self.actions = np.array(
            [each[1:] for each in listed]
        )  # the decision and action that each number means
        self.slots[(*self.actions.T, NUMBER)] = range(len(listed))

    def _number(self, row: int, blocks: Any) -> list[str]:
        names: dict[str, int] = {}
        for first in blocks:
            for number, name in self._encoder.inputs.blocks[first].named(
                self._words, self._encoder.repeated_axis
            ):
                self.entries[row, number] = names.setdefault(name, len(names))
        return list(names)

    def new_encoding(self) -> Encoding:
        """Return scratch memory for one thread. The first call compiles the game's observation."""
        encoding = Encoding.new()
        encoding.observe, encoding.seen.is_for_critic = self._encoder.observe.address, True
        return encoding

    def blanks(self, games: int) -> tuple[Any, Any]:
        """Return that many observations and masks, all zero."""
        sizes = len(self.observation_names), len(self.action_names)
        return np.zeros((games, sizes[0]), np.float32), np.zeros((games, sizes[1]), np.int8)

    def why_illegal(self, action: object, mask: Any) -> str | None:
        if isinstance(action, bool) or not isinstance(action, int | np.integer):
            return f"an action is a whole number, not {action!r}."
        is_known = 0 <= action < len(mask)
        if is_known and mask[action]:
            return None
        legal = ", ".join(f"{each} ({self.action_names[each]})" for each in np.flatnonzero(mask))
        name = f" ({self.action_names[action]})" if is_known else ""
        return f"the action {action}{name} is not legal now. The legal actions are {legal}."


def scalar(action: Any) -> Any:
    """Take the number out of an array or a tensor that holds only one."""
    return action.item() if hasattr(action, "item") and np.prod(action.shape) == 1 else action


@kernel
def write_observation(
    encoding: Encoding,
    table: Address,
    secret: Address,
    rules: Address,
    legal: Mask,
    entries: Any,
    slots: Any,
    observations: Any,
    masks: Any,
    row: int,
) -> None:
    """Fill one row of `observations` and of `masks`, which hold zeros."""
    seen, decision = encoding.seen, at(BaseTable, table).decision
    seen.length = seen.actions = 0
    call(encoding.observe, table, secret, rules, legal, seen)
    seen.starts[seen.actions] = seen.length
    _add_values(seen, 0, seen.starts[0], entries, _POSITION, observations, row, 0)
    for action in members(legal):
        masks[row, slots[decision, action, NUMBER]] = 1
        listed = count(legal & below(action))
        kind, first = slots[decision, action, KIND], slots[decision, action, FIRST_ENTRY]
        _add_values(
            seen, seen.starts[listed], seen.starts[listed + 1], entries, kind, observations, row, first
        )


@kernel
def _add_values(
    seen: Observation, start: int, stop: int, entries: Any, kind: int, observations: Any, row: int, first: int
) -> None:
    for place in range(start, stop):
        offset = entries[kind, seen.values[place].input]
        if offset != _LEFT_OUT:
            observations[row, first + offset] += seen.values[place].value / VALUE_ONE


@entry
def observe_one(
    encoding: Encoding,
    table: Address,
    secret: Address,
    rules: Address,
    legal: Mask,
    entries: Any,
    slots: Any,
    observations: Any,
    masks: Any,
) -> None:
    write_observation(encoding, table, secret, rules, legal, entries, slots, observations, masks, 0)


# The policy stage that calls an agent: any callable from an observation and a mask to an action.


Agent = Callable[[Any, Any], Any]


def name_of(agent: Agent) -> str:
    name = getattr(agent, "__name__", type(agent).__name__)
    return name if name.isidentifier() else "agent"


def is_agent(value: object) -> bool:
    """Return whether it can be called with two arguments."""
    if not callable(value) or isinstance(value, type):
        return False
    try:
        inspect.signature(value).bind(None, None)
    except TypeError:
        return False
    except ValueError:  # it is native code, which does not say
        pass
    return True


@dataclass(frozen=True)
class AgentPolicy:
    agent: Agent

    def stages(self, ruleset: Ruleset, parameters: Mapping[str, float]) -> dict[str, CodeStage]:
        answerer, told = _Answerer(self.agent, ruleset), Reason(name_of(self.agent))
        return {
            name: CodeStage(lambda _: (bridge.advise.address, answerer.code), told)
            for name in ruleset.game.decisions
        }


class _Answerer(Answerer):
    def __init__(self, agent: Agent, ruleset: Ruleset) -> None:
        self._agent, self._spaces, self._game = agent, Spaces(ruleset), ruleset.game
        self._of_thread = threading.local()

    def ask(self, question: Asking) -> int:
        spaces, legal = self._spaces, question.allowed
        if not several(legal):
            return bit(lowest(legal))
        if not hasattr(mine := self._of_thread, "encoding"):
            mine.encoding = spaces.new_encoding()
        observations, masks = spaces.blanks(1)
        known = question.table, question.secret, question.rules
        observe_one(mine.encoding, *known, legal, spaces.entries, spaces.slots, observations, masks)
        action = scalar(self._agent(observations[0], masks[0].copy()))
        if problem := spaces.why_illegal(action, masks[0]):
            raise InputError(problem)
        return bit(spaces.actions[action, 1])

    def blame(self, question: Asking, index: int, error: Exception | None) -> InputError:
        assert error
        decision = next(name for name, each in self._game.decisions.items() if each == question.decision)
        return InputError(
            f"{name_of(self._agent)} failed at `{decision}` in game {index}: {described(error)}"
        )
