"""The news value of a headline: a linear model over its word vectors and its form.

The scale runs from 0 (a feature or a neighbourhood item) to 3 (a top story for a general reader).
"""

from collections.abc import Sequence

import numpy as np

from newsmerge.arrays import Floats
from newsmerge.lang.base import load_language
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.mlp import load_model_file

MODEL_FILE = "news_value.json"
FEATURE_NAMES = ("has_number", "has_question_mark", "has_exclamation_mark", "headline_vector")
MAX_NEWS_VALUE = 3

_FORM_SCALE = 0.2
"""Makes a binary feature comparable to a component of the unit-length vector."""


def extract_features(headlines: Sequence[str]) -> Floats:
    """Return a row of `FEATURE_NAMES` for each headline. Unknown words are ignored."""
    vectors = load_language().vectors
    word_lists = [tokenize_words(headline) for headline in headlines]
    words = sorted({word for word_list in word_lists for word in word_list})
    known_words = [w for w, known in zip(words, vectors.has_words(words), strict=True) if known]
    row_by_word = {word: row for row, word in enumerate(known_words)}
    weighted = vectors.get_vectors(known_words) * vectors.get_idf_values(known_words)[:, None]
    features = np.zeros((len(headlines), 3 + vectors.dimensions), np.float32)
    for row, headline, word_list in zip(features, headlines, word_lists, strict=True):
        total = weighted[[row_by_word[word] for word in word_list if word in row_by_word]].sum(0)
        row[:3] = any(map(str.isdigit, word_list)), "?" in headline, "!" in headline
        row[3:] = total / (np.linalg.norm(total) or 1)
    features[:, :3] *= _FORM_SCALE
    return features


def predict_news_values(headlines: Sequence[str]) -> list[float]:
    """Return each headline's news value, from 0 to `MAX_NEWS_VALUE`."""
    model = load_model_file(MODEL_FILE, FEATURE_NAMES)
    values = extract_features(headlines) @ np.array(model["weights"]) + model["bias"]
    return [round(value, 3) for value in values.clip(0, MAX_NEWS_VALUE).tolist()]
