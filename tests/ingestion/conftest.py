import os
import time
from contextlib import ExitStack
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest

from benchmarks.loopback import LoopbackServer
from newsmerge.ingestion.http import addresses
from newsmerge.ingestion.readers.files import read_articles
from newsmerge.model import Article, Refusal


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """Prevent DNS queries, and connections to any other address."""

    async def resolve_loopback(host, port):
        assert host == "127.0.0.1"
        return await resolve_host(host, port)

    resolve_host = addresses.resolve_host
    monkeypatch.setattr(addresses, "resolve_host", resolve_loopback)


@pytest.fixture
def start_server():
    """Start a server on loopback."""
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(LoopbackServer(**options))


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture
def clock(desk):
    """The clock of `desk.feeds`. Add seconds to `clock.now` to advance it."""
    clock = SimpleNamespace(now=time.time())
    desk.feeds.clock = lambda: clock.now
    return clock


@pytest.fixture
def read_file(tmp_path):
    """Save and read a file. Return its `articles`, and its `refusals` as strings."""

    def save_and_read(name, content, **options):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        items = list(read_articles([path], ZoneInfo("Asia/Kolkata"), **options))
        return SimpleNamespace(
            articles=[item for item in items if isinstance(item, Article)],
            refusals=[str(item) for item in items if isinstance(item, Refusal)],
        )

    return save_and_read
