import json
import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsmerge.nlp.sentence_splitter import MAX_SENTENCE_LENGTH, split_sentences

CASES = Path(__file__).parents[1] / "cases" / "sentences.jsonl"
TEXT_PARTS = [
    *"।॥.?!|lI\"'“”‘’()[]:,-…\n\r\t \u00a0\u200d\u2028",
    " ",
    "है",
    "डॉ",
    "पी",
    "12",
    "a",
    "ने",
]
PLAIN = ["पुल का काम पूरा हो गया है।", "डॉ. आर. के. जैन ने 4.5 लाख रुपये दिए.", "क्या बस आएगी?"]


def split_texts(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize("line", CASES.read_text(encoding="utf-8").splitlines(), ids=len)
def test_split_sentences_case_file(line):
    case = json.loads(line)
    assert split_texts(case["text"]) == case["sentences"]


@pytest.mark.parametrize(
    "expected",
    [
        ["तापमान में गिरावट आई.", "लोगों को राहत मिली."],
        ["बैठक में पी. चिदंबरम भी आए.", "चर्चा लंबी चली."],
        ["जांच सी.बी.आई. को सौंपी गई.", "टीम कल आएगी."],
        ["मो. इकबाल और पं. रामदीन मंच पर थे.", "सभा शांत रही."],
        ["किराया रु. 500 तय हुआ.", "यह कल से लागू होगा."],
        ["मेला सुबह शुरू हुआ |", "भीड़ उमड़ पड़ी |"],
        ["पारा 35. 2 डिग्री रहा."],
        ["1. स्कूल बंद रहेंगे।", "2. दफ्तर खुलेंगे।"],
        ["डॉ। मीरा ने जांच की।"],
        ["परीक्षा 10।30 बजे होगी।"],
        ["फिल्म 'तुम कब आओगे?' शुक्रवार को लगेगी।"],
        ['मंत्री ने पूछा, "काम कब होगा?"', "अफसर चुप रहे।"],
        ["| शहर | गर्मी | नमी |"],
        ["पता https://a.example/x?id=4 है।"],
        ["काम पूरा हो गया है I", "सड़क खुल गई है I"],
        ["उन्होंने कहा, “काम होगा।", "देर नहीं होगी।”", "लोग लौट गए।"],
    ],
)
def test_split_sentences_boundaries(expected):
    assert split_texts(" ".join(expected)) == expected


def test_adjacent_quotation_mark():
    assert split_texts('वह बोले, "ठीक है।"लोग हंसे।') == ['वह बोले, "ठीक है।"', "लोग हंसे।"]
    assert split_texts('लोग हंसे।"ठीक है" वह बोले।') == ["लोग हंसे।", '"ठीक है" वह बोले।']


def test_wrapped_lines_joined():
    expected = [f"वार्ड {n} में सड़क की मरम्मत का काम सोमवार सुबह से शुरू हो गया है।" for n in range(6)]
    actual = split_texts(textwrap.fill(" ".join(expected), 50))
    assert [" ".join(sentence.split()) for sentence in actual] == expected


def test_line_starting_with_verb_joined():
    text = "छात्रों पर आगे कोई कार्रवाई नहीं की\nजाएगी।"
    assert split_texts(text) == [text]


@pytest.mark.parametrize("unit", ["शब्द ", "क", ".", "। ", '"', "(", "1.", "है l", " " * 900 + "क"])
def test_long_sentence_split_at_limit(unit):
    text = unit * (60_000 // len(unit))
    actual = split_texts(text)
    assert max(map(len, actual)) <= MAX_SENTENCE_LENGTH
    assert "".join("".join(actual).split()) == "".join(text.split())


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(TEXT_PARTS), max_size=40).map("".join) | st.text(max_size=40))
def test_only_whitespace_omitted(text):
    index = 0
    for start, end in split_sentences(text):
        assert index <= start < end
        assert not text[index:start].strip()
        assert text[start:end] == text[start:end].strip()
        index = end
    assert not text[index:].strip()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(PLAIN), max_size=8), st.sampled_from([" ", "\n", "\r\n", "\u00a0"]))
def test_join_and_split_round_trip(expected, separator):
    assert split_texts(separator.join(expected)) == expected
