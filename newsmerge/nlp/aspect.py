"""Grammatical aspect: whether a sentence reports a completed, ongoing or expected event."""

from newsmerge.lang.hi.grammar import is_future
from newsmerge.lang.hi.morphology import load_verb_roots
from newsmerge.lang.hi.particles import FOR, OF_OBLIQUE, PAST_AUXILIARIES, PRESENT_AUXILIARIES
from newsmerge.nlp.tokenized_sentence import TokenizedSentence

_AUXILIARIES = PAST_AUXILIARIES | PRESENT_AUXILIARIES


def is_completed(sentence: TokenizedSentence) -> bool:
    """Return True if the sentence ends in a verb that reports something as having happened."""
    tokens, language = sentence.tokens, sentence.language
    ending = [token for token in tokens[-3:] if token not in _AUXILIARIES]
    verb = ending[-1] if ending else ""
    if verb in language.get_words("aspect", "progressive") and tokens[-1] != verb:
        return False
    if verb == FOR:
        # The verb of "लूट लिए" is also the postposition of "के लिए".
        return OF_OBLIQUE not in ending[-2:]
    root = load_verb_roots().get(verb)
    if root is None:
        return bool(tokens) and tokens[-1] in PAST_AUXILIARIES
    (perfective,) = language.get_groups("aspect", "perfective_endings")
    (imperfective,) = language.get_groups("aspect", "imperfective_endings")
    return verb.endswith(perfective) and not verb.removeprefix(root).endswith(imperfective)


def is_ongoing(sentence: TokenizedSentence) -> bool:
    """Return True for a progressive ending, as in "तलाश की जा रही है"."""
    return not sentence.language.get_words("aspect", "progressive").isdisjoint(
        sentence.words[-2:-1]
    )


def is_past(sentence: TokenizedSentence) -> bool:
    return not PAST_AUXILIARIES.isdisjoint(sentence.words[-1:])


def is_expected(sentence: TokenizedSentence) -> bool:
    """Return True if the sentence ends in the future tense, or as "होना है" does."""
    words = sentence.words
    if words and is_future(words[-1]):
        return True
    return sentence.language.get_phrases("aspect", "due").match_suffix(words) > 0


def is_settled(sentence: TokenizedSentence, forecast: TokenizedSentence) -> bool:
    """Return True if `sentence` reports an event itself, not one more plan for it."""
    plans = sentence.language.get_words("aspect", "plans").intersection(sentence.words)
    is_planned = not plans.issubset(forecast.words) or any(map(is_future, sentence.words))
    return not (is_planned or is_ongoing(sentence) or FOR in sentence.words[-5:])
