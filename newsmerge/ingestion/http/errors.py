"""The errors of HTTP requests. Their messages never contain a secret."""

from newsmerge.errors import InputError
from newsmerge.urls import redact_secrets


class FetchError(InputError):
    def __init__(
        self, message: str, status: int | None = None, retry_after: float | None = None
    ) -> None:
        super().__init__(redact_secrets(message))
        self.status = status
        self.retry_after = retry_after
        """The seconds that the Retry-After header asks for."""


class UnreachableError(FetchError):
    """The host did not respond."""


class PostponedError(InputError):
    """No request was sent, so this does not count as an attempt."""
