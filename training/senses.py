"""Distil the senses of Arabic words: `python -m training.senses [CACHE_DIRECTORY]`.

Kernel ridge regression, so that the senses of a sentence's words add up to MiniLM's vector for
the sentence. Needs the `distil` extra. Run `training.arabic` afterwards.
"""

import json
import random
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from newsmerge.arrays import Floats
from newsmerge.embeddings.teachers import MINILM, Teacher
from newsmerge.lang.ar.tokenizer import select_content_words, tokenize_words
from newsmerge.lang.vectors import load_vectors
from newsmerge.lang.vectors.table import normalize_rows
from newsmerge.similarity.arabic_senses import ANCHORS_FILE, SENSES_FILE, compute_anchor_similarity
from newsmerge.similarity.word_matching import EncodedSentences
from training.labels import LABELS_DIRECTORY

_SENTENCES = 8000
_DIMENSIONS = 96
_JITTER = 1e-3  # inflections of one word have almost the same vector
_VERB_FORMS = {"men": "ي{}", "women": "ت{}", "groups": "ي{}ون", "twos": "ي{}ان"}
_SUBJECT_ODDS = 4, 3, 2, 1


def _inflect_verb(phrase: str, subject: str) -> str:
    """Inflect the opening verb, as if it were regular."""
    verb, *rest = phrase.split()
    return " ".join([_VERB_FORMS[subject].format(verb[1:]), *rest])


def generate_sentences(count: int) -> Iterator[str]:
    """Yield `count` caption-like sentences, deterministically."""
    phrases: dict[str, list[str]] = json.loads(
        (LABELS_DIRECTORY / "arabic_phrases.json").read_bytes()
    )
    generator = random.Random(0)

    def pick_phrase(section: str) -> str:
        return generator.choice(phrases[section])

    for _ in range(count):
        subject = generator.choices(list(_VERB_FORMS), _SUBJECT_ODDS)[0]
        parts = [
            (0.1, "هناك"),
            (1, pick_phrase(subject)),
            (
                0.25,
                _inflect_verb(f"يرتدي {pick_phrase('clothes')} {pick_phrase('colours')}", subject),
            ),
            (0.03, "لا"),
            (0.95, _inflect_verb(pick_phrase("actions"), subject)),
            (0.15, "و" + _inflect_verb(pick_phrase("actions"), subject)),
            (0.7, pick_phrase("places")),
            (0.1, pick_phrase("places")),
        ]
        yield " ".join(part for share, part in parts if generator.random() < share) + "."


def fit_senses(sentences: Sequence[str], sentence_vectors: Floats) -> tuple[list[str], Floats]:
    """Return the anchor words and their contributions."""
    vectors, encoded = (
        load_vectors("ar"),
        EncodedSentences([select_content_words(tokenize_words(s)) for s in sentences]),
    )
    anchors = [word for word in encoded.vocabulary if word in vectors.index]
    anchor_rows = vectors.get_vectors(anchors)
    centred = sentence_vectors - sentence_vectors.mean(axis=0)
    target = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -_DIMENSIONS:]
    design_matrix = normalize_rows(encoded.build_matrix(1)) @ compute_anchor_similarity(
        vectors.get_vectors(encoded.vocabulary), anchor_rows
    )
    kernel = compute_anchor_similarity(anchor_rows, anchor_rows)
    contributions = np.linalg.solve(
        design_matrix.T @ design_matrix + kernel + _JITTER * np.eye(len(anchors)),
        design_matrix.T @ target,
    )
    return anchors, contributions / np.linalg.norm(kernel @ contributions, axis=1).mean()


def main(cache: Path | None = None) -> None:
    sentences = list(generate_sentences(_SENTENCES))
    anchors, contributions = fit_senses(
        sentences, Teacher(MINILM, cache, bfloat16=True).encode(sentences)
    )
    ANCHORS_FILE.write_text("\n".join([*anchors, ""]), encoding="utf-8")
    np.save(SENSES_FILE, contributions.astype(np.float16))
    print(f"{len(anchors)} anchor words")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
