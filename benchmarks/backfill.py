"""Compare a backfill on a local Dask cluster with one process. Requires the `dask` extra.

python -m benchmarks.backfill CORPUS
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from joblib import parallel_config

from newsmerge import Desk
from newsmerge.model import Story


@contextmanager
def use_local_cluster(worker_count: int = 2) -> Iterator[None]:
    from dask.distributed import Client, LocalCluster

    cluster = LocalCluster(
        n_workers=worker_count, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster), parallel_config(backend="dask"):
        yield


def run_backfill(corpus: Path, database: Path, jobs: int | None) -> list[Story]:
    with Desk(database) as desk:
        desk.ingest(corpus, jobs=jobs)
        return desk.digest(all=True, full=True, jobs=jobs).stories


def main(corpus: Path) -> None:
    with tempfile.TemporaryDirectory() as directory:
        start_time = time.perf_counter()
        expected = run_backfill(corpus, Path(directory, "serial.db"), 1)
        serial_seconds = time.perf_counter() - start_time
        with use_local_cluster():
            start_time = time.perf_counter()
            actual = run_backfill(corpus, Path(directory, "dask.db"), None)
            dask_seconds = time.perf_counter() - start_time
    equal_count = sum(a == b for a, b in zip(actual, expected, strict=True))
    print(f"{equal_count:,} of {len(expected):,} stories are equal")
    print(f"Two Dask workers take {dask_seconds / serial_seconds:.2f} of one process's time")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
