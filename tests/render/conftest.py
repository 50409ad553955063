"""Digests that are constructed directly, so that these tests do not depend on the merge."""

import email
import email.policy
import io
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from xml.etree import ElementTree

import docx
import lxml.html
import pytest
from markdown_it import MarkdownIt

from newsmerge.model import (
    Article,
    Check,
    Conflict,
    DayCoverage,
    Development,
    Digest,
    PreviousStory,
    RoutineReport,
    Sentence,
    Story,
    Storyline,
    Version,
    Wording,
)
from newsmerge.render import render

MORNING = datetime(2025, 9, 16, 1, 20, tzinfo=UTC)
DAY = date(2025, 9, 16)


def make_article(number, source):
    published = MORNING + timedelta(minutes=45 * (number - 11))
    url = f"https://o{number}.example/a"
    return Article("पूरा लेख", f"गोदाम की आग पर लेख {number}", source, url, published, id=number)


@pytest.fixture
def digest():
    lead = Sentence(
        "कानपुर के गोदाम में आग लग गई।",
        12,
        also=[11, 13],
        wordings=[Wording("कानपुर में गोदाम जल उठा।", 11)],
        confirmed_by=2,
    )
    shops = Sentence("आग में 14 दुकानें जलीं।", 11, conflict=0)
    quote = Sentence("उन्होंने कहा कि जांच होगी।", 13, context="देवेश कटियार", paragraph=1)
    extra = Sentence("तीस मकान खाली कराए गए।", 11, exclusive=True, paragraph=2)
    versions = [
        Version(shops.text, 11, value="14"),
        Version("वहां 20 दुकानें जलीं।", 12, "जनरलगंज", True, value="20", also=[13]),
    ]
    outlets = {11: "सरयू संदेश", 12: "देशबाती", 13: "नगर मुनादी"}
    fire = Story(
        id=7,
        title="कानपुर में आग",
        articles=[make_article(number, outlet) for number, outlet in outlets.items()],
        sentences=[lead, shops, quote],
        full=[lead, shops, quote, extra],
        conflicts=[Conflict("figure", "14 against 20", versions, subject="दुकानें")],
        section="accidents",
        sources=2,
        copies=[[12, 13]],
        checks=[Check("dispute", shops.text, 11, "14 against 20")],
        notes=["संख्या की पुष्टि बाकी है।"],
    )
    untitled = Story(8, "", [Article("पूरा लेख", id=1)], [Sentence("टीम जीत गई।", 1)])
    return Digest([fire, untitled], DAY, DAY)


@pytest.fixture
def tiered_digest(digest):
    """A brief with a related headline, an editor's summary, a headline and a routine report."""

    def make_story(number, title, **fields):
        sentences = [Sentence("यह वाक्य नहीं छपता।", number)]
        return Story(number, title, [make_article(number, "वाणी")], sentences, **fields)

    storyline = {"storyline_id": 1, "storyline_title": "गोदाम अग्निकांड"}
    previous = PreviousStory(3, date(2025, 9, 14), "गोदाम को नोटिस", "देशबाती")
    digest.stories = [
        replace(digest.stories[0], is_update=True, previous=previous, **storyline),
        make_story(21, "गोदाम मालिक गिरफ्तार", placement="headline", **storyline),
        make_story(22, "पुल खुलेगा", summary="पुल सोमवार से चालू होगा।"),
        make_story(23, "टीम फाइनल में", placement="headline", match=Wording("रांची में मैच हुआ।", 23)),
        make_story(
            24, "बारिश के आसार", placement="routine", routine=RoutineReport("weather", "बिहार", DAY)
        ),
        make_story(25, "मेला कल से", placement="extra"),
    ]
    digest.is_incremental = True
    return digest


@pytest.fixture
def storyline(digest):
    first_day = date(2025, 9, 14)
    notice = Story(3, "गोदाम को नोटिस", [make_article(3, "वाणी")], [Sentence("नोटिस भेजा गया।", 3)])
    counts = [(first_day, 1), (date(2025, 9, 15), 0), (DAY, 3)]
    coverage = [DayCoverage(day, count, count) for day, count in counts]
    status, timeline = Development(DAY, digest.stories[0]), [Development(first_day, notice)]
    return Storyline(1, "गोदाम अग्निकांड", status, timeline, coverage, 2, 4)


@pytest.fixture
def wide_digest():
    articles = [make_article(number, f"अखबार {number % 70}") for number in range(1, 201)]
    sentence = Sentence("भारी बारिश होगी।", 2, also=list(range(1, 200, 2)), confirmed_by=35)
    return Digest([Story(1, "बारिश", articles, [sentence], sources=70)])


@pytest.fixture
def make_digest():
    """Return a function that builds a digest with one text in every field that is external."""

    def build_digest(text, url=None):
        articles = [Article(text, None, text, url, MORNING, id=number) for number in (1, 2)]
        sentences = [
            Sentence(text, 1, [2], wordings=[Wording(text, 2)]),
            Sentence(text, 2, context=text, conflict=0),
        ]
        conflicts = [Conflict("name", text, [Version(text, 1, text)], subject=text)]
        checks = [Check("speaker", text, 1, text)]
        story = Story(1, text, articles, sentences, conflicts, checks=checks, notes=[text])
        headline = replace(story, id=2, placement="headline", checks=[])
        return Digest([story, headline, replace(story, id=3, summary=text, checks=[])])

    return build_digest


@pytest.fixture(params=["text", "markdown", "atom", "docx", "html", "eml"])
def format(request):
    return request.param


@pytest.fixture
def read_rendered(format):
    """Return a function that renders and parses a page: (its visible text, its external links)."""

    def parse_rendered(digest, labels="hi", render_function=render):
        content = render_function(digest, format, labels)
        if format == "text":
            text = content.decode()
            return text, [word for word in text.split() if word.startswith("http")]
        if format == "docx":
            paragraphs = docx.Document(io.BytesIO(content)).paragraphs
            links = [link.url for paragraph in paragraphs for link in paragraph.hyperlinks]
            return "\n".join(paragraph.text for paragraph in paragraphs), links
        markup = content.decode()
        if format == "markdown":
            markup = MarkdownIt().enable(["strikethrough", "table"]).render(markup)
        if format == "atom":
            entries = ElementTree.fromstring(content).findall(".//{*}content")
            markup = "<p>feed</p>" + "".join(entry.text for entry in entries)
        if format == "eml":
            message = email.message_from_bytes(content, policy=email.policy.default)
            markup = " ".join(message.get_body(["html"]).get_content().splitlines())
        body = lxml.html.document_fromstring(markup).body
        assert not body.xpath(".//script | .//img | .//code | .//s | .//ol | .//hr")
        assert len(body.xpath(".//table")) == (format == "eml")
        return body.text_content(), [link for link in body.xpath(".//@href") if link[0] != "#"]

    return parse_rendered
