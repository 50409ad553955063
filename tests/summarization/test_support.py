from types import SimpleNamespace

import numpy as np

from newsmerge.summarization.support import select_credit_queries
from tests.summarization.sentences import (
    ENGINES,
    FIRE,
    FIRE_REWORDED,
    FIRE_WITH_CAUSE,
    TRADERS,
    find_sentence,
)


def test_paraphrase_credited_with_its_wording(merge_texts):
    lead = merge_texts(f"{FIRE} {ENGINES}", f"{FIRE_REWORDED} {TRADERS}").sentences[0]

    assert {lead.article, *lead.also} == {1, 2}
    assert {lead.text, lead.wordings[0].text} == {FIRE, FIRE_REWORDED}
    assert lead.confirmed_by == 2
    assert not lead.exclusive


def test_sentence_of_one_source_exclusive(merge_texts):
    story = merge_texts(f"{FIRE} {ENGINES}", f"{FIRE_REWORDED} {TRADERS}")

    assert {sentence.text for sentence in story.sentences if sentence.exclusive} == {
        ENGINES,
        TRADERS,
    }


def test_single_article_has_no_exclusive_sentence(merge_texts):
    assert [sentence.exclusive for sentence in merge_texts(FIRE).sentences] == [False]


def test_article_without_cause_not_credited(merge_texts):
    (sentence,) = merge_texts(FIRE, FIRE_WITH_CAUSE).sentences

    assert sentence.also == []
    assert not sentence.exclusive


def test_copy_of_paraphrase_credited(merge_texts):
    (sentence,) = merge_texts(FIRE, FIRE_REWORDED, FIRE, FIRE_REWORDED).sentences

    assert sorted([sentence.article, *sentence.also]) == [1, 2, 3, 4]


def test_brief_credited_without_full_merge(merge_texts):
    story = merge_texts(f"{FIRE} {ENGINES}", FIRE_REWORDED, words=12, include_full=False)

    assert story.full is None
    assert [sentence.confirmed_by for sentence in story.sentences] == [2]


def test_wire_copies_count_as_one_source(merge_texts):
    wire_text = f"{FIRE} {ENGINES} {TRADERS}"
    own_text = f"{FIRE_REWORDED} पुलिस ने मंडी समिति के सचिव से पूछताछ शुरू की है।"

    story = merge_texts(wire_text, wire_text, own_text)

    assert story.copies == [[1, 2]]
    assert story.sources == 2
    sentence = find_sentence(story, ENGINES)
    assert sentence.also == [2]
    assert sentence.confirmed_by == 1
    assert not sentence.exclusive


def test_agency_datelines_count_as_one_source(merge_texts):
    story = merge_texts(f"देवगढ़, तीन मार्च (भाषा) {FIRE}", f"देवगढ़ (PTI)। {FIRE_REWORDED}")

    assert story.sources == 1


def test_low_coverage_tested_only_in_most_similar_articles():
    def count_queries(coverages):
        matrix = SimpleNamespace(coverage_matrix=np.array([[1, *coverages]]))
        membership = np.eye(len(coverages) + 1, dtype=bool)
        rows, _ = select_credit_queries(matrix, np.array([0]), membership)
        return len(rows)

    assert count_queries(np.linspace(0.31, 0.49, 20)) == 6
    assert count_queries(np.linspace(0.51, 0.69, 20)) == 20
    assert count_queries(np.linspace(0.71, 0.99, 100)) == 60
