"""What a run does where its arguments say nothing. A saved run keeps its own, whatever later releases would do."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace


@dataclass
class Defaults:
    player: str | None  # who takes the seats that are not named. It is None until the run's rules decide it
    learners: int  # behind each `learned` player
    # A learner's training is a share of the usual budget of `learn`. The short one is for going on from `master`,
    # under rules that have no effects: a move that `master` has never met takes longer to learn.
    short_share: float
    long_share: float
    checks_strength: bool  # whether an unnamed or a `learned` player must be as strong as the game's scripts
    infers: bool  # whether what a position hides is weighed by the rivals' earlier choices


USUAL = Defaults(None, 12, 0.02, 0.04, checks_strength=True, infers=True)

_current: ContextVar[Defaults | None] = ContextVar("defaults", default=None)


def fresh_defaults() -> Defaults:
    return replace(USUAL)


def current_defaults() -> Defaults:
    return _current.get() or fresh_defaults()


@contextmanager
def using_defaults(defaults: Defaults) -> Iterator[None]:
    token = _current.set(defaults)
    try:
        yield
    finally:
        _current.reset(token)
