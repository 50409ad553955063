import json
import random
import tracemalloc
from datetime import datetime

import pytest

from newsmerge.model import Article
from newsmerge.similarity.scorer import METHODS, ScorerSettings
from newsmerge.summarization.analysis import analyze_story
from newsmerge.summarization.full_merge import SentenceStatus, merge_sentences
from newsmerge.summarization.pipeline import MergeOptions, build_story, merge_story
from newsmerge.summarization.similarity_index import MAX_BLOCK_SIZE
from tests.summarization.sentences import (
    ENGINES,
    FIRE,
    FIRE_REWORDED,
    FIRE_WITH_CAUSE,
    TRADERS,
    get_texts,
)


def test_paraphrase_printed_once(merge_texts):
    lead, *rest = get_texts(merge_texts(f"{FIRE} {ENGINES}", f"{FIRE_REWORDED} {TRADERS}"))

    assert lead in (FIRE, FIRE_REWORDED)
    assert sorted(rest) == sorted([ENGINES, TRADERS])


def test_more_complete_wording_kept(merge_texts):
    assert get_texts(merge_texts(FIRE, FIRE_WITH_CAUSE)) == [FIRE_WITH_CAUSE]


def test_sentence_covered_jointly_removed(merge_texts):
    deaths = "देवगढ़ बस हादसे में सोमवार सुबह राजमार्ग के पास चार यात्रियों की मौत हो गई।"
    injuries = "बस हादसे में घायल बारह यात्रियों को जिला अस्पताल के आपात वार्ड में भर्ती कराया गया।"
    summary = "बस हादसे में चार यात्रियों की मौत हो गई और बारह यात्री घायल हुए।"

    assert get_texts(merge_texts(f"{deaths} {injuries}", summary)) == [deaths, injuries]


@pytest.mark.parametrize(
    ("text_a", "text_b"),
    [
        ("फाइनल में भारत ने श्रीलंका को हराया।", "फाइनल में श्रीलंका ने भारत को हराया।"),
        ("अदालत ने पूर्व सरपंच को जमानत दी।", "अदालत ने पूर्व सरपंच को जमानत नहीं दी।"),
        ("भोपाल में सोमवार को भारी बारिश हुई।", "इंदौर में सोमवार को भारी बारिश हुई।"),
        ("मंडी की आग में 14 दुकानें जल गईं।", "मंडी की आग में 22 दुकानें जल गईं।"),
        ("पुलिस ने व्यापारी रमेश गुप्ता को गिरफ्तार किया।", "पुलिस ने व्यापारी सलीम खान को गिरफ्तार किया।"),
    ],
    ids=["roles", "negation", "location", "number", "name"],
)
def test_similar_sentences_with_different_facts_not_merged_or_credited(merge_texts, text_a, text_b):
    story = merge_texts(text_a, text_b)

    versions = [version.text for conflict in story.conflicts for version in conflict.versions]
    assert {text_a, text_b} <= {*get_texts(story), *versions}
    assert not any(sentence.also for sentence in story.sentences)


def test_same_relative_day_on_two_days_kept_twice():
    text = "मंडी में आज सरसों की आवक दोगुनी हो गई।"
    articles = [
        Article(text, published=datetime.fromisoformat(f"2025-03-0{day}T10:00+05:30"), id=day)
        for day in (3, 4)
    ]

    story = merge_story(articles, MergeOptions())

    assert [sentence.context for sentence in story.sentences] == ["आज: 3 मार्च", None]
    assert all(sentence.is_time_sensitive for sentence in story.sentences)


def test_repeat_within_single_article_removed(merge_texts):
    assert get_texts(merge_texts(f"{FIRE}\n{ENGINES}\n{FIRE_WITH_CAUSE}")) == [
        ENGINES,
        FIRE_WITH_CAUSE,
    ]


@pytest.mark.parametrize("method", METHODS)
def test_every_scoring_method_removes_paraphrase(merge_texts, method):
    scorer = ScorerSettings(method, threshold=0.7)

    texts = get_texts(merge_texts(f"{FIRE} {ENGINES}", FIRE_REWORDED, scorer=scorer))

    assert len(texts) == 2
    assert ENGINES in texts


def test_story_larger_than_block_keeps_each_fact(merge_texts):
    wards = range(1, MAX_BLOCK_SIZE // 2 + 20)
    story = merge_texts(
        "\n".join(f"वार्ड {ward} में सड़क की मरम्मत का काम पूरा हो गया है।" for ward in wards),
        "\n".join(f"सड़क की मरम्मत का काम वार्ड {ward} में पूरा हो गया।" for ward in wards),
    )

    numbers = [int(word) for text in get_texts(story) for word in text.split() if word.isdigit()]
    assert set(numbers) == set(wards)
    assert len(numbers) < 1.15 * len(wards)


def test_memory_bounded_for_large_vocabulary(merge_texts):
    word_count = 9000
    numbers = [str(10_000 + offset) for offset in range(word_count)]
    rows = (" ".join(numbers[start : start + 150]) for start in range(0, word_count, 150))
    text = "\n".join(f"मंडी में टोकन {row} बांटे गए।" for row in rows)
    merge_texts(FIRE, FIRE_REWORDED)

    tracemalloc.start()
    try:
        merge_texts(text, FIRE)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert peak_bytes < word_count**2


@pytest.mark.parametrize("seed", range(10))
def test_every_sentence_has_one_consistent_decision(sample_path, seed):
    rows = [json.loads(line) for line in sample_path.read_text(encoding="utf-8").splitlines()]
    generator = random.Random(seed)
    start = generator.randrange(len(rows) - 8)
    articles = [
        Article(row["text"], row["title"], row["source"], id=article_id)
        for article_id, row in enumerate(generator.sample(rows[start : start + 8], 6))
    ]

    merge = merge_sentences(analyze_story(articles, MergeOptions()))
    story = build_story(merge.analysis, merge, story_id=1)

    assert [decision.sentence for decision in merge.decisions] == merge.analysis.sentences
    kept = [d.sentence for d in merge.decisions if d.status is SentenceStatus.KEPT]
    assert sorted(merge.kept, key=lambda sentence: sentence.index) == kept
    for sentence, status, replaced_by in merge.decisions:
        assert (status is SentenceStatus.NOT_CANDIDATE) == (
            sentence not in merge.analysis.candidates
        )
        assert replaced_by or status is not SentenceStatus.REDUNDANT
        for cover in replaced_by:
            cover_status = merge.get_decision(cover).status
            assert cover_status in (SentenceStatus.KEPT, SentenceStatus.CONFLICT_ONLY)
    for sentence in story.sentences:
        assert sentence.text in articles[sentence.article].text
        assert sentence.article not in sentence.also
        assert all(wording.text in articles[wording.article].text for wording in sentence.wordings)
