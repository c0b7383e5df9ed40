"""Each command hands its flags to the Python function of the same name, and prints what comes back."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

import citadels_sim as cs
from citadels_sim.cli import flags
from citadels_sim.inputs.errors import InputError

if TYPE_CHECKING:
    from citadels_sim.experiments.result import Listing

app = typer.Typer(
    add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(cs.__version__)
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Play millions of tabletop games, to learn which strategy wins and what a rule change does."""


def _show(listing: "Listing", as_json: bool, out: str | None = None) -> None:
    from citadels_sim.reporting.terminal import print_page

    if as_json:
        print(listing.to_json())
        return
    print_page(listing._page)
    if out:
        print(f"Saved the tables and the plot in {out}", file=sys.stderr)


def _only(rules: list[str] | None) -> str | None:
    if rules and len(rules) > 1:
        raise InputError(
            "this command takes one set of rules. To set several side by side, use `compare`.", "--rules"
        )
    return rules[0] if rules else None


@app.command()
def simulate(
    game: flags.Game,
    players: flags.Players = None,
    rules: flags.Rules = None,
    games: flags.Games = "100000",
    seed: flags.Seed = None,
    confidence: flags.Confidence = "0.95",
    seating: flags.Seating = "balanced",
    workers: flags.Workers = None,
    cards: flags.Cards = None,
    from_: flags.From = None,
    out: flags.Out = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Who wins at this table, and how do the games go?"""
    result = cs.simulate(
        game,
        players,
        rules=_only(rules),
        games=games,
        seed=seed,
        confidence=confidence,
        seating=seating,
        workers=workers,
        cards=cards,
        from_=from_,
        out=out,
        quiet=quiet,
    )
    _show(result, json, out)


@app.command()
def compare(
    game: flags.Game,
    rules: flags.Variants = None,
    players: flags.Players = None,
    games: flags.Games = "100000",
    seed: flags.Seed = None,
    confidence: flags.Confidence = "0.95",
    margin: flags.Margin = None,
    seating: flags.Seating = "balanced",
    workers: flags.Workers = None,
    cards: flags.Cards = None,
    from_: flags.From = None,
    out: flags.Out = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """What does this rule change do?"""
    result = cs.compare(
        game,
        players,
        rules=rules or [],
        games=games,
        seed=seed,
        confidence=confidence,
        margin=margin,
        seating=seating,
        workers=workers,
        cards=cards,
        from_=from_,
        out=out,
        quiet=quiet,
    )
    _show(result, json, out)


@app.command()
def solve(
    game: flags.Game,
    rules: flags.Rules = None,
    against: flags.Rival = None,
    gap: flags.Gap = "0.001",
    out: flags.Out = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """What does perfect play achieve, and how exploitable is a strategy?"""
    _show(cs.solve(game, rules=_only(rules), against=against, gap=gap, out=out, quiet=quiet), json, out)


@app.command()
def replay(
    game: flags.Game,
    players: flags.Players = None,
    rules: flags.Rules = None,
    seed: flags.Seed = None,
    index: flags.Index = "0",
    seating: flags.Seating = "balanced",
    cards: flags.Cards = None,
    from_: flags.From = None,
    save: flags.Save = None,
    at: flags.At = None,
    views: flags.Views = False,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """What happened in that game, and why?"""
    played = cs.replay(
        game,
        players,
        rules=_only(rules),
        seed=seed,
        index=index,
        seating=seating,
        cards=cards,
        from_=from_,
        save=save,
        at=at,
        views=views,
        quiet=quiet,
    )
    print(played.to_json() if json else played)
    if save:
        print(f"Saved the start of turn {at} in {save}", file=sys.stderr)


@app.command()
def new(
    kind: Annotated[str, typer.Argument(metavar="KIND", help="strategy, rules or cards.")],
    game: flags.Game,
    file: Annotated[str, typer.Argument(metavar="FILE", help="A new .toml; for cards, .csv, .tsv or .xlsx.")],
) -> None:
    """Write a commented file to start from."""
    for path in cs.new(kind, game, file):
        print(f"Wrote {path}. Its first lines say how to use it.")


@app.command()
def games(json: flags.Json = False) -> None:
    """List the games."""
    _show(cs.list_games(), json)


@app.command()
def rules(game: flags.Game, json: flags.Json = False) -> None:
    """List a game's presets, options, metrics and cards."""
    _show(cs.list_rules(game), json)


@app.command()
def strategies(game: flags.Game, json: flags.Json = False) -> None:
    """List a game's built-in strategies."""
    _show(cs.list_strategies(game), json)


@app.command()
def features(game: flags.Game, json: flags.Json = False) -> None:
    """List the decisions and features that scripts use."""
    _show(cs.list_features(game), json)
