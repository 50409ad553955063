import os
import subprocess
import sys
import threading

import joblib

from newsmerge import Desk, parallel
from newsmerge.parallel import iter_batches, map_batches
from newsmerge.services import ingest, story_merging


def identify_worker(batch):
    return batch, os.getpid(), threading.get_ident()


def run_script(source):
    # Threads left by other tests would rule out forking in this process.
    source = f"import os, time\nfrom newsmerge.parallel import *\n{source}"
    return subprocess.run([sys.executable, "-c", source], capture_output=True, timeout=50)


def test_iter_batches_size_limit():
    assert list(iter_batches(["abc", "d", "ef", "g"], 3, len)) == [["abc"], ["d", "ef"], ["g"]]


def test_map_batches_short_work_runs_in_process():
    assert {pid for _, pid, _ in map_batches(identify_worker, range(50), None)} == {os.getpid()}


def test_map_batches_long_work_keeps_order(monkeypatch):
    monkeypatch.setattr(parallel, "_FORK_BREAK_EVEN_SECONDS", 0)
    monkeypatch.setattr(parallel, "_SPAWN_BREAK_EVEN_SECONDS", 0)
    results = list(map_batches(identify_worker, range(99), None))
    assert [batch for batch, _, _ in results] == list(range(99))
    assert (results[-1][1] != os.getpid()) == (joblib.cpu_count() > 1)


def test_map_batches_uses_parallel_config():
    with joblib.parallel_config(backend="threading", n_jobs=2):
        results = list(map_batches(identify_worker, range(8), None))
    assert {pid for _, pid, _ in results} == {os.getpid()}
    assert threading.get_ident() not in {thread for _, _, thread in results}


def test_parallel_digest_equals_serial(populated_desk, sample_path, tmp_path, monkeypatch):
    monkeypatch.setattr(ingest, "_BATCH_CHARACTERS", 10_000)
    monkeypatch.setattr(story_merging, "_BATCH_ARTICLE_COUNT", 8)
    with Desk(tmp_path / "parallel_desk.db") as parallel_desk:
        parallel_desk.ingest(sample_path, jobs=2)
        actual = parallel_desk.digest(all=True, jobs=2)
    assert actual.stories == populated_desk.digest(all=True, jobs=1).stories


def test_map_batches_parallel_config_with_one_job():
    with joblib.parallel_config(n_jobs=1):
        results = list(map_batches(identify_worker, range(8), None, is_long=True))
    assert {pid for _, pid, _ in results} == {os.getpid()}


def test_map_batches_killed_worker_raises():
    result = run_script(
        "def run_task(n): n or os.kill(os.getpid(), 9)\nlist(map_batches(run_task, range(4), 2))"
    )
    assert b"worker process was killed" in result.stderr


def test_map_batches_early_exit_is_silent():
    result = run_script(
        "def run_task(n): return bytes(2_000_000)\n"
        "for _ in range(10): next(map_batches(run_task, range(30), 2))"
    )
    assert (result.returncode, result.stderr) == (0, b"")


def test_map_batches_workers_exit_with_killed_parent():
    # A surviving worker would hold the output pipe open until the timeout.
    result = run_script(
        "def run_task(n): time.sleep(n * 60)\n"
        "for _ in map_batches(run_task, range(4), 2): os.kill(os.getpid(), 9)"
    )
    assert result.returncode == -9


def test_reuse_workers_shares_processes():
    result = run_script(
        "import multiprocessing\n"
        "def run_task(n): return os.getpid()\n"
        "with reuse_workers():\n"
        "    pids = {pid for _ in range(5) for pid in map_batches(run_task, range(6), 2)}\n"
        "print(len(pids) <= 2, os.getpid() in pids, multiprocessing.active_children())"
    )
    assert result.stdout.split() == [b"True", b"False", b"[]"]
