"""Open connections, directly or through a proxy, and bound the number that stay open."""

import os
import ssl
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cached_property
from typing import NamedTuple
from urllib.request import getproxies, proxy_bypass

import httpx

from newsmerge.errors import UsageError
from newsmerge.ingestion.http.addresses import get_origin
from newsmerge.urls import redact_secrets

MAX_IDLE_CONNECTIONS = 32

_ONE_CONNECTION = httpx.Limits(max_connections=1, max_keepalive_connections=1)


class Proxy(NamedTuple):
    variable: str
    """The environment variable that names it."""
    url: str


class ConnectionPool:
    """Keeps connections by origin, so that one verified for a host never serves another."""

    def __init__(self) -> None:
        self._idle: deque[tuple[str, httpx.AsyncHTTPTransport]] = deque()
        self._proxy_urls = getproxies()

    def get_proxy(self, url: httpx.URL) -> Proxy | None:
        """Return the proxy for `url`. `NEWSMERGE_PROXY` overrides the standard variables."""
        if override := os.environ.get("NEWSMERGE_PROXY"):
            return Proxy("NEWSMERGE_PROXY", override)
        for scheme in (url.scheme, "all"):
            if proxy_url := self._proxy_urls.get(scheme):
                is_bypassed = proxy_bypass(url.netloc.decode())
                return None if is_bypassed else Proxy(f"{scheme.upper()}_PROXY", proxy_url)
        return None

    @asynccontextmanager
    async def acquire(self, url: httpx.URL) -> AsyncIterator[httpx.AsyncHTTPTransport]:
        """Lend a transport with at most one connection to the origin of `url`."""
        origin = get_origin(url)
        if entry := next((entry for entry in self._idle if entry[0] == origin), None):
            self._idle.remove(entry)
        transport = entry[1] if entry else self._create_transport(url)
        try:
            yield transport
        finally:
            self._idle.append((origin, transport))
            if len(self._idle) > MAX_IDLE_CONNECTIONS:
                await self._idle.popleft()[1].aclose()

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop()[1].aclose()

    @cached_property
    def _tls_context(self) -> ssl.SSLContext:
        try:
            return httpx.create_ssl_context()
        except OSError as error:
            variable = "SSL_CERT_FILE" if os.environ.get("SSL_CERT_FILE") else "SSL_CERT_DIR"
            raise UsageError(
                f"Cannot load certificates from {variable}={os.environ.get(variable)}: "
                f"{error.strerror}. Set it to a file of PEM certificates, or unset it."
            ) from None

    def _create_transport(self, url: httpx.URL) -> httpx.AsyncHTTPTransport:
        # Plain HTTP needs no certificates, and loading them is slow.
        is_https = url.scheme == "https"
        context = self._tls_context if is_https else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        proxy = self.get_proxy(url)
        if proxy is None:
            return httpx.AsyncHTTPTransport(verify=context, limits=_ONE_CONNECTION)
        proxy_url = proxy.url if "://" in proxy.url else f"http://{proxy.url}"
        try:
            return httpx.AsyncHTTPTransport(verify=context, limits=_ONE_CONNECTION, proxy=proxy_url)
        except (ValueError, httpx.InvalidURL):
            raise UsageError(
                f"{proxy.variable} is {redact_secrets(proxy_url)!r}; "
                "expected a URL such as http://host:3128 or socks5://host:1080."
            ) from None
