import json
from datetime import datetime

import pytest

from newsmerge import Article


@pytest.fixture
def sample_days(sample_path):
    """The sample's records of 15 September, and all the others."""
    records = [json.loads(line) for line in sample_path.read_text(encoding="utf-8").splitlines()]
    first = [record for record in records if record["published"].startswith("2025-09-15")]
    return first, [record for record in records if record not in first]


@pytest.fixture
def find_story_id(desk):
    """Return the id of the only story whose articles contain a phrase."""

    def find_id(phrase):
        (story_id,) = [
            story.id
            for story in desk.stories(all=True)
            if any(phrase in article.text for article in desk.editor.articles(story.id))
        ]
        return story_id

    return find_id


@pytest.fixture
def get_texts(desk):
    return lambda story, **options: [s.text for s in desk.show(story, **options).sentences]


@pytest.fixture
def store_story(desk):
    """Store lists of sentences as one story, each from its own outlet, and return its id."""
    articles = []

    def store_articles(*bodies, day=1, titles=()):
        start = len(articles)
        articles.extend(
            Article(
                "\n".join(body),
                title=titles[index] if titles else None,
                source=f"पत्र {start + index}",
                url=f"https://example.org/{start + index}",
                published=datetime.fromisoformat(f"2025-03-{day:02}T{8 + index:02}:00+05:30"),
            )
            for index, body in enumerate(bodies)
        )
        desk.ingest(articles[start:], jobs=1)
        urls = {article.url for article in articles[start:]}
        story_ids = []
        for story in desk.stories(all=True):
            if new_ids := [a.id for a in desk.editor.articles(story.id) if a.url in urls]:
                is_whole = len(new_ids) == story.articles
                story_ids.append(
                    story.id if is_whole else desk.editor.split_story(story.id, new_ids).story
                )
        return desk.editor.merge_stories(*story_ids).story if len(story_ids) > 1 else story_ids[0]

    return store_articles
