"""Waiting for a command to start, from an empty cache and from a full one."""

from compileall import compile_dir
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import citadels_sim
from benchmarks.measuring import from_the_shell
from citadels_sim.games import GAMES
from citadels_sim.runner.batches import available_cores


def rows():
    # Installing does this. Without it, `PYTHONDONTWRITEBYTECODE` would have each command parse the source again.
    compile_dir(Path(citadels_sim.__file__).parent, quiet=1)
    with TemporaryDirectory() as folder:

        def seconds(line, cache="citadels", times=1):
            return min(from_the_shell(line, Path(folder, cache))[0] for _ in range(times))

        yield "`--help`", f"{seconds('--help', times=3):.2f} s"
        for game in GAMES:
            cold, warm = (seconds(f"simulate {game.name} --games 1000", game.name, times) for times in (1, 3))
            yield f"1,000 games of {game.title}: first run ever, and later", f"{cold:.0f} s, and {warm:.2f} s"
        script, added = Path(folder, "mine.toml"), []
        line = f"simulate citadels --games 1000 --players {script},3xbalanced"
        for factor in (2, 3, 4):
            script.write_text(f'[[pick]]\nbest = "{factor} * earns + held_chance * gold"\n')
            added.append(seconds(line) - seconds(line))
        yield "what a new script adds", f"{median(added):.1f} s"
        for rules in ("standard", "vanished"):
            line, cores = f"solve tower-of-doubt --rules {rules}", available_cores()
            spent, memory = from_the_shell(line, Path(folder, rules))
            alone = seconds(f"{line} --workers 1", f"{rules}-alone")
            yield (
                f"`solve --rules {rules}` to 0.001, first run ever: {cores} workers, and one",
                f"{spent:.1f} s, and {alone:.1f} s, in {memory:.0f} MB",
            )
