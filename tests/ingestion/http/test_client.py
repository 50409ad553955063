"""Every URL here is a server that the test starts on loopback."""

import asyncio
import gzip
import socket
import ssl
import subprocess
import threading
import time
from email.utils import formatdate
from pathlib import Path
from shutil import which

import pytest

from benchmarks.loopback import Response
from newsmerge.errors import UsageError
from newsmerge.ingestion import limits
from newsmerge.ingestion.http import addresses
from newsmerge.ingestion.http import client as http
from newsmerge.ingestion.http.client import Client
from newsmerge.ingestion.http.connections import MAX_IDLE_CONNECTIONS
from newsmerge.ingestion.http.errors import FetchError


def fetch_url(url, trusted_url=None, timeout=10):
    async def fetch():
        async with Client(timeout, 4) as client:
            return await client.get(url, trusted_url or url)

    return http.run_coroutine(fetch())


def make_redirect(to, status=302):
    return Response(status=status, headers={"Location": to})


@pytest.fixture
def resolved_hosts(monkeypatch):
    """Resolve every host to loopback without DNS, and record the hosts."""
    names = []

    async def resolve(host, port):
        names.append(host)
        return ["127.0.0.1"]

    monkeypatch.setattr(addresses, "resolve_host", resolve)
    return names


def test_get_sends_user_agent_and_decompresses(server):
    server.routes["/"] = Response(
        gzip.compress("खबर".encode()), headers={"Content-Encoding": "gzip"}
    )
    assert fetch_url(server.url).decode_text() == "खबर"
    assert server.requests[0].headers["User-Agent"].startswith("newsmerge ")


def test_get_refuses_other_private_port(start_server):
    server, other_server = start_server(), start_server()
    server.routes["/"] = make_redirect(other_server.url)
    for url in (server.url, other_server.url):
        with pytest.raises(FetchError, match="private address"):
            fetch_url(url, server.url)
    assert not other_server.requests


def test_get_refuses_host_with_private_address(server, resolved_hosts):
    with pytest.raises(FetchError, match="private address"):
        fetch_url(f"http://inside.example:{server.server_port}/", server.url)
    assert not server.requests


def test_get_connects_to_checked_address(server, resolved_hosts, monkeypatch):
    checked = []
    monkeypatch.setattr(addresses, "is_public_address", lambda url: checked.append(url) or True)
    server.routes["/"] = "खबर"
    assert (
        fetch_url(f"http://vani.example:{server.server_port}/", server.url).decode_text() == "खबर"
    )
    assert (resolved_hosts, checked) == (["vani.example"], ["127.0.0.1"])
    assert server.requests[0].headers["Host"] == f"vani.example:{server.server_port}"


@pytest.mark.skipif(not which("openssl"), reason="needs openssl to make a certificate")
def test_get_verifies_certificate_host(start_server, resolved_hosts, tmp_path, monkeypatch):
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert"
    names = ["-subj", "/CN=vani.example", "-addext", "subjectAltName=DNS:vani.example"]
    subprocess.run(["openssl", *request.split(), *names], cwd=tmp_path, check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
    server = start_server(tls=tls)
    server.routes["/"] = "खबर"
    assert fetch_url(f"https://vani.example:{server.server_port}/").decode_text() == "खबर"
    with pytest.raises(FetchError, match="CERTIFICATE_VERIFY_FAILED"):
        fetch_url(f"https://other.example:{server.server_port}/")


def test_get_refuses_redirect_to_file(server, tmp_path):
    server.routes["/"] = make_redirect((tmp_path / "feed.xml").as_uri())
    with pytest.raises(FetchError, match="not an http or https URL"):
        fetch_url(server.url)


def test_get_sends_password_only_to_trusted_origin(start_server, monkeypatch):
    monkeypatch.setattr(addresses, "is_public_address", lambda url: True)
    server, other_server = start_server(), start_server()
    server.routes["/"], other_server.routes["/"] = make_redirect(other_server.url), "खबर"
    fetch_url(server.url.replace("//", "//desk:p%40ss@"))
    assert server.requests[0].headers["Authorization"] == "Basic ZGVzazpwQHNz"
    assert "Authorization" not in other_server.requests[0].headers


def test_permanent_url_stops_at_temporary_redirect(server):
    server.routes |= {
        "/": make_redirect("/a", 301),
        "/a": make_redirect("/b"),
        "/b": make_redirect("/c", 308),
        "/c": "",
    }
    response = fetch_url(server.url)
    assert (response.permanent_url, response.url) == (f"{server.url}/a", f"{server.url}/c")


BOMB = gzip.compress(bytes(limits.PAGE_BYTES + 1), 1)


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (make_redirect("/"), "redirects"),
        (make_redirect("http://[bad"), "not an http"),
        (Response(status=500), "HTTP 500"),
        (Response(status=304), "HTTP 304"),
        (Response(headers={"Content-Length": str(10**10)}), "20 MB"),
        (Response(BOMB, headers={"Content-Encoding": "gzip"}), "20 MB"),
        (Response("plain", headers={"Content-Encoding": "gzip"}), "damaged"),
        (Response("cut", headers={"Content-Length": "99", "Connection": "close"}), "failed"),
    ],
    ids=range(8),
)
def test_get_invalid_response(server, response, cause):
    server.routes["/"] = response
    with pytest.raises(FetchError, match=cause):
        fetch_url(server.url)


def test_timeout_includes_slow_body(server):
    server.routes["/"] = Response("x" * 1000, byte_delay=0.05)
    with pytest.raises(FetchError, match="timed out"):
        fetch_url(server.url, timeout=0.3)


def test_retry_after_date(server):
    server.routes["/"] = Response(
        status=503, headers={"Retry-After": formatdate(time.time() + 3600)}
    )
    with pytest.raises(FetchError) as raised:
        fetch_url(server.url)
    assert raised.value.retry_after == pytest.approx(3600, abs=60)


def test_concurrency_limit_per_host(start_server):
    servers, barrier = [start_server(), start_server()], threading.Barrier(4, timeout=10)
    active, active_counts = {server: [] for server in servers}, []

    def respond(server):
        active[server].append(1)
        barrier.wait()
        active_counts.append(len(active[server]))
        active[server].pop()
        return Response()

    async def fetch():
        async with Client(20, requests_per_host=2) as client:
            await asyncio.gather(*(client.get(server.url, server.url) for server in servers * 6))

    for server in servers:
        server.routes["/"] = lambda server=server: respond(server)
    http.run_coroutine(fetch())
    assert (len(active_counts), max(active_counts)) == (12, 2)


def test_run_coroutine_inside_event_loop(server):
    async def fetch_in_event_loop():
        return fetch_url(server.url).decode_text()

    server.routes["/"] = "खबर"
    assert asyncio.run(fetch_in_event_loop()) == "खबर"


def test_all_gzip_members_are_read(server):
    body = gzip.compress("पहला ".encode()) + gzip.compress("दूसरा".encode()) + b"\n"
    server.routes["/"] = Response(body, headers={"Content-Encoding": "gzip"})
    assert fetch_url(server.url).decode_text() == "पहला दूसरा"


@pytest.mark.parametrize("variable", ["http_proxy", "HTTP_PROXY", "ALL_PROXY", "NEWSMERGE_PROXY"])
def test_proxy_variable(start_server, monkeypatch, variable):
    server, proxy, other_server = start_server(), start_server(), start_server()
    proxy.routes[f"{server.url}/"] = "proxied"
    monkeypatch.setenv(variable, proxy.url.replace("//", "//desk:pw@"))

    assert fetch_url(server.url).decode_text() == "proxied"
    with pytest.raises(FetchError, match="private address"):
        fetch_url(other_server.url, server.url)
    (request,) = proxy.requests
    assert request.headers["Proxy-Authorization"] == "Basic ZGVzazpwdw=="


def test_no_proxy_variable(start_server, monkeypatch):
    server, proxy = start_server(), start_server()
    server.routes["/"] = "direct"
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "localhost,127.0.0.1")
    assert fetch_url(server.url).decode_text() == "direct"


def test_proxy_without_local_dns_reaches_only_trusted_site(server, monkeypatch):
    async def fail_to_resolve(host, port):
        raise socket.gaierror

    monkeypatch.setattr(addresses, "resolve_host", fail_to_resolve)
    monkeypatch.setenv("http_proxy", server.url)
    server.routes["http://www.sandesh.example/1"] = "खबर"
    trusted_url = "http://rss.sandesh.example/"

    assert fetch_url("http://www.sandesh.example/1", trusted_url).decode_text() == "खबर"
    with pytest.raises(FetchError, match="cannot be checked"):
        fetch_url("http://vani.example/1", trusted_url)


def test_invalid_proxy_is_named_without_password(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url.replace("http://", "ftp://desk:hunter2@"))
    with pytest.raises(UsageError, match=r"HTTP_PROXY is 'ftp://desk:\*\*\*@"):
        fetch_url(server.url)


@pytest.mark.parametrize("name", ["missing.pem", "invalid.pem"])
def test_invalid_certificate_file(server, monkeypatch, tmp_path, name):
    (tmp_path / "invalid.pem").write_text("no certificate")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / name))
    with pytest.raises(UsageError, match=f"SSL_CERT_FILE=.*{name}"):
        fetch_url(server.url.replace("http:", "https:"))


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="counts open file descriptors")
def test_idle_connections_are_bounded(start_server):
    servers = [start_server() for _ in range(2 * MAX_IDLE_CONNECTIONS)]

    async def count_new_descriptors():
        initial_count = len(list(Path("/dev/fd").iterdir()))
        async with Client(20, 4) as client:
            for server in servers:
                server.routes["/"] = "खबर"
                await client.get(server.url, server.url)
            return len(list(Path("/dev/fd").iterdir())) - initial_count

    # Both ends of each connection are in this process.
    assert http.run_coroutine(count_new_descriptors()) < 3 * MAX_IDLE_CONNECTIONS
