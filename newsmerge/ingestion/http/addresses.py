"""Validate URLs, resolve hosts, and classify IP addresses as public or private."""

import asyncio
import re
import socket
from ipaddress import IPv6Address, ip_address, ip_network

import httpx

from newsmerge.ingestion.http.errors import FetchError
from newsmerge.urls import redact_secrets

_HOST = re.compile(rb"[\w.:-]+")
_DEFAULT_PORTS = {"http": 80, "https": 443}
_IPV4_EMBEDDING_NETWORKS = (ip_network("64:ff9b::/96"), ip_network("::/96"))


def is_public_address(address: str) -> bool:
    ip = ip_address(address.partition("%")[0])
    if isinstance(ip, IPv6Address):
        if any(ip in network for network in _IPV4_EMBEDDING_NETWORKS):
            return is_public_address(str(ip_address(int(ip) & 0xFFFFFFFF)))
        if embedded := ip.ipv4_mapped or ip.sixtofour:
            return is_public_address(str(embedded))
        if ip.is_site_local or ip.is_reserved:
            return False
    return ip.is_global and not ip.is_multicast


def parse_web_url(text: str, base: httpx.URL | None = None) -> httpx.URL:
    """Return `text` as a URL, or raise FetchError unless it is a valid http or https URL."""
    try:
        url = base.join(text) if base else httpx.URL(text)
        is_valid_port = 0 <= (url.port or 0) < 2**16
        if url.scheme in _DEFAULT_PORTS and _HOST.fullmatch(url.raw_host) and is_valid_port:
            return url
    except (httpx.InvalidURL, ValueError):
        pass
    raise FetchError(f"{redact_secrets(text)[:200]!r} is not an http or https URL")


def get_host_and_port(url: httpx.URL) -> tuple[str, int]:
    return url.raw_host.decode(), url.port or _DEFAULT_PORTS[url.scheme]


def get_origin(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


async def resolve_host(host: str, port: int) -> list[str]:
    """Return the IP addresses of `host`. IPv4 is first, since broken IPv6 routes are common."""
    results = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    addresses = dict.fromkeys(str(socket_address[0]) for *_, socket_address in results)
    return sorted(addresses, key=lambda address: ":" in address)
