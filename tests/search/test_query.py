import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsmerge import Article
from newsmerge.errors import UsageError
from newsmerge.lang.base import load_language
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.nlp.layout.segmentation import BoilerplateRules
from newsmerge.nlp.searchable_text import SearchableText
from newsmerge.search.parser import parse_query

TEXTS = {
    "flood": "पटना में बाढ़ से कई गांव डूब गए। एनडीआरएफ ने किसानों को निकाला।",
    "quake": "असम में भूकंप के झटके आए। राष्ट्रीय आपदा मोचन बल को तैयार रखा गया है।",
    "rally": "भारतीय जनता पार्टी ने नोएडा में रैली की। किसान भी लाल झंडे लेकर पहुंचे।\n"
    "यह भी पढ़ें: बाढ़ से बिहार में तबाही",
}
SECTIONS = {"flood": "accidents", "quake": "accidents", "rally": "politics"}
ARTICLES = {
    name: SearchableText(Article(text, source=name), BoilerplateRules())
    for name, text in TEXTS.items()
}


def find_matches(text, aliases=()):
    query = parse_query(text, load_language(aliases=aliases))
    return [name for name, article in ARTICLES.items() if query.matches(article, SECTIONS[name])]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("किसान", ["flood", "rally"]),
        ("किसान AND रैली", ["rally"]),
        ("भूकंप OR रैली", ["quake", "rally"]),
        ("किसान रैली OR भूकंप", ["quake", "rally"]),
        ("किसान (रैली OR भूकंप)", ["rally"]),
        ("किसान (रैली | भूकंप", ["rally"]),
        ("किसान -रैली", ["flood"]),
        ("किसान NOT (रैली OR भूकंप)", ["flood"]),
        ('किसान -"लाल झंडे"', ["flood"]),
        ("“लाल झंडे”", ["rally"]),
        ('"झंडे लाल"', []),
        ('"गए एनडीआरएफ"', []),
        ("भूक*", ["quake"]),
        ("बाढ़", ["flood"]),
        ("NDRF", ["flood", "quake"]),
        ("राष्ट्रीय आपदा मोचन बल", ["flood", "quake"]),
        ("BJP", ["rally"]),
        ("state:बिहार", ["flood"]),
        ("State:Bihar OR state:असम", ["flood", "quake"]),
        ("state:दिल्ली", ["rally"]),
        ('district:"गौतमबुद्ध नगर"', ["rally"]),
        ("district:patna किसान", ["flood"]),
        ("किसान -section:politics", ["flood"]),
        ("outlet:quake", ["quake"]),
    ],
)
def test_query_matches(query, expected):
    assert find_matches(query) == expected


def test_query_uses_user_aliases():
    assert find_matches("जलप्रलय") == []
    assert find_matches("जलप्रलय", [["जलप्रलय", "बाढ़"]]) == ["flood"]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("state:पटना", "Unknown state"),
        ("district:कहींनहीं", "Unknown district"),
        ("section:sports", "Unknown section"),
        ("(" * 100, "nests"),
    ],
)
def test_parse_query_invalid(query, message):
    with pytest.raises(UsageError, match=message):
        parse_query(query, load_language())


@pytest.mark.parametrize("query", ["", "-बाढ़", "NOT section:crime", "OR ( ) AND"])
def test_query_without_positive_term_is_empty(query):
    assert parse_query(query, load_language()).is_empty


LEXEMES = ["किसान", "NDRF", "भूक*", '"लाल झंडे"', "OR", "NOT", "-", "(", ")", '"', "state:असम"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(LEXEMES), max_size=8).map(" ".join))
def test_index_groups_admit_every_match(text):
    groups = parse_query(text, load_language()).list_index_groups()
    for name in find_matches(text):
        tokens = f" {' '.join(tokenize_words(TEXTS[name]))} "
        for group in groups:
            assert any(f" {token} ".replace("* ", "") in tokens for token in group)
