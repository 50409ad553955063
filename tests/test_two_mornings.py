"""Two mornings of a desk: from loopback feeds, through `edit --new`, to a received e-mail."""

import os
from contextlib import ExitStack

import pytest

from benchmarks.loopback import LoopbackServer, build_rss
from tests.pseudo_terminal import TerminalProcess
from tests.services.test_delivery import ALL_RECIPIENTS, smtp  # noqa: F401

OUTLETS = ("नगर संदेश", "प्रभात पत्र", "लोक वाणी")
BUS_TITLE = "देवगढ़ घाटी में बस पलटी, 12 यात्री घायल"
BUS_OTHER_TITLE = "देवगढ़ घाटी में बस पलटने से 12 यात्री घायल"
BUS_LEAD = "देवगढ़ घाटी में सोमवार रात यात्रियों से भरी बस पलटने से 12 यात्री घायल हो गए।"
BUS_HOSPITAL = "सभी घायल यात्रियों को देवगढ़ के जिला अस्पताल में भर्ती कराया गया है।"
BUS_MINOR = "हादसे के समय बस को नाबालिग रोहित सक्सेना चला रहा था।"
BUS_MINOR_REWORDED = "हादसे के समय नाबालिग रोहित सक्सेना ही बस चला रहा था।"
BUS_PERMIT = "परिवहन विभाग ने देवगढ़ घाटी में पलटी बस का परमिट रद्द कर दिया है।"
BRIDGE_TITLE = "सरयू के पुराने पुल की मरम्मत को मंजूरी"
BRIDGE = "अयोध्या नगर निगम ने सरयू नदी के पुराने पुल की मरम्मत के लिए दो करोड़ रुपये मंजूर किए हैं।"
BRIDGE_SUMMARY = "पुल की मरम्मत का बजट मंजूर हो गया है।"
FILM_TITLE = "नई फिल्म का ट्रेलर जारी"
FILM = "मुंबई में अभिनेता समीर कपूर की नई फिल्म का ट्रेलर जारी किया गया।"
HOCKEY_TITLE = "महिला हॉकी टीम ने फाइनल जीता"
HOCKEY = "रांची में महिला हॉकी टीम ने फाइनल मुकाबले में दो गोल से जीत दर्ज की।"


@pytest.fixture
def publish_item(run_cli, monkeypatch):
    """Follow one loopback feed for each outlet, and return a function that adds an item."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with ExitStack() as stack:
        servers = {outlet: stack.enter_context(LoopbackServer()) for outlet in OUTLETS}
        items = {outlet: [] for outlet in OUTLETS}

        def add_item(outlet, time, title, *sentences):
            link = f"{servers[outlet].url}/news/{len(items[outlet])}"
            item = {"title": title, "link": link, "pubDate": f"2025-03-{time}:00+05:30"}
            items[outlet].append(item | {"content:encoded": " ".join(sentences)})
            servers[outlet].routes["/rss"] = build_rss(outlet, items[outlet])
            if len(items[outlet]) == 1:
                run_cli("feeds", "add", f"{servers[outlet].url}/rss")

        yield add_item


def get_mail_bodies(message):
    return [message.get_body([subtype]).get_content() for subtype in ("plain", "html")]


def test_two_mornings_from_feeds_to_email(publish_item, run_cli, spawn_cli, smtp, tmp_path):  # noqa: F811
    publish_item(OUTLETS[0], "04T05:00", BUS_TITLE, BUS_LEAD, BUS_MINOR, BUS_HOSPITAL)
    publish_item(OUTLETS[1], "04T05:30", BUS_OTHER_TITLE, BUS_LEAD, BUS_MINOR, BUS_HOSPITAL)
    publish_item(OUTLETS[0], "04T06:00", BRIDGE_TITLE, BRIDGE)
    publish_item(OUTLETS[2], "04T04:00", FILM_TITLE, FILM)
    run_cli("fetch")

    terminal = TerminalProcess(spawn_cli, "edit", "--new", columns=120)
    screen = terminal.expect("[q] quit")
    assert "1 of 3" in screen
    assert BUS_MINOR in screen
    other_title = BUS_OTHER_TITLE if BUS_TITLE in screen else BUS_TITLE
    terminal.press("e", "sentence 1 of 3")
    terminal.press("k", f"▶  {BUS_MINOR}")
    terminal.press("d", "Saved: dropped")
    terminal.press("q", "1 of 3")
    terminal.press("h", f"1  {other_title}")
    terminal.press("1", "Saved: chose the headline")
    terminal.press("\r", BRIDGE)
    terminal.press("w", "Your summary:")
    terminal.press(f"{BRIDGE_SUMMARY}\r", "your summary")
    terminal.press("k", FILM)
    terminal.press("x", "End of the edition, which has 2 stories")
    terminal.press("q", "Saved 4 decisions")
    assert terminal.process.wait() == 0
    run_cli("digest", "--new", "--send", "-o", tmp_path / "morning.txt")

    assert sorted(smtp.recipients) == ALL_RECIPIENTS
    for body in get_mail_bodies(smtp.messages[0]):
        assert body.index(other_title) < body.index(BUS_HOSPITAL) < body.index(BRIDGE_SUMMARY)
        assert [text for text in ("रोहित", BRIDGE, FILM_TITLE) if text in body] == []

    smtp.messages.clear()
    publish_item(
        OUTLETS[2], "04T21:00", BUS_TITLE, BUS_LEAD, BUS_PERMIT, BUS_MINOR_REWORDED, BUS_HOSPITAL
    )
    publish_item(OUTLETS[1], "05T06:00", HOCKEY_TITLE, HOCKEY)
    run_cli("fetch")

    terminal = TerminalProcess(spawn_cli, "edit", "--new", columns=120)
    screen = terminal.expect("[q] quit")
    assert "1 of 2" in screen
    assert "· update" in screen
    assert BUS_PERMIT in screen
    terminal.press("k", HOCKEY)
    terminal.press("p", "1 of 2")
    terminal.press("k", "End of the edition")
    terminal.press("q", "Saved 1 decision")
    assert terminal.process.wait() == 0
    run_cli("run", "--new", "--send")
    run_cli("run", "--new", "--send")

    assert len(smtp.messages) == len(ALL_RECIPIENTS)
    for body in get_mail_bodies(smtp.messages[0]):
        assert body.index(HOCKEY) < body.index(BUS_PERMIT)
        old_texts = ("रोहित", BUS_HOSPITAL, BRIDGE_TITLE, FILM_TITLE)
        assert [text for text in old_texts if text in body] == []
    reprint = run_cli("editions", "show", 1).stdout
    assert reprint == (tmp_path / "morning.txt").read_text(encoding="utf-8")
