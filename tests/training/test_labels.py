"""Labels are pointers, so they must lead to exactly the text that was labelled."""

import gzip
import json

import pytest

from newsmerge.errors import InputError
from training.labels import load_digest_labels, load_pair_labels

CORPUS = "day.jsonl.gz"
ARTICLES = [
    {"source": "एक", "text": "पुल टूट गया।\nविज्ञापन\nआगे क्या"},
    # An emoji is one code point, and U+2028 does not end a JSON line.
    {"source": "दो", "text": "🌧\u2028पुल ढह गया।"},
]


def encode_json_lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def write_pair(data_directory, b):
    pair = {"a": [CORPUS, 1, 0, 12], "b": b, "label": "same", "day": "2026-07-01"}
    (data_directory / "pairs.jsonl").write_bytes(encode_json_lines([pair]))


@pytest.fixture
def data_directory(tmp_path):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus" / CORPUS).write_bytes(gzip.compress(encode_json_lines(ARTICLES)))
    return tmp_path


def test_load_pair_labels_resolves_text(data_directory):
    write_pair(data_directory, [CORPUS, 2, 2, 13])
    assert load_pair_labels(data_directory, data_directory) == [
        {"a": "पुल टूट गया।", "b": "पुल ढह गया।", "label": "same", "day": "2026-07-01"}
    ]


def test_load_digest_labels_distinguishes_junk_from_filler(data_directory):
    story = {
        "articles": [[CORPUS, 2], [CORPUS, 1]],
        "units": [[1, 0, 12, [1, 2]], [1, 13, 21, None], [1, 22, 30, []]],
    }
    (data_directory / "digests.jsonl").write_bytes(encode_json_lines([story]))
    [loaded] = load_digest_labels(data_directory, data_directory)
    assert loaded["articles"] == ARTICLES[::-1]
    assert loaded["units"] == [
        {"article": 1, "start": 0, "end": 12, "junk": False, "facts": [1, 2]},
        {"article": 1, "start": 13, "end": 21, "junk": True, "facts": []},
        {"article": 1, "start": 22, "end": 30, "junk": False, "facts": []},
    ]


@pytest.mark.parametrize(
    ("pointer", "message"),
    [
        ([CORPUS, 0, 0, 1], "no such line"),
        ([CORPUS, 3, 0, 1], "no such line"),
        ([CORPUS, 2, 0, 14], "past the end"),
        (["missing.jsonl.gz", 1, 0, 1], "Cannot read"),
    ],
)
def test_invalid_pointer_rejected(data_directory, pointer, message):
    write_pair(data_directory, pointer)
    with pytest.raises(InputError, match=message):
        load_pair_labels(data_directory, data_directory)


def test_truncated_corpus_rejected(data_directory):
    write_pair(data_directory, [CORPUS, 2, 2, 13])
    corpus = data_directory / "corpus" / CORPUS
    corpus.write_bytes(corpus.read_bytes()[:-10])
    with pytest.raises(InputError, match="Cannot read"):
        load_pair_labels(data_directory, data_directory)
