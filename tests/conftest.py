"""Fixtures for every test. No test can reach the user's own database."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from click.testing import CliRunner, Result

from newsmerge.cli import load_commands
from newsmerge.desk import Desk
from newsmerge.resources import get_bundled_directory


@pytest.fixture(autouse=True)
def database_path(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """The database that `desk`, `run_cli` and `spawn_cli` share. It does not exist yet."""
    path = tmp_path / "news.db"
    monkeypatch.setenv("NEWSMERGE_DB", str(path))
    return path


@pytest.fixture
def desk(database_path: Path) -> Iterator[Desk]:
    with Desk(database_path) as opened:
        yield opened


@pytest.fixture
def run_cli() -> Callable[..., Result]:
    """Run a command in this process and check its exit status: `run_cli("show", 9, status=1)`."""

    def invoke(*words: object, status: int = 0, input: str | bytes | None = None) -> Result:
        result = CliRunner().invoke(
            load_commands(), list(map(str, words)), input=input, catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture
def spawn_cli() -> Iterator[Callable[..., subprocess.Popen]]:
    """Start a command as a real process, by default with its output piped."""
    started = []

    def start(*words: object, **options) -> subprocess.Popen:
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        command = [sys.executable, "-m", "newsmerge", *map(str, words)]
        started.append(subprocess.Popen(command, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def write_jsonl(tmp_path: Path) -> Callable[..., Path]:
    """Write records to a JSON Lines file."""

    def write(records, name: str = "articles.jsonl") -> Path:
        lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        path = tmp_path / name
        path.write_text("".join(lines), encoding="utf-8")
        return path

    return write


@pytest.fixture
def sample_path() -> Path:
    """Forty fictional articles from five outlets, of 15 and 16 September 2025."""
    return get_bundled_directory("sample_data") / "articles.jsonl"


@pytest.fixture(scope="session")
def sample_database(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("sample") / "news.db"
    with Desk(path) as made:
        made.ingest(get_bundled_directory("sample_data") / "articles.jsonl")
    return path


@pytest.fixture
def populated_desk(sample_database: Path, desk: Desk) -> Desk:
    """`desk`, with the sample ingested."""
    shutil.copy(sample_database, desk.path)
    return desk
