import pickle

import pytest

from newsmerge.lang.hi.morphology import stem_word
from newsmerge.lang.hi.terms import Aliases, canonicalize_tokens, load_aliases, load_function_words
from newsmerge.lang.hi.tokenizer import tokenize_words

BUILT_IN = load_aliases()


def canonicalize(text: str, aliases: Aliases = BUILT_IN) -> list[str]:
    return canonicalize_tokens(tokenize_words(text), aliases)


@pytest.mark.parametrize(
    "variants",
    [
        ["भाजपा", "बीजेपी", "BJP", "भारतीय जनता पार्टी"],
        ["IMD", "आईएमडी", "भारत मौसम विज्ञान विभाग (IMD)", "मौसम विभाग"],
        ["NDRF", "एनडीआरएफ"],
        ["UPSC", "संघ लोक सेवा आयोग"],
        ["हादसे", "दुर्घटनाओं"],
        ["मौत", "दम तोड़ा", "मारे गए"],
    ],
)
def test_variants_share_canonical_form(variants: list[str]) -> None:
    assert len({tuple(canonicalize(variant)) for variant in variants}) == 1


def test_latin_name_not_spelled_out() -> None:
    assert canonicalize("Neeraj Modi") == ["neeraj", "modi"]


def test_phrase_keeps_future_tense() -> None:
    assert canonicalize("हिस्सा लेंगे") != canonicalize("हिस्सा लिया")


def test_user_aliases_are_isolated() -> None:
    user_aliases = load_aliases([["देवगढ़ विकास मंच", "डीवीएम"]])
    assert (
        canonicalize("DVM", user_aliases)
        == canonicalize("डीवीएम", user_aliases)
        == canonicalize("देवगढ़ विकास मंच", user_aliases)
    )
    assert canonicalize("डीवीएम") != canonicalize("देवगढ़ विकास मंच")
    assert pickle.loads(pickle.dumps(user_aliases)) == user_aliases


def test_user_group_extends_built_in_group() -> None:
    assert canonicalize("भगवा दल", load_aliases([["भगवा दल", "बीजेपी"]])) == canonicalize("भाजपा")


def test_empty_alias_names_ignored() -> None:
    assert canonicalize("भाजपा", load_aliases([[], ["", "!"]])) == ["भाजपा"]


def test_function_words_exclude_negations() -> None:
    assert load_function_words().isdisjoint(tokenize_words("नहीं न बिना सकता"))


@pytest.mark.parametrize(
    "forms", ["करना किया करेगी", "जाना गया गईं", "लड़की लड़कियों", "दुकान दुकानें दुकानों", "हवा हवाएं"]
)
def test_inflections_share_stem(forms: str) -> None:
    assert len(set(map(stem_word, tokenize_words(forms)))) == 1
