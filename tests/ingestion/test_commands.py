import json
from pathlib import Path

import pytest

from benchmarks.loopback import Response, build_rss
from newsmerge.cli import feeds as commands
from tests.ingestion.fixtures import (
    OTHER_TEXT,
    OTHER_TITLE,
    TEASER,
    TEXT,
    make_feed,
    make_full_item,
    make_item,
    make_page,
)


def list_feeds(run_cli):
    return json.loads(run_cli("feeds", "list", "--format=json").stdout)


def test_run_three_outlets_over_two_days(run_cli, start_server, desk, clock):
    sandesh, vani, janmat = start_server(), start_server(), start_server()
    fire = (
        "रामपुर की कपड़ा मंडी में सोमवार रात भीषण आग लग गई।\n"
        "आग में 12 दुकानें जलकर राख हो गईं।\n"
        "दमकल की छह गाड़ियों ने चार घंटे में आग पर काबू पाया।"
    )
    fire_title = "रामपुर की कपड़ा मंडी में भीषण आग"
    relief = "जिलाधिकारी ने कपड़ा मंडी के हर पीड़ित दुकानदार को दो लाख रुपये मुआवजा देने की घोषणा की।"
    cause = "पुलिस के मुताबिक कपड़ा मंडी में आग शॉर्ट सर्किट से लगी थी।"
    next_day = {"pubDate": "Wed, 05 Mar 2025 07:00:00 IST"}
    first_report = make_item("/aag", fire_title, fire.partition("\n")[0])
    sandesh.routes |= {"/rss": make_feed(first_report), "/aag": make_page(fire_title, fire)}
    vani.routes["/rss"] = build_rss(
        "प्रभात वाणी", [make_full_item("/1", fire_title, f"{fire}\n{cause}")]
    )
    janmat.routes["/rss"] = build_rss("जनमत", [make_full_item()])
    run_cli("feeds", "add", *(f"{outlet.url}/rss" for outlet in (sandesh, vani, janmat)))

    def get_edition(*command, status=0):
        result = run_cli(*command, "--new", "--all", "--full", "--format=json", status=status)
        stories = json.loads(result.stdout)["stories"]
        return {s["id"]: [line["text"] for line in s["sentences"]] for s in stories}

    first = get_edition("run")
    (fire_id, fire_sentences), (_, bridge) = first.items()
    assert sorted(fire_sentences) == sorted([*fire.split("\n"), cause])
    assert TEASER in bridge

    # The second morning: one feed is unchanged, one says 429, and one does not respond.
    hospital = build_rss(
        "जनमत", [make_full_item("/2", OTHER_TITLE, OTHER_TEXT, **next_day), make_full_item()]
    )
    unchanged = vani.routes["/rss"]
    vani.routes["/rss"] = Response(status=429, headers={"Retry-After": "3600"})
    janmat.routes["/rss"] = Response(hospital, delay=60)
    assert get_edition("run", "--timeout=2", status=1) == {}
    assert sandesh.requests[-1].status == 304
    assert "3, 2 failing" in run_cli("status").stdout
    assert [(row["health"], row["error"]) for row in list_feeds(run_cli)] == [
        ("ok", None),
        ("waiting", "HTTP 429 Too Many Requests"),
        ("failing", "timed out after 2 s"),
    ]

    # Later: the first outlet has edited its article, and the third is back.
    edited = first_report | {"atom:updated": "2025-03-05T08:00:00+05:30"}
    sandesh.routes |= {
        "/rss": make_feed(edited),
        "/aag": make_page(fire_title, f"{fire}\n{relief}"),
    }
    vani.routes["/rss"], janmat.routes["/rss"] = unchanged, hospital
    request_count = len(vani.requests)
    assert "1 new, 1 updated" in run_cli("fetch").stderr
    assert len(vani.requests) == request_count
    second = get_edition("digest")
    assert second.pop(fire_id) == [relief]
    assert [" ".join(lines) for lines in second.values()] == [OTHER_TEXT]

    clock.now += 3700
    assert [result.outcome for result in desk.feeds.fetch().results] == ["unchanged"] * 3
    assert get_edition("digest") == {}
    assert len(run_cli("export", "--format=jsonl").stdout.splitlines()) == 4


@pytest.mark.parametrize(
    ("head", "robots", "path"),
    [
        ('<link rel="alternate" type="application/rss+xml" href="hindi.rss">', "", "/hindi.rss"),
        ("", "", "/rss.xml"),
        ("", "Sitemap: {}/today.xml", "/today.xml"),
    ],
)
def test_add_site_url_discovers_feed(run_cli, server, head, robots, path):
    server.routes |= {
        "/": make_page(head=head),
        "/robots.txt": robots.format(server.url),
        path: make_feed(make_item()),
    }
    run_cli("feeds", "add", server.url)
    run_cli("feeds", "add", server.url + path, "--name", "संदेश")
    assert [(row["url"], row["outlet"]) for row in list_feeds(run_cli)] == [
        (server.url + path, "संदेश")
    ]


def test_add_ignores_feed_link_to_other_private_port(run_cli, start_server, database_path):
    server, other_server = start_server(), start_server()
    server.routes["/"] = make_page(
        head=f'<link type="application/rss+xml" href="{other_server.url}/rss">'
    )
    assert "no Hindi feed" in run_cli("feeds", "add", server.url, status=1).stderr
    assert not other_server.requests
    assert not database_path.exists()


def test_password_is_sent_and_redacted(run_cli, server):
    url = server.url.replace("//", "//desk:hunter2@")
    server.routes |= {
        "/rss": make_feed(make_item(pubDate="कल"), make_item("/2")),
        "/news/1": make_page(),
    }
    results = [
        run_cli("feeds", "add", f"{url}/rss", f"{url}/none", "ftp://a:hunter2@x", status=1),
        run_cli("feeds", "add", url.removeprefix("http://").replace("@", " @"), status=1),
        run_cli("fetch"),
        run_cli("ingest", f"{url}/news/1", f"{url}/none", status=1),
        *(run_cli(*words.split()) for words in ("feeds list", "feeds export", "export", "digest")),
        run_cli("feeds", "remove", f"{url}/none", status=1),
        run_cli("feeds", "remove", f"{server.url}/rss"),
    ]
    assert all("Authorization" in request.headers for request in server.requests)
    assert not any("hunter2" in result.output for result in results)


def test_opml_round_trip(run_cli, tmp_path):
    (tmp_path / "in.opml").write_text(
        """<opml><body><outline text="हिंदी"><outline text="शर्मा & संस" xmlUrl="https://a.example/?a=1&b=2"/>
        <outline xmlurl="feed://b.example/rss"/><outline xmlUrl="http://www.b.example/rss/"/>
        <outline text="फाइल" xmlUrl="file:///tmp/rss.xml"/></outline></body></opml>""",
        encoding="utf-8",
    )
    result = run_cli("feeds", "import", tmp_path / "in.opml", status=1)
    assert "2 feeds added, 1 known, 1 refused" in result.stderr
    exported = run_cli("feeds", "export").stdout
    run_cli("feeds", "remove", "1", "b.example/rss")
    run_cli("feeds", "import", "-", input=exported)
    assert [(row["url"], row["outlet"]) for row in list_feeds(run_cli)] == [
        ("https://a.example/?a=1&b=2", "शर्मा & संस"),
        ("https://b.example/rss", None),
    ]


def test_import_bundled_opml(run_cli):
    run_cli("feeds", "import", Path(__file__).parents[2] / "docs" / "hindi-outlets.opml")
    assert len(list_feeds(run_cli)) >= 10


def test_ingest_url_does_not_subscribe(run_cli, server):
    server.routes |= {
        "/rss": make_feed(make_full_item("/2", OTHER_TITLE, OTHER_TEXT)),
        "/news/1": make_page(),
    }
    run_cli("ingest", f"{server.url}/news/1", f"{server.url}/rss")
    rows = map(json.loads, run_cli("export", "--format=jsonl").stdout.splitlines())
    assert {r["url"]: r["text"] for r in rows} == {
        f"{server.url}/news/1": TEXT,
        f"{server.url}/2": OTHER_TEXT,
    }
    assert list_feeds(run_cli) == []


def test_ingest_saved_feed_sends_no_request(run_cli, server):
    run_cli("ingest", "-", input=make_feed(make_item(f"{server.url}/news/1")))
    assert not server.requests


def test_run_every_continues_after_failure(run_cli, server, tmp_path, monkeypatch):
    server.routes["/rss"] = Response(status=500)
    run_cli("feeds", "add", "--no-check", f"{server.url}/rss")
    pauses = []

    def pause(seconds):
        pauses.append(seconds)
        server.routes["/rss"] = make_feed(make_full_item())
        if len(pauses) == 2:
            raise KeyboardInterrupt

    arguments = ["run", "--every", "1h30m", "-o", str(tmp_path / "today.txt")]
    monkeypatch.setattr("sys.argv", ["newsmerge", *arguments])
    monkeypatch.setattr(commands, "sleep", pause)
    run_cli(*arguments)
    assert pauses == pytest.approx([5400, 5400], abs=100)
    assert TEASER in (tmp_path / "today.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("interval", ["30", "0m", "soon", "-5m"])
def test_run_every_rejects_invalid_interval(run_cli, interval):
    run_cli("run", "--every", interval, status=2)


def test_run_every_stops_on_usage_error(run_cli, server, spawn_cli):
    run_cli("feeds", "add", "--no-check", f"{server.url}/rss")
    process = spawn_cli("run", "--every", "1s", "--date", "soon")
    assert b"not a day" in process.communicate(timeout=120)[1]
    assert process.returncode == 2


def test_fetch_without_feeds_suggests_add(run_cli):
    run_cli("zone", "UTC")
    assert "feeds add" in run_cli("fetch", status=1).stderr


def test_fetch_prints_only_summary(run_cli, start_server, spawn_cli):
    outlet = start_server()
    outlet.routes |= {
        "/rss": make_feed(make_item("/1", OTHER_TITLE, OTHER_TEXT[:60])),
        "/1": make_page(OTHER_TITLE, OTHER_TEXT),
    }
    run_cli("feeds", "add", f"{outlet.url}/rss")
    stderr = spawn_cli("fetch").communicate()[1].decode()
    assert stderr == "Feeds: 1 read. Articles: 1 new, 0 updated, 0 already known, 0 refused.\n"
