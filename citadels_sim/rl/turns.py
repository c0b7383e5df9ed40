"""The PettingZoo environment, in which agents take turns at every seat."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from citadels_sim.engine.machine import Status
from citadels_sim.inputs.errors import InputError
from citadels_sim.rl.episodes import NO_GAME, Episodes
from citadels_sim.rl.shared import METADATA, LegalActions, Named, as_batch


class TableEnv(Named, AECEnv):  # type: ignore[misc]
    def __init__(self, episodes: Episodes, render_mode: str | None) -> None:
        super().__init__()
        self._episodes, self.render_mode, game = episodes, render_mode, episodes.game
        name = f"{game.name.replace('-', '_')}_v{game.version}"
        self.metadata = {**METADATA, "name": name, "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(len(episodes.variant.players))]
        self.agents: list[str] = []
        self.action_spaces = {agent: LegalActions(episodes) for agent in self.possible_agents}
        self.observation_spaces = {agent: self._observation_dict() for agent in self.possible_agents}

    def _observation_dict(self) -> spaces.Dict:
        mask = spaces.Box(0, 1, (len(self.action_names),), np.int8)
        return spaces.Dict({"observation": self._observation_box(), "action_mask": mask})

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> LegalActions:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._episodes.reset([seed])
        self.agents, self._skip_agent_selection = list(self.possible_agents), None
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._seen = dict.fromkeys(self.agents, np.zeros_like(self._episodes.observations[0]))
        self._report()

    def step(self, action: Any) -> None:
        if not self.agents:
            raise InputError(NO_GAME)
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._episodes.step(as_batch(action))
        self._report()

    def observe(self, agent: str) -> dict[str, Any]:
        """An agent that is not to decide gets its latest observation again, with no legal action."""
        mask = self._episodes.masks[0] * np.int8(agent == self.agent_selection)
        return {"observation": self._seen[agent].copy(), "action_mask": mask}

    def close(self) -> None:
        pass

    def _report(self) -> None:
        episodes, status = self._episodes, int(self._episodes.statuses[0])
        self.agent_selection: str = self.possible_agents[episodes.seat()]
        self.terminations = dict.fromkeys(self.agents, status == Status.FINISHED)
        self.truncations = dict.fromkeys(self.agents, status == Status.UNFINISHED)
        self.rewards = dict(zip(self.agents, episodes.rewards[0].tolist(), strict=True))
        self._accumulate_rewards()
        if status == Status.PLAYING:
            self._seen[self.agent_selection] = episodes.observations[0]
            self.action_spaces[self.agent_selection].legal = episodes.masks[0]
        else:
            self._seen = dict(zip(self.agents, episodes.observations, strict=True))
        self._show()
