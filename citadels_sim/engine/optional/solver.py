"""The optional interface for solving a two-player game exactly."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from citadels_sim.jit.kernels import Entry
from citadels_sim.jit.records import Address

DEFAULT_GAP = 0.001
RAREST = 1e-4  # times a round; the solver need not have converged in rarer situations


@dataclass(frozen=True)
class Exact:
    """A figure that is computed without sampling. If its value is not known exactly, it has proven `bounds`."""

    name: str
    help: str
    unit: str | None  # None for a rate
    value: float
    bounds: tuple[float, float] | None = None


@dataclass(frozen=True)
class Advice:
    """A small table of how often the solution does something."""

    question: str
    help: str
    situations: Sequence[str]  # the rows
    cases: Sequence[str]  # the columns
    taken: Any  # by situation and case: how many times a round it is done
    offered: Any  # and how many times a round the question comes up
    tip: str  # the gist, in a sentence


@dataclass(frozen=True)
class Solution:
    figures: Sequence[Exact]
    advice: Sequence[Advice]


@dataclass(frozen=True)
class Solver:
    # solve(rules, gap, workers) finds an equilibrium, with bounds on its value that are at most `gap` apart.
    solve: Callable[[Any, float, int], Solution]
    # best_responses(rules, policy_table) is the most that can be won from a strategy, as starter and as second.
    best_responses: Callable[[Any, Address], tuple[float, float]]
    # `best_responses` cannot allow for these features, for the reasons given, nor for rules that name actions.
    unreadable: Mapping[str, str]
    # `advise` is the policy stage of the strategy `optimal`, and book(rules) makes the record that it reads.
    advise: Entry[..., int]
    book: Callable[[Any], Any]
