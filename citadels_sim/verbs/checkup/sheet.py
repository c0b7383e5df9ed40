"""The reader of a sheet of playtests, which has a row for each game, or for each player in a game."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from citadels_sim.engine.machine import MAX_SEATS
from citadels_sim.engine.metrics import Metric
from citadels_sim.engine.rules import Ruleset
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import narrow, normal
from citadels_sim.inputs.sheets import read_tables
from citadels_sim.inputs.snapshot import notify
from citadels_sim.inputs.tables import UNREAD, Headings, Table, is_number, quoted
from citadels_sim.reporting.subjects import ORDINALS
from citadels_sim.strategies.players import check_seats

MOST_GAMES = 2000
_LARGEST = 1e9
_SYNONYMS = {
    "game": (
        "game #",
        "game no",
        "game no.",
        "game number",
        "game id",
        "playtest",
        "session",
        "match",
        "index",
    ),
    "players": ("seats", "player count", "number of players", "no. of players", "num players", "# players"),
    "winner": (
        "winners",
        "winner seat",
        "winner's seat",
        "winning seat",
        "won by",
        "won",
        "won?",
        "win",
        "win_share",
        "result",
    ),
    "seat": ("turn order", "seat number", "start position", "starting position", "order"),
    "score": ("points", "final score", "vp", "total"),
    "scores": ("final scores",),
    "place": ("rank", "finish"),
}
_NUMBERED = {  # the headings of one seat's column, by what it may hold
    "score": (
        "score {}",
        "score{}",
        "points {}",
        "score p{}",
        "score seat {}",
        "score player {}",
        "p{} score",
        "p{} points",
        "seat {} score",
        "player {} score",
        "player {} points",
    ),
    "player": ("p{}", "player {}", "player{}", "seat {}", "seat{}"),
}
_YES, _NO = (
    ("yes", "y", "true", "x", "win", "won", "winner", "w", "✓"),
    ("no", "n", "false", "loss", "lost", "lose", "l", "_", ""),
)
_TIE, _SUMMARY, _BLANK = (
    ("tie", "tied", "draw", "drawn"),
    ("total", "totals", "sum", "average", "avg", "mean"),
    ("", "_", "?", "n/a", "na"),
)

Cells = Mapping[str, str]  # by meaning


@dataclass(frozen=True)
class Playtest:
    seats: int
    winners: Sequence[int] | None  # their seats, if those are known
    scores: Sequence[float] | None
    is_seated: bool  # the scores are in the order of the seats
    metrics: Mapping[str, float]  # for one of the players', their mean


def read_playtests(path: Path, ruleset: Ruleset, usual: int) -> list[Playtest]:
    """`usual` is the number of players in any game whose row does not show it."""
    metrics = {
        name: each for name, each in ruleset.game.metrics.by_name.items() if name not in ("win_rate", "score")
    }
    found = [
        each
        for table in read_tables(path, _headings(metrics))
        for each in _Reader(table, ruleset, metrics, usual).games()
    ]
    if not 1 <= len(found) <= MOST_GAMES:
        raise InputError(
            f"a sheet has from 1 to {MOST_GAMES:,} games, and this has {len(found):,}.", str(path)
        )
    return found


def _headings(metrics: Mapping[str, Metric]) -> Headings:
    synonyms: dict[str, Sequence[str]] = dict(_SYNONYMS)
    for kind, forms in _NUMBERED.items():
        for number in range(MAX_SEATS + 1):
            synonyms[f"{kind} {number}"] = [form.format(number) for form in forms]
    for number, word in enumerate(ORDINALS, 1):
        synonyms[f"score {number}"] = [*synonyms[f"score {number}"], f"{word} player score"]
        synonyms[f"player {number}"] = [*synonyms[f"player {number}"], f"{word} player"]
    for name in metrics:
        synonyms[name] = (f"{name} played", f"number of {name}", f"no. of {name}", f"# {name}")
    return Headings(list(synonyms), ("game", "winner", "score"), synonyms, {}, item="game")


class _Reader:
    def __init__(self, table: Table, ruleset: Ruleset, metrics: Mapping[str, Metric], usual: int) -> None:
        self._table, self._ruleset, self._game, self._metrics, self._usual = (
            table,
            ruleset,
            ruleset.game,
            metrics,
            usual,
        )
        self._rows = {
            place: cells
            for place, cells in table.rows()
            if any(cells.values())
            and not any(
                normal(each).rstrip(":") in _SUMMARY for each in table.cells_under(place, UNREAD, "game")[:1]
            )
        }
        self._has = {each.meaning for each in table.columns}
        named = {
            number: f"player {number}" for number in range(MAX_SEATS + 1) if f"player {number}" in self._has
        }
        self._scores = {
            number: f"score {number}" for number in range(MAX_SEATS + 1) if f"score {number}" in self._has
        }
        filled = [
            cells[each]
            for cells in self._rows.values()
            for each in named.values()
            if normal(cells[each]) not in _BLANK
        ]
        if not self._scores and all(map(is_number, map(narrow, filled))):
            self._scores, named = named, {}
        self._names = named

    def games(self) -> Iterator[Playtest]:
        headings = quoted(each.heading for each in self._table.columns if each.heading)
        if not (self._scores or self._has & {"winner", "score", "scores", "place"}):
            problem = (
                f"no column gives the winner's seat or the scores. The headings are {headings or 'missing'}."
            )
            raise InputError(
                f'{problem} Head one "winner", or several "score 1", "score 2" and so on.', self._table.where
            )
        if unread := [
            each.heading
            for each in self._table.columns
            if each.meaning == UNREAD and any(map(is_number, each.cells)) and each.heading
        ]:
            notify(self._table.where, f"not read, since the game measures no such thing: {quoted(unread)}.")
        is_by_player = not self._scores and (
            "seat" in self._has or ({"game", "score"} <= self._has and self._usual > 1)
        )
        return self._by_player() if is_by_player or "place" in self._has else self._by_game()

    # A row for each game.

    def _by_game(self) -> Iterator[Playtest]:
        first = self._first_seat()
        for place, cells in self._rows.items():
            with error_context(place):
                scores = self._scores_in(cells)
                names = [cells[each] for each in self._names.values() if normal(cells[each]) not in _BLANK]
                counts = {len(each) for each in (scores, names) if each} | set(self._stated_players([cells]))
                if len(counts) > 1:
                    raise InputError(f"this game seems to have both {min(counts)} and {max(counts)} players.")
                if not counts and len(self._game.player_counts) > 1:
                    notify(
                        self._table.where,
                        f'the sheet has no column "players", so its games are taken to be of {self._usual}.',
                    )
                check_seats(self._game, seats := counts.pop() if counts else self._usual)
                winners = self._winners(cells.get("winner", ""), names, first, seats, bool(scores))
                metrics = self._measured([cells])
            if winners is not None or scores or metrics:
                yield Playtest(seats, winners, scores or None, True, metrics)

    def _scores_in(self, cells: Cells) -> list[float]:
        listed = [cells[each] for each in self._scores.values()]
        if not listed and (together := cells.get("scores", "")):
            listed = [each for each in re.split(r"[\s,;/|:]+|(?<=\d)-", narrow(together)) if each]
        if not listed and self._usual == 1:
            listed = [cells.get("score", "")]
        while listed and normal(listed[-1]) in _BLANK:
            listed.pop()
        return [_number(each, "a score") for each in listed]

    def _first_seat(self) -> int:
        """Return the number by which the sheet calls the first player."""
        if numbered := self._scores or self._names:
            return min(numbered)
        cells = (cells.get("winner", "") for cells in self._rows.values())
        numbers = {
            int(each)
            for cell in cells
            for each in re.findall(r"\d+(?!\d|st|nd|rd|th)", narrow(cell).casefold())
        }
        if numbers and 0 not in numbers and self._usual not in numbers and self._usual > 1:
            notify(
                self._table.where,
                'seat 1 is read as the first player. If seats count from 0, write "1st", "2nd" and so on.',
            )
        return 0 if 0 in numbers else 1

    def _winners(
        self, cell: str, names: Sequence[str], first: int, seats: int, has_scores: bool
    ) -> list[int] | None:
        word = normal(cell)
        if word in _BLANK or (word in _TIE and has_scores):
            return None
        by_name = {normal(name): seat for seat, name in enumerate(names)}
        if word in by_name:
            return [by_name[word]]
        if word in (*_TIE, *_YES, *_NO) or (seats == 1 and word in ("0", "1")):
            if word not in _TIE and not self._win_together(seats):
                raise InputError(f'the winner is "{cell}". Write the winner\'s seat, as in 1 or "first".')
            return [] if word in (*_NO, "0") else list(range(seats))
        parts = [each for each in re.split(r"\s*(?:[+&,;/|]|\band\b)\s*", narrow(cell)) if each]
        winners = [by_name[normal(each)] if normal(each) in by_name else _seat(each, first) for each in parts]
        if not all(0 <= each < seats for each in winners):
            raise InputError(
                f'the winner is "{cell}", but the {seats} seats count from {first} to {first + seats - 1}.'
            )
        return sorted(set(winners))

    def _win_together(self, seats: int) -> bool:
        return self._ruleset.sides(seats) == 1

    # A row for each player.

    def _by_player(self) -> Iterator[Playtest]:
        for rows in self._grouped():
            with error_context(next(iter(rows))):
                cells, seats = list(rows.values()), len(rows)
                check_seats(self._game, seats, " Each player of a game needs a row.")
                if others := set(self._stated_players(cells)) - {seats}:
                    raise InputError(f"this game has {others.pop()} players, but {seats} rows.")
                is_seated = all(each.get("seat") for each in cells)
                first = 0 if any(_is_zero(each.get("seat", "")) for each in cells) else 1
                if is_seated:
                    order = {_seat(each["seat"], first): each for each in cells}
                    if sorted(order) != list(range(seats)):
                        raise InputError(
                            f"the seats of this game are {quoted(each['seat'] for each in cells)}. Each is needed once."
                        )
                    cells = [order[seat] for seat in range(seats)]
                scores = (
                    [_number(each["score"], "a score") for each in cells]
                    if any(each.get("score") for each in cells)
                    else None
                )
                yield Playtest(
                    seats,
                    self._marked(cells, first) if is_seated else None,
                    scores,
                    is_seated,
                    self._measured(cells),
                )

    def _grouped(self) -> list[dict[str, Cells]]:
        """A game's name need stand only in its first row. With no names, a game ends where a seat comes again."""
        if not self._has & {"game", "seat"}:
            raise InputError('a row for each player needs a column "game" or "seat".', self._table.where)
        games: dict[object, dict[str, Cells]] = {}
        key: object = 0
        for place, cells in self._rows.items():
            if cells.get("game"):
                key = normal(cells["game"])
            elif "game" not in self._has and any(
                each["seat"] == cells["seat"] for each in games.get(key, {}).values()
            ):
                key = len(games)
            games.setdefault(key, {})[place] = cells
        return list(games.values())

    def _marked(self, cells: Sequence[Cells], first: int) -> list[int] | None:
        """Each row says whether its player won, or where they came, or else all rows name the winner's seat."""
        marks = [normal(each.get("winner", "")) for each in cells]
        if (
            len(set(marks)) == 1
            and marks[0] not in (*_YES, *_NO, *_TIE)
            and not self._win_together(len(cells))
        ):
            is_shared = is_number(marks[0]) and 0 < _number(marks[0], "the winner") < 1
            return (
                list(range(len(cells)))
                if is_shared
                else self._winners(cells[0]["winner"], [], first, len(cells), False)
            )
        if any(marks):
            return [seat for seat, mark in enumerate(marks) if _is_a_win(mark)]
        if any(each.get("place") for each in cells):
            return [seat for seat, each in enumerate(cells) if _seat(each["place"], 1) == 0]
        return None

    # Either kind.

    def _stated_players(self, rows: Sequence[Cells]) -> Iterator[int]:
        """The cell is a number, or the players' names."""
        for cell in filter(None, (each.get("players") for each in rows)):
            names = re.split("[,;/|+&]", cell)
            yield len(names) if len(names) > 1 else values.whole_number(cell, "the number of players", 1, 99)

    def _measured(self, rows: Sequence[Cells]) -> dict[str, float]:
        found = {}
        for name, metric in self._metrics.items():
            if cells := [each[name] for each in rows if normal(each.get(name, "")) not in _BLANK]:
                is_word = metric.is_rate and not all(map(is_number, cells))
                numbers = [
                    float(_is_a_win(normal(each))) if is_word else _number(each, name) for each in cells
                ]
                found[name] = sum(numbers) / len(numbers)
        return found


def _number(cell: str, what: str) -> float:
    return values.real_number(re.sub(r"(?<=\d),(?=\d\d?$)", ".", cell), what, -_LARGEST, _LARGEST)


def _is_zero(cell: str) -> bool:
    return re.sub(r"\D", "", narrow(cell)) == "0"


def _seat(cell: str, first: int) -> int:
    """Read `2`, `P2`, `seat 2`, `2nd` or `second player`."""
    text = re.sub(r"^(the|player|seat|p)_?(?=\d|[a-z]{5})|_?(player|seat)$", "", normal(cell))
    if text in ORDINALS:
        return ORDINALS.index(text)
    if found := re.fullmatch(r"(\d{1,2})(?:\.0)?(st|nd|rd|th)?", text):
        return int(found[1]) - (1 if found[2] else first)
    raise InputError(
        f'"{cell}" is no seat. Write a number, or list the names under "player 1", "player 2" and so on.'
    )


def _is_a_win(mark: str) -> bool:
    if mark in (*_YES, *_TIE, *_NO):
        return mark not in _NO
    return values.real_number(mark.replace(",", "."), "a mark of who won, unless it is yes or no,", 0, 1) > 0
