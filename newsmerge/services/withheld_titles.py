"""Removing the headlines that disclose a dropped sentence from a storyline's articles."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from newsmerge.lang.base import load_language
from newsmerge.nlp.document import AnnotatedSentence, annotate_sentence
from newsmerge.storage.storylines import StorylineArticle
from newsmerge.summarization.rewordings import get_person_terms

_MIN_DISCLOSED_TERM_COUNT = 2


def withhold_titles(
    articles: Sequence[StorylineArticle], dropped_texts: Mapping[int, Collection[str]]
) -> Sequence[StorylineArticle]:
    """Return one storyline's `articles`, with None for each title that may disclose a drop.

    No article text is read. A title is withheld if it has a dropped sentence's personal name, or
    two of its terms that the headlines of no other story have. `dropped_texts` is by story id.
    """
    story_ids = {article.story for article in articles} & dropped_texts.keys()
    dropped = [(key, _annotate_text(text)) for key in story_ids for text in dropped_texts[key]]
    if not dropped:
        return articles
    names = set[str]().union(*(get_person_terms(sentence) for _, sentence in dropped))
    title_terms = [set(_annotate_text(article.title or "").content_terms) for article in articles]
    story_ids_by_term: defaultdict[str, set[int]] = defaultdict(set)
    for article, terms in zip(articles, title_terms, strict=True):
        for term in terms:
            story_ids_by_term[term].add(article.story)
    private_terms = [
        {term for term in sentence.content_terms if story_ids_by_term[term] == {story_id}}
        for story_id, sentence in dropped
    ]
    return [
        article._replace(title=None)
        if terms & names or any(len(terms & p) >= _MIN_DISCLOSED_TERM_COUNT for p in private_terms)
        else article
        for article, terms in zip(articles, title_terms, strict=True)
    ]


@lru_cache(maxsize=1024)
def _annotate_text(text: str) -> AnnotatedSentence:
    return annotate_sentence(text, load_language())
