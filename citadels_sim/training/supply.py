"""Where the files of a run's learners come from: the run itself, the cache, or self-play."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import product

from citadels_sim.engine.rules import Ruleset
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit import cache
from citadels_sim.jit.digests import digest
from citadels_sim.runner.packing import code_digest
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.stopping import undisturbed
from citadels_sim.strategies.network.player import LearnedPlayer, read_player
from citadels_sim.strategies.network.policy import NetworkPolicy
from citadels_sim.training import walks
from citadels_sim.training.learners import Learners, Lessons, Missing, Task


class Supply:
    def __init__(self, runner: Runner) -> None:
        self.runner, self.files = runner, runner.ledger.files

    def missing(self, groups: Iterable[Learners], numbers: Sequence[int]) -> Missing:
        """Take what the cache has, and return the learners that are still to be trained."""
        missing = {}
        for group, number in product(groups, numbers):
            if (name := group.files[number]) in self.files:
                continue
            if not group.earlier and (content := cache.load(_cache_name(group.task, number))):
                self._keep(name, content)
            else:
                missing[name] = group.task, number
        return missing

    def train(self, groups: Sequence[Learners], numbers: Sequence[int]) -> None:
        """Put the files of these learners of each group among the run's files."""
        self._train(self.missing([each for each in groups if not each.earlier], numbers))
        for group in groups:
            if group.earlier and (missing := self.missing([group], numbers)):
                self.train([group.earlier], numbers)
                lessons = {
                    name: (replace(task, earlier=player_in(self.files, group.earlier.files[number])), number)
                    for name, (task, number) in missing.items()
                }
                self._train(lessons)

    def _train(self, missing: Missing) -> None:
        for name, content in self._learned(missing, lambda done: self._report(done, len(missing))):
            self._keep(name, content)

    def _learned(self, lessons: Missing, announce: Callable[[int], None]) -> Iterator[tuple[str, bytes]]:
        """Yield each learner's file with its name, from the cache or else as it is trained."""
        names, done = list[str](), 0
        for name, lesson in lessons.items():
            if content := cache.load(_cache_name(*lesson)):
                yield name, content
            else:
                names.append(name)
        if not names:
            return
        work = Lessons([lessons[name] for name in names], max(self.runner.workers // len(names), 1))
        with closing(self.runner.parts(work, lambda: announce(done))) as parts:
            for content in (each for part in parts for each in part["files"]):
                cache.save(_cache_name(*lessons[names[done]]), content)
                yield names[done], content
                done += 1

    def _report(self, done: int, learners: int) -> None:
        self.runner.progress.report(f"Learning the rules: {done} of {learners} players", done / learners)

    def _keep(self, name: str, content: bytes) -> None:
        with undisturbed():
            self.runner.ledger.keep_file(name, content)

    def walk(self, path: Sequence[Learners]) -> None:
        names = [name for group in path for name in group.files]

        def announce(_: int) -> None:
            self._report(sum(name in self.files for name in names), len(names))

        walks.walk(path, self.files, lambda lessons: self._learned(lessons, announce), self._keep)

    def checked(self, name: str) -> bytes:
        player_in(self.files, name)  # this names a damaged file
        return self.files[name]


def rules_digest(ruleset: Ruleset, seats: int) -> str:
    return digest(
        ruleset.described(), seats, ruleset.lowest_score_wins, int(ruleset.record(seats)._teammates)
    )


def _cache_name(task: Task, number: int) -> str:
    """The sample's games show any change in a starting script, or in a part of a game that its digest misses."""
    start = task.start.policy
    content = (
        code_digest(task.ruleset.game),
        rules_digest(task.ruleset, task.seats),
        task.ruleset.most_steps,
        start.player.digest if isinstance(start, NetworkPolicy) else None,
        task.earlier and task.earlier.digest,
        (task.sample.scores.tolist(), task.sample.decisions),
    )
    lessons = [[(each.content_digest, card) for each, card in group] for group in task.lessons]
    return (
        f"learner_{digest(content, lessons, task.budget, task.seed, repr(task.method), task.is_step, number)}"
    )


def check_room(learners: int, task: Task) -> None:
    """A learner's file is about as large as that of the network that it starts from."""
    start, folder = task.start.policy, tempfile.gettempdir()
    needed = learners * (start.player.weights.nbytes if isinstance(start, NetworkPolicy) else 0)
    if needed > (free := shutil.disk_usage(folder).free):
        raise InputError(
            f'the {learners:,} learners of this run need about {needed / 1e9:.1f} GB in "{folder}", which has '
            f"{free / 1e9:.1f} GB free. Ask for fewer variants or fewer `runs`, or set TMPDIR to a larger drive."
        )


def player_in(files: Mapping[str, bytes], name: str) -> LearnedPlayer:
    try:
        return read_player(files[name])
    except InputError as error:
        raise InputError(f"{error.problem} If you delete it, it is trained again.", name) from None
