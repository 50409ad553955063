"""Real processes under real faults: nothing is lost, and no traceback is shown."""

import ctypes
import gzip
import json
import os
import random
import resource
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from newsmerge import Desk

# Runs `ingest` in small batches, and has it killed just before its Nth SQL statement.
KILLED_INGEST = """
import itertools, os, signal, sys
from newsmerge import Desk
from newsmerge.services import ingest
from newsmerge.storage import sqlite

connect, count, kill_index = sqlite.connect, itertools.count(1), int(sys.argv[2])

def trace_statement(statement):
    if not statement.startswith("--") and next(count) == kill_index:
        os.kill(os.getpid(), signal.SIGKILL)

def connect_with_trace(path):
    connection = connect(path)
    connection.set_trace_callback(trace_statement)
    return connection

sqlite.connect, ingest._BATCH_CHARACTERS = connect_with_trace, 20_000
Desk().ingest(sys.argv[1])
print(next(count))
"""


def assert_database_intact(path, article_count=45):
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert connection.execute("PRAGMA foreign_key_check").fetchall() == []
        cursor = connection.execute("SELECT count(DISTINCT url), count(story_id) FROM articles")
        assert cursor.fetchall() == [(article_count, article_count)]


def get_error_output(process):
    stderr = process.communicate()[1].decode()
    assert process.returncode == 1 and "Traceback" not in stderr, stderr
    return stderr


def limit_file_size(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def drop_root_file_access():
    """Root ignores file modes, so the child drops that capability (CAP_DAC_OVERRIDE)."""
    if os.geteuid() == 0:
        drop_capability, override = 24, 1
        ctypes.CDLL(None).prctl(drop_capability, override, 0, 0, 0)


def test_kill_during_migration_and_ingest(sample_path, tmp_path, populated_desk):
    def ingest(path, kill_index):
        command = [sys.executable, "-c", KILLED_INGEST, sample_path, str(kill_index)]
        environment = os.environ | {"NEWSMERGE_DB": str(path)}
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE)

    statements = int(ingest(tmp_path / "reference.db", 0).communicate()[0])
    generator = random.Random(8)
    # The first forty statements are in a migration, and the last thirty are in clustering.
    kill_indexes = [
        generator.randrange(15, 40),
        *generator.sample(range(40, statements), 3),
        statements - 30,
    ]
    processes = {tmp_path / f"{n}.db": ingest(tmp_path / f"{n}.db", n) for n in set(kill_indexes)}
    for path, process in processes.items():
        process.communicate()
        assert process.returncode == -signal.SIGKILL
        with Desk(path) as desk:
            desk.ingest(sample_path)
            assert desk.stories(all=True) == populated_desk.stories(all=True)
            assert len(desk.search("में", limit=99)) == len(populated_desk.search("में", limit=99))
        assert_database_intact(path)


def test_digest_clusters_articles_of_interrupted_ingest(
    desk, sample_path, database_path, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr("newsmerge.services.ingest.cluster_pending_articles", lambda *_: None)
        desk.ingest(sample_path)
    assert sum(len(story.articles) for story in desk.digest(all=True).stories) == 45
    assert_database_intact(database_path)


def test_concurrent_commands_succeed(spawn_cli, sample_path, write_jsonl, database_path):
    records = [json.loads(line) for line in sample_path.read_text(encoding="utf-8").splitlines()]
    processes = [
        spawn_cli("ingest", write_jsonl(records[:30], "early.jsonl")),
        spawn_cli("ingest", write_jsonl(records[10:], "late.jsonl")),
    ]
    while not database_path.exists() and processes[0].poll() is None:
        time.sleep(0.01)
    processes += [
        spawn_cli("digest", "--new"),
        spawn_cli("review", stdin=subprocess.DEVNULL),
    ]
    stderr = [process.communicate()[1].decode() for process in processes]
    assert [process.returncode for process in processes] == [0, 0, 0, 0], stderr
    assert_database_intact(database_path)


def test_writer_waits_for_lock(populated_desk, spawn_cli):
    with populated_desk.storage.write():
        process = spawn_cli("aliases", "add", "एलडीए", "LDA")
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(1.5)
    assert process.wait() == 0


def test_ingest_full_disk(desk, spawn_cli, sample_path, database_path):
    desk.storage.open()
    desk.storage.close()
    assert "disk is full" in get_error_output(
        spawn_cli("ingest", sample_path, preexec_fn=limit_file_size(100_000))
    )
    desk.ingest(sample_path)
    assert_database_intact(database_path)


@pytest.mark.parametrize("command", [("export", "-o"), ("backup",)])
def test_full_disk_preserves_old_output(populated_desk, spawn_cli, tmp_path, command):
    output = tmp_path / "out" / "old"
    output.parent.mkdir()
    populated_desk.archive.backup(output) if command == ("backup",) else output.write_text("old")
    expected = output.read_bytes()
    assert str(output) in get_error_output(
        spawn_cli(*command, output, preexec_fn=limit_file_size(40_000))
    )
    assert [file.read_bytes() for file in output.parent.iterdir()] == [expected]


def test_stdout_full_disk(populated_desk, spawn_cli, tmp_path):
    with (tmp_path / "out").open("wb") as output:
        stderr = get_error_output(
            spawn_cli("export", stdout=output, preexec_fn=limit_file_size(40_000))
        )
    assert len(stderr.splitlines()) == 1


def test_read_only_directory(populated_desk, spawn_cli, database_path):
    change = ["zone", "UTC"]
    database_path.parent.chmod(0o555)
    try:
        reader, writer, creator = (
            spawn_cli(*arguments, preexec_fn=drop_root_file_access)
            for arguments in (
                ["export"],
                change,
                ["--db", database_path.parent / "new.db", *change],
            )
        )
        assert reader.communicate()[0].count(b"\n") == 45
        assert "read-only" in get_error_output(writer) and "read-only" in get_error_output(creator)
    finally:
        database_path.parent.chmod(0o755)


@pytest.mark.parametrize("command", ["digest --all", "export", "backup COPY"])
@pytest.mark.parametrize("damage", ["cut", "overwritten"])
def test_damaged_database_error(populated_desk, run_cli, database_path, tmp_path, command, damage):
    data = database_path.read_bytes()
    half = len(data) // 2
    database_path.write_bytes(data[:half] + (b"\xa5" * half if damage == "overwritten" else b""))
    arguments = [
        tmp_path / argument if argument == "COPY" else argument for argument in command.split()
    ]
    assert "damaged" in run_cli(*arguments, status=1).stderr
    assert not (tmp_path / "COPY").exists()


def test_output_independent_of_hash_seed(spawn_cli, sample_path, tmp_path):
    def run_with_each_seed(*arguments):
        processes = [
            spawn_cli(
                "--db", tmp_path / seed, *arguments, env=os.environ | {"PYTHONHASHSEED": seed}
            )
            for seed in ("1", "2")
        ]
        return [process.communicate()[0] for process in processes]

    run_with_each_seed("ingest", sample_path)
    first_output, second_output = run_with_each_seed("digest", "--all", "--format=json")
    assert first_output == second_output != b""


@pytest.mark.parametrize("has_wal_content", [False, True])
def test_export_and_backup_from_full_disk(populated_desk, tmp_path, has_wal_content):
    if has_wal_content:
        program = "import os, newsmerge; d = newsmerge.Desk(); d.articles.remove(1); os._exit(0)"
        subprocess.run([sys.executable, "-c", program], check=True)
    # No file can grow while the database is opened; the backup's target is on "another disk".
    program = """
import resource, sys
from newsmerge import Desk
from newsmerge.storage import backup

def set_limit(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

copy_database = backup.copy_database
backup.copy_database = lambda *arguments: set_limit(2**30) or copy_database(*arguments)
set_limit(0)
with Desk() as desk:
    print(len(list(desk.export())))
    desk.archive.backup(sys.argv[1])
"""
    command = [sys.executable, "-B", "-c", program, tmp_path / "copy.db"]
    expected_count = 45 - has_wal_content
    assert int(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout) == expected_count
    assert_database_intact(tmp_path / "copy.db", expected_count)


def test_read_only_old_schema_is_readable(spawn_cli, database_path):
    archive_path = Path(__file__).parents[1] / "storage" / "archives" / "0003.db.gz"
    expected = gzip.decompress(archive_path.read_bytes())
    database_path.write_bytes(expected)
    database_path.parent.chmod(0o555)
    try:
        reader, writer = (
            spawn_cli(*arguments, preexec_fn=drop_root_file_access)
            for arguments in (["stories", "--all", "--format=json"], ["zone", "UTC"])
        )
        assert sum(story["articles"] for story in json.loads(reader.communicate()[0])) == 40
        assert "read-only" in get_error_output(writer)
    finally:
        database_path.parent.chmod(0o755)
    assert database_path.read_bytes() == expected
