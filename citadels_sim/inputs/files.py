"""Finds and reads users' files. Nothing but `read_bytes` opens one."""

import os
import re
from itertools import count
from pathlib import Path, PureWindowsPath

import chardet

from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.outputs import written_new
from citadels_sim.inputs.snapshot import is_file, notify, on_disk, through_snapshot

MAX_FILE_BYTES = 20_000_000  # a workbook may hold pictures
MAX_TEXT_BYTES = 1_000_000
_LONGEST_NAME, _LONGEST_ENDING = 260, 8  # these bound the search for a name that holds a separator
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Windows writes these in the West, Japan, Russia and China. With cp1250 too, chardet misreads Western names.
_CODE_PAGES = ("cp1252", "cp932", "cp1251", "gb18030")


def looks_like_a_file(name: str) -> bool:
    return any(sign in name for sign in "./\\")


def user_path(name: str | os.PathLike[str]) -> Path:
    """Return the path of a file or folder that is not an input of a run, such as one to write."""
    return on_disk(Path(name))


def input_path(name: str | os.PathLike[str], folder: Path = Path()) -> Path:
    """Return a path for `read_bytes`, relative to `folder`. Windows' `\\` separates folders on any system."""
    written = os.fspath(name)
    if "\\" in written and not is_file(folder / written):
        written = written.replace("\\", "/")
    is_rooted = PureWindowsPath(written).root or re.match(r"~[^/]*/", written)
    return Path(written) if is_rooted else folder / written


def split_outside_files(text: str, separator: str, folder: Path = Path()) -> list[str]:
    """Split at a pattern, except where it falls inside the name of a file that exists."""
    starts = [0, *(found.end() for found in re.finditer(r"[,，、:：=＝]\s*|\d[xX×]\s*", text))]
    ends = [*(found.start() for found in re.finditer(r"\s*[,，、:：#]", text)), len(text.rstrip())]
    ends = [end for end in ends if re.search(r"\.\w+$", text[max(end - _LONGEST_ENDING, 0) : end])]

    def is_inside_a_name(cut: re.Match[str]) -> bool:
        names = (
            text[start:end] for start in starts if start <= cut.start() for end in ends if end >= cut.end()
        )
        return any(is_file(input_path(name, folder)) for name in names if len(name) <= _LONGEST_NAME)

    cuts = [cut.span() for cut in re.finditer(separator, text) if not is_inside_a_name(cut)]
    edges = [0, *(edge for cut in cuts for edge in cut), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def read_bytes(path: Path) -> bytes:
    return through_snapshot(path, _from_disk)


def _from_disk(path: Path) -> bytes:
    try:
        with on_disk(path).open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f'cannot read "{path}": {getattr(error, "strerror", error)}.') from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than {MAX_FILE_BYTES:,} bytes.", str(path))
    return content


def text_of(content: bytes, path: Path) -> str:
    if len(content) > MAX_TEXT_BYTES:
        raise InputError(f"the file is larger than {MAX_TEXT_BYTES:,} bytes.", str(path))
    encoding = chardet.detect(
        content.removesuffix(b"\x1a"),  # the end-of-file mark of old programs
        max_bytes=MAX_TEXT_BYTES,
        include_encodings=_UNICODE + _CODE_PAGES,
        compat_names=False,
        no_match_encoding=None,
    )["encoding"]
    try:
        text = content.decode(encoding or "")
    except (LookupError, UnicodeDecodeError):
        raise InputError("this is not a text file, or it is damaged. Save it as UTF-8.", str(path)) from None
    if encoding in _CODE_PAGES:
        notify(
            path,
            f"the text is not Unicode, and is read as {encoding}. If that garbles a name, save it as UTF-8.",
        )
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def read_text(path: Path) -> str:
    text = text_of(read_bytes(path), path)
    return text.replace("\xa0", " ")  # a no-break space comes with text copied from a web page


def write_new_file(path: Path, content: str | bytes) -> None:
    try:
        with written_new(path) as file:
            file.write(content if isinstance(content, bytes) else content.encode())
    except FileExistsError:
        raise InputError(f'"{path}" exists, and nothing is ever overwritten. Name a new file.') from None
    except (OSError, ValueError) as error:
        raise InputError(f'cannot write "{path}": {getattr(error, "strerror", error)}.') from None


def free_name(path: Path, first: int = 1) -> Path:
    """Return the first of `NAME`, `NAME-2`, `NAME-3` and so on that is not taken, counting from `first`."""
    names = (path if number == 1 else path.with_stem(f"{path.stem}-{number}") for number in count(first))
    return next(each for each in names if not os.path.lexists(each))


def check_ending(path: Path, ending: str) -> None:
    if path.suffix.lower() != ending:
        raise InputError(f'the name must end in {ending}, and "{path}" does not.')
