"""The rendering of a document as HTML, for a notebook or a report. It needs no other file and no network."""

import re
from base64 import b64encode
from collections.abc import Sequence
from html import escape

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

_SENTENCE = 50  # a cell with more characters is given room, rather than squeezed into a tall column
_FITTED = "max-width: min(100%, 58em)"
_NARROW = "max-width: min(100%, 36em); min-width: 0"
_GRADES = {"problem": "#b5360b", "watch": "#946200", "fine": "#00754f", "undecided": "#666666"}
_BADGE = (
    "color: #fff; border-radius: 1em; padding: 0.15em 0.7em; margin-right: 0.3em; font-size: 0.75em; "
    "font-weight: 600; letter-spacing: 0.04em; text-transform: uppercase"
)
_INTERVAL = re.compile(r"\([^()]{,30} to [^()]{,12}\)")


def for_notebook(blocks: Sequence[Block]) -> str:
    """Keep Jupyter from reading the text as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{as_html(blocks)}</div>'


def as_html(blocks: Sequence[Block]) -> str:
    return printable_lines("\n".join(map(_block, blocks)))


def _block(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"<h{level}>{escape(text)}</h{level}>"
        case Prose(markdown):
            return _prose(markdown)
        case Finding(text):
            return f"<p><strong>{escape(text)}</strong></p>"
        case Paragraph(text):
            return f"<p>{escape(text)}</p>"
        case Hint():
            return as_html([Paragraph(block.heading), Verbatim(block.command)])
        case Notice(text):
            return f'<p class="notice">{escape(text)}</p>'
        case Note(text):
            return f"<p><small>{escape(text)}</small></p>"
        case Verbatim(text):
            return f"<pre>{escape(text)}</pre>"
        case Verdict():
            return _verdict(block)
        case Picture(_, description, png):
            source, style = (
                f"data:image/png;base64,{b64encode(png).decode()}",
                _NARROW if block.is_narrow else _FITTED,
            )
            return f'<figure><img src="{source}" alt="{escape(description)}" style="{style}"></figure>'
        case Fold(title, blocks):
            return f"<details><summary>{escape(title)}</summary>\n{as_html(blocks)}\n</details>"
        case Grid():
            return _table(block)


def _verdict(block: Verdict) -> str:
    """The styles are inline, so that a notebook has them too."""
    colour = _GRADES.get(block.grade, _GRADES["undecided"])
    badge = f'<span style="{_BADGE}; background: {colour}">{escape(block.grade)}</span>'
    title = f"<strong>{escape(block.title)}.</strong> " if block.title else ""
    text = f"<p>{badge} {title}{_with_code(block.text)}</p>"
    hint = _block(Fold(block.hint.heading.rstrip(":"), [Verbatim(block.hint.command)])) if block.hint else ""
    return f'<div class="verdict" style="border-left: 4px solid {colour}; padding-left: 0.8em">{text}{hint}</div>'


def _with_code(text: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text))


def _prose(markdown: str) -> str:
    """Images are disabled, since they would be fetched from elsewhere."""
    from markdown_it import MarkdownIt  # only a report has prose, so no other command waits for this

    reader = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")
    return str(reader.render(markdown))


def _table(grid: Grid) -> str:
    def cell(text: str, index: int, tag: str) -> str:
        side = "right" if index in grid.right_aligned else "left"
        room = "; min-width: 16em" if len(text) > _SENTENCE else ""
        unbroken = _INTERVAL.sub(r'<span style="white-space: nowrap">\g<0></span>', escape(text))
        return f'<{tag} style="text-align: {side}{room}">{unbroken}</{tag}>'

    def row(cells: Sequence[str], tag: str) -> str:
        return f"<tr>{''.join(cell(text, index, tag) for index, text in enumerate(cells))}</tr>"

    body = "".join(row(cells, "td") for cells in grid.rows)
    head = row(grid.headings, "th")
    title = f"<h4>{escape(grid.title)}</h4>" if grid.title else ""
    return f"{title}<table><thead>{head}</thead><tbody>{body}</tbody></table>"
