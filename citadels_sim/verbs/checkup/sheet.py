"""The reader of a sheet of playtests, which has a row for each game, or for each player in a game."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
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

_SYNONYMS = {
    "game": "game #, game no, game no., game number, game id, playtest, match, index",
    "date": "day, evening, session, when",
    "players": "seats, player count, number of players, no. of players, num players, # players",
    "winner": "winners, winner seat, winner's seat, winning seat, won by",
    "won": "won?, win, win_share, result",
    "starter": "first player, went first, starting player, start player, who started, started",
    "name": "player, player name, who",
    "seat": "turn order, seat number, start position, starting position, order",
    "score": "points, final score, vp, total, scores, final scores",
    "place": "rank, finish",
}
_NUMBERED = {  # the headings of one seat's column, by what it may hold
    "score": "score {n}, score{n}, points {n}, score p{n}, score seat {n}, score player {n}, p{n} score, p{n} points, "
    "seat {n} score, player {n} score, player {n} points, {nth} player score",
    "player": "p{n}, player {n}, player{n}, seat {n}, seat{n}, {nth} player",
}
# These are in the form that `normal` gives, in which a dash is "_".
_YES, _NO = (
    ("yes", "y", "true", "x", "win", "won", "winner", "w", "✓"),
    ("no", "n", "false", "loss", "lost", "lose", "l"),
)
_TIE, _EMPTY, _UNKNOWN = ("tie", "tied", "draw", "drawn"), ("", "_"), ("", "_", "?", "n/a", "na")
_SUMMARY = re.compile(r"(grand )?(totals?|sum|averages?|avg|mean|median)\b", re.IGNORECASE)
_AND = re.compile(r"\s*(?:[+&,;/|]|\band\b)+\s*")
_BETWEEN_SCORES = re.compile(r"(?:[\s,;/|:]|(?<=\d)-|-(?=\s))+")
_LARGEST = 1e9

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
    sheets = (_Sheet(table, ruleset, metrics, usual) for table in read_tables(path, _headings(metrics)))
    found = [game for sheet in sheets for game in sheet.games()]
    if not 1 <= len(found) <= MOST_GAMES:
        raise InputError(
            f"a sheet has from 1 to {MOST_GAMES:,} games, and this has {len(found):,}.", str(path)
        )
    return found


def _headings(metrics: Mapping[str, Metric]) -> Headings:
    listed = {name: f"{name} played, number of {name}, no. of {name}, # {name}" for name in metrics}
    for kind, forms in _NUMBERED.items():
        for number, word in enumerate(("zeroth", *ORDINALS)):
            listed[f"{kind} {number}"] = forms.format(n=number, nth=word)
    synonyms = {name: each.split(", ") for name, each in (listed | _SYNONYMS).items()}
    return Headings(list(synonyms), ("game", "winner", "score"), synonyms, {}, item="game")


class _Sheet:
    """What both layouts share."""

    def __init__(self, table: Table, ruleset: Ruleset, metrics: Mapping[str, Metric], usual: int) -> None:
        self.where, self.ruleset, self.metrics, self.usual = table.where, ruleset, metrics, usual
        self._table, self.has = table, {each.meaning for each in table.columns}
        openings = (
            next(filter(None, row), "") for row in zip(*(each.cells for each in table.columns), strict=True)
        )
        self.rows = {
            place: cells
            for (place, cells), opening in zip(table.rows(), openings, strict=True)
            if any(cells.values()) and not _SUMMARY.match(opening)
        }

    def games(self) -> Iterator[Playtest]:
        unread = [
            it.heading for it in self._table.columns if it.meaning == UNREAD and any(map(is_number, it.cells))
        ]
        if any(unread):
            notify(
                self.where,
                f"not read, since the game measures no such thing: {quoted(filter(None, unread))}.",
            )
        wide = _ByGame(self)
        if not (wide.scores or self.has & {"winner", "won", "score", "place"}):
            headings = quoted(each.heading for each in self._table.columns if each.heading) or "missing"
            problem = f"no column gives the winner's seat or the scores. The headings are {headings}."
            raise InputError(
                f'{problem} Head one "winner", or several "score 1", "score 2" and so on.', self.where
            )
        has_one_score = any(self.column("score")) and all(map(is_number, filter(None, self.column("score"))))
        is_by_player = not wide.scores and self.usual > 1 and (self.has & {"seat", "name"} or has_one_score)
        return _ByPlayer(self).games() if is_by_player else wide.games()

    def column(self, meaning: str) -> list[str]:
        return [narrow(cells.get(meaning, "")) for cells in self.rows.values()]

    def win_together(self, seats: int) -> bool:
        return self.ruleset.sides(seats) == 1

    def winners(self, cell: str, names: Sequence[str], first: int, seats: int) -> list[int] | None:
        """Read a cell that names the winners. `first` is the number by which the sheet calls the first player."""
        if (word := normal(cell)) in _UNKNOWN:
            return None
        by_name = {normal(name): seat for seat, name in enumerate(names)}
        if word in by_name:
            return [by_name[word]]
        if word in _TIE or (self.win_together(seats) and word in (*_YES, *_NO, "0", "1")):
            return list(range(seats)) if _is_a_win(word) else []
        parts = filter(None, _AND.split(narrow(cell)))
        found = {by_name[normal(each)] if normal(each) in by_name else _seat(each, first) for each in parts}
        if not all(0 <= each < seats for each in found):
            raise InputError(
                f'"{cell}" is no seat of this game, whose seats count from {first} to {first + seats - 1}.'
            )
        return sorted(found)

    def measured(self, rows: Sequence[Cells]) -> dict[str, float]:
        found = {}
        for name, metric in self.metrics.items():
            if cells := [each[name] for each in rows if normal(each.get(name, "")) not in _UNKNOWN]:
                numbers = [
                    _is_a_win(normal(it)) if metric.is_rate and not is_number(it) else _number(it, name)
                    for it in cells
                ]
                found[name] = sum(numbers) / len(numbers)
        return found


class _ByGame:
    """The layout with a row for each game. A column such as `P1` holds scores or names, as its cells show."""

    def __init__(self, sheet: _Sheet) -> None:
        self._sheet = sheet
        self.scores, self._names = (
            {number: f"{kind} {number}" for number in range(MAX_SEATS + 1) if f"{kind} {number}" in sheet.has}
            for kind in _NUMBERED
        )
        self._starter = "starter"
        if (
            min(self._names, default=0) == 2 and "starter" in sheet.has
        ):  # "first player" beside "second player"
            self._names, self._starter = {1: "starter"} | self._names, ""
        filled = [
            cell
            for each in self._names.values()
            for cell in sheet.column(each)
            if normal(cell) not in _UNKNOWN
        ]
        if not self.scores and 2 * sum(map(is_number, filled)) > len(filled):
            self.scores, self._names = self._names, {}
        self._winner = "winner" if "winner" in sheet.has else "won"

    def games(self) -> Iterator[Playtest]:
        first, games = self._first_seat(), []
        for place, cells in self._sheet.rows.items():
            with error_context(place):
                games.append(self._game(cells, first))
        games = [each for each in games if each.winners is not None or each.scores or each.metrics]
        scores = [each.scores for each in games if each.scores]
        if (
            scores[2:]
            and list(scores[-1]) == [sum(each) for each in zip(*scores[:-1], strict=False)]
            and self._ends_bare()
        ):
            games.pop()  # it is a row of totals with no label
        if (
            not self.scores
            and scores[1:]
            and all(list(each) == sorted(each, reverse=True) for each in scores)
        ):
            if any(each.winners is None for each in games) and self._sheet.usual > 1:
                notify(
                    self._sheet.where,
                    "the scores always fall, so they are not taken to be in the order of the seats.",
                )
            games = [replace(each, is_seated=False) for each in games]
        return iter(games)

    def _ends_bare(self) -> bool:
        """Return whether the last row lacks a label that the row before it has."""
        *_, before, last = self._sheet.rows.values()
        return any(before.get(each) and not last[each] for each in ("game", "date", self._winner))

    def _game(self, cells: Cells, first: int) -> Playtest:
        sheet, listed = self._sheet, [cells[each] for each in self.scores.values()]
        if not listed and (together := cells.get("score")):
            listed = list(filter(None, _BETWEEN_SCORES.split(narrow(together))))
        names = [cells[each] for each in self._names.values() if normal(cells[each]) not in _EMPTY]
        seats = self._seats(cells, listed, names)
        scores = _scores(listed[:seats])
        is_open = scores and normal(cells.get(self._winner, "")) in _TIE  # the scores show who tied
        starter = cells.get(self._starter, "")
        if starter and not (names or self.scores):  # the row knows the players only by these two cells
            winners = self._by_starter(starter, cells.get(self._winner, ""), first, seats)
            return Playtest(seats, winners, scores, False, sheet.measured([cells]))
        winners = None if is_open else sheet.winners(cells.get(self._winner, ""), names, first, seats)
        [start, *_] = sheet.winners(starter, names, first, seats) or [0]
        turned = winners and sorted((each - start) % seats for each in winners)
        return Playtest(
            seats, turned, scores and [*scores[start:], *scores[:start]], True, sheet.measured([cells])
        )

    def _by_starter(self, starter: str, winner: str, first: int, seats: int) -> list[int] | None:
        if is_number(starter):
            found = self._sheet.winners(winner, [], first, seats)
            return found and sorted((each - _seat(starter, first)) % seats for each in found)
        is_a_name = normal(winner) not in (*_UNKNOWN, *_TIE, normal(starter)) and not re.search(r"\d", winner)
        names = [starter, winner] if is_a_name and seats == 2 else [starter]
        return self._sheet.winners(winner, names, first, seats)

    def _seats(self, cells: Cells, scores: Sequence[str], names: Sequence[str]) -> int:
        """Empty scores at the end of a row are empty seats, unless another cell says that there were more players."""
        sheet, scored = (
            self._sheet,
            max((n for n, each in enumerate(scores, 1) if normal(each) not in _EMPTY), default=0),
        )
        counts = {*filter(None, [len(names)]), *_stated_players([cells])}
        if scored and not (counts and scored <= min(counts) <= len(scores)):
            counts.add(scored)
        if len(counts) > 1:
            raise InputError(f"this game seems to have both {min(counts)} and {max(counts)} players.")
        if not counts and len(sheet.ruleset.game.player_counts) > 1:
            notify(
                sheet.where,
                f'the sheet has no column "players", so its games are taken to be of {sheet.usual}.',
            )
        check_seats(sheet.ruleset.game, seats := counts.pop() if counts else sheet.usual)
        return seats

    def _first_seat(self) -> int:
        """Return the number by which the sheet calls the first player."""
        sheet, cells = self._sheet, self._sheet.column(self._winner)
        if sheet.win_together(sheet.usual):
            return 1
        if self._winner == "won" and {"0", "1"} >= set(filter(None, cells)) != set():
            raise InputError(
                '0 and 1 could be seats, or no and yes. For seats, head that column "winner".', sheet.where
            )
        if numbered := self.scores or self._names:
            return min(numbered)
        numbers = {
            int(each) for cell in cells for each in re.findall(r"\d+(?!\d|st|nd|rd|th)", cell.casefold())
        }
        if numbers and numbers.isdisjoint({0, sheet.usual}):
            notify(
                sheet.where,
                'seat 1 is read as the first player. If seats count from 0, write "1st" and so on.',
            )
        return 0 if 0 in numbers else 1


class _ByPlayer:
    """The layout with a row for each player in a game."""

    def __init__(self, sheet: _Sheet) -> None:
        self._sheet = sheet

    def games(self) -> Iterator[Playtest]:
        for rows in self._grouped():
            with error_context(next(iter(rows))):
                yield self._game(list(rows.values()))

    def _grouped(self) -> list[dict[str, Cells]]:
        """A date or a game's name need stand only in its first row. With no names, a game ends where a seat recurs."""
        sheet, labels = self._sheet, set(filter(None, self._sheet.column("game")))
        is_named = len(labels) > 1 or any(
            re.search(r"\d", each) for each in labels
        )  # and not only the game's title
        if not (is_named or "seat" in sheet.has):
            problem = (
                'these seem to be rows for each player, so they need a column "game" that tells games apart.'
            )
            raise InputError(problem, sheet.where)
        games: dict[tuple[str, str], dict[str, Cells]] = {}
        date = game = ""
        for place, cells in sheet.rows.items():
            date = normal(cells.get("date") or date)
            if is_named:
                game = normal(cells["game"] or game)
            elif any(each["seat"] == cells["seat"] for each in games.get((date, game), {}).values()):
                game = str(len(games))
            games.setdefault((date, game), {})[place] = cells
        return list(games.values())

    def _game(self, rows: list[Cells]) -> Playtest:
        sheet, seats, names = (
            self._sheet,
            len(rows),
            [normal(each["name"]) for each in rows if each.get("name")],
        )
        if len(set(names)) < len(names):
            raise InputError("one player has two rows in this game. Give each game a number of its own.")
        check_seats(sheet.ruleset.game, seats, " Each player of a game needs a row.")
        if others := set(_stated_players(rows)) - {seats}:
            raise InputError(f"this game has {others.pop()} players, but {seats} rows.")
        first = 0 if any(re.sub(r"\D", "", narrow(each.get("seat", ""))) == "0" for each in rows) else 1
        if is_seated := all(each.get("seat") for each in rows):
            order = {_seat(each["seat"], first): each for each in rows}
            if sorted(order) != list(range(seats)):
                raise InputError(
                    f"this game has the seats {quoted(it['seat'] for it in rows)}. Each is needed once."
                )
            rows = [order[seat] for seat in range(seats)]
        winners = self._winners(rows, first) if is_seated or sheet.win_together(seats) else None
        scores = _scores([each.get("score", "") for each in rows])
        return Playtest(seats, winners, scores, is_seated, sheet.measured(rows))

    def _winners(self, rows: Sequence[Cells], first: int) -> list[int] | None:
        """Each row says whether its player won, or where they came. Or else the rows name the winner."""
        cells, names = (
            [it.get("won") or it.get("winner", "") for it in rows],
            [it.get("name", "") for it in rows],
        )
        marks = list(map(normal, cells))
        said = set(marks).difference(_EMPTY)
        is_a_seat = len(said) == 1 and "winner" in self._sheet.has and (all(marks) or said != {"1"})
        if is_a_seat and said.isdisjoint((*_YES, *_NO, *_TIE)):
            return self._sheet.winners(next(filter(None, cells)), names, first, len(rows))
        if said:
            return [seat for seat, mark in enumerate(marks) if _is_a_win(mark)]
        places = [each.get("place", "") for each in rows]
        return [seat for seat, each in enumerate(places) if normal(each) in ("1", "1st", "first")] or None


# Single cells.


def _stated_players(rows: Sequence[Cells]) -> Iterator[int]:
    """The cell is a number, or the players' names."""
    for cell in filter(None, (each.get("players") for each in rows)):
        names = list(filter(None, _AND.split(cell)))
        yield len(names) if names[1:] else values.whole_number(cell, "the number of players", 1, 99)


def _scores(cells: Sequence[str]) -> list[float] | None:
    """A game's scores count only if all are known."""
    numbers = [_number(each, "a score") for each in cells if normal(each) not in _UNKNOWN]
    return numbers if numbers and len(numbers) == len(cells) else None


def _number(cell: str, what: str) -> float:
    if not is_number(cell):
        raise InputError(f'{what} must be a number, not "{cell}".')
    return values.real_number(re.sub(r",(?=\d\d?$)", ".", cell), what, -_LARGEST, _LARGEST)


def _seat(cell: str, first: int) -> int:
    """Read `2`, `P2`, `seat 2`, `2nd` or `second player`."""
    text = re.sub(r"^the_|^(player|seat|p)_?(?=\d)|_(player|seat)$", "", normal(cell))
    if text in ORDINALS:
        return ORDINALS.index(text)
    if found := re.fullmatch(r"(\d{1,2})(?:\.0)?(st|nd|rd|th)?", text):
        return int(found[1]) - (1 if found[2] else first)
    raise InputError(
        f'"{cell}" is no seat. Write a number, or list the names under "player 1", "player 2" and so on.'
    )


def _is_a_win(mark: str) -> bool:
    if mark in (*_YES, *_TIE, *_NO, *_UNKNOWN):
        return mark in (*_YES, *_TIE)
    return values.real_number(mark.replace(",", "."), "a mark of who won, unless it is yes or no,", 0, 1) > 0
