from datetime import datetime, timedelta

import pytest

from newsmerge.model import Article, Rulings
from newsmerge.summarization.pipeline import MergeOptions, merge_story

MORNING = datetime.fromisoformat("2025-03-03T08:00:00+05:30")


@pytest.fixture
def merge_texts():
    """Merge texts as articles 1, 2, ... from as many outlets, an hour apart."""

    def merge(*texts, words=None, rulings=None, published=(), titles=None, **options):
        articles = [
            Article(
                text,
                titles[number - 1] if titles else None,
                f"पत्र {number}",
                published=MORNING + timedelta(hours=number),
                id=number,
            )
            for number, text in enumerate(texts, 1)
        ]
        return merge_story(
            articles, MergeOptions(words, **options), rulings or Rulings(), published
        )

    return merge
