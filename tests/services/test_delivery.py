"""Delivery to SMTP and HTTP servers on loopback."""

import email
import email.policy
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller
from apprise.plugins.telegram import NotifyTelegram
from PIL import Image

from newsmerge.errors import UsageError
from newsmerge.render import as_chat
from newsmerge.services.delivery import DeliveryError
from newsmerge.services.recipients import Recipient

BOT_TOKEN = "123456789:ExampleBotToken_0123456789abcdefghi"
BRIDGE = "नगर निगम ने पुराने पुल की मरम्मत को मंजूरी दे दी है।"
HOCKEY = "महिला हॉकी टीम ने फाइनल में दो गोल से जीत दर्ज की।"
FEED = f"""<rss version="2.0"><channel><title>खेल संदेश</title>
<item><title>हॉकी में जीत</title><description>{HOCKEY}</description></item></channel></rss>"""
ALL_RECIPIENTS = ["a@example.org", "b@example.org"]


@pytest.fixture(autouse=True)
def destinations_path(tmp_path, monkeypatch):
    path = tmp_path / "destinations.txt"
    monkeypatch.setenv("NEWSMERGE_DESTINATIONS", str(path))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.delenv("NEWSMERGE_SEND", raising=False)
    return path


@pytest.fixture(autouse=True)
def telegram(monkeypatch):
    """A server for the Bot API and a feed. Every test has it, so none can reach the real API."""
    state = SimpleNamespace(messages=[], failing_index=None)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            payload = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            is_accepted = len(state.messages) != state.failing_index
            if is_accepted:
                state.messages.append(payload)
            body = json.dumps({"ok": is_accepted, "description": f"Rejected {self.path}"}).encode()
            self.send_response(200 if is_accepted else 400)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def do_GET(self):
            body = FEED.encode() if self.path == "/feed.xml" else b""
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        state.port = server.server_port
        monkeypatch.setattr(NotifyTelegram, "notify_url", f"http://127.0.0.1:{state.port}/bot")
        yield state
        server.shutdown()


class SmtpHandler:
    def __init__(self):
        self.messages, self.recipients, self.rejected = [], [], set()

    async def handle_DATA(self, server, session, envelope):
        if self.rejected.intersection(envelope.rcpt_tos):
            return "451 Try again later"
        self.recipients += envelope.rcpt_tos
        self.messages.append(
            email.message_from_bytes(envelope.content, policy=email.policy.default)
        )
        return "250 OK"


@pytest.fixture
def smtp(monkeypatch):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    handler = SmtpHandler()
    handler.url = f"mailto://127.0.0.1:{port}?from=desk@example.org&to={','.join(ALL_RECIPIENTS)}"
    monkeypatch.setenv("NEWSMERGE_SEND", handler.url)
    controller = Controller(handler, "127.0.0.1", port, server_hostname="localhost")
    controller.start()
    yield handler
    controller.stop()


@pytest.fixture(autouse=True)
def ingest_article(desk):
    desk.ingest({"title": "पुल की मरम्मत <होगी> & जल्द", "text": BRIDGE, "source": "नगर संदेश"})


def test_edition_is_sent_once_by_email(desk, run_cli, smtp, tmp_path):
    Image.new("RGB", (50, 50), "red").save(tmp_path / "logo.png")
    desk.editions.set_masthead(title="सुबह", logo=tmp_path / "logo.png")

    assert run_cli("digest", "--new", "--send").stdout == ""
    run_cli("digest", "--new", "--send")
    assert "already been sent" in run_cli("editions", "send", 1).stderr

    assert sorted(smtp.recipients) == ALL_RECIPIENTS
    message = smtp.messages[0]
    parts = {part.get_content_type(): part for part in message.walk()}
    assert message["Subject"].startswith("सुबह · ")
    assert BRIDGE in parts["text/plain"].get_content()
    assert f"cid:{parts['image/png']['Content-ID'].strip('<>')}" in parts["text/html"].get_content()


def test_run_fetches_and_sends(run_cli, smtp, telegram):
    run_cli("feeds", "add", f"http://127.0.0.1:{telegram.port}/feed.xml")

    run_cli("run", "--new", "--send")

    assert len(smtp.messages) == 2
    assert HOCKEY in smtp.messages[0].get_body(["html"]).get_content()


def test_retry_sends_only_to_failed_recipient(desk, run_cli, smtp, tmp_path):
    smtp.rejected = {"b@example.org"}
    result = run_cli("digest", "--new", "--send", "-o", tmp_path / "a.txt", status=1)
    assert "Delivery failed for b@example.org" in result.stderr
    assert BRIDGE in (tmp_path / "a.txt").read_text(encoding="utf-8")

    smtp.rejected = set()
    desk.ingest({"text": HOCKEY})
    run_cli("digest", "--new", "--send")

    bodies = [message.get_body(["html"]).get_content() for message in smtp.messages]
    received = [(to, BRIDGE in body) for to, body in zip(smtp.recipients, bodies, strict=True)]
    assert sorted(received) == [(to, is_first) for to in ALL_RECIPIENTS for is_first in (0, 1)]


def test_unrecorded_digest_is_sent_again_only_if_changed(desk, run_cli, smtp):
    run_cli("digest", "--send")
    run_cli("digest", "--send")
    assert len(smtp.messages) == 2

    desk.ingest({"text": HOCKEY})
    run_cli("digest", "--send")
    assert len(smtp.messages) == 4


def test_telegram_retry_resumes_at_failed_message(desk, run_cli, telegram, monkeypatch):
    desk.ingest({"text": HOCKEY})
    monkeypatch.setattr(as_chat, "MAX_MESSAGE_LENGTH", 150)
    monkeypatch.setenv("NEWSMERGE_SEND", f"tgram://{BOT_TOKEN}/-1001")
    telegram.failing_index = 1

    result = run_cli("digest", "--new", "--send", status=1)
    telegram.failing_index = None
    run_cli("digest", "--new", "--send")

    texts = [message["text"] for message in telegram.messages]
    assert len(texts) == len(set(texts)) > 1
    assert f"<b>पुल की मरम्मत &lt;होगी&gt; &amp; जल्द</b>\r\n{BRIDGE}" in "".join(texts)
    assert HOCKEY in "".join(texts)
    assert {(m["chat_id"], m["parse_mode"]) for m in telegram.messages} == {(-1001, "HTML")}
    assert "ExampleBotToken" not in result.output
    desk.close()
    assert b"ExampleBotToken" not in desk.path.read_bytes()


def test_other_service_receives_chat_text(desk, telegram, monkeypatch):
    monkeypatch.setenv("NEWSMERGE_SEND_HOOK", f"json://127.0.0.1:{telegram.port}/hook")

    (result,) = desk.delivery.send_digest(desk.digest(), to=["hook"])

    assert result.status == "sent"
    assert BRIDGE in telegram.messages[0]["message"]


def test_delivery_in_progress_is_not_repeated(desk, smtp, monkeypatch):
    edition_id = desk.editions.record(desk.digest(new=True))
    monkeypatch.setenv("NEWSMERGE_SEND", smtp.url.removesuffix(",b@example.org"))
    send_email = Recipient.send_email

    def send_during_second_attempt(recipient, content):
        with pytest.raises(DeliveryError, match="Another process"):
            desk.delivery.send_edition(edition_id)
        send_email(recipient, content)

    monkeypatch.setattr(Recipient, "send_email", send_during_second_attempt)
    desk.delivery.send_edition(edition_id)

    assert smtp.recipients == ["a@example.org"]


def test_destinations_file_must_be_private(run_cli, smtp, destinations_path):
    destinations_path.write_text(f"\ufeff# Clients\r\nClient = {smtp.url}\r\n", encoding="utf-8")
    destinations_path.chmod(0o644)
    assert "chmod 600" in run_cli("digest", "--to=client", status=1).stderr

    destinations_path.chmod(0o600)
    run_cli("digest", "--to=client")
    assert len(smtp.messages) == 2


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("", "has no URL"),
        ("unknown://desk:ExamplePass@127.0.0.1", "not a valid Apprise URL"),
        (f"tgram://{BOT_TOKEN}", "no valid recipient or chat id"),
        ("mailto://desk:ExamplePass@mail.example?to=a@example.org", "unencrypted"),
        ("mailtos://desk:ExamplePass@mail.example?cc=a@example.org", "cc or bcc"),
    ],
)
def test_invalid_destination_is_refused_without_secrets(desk, monkeypatch, url, expected):
    monkeypatch.setenv("NEWSMERGE_SEND", url)

    with pytest.raises(UsageError, match=expected) as raised:
        desk.delivery.list_recipients()

    assert "Example" not in str(raised.value)


def test_missing_destination_records_nothing(desk, run_cli):
    run_cli("digest", "--new", "--send", status=2)

    assert desk.editions.list() == []


@pytest.mark.parametrize(
    ("url", "expected_names"),
    [
        ("mailtos://desk:Example%40Pass@mail.example", ["desk@mail.example"]),
        ("mailto://127.0.0.1?from=Desk<desk@example.org>", ["desk@example.org"]),
        (
            "mailtos://desk:ExamplePass@mail.example/a@example.org?to=Editor<b@example.org>",
            ["a@example.org", "b@example.org"],
        ),
        (f"tgram://{BOT_TOKEN}/-1001/42:7", ["Telegram chat -1001", "Telegram chat 42:7"]),
    ],
)
def test_each_target_is_one_recipient(desk, monkeypatch, url, expected_names):
    monkeypatch.setenv("NEWSMERGE_SEND", url)

    assert sorted(desk.delivery.list_recipients()) == expected_names
