"""Recipients of a digest, from Apprise URLs in the environment or in a private file.

A URL holds credentials, so no message or stored value includes one.
"""

import hashlib
import ipaddress
import os
import re
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlsplit

import apprise
from apprise.attachment.memory import AttachMemory
from platformdirs import user_config_path

from newsmerge.errors import InputError, OutputError, UsageError
from newsmerge.render.as_eml import ATTACHMENT_NAME, LOGO_NAME, EmailContent

DEFAULT_DESTINATION = "default"
URL_VARIABLE = "NEWSMERGE_SEND"
FILE_VARIABLE = "NEWSMERGE_DESTINATIONS"

_TIMEOUT_SECONDS = 30
_NAME = re.compile(r"[\w-]{1,60}")
_NAMED_LINE = re.compile(rf"(?:({_NAME.pattern})\s*=\s*)?(\w+://\S+)")
_EMAIL_ADDRESS = re.compile(r"[^\s:<>]+@[^\s:<>]+")
_URL_TOKEN = re.compile(r"[^\s:/@?&=,]{12,}")


@dataclass(frozen=True, slots=True)
class Recipient:
    """One mailbox, one chat, or the whole URL of any other service."""

    key: str
    """Identifies the recipient. For e-mail and Telegram it does not depend on the credentials."""
    name: str
    channel: str
    """`email`, `telegram` or `other`."""
    service: apprise.NotifyBase = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)

    def send_email(self, content: EmailContent) -> None:
        files = [
            (content.logo, LOGO_NAME, "image/png"),
            (content.attachment, ATTACHMENT_NAME, "text/html"),
        ]
        attachments = [
            AttachMemory(content=data, name=name, mimetype=media_type)
            for data, name, media_type in files
            if data
        ]
        self._notify(content.html, content.subject, "html", attachments)

    def send_message(self, text: str) -> None:
        self._notify(text, "", "html" if self.channel == "telegram" else "text", [])

    def _notify(
        self, body: str, title: str, body_format: str, attachments: list[AttachMemory]
    ) -> None:
        result = apprise.Apprise(self.service).notify(
            body, title, body_format=body_format, attach=attachments or None
        )
        if result:
            return
        causes = [entry.message for entry in result.logs() if entry.level in ("WARNING", "ERROR")]
        cause = " ".join(dict.fromkeys(causes)) or "The service did not accept the message."
        for secret in sorted(self.secrets, key=len, reverse=True):
            cause = cause.replace(secret, "***")
        raise OutputError(cause)


def get_destinations_path() -> Path:
    configured = os.environ.get(FILE_VARIABLE)
    default = user_config_path("newsmerge", appauthor=False) / "destinations.txt"
    return Path(configured).expanduser() if configured else default


def load_recipients(names: str | Iterable[str] = ()) -> list[Recipient]:
    """Return the recipients of the named destinations, or else of the default one.

    Raises:
        UsageError: A destination is not configured, or its URL is invalid or unsafe.
        InputError: The destinations file cannot be read, or other users can read it.
    """
    recipients: dict[str, Recipient] = {}
    for name in [names] if isinstance(names, str) else list(names) or [DEFAULT_DESTINATION]:
        if not _NAME.fullmatch(name):
            raise UsageError(
                f"`to` takes a destination's name. URLs belong in {URL_VARIABLE} or in "
                f"{get_destinations_path()}."
            )
        suffix = "" if name == DEFAULT_DESTINATION else f"_{name.upper().replace('-', '_')}"
        urls = os.environ.get(URL_VARIABLE + suffix, "").split() or _read_file_urls(name)
        if not urls:
            raise UsageError(
                f"The destination {name!r} has no URL. Set {URL_VARIABLE}{suffix}, or add a line "
                f"'{name} = URL' to {get_destinations_path()}."
            )
        for number, url in enumerate(urls, 1):
            for recipient in _iter_recipients(url, f"URL {number} of the destination {name!r}"):
                recipients.setdefault(recipient.key, recipient)
    return list(recipients.values())


def _read_file_urls(name: str) -> list[str]:
    path = get_destinations_path()
    try:
        if os.name == "posix" and path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
            raise InputError(
                f"{path} holds credentials, but other users have access. Run: chmod 600 '{path}'"
            )
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except FileNotFoundError:
        return []
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    urls = []
    for line_number, line in enumerate(map(str.strip, lines), 1):
        if line and not line.startswith("#"):
            if not (match := _NAMED_LINE.fullmatch(line)):
                raise InputError(f"{path}:{line_number}: expected 'NAME = URL', with no spaces.")
            if (match[1] or DEFAULT_DESTINATION).casefold() == name.casefold():
                urls.append(match[2])
    return urls


def _iter_recipients(url: str, description: str) -> Iterator[Recipient]:
    """Yield one recipient for each target, so that a retry can skip those already served."""
    service = _create_service(url, description)
    scheme = url.partition("://")[0].lower()
    password = service.password or ""
    secrets = tuple(
        variant
        for secret in filter(None, [password, *_URL_TOKEN.findall(url)])
        if secret != service.host
        for variant in {secret, quote(secret, safe=""), unquote(secret)}
    )
    if scheme not in ("mailto", "mailtos", "tgram"):
        key = hashlib.scrypt(url.encode(), salt=b"newsmerge", n=1024, r=8, p=1).hex()
        yield Recipient(key, f"{service.service_name} ({description})", "other", service, secrets)
        return
    channel = "telegram" if scheme == "tgram" else "email"
    # The service's own URL is canonical: its targets are the path, and defaults are filled in.
    parts = urlsplit(service.url())  # type: ignore[no-untyped-call]
    parameters = dict(parse_qsl(parts.query))
    targets = list(filter(None, parts.path.split("/")))
    if channel == "email":
        _validate_email_url(parts, parameters, description)
        if not targets:
            # Without a target, Apprise writes to the sender.
            sender = _EMAIL_ADDRESS.search(parameters.get("from", ""))
            targets = [sender[0] if sender else f"{parts.username}@{parts.hostname}"]
        parts = parts._replace(query=f"{parts.query}&inline=yes")
    if not targets:
        raise UsageError(f"{description} names no valid recipient or chat id.")
    for target in targets:
        if channel == "telegram":
            name = f"Telegram chat {unquote(target)}"
        elif address := _EMAIL_ADDRESS.search(unquote(target)):
            name = address[0]
        else:
            raise UsageError(f"{description} has a recipient that is not an e-mail address.")
        single = _create_service(parts._replace(path=f"/{target}").geturl(), description)
        yield Recipient(f"{channel} {name.casefold()}", name, channel, single, secrets)


def _create_service(url: str, description: str) -> apprise.NotifyBase:
    timeouts = "".join(
        f"&{name}={_TIMEOUT_SECONDS}" for name in ("cto", "rto") if f"{name}=" not in url
    )
    service = apprise.Apprise.instantiate(url + timeouts if "?" in url else f"{url}?{timeouts[1:]}")
    if service is None:
        raise UsageError(
            f"{description} is not a valid Apprise URL. Special characters in a password must be "
            "percent-encoded."
        )
    return service


def _validate_email_url(parts: SplitResult, parameters: dict[str, str], description: str) -> None:
    if "cc" in parameters or "bcc" in parameters:
        raise UsageError(
            f"{description} has cc or bcc. List every address in 'to': each gets its own message."
        )
    is_plaintext = parameters.get("mode", "insecure") == "insecure"
    is_local = _is_loopback(parameters.get("smtp") or parts.hostname or "")
    if parts.password and is_plaintext and not is_local:
        raise UsageError(
            f"{description} would send its password unencrypted. Start it with mailtos://."
        )


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
