"""The tutorial can be followed, and shows what it says that it will."""

from tests import test_examples
from tests.support.command import command


def test_the_tutorial_can_be_followed(here, monkeypatch):
    test_examples.test_a_pages_examples_run("tutorial.md", here, monkeypatch)
    assert (here / "gentle-run" / "plot.png").is_file()
    replay = command("replay citadels --players mine.toml,3xbalanced --seed 1 --index 2")
    assert "I can build several" in replay.out
