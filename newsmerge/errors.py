"""Every error that newsmerge raises on purpose. Messages are written for the user."""

import re


class NewsmergeError(Exception):
    """The root of the tree. The command line prints the message and exits with 1."""


class UsageError(NewsmergeError):
    """The request makes no sense as given. The command line exits with 2."""


class InputError(NewsmergeError):
    """A file, record or address cannot be read."""


class StoreError(NewsmergeError):
    """The database cannot be opened, read or written."""


class OutputError(NewsmergeError):
    """A result cannot be written."""


class NotFoundError(NewsmergeError):
    """No such story, article, feed or decision."""


def format_option_names(message: str) -> str:
    """Rewrite the Python parameters in a message, such as `min_sources`, as CLI options."""
    return re.sub(r"`([a-z_]+)`", lambda match: "--" + match[1].replace("_", "-"), message)
