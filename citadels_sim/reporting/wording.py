"""Functions that put figures into words, with as many digits as their intervals justify."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, TypeVar

from citadels_sim.engine.metrics import RATE_MARGIN
from citadels_sim.inputs.schemas import Row
from citadels_sim.reporting.document import BRIEF, FULL, Block, Finding, Grid, Note, Paragraph, full
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.subjects import GAME, Kind, Subject, seat_name

T = TypeVar("T")

MOST_ROWS = 8  # in a short answer's table
_MOST_NAMED = 4


@dataclass(frozen=True)
class Reading:
    """One row of a table, together with what the run's record says about its metric."""

    run: Run
    row: Row

    @property
    def subject(self) -> Subject:
        subject: Subject = self.row.get("subject", GAME)
        return subject

    @property
    def unit(self) -> str | None:
        unit: str | None = self.run["metrics"][self.row["metric"]]["unit"]
        return unit

    @property
    def margin(self) -> float:
        return float(self.run["metrics"][self.row["metric"]]["margin"])

    @property
    def is_foregone(self) -> bool:
        """Whether the figure is bound to change, as is the pick rate of a character that only some variants have."""
        return bool(self.run["metrics"][self.row["metric"]].get("some_variants_only"))

    @property
    def is_habit(self) -> bool:
        """Whether the figure counts the choices of players who cannot notice the change of rules."""
        return bool(self.run.get("not_adapting") and self.run["metrics"][self.row["metric"]].get("is_choice"))

    @property
    def factor(self) -> int:
        return 100 if self.unit is None else 1

    @property
    def difference_unit(self) -> str:
        return self.unit or "percentage points"

    @property
    def phrase(self) -> str:
        """Name the figure, as in "the number of rounds" or "the win rate of the first player"."""
        start = re.split("[.:]", self.run["metrics"][self.row["metric"]]["help"])[0]
        words = start[0].lower() + start[1:]
        if self.subject.kind is Kind.TEAM:
            return f"the players' joint {words.removeprefix('the ')}"
        return words if self.subject == GAME else f"{words} of {self.subject.name}"

    @property
    def is_length(self) -> bool:
        return bool(self.row["metric"] == self.unit in ("rounds", "turns") and self.subject == GAME)

    @property
    def title(self) -> str:
        """Name the figure in a table or a plot, as in "game length" or "districts destroyed"."""
        return "game length" if self.is_length else re.sub("^the ((number|share) of )?", "", self.phrase)

    def number(self, value: float, sign: str = "-", most_decimals: int = 4) -> str:
        if math.isnan(value):
            return "n/a"
        half_width = (self.row["high"] - self.row["low"]) / 2 * self.factor
        digits = 1 - math.floor(math.log10(half_width * 5)) if 0 < half_width < math.inf else 1
        return written(value * self.factor, min(max(digits, 1), most_decimals), sign)

    def level(self, value: float) -> str:
        return self.number(value) + ("%" if self.unit is None and not math.isnan(value) else "")

    @property
    def value(self) -> str:
        return self.level(self.row["estimate"])

    def interval(self, sign: str = "-") -> str:
        return f"{self.number(self.row['low'], sign)} to {self.number(self.row['high'], sign)}"

    @property
    def change(self) -> str:
        """Write the figure as a difference, such as "+1.2 pp (+0.9 to +1.5)"."""
        return f"{self.number(self.row['estimate'], '+')} {self.unit or 'pp'} ({self.interval('+')})"

    def __str__(self) -> str:
        return f"{self.value} ({self.interval()})"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def as_rate(run: Run, row: Row) -> Reading:
    """Read a share that is not one of the game's metrics as if it were a win rate."""
    return Reading(run, {**row, "metric": "win_rate"})


def label(row: Row) -> str:
    return str(row["metric"]) if row["subject"] == GAME else f"{row['metric']} of {row['subject'].label}"


def written(value: float, digits: int, sign: str = "-") -> str:
    return f"{value:{sign}z.{digits}f}".replace("-", "−").replace("inf", "∞")


def written_value(value: object) -> str:
    """Write an option's or a parameter's value as a user would type it."""
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def players_words(label: str) -> str:
    """Put a label that was typed for a command, such as `standard:seat_1_gold=3`, in a player's words."""
    if "=" not in label:
        return label.replace(".toml", "")
    text = re.sub(r":(?=\S)|\+", ", ", label.removeprefix("standard:").replace(".toml", ""))
    text = re.sub(r"\bseat_([0-7])_", lambda found: f"{seat_name(int(found[1]))}'s ", text)
    return re.sub(r"(?<=\w)_|\.(?=[a-z])", " ", text).replace("=", ": ")


def point_of(run: Run, row: Row) -> str:
    return ", ".join(f"{name} = {written_value(row[name])}" for name in run["varied"])


def joined(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def line_up(run: Run) -> str:
    players: Counter[str] = Counter(run["players"])
    return joined([name if number == 1 else f"{number} × {name}" for name, number in players.items()])


def rivals(run: Run) -> str:
    """Name the first player's rivals, in a phrase that can end a sentence."""
    return "" if is_solo(run) else f" against {line_up({'players': run['players'][1:]})}"


def baseline(run: Run) -> str:
    return str(run["variants"][0]["name"])


def fair_share(run: Run, seats: int) -> float | None:
    """Return what each of equal players wins, unless they have no rivals or their teams change between games."""
    sides = run.get("teams", seats)
    return 1 / sides if sides > 1 else None


def is_solo(run: Run) -> bool:
    return len(run["players"]) == 1


def measured(rows: Sequence[Row]) -> list[Row]:
    """Return the rows that have a figure. A metric has none if it leaves out every game of a run."""
    return [row for row in rows if not math.isnan(row["estimate"])]


def accuracy(rates: Iterable[Row]) -> str:
    """Give one error bound for a grid of rates that has no room for their intervals."""
    reach = max(
        (max(row["high"] - row["estimate"], row["estimate"] - row["low"]) for row in measured(list(rates))),
        default=1,
    )
    return f"each ±{math.ceil(1000 * reach) / 10:g} pp or better"


def game_caveat(run: Run) -> list[str]:
    """Return the warnings that must go with a run's figures."""
    no_script = "This game has no script called balanced, so balanced plays at random."
    return [
        *unfinished_warning(run),
        *_not_adapting(run),
        *_effects(run),
        *_learners(run),
        *_origin(run),
        *_card_files(run),
        *run.get("notices", ()),
        *([no_script] if run.get("balanced_is_random") else []),
        *([run["caveat"]] if "caveat" in run else []),
    ]


def joint_caveats(runs: Sequence[Run]) -> list[str]:
    """Return the warnings for figures from several runs. A remark on their players or cards must hold for them all."""
    remarks = [{*_not_adapting(run), *_card_files(run)} for run in runs]
    partial = set.union(*remarks) - set.intersection(*remarks)
    return [each for each in dict.fromkeys(chain(*map(game_caveat, runs))) if each not in partial]


def unfinished_warning(run: Run) -> list[str]:
    """Return a warning if enough games had no winner to move a win rate by its margin."""
    if not (found := run.get("unfinished")):
        return []
    is_of_variant = "varied" in run and found["worst_share"] > found["share"]
    share = found["worst_share" if is_of_variant else "share"]
    if share < RATE_MARGIN:
        return []
    games = f"{percent(share)} of the games"
    if is_of_variant:
        games += f" under {found['worst']} ({percent(found['share'])} of all)"
    effect = (
        "so no figure about winning means anything" if found["share"] == 1 else "which distorts the figures"
    )
    return [f"UNFINISHED: {games} were stopped with no winner, {effect}. {found['cause']}".rstrip()]


def _not_adapting(run: Run) -> list[str]:
    if set(run.get("not_adapting", ())) != set(run.get("players", [None])):
        return []
    return ["These players do not adapt to the rules, as the default players do."]


def _effects(run: Run) -> list[str]:
    if not run.get("cannot_judge_effects"):
        return []
    names = list(dict.fromkeys(each["name"] for each in run["effects"]))
    named = joined(names) if len(names) <= _MOST_NAMED else f"{len(names)} cards"
    return [
        f"Scripts and fixed players cannot judge the effects of {named}, and give every effect the same worth. "
        "The default players can."
    ]


def _learners(run: Run) -> list[str]:
    if script := run.get("stand_in"):
        return [f"The learners stayed weaker than the script {script}, so that script plays in their place."]
    if run.get("learning", {}).get("runs") == 1:
        return [
            "One learner shows nothing of how learners differ, so no interval says anything. Raise its `runs`."
        ]
    return []


def never_acted(run: Run, name: str | None = None) -> list[str]:
    """Say which changes and effects made no difference to any game. `name` asks about one change."""
    sentences = {
        "effect": "The effect of {name} never acted in {games}, so no figure here says what it does.",
        "change": "The change to {name} never acted: with the same choices, every game was the same, in {games}.",
    }
    return [
        sentences[each["kind"]].format(name=each["name"], games=counted(each["games"], "game"))
        for each in run.get("idle", ())
        if name is None or (each["kind"], each["name"]) == ("change", name)
    ]


def percent(share: float) -> str:
    """Write a share as a percentage, and never round it up to 100%."""
    return f"{min(100 * share, 99 if share < 1 else 100):.{2 if share < 1 else 3}g}%"


def _card_files(run: Run) -> list[str]:
    files = [
        f"{each['file']} ({counted(each['cards'], 'card')} of {counted(each['kinds'], 'kind')})"
        for each in run.get("card_files", ())
    ]
    return [f"Cards are read from {joined(files)}."] if files else []


def _origin(run: Run) -> list[str]:
    """Say which saved position the games begin from, if there is one."""
    if "from" not in run:
        return []
    if "decision" in (origin := run["from"]):
        hidden = f"What P{origin['me']} cannot see is drawn afresh for each deal."
        # A run that has an aim reports only how its games end.
        counts = "" if "aim" in run else " Events before the position are not counted."
        return [f"Play goes on from {origin['file']}. {hidden}{counts}"]
    hidden = (
        "are shuffled afresh for each game (add :shuffle=false to keep their order)"
        if run["from"]["shuffle"]
        else "keep their saved order, so every game has the same draws"
    )
    return [f"Play goes on from {run['from']['file']}. Its face-down cards {hidden}."]


def saved_position(run: Run) -> list[Grid]:
    if "from" not in run:
        return []
    title, what = ("The position", "has") if "decision" in run["from"] else ("Saved position", "cards")
    return [Grid(title, ["place", what], list(run["from"]["summary"].items()), shown=FULL)]


def method(run: Run, each: str = "") -> str:
    """Say in one line how the figures were made. `each` follows the number of games, as in " for each variant"."""
    deals = "" if "points" in run else f" on {counted(run['deals'], 'deal')}"
    seating = "" if is_solo(run) else f"seats {'fixed' if run['seating'] == 'fixed' else 'rotated'}, "
    partial = "PARTIAL. " if run["partial"] else ""
    return (
        f"{partial}{run['title']}: {counted(run['games'], 'game')}{each}{deals}, "
        f"{seating}seed {run['seed']}, {run['confidence'] * 100:g}% intervals."
    )


def method_notes(run: Run, each: str = "") -> list[Block]:
    """Return the notes that end a page."""
    return [*full(map(Note, precision_note(run))), Note(method(run, each))]


def setting_blocks(text: str) -> list[Block]:
    """Who played is a finding of the full page, and the small print of the short answer."""
    return [Finding(text, shown=FULL), Note(text, shown=BRIEF)]


def precision_note(run: Run) -> list[str]:
    if "precision" not in run:
        return []
    asked, reached, cap = (run["precision"][key] for key in ("asked", "reached", "cap"))
    if reached <= asked and "learning" in run:
        return [f"The intervals are within ±{asked:g}."]
    if reached <= asked:
        return [f"Played until the intervals were within ±{asked:g}, with a cap of {cap:,} games."]
    why = (
        "Learners differ too, so raise their `runs`." if "learning" in run else f"The cap was {cap:,} games."
    )
    return [f"The intervals are ±{reached:.2g}, and did NOT reach ±{asked:g}. {why}"]


def caveats(run: Run, metrics: Sequence[Row]) -> list[str]:
    notes = []
    if fair_share(run, len(run["players"])) and len(set(run["players"])) == 1:
        notes.append(
            "Every player uses one strategy, so its win rate is the fair share by construction "
            "and is left out. To see which strategies gain or lose, seat a mixed table."
        )
    elif run["seating"] == "fixed" and len(run["players"]) > 1:
        notes.append("The seating is fixed, so each strategy's results include the effect of its seat.")
    for row in metrics:
        if row["metric"] == "unfinished" and row["estimate"] > 0:
            under = f" under {row['variant']}" if "variant" in row else ""
            games = counted(round(row["estimate"] * run["games"]), "game")
            notes.append(f"{games}{under} stopped unfinished. Such a game has no winner, but still counts.")
    if empty := dict.fromkeys(row["metric"] for row in metrics if math.isnan(row["estimate"])):
        notes.append(f"Not shown where no game counts towards them: {', '.join(empty)}.")
    return notes


def both_ends(ranked: Sequence[T], most: int = MOST_ROWS) -> list[T]:
    return list(ranked) if len(ranked) <= most else [*ranked[: most // 2], *ranked[-most // 2 :]]


def evenly(items: Sequence[T], most: int = MOST_ROWS) -> list[T]:
    """Keep the first and the last, and others at even steps between them."""
    if len(items) <= most:
        return list(items)
    return [items[round(step * (len(items) - 1) / (most - 1))] for step in range(most)]


def left_out(shown: int, whole: int, noun: str, where: str = "") -> list[Paragraph]:
    """Say how many rows the short answer leaves out, if any."""
    if whole <= shown:
        return []
    return [Paragraph(f"Not shown: {counted(whole - shown, noun)}{where}.", shown=BRIEF)]


def change_grid(
    title: str,
    headings: Sequence[str],
    changes: Sequence[tuple[Sequence[str], Reading]],
    verdicts: Sequence[str] = (),
    sides: Sequence[str] = ("before", "after"),
) -> Grid:
    """Tabulate changes from a baseline. Each comes with the names that go under `headings`."""
    rows = [
        [
            *names,
            each.level(each.row["baseline"]),
            each.level(each.row["baseline"] + each.row["estimate"]),
            each.change,
        ]
        for names, each in changes
    ]
    columns = [*headings, *sides, "change (pp: percentage points)"]
    if any(verdicts):
        rows = [[*row, verdict] for row, verdict in zip(rows, verdicts, strict=True)]
        columns.append("verdict")
    return Grid(title, columns, rows, [len(headings), len(headings) + 1])


def outcome_in_words(players: Sequence[str], outcome: Mapping[str, Any]) -> str:
    shares = outcome["win_shares"]
    winners = [f"P{seat} ({name})" for seat, name in enumerate(players) if shares[seat] > 0]
    if outcome["unfinished"]:
        return "The game was stopped unfinished, with no winner."
    if len(winners) > 1:
        return f"{joined(winners)} {'win together' if max(shares) == 1 else 'share the win'}."
    return f"{winners[0]} wins." if winners else "The game is lost."
