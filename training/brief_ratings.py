"""Train on the ratings of printed briefs: `python -m training.brief_ratings DATA_DIRECTORY`.

The features include the predictions of `training.brief`'s models, so run that first.
"""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from newsmerge.arrays import Bools, Floats
from newsmerge.summarization.analysis import analyze_story
from newsmerge.summarization.brief import headline_choice, rejection
from newsmerge.summarization.brief.overlap import load_overlap_model
from newsmerge.summarization.brief.scoring import SentenceScores
from newsmerge.summarization.brief.selector import DEFAULT_WEIGHTS, BriefSelector
from newsmerge.summarization.headline import rank_headlines
from newsmerge.summarization.options import MergeOptions
from training.labels import LABELS_DIRECTORY, Corpus, Row, build_articles, read_rows
from training.mlp import save_model_file

_WORD_LIMIT = 100
_FOLD_COUNT = 5
_INVERSE_REGULARIZATION = 0.05
_CHOICE_REGULARIZATION = 2.0


@dataclass(frozen=True, slots=True)
class RatedStory:
    sentence_features: list[Floats]
    ratings: list[float]
    headline_features: Floats
    is_best_headline: Bools


def prepare_story(row: Row, corpus: Corpus) -> RatedStory:
    articles = build_articles(
        {"articles": [corpus.article(*pointer) for pointer in row["articles"]]}
    )
    analysis = analyze_story(articles, MergeOptions())
    scores = SentenceScores(analysis.candidates, analysis.scorer.vectors)
    is_best = {
        " ".join((articles[article].title or "").split())[start:end]: label
        for article, start, end, label in row["headlines"]
    }
    ranked = {h.sentence.text: h for h in reversed(rank_headlines(analysis))}
    headlines = [headline for text, headline in ranked.items() if text in is_best]
    row_by_end = {(s.article.id, s.segment.end): index for index, s in enumerate(scores.sentences)}
    # A brief is skipped if a change to segmentation has removed one of its sentences.
    briefs = [
        {row_by_end[article, end]: rating for article, _, end, rating in brief}
        for brief in row["briefs"]
        if all((article, end) in row_by_end for article, _, end, _ in brief)
    ]
    selector = BriefSelector(analysis, scores, headlines, load_overlap_model(), DEFAULT_WEIGHTS)
    rows = np.array(sorted(set(selector.select_rows(_WORD_LIMIT, []).tolist()).union(*briefs)))
    problem, terms, features = selector.build_problem(rows, rows < 0, _WORD_LIMIT)
    paths = [rows.searchsorted(list(brief)).tolist() for brief in briefs]
    ratings = {
        tuple(path[: position + 1]): rating
        for path, brief in zip(paths, briefs, strict=True)
        for position, rating in enumerate(brief.values())
        if position and problem.transition_scores[path[position - 1], path[position]] > -np.inf
    }
    has_choice = bool(headlines) and len(briefs) == len(row["briefs"])
    return RatedStory(
        [features.extract_example(list(path)) for path in ratings],
        list(ratings.values()),
        headline_choice.compute_choice_features(headlines, terms, paths[0])
        if has_choice
        else np.zeros(0),
        np.array([has_choice and is_best[h.sentence.text] for h in headlines], np.bool_),
    )


def fit_rejection_weights(stories: list[RatedStory]) -> Floats:
    features = np.array([example for story in stories for example in story.sentence_features])
    ratings = np.concatenate([story.ratings for story in stories])
    mean, scale = features.mean(axis=0), features.std(axis=0) + 1e-6
    # A rating is a soft target: a positive and a negative example, each with its weight.
    model = LogisticRegression(C=_INVERSE_REGULARIZATION).fit(
        np.tile((features - mean) / scale, (2, 1)),
        np.repeat([True, False], len(ratings)),
        np.concatenate([ratings, 1 - ratings]),
    )
    weights: Floats = model.coef_[0] / scale
    weights[rejection.FEATURE_NAMES.index("bias")] += model.intercept_[0] - mean @ weights
    return weights


def fit_choice_weights(stories: list[RatedStory]) -> Floats:
    """Maximise the softmax probability that one of each story's best headlines is chosen."""
    scale = np.vstack([story.headline_features for story in stories]).std(axis=0) + 1e-6

    def compute_loss(weights: Floats) -> tuple[float, Floats]:
        loss = _CHOICE_REGULARIZATION * float(weights @ weights)
        gradient = 2 * _CHOICE_REGULARIZATION * weights
        for story in stories:
            features, is_best = story.headline_features / scale, story.is_best_headline
            logits = features @ weights
            loss += logsumexp(logits) - logsumexp(logits[is_best])
            gradient += softmax(logits) @ features - softmax(logits[is_best]) @ features[is_best]
        return loss, gradient

    result = minimize(compute_loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B")
    return np.asarray(result.x / scale)


def _split_folds(stories: list[RatedStory]) -> Iterable[tuple[list[RatedStory], list[RatedStory]]]:
    for fold in range(_FOLD_COUNT):
        training = [story for index, story in enumerate(stories) if index % _FOLD_COUNT != fold]
        yield training, stories[fold::_FOLD_COUNT]


def print_cross_validation(stories: list[RatedStory], choices: list[RatedStory]) -> None:
    logits, is_rejected, is_correct = [], [], []
    for training, held_out in _split_folds(stories):
        weights = fit_rejection_weights(training)
        logits += [example @ weights for story in held_out for example in story.sentence_features]
        is_rejected += [rating > 0 for story in held_out for rating in story.ratings]
    print(f"Rejection: AUC {roc_auc_score(is_rejected, logits):.3f} on {len(logits)} sentences")
    for training, held_out in _split_folds(choices):
        weights = fit_choice_weights(training)
        is_correct += [
            s.is_best_headline[(s.headline_features @ weights).argmax()] for s in held_out
        ]
    print(f"Headline: accuracy {np.mean(is_correct):.3f} on {len(is_correct)} stories")


def main(data_directory: Path) -> None:
    corpus = Corpus(data_directory)
    stories = [
        prepare_story(row, corpus) for row in read_rows(LABELS_DIRECTORY / "brief_ratings.jsonl")
    ]
    choices = [story for story in stories if story.is_best_headline.any()]
    print_cross_validation(stories, choices)
    for module, weights in (
        (rejection, fit_rejection_weights(stories)),
        (headline_choice, fit_choice_weights(choices)),
    ):
        rounded = weights.astype(float).round(4).tolist()
        save_model_file(
            module.MODEL_FILE, {"feature_names": module.FEATURE_NAMES, "weights": rounded}
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
