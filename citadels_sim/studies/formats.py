"""A report's files, in Markdown and as one HTML page. They may replace only those of an earlier report."""

import html
import os
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from html import escape
from pathlib import Path
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt

from citadels_sim.inputs.errors import InputError, printable, printable_lines
from citadels_sim.inputs.outputs import written_whole
from citadels_sim.reporting.pages import Grid
from citadels_sim.reporting.screens import table_html
from citadels_sim.studies.article import (
    MARK,
    Article,
    Block,
    Fold,
    Heading,
    Note,
    Notice,
    Picture,
    Prose,
    Verbatim,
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
    body = printable_lines(_markdown_blocks([Heading(1, title), *blocks]))
    return f"<!-- {MARK}, which will replace it. -->\n\n{body}\n"


def _markdown_blocks(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_markdown_block, blocks))


def _markdown_block(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"{'#' * level} {_inline(text)}"
        case Prose(markdown):
            return rewritten(markdown, _without_html)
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
            return f"<details><summary>{summary}</summary>\n\n{_markdown_blocks(blocks)}\n\n</details>"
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


# The writer of reports as one HTML page, which needs no other file and no network.


# Images in prose are disabled, since they would be fetched from elsewhere.
_PROSE = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")

_STYLE = """
body { font: 1rem/1.55 system-ui, sans-serif; color: #1c1c1c; background: #fff; max-width: 58rem;
       margin: 0 auto; padding: 0.5rem 1rem 3rem; overflow-wrap: break-word }
h1, h2 { line-height: 1.25 }
h2 { margin-top: 2.2rem; padding-bottom: 0.2rem; border-bottom: 1px solid #ddd }
h4 { margin: 1.2rem 0 0.3rem }
li { margin: 0.35rem 0 }
li em, small { color: #555 }
table { display: block; overflow-x: auto; border-collapse: collapse; margin: 0.6rem 0; font-size: 0.9rem;
        font-variant-numeric: tabular-nums }
th, td { padding: 0.25rem 0.7rem; border-bottom: 1px solid #e4e4e4; vertical-align: top }
figure { margin: 1rem 0; overflow-x: auto }
img { width: 100%; min-width: 36rem }
pre { overflow-x: auto; padding: 0.7rem; background: #f5f5f5; font-size: 0.85rem }
summary { cursor: pointer; margin: 0.6rem 0; color: #0060a0 }
.notice { padding: 0.5rem 0.8rem; border-left: 4px solid #d55e00; background: #fdf2e9; font-weight: 600 }
"""


def article_html(article: Article) -> str:
    return f"""<!DOCTYPE html>
<!-- {MARK}, which will replace it. -->
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(printable(article.title))}</title>
<style>{_STYLE}</style>
</head>
<body>
{article_body(article)}
</body>
</html>
"""


def article_body(article: Article) -> str:
    appendix = [Fold("Appendix: every table, the rules and the players", article.appendix)] * bool(
        article.appendix
    )
    return printable_lines(_html_blocks([Heading(1, article.title), *article.blocks, *appendix]))


def _html_blocks(blocks: Sequence[Block]) -> str:
    return "\n".join(map(_html_block, blocks))


def _html_block(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"<h{level}>{escape(text)}</h{level}>"
        case Prose(markdown):
            return str(_PROSE.render(markdown))
        case Notice(text):
            return f'<p class="notice">{escape(text)}</p>'
        case Note(text):
            return f"<p><small>{escape(text)}</small></p>"
        case Verbatim(text):
            return f"<pre>{escape(text)}</pre>"
        case Picture(_, description, png):
            source = f"data:image/png;base64,{b64encode(png).decode()}"
            return f'<figure><img src="{source}" alt="{escape(description)}"></figure>'
        case Fold(title, blocks):
            return f"<details><summary>{escape(title)}</summary>\n{_html_blocks(blocks)}\n</details>"
        case Grid():
            return table_html(block)


# The writing of a report's files. They may replace those of an earlier report, but no others.


_README = "README.md"  # a code host shows this file with its folder
_APPENDIX = "appendix.md"
_MARKED_WITHIN = 200  # bytes


def _markdown_files(article: Article) -> dict[str, bytes]:
    pages = {_README: article_markdown(article.title, article.blocks)}
    if article.appendix:
        onward = Prose(f"The [appendix]({_APPENDIX}) has every table, the rules and the players.")
        back = Prose(f"This is the evidence behind [the main page]({_README}).")
        pages = {
            _README: article_markdown(article.title, [*article.blocks, onward]),
            _APPENDIX: article_markdown(f"{article.title}: appendix", [back, *article.appendix]),
        }
    pictures = {
        each.name: each.png for each in (*article.blocks, *article.appendix) if isinstance(each, Picture)
    }
    return {name: text.encode() for name, text in pages.items()} | pictures


FORMATS: dict[str, Callable[[Article], dict[str, bytes]]] = {
    "html": lambda article: {"report.html": article_html(article).encode()},
    "markdown": _markdown_files,
}


def publish(article: Article, folder: Path, formats: Iterable[str]) -> list[Path]:
    files = {folder / name: content for each in formats for name, content in FORMATS[each](article).items()}
    for path in files:
        if os.path.lexists(path) and not _is_ours(path):
            raise InputError(
                f'"{path}" was not written by a report, so it is not replaced. Name another folder.'
            )
    pages = [folder / _README, folder / _APPENDIX] if folder / _README in files else []
    earlier = [*pages, *(picture for page in pages for picture in _pictures_in(page))]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f'cannot use "{folder}": {error.strerror}.') from None
    with ExitStack() as new_files:  # none replaces an earlier report's until all are written
        for path, content in files.items():
            file = new_files.enter_context(written_whole(path))
            file.write(content)
            file.flush()
    for path in earlier:
        if path not in files and _is_ours(path):
            path.unlink()
    return list(files)


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return MARK.encode() in file.read(_MARKED_WITHIN)


def _pictures_in(readme: Path) -> list[Path]:
    text = readme.read_text("utf-8", "replace") if readme.exists() else ""
    return [readme.parent / Path(unquote(name)).name for name in re.findall(r"\]\(([\w%-]+\.png)\)", text)]
