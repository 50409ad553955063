"""The layout of each kind of question."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, tzinfo
from itertools import chain

from newsmerge.cli.interactive.terminal import Terminal
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.model import Article
from newsmerge.nlp.layout.segmentation import segment_article
from newsmerge.nlp.layout.segments import SegmentKind
from newsmerge.nlp.layout.titles import clean_title
from newsmerge.review.questions import (
    ConflictQuestion,
    PairQuestion,
    Quote,
    StorylineQuestion,
    StoryQuestion,
)
from newsmerge.review.sentence_lookup import make_excerpt
from newsmerge.services.story_contexts import StoryContext

_DEFAULT_ROW_COUNT, _EXPANDED_ROW_COUNT = 3, 12
_LEAD_LENGTH = 1500
_LEAD_WORD_COUNT = 45


def find_differing_words(text: str, other_texts: Iterable[str]) -> set[int]:
    """Return the indexes of the words of `text` that `other_texts` lack in any spelling."""
    other_words = set(chain.from_iterable(map(tokenize_words, other_texts)))
    words = enumerate(text.split())
    return {index for index, word in words if not other_words.issuperset(tokenize_words(word))}


def describe_pair(question: PairQuestion) -> tuple[str, str]:
    """Return what the digest does with the two sentences now, and the question to ask."""
    if question.is_sample:
        return "This pair is a sample for `tune`.", "Does either say all that the other does?"
    if question.shown == "both":
        merge = "brief" if question.is_in_brief else "full merge"
        return f"The {merge} prints both.", "Does one only repeat the other?"
    printed, other = ("A", "B") if question.shown == "a" else ("B", "A")
    if not question.is_in_brief:
        state = f"The full merge prints {printed}, and leaves out {other} as a repeat."
        return state, f"Is a fact lost without {other}?"
    if question.is_credited:
        state = f"The brief prints {printed}, and names the outlet of {other} as a source of it."
        return state, f"Does {other} say the same? If it says more, keep {other} instead."
    return f"The brief prints {printed}.", f"Does {other} say the same, or say it more fully?"


class Screens:
    """`shows_more` adds the neighbouring sentences, or the articles' leads."""

    def __init__(self, terminal: Terminal, zone: tzinfo) -> None:
        self._terminal, self._zone = terminal, zone

    def format_byline(self, source: str | None, published: datetime | None, article_id: int) -> str:
        time = f"{published.astimezone(self._zone):%d %b %H:%M}" if published else "undated"
        return f"{time} · article {article_id} · {source or 'no outlet'}"

    def draw_quote(
        self, label: str, quote: Quote, other_texts: Iterable[str], shows_more: bool = False
    ) -> None:
        write, indent = self._terminal.write, " " * len(label)
        write(self.format_byline(quote.source, quote.published, quote.article), label, dim=True)
        if shows_more and quote.before:
            write(quote.before, f"{indent}↑ ", dim=True)
        write(" ".join(quote.text.split()), indent, find_differing_words(quote.text, other_texts))
        if shows_more and quote.after:
            write(quote.after, f"{indent}↓ ", dim=True)
        write()

    def draw_pair(self, question: PairQuestion, shows_more: bool) -> None:
        self.draw_quote("A  ", question.a, [question.b.text], shows_more)
        self.draw_quote("B  ", question.b, [question.a.text], shows_more)
        state, prompt = describe_pair(question)
        self._terminal.write(state)
        if shows_more:
            self._terminal.write(question.reason, "Scores  ", dim=True)
        self._terminal.write(prompt, bold=True)

    def draw_conflict(self, question: ConflictQuestion, shows_more: bool) -> None:
        write = self._terminal.write
        summary = " / ".join(filter(None, question.values)) or question.reason
        subject = f"{question.subject}: " if question.subject else ""
        state = "A value changed over time" if question.kind == "update" else "The outlets disagree"
        write(f"{state} ({subject}{summary}).")
        write()
        first_texts = [version[0].text for version in question.versions]
        for index, (first, *others) in enumerate(question.versions):
            other_texts = first_texts[:index] + first_texts[index + 1 :]
            self.draw_quote(f"{index + 1:<3}", first, other_texts, shows_more)
            for quote in others[:_EXPANDED_ROW_COUNT] if shows_more else ():
                self.draw_quote("   ", quote, other_texts)
        for index, version in enumerate(question.versions):
            outlets = ", ".join(dict.fromkeys(quote.source or "no outlet" for quote in version))
            mark = "preferred now; " if index == question.preferred else ""
            write(f"{mark}from {outlets}", f"Version {index + 1}  ")
        write("Which version should the digest prefer?", bold=True)

    def draw_story_question(
        self, question: StoryQuestion, contexts: Mapping[int, StoryContext], shows_more: bool
    ) -> None:
        story_id, other_id = question.story, question.other
        if other_id is None:
            self._draw_articles("The article", question.second, shows_more)
            self._draw_articles(f"The rest of story {story_id}", question.first, shows_more)
            prompt = f"Does article {question.second[0].id} belong in story {story_id}?"
        else:
            self._draw_articles(f"Story {story_id}", question.first, shows_more)
            self._draw_articles(f"Story {other_id}", question.second, shows_more)
            prompt = f"Are stories {story_id} and {other_id} one event, under one headline?"
        self._draw_contexts(contexts)
        self._terminal.write(prompt, bold=True)

    def draw_storyline_question(
        self, question: StorylineQuestion, contexts: Mapping[int, StoryContext], shows_more: bool
    ) -> None:
        write = self._terminal.write
        self._draw_articles(f"Story {question.story}", question.articles, shows_more)
        write(f"Other stories of storyline {question.storyline}", bold=True)
        for story_id, title in question.other_titles.items():
            write(title, f"   {story_id:<6}")
        write()
        self._draw_contexts(contexts)
        write(f"Is story {question.story} part of the same running affair?", bold=True)

    def _draw_contexts(self, contexts: Mapping[int, StoryContext]) -> None:
        for story_id, context in contexts.items():
            storyline = f"storyline {context.storyline_id}: {context.storyline_title}"
            text = f"{context.section} · {storyline if context.storyline_id else 'no storyline'}"
            self._terminal.write(text, f"Story {story_id}  ", dim=True)

    def _draw_articles(self, heading: str, articles: Sequence[Article], shows_more: bool) -> None:
        write = self._terminal.write
        write(heading, bold=True)
        latest = articles[-(_EXPANDED_ROW_COUNT if shows_more else _DEFAULT_ROW_COUNT) :]
        if earlier_count := len(articles) - len(latest):
            write(f"{earlier_count} earlier, and:", "   ", dim=True)
        for article in latest:
            title = clean_title(article.title, article.source)
            write(
                self.format_byline(article.source, article.published, article.id), "   ", dim=True
            )
            if title:
                write(title, "   ")
            if shows_more or not title:
                segments = segment_article(article, limit=_LEAD_LENGTH)
                lead = " ".join(s.text for s in segments if s.kind is SegmentKind.BODY)
                write(make_excerpt(lead, _LEAD_WORD_COUNT), "     ", dim=bool(title))
        write()
