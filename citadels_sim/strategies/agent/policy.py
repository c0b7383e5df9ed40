"""The policy stage that calls an agent: any callable from an observation and a mask to an action."""

import inspect
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.bits import bit, lowest, several
from citadels_sim.strategies.agent.spaces import Spaces, observe_one, scalar
from citadels_sim.strategies.policies import CodeStage, Reason
from citadels_sim.strategies.python import asking
from citadels_sim.strategies.python.answering import Answerer
from citadels_sim.strategies.python.declaring import described
from citadels_sim.strategies.scratch import Asking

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
            name: CodeStage(lambda _: (asking.advise.address, answerer.code), told)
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
