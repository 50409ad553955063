"""Article identity and revisions, through `Desk.ingest`."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from newsmerge import Article
from newsmerge.errors import NotFoundError, UsageError
from newsmerge.storage import article_identity
from newsmerge.storage.maintenance import ArchiveCounts, get_archive_counts

NOON = datetime(2025, 3, 4, 12, tzinfo=ZoneInfo("Asia/Kolkata"))
HOUR, DAY = timedelta(hours=1), timedelta(days=1)
LEAD = "नगर निगम ने पुराने पुल की मरम्मत को मंजूरी दे दी है।"
ORIGINAL = Article(
    f"{LEAD} काम पर दो करोड़ रुपये खर्च होंगे। ठेकेदार को छह महीने का समय दिया गया है।",
    "पुल की मरम्मत को मंजूरी",
    "नगर संदेश",
    "https://www.sandesh.example/news/pul",
    NOON,
)
EDITED = replace(ORIGINAL, text=ORIGINAL.text.replace("दो करोड़", "तीन करोड़"))
SUMMARY = replace(ORIGINAL, text="पुल की मरम्मत पर निगम का फैसला आ गया है।", teaser=True)
WITHOUT_URL = replace(ORIGINAL, url=None)
CLIPPINGS = [
    Article(text, title, "संदेश", "https://sandesh.example/jaipur/khabar")
    for title, text in [
        ("गोदाम में आग", "सांगानेर के कपड़ा गोदाम में रविवार रात आग लग गई।"),
        ("कबड्डी टीम जीती", "जिले की बालिका कबड्डी टीम ने राज्य स्तरीय फाइनल जीता।"),
        ("पुल को मंजूरी", "बनास नदी पर नए पुल के लिए 40 करोड़ रुपये मंजूर हुए।"),
    ]
]
PAYWALL_TEXTS = [
    f"{LEAD}\nपूरी खबर पढ़ने के लिए सदस्यता लें।",
    f"{LEAD} Subscribe to continue reading.",
    "यह लेख प्रीमियम पाठकों के लिए है। खाता है तो लॉग इन करें।",
]


def ingest(desk, *articles):
    """Return the counts of new, updated and known articles."""
    tally = desk.ingest(articles)
    return tally.new, tally.updated, tally.known


def export_articles(desk):
    return [replace(article, id=0, alternate=None) for article in desk.export()]


def get_counts(desk):
    with desk.storage.read() as connection:
        return get_archive_counts(connection)


def get_revision_checks(desk):
    stories = desk.digest(all=True, full=True).stories
    return [check for story in stories for check in story.checks if check.kind == "revision"]


@pytest.mark.parametrize(
    "repeat",
    [
        ORIGINAL,
        replace(ORIGINAL, url="http://sandesh.example/news/pul/amp?utm_source=rss"),
        replace(ORIGINAL, text=ORIGINAL.text.replace("। ", "।\r\n\r\n")),
        replace(ORIGINAL, published=NOON.replace(hour=0)),
        replace(ORIGINAL, title=None, published=None),
        replace(WITHOUT_URL, source="नगर  संदेश"),
        SUMMARY,
        replace(ORIGINAL, text=f"{LEAD[:30]}…"),
        replace(ORIGINAL, text=ORIGINAL.text[:-12], published=NOON + HOUR),
        replace(ORIGINAL, text=f"{ORIGINAL.text[:-12]}… [+749 chars]", published=NOON + HOUR),
        *(replace(ORIGINAL, text=text, published=NOON + HOUR) for text in PAYWALL_TEXTS),
    ],
)
@pytest.mark.parametrize("is_one_batch", [True, False])
def test_repeat_or_excerpt_changes_nothing(desk, repeat, is_one_batch):
    if is_one_batch:
        assert ingest(desk, ORIGINAL, repeat) == (1, 0, 1)
    else:
        assert (ingest(desk, ORIGINAL), ingest(desk, repeat)) == ((1, 0, 0), (0, 0, 1))
    assert list(desk.export()) == [replace(ORIGINAL, id=1)]


@pytest.mark.parametrize(
    "excerpt", [SUMMARY, *(replace(ORIGINAL, text=text) for text in PAYWALL_TEXTS)]
)
def test_full_text_replaces_later_dated_excerpt(desk, excerpt):
    assert ingest(desk, replace(excerpt, published=NOON + HOUR), ORIGINAL, excerpt) == (1, 1, 1)
    assert export_articles(desk) == [ORIGINAL]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (
            replace(ORIGINAL, url=f"{ORIGINAL.url}?id=1"),
            replace(ORIGINAL, url=f"{ORIGINAL.url}?id=2"),
        ),
        (ORIGINAL, replace(ORIGINAL, source="प्रभात वाणी", url="https://vani.example/7")),
        (WITHOUT_URL, replace(WITHOUT_URL, source="प्रभात वाणी")),
        (WITHOUT_URL, replace(WITHOUT_URL, published=NOON + DAY)),
        (WITHOUT_URL, replace(WITHOUT_URL, title="दूसरे पुल को भी मंजूरी")),
        (WITHOUT_URL, replace(EDITED, url=None)),
        *(
            (replace(ORIGINAL, url=url), replace(EDITED, url=url))
            for url in ("https://sandesh.example/", "अप्राप्त", "print/city")
        ),
        (replace(ORIGINAL, guid="1"), replace(CLIPPINGS[2], guid="1")),
        (replace(ORIGINAL, guid="1"), replace(EDITED, title="दूसरे काम को स्वीकृति", guid="2")),
        (
            replace(ORIGINAL, title="आज का सोने का भाव"),
            replace(EDITED, title="आज का सोने का भाव", published=NOON + DAY),
        ),
        (
            replace(ORIGINAL, title="मंडी भाव 4 मार्च"),
            replace(EDITED, title="मंडी भाव 5 मार्च", published=NOON + DAY),
        ),
    ],
)
def test_distinct_articles_stay_separate(desk, first, second):
    assert ingest(desk, first, second) == (2, 0, 0)
    assert ingest(desk, second, first) == (0, 0, 2)
    assert export_articles(desk) == [first, second]
    assert desk.articles.list_ambiguous() == []


@pytest.mark.parametrize("interval", [timedelta(), HOUR, -HOUR, DAY])
def test_unrelated_news_at_one_url_stays_separate(desk, interval):
    dated = [replace(a, published=NOON + index * interval) for index, a in enumerate(CLIPPINGS)]
    assert [ingest(desk, article) for article in dated] == [(1, 0, 0)] * 3
    assert ingest(desk, *dated) == (0, 0, 3)
    edited = replace(dated[0], text=f"{dated[0].text} दमकल की चार गाड़ियां पहुंचीं।")
    assert ingest(desk, edited) == (0, 1, 0)
    assert export_articles(desk) == [edited, *dated[1:]]


def test_edit_updates_digest_and_search(desk):
    desk.ingest(ORIGINAL)
    (listing,) = desk.stories()
    assert ingest(desk, replace(EDITED, url=f"{ORIGINAL.url}?utm_medium=x")) == (0, 1, 0)
    assert export_articles(desk) == [EDITED]
    assert get_counts(desk) == ArchiveCounts(articles=1, stories=1, revisions=1)
    assert any("तीन करोड़" in sentence.text for sentence in desk.show(listing.id).sentences)
    assert (len(desk.search("तीन")), len(desk.search("दो"))) == (1, 0)


@pytest.mark.parametrize(
    "revision",
    [
        replace(EDITED, published=NOON.replace(hour=0)),
        replace(EDITED, published=NOON + DAY),
        replace(ORIGINAL, title="पुल सुधरेगा"),
        replace(ORIGINAL, text=LEAD, published=NOON + HOUR),
        replace(ORIGINAL, published=NOON - 200 * DAY),
        replace(ORIGINAL, title="खेद", text="संपादक ने यह समाचार हटा लिया है।"),
    ],
)
def test_revision_becomes_current_and_survives_old_file(desk, revision):
    assert (ingest(desk, ORIGINAL), ingest(desk, revision)) == ((1, 0, 0), (0, 1, 0))
    assert ingest(desk, ORIGINAL, revision) == (0, 0, 2)
    assert list(desk.export()) == [replace(revision, id=1)]
    assert desk.archive.days() == (revision.published.date(),) * 2


def test_summary_and_full_text_from_two_feeds_are_one_article(desk):
    assert ingest(desk, replace(SUMMARY, guid="rss-7"), replace(ORIGINAL, guid="7")) == (1, 1, 0)


def test_guid_identifies_edit_at_new_url(desk):
    moved = replace(EDITED, url="https://sandesh.example/news/pul-marammat", guid="7")
    assert ingest(desk, replace(ORIGINAL, guid="7"), moved) == (1, 1, 0)


@pytest.mark.parametrize("evidence", [{"published": NOON + 2 * HOUR}, {"updated": NOON + 2 * HOUR}])
def test_later_revert_becomes_current(desk, evidence):
    versions = ORIGINAL, replace(EDITED, published=NOON + HOUR), replace(ORIGINAL, **evidence)
    assert [ingest(desk, version) for version in versions] == [(1, 0, 0), (0, 1, 0), (0, 1, 0)]
    assert ingest(desk, *versions) == (0, 0, 3)
    assert [article.text for article in desk.export()] == [ORIGINAL.text]


def test_late_arrival_of_older_version_is_archived(desk):
    older = replace(ORIGINAL, published=NOON - 2 * HOUR)
    assert ingest(desk, EDITED, older, older) == (1, 0, 2)
    assert (export_articles(desk), get_counts(desk).revisions) == ([EDITED], 1)


@pytest.mark.parametrize(
    ("other", "expected_reason"),
    [
        (ORIGINAL, "reverted"),
        (replace(ORIGINAL, text=LEAD), "other_version"),
        (replace(ORIGINAL, text=f"{LEAD.replace('पुराने', 'लोहे के')} काम पर…"), "other_version"),
    ],
)
def test_ambiguous_version_is_checked_until_confirmed(desk, other, expected_reason):
    assert ingest(desk, ORIGINAL, EDITED, other) == (1, 1, 1)
    assert [check.detail for check in get_revision_checks(desk)] == [expected_reason]
    texts = [version.text for version in desk.articles.list_versions(1)]
    assert texts[-1] == EDITED.text

    desk.articles.confirm(1, texts.index(other.text) + 1)

    assert export_articles(desk) == [other]
    assert get_revision_checks(desk) == []
    with pytest.raises(UsageError, match="from 1 to"):
        desk.articles.confirm(1, 9)


def test_new_text_under_old_headline_keeps_both(desk):
    assert ingest(desk, CLIPPINGS[0], replace(CLIPPINGS[0], text=CLIPPINGS[1].text)) == (2, 0, 0)
    checks = {check.article: check.text for check in get_revision_checks(desk)}
    assert checks == {1: CLIPPINGS[1].text, 2: CLIPPINGS[0].text}
    desk.articles.remove(1)
    assert get_revision_checks(desk) == []


def test_missing_fields_are_filled_in(desk):
    complete = replace(ORIGINAL, category="शहर")
    assert ingest(desk, Article(ORIGINAL.text), complete, Article(ORIGINAL.text)) == (1, 1, 1)
    assert export_articles(desk) == [complete]
    assert len(desk.search("पुल", source="नगर संदेश", date="2025-03-04")) == 1


@pytest.mark.parametrize(
    "published", [None, "01/01/1970", "1899-12-30", datetime.now(UTC) + 3 * DAY]
)
def test_missing_or_implausible_date_uses_day_of_batch(desk, published):
    desk.ingest([ORIGINAL, {"text": "मंडी में सरसों की आवक दोगुनी हुई।", "published": published}])
    assert export_articles(desk)[1].published is None
    assert desk.archive.days() == (date(2025, 3, 4), date(2025, 3, 4))


def test_python_values_are_validated_like_files(desk):
    naive = replace(ORIGINAL, published=datetime(2025, 3, 4, 12))
    tally = desk.ingest([naive, {"text": " "}, 7, Article("क" * 400_000)])
    assert [refusal.where for refusal in tally.refusals] == ["article 2", "article 3", "article 4"]
    assert export_articles(desk) == [ORIGINAL]


def test_removed_article_does_not_return_until_restored(desk, run_cli):
    desk.ingest([ORIGINAL, EDITED])
    run_cli("articles", "remove", 1, 2, status=1)
    assert get_counts(desk).articles == 1

    run_cli("articles", "remove", 1)

    assert (desk.search("पुल"), get_counts(desk)) == ([], ArchiveCounts(0, 0, 0))
    rewritten = replace(EDITED, title="पुल सुधरेगा", text=f"{EDITED.text} काम मई में होगा।")
    assert ingest(desk, ORIGINAL, EDITED, SUMMARY, rewritten) == (0, 0, 4)
    assert ingest(desk, replace(CLIPPINGS[0], url=ORIGINAL.url)) == (1, 0, 0)
    assert ORIGINAL.title in run_cli("articles", "list", "--removed").output

    run_cli("articles", "restore", 1)

    assert [version.text for version in desk.articles.list_versions(1)] == [
        ORIGINAL.text,
        EDITED.text,
    ]
    assert [hit.article.id for hit in desk.search("पुल")] == [1]
    with pytest.raises(NotFoundError):
        desk.articles.restore(1)


def test_comparisons_per_article_are_bounded_at_one_url(desk, monkeypatch):
    comparisons = []
    classify = article_identity._classify_relation
    monkeypatch.setattr(
        article_identity,
        "_classify_relation",
        lambda *arguments: comparisons.append(None) or classify(*arguments),
    )
    rows = [replace(ORIGINAL, title=f"सूचना {n}", text=f"वार्ड {n} {n + 999}।") for n in range(200)]
    rows = [replace(row, url="https://sandesh.example/epaper/page-3") for row in rows]
    assert (ingest(desk, *rows), ingest(desk, *rows)) == ((200, 0, 0), (0, 0, 200))
    assert len(comparisons) <= 12 * len(rows)
