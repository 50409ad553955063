"""Sending digests. Progress is stored after each message, so that a retry sends nothing twice."""

import hashlib
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal

from newsmerge.errors import OutputError
from newsmerge.model import Digest
from newsmerge.render.as_chat import build_messages, format_telegram_line, format_whatsapp_line
from newsmerge.render.as_eml import build_email_content
from newsmerge.render.page_view import build_digest_page
from newsmerge.services.editions import Editions
from newsmerge.services.recipients import Recipient, load_recipients
from newsmerge.storage import deliveries
from newsmerge.storage.database import Storage
from newsmerge.storage.deliveries import DeliveryState
from newsmerge.storage.digest_codec import encode_digest
from newsmerge.type_checks import check_argument_types

_LOCK_SECONDS = 180
"""Longer than sending one message can take. A killed process's lock expires after this time."""

MessageSender = Callable[[], None]


@dataclass(frozen=True, slots=True)
class DeliveryResult:
    recipient: str
    edition_id: int | None
    status: Literal["sent", "already_sent", "failed"]
    error: str | None = None


class DeliveryError(OutputError):
    """At least one recipient was not served. `results` has the outcome for every recipient."""

    def __init__(self, results: list[DeliveryResult]) -> None:
        causes = (f"{result.recipient}: {result.error}" for result in results if result.error)
        super().__init__(f"Delivery failed for {' '.join(dict.fromkeys(causes))}")
        self.results = results


class Delivery:
    """In each method, `to` has the names of destinations, by default "default".

    A method raises `UsageError` or `InputError` if a destination is not configured correctly.
    One that sends raises `DeliveryError` if any recipient failed, after trying all of them.
    """

    def __init__(self, storage: Storage, editions: Editions) -> None:
        self._storage = storage
        self._editions = editions

    @check_argument_types
    def list_recipients(self, to: str | Iterable[str] = ()) -> list[str]:
        """Return the recipients' names. Nothing is sent."""
        return [recipient.name for recipient in load_recipients(to)]

    @check_argument_types
    def enqueue(self, edition_id: int, to: str | Iterable[str] = ()) -> None:
        """Mark a recorded edition as pending for each recipient that has not had it."""
        recipients = load_recipients(to)
        with self._storage.write() as connection:
            self._editions.show(edition_id)
            for recipient in recipients:
                digest_key = f"edition {edition_id}"
                deliveries.add_delivery(connection, digest_key, recipient.key, edition_id)

    @check_argument_types
    def send_pending(self, to: str | Iterable[str] = ()) -> list[DeliveryResult]:
        """Send every pending edition, the oldest first."""
        recipients = load_recipients(to)
        with self._storage.read() as connection:
            pending = deliveries.find_pending_deliveries(connection, [r.key for r in recipients])
        results: list[DeliveryResult] = []
        for edition_id, recipient_keys in pending.items():
            waiting = [recipient for recipient in recipients if recipient.key in recipient_keys]
            results += self._send_edition(edition_id, waiting)
        return _raise_on_failure(results)

    @check_argument_types
    def send_edition(self, edition_id: int, to: str | Iterable[str] = ()) -> list[DeliveryResult]:
        """Send a recorded edition to each recipient that has not had it."""
        return _raise_on_failure(self._send_edition(edition_id, load_recipients(to)))

    @check_argument_types
    def send_digest(
        self, digest: Digest, to: str | Iterable[str] = (), labels: str = "hi"
    ) -> list[DeliveryResult]:
        """Send an unrecorded digest to each recipient that has not had an identical one."""
        recipients = load_recipients(to)
        if not digest.stories:
            return []
        digest_key = hashlib.sha256(encode_digest(digest) + labels.encode()).hexdigest()
        return _raise_on_failure(self._send(digest, labels, digest_key, None, recipients))

    def _send_edition(
        self, edition_id: int, recipients: Sequence[Recipient]
    ) -> list[DeliveryResult]:
        digest, labels = self._editions.show(edition_id), self._editions.get(edition_id).labels
        return self._send(digest, labels, f"edition {edition_id}", edition_id, recipients)

    def _send(
        self,
        digest: Digest,
        labels: str,
        digest_key: str,
        edition_id: int | None,
        recipients: Sequence[Recipient],
    ) -> list[DeliveryResult]:
        page = build_digest_page(digest, labels)
        get_email_content = cache(partial(build_email_content, page))
        results = []
        for recipient in recipients:
            if recipient.channel == "email":
                senders = [partial(recipient.send_email, get_email_content())]
            else:
                is_telegram = recipient.channel == "telegram"
                texts = build_messages(
                    page, format_telegram_line if is_telegram else format_whatsapp_line
                )
                senders = [partial(recipient.send_message, text) for text in texts]
            try:
                is_sent = self._send_messages(senders, digest_key, recipient.key, edition_id)
            except OutputError as error:
                results.append(DeliveryResult(recipient.name, edition_id, "failed", str(error)))
            else:
                status: Literal["sent", "already_sent"] = "sent" if is_sent else "already_sent"
                results.append(DeliveryResult(recipient.name, edition_id, status))
        return results

    def _send_messages(
        self,
        senders: Sequence[MessageSender],
        digest_key: str,
        recipient_key: str,
        edition_id: int | None,
    ) -> bool:
        """Send the messages that the recipient still lacks. Return False if it has them all."""

        def save_progress(sent_count: int, is_locked: bool) -> None:
            locked_until = int(time.time()) + _LOCK_SECONDS if is_locked else 0
            state = DeliveryState(sent_count, sent_count >= len(senders), locked_until)
            with self._storage.write() as connection:
                deliveries.update_delivery(connection, digest_key, recipient_key, state)

        with self._storage.write() as connection:
            state = deliveries.add_delivery(connection, digest_key, recipient_key, edition_id)
            if state.is_complete:
                return False
            if state.locked_until > time.time():
                raise OutputError("Another process is sending it. Try again in three minutes.")
            sent_count = state.sent_count
            save_progress(sent_count, is_locked=True)
        try:
            for send_message in senders[sent_count:]:
                send_message()
                sent_count += 1
                save_progress(sent_count, is_locked=True)
        finally:
            save_progress(sent_count, is_locked=False)
        return True


def _raise_on_failure(results: list[DeliveryResult]) -> list[DeliveryResult]:
    if any(result.status == "failed" for result in results):
        raise DeliveryError(results)
    return results
