"""An HTTP client with size and time limits, which a feed cannot direct at a private network."""

import asyncio
import base64
import socket
import time
import zlib
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Any, Self, TypeVar

import httpx
from socksio import SOCKSError

from newsmerge.ingestion import limits
from newsmerge.ingestion.http import addresses
from newsmerge.ingestion.http.addresses import get_host_and_port, get_origin, parse_web_url
from newsmerge.ingestion.http.connections import ConnectionPool
from newsmerge.ingestion.http.errors import FetchError, UnreachableError
from newsmerge.ingestion.streams import InputStream
from newsmerge.poll_state import DAY
from newsmerge.urls import get_site_name

T = TypeVar("T")

USER_AGENT = "newsmerge"
MAX_CONCURRENT_REQUESTS = 100
MAX_REDIRECTS = 5

_MAX_RETRY_AFTER = 7 * DAY
_MAX_GZIP_MEMBERS = 10_000
_AUTO_DETECT_HEADER = 32 + zlib.MAX_WBITS
_HEADERS = {
    "User-Agent": f"{USER_AGENT} (Hindi news feed reader)",
    "Accept": "application/rss+xml, application/atom+xml, application/feed+json, text/html, */*",
    "Accept-Encoding": "gzip",
    "Accept-Language": "hi, en;q=0.5",
}


@dataclass(frozen=True, slots=True)
class FetchResponse:
    url: str
    """The URL after all redirects."""
    permanent_url: str | None
    """The URL after the leading permanent redirects, if there were any."""
    body: bytes | None
    """None for 304 Not Modified."""
    etag: str | None
    last_modified: str | None

    def decode_text(self) -> str:
        return InputStream("", [self.body or b""]).read_text(limits.PAGE_BYTES, "a feed or page")


class Client:
    def __init__(self, timeout: float, requests_per_host: int) -> None:
        self.timeout = timeout
        self.requests_per_host = requests_per_host
        self.start_time = time.monotonic()
        self._pool = ConnectionPool()
        self._semaphore = asyncio.Semaphore(MAX_CONCURRENT_REQUESTS)
        self._origin_semaphores = defaultdict[str, asyncio.Semaphore](
            lambda: asyncio.Semaphore(requests_per_host)
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._pool.close()

    async def get(
        self,
        url: str,
        trusted_url: str,
        validators: Mapping[str, str] | None = None,
        before_request: Callable[[httpx.URL], Awaitable[None]] | None = None,
    ) -> FetchResponse:
        """Fetch `url`, following redirects.

        Args:
            url: The URL to fetch.
            trusted_url: The URL that the user entered. Only its host and port may be private, and
                only they receive its password.
            validators: Headers that make the request conditional.
            before_request: Awaited before each request, redirects included. It may raise.

        Raises:
            FetchError: The request failed, or was refused.
            UsageError: A proxy or certificate variable is invalid.
        """
        trusted, target = parse_web_url(trusted_url), parse_web_url(url)
        permanent_url, is_permanent, remaining_time = None, True, self.timeout
        for _ in range(MAX_REDIRECTS + 1):
            if before_request:
                await before_request(target)
            async with self._origin_semaphores[get_origin(target)], self._semaphore:
                start_time = time.monotonic()
                response, body = await self._request(
                    target, trusted, validators or {}, remaining_time
                )
                remaining_time -= time.monotonic() - start_time
            status, headers = response.status_code, response.headers
            if response.has_redirect_location:
                target = parse_web_url(headers["Location"], target)
                is_permanent = is_permanent and status in (301, 308)
                permanent_url = str(target) if is_permanent else permanent_url
            elif response.is_success or (status == 304 and validators):
                etag, last_modified = headers.get("ETag"), headers.get("Last-Modified")
                return FetchResponse(str(target), permanent_url, body, etag, last_modified)
            else:
                message = f"HTTP {status} {httpx.codes.get_reason_phrase(status)}".strip()
                raise FetchError(message, status, _parse_retry_after(headers))
        raise FetchError(f"more than {MAX_REDIRECTS} redirects")

    async def _request(
        self, url: httpx.URL, trusted: httpx.URL, validators: Mapping[str, str], timeout: float
    ) -> tuple[httpx.Response, bytes | None]:
        headers = {"Host": url.netloc.decode(), **_HEADERS, **validators}
        is_upgrade = (url.scheme, url.host, url.port or trusted.port) == (
            "https",
            trusted.host,
            None,
        )
        if trusted.userinfo and (is_upgrade or get_origin(url) == get_origin(trusted)):
            credentials = base64.b64encode(f"{trusted.username}:{trusted.password}".encode())
            headers["Authorization"] = f"Basic {credentials.decode()}"
        try:
            async with self._pool.acquire(url) as transport, asyncio.timeout(timeout):
                hosts = await self._resolve_checked(url, trusted)
                response = await self._send(transport, url, hosts, headers)
                try:
                    return response, await _read_body(response) if response.is_success else None
                finally:
                    await response.aclose()
        except (TimeoutError, httpx.TimeoutException):
            raise UnreachableError(f"timed out after {self.timeout:g} s") from None
        except (socket.gaierror, UnicodeError):
            raise UnreachableError(f"the host {url.host} was not found") from None
        except (httpx.HTTPError, OSError, SOCKSError) as error:
            proxy = self._pool.get_proxy(url)
            route = f" through the proxy in {proxy.variable}" if proxy else ""
            detail = str(error) or type(error).__name__
            raise UnreachableError(
                f"the connection to {url.host}{route} failed: {detail}"
            ) from None

    async def _resolve_checked(self, url: httpx.URL, trusted: httpx.URL) -> list[str]:
        """Return the hosts to connect to, or raise FetchError if `url` is private and untrusted."""
        host, port = get_host_and_port(url)
        is_trusted = (host, port) == get_host_and_port(trusted)
        is_proxied = self._pool.get_proxy(url) is not None
        if is_proxied and is_trusted:
            return [host]
        try:
            ip_addresses = await addresses.resolve_host(host, port)
        except socket.gaierror:
            if not is_proxied:
                raise
            # Some networks resolve public names only at their proxy.
            if _is_same_site(url, trusted):
                return [host]
            raise FetchError(
                f"local DNS cannot resolve {host}, so it cannot be checked for a private address"
            ) from None
        if not is_trusted and not all(map(addresses.is_public_address, ip_addresses)):
            raise FetchError(f"{host}:{port} is a private address, which a feed may not link to")
        # Connecting to the checked addresses prevents DNS rebinding. A proxy needs the name.
        return [host] if is_proxied else ip_addresses

    async def _send(
        self,
        transport: httpx.AsyncHTTPTransport,
        url: httpx.URL,
        hosts: list[str],
        headers: dict[str, str],
    ) -> httpx.Response:
        async def send_to(host: str, connect_timeout: float | None) -> httpx.Response:
            request = httpx.Request(
                "GET",
                url.copy_with(host=host, userinfo=b""),
                headers=httpx.Headers(headers, encoding="utf-8"),
                extensions={
                    "sni_hostname": url.raw_host.decode(),
                    "timeout": {"connect": connect_timeout},
                },
            )
            return await transport.handle_async_request(request)

        for host in hosts[:-1]:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return await send_to(host, self.timeout / 4)
        return await send_to(hosts[-1], None)


def _is_same_site(url: httpx.URL, trusted: httpx.URL) -> bool:
    """Return True if `url` is on a default port of the trusted host or its parent domain."""
    site = get_site_name(str(url)) or ""
    return url.port is None and "." in site and f".{trusted.host}".endswith(f".{site}")


class _Decompressor:
    """Decompresses a gzip or zlib stream, which may consist of several members."""

    def __init__(self) -> None:
        self._member = zlib.decompressobj(_AUTO_DETECT_HEADER)
        self._member_count = 1
        self._has_trailing_garbage = False

    @property
    def is_complete(self) -> bool:
        return self._member.eof

    def decompress(self, data: bytes, max_size: int) -> bytes:
        output = bytearray()
        while data and len(output) < max_size and not self._has_trailing_garbage:
            if self._member.eof:
                self._has_trailing_garbage = not data.startswith(b"\x1f")
                if self._has_trailing_garbage:
                    break
                self._member = zlib.decompressobj(_AUTO_DETECT_HEADER)
                self._member_count += 1
            if self._member_count > _MAX_GZIP_MEMBERS:
                raise FetchError(f"the response has more than {_MAX_GZIP_MEMBERS:,} gzip members")
            try:
                output += self._member.decompress(data, max_size - len(output))
            except zlib.error:
                raise FetchError("the compressed response is damaged") from None
            data = self._member.unused_data
        return bytes(output)


async def _read_body(response: httpx.Response) -> bytes:
    """Decompress incrementally, so that the size limit applies before memory is allocated."""
    size_error = FetchError(limits.format_size_error("the response", limits.PAGE_BYTES))
    content_length = response.headers.get("Content-Length", "")
    if content_length.isdecimal() and int(content_length) > limits.PAGE_BYTES:
        raise size_error
    encoding = response.headers.get("Content-Encoding", "").lower()
    if encoding in ("br", "zstd"):
        raise FetchError(f"the response is compressed with {encoding}, which was not requested")
    decompressor = _Decompressor() if encoding in ("gzip", "x-gzip", "deflate") else None
    body = bytearray()
    async for chunk in response.aiter_raw():
        max_size = limits.PAGE_BYTES + 1 - len(body)
        body += decompressor.decompress(chunk, max_size) if decompressor else chunk
        if max(len(body), response.num_bytes_downloaded) > limits.PAGE_BYTES:
            raise size_error
    if decompressor and not decompressor.is_complete:
        raise FetchError("the compressed response is truncated")
    return bytes(body)


def _parse_retry_after(headers: httpx.Headers) -> float | None:
    value = headers.get("Retry-After", "").strip()
    if value.isdecimal():
        return min(float(value), _MAX_RETRY_AFTER)
    with suppress(ValueError, OverflowError):
        if date_fields := parsedate_tz(value):
            return min(max(mktime_tz(date_fields) - time.time(), 0), _MAX_RETRY_AFTER)
    return None


def run_coroutine(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run `coroutine` to completion, also if an event loop is running, as in a notebook."""

    async def run_with_executor() -> T:
        # Each DNS lookup blocks a thread, and stalled lookups must not delay the others.
        executor = ThreadPoolExecutor(MAX_CONCURRENT_REQUESTS + 1)
        asyncio.get_running_loop().set_default_executor(executor)
        return await coroutine

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1) as executor:
            return executor.submit(asyncio.run, run_with_executor()).result()
    return asyncio.run(run_with_executor())
