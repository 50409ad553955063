"""Small fictional articles, and a view of their stored stories."""

from collections import defaultdict
from datetime import datetime, timedelta

import pytest
from sqlalchemy import select

from newsmerge.model import Article
from newsmerge.storage.schema import articles

START = datetime.fromisoformat("2025-09-10T09:00+05:30")

ARTICLE_TEMPLATES = {
    "fire": (
        "{town} में प्लास्टिक फैक्टरी में भीषण आग, तीन मजदूर झुलसे",
        "{town} के औद्योगिक क्षेत्र में प्लास्टिक दाना बनाने वाली फैक्टरी में भीषण आग लग गई। "
        "आग में तीन मजदूर झुलस गए, जिन्हें जिला अस्पताल में भर्ती कराया गया है। "
        "दमकल की आठ गाड़ियों ने पांच घंटे में आग पर काबू पाया। "
        "अग्निशमन अधिकारी ने शॉर्ट सर्किट से आग लगने की आशंका जताई है।",
    ),
    "blaze": (
        "{town}: प्लास्टिक फैक्टरी धधकी, दमकल ने पांच घंटे में बुझाई आग",
        "{town} में एक प्लास्टिक फैक्टरी में लगी आग से तीन मजदूर झुलस गए। "
        "औद्योगिक क्षेत्र में पहुंची दमकल की आठ गाड़ियां पांच घंटे तक जूझती रहीं। "
        "शुरुआती जांच में शॉर्ट सर्किट को वजह माना जा रहा है।",
    ),
    "chess": (
        "शतरंज ओलंपियाड में नंदिनी सहस्रबुद्धे ने जीता स्वर्ण पदक",
        "युवा ग्रैंडमास्टर नंदिनी सहस्रबुद्धे ने शतरंज ओलंपियाड में स्वर्ण पदक जीत लिया है। "
        "उन्होंने अंतिम बाजी में काले मोहरों से खेलते हुए 41 चालों में जीत दर्ज की।",
    ),
    "medal": (
        "नंदिनी सहस्रबुद्धे को शतरंज ओलंपियाड का स्वर्ण",
        "शतरंज ओलंपियाड की अंतिम बाजी 41 चालों में जीतकर ग्रैंडमास्टर नंदिनी सहस्रबुद्धे ने "
        "स्वर्ण पदक अपने नाम किया। वह काले मोहरों से खेल रही थीं।",
    ),
    "forecast": (
        "{town} में आज भारी बारिश का अलर्ट, मौसम विभाग की चेतावनी",
        "मौसम विभाग ने आज {town} में भारी बारिश का येलो अलर्ट जारी किया है। "
        "अगले दो दिन गरज के साथ तेज हवाएं चलने की संभावना है। "
        "अधिकतम तापमान 31 डिग्री सेल्सियस रहने का अनुमान है।",
    ),
}


@pytest.fixture
def make_article():
    """`make_article("fire", "a", town="मेरठ", hours=3)` has the URL `https://news.example/a`."""

    def build_article(kind, name, town="मेरठ", hours=0, **changes):
        title, text = (part.format(town=town) for part in ARTICLE_TEMPLATES[kind])
        fields = {
            "text": text,
            "title": title,
            "source": f"पत्र {name}",
            "url": f"https://news.example/{name}",
            "guid": name,
            "published": None if hours is None else START + timedelta(hours=hours),
        }
        return Article(**fields | changes)

    return build_article


class StoryStore:
    """The stored articles, each by the last part of its URL."""

    def __init__(self, desk):
        self.desk = desk

    def _get_column(self, column):
        with self.desk.storage.read() as connection:
            rows = connection.execute(select(articles.c.url, column))
            return {url.rpartition("/")[2]: value for url, value in rows}

    @property
    def ids(self):
        return self._get_column(articles.c.id)

    @property
    def stories(self):
        return self._get_column(articles.c.story_id)

    @property
    def groups(self):
        names = defaultdict(list)
        for name, story in sorted(self.stories.items()):
            names[story].append(name)
        return sorted(map("".join, names.values()))


@pytest.fixture
def story_store(desk):
    return StoryStore(desk)
