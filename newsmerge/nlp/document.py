"""The data model: an article as a `Document` of annotated sentences."""

from collections.abc import Sequence
from datetime import UTC, date, tzinfo
from itertools import chain

from newsmerge.lang.base import Language
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.model import Article
from newsmerge.nlp.annotations import Attribution, ContextDependency, DependencyType
from newsmerge.nlp.attribution import AttributionAnnotator, SpeakerResolution
from newsmerge.nlp.cached_property import cached_property
from newsmerge.nlp.context_dependency import AntecedentAnnotator, AntecedentResolution
from newsmerge.nlp.gazetteer import Location
from newsmerge.nlp.implied_days import ImpliedDayAnnotator
from newsmerge.nlp.layout.segmentation import NO_RULES, BoilerplateRules, segment_article
from newsmerge.nlp.layout.segments import Segment, SegmentKind
from newsmerge.nlp.layout.titles import clean_title
from newsmerge.nlp.location_resolver import LocationAnnotator, LocationResolution
from newsmerge.nlp.qualifications import QualificationAnnotator
from newsmerge.nlp.tokenized_sentence import TokenizedSentence

_VALID_YEARS = range(1900, 2200)
# Each is listed after those that it reads.
_COMPARED_ANNOTATIONS = (
    "tokens",
    "terms",
    "word_terms",
    "content_terms",
    "vocabulary",
    "is_recurring",
    "quantities",
    "_marker_indexes",
    "is_alleged",
    "time",
    "locations",
    "agent_mention",
    "_location_resolution",
    "_speaker_resolution",
    "_antecedent_resolution",
)


class Document:
    """An article and its sentences. Each annotator is created on first use.

    Args:
        article: The article. Its text is never changed.
        language: The word lists and aliases.
        zone: The time zone that determines the day of publication.
        rules: The learned and marked boilerplate.
        start_index: The `index` of the first sentence, when a story has several documents.
        segments: The article's segments, or some of them, if they are already computed.
    """

    def __init__(
        self,
        article: Article,
        language: Language,
        zone: tzinfo = UTC,
        rules: BoilerplateRules = NO_RULES,
        *,
        start_index: int = 0,
        segments: list[Segment] | None = None,
    ) -> None:
        self.article = article
        self.language = language
        self.zone = zone
        self.start_index = start_index
        self.segments = segment_article(article, rules) if segments is None else segments

    @cached_property
    def sentences(self) -> list["AnnotatedSentence"]:
        """One sentence for each segment, including headings and boilerplate."""
        return [AnnotatedSentence(self, position) for position in range(len(self.segments))]

    @cached_property
    def title(self) -> "AnnotatedSentence":
        """The title, without the outlet's name and category label."""
        title = clean_title(self.article.title, self.article.source)
        return annotate_sentence(title, self.language)

    @cached_property
    def publication_day(self) -> date | None:
        published = self.article.published
        if published is None or published.year not in _VALID_YEARS:
            return None
        return published.astimezone(self.zone).date()

    @property
    def main_location(self) -> Location | None:
        return self.location_annotator.main_location

    @cached_property
    def location_annotator(self) -> LocationAnnotator:
        return LocationAnnotator(self.sentences, self.language, self.title)

    @cached_property
    def attribution_annotator(self) -> AttributionAnnotator:
        return AttributionAnnotator(self.sentences, self.language)

    @cached_property
    def implied_day_annotator(self) -> ImpliedDayAnnotator:
        return ImpliedDayAnnotator(self.sentences, self.language)

    @cached_property
    def qualification_annotator(self) -> QualificationAnnotator:
        return QualificationAnnotator(self.sentences, self.language, self.attribution_annotator)

    @cached_property
    def antecedent_annotator(self) -> AntecedentAnnotator:
        return AntecedentAnnotator(
            self.sentences,
            self.language,
            self.title,
            self.attribution_annotator,
            self.location_annotator,
        )


class AnnotatedSentence(TokenizedSentence):
    """A sentence with the annotations that depend on the rest of its article."""

    __slots__ = ("article", "article_start_index", "document", "index", "position")

    def __init__(self, document: Document, position: int) -> None:
        super().__init__(document.segments[position], document.language, document.publication_day)
        self.document = document
        self.article = document.article
        self.position = position
        """The index in `document.sentences`."""
        self.article_start_index = document.start_index
        self.index = document.start_index + position
        """The index among all the sentences of a story."""

    def _get_index(self, position: int | None) -> int | None:
        return None if position is None else self.article_start_index + position

    # Attribution.

    @cached_property
    def _speaker_resolution(self) -> SpeakerResolution:
        return self.document.attribution_annotator.get_annotation(self.position)

    @cached_property
    def attribution(self) -> Attribution | None:
        """The source of the speech that the sentence reports, or None if it is narration."""
        if not (self.speaker or self.needs_speaker):
            return None
        return Attribution(self.speaker, self._get_name_terms(self.speaker), not self.needs_speaker)

    @property
    def speaker(self) -> str | None:
        """A whole name or title, as the article writes it."""
        return self._speaker_resolution.speaker

    @property
    def needs_speaker(self) -> bool:
        """True if someone speaks whom the sentence does not name. `speaker` may still be None."""
        return self._speaker_resolution.needs_speaker

    @cached_property
    def stated_speaker_terms(self) -> tuple[str, ...]:
        """The content terms of the speaker whom this sentence names, or ()."""
        mention = self.agent_mention
        return self._get_name_terms(mention.agent.label) if mention and mention.is_speaking else ()

    @property
    def subject(self) -> str | None:
        """The person whom a pronoun outside speech refers to, if that is certain."""
        return self._speaker_resolution.subject

    @cached_property
    def subject_terms(self) -> tuple[str, ...]:
        return self._get_name_terms(self.subject)

    def _get_name_terms(self, name: str | None) -> tuple[str, ...]:
        return self.language.get_word_function(_compute_name_terms)(name) if name else ()

    # Location and time.

    @cached_property
    def _location_resolution(self) -> LocationResolution:
        return self.document.location_annotator.get_annotation(self.position)

    @property
    def location(self) -> Location | None:
        """The location that the sentence names, or inherits from its paragraph or article."""
        return self._location_resolution.location

    @property
    def needs_location(self) -> bool:
        """True if the sentence has "जिले में", "राज्य के", "यहां" or the like, and no name."""
        return self._location_resolution.needs_location

    @property
    def implied_day(self) -> date | None:
        """The day of the previous sentence in the paragraph, if this sentence states none."""
        return self.document.implied_day_annotator.get_annotation(self.position)

    # Context dependencies.

    @cached_property
    def _antecedent_resolution(self) -> AntecedentResolution:
        return self.document.antecedent_annotator.get_annotation(self.position)

    @cached_property
    def context_dependencies(self) -> list[ContextDependency]:
        """The earlier sentences of the article that this sentence depends on."""
        resolution = self._antecedent_resolution
        previous = None
        if resolution.requires_previous:
            previous = self.document.antecedent_annotator.find_previous_body(self.position)
        links = [
            (resolution.dependency_type, resolution.antecedent, resolution.requires_antecedent),
            (DependencyType.REFERENCE, previous, True),
        ]
        dependencies = [
            ContextDependency(dependency_type, self.article_start_index + position, is_required)
            for dependency_type, position, is_required in dict.fromkeys(links)
            if position is not None
        ]
        if (index := self.qualified_index) is not None:
            dependencies.append(ContextDependency(DependencyType.QUALIFICATION, index, False))
        return dependencies

    @property
    def antecedent_index(self) -> int | None:
        """The `index` of the sentence that this one refers to, and should follow."""
        return self._get_index(self._antecedent_resolution.antecedent)

    @property
    def requires_antecedent(self) -> bool:
        """True if the sentence is false or meaningless after any sentence but its antecedent."""
        return self._antecedent_resolution.requires_antecedent

    @property
    def requires_previous(self) -> bool:
        """True if the sentence needs the previous one even with a label that names its speaker."""
        return self._antecedent_resolution.requires_previous

    @property
    def is_background(self) -> bool:
        """True if the sentence is about another event than the story's."""
        return self._antecedent_resolution.is_background

    @cached_property
    def qualified_index(self) -> int | None:
        """The `index` of the rule or claim to which this is an exception or a rebuttal."""
        return self._get_index(self.document.qualification_annotator.get_annotation(self.position))


def _compute_name_terms(language: Language, name: str) -> tuple[str, ...]:
    return tuple(annotate_sentence(name, language).content_terms)


def annotate_articles(
    articles: Sequence[Article], rules: BoilerplateRules, language: Language, zone: tzinfo
) -> list[AnnotatedSentence]:
    """Return the sentences of all `articles`, boilerplate included, each at its `index`."""
    sentences: list[AnnotatedSentence] = []
    for article in articles:
        sentences += Document(article, language, zone, rules, start_index=len(sentences)).sentences
    return sentences


def precompute_annotations(sentences: Sequence[AnnotatedSentence]) -> None:
    """Compute the annotations that a comparison of all `sentences` will read.

    The values are the same as on first use, but one annotation at a time is faster than one
    sentence at a time: the annotator's tables stay in the processor's cache.
    """
    for name in _COMPARED_ANNOTATIONS:
        compute = getattr(AnnotatedSentence, name).func
        for sentence in sentences:
            setattr(sentence, name, compute(sentence))


def annotate_sentence(text: str, language: Language) -> AnnotatedSentence:
    """Return `text` as the only sentence of a document with no title and no date."""
    segment = Segment(0, len(text), SegmentKind.BODY, 0, text, tokenize_words(text))
    return AnnotatedSentence(Document(Article(text), language, segments=[segment]), 0)


def join_sentences(sentences: Sequence[TokenizedSentence]) -> AnnotatedSentence:
    """Return the concatenation of `sentences` as one sentence."""
    joined = annotate_sentence(" ".join(part.text for part in sentences), sentences[0].language)
    joined.tokens = list(chain.from_iterable(part.tokens for part in sentences))
    joined.terms = list(chain.from_iterable(part.terms for part in sentences))
    return joined
