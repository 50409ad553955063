"""States that a later report can end: a search, a road closure, a strike, an order."""

from newsmerge.lang.base import Language
from newsmerge.lang.hi.grammar import is_future
from newsmerge.lang.hi.particles import ERGATIVE, THAT
from newsmerge.lang.word_lists import load_word_list
from newsmerge.nlp.aspect import is_completed, is_past
from newsmerge.nlp.tokenized_sentence import TokenizedSentence

ORDER = "order"
"""The state of an order or a ruling that is in force."""

_MAX_ORDER_DISTANCE = 5


class StateAnnotator:
    """Get the instance with `language.get_resource(StateAnnotator)`."""

    def __init__(self, language: Language) -> None:
        sections = load_word_list("state_changes")
        self._phrases = {name: language.get_phrases("state_changes", name) for name in sections}
        self._endings = {
            name: self._phrases[f"{name} ended"] for name in sections if f"{name} ended" in sections
        }
        self._triggers = frozenset[str]().union(*(m.first_words for m in self._endings.values()))

    def find_ended_states(self, sentence: TokenizedSentence) -> list[str]:
        """Return the names of the states whose end `sentence` reports as completed."""
        if self._triggers.isdisjoint(sentence.words) or not is_completed(sentence):
            return []
        return [state for state in self._endings if self.mentions_end(sentence, state)]

    def mentions_end(self, sentence: TokenizedSentence, state: str) -> bool:
        words = sentence.words
        words = words[: words.index(THAT, 3)] if THAT in words[3:] else words
        match = self._endings[state].find_first(words)
        if match is None or self._phrases["not yet"].find_first(words):
            return False
        if state != ORDER:
            return True
        # The order itself must be what is cancelled, not a plea against it.
        rulings = self._phrases["rulings"]
        indexes = [index for index in range(match[0] + 1) if rulings.match_prefix(words, index)]
        between = words[indexes[-1] + 1 : match[0]] if indexes else []
        is_direct = len(between) <= _MAX_ORDER_DISTANCE
        return (
            bool(indexes) and is_direct and not self._phrases["other objects"].find_first(between)
        )

    def reports_continuation(self, sentence: TokenizedSentence, state: str) -> bool:
        if not sentence.words or is_past(sentence):
            return False
        if state == ORDER and is_future(sentence.words[-1]):
            return True
        return self._phrases[state].find_first(sentence.words) is not None

    def is_unattributed_penalty(self, sentence: TokenizedSentence) -> bool:
        """Return True for "संस्थान पर जुर्माना लगाया गया", which says neither when nor by whom."""
        return bool(self._phrases["penalties"].find_first(sentence.words)) and not (
            is_past(sentence)
            or ERGATIVE in sentence.words
            or self._endings[ORDER].find_first(sentence.words)
        )
