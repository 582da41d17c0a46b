"""The wheel that `make wheel` built, on each of the Pythons in BLINDHAND_PYTHONS."""

import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PYTHONS = os.environ.get("BLINDHAND_PYTHONS", "").split() or [sys.executable]


@pytest.fixture
def wheel():
    [found] = ROOT.glob("dist/*.whl")
    return found


def sources_of_the_package():
    folders = [*ROOT.glob("*/blindhand"), *ROOT.glob("clients/*/blindhand")]
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return [path for path in files if path.suffix not in (".so", ".pyc", ".md")]


def test_it_is_one_manylinux_wheel_for_every_python(wheel):
    assert "-cp311-abi3-manylinux" in wheel.name
    audit = [sys.executable, "-m", "abi3audit", "--strict", wheel]
    assert subprocess.run(audit).returncode == 0


def test_it_holds_every_module_and_data_file_of_the_checkout(wheel):
    expected = {
        "blindhand/" + path.as_posix().rpartition("/blindhand/")[2].replace(".pyx", ".abi3.so")
        for path in sources_of_the_package()
        if path.suffix not in (".pxd", ".pxi", ".h")
    }
    assert len(expected) > 200
    assert expected - set(zipfile.ZipFile(wheel).namelist()) == set()


def test_the_source_distribution_holds_all_that_the_wheel_is_built_from():
    [sdist] = ROOT.glob("dist/*.tar.gz")
    with tarfile.open(sdist) as archive:
        held = {name.partition("/")[2] for name in archive.getnames()}
    assert {path.relative_to(ROOT).as_posix() for path in sources_of_the_package()} - held == set()


@pytest.mark.parametrize("python", PYTHONS)
def test_it_installs_with_no_compiler_and_serves_the_readmes_request(wheel, python, tmp_path):
    subprocess.run([python, "-m", "venv", tmp_path / "venv"], check=True)
    tools = tmp_path / "venv/bin"
    env = {**os.environ, "PATH": str(tools), "BLINDHAND_CACHE": str(tmp_path / "cache")}
    bare = {"env": env, "cwd": tmp_path, "check": True}
    assert not any(shutil.which(name, path=tools) for name in ("cc", "gcc", "clang"))
    install = ["install", "--quiet", "--no-compile", "--only-binary", ":all:", wheel]
    subprocess.run([tools / "pip", *install], **bare)
    subprocess.run([tools / "python", Path(__file__).with_name("try_install.py")], **bare)
    assert list(tmp_path.glob("cache/*.rules")), "the card games were not compiled here"
