"""The writing of a report's files. They may replace those of an earlier report, but no others."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import unquote

from citadels_sim.inputs.atomic_files import written_whole
from citadels_sim.inputs.errors import InputError
from citadels_sim.studies.writeup.article import MARK, Article, Picture, Prose
from citadels_sim.studies.writeup.markdown import article_markdown
from citadels_sim.studies.writeup.webpage import article_html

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
