"""Discovery of installed fonts for PDF output."""

import os
from pathlib import Path
from typing import NamedTuple

from newsmerge.errors import OutputError

FONT_VARIABLE = "NEWSMERGE_PDF_FONT"

# File names of the regular and the bold face, in order of preference.
_DEVANAGARI_FILES = (
    ("NotoSerifDevanagari-Regular.ttf", "NotoSerifDevanagari-Bold.ttf"),
    ("NotoSansDevanagari-Regular.ttf", "NotoSansDevanagari-Bold.ttf"),
    ("NotoSerifDevanagari[wght].ttf", ""),
    ("NotoSansDevanagari[wght].ttf", ""),
    ("NotoSerifDevanagari-VariableFont_wdth,wght.ttf", ""),
    ("NotoSansDevanagari-VariableFont_wdth,wght.ttf", ""),
    ("Nirmala.ttf", "NirmalaB.ttf"),
    ("Nirmala.ttc", ""),
    ("Mangal.ttf", "MangalB.ttf"),
    ("Devanagari Sangam MN.ttc", ""),
    ("Kohinoor.ttc", ""),
    ("Lohit-Devanagari.ttf", ""),
)
_LATIN_FILES = (
    ("NotoSerif-Regular.ttf", "NotoSerif-Bold.ttf"),
    ("NotoSans-Regular.ttf", "NotoSans-Bold.ttf"),
)


class FontFamily(NamedTuple):
    regular: Path
    bold: Path


def list_font_directories() -> list[Path]:
    """Return the standard font directories of Linux, macOS and Windows."""
    home = Path.home()
    return [
        Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share") / "fonts",
        home / ".fonts",
        Path("/usr/local/share/fonts"),
        Path("/usr/share/fonts"),
        home / "Library/Fonts",
        Path("/Library/Fonts"),
        Path("/System/Library/Fonts"),
        home / "AppData/Local/Microsoft/Windows/Fonts",
        Path(os.environ.get("WINDIR", "C:/Windows")) / "Fonts",
    ]


def find_font_families() -> list[FontFamily]:
    """Return a Devanagari family, followed by fallbacks for the characters that it lacks.

    Raises:
        OutputError: No Devanagari font is installed.
    """
    from matplotlib import get_data_path

    paths = {
        path.name.lower(): path
        for directory in list_font_directories()
        for path in directory.rglob("*.[tT][tT][fFcC]")
    }

    def find_family(candidates: tuple[tuple[str, str], ...]) -> FontFamily | None:
        for regular_name, bold_name in candidates:
            if regular := paths.get(regular_name.lower()):
                return FontFamily(regular, paths.get(bold_name.lower(), regular))
        return None

    if configured := os.environ.get(FONT_VARIABLE):
        devanagari: FontFamily | None = FontFamily(Path(configured), Path(configured))
    else:
        devanagari = find_family(_DEVANAGARI_FILES)
    if devanagari is None:
        raise OutputError(
            "PDF output needs a Devanagari font, and none was found. Install Noto Sans Devanagari "
            "(the package fonts-noto-core on Debian and Ubuntu), or set "
            f"{FONT_VARIABLE} to the path of a Devanagari TrueType font."
        )
    # matplotlib ships DejaVu Sans, so Latin letters and symbols are always available.
    directory = Path(get_data_path()) / "fonts" / "ttf"
    symbols = FontFamily(directory / "DejaVuSans.ttf", directory / "DejaVuSans-Bold.ttf")
    return list(filter(None, (devanagari, find_family(_LATIN_FILES), symbols)))
