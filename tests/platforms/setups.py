"""Other platforms, set up from x86 Linux. Each function fills a folder, and returns how to run its Python."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
UV = [sys.executable, "-m", "uv"]
PINNED = ["--constraints", ROOT / "constraints.txt"]
COLABS = ["numba==0.61.2", "numpy==2.0.2", "pandas==2.2.2"]


def run(*command):
    subprocess.run(command, check=True)


def need(program, how):
    if not shutil.which(program):
        sys.exit(f"This needs {program}: {how}")


def install(*where_and_how):
    run(
        *UV,
        "pip",
        "install",
        "--quiet",
        "--requirements",
        ROOT / "pyproject.toml",
        "--extra",
        "rl",
        *where_and_how,
    )


def foreign_python(folder, conda_platform, wheel_platform, site, *pins):
    need("micromamba", "see https://mamba.readthedocs.io")
    if not folder.exists():
        run(
            "micromamba",
            "create",
            "-qy",
            "-p",
            folder,
            "--platform",
            conda_platform,
            "-c",
            "conda-forge",
            "python=3.12",
        )
    platform = ["--python-platform", wheel_platform, "--python-version", "3.12", "--only-binary", ":all:"]
    install("--target", folder / site, *platform, *pins)


def here(folder):
    return [sys.executable], {}


def colab(folder):
    """Colab's own libraries come first. Installing the package must then leave them as they are."""
    python = [folder / "bin" / "python"]
    if not folder.exists():
        run(sys.executable, "-m", "venv", folder)
    run(*python, "-m", "pip", "install", "--quiet", *COLABS)
    run(*python, "-m", "pip", "install", "--quiet", f"{ROOT}[rl]")
    installed = subprocess.check_output([*python, "-m", "pip", "freeze"], text=True).split()
    assert set(COLABS) <= set(installed), installed
    return python, {}


def lowest(folder):
    run(*UV, "venv", "--quiet", "--allow-existing", "--python", sys.executable, folder)
    install("--python", folder, "--resolution", "lowest-direct", "--only-binary", ":all:")
    return [folder / "bin" / "python"], {}


def wine(folder):
    """Wine 8 cannot load Python's module for WMI, nor the Rust library that a newer Typer brings."""
    need("wine", "apt install wine wine64")
    foreign_python(folder, "win-64", "windows", "Lib/site-packages", "typer==0.18.0")
    (folder / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)
    variables = {"WINEPREFIX": str(folder / "wine"), "WINEDEBUG": "-all"}
    subprocess.run(["wine", "wineboot"], env=os.environ | variables, check=True)
    return ["wine", folder / "python.exe"], variables | {"WINEDLLOVERRIDES": "ucrtbase=n"}


def qemu(folder):
    """Python starts itself again by a script, since this system cannot run an ARM program directly."""
    need("qemu-aarch64", "apt install qemu-user libc6-arm64-cross libstdc++6-arm64-cross")
    foreign_python(folder, "linux-aarch64", "aarch64-manylinux_2_28", "lib/python3.12/site-packages", *PINNED)
    script = folder / "bin" / "emulated"
    emulator = "qemu-aarch64 -cpu neoverse-n1 -L /usr/aarch64-linux-gnu"
    script.write_text(f'#!/bin/sh\nexec {emulator} -0 "$0" "$(dirname "$0")/python3.12" "$@"\n')
    script.chmod(0o755)
    return [script], {}


SETUPS = {each.__name__: each for each in (colab, lowest, wine, qemu)}
