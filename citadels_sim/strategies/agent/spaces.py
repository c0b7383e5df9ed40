"""The observation and the actions of an outside agent, as vectors of a fixed length with a name for each entry."""

from typing import Any

import numpy as np

from citadels_sim.engine.machine import BaseTable
from citadels_sim.engine.optional.observation import VALUE_ONE, VOCABULARY_SPAN, Observation
from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.jit.bits import Mask, below, count, members
from citadels_sim.jit.kernels import entry, kernel
from citadels_sim.jit.memory import at, call
from citadels_sim.jit.records import Address, Record
from citadels_sim.strategies.network.derived import encoder_of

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
