"""Static word vectors from sentence encoders, each word encoded alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from newsmerge.embeddings.teachers import LABSE, MINILM, Teacher
from newsmerge.embeddings.vocabulary import build_arabic_vocabulary, build_hindi_vocabulary
from newsmerge.errors import UsageError
from newsmerge.lang.ar.tokenizer import light_stem
from newsmerge.lang.vectors.table import Floats, normalize_rows
from newsmerge.lang.vectors.vector_files import Vocabulary, check_writable, write_vector_directory

_COMMON_WORDS = 15_000
_DROPPED_COMPONENTS = 2
_STEM_WEIGHT = 0.7


@dataclass(frozen=True, slots=True)
class Recipe:
    words: int
    dimensions: int
    minilm: float
    """MiniLM's weight beside LaBSE's 1."""


RECIPES = {"hi": Recipe(66_000, 256, 0.4), "ar": Recipe(74_000, 160, 0.6)}


def reduce_dimensions(rows: Floats, dimensions: int) -> Floats:
    """Centre, drop the top components (script and frequency), and half-whiten the next ones.

    The axes come from the first rows, the common words, as the rest are mostly names.
    """
    common = rows[:_COMMON_WORDS]
    variances, axes = np.linalg.eigh(np.cov(common, rowvar=False))
    components = np.argsort(-variances)[_DROPPED_COMPONENTS : _DROPPED_COMPONENTS + dimensions]
    projection = axes[:, components] / np.maximum(variances[components], 1e-9) ** 0.25
    reduced: Floats = (rows - common.mean(axis=0)) @ projection.astype(np.float32)
    return reduced


def _add_stem_centroids(rows: Floats, vocabulary: Vocabulary) -> Floats:
    """Add each word's stem centroid, since the encoders represent rare inflections poorly."""
    _, stem_indexes = np.unique([light_stem(key) for key in vocabulary.keys], return_inverse=True)
    rows, centres = normalize_rows(rows), np.zeros_like(rows)
    np.add.at(centres, stem_indexes, rows * np.log1p(vocabulary.counts[:, :1]))
    return rows + _STEM_WEIGHT * normalize_rows(centres)[stem_indexes]


def _encode_vocabulary(
    teacher: Teacher, vocabulary: Vocabulary, progress: Callable[[int], object]
) -> Floats:
    """Return each word's mean unit vector over its written forms."""
    encoded = teacher.encode(
        [*vocabulary.spellings, *(form for _, form in vocabulary.forms)], progress
    )
    rows, forms = np.split(encoded, [len(vocabulary.keys)])
    np.add.at(rows, np.array([row for row, _ in vocabulary.forms], np.intp), forms)
    return normalize_rows(rows)


def distil_vectors(
    lang: str,
    texts: Sequence[str],
    output: Path,
    recipe: Recipe,
    cache: Path | None = None,
    bfloat16: bool = False,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Vocabulary:
    """Write a vector directory. Hindi takes its words from `texts`, Arabic only from wordfreq."""
    if not all(map(find_spec, ("sentence_transformers", "wordfreq"))):
        raise UsageError('distilling needs PyTorch: in a clone, pip install ".[distil]"')
    import wordfreq

    check_writable(output)
    labse, minilm = (Teacher(name, cache, bfloat16) for name in (LABSE, MINILM))
    general = wordfreq.get_frequency_dict(lang)
    if lang == "ar":
        vocabulary = build_arabic_vocabulary(general, recipe.words)
    else:
        vocabulary = build_hindi_vocabulary(texts, general, labse.list_tokens(), recipe.words)
    size = len(vocabulary.keys) + len(vocabulary.forms)
    first = _encode_vocabulary(labse, vocabulary, lambda done: progress(done, 2 * size))
    second = _encode_vocabulary(minilm, vocabulary, lambda done: progress(size + done, 2 * size))
    rows = reduce_dimensions(np.hstack([first, recipe.minilm * second]), recipe.dimensions)
    if lang == "ar":
        rows = _add_stem_centroids(rows, vocabulary)
    write_vector_directory(output, lang, vocabulary, rows)
    return vocabulary
