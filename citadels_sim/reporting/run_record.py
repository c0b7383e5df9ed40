"""The type of `result.run`. It is an ordinary dict, and docs/results.md describes its keys."""

from typing import Any, NotRequired, TypedDict

from citadels_sim.runner.estimates import MetricRecord
from citadels_sim.runner.runner import UnfinishedGames


class Precision(TypedDict):
    asked: float
    reached: float
    cap: int


class LearningRecord(TypedDict):
    runs: int
    budget: int
    start: str
    still_rising: list[str]  # the variants
    is_unfinished: NotRequired[bool]  # their strength or their figures were changing fast at the limit
    trained_on: NotRequired[list[str]]  # because the headline figures were "moving" or "undecided"


class IdleChange(TypedDict):
    """Something that never acted."""

    kind: str  # "change" or "effect"
    name: str
    games: int  # in which it was watched


class CheckupRecord(TypedDict):
    seats: list[int]  # the numbers of players that were checked
    played: int  # games in all, apart from learning
    unit: str  # of a game's length
    cost: str  # what a card's cost is called, or empty if it has none
    designer: str
    playtests: int  # real games


_Origin = TypedDict("_Origin", {"from": dict[str, Any]}, total=False)  # `from` is a keyword


class Run(_Origin, total=False):
    """A run has only the keys that apply to it."""

    # Every run
    verb: str
    game: str
    title: str
    caveat: str
    version: str
    game_version: int
    rules_name: str
    rules: dict[str, Any]
    metrics: dict[str, MetricRecord]
    notices: list[str]  # of how the user's files were read
    partial: bool
    interim: bool
    timing: dict[str, float]

    # A run that plays games
    card_files: list[dict[str, Any]]
    effects: list[dict[str, str]]
    cannot_judge_effects: bool
    players: list[str]
    teams: int  # if any players win together: 1 if all do, and 0 if the teams change between games
    balanced_is_random: bool
    seating: str
    seed: int | None
    games: int
    deals: int
    confidence: float
    precision: Precision
    unfinished: UnfinishedGames
    records: bool
    remedies: list[str]  # what `balance` might vary, if the seats are uneven
    watched: dict[str, Any]
    learning: LearningRecord
    stand_in: str  # the script that plays for `learned`, if the learners could not match it
    idle: list[IdleChange]
    levels: list[dict[str, Any]]

    checkup: CheckupRecord

    # compare and sweep
    varied: str | list[str]
    variants: list[dict[str, Any]]
    not_adapting: list[str]  # the players, where the rules are varied
    attribution: dict[str, str]
    adapted: dict[str, Any]
    points: list[dict[str, Any]]
    focus: str | None

    # balance
    search: dict[str, int]

    # tournament
    seats: int
    line_ups: int
    has_every_line_up: bool
    rating_zero: str
    clear_leader: str | None
    cycles: list[list[str]]
    equilibrium_gain: float

    # tune, learn, priorities and cards
    aim: str
    can_follow: str  # the best action, if a position's list `then` can take it
    lower_is_better: bool
    strategy: str
    searched: int
    is_self_play: bool
    script: str
    decision: str
    orders: int
    has_joint_intervals: bool
    intervention: dict[str, str]
    added_cards: list[str]
    highest_cost: int
    without_copies: list[str]
    fixed_points: dict[str, int]
    tolerance: float

    # learn
    start: str
    trained: int
    files: dict[str, str]  # the SHA-256 of each file that the run made

    # guide
    questions: dict[str, str]  # what each decision asks
    definitions: list[str]  # how to count what the rules read
    has_prohibitions: bool

    # solve
    against: str | None
    gap: float
    advice: dict[str, dict[str, Any]]

    # replay
    index: int
    deal: int
