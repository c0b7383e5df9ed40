"""The cuts that `--quick` makes to a step."""

from collections.abc import Mapping
from inspect import Parameter
from typing import Any

from citadels_sim.inputs import values
from citadels_sim.inputs.errors import error_context
from citadels_sim.runs.arguments import read_amount, read_budget

MOST_LEARNING = 1000  # games, for each learner behind the player `learned`

_SHRINK, _WIDEN = 100, 10  # a hundredth of the games makes an interval ten times as wide
_GAMES, _BUDGET = (20, 400), (1000, 5000)  # each is a minimum and a maximum
_WIDEST_PRECISION, _GAP = 0.5, 0.05


def cut_down(arguments: Mapping[str, Any], parameters: Mapping[str, Parameter]) -> dict[str, Any]:
    cut = dict(arguments)
    if "games" in parameters:
        amount = read_amount(arguments.get("games"), arguments.get("precision"))
        cut["games"] = _shrunk(amount.games, *_GAMES)
        if amount.precision:
            cut["precision"] = min(round(amount.precision * _WIDEN, 9), _WIDEST_PRECISION)
    if "budget" in arguments:
        cut["budget"] = _shrunk(read_budget(arguments["budget"]), *_BUDGET)
    elif "budget" in parameters:
        cut["budget"] = _BUDGET[1]
    if "gap" in parameters:
        with error_context("--gap"):
            cut["gap"] = max(values.real_number(arguments.get("gap", _GAP), "the gap", 1e-5, 0.1), _GAP)
    return cut


def _shrunk(number: int, least: int, most: int) -> int:
    return min(number, max(least, min(number // _SHRINK, most)))
