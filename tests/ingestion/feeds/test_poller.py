import gzip
import json
from email.utils import formatdate

import pytest

from benchmarks.loopback import Response, build_rss
from newsmerge.errors import StoreError
from newsmerge.poll_state import DAY, HOUR, MAX_PAGE_ATTEMPTS
from newsmerge.storage.articles import stream_articles
from newsmerge.storage.feeds import load_seen_entries
from tests.ingestion.fixtures import (
    ENGLISH,
    OTHER_TEXT,
    OTHER_TITLE,
    TEASER,
    TEXT,
    TITLE,
    make_feed,
    make_full_item,
    make_item,
    make_page,
)


@pytest.fixture
def feeds(desk, server, clock):
    """One feed, with a teaser whose page has the article."""
    server.routes |= {"/rss": make_feed(make_item()), "/news/1": make_page()}
    desk.feeds.add(f"{server.url}/rss", check=False)
    return desk.feeds


@pytest.fixture
def load_articles(desk):
    def load():
        with desk.storage.read() as connection:
            return list(stream_articles(connection))

    return load


def fetch_outcome(feeds, **options):
    return feeds.fetch(**options).results[0].outcome


def test_teaser_page_is_fetched_once(feeds, server, load_articles):
    feeds.fetch()
    assert fetch_outcome(feeds) == "unchanged"
    server.routes["/rss"] = make_feed(make_item("/news/1/amp?utm_source=rss", guid="new"))
    assert feeds.fetch().tally.new == 0
    assert [(a.text, a.teaser, a.source) for a in load_articles()] == [(TEXT, False, "नगर संदेश")]
    assert [request.path for request in server.requests if request.path != "/rss"] == [
        "/robots.txt",
        "/news/1",
    ]


@pytest.mark.parametrize(
    "failure",
    [
        Response(status=500),
        make_page(
            "सदस्यता लीजिए", "पूरी खबर पढ़ने के लिए आज ही हमारी सदस्यता लीजिए और विशेष छूट का लाभ उठाइए।"
        ),
        make_page("Consent", f"{ENGLISH} We value your privacy."),
    ],
    ids=["error", "paywall", "consent"],
)
def test_pending_page_is_fetched_after_304(feeds, server, load_articles, failure):
    server.routes["/news/1"] = failure
    feeds.fetch()
    assert [(a.text, a.teaser) for a in load_articles()] == [(TEASER, True)]
    assert feeds.list()[0].teasers == 1
    server.routes["/news/1"] = make_page()
    assert fetch_outcome(feeds) == "unchanged"
    assert [(a.text, a.teaser) for a in load_articles()] == [(TEXT, False)]
    assert feeds.list()[0].teasers == 0


def test_page_attempt_limit(feeds, server, clock):
    del server.routes["/news/1"]
    for _ in range(MAX_PAGE_ATTEMPTS + 2):
        feeds.fetch()
        clock.now += DAY
    assert len(server.get_requests("/news/1")) == MAX_PAGE_ATTEMPTS


def test_teaser_does_not_replace_full_text(feeds, server, load_articles):
    feeds.fetch()
    server.routes |= {
        "/rss": make_feed(make_item(description=f"अपडेट: {TEASER}")),
        "/news/1": Response(status=503),
    }
    feeds.fetch()
    assert [article.text for article in load_articles()] == [TEXT]


def test_no_pages_defers_page_requests(feeds, server, load_articles):
    feeds.fetch(pages=False)
    assert len(server.requests) == 1
    feeds.fetch()
    assert load_articles()[0].text == TEXT


@pytest.mark.parametrize("robots", ["User-agent: *\nDisallow: /news/", Response(status=503)])
def test_robots_txt_applies_after_redirect(feeds, server, load_articles, robots):
    server.routes["/robots.txt"] = robots
    server.routes["/rss"] = make_feed(make_item(), make_item("/go"))
    server.routes["/go"] = Response(status=302, headers={"Location": "/news/1"})
    assert "robots.txt" in feeds.fetch().results[0].missed_pages[1]
    assert not server.get_requests("/news/1")
    assert all(article.teaser for article in load_articles())


def test_long_crawl_delay_postpones_pages(feeds, server):
    server.routes["/robots.txt"] = "User-agent: *\nCrawl-delay: 600"
    server.routes |= {"/rss": make_feed(make_item(), make_item("/news/2")), "/news/2": make_page()}
    feeds.fetch()
    assert (
        len(server.get_requests("/news/1") + server.get_requests("/news/2"))
        == feeds.list()[0].teasers
        == 1
    )


def test_page_429_pauses_site(feeds, server, clock):
    server.routes["/news/1"] = Response(status=429, headers={"Retry-After": "3600"})
    server.routes |= {"/rss": make_feed(make_item(), make_item("/news/2")), "/news/2": make_page()}
    for _ in range(2):
        feeds.fetch(per_host=1)
    assert (len(server.get_requests("/news/1")), len(server.get_requests("/news/2"))) == (1, 0)
    server.routes["/news/1"] = make_page()
    clock.now += 3601
    assert feeds.fetch().tally.updated == 2


def test_item_link_to_other_private_port_is_refused(feeds, server, start_server):
    other_server = start_server()
    server.routes["/rss"] = make_feed(make_item(f"{other_server.url}/news/1"))
    assert "private address" in feeds.fetch().results[0].missed_pages[0]
    assert not other_server.requests


def test_validators_are_saved_after_articles(feeds, monkeypatch):
    def raise_store_error(*_, **__):
        raise StoreError("full")

    with monkeypatch.context() as patch, pytest.raises(StoreError):
        patch.setattr("newsmerge.services.ingest.ingest_articles", raise_store_error)
        feeds.fetch()
    assert feeds.fetch().tally.new == 1


def test_if_modified_since_is_sent(feeds, server):
    date = "Tue, 04 Mar 2025 04:00:00 GMT"
    server.routes["/rss"] = Response(make_feed(), headers={"Last-Modified": date})
    feeds.fetch()
    feeds.fetch()
    assert server.requests[1].headers["If-Modified-Since"] == date


def test_backoff_doubles_and_resets(feeds, server, clock):
    server.routes["/rss"] = make_page()
    assert [fetch_outcome(feeds) for _ in range(3)] == ["failed", "failed", "skipped"]
    assert "not a feed" in feeds.list()[0].error
    for expected in ("failed", "skipped", "failed"):
        clock.now += 16 * 60
        assert fetch_outcome(feeds) == expected
    server.routes["/rss"] = make_feed()
    assert fetch_outcome(feeds, force=True) == "read"
    assert (feeds.list()[0].health, feeds.list()[0].error) == ("ok", None)


def test_force_obeys_retry_after(feeds, server):
    server.routes["/rss"] = Response(status=429, headers={"Retry-After": "600"})
    assert [fetch_outcome(feeds), fetch_outcome(feeds, force=True)] == ["failed", "skipped"]


def test_gone_feed_is_skipped_until_added(feeds, server, clock):
    server.routes["/rss"] = Response(status=410)
    feeds.fetch()
    clock.now += 30 * DAY
    assert fetch_outcome(feeds) == "skipped"
    server.routes["/rss"] = make_feed()
    feeds.add(f"{server.url}/rss")
    assert fetch_outcome(feeds) == "read"


def test_permanent_redirect_updates_feed_url(feeds, server):
    server.routes |= {
        "/rss": Response(status=301, headers={"Location": "/new"}),
        "/new": make_feed(),
    }
    feeds.fetch()
    feeds.fetch()
    assert [request.path for request in server.requests] == ["/rss", "/new", "/new"]


def test_sitemap_index_with_gzip_sitemap(feeds, server, load_articles):
    sitemap = f"""<urlset xmlns:n="http://www.google.com/schemas/sitemap-news/0.9"><url>
        <loc>{server.url}/news/1</loc><n:news><n:publication><n:name>संदेश</n:name></n:publication>
        <n:publication_date>2025-03-04</n:publication_date><n:title>{TITLE}</n:title></n:news>
        </url></urlset>"""
    server.routes["/news.xml.gz"] = Response(gzip.compress(sitemap.encode()))
    listed = (f"<sitemap><loc>/{name}</loc></sitemap>" for name in [*"abcd", "news.xml.gz"])
    server.routes["/rss"] = f"<sitemapindex>{''.join(listed)}</sitemapindex>"
    feeds.fetch()
    assert [(a.title, a.text, a.source) for a in load_articles()] == [(TITLE, TEXT, "संदेश")]


def test_json_feed_summary_is_completed(feeds, server, load_articles):
    entry = {"id": 1, "url": "/news/1", "summary": TEASER}
    server.routes["/rss"] = json.dumps(
        {"version": "https://jsonfeed.org/version/1", "items": [entry]}
    )
    feeds.fetch()
    assert [(article.title, article.text) for article in load_articles()] == [(TITLE, TEXT)]


def test_same_text_from_two_outlets_is_two_articles(feeds, start_server, load_articles):
    other_server = start_server()
    other_server.routes["/rss"] = build_rss("प्रभात वाणी", [make_full_item()])
    feeds.add(f"{other_server.url}/rss")
    feeds.fetch()
    assert [(a.source, a.text) for a in load_articles()] == [
        ("नगर संदेश", TEXT),
        ("प्रभात वाणी", TEXT),
    ]


def test_english_item_is_stored_in_own_story(feeds, server, desk):
    title = "IPL 2025 Final RCB vs PBKS"
    hindi = f"{title}: {TEXT}"
    english = make_full_item("/2", title, f"{title}: {ENGLISH}")
    server.routes["/rss"] = make_feed(make_full_item("/1", f"{title}: {TITLE}", hindi), english)
    assert feeds.fetch().tally.refused == 0
    assert {len(story.articles) for story in desk.digest(all=True).stories} == {1}


def test_feed_without_hindi_fails(feeds, server):
    server.routes["/rss"] = make_feed(*(make_item(f"/{n}", "Bridge", ENGLISH) for n in range(9)))
    assert "no Hindi" in feeds.fetch().failed[0].feed.error


def test_unlisted_entries_expire(feeds, server, clock, desk):
    server.routes["/rss"] = make_feed(
        make_full_item(), make_full_item("/2", OTHER_TITLE, OTHER_TEXT)
    )
    feeds.fetch(pages=False)
    clock.now += 8 * DAY
    server.routes["/rss"] = make_feed(make_full_item())
    feeds.fetch(pages=False)
    with desk.storage.read() as connection:
        assert [key[-7:] for key in load_seen_entries(connection)[1]] == ["/news/1"]


def test_invalid_item_does_not_affect_others(feeds, server):
    server.routes["/rss"] = make_feed(
        make_full_item(text="??? ???? ??"), make_full_item("/2", OTHER_TITLE, OTHER_TEXT)
    )
    tally = feeds.fetch(pages=False).tally
    assert (tally.new, tally.refused) == (1, 1)


@pytest.mark.parametrize(
    ("robots", "is_allowed"),
    [
        ("User-agent: *\nDisallow: /news\nAllow: /news/1", True),
        ("User-agent: *\nDisallow: /*/1$", False),
        ("User-agent: *\nDisallow: /\n\nUser-agent: a\nUser-agent: NewsMerge\nDisallow:", True),
    ],
)
def test_robots_txt_rules(feeds, server, robots, is_allowed):
    server.routes["/robots.txt"] = robots
    feeds.fetch()
    assert bool(server.get_requests("/news/1")) == is_allowed


def test_meta_refresh_is_followed(feeds, server, load_articles):
    server.routes["/news/1"] = """<meta http-equiv="Refresh" content="0;URL='/a'"><p>रुकिए</p>"""
    server.routes["/a"] = make_page(head='<meta http-equiv="refresh" content="300; url=/b">')
    feeds.fetch()
    assert [article.text for article in load_articles()] == [TEXT]


def test_meta_refresh_to_other_private_port_is_refused(feeds, server, start_server):
    other_server = start_server()
    server.routes["/news/1"] = f'<meta http-equiv="refresh" content="0; url={other_server.url}/a">'
    assert "private address" in feeds.fetch().results[0].missed_pages[0]
    assert not other_server.requests


def test_later_page_is_retried_and_joined(feeds, server, load_articles):
    server.routes["/news/1"] = make_page(head='<link rel="next" href="?page=2">')
    feeds.fetch()
    assert [(article.text, article.teaser) for article in load_articles()] == [(TEXT, True)]

    server.routes["/news/1?page=2"] = make_page(text=OTHER_TEXT)
    feeds.fetch()
    assert [(a.text, a.teaser) for a in load_articles()] == [(f"{TEXT}\n{OTHER_TEXT}", False)]


def test_next_article_is_not_joined(feeds, server, load_articles):
    server.routes["/news/1"] = make_page(head='<link rel="next" href="/news/2">')
    server.routes["/news/2"] = make_page(OTHER_TITLE, OTHER_TEXT)
    feeds.fetch()
    assert [article.text for article in load_articles()] == [TEXT]


def test_lead_in_content_is_completed(feeds, server, load_articles):
    server.routes["/rss"] = make_feed(make_full_item(text=TEASER))
    feeds.fetch()
    assert [article.text for article in load_articles()] == [TEXT]


@pytest.mark.parametrize(
    ("feed_time", "page_time", "expected"),
    [("03:15", "15:15", "15:15"), ("12:15", "00:15", "00:15"), ("09:15", "09:40", "09:15")],
)
def test_page_corrects_twelve_hour_clock(
    feeds, server, load_articles, feed_time, page_time, expected
):
    head = f'<meta property="article:published_time" content="2025-03-04T{page_time}:00+05:30">'
    server.routes["/rss"] = make_feed(make_item(pubDate=f"Tue, 04 Mar 2025 {feed_time}:00 +0530"))
    server.routes["/news/1"] = make_page(head=head)
    feeds.fetch()
    assert load_articles()[0].published.isoformat() == f"2025-03-04T{expected}:00+05:30"


def test_every_sitemap_is_read_and_errors_reach_health(feeds, server):
    def build_sitemap(number):
        news = f"<news><title>वार्ड {number} में सड़क बनी</title></news>"
        return f"<urlset><url><loc>/ward/{number}</loc>{news}</url></urlset>"

    links = "".join(f"<sitemap><loc>/{number}.xml</loc></sitemap>" for number in range(7))
    server.routes["/rss"] = f"<sitemapindex>{links}</sitemapindex>"
    server.routes |= {f"/{number}.xml": build_sitemap(number) for number in range(5)}
    server.routes["/5.xml"] = "<urlset><url><loc>/about</loc></url></urlset>"

    assert feeds.fetch(pages=False).tally.new == 5
    (status,) = feeds.list()
    assert status.health == "failing"
    assert "/6.xml failed: HTTP 404" in status.error

    server.routes["/6.xml"] = build_sitemap(6)
    assert feeds.fetch(pages=False).tally.new == 1
    assert feeds.list()[0].health == "ok"


@pytest.mark.parametrize("build_item", [make_item, make_full_item])
def test_recheck_finds_correction_and_its_reversal(feeds, server, clock, load_articles, build_item):
    server.routes["/rss"] = make_feed(build_item(pubDate=formatdate(clock.now)))
    feeds.fetch()
    clock.now += 1.5 * HOUR
    assert feeds.fetch().tally.updated == 0

    # The feed no longer lists the article.
    server.routes["/rss"] = make_feed()
    for text in (TEXT.replace("तीन खंभों", "दो खंभों"), TEXT):
        server.routes["/news/1"] = make_page(text=text)
        clock.now += 6 * HOUR
        feeds.fetch()
        assert [article.text for article in load_articles()] == [text]


def test_recheck_schedule_ends(feeds, server, clock):
    server.routes["/rss"] = make_feed(make_item(pubDate=formatdate(clock.now)))
    for _ in range(24):
        feeds.fetch()
        clock.now += 3 * HOUR
    assert len(server.get_requests("/news/1")) == 6


def test_forced_recheck_takes_new_headline_and_ignores_paywall(feeds, server, load_articles):
    feeds.fetch()
    server.routes["/news/1"] = make_page(text=f"{TEASER} पूरी खबर पढ़ने के लिए सदस्यता लें।")
    feeds.fetch(force=True)
    assert load_articles()[0].text == TEXT

    server.routes["/news/1"] = make_page("पुल की मरम्मत का बजट मंजूर")
    feeds.fetch(force=True)
    assert [(a.title, a.text) for a in load_articles()] == [("पुल की मरम्मत का बजट मंजूर", TEXT)]


def test_feed_becomes_quiet(feeds, server, clock, run_cli):
    times = [int(clock.now) - index * HOUR for index in range(3)]
    server.routes["/rss"] = make_feed(*(make_item(f"/{t}", pubDate=formatdate(t)) for t in times))
    feeds.fetch(pages=False)
    (status,) = feeds.list()
    assert (status.newest_item.timestamp(), status.newest_title) == (times[0], TITLE)
    assert not status.quiet

    clock.now += 2 * DAY
    assert fetch_outcome(feeds, pages=False) == "unchanged"
    assert "ok, quiet" in run_cli("feeds", "list").stdout


def test_section_feeds_of_one_site_are_one_outlet(desk, server, load_articles, monkeypatch):
    # The loopback server acts as the proxy, so the host is never resolved.
    monkeypatch.setenv("http_proxy", server.url)
    for index, (section, text) in enumerate([("लखनऊ", TEXT), ("कानपुर", OTHER_TEXT)]):
        url = f"http://sandesh.example/{index}.xml"
        server.routes[url] = build_rss(section, [make_full_item(f"/{index}", section, text)])
        desk.feeds.add(url)
    desk.feeds.fetch(pages=False)
    assert [article.source for article in load_articles()] == ["sandesh.example"] * 2
