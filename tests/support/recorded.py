"""Text that is kept in the repository and made by the code, so that a change shows up in a diff."""

import os


def assert_is_current(path, text):
    if os.environ.get("UPDATE"):
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
    assert path.read_text(encoding="utf-8") == text, (
        f"{path.name} differs. If that is meant, run `make update`."
    )
