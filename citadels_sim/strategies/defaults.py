"""What a run does where its arguments say nothing. A saved run keeps its own, whatever later releases would do."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Method:
    """How networks are trained."""

    is_centred: bool  # with that optimiser go the settings for long games and for short ones
    unseen: tuple[str, ...]  # the blocks of the game's inputs that are not learned from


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
    most_learners: int  # of a comparison that is undecided, or 0 if no figure ever makes a run train on
    shares_work: bool  # whether the learners of a sweep go from each of its points to the next
    prices_by_twins: bool  # whether a card that has a plain twin is priced against it
    weighs_whole_moves: bool  # whether advice searches the choices that complete an action
    is_centred: bool
    unseen_inputs: Sequence[str]

    @property
    def method(self) -> Method:
        return Method(self.is_centred, tuple(self.unseen_inputs))


USUAL = Defaults(
    player=None,
    learners=10,
    short_share=0.012,
    long_share=0.04,
    checks_strength=True,
    infers=True,
    most_learners=24,
    shares_work=True,
    weighs_whole_moves=True,
    prices_by_twins=True,
    is_centred=True,
    unseen_inputs=(),
)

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
