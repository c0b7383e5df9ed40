"""`play` by typing. All that it prints is made from the seat's own chronicle, so it cannot reveal a secret."""

from collections.abc import Mapping
from itertools import count

from citadels_sim.inputs.names import narrow, normal
from citadels_sim.reporting.encoding import for_stdout
from citadels_sim.verbs.play.sitting import Sitting
from citadels_sim.verbs.replay.report import ending
from citadels_sim.verbs.scenes import Face, as_lines

_HOW = "Type an option's number or name, `hint`, `look`, `undo` or `quit`."


def say(*lines: str) -> None:
    print(for_stdout("\n".join(lines)))


class Terminal:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting, self._faces, self._told = sitting, sitting.chronicle.stage.faces, 0

    def play(self) -> None:
        sitting = self._sitting
        say(_HOW)
        while True:
            if self._tell() or sitting.is_over or not sitting.made:
                self._show()
            if sitting.is_over:
                break
            if (action := self._ask()) is None:
                return
            sitting.choose(action)
        say("", *ending({"players": sitting.game.players}, sitting.game.outcome()), "")
        mistakes, method = sitting.review()
        say(
            *(["Your costliest choices:"] if mistakes else []), *(f"  {text}" for _, text in mistakes), method
        )

    def _tell(self) -> bool:
        """Tell what has happened since the last time. Return whether a rival has acted, or a round has begun."""
        seat, frames = self._sitting.seat, self._sitting.chronicle.frames
        lines, self._told = (
            [line for frame in frames[self._told :] for line in frame.lines[seat]],
            len(frames),
        )
        for line in lines:
            say(f"\n{line.text}" if line.is_heading else f"  · {line.text}")
        return any(line.is_heading or line.seat not in (None, seat) for line in lines)

    def _show(self, with_cards: bool = False) -> None:
        sitting = self._sitting
        panels = sitting.chronicle.frames[-1].scenes[sitting.seat]
        say(
            "",
            *as_lines(
                panels, (f"P{seat}" if seat != sitting.seat else "You" for seat in range(len(panels) - 1))
            ),
        )
        names = dict.fromkeys(name for panel in panels for zone in panel.zones for name, _ in zone.cards)
        if with_cards:
            say(*(f"  {_card(name, self._faces)}" for name in names if name and name in self._faces))

    def _ask(self) -> int | None:
        """Return the action that the user types, or None to stop."""
        sitting, by_text = self._sitting, self._offer()
        while True:
            try:
                typed = normal(narrow(input(f"P{sitting.seat}> ")))
            except EOFError:
                return None
            if typed in by_text or typed == "quit":
                return by_text.get(typed)
            if typed in ("hint", "?"):
                moves, method = sitting.hint()
                say(*(f"  {each}" for each in (*moves.values(), method)))
            elif typed == "look":
                self._show(with_cards=True)
            elif typed == "undo" and sitting.made:
                say(f"You take back {sitting.undo()}.")
                self._told = len(sitting.chronicle.frames)
                self._show()
                by_text = self._offer()
            else:
                say("You have made no choice yet." if typed == "undo" else _HOW)

    def _offer(self) -> dict[str, int]:
        """Print the question, and return the actions by what may be typed for them."""
        sitting, options = self._sitting, self._sitting.options
        keys = _keys_of(list(options.values()))
        menu = [
            f"  {'' if key == name else f'{key}) '}{_card(name, self._faces)}"
            for key, name in zip(keys, options.values(), strict=True)
        ]
        say(
            f"Choice {len(sitting.made) + 1}. {sitting.question}",
            *(menu if self._faces.keys() & options.values() else [" ".join(menu)]),
        )
        words = sitting.game.vocabulary.words.items()
        by_name = {normal(name): action for name, mask in words for action in options if mask == 1 << action}
        return by_name | dict(zip(keys, options, strict=True))


def _keys_of(actions: list[str]) -> list[str]:
    """Number the actions. One whose name is a number keeps it, so that no number can mean two."""
    numbers = count(1 + max((int(each) for each in actions if each.isdecimal()), default=0))
    return [name if name.isdecimal() else str(next(numbers)) for name in actions]


def _card(name: str, faces: Mapping[str, Face]) -> str:
    face = faces.get(name, {})
    corner = "" if face.get("corner") is None else f"{face['corner_name']} {face['corner']}"
    printed = ", ".join(str(each) for each in (face.get("colour"), corner, face.get("details")) if each)
    return name + (f" ({printed})" if printed else "") + (f": {face['text']}" if face.get("text") else "")
