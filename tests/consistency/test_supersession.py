from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from newsmerge.consistency.story import check_story
from newsmerge.lang.base import load_language
from newsmerge.model import Article
from newsmerge.nlp.document import annotate_articles
from newsmerge.nlp.layout.segmentation import NO_RULES

ZONE = ZoneInfo("Asia/Kolkata")
BAN = "नगर निगम ने शहर में पॉलीथिन की बिक्री पर रोक लगा दी है।"
FINE = "पॉलीथिन बेचने पर दो हजार रुपये जुर्माना लगेगा।"
RULING = "हाई कोर्ट ने शहर में पॉलीथिन की बिक्री पर रोक {}।"


def check_texts(*texts, interval=timedelta(hours=6)):
    start = datetime(2025, 3, 3, 8, tzinfo=ZONE)
    articles = [
        Article(text, published=start + index * interval, id=index)
        for index, text in enumerate(texts)
    ]
    return check_story(annotate_articles(articles, NO_RULES, load_language(), ZONE))


def get_texts(sentences):
    return {sentence.text for sentence in sentences}


def test_cancelled_order_is_outdated():
    result = check_texts(f"{BAN} {FINE}", RULING.format("का आदेश रद्द कर दिया"))

    assert get_texts(result.outdated) == {BAN, FINE}


@pytest.mark.parametrize(
    "ending", ["का आदेश रद्द करने से इनकार कर दिया", "के खिलाफ दायर याचिका खारिज कर दी"]
)
def test_upheld_order_is_not_outdated(ending):
    assert not check_texts(f"{BAN} {FINE}", RULING.format(ending)).outdated


def test_state_ends_only_in_later_report():
    closed, opened = "भूस्खलन से सोनपुर हाईवे बंद है।", "सोनपुर हाईवे पर यातायात बहाल कर दिया गया।"

    assert get_texts(check_texts(closed, opened).state_changes) == {closed}
    assert not check_texts(closed, opened, interval=timedelta(minutes=10)).state_changes


def test_future_consequence_of_news_is_not_outdated():
    approval = "कैबिनेट ने 31 बस स्टैंड को आधुनिक बनाने की मंजूरी दी।"
    details = "बैठक पटना में हुई। इसमें 20 मंत्री आए। बैठक दो घंटे चली।"

    result = check_texts(f"{approval} {details} 31 बस स्टैंड को आधुनिक किया जाएगा।", approval)

    assert not result.outdated


def test_plain_accusation_is_unproven_if_another_outlet_alleges_it():
    plain = "पार्षद गोपाल सैनी ने इंजीनियर को थप्पड़ मारा।"
    alleged = "इंजीनियर ने आरोप लगाया कि पार्षद गोपाल सैनी ने उन्हें थप्पड़ मारा।"

    assert get_texts(check_texts(plain, alleged).unproven) == {plain}
