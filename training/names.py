"""Train the name tagger on HiNER (Murthy et al., CFILT, IIT Bombay; CC BY-SA 4.0).

    python -m training.names DATA_DIRECTORY

One block of sentences in ten is held out, and the exact-span F1 on it is printed. A token's
embedding is a linear function of its word vector, affixes and word-list membership. The embeddings
of the whole vocabulary are stored, so tagging needs neither the vectors nor the lists.
"""

import gzip
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

from newsmerge.arrays import Floats
from newsmerge.lang.base import load_language
from newsmerge.lang.hi.tokenizer import tokenize_with_punctuation
from newsmerge.lang.vectors import load_vectors
from newsmerge.nlp.gazetteer import find_locations
from newsmerge.nlp.name_tagger import (
    ENTITY_TYPES,
    FEATURE_NAMES,
    LABELS,
    LATIN_KEY,
    MAX_SUFFIX_LENGTH,
    MODEL_PATH,
    NUMBER_KEY,
    PADDING_ROW,
    SUFFIX_PREFIX,
    WINDOW_RADIUS,
    decode_labels,
    get_fallback_key,
    load_name_tagger,
)

VOCABULARY_SIZE = 60_000
EMBEDDING_SIZE = 24
HIDDEN_SIZE = 64
MIN_SUFFIX_COUNT = 8
MIN_FEATURE_COUNT = 4
EPOCH_COUNT = 8
BATCH_SIZE = 1024
LEARNING_RATE = 0.01
EMBEDDING_DROPOUT = 0.15
RARE_WORD_DROPOUT = 0.25
"""The probability that a word seen at most twice is replaced with its fallback key."""
BLOCK_SIZE = 50
PERSON_LISTS = ("titles", "common_nouns", "groups", "organizations", "names", "phrase_boundaries")

LabelledSentence = tuple[list[str], list[int]]


def read_sentences(path: Path) -> Iterator[LabelledSentence]:
    """Yield the normalised tokens of each CoNLL sentence, and their indexes into `LABELS`."""
    for block in gzip.decompress(path.read_bytes()).decode().split("\n\n"):
        tokens: list[str] = []
        labels: list[int] = []
        for line in block.strip().splitlines():
            text, _, label = line.rpartition("\t")
            for token in tokenize_with_punctuation(text):
                is_name = label in LABELS and token not in ",;:?()"
                tokens.append(token)
                labels.append(LABELS.index(label) if is_name else 0)
                label = "I" + label[1:] if is_name and label != "O" else label
        if tokens:
            yield tokens, labels


def build_keys(token_counts: Counter[str]) -> list[str]:
    """Return the vocabulary: padding, fallback keys, then words."""
    words = [word for word in load_vectors().index if word[:1].isalpha()][:VOCABULARY_SIZE]
    words += [t for t, count in token_counts.items() if count > 2 and not t[-1].isdigit()]
    suffix_counts = Counter(
        SUFFIX_PREFIX + token[-length:]
        for token, count in token_counts.items()
        for length in range(1, min(MAX_SUFFIX_LENGTH, len(token) - 1) + 1)
        if count <= 2 and not token.isascii()
    )
    suffixes = [suffix for suffix, count in suffix_counts.items() if count >= MIN_SUFFIX_COUNT]
    return list(dict.fromkeys(["", NUMBER_KEY, LATIN_KEY, SUFFIX_PREFIX, *suffixes, *words]))


def list_features(key: str) -> list[str]:
    """Return the names of the binary features of a vocabulary entry."""
    word = key.removeprefix(SUFFIX_PREFIX)
    features = [f"key={key}", *(f"suffix={word[-size:]}" for size in (1, 2, 3) if word[size - 1 :])]
    if word != key:
        return [*features, "unknown"]
    features += [
        f"list={name}" for name in PERSON_LISTS if key in load_language().get_words("persons", name)
    ]
    features += [f"location={location.kind}" for location in find_locations([key])]
    return [*features, "latin"] if key.isascii() else features


def build_features(keys: Sequence[str], key_counts: Counter[str]) -> sparse.csr_matrix:
    """Return a row of binary features for each key. Features that are rare in training are cut."""
    features_by_key = list(map(list_features, keys))
    counts: Counter[str] = Counter()
    for key, features in zip(keys, features_by_key, strict=True):
        counts.update(dict.fromkeys(features, key_counts[key]))
    frequent = [name for name, count in counts.items() if count >= MIN_FEATURE_COUNT]
    columns = {name: column for column, name in enumerate(frequent)}
    cells = [
        (row, columns[name])
        for row, features in enumerate(features_by_key)
        for name in features
        if name in columns
    ]
    return sparse.csr_matrix((np.ones(len(cells), np.float32), np.array(cells).T))


def compute_gradients(
    weights: list[Floats],
    features: sparse.csr_matrix,
    vectors: Floats,
    labels: np.ndarray,
    dropout_mask: Floats,
) -> list[Floats]:
    """Return the cross-entropy gradient for a run of tokens. A label of -1 is padding."""
    feature_weights, vector_weights, hidden_weights, hidden_bias, output_weights, bias = weights
    embeddings = (features @ feature_weights + vectors @ vector_weights) * dropout_mask
    row_count = len(embeddings) - 2 * WINDOW_RADIUS
    offsets = range(len(FEATURE_NAMES))
    windows = np.hstack([embeddings[offset : offset + row_count] for offset in offsets])
    hidden = np.maximum(windows @ hidden_weights + hidden_bias, 0)
    scores = hidden @ output_weights + bias
    errors = np.exp(scores - scores.max(axis=1, keepdims=True))
    errors /= errors.sum(axis=1, keepdims=True)
    labels = labels[WINDOW_RADIUS:-WINDOW_RADIUS]
    errors[np.arange(row_count), labels] -= 1
    errors[labels < 0] = 0
    hidden_errors = (errors @ output_weights.T) * (hidden > 0)
    embedding_errors = np.zeros_like(embeddings)
    for offset, part in enumerate(np.hsplit(hidden_errors @ hidden_weights.T, len(offsets))):
        embedding_errors[offset : offset + row_count] += part
    embedding_errors *= dropout_mask
    return [
        features.T @ embedding_errors,
        vectors.T @ embedding_errors,
        windows.T @ hidden_errors,
        hidden_errors.sum(axis=0),
        hidden.T @ errors,
        errors.sum(axis=0),
    ]


def train_tagger(sentences: Sequence[LabelledSentence]) -> None:
    """Train with Adam, and write the model to `MODEL_PATH`."""
    random = np.random.default_rng(0)
    token_counts = Counter(token for tokens, _ in sentences for token in tokens)
    keys = build_keys(token_counts)
    row_by_key = {key: row for row, key in enumerate(keys)}
    examples = []
    for tokens, labels in sentences:
        example = [(PADDING_ROW, PADDING_ROW, -1)] * WINDOW_RADIUS
        for token, label in zip(tokens, labels, strict=True):
            fallback_row = row_by_key[get_fallback_key(token, row_by_key)]
            row = row_by_key.get(token, fallback_row)
            example.append((row, fallback_row if token_counts[token] <= 2 else row, label))
        examples.append(np.array(example))
    row_counts = np.bincount(np.concatenate(examples)[:, 1], minlength=len(keys))
    features = build_features(keys, Counter(dict(zip(keys, row_counts.tolist(), strict=True))))
    word_vectors = load_vectors()
    vectors = word_vectors.get_vectors(keys) * word_vectors.has_words(keys)[:, None] * 3
    shapes = [
        (features.shape[1], EMBEDDING_SIZE),
        (vectors.shape[1], EMBEDDING_SIZE),
        (len(FEATURE_NAMES) * EMBEDDING_SIZE, HIDDEN_SIZE),
        (HIDDEN_SIZE,),
        (HIDDEN_SIZE, len(LABELS)),
        (len(LABELS),),
    ]
    weights = [random.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in shapes]
    means, variances = ([np.zeros_like(array) for array in weights] for _ in range(2))
    for epoch in range(EPOCH_COUNT):
        table = np.concatenate([examples[index] for index in random.permutation(len(examples))])
        rows = np.where(random.random(len(table)) < RARE_WORD_DROPOUT, table[:, 1], table[:, 0])
        for start in range(0, len(rows) - BATCH_SIZE, BATCH_SIZE):
            batch = slice(start, start + BATCH_SIZE)
            is_kept = random.random((BATCH_SIZE, EMBEDDING_SIZE)) >= EMBEDDING_DROPOUT
            mask = is_kept.astype(np.float32) / (1 - EMBEDDING_DROPOUT)
            gradients = compute_gradients(
                weights, features[rows[batch]], vectors[rows[batch]], table[batch, 2], mask
            )
            rate = LEARNING_RATE * (1 - (epoch + start / len(rows)) / EPOCH_COUNT)
            for array, gradient, mean, variance in zip(
                weights, gradients, means, variances, strict=True
            ):
                mean += 0.1 * (gradient - mean)
                variance += 0.01 * (gradient * gradient - variance)
                # The large epsilon damps the weights of rare features, which overfit.
                array -= rate * mean / (np.sqrt(variance) + 0.3)
                mean[np.abs(mean) < 1e-12] = 0
    embeddings = features @ weights[0] + vectors @ weights[1]
    scale = np.abs(embeddings).max(axis=0) / 127
    np.savez_compressed(
        MODEL_PATH,
        feature_names=FEATURE_NAMES,
        labels=LABELS,
        keys=np.frombuffer("\n".join(keys).encode(), np.uint8),
        embeddings=np.rint(embeddings / scale).astype(np.int8),
        embedding_scale=scale,
        hidden_weights=weights[2],
        hidden_bias=weights[3],
        output_weights=weights[4],
        output_bias=weights[5],
    )


def print_scores(sentences: Sequence[LabelledSentence]) -> None:
    """Print the exact-span precision, recall and F1 for each entity type, and for all."""
    tagger = load_name_tagger()
    expected, predicted = set(), set()
    for index, (tokens, labels) in enumerate(sentences):
        expected |= {(span, index) for span in decode_labels(labels)}
        predicted |= {(span, index) for span in tagger.find_names(tokens)}
    for types in [*([entity_type] for entity_type in ENTITY_TYPES), ENTITY_TYPES]:
        correct_count, predicted_count, expected_count = (
            sum(entity_type in types for (entity_type, _, _), _ in names)
            for names in (expected & predicted, predicted, expected)
        )
        print(
            f"{'+'.join(entity_type.name for entity_type in types)}: {expected_count} names,",
            f"precision {correct_count / predicted_count:.3f},",
            f"recall {correct_count / expected_count:.3f},",
            f"F1 {2 * correct_count / (predicted_count + expected_count):.3f}",
        )


def main(data_directory: Path) -> None:
    training_sentences: list[LabelledSentence] = []
    held_out_sentences: list[LabelledSentence] = []
    path = data_directory / "public" / "ner-hi-hiner.conll.gz"
    for index, sentence in enumerate(read_sentences(path)):
        is_held_out = index // BLOCK_SIZE % 10 == 0
        (held_out_sentences if is_held_out else training_sentences).append(sentence)
    train_tagger(training_sentences)
    print_scores(held_out_sentences)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
