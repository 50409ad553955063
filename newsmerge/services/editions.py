"""Recording editions, and reading them back."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from newsmerge.errors import NotFoundError, UsageError
from newsmerge.model import Article, Digest, Masthead, Story
from newsmerge.nlp.layout.segmentation import BoilerplateRules, segment_article
from newsmerge.services.masthead import load_masthead, save_masthead
from newsmerge.services.settings import Settings
from newsmerge.services.unpublished import Bookmark, carry_forward
from newsmerge.storage import editions
from newsmerge.storage.articles import load_articles
from newsmerge.storage.database import Storage
from newsmerge.storage.digest_codec import decode_digest, encode_digest
from newsmerge.storage.editions import Edition, PublishedArticle
from newsmerge.type_checks import check_argument_types


@dataclass(slots=True)
class DeskDigest(Digest):
    left_out: int = 0
    """The number of stories that passed the filters but were beyond the limit."""
    failures: dict[int, str] = field(default_factory=dict)
    """For each story that could not be merged, the error. It is listed as a headline."""
    bookmark: Bookmark | None = None
    """Set if `new=True` was given. `Desk.editions.record` needs it."""


class Editions:
    def __init__(self, storage: Storage, settings: Settings) -> None:
        self._storage = storage
        self._settings = settings

    @check_argument_types
    def record(
        self,
        digest: DeskDigest,
        labels: str = "hi",
        before_commit: Callable[[int], None] | None = None,
    ) -> int | None:
        """Store a digest as the next edition of its series, so that its news is no longer new.

        Args:
            digest: The result of `Desk.digest(new=True)`.
            labels: The label language in which it is published.
            before_commit: Called with the edition's id while no other process can record one.
                If it raises, nothing is recorded.

        Returns:
            The edition's id. None, with nothing recorded, if the digest is empty or if another
            edition of its series has been recorded or undone since it was made.

        Raises:
            UsageError: The digest was made without `new=True`.
        """
        bookmark = getattr(digest, "bookmark", None)
        if bookmark is None:
            raise UsageError("Only a digest made with new=True can be recorded as an edition.")
        if not digest.stories:
            return None
        document, records = encode_digest(digest), self._build_records(digest, bookmark)
        with self._storage.write() as connection:
            state = editions.get_series_state(connection, bookmark.series)
            if (state and state.last_edition_id) != bookmark.previous_edition_id:
                return None
            edition_id = editions.add_edition(
                connection,
                series=bookmark.series,
                last_change=bookmark.last_change,
                series_start=bookmark.series_start,
                story_count=len(digest.stories),
                labels=labels,
                document=document,
                records=records,
            )
            if not bookmark.series:
                deferred_ids = bookmark.deferred_article_ids - records.keys()
                editions.set_deferred_article_ids(connection, deferred_ids)
            if before_commit:
                before_commit(edition_id)
        return edition_id

    def _build_records(self, digest: Digest, bookmark: Bookmark) -> dict[int, PublishedArticle]:
        rules = self._settings.get_boilerplate_rules()
        article_ids = {article.id for story in digest.stories for article in story.articles}
        article_ids |= bookmark.redundant_article_ids
        with self._storage.read() as connection:
            previous = editions.get_published_articles(connection, bookmark.series, article_ids)
            redundant = load_articles(connection, bookmark.redundant_article_ids)
        records = {
            article.id: PublishedArticle(*carry_forward(previous, article))
            for article in redundant.values()
        }
        for story in digest.stories:
            records.update(_iter_story_records(story, previous, rules))
        return records

    @check_argument_types
    def show(self, edition_id: int) -> Digest:
        """Return a recorded edition as it was published. Its articles have no `text`.

        Raises:
            NotFoundError: There is no such edition, or its text was not stored.
        """
        with self._storage.read() as connection:
            document = editions.get_edition_document(connection, edition_id)
        if document is None:
            raise NotFoundError(
                f"Edition {edition_id} was recorded by an earlier version, which stored no text."
            )
        return decode_digest(document)

    @check_argument_types
    def get(self, edition_id: int) -> Edition:
        """Return an edition's entry in `list`. Raises `NotFoundError` if there is none."""
        with self._storage.read() as connection:
            return editions.get_edition(connection, edition_id)

    def undo(self) -> Edition:
        """Delete the last edition, so that its news is new again.

        Raises:
            NotFoundError: No edition has been recorded.
        """
        with self._storage.write() as connection:
            return editions.remove_last_edition(connection)

    @check_argument_types
    def list(self, limit: int = 30) -> Sequence[Edition]:
        """Return at most `limit` editions, the latest first."""
        with self._storage.read() as connection:
            return editions.get_latest_editions(connection, limit)

    def get_masthead(self) -> Masthead:
        """Return the saved title, organisation, opening note, logo and choice of marks."""
        return load_masthead(self._settings)

    @check_argument_types
    def set_masthead(
        self,
        *,
        title: str | None = None,
        organisation: str | None = None,
        note: str | None = None,
        logo: str | Path | None = None,
        marks: bool | None = None,
    ) -> Masthead:
        """Save the given values for every later digest. An empty string removes one.

        Args:
            title: Replaces the default title.
            organisation: The publisher's name.
            note: The opening note. Each line is a paragraph.
            logo: The path of an image, of which a small copy is stored.
            marks: False leaves out source marks and story ids.

        Raises:
            UsageError: A text is too long.
            InputError: The logo cannot be read.
        """
        return save_masthead(
            self._settings,
            title=title,
            organisation=organisation,
            note=note,
            logo=logo,
            marks=marks,
        )


def _iter_story_records(
    story: Story, previous: Mapping[int, PublishedArticle], rules: BoilerplateRules
) -> Iterator[tuple[int, PublishedArticle]]:
    """Yield the record of each article. What a brief had no room for is not news tomorrow."""
    printed_texts: defaultdict[int, list[str]] = defaultdict(list)
    # A story placed as a headline has sentences if it was made for a program, which reads them.
    has_text = story.placement == "brief" or bool(story.sentences)
    if has_text and story.summary is None:
        for sentence in story.sentences:
            printed_texts[sentence.article].append(sentence.text)
    for article in story.articles:
        sentences, printed = carry_forward(previous, article)
        # A feed's summary is replaced by the full text, which is not a correction.
        printed += [] if article.teaser else printed_texts[article.id]
        if has_text:
            sentences = _list_sentences(article, rules)
        printed = list(dict.fromkeys(printed))
        yield article.id, PublishedArticle(sentences, printed, story.title, story.summary)


def _list_sentences(article: Article, rules: BoilerplateRules) -> list[str]:
    segments = segment_article(article, rules)
    return list(dict.fromkeys(s.text for s in segments if s.kind != "furniture"))
