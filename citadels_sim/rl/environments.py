"""The public functions that make environments. They check their arguments, and only then import the libraries."""

from dataclasses import replace
from importlib.util import find_spec
from typing import TYPE_CHECKING

from citadels_sim.engine.cards import Columns
from citadels_sim.engine.rules import RulesSpec
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import look_up, spelling
from citadels_sim.rl.episodes import Episodes
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.strategies.lookup import RANDOM
from citadels_sim.strategies.players import challenge, read_fixed_field
from citadels_sim.verbs import arguments
from citadels_sim.verbs.arguments import Number, PathLike, Players, Setup

if TYPE_CHECKING:
    from gymnasium.vector import AutoresetMode

    from citadels_sim.rl.gym import SeatEnv, SeatVectorEnv
    from citadels_sim.rl.turns import TableEnv

_MOST_GAMES = 1 << 20


def env(
    game: str,
    *,
    rules: RulesSpec | None = None,
    seats: Number | None = None,
    cards: PathLike | None = None,
    columns: Columns = None,
    powers_by_name: bool = True,
    metric: str | None = None,
    render_mode: str | None = None,
) -> "TableEnv":
    """Return a PettingZoo AEC environment, with an agent in every seat.

    Args:
        game: Its name, such as "citadels", or a .py file of your own.
        rules: A preset, a file or a mapping, as in `simulate`.
        seats: The number of players, by default the usual one.
        cards: A card file, in place of the game's own. `columns` and `powers_by_name` are as in `simulate`.
        metric: The reward at the end of a game. "win_rate" gives the share of the win, and "score" the score.
        render_mode: With "human", each step is printed. Otherwise `render` returns text.
    """
    _require("pettingzoo")
    from citadels_sim.rl.turns import TableEnv

    setup, mode = Setup.of(locals()), _read_mode(render_mode)
    plan = setup.table([RANDOM.label] * arguments.read_seats(setup.game, seats))
    return TableEnv(Episodes(plan, 1, arguments.read_aim(plan, metric)), mode)


def gym_env(
    game: str,
    against: Players = None,
    *,
    rules: RulesSpec | None = None,
    cards: PathLike | None = None,
    columns: Columns = None,
    powers_by_name: bool = True,
    metric: str | None = None,
    render_mode: str | None = None,
) -> "SeatEnv":
    """Return a Gymnasium environment for one seat, which changes from game to game. The rivals play in compiled code.

    The arguments are those of `env`, and:

    Args:
        against: The other players, such as "3xmaster". By default `balanced` fills the usual table.
    """
    _require("gymnasium")
    from gymnasium.envs.registration import EnvSpec

    from citadels_sim.rl.gym import SeatEnv

    mode, plan = _read_mode(render_mode), _plan_for_one_seat(Setup.of(locals()), against)
    made = SeatEnv(Episodes(plan, 1, arguments.read_aim(plan, metric)), mode)
    given: dict[str, object] = {"game": game, "against": against, "rules": rules, "metric": metric}
    given |= {"cards": cards, "columns": columns, "powers_by_name": powers_by_name}
    name = f"citadels-sim/{plan.game.name.replace(' ', '-')}-v{plan.game.version}"
    made.spec = EnvSpec(name, f"{__name__}:gym_env", kwargs=given | {"render_mode": mode})
    return made


def vector_env(
    game: str,
    count: Number,
    against: Players = None,
    *,
    rules: RulesSpec | None = None,
    cards: PathLike | None = None,
    columns: Columns = None,
    powers_by_name: bool = True,
    metric: str | None = None,
    render_mode: str | None = None,
    autoreset_mode: "str | AutoresetMode" = "NextStep",
) -> "SeatVectorEnv":
    """Return a Gymnasium vector environment, which steps many games of `gym_env` in one compiled call.

    The arguments are those of `gym_env`, and:

    Args:
        count: How many games are in play at once.
        autoreset_mode: When to deal the next game: "NextStep", "SameStep" or "Disabled", as in Gymnasium.
    """
    _require("gymnasium")
    from gymnasium.vector import AutoresetMode

    from citadels_sim.rl.gym import SeatVectorEnv

    with error_context("autoreset_mode"):
        name = autoreset_mode.value if isinstance(autoreset_mode, AutoresetMode) else autoreset_mode
        autoreset = look_up(name, {each.value: each for each in AutoresetMode}, "mode")
    games = values.whole_number(count, "the number of environments", 1, _MOST_GAMES)
    mode, plan = _read_mode(render_mode), _plan_for_one_seat(Setup.of(locals()), against)
    return SeatVectorEnv(Episodes(plan, games, arguments.read_aim(plan, metric)), mode, autoreset)


def _plan_for_one_seat(setup: Setup, against: Players) -> Plan:
    players = challenge(RANDOM, read_fixed_field(setup.game, against))
    plan = setup.table(len(players))
    return replace(plan, variants=[Variant(plan.variants[0].label, plan.variants[0].ruleset, players)])


def _read_mode(render_mode: object) -> str | None:
    with error_context("render_mode"):
        return None if render_mode is None else spelling(render_mode, ["ansi", "human"], "mode")


def _require(library: str) -> None:
    if not find_spec(library):
        raise InputError(f'this needs {library}. Install this package with its extra "rl".')
