"""Train the taggers on the PUD treebanks: `python -m training.tagger DATA_DIRECTORY`."""

import sys
import tempfile
from pathlib import Path

import pycrfsuite

from newsmerge.lang.ar import tokenizer
from newsmerge.lang.tokenizers import get_tokenizer
from newsmerge.similarity.baselines.pos_tagger import TagFeatureExtractor, Tagger, get_model_path

Tagged = tuple[list[str], list[str]]

_SETTINGS = {"c1": 0.25, "c2": 0.1, "max_iterations": 70}
_HELD_OUT = 10  # one sentence in this many


def read_treebank(path: Path, lang: str) -> list[Tagged]:
    """Read tagged sentences, tokenised as the scorer does, so without punctuation."""
    tokenize = get_tokenizer(lang)
    header, *lines = path.read_text(encoding="utf-8").strip().split("\n")
    sentences = []
    for line in lines:
        row = dict(zip(header.split("\t"), line.split("\t"), strict=True))
        words: list[str] = []
        tags: list[str] = []
        for token, tag in zip(row["tokens"].split(), row["upos"].split(), strict=True):
            # PUD cuts للسلطة into ل and لسلطة, where the second lam is the article.
            if lang == "ar" and words[-1:] == ["ل"] and token.startswith("ل") and len(token) > 3:
                token = "ا" + token
            parts = tokenize(token) if tag != "PUNCT" else []
            words += parts
            tags += ["DET" if part == tokenizer.ARTICLE else tag for part in parts]
        sentences.append((words, tags))
    return sentences


def train_tagger(lang: str, sentences: list[Tagged]) -> bytes:
    trainer = pycrfsuite.Trainer(params=_SETTINGS, verbose=False)
    features = TagFeatureExtractor(lang)
    for words, tags in sentences:
        trainer.append(features(words), tags)
    with tempfile.TemporaryDirectory() as temp_directory:
        path = Path(temp_directory, "model")
        trainer.train(str(path))
        return path.read_bytes()


def compute_accuracy(tagger: Tagger, sentences: list[Tagged]) -> float:
    """Return the tagging accuracy, ignoring the Arabic article, which the treebank does not tag."""
    is_correct = [
        actual == expected
        for words, tags in sentences
        for word, actual, expected in zip(words, tagger.tag_words(words), tags, strict=True)
        if word != tokenizer.ARTICLE
    ]
    return sum(is_correct) / len(is_correct)


def main(data_directory: Path) -> None:
    for lang in ("hi", "ar"):
        sentences = read_treebank(data_directory / f"public/pos-{lang}-pud.tsv", lang)
        training_sentences = [
            sentence for index, sentence in enumerate(sentences) if index % _HELD_OUT
        ]
        held_out = compute_accuracy(
            Tagger(lang, train_tagger(lang, training_sentences)), sentences[::_HELD_OUT]
        )
        print(f"{lang}: accuracy {held_out:.3f} on a held-out tenth of PUD")
        model = train_tagger(lang, sentences)
        get_model_path(lang).write_bytes(model)
        if lang == "hi":
            hdtb = read_treebank(data_directory / "public/pos-hi-hdtb.tsv", lang)
            print(f"hi: accuracy {compute_accuracy(Tagger(lang, model), hdtb):.3f} on HDTB")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
