"""Installed as users install it. The dependencies and the compiled code are this environment's."""

import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest

import citadels_sim as cs
from tests.support.command import ROOT


def run(*arguments, **settings):
    finished = subprocess.run(arguments, capture_output=True, text=True, **settings)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def pip(verb, *arguments):
    offline = ["--no-index", "--no-build-isolation"] if find_spec("hatchling") else []
    run(sys.executable, "-m", "pip", verb, "--no-deps", "--disable-pip-version-check", *offline, *arguments)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, committed, so that what git ignores is missing as it is from a clone."""
    folder = tmp_path_factory.mktemp("repository")
    shutil.copytree(
        ROOT / "citadels_sim", folder / "citadels_sim", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "-m", "All"]):
        run(*git, *step, cwd=folder)
    return folder


def wheel(repository, folder):
    pip("wheel", repository, "--wheel-dir", folder)
    return next(folder.glob("citadels_sim-*.whl"))


def git_url(repository, folder):
    return f"git+{repository.as_uri()}"


def files_in(folder):
    return {path.relative_to(folder): path.stat().st_mtime_ns for path in folder.rglob("*")}


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_read_only_copy_runs_compare(source, repository, here):
    site = here / "site"
    pip("install", source(repository, here), "--target", site, "--no-compile")
    assert files_in(site / "citadels_sim").keys() == files_in(repository / "citadels_sim").keys()
    for path in (site, *site.rglob("*")):
        path.chmod(0o555)
    before = files_in(site)  # root may write there all the same

    environment = {**os.environ, "PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}
    expected = cs.compare("citadels", "4xmaster", rules=["first-edition", "arclight-2006"], games=200, seed=1)
    line = "compare citadels --rules first-edition --rules arclight-2006 --games 200 --seed 1 --json"
    printed = run(site / "bin" / "citadels-sim", *line.split(), env=environment)
    home = run(sys.executable, "-c", "import citadels_sim; print(citadels_sim.__file__)", env=environment)

    assert home.startswith(str(site))
    assert json.loads(printed)["tables"] == json.loads(expected.to_json())["tables"]
    assert files_in(site) == before
