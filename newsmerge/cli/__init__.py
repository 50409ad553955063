"""The command line. Its modules import only click until a command runs."""

import atexit
import gc
import importlib
import io
import os
import pkgutil
import sys

import click

from newsmerge.cli.root import cli


def load_commands() -> click.Group:
    """The root group, with the commands of every module in this package."""
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return cli


def main() -> None:
    if sys.getfilesystemencoding() != "utf-8" and not "".join(sys.argv).isascii():
        # A legacy locale garbles Hindi arguments, and Python can switch to UTF-8 only as it starts.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", "-m", "newsmerge", *sys.argv[1:]])
    # The matrices are small, and the cores go to worker processes instead.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    # Commands make millions of small objects and few cycles, and none needs collecting at exit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    load_commands()(prog_name="newsmerge")
