from dask.distributed import get_task_stream

from benchmarks.backfill import run_backfill, use_local_cluster
from newsmerge.services import story_merging


def test_dask_backfill_equals_serial(sample_path, tmp_path, monkeypatch):
    monkeypatch.setattr(story_merging, "_BATCH_ARTICLE_COUNT", 10)
    expected = run_backfill(sample_path, tmp_path / "serial.db", 1)

    with use_local_cluster(), get_task_stream() as tasks:
        actual = run_backfill(sample_path, tmp_path / "dask.db", None)

    assert actual == expected
    assert tasks.data
