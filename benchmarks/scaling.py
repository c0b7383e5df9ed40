"""More workers, and more games."""

import json
from statistics import median

from benchmarks.measuring import from_the_shell, rate, start
from citadels_sim.runner.batches import available_cores

LINE = "simulate citadels --players 4xbalanced --seed 1 --json --games"


def _rate_of(processes):
    runs = [json.loads(each.communicate()[0])["run"] for each in processes]
    return sum(run["games"] / run["timing"]["play_s"] for run in runs)


def rows():
    cores = available_cores()
    threads = median(
        rate("citadels", games=2e5 * cores, workers=cores) / rate("citadels", games=2e5) for _ in range(3)
    )
    yield f"{cores} workers, over one", f"{threads:.2f}×"
    alone, together = (
        _rate_of([start(f"{LINE} 4e5 --workers 1") for _ in range(each)]) for each in (1, cores)
    )
    yield f"{cores} separate processes, over one: what the machine can give", f"{together / alone:.2f}×"
    (_, small), (_, large) = from_the_shell(f"{LINE} 3e5"), from_the_shell(f"{LINE} 3e6")
    slower = 10 * rate("citadels", games=3e5, workers=cores) / rate("citadels", games=3e6, workers=cores)
    yield "time for 3 million games of Citadels, over 300,000", f"{slower:.1f}×"
    yield "peak memory for the same", f"{large:.0f} MB, and {small:.0f} MB"
