"""The rendering of a document as Markdown, and the escaping of text for it."""

import html
import re
from collections.abc import Callable, Sequence
from urllib.parse import quote

from markdown_it import MarkdownIt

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

_MARKUP = re.compile(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])|^[-+](?= |-|$)")
_CODE = re.compile(r"^(`{3,})[^`\n]*\n(?s:.*?)^\1$|(?<![\\`])(`+)(?!`).+?(?<!`)\2(?!`)", re.MULTILINE)


def escaped(text: str) -> str:
    """Return one line of Markdown that shows exactly this text."""
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", _inline(text))


def _inline(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def without_markup(markdown: str) -> str:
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


def as_markdown(blocks: Sequence[Block]) -> str:
    return printable_lines("\n\n".join(map(_block, blocks)))


def _block(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"{'#' * level} {_inline(text)}"
        case Prose(markdown):
            return rewritten(markdown, _without_html)
        case Finding(text):
            return f"**{escaped(text)}**"
        case Paragraph(text):
            return escaped(text)
        case Hint():
            return as_markdown([Paragraph(block.heading), Verbatim(block.command)])
        case Verdict(_, _, text, hint):
            return f"**{escaped(block.heading)}** {escaped(text)}" + (f"\n\n{_block(hint)}" if hint else "")
        case Notice(text):
            return f"> **{escaped(text)}**"
        case Note(text):
            return f"<sub>{escaped(text)}</sub>"
        case Verbatim(text):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            return f"{fence}text\n{text.rstrip()}\n{fence}"
        case Picture(name, description):
            return f"![{escaped(description)}]({quote(name)})"
        case Fold(title, blocks):
            summary = html.escape(" ".join(title.split()), quote=False)
            return f"<details><summary>{summary}</summary>\n\n{as_markdown(blocks)}\n\n</details>"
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
