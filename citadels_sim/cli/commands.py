"""The commands around the verbs: single games, reports, files to start from, and listings."""

import sys
from typing import Annotated

import typer

import citadels_sim as cs
from citadels_sim.cli import flags
from citadels_sim.cli.app import app, given, show


@app.command()
def replay(
    game: flags.GameOrFolder,
    players: flags.Players = None,
    rules: flags.Rules = None,
    seed: flags.Seed = None,
    index: flags.Index = None,
    variant: flags.Variant = None,
    seating: flags.Seating = None,
    cards: flags.Cards = None,
    powers_by_name: flags.PowersByName = False,
    from_: flags.From = None,
    save: flags.Save = None,
    at: flags.At = None,
    views: flags.Views = False,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """What happened in that game, and why?"""
    arguments = given(locals())
    played = cs.replay(**arguments)
    print(played.to_json() if json else played)
    if save:
        print(f"Saved the start of turn {arguments['at']} in {arguments['save']}", file=sys.stderr)


@app.command()
def play(
    game: flags.Game,
    players: flags.WithYou = None,
    rules: flags.Rules = None,
    seed: flags.Seed = None,
    cards: flags.Cards = None,
    powers_by_name: flags.PowersByName = False,
    from_: flags.From = None,
) -> None:
    """Can I beat it?"""
    cs.play(**given(locals()))


@app.command()
def report(folder: flags.Folder, out: flags.ReportOut = None, format: flags.Format = None) -> None:
    """Write up a study or a saved run, as HTML and as Markdown."""
    for path in cs.report(**given(locals())):
        print(f"Wrote {path}")


@app.command()
def new(
    kind: Annotated[str, typer.Argument(metavar="KIND", help="strategy, rules, cards or study.")],
    game: flags.Game,
    file: Annotated[str, typer.Argument(metavar="FILE", help="A new .toml; for cards, .csv, .tsv or .xlsx.")],
) -> None:
    """Write a commented file to start from."""
    for path in cs.new(kind, game, file):
        print(f"Wrote {path}. Its first lines say how to use it.")


@app.command()
def games(json: flags.Json = False) -> None:
    """List the games."""
    show(cs.list_games(), json)


@app.command()
def rules(game: flags.Game, json: flags.Json = False) -> None:
    """List a game's presets, options, metrics and cards."""
    show(cs.list_rules(game), json)


@app.command()
def strategies(game: flags.Game, json: flags.Json = False) -> None:
    """List a game's built-in strategies."""
    show(cs.list_strategies(game), json)


@app.command()
def features(game: flags.Game, json: flags.Json = False) -> None:
    """List the decisions and features that scripts use."""
    show(cs.list_features(game), json)
