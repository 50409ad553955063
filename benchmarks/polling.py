"""Poll 200 loopback feeds that respond in 200 ms, against a plain feedparser loop.

    python -m benchmarks.polling

The feeds are spread over 40 servers and carry the sample articles. The loop only downloads and
parses, and so does the poll alone. `fetch` runs as a whole process, which also stores the articles
and clusters them.
"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from datetime import UTC
from pathlib import Path

import feedparser

from benchmarks.loopback import LoopbackServer, Response, build_rss
from newsmerge import Desk
from newsmerge.ingestion.feeds.opml import render_opml
from newsmerge.ingestion.feeds.poller import Poller
from newsmerge.ingestion.http.client import Client, run_coroutine
from newsmerge.ingestion.http.page_fetcher import PageFetcher
from newsmerge.poll_state import DEFAULT_REQUESTS_PER_HOST, DEFAULT_TIMEOUT, Subscription

FEED_COUNT, HOST_COUNT, ITEMS_PER_FEED, RESPONSE_DELAY = 200, 40, 5, 0.2
MIN_SPEEDUP = 10
SAMPLE_PATH = Path(__file__).resolve().parents[1] / "sample_data" / "articles.jsonl"


def publish_feeds(servers: list[LoopbackServer]) -> list[str]:
    sample = [json.loads(line) for line in SAMPLE_PATH.read_text(encoding="utf-8").splitlines()]
    urls = []
    for feed_index in range(FEED_COUNT):
        server, article_ids = (
            servers[feed_index % HOST_COUNT],
            range(feed_index * ITEMS_PER_FEED, (feed_index + 1) * ITEMS_PER_FEED),
        )
        items = (
            {
                "title": article["title"],
                "link": f"{server.url}/news/{article_id}",
                "pubDate": article["published"],
                "content:encoded": f"<p>{article['text']}</p><p>यह खबर संख्या {article_id} है।</p>",
            }
            for article_id in article_ids
            for article in [sample[article_id % len(sample)]]
        )
        server.routes[f"/{feed_index}.xml"] = Response(
            build_rss(f"अखबार {feed_index}", items), delay=RESPONSE_DELAY
        )
        urls.append(f"{server.url}/{feed_index}.xml")
    return urls


async def measure_poll(urls: list[str]) -> float:
    start_time, now = time.perf_counter(), time.time()
    async with Client(DEFAULT_TIMEOUT, DEFAULT_REQUESTS_PER_HOST) as client:
        poller = Poller(PageFetcher(client, {}, now), UTC, now)
        polls = await asyncio.gather(
            *(poller.poll_feed(Subscription(url, url), {}) for url in urls)
        )
    assert sum(len(poll.items) for poll in polls) == FEED_COUNT * ITEMS_PER_FEED
    return time.perf_counter() - start_time


def measure_fetch(database: Path) -> float:
    start_time = time.perf_counter()
    subprocess.run([sys.executable, "-m", "newsmerge", "--db", database, "fetch"], check=True)
    return time.perf_counter() - start_time


def main() -> int:
    os.environ["no_proxy"] = "*"
    os.environ.pop("NEWSMERGE_PROXY", None)
    with ExitStack() as stack:
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        urls = publish_feeds([stack.enter_context(LoopbackServer()) for _ in range(HOST_COUNT)])
        (directory / "feeds.opml").write_bytes(render_opml((url, None) for url in urls))
        with Desk(directory / "news.db") as desk:
            desk.feeds.import_opml(directory / "feeds.opml")
        poll_seconds = run_coroutine(measure_poll(urls))
        first_fetch_seconds, second_fetch_seconds = (
            measure_fetch(directory / "news.db"),
            measure_fetch(directory / "news.db"),
        )

        start_time = time.perf_counter()
        entries = sum(len(feedparser.parse(url).entries) for url in urls)
        feedparser_seconds = time.perf_counter() - start_time
    print(f"{f'feedparser loop, {entries} entries':32}{feedparser_seconds:6.2f} s")
    for label, seconds in (
        ("the poll alone", poll_seconds),
        ("fetch, every entry new", first_fetch_seconds),
        ("fetch, nothing new (304)", second_fetch_seconds),
    ):
        print(f"{label:32}{seconds:6.2f} s  {feedparser_seconds / seconds:5.1f} times faster")
    return int(feedparser_seconds / first_fetch_seconds < MIN_SPEEDUP)


if __name__ == "__main__":
    sys.exit(main())
