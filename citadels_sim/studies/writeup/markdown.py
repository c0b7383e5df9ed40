"""The writer of reports in Markdown, in the dialect that code hosts show."""

import html
import re
from collections.abc import Callable, Sequence
from urllib.parse import quote

from markdown_it import MarkdownIt

from citadels_sim.inputs.errors import printable_lines
from citadels_sim.reporting.pages import Grid
from citadels_sim.studies.writeup.article import (
    MARK,
    Block,
    Code,
    Fold,
    Heading,
    Note,
    Notice,
    Picture,
    Prose,
)

_MARKUP = re.compile(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])|^[-+](?= |-|$)")
_CODE = re.compile(r"^(`{3,})[^`\n]*\n(?s:.*?)^\1$|(?<![\\`])(`+)(?!`).+?(?<!`)\2(?!`)", re.MULTILINE)


def escaped(text: str) -> str:
    """Return one line of Markdown that shows exactly this text."""
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", _inline(text))


def _inline(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def as_text(markdown: str) -> str:
    """Strip the markup from one paragraph, except for the backticks round code."""
    [line] = MarkdownIt("commonmark", {"html": False}).parseInline(" ".join(markdown.split()))
    parts = line.children or []
    return "".join(f"`{each.content}`" if each.type == "code_inline" else each.content for each in parts)


def rewritten(markdown: str, prose: Callable[[str], str], code: Callable[[str], str] = str) -> str:
    """Apply `code` to the code spans and blocks, and `prose` to the rest."""
    parts, end = [], 0
    for found in _CODE.finditer(markdown):
        parts += [prose(markdown[end : found.start()]), code(found[0])]
        end = found.end()
    return "".join([*parts, prose(markdown[end:])])


def article_markdown(title: str, blocks: Sequence[Block]) -> str:
    body = printable_lines(_blocks([Heading(1, title), *blocks]))
    return f"<!-- {MARK}, which will replace it. -->\n\n{body}\n"


def _blocks(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_block, blocks))


def _block(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"{'#' * level} {_inline(text)}"
        case Prose(markdown):
            return rewritten(markdown, _without_html)
        case Notice(text):
            return f"> **{escaped(text)}**"
        case Note(text):
            return f"<sub>{escaped(text)}</sub>"
        case Code(text):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            return f"{fence}text\n{text.rstrip()}\n{fence}"
        case Picture(name, description):
            return f"![{escaped(description)}]({quote(name)})"
        case Fold(title, blocks):
            summary = html.escape(" ".join(title.split()), quote=False)
            return f"<details><summary>{summary}</summary>\n\n{_blocks(blocks)}\n\n</details>"
        case Grid(title):
            return f"**{escaped(title)}**\n\n{_table(block)}" if title else _table(block)


def _without_html(markdown: str) -> str:
    return re.sub(r"(\\.)|<", lambda found: found[1] or r"\<", markdown)


def _table(grid: Grid) -> str:
    if not grid.headings:
        return "\n".join(f"- {escaped(': '.join(row))}" for row in grid.rows)
    sides = ["--:" if index in grid.right_aligned else "---" for index in range(len(grid.headings))]
    lines = [list(map(escaped, grid.headings)), sides, *(list(map(escaped, row)) for row in grid.rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
