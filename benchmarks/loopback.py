"""HTTP servers on the loopback address, for benchmarks and tests."""

import socket
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ssl import SSLContext
from xml.sax.saxutils import escape


@dataclass(frozen=True)
class Response:
    body: str | bytes = b""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    delay: float = 0.0
    byte_delay: float = 0.0
    """Seconds between the bytes of the body."""


@dataclass(frozen=True)
class Request:
    path: str
    headers: Mapping[str, str]
    status: int


class LoopbackServer(ThreadingHTTPServer):
    """Serves `routes` by path, with ETags, and logs `requests`."""

    request_queue_size = 128

    def __init__(self, tls: SSLContext | None = None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.routes: dict[str, str | Response | Callable[[], Response]] = {}
        self.requests: list[Request] = []
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self) -> None:
        with suppress(OSError):
            while not self.closing.is_set():
                self.process_request(*self.get_request())

    def server_bind(self) -> None:
        # The inherited method asks DNS for this machine's name.
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]

    def server_close(self) -> None:
        self.closing.set()
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)
        self.socket.close()

    def get_requests(self, path: str) -> list[Request]:
        return [request for request in self.requests if request.path == path]


class _Handler(BaseHTTPRequestHandler):
    server: LoopbackServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(OSError):
            super().handle()

    def do_GET(self) -> None:
        route = self.server.routes.get(self.path, Response(status=404))
        response = (
            route() if callable(route) else Response(route) if isinstance(route, str) else route
        )
        body = response.body.encode() if isinstance(response.body, str) else response.body
        etag, status = f'"{sha256(body).hexdigest()[:16]}"', response.status
        if status == 200 and self.headers["If-None-Match"] == etag:
            status, body = 304, b""
        self.server.requests.append(Request(self.path, dict(self.headers), status))
        self.server.closing.wait(response.delay)
        self.send_response(status)
        for name, value in {
            "ETag": etag,
            "Content-Length": str(len(body)),
            **response.headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in (bytes([byte]) for byte in body) if response.byte_delay else [body]:
            self.wfile.write(chunk)
            self.server.closing.wait(response.byte_delay)

    def log_message(self, *_: object) -> None:
        """`requests` is the log."""


def build_rss(title: str, items: Iterable[Mapping[str, str]]) -> str:
    """Return an RSS feed whose items have these child elements."""
    item_bodies = (
        "".join(f"<{name}>{escape(value)}</{name}>" for name, value in item.items())
        for item in items
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">'
        f"<channel><title>{escape(title)}</title>"
        + "".join(f"<item>{item}</item>\n" for item in item_bodies)
        + "</channel></rss>"
    )
