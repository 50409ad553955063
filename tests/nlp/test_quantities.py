import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsmerge.lang.base import load_language
from newsmerge.lang.hi.numerals import load_numerals
from newsmerge.lang.hi.terms import Aliases, canonicalize_tokens
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.nlp.quantities import PEOPLE, Quantity, extract_quantities

property_settings = settings(derandomize=True, max_examples=150, deadline=None)
DEVANAGARI = str.maketrans("0123456789", "०१२३४५६७८९")
WORD_BY_NUMBER = {
    int(value): word
    for word, value in reversed(load_numerals().cardinals.items())
    if value % 1 == 0
}
SCALES = [(10**7, "करोड़"), (10**5, "लाख"), (1000, "हजार"), (100, "सौ"), (1, "")]


def parse_quantities(text: str) -> list[Quantity]:
    return extract_quantities(canonicalize_tokens(tokenize_words(text), Aliases()), load_language())


def parse_quantity(text: str) -> Quantity:
    (quantity,) = parse_quantities(text)
    return quantity


def spell_number(number: int) -> str:
    parts = []
    for size, name in SCALES:
        count, number = divmod(number, size)
        parts += [WORD_BY_NUMBER[count], name] if count else []
    return " ".join(parts)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("सवा लाख", "125000"),
        ("पौने दो लाख", "175000"),
        ("साढ़े तीन सौ", "350"),
        ("डेढ़ करोड़ रुपये", "15000000 रुपए"),
        ("₹1,200 करोड़", "12000000000 रुपए"),
        ("2 लाख करोड़", "2000000000000"),
        ("आधा दर्जन से अधिक", "over 6"),
        ("कम से कम 12", "over 12"),
        ("करीब सौ", "about 100"),
        ("दो से तीन लाख", "200000-300000"),
        ("30-40 किमी", "30-40 किलोमीटर"),
        ("माइनस 5 डिग्री", "-5 डिग्री"),
        ("38.50°C", "38.5 डिग्री"),
        ("४ फीसदी", "4 प्रतिशत"),
        ("ग्यारहवीं", "11"),
        ("साढ़े चार बजे", "4:30"),
        ("4.30 बजे", "4:30"),
        ("पौने आठ बजे", "7:45"),
        ("5 बजकर 10 मिनट", "5:10"),
        ("एक अगस्त", "1 अगस्त"),
    ],
)
def test_quantity_parsed(text: str, expected: str) -> None:
    assert str(parse_quantity(text)) == expected


@pytest.mark.parametrize("text", ["सऊदी अरब", "एक बैठक", "इससे पहले दिन में", "आधी रात", "लाख कोशिश"])
def test_non_quantity_ignored(text: str) -> None:
    assert parse_quantities(text) == []


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("करीब 100", "98", True),
        ("100", "98", False),
        ("50 से अधिक", "57", True),
        ("50 से अधिक", "43", False),
        ("2 किलोमीटर", "2000 मीटर", True),
        ("48 घंटे", "दो दिन", True),
        ("16:30 बजे", "साढ़े चार बजे", True),
        ("4.2", "4.3", False),
        ("10 फरवरी", "11 फरवरी", False),
    ],
)
def test_is_compatible(a: str, b: str, expected: bool) -> None:
    assert (
        parse_quantity(a).is_compatible(parse_quantity(b))
        == parse_quantity(b).is_compatible(parse_quantity(a))
        == expected
    )


@property_settings
@given(st.integers(2, 10**9 - 1))
def test_number_spellings_share_term(number: int) -> None:
    for text in (f"{number:,}", str(number).translate(DEVANAGARI), spell_number(number)):
        assert canonicalize_tokens(tokenize_words(f"{text} रुपये"), Aliases()) == [str(number), "रुपए"]


@property_settings
@given(st.integers(3, 99), st.sampled_from([("सवा", 0.25), ("साढ़े", 0.5), ("पौने", -0.25)]))
def test_fraction_word_added_to_number(number: int, fraction: tuple[str, float]) -> None:
    assert (
        parse_quantity(f"{fraction[0]} {WORD_BY_NUMBER[number]} लाख").low
        == (number + fraction[1]) * 100_000
    )


@property_settings
@given(st.integers(0, 999), st.integers(0, 999))
def test_exact_counts_compatible_only_if_equal(a: int, b: int) -> None:
    assert parse_quantity(f"{a} लोग").is_compatible(parse_quantity(f"{b} लोग")) == (a == b)


@property_settings
@given(
    st.lists(
        st.sampled_from([*sorted(load_numerals().triggers), "0", "7", "4:30", "9" * 30, "से", "घर"])
    )
)
def test_random_number_words_preserve_other_tokens(tokens: list[str]) -> None:
    terms = canonicalize_tokens(tokens, Aliases())
    extract_quantities(terms, load_language())
    assert terms.count("घर") == tokens.count("घर")


@pytest.mark.parametrize(
    ("text", "expected"),
    [("पांच यात्री", PEOPLE), ("पांच की मौत", PEOPLE), ("20 से अधिक कच्चे घर", "घर"), ("5 किलो", "")],
)
def test_counted_noun(text: str, expected: str) -> None:
    assert parse_quantity(text).counted_noun == expected
