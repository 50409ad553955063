"""The chat and e-mail formats."""

import email
import email.policy
import random
from dataclasses import replace

import pytest

from newsmerge.model import Digest, Masthead, Sentence
from newsmerge.render import render, render_checks, render_storyline
from newsmerge.render.as_chat import build_messages, format_telegram_line, format_whatsapp_line
from newsmerge.render.page_view import build_digest_page


def add_headlines(digest, count):
    title = "नगर निगम की बैठक में पेयजल योजना और नई सड़कों के प्रस्ताव को मंजूरी मिली"
    story = replace(digest.stories[0], placement="extra", notes=[])
    digest.stories += [replace(story, id=100 + n, title=f"{title} ({n})") for n in range(count)]
    return digest


def parse_email(content):
    return email.message_from_bytes(content, policy=email.policy.default)


def test_chat_story_has_bold_headline_outlets_and_one_link(digest):
    entry = render(digest, "chat").decode().split("\n\n")[1].splitlines()

    assert entry[0] == "*कानपुर में आग*"
    assert entry[1].startswith("कानपुर के गोदाम में आग लग गई। आग में 14 दुकानें जलीं। ⟦मतभेद⟧")
    assert "20 (देशबाती, नगर मुनादी)" in entry[-3]
    assert entry[-2:] == ["— देशबाती, सरयू संदेश, नगर मुनादी", "https://o12.example/a"]


def test_chat_splits_between_stories(digest):
    page = build_digest_page(add_headlines(digest, 200), "hi")

    messages = build_messages(page, format_whatsapp_line)

    assert len(messages) > 2
    assert all(message.startswith("• ") for message in messages[1:])
    assert sum(message.count("मंजूरी मिली") for message in messages) == 200


@pytest.mark.parametrize("format_line", [format_whatsapp_line, format_telegram_line])
@pytest.mark.parametrize("seed", range(5))
def test_chat_message_length_is_within_limit(digest, format_line, seed):
    generator = random.Random(seed)
    words = generator.choices(["आग", "&&&&", "😀" * 900, "क" * 5000, "&" * 2000], k=30)
    digest.stories[0].sentences = [Sentence(" ".join(words), 11)]

    messages = build_messages(build_digest_page(digest, "hi"), format_line)

    assert max(len(message.encode("utf-16-le")) // 2 for message in messages) <= 4096
    assert "".join(messages).count("😀") == 900 * words.count("😀" * 900)


def test_chat_markup_in_news_is_neutralised(make_digest):
    page = build_digest_page(make_digest("*क* <i>ख</i> &"), "hi")

    assert "*∗क∗ <i>ख</i> &*" in build_messages(page, format_whatsapp_line)[0]
    assert "<b>*क* &lt;i&gt;ख&lt;/i&gt; &amp;</b>" in build_messages(page, format_telegram_line)[0]


def test_chat_renders_checks_and_storyline(digest, storyline):
    assert "स्रोतों में मतभेद · सरयू संदेश" in render_checks(digest, "chat").decode()
    assert "14 सितंबर\n*गोदाम को नोटिस*" in render_storyline(storyline, "chat").decode()


def test_email_has_text_html_and_inline_logo(digest):
    digest.masthead = Masthead(title="सुबह\r\nBcc: x@example.org", logo=b"image")

    message = parse_email(render(digest, "eml"))

    assert [part.get_content_type() for part in message.walk()] == [
        "multipart/alternative",
        "text/plain",
        "multipart/related",
        "text/html",
        "image/png",
    ]
    assert message["Subject"] == "सुबह  Bcc: x@example.org · मंगलवार, 16 सितंबर 2025"
    assert message["Bcc"] is None
    assert "कानपुर में आग" in message.get_body(["plain"]).get_content()


@pytest.mark.parametrize("count", [10, 100, 180])
def test_email_is_under_100_kb_with_every_headline(digest, count):
    content = render(add_headlines(digest, count), "eml")

    assert len(content) < 100_000
    assert max(map(len, content.splitlines())) <= 998
    assert parse_email(content).get_body(["html"]).get_content().count("पेयजल") == count


def test_oversized_email_attaches_whole_edition(digest):
    message = parse_email(render(add_headlines(digest, 600), "eml"))
    (attachment,) = message.iter_attachments()
    body = message.get_body(["html"]).get_content()

    assert len(body.encode()) < 75_000
    assert "संलग्न" in body
    assert attachment.get_payload(decode=True).decode().count("पेयजल") == 600


def test_empty_digest_renders_as_chat():
    assert "no stories" in render(Digest([]), "chat", "en").decode()
