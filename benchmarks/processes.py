"""Measure the time and memory of a Python process and its workers. Linux only."""

import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from select import select
from typing import NamedTuple

_SAMPLE_INTERVAL_SECONDS = 0.25


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    """Peak proportional set size; 0 if the process ended before the first sample."""

    def __str__(self) -> str:
        return f"{self.wall:.1f} s ({self.cpu:.1f} s of CPU, {self.megabytes:,.0f} MB)"


def _read_megabytes(pid: int) -> float:
    with suppress(OSError):
        size = re.search(r"Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return (int(size[1]) / 1024 if size else 0) + sum(map(_read_megabytes, map(int, children)))
    return 0


def measure_process(*arguments: object, python: str = sys.executable) -> Cost:
    """Run the interpreter `python` with `arguments`, discarding its output."""
    command, null = [python, *map(str, arguments)], subprocess.DEVNULL
    times_before, start_time, peak = os.times(), time.perf_counter(), 0.0
    with subprocess.Popen(command, stdin=null, stdout=null, stderr=null) as process:
        exit_descriptor = os.pidfd_open(process.pid)
        while not select([exit_descriptor], [], [], _SAMPLE_INTERVAL_SECONDS)[0]:
            peak = max(peak, _read_megabytes(process.pid))
        os.close(exit_descriptor)
    wall, times_after = time.perf_counter() - start_time, os.times()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    user_seconds = times_after.children_user - times_before.children_user
    system_seconds = times_after.children_system - times_before.children_system
    return Cost(wall, user_seconds + system_seconds, peak)
