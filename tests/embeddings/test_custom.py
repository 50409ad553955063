import gzip
import json
import pickle
import random

import numpy as np
import pytest

from newsmerge.embeddings.distillation import reduce_dimensions
from newsmerge.embeddings.vocabulary import build_arabic_vocabulary, build_hindi_vocabulary
from newsmerge.embeddings.word2vec_training import TrainSettings
from newsmerge.errors import InputError, UsageError
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.lang.vectors import load_vectors

pytest.importorskip("gensim")

TOPICS = [
    ["पुलिस", "आरोपी", "थाना", "जांच", "हिरासत", "अदालत", "ज़मानत", "चोरी"],
    ["मैच", "टीम", "विकेट", "गेंद", "पारी", "कप्तान", "मैदान", "शतक"],
]
TEXT_FILE = "4 2\nज़मानत 1 0\nजमानत 0 1\nबेल 0.8 0.6\nदो_शब्द 1 1\n"
QUICK = ("--dimensions=16", "--epochs=5", "--sample=0", "-j1")


def generate_sentences(count):
    generator = random.Random(0)
    return [" ".join(generator.choices(TOPICS[index % 2], k=8)) + " में है।" for index in range(count)]


@pytest.fixture
def articles(write_jsonl):
    lines = generate_sentences(600)
    return write_jsonl({"text": " ".join(lines[index : index + 60])} for index in range(0, 600, 60))


@pytest.mark.parametrize(
    ("name", "model"), [("own", "--cbow"), ("own.bin", "--skip-gram"), ("own.vec", "--cbow")]
)
def test_train_groups_topic_words(run_cli, articles, tmp_path, database_path, name, model):
    run_cli("vectors", "train", articles, "-o", tmp_path / name, model, *QUICK)
    shown = run_cli(
        "vectors", "similar", "पुलिस", "--vectors", tmp_path / name, "-n7", "--format=json"
    )
    assert {row["word"] for row in json.loads(shown.stdout)} == set(TOPICS[0][1:])
    assert not database_path.exists()


def test_train_defaults_to_archive(run_cli, articles, tmp_path):
    assert "no archive" in run_cli("vectors", "train", "-o", tmp_path / "own", status=1).stderr
    run_cli("ingest", articles)
    run_cli("vectors", "train", "-o", tmp_path / "own", *QUICK)
    assert load_vectors("hi", tmp_path / "own").has_words(["विकेट"]).all()
    with pytest.raises(UsageError, match="--lang hi"):
        load_vectors("ar", tmp_path / "own")


def test_train_rejects_small_corpus_and_foreign_directory(run_cli, write_jsonl, articles, tmp_path):
    short = write_jsonl([{"text": generate_sentences(1)[0]}], "short.jsonl")
    assert (
        "Only 10 words" in run_cli("vectors", "train", short, "-o", tmp_path / "v", status=1).stderr
    )
    assert (
        "other than vectors"
        in run_cli("vectors", "train", articles, "-o", tmp_path, status=1).stderr
    )


def test_scale_to_corpus():
    paper, small = (
        TrainSettings().scale_to_corpus(5_800_000_000),
        TrainSettings().scale_to_corpus(2_500_000),
    )
    assert (paper.sample, paper.min_count, paper.epochs) == (1e-5, 100, 5)
    assert (round(small.sample, 4), small.min_count, small.epochs) == (0.0005, 2, 12)


@pytest.mark.parametrize(("name", "pack"), [("own.txt", bytes), ("own.vec.gz", gzip.compress)])
def test_word2vec_file_keeps_first_spelling(tmp_path, name, pack):
    (tmp_path / name).write_bytes(pack(TEXT_FILE.encode()))
    vectors = load_vectors("hi", tmp_path / name)
    assert vectors.find_similar("बेल") == [("ज़मानत", pytest.approx(0.8))]
    assert vectors.get_idf_values(["बेल"]) == load_vectors().get_idf_values(["बेल"])


@pytest.mark.parametrize(("name", "compress"), [("m.bin", bytes), ("m.bin.gz", gzip.compress)])
def test_fasttext_model_loads(tmp_path, name, compress):
    from gensim.models.fasttext import FastText, save_facebook_model

    model = FastText(
        list(map(tokenize_words, generate_sentences(50))), vector_size=8, bucket=50, workers=1
    )
    save_facebook_model(model, str(tmp_path / "model.bin"))
    (tmp_path / name).write_bytes(compress((tmp_path / "model.bin").read_bytes()))
    actual = load_vectors("hi", tmp_path / name).get_vectors(["पुलिस"])[0]
    assert actual == pytest.approx(model.wv.get_vector("पुलिस", norm=True), abs=1e-5)


@pytest.mark.parametrize(
    "data",
    [b"", pickle.dumps({}), TEXT_FILE.encode()[:40], b"1 2\ncat 1 0\n", b"1 2\n\xe0 \x00\x01"],
    ids=["empty", "pickle", "cut short", "English", "cut binary"],
)
def test_invalid_file_raises(tmp_path, data):
    (tmp_path / "own.bin").write_bytes(data)
    with pytest.raises(InputError, match=r"own\.bin"):
        load_vectors("hi", tmp_path / "own.bin")


def test_empty_directory_raises(tmp_path):
    with pytest.raises(InputError, match="not a directory of newsmerge vectors"):
        load_vectors("hi", tmp_path)


def test_vocabulary_counts_discount_boilerplate_and_weather():
    news = [f"पुलिस ने {index} लोगों को ज़मानत दी। ऐप डाउनलोड करें।" for index in range(50)]
    weather = [f"तापमान {index} डिग्री रहा।" for index in range(150)]
    vocabulary = build_hindi_vocabulary([*news, *weather, "जमानत"], {"किताब": 1e-4}, ["आणि"], 100)
    sentence_counts = dict(zip(vocabulary.spellings, vocabulary.counts[:, 1], strict=True))
    assert sentence_counts["पुलिस"] > 10 * max(sentence_counts["डाउनलोड"], sentence_counts["तापमान"])
    assert {"ज़मानत", "किताब"} <= set(sentence_counts)
    assert not {"जमानत", "आणि"} & set(sentence_counts)


def test_arabic_vocabulary_counts_clitic_forms():
    listed = {"سيارة": 3e-4, "السيارة": 2e-4, "وسيارة": 1e-4, "ولد": 1e-4, "لد": 1e-6}
    vocabulary = build_arabic_vocabulary(listed, 3)
    assert vocabulary.spellings == ["سيارة", "ولد", "لد"]
    assert vocabulary.counts[0, 0] == pytest.approx(6 * vocabulary.counts[1, 0])
    assert vocabulary.forms == [(0, "السيارة"), (0, "وسيارة")]


def test_reduce_dimensions():
    rows = np.random.default_rng(0).normal(5, [100, 50, 9, 4, 0.1], (5000, 5)).astype(np.float32)
    reduced = reduce_dimensions(rows, 2)
    assert reduced.mean(axis=0) == pytest.approx([0, 0], abs=1e-3)
    assert reduced.std(axis=0) == pytest.approx([3, 2], rel=0.03)


def test_train_rejects_invalid_output(run_cli, tmp_path):
    text = tmp_path / "news.txt"
    text.write_text("\n".join(generate_sentences(100)), encoding="utf-8")
    run_cli("vectors", "train", text, "-o", text, status=2)
    assert (
        "no directory"
        in run_cli("vectors", "train", text, "-o", tmp_path / "x/y.bin", status=1).stderr
    )
