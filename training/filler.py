"""Train the filler classifier: `python -m training.filler DATA_DIRECTORY`."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import log
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from newsmerge.lang.base import load_language
from newsmerge.nlp.document import AnnotatedSentence, annotate_sentence
from newsmerge.nlp.filler import FEATURE_NAMES, MODEL_FILE, get_word_scale
from newsmerge.summarization.analysis import analyze_story
from newsmerge.summarization.filler import MIN_FILLER_LOGIT, may_be_filler
from newsmerge.summarization.options import MergeOptions
from training.labels import (
    LABELS_DIRECTORY,
    Corpus,
    build_articles,
    find_facts,
    load_digest_labels,
    read_rows,
)
from training.mlp import save_model_file, split_folds

_INVERSE_REGULARIZATION = 3.0
_MIN_WEIGHT = 0.05


def iter_examples(data_directory: Path) -> Iterator[tuple[str, AnnotatedSentence, bool]]:
    """Yield a group name for cross-validation, a sentence, and whether it is filler."""
    for number, story in enumerate(load_digest_labels(data_directory)):
        for article in build_articles(story):
            for sentence in analyze_story([article], MergeOptions()).candidates:
                if may_be_filler(sentence):
                    facts = find_facts(
                        story, article.id, sentence.segment.start, sentence.segment.end
                    )
                    yield f"story {number}", sentence, not facts
    corpus = Corpus(data_directory)
    for row in read_rows(LABELS_DIRECTORY / "filler.jsonl"):
        sentence = annotate_sentence(corpus.span(*row["sentence"]), load_language())
        yield f"article {row['sentence'][:2]}", sentence, row["is_filler"]


def extract_features(sentence: AnnotatedSentence) -> dict[str, float]:
    """Return the features of `FillerModel`, each named "feature value"."""
    words = sentence.words
    scale = get_word_scale(len(words))
    return {f"word {word}": count * scale for word, count in Counter(words).items()} | {
        f"last_word {words[-1]}": 1,
        f"last_character {sentence.text[-1]}": 1,
        "log_word_count": log(len(words)),
    }


def main(data_directory: Path) -> None:
    groups, sentences, labels = zip(*iter_examples(data_directory), strict=True)
    vectorizer = DictVectorizer()
    features = vectorizer.fit_transform(map(extract_features, sentences))
    features.indices, features.indptr = features.indices.astype("i"), features.indptr.astype("i")
    is_filler = np.array(labels)
    classifier = LogisticRegression(C=_INVERSE_REGULARIZATION, max_iter=500)

    logits = np.zeros(len(is_filler))
    for training, held_out in split_folds(groups):
        classifier.fit(features[training], is_filler[training])
        logits[held_out] = classifier.decision_function(features[held_out])
    is_predicted = logits >= MIN_FILLER_LOGIT
    for source in "story", "article":
        rows = np.char.startswith(groups, source)
        correct_count = (is_predicted & is_filler)[rows].sum()
        print(
            f"Held out by {source}: {correct_count} correct of {is_predicted[rows].sum()} "
            f"predicted, and of {is_filler[rows].sum()} labelled."
        )

    classifier.fit(features, is_filler)
    weights = dict(
        zip(vectorizer.feature_names_, classifier.coef_[0].round(3).tolist(), strict=True)
    )
    scalars = {"log_word_count": weights.pop("log_word_count"), "bias": classifier.intercept_[0]}
    tables: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for key, weight in weights.items():
        if abs(weight) >= _MIN_WEIGHT:
            name, value = key.split(" ", 1)
            tables[name][value] = weight
    save_model_file(MODEL_FILE, {"feature_names": FEATURE_NAMES, **scalars, **tables})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
