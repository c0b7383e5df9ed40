"""Whole moves: an action with the choices that complete it, the best of them for each action, and their words."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import Status
from citadels_sim.engine.positions import Position, decision_name
from citadels_sim.engine.rng import Stream
from citadels_sim.engine.views import display_name, spaced
from citadels_sim.jit.bits import members, several
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.race import SEARCH_DEALS
from citadels_sim.runner.rollouts import Move, Ranking, Rollouts
from citadels_sim.runner.runner import Runner

_DRAWS = 8  # of what is hidden, which must all agree on the next choice
_DRAWS_TO_LOOK_AHEAD, _STEPS_AHEAD = 40, 30
_MOST_DETAILS, _MOST_MOVES = 2, 40  # of one action
_STAGES = 3  # of the search, each of which keeps a third of an action's moves


class Moves:
    """The moves of one position."""

    def __init__(self, plan: Plan, position: Position) -> None:
        self._plan, self._position, self._game = plan, position, plan.game
        self._ruleset = plan.variants[0].ruleset
        self._rules, self._layout = self._ruleset.playable(plan.seats), plan.game.layout
        self._names: dict[Move, list[tuple[str, str]]] = {}  # the decision and the action of each part

    def of(self, action: int) -> list[Move]:
        """Return each way to complete an action."""
        known, move = self._position.known, Move(action)
        self._names[move] = [self._part(known.table, known.secrets[0], action)]
        decision, name = self._names[move][0]
        if decision in self._layout.draft and name in self._layout.later:
            return self._with_later(move, self._layout.later[name])
        found = list(self._completed(move))
        return found if len(found) <= _MOST_MOVES else [move]

    def _part(self, table: Any, secret: Any, action: int) -> tuple[str, str]:
        return decision_name(self._game, table), self._ruleset.actions_at(table, secret, self._rules).names[
            action
        ]

    def _with_later(self, move: Move, name: str) -> list[Move]:
        """Random play shows what can be named there."""
        decision, seat, legal, chance = self._game.decisions[name], self._position.seat, 0, random.Random(0)
        for state in self._after(move, _DRAWS_TO_LOOK_AHEAD):
            table = state.table
            for _ in range(_STEPS_AHEAD):
                if table.status != Status.PLAYING or (table.seat, table.decision) == (seat, decision):
                    legal |= int(state.secrets[seat].legal) if table.status == Status.PLAYING else 0
                    break
                self._game.step(
                    state, self._rules, chance.choice(list(members(int(state.secrets[table.seat].legal))))
                )
        words = self._ruleset.vocabularies[self._game.questions[decision].kind].names
        named = {
            Move(move.action, ((int(decision), action),)): [*self._names[move], (name, words[action])]
            for action in members(legal)
        }
        self._names |= named
        return list(named) or [move]

    def _completed(self, move: Move) -> Iterator[Move]:
        states = self._after(move)
        table, secret = states[0].table, states[0].secrets[self._position.seat]
        asked = {(int(each.table.status), int(each.table.seat), int(each.table.decision)) for each in states}
        is_mine = asked == {(Status.PLAYING, self._position.seat, int(table.decision))}
        if not is_mine or len(move.details) == _MOST_DETAILS or not self._is_a_detail(move, table):
            yield move
            return
        if len(set(map(self._offer, states))) > 1:
            yield move
            return
        for action in members(int(secret.legal)):
            longer = replace(move, details=(*move.details, (int(table.decision), action)))
            is_told = several(secret.legal) or not move.details
            self._names[longer] = [
                *self._names[move],
                *([self._part(table, secret, action)] if is_told else []),
            ]
            yield from self._completed(longer)

    def _offer(self, state: Any) -> tuple[str, ...]:
        secret = state.secrets[self._position.seat]
        return tuple(self._ruleset.actions_at(state.table, secret, self._rules).listed(int(secret.legal)))

    def _is_a_detail(self, move: Move, table: Any) -> bool:
        is_new = table.decision not in (self._position.decision, *(decision for decision, _ in move.details))
        details = self._layout.details
        return is_new and (details is None or decision_name(self._game, table) in details)

    def _after(self, move: Move, draws: int = _DRAWS) -> list[Any]:
        known, stream, states = self._position.known, Stream.new(), []
        for _ in range(draws):
            self._game.resample(
                state := self._game.state.new(), known.table, known.secrets[0], self._rules, stream
            )
            for action in (move.action, *(action for _, action in move.details)):
                self._game.step(state, self._rules, action)
            states.append(state)
        return states

    def best(self, runner: Runner, aim: str, games: int, actions: Sequence[int] = ()) -> list[Move]:
        """Return each action's best move. They are found on deals of their own, so a later figure is not flattered."""
        left, first = (
            {action: self.of(action) for action in actions or members(self._position.legal)},
            SEARCH_DEALS,
        )
        for stage in reversed(range(_STAGES)):
            if not (rivals := [move for own in left.values() if own[1:] for move in own]):
                break
            deals = range(first, first := first + max(games // _STAGES // len(rivals), 1))
            work = Rollouts(self._plan, deals, self._position, rivals)
            order = Ranking(work, runner.probe(work, deals, is_announced=False), aim, 0.95).order
            for action, own in left.items():
                kept = max(-(-len(own) // 3), 2) if stage else 1
                left[action] = sorted(own, key=order.index)[:kept] if own[1:] else own
        return [own[0] for own in left.values()]

    def names(self, move: Move) -> list[str]:
        """Return the name of the move's action, and then those of its details."""
        if move not in self._names:
            self.of(move.action)
        return [name for _, name in self._names[move]]

    def words(self, move: Move) -> str:
        """Say a move as an order, such as "bribe the Brigadier"."""
        self.names(move)
        parts = self._names[move]
        if parts[1:] and parts[0][0] in self._layout.draft:
            return f"{action_words(self._game, *parts[0])}, and name the {display_name(parts[1][1])}"
        if parts[1:] and parts[0][0] not in self._layout.moves and self._layout.details is not None:
            parts = parts[1:]  # it only leads to the next
        return ", and ".join(action_words(self._game, *each) for each in parts)


def action_words(game: Game, decision: str, name: str) -> str:
    kind = game.questions[game.decisions[decision]].kind
    shown = name.replace("seat ", "P") if kind == "seat" else name
    if own := game.layout.moves.get(f"{decision} {name}"):
        return own
    if (form := game.layout.moves.get(decision)) and name not in ("none", "stop"):
        return form.format(display_name(shown) if "the {}" in form and "the {} thing" not in form else shown)
    if (phrase := game.phrases.get(f"{kind} {name}", "")).startswith("to "):
        return phrase.removeprefix("to ")
    is_a_move = game.layout.details is not None and name != "none"
    return shown if is_a_move else f"{spaced(decision)}: {shown}"
