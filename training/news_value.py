"""Train the news value model: `python -m training.news_value DATA_DIRECTORY`."""

import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold, cross_val_predict

from newsmerge.nlp.layout.titles import clean_title
from newsmerge.nlp.news_value import FEATURE_NAMES, MODEL_FILE, extract_features
from training.labels import LABELS_DIRECTORY, Corpus, read_rows
from training.mlp import save_model_file

_REGULARIZATION = 1.0
_MIN_MAJOR_VALUE = 2


def main(data_directory: Path) -> None:
    corpus = Corpus(data_directory)
    rows = list(read_rows(LABELS_DIRECTORY / "news_value.jsonl"))
    articles = [corpus.article(*row["article"]) for row in rows]
    features = extract_features([clean_title(a["title"], a.get("source")) for a in articles])
    values = np.array([row["news_value"] for row in rows])
    model = Ridge(_REGULARIZATION)

    folds = KFold(10, shuffle=True, random_state=0)
    predicted = cross_val_predict(model, features, values, cv=folds)
    # District items are easy to tell from the rest, so the national corpus is reported alone too.
    is_national = np.array([row["article"][0].startswith("2026") for row in rows])
    for name, selected in (("all", np.ones_like(is_national)), ("national", is_national)):
        auc = roc_auc_score(values[selected] >= _MIN_MAJOR_VALUE, predicted[selected])
        print(f"Held-out AUC for major news, {name} ({selected.sum()} headlines): {auc:.2f}")

    model.fit(features, values)
    weights = model.coef_.astype(float).round(4).tolist()
    bias = round(float(model.intercept_), 4)
    save_model_file(MODEL_FILE, {"feature_names": FEATURE_NAMES, "bias": bias, "weights": weights})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
