import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsmerge.lang.base import load_language
from newsmerge.model import Article
from newsmerge.nlp.annotations import ContextDependency, DependencyType, EntityType, Modality
from newsmerge.nlp.document import (
    annotate_articles,
    annotate_sentence,
    join_sentences,
    precompute_annotations,
)
from newsmerge.nlp.layout.segmentation import NO_RULES
from tests.nlp.documents import MAYOR, PRONOUN_STATEMENT, STATEMENT, ZONE, build_document

ANNOTATIONS = (
    "attribution",
    "subject",
    "location",
    "time",
    "implied_day",
    "context_dependencies",
    "is_background",
    "entities",
    "quantities",
    "markers",
    "accuses",
)
PIECES = [
    *f"{STATEMENT} {PRONOUN_STATEMENT}".split(),
    *[
        "हालांकि",
        "आरोप",
        "नहीं",
        "का",
        "के",
        "अनुसार",
        "पटना",
        "जिले",
        "में",
        "आज",
        "कल",
        "5",
        "मार्च",
        "सोमवार",
        "इस",
        "वह",
        "मैं",
        "बोले",
    ],
    *["।", "\n", '"', "-", ":", ",", "(", ")", "है।", "था।", STATEMENT, PRONOUN_STATEMENT],
]


def get_annotations(sentence):
    return [getattr(sentence, name) for name in ANNOTATIONS]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map(" ".join))
def test_annotations_independent_of_access_order(text):
    forward = [get_annotations(sentence) for sentence in build_document(text).sentences]
    sentences = build_document(text).sentences
    backward = [get_annotations(sentence) for sentence in reversed(sentences)]

    assert forward == backward[::-1]
    for sentence in sentences:
        assert all(
            0 <= link.target_index < sentence.index for link in sentence.context_dependencies
        )


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map(" ".join))
def test_precomputed_annotations_equal_lazy_annotations(text):
    expected = [get_annotations(sentence) for sentence in build_document(text).sentences]
    sentences = build_document(text).sentences

    precompute_annotations(sentences)

    assert list(map(get_annotations, sentences)) == expected


def test_later_sentences_not_annotated_on_access():
    first, second = build_document(f"{STATEMENT} {PRONOUN_STATEMENT}").sentences

    assert first.speaker == MAYOR
    assert not {"terms", "locations", "time"} & vars(first).keys()
    assert "agent_mention" not in vars(second)


def test_dependency_target_is_story_index():
    articles = [Article(f"{STATEMENT} {PRONOUN_STATEMENT}")] * 2

    sentence = annotate_articles(articles, NO_RULES, load_language(), ZONE)[-1]

    assert (sentence.index, sentence.position) == (3, 1)
    assert sentence.context_dependencies == [ContextDependency(DependencyType.SPEAKER, 2, True)]


@pytest.mark.parametrize(
    ("title", "expected"), [("सीकर में बारिश", "सीकर"), ("भारी बारिश", "पटना"), (None, "पटना")]
)
def test_main_location_from_title_then_lead(title, expected):
    assert build_document("पटना में सड़कें डूब गईं।", title).main_location.name == expected


def test_entities_of_each_type():
    text = "संयुक्त राष्ट्र के दूत डेविड मिलर ने पटना में रमेश यादव, सुरेश वर्मा से मुलाकात की।"
    sentence = annotate_sentence(text, load_language())

    names = [
        (entity.entity_type, " ".join(sentence.tokens[entity.start : entity.end]))
        for entity in sentence.entities
    ]

    assert names == [
        (EntityType.ORGANIZATION, "संयुक्त राष्ट्र"),
        (EntityType.PERSON, "डेविड मिलर"),
        (EntityType.LOCATION, "पटना"),
        (EntityType.PERSON, "रमेश यादव"),
        (EntityType.PERSON, "सुरेश वर्मा"),
    ]


def test_empty_sentence_has_no_annotations():
    sentence = annotate_sentence("", load_language())

    assert [name for name in ANNOTATIONS if getattr(sentence, name)] == ["time"]
    assert sentence.day is None


def test_join_sentences_keeps_markers_of_each():
    texts = ("पुल नहीं खुला।", "कल बारिश हो सकती है।")

    joined = join_sentences([annotate_sentence(text, load_language()) for text in texts])

    assert joined.markers == {Modality.NOT, Modality.MAY}
