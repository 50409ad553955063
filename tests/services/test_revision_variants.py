"""Paywalls in unknown words, shortened texts and corrected headlines, through to the edition."""

import pytest

from newsmerge.render import render

TITLE = "देवगढ़ में गहनों की दुकान में चोरी, 12 लाख का माल गया"
LEAD = "देवगढ़ के सराफा बाजार में सोमवार रात गहनों की दुकान में चोरी हो गई।"
ACCUSATION = "दुकानदार ने अपने पुराने कर्मचारी सुरेश वर्मा पर चोरी का आरोप लगाया है।"
BODY = (
    "चोर पिछली दीवार तोड़कर भीतर घुसे और तिजोरी काट ले गए। "
    "पुलिस आसपास लगे कैमरों की फुटेज खंगाल रही है। "
    "व्यापारियों ने रात की गश्त बढ़ाने की मांग की है। "
    "पिछले महीने भी इसी बाजार की दो दुकानों के ताले टूटे थे।"
)
TEXT = f"{LEAD} {ACCUSATION} {BODY}"
NOTICES = [
    "बाकी हिस्सा देखने के लिए गोल्ड पास लीजिए।",
    "आपकी इस महीने की सीमा पूरी हो चुकी है।",
    "सिर्फ 49 रुपये में असीमित खबरें पाएं।",
    "यह सामग्री केवल संदेश प्लस ग्राहकों के लिए है।",
    "कृपया विज्ञापन अवरोधक बंद कर पेज दोबारा खोलें।",
]


def make_record(text=TEXT, title=TITLE, hour=9, **fields):
    return {
        "title": title,
        "text": text,
        "source": "नगर संदेश",
        "url": "https://sandesh.example/news/theft",
        "published": f"2025-09-16T{hour:02}:00:00+05:30",
    } | fields


def publish_edition(desk, **options):
    digest = desk.digest(new=True, **options)
    desk.editions.record(digest)
    return digest


@pytest.mark.parametrize("notice", NOTICES)
@pytest.mark.parametrize("opening", ["", f"{LEAD} "], ids=["notice", "lead_and_notice"])
@pytest.mark.parametrize("is_paywall_first", [False, True])
def test_unlisted_paywall_never_wins(desk, notice, opening, is_paywall_first):
    paywall = make_record(opening + notice, updated="2025-09-16T12:00:00+05:30")
    records = [paywall, make_record()] if is_paywall_first else [make_record(), paywall]

    for record in records * 2:
        desk.ingest(record)

    assert [article.text for article in desk.export()] == [TEXT]


@pytest.mark.parametrize("notice", NOTICES)
def test_later_dated_paywall_never_wins(desk, notice):
    desk.ingest(make_record())
    desk.ingest(make_record(f"{LEAD} {notice}", hour=11))

    assert [article.text for article in desk.export()] == [TEXT]


@pytest.mark.parametrize("hour", [9, 11])
@pytest.mark.parametrize(
    "text",
    [
        f"{LEAD} पुलिस ने कहा कि अभी किसी का नाम सामने नहीं आया है।",
        f"{LEAD} थाना प्रभारी ने लोगों से कहा कि अफवाहों पर ध्यान न दें, पुलिस जांच कर रही है।",
        "देवगढ़ में गहनों की दुकान में चोरी की जांच जारी है।",
        "यह खबर तथ्यों की पुष्टि न होने पर वापस ले ली गई है।",
        f"{LEAD} {BODY}",
        f"{LEAD} इस खबर के पहले संस्करण में चोरी के संदिग्ध का नाम गलती से छप गया था।",
    ],
)
def test_shortened_text_withdraws_accusation(desk, text, hour):
    desk.ingest(make_record())
    publish_edition(desk, full=True)
    desk.ingest(make_record(text, hour=hour))

    digest = publish_edition(desk, full=True)

    assert [article.text for article in desk.export()] == [text]
    assert digest.stories[0].corrected_articles == [1]
    assert "सुरेश" not in render(digest, "json").decode()


@pytest.mark.parametrize(
    ("title", "is_correction"),
    [
        (TITLE.replace("12", "2"), True),
        ("देवगढ़ में गहनों की दुकान में चोरी", True),
        (TITLE.replace("माल गया", "माल नहीं गया"), True),
        (f"{TITLE}, पुलिस जांच में जुटी", False),
        ("सराफा बाजार में सेंध, 12 लाख के जेवर पार", False),
    ],
)
@pytest.mark.parametrize("briefs", [0, 5])
def test_corrected_headline_is_correction_once(desk, title, is_correction, briefs):
    desk.ingest(make_record())
    assert publish_edition(desk, briefs=briefs, merge_headlines=False).stories[0].title in TITLE
    desk.ingest(make_record(title=title))

    stories = publish_edition(desk, briefs=briefs, merge_headlines=False).stories

    assert any(story.corrected_articles for story in stories) == is_correction
    assert publish_edition(desk).stories == []


@pytest.mark.parametrize("ending", [" Read more", "…और पढ़ें"])
def test_text_with_read_more_link_never_wins(desk, ending):
    desk.ingest(make_record())
    desk.ingest(make_record(LEAD + ending, hour=11))

    assert [article.text for article in desk.export()] == [TEXT]


@pytest.mark.parametrize("format", ["text", "html", "json"])
def test_digest_has_no_secret_from_url_in_text(desk, format):
    url = "https://desk:ExamplePass@police.example/list?token=Example7"
    desk.ingest(make_record(f"{LEAD} पुलिस ने चोरी गए गहनों की सूची {url} पर जारी की है।"))

    content = render(desk.digest(full=True), format).decode()

    assert "police.example" in content
    assert "Example" not in content


def test_export_has_no_url_secret(desk, run_cli):
    desk.ingest(make_record(url="https://desk:ExamplePass@sandesh.example/a/1?token=ExampleToken"))

    assert "Example" not in run_cli("export").stdout


def test_json_keeps_long_article_id_in_url(desk):
    url = "https://aggregator.example/articles/CBMi4gFBVV95cUxQNVFDcWhKdVZZQmw3?oc=5"
    desk.ingest(make_record(LEAD) | {"url": url})

    assert url in render(desk.digest(full=True), "json").decode()
