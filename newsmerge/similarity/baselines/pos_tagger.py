"""Universal part-of-speech tags from a small linear-chain CRF."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import pycrfsuite

from newsmerge.lang.vectors import load_vectors
from newsmerge.resources import MODEL_DIRECTORY

# A thousand training sentences miss most words; a word's vector tells what it resembles.
_VECTOR_FEATURES = 64
_VECTOR_SCALE = 8.0
_PADDING = "#"

Features = dict[str, float]


def get_model_path(lang: str) -> Path:
    return MODEL_DIRECTORY / f"tagger_{lang}.crfsuite"


class TagFeatureExtractor:
    def __init__(self, lang: str) -> None:
        self._vectors = load_vectors(lang)

    def __call__(self, words: Sequence[str]) -> list[Features]:
        shapes = ["0" if word[-1].isdigit() else word for word in words]
        padded = [_PADDING, _PADDING, *shapes, _PADDING, _PADDING]
        rows = self._vectors.get_vectors(words)[:, :_VECTOR_FEATURES] * _VECTOR_SCALE
        idf_bins = self._vectors.get_idf_values(words).astype(int).tolist()
        names = [f"v{axis}" for axis in range(_VECTOR_FEATURES)]
        sentence = []
        for index, (word, row) in enumerate(zip(shapes, rows.tolist(), strict=True)):
            second_last, last, _, following, second_next = padded[index : index + 5]
            indicators = [
                f"w={word}", f"idf={idf_bins[index]}", f"len={min(len(word), 8)}",
                f"latin={word.isascii()}", f"-2={second_last}", f"-1={last}", f"+1={following}",
                f"+2={second_next}", f"-1end={last[-1]}", f"+1end={following[-2:]}",
                f"-1w={last} {word}", f"w+1={word} {following}",
                *(f"start={word[:size]}" for size in (1, 2, 3)),
                *(f"end={word[-size:]}" for size in (1, 2, 3)),
            ]  # fmt: skip
            sentence.append(dict(zip(names, row, strict=True)) | dict.fromkeys(indicators, 1.0))
        return sentence


class Tagger:
    def __init__(self, lang: str, model: bytes) -> None:
        self._features = TagFeatureExtractor(lang)
        # CRFsuite reads from these bytes without copying them.
        self._model = model
        self._crf = pycrfsuite.Tagger()
        self._crf.open_inmemory(model)

    def tag_words(self, words: Sequence[str]) -> list[str]:
        """Return a tag for each word. `words` is a whole sentence, stop words included."""
        return list(self._crf.tag(self._features(words)))


@cache
def load_tagger(lang: str) -> Tagger:
    return Tagger(lang, get_model_path(lang).read_bytes())
