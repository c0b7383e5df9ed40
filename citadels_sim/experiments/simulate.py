"""Who wins at this table, from which seat, and how do the games go?"""

from citadels_sim.engine.rulesets import RulesSpec
from citadels_sim.experiments import arguments
from citadels_sim.experiments.arguments import DEFAULT_GAMES, PathLike, Players
from citadels_sim.experiments.estimates import describe_run, level_tables
from citadels_sim.experiments.result import Result
from citadels_sim.games import find_game
from citadels_sim.runner.batches import summarise
from citadels_sim.runner.progress import show_progress


def simulate(
    game: str,
    players: Players = None,
    *,
    rules: RulesSpec | None = None,
    games: float | str = DEFAULT_GAMES,
    seed: int | str | None = None,
    confidence: float | str = 0.95,
    seating: str = "balanced",
    workers: int | str | None = None,
    cards: PathLike | None = None,
    from_: PathLike | None = None,
    out: PathLike | None = None,
    quiet: bool = False,
) -> Result:
    """Play many games at one table, and return the tables `strategies`, `seats` and `metrics`.

    Args:
        game: Its name, such as "citadels".
        players: A number of the default strategy, or a list of names, script files and mappings.
        rules: A preset, a file or a mapping, as in "standard:duplicates=allowed".
        games: How many to play. It is rounded up to whole deals.
        seed: The same seed gives the same tables. Without one, one is drawn and recorded in `run`.
        confidence: Of every interval.
        seating: "balanced" rotates a random order through the seats; "fixed" keeps the listed order.
        workers: Threads; one for each core by default. It never changes a result.
        cards: A card file, in place of the game's own.
        from_: A saved game, to play on from. Each game shuffles the cards that lie face down, unless
            ":shuffle=false" follows the file's name.
        out: A new or empty folder for the tables and the plot.
        quiet: Show no progress.

    Raises:
        InputError: For any bad argument, before a game is played.
    """
    found = find_game(game)
    plan = arguments.read_plan(found, [rules], players, cards, seed, seating, games, from_)
    level, threads = arguments.read_confidence(confidence), arguments.read_workers(workers)
    folder = None if out is None else arguments.read_out(out)
    with show_progress(quiet) as progress:
        sums, timing = summarise(plan, threads, progress)
    run = describe_run("simulate", plan, level, arguments.read_margins(found, None), timing)
    result = Result(run, level_tables(plan, sums, level), plan)
    if folder:
        result.save(folder)
    return result
