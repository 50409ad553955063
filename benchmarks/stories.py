"""Clustering quality beside TF-IDF: `python -m benchmarks.stories DATA_DIRECTORY`.

newsmerge clusters each check set day by day, with the shipped models, which were not trained on
it. TF-IDF sees a whole set at once, and gets the threshold and time decay that are best on it.
"""

import sys
from collections.abc import Sequence
from datetime import date
from itertools import product
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import TfidfVectorizer

from newsmerge.arrays import Bools
from newsmerge.clustering.models import load_clustering_model
from newsmerge.clustering.profiles import build_profiles, choose_section
from training.story_labels import CHECK_SET_NAMES, Example, cluster_by_day, load_check_set

_TFIDF_DISTANCES = np.arange(0.6, 0.99, 0.02).tolist()
_TFIDF_DAILY_DECAYS = 1.0, 0.9, 0.8, 0.7


def list_tfidf_clusterings(examples: Sequence[Example]) -> list[list[int]]:
    texts = [example.lead.title * 3 + example.lead.body for example in examples]
    vectors = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(texts)
    cosines = (vectors @ vectors.T).toarray().clip(max=1)
    days = np.array([e.lead.timestamp.timestamp() if e.lead.timestamp else 0 for e in examples])
    gaps = np.abs(days[:, None] - days) / 86_400
    trees = [
        linkage(squareform(1 - cosines * decay**gaps, checks=False), "average")
        for decay in _TFIDF_DAILY_DECAYS
    ]
    return [fcluster(t, d, "distance").tolist() for t, d in product(trees, _TFIDF_DISTANCES)]


def compute_bcubed(
    actual: Sequence[int], expected: Sequence[str], is_scored: Bools
) -> tuple[float, float, float]:
    """Return B-cubed F1, precision and recall without self pairs, so singletons earn nothing."""
    matrices = []
    for labels in (actual, expected):
        ids = np.unique(labels, return_inverse=True)[1][is_scored]
        matrices.append((ids[:, None] == ids) & ~np.eye(len(ids), dtype=bool))
    true_positives = (matrices[0] & matrices[1]).sum(axis=1)
    precision, recall = (
        float(np.mean(true_positives[counts > 0] / counts[counts > 0])) if counts.any() else 0.0
        for counts in (matrix.sum(axis=1) for matrix in matrices)
    )
    return 2 * precision * recall / (precision + recall or 1), precision, recall


def compute_section_accuracy(
    examples: Sequence[Example], profiles: Sequence[bytes], stories: list[int], is_scored: Bools
) -> float:
    members: dict[int, list[bytes]] = {}
    for story, profile in zip(stories, profiles, strict=True):
        members.setdefault(story, []).append(profile)
    matches = [
        choose_section(members[stories[row]]) == examples[row].section
        for row in np.flatnonzero(is_scored).tolist()
        if examples[row].section
    ]
    return float(np.mean(matches))


def main(data_directory: Path) -> None:
    model = load_clustering_model()
    print("set       level      method     F1     precision  recall")
    for name in CHECK_SET_NAMES:
        examples, is_scored = load_check_set(data_directory, name)
        profiles = build_profiles([example.lead for example in examples], model, date.min)
        stories, storylines = cluster_by_day(examples, profiles, model)
        baselines = list_tfidf_clusterings(examples)
        for level, actual in (("story", stories), ("storyline", storylines)):
            expected = [getattr(example, level) for example in examples]
            results = {
                "TF-IDF": max(compute_bcubed(labels, expected, is_scored) for labels in baselines),
                "newsmerge": compute_bcubed(actual, expected, is_scored),
            }
            for method, (f1, precision, recall) in results.items():
                print(f"{name:10}{level:11}{method:11}{f1:<7.3f}{precision:<11.3f}{recall:.3f}")
        accuracy = compute_section_accuracy(examples, profiles, stories, is_scored)
        print(f"{name:10}section accuracy {accuracy:.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
