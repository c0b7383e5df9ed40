"""All that the package knows of earlier releases: how 0.1.0 and 0.2.0 saved a run, and how they read its inputs.

Each function takes something as it is stored and returns it in today's terms, in memory. The folder is not rewritten,
and its checksums and its signature are of the documents as they are stored.
"""

import io
import json
import pickle
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from fnmatch import fnmatchcase
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from citadels_sim.engine.game import Game
from citadels_sim.engine.rules import Ruleset, read_rules
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.jit.digests import digest
from citadels_sim.runner.deals import BlockSums, ChosenSums, Deals, DealSums, PooledSums
from citadels_sim.runner.estimates import figures_of, level_tables
from citadels_sim.runner.ledger import Probe, Tally
from citadels_sim.runner.packing import code_digest
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.race import Race
from citadels_sim.runner.rollouts import Rollouts
from citadels_sim.runner.work import Labels, Part, Piece
from citadels_sim.strategies.defaults import Defaults
from citadels_sim.strategies.lookup import MASTER, best_script, has_master
from citadels_sim.strategies.players import is_unnamed
from citadels_sim.strategies.scripts import DEFAULT

Document = Mapping[str, Any]

_RELEASES = ("0.1.0", "0.2.0")
_MOVED_MODULES = {"citadels_sim.strategies.python.declaring": "citadels_sim.strategies.python.decorator"}
_NAMES_OF_WORK = {DealSums: "Summing", BlockSums: "Blocking", PooledSums: "Pooling", ChosenSums: "Screening"}
_METRICS = {  # besides those of every game
    "citadels": "rounds winning_score margin shared_win first_finisher_wins leader_wins destroyed turns_killed "
    "gold_stolen pick_rate_*",
    "bloody-inn": "kills burials annexes fines_paid lost_to_cap wages_paid rounds winning_score margin shared_win "
    "graded grade_*",
    "gold-fortress": "treasures perfect_win turns cards_left",
    "tower-of-doubt": "rounds placements starter_round_win round_draw twos_round_win",
}
_NEWER_INPUTS = {
    "citadels": (
        "drafter",
        "builds in reach",
        "my least price",
        "price of a hit",
        "could build",
        "could finish",
    )
}
# The masters that have been replaced. A run of `learned` kept no copy of the one that its learners start from.
EARLIER_MASTERS = {
    name: Path(__file__).with_name("masters-0.2.0") / f"{name.replace('-', '_')}.npz"
    for name in ("citadels", "bloody-inn")
}
_MOST_TO_PLAY_AGAIN = 100_000  # games, to check a run that has no fingerprint

# By verb. `compare` could tune its scripts afterwards, and its own games did not depend on that.
RETIRED_ARGUMENTS = {"compare": ("adapt", "budget")}


# The manifest


def upgraded_manifest(stored: Document, game: Game) -> dict[str, Any]:
    manifest = {"engine_version": 1, "metrics": _metrics_of(game), **stored}
    manifest["defaults"] = asdict(_defaults(stored["verb"], game)) | stored.get("defaults", {})
    if stored["version"] in _RELEASES:
        manifest["arguments"] = _arguments(stored["verb"], stored["arguments"])
    return manifest


def _defaults(verb: str, game: Game) -> Defaults:
    return Defaults(
        player={"advise": MASTER if has_master(game) else best_script(game).label, "guide": None}.get(
            verb, DEFAULT
        ),
        learners=5,
        short_share=0.07,
        long_share=0.07,
        checks_strength=False,
        infers=False,
        most_learners=0,
        shares_work=False,
        weighs_whole_moves=False,
        prices_by_twins=False,
        is_centred=False,
        unseen_inputs=_NEWER_INPUTS.get(game.name, ()),
    )


def _metrics_of(game: Game) -> list[str]:
    """A user's game is taken to have the metrics that it had, since its file is saved with the run."""
    patterns = f"win_rate score unfinished {_METRICS.get(game.name, '*')}".split()
    return [name for name in game.metrics.by_name if any(fnmatchcase(name, each) for each in patterns)]


def _arguments(verb: str, stored: Document) -> dict[str, Any]:
    arguments = {name: each for name, each in stored.items() if name not in RETIRED_ARGUMENTS.get(verb, ())}
    if verb != "solve":  # every other verb takes card files
        arguments.setdefault("powers_by_name", False)
    if verb == "advise" and "players" in arguments and is_unnamed(arguments["players"]):
        arguments["players"] = f"{arguments['players']}x{DEFAULT}"  # although the default was another player
    return arguments


def upgraded_files(manifest: Document) -> dict[str, Document]:
    """0.1.0 saved `~/mine.toml` as `/home/ann/mine.toml`, and did not record whose home that was.

    So each file is also offered under every name with a `~` that it may have been given.
    """
    files = dict(manifest["files"])
    if manifest["version"] != "0.1.0":
        return files
    absolute = [name for name in files if PureWindowsPath(name).root]
    tildes = set(re.findall(r"~[\w.-]*", json.dumps(manifest)))
    for ending in {name[slash.start() :] for name in absolute for slash in re.finditer("/", name)}:
        homes = [name.removesuffix(ending) for name in absolute if name.endswith(ending)]
        home = min(homes, key=len)
        if not all(each.startswith(home) for each in homes):
            home = Path.home().as_posix()
        if home in homes:
            files = {tilde + ending: files[home + ending] for tilde in tildes} | files
    return files


def earlier_master(manifest: Document) -> dict[str, bytes]:
    """Return the `master` that the run began with, by its name among the run's files, if that is not today's."""
    path = EARLIER_MASTERS.get(manifest["game"])
    if path is None or manifest.get("defaults", {}).get("is_centred"):  # that came with the new masters
        return {}
    return {f"built-in:games/{path.stem}/strategies/master.npz": path.read_bytes()}


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        return super().find_class(_MOVED_MODULES.get(module, module), name)


def unpickled(packed: bytes) -> Any:
    return _Unpickler(io.BytesIO(packed)).load()


def refuse_retired(settings: Document) -> None:
    """Refuse to play a study's step that asks for what its verb no longer does."""
    with error_context("--adapt"):
        if values.switch(settings.get("adapt", False), "`adapt`"):
            raise InputError("`adapt` is gone. Leave it out, and `players` too: the default players adapt.")


# The rules, which were played otherwise than the same options and cards are today


def upgraded_ruleset(manifest: Document, ruleset: Ruleset) -> Ruleset:
    if manifest["version"] not in _RELEASES:
        return ruleset
    ruleset = replace(ruleset, whole_wins=False)  # even team-mates split a win
    if manifest["version"] == "0.1.0":  # the players took a high score to be good in every game
        ruleset = replace(ruleset, lowest_score_wins=False)
    if ruleset.game.name == "citadels":
        return _citadels(ruleset, str(manifest["arguments"].get("vary", "")))
    return ruleset


def _citadels(ruleset: Ruleset, varied: str) -> Ruleset:
    """A hand scored one Secret Vault, and `uniques` left out a basic district that had been made purple."""
    cards, options = ruleset.cards["cards"], dict(ruleset.options)
    vaults = sum(card["copies"] for card in cards if "secret-vault" in card["power"])
    if vaults > 1 or "vault" in varied.casefold():
        options["vaults_stack"] = False
    if options["uniques"] != "none":
        if re.search(r"\.colou?r", varied, re.IGNORECASE):
            raise InputError(
                "this run varies a card's colour, which took the card out of the deck when it was saved. "
                "More games would mix two sets of rules, so start it afresh. Its results still open."
            )
        usual = read_rules(ruleset.game, None).cards["cards"]
        basic = {card["name"].casefold() for card in usual if card["colour"] != "purple"}
        cards = tuple(
            {**card, "optional": True}
            if card["colour"] == "purple" and card["name"].casefold() in basic
            else card
            for card in cards
        )
    return replace(ruleset, options=options, cards={"cards": cards})


# The result


def upgraded_result(stored: Document) -> dict[str, Any]:
    """0.1.0 centred ratings on their mean, and did not allow for a leader's being picked from the data."""
    run, tables = dict(stored["run"]), stored["tables"]
    if "finalists" in tables:
        run.setdefault("has_joint_intervals", False)
    if "ratings" in tables and "rating_zero" not in run:
        rated = (row for row in tables["ratings"] if row["metric"] == "rating")
        best, second, *_ = sorted(rated, key=lambda row: -row["estimate"])
        is_clear = best["low"] > second["high"]
        run |= {"rating_zero": "mean", "clear_leader": best["strategy"] if is_clear else None}
    return {**stored, "run": run}


def starts_afresh(manifest: Document, result: Document | None) -> bool:
    """A `guide` that a release left half done was trying rules that today's does not, so none of its games is used."""
    is_whole = bool(result and not result["run"]["partial"])
    return manifest["verb"] == "guide" and "defaults" not in manifest and not is_whole


def check_extensible(result: Document) -> None:
    if "adapted" in result["tables"]:
        raise InputError(
            "more games would lose this run's table `adapted`, which is no longer made. Start a new run."
        )


# The journal of format 1, whose keys held the names of classes, and whose sums had no labels


def key_in_format_1(work: Piece) -> str | None:
    plan, start = work.plan, work.units.start
    blocks = f" in {plan.blocks} blocks" if plan.learners else ""
    match work:
        case Deals() if type(work) in _NAMES_OF_WORK:
            tables = [(each.label, each.players) for each in plan.variants]
            key = digest(_NAMES_OF_WORK[type(work)], start, tables)
            return key + blocks if work.observer or isinstance(work, BlockSums) else key
        case Rollouts():
            return (
                digest("Trying", start, plan.variants[0].players, [each.action for each in work.moves])
                + blocks
            )
        case Race():
            return digest(
                plan.variants[0].label, work.settings.tobytes(), work.first_deals.tobytes(), work.deals
            )
    return None


def upgraded_part(stored: Part, work: Piece) -> tuple[Part, Labels] | None:
    """The sums are those of the metrics that the run began with, in the order of today's.

    Return None if they cannot be, because a registered game has other metrics now.
    """
    if not isinstance(work, Deals):
        return stored, {}
    part = {"unfinished": np.zeros((2, len(work.plan.variants)), np.int64), **stored}  # 0.1.0 counted none
    if isinstance(work, DealSums):  # each product was kept once, however many figures need it
        if len(part["sums"]) != len(work.sums.pairs):
            return None
        part["sums"] = part["sums"][work.sums.places]
    labels = {name: list(filter(None, listed)) for name, listed in work.labels.items()}
    return (part, labels) if all(part[name].shape[-1] == len(labels[name]) for name in labels) else None


# The fingerprint, which 0.1.0 did not take


def has_same_games(
    manifest: Document, result: Document | None, work: Piece, probe: Probe, stored: Callable[[], Tally | None]
) -> bool:
    """Play the run's first piece of work again, and compare it with the result or else with the journal.

    `stored` gives the journal's tally of that piece, or None if the journal holds other work.
    """
    if manifest["code"] == code_digest(work.plan.game):
        return True
    if result and "seats" in result["tables"]:
        return _has_same_tables(work.plan, probe, result)
    if (tally := stored()) is None:
        return False
    if not tally.done or _is_vouched_for(work.plan, tally.done * work.games_a_unit):
        return True
    now, then = probe(work, range(tally.done)), tally.total
    return all(np.array_equal(now[name], then[name]) for name in now.keys() & then.keys() - {"unfinished"})


def _has_same_tables(plan: Plan, probe: Probe, result: Document) -> bool:
    deals = range(result["run"]["deals"])
    if result["run"]["players"] != plan.variants[0].players:
        return False
    if _is_vouched_for(plan, result["run"]["games"] * len(plan.variants)):
        return True
    tally = Tally(len(deals), probe(DealSums(plan, deals), deals))
    now, then = (
        {(row["metric"], row["estimate"]) for name in ("strategies", "seats") for row in tables[name]}
        for tables in (level_tables(plan, figures_of(plan, tally), 0.95), result["tables"])
    )
    return then <= now


def _is_vouched_for(plan: Plan, games: float) -> bool:
    """Where playing again would take long, a built-in game's version numbers stand for its games."""
    return plan.game.is_built_in and (games > _MOST_TO_PLAY_AGAIN or plan.searches)
