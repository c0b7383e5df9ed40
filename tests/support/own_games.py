"""The example games, by their files."""

from tests.support.command import ROOT

HEARTS, LEDUC = (str(ROOT / "citadels_sim" / "examples" / f"{name}.py") for name in ("kit_hearts", "leduc"))
