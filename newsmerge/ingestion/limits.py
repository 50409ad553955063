"""Size limits on input. `docs/inputs.md` states each of them."""

MB = 2**20

ARTICLE_BYTES = MB
FIELD_CHARACTERS = 10_000
"""The length of a title, outlet name or URL."""
PAGE_BYTES = 20 * MB
"""The size of a feed or page, after decompression."""
DOCUMENT_BYTES = 200 * MB
"""The size of what is loaded whole: a JSON value, a line, or a zip, Word or Excel file."""
COMPRESSION_RATIO = 200
"""The expansion of a gzip stream that is larger than `PAGE_BYTES`."""
ARCHIVE_DEPTH = 3
ELEMENT_DEPTH = 256
"""The nesting of XML or HTML elements. This is libxml2's own limit."""
ENTITY_CHARACTERS = 1_000_000
PAGE_ELEMENTS = 50_000
SHEET_CELLS = 20_000_000


def format_size_error(subject: str, max_bytes: int) -> str:
    return f"{subject} is larger than the limit of {max_bytes // MB} MB"
