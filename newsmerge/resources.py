"""Locations of the files that ship with the package."""

from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).resolve().parent
MODEL_DIRECTORY = PACKAGE_DIRECTORY / "data"


def get_bundled_directory(name: str) -> Path:
    """Return directory `name`, which is inside the package in a wheel and beside it in a clone."""
    path = PACKAGE_DIRECTORY / name
    return path if path.is_dir() else PACKAGE_DIRECTORY.parent / name
