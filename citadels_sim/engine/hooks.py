"""The optional parts of a game that only some verbs need: typed positions, saves, a solver, holdings and endings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from citadels_sim.engine.cards import Card
from citadels_sim.engine.entries import Entries
from citadels_sim.engine.vocabulary import Vocabulary
from citadels_sim.jit.kernels import Entry
from citadels_sim.jit.records import Address

NO_MORE_CHOICES = -1
DEFAULT_GAP = 0.001
RAREST = 1e-4  # times a round; the solver need not have converged in rarer situations


@dataclass(frozen=True)
class Setup:
    """What a game needs in order to read a position."""

    rules: Any
    vocabularies: Mapping[str, Vocabulary]
    cards: Mapping[str, tuple[Card, ...]]
    step: Entry[..., None]  # step(state, rules, action), which trusts that the action is legal


@dataclass(frozen=True)
class Known:
    """The table, and the deciding seat's secret. If part of that was left out, each possible secret has a weight."""

    table: Any
    secrets: Sequence[Any]
    weights: Sequence[int] = (1,)

    @classmethod
    def of(cls, state: Any) -> "Known":
        return cls(state.table, [state.secrets[state.table.seat]])


@dataclass(frozen=True)
class PositionFormat:
    """Positions that a person can type. Without it, a position lists the records' fields."""

    covers: str  # the decisions that can be typed, as in "a pick"
    # read(entries, setup) refuses what cannot be, since `resample` may loop for ever on it.
    read: Callable[[Entries, Setup], Known]
    # words(view, table, secret, rules) gives the entries to write, or None at a decision that cannot be typed.
    # Without it, a position is written as its history: the `seed`, the `deal` and the `choices` so far.
    words: Callable[[dict[str, Any], Any, Any, Any], dict[str, Any] | None] | None
    template: str  # the commented entries that `new position` writes
    # recall(out, state, rules, number) puts in `out` the table and the deciding seat's secret at an earlier decision
    # that bears on what is hidden now. It returns the action taken there, or NO_MORE_CHOICES.
    recall: Entry[..., int] | None = None
    # check_history(entries, table, rules) refuses a position that could be played on from, but that no game reaches.
    check_history: Callable[[Entries, Any, Any], None] = lambda entries, table, rules: None


@dataclass(frozen=True)
class SaveFormat:
    """Positions that are saved as text, to be played on from."""

    # turn(state) is the number of the turn that is about to begin, or None at any other point.
    turn: Callable[[Any], int | None]
    # write(state, rules, vocabularies) gives the text for the start of a turn, or refuses.
    write: Callable[..., str]
    # load(file, rules, cards) refuses a text that cannot be a position under these rules.
    load: Callable[..., "Loaded"]


@dataclass(frozen=True)
class SaveFile:
    """A saved position from which a user has asked to play on."""

    name: str
    text: str
    is_shuffled: bool  # whether each game draws afresh what the players cannot see


@dataclass(frozen=True)
class Loaded:
    """A save file that has been checked, with the position that it holds."""

    file: SaveFile
    start: Entry[..., None]  # start(state, rules, key, record) takes the place of the game's own
    record: Any  # what that reads
    position: Mapping[str, Any]  # in plain values
    summary: Mapping[str, str]  # for people to read: each place, and what lies there

    def described(self) -> dict[str, Any]:
        return {
            "file": self.file.name,
            "shuffle": self.file.is_shuffled,
            "position": self.position,
            "summary": self.summary,
        }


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
    """The exact solution of a two-player game."""

    # solve(rules, gap, workers) finds an equilibrium, with bounds on its value that are at most `gap` apart.
    solve: Callable[[Any, float, int], Solution]
    # best_responses(rules, policy_table) is the most that can be won from a strategy, as starter and as second.
    best_responses: Callable[[Any, Address], tuple[float, float]]
    # `best_responses` cannot allow for these features, for the reasons given, nor for rules that name actions.
    unreadable: Mapping[str, str]
    # `advise` is the policy stage of the strategy `optimal`, and book(rules) makes the record that it reads.
    advise: Entry[..., int]
    book: Callable[[Any], Any]


@dataclass(frozen=True)
class Holding:
    """Some cards that each player has at the end of a game, such as a city. It is a column of the records."""

    kind: str  # the vocabulary of the cards
    copies: Callable[[Any, Any, int, int], int]  # the kernel copies(state, rules, seat, card)


@dataclass(frozen=True)
class Endings:
    """The ways in which a game can reach its end."""

    clauses: Sequence[str]  # each follows "the game ends when". Any rules allow the first
    which: Callable[[Any], int] | None = None  # the kernel which(state), if there are several
