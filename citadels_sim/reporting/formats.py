"""A report's files, in Markdown and as one HTML page. They may replace only those of an earlier report."""

import io
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from citadels_sim.inputs.errors import InputError, printable
from citadels_sim.inputs.outputs import written_whole
from citadels_sim.reporting.document import Block, Fold, Heading, Picture, Prose
from citadels_sim.reporting.html import as_html
from citadels_sim.reporting.markdown import as_markdown

if TYPE_CHECKING:
    from citadels_sim.reporting.canvas import Plot

_MARK = "Written by citadels-sim report"  # every file starts with this, so a later report may replace it
_MARKED_WITHIN = 200  # bytes
_README = "README.md"  # a code host shows this file with its folder
_APPENDIX = "appendix.md"
PAGE = "report.html"
_COLOURS = 256
_NARROW_INCHES, _NARROW_DPI = 6, 220  # such a picture is shown larger than it is drawn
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
code { font-size: 0.9em }
.verdict { margin: 0.9rem 0 }
.verdict p { margin: 0.25rem 0 }
.verdict summary { margin: 0; font-size: 0.85rem }
.verdict pre { margin: 0.2rem 0; padding: 0.45rem 0.7rem; white-space: pre-wrap; overflow-wrap: anywhere;
               font-size: 0.8rem }
@media print { .verdict, figure { break-inside: avoid } h2 { break-after: avoid } }
summary { cursor: pointer; margin: 0.6rem 0; color: #0060a0 }
.notice { padding: 0.5rem 0.8rem; border-left: 4px solid #d55e00; background: #fdf2e9; font-weight: 600 }
"""


class Appendix(Fold):
    """In Markdown, it is a page of its own."""


def picture_of(name: str, plot: "Plot") -> Picture:
    """Render a plot. It has few colours, so a palette makes its file far smaller."""
    from PIL import Image, PngImagePlugin

    small, details = io.BytesIO(), PngImagePlugin.PngInfo()
    details.add_text("Comment", _MARK)
    is_narrow = plot.get_figwidth() <= _NARROW_INCHES
    with Image.open(io.BytesIO(plot.png(_NARROW_DPI) if is_narrow else plot.png())) as whole:
        paletted = whole.convert("RGB").quantize(_COLOURS, Image.Quantize.MAXCOVERAGE)
    paletted.save(small, "PNG", optimize=True, pnginfo=details)
    return Picture(f"{name}.png", plot.description, small.getvalue(), is_narrow)


def _title_of(article: Sequence[Block]) -> str:
    return next(each.text for each in article if isinstance(each, Heading))


def as_page(article: Sequence[Block]) -> bytes:
    page = f"""<!DOCTYPE html>
<!-- {_MARK}, which will replace it. -->
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(printable(_title_of(article)))}</title>
<style>{_STYLE}</style>
</head>
<body>
{as_html(article)}
</body>
</html>
"""
    return page.encode()


def _html_files(article: Sequence[Block]) -> dict[str, bytes]:
    return {PAGE: as_page(article)}


def _markdown_files(article: Sequence[Block]) -> dict[str, bytes]:
    pages = {_README: article}
    if isinstance(last := article[-1], Appendix):
        onward = Prose(f"The [appendix]({_APPENDIX}) has every table, the rules and the players.")
        back = Prose(f"This is the evidence behind [the main page]({_README}).")
        title = Heading(1, f"{_title_of(article)}: appendix")
        pages = {_README: [*article[:-1], onward], _APPENDIX: [title, back, *last.blocks]}
    texts = {
        name: f"<!-- {_MARK}, which will replace it. -->\n\n{as_markdown(blocks)}\n".encode()
        for name, blocks in pages.items()
    }
    return texts | {
        each.name: each.png for page in pages.values() for each in page if isinstance(each, Picture)
    }


FORMATS = {"html": _html_files, "markdown": _markdown_files}


def publish(article: Sequence[Block], folder: Path, formats: Iterable[str]) -> list[Path]:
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
        return _MARK.encode() in file.read(_MARKED_WITHIN)


def _pictures_in(readme: Path) -> list[Path]:
    text = readme.read_text("utf-8", "replace") if readme.exists() else ""
    return [readme.parent / Path(unquote(name)).name for name in re.findall(r"\]\(([\w%-]+\.png)\)", text)]
