"""The brief and the headline that an editor chose, for as long as they fit the story."""

from newsmerge.summarization.analysis import StoryAnalysis
from newsmerge.summarization.brief.selector import Brief
from newsmerge.summarization.headline import choose_headline, rank_headlines


def resolve_chosen_brief(analysis: StoryAnalysis, word_limit: int) -> Brief | None:
    """Return the chosen brief, without its dropped sentences and with the pinned ones.

    Return None if there is no choice, or if it has lapsed: an outlet has withdrawn one of its
    sentences, a later report or an edition has replaced it, or it does not fit the options.
    """
    rulings = analysis.rulings
    if not rulings.brief:
        return None
    by_text = {sentence.text: sentence for sentence in reversed(analysis.candidates)}
    if not all(text in by_text for text in rulings.brief):
        return None
    chosen = [by_text[text] for text in rulings.brief if by_text[text] not in analysis.dropped]
    focus = analysis.options.focus
    if (
        not chosen
        or chosen[-1] in analysis.published
        or not (analysis.outdated | analysis.unproven).isdisjoint(chosen)
        or sum(len(sentence.text.split()) for sentence in chosen) > word_limit
        or (focus and not any(focus(sentence.text) for sentence in chosen))
    ):
        return None
    covers = (analysis.overrides.removals.get(sentence, sentence) for sentence in chosen)
    sentences = list(dict.fromkeys([*covers, *analysis.pinned]))
    headlines = sorted(
        rank_headlines(analysis), key=lambda headline: headline.sentence.text != rulings.brief_title
    )
    return Brief(sentences, choose_headline(headlines, sentences))


def resolve_chosen_headline(analysis: StoryAnalysis) -> str | None:
    """Return the chosen headline, unless no article has it or it discloses a dropped sentence."""
    text = analysis.rulings.headline
    if text is None:
        return None
    withheld = analysis.withheld_titles
    titles = (a.title for a in analysis.articles if a.title and a.id not in withheld)
    is_available = any(text in " ".join(title.split()) for title in titles) or any(
        headline.sentence.text == text for headline in rank_headlines(analysis)
    )
    return text if is_available else None
