"""The rendering of a document as text, for a terminal or a pipe."""

import io
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from citadels_sim.inputs.errors import printable_lines
from citadels_sim.reporting.document import (
    Block,
    Finding,
    Fold,
    Grid,
    Heading,
    Hint,
    Note,
    Notice,
    Paragraph,
    Picture,
    Prose,
    Verbatim,
    Verdict,
)

_PIPED_WIDTH = 120
_GRADES = {"problem": "red", "watch": "yellow", "fine": "green"}
_CLOSING = Paragraph, Hint, Note  # these follow one another with no empty line


def print_blocks(blocks: Sequence[Block]) -> None:
    console = Console()
    if console.is_terminal:
        _draw(blocks, console)
    else:
        print(as_text(blocks))


def as_text(blocks: Sequence[Block]) -> str:
    text = io.StringIO()
    _draw(blocks, Console(file=text, width=_PIPED_WIDTH, force_jupyter=False, force_terminal=False))
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def _draw(blocks: Sequence[Block], console: Console) -> None:
    for place, block in enumerate(blocks):
        kind = _CLOSING if isinstance(block, _CLOSING) else Finding
        if place and not (isinstance(block, kind) and isinstance(blocks[place - 1], kind)):
            console.print()
        match block:
            case Finding(text) | Notice(text) | Heading(_, text):
                console.print(_text(text, "bold"))
            case Paragraph(text) | Prose(text) | Picture(_, text):
                console.print(_text(text))
            case Note(text):
                console.print(_text(text, "dim"))
            case Verbatim(text):
                console.print(_text(text.rstrip()), soft_wrap=True)
            case Hint():
                console.print(_text(block.heading))
                console.print(_text(f"  {block.command}"), soft_wrap=True)
            case Verdict(grade, _, text, hint):
                console.print(
                    Text.assemble(_text(block.heading, f"bold {_GRADES.get(grade, '')}"), " ", _text(text))
                )
                _draw([hint] if hint else [], console)
            case Grid(title):
                if title:
                    console.print(_text(title, "bold"))
                console.print(_table(block))
            case Fold(_, inner):
                _draw(inner, console)


def _text(words: str, style: str = "") -> Text:
    return Text(printable_lines(words), style)


def _table(grid: Grid) -> Table:
    table = Table(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
        header_style="",
        show_header=bool(grid.headings),
    )
    for index, heading in enumerate(grid.headings):
        table.add_column(
            _text(heading), justify="right" if index in grid.right_aligned else "left", overflow="fold"
        )
    for row in grid.rows:
        table.add_row(*map(_text, row))
    return table
