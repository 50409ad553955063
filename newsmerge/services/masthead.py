"""The saved title, organisation, logo and opening note, and the database's feed id."""

import io
from base64 import b64decode, b64encode
from pathlib import Path
from typing import Any

from newsmerge.errors import InputError, UsageError
from newsmerge.model import Masthead
from newsmerge.services.settings import Settings

_MASTHEAD_SETTING = "masthead"
_MAX_LENGTHS = {"title": 100, "organisation": 100, "note": 2000}
_MAX_LOGO_SIZE = (384, 96)
"""In pixels: twice the size at which a logo is shown, and small enough for an e-mail."""
_MAX_LOGO_PIXELS = 50_000_000


def get_feed_id(settings: Settings, series: str = "") -> str:
    """Return the database's random id joined with `series`, or "" if there is no database."""
    database_id = settings.get_value("database_id")
    return f"{database_id}/{series}" if database_id else ""


def load_masthead(settings: Settings) -> Masthead:
    values = dict(settings.get_value(_MASTHEAD_SETTING) or {})
    logo = values.pop("logo", None)
    return Masthead(**values, logo=b64decode(logo) if logo else None)


def save_masthead(settings: Settings, **changes: Any) -> Masthead:
    """Save the `changes` that are not None. An empty string removes a value."""
    values = dict(settings.get_value(_MASTHEAD_SETTING) or {})
    for name, value in changes.items():
        if value is None:
            continue
        if name == "logo":
            values[name] = b64encode(load_logo(Path(value))).decode() if value else None
        elif name == "marks":
            values[name] = bool(value)
        else:
            values[name] = validate_masthead_text(name, value)
    settings.set_value(_MASTHEAD_SETTING, values)
    return load_masthead(settings)


def validate_masthead_text(name: str, text: str) -> str | None:
    """Return the stripped `text` of the field `name`, or None if it is empty."""
    text = text.encode(errors="replace").decode().strip()
    if len(text) > _MAX_LENGTHS[name]:
        raise UsageError(
            f"`{name}` has {len(text):,} characters, and the limit is {_MAX_LENGTHS[name]:,}."
        )
    return text or None


def load_logo(path: Path) -> bytes:
    """Return the image at `path` as a small PNG with no metadata."""
    from PIL import Image, ImageOps

    try:
        with Image.open(path, formats=("PNG", "JPEG", "GIF", "WEBP", "BMP")) as original:
            if original.width * original.height > _MAX_LOGO_PIXELS:
                raise ValueError(f"it has more than {_MAX_LOGO_PIXELS:,} pixels")
            image = ImageOps.exif_transpose(original).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise InputError(
            f"Cannot read the logo {path}, which must be a PNG, JPEG, GIF or WebP image: {error}"
        ) from error
    image.thumbnail(_MAX_LOGO_SIZE)
    image.info.clear()
    output = io.BytesIO()
    image.quantize().save(output, "PNG", optimize=True)
    return output.getvalue()
