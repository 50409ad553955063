"""The stages that the full merge and the brief share: annotation, overrides and consistency."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from newsmerge.consistency.conflicts import DetectedConflict
from newsmerge.consistency.event_coreference import has_compatible_context
from newsmerge.consistency.redundancy_validator import RedundancyValidator
from newsmerge.consistency.story import check_story
from newsmerge.model import Article, Rulings
from newsmerge.nlp.document import AnnotatedSentence, annotate_articles, precompute_annotations
from newsmerge.similarity.scorer import Scorer, load_scorer
from newsmerge.summarization.candidates import find_candidates
from newsmerge.summarization.options import MergeOptions
from newsmerge.summarization.overrides import Overrides, override_conflicts, resolve_overrides
from newsmerge.summarization.published import find_published_sentences
from newsmerge.summarization.similarity_index import SimilarityIndex
from newsmerge.summarization.syndication import IndependentSources, find_sources

NO_RULINGS = Rulings()
_MIN_EQUAL_COVERAGE = 0.85
_MIN_SUBSTITUTE_COVERAGE = 0.6


@dataclass(frozen=True, slots=True)
class StoryAnalysis:
    """What is known of a story before any sentence is selected."""

    options: MergeOptions
    rulings: Rulings
    scorer: Scorer
    zone: ZoneInfo
    articles: list[Article]
    """Earliest first."""
    sources: IndependentSources
    source_count: int
    sentences: list[AnnotatedSentence]
    """Every segment of every article, at the position given by its `index`."""
    candidates: list[AnnotatedSentence]
    """The sentences that may be printed: body text, list items and headings that state a fact."""
    index: SimilarityIndex
    validator: RedundancyValidator
    overrides: Overrides
    published: frozenset[AnnotatedSentence]
    """Candidates that an earlier edition has stated, in any wording."""
    withheld: frozenset[AnnotatedSentence]
    """Candidates that must not be printed: `published`, dropped, or ruled redundant."""
    conflicts: list[DetectedConflict]
    conflict_index: Mapping[AnnotatedSentence, int]
    """For a sentence that states a conflicting value, the position in `conflicts`."""
    latest: frozenset[AnnotatedSentence]
    """Sentences with the preferred value of a conflict."""
    superseded: frozenset[AnnotatedSentence]
    """Sentences with a value that a later one, or the editor's choice, has replaced."""
    outdated: frozenset[AnnotatedSentence]
    """`superseded`, plus forecasts and states (a closed road) that later reports make obsolete."""
    state_changes: Mapping[AnnotatedSentence, AnnotatedSentence]
    """For a sentence whose state has ended, the later sentence that reports the end."""
    unproven: frozenset[AnnotatedSentence]
    """Sentences that state as fact what another outlet only alleges."""

    @property
    def pinned(self) -> list[AnnotatedSentence]:
        return self.overrides.pinned

    @property
    def dropped(self) -> frozenset[AnnotatedSentence]:
        return self.overrides.dropped

    @property
    def withheld_titles(self) -> frozenset[int]:
        """The ids of the articles whose headlines disclose a dropped sentence."""
        if not self.overrides.withheld_terms:
            return frozenset()
        documents = {sentence.document for sentence in self.sentences}
        return frozenset(
            d.article.id for d in documents if self.overrides.discloses_dropped(d.title)
        )

    def find_substitutes(
        self, printed: Collection[AnnotatedSentence]
    ) -> dict[AnnotatedSentence, AnnotatedSentence]:
        """Return, for each other sentence, the one of `printed` that states most of it, if any."""
        if len(self.articles) < 2:
            return {}
        printed_by_original = {self.index.get_original(sentence): sentence for sentence in printed}
        substitutes = dict(printed_by_original)
        for matrix in self.index.iter_matrices(printed_by_original):
            covers = [s for s in matrix.sentences if s in printed_by_original]
            coverage = matrix.coverage_matrix[:, [matrix.row_by_sentence[s] for s in covers]]
            for row in (coverage.max(axis=1) >= _MIN_SUBSTITUTE_COVERAGE).nonzero()[0].tolist():
                sentence, cover = matrix.sentences[row], covers[coverage[row].argmax()]
                if has_compatible_context(cover, sentence):
                    substitutes.setdefault(sentence, printed_by_original[cover])
        pairs = ((s, substitutes.get(self.index.get_original(s))) for s in self.candidates)
        return {sentence: cover for sentence, cover in pairs if cover and sentence not in printed}

    def adds_nothing(self, sentence: AnnotatedSentence, other: AnnotatedSentence) -> bool:
        """Return True if `other` states nearly all of `sentence`."""
        return self.index.get_coverage(sentence, other) >= _MIN_EQUAL_COVERAGE

    def may_cover(self, covers: Sequence[AnnotatedSentence], sentence: AnnotatedSentence) -> bool:
        """Return False if the editor or a fact check objects to `covers` replacing `sentence`."""
        if self.overrides.forbids_cover(covers, sentence):
            return False
        return self.validator.is_removal_allowed(covers, sentence)


def analyze_story(
    articles: Sequence[Article],
    options: MergeOptions,
    rulings: Rulings = NO_RULINGS,
    published_texts: Collection[str] = (),
    previous: StoryAnalysis | None = None,
) -> StoryAnalysis:
    """Annotate `articles`, resolve `rulings` and `published_texts`, and detect conflicts.

    `previous` is an analysis that differs only in its rulings or word limit. Its annotations and
    similarity matrices are reused.
    """
    scorer, zone = load_scorer(options.scorer), ZoneInfo(options.zone)
    articles = sorted(articles, key=_get_publication_order)
    if previous:
        sources, sentences = previous.sources, previous.sentences
    else:
        sources = find_sources(articles)
        sentences = annotate_articles(articles, options.boilerplate, scorer.language, zone)
        if len(articles) > 1 and options.needs_full_merge:
            precompute_annotations([sentence for sentence in sentences if sentence.is_statement])
    candidates = find_candidates(sentences, {*rulings.pinned, *rulings.swaps.values()})
    if previous and previous.candidates == candidates:
        index, validator = previous.index, previous.validator
    else:
        index, validator, previous = (
            SimilarityIndex(candidates, scorer),
            RedundancyValidator(),
            None,
        )
    overrides = resolve_overrides(rulings, candidates, scorer)
    if previous and {*previous.pinned, *previous.dropped} <= {
        *overrides.pinned,
        *overrides.dropped,
    }:
        published = previous.published
    else:
        published = find_published_sentences(candidates, published_texts, scorer, validator)
    published -= {*overrides.pinned, *overrides.dropped}
    withheld = published.union(overrides.dropped, overrides.removals)

    consistency = check_story([s for s in candidates if s not in overrides.dropped])
    conflicts = override_conflicts(consistency.conflicts, sentences, overrides, withheld)
    conflict_index, latest, superseded = _index_conflicts(conflicts, sentences)

    return StoryAnalysis(
        options=options,
        rulings=rulings,
        scorer=scorer,
        zone=zone,
        articles=articles,
        sources=sources,
        source_count=sources.count(article.id for article in articles),
        sentences=sentences,
        candidates=candidates,
        index=index,
        validator=validator,
        overrides=overrides,
        published=published,
        withheld=withheld,
        conflicts=conflicts,
        conflict_index=conflict_index,
        latest=latest,
        superseded=superseded,
        outdated=superseded | consistency.outdated,
        state_changes=consistency.state_changes,
        unproven=consistency.unproven,
    )


def _index_conflicts(
    conflicts: Sequence[DetectedConflict], sentences: Sequence[AnnotatedSentence]
) -> tuple[
    dict[AnnotatedSentence, int], frozenset[AnnotatedSentence], frozenset[AnnotatedSentence]
]:
    """Return each sentence's first conflict, the latest sentences and the superseded ones."""
    conflict_index: dict[AnnotatedSentence, int] = {}
    latest: set[AnnotatedSentence] = set()
    superseded: set[AnnotatedSentence] = set()
    for position, conflict in enumerate(conflicts):
        for version, indexes in enumerate(conflict.versions):
            for sentence in (sentences[index] for index in indexes):
                conflict_index.setdefault(sentence, position)
                if conflict.latest is not None:
                    (latest if version == conflict.latest else superseded).add(sentence)
    return conflict_index, frozenset(latest - superseded), frozenset(superseded)


def _get_publication_order(article: Article) -> tuple[float, int]:
    return article.published.timestamp() if article.published else float("inf"), article.id
