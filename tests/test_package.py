"""What a user installs is whole, and runs away from the source."""

import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FOLDERS = {
    name: f"treeferee/{name}" for name in ("datasets", "game", "hardware", "models", "vision")
} | {"app": "treeferee"}


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("wheel")
    for folder in FOLDERS:
        shutil.copytree(
            ROOT / folder, scratch / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, scratch)
    build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=scratch, check=True, capture_output=True)
    with zipfile.ZipFile(next((scratch / "dist").iterdir())) as wheel:
        wheel.extractall(scratch / "site")
    return scratch


def test_the_wheel_holds_every_file(unpacked):
    wanted = [
        Path(installed) / file.relative_to(unpacked / folder)
        for folder, installed in FOLDERS.items()
        for file in (unpacked / folder).rglob("*.*")
    ]
    assert len(wanted) > 50
    assert [file for file in wanted if not (unpacked / "site" / file).exists()] == []


@pytest.mark.slow
def test_the_wheel_runs_the_demo_elsewhere_without_torch_or_the_network(unpacked, tmp_path):
    script = f"""
import sys
def guard(event, args):
    assert not event.startswith("socket."), event
    assert event != "import" or args[0] not in ("torch", "ultralytics"), args[0]
sys.addaudithook(guard)
from treeferee import cli
assert cli.__file__.startswith({str(unpacked)!r})
cli.main()
"""
    environment = os.environ | {"PYTHONPATH": str(unpacked / "site")}
    command = [sys.executable, "-c", script, "demo"]
    done = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    assert "generated picture" in done.stdout
    assert done.stdout.count(" wins with ") == 2
    assert "The game is simulated" in done.stdout
    assert "cards fell" in done.stdout
    assert (tmp_path / "treeferee-demo.jpg").stat().st_size > 50_000


def test_the_version_is_the_project_s(treeferee):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    run = treeferee("--version")
    assert (run.status, run.out) == (0, f"treeferee {version}\n")


def test_a_typed_table_is_scored_without_loading_opencv(tmp_path):
    (tmp_path / "t.txt").write_text("oak 1, oak 2")
    command = [sys.executable, "-X", "importtime", "-m", "treeferee", "score", "t.txt", "--json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert '"points": 3' in done.stdout
    assert "numpy" not in done.stderr
