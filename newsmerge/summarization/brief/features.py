"""Features of each sentence of a story: its position, and where else its terms occur.

The cost is linear in the number of tokens, however many articles the story has.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from newsmerge.arrays import Bools, Floats, Ints, safe_divide
from newsmerge.lang.vectors import WordVectors
from newsmerge.nlp.discourse import SURFACE_FEATURE_NAMES, extract_surface_features
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.similarity.align import load_model
from newsmerge.similarity.word_features import NUMBER_KIND, get_word_features
from newsmerge.similarity.word_matching import EncodedSentences

MAX_ANTECEDENT_DISTANCE = 10
_MAX_REFERENCE_ARTICLES = 6
_MAX_REFERENCE_POSITION = 20
_LEAD_SENTENCE_COUNT = 2
_SUBJECT_TERM_COUNT = 3
_MAX_SUMMARY_LENGTH = 4
_RARE_IDF = 8.0
_BATCH_SIZE = 500

_POSITION_FEATURE_NAMES = (
    "log_position",
    "log_preceding_word_count",
    "is_first",
    "is_second",
    "relative_position",
    "is_last",
    "log_article_length",
    "starts_paragraph",
    "ends_paragraph",
    "log_paragraph_position",
    "follows_gap",
    "precedes_gap",
    "precedes_dateline",
    "precedes_byline",
    "inverse_article_count",
    "publication_order",
    "same_location_as_lead",
    "same_speaker_as_previous",
)
_TERM_FEATURE_NAMES = (
    "in_other_articles",
    "early_in_other_articles",
    "in_own_title",
    "in_other_titles",
    "in_own_lead",
    "is_first_mention",
    "is_shared_first_mention",
    "is_given_by_body",
    "is_rare_and_given_by_body",
    "in_previous_sentence",
    "repeated_later",
    "is_number",
    "is_shared_number",
    "is_title_number",
    "is_rare",
)
_OVERLAP_FEATURE_NAMES = (
    "mean_support",
    "max_support",
    "mean_early_support",
    "mean_reverse_support",
    "mean_early_reverse_support",
    "own_title_coverage",
    "other_title_coverage",
    "covered_by_own_title",
    "covered_by_earlier",
    "covered_by_later",
)
_BASE_FEATURE_NAMES = (
    *SURFACE_FEATURE_NAMES,
    *_POSITION_FEATURE_NAMES,
    "log_term_weight",
    *(f"{name}_{kind}" for kind in ("share", "sum", "subject") for name in _TERM_FEATURE_NAMES),
    *_OVERLAP_FEATURE_NAMES,
)
_COMPARED_FEATURE_NAMES = (
    "mean_support",
    "mean_early_support",
    "mean_early_reverse_support",
    "own_title_coverage",
    "other_title_coverage",
)
"""These are also compared with the neighbouring sentences', the article's and the story's."""
_RANKED_FEATURE_NAMES = (
    *_COMPARED_FEATURE_NAMES,
    "early_in_other_articles_sum",
    "in_other_titles_sum",
    "is_shared_number_sum",
    "log_term_weight",
)
FEATURE_NAMES = (
    *_BASE_FEATURE_NAMES,
    *(
        f"{name}_{kind}"
        for kind in ("previous", "next", "over_article_max", "article_max_over_story_max")
        for name in _COMPARED_FEATURE_NAMES
    ),
    *(f"{name}_log_rank" for name in _RANKED_FEATURE_NAMES),
)
_RANKED_COLUMNS = list(map(_BASE_FEATURE_NAMES.index, _RANKED_FEATURE_NAMES))


def get_neighbor_rows(matrix: Floats, position: Ints) -> tuple[Floats, Floats]:
    """Return each sentence's previous and next row of `matrix`; zeros at its article's ends."""
    rows = np.arange(len(position))
    following = (rows + 1) % len(rows)
    return (
        matrix[rows - 1] * (position > 0)[:, None],
        matrix[following] * (position[following] > 0)[:, None],
    )


class StoryFeatures:
    """The features of `sentences`, which are grouped by article and in their articles' order."""

    def __init__(self, sentences: Sequence[AnnotatedSentence], vectors: WordVectors) -> None:
        self.sentences = sentences
        _, self.article_starts, self.article = np.unique(
            [sentence.article_start_index for sentence in sentences],
            return_index=True,
            return_inverse=True,
        )
        self.position: Ints = np.arange(len(sentences)) - self.article_starts[self.article]
        self.paragraph = np.array([sentence.segment.paragraph for sentence in sentences])
        self.surface = np.array(list(map(extract_surface_features, sentences)), np.float32)

        # Headlines are encoded as further rows, after the sentences.
        leads = [sentences[row] for row in self.article_starts]
        titles = [lead.document.title if lead.document.title.words else lead for lead in leads]
        encoded = EncodedSentences([row.content_terms for row in (*sentences, *titles)])
        self._encoded = encoded
        words = get_word_features(encoded.vocabulary, vectors, load_model("hi").importance)
        self._stem = np.unique(words.roots, return_inverse=True)[1][encoded.tokens]
        self._weight = words.weights[encoded.tokens]
        self._is_rare = words.idf[encoded.tokens] > _RARE_IDF
        self._is_number = words.kinds[encoded.tokens] == NUMBER_KIND
        self._row_weight = np.add.reduceat(self._weight, encoded.starts)
        self._token_count = int(encoded.starts[len(sentences)])

    @cached_property
    def follows_summary(self) -> Bools:
        """Whether a dateline or unprinted text separates the sentence from the one before it."""
        has_prefix = self.surface[:, SURFACE_FEATURE_NAMES.index("has_prefix")] > 0
        return np.asarray(has_prefix | self._follows_gap)

    @cached_property
    def _follows_gap(self) -> Bools:
        indexes = np.array([sentence.index for sentence in self.sentences])
        return np.asarray((self.position > 0) & (np.diff(indexes, prepend=0) > 1))

    @cached_property
    def mention_distances(self) -> tuple[Ints, Ints, Ints]:
        """For each token, how many sentences back its article first and last had its stem, and
        how many later sentences have it. A first mention has the distances 0."""
        row = self._encoded.sentence_index[: self._token_count]
        key = self._stem[: self._token_count] * len(self.article_starts) + self.article[row]
        order = np.argsort(key, kind="stable")
        key, row = key[order], row[order]
        rank, first = np.arange(len(key)), key.searchsorted(key)
        distances = np.empty((3, len(key)), np.intp)
        distances[0, order] = row - row[first]
        distances[1, order] = row - row[np.maximum(rank - 1, first)]
        distances[2, order] = key.searchsorted(key, "right") - rank - 1
        return distances[0], distances[1], distances[2]

    def compute_matrix(self) -> Floats:
        """Return a row of `FEATURE_NAMES` for each sentence."""
        parts = [
            self.surface,
            self._compute_position_features(),
            np.log(self._row_weight[: len(self.sentences), None]),
            self._compute_term_features(),
            self._compute_overlap_features(),
        ]
        base = np.hstack(parts, dtype=np.float32)
        ranked = base[:, _RANKED_COLUMNS]
        compared = ranked[:, : len(_COMPARED_FEATURE_NAMES)]
        article_max = np.maximum.reduceat(compared, self.article_starts)[self.article]
        higher_counts = [np.sort(-column).searchsorted(-column) for column in ranked.T]
        parts = [
            base,
            *get_neighbor_rows(compared, self.position),
            safe_divide(compared, article_max),
            safe_divide(article_max, compared.max(axis=0)),
            np.log1p(np.transpose(higher_counts) / len(self.article_starts)),
        ]
        return np.hstack(parts, dtype=np.float32)

    def compute_mention_weights(self) -> Floats:
        """Return, by sentence and distance, the weight of the terms first or last seen there."""
        count, width = self._token_count, MAX_ANTECEDENT_DISTANCE + 2
        row, weight = self._encoded.sentence_index[:count], self._weight[:count]
        first, last, _ = self.mention_distances
        subject_weight = weight * (self._encoded.position[:count] < _SUBJECT_TERM_COUNT)
        sums = [
            np.bincount(
                row * width + np.minimum(distance, width - 1), values, len(self.sentences) * width
            )
            for distance in (first, last)
            for values in (weight, subject_weight, weight * self._is_rare[:count])
        ]
        return np.log1p(np.stack(sums, axis=-1).reshape(-1, width, len(sums))[:, 1:-1])

    def _compute_position_features(self) -> Floats:
        sentences, position, article = self.sentences, self.position, self.article
        rows = np.arange(len(sentences))
        article_count, length = len(self.article_starts), np.bincount(article)[article]
        starts_paragraph = (position == 0) | (self.paragraph != self.paragraph[rows - 1])

        locations = np.array([getattr(sentence.location, "name", "") for sentence in sentences])
        speakers = np.array([sentence.speaker for sentence in sentences], object)
        follows_gap = self._follows_gap
        word_offsets = self.surface[:, 0].cumsum() - self.surface[:, 0]
        columns = [
            np.log1p(position),
            np.log1p(word_offsets - word_offsets[rows - position]),
            position == 0,
            position == 1,
            position / length,
            position == length - 1,
            np.log(np.minimum(length, 100)),
            starts_paragraph,
            starts_paragraph[(rows + 1) % len(rows)],
            np.log1p(rows - np.maximum.accumulate(rows * starts_paragraph)),
            follows_gap,
            follows_gap[(rows + 1) % len(rows)],
            self._precedes_in_opening(
                self.surface[:, SURFACE_FEATURE_NAMES.index("has_prefix")] > 0
            ),
            self._precedes_in_opening(follows_gap),
            np.full(len(rows), 1 / min(article_count, _MAX_REFERENCE_ARTICLES)),
            (article + 0.5) / article_count,
            locations == locations[rows - position],
            speakers.astype(bool) & (speakers == speakers[rows - 1]),
        ]
        return np.array(columns, np.float32).T

    def _precedes_in_opening(self, is_marked: Bools) -> Bools:
        """Find the sentences above a mark near an article's top: often its highlights."""
        positions = self.position * (is_marked & (self.position <= _MAX_SUMMARY_LENGTH))
        last_marked = np.maximum.reduceat(positions, self.article_starts)
        return np.asarray(self.position < last_marked[self.article])

    def _compute_term_features(self) -> Floats:
        encoded, count = self._encoded, self._token_count
        stem, title_stem = self._stem[:count], self._stem[count:]
        row, stem_count = encoded.sentence_index[:count], len(encoded.vocabulary)
        first, last, later_count = self.mention_distances
        other_count = max(len(self.article_starts) - 1, 1)
        first_position = self.position[row] - first
        is_first, earliness = first == 0, 3 / (3 + first_position)
        in_others = (np.bincount(stem, is_first, stem_count)[stem] - 1) / other_count
        early = np.bincount(stem, is_first * earliness, stem_count)[stem] - earliness
        in_title = self._in_own_title
        title_count = np.bincount(title_stem, minlength=stem_count)[stem]
        in_lead = first_position < _LEAD_SENTENCE_COUNT
        is_given = ~(is_first | in_lead | in_title)
        is_number, is_rare = self._is_number[:count], self._is_rare[:count]
        columns = [
            in_others,
            early / other_count,
            in_title,
            (title_count - in_title) / other_count,
            in_lead,
            is_first,
            is_first * in_others,
            is_given,
            is_given & is_rare,
            (last == 1) & is_given,
            np.log1p(later_count),
            is_number,
            is_number * in_others,
            is_number & (title_count > 0),
            is_rare,
        ]
        values, starts = np.array(columns, np.float32), encoded.starts[: len(self.sentences)]
        sums = np.add.reduceat(values * self._weight[:count], starts, axis=1)
        is_subject = encoded.position[:count] < _SUBJECT_TERM_COUNT
        subject_sums = np.add.reduceat(values * is_subject, starts, axis=1)
        return np.vstack([sums / self._row_weight[: len(starts)], np.log1p(sums), subject_sums]).T

    def _compute_overlap_features(self) -> Floats:
        """Compare each sentence with the headlines and opening sentences of a few articles."""
        count, article_count = len(self.sentences), len(self.article_starts)
        reference_count = min(article_count, _MAX_REFERENCE_ARTICLES)
        references = np.linspace(0, article_count - 1, reference_count).round().astype(np.intp)
        is_reference = np.bincount(references, minlength=article_count) > 0
        rows = np.flatnonzero(
            is_reference[self.article] & (self.position < _MAX_REFERENCE_POSITION)
        )
        shared, title_shared = np.hsplit(
            self._compute_shared_weights(np.concatenate([rows, count + references])), [len(rows)]
        )
        own_weight = self._row_weight[:count, None]
        support = np.minimum(shared / own_weight, 1)
        # The constant keeps a very short sentence from being fully covered by chance.
        reverse = shared / (self._row_weight[rows] + np.median(own_weight) / 4)
        earliness = 3 / (3 + self.position[rows].astype(np.float32))
        is_other = self.article[:, None] != references
        other_share = is_other / np.maximum(is_other.sum(axis=1, keepdims=True), 1)
        starts = np.flatnonzero(self.position[rows] == 0)
        by_article = np.maximum.reduceat(
            np.array([support, support * earliness, reverse, reverse * earliness]), starts, axis=2
        )
        means = (by_article * other_share).sum(axis=2)
        title_coverage = title_shared / self._row_weight[count + references]
        own_title, earlier, later = self._compute_own_article_overlap()
        columns = [
            means[0],
            (by_article[0] * is_other).max(axis=1),
            *means[1:],
            own_title / self._row_weight[count + self.article],
            (title_coverage * other_share).sum(axis=1),
            *(weight / own_weight[:, 0] for weight in (own_title, earlier, later)),
        ]
        return np.array(columns, np.float32).T

    def _compute_shared_weights(self, references: Ints) -> Floats:
        """Return the weight of each sentence's terms whose stems are in each reference row."""
        encoded, count = self._encoded, len(self.sentences)
        column = np.full(encoded.shape[0], len(references))
        column[references] = np.arange(len(references))
        has_stem = np.zeros((encoded.shape[1], len(references) + 1), np.bool_)
        has_stem[self._stem, column[encoded.sentence_index]] = True
        shared = np.empty((count, len(references)), np.float32)
        for start in range(0, count, _BATCH_SIZE):
            bounds = encoded.starts[start : min(start + _BATCH_SIZE, count) + 1]
            tokens = slice(bounds[0], bounds[-1])
            weights = has_stem[self._stem[tokens], :-1] * self._weight[tokens, None]
            shared[start : start + _BATCH_SIZE] = np.add.reduceat(weights, bounds[:-1] - bounds[0])
        return shared

    def _compute_own_article_overlap(self) -> tuple[Floats, Floats, Floats]:
        """Return the weight shared with the own headline, an earlier sentence and a later one."""
        count, width = self._token_count, MAX_ANTECEDENT_DISTANCE + 2
        row, weight = self._encoded.sentence_index[:count], self._weight[:count]
        distance, size = np.minimum(self.mention_distances[1], width - 1), len(self.sentences)
        earlier, later = (
            np.bincount(owner * width + distance, weight, size * width)
            .reshape(size, width)[:, 1:-1]
            .max(axis=1)
            for owner in (row, row - distance)
        )
        return (
            np.add.reduceat(weight * self._in_own_title, self._encoded.starts[:size]),
            earlier,
            later,
        )

    @cached_property
    def _in_own_title(self) -> Bools:
        encoded, count = self._encoded, self._token_count
        article = np.concatenate([self.article, np.arange(len(self.article_starts))])
        keys = article[encoded.sentence_index] * encoded.shape[1] + self._stem
        title_keys = np.sort(keys[count:])
        nearest = title_keys.take(title_keys.searchsorted(keys[:count]), mode="clip")
        return np.asarray(nearest == keys[:count])
