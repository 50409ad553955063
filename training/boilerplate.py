"""Train the boilerplate model: `python -m training.boilerplate DATA_DIRECTORY`.

The labels are weak. A line at an article's edge is boilerplate if its outlet repeats it in
unrelated articles or it has a seed phrase. Headlines and inner paragraphs are news. A first model
then removes the labels that it contradicts, and labels the other lines at the edges.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from newsmerge.ingestion.readers.files import read_articles
from newsmerge.lang.hi.grammar import (
    HINDI_LETTER,
    has_terminal_punctuation,
)
from newsmerge.lang.hi.layout_lexicon import LEXICON
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.model import DEFAULT_ZONE, Article
from newsmerge.nlp.boilerplate.classifier import (
    FEATURE_NAMES,
    MODEL_FILE_NAME,
    BoilerplateModel,
    compute_feature_value,
    extract_features,
)
from newsmerge.nlp.boilerplate.repeated_lines import (
    hash_article_lines,
    hash_line,
    hash_outlet,
    learn_boilerplate,
)
from newsmerge.nlp.gazetteer import find_locations
from newsmerge.nlp.layout.titles import clean_title
from newsmerge.nlp.sentence_splitter import iter_lines, split_line
from newsmerge.resources import MODEL_DIRECTORY

_FIRST_HELD_OUT_DAY = date(2026, 7, 28)
_MIN_OUTLET_COUNT = 3
"""A feature gets a weight if it occurs in boilerplate of this many outlets, or is frequent."""
_MIN_WORD_COUNT = 40
_NEWS_LINES_PER_OUTLET = 2500
_LAST_PARAGRAPHS = 2
_PARAGRAPH_CHARS = 80
_MIN_SENTENCE_WORDS = 3
_REGULARISATION = 2.0
_MIN_WEIGHT = 0.1
_MIN_TRIGGER_SHARE = 0.15


class Example(NamedTuple):
    """The tokenized sentences of one line, with its weak label (None if unlabelled)."""

    sentences: list[list[str]]
    is_boilerplate: bool | None
    outlet: str


def load_corpus_articles(data_directory: Path) -> list[Article]:
    """Load the corpus without its held-out days."""
    records = read_articles([data_directory / "corpus"], ZoneInfo(DEFAULT_ZONE))
    return [
        article
        for article in records
        if isinstance(article, Article)
        and not (article.published and article.published.date() >= _FIRST_HELD_OUT_DAY)
    ]


def build_weak_examples(articles: Sequence[Article]) -> list[Example]:
    learned = learn_boilerplate(map(hash_article_lines, articles))
    examples_by_line: dict[str, Example] = {}
    news_line_counts: Counter[str] = Counter()
    for article in articles:
        outlet = (article.source or "").casefold()
        for line, is_boilerplate in _iter_weak_labels(article, learned):
            if is_boilerplate is False and news_line_counts[outlet] > _NEWS_LINES_PER_OUTLET:
                continue
            if is_boilerplate or line not in examples_by_line:
                sentences = [tokenize_words(line[start:end]) for start, end in split_line(line)]
                sentences = [tokens for tokens in sentences if len(tokens) >= _MIN_SENTENCE_WORDS]
                examples_by_line[line] = Example(sentences, is_boilerplate, outlet)
                news_line_counts[outlet] += is_boilerplate is False
    return [example for example in examples_by_line.values() if example.sentences]


def _iter_weak_labels(article: Article, learned: set[int]) -> Iterator[tuple[str, bool | None]]:
    outlet = hash_outlet(article.source)
    texts = [line for _, line in iter_lines(article.text)]
    is_candidate = [
        hash_line(outlet, line) in learned
        or LEXICON.training_seeds.find_first(tokenize_words(line))
        for line in texts
    ]
    paragraphs = [
        index
        for index, line in enumerate(texts)
        if not is_candidate[index]
        and len(line) >= _PARAGRAPH_CHARS
        and has_terminal_punctuation(line)
        and HINDI_LETTER.search(line)
    ]
    if not paragraphs:
        return
    if HINDI_LETTER.search(title := clean_title(article.title, article.source)):
        yield title, False
    inner = paragraphs[:-_LAST_PARAGRAPHS] or paragraphs[:1]
    yield from ((texts[index], False) for index in inner[:10])
    for index, line in enumerate(texts):
        if not paragraphs[0] <= index <= inner[-1]:
            if is_candidate[index] and not paragraphs[0] < index < paragraphs[-1]:
                yield line, True
            elif index > inner[-1]:
                yield line, None


def fit_model(examples: Sequence[Example]) -> BoilerplateModel:
    initial_model = _fit_regression(
        [e for e in examples if e.is_boilerplate is not None], _REGULARISATION / 2
    )
    relabelled = []
    for example in examples:
        log_odds = [initial_model.compute_log_odds(sentence) for sentence in example.sentences]
        if example.is_boilerplate is False:
            kept = example.sentences if fmean(log_odds) < -0.5 else []
        elif fmean(log_odds) > (-2 if example.is_boilerplate else 0):
            # A prompt may share its line with news.
            kept = [s for s, value in zip(example.sentences, log_odds, strict=True) if value > -3.5]
        else:
            kept = []
        relabelled.append(Example(kept, example.is_boilerplate is not False, example.outlet))
    return _fit_regression(relabelled, _REGULARISATION)


def _fit_regression(examples: Sequence[Example], regularisation: float) -> BoilerplateModel:
    rows = list({tuple(s): e for e in examples for s in e.sentences}.items())
    outlets: dict[str, set[str]] = defaultdict(set)
    news_counts: Counter[str] = Counter()
    boilerplate_counts: Counter[str] = Counter()
    for tokens, example in rows:
        (boilerplate_counts if example.is_boilerplate else news_counts).update(set(tokens))
        if example.is_boilerplate:
            for feature in extract_features(tokens):
                outlets[feature].add(example.outlet)
    vocabulary = {feature for feature, names in outlets.items() if len(names) >= _MIN_OUTLET_COUNT}
    vocabulary |= {word for word, count in news_counts.items() if count >= _MIN_WORD_COUNT}
    vocabulary = set(filter(_is_general, vocabulary))
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform(
        dict.fromkeys(
            filter(vocabulary.__contains__, extract_features(tokens)), compute_feature_value(tokens)
        )
        for tokens, _ in rows
    )
    # Weight examples so that an outlet with many author notes does not dominate.
    sizes = Counter(example.outlet for _, example in rows if example.is_boilerplate)
    sample_weights = [
        min(4, max(1, 20 / sizes[e.outlet] ** 0.5)) if e.is_boilerplate else 1 for _, e in rows
    ]
    fitted = LogisticRegression(C=regularisation, tol=1e-6, max_iter=400).fit(
        matrix, [example.is_boilerplate for _, example in rows], sample_weight=sample_weights
    )
    coefficients = zip(vectoriser.feature_names_, fitted.coef_[0].tolist(), strict=True)
    weights = {name: round(value, 2) for name, value in coefficients if abs(value) >= _MIN_WEIGHT}
    trigger_words = [
        word
        for word, count in boilerplate_counts.items()
        if weights.get(word, 0) > 1 and count > _MIN_TRIGGER_SHARE * (count + news_counts[word])
    ]
    return BoilerplateModel(round(float(fitted.intercept_[0]), 2), weights, trigger_words)


def _is_general(feature: str) -> bool:
    tokens = feature.split()
    is_particular = any(map(str.isdigit, feature)) or find_locations(tokens)
    return not is_particular and LEXICON.advice_words.isdisjoint(tokens)


def main(data_directory: Path) -> None:
    model = fit_model(build_weak_examples(load_corpus_articles(data_directory)))
    stored = {
        "feature_names": FEATURE_NAMES,
        "bias": model.bias,
        "trigger_words": sorted(model.trigger_words),
        "weights": model.weights,
    }
    text = json.dumps(stored, ensure_ascii=False) + "\n"
    (MODEL_DIRECTORY / MODEL_FILE_NAME).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
