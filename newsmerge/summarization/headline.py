"""Choose a plain headline that states the story's news, from its articles' headlines."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from math import isclose

import numpy as np

from newsmerge.arrays import Floats
from newsmerge.lang.base import load_language
from newsmerge.mlp import Mlp, load_model_file
from newsmerge.model import Article
from newsmerge.nlp.document import AnnotatedSentence, Document, annotate_sentence
from newsmerge.nlp.headline_style import (
    STYLE_FEATURE_NAMES,
    count_style_faults,
    extract_style_features,
    is_hindi,
    is_truncated,
    list_shortened_headlines,
)
from newsmerge.nlp.quantities import Bound, Measure, Quantity
from newsmerge.summarization.analysis import StoryAnalysis
from newsmerge.summarization.brief.ngram_model import NgramModel

MODEL_FILE = "plain_headline.json"
FEATURE_NAMES = (*STYLE_FEATURE_NAMES, "ngram_logit")

_MAX_SCORED_ARTICLES = 12
_LEAD_SENTENCE_COUNT = 2
_CENTRALITY_WEIGHT = 3.0
_PLAINNESS_WEIGHT = 1.5
_STYLE_FAULT_COST = 0.3
_SHORTENING_COST = 0.7
_TRUNCATION_COST = 2.0
_OUTDATED_COST = 5.0
_DISPUTED_COST = 2.0
_UNPROVEN_COST = 2.0
_FOREIGN_COST = 20.0
_PUBLISHED_COST = 1.5

_MIN_PROBABILITY = 0.01
_SUBJECT_STEM_COUNT = 2
_MAX_SUBJECT_DISTANCE = 6
_ROUNDING_TOLERANCE = 0.01


@dataclass(frozen=True, slots=True)
class Headline:
    sentence: AnnotatedSentence
    """An article's cleaned headline, or its first clauses."""
    article_id: int
    score: float
    penalty: float = 0.0
    """The cost, within `score`, of being outdated, disputed, unproven, published or foreign."""


@dataclass(frozen=True, slots=True)
class HeadlineModel:
    ngrams: NgramModel
    network: Mlp

    def predict_plainness(self, headlines: Sequence[AnnotatedSentence]) -> Floats:
        """Return the probability that each headline states its news, without teaser or hype."""
        logits = self.ngrams([headline.words for headline in headlines])
        return self.network(np.hstack([list(map(extract_style_features, headlines)), logits]))


@cache
def load_headline_model() -> HeadlineModel:
    weights = load_model_file(MODEL_FILE, FEATURE_NAMES)
    return HeadlineModel(
        NgramModel.from_weights(weights["ngrams"]), Mlp.from_weights(weights["network"])
    )


def choose_title(articles: Sequence[Article]) -> str:
    """Return the best headline of `articles` without reading their text; "" if none has one."""
    language = load_language()
    documents = [Document(article, language, segments=[]) for article in articles]
    return choose_headline(_score_headlines(documents, [], load_headline_model()), [])


def choose_full_merge_title(analysis: StoryAnalysis, lead: Sequence[AnnotatedSentence]) -> str:
    """Return the headline of a full merge whose first paragraph is `lead`."""
    if len(analysis.articles) == 1 and lead and not analysis.withheld_titles:
        # Most stories have one article, whose plain headline needs no scoring.
        title = lead[0].document.title
        if not (is_truncated(title) or count_style_faults(title) or contradicts(title, lead)):
            return title.text
    return choose_headline(rank_headlines(analysis), lead)


def rank_headlines(analysis: StoryAnalysis, model: HeadlineModel | None = None) -> list[Headline]:
    """Return the headlines that the story may have, best first."""
    documents = {sentence.article.id: sentence.document for sentence in analysis.sentences}
    leads: dict[int, list[AnnotatedSentence]] = {}
    for sentence in analysis.candidates:
        if len(lead := leads.setdefault(sentence.article.id, [])) < _LEAD_SENTENCE_COUNT:
            lead.append(sentence)
    costs = {
        article_id: _OUTDATED_COST * (lead[0] in analysis.outdated)
        + _UNPROVEN_COST * (not analysis.unproven.isdisjoint(lead))
        + _PUBLISHED_COST * analysis.published.issuperset(lead)
        for article_id, lead in leads.items()
    }
    withheld_titles = analysis.withheld_titles
    allowed = [
        documents.get(article.id) or Document(article, analysis.scorer.language, segments=[])
        for article in analysis.articles
        if article.id not in withheld_titles
    ]
    headlines = _score_headlines(allowed, leads.values(), model or load_headline_model())
    superseded = _list_values(analysis.superseded) - _list_values(analysis.latest)
    disputed = _list_disputed_values(analysis)
    for position, headline in enumerate(headlines):
        values = _list_values([headline.sentence]) if analysis.conflicts else set()
        cost = costs.get(headline.article_id, 0) + _OUTDATED_COST * bool(values & superseded)
        cost += _DISPUTED_COST * bool(values & disputed)
        headlines[position] = replace(
            headline, score=headline.score - cost, penalty=headline.penalty + cost
        )
    return sorted(headlines, key=lambda headline: -headline.score)


def choose_headline(headlines: Sequence[Headline], sentences: Sequence[AnnotatedSentence]) -> str:
    """Return the first of `headlines` that `sentences` do not contradict, or else their lead."""
    for headline in headlines:
        if not contradicts(headline.sentence, sentences):
            return headline.sentence.text
    return sentences[0].text if sentences else ""


def contradicts(headline: AnnotatedSentence, sentences: Sequence[AnnotatedSentence]) -> bool:
    """Return True if `sentences` count what `headline` counts, with another value."""
    for quantity in filter(_is_exact_count, headline.quantities if headline.has_quantity else ()):
        subject = set(_list_following_stems(headline, quantity)[:_SUBJECT_STEM_COUNT])
        counts = [
            (other.low, sentence)
            for sentence in (sentences if subject else ())
            for other in sentence.quantities
            if other.measure == Measure.COUNT
            and (other.bound is Bound.EXACT or other.low >= quantity.low)
            and subject.issubset(_list_following_stems(sentence, other))
        ]
        values = [value for value, _ in counts]
        if not counts or quantity.low in (values[0], sum(values)):
            continue
        # The first count is the total. An article that has both values counts two things.
        is_part = quantity.low in values and quantity.low < values[0]
        if is_part or not _has_value(counts[0][1].document, quantity.low):
            return True
    return False


def _has_value(document: Document, value: float) -> bool:
    return any(
        isclose(quantity.low, value, rel_tol=_ROUNDING_TOLERANCE)
        for sentence in document.sentences
        if sentence.is_statement and sentence.has_quantity
        for quantity in sentence.quantities
    )


def _is_exact_count(quantity: Quantity) -> bool:
    return quantity.measure == Measure.COUNT and quantity.bound is Bound.EXACT


def _list_following_stems(sentence: AnnotatedSentence, quantity: Quantity) -> list[str]:
    """Return the stems that follow `quantity` in its phrase, which say what it counts."""
    end = min(sentence.get_phrase(quantity.start).stop, quantity.end + _MAX_SUBJECT_DISTANCE)
    return list(filter(None, sentence.stems[quantity.end : end]))


def _list_values(sentences: Collection[AnnotatedSentence]) -> set[tuple[str, float]]:
    return {(q.measure, q.low) for sentence in sentences for q in sentence.quantities}


def _list_disputed_values(analysis: StoryAnalysis) -> set[tuple[str, float]]:
    """Return the values in which the versions of an unresolved disagreement differ."""
    disputed: set[tuple[str, float]] = set()
    for conflict in analysis.conflicts:
        if conflict.latest is None:
            values = [
                _list_values([analysis.sentences[index] for index in version])
                for version in conflict.versions
            ]
            disputed |= set.union(*values) - set.intersection(*values)
    return disputed


def _score_headlines(
    documents: Sequence[Document],
    leads: Collection[Sequence[AnnotatedSentence]],
    model: HeadlineModel,
) -> list[Headline]:
    """Score the headlines of `documents`, and their shortened forms, best first."""
    documents = [document for document in documents if document.title.words]
    if not documents:
        return []
    lead_stems = (set().union(*(sentence.content for sentence in lead)) for lead in leads)
    counts = Counter(chain(*(document.title.content for document in documents), *lead_stems))

    def compute_centrality(headline: AnnotatedSentence) -> float:
        """Count the other headlines and the leads that have each stem."""
        return sum(counts[stem] - 1 for stem in headline.content) + 1.0

    # The latest articles come first, so that they win a tie.
    documents = sorted(documents, key=lambda document: compute_centrality(document.title))[::-1]
    max_centrality = compute_centrality(documents[0].title)
    variants = []
    for document in documents[:_MAX_SCORED_ARTICLES]:
        variants.append((document.title, document, 0.0))
        for text, omits_only_teaser in list_shortened_headlines(document.title.text):
            cost = 0.0 if omits_only_teaser else _SHORTENING_COST
            variants.append((annotate_sentence(text, document.language), document, cost))
    plainness = model.predict_plainness([variant[0] for variant in variants]).tolist()
    original = dict(zip((variant[0] for variant in variants), plainness, strict=True))
    headlines = [
        Headline(
            sentence,
            document.article.id,
            _CENTRALITY_WEIGHT * compute_centrality(sentence) / max_centrality
            # What remains of a teasing headline is seldom as good as one written to be plain.
            + _PLAINNESS_WEIGHT
            * float(np.log((original[sentence] + original[document.title]) / 2 + _MIN_PROBABILITY))
            - _STYLE_FAULT_COST * count_style_faults(sentence)
            - _TRUNCATION_COST * is_truncated(sentence)
            - _FOREIGN_COST * (not is_hindi(sentence))
            - cost,
            _FOREIGN_COST * (not is_hindi(sentence)),
        )
        for sentence, document, cost in variants
    ]
    return sorted(headlines, key=lambda headline: -headline.score)
