"""The verbs that return a result."""

import citadels_sim as cs
from citadels_sim.cli import flags
from citadels_sim.cli.app import answer, app, exit_if_not_borne_out, given, show, stopping_cleanly


@app.command()
def simulate(
    game: flags.Game,
    players: flags.Players = None,
    rules: flags.Rules = None,
    games: flags.Games = None,
    precision: flags.Precision = None,
    seed: flags.Seed = None,
    confidence: flags.Confidence = None,
    seating: flags.Seating = None,
    cards: flags.Cards = None,
    powers_by_name: flags.PowersByName = False,
    from_: flags.From = None,
    records: flags.Records = False,
    workers: flags.Workers = None,
    scheduler: flags.Scheduler = None,
    out: flags.Out = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Who wins at this table, and how do the games go?"""
    answer(cs.simulate, locals())


@app.command()
def compare(
    game: flags.Game,
    rules: flags.Variants = None,
    players: flags.Players = None,
    strategies: flags.Strategies = None,
    against: flags.Against = None,
    attribute: flags.Attribute = False,
    adapt: flags.Adapt = False,
    budget: flags.Budget = None,
    games: flags.Games = None,
    precision: flags.Precision = None,
    seed: flags.Seed = None,
    confidence: flags.Confidence = None,
    margin: flags.Margin = None,
    seating: flags.Seating = None,
    cards: flags.Cards = None,
    powers_by_name: flags.PowersByName = False,
    from_: flags.From = None,
    records: flags.Records = False,
    workers: flags.Workers = None,
    scheduler: flags.Scheduler = None,
    out: flags.Out = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """What does this rule change do?"""
    answer(cs.compare, locals(), has_variants=True)


@app.command()
def sweep(
    game: flags.Game,
    vary: flags.Vary,
    players: flags.Players = None,
    metric: flags.Focus = None,
    rules: flags.Rules = None,
    games: flags.Games = None,
    precision: flags.Precision = None,
    seed: flags.Seed = None,
    confidence: flags.Confidence = None,
    seating: flags.Seating = None,
    cards: flags.Cards = None,
    powers_by_name: flags.PowersByName = False,
    from_: flags.From = None,
    workers: flags.Workers = None,
    scheduler: flags.Scheduler = None,
    out: flags.Out = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """How does the game respond to this option, card or parameter?"""
    answer(cs.sweep, locals())


@app.command()
def tournament(
    game: flags.Game,
    strategies: flags.Strategies = None,
    seats: flags.Seats = None,
    line_ups: flags.LineUps = None,
    rules: flags.Rules = None,
    games: flags.Games = None,
    precision: flags.Precision = None,
    seed: flags.Seed = None,
    confidence: flags.Confidence = None,
    cards: flags.Cards = None,
    powers_by_name: flags.PowersByName = False,
    workers: flags.Workers = None,
    scheduler: flags.Scheduler = None,
    out: flags.Out = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Which strategy is best, and against which field?"""
    answer(cs.tournament, locals())


@app.command()
def priorities(
    game: flags.Game,
    decision: flags.Decision,
    against: flags.Against = None,
    strategy: flags.Strategy = None,
    options: flags.Options = None,
    metric: flags.Metric = None,
    budget: flags.Budget = None,
    rules: flags.Rules = None,
    games: flags.Games = None,
    precision: flags.Precision = None,
    seed: flags.Seed = None,
    confidence: flags.Confidence = None,
    cards: flags.Cards = None,
    powers_by_name: flags.PowersByName = False,
    workers: flags.Workers = None,
    scheduler: flags.Scheduler = None,
    out: flags.Out = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Which orders of preference do best, of all possible orders?"""
    answer(cs.priorities, locals())


@app.command()
def tune(
    game: flags.Game,
    strategy: flags.Strategy = None,
    against: flags.Against = None,
    seats: flags.Seats = None,
    metric: flags.Metric = None,
    budget: flags.Budget = None,
    rules: flags.Rules = None,
    games: flags.Games = None,
    precision: flags.Precision = None,
    seed: flags.Seed = None,
    confidence: flags.Confidence = None,
    cards: flags.Cards = None,
    powers_by_name: flags.PowersByName = False,
    save: flags.ScriptFile = None,
    workers: flags.Workers = None,
    scheduler: flags.Scheduler = None,
    out: flags.Out = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """What are this strategy's best parameters?"""
    answer(cs.tune, locals())


@app.command()
def cards(
    game: flags.Game,
    players: flags.Players = None,
    metric: flags.Metric = None,
    rules: flags.Rules = None,
    games: flags.Games = None,
    precision: flags.Precision = None,
    seed: flags.Seed = None,
    confidence: flags.Confidence = None,
    margin: flags.Margin = None,
    cards: flags.Cards = None,
    powers_by_name: flags.PowersByName = False,
    workers: flags.Workers = None,
    scheduler: flags.Scheduler = None,
    out: flags.Out = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """What is each card worth?"""
    answer(cs.cards, locals())


@app.command()
def solve(
    game: flags.Game,
    rules: flags.Rules = None,
    against: flags.Rival = None,
    gap: flags.Gap = None,
    workers: flags.Workers = None,
    out: flags.Out = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """What does perfect play achieve, and how exploitable is a strategy?"""
    answer(cs.solve, locals())


@app.command()
def run(
    study: flags.Study,
    out: flags.StudyOut = None,
    quick: flags.Quick = False,
    strict: flags.Strict = False,
    workers: flags.Workers = None,
    scheduler: flags.Scheduler = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Play the steps of a study that are new or have changed."""
    arguments = given(locals())
    with stopping_cleanly(json, lambda: "To go on, give the same command again.\n"):
        show(found := cs.run(**arguments), json)
    exit_if_not_borne_out(found, strict)


@app.command()
def resume(
    folder: flags.Folder,
    games: flags.Games = None,
    strict: flags.Strict = False,
    workers: flags.Workers = None,
    scheduler: flags.Scheduler = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Finish a saved run or study, or extend a run."""
    answer(cs.resume, locals())
